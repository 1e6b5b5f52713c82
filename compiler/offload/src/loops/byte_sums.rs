//! Sums over streams of bytes, which a widened loop does four bytes to an instruction.
//!
//! Integer addition can be regrouped freely, so long as nothing else in the body sees the sum.

use super::{Surroundings, streams::Streams};
use crate::analysis::Definitions;
use ompcc_ir::*;
use ompcc_source::Span;

const ONES: i64 = 0x0101_0101;

pub struct ByteSum {
    /// The local that it adds to.
    pub total: Operand,
    ty: Type,
    term: Term,
    span: Span,
}

/// What one iteration adds.
#[derive(Clone, Copy)]
enum Term {
    /// A byte, or the product of two.
    Product(Byte, Option<Byte>),
    /// 1 if the byte, extended to the type of `other`, equals it; with `equal` false, if it does not.
    Match { byte: Byte, other: Operand, equal: bool },
}

#[derive(Clone, Copy)]
struct Byte {
    stream: usize,
    sign: Sign,
}

pub fn find(
    function: &Function,
    body: &Region,
    found: &Streams,
    around: &Surroundings,
) -> Vec<ByteSum> {
    let finder =
        Finder { function, body, flow: Flow::of(body), definitions: Definitions::of(body), found };
    let mut sums = vec![];
    for (block, id) in body.blocks.iter().zip(0..) {
        for op in &block.ops {
            if let OpKind::Store { address, value, access: Access::Plain, .. } = op.kind
                && around.is_unaliased(address)
                && finder.is_only_updated(address, around)
            {
                sums.extend(finder.sum(address, value, BlockId(id)));
            }
        }
    }
    sums
}

struct Finder<'a> {
    function: &'a Function,
    body: &'a Region,
    flow: Flow,
    definitions: Definitions<'a>,
    found: &'a Streams<'a>,
}

impl Finder<'_> {
    fn uses(&self, wanted: impl Fn(Operand) -> bool) -> usize {
        let mut count = 0;
        self.body.each_operand(&mut |operand| count += usize::from(wanted(operand)));
        count
    }

    /// Whether the body's only use of this outer local is one load and one store.
    fn is_only_updated(&self, address: Operand, around: &Surroundings) -> bool {
        let root = around.pointers.root(address);
        !self.is_from_body(address)
            && self.uses(|operand| around.pointers.root(operand) == root) == 2
    }

    fn is_from_body(&self, operand: Operand) -> bool {
        self.definitions.get(operand).is_some()
            || self.body.slots.iter().any(|slot| operand == slot.address.into())
    }

    fn kind(&self, operand: Operand) -> Option<&OpKind> {
        self.definitions.get(operand).map(|op| &op.kind)
    }

    fn sum(&self, total: Operand, stored: Operand, block: BlockId) -> Option<ByteSum> {
        let (ty, &OpKind::Binary(BinaryOp::Add, a, b)) =
            (self.function.type_of(stored), self.kind(stored)?)
        else {
            return None;
        };
        let is_old = |value| matches!(self.kind(value), Some(OpKind::Load { address, access: Access::Plain, .. }) if *address == total);
        let (old, amount) = [(a, b), (b, a)].into_iter().find(|(old, _)| is_old(*old))?;
        if !matches!(ty, Type::I32 | Type::I64)
            || self.uses(|operand| operand == old || operand == stored) != 2
        {
            return None;
        }
        let term = if self.is_certain(block) {
            self.term(amount)?
        } else {
            self.guarding_test(block).filter(|_| amount.as_int() == Some(1))?
        };
        Some(ByteSum { total, ty, term, span: self.definitions.get(stored)?.span })
    }

    fn is_certain(&self, block: BlockId) -> bool {
        let mut ends = self
            .flow
            .order
            .iter()
            .filter(|id| self.body.blocks[id.index()].exit.successors().next().is_none());
        ends.all(|end| self.flow.dominates(block, *end))
    }

    /// For `if (byte == other) total++`.
    fn guarding_test(&self, block: BlockId) -> Option<Term> {
        let [before] = self.flow.predecessors[block.index()][..] else { return None };
        let Exit::Branch { condition, then, .. } = self.body.blocks[before.index()].exit else {
            return None;
        };
        self.test(condition, then == block).filter(|_| self.is_certain(before))
    }

    fn term(&self, amount: Operand) -> Option<Term> {
        if let Some(byte) = self.byte(amount) {
            return Some(Term::Product(byte, None));
        }
        match *self.kind(amount)? {
            OpKind::Cast(Cast::ZeroExtend, test) if self.function.type_of(test) == Type::Bool => {
                self.test(test, true)
            }
            // Every term fits an `int` with its sign.
            OpKind::Cast(Cast::SignExtend, narrow)
                if self.function.type_of(narrow) == Type::I32 =>
            {
                self.term(narrow)
            }
            OpKind::Binary(BinaryOp::Multiply, a, b) => {
                let (a, b) = (self.byte(a)?, self.byte(b)?);
                (a.sign == b.sign).then_some(Term::Product(a, Some(b)))
            }
            _ => None,
        }
    }

    fn test(&self, condition: Operand, holds: bool) -> Option<Term> {
        let &OpKind::Compare(comparison @ (Comparison::Equal | Comparison::NotEqual), a, b) =
            self.kind(condition)?
        else {
            return None;
        };
        let (byte, other) = [(a, b), (b, a)]
            .into_iter()
            .find_map(|(byte, other)| Some((self.byte(byte)?, other)))?;
        self.found.is_steady(other).then_some(Term::Match {
            byte,
            other,
            equal: (comparison == Comparison::Equal) == holds,
        })
    }

    /// An element of a stream that the loop only reads, extended in one step.
    fn byte(&self, operand: Operand) -> Option<Byte> {
        let (sign, narrow) = match *self.kind(operand)? {
            OpKind::Cast(Cast::SignExtend, narrow) => (Sign::Signed, narrow),
            OpKind::Cast(Cast::ZeroExtend, narrow) => (Sign::Unsigned, narrow),
            _ => return None,
        };
        let &OpKind::Load { address, access: Access::Plain, .. } = self.kind(narrow)? else {
            return None;
        };
        let (stream, _) =
            self.found.touches.iter().find(|touch| touch.address == Some(address))?.stream?;
        let of_bytes = &self.found.streams[stream];
        (of_bytes.stride == 1 && !of_bytes.is_stored && self.function.type_of(operand).size() >= 4)
            .then_some(Byte { stream, sign })
    }
}

