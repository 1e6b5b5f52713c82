//! Finds a loop's streams: arrays of which each iteration touches the next whole element.

use super::linear::{Linear, Linearizer};
use super::range::counter_at;
use super::surroundings::Surroundings;
use super::touches::{self, Touch};
use crate::analysis::Definitions;
use crate::clean::Copier;
use ompcc_ir::*;
use ompcc_source::Span;

/// Beyond this stride, lanes do not share memory transactions anyway.
const LARGEST_ELEMENT: i64 = 64;

/// Why a loop's accesses cannot be rearranged.
pub struct Obstacle {
    pub span: Span,
    pub cause: &'static str,
}

impl Obstacle {
    pub const INNER_LOOP: &str = "its body has a loop of its own";
}

pub struct Stream {
    /// The size of an element, in bytes.
    pub stride: u64,
    /// The element's address, as every iteration computes it.
    anchor: Operand,
    pub is_loaded: bool,
    pub is_stored: bool,
    /// Of the first access, if it is a scalar.
    pub ty: Option<Type>,
    /// Of its first read and its first write of a whole element, which the wide accesses stand for.
    pub spans: [Option<Span>; 2],
}

pub struct Streams<'a> {
    pub streams: Vec<Stream>,
    pub touches: Vec<Touch>,
    definitions: Definitions<'a>,
    pub dimension: &'a Dimension,
}

impl<'a> Streams<'a> {
    /// Along the last of `dimensions`. The members that run it agree on the other counters.
    pub fn find(
        function: &Function,
        dimensions: &'a [Dimension],
        body: &'a Region,
        around: &Surroundings,
    ) -> Result<Self, Obstacle> {
        let dimension = dimensions.last().expect("a loop has a dimension");
        let (touches, invariants) = touches::collect(function, dimension, body, around)?;
        let mut found =
            Streams { streams: vec![], touches, definitions: Definitions::of(body), dimension };
        let linearizer = Linearizer {
            definitions: &found.definitions,
            dimension,
            is_invariant: &|operand| invariants.holds(operand),
        };
        let is_dense = |form: &Linear| form.stride != 0 && form.stride.abs() <= LARGEST_ELEMENT;
        // Each member works out from the addresses which iterations are its own, so all must have the same.
        let agrees_on = around.agreement(dimensions, body);
        let is_common = |form: &Linear| form.terms.iter().all(|term| agrees_on(term.0));
        let forms: Vec<_> = found
            .touches
            .iter()
            .map(|touch| linearizer.address(touch.address?).filter(is_dense).filter(is_common))
            .collect();
        for (index, form) in forms.iter().enumerate() {
            if let (Some(form), None) = (form, found.touches[index].stream) {
                found.add_stream(form, &forms, index)?;
            }
        }
        Ok(found)
    }

    /// Gathers the accesses that differ from `form` by a constant.
    fn add_stream(
        &mut self,
        form: &Linear,
        forms: &[Option<Linear>],
        first: usize,
    ) -> Result<(), Obstacle> {
        let is_member = |other: &&Linear| other.terms == form.terms && other.stride == form.stride;
        let member = |(index, form): (usize, &Option<Linear>)| {
            Some((index, form.as_ref().filter(is_member)?.constant))
        };
        let members: Vec<_> = forms.iter().enumerate().filter_map(member).collect();
        let certain = members.iter().filter(|(index, _)| self.touches[*index].is_certain);
        let &(anchor, start) = certain
            .min_by_key(|(_, constant)| *constant)
            .ok_or(self.touches[first].obstacle("this access is conditional"))?;
        self.expect_whole_element(&members, start, form.stride)?;

        for (index, constant) in &members {
            self.touches[*index].stream = Some((self.streams.len(), (constant - start) as u64));
        }
        let stride = form.stride as u64;
        let those_that = |writes| {
            members
                .iter()
                .map(|(index, _)| &self.touches[*index])
                .filter(move |it| it.writes == writes)
        };
        let span = |writes| those_that(writes).find(|it| it.size == stride).map(|it| it.span);
        self.streams.push(Stream {
            stride,
            anchor: self.touches[anchor].address.expect("it has a form"),
            is_loaded: those_that(false).next().is_some(),
            is_stored: those_that(true).next().is_some(),
            ty: self.touches[first].ty,
            spans: [false, true].map(span),
        });
        Ok(())
    }

