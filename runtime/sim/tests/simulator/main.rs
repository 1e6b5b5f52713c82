//! The simulator, driven through its public interface.

mod faults;
mod peers;
mod reader;
mod scheduling;
mod support;
mod waves;
