//! Typed expressions.
//!
//! An expression is either a *place*, which designates an object, or a *value*. Only `Load`,
//! `AddressOf`, `Member`, `Assign` and `Update` take a place; every other operand is a value.
//! A place's type carries its qualifiers and true alignment, and a value's type has neither.
//! Accesses to an `_Atomic` place are sequentially consistent.

use super::{Initializer, LocalId, Real, Stmt, Variable};
use crate::types::{BitField, Signature, Type};
use ompcc_source::{Span, Symbol};
use std::sync::Arc;

#[derive(Clone, Debug, PartialEq)]
pub struct Expr {
    pub kind: ExprKind,
    pub ty: Type,
    pub span: Span,
}

#[derive(Clone, Debug, PartialEq)]
pub enum ExprKind {
    // Places.
    Variable(Variable),
    /// Only under `AddressOf`. Like a global variable, it may have been declared in a block, and
    /// so be missing from the file's scope.
    Function(Symbol),
    /// The bytes of a string literal, as many as its type has.
    String(Arc<[u8]>),
    Dereference(Box<Expr>),
    /// A member of a record, or (with no name) a lane of a vector or half of a complex number.
    /// A path through anonymous members is one step.
    Member {
        base: Box<Expr>,
        name: Option<Symbol>,
        offset: u64,
        bits: Option<BitField>,
    },
    /// Initialises the local, which lives to the end of the enclosing block, and designates it.
    CompoundLiteral(LocalId, Box<Initializer>),
    /// A fresh object that holds the value, as `f().x` needs.
    Temporary(Box<Expr>),

