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
        fold(op, left, right).unwrap_or_else(|| {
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
        let (Operand::Int(_, a), Operand::Int(_, b)) = (left, right) else {
            return self.builder.compare(comparison, left, right);
        };
        // Extending the sign keeps the unsigned order.
        Operand::bool(match comparison {
            Comparison::Equal => a == b,
            Comparison::NotEqual => a != b,
            Comparison::Less => a < b,
            Comparison::LessOrEqual => a <= b,
            Comparison::LessUnsigned => (a as u64) < (b as u64),
            Comparison::LessOrEqualUnsigned => (a as u64) <= (b as u64),
            Comparison::Unordered => false,
        })
    }

    pub(crate) fn resize(&mut self, value: Operand, sign: Sign, to: Type) -> Operand {
        match value {
            Operand::Int(from, bits)
                if sign == Sign::Signed || bits >= 0 || to.bits() <= from.bits() =>
            {
                Operand::int(to, bits)
            }
            Operand::Int(from, bits) => self.integer(to, unsigned(from, bits).into()),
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

fn fold(op: BinaryOp, left: Operand, right: Operand) -> Option<Operand> {
    use BinaryOp::*;
    match (op, left, right) {
        (
            Add | Subtract | Or | Xor | ShiftLeft | ShiftRight | ShiftRightUnsigned,
            _,
            Operand::Int(_, 0),
        )
        | (Multiply | Divide | DivideUnsigned, _, Operand::Int(_, 1)) => Some(left),
        (Add | Or | Xor, Operand::Int(_, 0), _) | (Multiply, Operand::Int(_, 1), _) => Some(right),
        (_, Operand::Int(ty, a), Operand::Int(_, b)) if ty != Type::I128 => {
            Some(Operand::int(ty, compute(op, ty, a, b)?))
        }
        _ => None,
    }
}

/// `None` where the result is undefined.
fn compute(op: BinaryOp, ty: Type, a: i64, b: i64) -> Option<i64> {
    let count = u32::try_from(b).ok().filter(|count| *count < ty.bits());
    Some(match op {
        BinaryOp::Add => a.wrapping_add(b),
        BinaryOp::Subtract => a.wrapping_sub(b),
        BinaryOp::Multiply => a.wrapping_mul(b),
        BinaryOp::Divide => a.checked_div(b)?,
        BinaryOp::DivideUnsigned => unsigned(ty, a).checked_div(unsigned(ty, b))? as i64,
        BinaryOp::Remainder => a.checked_rem(b)?,
        BinaryOp::RemainderUnsigned => unsigned(ty, a).checked_rem(unsigned(ty, b))? as i64,
        BinaryOp::And => a & b,
        BinaryOp::Or => a | b,
        BinaryOp::Xor => a ^ b,
        BinaryOp::ShiftLeft => a << count?,
        BinaryOp::ShiftRight => a >> count?,
        BinaryOp::ShiftRightUnsigned => (unsigned(ty, a) >> count?) as i64,
    })
}

fn unsigned(ty: Type, bits: i64) -> u64 {
    bits as u64 & (u64::MAX >> (64 - ty.bits()))
}
