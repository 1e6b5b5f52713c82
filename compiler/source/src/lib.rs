//! Names, spans and diagnostics, shared by every stage. Depends on no stage.

mod diagnostic;
mod span;

pub use diagnostic::{Code, Diagnostic, Label, Level, closest_name, quoted_list};
pub use span::{Position, Span};

/// An interned string. Its `Ord` is the order of interning, so sort by `as_str` for output.
pub type Symbol = symbol_table::GlobalSymbol;
