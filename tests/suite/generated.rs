//! Runs generated OpenMP programs at `-O0` and `-O2`, on both targets and on the host.
//!
//! `OMPCC_TEST_SEEDS=100..200` picks the seeds, for a longer search.

use libtest_mimic::Trial;
use ompcc_tests::{Folder, Run, generator, repository, test};
use std::ops::Range;

const USUAL_SEEDS: Range<u64> = 0..4;
const ARCHS: [&str; 2] = ["sm_90", "gfx942"];

pub fn tests() -> Vec<Trial> {
    seeds().map(|seed| test(format!("generated/{seed}"), move || check(seed))).collect()
}

fn seeds() -> Range<u64> {
    let Ok(range) = std::env::var("OMPCC_TEST_SEEDS") else { return USUAL_SEEDS };
    let (first, end) = range.split_once("..").expect("seeds are given as FIRST..END");
    first.parse().unwrap()..end.parse().unwrap()
}

fn check(seed: u64) {
    // The source outlives the test, so that a failure can be studied.
    let source = repository("target/generated").join(format!("seed_{seed}.c"));
    let folder = Folder::default();
    folder.write(source.to_str().unwrap(), generator::program(seed));
    for level in ["-O0", "-O2"] {
        let flags = format!("{level} --offload-arch={} -o program", ARCHS.join(","));
        folder.ompcc(&flags).arg(&source).succeeds();
        for arch in ARCHS {
            folder.simulate("program").env("OMPCC_SIM_ARCH", arch).prints_ok();
        }
    }
    Run::new(folder.path("program"), folder.root())
        .env("OMP_TARGET_OFFLOAD", "disabled")
        .prints_ok();
}
