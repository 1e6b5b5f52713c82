//! Preprocessed tokens and their checked target constructs go in; C for the host compiler comes out.
//!
//! Each construct becomes calls of [`ompcc_abi::entry`], followed by its host version for when
//! there is no device ([`offload`]). All other OpenMP is brought down to what gcc 12 knows
//! ([`openmp`]). Everything else is copied, at its own file and line. The host compiler works out
//! every address and size, so nothing here depends on layout but the place of a bit-field.

mod codes;
mod offload;
mod openmp;
mod rewriter;
mod tree;
mod unit;

use ompcc_sema::{FileScope, hir};
use ompcc_source::{Diagnostic, Symbol};
use ompcc_syntax::Token;
use ompcc_syntax::ast::TranslationUnit;

pub struct Input<'a> {
    pub tokens: &'a [Token],
    pub unit: &'a TranslationUnit,
    pub file: &'a FileScope,
    /// Every function that holds a target construct, checked and free of errors.
    pub functions: &'a [&'a hir::Function],
    /// The file-scope variables that the unit's device code defines.
    pub device_variables: &'a [Symbol],
    /// Tells this unit from the others of a program; see [`ompcc_abi::bundle::unit_symbol`].
    pub unit_id: u64,
    /// Whether the host compiler is gcc rather than clang.
    pub is_for_gcc: bool,
}

#[derive(Clone, Debug, PartialEq)]
pub struct Rewritten {
    /// Preprocessed C with line markers.
    pub text: String,
    pub diagnostics: Vec<Diagnostic>,
    /// Whether the text refers to the unit's symbol, and so needs the device-link step.
    pub uses_device: bool,
}

pub fn rewrite(input: &Input) -> Rewritten {
    rewriter::Rewriter::new(input).unit()
}
