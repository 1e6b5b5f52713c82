//! Floating-point arithmetic (PTX ISA, sections 9.7.3 and 9.7.4).
//!
//! An `.approx` instruction gives the correctly rounded result here, which is within its bounds.

use std::num::FpCategory;

use rustc_apfloat::Round;

use super::function::Decoder;
use super::instruction::{Decoding, Instruction, Problem};
use super::rounding::{self, narrow, widen};
use crate::formula::Formula;
use crate::program::Row;
use crate::ptx::Type;

/// The formula that applies one expression to floats of any type.
macro_rules! of_any_float {
    ($ty:expr, $function:expr) => {
        match $ty {
            Type::F32 => of_single($function),
            Type::F64 => of_double($function),
            half => through_double(half, $function),
        }
    };
}

impl Decoder<'_, '_> {
    pub fn float(
        &mut self,
        it: &mut Instruction,
        ty: Type,
        result: Row,
        sources: &[Row],
    ) -> Decoding {
        let flushes = it.take("ftz");
        let mut sources: Vec<_> =
            sources.iter().map(|&it| self.flush_if(flushes, ty, it)).collect();
        it.take_any(&["approx", "full"]);
        let formula = match (it.name, sources.len()) {
            ("min" | "max", 2) => extreme(ty, it.name == "min", it.take("NaN")),
            ("min" | "max", 3) => {
                let (is_min, keeps_nan) = (it.name == "min", it.take("NaN"));
                sources[1] = self.derive(extreme(ty, is_min, keeps_nan), &sources[1..]);
                extreme(ty, is_min, keeps_nan)
            }
            ("testp", 1) => class_test(it, ty)?,
            (name, count) => match rounding::take_mode(it).unwrap_or(Round::NearestTiesToEven) {
                Round::NearestTiesToEven => {
                    nearest(name, count, ty).or_else(|| function(name, count, ty))
                }
                mode => rounding::directed(name, count, ty, mode),
            }
            .ok_or(Problem::Unsupported)?,
        };
        let finishes = Finishes { flushes, saturates: it.take("sat"), rectifies: it.take("relu") };
        self.compute_float(result, formula, &sources, ty, finishes);
        Ok(())
    }

    pub fn compute_float(
        &mut self,
        result: Row,
        formula: Formula,
        sources: &[Row],
        ty: Type,
        finishes: Finishes,
    ) {
        self.compute(result, formula, sources);
        if finishes.flushes {
            self.compute(result, flush(ty), &[result]);
        }
        if finishes.saturates {
            let clamp = through_double(ty, |a, _, _| if a > 0.0 { a.min(1.0) } else { 0.0 });
            self.compute(result, clamp, &[result]);
        }
        if finishes.rectifies {
            self.compute(
                result,
                through_double(ty, |a, _, _| if a <= 0.0 { 0.0 } else { a }),
                &[result],
            );
        }
    }

    pub fn flush_if(&mut self, flushes: bool, ty: Type, value: Row) -> Row {
        if flushes { self.derive(flush(ty), &[value]) } else { value }
    }
}

/// What `.ftz`, `.sat` and `.relu` ask to be done to a result.
#[derive(Clone, Copy)]
pub struct Finishes {
    pub flushes: bool,
    pub saturates: bool,
    pub rectifies: bool,
}

#[inline(always)]
pub fn single(cell: u64) -> f32 {
    f32::from_bits(cell as u32)
}

#[inline(always)]
pub fn double(cell: u64) -> f64 {
    f64::from_bits(cell)
}

/// Rounding twice does no harm, since a double has over twice the digits of any narrower type.
pub fn through_double(ty: Type, function: fn(f64, f64, f64) -> f64) -> Formula {
    Formula::rare(ty, move |a, b, c| {
        narrow(ty, function(widen(ty, a), widen(ty, b), widen(ty, c)), Round::NearestTiesToEven)
    })
}

fn of_single(function: impl Fn(f32, f32, f32) -> f32 + Copy + Send + Sync + 'static) -> Formula {
    Formula::common(Type::F32, move |a, b, c| {
        function(single(a), single(b), single(c)).to_bits().into()
    })
}

fn of_double(function: impl Fn(f64, f64, f64) -> f64 + Copy + Send + Sync + 'static) -> Formula {
    Formula::common(Type::F64, move |a, b, c| function(double(a), double(b), double(c)).to_bits())
}

