//! Declarations, types as written, and initialisers.

use super::{Expr, Name, Stmt, Text, TokenRange};
use ompcc_source::{Span, Symbol};

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct FunctionDefinition {
    pub name: Name,
    pub specifiers: Specifiers,
    /// `derived[0]` is the function's own parameter list. The declarations of an old-style
    /// definition have been merged into it.
    pub declarator: Declarator,
    /// A [`super::StmtKind::Block`].
    pub body: Stmt,
    /// Whether the body holds any OpenMP directive, which spares most functions a search.
    pub has_directives: bool,
    pub span: Span,
}

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Declaration {
    pub specifiers: Specifiers,
    pub declarators: Vec<InitDeclarator>,
    pub span: Span,
    pub tokens: TokenRange,
}

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct InitDeclarator {
    /// Always has a name.
    pub declarator: Declarator,
    /// The symbol given by `__asm__("name")`.
    pub assembler_name: Option<Symbol>,
    pub initializer: Option<Initializer>,
}

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct StaticAssert {
    pub condition: Expr,
    pub message: Option<Text>,
    pub span: Span,
}

/// Everything before the first declarator.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Specifiers {
    pub ty: TypeSpecifier,
    pub storage: Option<Storage>,
    pub qualifiers: Qualifiers,
    pub is_thread_local: bool,
    pub is_constexpr: bool,
    pub is_inline: bool,
    /// These apply to every declarator. `_Noreturn` is here as `noreturn`, `_Alignas(n)` as
    /// `aligned(n)` and `_Alignas(T)` as `aligned(_Alignof(T))`.
    pub attributes: Vec<Attribute>,
    pub span: Span,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Storage {
    Typedef,
    Extern,
    Static,
    Auto,
    Register,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub struct Qualifiers {
    pub is_const: bool,
    pub is_volatile: bool,
    pub is_restrict: bool,
    pub is_atomic: bool,
}

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum TypeSpecifier {
    /// Keywords, already combined. A missing type is `int`.
    Basic(BasicType),
    Complex(BasicType),
    Typedef(Name),
    Record(Box<Record>),
    Enum(Box<Enum>),
    /// `_Atomic(T)`.
    Atomic(Box<TypeName>),
    Typeof {
        operand: Box<TypeOrExpr>,
        keeps_qualifiers: bool,
    },
    /// `__auto_type`, or C23's `auto` with no type.
    Inferred,
    /// `__builtin_va_list`.
    VaList,
    /// A type that only the host has, such as `_Decimal64` or `_BitInt`, by its keyword.
    HostOnly(Name),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum BasicType {
    Void,
    Bool,
    Char,
    SignedChar,
    UnsignedChar,
    Short,
    UnsignedShort,
    Int,
    UnsignedInt,
    Long,
    UnsignedLong,
    LongLong,
    UnsignedLongLong,
    Int128,
    UnsignedInt128,
    Float16,
    Float32,
    Float32x,
    Float64,
    Float64x,
    Float,
    Double,
    LongDouble,
    Float128,
}

/// A `struct` or `union`.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Record {
    pub is_union: bool,
    pub tag: Option<Name>,
    /// `None` where there are no braces.
    pub members: Option<Vec<Member>>,
    /// Those after the keyword and those after the closing brace.
    pub attributes: Vec<Attribute>,
    /// The largest member alignment that `#pragma pack` allows here.
    pub pack: Option<u32>,
    pub span: Span,
}

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum Member {
    /// With no fields, this is an anonymous struct or union, or declares only a tag.
    Fields {
        specifiers: Specifiers,
        fields: Vec<Field>,
    },
    StaticAssert(StaticAssert),
}

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Field {
    /// A bit-field's may have no name.
    pub declarator: Declarator,
    pub bit_width: Option<Expr>,
}

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Enum {
    pub tag: Option<Name>,
    /// The `T` of `enum e : T`.
    pub underlying: Option<Specifiers>,
    /// `None` where there are no braces.
    pub enumerators: Option<Vec<Enumerator>>,
    pub attributes: Vec<Attribute>,
    pub span: Span,
}

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Enumerator {
    pub name: Name,
    pub value: Option<Expr>,
}

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Declarator {
    pub name: Option<Name>,
    /// Read from the name outwards: `*a[3]` is `[Array, Pointer]`, an array of pointers. To build
    /// the type, start from the specifiers and go through these in reverse.
    pub derived: Vec<Derived>,
    /// Those inside the declarator and those after it.
    pub attributes: Vec<Attribute>,
    pub span: Span,
}

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum Derived {
    Pointer(Qualifiers),
    /// `[]` and `[*]` have no length.
    Array {
        length: Option<Box<Expr>>,
        qualifiers: Qualifiers,
    },
    Function(Parameters),
}

#[derive(Clone, Debug, Default, PartialEq, Eq, Hash)]
pub struct Parameters {
    /// Empty for `(void)` and `()`.
    pub list: Vec<TypeName>,
    pub is_variadic: bool,
    /// False for `()` and for old-style definitions, whose arguments get the default promotions.
    pub is_prototype: bool,
}

/// A type as written in a cast or a parameter list. Only a parameter's declarator has a name.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct TypeName {
    pub specifiers: Specifiers,
    pub declarator: Declarator,
    pub span: Span,
    pub tokens: TokenRange,
}

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum TypeOrExpr {
    Type(Box<TypeName>),
    Expr(Expr),
}

/// A GNU or C23 attribute.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Attribute {
    /// Without `gnu::` and surrounding underscores.
    pub name: Name,
    /// Read only for `aligned`, `vector_size`, `ext_vector_type`, `mode`, `cleanup` and `alias`.
    pub arguments: Vec<Expr>,
}

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum Initializer {
    Expr(Expr),
    List(InitializerList),
}

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct InitializerList {
    pub entries: Vec<InitializerEntry>,
    pub span: Span,
    pub tokens: TokenRange,
}

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct InitializerEntry {
    pub designators: Vec<Designator>,
    pub value: Initializer,
}

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum Designator {
    Member(Name),
    Index(Expr),
    /// GNU's `[first ... last]`.
    Range(Expr, Expr),
}
