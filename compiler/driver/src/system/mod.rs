//! The operating system: outputs that appear whole or not at all, scratch files, the host
//! compiler, and the cleaning up after all three when a signal comes.

mod address_space;
mod host_compiler;
mod interrupt;
mod jobs;
mod output;
mod scratch;
mod timed_run;

pub use address_space::restart_if_cramped;
pub use host_compiler::{HostCompiler, ask_host_compiler};
pub use jobs::Jobs;
pub use output::{Permissions, print, write_output};
pub use scratch::Scratch;
pub use timed_run::run_for;
