//! Lists what one iteration of a loop does to memory, and which of its values no iteration changes.

use super::streams::Obstacle;
use super::surroundings::Surroundings;
use crate::analysis::{Traits, Use};
use ompcc_ir::*;
use ompcc_source::Span;
use rustc_hash::FxHashSet;

/// One access of the body to memory that may be aliased, in the order of an iteration.
pub struct Touch {
    /// None for whatever a call does.
    pub address: Option<Operand>,
    pub size: u64,
    pub ty: Option<Type>,
    pub writes: bool,
    /// Whether every iteration makes it.
    pub is_certain: bool,
    pub span: Span,
    /// Its stream, and its offset in the element.
    pub stream: Option<(usize, u64)>,
}

impl Touch {
    pub fn obstacle(&self, cause: &'static str) -> Obstacle {
        Obstacle { span: self.span, cause }
    }
}

pub fn collect(
    function: &Function,
    dimension: &Dimension,
    body: &Region,
    around: &Surroundings,
) -> Result<(Vec<Touch>, Invariants), Obstacle> {
    let flow = Flow::of(body);
    let is_end = |id: &&BlockId| body.blocks[id.index()].exit.successors().next().is_none();
    let ends: Vec<_> = flow.order.iter().filter(is_end).collect();
    let written = around.written_locals(body);
    let (mut touches, mut invariants) = (Vec::<Touch>::new(), Invariants::new(dimension, body));
    for id in &flow.order {
        let block = &body.blocks[id.index()];
        if flow.turns_back(body, *id) {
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
                    !touches.iter().any(|touch| touch.writes)
                }
                _ => op.is_pure(),
            };
            invariants.note(op, is_steady);
            touches.extend(touches_of(function, op, is_certain, around)?);
        }
    }
    Ok((touches, invariants))
}

fn touches_of(
    function: &Function,
    op: &Op,
    is_certain: bool,
    around: &Surroundings,
) -> Result<Vec<Touch>, Obstacle> {
    let mut touches = vec![];
    let mut add = |address: Operand, size: Option<u64>, ty, writes| {
        if !around.is_unaliased(address) {
            let (address, size) = (size.map(|_| address), size.unwrap_or(0));
            touches.push(Touch {
                address,
                size,
                ty,
                writes,
                is_certain,
                span: op.span,
                stream: None,
            });
        }
    };
    let mut scalar = |address, ty: Type, writes| add(address, Some(ty.size()), Some(ty), writes);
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
        _ => each_effect(op, around, &mut |pointer, writes| add(pointer, None, None, writes))?,
    }
    Ok(touches)
}

/// Visits each pointer through which a call or the like reads, and says whether it also writes.
fn each_effect(
    op: &Op,
    around: &Surroundings,
    visit: &mut dyn FnMut(Operand, bool),
) -> Result<(), Obstacle> {
    let traits = around.summaries.usage(op, &around.pointers).traits;
    if traits.intersects(Traits::USES_STATE | Traits::SYNCHRONIZES | Traits::WRITES)
        || op.body().is_some()
    {
        let cause = "this asks about its thread, or has effects whose order may matter";
        return Err(Obstacle { span: op.span, cause });
    }
    around.summaries.each_use(op, &mut |pointer, how| {
        if how.intersects(Use::READ | Use::WRITE) {
            visit(pointer, how.contains(Use::WRITE));
        }
    });
    if traits.contains(Traits::READS) {
        visit(Operand::NULL, false);
    }
    Ok(())
}

pub struct Invariants {
    /// The values that may differ between iterations.
    variant: FxHashSet<Value>,
}

impl Invariants {
    fn new(dimension: &Dimension, body: &Region) -> Invariants {
        let slots = body.slots.iter().map(|slot| slot.address);
        Invariants { variant: slots.chain([dimension.index, dimension.counter]).collect() }
    }

    pub fn holds(&self, operand: Operand) -> bool {
        operand.as_value().is_none_or(|value| !self.variant.contains(&value))
    }

    fn note(&mut self, op: &Op, mut is_invariant: bool) {
        op.each_operand(&mut |operand| is_invariant &= self.holds(operand));
        self.variant.extend(op.result.filter(|_| !is_invariant));
    }
}
