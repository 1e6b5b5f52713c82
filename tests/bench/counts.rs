//! What the simulator counts when each program runs on the stand-in driver. Counts are not times.

use crate::shell;
use crate::table::{cell, geometric_mean, heading, least, ratio, row};
use crate::workloads::{Compiler, Workload};
use serde_json::Value;
use std::fs;
use std::path::Path;

const SECONDS_FOR_ONE: u32 = 60;
/// gcc's programs need the driver's PTX linker, which the stand-in lacks.
const COUNTED: [Compiler; 4] =
    [Compiler::Ompcc, Compiler::Clang, Compiler::TunedClang, Compiler::Cuda];

pub fn report(folder: &Path, workloads: &[&Workload]) {
    heading(
        "Thousands of warp instructions",
        &["workload", "ompcc", "clang", "tuned", "CUDA", "best clang / ompcc", "ompcc / CUDA"],
    );
    let mut all_ratios = vec![];
    let mut ours = vec![];
    for workload in workloads {
        let logs =
            COUNTED.map(|compiler| Log::of(folder, compiler, workload, workload.counted_size, 1));
        let counts =
            logs.each_ref().map(|log| Some(log.as_ref()?.total("warp_instructions") / 1000.0));
        let ratios = [ratio(least(&counts[1..3]), counts[0]), ratio(counts[0], counts[3])];
        row(
            workload.name,
            counts.map(|it| cell(it, 0)).into_iter().chain(ratios.map(|it| cell(it, 2))),
        );
        all_ratios.push(ratios);
        ours.extend(logs.into_iter().next());
    }
    let means = [0, 1]
        .map(|column| cell(geometric_mean(all_ratios.iter().map(|ratios| ratios[column])), 2));
    row("geometric mean", vec![String::new(); 4].into_iter().chain(means));
    report_resources(folder, workloads, &ours);
}

fn report_resources(folder: &Path, workloads: &[&Workload], ours: &[Option<Log>]) {
    let columns = [
        "workload",
        "loads per 512 bytes",
        "local accesses",
        "barriers per block",
        "registers",
        "stack bytes",
        "driver calls",
    ];
    heading("Resources: ompcc (clang)", &columns);
    for (workload, log) in workloads.iter().zip(ours) {
        let total = |counter| log.as_ref().map(|log| log.total(counter));
        let lines_read = (workload.stream_bytes[0] > 0)
            .then(|| (workload.stream_bytes[0] * workload.counted_size) as f64 / 512.0);
        let beside_clang = |measure: &dyn Fn(Compiler) -> Option<f64>| {
            format!("{} ({})", cell(measure(Compiler::Ompcc), 0), cell(measure(Compiler::Clang), 0))
        };
        row(
            workload.name,
            [
                cell(ratio(total("global_loads"), lines_read), 2),
                cell(total("local_accesses"), 0),
                cell(ratio(total("barriers"), total("blocks")), 1),
                beside_clang(&|compiler| assembler_figure(folder, compiler, workload, "registers")),
                beside_clang(&|compiler| {
                    assembler_figure(folder, compiler, workload, "bytes stack frame")
                }),
                beside_clang(&|compiler| driver_calls(folder, compiler, workload)),
            ],
        );
    }
}

/// The largest number that ptxas prints before `unit`.
fn assembler_figure(
    folder: &Path,
    compiler: Compiler,
    workload: &Workload,
    unit: &str,
) -> Option<f64> {
    let printed =
        shell(folder, &format!("ptxas -v -arch=sm_90 {} -o /dev/null", compiler.ptx(workload)))
            .ok()?;
    printed
        .lines()
        .filter_map(|line| line.split_once(unit)?.0.split_whitespace().last()?.parse().ok())
        .reduce(f64::max)
}

/// What one more repeat adds, for each launch.
fn driver_calls(folder: &Path, compiler: Compiler, workload: &Workload) -> Option<f64> {
    let [once, twice] =
        [1, 2].map(|repeats| Log::of(folder, compiler, workload, workload.sizes[0], repeats));
    let (once, twice) = (once?, twice?);
    let added = |key| twice.lines_with(key) - once.lines_with(key);
    Some(added("call") / added("kernel"))
}

struct Log(Vec<Value>);

impl Log {
    /// Counts repeat exactly, so a peer's log is kept; an empty one marks a run that failed.
    fn of(
        folder: &Path,
        compiler: Compiler,
        workload: &Workload,
        size: u64,
        repeats: u32,
    ) -> Option<Log> {
        let name = format!("{}.{}.{size}.{repeats}.log", workload.name, compiler.name());
        if compiler == Compiler::Ompcc || !folder.join(&name).exists() {
            let command = compiler.command(workload, "stand-in", size, repeats);
            let line = format!(
                "OMPCC_STAND_IN_LOG={name} OMPCC_STAND_IN_PTX={} timeout {SECONDS_FOR_ONE} env {command}",
                compiler.ptx(workload)
            );
            if let Err(problem) = shell(folder, &line) {
                eprintln!(
                    "{name}: {}",
                    problem.lines().nth(1).unwrap_or("stopped at the time limit")
                );
                fs::write(folder.join(&name), "").expect("the folder is writable");
            }
        }
        let text = fs::read_to_string(folder.join(name)).ok().filter(|text| !text.is_empty())?;
        Some(Log(text
            .lines()
            .map(|line| serde_json::from_str(line).expect("the log is JSON"))
            .collect()))
    }

    fn total(&self, counter: &str) -> f64 {
        self.0.iter().filter_map(|line| line[counter].as_f64()).sum()
    }

    fn lines_with(&self, key: &str) -> f64 {
        self.0.iter().filter(|line| line.get(key).is_some()).count() as f64
    }
}
