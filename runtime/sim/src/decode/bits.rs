//! Logic, shifts and bit fields (PTX ISA, sections 9.7.1 and 9.7.8).

use super::function::Decoder;
use super::instruction::{Decoding, Instruction, Problem};
use crate::formula::Formula;
use crate::ptx::{Operand, Type};

impl<'a> Decoder<'a, '_> {
    pub fn bits(&mut self, it: &mut Instruction<'a>) -> Decoding {
        let ty = it.take_type()?;
        let (result, operands) = it.operands.split_first().ok_or(Problem::Operands)?;
        let mut sources = self.sources(operands, Type::U64)?;
        let formula = match (it.name, operands) {
            ("lop3", &[_, _, _, Operand::Integer(table)]) => {
                sources.pop();
                Formula::rare(ty, move |a, b, c| look_up(table, [a, b, c])).moving_bits()
            }
            ("bfi", [_, _, _, _]) => {
                let field =
                    Formula::bitwise(|position, length, _| position & 0xff | (length & 0xff) << 8);
                sources[2] = self.derive(field, &sources[2..]);
                sources.pop();
                Formula::rare(ty, insert_field).moving_bits()
            }
            (_, [_]) => unary(it, ty)?,
            (_, [_, _]) => binary(it, ty)?,
            (_, [_, _, _]) => ternary(it, ty)?,
            _ => return Err(Problem::Operands),
        };
        let result = self.result(result)?;
        self.compute(result, formula, &sources);
        Ok(())
    }
}

fn unary(it: &mut Instruction, ty: Type) -> Decoding<Formula> {
    let leading_zeros = move |a: u64| (a & ty.mask()).leading_zeros() - (64 - ty.bits);
    Ok(match it.name {
        "not" => Formula::bitwise(|a, _, _| !a),
        "cnot" => Formula::rare(ty, move |a, _, _| (a & ty.mask() == 0).into()),
        "popc" => Formula::common(ty, move |a, _, _| (a & ty.mask()).count_ones().into()),
        "clz" => Formula::rare(ty, move |a, _, _| leading_zeros(a).into()),
        "brev" => {
            Formula::rare(ty, move |a, _, _| a.reverse_bits() >> (64 - ty.bits)).moving_bits()
        }
        "bfind" => {
            let gives_shift = it.take("shiftamt");
            Formula::rare(ty, move |a, _, _| {
                match leading_zeros(if ty.integer(a) < 0 { !a } else { a }) {
                    zeros if zeros == ty.bits => u64::MAX,
                    zeros if gives_shift => zeros.into(),
                    zeros => (ty.bits - 1 - zeros).into(),
                }
            })
        }
        _ => return Err(Problem::Operands),
    })
}

fn binary(it: &mut Instruction, ty: Type) -> Decoding<Formula> {
    Ok(match it.name {
        "and" => Formula::bitwise(|a, b, _| a & b),
        "or" => Formula::bitwise(|a, b, _| a | b),
        "xor" => Formula::bitwise(|a, b, _| a ^ b),
        "shl" => Formula::bitwise(|a, b, _| a.unbounded_shl(b as u32)),
        "shr" if ty.is_signed() => {
            Formula::bitwise(move |a, b, _| (ty.extend(a) as i64 >> (b as u32).min(63)) as u64)
        }
        "shr" => Formula::bitwise(move |a, b, _| (a & ty.mask()).unbounded_shr(b as u32)),
        "szext" => {
            let limit = count_limit(it)?;
            let extend = move |a, b, _| match limit(b) {
                0 => 0,
                bits => Type::new(ty.kind, bits).extend(a),
            };
            Formula::rare(ty, extend).moving_bits()
        }
        "bmsk" => {
            let limit = count_limit(it)?;
            Formula::rare(ty, move |start, length, _| ones(limit(length)) << limit(start))
        }
        _ => return Err(Problem::Operands),
    })
}

