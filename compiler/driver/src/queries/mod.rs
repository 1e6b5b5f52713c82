//! The salsa database: files go in, and each file's device IR comes out.
//!
//! Queries are by file up to the parse, and by function after it. So only what a kernel reaches is
//! checked and lowered, and under `--watch` an edit repeats the work for its own function alone.

mod database;
mod embedded_path;
mod library;
mod source;
mod stages;
mod unit;

pub use database::Database;
pub use library::{DeviceLibrary, library_defines};
pub use source::Source;
pub use stages::{file_scope, parsed, preprocessed};
pub use unit::{device_unit, functions_with_directives, missing_from, outline, syntax_diagnostics};
