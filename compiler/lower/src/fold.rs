//! Integer operations that add nothing to the IR when their result is plain.

use crate::context::Lowering;
use ompcc_ir::{BinaryOp, Cast, Comparison, Latitude, OpKind, Operand, Sign, Type};

impl Lowering<'_> {
    /// A constant of any width, `value` being wrapped to it.
    pub(crate) fn integer(&mut self, ty: Type, value: i128) -> Operand {
        let low = Operand::int(ty, value as i64);
        if ty != Type::I128 || i64::try_from(value).is_ok() {
            return low;
        }
        // An operand has only 64 bits, and extends their sign.
        let high = Operand::int(ty, (value.wrapping_sub((value as i64).into()) >> 64) as i64);
        let high = self.builder.binary(BinaryOp::ShiftLeft, high, Operand::int(ty, 64));
        self.binary(BinaryOp::Add, high, low)
    }

    /// On integers, wrapping.
    pub(crate) fn binary(&mut self, op: BinaryOp, left: Operand, right: Operand) -> Operand {
        self.binary_with(op, left, right, Latitude::Exact)
    }

    pub(crate) fn binary_with(
        &mut self,
        op: BinaryOp,
        left: Operand,
        right: Operand,
        latitude: Latitude,
    ) -> Operand {
        op.fold(left, right).unwrap_or_else(|| {
            self.builder.value_with(
                self.builder.type_of(left),
                OpKind::Binary(op, left, right),
                latitude,
            )
        })
    }

    pub(crate) fn test(
        &mut self,
        comparison: Comparison,
        left: Operand,
        right: Operand,
    ) -> Operand {
        comparison
            .fold(left, right)
            .map_or_else(|| self.builder.compare(comparison, left, right), Operand::bool)
    }

    pub(crate) fn resize(&mut self, value: Operand, sign: Sign, to: Type) -> Operand {
        match value {
            Operand::Int(from, bits)
                if sign == Sign::Signed || bits >= 0 || to.bits() <= from.bits() =>
            {
                Operand::int(to, bits)
            }
            Operand::Int(from, bits) => self.integer(to, from.unsigned(bits).into()),
            _ => self.builder.resize(value, sign, to),
        }
    }

    /// The same bits in another type of the same size.
    pub(crate) fn reinterpret(&mut self, value: Operand, to: Type) -> Operand {
        match value {
            Operand::Int(_, bits) if !to.is_float() => Operand::int(to, bits),
            _ => self.builder.cast(Cast::Bits, value, to),
        }
    }

    pub(crate) fn select(
        &mut self,
        condition: Operand,
        then: Operand,
        otherwise: Operand,
    ) -> Operand {
        match condition.as_int() {
            None => self.builder.select(condition, then, otherwise),
            Some(0) => otherwise,
            Some(_) => then,
        }
    }
}
