//! Living under `ulimit -v`, as on many login nodes.

use rustix::process::{Resource, getrlimit};
use std::env;
use std::os::unix::process::CommandExt;
use std::process::Command;

const ARENA_VARIABLE: &str = "MIMALLOC_ARENA_RESERVE";
const ROOMY_BYTES: u64 = 8 << 30;

/// The allocator reserves 1 GiB before `main`, which under a tight limit leaves none for the stack.
/// Only its variable can prevent that, so the process starts again with it.
pub fn restart_if_cramped() {
    let is_cramped = getrlimit(Resource::As).current.is_some_and(|bytes| bytes < ROOMY_BYTES);
    if is_cramped
        && env::var_os(ARENA_VARIABLE).is_none()
        && let Ok(ompcc) = env::current_exe()
    {
        // If this fails, there may still be room enough.
        let _ =
            Command::new(ompcc).args(env::args_os().skip(1)).env(ARENA_VARIABLE, "64MiB").exec();
    }
}
