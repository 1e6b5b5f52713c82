//! The runtime's C interface. A failure ends here, as a message and an exit.

#![allow(unsafe_code)]

mod constructs;
mod memory;
mod routines;

use crate::{Result, libc};

/// Stops the program, naming the construct or routine at fault.
fn or_stop<T>(place: &str, outcome: Result<T>) -> T {
    outcome.unwrap_or_else(|cause| {
        libc::flush();
        eprintln!("{place}: error: {cause}");
        std::process::exit(1)
    })
}
