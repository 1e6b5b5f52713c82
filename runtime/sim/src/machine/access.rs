//! Loads, stores and atomics.

use std::sync::Mutex;

use super::Outcome;
use super::executor::{Executor, Flow};
use super::lanes::{self, Lanes};
use super::locate::{GLOBAL, Places, SHARED};
use crate::device::lock;
use crate::memory::Pointer;
use crate::program::{Access, Step, Update};

/// The host has no portable 128-bit atomics, so they take turns.
static WIDE_ATOMICS: Mutex<()> = Mutex::new(());

impl Executor<'_> {
    #[inline(never)]
    pub fn load(&mut self, access: &Access, step: &Step) -> Outcome<Flow> {
        let places = self.locate_all(access, step.sources[0], false)?;
        self.workspace.counters.global_loads += u64::from(places.kinds & GLOBAL != 0);
        let (lanes, element) = (self.lanes, access.element);
        let whole = Part { places, lanes, scattered: &self.workspace.pointers, offset: 0 };
        for (index, &result) in (0..).zip(&step.results) {
            let row = self.warp.registers.row_mut(self.frame.start, result);
            let part = Part { offset: index * element.bytes(), ..whole };
            match element.bits {
                32 => part.read(row, 4),
                64 => part.read(row, 8),
                _ => part.read(row, element.bytes()),
            }
            if element.is_signed() {
                lanes::each(lanes.mask).for_each(|lane| row[lane] = element.extend(row[lane]));
            }
        }
        let can_change = access.strength.is_some() && places.kinds & (GLOBAL | SHARED) != 0;
        Ok(if can_change { self.watch(step, places) } else { Flow::Next })
    }

    #[inline(never)]
    pub fn store(&mut self, access: &Access, step: &Step) -> Outcome {
        let places = self.locate_all(access, step.sources[0], true)?;
        self.workspace.counters.global_stores += u64::from(places.kinds & GLOBAL != 0);
        let (lanes, element) = (self.lanes, access.element);
        // A loop that waits may well store the same value again and again.
        let is_news = self.path.suspicion == 0 || self.changes_memory(access, step, places);
        let whole = Part { places, lanes, scattered: &self.workspace.pointers, offset: 0 };
        for (index, &source) in (0..).zip(&step.sources[1..]) {
            let row = self.row(source);
            let part = Part { offset: index * element.bytes(), ..whole };
            match element.bits {
                32 => part.write(row, 4),
                64 => part.write(row, 8),
                _ => part.write(row, element.bytes()),
            }
        }
        if is_news && places.kinds & (GLOBAL | SHARED) != 0 {
            self.progress();
        }
        Ok(())
    }

    fn changes_memory(&self, access: &Access, step: &Step, places: Places) -> bool {
        let (bytes, mask) = (access.element.bytes(), access.element.mask());
        (0..).zip(&step.sources[1..]).any(|(index, &source)| {
            let old = |lane| self.pointer(places, lane).plus(index * bytes).load(bytes);
            lanes::each(self.lanes.mask).any(|lane| old(lane) != self.row(source)[lane] & mask)
        })
    }

    pub fn atomic(&mut self, access: &Access, update: &Update, step: &Step) -> Outcome<Flow> {
        let places = self.locate_all(access, step.sources[0], true)?;
        let row = |index: usize| {
            self.warp.registers.row(self.program, self.frame.start, step.sources[index])
        };
        let (first, second, mut has_changed) = (row(1), row(2), false);
        for lane in lanes::each(self.lanes.mask) {
            let pointer = self.pointer(places, lane);
            self.workspace.values[lane] = loop {
                let old = pointer.load(access.bytes);
                let new = (update.apply)(old, first[lane], second[lane]) & access.element.mask();
                has_changed |= new != old;
                if places.kinds & GLOBAL == 0 {
                    pointer.store(access.bytes, new);
                    break old;
                } else if new == old || pointer.replace(access.bytes, old, new) {
                    break old;
                }
            };
        }
        self.write_values(step.results[0]);
        Ok(self.after_atomic(step, places, has_changed))
    }

    pub fn wide_atomic(&mut self, access: &Access, step: &Step) -> Outcome<Flow> {
        let places = self.locate_all(access, step.sources[0], true)?;
        let (_turn, mut has_changed) = (lock(&WIDE_ATOMICS), false);
        for lane in lanes::each(self.lanes.mask) {
            let pointers = [0, 8].map(|offset| self.pointer(places, lane).plus(offset));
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
        Ok(self.after_atomic(step, places, has_changed))
    }

    fn after_atomic(&mut self, step: &Step, places: Places, has_changed: bool) -> Flow {
        self.workspace.counters.atomics += 1;
        if !has_changed {
            return self.watch(step, places);
        }
        self.progress();
        Flow::Next
    }

    /// A strong read is a poll if it finds what this step found last time, in the same place.
    fn watch(&mut self, step: &Step, places: Places) -> Flow {
        let (pc, lane) = (self.path.pc as usize, self.lanes.first);
        let (place, value) =
            (self.pointer(places, lane).address(), self.row(step.results[0])[lane]);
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

/// One element of each lane's access.
struct Part<'a> {
    places: Places,
    lanes: Lanes,
    scattered: &'a [Pointer],
    offset: u64,
}

impl Part<'_> {
    #[inline(always)]
    fn read(&self, row: &mut [u64], bytes: u64) {
        let Some((mut pointer, stride)) = self.places.spacing else {
            return lanes::each(self.lanes.mask)
                .for_each(|it| row[it] = self.scattered[it].plus(self.offset).load(bytes));
        };
        for cell in &mut row[self.lanes.span()] {
            *cell = pointer.plus(self.offset).load(bytes);
            pointer = pointer.plus(stride);
        }
    }

    #[inline(always)]
    fn write(&self, row: &[u64], bytes: u64) {
        let Some((mut pointer, stride)) = self.places.spacing else {
            return lanes::each(self.lanes.mask)
                .for_each(|it| self.scattered[it].plus(self.offset).store(bytes, row[it]));
        };
        for &cell in &row[self.lanes.span()] {
            pointer.plus(self.offset).store(bytes, cell);
            pointer = pointer.plus(stride);
        }
    }
}
