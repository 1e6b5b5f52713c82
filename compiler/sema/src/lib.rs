//! A syntax tree goes in; types, layouts and a typed tree come out.
//!
//! There is one pure entry point for a file's scope, one for each function body and one for each
//! global's initialiser, so that only what a kernel reaches need be checked. Knows nothing of the
//! IR or of any GPU.

mod check;
mod codes;
mod file;
pub mod hir;
pub mod openmp;
mod real;
pub mod types;

pub use check::{check_file, check_function, check_variable};
pub use file::{Dialect, FileScope, Global, GlobalAttributes, Linkage, VariableDefinition};
