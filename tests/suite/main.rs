//! End-to-end tests. They drive the `ompcc` binary as a user would, and link none of its code.
//!
//! The binary is the one that `cargo test --workspace` has just built, or the one named by `OMPCC`.

mod assemblers;
mod builds;
mod checker;
mod code_objects;
mod command_line;
mod course;
mod diagnostics;
mod documents;
mod driver_api;
mod explain;
mod fuzz;
mod generated;
mod golden;
mod layouts;
mod limits;
mod mishaps;
mod page;
mod programs;
mod reductions;
mod runtime;
mod structure;

use libtest_mimic::Arguments;
use std::process::ExitCode;

fn main() -> ExitCode {
    // The runner reports each panic as its test's failure.
    std::panic::set_hook(Box::new(|_| {}));
    let groups = [
        command_line::tests(),
        mishaps::tests(),
        limits::tests(),
        builds::tests(),
        diagnostics::tests(),
        explain::tests(),
        page::tests(),
        course::tests(),
        documents::tests(),
        golden::tests(),
        structure::tests(),
        programs::tests(),
        checker::tests(),
        driver_api::tests(),
        layouts::tests(),
        runtime::tests(),
        reductions::tests(),
        generated::tests(),
        fuzz::tests(),
        assemblers::tests(),
        code_objects::tests(),
    ];
    libtest_mimic::run(&Arguments::from_args(), groups.into_iter().flatten().collect()).exit_code()
}
