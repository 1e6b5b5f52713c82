//! Decides, for a kernel whose serial code runs in every thread, where each local lives.
//!
//! A local is *shared*, with one copy for the team, or *replicated*, with one in each thread. Of a
//! replicated one, only the main thread's copy is kept right unless all threads *demand* its value.

use super::serial::{Serial, Step, closing_reduction};
use crate::analysis::{Root, Use, is_parallel};
use ompcc_ir::*;
use rustc_hash::FxHashSet;

/// A larger local that a parallel region uses is better shared than copied into every thread.
const LARGEST_REPLICA: u64 = 64;

#[derive(Default)]
pub struct Demand {
    /// The values that every thread needs, and the slots whose contents it does.
    values: FxHashSet<Value>,
    /// Replicated slots that a reduction changes in the main thread, and that others go on to read.
    pub stale_after_reduction: FxHashSet<Value>,
    /// Unoptimised code computes everything everywhere.
    everything: bool,
}

impl Demand {
    pub fn has(&self, value: Value) -> bool {
        self.everything || self.values.contains(&value)
    }

    /// Whether every thread must run an operation that has no side effects and writes these locals.
    pub fn needs(&self, op: &Op, mut written: impl Iterator<Item = Value>) -> bool {
        self.everything
            || op.result.is_some_and(|result| self.has(result))
            || written.any(|local| self.has(local))
    }

    fn add_operands(&mut self, op: &Op) {
        let mut add = |operand: Operand| self.values.extend(operand.as_value());
        op.each_operand(&mut add);
        op.body().into_iter().for_each(|body| body.each_operand(&mut add));
    }
}

/// Whether the kernel is one parallel region, with nothing around it that needs a guard or sharing.
pub fn is_one_parallel_region(serial: &Serial) -> bool {
    let mut regions = serial.steps.iter().filter(|step| is_parallel(step.op));
    matches!((regions.next(), regions.next()), (Some(region), None) if region.is_last)
        && serial.steps.iter().all(|step| step.is_collective || !step.has_side_effects())
        && changed_by_other_threads(serial).is_empty()
}

/// The slots that must become shared, and, if there are none, what the threads demand.
pub fn classify(serial: &Serial, optimize: bool) -> (FxHashSet<Value>, Demand) {
    let mut shared = changed_by_other_threads(serial);
    let mut demand = if optimize {
        find_demand(serial)
    } else {
        Demand { everything: true, ..Demand::default() }
    };
    for step in &serial.steps {
        if is_parallel(step.op) {
            for slot in step.usage.locals(Use::all()).filter_map(|local| serial.slots.get(&local)) {
                let how = step.usage.of(Root::Local(slot.address));
                let is_folded_midway = how.contains(Use::FOLD) && !step.is_last;
                if slot.size > LARGEST_REPLICA && (how.contains(Use::READ) || is_folded_midway)
                    || !optimize && slot.name.is_some()
                {
                    shared.insert(slot.address);
                } else if is_folded_midway && demand.has(slot.address) {
                    demand.stale_after_reduction.insert(slot.address);
                }
            }
        } else if !step.is_collective && step.has_side_effects() {
            shared.extend(
                written(step)
                    .filter(|local| serial.slots.contains_key(local) && demand.has(*local)),
            );
        }
    }
    (shared, demand)
}

fn written<'a>(step: &'a Step) -> impl Iterator<Item = Value> + 'a {
    step.usage.locals(Use::WRITE | Use::FOLD)
}

fn changed_by_other_threads(serial: &Serial) -> FxHashSet<Value> {
    let mut changed = FxHashSet::default();
    for step in &serial.steps {
        changed.extend(step.usage.locals(Use::ESCAPE));
        let Some(body) = step.op.body().filter(|_| is_parallel(step.op)) else { continue };
        changed.extend(step.usage.locals(Use::WRITE));
        let closing = closing_reduction(step.op).map(|(op, _)| op);
        body.each_op(&mut |op| {
            if let Some(Construct::Combine { copies, .. }) = op.construct()
                && closing.is_none_or(|closing| !std::ptr::eq(op, closing))
            {
                changed
                    .extend(copies.iter().filter_map(|copy| serial.pointers.local(copy.original)));
            }
        });
    }
    changed.retain(|local| serial.slots.contains_key(local));
    changed
}

fn find_demand(serial: &Serial) -> Demand {
    let mut demand = Demand {
        values: serial.control.iter().filter_map(|it| it.as_value()).collect(),
        ..Demand::default()
    };
    serial
        .steps
        .iter()
        .filter(|step| is_parallel(step.op))
        .for_each(|step| demand_of_region(&mut demand, step.op));
    let mut waiting: Vec<_> = serial
        .steps
        .iter()
        .rev()
        .filter(|step| !step.is_collective && !step.has_side_effects())
        .collect();
    loop {
        let count = waiting.len();
        waiting.retain(|step| {
            let needed = demand.needs(step.op, written(step));
            if needed {
                demand.add_operands(step.op);
            }
            !needed
        });
        if waiting.len() == count {
            return demand;
        }
    }
}

/// A region needs all that it names, but for the originals that only its closing reduction touches.
fn demand_of_region(demand: &mut Demand, parallel: &Op) {
    let closing = closing_reduction(parallel);
    let mut add = |operand: Operand| demand.values.extend(operand.as_value());
    parallel.each_operand(&mut add);
    let Some(body) = parallel.body() else { return };
    body.each_region(&mut |region| {
        region.blocks.iter().filter_map(|block| block.exit.operand()).for_each(&mut add)
    });
    body.each_op(&mut |op| {
        if closing.is_none_or(|(closing, _)| !std::ptr::eq(op, closing)) {
            op.each_operand(&mut add);
        }
    });
}
