//! The value of one operation on constants. `None` means that it must wait for run time.

use super::{BinaryOperator, Comparison, Expr, ExprKind, Real, UnaryOperator};
use crate::types::{FloatKind, IntegerKind, Type, TypeKind};
use BinaryOperator::{Add, Divide, Multiply, Subtract};
use ompcc_source::Span;
use std::cmp::Ordering;

/// A pointer's constants behave as those of `unsigned long`.
pub(super) fn integer_kind(ty: &Type) -> IntegerKind {
    ty.as_integer().unwrap_or(IntegerKind::UnsignedLong)
}

pub(super) fn convert(value: &Expr, to: &Type) -> Option<Expr> {
    let span = value.span;
    if to.is_void() {
        return None;
    }
    if let Some(integer) = value.as_integer() {
        return Some(match to.float_format() {
            Some(kind) => {
                let real = Real::from_integer(integer, integer_kind(&value.ty), kind);
                floating((real, Real::ZERO), to, span)
            }
            None if to.is_bool() => Expr::integer((integer != 0).into(), Type::BOOL, span),
            None => Expr::integer(integer, to.clone(), span),
        });
    }
    let (real, imaginary) = parts(value)?;
    Some(match to.as_integer() {
        Some(IntegerKind::Bool) => {
            Expr::integer((!real.is_zero() || !imaginary.is_zero()).into(), Type::BOOL, span)
        }
        Some(kind) => Expr::integer(real.to_integer(kind), to.clone(), span),
        None => floating((real, imaginary), to, span),
    })
}

pub(super) fn unary(operator: UnaryOperator, operand: &Expr) -> Option<Expr> {
    let (ty, span) = (&operand.ty, operand.span);
    if let Some(value) = operand.as_integer() {
        let value = if operator == UnaryOperator::Not { !value } else { value.wrapping_neg() };
        return Some(Expr::integer(value, ty.clone(), span));
    }
    let (real, imaginary) = parts(operand)?;
    let real = if operator == UnaryOperator::Negate { real.negated() } else { real };
    Some(floating((real, imaginary.negated()), ty, span))
}

pub(super) fn binary(
    operator: BinaryOperator,
    left: &Expr,
    right: &Expr,
    ty: &Type,
    span: Span,
) -> Option<Expr> {
    Some(match ty.kind {
        TypeKind::Integer(kind) => {
            let value = integers(operator, left.as_integer()?, right.as_integer()?, kind)?;
            Expr::integer(value, ty.clone(), span)
        }
        TypeKind::Float(kind) => {
            let value = left.as_float()?.apply(operator, right.as_float()?, kind)?;
            Expr::float(value, ty.clone(), span)
        }
        _ => floating(complex_numbers(operator, left, right)?, ty, span),
    })
}

fn integers(operator: BinaryOperator, left: i128, right: i128, kind: IntegerKind) -> Option<i128> {
    let count = || u32::try_from(right).ok().filter(|count| *count < kind.width());
    let (unsigned_left, unsigned_right) = (left as u128, right as u128);
    Some(match operator {
        Add => left.wrapping_add(right),
        Subtract => left.wrapping_sub(right),
        Multiply => left.wrapping_mul(right),
        Divide if kind.is_signed() => left.checked_div(right)?,
        Divide => unsigned_left.checked_div(unsigned_right)? as i128,
        BinaryOperator::Remainder if kind.is_signed() => left.checked_rem(right)?,
        BinaryOperator::Remainder => unsigned_left.checked_rem(unsigned_right)? as i128,
        BinaryOperator::ShiftLeft => left << count()?,
        BinaryOperator::ShiftRight if kind.is_signed() => left >> count()?,
        BinaryOperator::ShiftRight => (unsigned_left >> count()?) as i128,
        BinaryOperator::And => left & right,
        BinaryOperator::Or => left | right,
        BinaryOperator::Xor => left ^ right,
    })
}