fn ternary(it: &mut Instruction, ty: Type) -> Decoding<Formula> {
    Ok(match it.name {
        "shf" => {
            let is_left = it.take_any(&["l", "r"]).ok_or(Problem::Unsupported)? == "l";
            let limit = count_limit(it)?;
            Formula::bitwise(move |a, b, c| {
                join(a, b) >> if is_left { 32 - limit(c) } else { limit(c) }
            })
        }
        "prmt" => match it.take_from(&PERMUTATION_MODES) {
            None => Formula::bitwise(permute),
            Some(selectors) => {
                Formula::rare(ty, move |a, b, c| permute(a, b, selectors[c as usize % 4]))
                    .moving_bits()
            }
        },
        "bfe" => {
            Formula::rare(ty, move |a, b, c| extract_field(ty, a, b as u8, c as u8)).moving_bits()
        }
        "fns" => {
            Formula::rare(ty, |mask, base, offset| nth_set_bit(mask, base as u32, offset as i32))
        }
        _ => return Err(Problem::Operands),
    })
}

/// What `.clamp` or `.wrap` does to a count of bits.
fn count_limit(it: &mut Instruction) -> Decoding<impl Fn(u64) -> u32 + Copy + use<>> {
    let mask = it.take_from(&[("clamp", u32::MAX), ("wrap", 31)]).ok_or(Problem::Unsupported)?;
    Ok(move |count: u64| (count as u32 & mask).min(32))
}

#[inline(always)]
fn join(low: u64, high: u64) -> u64 {
    high << 32 | low & 0xffff_ffff
}

fn ones(count: u32) -> u64 {
    !u64::MAX.unbounded_shl(count)
}

fn look_up(table: u64, inputs: [u64; 3]) -> u64 {
    let literal = |row: u64, input: usize| {
        if row >> (2 - input) & 1 == 1 { inputs[input] } else { !inputs[input] }
    };
    let rows = (0..8).filter(|row| table >> row & 1 == 1);
    rows.fold(0, |bits, row| bits | literal(row, 0) & literal(row, 1) & literal(row, 2))
}

/// For each mode, the general selector that the low two bits of its own stand for.
const PERMUTATION_MODES: [(&str, [u64; 4]); 6] = [
    ("f4e", [0x3210, 0x4321, 0x5432, 0x6543]),
    ("b4e", [0x5670, 0x6701, 0x7012, 0x0123]),
    ("rc8", [0x0000, 0x1111, 0x2222, 0x3333]),
    ("ecl", [0x3210, 0x3211, 0x3222, 0x3333]),
    ("ecr", [0x0000, 0x1110, 0x2210, 0x3210]),
    ("rc16", [0x1010, 0x3232, 0x1010, 0x3232]),
];

#[inline(always)]
fn permute(a: u64, b: u64, selectors: u64) -> u64 {
    let byte = |index: u64| {
        let selector = selectors >> (4 * index);
        let chosen = join(a, b) >> (8 * (selector & 7)) & 0xff;
        let sign = if chosen >= 0x80 { 0xff } else { 0 };
        (if selector & 8 == 0 { chosen } else { sign }) << (8 * index)
    };
    byte(0) | byte(1) | byte(2) | byte(3)
}

fn extract_field(ty: Type, value: u64, position: u8, length: u8) -> u64 {
    if length == 0 {
        return 0;
    }
    let shifted = ty.integer(value) >> position.min(64);
    Type::new(ty.kind, length.min(64).into()).extend(shifted as u64)
}

fn insert_field(field: u64, base: u64, place: u64) -> u64 {
    let (position, length) = (place as u8 as u32, (place >> 8) as u32);
    let mask = ones(length).unbounded_shl(position);
    base & !mask | field.unbounded_shl(position) & mask
}

fn nth_set_bit(mask: u64, base: u32, offset: i32) -> u64 {
    let is_set = |bit: &u32| *bit < 32 && mask >> bit & 1 == 1;
    let found = match offset {
        0 => Some(base).filter(is_set),
        1.. => (base..32).filter(is_set).nth(offset as usize - 1),
        _ => (0..=base.min(31)).rev().filter(is_set).nth(offset.unsigned_abs() as usize - 1),
    };
    found.map_or(u64::MAX, u64::from)
}
