//! Checks one load, store or atomic against the shadow of memory, and updates that.

use super::markers::{READ, WRITE};
use super::order::Strong;
use super::shadow::{History, PAGE_BYTES, Page, Stamp, byte_mask};
use super::taint::{Origin, Taint};
use super::{LaunchState, containing};
use crate::FaultKind;
use crate::device::lock;
use crate::machine::Outcome;
use crate::machine::executor::{Executor, Flow};
use crate::machine::lanes::{self, MAX_LANES, Mask};
use crate::memory::address::{self, Window};
use crate::program::{Access, NOWHERE, Operation, Scope, Step};
use crate::ptx::Space;

/// One access of a warp, and the faults found in it so far.
struct Visit<'v> {
    launch: &'v LaunchState<'v>,
    step: &'v Step,
    access: Access,
    reads: bool,
    /// Without its thread.
    stamp: Stamp,
    racing: Mask,
    /// What the first racing lane met.
    rival: Option<(usize, Stamp)>,
    stale: Mask,
    /// The warp that was last asked about, and up to when it is known.
    known: (u32, u32),
}

impl Executor<'_> {
    pub fn checked_access(
        &mut self,
        launch: &LaunchState,
        access: &Access,
        step: &Step,
    ) -> Outcome<Flow> {
        let reads = !matches!(step.operation, Operation::Store(_));
        let writes = !matches!(step.operation, Operation::Load(_));
        if self.watches_formulas() {
            self.require_defined(step.sources[0], u64::MAX);
            step.sources[1..]
                .iter()
                .for_each(|&row| self.require_uncomputed(row, access.element.bytes()));
        }
        let access = self.note_addresses(access, step);
        let is_global = |lane: usize| {
            matches!(Window::of(self.warp.check.addresses[lane]), Window::Global | Window::Host)
        };
        let _turn = (access.strength.is_some() && lanes::each(self.lanes.mask).any(is_global))
            .then(|| lock(&launch.strong_accesses));
        self.synchronise(&access, writes, |order, write| order.publish(write, &launch.releases));
        let flow =
            self.plain_step(step).map_err(|fault| self.name_access(launch, fault, writes))?;
        self.synchronise(&access, reads, |order, read| order.observe(read, &launch.releases));
        if self.watches_formulas() {
            step.results.iter().for_each(|&result| self.wipe_taint(result));
        }
        let (pc, time, scope) =
            (self.user_pc(), self.warp.check.order.time, access.strength.map(|it| it.1));
        let stamp = Stamp { pc, time, writes, scope, ..Stamp::default() };
        let mut visit = Visit {
            launch,
            step,
            access,
            reads,
            stamp,
            racing: 0,
            rival: None,
            stale: 0,
            known: (u32::MAX, 0),
        };
        self.visit_lanes(&mut visit)?;
        if let Some((lane, rival)) = visit.rival {
            self.report_race(launch, visit.racing, lane, writes, rival);
        }
        if visit.stale != 0 {
            self.report_stale(launch, visit.stale);
        }
        Ok(flow)
    }

    /// Notes each lane's generic address. An atomic that LLVM widened gets its own size back.
    fn note_addresses(&mut self, access: &Access, step: &Step) -> Access {
        let (start, stride) = match access.space {
            Space::Shared => (self.shared_window(), 0),
            Space::Local => (self.local_window(0), self.local_window(1) - self.local_window(0)),
            _ => (0, 0),
        };
        let (row, check) = (
            self.warp.registers.row(self.program, self.frame.start, step.sources[0]),
            &mut self.warp.check,
        );
        for lane in self.lanes.span() {
            check.addresses[lane] =
                row[lane].wrapping_add(access.offset).wrapping_add(start + stride * lane as u64);
        }
        let mark = &check.marks[WRITE];
        let is_narrow = |lane: usize| {
            mark.sizes[lane] < access.bytes && mark.starts[lane] & !3 == check.addresses[lane]
        };
        if !access.is_widened || !lanes::each(self.lanes.mask).all(is_narrow) {
            return *access;
        }
        self.lanes.copy(&mut check.addresses, &mark.starts);
        let bytes = mark.sizes[self.lanes.first].clamp(1, 2);
        Access {
            bytes,
            element: crate::ptx::Type { bits: 8 * bytes as u32, ..access.element },
            ..*access
        }
    }

    fn synchronise(
        &mut self,
        access: &Access,
        applies: bool,
        act: impl FnOnce(&mut super::WarpOrder, &Strong),
    ) {
        if let Some((ordering, scope)) = access.strength.filter(|_| applies) {
            let (check, block, is_lock_step) =
                (&mut self.warp.check, self.block.index, self.program.is_lock_step);
            let strong = Strong {
                lanes: self.lanes.mask,
                addresses: &check.addresses,
                ordering,
                scope,
                block,
                is_lock_step,
            };
            act(&mut check.order, &strong);
        }
    }

    /// Takes the lanes a page at a time.
    fn visit_lanes(&mut self, visit: &mut Visit) -> Outcome {
        let mut remaining = self.lanes.mask;
        while remaining != 0 {
            let addresses = &self.warp.check.addresses;
            let address = addresses[lanes::lowest(remaining)];
            let (window, number) = (Window::of(address), address / PAGE_BYTES);
            let is_apart = |&lane: &usize| match window {
                Window::Local => Window::of(addresses[lane]) != window,
                _ => addresses[lane] / PAGE_BYTES != number,
            };
            let run = remaining
                & lanes::first_n(lanes::each(remaining).find(is_apart).unwrap_or(MAX_LANES));
            remaining &= !run;
            match window {
                Window::Global | Window::Host => {
                    self.require_mapped(visit, run)?;
                    self.visit_page(
                        visit,
                        visit.launch.checker.pages.shard(number).entry(number).or_default(),
                        run,
                    );
                }
                Window::Shared => {
                    let mut pages = std::mem::take(&mut self.block.check.shared);
                    self.visit_page(
                        visit,
                        &mut pages[(u64::from(address as u32) / PAGE_BYTES) as usize],
                        run,
                    );
                    self.block.check.shared = pages;
                }
                Window::Local => self.visit_stacks(visit, run),
                Window::Function | Window::Arguments | Window::Unmapped => {}
            }
        }
        Ok(())
    }

    /// An allocation may be larger than the sections that are mapped in it.
    fn require_mapped(&self, visit: &Visit, run: Mask) -> Outcome {
        let (mappings, addresses) = (&visit.launch.mappings, &self.warp.check.addresses);
        let (first, mut known) = (addresses[lanes::lowest(run)], 0..0);
        let last_byte = if visit.access.is_widened { 0 } else { visit.access.bytes - 1 };
        for lane in lanes::each(run) {
            for address in [addresses[lane], addresses[lane] + last_byte].into_iter() {
                if known.contains(&address) {
                } else if let Some((start, mapping)) = containing(mappings, address) {
                    known = start..start + mapping.bytes;
                } else if Window::of(first) == Window::Global
                    && mappings.range(address::allocation_range(first)).next().is_some()
                {
                    let fault = self.fault(FaultKind::OutOfRange, 1 << lane, String::new());
                    return Err(self.name_access(visit.launch, fault, visit.stamp.writes));
                } else {
                    return Ok(());
                }
            }
        }
        Ok(())
    }

    fn visit_page(&mut self, visit: &mut Visit, page: &mut Page, run: Mask) {
        self.record(visit, page, run);
        let stores_taint = visit.stamp.writes && self.watches_formulas();
        if !page.undefined.is_clear() || stores_taint {
            for lane in lanes::each(run) {
                self.each_element(visit, lane, |this, index, address| {
                    let (offset, bytes) =
                        ((address % PAGE_BYTES) as usize, visit.access.element.bytes());
                    let new = this.exchange_taint(
                        visit,
                        lane,
                        index,
                        page.undefined.get(offset, bytes),
                        None,
                    );
                    new.into_iter().for_each(|taint| page.undefined.set(offset, bytes, taint.bits));
                });
            }
        }
        if !page.mirrored.is_clear() {
            self.compare_with_originals(visit, page, run);
        }
    }

    fn visit_stacks(&mut self, visit: &Visit, run: Mask) {
        if self.warp.check.stack.is_clear() && !self.watches_formulas() {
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
    /// reads count, with any read of mapped memory, and of bits that came from one of those.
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
        let counts = name.is_some() || containing(&visit.launch.mappings, address).is_some();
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

    /// Adds each lane's access to its history, and notes those that nothing orders after an earlier one.
    fn record(&self, visit: &mut Visit, page: &mut Page, run: Mask) {
        let check = &self.warp.check;
        let (histories, shift) = page.histories(visit.launch.number, visit.access.bytes);
        for lane in lanes::each(run) {
            let (identity, thread) = (check.identities[lane], check.order.thread(lane));
            let stamp = Stamp {
                thread,
                team: identity.team,
                team_thread: identity.thread as u16,
                ..visit.stamp
            };
            let first = (check.addresses[lane] % PAGE_BYTES) as usize >> shift;
            for history in &mut histories[first..first + (visit.access.bytes >> shift) as usize] {
                self.meet(visit, lane, &stamp, &history.write);
                if stamp.writes || history.others[0].writes || history.others[1].writes {
                    history
                        .others
                        .iter()
                        .for_each(|earlier| self.meet(visit, lane, &stamp, earlier));
                }
                history.add(stamp, visit.reads);
            }
        }
    }

    #[inline(always)]
    fn meet(&self, visit: &mut Visit, lane: usize, stamp: &Stamp, earlier: &Stamp) {
        if earlier.time == 0 || earlier.thread == stamp.thread || !(earlier.writes || stamp.writes)
        {
            return;
        }
        let (order, warp) = (&self.warp.check.order, earlier.thread / MAX_LANES as u32);
        let are_atomic_together = match earlier.scope.min(stamp.scope) {
            Some(Scope::Device) => true,
            Some(Scope::Block) => u64::from(warp / self.grid.warps_per_block()) == self.block.index,
            None => false,
        };
        if are_atomic_together {
            return;
        }
        if visit.known.0 != warp {
            visit.known = (warp, order.known_of_warp(earlier.thread));
        }
        if visit.known.1 < earlier.time && !order.knows(lane, earlier.thread, earlier.time) {
            visit.racing |= 1 << lane;
            visit.rival.get_or_insert((lane, *earlier));
        }
    }

    /// A byte that mirrored its original, and that the device has not written, differs from it only
    /// if the host has changed the original.
    fn compare_with_originals(&self, visit: &mut Visit, page: &mut Page, run: Mask) {
        let (addresses, bytes) = (&self.warp.check.addresses, visit.access.element.bytes());
        let mut known = None;
        for lane in lanes::each(run) {
            let offset = (addresses[lane] % PAGE_BYTES) as usize;
            if visit.stamp.writes {
                page.mirrored.fill(offset..offset + visit.access.bytes as usize, 0);
                continue;
            }
            let holds_lane = |&(start, mapping): &(u64, &super::Mapping)| {
                addresses[lane].wrapping_sub(start) < mapping.bytes
            };
            known = known
                .filter(holds_lane)
                .or_else(|| containing(&visit.launch.mappings, addresses[lane]));
            let Some((start, mapping)) = known.filter(|_| !visit.access.is_widened) else {
                continue;
            };
            for (index, &result) in (0..).zip(&visit.step.results) {
                let within = addresses[lane] - start + index * bytes;
                let mirrored = if within + bytes <= mapping.bytes {
                    page.mirrored.get(offset + (index * bytes) as usize, bytes)
                } else {
                    0
                };
                let differs = mirrored != 0
                    && (mapping.original(within, bytes) ^ self.row(result)[lane])
                        & mirrored
                        & byte_mask(bytes)
                        != 0;
                visit.stale |= Mask::from(differs) << lane;
            }
        }
    }
}

impl History {
    #[inline(always)]
    fn add(&mut self, stamp: Stamp, reads: bool) {
        if stamp.writes && stamp.scope.is_none() {
            *self = Self { write: stamp, ..Self::default() };
            return;
        }
        // A strong read observes the strong writes so far, so what follows it follows them.
        if reads && stamp.scope.is_some() {
            self.others
                .iter_mut()
                .filter(|other| other.writes)
                .for_each(|other| *other = Stamp::default());
        }
        if self.others[0].thread != stamp.thread && self.others[0].time != 0 {
            self.others[1] = self.others[0];
        }
        self.others[0] = stamp;
    }
}
