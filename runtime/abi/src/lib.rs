//! What the compiler and the runtime must agree on.

mod arch;
pub mod bundle;
pub mod entry;
pub mod launch;
pub mod manifest;
pub mod services;
pub mod trace;

pub use arch::{Arch, GridValues, Vendor};
