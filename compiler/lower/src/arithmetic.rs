//! C's operators and conversions on values that are already computed.

use crate::context::{Lowering, Rvalue, zero};
use crate::types::{Shape, memory_type, shape, sign};
use ompcc_ir::{self as ir, BinaryOp, Cast, Latitude, OpKind, Operand, Sign};
use ompcc_sema::hir::{BinaryOperator, Comparison, Expr, UnaryOperator};
use ompcc_sema::types::Type;

impl Lowering<'_> {
    /// `left operator right`, computed in `ty`. If that is a pointer, `right` is a `long`.
    pub(crate) fn operate(
        &mut self,
        operator: BinaryOperator,
        left: Rvalue,
        right: Rvalue,
        ty: &Type,
    ) -> Rvalue {
        if ty.is_complex() {
            return self.complex_operation(operator, left, right);
        }
        let (left, right) = (left.scalar(), right.scalar());
        Rvalue::Scalar(if ty.is_pointer() {
            let index = match operator {
                BinaryOperator::Subtract => {
                    self.binary(BinaryOp::Subtract, Operand::size(0), right)
                }
                _ => right,
            };
            self.advance(left, index, ty)
        } else if ty.is_integer() {
            let op = binary_op(operator, sign(ty));
            self.binary_with(op, left, right, self.integer_latitude(op, ty))
        } else {
            self.float(binary_op(operator, Sign::Signed), left, right)
        })
    }

    /// What `object operator= operand` stores, where `old` is the object's value and `ty` its type.
    pub(crate) fn updated(
        &mut self,
        old: Rvalue,
        ty: &Type,
        operator: BinaryOperator,
        operand: Rvalue,
        computation: &Type,
    ) -> Rvalue {
        let old = self.convert(old, ty, computation);
        let new = self.operate(operator, old, operand, computation);
        self.convert(new, computation, ty)
    }

    pub(crate) fn float(&mut self, op: BinaryOp, left: Operand, right: Operand) -> Operand {
        self.binary_with(op, left, right, self.options.floats)
    }

    pub(crate) fn negate_float(&mut self, value: Operand) -> Operand {
        self.builder.value_with(
            self.builder.type_of(value),
            OpKind::Negate(value),
            self.options.floats,
        )
    }

    /// Arithmetic in a type narrower than `int` stands for promoted arithmetic, which cannot overflow.
    fn integer_latitude(&self, op: BinaryOp, ty: &Type) -> Latitude {
        let can_overflow = matches!(op, BinaryOp::Add | BinaryOp::Subtract | BinaryOp::Multiply);
        let is_undefined =
            ty.is_signed() && memory_type(ty).bits() >= 32 && !self.options.wrapping_overflow;
        if can_overflow && is_undefined { Latitude::NoWrap } else { Latitude::Exact }
    }

    pub(crate) fn unary(&mut self, operator: UnaryOperator, operand: Rvalue, ty: &Type) -> Rvalue {
        if let Rvalue::Complex(real, imaginary) = operand {
            let real =
                if operator == UnaryOperator::Negate { self.negate_float(real) } else { real };
            return Rvalue::Complex(real, self.negate_float(imaginary));
        }
        let value = operand.scalar();
        let held = self.builder.type_of(value);
        match operator {
            UnaryOperator::Negate if held.is_float() => Rvalue::Scalar(self.negate_float(value)),
            UnaryOperator::Negate => {
                self.operate(BinaryOperator::Subtract, Rvalue::Scalar(zero(held)), operand, ty)
            }
            UnaryOperator::Not => {
                Rvalue::Scalar(self.binary(BinaryOp::Xor, value, Operand::int(held, -1)))
            }
            UnaryOperator::Conjugate => operand,
        }
    }

    /// Compares two values of type `ty`.
    pub(crate) fn compare(
        &mut self,
        comparison: Comparison,
        left: Rvalue,
        right: Rvalue,
        ty: &Type,
    ) -> Operand {
        if let (Rvalue::Complex(a, b), Rvalue::Complex(c, d)) = (&left, &right) {
            let (test, join) = match comparison {
                Comparison::Equal => (ir::Comparison::Equal, BinaryOp::And),
                _ => (ir::Comparison::NotEqual, BinaryOp::Or),
            };
            let (real, imaginary) = (self.test(test, *a, *c), self.test(test, *b, *d));
            return self.binary(join, real, imaginary);
        }
        let (less, at_most) = if ty.is_signed() || ty.as_float().is_some() {
            (ir::Comparison::Less, ir::Comparison::LessOrEqual)
        } else {
            (ir::Comparison::LessUnsigned, ir::Comparison::LessOrEqualUnsigned)
        };
        let (left, right) = (left.scalar(), right.scalar());
        match comparison {
            Comparison::Equal => self.test(ir::Comparison::Equal, left, right),
            Comparison::NotEqual => self.test(ir::Comparison::NotEqual, left, right),
            Comparison::Less => self.test(less, left, right),
            Comparison::LessEqual => self.test(at_most, left, right),
            Comparison::Greater => self.test(less, right, left),
            Comparison::GreaterEqual => self.test(at_most, right, left),
        }
    }

    pub(crate) fn convert(&mut self, value: Rvalue, from: &Type, to: &Type) -> Rvalue {
        let sign = sign(from);
        match (value, shape(to)) {
            (_, Shape::Void) => Rvalue::Void,
            (Rvalue::Scalar(value), Shape::Scalar(_)) if to.is_bool() => {
                Rvalue::Scalar(self.is_nonzero(value))
            }
            (Rvalue::Complex(real, imaginary), Shape::Scalar(_)) if to.is_bool() => {
                let (real, imaginary) = (self.is_nonzero(real), self.is_nonzero(imaginary));
                Rvalue::Scalar(self.binary(BinaryOp::Or, real, imaginary))
            }
            (Rvalue::Scalar(value) | Rvalue::Complex(value, _), Shape::Scalar(_)) => {
                Rvalue::Scalar(self.convert_scalar(value, sign, to))
            }
            (Rvalue::Scalar(real), Shape::Complex(part)) => {
                Rvalue::Complex(self.convert_scalar(real, sign, to), zero(part))
            }
            (Rvalue::Complex(real, imaginary), Shape::Complex(_)) => Rvalue::Complex(
                self.convert_scalar(real, sign, to),
                self.convert_scalar(imaginary, sign, to),
            ),
            (value @ (Rvalue::Void | Rvalue::Aggregate(_)), _) | (value, Shape::Aggregate) => value,
        }
    }

    fn is_nonzero(&mut self, value: Operand) -> Operand {
        match self.builder.type_of(value) {
            ir::Type::Bool => value,
            ty => self.test(ir::Comparison::NotEqual, value, zero(ty)),
        }
    }

    fn convert_scalar(&mut self, value: Operand, sign: Sign, target: &Type) -> Operand {
        match (self.builder.type_of(value), memory_type(target)) {
            (from, to) if from == to => value,
            (ir::Type::Pointer, to) => {
                // Like gcc, extend a pointer's sign.
                let bits = self.reinterpret(value, ir::Type::I64);
                self.resize(bits, Sign::Signed, to)
            }
            (_, ir::Type::Pointer) => {
                let bits = self.resize(value, sign, ir::Type::I64);
                self.reinterpret(bits, ir::Type::Pointer)
            }
            (from, to) if from.is_float() && to.is_float() => {
                self.builder.cast(Cast::Float, value, to)
            }
            (_, to) if to.is_float() => {
                let cast =
                    if sign == Sign::Signed { Cast::SignedToFloat } else { Cast::UnsignedToFloat };
                self.builder.cast(cast, value, to)
            }
            // The host goes through `int`, and programs lean on how that wraps.
            (from, to) if from.is_float() && to.bits() < 32 => {
                let whole = self.builder.cast(Cast::FloatToSigned, value, ir::Type::I32);
                self.resize(whole, Sign::Signed, to)
            }
            (from, to) if from.is_float() => {
                let cast =
                    if target.is_signed() { Cast::FloatToSigned } else { Cast::FloatToUnsigned };
                self.builder.cast(cast, value, to)
            }
            (_, to) => self.resize(value, sign, to),
        }
    }

    /// `base + index`, where `base` has the type `pointer`.
    pub(crate) fn advance(&mut self, base: Operand, index: Operand, pointer: &Type) -> Operand {
        match self.stride(pointer) {
            Operand::Int(_, scale) => self.builder.offset(base, index, scale as u64),
            scale => {
                let bytes = self.binary_with(BinaryOp::Multiply, index, scale, Latitude::NoWrap);
                self.builder.offset(base, bytes, 1)
            }
        }
    }

    pub(crate) fn difference(&mut self, left: &Expr, right: &Expr) -> Operand {
        let [end, start] = [left, right].map(|pointer| {
            let address = self.scalar(pointer);
            self.reinterpret(address, ir::Type::I64)
        });
        let bytes = self.binary(BinaryOp::Subtract, end, start);
        match self.stride(&left.ty) {
            Operand::Int(_, size) if size.count_ones() == 1 => {
                self.binary(BinaryOp::ShiftRight, bytes, Operand::size(size.ilog2().into()))
            }
            size => self.binary(BinaryOp::Divide, bytes, size),
        }
    }

    fn stride(&mut self, pointer: &Type) -> Operand {
        self.size_of(pointer.pointee().expect("only pointers have a stride"))
    }
}

fn binary_op(operator: BinaryOperator, sign: Sign) -> BinaryOp {
    match (operator, sign) {
        (BinaryOperator::Add, _) => BinaryOp::Add,
        (BinaryOperator::Subtract, _) => BinaryOp::Subtract,
        (BinaryOperator::Multiply, _) => BinaryOp::Multiply,
        (BinaryOperator::Divide, Sign::Signed) => BinaryOp::Divide,
        (BinaryOperator::Divide, Sign::Unsigned) => BinaryOp::DivideUnsigned,
        (BinaryOperator::Remainder, Sign::Signed) => BinaryOp::Remainder,
        (BinaryOperator::Remainder, Sign::Unsigned) => BinaryOp::RemainderUnsigned,
        (BinaryOperator::ShiftLeft, _) => BinaryOp::ShiftLeft,
        (BinaryOperator::ShiftRight, Sign::Signed) => BinaryOp::ShiftRight,
        (BinaryOperator::ShiftRight, Sign::Unsigned) => BinaryOp::ShiftRightUnsigned,
        (BinaryOperator::And, _) => BinaryOp::And,
        (BinaryOperator::Or, _) => BinaryOp::Or,
        (BinaryOperator::Xor, _) => BinaryOp::Xor,
    }
}
