//! Times on a GPU: the whole region, as each program measures it, and its kernels alone.

use crate::table::{cell, geometric_mean, heading, least, median, ratio, row};
use crate::turns::run_in_turns;
use crate::workloads::{CEILINGS, Compiler, Workload};
use std::path::Path;

/// For the small, the middle and the large size.
const REPEATS: [u32; 3] = [501, 101, 21];

/// In microseconds.
#[derive(Clone, Copy, Default)]
struct Time {
    region: Option<f64>,
    kernels: Option<f64>,
}

pub fn report(folder: &Path, workloads: &[&Workload]) {
    report_ceilings(folder);
    let compilers = ["ompcc", "clang", "tuned", "gcc", "CUDA"];
    let comparisons = ["best OpenMP / ompcc", "CUDA / ompcc", "ompcc GB/s"];
    heading(
        "Microseconds: region (kernels)",
        &[&["workload", "size"], &compilers[..], &comparisons].concat(),
    );
    let mut ratios = vec![];
    for workload in workloads {
        let rows = workload.sizes.into_iter().zip(measure(folder, workload));
        ratios.extend(rows.map(|(size, times)| report_row(workload, size, times)));
    }
    let means = [0, 1].map(|column| cell(geometric_mean(ratios.iter().map(|it| it[column])), 2));
    row("geometric mean", vec![String::new(); 6].into_iter().chain(means).chain([String::new()]));
}

fn report_ceilings(folder: &Path) {
    heading("What the hardware can do", &["operation", "size", "microseconds", "GB/s"]);
    for ceiling in &CEILINGS {
        for (size, [.., time]) in ceiling.sizes.into_iter().zip(measure(folder, ceiling)) {
            row(
                ceiling.name,
                [size.to_string(), cell(time.region, 1), cell(rate(ceiling, size, time.region), 0)],
            );
        }
    }
}

/// Returns the best OpenMP peer's time and CUDA's, each over ours.
fn report_row(workload: &Workload, size: u64, times: [Time; 5]) -> [Option<f64>; 2] {
    let [ours, clang, tuned, gcc, cuda] = times.map(|time| time.region);
    let ratios = [least(&[clang, tuned, gcc]), cuda].map(|theirs| ratio(theirs, ours));
    let mut cells = vec![size.to_string()];
    cells.extend(times.map(|time| format!("{} ({})", cell(time.region, 1), cell(time.kernels, 1))));
    cells.extend(ratios.map(|it| cell(it, 2)));
    cells.push(cell(rate(workload, size, ours), 0));
    row(workload.name, cells);
    ratios
}

/// In GB/s, for a stream.
fn rate(workload: &Workload, size: u64, microseconds: Option<f64>) -> Option<f64> {
    let bytes = workload.stream_bytes.iter().sum::<u64>() * size;
    ratio((bytes > 0).then(|| bytes as f64 / 1000.0), microseconds)
}

/// By size, then by compiler.
fn measure(folder: &Path, workload: &Workload) -> [[Time; 5]; 3] {
    let is_built =
        |(_, compiler): &(usize, Compiler)| folder.join(compiler.program(workload)).exists();
    let runs: Vec<_> =
        (0..3).flat_map(|size| Compiler::ALL.map(|it| (size, it))).filter(is_built).collect();
    let line = |&(size, compiler): &(usize, Compiler)| {
        compiler.command(workload, "clock:driver", workload.sizes[size], REPEATS[size])
    };
    let mut times = <[[Time; 5]; 3]>::default();
    let printed = run_in_turns(folder, &runs.iter().map(line).collect::<Vec<_>>());
    for ((size, compiler), printed) in runs.into_iter().zip(printed) {
        // gcc 12 falls back to the host without a word.
        if compiler == Compiler::Cuda || printed.iter().any(|line| line == "launching") {
            times[size][compiler as usize] = Time::read(&printed);
        }
    }
    times
}

impl Time {
    fn read(printed: &[String]) -> Time {
        let figures = |label: &str| -> Vec<f64> {
            printed.iter().filter_map(|line| line.strip_prefix(label)?.parse().ok()).collect()
        };
        let launches = figures("launch_us ");
        let kernels = figures("clocked_runs ").pop().and_then(|runs| {
            let each_run = launches.chunks((launches.len() / runs as usize).max(1));
            median(each_run.map(|run| run.iter().sum()).collect())
        });
        Time { region: figures("median_us ").pop(), kernels }
    }
}
