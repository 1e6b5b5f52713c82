//! How values of each C type are held in the IR.

use ompcc_ir::{self as ir, Sign};
use ompcc_sema::types::{FloatKind, Type, TypeKind};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Shape {
    Void,
    /// One operand; in memory it has this type.
    Scalar(ir::Type),
    /// Two operands of this type.
    Complex(ir::Type),
    /// It stays in memory.
    Aggregate,
}

pub(crate) fn shape(ty: &Type) -> Shape {
    match &ty.kind {
        TypeKind::Void => Shape::Void,
        TypeKind::Integer(kind) => Shape::Scalar(integer_type(kind.size())),
        TypeKind::Float(kind) => Shape::Scalar(float_type(*kind)),
        TypeKind::Pointer(_) => Shape::Scalar(ir::Type::Pointer),
        TypeKind::Complex(kind) => Shape::Complex(float_type(*kind)),
        TypeKind::Array(_) | TypeKind::Vector(_) | TypeKind::Function(_) | TypeKind::Record(_) => {
            Shape::Aggregate
        }
    }
}

/// The type of a scalar, or of half a complex number, in memory. Anything else goes by address.
pub(crate) fn memory_type(ty: &Type) -> ir::Type {
    match shape(ty) {
        Shape::Scalar(ty) | Shape::Complex(ty) => ty,
        Shape::Void | Shape::Aggregate => ir::Type::Pointer,
    }
}

/// Like [`memory_type`], but a `_Bool` is one bit.
pub(crate) fn value_type(ty: &Type) -> ir::Type {
    if ty.is_bool() { ir::Type::Bool } else { memory_type(ty) }
}

pub(crate) fn sign(ty: &Type) -> Sign {
    if ty.is_signed() { Sign::Signed } else { Sign::Unsigned }
}

pub(crate) fn integer_type(bytes: u64) -> ir::Type {
    ir::Type::integer_of_size(bytes).expect("an integer's size is a power of two")
}

/// Whether a GPU can compute with values of this type.
pub(crate) fn is_supported(ty: &Type) -> bool {
    ty.float_format().is_none_or(|format| format <= FloatKind::Double)
}

/// The wider formats are refused, so any type will do for them.
fn float_type(kind: FloatKind) -> ir::Type {
    match kind {
        FloatKind::Float16 => ir::Type::F16,
        FloatKind::Float => ir::Type::F32,
        FloatKind::Double | FloatKind::LongDouble | FloatKind::Float128 => ir::Type::F64,
    }
}
