//! `cvt` (PTX ISA, section 9.7.9).

use rustc_apfloat::Round;

use super::float::{Finishes, double, round_to_integer, single};
use super::function::Decoder;
use super::instruction::{Decoding, Instruction, Problem};
use super::rounding::{self, narrow, widen};
use crate::formula::Formula;
use crate::program::Row;
use crate::ptx::Type;

#[derive(Clone, Copy)]
struct Conversion {
    to: Type,
    from: Type,
    mode: Round,
    integer_mode: Option<Round>,
    finishes: Finishes,
}

impl<'a> Decoder<'a, '_> {
    pub fn convert(&mut self, it: &mut Instruction<'a>) -> Decoding {
        let (to, from) = (it.take_type()?, it.take_type()?);
        let conversion = Conversion {
            to: to.element(),
            from,
            mode: rounding::take_mode(it).unwrap_or(Round::NearestTiesToEven),
            integer_mode: rounding::take_integer_mode(it),
            finishes: Finishes {
                flushes: it.take("ftz"),
                saturates: it.take("sat"),
                rectifies: it.take("relu"),
            },
        };
        let (result, operands) = it.operands.split_first().ok_or(Problem::Operands)?;
        let (sources, result) = (self.sources(operands, from)?, self.result(result)?);
        match (to.is_pair, from.is_pair, &sources[..]) {
            (false, false, &[source]) => self.convert_scalar(conversion, result, source),
            (true, false, &[upper, lower]) => {
                let halves = [self.temporary(), self.temporary()];
                self.convert_scalar(conversion, halves[0], lower);
                self.convert_scalar(conversion, halves[1], upper);
                self.compute(result, Formula::insert(conversion.to, to.bits), &halves);
            }
            _ => return Err(Problem::Unsupported),
        }
        Ok(())
    }

    fn convert_scalar(&mut self, conversion: Conversion, result: Row, source: Row) {
        let Conversion { to, from, mode, integer_mode, mut finishes } = conversion;
        let mut source = self.flush_if(finishes.flushes && from == Type::F32, from, source);
        if let Some(mode) = integer_mode.filter(|_| from.is_float())
            && (to.is_float() || mode != Round::TowardZero)
        {
            source = self.derive(round_to_integer(from, mode), &[source]);
        }
        let formula = match (to.is_float(), from.is_float()) {
            (true, true) => between_floats(to, from, mode),
            (true, false) => to_float(to, from, mode),
            (false, true) => truncate(to, from),
            (false, false) if finishes.saturates => {
                Formula::rare(from, move |a, _, _| to.saturate(from.integer(a)))
            }
            (false, false) => Formula::extract(if to.bits <= from.bits { to } else { from }, 0),
        };
        if to.is_float() {
            finishes.flushes &= to == Type::F32;
            self.compute_float(result, formula, &[source], to, finishes);
        } else {
            self.compute(result, formula, &[source]);
        }
    }
}

fn between_floats(to: Type, from: Type, mode: Round) -> Formula {
    match (to, from, mode) {
        _ if to == from => Formula::copy(),
        (Type::F64, Type::F32, _) => {
            Formula::common(from, |a, _, _| f64::from(single(a)).to_bits())
        }
        (Type::F32, Type::F64, Round::NearestTiesToEven) => {
            Formula::common(from, |a, _, _| (double(a) as f32).to_bits().into())
        }
        _ => Formula::rare(from, move |a, _, _| narrow(to, widen(from, a), mode)),
    }
}

fn to_float(to: Type, from: Type, mode: Round) -> Formula {
    let signed = move |cell| from.extend(cell) as i64;
    match (to, from, mode) {
        (Type::F32, Type::U64, Round::NearestTiesToEven) => {
            Formula::rare(from, |a, _, _| (a as f32).to_bits().into())
        }
        (Type::F64, Type::U64, Round::NearestTiesToEven) => {
            Formula::rare(from, |a, _, _| (a as f64).to_bits())
        }
        (Type::F32, _, Round::NearestTiesToEven) => {
            Formula::common(from, move |a, _, _| (signed(a) as f32).to_bits().into())
        }
        (Type::F64, _, Round::NearestTiesToEven) => {
            Formula::common(from, move |a, _, _| (signed(a) as f64).to_bits())
        }
        _ => Formula::rare(from, move |a, _, _| rounding::from_integer(to, from.integer(a), mode)),
    }
}

/// Saturates. A NaN gives zero, or the top bit alone if either type has 64 bits.
fn truncate(to: Type, from: Type) -> Formula {
    let not_a_number = if to.bits == 64 || from.bits == 64 { to.extend(to.top_bit()) } else { 0 };
    let (least, greatest) = (to.saturate(i128::MIN) as i64, to.saturate(i128::MAX) as i64);
    Formula::rare(from, move |a, _, _| match widen(from, a) {
        value if value.is_nan() => not_a_number,
        value if to == Type::U64 => value as u64,
        value => (value as i64).clamp(least, greatest) as u64,
    })
}
