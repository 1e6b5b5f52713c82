//! Runs one step under the checker's eye.

use super::LaunchState;
use crate::machine::Outcome;
use crate::machine::executor::{Executor, Flow};
use crate::machine::lanes;
use crate::program::{Operation, Service, Step};

impl<'a> Executor<'a> {
    /// While nothing is undefined, formulas need no watching.
    pub fn watches_formulas(&self) -> bool {
        !self.warp.check.taints.is_empty()
    }

    pub fn checked_step(&mut self, launch: &LaunchState, step: &Step) -> Outcome<Flow> {
        match &step.operation {
            Operation::Load(access)
            | Operation::Store(access)
            | Operation::Atomic(access, _)
            | Operation::WideAtomic(access) => {
                return self.checked_access(launch, access, step);
            }
            Operation::Marker(marker) => {
                return self.follow_marker(launch, *marker, step).map(|()| Flow::Next);
            }
            Operation::Call | Operation::Return if self.watches_formulas() => {
                return self.cross_frames(step);
            }
            Operation::Service(Service::Malloc) => return self.watch_malloc(launch, step),
            Operation::Compute(formula) => {
                self.taint_formula(formula, step);
                return self.plain_step(step);
            }
            Operation::Branch { .. } => self.require_defined(step.sources[0], 1),
            Operation::Switch { .. } => self.require_defined(step.sources[0], u32::MAX.into()),
            Operation::Fence(ordering, scope) => {
                self.warp.check.order.fence(
                    self.lanes.mask,
                    *ordering,
                    *scope,
                    self.program.is_lock_step,
                );
            }
            Operation::RestoreStack => {
                let tops = self.warp.registers.row(self.program, self.frame.start, step.sources[0]);
                for (top, lanes) in lanes::group_by(self.lanes.mask, |lane| tops[lane]) {
                    self.warp.check.objects.remove_if(lanes, |object| object.start >= top);
                }
            }
            _ => {}
        }
        if self.watches_formulas() {
            step.results.iter().for_each(|&result| self.wipe_taint(result));
        }
        self.plain_step(step)
    }

    fn cross_frames(&mut self, step: &Step) -> Outcome<Flow> {
        let before = self.frame;
        let flow = self.plain_step(step)?;
        let (after, here) = (self.frame, self.path.pc as usize);
        if after.depth > before.depth {
            let callee = &self.program.functions[self.program.origins[here].function as usize];
            for (position, &argument) in (callee.result_rows..).zip(&step.sources[1..]) {
                self.pass_taint(
                    (after.start, self.warp.registers.nth_row(position)),
                    (before.start, argument),
                );
            }
        } else if after.depth < before.depth {
            for (position, &result) in self.program.steps[here].results.iter().enumerate() {
                self.pass_taint(
                    (after.start, result),
                    (before.start, self.warp.registers.nth_row(position)),
                );
            }
            self.warp
                .check
                .taints
                .wipe_from(before.start >> self.program.warp_size.ilog2(), self.lanes.mask);
        }
        Ok(flow)
    }

    /// Whoever had the memory before is no rival of its new owner.
    fn watch_malloc(&mut self, launch: &LaunchState, step: &Step) -> Outcome<Flow> {
        let sizes = self.row(step.sources[0]).to_vec();
        let flow = self.plain_step(step)?;
        for lane in lanes::each(self.lanes.mask).filter(|&lane| self.workspace.values[lane] != 0) {
            launch.checker.pages.renew(self.workspace.values[lane], sizes[lane]);
        }
        step.results.iter().for_each(|&result| self.wipe_taint(result));
        Ok(flow)
    }
}
