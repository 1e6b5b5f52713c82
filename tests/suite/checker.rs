//! `ompcc run --check`: it finds each planted fault of `tests/checker`, and nothing in right programs.
//!
//! A finding is expected on its line, as `// finding: text; more text`. The report must hold each
//! text, and nothing else may be reported.

use crate::programs::all_programs;
use libtest_mimic::Trial;
use ompcc_tests::{Case, Finished, Folder, Run, cases, test};

const ARCHS: [&str; 2] = ["sm_90", "gfx942"];

pub fn tests() -> Vec<Trial> {
    let mut tests = vec![];
    for case in cases("checker") {
        for level in ["-O0", "-O2"] {
            let case = case.clone();
            tests.push(test(format!("{} {level}", case.name), move || {
                finds_what_is_planted(&case, level)
            }));
        }
    }
    let is_plain = |case: &Case| {
        ["fails", "unchecked", "env", "args"].iter().all(|key| case.settings(key).is_empty())
    };
    for case in all_programs().into_iter().filter(is_plain) {
        tests.push(test(format!("checker/silent on {}", case.name), move || is_silent(&case)));
    }
    tests.push(test("checker/the teams reduction needs its fences", reduction_needs_its_fences));
    tests.push(test("checker/a checked program needs the simulator", needs_the_simulator));
    tests
}

fn runs(case: &Case, level: &str) -> Vec<Finished> {
    let archs = case.archs(&ARCHS);
    let flags = format!("--check {level} --offload-arch={} -lm", archs.join(","));
    let folder = case.build(&flags, "program");
    archs
        .iter()
        .map(|arch| folder.simulate("program").env("OMPCC_SIM_ARCH", arch).finish())
        .collect()
}

fn is_silent(case: &Case) {
    for finished in runs(case, "-O2") {
        assert!(finished.status == 0, "{finished}");
    }
}

fn finds_what_is_planted(case: &Case, level: &str) {
    let file = case.path.file_name().unwrap().display();
    let expected = |(line, text): (usize, &'_ str)| {
        Some((line, text.split_once("// finding: ")?.1.to_owned()))
    };
    let expectations: Vec<_> = (1..).zip(case.text.lines()).filter_map(expected).collect();
    for finished in runs(case, level) {
        let reports = reports(&finished.stderr);
        assert!(
            finished.status == i32::from(!reports.is_empty())
                && reports.len() == expectations.len(),
            "{finished}"
        );
        for ((line, texts), report) in expectations.iter().zip(reports) {
            // Either side of a race may come second, and so head the report.
            let place = if texts.contains("race") {
                format!("at {file}:{line}\n")
            } else {
                format!("{file}:{line}: error")
            };
            let is_as_expected =
                texts.split("; ").chain([&*place, "in team "]).all(|text| report.contains(text));
            assert!(
                is_as_expected && !report.contains("<ompcc>"),
                "line {line} expects {texts}\n{finished}"
            );
        }
    }
}

/// Each with its indented notes.
fn reports(stderr: &str) -> Vec<String> {
    let mut reports: Vec<String> = vec![];
    for line in stderr.split_inclusive('\n').filter(|line| !line.starts_with("ompcc: ")) {
        match reports.last_mut().filter(|_| line.starts_with(' ')) {
            Some(report) => *report += line,
            None => reports.push(line.into()),
        }
    }
    reports
}

/// Takes the fences out of the PTX that a program carries, leaving every other byte in its place.
fn reduction_needs_its_fences() {
    const FENCE: &[u8] = b"fence.acq_rel.gpu;";
    let dot = Case::read("programs/kernels/dot.c");
    let folder = dot.build("--check --offload-arch=sm_90 -lm", "program");
    folder.simulate("program").prints_ok();
    let mut program = folder.read("program");
    while let Some(start) = program.windows(FENCE.len()).position(|bytes| bytes == FENCE) {
        program[start..][..FENCE.len()].fill(b' ');
    }
    folder.write("program", program);
    folder
        .simulate("program")
        .exits_with(1)
        .says("dot.c:6: error: data race")
        .never_says("<ompcc>");
}

fn needs_the_simulator() {
    let folder = Folder::default();
    let build = Case::read("checker/section_overrun.c").compile("--check -o");
    build.arg(folder.path("program")).succeeds();
    let run = || Run::new(folder.path("program"), folder.root());
    run().exits_with(1).says("on the simulator").says("outside the mapped section");
    run().env("OMPCC_DEVICE", "cuda").exits_with(1).says("needs OMPCC_DEVICE=sim");
}
