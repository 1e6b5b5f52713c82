//! A GPU in software: PTX text and launches go in; memory contents, counters and faults come out.
//!
//! `ptx` reads the text, `decode` turns it into a `program` of steps, and `machine` runs those a
//! warp at a time over `memory`, watched by `check` if that is on. Nothing here knows LLVM or
//! reads the environment.

mod check;
mod counters;
mod decode;
mod device;
mod error;
mod formula;
mod machine;
mod memory;
mod module;
mod program;
mod ptx;

pub use check::Mapping;
pub use counters::Counters;
pub use device::{Config, Device, Launch, Limit, SHAPE, Shape};
pub use error::{Error, Fault, FaultKind, Identity, Location};
pub use memory::address::MAX_DEVICES;
pub use module::{Global, Kernel, Module, Parameter};
