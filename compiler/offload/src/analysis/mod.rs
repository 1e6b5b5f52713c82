//! Analyses, which change nothing.

mod effects;
mod pointers;
mod position;
mod recursion;
mod varying;

pub use effects::{Summaries, Traits, Usage, Use, address_taken};
pub use pointers::{Pointers, Root};
pub use position::{Definitions, final_op, is_parallel, reaches_end_quietly};
pub use recursion::recursive_functions;
pub use varying::Varying;
