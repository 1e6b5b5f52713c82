//! How long the compilers themselves take.

use crate::build::source;
use crate::shell;
use crate::table::{cell, geometric_mean, heading, least, ratio, row};
use crate::workloads::Workload;
use std::path::Path;
use std::process::Command;
use std::time::Instant;

const COMMANDS: [&str; 5] = [
    "ompcc --offload-arch=sm_90 -o out.ptx",
    "clang-ptx -o out.ptx",
    "ompcc --offload-arch=sm_90 -lm -o out",
    "gcc-offload -o out",
    "clang-offload -o out",
];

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
        let [ours, clang, programs @ ..] = milliseconds(folder, COMMANDS, &source(workload), 5);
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
        let line = COMMANDS[0];
        let kibibytes = shell(folder, &format!("env time -f %M {line} many.c"))
            .ok()
            .and_then(|printed| printed.trim().parse().ok());
        row(
            &count.to_string(),
            [
                cell(milliseconds(folder, [line], "many.c", 2)[0], 0),
                cell(ratio(kibibytes, Some(1024.0)), 0),
            ],
        );
    }
}

/// The least of several rounds, in which the commands take turns so that they meet the same noise.
fn milliseconds<const N: usize>(
    folder: &Path,
    commands: [&str; N],
    file: &str,
    rounds: u32,
) -> [Option<f64>; N] {
    // No shell starts a command, since that would be a thirtieth of ours.
    let run = |command: &str| {
        let (words, start): (Vec<_>, _) = (command.split(' ').collect(), Instant::now());
        let status =
            Command::new(words[0]).args(&words[1..]).arg(file).current_dir(folder).status();
        status.ok()?.success().then(|| start.elapsed().as_secs_f64() * 1000.0)
    };
    let rounds: Vec<_> = (0..rounds).map(|_| commands.map(run)).collect();
    std::array::from_fn(|index| least(&rounds.iter().map(|round| round[index]).collect::<Vec<_>>()))
}
