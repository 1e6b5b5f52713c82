//! Runs the workloads beside clang, gcc and CUDA, and prints Markdown tables. `scripts/bench` sets it up.

mod build;
mod compile_time;
mod counts;
mod table;
mod times;
mod turns;
mod workloads;

use std::path::Path;
use std::process::{Command, ExitCode, Stdio};

const USAGE: &str =
    "usage: ompcc-bench build|counts|times|compile FOLDER [PART OF A WORKLOAD'S NAME]";

fn main() -> ExitCode {
    let arguments: Vec<_> = std::env::args().skip(1).collect();
    let [command, folder, filter @ ..] = &arguments[..] else { return usage() };
    let chosen = workloads::ALL
        .iter()
        .filter(|it| filter.iter().all(|part| it.name.contains(part)))
        .collect::<Vec<_>>();
    std::fs::create_dir_all(folder).expect("the folder can be made");
    let folder = Path::new(folder).canonicalize().expect("the folder exists");
    match command.as_str() {
        "build" => build::all(&folder, &chosen),
        "counts" => counts::report(&folder, &chosen),
        "times" => times::report(&folder, &chosen),
        "compile" => compile_time::report(&folder, &chosen),
        _ => return usage(),
    }
    ExitCode::SUCCESS
}

fn usage() -> ExitCode {
    eprintln!("{USAGE}");
    ExitCode::from(2)
}

/// What a line of `sh` prints on both streams, if it succeeds.
fn shell(folder: &Path, line: &str) -> Result<String, String> {
    let mut command = Command::new("sh");
    let output = command
        .args(["-ec", &format!("exec 2>&1; {line}")])
        .current_dir(folder)
        .stdin(Stdio::null())
        .output()
        .expect("sh runs");
    let text = String::from_utf8_lossy_owned(output.stdout);
    if output.status.success() { Ok(text) } else { Err(format!("{line}\n{text}")) }
}
