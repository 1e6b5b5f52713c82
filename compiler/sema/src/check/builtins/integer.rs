//! The builtins that count and move bits, and arithmetic that reports overflow.

use super::Invocation;
use crate::check::conversion::{promoted, require};
use crate::check::{Checked, Checker, host_only};
use crate::hir::{BinaryOperator, Builtin, Comparison, Expr, ExprKind, UnaryOperator};
use crate::types::{IntegerKind, Type};

impl Checker<'_> {
    pub(super) fn integer_builtin(
        &mut self,
        name: &str,
        call: Invocation,
    ) -> Option<Checked<Expr>> {
        if let Some((operation, form)) = name.split_once("_overflow") {
            let (operator, kind) = overflow_operation(operation)?;
            return Some(self.overflow(operator, kind, form == "_p", call));
        }
        let stem = name.trim_end_matches(|letter: char| letter.is_ascii_digit());
        if let Ok(width) = name[stem.len()..].parse::<u64>() {
            let ty = Type::integer(IntegerKind::with_size(width / 8, false)?);
            return match stem {
                "bswap" => Some(self.rearrange(Builtin::SwapBytes, &ty, call)),
                "bitreverse" => Some(self.rearrange(Builtin::ReverseBits, &ty, call)),
                "rotateleft" | "rotateright" => Some(self.rotate(stem == "rotateleft", &ty, call)),
                _ => None,
            };
        }
        let stem = name.trim_end_matches('l');
        let ty = if stem == name { Type::UNSIGNED } else { Type::SIZE };
        matches!(stem, "clz" | "ctz" | "popcount" | "parity" | "ffs" | "clrsb")
            .then(|| Ok(self.count_bits(stem, &ty, call)?.converted(&Type::INT)))
    }

    fn rearrange(&mut self, builtin: Builtin, ty: &Type, call: Invocation) -> Checked<Expr> {
        Ok(on_bits(builtin, self.argument(&call.exactly::<1>()?[0], ty)?))
    }

    fn rotate(&mut self, is_left: bool, ty: &Type, call: Invocation) -> Checked<Expr> {
        let [value, count] = call.exactly()?;
        let (value, count) =
            (promoted(self.argument(value, ty)?), promoted(self.argument(count, ty)?));
        let (value, count) = (self.once(value), self.once(count));
        let mask = Expr::integer(
            ty.fixed_size().map_or(0, |size| size * 8 - 1).into(),
            value.ty.clone(),
            call.span,
        );
        let opposite = Expr::unary(UnaryOperator::Negate, count.clone());
        let (left, right) = if is_left { (count, opposite) } else { (opposite, count) };
        let shift = |operator, count| {
            Expr::binary(
                operator,
                value.clone(),
                Expr::binary(BinaryOperator::And, count, mask.clone()),
            )
        };
        let (high, low) =
            (shift(BinaryOperator::ShiftLeft, left), shift(BinaryOperator::ShiftRight, right));
        Ok(Expr::binary(BinaryOperator::Or, high, low).converted(ty))
    }

    fn count_bits(&mut self, name: &str, ty: &Type, call: Invocation) -> Checked<Expr> {
        let value = self.argument(&call.exactly::<1>()?[0], ty)?;
        let number = |value| Expr::integer(value, ty.clone(), call.span);
        Ok(match name {
            "clz" => on_bits(Builtin::CountLeadingZeros, value),
            "ctz" => on_bits(Builtin::CountTrailingZeros, value),
            "popcount" => on_bits(Builtin::CountOnes, value),
            "parity" => {
                Expr::binary(BinaryOperator::And, on_bits(Builtin::CountOnes, value), number(1))
            }
            "ffs" => {
                let value = self.once(value);
                let zeros = on_bits(Builtin::CountTrailingZeros, value.clone());
                let position = Expr::binary(BinaryOperator::Add, zeros, number(1));
                Expr::conditional(value.converted(&Type::BOOL), position, number(0))
            }
            _ => {
                // The highest bit that differs from its lower neighbour ends the run of sign bits.
                let value = self.once(value);
                let shifted = Expr::binary(BinaryOperator::ShiftLeft, value.clone(), number(1));
                let changes = Expr::binary(BinaryOperator::Xor, value, shifted);
                on_bits(
                    Builtin::CountLeadingZeros,
                    Expr::binary(BinaryOperator::Or, changes, number(1)),
                )
            }
        })
    }

    /// Computes in 128 bits, and sees whether the result survives conversion. Only a product of
    /// two `unsigned long` values can wrap there, and never to a number that fits in 64 bits.
    fn overflow(
        &mut self,
        operator: BinaryOperator,
        stated: Option<IntegerKind>,
        is_test_only: bool,
        call: Invocation,
    ) -> Checked<Expr> {
        let [left, right, result] = call.exactly()?;
        let wide = Type::integer(IntegerKind::UnsignedInt128);
        let mut widened = |written| {
            let value = self.integer_expr(written)?;
            let value =
                stated.into_iter().fold(value, |value, kind| value.converted(&Type::integer(kind)));
            check_narrow(&value.ty, call).map(|()| value.converted(&wide))
        };
        let exact = Expr::binary(operator, widened(left)?, widened(right)?);
        let exact = self.once(exact);
        let kept = if is_test_only {
            exact.clone().converted(&self.integer_expr(result)?.ty)
        } else {
            let points_to_integer = |ty: &Type| ty.pointee().is_some_and(Type::is_integer);
            let pointer =
                require(self.value(result)?, points_to_integer, "a pointer to an integer")?;
            Expr::assignment(pointer.dereferenced(), exact.clone())
        };
        check_narrow(&kept.ty, call)?;
        Ok(Expr::compare(Comparison::NotEqual, kept.converted(&wide), exact))
    }
}

fn check_narrow(ty: &Type, call: Invocation) -> Checked<()> {
    if ty.fixed_size() > Some(8) {
        return Err(host_only(format!("'{}' on '{ty}'", call.name), call.span).into());
    }
    Ok(())
}

/// Reads `add`, `umul`, `ssubll` and so on.
fn overflow_operation(name: &str) -> Option<(BinaryOperator, Option<IntegerKind>)> {
    let operators = [
        ("add", BinaryOperator::Add),
        ("sub", BinaryOperator::Subtract),
        ("mul", BinaryOperator::Multiply),
    ];
    operators.into_iter().find_map(|(word, operator)| {
        let (sign, length) = name.split_once(word)?;
        let kind = IntegerKind::with_size(if length.is_empty() { 4 } else { 8 }, sign == "s");
        Some((operator, kind.filter(|_| !sign.is_empty())))
    })
}

fn on_bits(builtin: Builtin, operand: Expr) -> Expr {
    let (ty, span) = (operand.ty.clone(), operand.span);
    let (Some(value), Some(kind)) = (operand.as_integer(), ty.as_integer()) else {
        return Expr::new(ExprKind::Builtin(builtin, vec![operand]), ty, span);
    };
    let (value, unused) = (value as u128, 128 - kind.width());
    let result = match builtin {
        Builtin::CountLeadingZeros => (value.leading_zeros() - unused).into(),
        Builtin::CountTrailingZeros => value.trailing_zeros().min(kind.width()).into(),
        Builtin::SwapBytes => value.swap_bytes() >> unused,
        Builtin::ReverseBits => value.reverse_bits() >> unused,
        _ => value.count_ones().into(),
    };
    Expr::integer(result as i128, ty, span)
}
