//! End-to-end tests. They drive the `ompcc` binary as a user would, and link none of its code.
//!
//! The binary is the one that `cargo test --workspace` has just built, or the one named by `OMPCC`.

mod assemblers;
mod builds;
mod code_objects;
mod command_line;
mod diagnostics;
mod generated;
mod golden;
mod mishaps;
mod programs;
mod reductions;
mod structure;

use libtest_mimic::Arguments;
use std::process::ExitCode;

fn main() -> ExitCode {
    let groups = [
        command_line::tests(),
        mishaps::tests(),
        builds::tests(),
        diagnostics::tests(),
        golden::tests(),
        structure::tests(),
        programs::tests(),
        reductions::tests(),
        generated::tests(),
        assemblers::tests(),
        code_objects::tests(),
    ];
    libtest_mimic::run(&Arguments::from_args(), groups.into_iter().flatten().collect()).exit_code()
}
