//! The options of the run that gives the page of `ompcc explain` its values.

use clap::Args;
use std::ffi::OsString;

#[derive(Args, Clone)]
pub struct RecordingFlags {
    /// How long a page's program may run on the simulator, for each GPU; 0 does not run it
    #[arg(long, value_name = "N", default_value = "5")]
    pub run_seconds: u32,
    /// The arguments of a page's program
    #[arg(last = true, value_name = "ARGUMENT")]
    pub arguments: Vec<OsString>,
}
