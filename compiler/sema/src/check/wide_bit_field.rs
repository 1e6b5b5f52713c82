//! Arithmetic on bit-fields that are wider than `int`.
//!
//! C leaves their type open. clang takes the declared one, but gcc makes a type of the field's own
//! width, in which sums and shifts wrap. The device has to agree with the host compiler.

use crate::hir::{BinaryOperator, Expr};
use crate::types::Type;

/// The type in which two operands meet, if either has such a width: that of the wider.
pub(super) fn common_type(left: &Type, right: &Type) -> Option<Type> {
    left.precision.or(right.precision)?;
    let rank = |ty: &Type| {
        let kind = ty.as_integer()?;
        Some((ty.precision.map_or(kind.width(), u32::from), !kind.is_signed()))
    };
    Some(if rank(left)? < rank(right)? { right } else { left }.clone())
}

/// `value` as a `ty`, without the bits that lie beyond its precision.
pub(super) fn wrapped(value: Expr, ty: &Type) -> Expr {
    let value = value.converted(ty);
    let Some((precision, kind)) = ty.precision.zip(ty.as_integer()) else { return value };
    let spare = Expr::integer((kind.width() - u32::from(precision)).into(), ty.clone(), value.span);
    let unsigned = Type::integer(kind.to_unsigned());
    let (value, count) = (value.converted(&unsigned), spare.clone().converted(&unsigned));
    let raised = Expr::binary(BinaryOperator::ShiftLeft, value, count);
    Expr::binary(BinaryOperator::ShiftRight, raised.converted(ty), spare).converted(ty)
}
