//! Comparison and selection (PTX ISA, section 9.7.6).

use rustc_apfloat::Round;

use super::float::{double, single};
use super::function::Decoder;
use super::instruction::{Decoding, Instruction, Problem};
use super::rounding::{narrow, widen};
use crate::formula::Formula;
use crate::program::{Fold, Row};
use crate::ptx::Type;

/// A comparison is the set of relations for which it holds.
const LESS: u8 = 1;
const EQUAL: u8 = 2;
const GREATER: u8 = 4;
const UNORDERED: u8 = 8;

const COMPARISONS: [(&str, u8); 18] = [
    ("eq", EQUAL),
    ("ne", LESS | GREATER),
    ("lt", LESS),
    ("le", LESS | EQUAL),
    ("gt", GREATER),
    ("ge", GREATER | EQUAL),
    ("lo", LESS),
    ("ls", LESS | EQUAL),
    ("hi", GREATER),
    ("hs", GREATER | EQUAL),
    ("equ", UNORDERED | EQUAL),
    ("neu", UNORDERED | LESS | GREATER),
    ("ltu", UNORDERED | LESS),
    ("leu", UNORDERED | LESS | EQUAL),
    ("gtu", UNORDERED | GREATER),
    ("geu", UNORDERED | GREATER | EQUAL),
    ("num", LESS | EQUAL | GREATER),
    ("nan", UNORDERED),
];

impl<'a> Decoder<'a, '_> {
    pub fn compare(&mut self, it: &mut Instruction<'a>) -> Decoding {
        let relations = it.take_from(&COMPARISONS).ok_or(Problem::Unsupported)?;
        let result_type = if it.name == "set" { it.take_type()? } else { Type::PREDICATE };
        let (written, flushes) = (it.take_type()?, it.take("ftz"));
        let (ty, fold) = (written.element(), it.take_from(&Fold::NAMES[3..]));
        let [results, a, b, other @ ..] = it.operands else { return Err(Problem::Operands) };
        let (a, b, other) =
            (self.source(a, ty)?, self.source(b, ty)?, self.sources(other, Type::PREDICATE)?);
        let results = self.result_pair(results)?;
        if other.len() != usize::from(fold.is_some()) || (written.is_pair && it.name == "set") {
            return Err(Problem::Unsupported);
        }
        let mut sources = [a, b].map(|source| self.flush_if(flushes, ty, source));
        if let (&[result], None, Type::PREDICATE) = (&results[..], fold, result_type) {
            self.compute(result, comparison(ty, relations), &sources);
            return Ok(());
        }
        let mut outcomes = vec![self.derive(comparison(ty, relations), &sources)];
        if written.is_pair {
            sources = [a, b].map(|source| self.derive(Formula::extract(ty, ty.bits), &[source]));
            sources = sources.map(|source| self.flush_if(flushes, ty, source));
        }
        outcomes.push(self.derive(
            comparison(ty, if written.is_pair { relations } else { !relations }),
            &sources,
        ));
        self.deliver(&results, &outcomes, fold.zip(other.first().copied()), result_type);
        Ok(())
    }

    /// Combines each outcome with another predicate, if any, and gives it the form of `ty`.
    fn deliver(&mut self, results: &[Row], outcomes: &[Row], other: Option<(Fold, Row)>, ty: Type) {
        let truth =
            if ty.is_float() { narrow(ty, 1.0, Round::NearestTiesToEven) } else { u64::MAX };
        let (fold, other) = other.unwrap_or((Fold::Or, self.constant(0)));
        let other = self.derive(Formula::copy(), &[other]);
        for (&result, &outcome) in results.iter().zip(outcomes) {
            let formula =
                Formula::rare(Type::PREDICATE, move |a, b, _| (fold.apply(ty, a, b) & 1) * truth);
            self.compute(result, formula, &[outcome, other]);
        }
    }

    pub fn select(&mut self, it: &mut Instruction<'a>) -> Decoding {
        let [result, a, b, condition] = it.operands()?;
        let ty = it.take_type()?;
        let condition = if it.name == "selp" {
            self.source(condition, Type::PREDICATE)?
        } else {
            let tested = it.take_type()?;
            let value = self.source(condition, tested)?;
            let value = self.flush_if(it.take("ftz"), tested, value);
            self.derive(comparison(tested, GREATER | EQUAL), &[value])
        };
        let sources = [self.source(a, ty)?, self.source(b, ty)?, condition];
        let result = self.result(result)?;
        self.compute(
            result,
            Formula::bitwise(|a, b, c| if c & 1 == 1 { a } else { b }).moving_bits(),
            &sources,
        );
        Ok(())
    }
}

fn comparison(ty: Type, relations: u8) -> Formula {
    let holds =
        [LESS, EQUAL, GREATER, UNORDERED].map(|relation| u64::from(relations & relation != 0));
    match ty {
        Type::F32 => Formula::common(ty, move |a, b, _| relate(holds, single(a), single(b))),
        Type::F64 => Formula::common(ty, move |a, b, _| relate(holds, double(a), double(b))),
        _ if ty.is_float() => {
            Formula::rare(ty, move |a, b, _| relate(holds, widen(ty, a), widen(ty, b)))
        }
        _ => Formula::common(ty, move |a, b, _| relate(holds, ty.rank(a), ty.rank(b))),
    }
}

/// Without branches, so that it vectorises.
#[inline(always)]
fn relate<T: PartialOrd>([less, equal, greater, unordered]: [u64; 4], a: T, b: T) -> u64 {
    let otherwise = if a == b { equal } else { unordered };
    let otherwise = if a > b { greater } else { otherwise };
    if a < b { less } else { otherwise }
}
