//! Loads, stores and atomics.

use std::sync::Mutex;

use super::Outcome;
use super::executor::{Executor, Flow};
use super::lanes;
use super::locate::{GLOBAL, SHARED};
use crate::device::lock;
use crate::formula::Scalar;
use crate::program::{Access, Step};

/// The host has no portable 128-bit atomics, so they take turns.
static WIDE_ATOMICS: Mutex<()> = Mutex::new(());

impl Executor<'_> {
    pub fn load(&mut self, access: &Access, step: &Step) -> Outcome<Flow> {
        let kinds = self.locate_all(access, step.sources[0], false)?;
        self.workspace.counters.global_loads += u64::from(kinds & GLOBAL != 0);
        let (lanes, pointers, element) = (self.lanes, &self.workspace.pointers, access.element);
        let mut offset = 0;
        for &result in &step.results {
            let row = self.warp.registers.row_mut(self.frame.start, result);
            match element.bits {
                8 => lanes.zip(row, pointers, |cell, at| *cell = at.plus(offset).load(1)),
                16 => lanes.zip(row, pointers, |cell, at| *cell = at.plus(offset).load(2)),
                32 => lanes.zip(row, pointers, |cell, at| *cell = at.plus(offset).load(4)),
                _ => lanes.zip(row, pointers, |cell, at| *cell = at.plus(offset).load(8)),
            }
            if element.is_signed() {
                lanes.zip(row, pointers, |cell, _| *cell = element.extend(*cell));
            }
            offset += element.bytes();
        }
        let can_change = access.strength.is_some() && kinds & (GLOBAL | SHARED) != 0;
        Ok(if can_change { self.watch(step) } else { Flow::Next })
    }

    pub fn store(&mut self, access: &Access, step: &Step) -> Outcome {
        let kinds = self.locate_all(access, step.sources[0], true)?;
        self.workspace.counters.global_stores += u64::from(kinds & GLOBAL != 0);
        let (lanes, pointers) = (self.lanes, &mut self.workspace.pointers);
        let mut offset = 0;
        for &source in &step.sources[1..] {
            let row = self.warp.registers.row(self.program, self.frame.start, source);
            match access.element.bits {
                8 => lanes.zip(pointers, row, |at, cell| at.plus(offset).store(1, cell)),
                16 => lanes.zip(pointers, row, |at, cell| at.plus(offset).store(2, cell)),
                32 => lanes.zip(pointers, row, |at, cell| at.plus(offset).store(4, cell)),
                _ => lanes.zip(pointers, row, |at, cell| at.plus(offset).store(8, cell)),
            }
            offset += access.element.bytes();
        }
        if kinds & (GLOBAL | SHARED) != 0 {
            self.progress();
        }
        Ok(())
    }

    pub fn atomic(&mut self, access: &Access, update: &Scalar, step: &Step) -> Outcome<Flow> {
        let is_contended = self.locate_all(access, step.sources[0], true)? & GLOBAL != 0;
        let row = |index: usize| {
            self.warp.registers.row(self.program, self.frame.start, step.sources[index])
        };
        let (first, second, mut has_changed) = (row(1), row(2), false);
        for lane in lanes::each(self.lanes.mask) {
            let pointer = self.workspace.pointers[lane];
            self.workspace.values[lane] = loop {
                let old = pointer.load(access.bytes);
                let new = update(old, first[lane], second[lane]) & access.element.mask();
                has_changed |= new != old;
                if !is_contended {
                    pointer.store(access.bytes, new);
                    break old;
                } else if new == old || pointer.replace(access.bytes, old, new) {
                    break old;
                }
            };
        }
        self.write_values(step.results[0]);
        Ok(self.after_atomic(step, has_changed))
    }

    pub fn wide_atomic(&mut self, access: &Access, step: &Step) -> Outcome<Flow> {
        self.locate_all(access, step.sources[0], true)?;
        let (_turn, mut has_changed) = (lock(&WIDE_ATOMICS), false);
        for lane in lanes::each(self.lanes.mask) {
            let pointers = [0, 8].map(|offset| self.workspace.pointers[lane].plus(offset));
            let old = pointers.map(|pointer| pointer.load(8));
            let operands: Vec<_> =
                step.sources[1..].iter().map(|&row| self.row(row)[lane]).collect();
            let (expected, new) = operands.split_at(operands.len() - 2);
            if new != old && (expected.is_empty() || expected == old) {
                pointers.iter().zip(new).for_each(|(pointer, &half)| pointer.store(8, half));
                has_changed = true;
            }
            for (&result, half) in step.results.iter().zip(old) {
                self.warp.registers.row_mut(self.frame.start, result)[lane] = half;
            }
        }
        Ok(self.after_atomic(step, has_changed))
    }

    fn after_atomic(&mut self, step: &Step, has_changed: bool) -> Flow {
        self.workspace.counters.atomics += 1;
        if !has_changed {
            return self.watch(step);
        }
        self.progress();
        Flow::Next
    }

    /// A strong read is a poll if it finds what this step found last time, in the same place.
    fn watch(&mut self, step: &Step) -> Flow {
        let (pc, lane) = (self.path.pc as usize, self.lanes.first);
        let (place, value) =
            (self.workspace.pointers[lane].address(), self.row(step.results[0])[lane]);
        let digest = (place ^ (pc as u64) << 48).wrapping_mul(0x9e37_79b9_7f4a_7c15) ^ value;
        let latest = &mut self.warp.latest_reads;
        if latest.contains(&digest) {
            return Flow::Polled;
        }
        latest.rotate_right(1);
        latest[0] = digest;
        Flow::Next
    }
}
