//! Follows undefined bits through registers.
//!
//! Copying them is no fault: a struct has padding. Nor is computing with them, which optimised code
//! does speculatively. The fault is to let them decide a branch or an address, or to store what was
//! computed from them.

use super::shadow::byte_mask;
use crate::formula::{Formula, Role};
use crate::machine::executor::Executor;
use crate::machine::lanes::{self, MAX_LANES, Mask};
use crate::program::{NOWHERE, Pc, Row, Step};

/// Where undefined bits came from.
#[derive(Clone, Copy, Default)]
pub struct Origin {
    /// Null for a variable that lives in a register.
    pub address: u64,
    /// The device address of the name that the program used, or null.
    pub name: u64,
    pub read_at: Pc,
    /// `NOWHERE` while they have only been moved.
    pub computed_at: Pc,
    /// Read as a number, so that even masking or shifting them is computing.
    pub is_value: bool,
}

#[derive(Clone, Copy, Default)]
pub struct Taint {
    pub bits: u64,
    pub origin: Origin,
}

#[derive(Clone)]
struct TaintedRow {
    lanes: Mask,
    taints: [Taint; MAX_LANES],
}

/// By the index of a row among all of a warp's.
#[derive(Default)]
pub struct Taints {
    rows: Vec<Option<Box<TaintedRow>>>,
    tainted_rows: usize,
}

impl Taints {
    pub fn is_empty(&self) -> bool {
        self.tainted_rows == 0
    }

    pub fn clear(&mut self) {
        self.rows.clear();
        self.tainted_rows = 0;
    }

    /// For the frame of a function that has returned.
    pub fn wipe_from(&mut self, first: usize, lanes: Mask) {
        (first..self.rows.len()).for_each(|index| self.wipe(index, lanes));
    }

    #[inline]
    fn lanes(&self, index: usize) -> Mask {
        self.rows.get(index).and_then(Option::as_ref).map_or(0, |row| row.lanes)
    }

    fn get(&self, index: usize, lane: usize) -> Option<Taint> {
        self.rows
            .get(index)?
            .as_ref()
            .filter(|row| row.lanes >> lane & 1 == 1)
            .map(|row| row.taints[lane])
    }

    fn set(&mut self, index: usize, lane: usize, taint: Taint) {
        self.rows.resize(self.rows.len().max(index + 1), None);
        let blank = || Box::new(TaintedRow { lanes: 0, taints: [Taint::default(); MAX_LANES] });
        let row = self.rows[index].get_or_insert_with(blank);
        self.tainted_rows += usize::from(row.lanes == 0);
        row.lanes |= 1 << lane;
        row.taints[lane] = taint;
    }

    #[inline]
    fn wipe(&mut self, index: usize, lanes: Mask) {
        if let Some(Some(row)) =
            self.rows.get_mut(index).filter(|row| row.as_ref().is_some_and(|it| it.lanes != 0))
        {
            row.lanes &= !lanes;
            self.tainted_rows -= usize::from(row.lanes == 0);
        }
    }
}

impl Executor<'_> {
    /// The active lanes in which a row has undefined bits.
    #[inline]
    pub fn tainted_lanes(&self, row: Row) -> Mask {
        self.row_index(self.frame.start, row)
            .map_or(0, |it| self.warp.check.taints.lanes(it) & self.lanes.mask)
    }

    pub fn taint_of(&self, row: Row, lane: usize) -> Option<Taint> {
        self.warp.check.taints.get(self.row_index(self.frame.start, row)?, lane)
    }

    pub fn taint(&mut self, row: Row, lane: usize, taint: Taint) {
        if let Some(index) = self.row_index(self.frame.start, row).filter(|_| taint.bits != 0) {
            self.warp.check.taints.set(index, lane, taint);
        }
    }

    pub fn wipe_taint(&mut self, row: Row) {
        if let Some(index) = self.row_index(self.frame.start, row) {
            self.warp.check.taints.wipe(index, self.lanes.mask);
        }
    }

    /// For an argument or a result, which goes from a row of one frame to a row of another.
    pub fn pass_taint(&mut self, to: (usize, Row), from: (usize, Row)) {
        let (Some(to), from) = (self.row_index(to.0, to.1), self.row_index(from.0, from.1)) else {
            return;
        };
        let taints = &mut self.warp.check.taints;
        taints.wipe(to, self.lanes.mask);
        let Some(from) = from else { return };
        for lane in lanes::each(taints.lanes(from) & self.lanes.mask) {
            taints.get(from, lane).into_iter().for_each(|taint| taints.set(to, lane, taint));
        }
    }

    /// Must come before the step, which may overwrite a source.
    pub fn taint_formula(&mut self, formula: &Formula, step: &Step) {
        let tainted = step.sources.iter().fold(0, |lanes, &row| lanes | self.tainted_lanes(row));
        let results: Vec<_> = lanes::each(tainted)
            .map(|lane| (lane, self.taint_of_result(formula, step, lane)))
            .collect();
        self.wipe_taint(step.results[0]);
        results.into_iter().for_each(|(lane, taint)| self.taint(step.results[0], lane, taint));
    }

    fn taint_of_result(&self, formula: &Formula, step: &Step, lane: usize) -> Taint {
        let taints = [0, 1, 2].map(|it| self.taint_of(step.sources[it], lane).unwrap_or_default());
        let used = if let Role::Computes(bits) = formula.role { bits } else { u64::MAX };
        let relevant = taints.iter().filter(|taint| taint.bits & used != 0);
        let Some(&Taint { mut origin, .. }) = relevant.min_by_key(|taint| taint.origin.computed_at)
        else {
            return Taint::default();
        };
        let computes =
            formula.role != Role::Moves && (formula.role != Role::Masks || origin.is_value);
        if computes && origin.computed_at == NOWHERE {
            origin.computed_at = self.user_pc();
        }
        if let Role::Computes(_) = formula.role {
            return Taint { bits: u64::MAX, origin };
        }
        // The bits of the result that change when the undefined ones do.
        let evaluate = |flips: [u64; 3]| {
            let ([a, b, c], mut result) =
                ([0, 1, 2].map(|it| [self.row(step.sources[it])[lane] ^ flips[it]]), [0]);
            (formula.apply)(&mut result, &a, &b, &c);
            result[0]
        };
        Taint { bits: evaluate([0; 3]) ^ evaluate(taints.map(|taint| taint.bits)), origin }
    }

    /// Reports the lanes in which these bits of a row decide something, though undefined.
    pub fn require_defined(&mut self, row: Row, bits: u64) {
        self.report_taints(row, |taint| taint.bits & bits != 0);
    }

    /// Reports the lanes that would store what they computed from undefined bits.
    pub fn require_uncomputed(&mut self, row: Row, bytes: u64) {
        self.report_taints(row, |taint| {
            taint.bits & byte_mask(bytes) != 0 && taint.origin.computed_at != NOWHERE
        });
    }

    fn report_taints(&mut self, row: Row, is_faulty: impl Fn(Taint) -> bool) {
        let faulty = lanes::those(self.tainted_lanes(row), |lane| {
            self.taint_of(row, lane).is_some_and(&is_faulty)
        });
        if let Some(taint) = self.taint_of(row, lanes::lowest(faulty)).filter(|_| faulty != 0) {
            self.report_undefined(faulty, taint.origin);
            self.wipe_taint(row);
        }
    }

    #[inline]
    fn row_index(&self, frame: usize, row: Row) -> Option<usize> {
        (!row.is_constant).then(|| (frame + row.start as usize) >> self.program.warp_size.ilog2())
    }
}
