//! C's types, with the sizes and alignments that gcc gives them on x86-64.
//!
//! A type is self-contained and cheap to clone: no table is needed to ask for its layout.
//! Typedef names are resolved, and an enumeration is the integer type that holds it.

mod compatible;
mod display;
pub(crate) mod layout;
mod scalar;

pub(crate) use scalar::FloatFamily;
pub use scalar::{FloatKind, IntegerKind};

use crate::hir::LocalId;
use ompcc_source::Symbol;
use std::sync::Arc;

pub const POINTER_SIZE: u64 = 8;

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Type {
    pub kind: TypeKind,
    /// An array has none of its own: they belong to its elements.
    pub qualifiers: Qualifiers,
    /// The log of an alignment that an attribute or a packed struct puts in place of the usual.
    alignment_log: Option<u8>,
    /// Set where gcc computes in fewer bits than the integer type has: see `check::wide_bit_field`.
    pub(crate) precision: Option<u8>,
    /// An enumeration's first constant, which tells it from other enumerations.
    pub(crate) enumeration: Option<Symbol>,
    pub(crate) family: FloatFamily,
}

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum TypeKind {
    Void,
    Integer(IntegerKind),
    Float(FloatKind),
    Complex(FloatKind),
    Pointer(Arc<Type>),
    Array(Arc<Array>),
    /// A GNU vector, always of fixed length.
    Vector(Arc<Array>),
    Function(Arc<Signature>),
    Record(Arc<Record>),
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub struct Qualifiers {
    pub is_const: bool,
    pub is_volatile: bool,
    pub is_restrict: bool,
    pub is_atomic: bool,
}

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Array {
    pub element: Type,
    pub length: Length,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Length {
    Fixed(u64),
    Unknown,
    /// The local holds the size of the whole array **in bytes**, as a `size_t`. An array whose
    /// elements vary in size is itself of this kind.
    Variable(LocalId),
}

/// How many bytes an object takes.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Size {
    Fixed(u64),
    /// The value of this local.
    Variable(LocalId),
}

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Signature {
    pub result: Type,
    /// Unqualified, with arrays and functions already turned into pointers.
    pub parameters: Vec<Type>,
    pub is_variadic: bool,
    /// False for `f()`, which says nothing of the parameters.
    pub has_prototype: bool,
}

/// Tells apart the structs and unions that one function can see.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct RecordId(pub(crate) u32);

/// A struct or a union.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Record {
    pub id: RecordId,
    pub is_union: bool,
    pub tag: Option<Symbol>,
    /// Present in the type of every expression and variable, if the record is defined at all.
    /// Absent behind a pointer in a [`Field`], which is how a record can point to itself.
    pub layout: Option<Layout>,
}

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Layout {
    pub size: u64,
    pub alignment: u64,
    /// In source order, without unnamed bit-fields.
    pub fields: Vec<Field>,
}

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Field {
    /// `None` for an anonymous struct or union.
    pub name: Option<Symbol>,
    pub ty: Type,
    /// In bytes; for a bit-field, of the first byte that holds any of it.
    pub offset: u64,
    pub bits: Option<BitField>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct BitField {
    /// From 0 to 7, counted from the least significant bit of the first byte.
    pub first: u8,
    pub width: u8,
}

impl BitField {
    /// How many bytes hold some of the field. No others may be written: they can be another
    /// thread's.
    pub fn byte_count(self) -> u64 {
        (u64::from(self.first) + u64::from(self.width)).div_ceil(8)
    }
}

impl Qualifiers {
    pub const NONE: Qualifiers =
        Qualifiers { is_const: false, is_volatile: false, is_restrict: false, is_atomic: false };
    pub const CONST: Qualifiers = Qualifiers { is_const: true, ..Qualifiers::NONE };

    pub fn union(self, other: Qualifiers) -> Qualifiers {
        Qualifiers {
            is_const: self.is_const | other.is_const,
            is_volatile: self.is_volatile | other.is_volatile,
            is_restrict: self.is_restrict | other.is_restrict,
            is_atomic: self.is_atomic | other.is_atomic,
        }
    }
}

impl Type {
    pub const VOID: Type = Type::new(TypeKind::Void);
    pub const BOOL: Type = Type::integer(IntegerKind::Bool);
    pub const CHAR: Type = Type::integer(IntegerKind::Char);
    pub const INT: Type = Type::integer(IntegerKind::Int);
    pub const UNSIGNED: Type = Type::integer(IntegerKind::UnsignedInt);
    /// Also `ptrdiff_t`.
    pub const LONG: Type = Type::integer(IntegerKind::Long);
    /// `size_t`.
    pub const SIZE: Type = Type::integer(IntegerKind::UnsignedLong);
    pub const FLOAT: Type = Type::float(FloatKind::Float);
    pub const DOUBLE: Type = Type::float(FloatKind::Double);

    pub const fn new(kind: TypeKind) -> Type {
        Type {
            kind,
            qualifiers: Qualifiers::NONE,
            alignment_log: None,
            precision: None,
            enumeration: None,
            family: FloatFamily::Standard,
        }
    }

    pub const fn integer(kind: IntegerKind) -> Type {
        Type::new(TypeKind::Integer(kind))
    }

    pub const fn float(kind: FloatKind) -> Type {
        Type::new(TypeKind::Float(kind))
    }

    pub fn pointer_to(self) -> Type {
        Type::new(TypeKind::Pointer(Arc::new(self)))
    }

    pub fn array_of(self, length: Length) -> Type {
        Type::new(TypeKind::Array(Arc::new(Array { element: self, length })))
    }

    pub fn qualified(mut self, qualifiers: Qualifiers) -> Type {
        match &mut self.kind {
            _ if qualifiers == Qualifiers::NONE => {}
            TypeKind::Array(array) => {
                let array = Arc::make_mut(array);
                array.element = array.element.clone().qualified(qualifiers);
            }
            _ => self.qualifiers = self.qualifiers.union(qualifiers),
        }
        self
    }

    /// The type of a value read from an object of this type.
    pub fn unqualified(&self) -> Type {
        Type { enumeration: self.enumeration, family: self.family, ..Type::new(self.kind.clone()) }
    }

    pub(crate) fn in_family(self, family: FloatFamily) -> Type {
        Type { family, ..self }
    }

    pub(crate) fn aligned_to(mut self, alignment: u64) -> Type {
        self.alignment_log = Some(alignment.trailing_zeros() as u8);
        self
    }

    /// This type's qualifiers and alignment on another kind.
    pub(crate) fn with_kind(&self, kind: TypeKind) -> Type {
        Type { kind, ..*self }
    }

    /// `None` if the type is incomplete. As in GNU C, `void` and functions take one byte.
    pub fn size(&self) -> Option<Size> {
        Some(Size::Fixed(match &self.kind {
            TypeKind::Void | TypeKind::Function(_) => 1,
            TypeKind::Integer(kind) => kind.size(),
            TypeKind::Float(kind) => kind.size(),
            TypeKind::Complex(kind) => 2 * kind.size(),
            TypeKind::Pointer(_) => POINTER_SIZE,
            TypeKind::Record(record) => record.layout.as_ref()?.size,
            TypeKind::Array(array) | TypeKind::Vector(array) => match array.length {
                Length::Fixed(length) => length.checked_mul(array.element.fixed_size()?)?,
                Length::Unknown => return None,
                Length::Variable(local) => return Some(Size::Variable(local)),
            },
        }))
    }

    /// The size, if it is known at compile time.
    pub fn fixed_size(&self) -> Option<u64> {
        match self.size()? {
            Size::Fixed(size) => Some(size),
            Size::Variable(_) => None,
        }
    }

    /// For the type of a place, this is safe to assume of its address, in a packed struct too.
    pub fn alignment(&self) -> u64 {
        if let Some(log) = self.alignment_log {
            return 1 << log;
        }
        let usual = match &self.kind {
            TypeKind::Complex(kind) => kind.size(),
            TypeKind::Array(array) => array.element.alignment(),
            TypeKind::Record(record) => record.layout.as_ref().map_or(1, |it| it.alignment),
            _ => return self.fixed_size().unwrap_or(1),
        };
        match self.qualifiers.is_atomic.then(|| self.fixed_size()) {
            Some(Some(size @ (2 | 4 | 8 | 16))) => usual.max(size),
            _ => usual,
        }
    }

    pub fn as_integer(&self) -> Option<IntegerKind> {
        if let TypeKind::Integer(kind) = self.kind { Some(kind) } else { None }
    }

    pub fn as_float(&self) -> Option<FloatKind> {
        if let TypeKind::Float(kind) = self.kind { Some(kind) } else { None }
    }

    /// The format of a real or complex floating type.
    pub fn float_format(&self) -> Option<FloatKind> {
        match self.kind {
            TypeKind::Float(kind) | TypeKind::Complex(kind) => Some(kind),
            _ => None,
        }
    }

    pub fn pointee(&self) -> Option<&Type> {
        if let TypeKind::Pointer(pointee) = &self.kind { Some(pointee) } else { None }
    }

    pub fn as_array(&self) -> Option<&Array> {
        if let TypeKind::Array(array) = &self.kind { Some(array) } else { None }
    }

    pub fn as_signature(&self) -> Option<&Arc<Signature>> {
        if let TypeKind::Function(signature) = &self.kind { Some(signature) } else { None }
    }

    pub fn as_record(&self) -> Option<&Record> {
        if let TypeKind::Record(record) = &self.kind { Some(record) } else { None }
    }

    /// The members of a defined struct or union, and none for any other type.
    pub fn fields(&self) -> &[Field] {
        self.as_record().and_then(|it| it.layout.as_ref()).map_or(&[], |layout| &layout.fields)
    }

    /// What indexing gives: an array's element or a pointer's target.
    pub fn element(&self) -> Option<&Type> {
        self.pointee().or(self.as_array().map(|array| &array.element))
    }

    /// The type under all array dimensions; itself if it is no array.
    pub fn innermost_element(&self) -> &Type {
        self.as_array().map_or(self, |array| array.element.innermost_element())
    }

    /// The locals that hold this type's run-time sizes, outermost first.
    pub fn size_locals(&self) -> impl Iterator<Item = LocalId> {
        std::iter::successors(Some(self), |ty| ty.element()).filter_map(|ty| {
            if let Length::Variable(local) = ty.as_array()?.length { Some(local) } else { None }
        })
    }

    pub fn is_void(&self) -> bool {
        matches!(self.kind, TypeKind::Void)
    }

    pub fn is_bool(&self) -> bool {
        self.as_integer() == Some(IntegerKind::Bool)
    }

    pub fn is_integer(&self) -> bool {
        self.as_integer().is_some()
    }

    pub fn is_signed(&self) -> bool {
        self.as_integer().is_some_and(IntegerKind::is_signed)
    }

    pub fn is_complex(&self) -> bool {
        matches!(self.kind, TypeKind::Complex(_))
    }

    pub fn is_real(&self) -> bool {
        matches!(self.kind, TypeKind::Integer(_) | TypeKind::Float(_))
    }

    pub fn is_arithmetic(&self) -> bool {
        self.is_real() || self.is_complex()
    }

    pub fn is_pointer(&self) -> bool {
        self.pointee().is_some()
    }

    pub fn is_scalar(&self) -> bool {
        self.is_arithmetic() || self.is_pointer()
    }

    pub fn is_array(&self) -> bool {
        self.as_array().is_some()
    }

    pub fn is_vector(&self) -> bool {
        matches!(self.kind, TypeKind::Vector(_))
    }

    pub fn is_function(&self) -> bool {
        self.as_signature().is_some()
    }

    pub fn is_record(&self) -> bool {
        self.as_record().is_some()
    }

    pub fn is_const(&self) -> bool {
        self.innermost_element().qualifiers.is_const
    }
}
