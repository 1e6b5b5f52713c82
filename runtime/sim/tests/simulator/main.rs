//! The simulator, driven through its public interface.

mod checker;
mod faults;
mod peers;
mod reader;
mod scheduling;
mod support;
mod waves;
