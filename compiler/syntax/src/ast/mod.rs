//! The syntax tree: what was written, with no name resolved and no type checked.
//!
//! Nodes carry a [`Span`] for people and, where the host rewrite needs it, a [`TokenRange`].

mod declaration;
mod expression;
mod openmp;
mod statement;
mod vocabulary;
mod walk;

pub use declaration::*;
pub use expression::*;
pub use openmp::*;
pub use statement::*;
pub use vocabulary::*;
pub use walk::Node;

use ompcc_source::{Span, Symbol};
use std::ops::Range;
use std::sync::Arc;

#[derive(Clone, Debug, Default, PartialEq, Eq, Hash)]
pub struct TranslationUnit {
    pub items: Vec<Item>,
}

/// Something at file scope.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Item {
    pub kind: ItemKind,
    /// Where the item lies in `Preprocessed::tokens`, leading attributes included.
    pub tokens: Range<usize>,
}

impl Item {
    /// Where a node of this item lies in `Preprocessed::tokens`.
    pub fn locate(&self, range: TokenRange) -> Range<usize> {
        self.tokens.start + range.start as usize..self.tokens.start + range.end as usize
    }
}

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum ItemKind {
    Declaration(Arc<Declaration>),
    Function(Arc<FunctionDefinition>),
    StaticAssert(Arc<StaticAssert>),
    /// Regions such as `declare target` are flat: the opening and the end are items of their own.
    Directive(Arc<Directive>),
}

/// Tokens `start..end`, counted from the start of the enclosing [`Item`], so that an edit to one
/// function leaves the trees of the others equal.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub struct TokenRange {
    pub start: u32,
    pub end: u32,
}

/// An identifier and where it was written.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Name {
    pub symbol: Symbol,
    pub span: Span,
}
