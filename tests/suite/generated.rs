//! Runs generated OpenMP programs at `-O0` and `-O2`, on both targets, under the checker and on the host.

use libtest_mimic::Trial;
use ompcc_tests::{Folder, Run, generator, repository, seeds, test};
use std::path::Path;

/// Each seed takes one of these.
const ARCHS: [[&str; 2]; 2] = [["sm_90", "gfx942"], ["gfx1100", "sm_75"]];

pub fn tests() -> Vec<Trial> {
    seeds(2).map(|seed| test(format!("generated/{seed}"), move || check(seed))).collect()
}

fn check(seed: u64) {
    // The source outlives the test, so that a failure can be studied.
    let source = repository("target/generated").join(format!("seed_{seed}.c"));
    let folder = Folder::default();
    folder.write(source.to_str().unwrap(), generator::program(seed));
    let both = &ARCHS[seed as usize % 2][..];
    let rarer = ["-O2 --check", "-O2 --exec-mode=generic"][seed.div_ceil(2) as usize % 2];
    for (flags, archs) in [("-O2", both), ("-O0", &both[1..]), (rarer, &both[..1])] {
        let flags = format!("{flags} --offload-arch={} -o program", archs.join(","));
        folder.ompcc(&flags).arg(&source).succeeds();
        for arch in archs {
            let program = folder.simulate("program").env("OMPCC_SIM_ARCH", arch);
            program.env("OMPCC_SIM_SEED", seed.to_string()).prints_ok();
        }
    }
    check_on_host(&folder, &source);
}

/// The host's compiler has faults of its own. They show in the program as it was written too.
fn check_on_host(folder: &Folder, source: &Path) {
    let run = || folder.on_host("program").finish();
    let ours = run();
    if ours.stdout != "ok\n" {
        let flags = "-O2 -fopenmp -foffload=disable -o program";
        Run::new("cc", folder.root()).words(flags).arg(source).succeeds();
        assert!(run().stdout != "ok\n", "{ours}");
    }
}
