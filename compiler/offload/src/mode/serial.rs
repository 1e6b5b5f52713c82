//! A kernel's serial code: what stands outside its parallel regions.

use crate::analysis::{Pointers, Summaries, Usage, Use, is_parallel, reaches_end_quietly};
use indexmap::IndexMap;
use ompcc_ir::*;

pub struct Serial<'a> {
    pub pointers: Pointers,
    pub steps: Vec<Step<'a>>,
    pub slots: IndexMap<Value, Slot>,
    /// What decides the path through the serial code.
    pub control: Vec<Operand>,
}

pub struct Step<'a> {
    pub op: &'a Op,
    pub usage: Usage,
    /// Whether all of a team's threads must run it.
    pub is_collective: bool,
    /// Whether the team has nothing left to do after it, but for the teams reduction.
    pub is_last: bool,
}

impl Step<'_> {
    pub fn has_side_effects(&self) -> bool {
        has_side_effects(self.op, &self.usage)
    }
}

pub fn has_side_effects(op: &Op, usage: &Usage) -> bool {
    usage.beyond(|_| true).contains(Use::WRITE) || op.construct() == Some(&Construct::Exclusive)
}

/// Whether `op` holds serial code that all threads go through, because parallel regions lie within.
pub fn holds_serial_code(op: &Op) -> bool {
    match (op.construct(), op.body()) {
        (Some(Construct::Teams | Construct::Reduction { .. }), _) => true,
        (Some(Construct::Loop(_)), Some(body)) => body.find_op(&is_parallel).is_some(),
        _ => false,
    }
}

pub fn is_teams_combine(op: &Op) -> bool {
    matches!(op.construct(), Some(Construct::Combine { among: Group::Teams, .. }))
}

pub fn is_collective(op: &Op) -> bool {
    is_parallel(op) || is_teams_combine(op)
}

/// The reduction that ends a parallel region. Its result goes to the main thread and to no other.
pub fn closing_reduction(parallel: &Op) -> Option<(&Op, &[PrivateCopy])> {
    let op = crate::analysis::final_op(parallel.body().filter(|_| is_parallel(parallel))?)?;
    if let Some(Construct::Combine { copies, .. }) = op.construct() {
        Some((op, copies))
    } else {
        None
    }
}

impl<'a> Serial<'a> {
    pub fn of(kernel: &'a Function, summaries: &Summaries) -> Serial<'a> {
        let mut serial = Serial {
            pointers: Pointers::of(kernel),
            steps: vec![],
            slots: IndexMap::new(),
            control: vec![],
        };
        serial.add(&kernel.body, summaries, true);
        serial
    }

    fn add(&mut self, region: &'a Region, summaries: &Summaries, ends_team: bool) {
        self.slots.extend(region.slots.iter().map(|slot| (slot.address, *slot)));
        for (block, id) in region.blocks.iter().zip(0..) {
            self.control.extend(block.exit.operand());
            for (index, op) in block.ops.iter().enumerate() {
                let is_last = ends_team
                    && op.body().is_some()
                    && reaches_end_quietly(region, BlockId(id), index, &is_teams_combine);
                match op.body() {
                    Some(body) if holds_serial_code(op) => {
                        op.each_operand(&mut |operand| self.control.push(operand));
                        self.add(
                            body,
                            summaries,
                            is_last && !matches!(op.construct(), Some(Construct::Loop(_))),
                        );
                    }
                    _ => self.steps.push(Step {
                        op,
                        usage: summaries.usage(op, &self.pointers),
                        is_collective: is_collective(op),
                        is_last,
                    }),
                }
            }
        }
    }
}
