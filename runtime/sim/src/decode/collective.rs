//! Barriers, and operations among the lanes of a warp (PTX ISA, section 9.7.13).

use super::function::Decoder;
use super::instruction::{Decoding, Instruction, Problem};
use crate::program::{Barrier, Exchange, Fold, Operation, Poll, Row, Shuffle, Special};
use crate::ptx::Type;

const SHUFFLES: [(&str, Shuffle); 4] = [
    ("up", Shuffle::Up),
    ("down", Shuffle::Down),
    ("bfly", Shuffle::Butterfly),
    ("idx", Shuffle::Index),
];
const VOTES: [(&str, Poll); 3] = [("all", Poll::All), ("any", Poll::Any), ("uni", Poll::Uniform)];
const BARRIER_REDUCTIONS: [(&str, Poll); 3] =
    [("and", Poll::All), ("or", Poll::Any), ("popc", Poll::Count)];

impl<'a> Decoder<'a, '_> {
    pub fn barrier(&mut self, it: &mut Instruction<'a>) -> Decoding {
        if it.take("warp") {
            return self.exchange(it);
        }
        it.take("cta");
        let is_aligned = it.take("aligned") || it.name == "bar";
        let kind = it.take_any(&["sync", "arrive", "red"]).ok_or(Problem::Unsupported)?;
        let mut barrier = Barrier { is_aligned, waits: kind != "arrive", reduction: None };
        let (mut results, mut predicate, mut operands) =
            (Vec::new(), self.constant(0), it.operands);
        if kind == "red" {
            let [result, rest @ .., vote] = operands else { return Err(Problem::Operands) };
            barrier.reduction =
                Some(it.take_from(&BARRIER_REDUCTIONS).ok_or(Problem::Unsupported)?);
            it.take_type()?;
            (results, predicate, operands) =
                (vec![self.result(result)?], self.source(vote, Type::PREDICATE)?, rest);
        }
        let sources = match self.sources(operands, Type::U32)?[..] {
            [number] => [number, self.constant(0), predicate],
            [number, threads] => [number, threads, predicate],
            _ => return Err(Problem::Operands),
        };
        self.emit(Operation::Barrier(barrier), &results, &sources);
        Ok(())
    }

    pub fn exchange(&mut self, it: &mut Instruction<'a>) -> Decoding {
        let (exchange, inputs) = exchange(it).ok_or(Problem::Unsupported)?;
        let (members, operands) = it.operands.split_last().ok_or(Problem::Operands)?;
        let (results, operands) = match operands {
            [] if inputs == 0 => (Vec::new(), operands),
            [results, operands @ ..] if operands.len() == inputs => {
                (self.result_pair(results)?, operands)
            }
            _ => return Err(Problem::Operands),
        };
        let (members, sources) =
            (self.source(members, Type::U32)?, self.sources(operands, Type::U32)?);
        self.emit_exchange(exchange, &results, members, &sources);
        Ok(())
    }

    pub fn emit_exchange(
        &mut self,
        exchange: Exchange,
        results: &[Row],
        members: Row,
        sources: &[Row],
    ) {
        let mut sources = [&[members], sources].concat();
        sources.resize(4, self.constant(0));
        self.emit(Operation::Exchange(exchange), results, &sources);
    }

    pub fn active_mask(&mut self, it: &mut Instruction<'a>) -> Decoding {
        let [result] = it.operands()?;
        it.take_type()?;
        let result = self.result(result)?;
        self.emit(Operation::Read(Special::ActiveMask), &[result], &[]);
        Ok(())
    }
}

/// The operation, and how many inputs it has beside the member mask.
fn exchange(it: &mut Instruction) -> Option<(Exchange, usize)> {
    it.take_any(&["sync"])?;
    if it.name == "bar" {
        return Some((Exchange::Synchronise, 0));
    }
    let ty = it.take_type().ok().filter(|ty| !ty.is_float())?;
    let name = it.name;
    Some(match name {
        "shfl" => (Exchange::Shuffle(it.take_from(&SHUFFLES)?), 3),
        "vote" if it.take("ballot") => (Exchange::Ballot, 1),
        "vote" => (Exchange::Vote(it.take_from(&VOTES)?), 1),
        "match" => {
            (it.take_from(&[("any", Exchange::MatchAny(ty)), ("all", Exchange::MatchAll(ty))])?, 1)
        }
        "redux" => (Exchange::Reduce(it.take_from(&Fold::NAMES)?, ty), 1),
        _ => return None,
    })
}
