//! The calls that the compiler's instrumentation adds, which tell the checker what only C knows.
//!
//! A name is the address of a string in the module, or null. That of an access may have a second
//! line, which names the pointer that the access goes through.

use super::LaunchState;
use super::objects::Object;
use super::taint::{Origin, Taint};
use crate::machine::Outcome;
use crate::machine::executor::Executor;
use crate::machine::lanes::{self, Mask};
use crate::memory::address::Window;
use crate::program::{Marker, NOWHERE, Pc, Row, Step};
use crate::{FaultKind, Identity};

/// Indices of a warp's marks.
pub const READ: usize = 0;
pub const WRITE: usize = 1;

/// For each lane, an access that the program's own code was about to make.
#[derive(Default)]
pub struct Mark {
    names: Vec<u64>,
    pub starts: Vec<u64>,
    pub sizes: Vec<u64>,
    /// The lanes that read a number, and not just bytes.
    pub values: Mask,
}

/// The threads of one team at one of the program's barriers.
pub struct Rendezvous {
    pub team: u32,
    site: u32,
    pub pc: Pc,
    pub expected: u32,
    pub waiting: u32,
    pub first_waiting: Identity,
    /// How many threads may leave, since all of their team came.
    permits: u32,
}

impl Mark {
    pub fn start(&mut self, width: usize) {
        for row in [&mut self.names, &mut self.starts, &mut self.sizes] {
            row.clear();
            row.resize(width, 0);
        }
    }

    /// `None` unless the access at `address` is the one that was announced.
    pub fn name_of(&self, lane: usize, address: u64) -> Option<u64> {
        (address.wrapping_sub(self.starts[lane]) < self.sizes[lane]).then_some(self.names[lane])
    }
}

