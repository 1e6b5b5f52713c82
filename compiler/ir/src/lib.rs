//! The typed IR with nested OpenMP regions, its printer and its verifier.
//!
//! A function's body is a [`Region`]: stack slots and a graph of blocks. OpenMP constructs are
//! operations that hold further regions. Values are assigned once and are scalars; variables and
//! aggregates live in slots, so there are no phi nodes. This crate knows neither C nor LLVM.

mod builder;
mod construct;
mod flow;
mod fold;
mod function;
mod intrinsic;
mod module;
mod op;
mod print;
mod tidy;
mod value;
mod verify;

pub use builder::Builder;
pub use construct::*;
pub use flow::Flow;
pub use function::*;
pub use intrinsic::*;
pub use module::*;
pub use op::*;
pub use value::*;
pub use verify::{Verified, Violation, verify, verify_function};
