//! Runs each self-checking program of `tests/programs/AREA` on the simulator.
//!
//! Comments at the top of a program may say:
//!
//! | comment | meaning |
//! |---|---|
//! | `// flags: -DX parts/other.c` | More for the command line. Files in subfolders are not tests. |
//! | `// arch: sm_90` | The architectures, instead of the area's. |
//! | `// env: OMP_NUM_TEAMS=3` | The program's environment. |
//! | `// args: 10` | Its arguments. |
//! | `// prints: text` | It must print this, on either stream. |
//! | `// fails: text` | It must print this and exit with a failure, instead of printing `ok`. |
//! | `// also: host` | It must pass with offloading disabled too, as every one of `kernels` must. |
//! | `// unchecked: reason` | It does on purpose what `--check` reports. |

use libtest_mimic::Trial;
use ompcc_tests::{Case, Run, cases, files_in, test};

const USUAL_ARCHS: &[&str] = &["sm_90", "gfx942"];
const EVERY_KIND_OF_ARCH: &[&str] = &["sm_75", "sm_90", "gfx942", "gfx1100"];

pub fn tests() -> Vec<Trial> {
    let mut tests = vec![];
    for case in all_programs() {
        let is_kernel = case.name.starts_with("programs/kernels/");
        let archs = if is_kernel { EVERY_KIND_OF_ARCH } else { USUAL_ARCHS };
        let forced = ["-O2 --exec-mode=generic", "-O0 --exec-mode=generic --state-machine=generic"];
        for flags in ["-O0", "-O2"].into_iter().chain(forced.into_iter().filter(|_| is_kernel)) {
            let case = case.clone();
            let also_on_host = flags == "-O2" && (is_kernel || case.words("also") == ["host"]);
            tests.push(test(format!("{} {flags}", case.name), move || {
                check(&case, flags, archs, also_on_host)
            }));
        }
    }
    tests
}

pub fn all_programs() -> Vec<Case> {
    let areas = files_in("tests/programs").into_iter().filter(|path| path.is_dir());
    let folders = areas.map(|area| format!("programs/{}", area.file_name().unwrap().display()));
    folders.flat_map(|folder| cases(&folder)).collect()
}

/// One build holds every architecture, so the host's half is compiled once.
fn check(case: &Case, flags: &str, area_archs: &[&str], also_on_host: bool) {
    let archs = case.archs(area_archs);
    let folder = case.build(&format!("{flags} --offload-arch={} -lm", archs.join(",")), "program");
    for arch in archs {
        run(case, folder.simulate("program").env("OMPCC_SIM_ARCH", arch));
    }
    if also_on_host {
        run(case, folder.on_host("program"));
    }
}

fn run(case: &Case, program: Run) {
    let program = case.prepare(program);
    let failures = case.settings("fails");
    let finished = if failures.is_empty() { program.prints_ok() } else { program.finish() };
    assert_eq!(finished.status == 0, failures.is_empty(), "{finished}");
    failures
        .into_iter()
        .chain(case.settings("prints"))
        .fold(finished, |finished, text| finished.says(text));
}