/// Computes in the widest format, which the caller rounds. A real operand has no imaginary part
/// at all, so that `INFINITY * I` does not multiply it by zero (C17 G.5.1).
fn complex_numbers(operator: BinaryOperator, left: &Expr, right: &Expr) -> Option<(Real, Real)> {
    let ((a, b), (c, d)) = (parts(left)?, parts(right)?);
    let op = |x: Real, operator, y| x.apply(operator, y, FloatKind::Float128);
    let products = |w, x, operator, y, z| op(op(w, Multiply, x)?, operator, op(y, Multiply, z)?);
    Some(match (operator, left.ty.is_complex(), right.ty.is_complex()) {
        (Add | Subtract, _, false) => (op(a, operator, c)?, b),
        (Add, false, _) => (op(a, Add, c)?, d),
        (Subtract, false, _) => (op(a, Subtract, c)?, d.negated()),
        (Add | Subtract, ..) => (op(a, operator, c)?, op(b, operator, d)?),
        (_, _, false) => (op(a, operator, c)?, op(b, operator, c)?),
        (Multiply, false, _) => (op(a, Multiply, c)?, op(a, Multiply, d)?),
        _ if ![a, b, c, d].into_iter().all(Real::is_finite) => return None,
        (Multiply, ..) => (products(a, c, Subtract, b, d)?, products(a, d, Add, b, c)?),
        _ => {
            let norm = products(c, c, Add, d, d).filter(|norm| !norm.is_zero())?;
            let (real, imaginary) = (products(a, c, Add, b, d)?, products(b, c, Subtract, a, d)?);
            (op(real, Divide, norm)?, op(imaginary, Divide, norm)?)
        }
    })
}

pub(super) fn compare(comparison: Comparison, left: &Expr, right: &Expr) -> Option<bool> {
    let order = match left.as_integer().zip(right.as_integer()) {
        Some((a, b)) if left.ty.is_signed() => Some(a.cmp(&b)),
        Some((a, b)) => Some((a as u128).cmp(&(b as u128))),
        None => {
            let ((a, b), (c, d)) = (parts(left)?, parts(right)?);
            a.compare(c).filter(|_| b.compare(d) == Some(Ordering::Equal))
        }
    };
    Some(match comparison {
        Comparison::Equal => order.is_some_and(Ordering::is_eq),
        Comparison::NotEqual => order.is_none_or(Ordering::is_ne),
        Comparison::Less => order.is_some_and(Ordering::is_lt),
        Comparison::LessEqual => order.is_some_and(Ordering::is_le),
        Comparison::Greater => order.is_some_and(Ordering::is_gt),
        Comparison::GreaterEqual => order.is_some_and(Ordering::is_ge),
    })
}

/// The address of a place reached from a number, as in the traditional `offsetof`.
pub(super) fn numeric_address(place: &Expr) -> Option<i128> {
    match &place.kind {
        ExprKind::Dereference(pointer) => pointer.as_integer(),
        ExprKind::Member { base, offset, .. } => Some(numeric_address(base)? + i128::from(*offset)),
        _ => None,
    }
}

/// How far `index` steps move a pointer of type `pointer`.
pub(crate) fn bytes(pointer: &Type, index: &Expr) -> Option<i64> {
    Some((index.as_integer()? as i64).wrapping_mul(pointer.pointee()?.fixed_size()? as i64))
}

/// The real and imaginary parts of a floating constant.
fn parts(value: &Expr) -> Option<(Real, Real)> {
    match &value.kind {
        ExprKind::Complex(real, imaginary) => real.as_float().zip(imaginary.as_float()),
        _ => Some((value.as_float()?, Real::ZERO)),
    }
}

fn floating((real, imaginary): (Real, Real), ty: &Type, span: Span) -> Expr {
    match ty.kind {
        TypeKind::Complex(kind) => {
            let part = |value| Expr::float(value, Type::float(kind).in_family(ty.family), span);
            Expr::complex(part(real), part(imaginary))
        }
        _ => Expr::float(real, ty.clone(), span),
    }
}
