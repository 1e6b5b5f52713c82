//! Tells what became of a program's constructs, as remarks, as text or as a page.
//!
//! In go the checked functions, the offload passes' reports and the generated code. Everything here
//! is read from those results, never worked out a second time, and nothing here does I/O.

mod codes;
mod maps;
mod outline;
mod page;
mod section;
mod teams;
mod text;
mod variables;
mod wording;

pub use outline::Outline;
pub use page::{Recording, Target, has_reduction, page};
pub use section::{Compiled, Section, sections};
pub use text::text;
