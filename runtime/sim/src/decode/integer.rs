//! Integer arithmetic (PTX ISA, sections 9.7.1 and 9.7.2).

use super::function::Decoder;
use super::instruction::{Decoding, Instruction, Problem};
use crate::formula::{Formula, Role};
use crate::program::{Fold, Row};
use crate::ptx::{Kind, Type};

impl<'a> Decoder<'a, '_> {
    pub fn integer(
        &mut self,
        it: &mut Instruction,
        ty: Type,
        result: Row,
        sources: &[Row],
    ) -> Decoding {
        let sets_carry = it.take("cc");
        if sets_carry || matches!(it.name, "addc" | "subc" | "madc") {
            return self.with_carry(it, ty, sets_carry, result, sources);
        }
        let formula = match (it.name, sources.len()) {
            ("add", 2) if it.take("sat") => {
                Formula::rare(ty, move |a, b, _| ty.saturate(ty.integer(a) + ty.integer(b)))
            }
            ("sub", 2) if it.take("sat") => {
                Formula::rare(ty, move |a, b, _| ty.saturate(ty.integer(a) - ty.integer(b)))
            }
            ("add", 2) => Formula { role: Role::Computes(ty.mask()), ..Formula::sum() },
            ("sub", 2) => Formula::common(ty, |a, b, _| a.wrapping_sub(b)),
            ("mul", 2) | ("mad", 3) => multiply_add(it, ty)?,
            ("mul24", 2) | ("mad24", 3) => multiply_add_24(it, ty)?,
            ("div", 2) => Formula::common(ty, move |a, b, _| divide(ty, a, b).0),
            ("rem", 2) => Formula::common(ty, move |a, b, _| divide(ty, a, b).1),
            ("neg", 1) => Formula::common(ty, |a, _, _| a.wrapping_neg()),
            ("abs", 1) => Formula::common(ty, move |a, _, _| (ty.extend(a) as i64).unsigned_abs()),
            ("min" | "max", 2) => extreme(it, ty),
            ("sad", 3) => {
                Formula::rare(ty, move |a, b, c| c.wrapping_add(ty.rank(a).abs_diff(ty.rank(b))))
            }
            _ => return Err(Problem::Unsupported),
        };
        self.compute(result, formula, sources);
        Ok(())
    }

    fn with_carry(
        &mut self,
        it: &mut Instruction,
        ty: Type,
        sets_carry: bool,
        result: Row,
        sources: &[Row],
    ) -> Decoding {
        let carry = if it.name.ends_with('c') { self.carry } else { self.constant(0) };
        let (sign, sources) = match (it.name, sources) {
            ("add" | "addc", &[a, b]) => (1, [a, b, carry]),
            ("sub" | "subc", &[a, b]) => (-1, [a, b, carry]),
            ("mad" | "madc", &[a, b, c]) => {
                (1, [self.derive(multiply_add(it, ty)?, &[a, b]), c, carry])
            }
            _ => return Err(Problem::Unsupported),
        };
        let exact = move |a: u64, b: u64, carry: u64| {
            i128::from(a & ty.mask()) + sign * (i128::from(b & ty.mask()) + i128::from(carry & 1))
        };
        let sum = self.derive(Formula::rare(ty, move |a, b, c| exact(a, b, c) as u64), &sources);
        if sets_carry {
            let overflow = Formula::rare(ty, move |a, b, c| (exact(a, b, c) >> ty.bits) as u64 & 1);
            self.compute(self.carry, overflow, &sources);
        }
        self.copy(result, sum);
        Ok(())
    }

    pub fn dot_product(&mut self, it: &mut Instruction<'a>) -> Decoding {
        let [result, operands @ ..] = it.operands::<4>()?;
        let (left, right) = (it.take_type()?.kind, it.take_type()?.kind);
        let formula = match (it.name, it.take_any(&["lo", "hi"])) {
            ("dp4a", None) => dot_product_of_bytes(left, right),
            ("dp2a", Some(half)) => {
                let (left, right) = (Type::new(left, 16), Type::new(right, 8));
                let skipped = if half == "hi" { 16 } else { 0 };
                Formula::rare(Type::U32, move |a, b, c| dot::<2>(left, right, [a, b >> skipped, c]))
            }
            _ => return Err(Problem::Unsupported),
        };
        let (sources, result) = (self.sources(operands, Type::U32)?, self.result(result)?);
        self.compute(result, formula, &sources);
        Ok(())
    }
}

pub fn dot_product_of_bytes(left: Kind, right: Kind) -> Formula {
    let (left, right) = (Type::new(left, 8), Type::new(right, 8));
    Formula::common(Type::U32, move |a, b, c| dot::<4>(left, right, [a, b, c]))
}

#[inline(always)]
fn dot<const N: u32>(left: Type, right: Type, [a, b, start]: [u64; 3]) -> u64 {
    let product = |index| {
        (left.extend(a >> (index * left.bits)) as u32)
            .wrapping_mul(right.extend(b >> (index * 8)) as u32)
    };
    (0..N).map(product).fold(start as u32, u32::wrapping_add).into()
}

fn multiply_add(it: &mut Instruction, ty: Type) -> Decoding<Formula> {
    let product = move |a, b| ty.extend(a).wrapping_mul(ty.extend(b));
    Ok(match it.take_any(&["lo", "hi", "wide"]).ok_or(Problem::Unsupported)? {
        "lo" => Formula::common(ty, |a, b, c| a.wrapping_mul(b).wrapping_add(c)),
        "wide" => Formula::common(ty, move |a, b, c| product(a, b).wrapping_add(c)),
        _ if ty.bits < 64 => {
            Formula::common(ty, move |a, b, c| (product(a, b) >> ty.bits).wrapping_add(c))
        }
        _ => Formula::rare(ty, move |a, b, c| {
            c.wrapping_add((ty.integer(a).wrapping_mul(ty.integer(b)) >> 64) as u64)
        }),
    })
}

fn multiply_add_24(it: &mut Instruction, ty: Type) -> Decoding<Formula> {
    let shift = it.take_from(&[("lo", 0), ("hi", 16)]).ok_or(Problem::Unsupported)?;
    let factor = Type::new(ty.kind, 24);
    let product = move |a, b| factor.extend(a).wrapping_mul(factor.extend(b));
    Ok(Formula::rare(ty, move |a, b, c| (product(a, b) >> shift).wrapping_add(c)))
}

/// Quotient and remainder. PTX leaves division by zero to the machine; an H100 gives all ones.
#[inline(always)]
fn divide(ty: Type, a: u64, b: u64) -> (u64, u64) {
    match (ty.extend(a), ty.extend(b)) {
        (_, 0) => (u64::MAX, u64::MAX),
        (a, b) if ty.is_signed() => {
            ((a as i64).wrapping_div(b as i64) as u64, (a as i64).wrapping_rem(b as i64) as u64)
        }
        (a, b) => (a / b, a % b),
    }
}

fn extreme(it: &mut Instruction, ty: Type) -> Formula {
    let fold = if it.name == "min" { Fold::Min } else { Fold::Max };
    if it.take("relu") {
        Formula::rare(ty, move |a, b, _| Fold::Max.apply(ty, fold.apply(ty, a, b), 0))
    } else if fold == Fold::Min {
        Formula::common(ty, move |a, b, _| Fold::Min.apply(ty, a, b))
    } else {
        Formula::common(ty, move |a, b, _| Fold::Max.apply(ty, a, b))
    }
}
