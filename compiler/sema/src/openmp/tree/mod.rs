//! What checking makes of a directive.
//!
//! A combined directive has become a nest of simple constructs, and every data-sharing rule a
//! [`Construct::Private`] or a [`Construct::Reduction`]. Directives that need nothing more, such as
//! `task`, `tile` and `metadirective`, have become plain statements.

mod offload;
mod walk;

pub use offload::*;

use crate::hir::{
    BinaryOperator, Expr, LocalId, MemoryOrder, MemoryScope, Stmt, StmtKind, Variable,
};
use crate::types::Type;
use ompcc_source::{Span, Symbol};

#[derive(Clone, Debug, PartialEq)]
pub enum Construct {
    /// `target` or one of the data directives, with the statement that it covers, if any.
    Offload(Box<Offload>, Option<Stmt>),
    Teams(Stmt),
    Parallel {
        condition: Option<Expr>,
        num_threads: Option<Expr>,
        body: Stmt,
    },
    /// In the body, each of these variables names a new object.
    Private(Vec<Private>, Stmt),
    Reduction {
        among: Group,
        items: Vec<ReductionItem>,
        body: Stmt,
    },
    Loop(Loop),
    /// One thread runs the body, and then gives its `copyprivate` variables to the others.
    Single {
        body: Stmt,
        copyprivate: Vec<Item>,
    },
    Masked {
        filter: Expr,
        body: Stmt,
    },
    Critical {
        name: Option<Symbol>,
        body: Stmt,
    },
    Atomic(Atomic),
    Barrier,
    Flush(Ordering),
}

/// A whole variable that a clause names or implies.
#[derive(Clone, Debug, PartialEq)]
pub struct Item {
    pub variable: Variable,
    pub name: Symbol,
    pub ty: Type,
    pub span: Span,
}

#[derive(Clone, Debug, PartialEq)]
pub struct Private {
    pub item: Item,
    /// The copy starts with the original's value.
    pub is_first: bool,
    /// The original gets the copy's value from the last iteration. Only in a [`Loop`].
    pub is_last: bool,
    /// OpenMP shares it, but only a data race could tell.
    pub is_optional: bool,
    pub allocation: Allocation,
}

/// What an `allocate` clause asks for.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Allocation {
    pub alignment: Option<u64>,
    /// `None` for a predefined one, which leaves the choice of memory to the compiler.
    pub allocator: Option<Expr>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Group {
    Teams,
    Threads,
    /// The lanes that may share a `simd` loop.
    Lanes,
}

/// A variable or array section, seen as a flat run of elements.
#[derive(Clone, Debug, PartialEq)]
pub struct ReductionItem {
    /// The variable itself, or the array or pointer that the section is taken from.
    pub base: Item,
    /// Whether the elements are those that `base` points to.
    pub is_indirect: bool,
    /// A `long`: how many elements lie before the section.
    pub skipped: Expr,
    /// A `long`: how many elements there are.
    pub length: Expr,
    pub element: Type,
    pub reducer: Reducer,
}

/// How to start a private element and how to fold one into another.
#[derive(Clone, Debug, PartialEq)]
pub struct Reducer {
    pub identifier: Symbol,
    /// `None` if it comes from `declare reduction`.
    pub operator: Option<ReductionOperator>,
    /// Over `omp_priv` and `omp_orig`.
    pub initializer: Step,
    /// Over `omp_out` and `omp_in`.
    pub combiner: Step,
}

/// A statement that changes the element `target`, and may read the element `source`.
#[derive(Clone, Debug, PartialEq)]
pub struct Step {
    pub target: LocalId,
    pub source: LocalId,
    pub body: Stmt,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum ReductionOperator {
    Add,
    Multiply,
    BitAnd,
    BitOr,
    BitXor,
    LogicalAnd,
    LogicalOr,
    Min,
    Max,
}

/// A rectangular loop nest. With neither `teams` nor `threads`, one thread runs all of it.
#[derive(Clone, Debug, PartialEq)]
pub struct Loop {
    /// Outermost first. Their expressions see the originals of `privates`.
    pub dimensions: Vec<Dimension>,
    pub teams: Option<Schedule>,
    pub threads: Option<Schedule>,
    /// Iterations run one after another, whichever thread has them.
    pub is_ordered: bool,
    pub is_simd: bool,
    pub privates: Vec<Private>,
    pub body: Stmt,
    /// Follows the last iteration, before any variable is copied out.
    pub epilogue: Vec<Stmt>,
}

#[derive(Clone, Debug, PartialEq)]
pub struct Dimension {
    /// An integer of 4 or 8 bytes, which each iteration has a copy of.
    pub counter: Item,
    /// In the counter's type, like `step`.
    pub start: Expr,
    pub step: Expr,
    /// In the unsigned type of the counter's size.
    pub trip_count: Expr,
    /// Whether the counter may pass the end of its type's range, as `u != end` allows.
    pub may_wrap: bool,
    /// The original counter gets the value that the serial loop would leave in it.
    pub is_last: bool,
}

#[derive(Clone, Debug, PartialEq)]
pub struct Schedule {
    pub kind: ScheduleKind,
    /// A `long`.
    pub chunk: Option<Expr>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum ScheduleKind {
    Any,
    Static,
    Dynamic,
    Guided,
    Runtime,
}

/// One indivisible access. The statements around it compute its operands and capture its results.
#[derive(Clone, Debug, PartialEq)]
pub struct Atomic {
    pub place: Expr,
    /// Receives the value that the place had, unless it is only written.
    pub old: LocalId,
    pub change: Change,
    pub ordering: Ordering,
}

/// What an atomic access leaves in its place. The expressions have no side effects.
#[derive(Clone, Debug, PartialEq)]
pub enum Change {
    Nothing,
    Write(Expr),
    Exchange(Expr),
    /// `place op= operand`, computed in the operand's type.
    Operate(BinaryOperator, Expr),
    /// The lesser of an integer and the operand, which has the same type.
    Min(Expr),
    Max(Expr),
    /// On an integer or a pointer; both values have its type.
    CompareExchange {
        expected: Expr,
        desired: Expr,
    },
    /// Any other function of [`Atomic::old`].
    Compute(Expr),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Ordering {
    pub order: MemoryOrder,
    pub scope: MemoryScope,
}

impl Construct {
    pub(super) fn at(self, span: Span) -> Stmt {
        Stmt { kind: StmtKind::OpenMp(Box::new(self)), span }
    }
}

impl Schedule {
    pub const ANY: Schedule = Schedule { kind: ScheduleKind::Any, chunk: None };
}
