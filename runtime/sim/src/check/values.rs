//! Checks the values that an access meets: that something wrote them, and that they are not stale.

use std::ops::Range;

use super::access::{Run, Visit};
use super::markers::{READ, WRITE};
use super::shadow::{PAGE_BYTES, Page, Plane};
use super::taint::{Origin, Taint};
use super::{Mapped, containing};
use crate::machine::executor::Executor;
use crate::machine::lanes::{self, Mask};
use crate::memory::Pointer;
use crate::program::{NOWHERE, Operation};

impl Executor<'_> {
    pub fn track_undefined(&mut self, visit: &Visit, undefined: &mut Plane, run: &Run) {
        let stores_taint = self.stores_taint(visit);
        if !stores_taint && undefined.is_clear_in(run.offsets()) {
            return;
        }
        if !stores_taint && !visit.reads && visit.is_contiguous(run) {
            return undefined.fill(run.offsets(), 0);
        }
        for lane in lanes::each(run.lanes) {
            self.each_element(visit, lane, |this, index, address| {
                let (offset, bytes) =
                    ((address % PAGE_BYTES) as usize, visit.access.element.bytes());
                let new =
                    this.exchange_taint(visit, lane, index, undefined.get(offset, bytes), None);
                new.into_iter().for_each(|taint| undefined.set(offset, bytes, taint.bits));
            });
        }
    }

    fn stores_taint(&self, visit: &Visit) -> bool {
        !visit.reads
            && self.watches_formulas()
            && visit.step.sources[1..].iter().any(|&row| self.tainted_lanes(row) != 0)
    }

    pub fn visit_stacks(&mut self, visit: &Visit, run: Mask) {
        let (check, bytes) = (&self.warp.check, visit.access.bytes);
        let is_defined = |lane: usize| {
            check.stack.is_clear_in(lane, u64::from(check.addresses[lane] as u32), bytes)
        };
        if !self.stores_taint(visit) && (check.stack.is_clear() || lanes::each(run).all(is_defined))
        {
            return;
        }
        for lane in lanes::each(run) {
            self.each_element(visit, lane, |this, index, address| {
                let (offset, bytes, stack) = (
                    u64::from(address as u32),
                    visit.access.element.bytes(),
                    &this.warp.check.stack,
                );
                let old = stack.get(lane, offset, bytes);
                let origin =
                    if old == 0 { None } else { stack.origins.get(&(offset / 8, lane)).copied() };
                let Some(new) = this.exchange_taint(visit, lane, index, old, origin) else {
                    return;
                };
                this.warp.check.stack.set(lane, offset, bytes, new.bits);
                if new.bits != 0 {
                    this.warp.check.stack.origins.insert((offset / 8, lane), new.origin);
                }
            });
        }
    }

    #[inline(always)]
    fn each_element(
        &mut self,
        visit: &Visit,
        lane: usize,
        mut act: impl FnMut(&mut Self, usize, u64),
    ) {
        let (start, size) = (self.warp.check.addresses[lane], visit.access.element.bytes());
        let mut index = 0;
        while index * size < visit.access.bytes {
            act(self, index as usize, start + index * size);
            index += 1;
        }
    }

    /// Gives a read element its undefined bits. Returns those that a write leaves in its place.
    #[inline(always)]
    fn exchange_taint(
        &mut self,
        visit: &Visit,
        lane: usize,
        index: usize,
        old: u64,
        origin: Option<Origin>,
    ) -> Option<Taint> {
        if visit.reads && old != 0 {
            self.read_undefined(visit, lane, index, old, origin);
        }
        let is_tainted_store = !visit.reads && self.watches_formulas();
        let stored =
            is_tainted_store.then(|| self.taint_of(visit.step.sources[1 + index], lane)).flatten();
        visit.stamp.writes.then(|| stored.unwrap_or_default())
    }

    /// Generated code may read what nothing wrote, and throw it away. So only the program's own
    /// reads count, with any read of its variables or mapped memory, and of bits that came from one of those.
    fn read_undefined(
        &mut self,
        visit: &Visit,
        lane: usize,
        index: usize,
        bits: u64,
        copied: Option<Origin>,
    ) {
        let address = self.warp.check.addresses[lane];
        let mark = &self.warp.check.marks[if visit.stamp.writes { WRITE } else { READ }];
        let name = mark.name_of(lane, address);
        let is_value = name.is_some() && mark.values >> lane & 1 == 1;
        let counts = name.is_some()
            || containing(&visit.launch.mappings, address).is_some()
            || self.object_at(visit.launch, lane, address).is_some_and(|object| object.name != 0);
        let own = Origin {
            address,
            name: name.unwrap_or(0),
            read_at: visit.stamp.pc,
            computed_at: NOWHERE,
            is_value,
        };
        let origin = copied
            .map(|it| Origin { is_value: it.is_value || is_value, ..it })
            .or(counts.then_some(own));
        match (origin, &visit.step.operation) {
            (Some(origin), Operation::Atomic(_, update)) if update.computes => {
                self.report_undefined(1 << lane, origin)
            }
            (Some(origin), Operation::Load(_)) if !visit.access.is_widened => {
                self.taint(
                    visit.step.results[index],
                    lane,
                    Taint { bits: visit.access.element.extend(bits), origin },
                );
            }
            _ => {}
        }
    }

    /// A byte that mirrored its original, and that the device has not written, differs from it only
    /// if the host has changed the original.
    pub fn compare_with_originals(
        &self,
        visit: &mut Visit,
        page: &mut Page,
        run: &Run,
        whole: Option<Mapped>,
    ) {
        if page.mirrored.is_clear() {
            return;
        }
        let offset = |lane: usize| (self.warp.check.addresses[lane] % PAGE_BYTES) as usize;
        if !visit.stamp.writes {
            let is_fresh = whole.is_some_and(|mapped| self.is_fresh(visit, page, run, mapped));
            if !is_fresh && !visit.access.is_widened {
                visit.stale |= lanes::those(run.lanes, |lane| {
                    self.is_stale(visit, &page.mirrored, lane, whole)
                });
            }
        } else if visit.is_contiguous(run) {
            page.mirrored.fill(run.offsets(), 0);
        } else {
            lanes::each(run.lanes).for_each(|it| {
                page.mirrored.fill(offset(it)..offset(it) + visit.access.bytes as usize, 0)
            });
        }
    }

    /// Most pages equal their originals throughout, which one look in each launch can tell.
    #[inline(always)]
    fn is_fresh(&self, visit: &Visit, page: &mut Page, run: &Run, mapped: Mapped) -> bool {
        let (start, mapping) = mapped;
        if page.compared != Some((visit.launch.number, start)) {
            let first = run.extent.start / PAGE_BYTES * PAGE_BYTES;
            let part = first.max(start)..(first + PAGE_BYTES).min(start + mapping.bytes);
            page.compared = Some((visit.launch.number, start));
            page.is_fresh =
                !visit.launch.has_original(mapped) || self.equals_original(&part, mapped);
        }
        page.is_fresh || self.equals_original(&run.extent, mapped)
    }

    fn equals_original(&self, part: &Range<u64>, (start, mapping): Mapped) -> bool {
        let original = Pointer::from_host(mapping.host + (part.start - start));
        let bytes = part.end - part.start;
        let copy = self.grid.memory.range(part.start, bytes);
        copy.is_ok_and(|copy| copy.equals(original, bytes as usize))
    }

    fn is_stale(
        &self,
        visit: &Visit,
        mirrored: &Plane,
        lane: usize,
        whole: Option<Mapped>,
    ) -> bool {
        let (first, bytes) = (self.warp.check.addresses[lane], visit.access.element.bytes());
        (0..).zip(&visit.step.results).any(|(index, &result)| {
            let address = first + index * bytes;
            let bits = mirrored.get((address % PAGE_BYTES) as usize, bytes);
            let fits = |&(start, mapping): &Mapped| {
                address + bytes <= start + mapping.bytes
                    && visit.launch.has_original((start, mapping))
            };
            let mapped =
                || whole.or_else(|| containing(&visit.launch.mappings, address).filter(fits));
            bits != 0
                && mapped().is_some_and(|(start, it)| {
                    (it.original(address - start, bytes) ^ self.row(result)[lane]) & bits != 0
                })
        })
    }
}
