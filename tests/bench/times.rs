//! Times on a GPU: the whole region, as each program measures it, and its kernels alone.

use crate::shell;
use crate::table::{cell, geometric_mean, heading, least, median, ratio, row};
use crate::workloads::{Compiler, Workload};
use std::path::Path;

const SECONDS_FOR_ONE: u32 = 60;
/// For the small, the middle and the large size.
const REPEATS: [u32; 3] = [101, 21, 5];

pub fn report(folder: &Path, workloads: &[&Workload]) {
    let columns = [
        "workload",
        "size",
        "ompcc",
        "clang",
        "tuned",
        "gcc",
        "CUDA",
        "best OpenMP / ompcc",
        "CUDA / ompcc",
        "ompcc GB/s",
    ];
    heading("Microseconds: region (kernels)", &columns);
    let mut all_ratios = vec![];
    for workload in workloads {
        for (size, repeats) in workload.sizes.into_iter().zip(REPEATS) {
            let [regions, kernels] = [region_time, kernel_time]
                .map(|time| Compiler::ALL.map(|it| time(folder, it, workload, size, repeats)));
            let ratios = [ratio(least(&regions[1..4]), regions[0]), ratio(regions[4], regions[0])];
            let bytes =
                Some(workload.stream_bytes.iter().sum::<u64>() * size).filter(|bytes| *bytes > 0);
            let rate = ratio(bytes.map(|bytes| bytes as f64 / 1000.0), kernels[0]);
            let times = regions
                .iter()
                .zip(kernels)
                .map(|(region, kernels)| format!("{} ({})", cell(*region, 1), cell(kernels, 1)));
            row(
                workload.name,
                [size.to_string()]
                    .into_iter()
                    .chain(times)
                    .chain(ratios.map(|it| cell(it, 2)))
                    .chain([cell(rate, 0)]),
            );
            all_ratios.push(ratios);
        }
    }
    let means = [0, 1]
        .map(|column| cell(geometric_mean(all_ratios.iter().map(|ratios| ratios[column])), 2));
    row("geometric mean", vec![String::new(); 6].into_iter().chain(means).chain([String::new()]));
}

fn region_time(
    folder: &Path,
    compiler: Compiler,
    workload: &Workload,
    size: u64,
    repeats: u32,
) -> Option<f64> {
    figures(
        folder,
        &compiler.command(workload, "driver", SECONDS_FOR_ONE, size, repeats),
        "median_us ",
    )
    .pop()
}

/// From a run of its own, since the clock waits for every launch.
fn kernel_time(
    folder: &Path,
    compiler: Compiler,
    workload: &Workload,
    size: u64,
    repeats: u32,
) -> Option<f64> {
    let launches = figures(
        folder,
        &compiler.command(workload, "clock:driver", SECONDS_FOR_ONE, size, repeats),
        "launch_us ",
    );
    median(
        launches
            .rchunks((launches.len() / repeats as usize).max(1))
            .map(|repeat| repeat.iter().sum())
            .collect(),
    )
}

/// The numbers that follow `label`, in a run that checks out.
fn figures(folder: &Path, line: &str, label: &str) -> Vec<f64> {
    let printed =
        shell(folder, line).inspect_err(|problem| eprintln!("{problem:.400}")).unwrap_or_default();
    printed.lines().filter_map(|line| line.strip_prefix(label)?.parse().ok()).collect()
}