impl Executor<'_> {
    pub fn follow_marker(&mut self, launch: &LaunchState, marker: Marker, step: &Step) -> Outcome {
        match (marker, &*step.sources) {
            (Marker::Read | Marker::Copy | Marker::Write, &[name, address, base, bytes]) => {
                self.mark(marker, [name, address, bytes]);
                return self.check_bounds(launch, marker == Marker::Write, base);
            }
            (Marker::Member, &[name, offset, bytes, size]) => {
                return self.check_member([name, offset, bytes, size]);
            }
            (Marker::Object, &[name, address, bytes, margin]) => {
                self.declare(launch, [name, address, bytes, margin])
            }
            (Marker::Block, &[address, bytes, is_unwritten]) => {
                self.add_blocks(launch, [address, bytes, is_unwritten])
            }
            (Marker::Release, &[address]) => self.release(launch, address),
            (Marker::Keep, _) => {}
            (Marker::Undefined, &[name]) => {
                step.results.iter().for_each(|&result| self.undefine(result, name))
            }
            (Marker::Identity, &[team, thread]) => {
                let row = |row| self.warp.registers.row(self.program, self.frame.start, row);
                self.lanes.zip(&mut self.warp.check.identities, row(team), |it, team| {
                    it.team = team as u32
                });
                self.lanes.zip(&mut self.warp.check.identities, row(thread), |it, thread| {
                    it.thread = thread as u32
                });
            }
            (Marker::Arrive, &[site, threads]) => self.arrive_at(site, threads),
            (Marker::Depart, &[site]) => return self.depart_from(site),
            _ => unreachable!("the decoder counts a marker's arguments"),
        }
        Ok(())
    }

    fn mark(&mut self, marker: Marker, rows: [Row; 3]) {
        let mark = &mut self.warp.check.marks[if marker == Marker::Write { WRITE } else { READ }];
        let row =
            |index: usize| self.warp.registers.row(self.program, self.frame.start, rows[index]);
        self.lanes.copy(&mut mark.names, row(0));
        self.lanes.copy(&mut mark.starts, row(1));
        self.lanes.copy(&mut mark.sizes, row(2));
        mark.values = mark.values & !self.lanes.mask
            | if marker == Marker::Read { self.lanes.mask } else { 0 };
    }

    /// The marked access must stay in the object that its base pointer belongs to.
    fn check_bounds(&self, launch: &LaunchState, writes: bool, base: Row) -> Outcome {
        let (mark, bases) = (&self.warp.check.marks[usize::from(writes)], self.row(base));
        let base = bases[self.lanes.first];
        if self.lanes.stride(bases) == Some(0)
            && Window::of(base) == Window::Global
            && launch.checker.heap.around(base).is_none()
        {
            return Ok(());
        }
        let mut local: Option<(Object, Mask)> = None;
        let mut known: Option<Object> = None;
        for lane in lanes::each(self.lanes.mask) {
            let (base, address, bytes) = (bases[lane], mark.starts[lane], mark.sizes[lane]);
            let owner = if Window::of(base) == Window::Local {
                let window = self.local_window(lane);
                let still_owns = |(object, lanes): &(Object, Mask)| {
                    lanes >> lane & 1 == 1 && object.owns(base.wrapping_sub(window))
                };
                local = local
                    .filter(still_owns)
                    .or_else(|| self.warp.check.objects.owner(lane, base.wrapping_sub(window)));
                local.map(|(object, _)| Object { start: window + object.start, ..object })
            } else if known.is_some_and(|object| object.owns(base) && object.holds(address, bytes))
            {
                None
            } else {
                known = self.owner(launch, base, address, bytes);
                known
            };
            if let Some(object) = owner.filter(|it| bytes > 0 && !it.holds(address, bytes)) {
                let (name, offset) = (mark.names[lane], address.wrapping_sub(object.start));
                return Err(self.out_of_bounds(lane, writes, name, object, offset));
            }
        }
        Ok(())
    }

    /// The object outside the stack that `base` belongs to; of two, the one that holds the access.
    #[inline]
    pub fn owner(
        &self,
        launch: &LaunchState,
        base: u64,
        address: u64,
        bytes: u64,
    ) -> Option<Object> {
        let best = |objects: &super::Objects| {
            objects.owners(base).min_by_key(|object| !object.holds(address, bytes))
        };
        match Window::of(base) {
            Window::Shared => best(&self.block.check.objects),
            Window::Global => best(&*launch.checker.heap.around(base)?),
            _ => None,
        }
    }

    pub fn object_at(&self, launch: &LaunchState, lane: usize, address: u64) -> Option<Object> {
        let offset = address.wrapping_sub(self.local_window(lane));
        let local = self.warp.check.objects.owner(lane, offset);
        local.map(|it| it.0).or_else(|| self.owner(launch, address, address, 1))
    }

    fn check_member(&self, rows: [Row; 4]) -> Outcome {
        let [names, offsets, sizes, limits] = rows.map(|row| self.row(row));
        for lane in lanes::each(self.lanes.mask) {
            let member = Object { start: 0, bytes: limits[lane], margin: 0, name: names[lane] };
            if !member.holds(offsets[lane], sizes[lane]) {
                return Err(self.outside_member(lane, member, offsets[lane]));
            }
        }
        Ok(())
    }

    fn declare(&mut self, launch: &LaunchState, rows: [Row; 4]) {
        let mut previous = None;
        for lane in lanes::each(self.lanes.mask) {
            let [name, start, bytes, margin] = rows.map(|row| self.row(row)[lane]);
            let object = Object {
                start,
                bytes: bytes.min(u32::MAX.into()),
                margin: margin.min(u32::MAX.into()),
                name,
            };
            let offset = start.wrapping_sub(self.local_window(lane));
            match Window::of(start) {
                Window::Local if self.warp.stack.locate(lane, offset, bytes).is_some() => {
                    self.warp.check.objects.insert(Object { start: offset, ..object }, 1 << lane);
                    self.warp.check.stack.renew(lane, offset, bytes);
                }
                _ if previous.replace(object) == Some(object) => {}
                Window::Shared => self.block.check.objects.insert(object),
                Window::Global => launch.checker.heap.insert(object),
                Window::Local
                | Window::Host
                | Window::Function
                | Window::Arguments
                | Window::Unmapped => {}
            }
        }
    }

    fn release(&mut self, launch: &LaunchState, row: Row) {
        let starts = self.warp.registers.row(self.program, self.frame.start, row);
        let key = |lane: usize| match Window::of(starts[lane]) {
            Window::Local => Window::Local.start() | u64::from(starts[lane] as u32),
            _ => starts[lane],
        };
        for (start, lanes) in lanes::group_by(self.lanes.mask, key) {
            match Window::of(start) {
                Window::Local => {
                    self.warp.check.objects.remove_if(lanes, |it| it.start as u32 == start as u32)
                }
                Window::Shared => self.block.check.objects.remove(start),
                _ => launch.checker.heap.remove(start),
            }
        }
    }

    fn add_blocks(&self, launch: &LaunchState, rows: [Row; 3]) {
        for lane in lanes::each(self.lanes.mask) {
            let [start, bytes, is_unwritten] = rows.map(|row| self.row(row)[lane]);
            if Window::of(start) == Window::Global && self.grid.memory.range(start, bytes).is_ok() {
                launch.checker.heap.insert(Object { start, bytes, margin: 0, name: 0 });
                launch.checker.pages.renew(start, if is_unwritten & 1 == 1 { bytes } else { 0 });
            }
        }
    }

    fn undefine(&mut self, result: Row, name: Row) {
        let (name, read_at) = (self.row(name)[self.lanes.first], self.user_pc());
        let origin = Origin { address: 0, name, read_at, computed_at: NOWHERE, is_value: false };
        self.workspace.values.fill(self.grid.memory.junk);
        self.write_values(result);
        lanes::each(self.lanes.mask)
            .for_each(|lane| self.taint(result, lane, Taint { bits: u64::MAX, origin }));
    }

    fn arrive_at(&mut self, site: Row, threads: Row) {
        for lane in lanes::each(self.lanes.mask) {
            let expected = self.row(threads)[lane] as u32;
            let (identity, rendezvous) =
                (self.warp.check.identities[lane], self.rendezvous(site, lane));
            if expected <= 1 {
                rendezvous.permits += 1;
                continue;
            }
            if rendezvous.waiting == 0 {
                (rendezvous.expected, rendezvous.first_waiting) = (expected, identity);
            }
            rendezvous.waiting += 1;
            if rendezvous.waiting == expected {
                rendezvous.permits += std::mem::take(&mut rendezvous.waiting);
            }
        }
    }

    fn depart_from(&mut self, site: Row) -> Outcome {
        for lane in lanes::each(self.lanes.mask) {
            let rendezvous = self.rendezvous(site, lane);
            let Some(permits) = rendezvous.permits.checked_sub(1) else {
                return Err(self.fault(FaultKind::Divergence, 1 << lane, String::new()));
            };
            rendezvous.permits = permits;
        }
        self.block
            .check
            .rendezvous
            .retain(|rendezvous| rendezvous.waiting + rendezvous.permits > 0);
        Ok(())
    }

    fn rendezvous(&mut self, site: Row, lane: usize) -> &mut Rendezvous {
        let (site, pc, identity) =
            (self.row(site)[lane] as u32, self.user_pc(), self.warp.check.identities[lane]);
        let all = &mut self.block.check.rendezvous;
        let index = all
            .iter()
            .position(|it| (it.team, it.site) == (identity.team, site))
            .unwrap_or_else(|| {
                all.push(Rendezvous {
                    team: identity.team,
                    site,
                    pc,
                    expected: 0,
                    waiting: 0,
                    first_waiting: identity,
                    permits: 0,
                });
                all.len() - 1
            });
        &mut all[index]
    }
}
