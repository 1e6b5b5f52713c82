//! The rounding directions and float formats that the host's own arithmetic lacks.

use rustc_apfloat::ieee::{BFloat, Double, Half, Single};
use rustc_apfloat::{Float, FloatConvert, Round};

use super::float::{double, single};
use super::instruction::Instruction;
use crate::formula::Formula;
use crate::ptx::Type;

const MODES: [(&str, Round); 4] = [
    ("rn", Round::NearestTiesToEven),
    ("rz", Round::TowardZero),
    ("rm", Round::TowardNegative),
    ("rp", Round::TowardPositive),
];

pub fn take_mode(it: &mut Instruction) -> Option<Round> {
    it.take_from(&MODES)
}

/// `.rni` and its kin.
pub fn take_integer_mode(it: &mut Instruction) -> Option<Round> {
    it.take_with(|word| MODES.iter().find(|mode| Some(mode.0) == word.strip_suffix('i')))
        .map(|mode| mode.1)
}

/// Exact.
#[inline]
pub fn widen(ty: Type, cell: u64) -> f64 {
    match ty {
        Type::F64 => double(cell),
        Type::F32 => single(cell).into(),
        Type::BF16 => single(cell << 16).into(),
        _ => double(convert::<Half, Double>(cell & ty.mask(), Round::NearestTiesToEven)),
    }
}

#[inline]
pub fn narrow(ty: Type, value: f64, mode: Round) -> u64 {
    match ty {
        Type::F64 => value.to_bits(),
        Type::F32 if mode == Round::NearestTiesToEven => (value as f32).to_bits().into(),
        Type::F32 => convert::<Double, Single>(value.to_bits(), mode),
        Type::BF16 => convert::<Double, BFloat>(value.to_bits(), mode),
        _ => convert::<Double, Half>(value.to_bits(), mode),
    }
}

pub fn from_integer(ty: Type, value: i128, mode: Round) -> u64 {
    if ty == Type::F64 {
        return Double::from_i128_r(value, mode).value.to_bits() as u64;
    }
    // Rounding to odd first keeps the second rounding right.
    let truncated = Double::from_i128_r(value, Round::TowardZero).value.to_bits() as u64;
    let is_inexact = double(truncated) as i128 != value;
    narrow(ty, double(truncated | u64::from(is_inexact)), mode)
}

/// Arithmetic that rounds toward zero or an infinity.
pub fn directed(name: &str, operands: usize, ty: Type, mode: Round) -> Option<Formula> {
    let operation = match ty {
        Type::F32 => operation::<Single>(name, operands)?,
        Type::F64 => operation::<Double>(name, operands)?,
        _ => return None,
    };
    let load = move |cell: u64| u128::from(cell & ty.mask());
    Some(Formula::rare(ty, move |a, b, c| operation([a, b, c].map(load), mode) as u64))
}

fn operation<F: Float>(name: &str, operands: usize) -> Option<fn([u128; 3], Round) -> u128> {
    Some(match (name, operands) {
        ("add", 2) => {
            |[a, b, _], mode| F::from_bits(a).add_r(F::from_bits(b), mode).value.to_bits()
        }
        ("sub", 2) => {
            |[a, b, _], mode| F::from_bits(a).sub_r(F::from_bits(b), mode).value.to_bits()
        }
        ("mul", 2) => {
            |[a, b, _], mode| F::from_bits(a).mul_r(F::from_bits(b), mode).value.to_bits()
        }
        ("div", 2) => {
            |[a, b, _], mode| F::from_bits(a).div_r(F::from_bits(b), mode).value.to_bits()
        }
        ("rcp", 1) => {
            |[a, ..], mode| F::from_u128(1).value.div_r(F::from_bits(a), mode).value.to_bits()
        }
        ("fma" | "mad", 3) => |bits, mode| {
            let [a, b, c] = bits.map(F::from_bits);
            a.mul_add_r(b, c, mode).value.to_bits()
        },
        ("sqrt", 1) => |[a, ..], mode| {
            square_root(if F::BITS == 32 { Type::F32 } else { Type::F64 }, a as u64, mode).into()
        },
        _ => return None,
    })
}

/// The nearest root, moved by one place if its square lies on the wrong side of the operand.
fn square_root(ty: Type, cell: u64, mode: Round) -> u64 {
    let value = widen(ty, cell);
    let nearest = narrow(ty, value.sqrt(), Round::NearestTiesToEven);
    // Scaled so that the difference cannot underflow.
    let scale = if value < 1.0 { 2f64.powi(200) } else { 1.0 };
    let root = widen(ty, nearest) * scale;
    let excess = root.mul_add(root, -value * scale * scale);
    match mode {
        Round::TowardPositive => nearest + u64::from(excess < 0.0),
        _ => nearest - u64::from(excess > 0.0),
    }
}

#[inline(never)]
fn convert<From: FloatConvert<To>, To: Float>(bits: u64, mode: Round) -> u64 {
    From::from_bits(bits.into()).convert_r(mode, &mut false).value.to_bits() as u64
}
