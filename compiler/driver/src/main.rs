//! The `ompcc` command: it runs the stages in order, and alone touches files, programs and the terminal.

mod cli;
mod codes;
mod commands;
mod compile;
mod failure;
mod link;
mod queries;
mod report;
mod system;

use std::process::ExitCode;
use std::{panic, thread};

/// It serves LLVM too. A short compile otherwise spends a fifth of its time on `malloc` and page faults.
#[global_allocator]
static ALLOCATOR: mimalloc::MiMalloc = mimalloc::MiMalloc;

/// The stages recurse over trees whose depth the parser limits. Unused pages cost nothing.
const STACK_BYTES: usize = 256 << 20;

/// `EX_SOFTWARE`: neither the input nor the command line is at fault.
const INTERNAL_ERROR: u8 = 70;

fn main() -> ExitCode {
    system::restart_if_cramped();
    panic::set_hook(Box::new(report_our_bug));
    match thread::Builder::new().stack_size(STACK_BYTES).spawn(run) {
        Ok(worker) => worker.join().unwrap_or(ExitCode::from(INTERNAL_ERROR)),
        Err(error) => {
            report::status(&format!(
                "cannot reserve a stack of {} MiB: {error}",
                STACK_BYTES >> 20
            ));
            ExitCode::FAILURE
        }
    }
}

fn run() -> ExitCode {
    let mut flags = report::ReportFlags::default();
    let outcome = cli::parse(std::env::args_os().skip(1)).and_then(|command| {
        flags = command.build().map(|build| build.report.clone()).unwrap_or_default();
        commands::execute(command)
    });
    match outcome {
        Ok(()) => ExitCode::SUCCESS,
        Err(failure) => {
            flags.failure(&failure);
            failure.status()
        }
    }
}

fn report_our_bug(panic: &panic::PanicHookInfo) {
    let place = panic.location().map(|place| format!(" at {place}")).unwrap_or_default();
    report::status(&format!(
        "internal compiler error{place}: {}\nThis is a bug in ompcc {}, not in your program. \
         Please report it with the command and the output of -E.",
        panic.payload_as_str().unwrap_or("no message"),
        env!("CARGO_PKG_VERSION"),
    ));
    let backtrace = std::backtrace::Backtrace::capture();
    if backtrace.status() == std::backtrace::BacktraceStatus::Captured {
        report::status(&format!("backtrace:\n{backtrace}"));
    }
}
