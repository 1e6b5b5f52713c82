//! Complex arithmetic. The usual case is inline. Where that loses an infinity or overflows,
//! `stdlib/support/complex.c` finds the answer that C17 G.5.1 asks for.

use crate::context::{Lowering, Rvalue, zero};
use ompcc_ir::BinaryOp::{Add, Divide, Multiply, Subtract};
use ompcc_ir::{Cast, Comparison, Intrinsic, Latitude, Operand, Type};
use ompcc_sema::hir::BinaryOperator;

/// The real part, then the imaginary.
type Parts = [Operand; 2];

impl Lowering<'_> {
    /// A real operand has no imaginary part to spoil a signed zero or an infinity.
    pub(crate) fn complex_operation(
        &mut self,
        operator: BinaryOperator,
        left: Rvalue,
        right: Rvalue,
    ) -> Rvalue {
        let ((a, b), (c, d)) = (split(&left), split(&right));
        let absent = zero(self.builder.type_of(a));
        let [real, imaginary] = match (operator, b, d) {
            (BinaryOperator::Add, Some(b), Some(d)) => {
                [self.float(Add, a, c), self.float(Add, b, d)]
            }
            (BinaryOperator::Add, ..) => [self.float(Add, a, c), b.or(d).unwrap_or(absent)],
            (BinaryOperator::Subtract, Some(b), Some(d)) => {
                [self.float(Subtract, a, c), self.float(Subtract, b, d)]
            }
            (BinaryOperator::Subtract, None, Some(d)) => {
                [self.float(Subtract, a, c), self.negate_float(d)]
            }
            (BinaryOperator::Subtract, _, None) => {
                [self.float(Subtract, a, c), b.unwrap_or(absent)]
            }
            (BinaryOperator::Multiply, Some(b), Some(d)) => self.product([a, b], [c, d]),
            (BinaryOperator::Multiply, None, Some(d)) => {
                [c, d].map(|part| self.float(Multiply, a, part))
            }
            (BinaryOperator::Multiply, _, None) => {
                [a, b.unwrap_or(absent)].map(|part| self.float(Multiply, part, c))
            }
            (_, _, Some(d)) => self.quotient([a, b.unwrap_or(absent)], [c, d]),
            (_, _, None) => [a, b.unwrap_or(absent)].map(|part| self.float(Divide, part, c)),
        };
        Rvalue::Complex(real, imaginary)
    }

    fn product(&mut self, left: Parts, right: Parts) -> Parts {
        let product = self.plain_product(left, right);
        if self.options.floats == Latitude::Fast {
            return product;
        }
        let is_lost = self.test(Comparison::Unordered, product[0], product[1]);
        self.recover(is_lost, "__ompcc_complex_product", [left, right], product)
    }

    fn plain_product(&mut self, [a, b]: Parts, [c, d]: Parts) -> Parts {
        let [ac, bd, ad, bc] =
            [(a, c), (b, d), (a, d), (b, c)].map(|(x, y)| self.float(Multiply, x, y));
        [self.float(Subtract, ac, bd), self.float(Add, ad, bc)]
    }

    fn quotient(&mut self, left: Parts, right: Parts) -> Parts {
        let ty = self.builder.type_of(left[0]);
        if self.options.floats == Latitude::Fast {
            return self.plain_quotient(left, right);
        }
        let (quotient, denominator) = if ty == Type::F64 {
            self.smith_quotient(left, right)
        } else {
            // The square of a narrower number cannot overflow a double.
            let [left, right] = [left, right].map(|parts| self.in_format(parts, Type::F64));
            let quotient = self.plain_quotient(left, right);
            (self.in_format(quotient, ty), None)
        };
        // Only a finite number less itself is not a NaN.
        let sum = self.builder.binary(Add, quotient[0], quotient[1]);
        let probes =
            [sum, denominator.unwrap_or(sum)].map(|it| self.builder.binary(Subtract, it, it));
        let is_lost = self.test(Comparison::Unordered, probes[0], probes[1]);
        self.recover(is_lost, "__ompcc_complex_quotient", [left, right], quotient)
    }

    fn plain_quotient(&mut self, left: Parts, [c, d]: Parts) -> Parts {
        let conjugate = [c, self.negate_float(d)];
        let [cc, dd] = [c, d].map(|part| self.float(Multiply, part, part));
        let norm = self.float(Add, cc, dd);
        self.plain_product(left, conjugate).map(|part| self.float(Divide, part, norm))
    }

    /// Smith's method divides through by the divisor's larger part. Also gives the denominator.
    fn smith_quotient(&mut self, [a, b]: Parts, [c, d]: Parts) -> (Parts, Option<Operand>) {
        let [real_size, imaginary_size] =
            [c, d].map(|it| self.builder.intrinsic(Type::F64, Intrinsic::Fabs, &[it]));
        // Multiplying both operands by -i makes the divisor's real part the larger.
        let must_turn = self.test(Comparison::Less, real_size, imaginary_size);
        let [[a, b], [c, d]] = [[a, b], [c, d]].map(|[real, imaginary]| {
            let negated = self.negate_float(real);
            [self.select(must_turn, imaginary, real), self.select(must_turn, negated, imaginary)]
        });
        let ratio = self.float(Divide, d, c);
        let [real, imaginary, denominator] =
            [(Add, a, b), (Subtract, b, a), (Add, c, d)].map(|(op, whole, scaled)| {
                let scaled = self.float(Multiply, scaled, ratio);
                self.float(op, whole, scaled)
            });
        ([real, imaginary].map(|part| self.float(Divide, part, denominator)), Some(denominator))
    }

    /// `usual`, unless `is_lost`. The helper gives one part at a time, so that it needs no stack.
    fn recover(
        &mut self,
        is_lost: Operand,
        helper: &str,
        operands: [Parts; 2],
        usual: Parts,
    ) -> Parts {
        let ty = self.builder.type_of(usual[0]);
        let slots = usual.map(|part| {
            let slot = self.builder.temporary(ty);
            self.builder.store(slot, part);
            slot
        });
        let after = self.builder.branch_if(is_lost);
        let [[a, b], [c, d]] = operands.map(|parts| self.in_format(parts, Type::F64));
        for (number, slot) in (0..).zip(slots) {
            let arguments = [a, b, c, d, Operand::i32(number)];
            let part = self.builder.call_for(Type::F64, Operand::symbol(helper), &arguments);
            let part = self.builder.cast(Cast::Float, part, ty);
            self.builder.store(slot, part);
        }
        self.builder.continue_in(after);
        slots.map(|slot| self.builder.load(ty, slot))
    }

    fn in_format(&mut self, parts: Parts, ty: Type) -> Parts {
        parts.map(|part| self.builder.cast(Cast::Float, part, ty))
    }
}

fn split(value: &Rvalue) -> (Operand, Option<Operand>) {
    if let Rvalue::Complex(real, imaginary) = value {
        (*real, Some(*imaginary))
    } else {
        (value.scalar(), None)
    }
}
