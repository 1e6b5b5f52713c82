//! Finds a loop's streams: arrays of which each iteration touches the next whole element.

use super::linear::{Linear, Linearizer};
use super::range::counter_at;
use super::surroundings::Surroundings;
use crate::analysis::{Definitions, Traits, Use};
use crate::clean::Copier;

use ompcc_ir::*;
use ompcc_source::Span;
use rustc_hash::FxHashSet;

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

/// One access of the body to memory that may be aliased, in the order of an iteration.
pub struct Touch {
    /// None for whatever a call does.
    pub address: Option<Operand>,
    size: u64,
    ty: Option<Type>,
    pub writes: bool,
    is_certain: bool,
    pub span: Span,
    /// Its stream, and its offset in the element.
    pub stream: Option<(usize, u64)>,
}

pub struct Streams<'a> {
    pub streams: Vec<Stream>,
    pub touches: Vec<Touch>,
    definitions: Definitions<'a>,
    dimension: &'a Dimension,
}

impl<'a> Streams<'a> {
    pub fn find(
        function: &Function,
        dimension: &'a Dimension,
        body: &'a Region,
        around: &Surroundings,
    ) -> Result<Self, Obstacle> {
        let mut found = Streams {
            streams: vec![],
            touches: vec![],
            definitions: Definitions::of(body),
            dimension,
        };
        let invariants = found.collect_touches(function, body, around)?;
        let linearizer = Linearizer {
            definitions: &found.definitions,
            dimension,
            is_invariant: &|operand| invariants.holds(operand),
        };
        let is_dense = |form: &Linear| form.stride != 0 && form.stride.abs() <= LARGEST_ELEMENT;
        // Each member works out from the addresses which iterations are its own, so all must have the same.
        let is_common =
            |form: &Linear| !form.terms.iter().any(|term| around.varies(dimension, term.0));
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

    fn collect_touches(
        &mut self,
        function: &Function,
        body: &Region,
        around: &Surroundings,
    ) -> Result<Invariants, Obstacle> {
        let flow = Flow::of(body);
        let ends: Vec<_> = flow
            .order
            .iter()
            .filter(|id| body.blocks[id.index()].exit.successors().next().is_none())
            .collect();
        let written = around.written_locals(body);
        let mut invariants = Invariants {
            variant: [self.dimension.index, self.dimension.counter].into_iter().collect(),
        };
        invariants.variant.extend(body.slots.iter().map(|slot| slot.address));
        for id in &flow.order {
            let block = &body.blocks[id.index()];
            if block.exit.successors().any(|next| flow.precedes(next, *id)) {
                return Err(Obstacle { span: block.exit_span, cause: Obstacle::INNER_LOOP });
            }
            let is_certain = ends.iter().all(|end| flow.dominates(*id, **end));
            for op in &block.ops {
                let is_steady = match op.kind {
                    OpKind::Load { address, access: Access::Plain, .. }
                        if around.is_unaliased(address) =>
                    {
                        around.pointers.local(address).is_none_or(|local| !written.contains(&local))
                    }
                    // Were another iteration to write it, the two would race.
                    OpKind::Load { access: Access::Plain, .. } => {
                        !self.touches.iter().any(|touch| touch.writes)
                    }
                    _ => op.is_pure(),
                };
                invariants.note(op, is_steady);
                self.add_touches(function, op, is_certain, around)?;
            }
        }
        Ok(invariants)
    }

    fn add_touches(
        &mut self,
        function: &Function,
        op: &Op,
        is_certain: bool,
        around: &Surroundings,
    ) -> Result<(), Obstacle> {
        let mut add = |address: Operand, size: Option<u64>, ty, writes| {
            if !around.is_unaliased(address) {
                let address = size.map(|_| address);
                self.touches.push(Touch {
                    address,
                    size: size.unwrap_or(0),
                    ty,
                    writes,
                    is_certain,
                    span: op.span,
                    stream: None,
                });
            }
        };
        let mut scalar =
            |address, ty: Type, writes| add(address, Some(ty.size()), Some(ty), writes);
        match (&op.kind, op.result) {
            (OpKind::Load { address, access: Access::Plain, .. }, Some(result)) => {
                scalar(*address, function.type_of(result), false)
            }
            (OpKind::Store { address, value, access: Access::Plain, .. }, _) => {
                scalar(*address, function.type_of(*value), true)
            }
            (OpKind::Copy { to, from, size, .. }, _) => {
                add(*from, size.as_int().map(|it| it as u64), None, false);
                add(*to, size.as_int().map(|it| it as u64), None, true);
            }
            _ if op.is_pure() => {}
            _ => {
                let usage = around.summaries.usage(op, &around.pointers);
                if usage
                    .traits
                    .intersects(Traits::USES_STATE | Traits::SYNCHRONIZES | Traits::WRITES)
                    || op.body().is_some()
                {
                    return Err(Obstacle {
                        span: op.span,
                        cause: "this asks about its thread, or has effects whose order may matter",
                    });
                }
                around.summaries.each_use(op, &mut |pointer, how| {
                    if how.intersects(Use::READ | Use::WRITE) {
                        add(pointer, None, None, how.contains(Use::WRITE));
                    }
                });
                if usage.traits.contains(Traits::READS) {
                    add(Operand::NULL, None, None, false);
                }
            }
        }
        Ok(())
    }

    /// Gathers the accesses that differ from `form` by a constant.
    fn add_stream(
        &mut self,
        form: &Linear,
        forms: &[Option<Linear>],
        first: usize,
    ) -> Result<(), Obstacle> {
        let obstacle = |index: usize, cause| Obstacle { span: self.touches[index].span, cause };
        let is_member = |other: &Linear| other.terms == form.terms && other.stride == form.stride;
        let members: Vec<_> = forms
            .iter()
            .enumerate()
            .filter_map(|(index, it)| {
                Some((index, it.as_ref().filter(|it| is_member(it))?.constant))
            })
            .collect();
        let certain = members.iter().filter(|(index, _)| self.touches[*index].is_certain);
        let &(anchor, start) = certain
            .min_by_key(|(_, constant)| *constant)
            .ok_or(obstacle(first, "this access is conditional"))?;
        let (mut touched, mut written) = (0u128, 0u128);
        for &(index, constant) in &members {
            let touch = &self.touches[index];
            if constant < start
                || i128::from(constant) - i128::from(start) + i128::from(touch.size)
                    > form.stride.into()
            {
                return Err(obstacle(
                    index,
                    "this reaches a neighbouring iteration's element, or the loop runs backwards",
                ));
            }
            let bytes =
                if touch.is_certain { ((1 << touch.size) - 1) << (constant - start) } else { 0 };
            (touched, written) = (touched | bytes, written | if touch.writes { bytes } else { 0 });
        }
        let has = |writes| members.iter().any(|(index, _)| self.touches[*index].writes == writes);
        let (is_loaded, is_stored, whole) = (has(false), has(true), (1 << form.stride) - 1);
        if touched != whole || is_stored && written != whole {
            return Err(obstacle(first, "not every iteration reads or writes all of this element"));
        }
        let anchor = self.touches[anchor].address.expect("it has a form");
        members.iter().for_each(|(index, constant)| {
            self.touches[*index].stream = Some((self.streams.len(), (constant - start) as u64))
        });
        let span = |writes: bool| {
            let mut touches = members.iter().map(|(index, _)| &self.touches[*index]);
            touches
                .find(|it| it.writes == writes && it.size == form.stride as u64)
                .map(|it| it.span)
        };
        let spans = [false, true].map(span);
        self.streams.push(Stream {
            spans,
            stride: form.stride as u64,
            anchor,
            is_loaded,
            is_stored,
            ty: self.touches[first].ty,
        });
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

struct Invariants {
    /// The values that may differ between iterations.
    variant: FxHashSet<Value>,
}

impl Invariants {
    fn holds(&self, operand: Operand) -> bool {
        operand.as_value().is_none_or(|value| !self.variant.contains(&value))
    }

    fn note(&mut self, op: &Op, mut is_invariant: bool) {
        op.each_operand(&mut |operand| is_invariant &= self.holds(operand));
        self.variant.extend(op.result.filter(|_| !is_invariant));
    }
}