    // Values.
    /// An integer or a pointer, sign-extended if its type is signed.
    Integer(i128),
    Float(Real),
    /// A complex number from its real and imaginary parts.
    Complex(Box<Expr>, Box<Expr>),
    Load(Box<Expr>),
    /// `&place`, and the decay of an array or a function.
    AddressOf(Box<Expr>),
    /// C's conversion between two scalar types, or from any type to `void`.
    Convert(Box<Expr>),
    /// The operand has the type of the result.
    Unary(UnaryOperator, Box<Expr>),
    /// Both operands have the type of the result, a shift's count too. But where that is
    /// complex, one may be real of the same format (never the left of a division).
    Binary(BinaryOperator, Box<Expr>, Box<Expr>),
    /// A `_Bool`, from two scalars of one type.
    Compare(Comparison, Box<Expr>, Box<Expr>),
    /// `&&` and `||`, on and to `_Bool`.
    Logical(LogicalOperator, Box<Expr>, Box<Expr>),
    /// `pointer + index`. The index is a `long`, in steps of the pointee's [`Type::size`].
    Offset {
        pointer: Box<Expr>,
        index: Box<Expr>,
    },
    /// `left - right` on pointers: a `long`, in steps of the left pointee's size.
    Difference(Box<Expr>, Box<Expr>),
    /// Yields what the place then holds, which for a bit-field is the value cut to its width.
    Assign {
        place: Box<Expr>,
        value: Box<Expr>,
    },
    Update(Box<Update>),
    Conditional {
        condition: Box<Expr>,
        then: Box<Expr>,
        otherwise: Box<Expr>,
    },
    Comma(Box<Expr>, Box<Expr>),
    /// Stores `value` in a synthetic local, which lives to the end of the enclosing block, then
    /// yields `body`.
    Let {
        local: LocalId,
        value: Box<Expr>,
        body: Box<Expr>,
    },
    /// `({ statements; value; })`, a block of its own.
    Statements(Vec<Stmt>, Option<Box<Expr>>),
    Call(Box<Call>),
    Builtin(Builtin, Vec<Expr>),
    Atomic(Box<Atomic>),
    /// Valid C that a GPU cannot run, named so as to fit "... is not supported on the device".
    /// It stands for a value only.
    Unsupported(Symbol),
    /// Stands for an expression whose fault is among the function's diagnostics.
    Invalid,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum UnaryOperator {
    Negate,
    /// `~` on an integer, and `!` on a `_Bool`.
    Not,
    Conjugate,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum BinaryOperator {
    Add,
    Subtract,
    Multiply,
    Divide,
    Remainder,
    ShiftLeft,
    ShiftRight,
    And,
    Or,
    Xor,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Comparison {
    Equal,
    NotEqual,
    Less,
    LessEqual,
    Greater,
    GreaterEqual,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum LogicalOperator {
    And,
    Or,
}

/// `place op= operand`, `++` and `--`: converts the old value to `computation`, applies the
/// operator as `Binary` does, and converts back. For a pointer, `computation` is the pointer's
/// type and the operand is a `long`, added or subtracted as by `Offset`.
#[derive(Clone, Debug, PartialEq)]
pub struct Update {
    pub place: Expr,
    pub operator: BinaryOperator,
    pub operand: Expr,
    pub computation: Type,
    /// True for `x++` and `x--`.
    pub yields_old_value: bool,
}

#[derive(Clone, Debug, PartialEq)]
pub struct Call {
    pub callee: Callee,
    /// Has a parameter for each argument that is not variadic, even if no prototype was seen.
    pub signature: Arc<Signature>,
    pub arguments: Vec<Expr>,
}

#[derive(Clone, Debug, PartialEq)]
pub enum Callee {
    /// By its name in C. `__builtin_sin` has become `sin`, which the file may not declare. Only
    /// where the file has a `static sin` of its own does the library's keep the prefix.
    Direct(Symbol),
    /// Through a pointer.
    Indirect(Expr),
}

/// The builtins that cannot be said in other terms.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Builtin {
    /// These five take an unsigned integer and yield the same type. Zero has as many leading
    /// and trailing zeros as it has bits.
    CountLeadingZeros,
    CountTrailingZeros,
    CountOnes,
    SwapBytes,
    ReverseBits,
    /// `fabs`, in the operand's format.
    FloatAbs,
    /// The bits of a float as an unsigned integer of the same size.
    FloatBits,
    /// A `size_t` of bytes that last until the function returns.
    Alloca,
    /// Calls a function with a pointer, on each way out of the enclosing block.
    Cleanup,
    Trap,
    Unreachable,
    /// These two take a pointer to the 24 bytes of a `va_list`, whose use is the device's own.
    /// `VaArg` yields the type of its expression. `va_copy` has become an assignment.
    VaStart,
    VaArg,
}

/// One of the `__atomic`, `__scoped_atomic` and `__sync` builtins.
#[derive(Clone, Debug, PartialEq)]
pub struct Atomic {
    pub operation: AtomicOperation,
    /// A pointer to the object, then the operation's values in the object's type, which is an
    /// integer, a float or a pointer of at most 8 bytes. Empty for a fence.
    pub operands: Vec<Expr>,
    pub order: MemoryOrder,
    pub scope: MemoryScope,
}

/// All but `Store` and `Fence` yield the object's old value. Those from `Exchange` on take one
/// value, and of those only `Exchange` is ever applied to a pointer.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum AtomicOperation {
    Fence,
    Load,
    Store,
    /// Takes the expected and the desired value, never floats. It does not fail spuriously.
    CompareExchange,
    Exchange,
    Add,
    Subtract,
    And,
    Or,
    Xor,
    Nand,
    Min,
    Max,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum MemoryOrder {
    Relaxed,
    Acquire,
    Release,
    AcquireRelease,
    SequentiallyConsistent,
}

/// The threads with which an atomic operation synchronises.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum MemoryScope {
    System,
    Device,
    Block,
    Warp,
    Thread,
}

impl Expr {
    pub fn new(kind: ExprKind, ty: Type, span: Span) -> Expr {
        Expr { kind, ty, span }
    }

    pub fn is_place(&self) -> bool {
        matches!(
            self.kind,
            ExprKind::Variable(_)
                | ExprKind::Function(_)
                | ExprKind::String(_)
                | ExprKind::Dereference(_)
                | ExprKind::Member { .. }
                | ExprKind::CompoundLiteral(..)
                | ExprKind::Temporary(_)
        )
    }

    /// The value of an integer constant expression, since those are always folded.
    pub fn as_integer(&self) -> Option<i128> {
        if let ExprKind::Integer(value) = self.kind { Some(value) } else { None }
    }

    pub fn as_float(&self) -> Option<Real> {
        if let ExprKind::Float(value) = self.kind { Some(value) } else { None }
    }

    pub fn bit_field(&self) -> Option<BitField> {
        if let ExprKind::Member { bits, .. } = self.kind { bits } else { None }
    }

    pub fn without_conversions(&self) -> &Expr {
        if let ExprKind::Convert(operand) = &self.kind {
            operand.without_conversions()
        } else {
            self
        }
    }

    /// The variable that this names or loads, under any conversions.
    pub fn as_variable(&self) -> Option<Variable> {
        match &self.without_conversions().kind {
            ExprKind::Variable(variable) => Some(*variable),
            ExprKind::Load(place) => place.as_variable(),
            _ => None,
        }
    }
}
