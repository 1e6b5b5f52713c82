//! Expressions and literals.

use super::{BasicType, Designator, InitializerList, Name, Stmt, TokenRange, TypeName, TypeOrExpr};
use ompcc_source::{Span, Symbol};

/// Parentheses make no node; they only widen `tokens`.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Expr {
    pub kind: ExprKind,
    pub span: Span,
    pub tokens: TokenRange,
}

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum ExprKind {
    /// Also `__func__`, and the name of any builtin whose arguments are all expressions.
    Name(Symbol),
    Integer(IntegerLiteral),
    Float(FloatLiteral),
    /// Holds several units for a constant such as `'ab'`.
    Character(Text),
    /// Adjacent literals are already joined.
    String(Text),
    Bool(bool),
    Nullptr,
    Unary(UnaryOp, Box<Expr>),
    Binary(BinaryOp, Box<Expr>, Box<Expr>),
    /// `target = value`, or `target op= value`.
    Assign {
        op: Option<BinaryOp>,
        target: Box<Expr>,
        value: Box<Expr>,
    },
    /// `then` is absent in GNU's `a ?: b`.
    Conditional {
        condition: Box<Expr>,
        then: Option<Box<Expr>>,
        otherwise: Box<Expr>,
    },
    Comma(Box<Expr>, Box<Expr>),
    Call {
        callee: Box<Expr>,
        arguments: Vec<Expr>,
    },
    Index {
        base: Box<Expr>,
        index: Box<Expr>,
    },
    /// An OpenMP array section. Occurs only in clauses.
    Section(Box<Section>),
    Member {
        base: Box<Expr>,
        member: Name,
        through_pointer: bool,
    },
    Cast(Box<TypeName>, Box<Expr>),
    /// `(T){ ... }`.
    CompoundLiteral(Box<TypeName>, Box<InitializerList>),
    Sizeof(Box<TypeOrExpr>),
    Alignof(Box<TypeOrExpr>),
    Generic {
        controlling: Box<TypeOrExpr>,
        associations: Vec<Association>,
    },
    /// GNU's `({ ... })`; holds a [`super::StmtKind::Block`].
    Statement(Box<Stmt>),
    /// GNU's `&&label`.
    LabelAddress(Name),
    /// `__builtin_va_arg`.
    VaArg(Box<Expr>, Box<TypeName>),
    /// `__builtin_offsetof`.
    Offsetof(Box<TypeName>, Vec<Designator>),
    /// `__builtin_types_compatible_p`.
    TypesCompatible(Box<TypeName>, Box<TypeName>),
    /// A builtin that takes a type and that only the host has, such as `__builtin_convertvector`.
    HostOnly(Name),
}

/// `base[lower : length : stride]`.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Section {
    pub base: Expr,
    pub lower: Option<Expr>,
    pub length: Option<Expr>,
    pub stride: Option<Expr>,
}

/// One choice of `_Generic`; `default` has no type.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Association {
    pub ty: Option<TypeName>,
    pub value: Expr,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum UnaryOp {
    Plus,
    Negate,
    BitNot,
    Not,
    Dereference,
    AddressOf,
    PreIncrement,
    PreDecrement,
    PostIncrement,
    PostDecrement,
    /// `__real__`.
    Real,
    /// `__imag__`.
    Imaginary,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum BinaryOp {
    Multiply,
    Divide,
    Remainder,
    Add,
    Subtract,
    ShiftLeft,
    ShiftRight,
    Less,
    Greater,
    LessEqual,
    GreaterEqual,
    Equal,
    NotEqual,
    BitAnd,
    BitXor,
    BitOr,
    LogicalAnd,
    LogicalOr,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct IntegerLiteral {
    pub value: u64,
    /// The first type of C17 6.4.4.1's list that holds the value, where `long` has 64 bits.
    pub ty: BasicType,
    /// Has GNU's suffix `i` or `j`.
    pub is_imaginary: bool,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct FloatLiteral {
    /// The bits of an `f64`. A `float` literal was rounded once, to `f32`, and then widened.
    pub bits: u64,
    /// For a type wider than `double`, the spelling in lower case and without its suffix.
    pub digits: Option<Symbol>,
    pub ty: BasicType,
    /// Has GNU's suffix `i` or `j`.
    pub is_imaginary: bool,
}

impl FloatLiteral {
    pub fn value(self) -> f64 {
        f64::from_bits(self.bits)
    }
}

/// The contents of a string literal or character constant, with escapes decoded.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Text {
    pub encoding: Encoding,
    /// One for each array element (so bytes, in a plain string), without the final zero.
    pub units: Vec<u32>,
}

impl Text {
    /// The text of a narrow string, for messages and symbol names.
    pub fn to_string_lossy(&self) -> String {
        let bytes: Vec<u8> = self.units.iter().map(|&unit| unit as u8).collect();
        String::from_utf8_lossy_owned(bytes)
    }
}

/// A literal's prefix: none, `u8`, `u`, `U` or `L`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Encoding {
    Plain,
    Utf8,
    Utf16,
    Utf32,
    Wide,
}
