//! The sample that launches PTX from its manifest alone, against the stand-in for CUDA's driver.

use libtest_mimic::Trial;
use ompcc_tests::{Folder, test_needing, tool};

pub fn tests() -> Vec<Trial> {
    let launch = |flags: &'static str| {
        test_needing(
            &["python3"],
            format!("driver_api/any grid gives the sum {flags}"),
            move || any_grid(flags),
        )
    };
    vec![
        launch("-O0"),
        launch("-O2"),
        test_needing(&["python3"], "driver_api/too large a block", too_large_a_block),
    ]
}

fn built(flags: &str) -> Folder {
    let folder = Folder::copy_of("samples/driver_api");
    folder.ompcc(&format!("kernel.c {flags} -o kernel.ptx")).succeeds();
    folder.ompcc(&format!("kernel.c {flags} --emit=manifest -o kernel.json")).succeeds();
    folder
}

fn any_grid(flags: &str) {
    let folder = built(flags);
    for grid in ["", "1 32", "3 96", "1500 32"] {
        launcher(&folder).words(grid).prints_ok();
    }
}

fn too_large_a_block() {
    launcher(&built("")).words("1 2048").exits_with(1).says("a block must have");
}

fn launcher(folder: &Folder) -> ompcc_tests::Run {
    folder.on_stand_in(tool("python3").to_str().unwrap()).arg("launch.py")
}