impl ByteSum {
    /// Adds the terms of `count` iterations, whose bytes are in one slot for each stream.
    pub fn add(&self, builder: &mut Builder, found: &Streams, slots: &[Operand], count: u64) {
        let word = |builder: &mut Builder, byte: Byte, offset| {
            let address = builder.offset_bytes(slots[byte.stream], offset);
            builder.load(Type::I32, address)
        };
        let around = std::mem::replace(&mut builder.span, self.span);
        let offsets = (0..count).step_by(4);
        let amount = match self.term {
            Term::Product(a, b) => offsets.fold(Operand::i32(0), |sum, offset| {
                let factors = [
                    word(builder, a, offset),
                    b.map_or(Operand::int(Type::I32, ONES), |b| word(builder, b, offset)),
                ];
                dot(builder, a.sign, factors, sum)
            }),
            Term::Match { byte, other, equal } => {
                let words: Vec<_> = offsets.map(|offset| word(builder, byte, offset)).collect();
                let other = found.steady_value(builder, other);
                let differing = count_differing(builder, &words, byte.sign, other);
                if equal {
                    builder.binary(BinaryOp::Subtract, Operand::i32(count as i32), differing)
                } else {
                    differing
                }
            }
        };
        let (old, amount) =
            (builder.load(self.ty, self.total), builder.resize(amount, Sign::Signed, self.ty));
        let new = builder.binary(BinaryOp::Add, old, amount);
        builder.store(self.total, new);
        builder.span = around;
    }
}

fn dot(builder: &mut Builder, sign: Sign, [a, b]: [Operand; 2], sum: Operand) -> Operand {
    builder.intrinsic(
        Type::I32,
        if sign == Sign::Signed { Intrinsic::DotSignedBytes } else { Intrinsic::DotBytes },
        &[a, b, sum],
    )
}

fn count_differing(
    builder: &mut Builder,
    words: &[Operand],
    sign: Sign,
    other: Operand,
) -> Operand {
    let repeated = |byte: i64| Operand::int(Type::I32, byte * ONES);
    let low = builder.cast(Cast::Truncate, other, Type::I8);
    let pattern = builder.cast(Cast::ZeroExtend, low, Type::I32);
    let pattern = builder.binary(BinaryOp::Multiply, pattern, repeated(1));
    let top_bits = words.iter().fold(Operand::i32(0), |sum, word| {
        // Adding 0x7f carries into a byte's top bit exactly if one of its low bits is set.
        let difference = builder.binary(BinaryOp::Xor, *word, pattern);
        let low_bits = builder.binary(BinaryOp::And, difference, repeated(0x7f));
        let carried = builder.binary(BinaryOp::Add, low_bits, repeated(0x7f));
        let any_bit = builder.binary(BinaryOp::Or, carried, difference);
        let flags = builder.binary(BinaryOp::And, any_bit, repeated(0x80));
        dot(builder, Sign::Unsigned, [flags, repeated(1)], sum)
    });
    let differing = builder.binary(BinaryOp::ShiftRightUnsigned, top_bits, Operand::i32(7));
    let as_byte = builder.resize(low, sign, builder.type_of(other));
    let is_a_byte = builder.compare(Comparison::Equal, as_byte, other);
    builder.select(is_a_byte, differing, Operand::i32(4 * words.len() as i32))
}
