//! Builds every workload with every compiler. A peer's program that exists already is kept.

use crate::shell;
use crate::workloads::{Compiler, Workload};
use ompcc_tests::repository;
use std::fs;
use std::path::Path;

pub fn source(workload: &Workload) -> String {
    repository(&format!("tests/programs/kernels/{}.c", workload.name)).display().to_string()
}

pub fn all(folder: &Path, workloads: &[&Workload]) {
    if !folder.join("cuda").exists() {
        cuda(folder).unwrap_or_else(|problem| eprintln!("{problem}"));
    }
    for workload in workloads {
        for compiler in [Compiler::Ompcc, Compiler::Clang, Compiler::TunedClang, Compiler::Gcc] {
            if compiler == Compiler::Ompcc || !folder.join(compiler.program(workload)).exists() {
                // A peer that cannot build a workload has a gap in the tables.
                program(folder, compiler, workload)
                    .map_or_else(|problem| eprintln!("{problem}"), drop);
            }
        }
    }
}

fn program(folder: &Path, compiler: Compiler, workload: &Workload) -> Result<String, String> {
    let (source, program, ptx) =
        (source(workload), compiler.program(workload), compiler.ptx(workload));
    let headers = repository("tests/programs/kernels");
    if compiler == Compiler::TunedClang {
        fs::write(
            folder.join("tuned.c"),
            tune(&fs::read_to_string(&source).expect("the workload exists")),
        )
        .expect("the folder is writable");
    }
    let clang = |source: &str| {
        let build =
            format!("clang-offload -I'{}' '{source}' -o {program} -save-temps", headers.display());
        format!(
            "rm -rf work; mkdir work; cd work; {build}; mv {program} ..; mv {program}.*.sm_90.s ../{ptx}; rm -r ../work"
        )
    };
    let line = match compiler {
        Compiler::Ompcc => format!(
            "for output in {program} {ptx}; do ompcc '{source}' --offload-arch=sm_90 -o $output -lm; done"
        ),
        Compiler::Clang => clang(&source),
        Compiler::TunedClang => clang("../tuned.c"),
        Compiler::Gcc | Compiler::Cuda => format!("gcc-offload '{source}' -o {program}"),
    };
    shell(folder, &line)
}

/// One block of iterations for each team saves clang 19 a block reduction after every 128, and small teams suit short rows.
fn tune(source: &str) -> String {
    const COMBINED: &str = "target teams distribute parallel for";
    let line = |line: &str| match line.contains(COMBINED) {
        true => line.replace(
            COMBINED,
            &format!("{COMBINED} dist_schedule(static) num_teams(1024) thread_limit(256)"),
        ),
        false => line.replace(
            "target teams distribute",
            "target teams distribute num_teams(4096) thread_limit(32)",
        ),
    };
    // clang gives a `loop` that calls a function one thread in each team.
    source.lines().map(|it| line(it).replace("target teams loop", COMBINED) + "\n").collect()
}

/// Also the kernel clock. Both link with the stand-in, in whose place the driver is found when they run.
fn cuda(folder: &Path) -> Result<(), String> {
    let bench = repository("tests/bench").display().to_string();
    let compile = "cc -O2 -I\"$CUDA_INCLUDE\" -Lstand-in";
    let lines = [
        format!("nvcc -ptx -O3 -arch=sm_90 '{bench}/cuda/kernels.cu' -o kernels.ptx"),
        format!("{compile} -rdynamic -fopenmp '{bench}/cuda/main.c' -o cuda -l:libcuda.so.1 -lm"),
        format!(
            "mkdir -p clock; {compile} -shared -fPIC '{bench}/kernel_clock.c' -o clock/libcuda.so.1 -lreal"
        ),
        "ln -sf libcuda.so.1 clock/libcuda.so".into(),
    ];
    shell(folder, &lines.join("; ")).map(drop)
}
