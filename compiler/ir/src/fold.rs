//! The results of integer operations that are known without running them.

use crate::{BinaryOp, Comparison, Operand, Type};

impl BinaryOp {
    /// The operand that the result is equal to.
    pub fn fold(self, left: Operand, right: Operand) -> Option<Operand> {
        use BinaryOp::*;
        match (self, left, right) {
            (
                Add | Subtract | Or | Xor | ShiftLeft | ShiftRight | ShiftRightUnsigned,
                _,
                Operand::Int(_, 0),
            )
            | (Multiply | Divide | DivideUnsigned, _, Operand::Int(_, 1))
            | (Multiply | And, Operand::Int(_, 0), _) => Some(left),
            (Add | Or | Xor, Operand::Int(_, 0), _)
            | (Multiply, Operand::Int(_, 1), _)
            | (Multiply | And, _, Operand::Int(_, 0)) => Some(right),
            (_, Operand::Int(ty, a), Operand::Int(_, b)) if ty != Type::I128 => {
                Some(Operand::int(ty, compute(self, ty, a, b)?))
            }
            _ => None,
        }
    }
}

impl Comparison {
    pub fn fold(self, left: Operand, right: Operand) -> Option<bool> {
        let (Operand::Int(ty, a), Operand::Int(_, b)) = (left, right) else { return None };
        match self {
            Comparison::Equal => Some(a == b),
            Comparison::NotEqual => Some(a != b),
            Comparison::Less => (ty != Type::Bool).then_some(a < b),
            Comparison::LessOrEqual => (ty != Type::Bool).then_some(a <= b),
            // Sign extension keeps the unsigned order.
            Comparison::LessUnsigned => Some((a as u64) < b as u64),
            Comparison::LessOrEqualUnsigned => Some(a as u64 <= b as u64),
            Comparison::Unordered => None,
        }
    }
}

impl Type {
    /// The low bits of an [`Operand::Int`] of this type, read without a sign.
    pub fn unsigned(self, bits: i64) -> u64 {
        bits as u64 & (u64::MAX >> (64 - self.bits().min(64)))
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
        BinaryOp::DivideUnsigned => ty.unsigned(a).checked_div(ty.unsigned(b))? as i64,
        BinaryOp::Remainder => a.checked_rem(b)?,
        BinaryOp::RemainderUnsigned => ty.unsigned(a).checked_rem(ty.unsigned(b))? as i64,
        BinaryOp::And => a & b,
        BinaryOp::Or => a | b,
        BinaryOp::Xor => a ^ b,
        BinaryOp::ShiftLeft => a << count?,
        BinaryOp::ShiftRight => a >> count?,
        BinaryOp::ShiftRightUnsigned => (ty.unsigned(a) >> count?) as i64,
    })
}
