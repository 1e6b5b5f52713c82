//! What bounds time, memory and stack on any input. `docs/limits.md` states these for users.

use crate::codes;
use ompcc_source::{Diagnostic, Span};

pub struct Limit {
    pub most: usize,
    what: &'static str,
}

pub const INCLUDE_DEPTH: Limit = Limit { most: 200, what: "levels of '#include'" };
pub const PREPROCESSOR_NESTING: Limit =
    Limit { most: 256, what: "levels of nesting in macro arguments or in an '#if' expression" };
pub const MACRO_PARAMETERS: Limit = Limit { most: 4096, what: "parameters of a macro" };
pub const TOKENS_OF_ONE_EXPANSION: Limit =
    Limit { most: 4_000_000, what: "tokens made by one use of a macro" };
pub const TOKENS_PROCESSED: Limit =
    Limit { most: 100_000_000, what: "tokens read or made while preprocessing" };
pub const TOKENS: Limit = Limit { most: 10_000_000, what: "tokens after preprocessing" };
pub const TREE_DEPTH: Limit =
    Limit { most: 10_000, what: "levels of nested statements, expressions or types" };
pub const DIRECTIVE_NESTING: Limit =
    Limit { most: 32, what: "levels of directives or attributes within one another" };
pub const ERRORS: Limit = Limit { most: 20, what: "errors" };

impl Limit {
    pub fn exceeded(&self, span: Span) -> Diagnostic {
        codes::LIMIT_EXCEEDED
            .at(span, format!("more than {} {}; stopping here", self.most, self.what))
    }
}
