//! Places in the source.

use crate::Symbol;
use serde::{Deserialize, Serialize};
use std::fmt;

/// A line and a byte column, both counted from 1.
#[derive(
    Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize,
)]
pub struct Position {
    pub line: u32,
    pub column: u32,
}

/// A stretch of source text; `end` is just past it.
///
/// Lines, not byte offsets: they mean something in an object whose source is gone, and an edit
/// within one line leaves every other function's spans, and so its cached results, unchanged.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub struct Span {
    /// The path as the user or the `#include` search spelled it.
    pub file: Symbol,
    pub start: Position,
    pub end: Position,
}

impl Span {
    /// How the name of every file embedded in the compiler begins.
    pub const EMBEDDED_PREFIX: &str = "<ompcc>/";

    /// From the start of `self` to the end of `last`, where that makes sense.
    pub fn to(self, last: Span) -> Span {
        if self.file == last.file && self.end <= last.end {
            Span { end: last.end, ..self }
        } else {
            self
        }
    }

    /// Whether this is in the device runtime or library rather than in the user's code.
    pub fn is_embedded(self) -> bool {
        self.file.as_str().starts_with(Self::EMBEDDED_PREFIX)
    }
}

impl fmt::Display for Span {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}:{}:{}", self.file, self.start.line, self.start.column)
    }
}
