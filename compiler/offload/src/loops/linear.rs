//! Writes an address in a loop's body as `invariant + constant + stride * iteration`.

use crate::analysis::Definitions;
use ompcc_ir::*;

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Linear {
    /// The invariant part: values, how each is extended to 64 bits, and its factor.
    pub terms: Vec<(Operand, Option<Sign>, i64)>,
    pub constant: i64,
    pub stride: i64,
}

/// Bounds the search through an expression.
const DEEPEST: u32 = 24;

pub struct Linearizer<'a> {
    pub definitions: &'a Definitions<'a>,
    pub dimension: &'a Dimension,
    pub is_invariant: &'a dyn Fn(Operand) -> bool,
}

impl Linearizer<'_> {
    pub fn address(&self, address: Operand) -> Option<Linear> {
        self.extended(address, None, DEEPEST)
    }

    /// The form of `operand` once it is extended by `sign`; a 64-bit operand has none.
    fn extended(&self, operand: Operand, sign: Option<Sign>, depth: u32) -> Option<Linear> {
        let Dimension { index, counter, start, step, range, .. } = *self.dimension;
        match operand {
            Operand::Int(ty, value) if sign == Some(Sign::Unsigned) => {
                Some(Linear::constant(ty.unsigned(value) as i64))
            }
            Operand::Int(_, value) => Some(Linear::constant(value)),
            _ if operand == index.into() => {
                (sign != Some(Sign::Signed)).then(|| Linear { stride: 1, ..Linear::default() })
            }
            _ if operand == counter.into() => {
                let start = self
                    .extended(start, sign, depth)
                    .filter(|_| sign.is_none() || sign == range)?;
                Some(Linear { stride: step.as_int()?, ..start })
            }
            _ => self
                .definitions
                .get(operand)
                .filter(|_| depth > 0)
                .and_then(|op| self.operation(op, sign, depth - 1))
                .or_else(|| {
                    (self.is_invariant)(operand)
                        .then(|| Linear { terms: vec![(operand, sign, 1)], ..Linear::default() })
                }),
        }
    }

    fn operation(&self, op: &Op, sign: Option<Sign>, depth: u32) -> Option<Linear> {
        let of = |operand| self.extended(operand, sign, depth);
        // Extension passes through arithmetic only if that cannot wrap.
        let is_exact =
            sign.is_none() || sign == Some(Sign::Signed) && op.latitude == Latitude::NoWrap;
        match op.kind {
            OpKind::Offset { base, index, scale } => of(base)?.plus(of(index)?, scale as i64),
            OpKind::Member { base, offset, .. } => {
                of(base)?.plus(Linear::constant(offset as i64), 1)
            }
            OpKind::Cast(Cast::SignExtend, narrow) if sign != Some(Sign::Unsigned) => {
                self.extended(narrow, Some(Sign::Signed), depth)
            }
            OpKind::Cast(Cast::ZeroExtend, narrow) => {
                self.extended(narrow, Some(Sign::Unsigned), depth)
            }
            OpKind::Binary(BinaryOp::Add, a, b) if is_exact => of(a)?.plus(of(b)?, 1),
            OpKind::Binary(BinaryOp::Subtract, a, b) if is_exact => of(a)?.plus(of(b)?, -1),
            OpKind::Binary(BinaryOp::Multiply, a, Operand::Int(_, factor))
            | OpKind::Binary(BinaryOp::Multiply, Operand::Int(_, factor), a)
                if is_exact =>
            {
                Linear::default().plus(of(a)?, factor)
            }
            _ => None,
        }
    }
}

impl Linear {
    fn constant(constant: i64) -> Linear {
        Linear { constant, ..Linear::default() }
    }

    /// `self + factor * other`
    fn plus(mut self, other: Linear, factor: i64) -> Option<Linear> {
        for (value, sign, times) in other.terms {
            self.terms.push((value, sign, times.checked_mul(factor)?));
        }
        self.constant = self.constant.checked_add(other.constant.checked_mul(factor)?)?;
        self.stride = self.stride.checked_add(other.stride.checked_mul(factor)?)?;
        Some(self)
    }
}