    /// `members` are touches with their constant offsets, which must cover the element at `start` exactly.
    fn expect_whole_element(
        &self,
        members: &[(usize, i64)],
        start: i64,
        stride: i64,
    ) -> Result<(), Obstacle> {
        let (mut touched, mut written, mut is_stored) = (0u128, 0u128, false);
        for &(index, constant) in members {
            let (touch, offset) = (&self.touches[index], i128::from(constant) - i128::from(start));
            if offset < 0 || offset + i128::from(touch.size) > stride.into() {
                return Err(touch.obstacle(
                    "this reaches a neighbouring iteration's element, or the loop runs backwards",
                ));
            }
            let bytes = if touch.is_certain { ((1 << touch.size) - 1) << offset } else { 0 };
            touched |= bytes;
            written |= if touch.writes { bytes } else { 0 };
            is_stored |= touch.writes;
        }
        let whole = (1 << stride) - 1;
        if touched != whole || is_stored && written != whole {
            let first = &self.touches[members[0].0];
            return Err(first.obstacle("not every iteration reads or writes all of this element"));
        }
        Ok(())
    }

    /// The address of each stream's first element. The loop must have an iteration.
    pub fn bases(&self, builder: &mut Builder) -> Vec<Operand> {
        let first = Operand::int(builder.type_of(self.dimension.start), 0);
        let mut copier = Copier::default();
        copier.bind(self.dimension.index, first);
        copier.bind(self.dimension.counter, counter_at(builder, self.dimension, first));
        self.streams
            .iter()
            .map(|stream| self.evaluate(builder, &mut copier, stream.anchor))
            .collect()
    }

    /// Whether `operand` comes from outside the loop, by conversions at most.
    pub fn is_steady(&self, operand: Operand) -> bool {
        match self.definitions.get(operand).map(|op| &op.kind) {
            Some(OpKind::Cast(_, from)) => self.is_steady(*from),
            Some(_) => false,
            None => ![self.dimension.index, self.dimension.counter]
                .map(Operand::from)
                .contains(&operand),
        }
    }

    /// Computes, outside the body, an operand that [`Streams::is_steady`] accepts.
    pub fn steady_value(&self, builder: &mut Builder, operand: Operand) -> Operand {
        self.evaluate(builder, &mut Copier::default(), operand)
    }

    fn evaluate(&self, builder: &mut Builder, copier: &mut Copier, operand: Operand) -> Operand {
        let (None, Some(op), Some(value)) =
            (copier.get(operand), self.definitions.get(operand), operand.as_value())
        else {
            return copier.get(operand).unwrap_or(operand);
        };
        let mut op = op.clone();
        op.each_operand_mut(&mut |operand| *operand = self.evaluate(builder, copier, *operand));
        let result = builder.value_with(builder.type_of(operand), op.kind, op.latitude);
        copier.bind(value, result);
        result
    }

    /// Whether the two streams of each pair have no byte in common over `count` iterations, as a `Bool`.
    pub fn are_apart(
        &self,
        builder: &mut Builder,
        bases: &[Operand],
        pairs: &[(usize, usize)],
        count: Operand,
    ) -> Operand {
        pairs.iter().fold(Operand::bool(true), |all, &(a, b)| {
            let [a_is_first, b_is_first] = [(a, b), (b, a)].map(|(first, second)| {
                let end = builder.offset(bases[first], count, self.streams[first].stride);
                builder.compare(Comparison::LessOrEqualUnsigned, end, bases[second])
            });
            let apart = builder.binary(BinaryOp::Or, a_is_first, b_is_first);
            builder.binary(BinaryOp::And, all, apart)
        })
    }
}
