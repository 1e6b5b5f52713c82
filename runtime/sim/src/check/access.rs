//! Checks one load, store or atomic against the shadow of memory, and updates that.

use std::ops::Range;

use super::markers::WRITE;
use super::order::{Strong, WarpOrder};
use super::races::Stamp;
use super::shadow::{PAGE_BYTES, Page};
use super::{LaunchState, Mapped, containing};
use crate::FaultKind;
use crate::device::lock;
use crate::machine::Outcome;
use crate::machine::executor::{Executor, Flow};
use crate::machine::lanes::{self, Mask};
use crate::memory::address::{self, Window};
use crate::program::{Access, Operation, Step};
use crate::ptx::{Space, Type};

/// One access of a warp, and the faults found in it so far.
pub struct Visit<'v> {
    pub launch: &'v LaunchState<'v>,
    pub step: &'v Step,
    pub access: Access,
    pub reads: bool,
    /// From each lane's address to the next, if they rise evenly.
    pub stride: Option<u64>,
    /// Without its thread.
    pub stamp: Stamp,
    pub racing: Mask,
    /// What the first racing lane met.
    pub rival: Option<(usize, Stamp)>,
    pub stale: Mask,
    /// The warp that was last asked about, and up to when it is known.
    pub known: (u32, u32),
    /// The one that was found last.
    mapping: Option<Mapped<'v>>,
}

/// Some of an access's lanes, with the addresses from the lowest byte that they touch to the highest.
pub struct Run {
    pub lanes: Mask,
    pub extent: Range<u64>,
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
        self.check_operands(access, step);
        let access = self.note_addresses(access, step);
        let is_global = |lane: usize| {
            matches!(Window::of(self.warp.check.addresses[lane]), Window::Global | Window::Host)
        };
        let takes_turn = access.strength.is_some() && lanes::each(self.lanes.mask).any(is_global);
        let _turn = takes_turn.then(|| lock(&launch.strong_accesses));
        self.synchronise(&access, writes, |order, write| order.publish(write, &launch.releases));
        let flow =
            self.plain_step(step).map_err(|fault| self.name_access(launch, fault, writes))?;
        self.synchronise(&access, reads, |order, read| order.observe(read, &launch.releases));
        step.results.iter().for_each(|&result| self.wipe_taint(result));

