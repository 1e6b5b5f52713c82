//! How long the compilers themselves take.

use crate::build::source;
use crate::shell;
use crate::table::{cell, geometric_mean, heading, least, ratio, row};
use crate::workloads::Workload;
use std::path::Path;
use std::process::Command;
use std::time::Instant;

pub fn report(folder: &Path, workloads: &[&Workload]) {
    heading(
        "Milliseconds to compile",
        &[
            "workload",
            "ompcc to PTX",
            "clang to PTX",
            "ratio",
            "ompcc program",
            "gcc program",
            "clang program",
        ],
    );
    let mut ratios = vec![];
    for workload in workloads {
        let time = |command: &str| milliseconds(folder, command, &source(workload), 5);
        let ours = time("ompcc --offload-arch=sm_90 -o out.ptx");
        let programs =
            ["ompcc --offload-arch=sm_90 -lm -o out", "gcc-offload -o out", "clang-offload -o out"]
                .map(time);
        let clang = time("clang-ptx -o out.ptx");
        ratios.push(ratio(clang, ours));
        row(
            workload.name,
            [cell(ours, 0), cell(clang, 0), cell(ratio(clang, ours), 1)]
                .into_iter()
                .chain(programs.map(|it| cell(it, 0))),
        );
    }
    row("geometric mean", ["", "", &cell(geometric_mean(ratios), 1), "", "", ""].map(String::from));
    report_scaling(folder);
}

fn report_scaling(folder: &Path) {
    heading("Kernels in one file", &["kernels", "milliseconds to PTX", "peak MiB"]);
    for count in [10, 100, 1000] {
        let kernel = |number| {
            let directive = "#pragma omp target teams distribute parallel for reduction(+ : sum)";
            format!(
                "double f{number}(double *a, int n) {{\n  double sum = 0;\n{directive}\n  for (int i = 0; i < n; i++)\n    sum += a[i] * {number};\n  return sum;\n}}\n"
            )
        };
        std::fs::write(folder.join("many.c"), (0..count).map(kernel).collect::<String>())
            .expect("the folder is writable");
        let line = "ompcc --offload-arch=sm_90 -o out.ptx";
        let kibibytes = shell(folder, &format!("env time -f %M {line} many.c"))
            .ok()
            .and_then(|printed| printed.trim().parse().ok());
        row(
            &count.to_string(),
            [
                cell(milliseconds(folder, line, "many.c", 2), 0),
                cell(ratio(kibibytes, Some(1024.0)), 0),
            ],
        );
    }
}

/// The least of several runs. No shell starts the command, since that would be a thirtieth of ours.
fn milliseconds(folder: &Path, words: &str, file: &str, runs: u32) -> Option<f64> {
    let words: Vec<_> = words.split(' ').collect();
    let run = |_| {
        let start = Instant::now();
        let status =
            Command::new(words[0]).args(&words[1..]).arg(file).current_dir(folder).status();
        status.ok()?.success().then(|| start.elapsed().as_secs_f64() * 1000.0)
    };
    least(&(0..runs).map(run).collect::<Vec<_>>())
}
