//! The link step: objects and libraries go in, with the IR that they carry; one device program
//! comes out, and the object that hands its code to the runtime.

mod bundle_object;
mod line;
mod members;
mod section;
mod units;

pub use bundle_object::bundle_object;
pub use members::Members;
pub use section::{Unit, embedded_in_c};
pub use units::link_units;

/// The host runtime as one object.
pub const RUNTIME: &[u8] = include_bytes!(concat!(env!("OUT_DIR"), "/runtime.o"));