pub fn round_to_integer(ty: Type, mode: Round) -> Formula {
    match mode {
        Round::TowardZero => of_any_float!(ty, |a, _, _| a.trunc()),
        Round::TowardNegative => of_any_float!(ty, |a, _, _| a.floor()),
        Round::TowardPositive => of_any_float!(ty, |a, _, _| a.ceil()),
        Round::NearestTiesToEven | Round::NearestTiesToAway => {
            of_any_float!(ty, |a, _, _| a.round_ties_even())
        }
    }
}

fn nearest(name: &str, operands: usize, ty: Type) -> Option<Formula> {
    let sign = ty.top_bit();
    Some(match (name, operands) {
        ("add", 2) => of_any_float!(ty, |a, b, _| a + b),
        ("sub", 2) => of_any_float!(ty, |a, b, _| a - b),
        ("mul", 2) => of_any_float!(ty, |a, b, _| a * b),
        ("div", 2) => of_any_float!(ty, |a, b, _| a / b),
        ("fma" | "mad", 3) => of_any_float!(ty, |a, b, c| a.mul_add(b, c)),
        ("rcp", 1) => of_any_float!(ty, |a, _, _| a.recip()),
        ("sqrt", 1) => of_any_float!(ty, |a, _, _| a.sqrt()),
        ("rsqrt", 1) if ty == Type::F32 => of_single(|a, _, _| f64::from(a).sqrt().recip() as f32),
        ("abs", 1) => Formula::common(ty, move |a, _, _| a & !sign),
        ("neg", 1) => Formula::common(ty, move |a, _, _| a ^ sign),
        ("copysign", 2) => Formula::common(ty, move |a, b, _| a & sign | b & !sign),
        _ => return None,
    })
}

pub fn function(name: &str, operands: usize, ty: Type) -> Option<Formula> {
    let function: fn(f64, f64, f64) -> f64 = match (name, operands) {
        ("rsqrt", 1) => |a, _, _| a.sqrt().recip(),
        ("sin", 1) => |a, _, _| a.sin(),
        ("cos", 1) => |a, _, _| a.cos(),
        ("lg2", 1) => |a, _, _| a.log2(),
        ("ex2", 1) => |a, _, _| a.exp2(),
        ("tanh", 1) => |a, _, _| a.tanh(),
        _ => return None,
    };
    Some(through_double(ty, function))
}

/// The bits of an infinity, which are all those of the exponent.
#[inline(always)]
pub fn exponent_mask(ty: Type) -> u64 {
    narrow(ty, f64::INFINITY, Round::NearestTiesToEven)
}

/// A number that sorts as the float does, with -0 just below +0.
#[inline(always)]
fn total_rank(ty: Type, cell: u64) -> i64 {
    let magnitude = (cell & ty.mask() >> 1) as i64;
    if cell & ty.top_bit() == 0 { magnitude } else { !magnitude }
}

fn extreme(ty: Type, is_min: bool, keeps_nan: bool) -> Formula {
    let (magnitude, infinity) = (ty.mask() >> 1, exponent_mask(ty));
    let is_nan = move |cell: u64| (cell & magnitude) as i64 > infinity as i64;
    Formula::common(ty, move |a, b, _| {
        let prefers_a = (total_rank(ty, a) < total_rank(ty, b)) == is_min;
        let ordered = if prefers_a { a } else { b };
        let unordered = if is_nan(a) == keeps_nan { a } else { b };
        if is_nan(a) | is_nan(b) { unordered } else { ordered }
    })
}

fn flush(ty: Type) -> Formula {
    let (exponent, sign) = (exponent_mask(ty), ty.top_bit());
    Formula::common(ty, move |a, _, _| if a & exponent == 0 { a & sign } else { a })
}

pub fn classify(ty: Type, cell: u64) -> FpCategory {
    if ty == Type::F32 { single(cell).classify() } else { double(cell).classify() }
}

fn class_test(it: &mut Instruction, ty: Type) -> Decoding<Formula> {
    use FpCategory::{Infinite, Nan, Normal, Subnormal, Zero};
    let classes: [(_, &[_]); 6] = [
        ("finite", &[Zero, Subnormal, Normal]),
        ("infinite", &[Infinite]),
        ("number", &[Zero, Subnormal, Normal, Infinite]),
        ("notanumber", &[Nan]),
        ("normal", &[Zero, Normal]),
        ("subnormal", &[Subnormal]),
    ];
    let accepted = it.take_from(&classes).ok_or(Problem::Unsupported)?;
    Ok(Formula::rare(ty, move |a, _, _| accepted.contains(&classify(ty, a)).into()))
}
