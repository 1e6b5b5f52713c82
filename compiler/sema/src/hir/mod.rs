//! The typed tree: what checking makes of a function body or an initialiser.
//!
//! Names are resolved, every conversion is explicit, constants are folded and initialisers are
//! flat. `sizeof`, `_Generic`, enumerators and most builtins are gone. Nothing refers to syntax.

mod build;
mod data;
mod expr;
pub(crate) mod fold;
mod uses;
mod walk;

pub use crate::real::Real;
pub use data::{Address, AddressBase, Data, Relocation};
pub use expr::*;
pub use uses::{Use, Uses};
pub use walk::Node;

use crate::openmp;
use crate::types::{BitField, Signature, Type};
use ompcc_source::{Diagnostic, Span, Symbol};
use std::sync::Arc;

/// An index into [`Function::locals`].
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct LocalId(pub u32);

/// A place to jump to, below [`Function::label_count`]: a named label, a `case` or a `default`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct LabelId(pub u32);

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Variable {
    Local(LocalId),
    Global(Symbol),
}

#[derive(Clone, Debug, PartialEq)]
pub struct Function {
    pub name: Symbol,
    pub span: Span,
    /// Lists the parameters even if the definition is old-style.
    pub signature: Arc<Signature>,
    /// One for each of the signature's, and of the same type but for qualifiers.
    pub parameters: Vec<LocalId>,
    pub locals: Vec<Local>,
    pub label_count: u32,
    /// The labels that a [`StmtKind::ComputedGoto`] can reach.
    pub addressed_labels: Vec<LabelId>,
    /// Whether the file takes the address of a packed member, so that any pointer may be misaligned.
    pub has_unaligned_pointers: bool,
    pub body: Stmt,
    /// What to report in any case: the faults in OpenMP constructs that we compile, and in the
    /// declarations that those use.
    pub diagnostics: Vec<Diagnostic>,
    /// What to report as well if device code calls this function. Otherwise these statements
    /// are the host compiler's to judge.
    pub host_diagnostics: Vec<Diagnostic>,
}

#[derive(Clone, Debug, PartialEq)]
pub struct Local {
    pub name: Symbol,
    pub ty: Type,
    pub span: Span,
    pub alignment: u64,
    /// From an `allocate` directive, unless it names a predefined one.
    pub allocator: Option<Box<Expr>>,
    pub storage: Storage,
}

#[derive(Clone, Debug, PartialEq)]
pub enum Storage {
    Automatic,
    /// An automatic variable that the compiler made up, so the host's code has no name for it.
    Synthetic,
    /// The synthetic local behind a [`crate::types::Length::Variable`]. `spelling` is C that
    /// gives its value on the host, such as `sizeof(a[0])`.
    ArraySize {
        spelling: Option<String>,
    },
    Static(Box<StaticLocal>),
}

#[derive(Clone, Debug, PartialEq)]
pub struct StaticLocal {
    pub data: Data,
    /// `__attribute__((ompcc_shared))`: one copy in each block's shared memory.
    pub is_block_shared: bool,
    pub is_thread_local: bool,
}

#[derive(Clone, Debug, PartialEq)]
pub struct Stmt {
    pub kind: StmtKind,
    pub span: Span,
}

/// Every condition has type `_Bool`.
#[derive(Clone, Debug, PartialEq)]
pub enum StmtKind {
    /// Evaluates a value, never a bare place, and drops it.
    Expr(Expr),
    /// Begins a local's life, which lasts to the end of the enclosing `Block` or `For`. A jump
    /// can pass it by, unless the local's size varies. A static local has no initialiser here.
    Declare(LocalId, Option<Initializer>),
    Block(Vec<Stmt>),
    If {
        condition: Expr,
        then: Box<Stmt>,
        otherwise: Option<Box<Stmt>>,
    },
    /// A `for` or a `while` loop.
    For(Box<For>),
    DoWhile {
        body: Box<Stmt>,
        condition: Expr,
    },
    Switch(Box<Switch>),
    Label(LabelId),
    Goto(LabelId),
    /// `goto *value`, where the `unsigned long` is a [`LabelId::address`].
    ComputedGoto(Expr),
    Break,
    Continue,
    /// A value is present only if the function returns one, and has the result's type.
    Return(Option<Expr>),
    OpenMp(Box<openmp::Construct>),
}

#[derive(Clone, Debug, PartialEq)]
pub struct For {
    pub init: Vec<Stmt>,
    pub condition: Option<Expr>,
    pub step: Option<Expr>,
    pub body: Stmt,
}

#[derive(Clone, Debug, PartialEq)]
pub struct Switch {
    /// A promoted integer.
    pub value: Expr,
    pub cases: Vec<Case>,
    pub default: Option<LabelId>,
    /// Holds a [`StmtKind::Label`] for each case, at any depth.
    pub body: Stmt,
}

/// `case low ... high:`, in the type of the switch's value. They are equal in a plain `case`.
#[derive(Clone, Debug, PartialEq)]
pub struct Case {
    pub low: i128,
    pub high: i128,
    pub label: LabelId,
}

#[derive(Clone, Debug, PartialEq)]
pub enum Initializer {
    /// One value of the object's own type.
    Value(Expr),
    /// Zero the whole object, then store these in order.
    Parts(Vec<Part>),
}

/// A scalar, a whole record, or an array loaded from a string, stored into part of an object.
#[derive(Clone, Debug, PartialEq)]
pub struct Part {
    /// In bytes. In a packed struct it need not suit the value's alignment.
    pub offset: u64,
    pub bits: Option<BitField>,
    pub value: Expr,
}

impl Function {
    pub fn local(&self, id: LocalId) -> &Local {
        &self.locals[id.0 as usize]
    }
}

impl Local {
    pub fn is_static(&self) -> bool {
        matches!(self.storage, Storage::Static(_))
    }
}

impl LabelId {
    /// The number that stands for `&&label`.
    pub fn address(self) -> u64 {
        u64::from(self.0) + 1
    }
}