        let mut visit = self.start_visit(launch, step, access, [reads, writes]);
        self.visit_lanes(&mut visit)?;
        if let Some((lane, rival)) = visit.rival {
            self.report_race(launch, visit.racing, lane, writes, rival);
        }
        if visit.stale != 0 {
            self.report_stale(launch, visit.stale);
        }
        Ok(flow)
    }

    fn check_operands(&mut self, access: &Access, step: &Step) {
        if self.watches_formulas() {
            self.require_defined(step.sources[0], u64::MAX);
            step.sources[1..]
                .iter()
                .for_each(|&row| self.require_uncomputed(row, access.element.bytes()));
        }
    }

    #[inline(always)]
    fn start_visit<'v>(
        &self,
        launch: &'v LaunchState,
        step: &'v Step,
        access: Access,
        [reads, writes]: [bool; 2],
    ) -> Visit<'v> {
        let (check, scope) = (&self.warp.check, access.strength.map(|it| it.1));
        let stamp =
            Stamp { pc: self.user_pc(), time: check.order.time, writes, scope, ..Stamp::default() };
        let stride = self.lanes.stride(&check.addresses).filter(|&stride| stride <= 1 << 32);
        Visit {
            launch,
            step,
            access,
            reads,
            stride,
            stamp,
            racing: 0,
            rival: None,
            stale: 0,
            known: (u32::MAX, 0),
            mapping: None,
        }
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
        let mut shift = access.offset.wrapping_add(start + stride * self.lanes.first as u64);
        for (address, cell) in
            check.addresses[self.lanes.span()].iter_mut().zip(&row[self.lanes.span()])
        {
            *address = cell.wrapping_add(shift);
            shift = shift.wrapping_add(stride);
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
        Access { bytes, element: Type { bits: 8 * bytes as u32, ..access.element }, ..*access }
    }

    fn synchronise(
        &mut self,
        access: &Access,
        applies: bool,
        act: impl FnOnce(&mut WarpOrder, &Strong),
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
            let run = self.next_run(visit, remaining);
            let address = self.warp.check.addresses[lanes::lowest(run.lanes)];
            remaining &= !run.lanes;
            match Window::of(address) {
                Window::Global | Window::Host => {
                    let (mapping, number) =
                        (self.require_mapped(visit, &run)?, address / PAGE_BYTES);
                    let mut shard = visit.launch.checker.pages.shard(number);
                    let page = shard.entry(number).or_default();
                    self.visit_page(visit, page, &run);
                    self.compare_with_originals(visit, page, &run, mapping);
                }
                Window::Shared => {
                    let mut pages = std::mem::take(&mut self.block.check.shared);
                    self.visit_page(
                        visit,
                        &mut pages[(u64::from(address as u32) / PAGE_BYTES) as usize],
                        &run,
                    );
                    self.block.check.shared = pages;
                }
                Window::Local => self.visit_stacks(visit, run.lanes),
                Window::Function | Window::Arguments | Window::Unmapped => {}
            }
        }
        Ok(())
    }

    /// The first lanes that are in one page, or all on their stacks.
    fn next_run(&self, visit: &Visit, remaining: Mask) -> Run {
        let (addresses, first) = (&self.warp.check.addresses, lanes::lowest(remaining));
        let (start, bytes) = (addresses[first], visit.access.bytes);
        let is_local = Window::of(start) == Window::Local;
        if let Some(stride) = visit.stride {
            let room = if is_local {
                None
            } else {
                (PAGE_BYTES - 1 - start % PAGE_BYTES).checked_div(stride)
            };
            let end = room
                .map_or(self.lanes.end, |further| self.lanes.end.min(first + 1 + further as usize));
            return Run {
                lanes: remaining & lanes::first_n(end),
                extent: start..addresses[end - 1] + bytes,
            };
        }
        let mut run = Run { lanes: 0, extent: start..start };
        let belongs = |&lane: &usize| match is_local {
            true => Window::of(addresses[lane]) == Window::Local,
            false => addresses[lane] / PAGE_BYTES == start / PAGE_BYTES,
        };
        for lane in lanes::each(remaining).take_while(belongs) {
            let address = addresses[lane];
            run.lanes |= 1 << lane;
            run.extent = run.extent.start.min(address)..run.extent.end.max(address + bytes);
        }
        run
    }

    /// An allocation may be larger than the sections that are mapped in it. Returns the mapping that
    /// holds the whole run, if one does.
    fn require_mapped<'v>(&self, visit: &mut Visit<'v>, run: &Run) -> Outcome<Option<Mapped<'v>>> {
        let mappings = &*visit.launch.mappings;
        let holds_run = |(start, mapping): &Mapped| {
            *start <= run.extent.start && run.extent.end <= start + mapping.bytes
        };
        visit.mapping = visit
            .mapping
            .filter(holds_run)
            .or_else(|| containing(mappings, run.extent.start).filter(holds_run));
        let is_plain = || {
            Window::of(run.extent.start) == Window::Host
                || mappings.range(address::allocation_range(run.extent.start)).next().is_none()
        };
        if visit.mapping.is_some() || is_plain() {
            return Ok(visit.mapping);
        }
        let last_byte = if visit.access.is_widened { 0 } else { visit.access.bytes - 1 };
        let is_outside = |address: u64| {
            [address, address + last_byte].iter().any(|&it| containing(mappings, it).is_none())
        };
        match lanes::those(run.lanes, |lane| is_outside(self.warp.check.addresses[lane])) {
            0 => Ok(None),
            outside => {
                let fault = self.fault(FaultKind::OutOfRange, outside, String::new());
                Err(self.name_access(visit.launch, fault, visit.stamp.writes))
            }
        }
    }

    fn visit_page(&mut self, visit: &mut Visit, page: &mut Page, run: &Run) {
        self.look_for_races(visit, &mut page.accesses, run);
        self.track_undefined(visit, &mut page.undefined, run);
    }
}

impl Visit<'_> {
    /// Whether the lanes leave no gap between them.
    pub fn is_contiguous(&self, run: &Run) -> bool {
        self.stride.is_some_and(|stride| stride <= self.access.bytes) || run.lanes.is_power_of_two()
    }
}

impl Run {
    /// The extent, within its page.
    pub fn offsets(&self) -> Range<usize> {
        let start = (self.extent.start % PAGE_BYTES) as usize;
        start..start + (self.extent.end - self.extent.start) as usize
    }
}
