//! Translates the addresses of one access to host storage, and counts the access.

use super::Outcome;
use super::executor::Executor;
use super::lanes::{self, MAX_LANES};
use crate::decode::Entry;
use crate::memory::address::Window;
use crate::memory::{Memory, Pointer};
use crate::program::{Access, Row};
use crate::ptx::Space;
use crate::{Fault, FaultKind};

const SECTOR_BYTES: u64 = 32;
/// Beyond this, a constant step between lanes might wrap around the address space.
const MAX_STRIDE: u64 = 1 << 40;

/// The kinds of memory that an access reached.
pub const GLOBAL: u8 = 1;
pub const SHARED: u8 = 2;
pub const LOCAL: u8 = 4;
pub const READ_ONLY: u8 = 8;

#[derive(Clone, Copy)]
pub struct Place {
    pub pointer: Pointer,
    kind: u8,
    /// Tells one allocation from another.
    origin: u64,
}

/// Where each active lane's part of an access is.
#[derive(Clone, Copy)]
pub struct Places {
    pub kinds: u8,
    /// The first lane's pointer and the step to the next; without one, see the workspace's pointers.
    pub spacing: Option<(Pointer, u64)>,
}

impl Executor<'_> {
    #[inline(always)]
    pub fn locate_all(&mut self, access: &Access, addresses: Row, writes: bool) -> Outcome<Places> {
        let places = match self.locate_evenly_spaced(access, addresses, writes) {
            Some(places) => places,
            None => {
                Places { kinds: self.locate_scattered(access, addresses, writes)?, spacing: None }
            }
        };
        self.workspace.counters.shared_accesses += u64::from(places.kinds & SHARED != 0);
        self.workspace.counters.local_accesses += u64::from(places.kinds & LOCAL != 0);
        Ok(places)
    }

    #[inline(always)]
    pub fn pointer(&self, places: Places, lane: usize) -> Pointer {
        match places.spacing {
            Some((first, stride)) => {
                first.plus(stride.wrapping_mul((lane - self.lanes.first) as u64))
            }
            None => self.workspace.pointers[lane],
        }
    }

    /// Most accesses step evenly from lane to lane, so only their two ends need checking.
    #[inline(always)]
    fn locate_evenly_spaced(&mut self, access: &Access, row: Row, writes: bool) -> Option<Places> {
        let (lanes, addresses) = (self.lanes, &self.row(row)[self.lanes.span()]);
        let stride = lanes.stride(self.row(row))?;
        let (distance, gaps) = ((stride as i64).unsigned_abs(), addresses.len() as u64 - 1);
        if distance > MAX_STRIDE || stride & (access.bytes - 1) != 0 {
            return None;
        }
        let [start, end] = [0, gaps].map(|it| addresses[it as usize].wrapping_add(access.offset));
        let first = self.locate(access, start, lanes.first, writes)?;
        self.locate(access, end, lanes.end - 1, writes)
            .filter(|last| last.origin == first.origin)?;
        let mut pointer_stride = stride;
        if first.kind == LOCAL {
            let between_owners = if access.space == Space::Generic {
                self.local_window(1) - self.local_window(0)
            } else {
                0
            };
            pointer_stride =
                stride.wrapping_sub(between_owners).wrapping_add(self.warp.stack.stride as u64);
        } else if first.kind == GLOBAL {
            let further = if distance >= SECTOR_BYTES {
                gaps
            } else {
                (start / SECTOR_BYTES).abs_diff(end / SECTOR_BYTES)
            };
            self.workspace.counters.global_sectors += 1 + further;
        }
        Some(Places { kinds: first.kind, spacing: Some((first.pointer, pointer_stride)) })
    }

    #[inline(never)]
    fn locate_scattered(&mut self, access: &Access, row: Row, writes: bool) -> Outcome<u8> {
        let addresses = self.warp.registers.row(self.program, self.frame.start, row);
        let (mut kinds, mut sectors) = (0, Sectors::default());
        for lane in lanes::each(self.lanes.mask) {
            let address = addresses[lane].wrapping_add(access.offset);
            let Some(place) = self.locate(access, address, lane, writes) else {
                return Err(self.explain(access, address, lane, writes));
            };
            self.workspace.pointers[lane] = place.pointer;
            kinds |= place.kind;
            if place.kind == GLOBAL {
                sectors.insert(address / SECTOR_BYTES);
            }
        }
        self.workspace.counters.global_sectors += sectors.count;
        Ok(kinds)
    }

    #[inline(always)]
    pub fn locate(
        &self,
        access: &Access,
        address: u64,
        lane: usize,
        writes: bool,
    ) -> Option<Place> {
        if address & (access.bytes - 1) != 0 {
            return None;
        }
        let bytes = if access.is_widened { 1 } else { access.bytes };
        let (window, offset) = self.window_and_offset(access.space, address, lane);
        let place = |kind, pointer| Place { pointer, kind, origin: window.start() };
        match window {
            Window::Global | Window::Host => self.locate_global(address, bytes, writes),
            Window::Shared => {
                let is_inside = offset >= Entry::SHARED_START
                    && offset.checked_add(bytes)? <= self.block.shared_end;
                is_inside.then(|| place(SHARED, self.block.shared.at(offset as usize)))
            }
            Window::Local => Some(place(LOCAL, self.warp.stack.locate(lane, offset, bytes)?)),
            Window::Arguments => {
                let is_inside = !writes && offset + bytes <= self.grid.arguments.bytes() as u64;
                is_inside.then(|| place(READ_ONLY, self.grid.arguments.at(offset as usize)))
            }
            Window::Function | Window::Unmapped => None,
        }
    }

    #[inline(always)]
    fn locate_global(&self, address: u64, bytes: u64, writes: bool) -> Option<Place> {
        let Some(allocation) = self.grid.memory.find(address) else {
            return Some(Place {
                pointer: self.grid.memory.pageable(address)?,
                kind: GLOBAL,
                origin: 0,
            });
        };
        let pointer =
            allocation.locate(address, bytes).filter(|_| !(writes && allocation.is_constant))?;
        Some(Place {
            pointer,
            kind: if allocation.is_constant { READ_ONLY } else { GLOBAL },
            origin: allocation.start,
        })
    }

    #[inline(always)]
    pub fn window_and_offset(&self, space: Space, address: u64, lane: usize) -> (Window, u64) {
        match (space, Window::of(address)) {
            (Space::Shared, _) => (Window::Shared, address),
            (Space::Local, _) => (Window::Local, address),
            (Space::Generic, Window::Shared) => {
                (Window::Shared, address.wrapping_sub(self.shared_window()))
            }
            (Space::Generic, Window::Local) => {
                (Window::Local, address.wrapping_sub(self.local_window(lane)))
            }
            (_, Window::Shared | Window::Local) => (Window::Unmapped, address),
            (_, window) => (window, address - window.start()),
        }
    }

    #[inline(always)]
    pub fn shared_window(&self) -> u64 {
        Window::Shared.start_for(self.block.index)
    }

    #[inline(always)]
    pub fn local_window(&self, lane: usize) -> u64 {
        Window::Local.start_for(u64::from(self.warp.first_thread) + lane as u64)
    }

    /// Why `locate` found nothing.
    #[cold]
    pub fn explain(&self, access: &Access, address: u64, lane: usize, writes: bool) -> Box<Fault> {
        let (window, offset) = self.window_and_offset(access.space, address, lane);
        let is_foreign = offset > u32::MAX.into();
        let (kind, problem) = match window {
            Window::Shared if is_foreign => {
                (FaultKind::OutOfRange, "of another block's shared memory".into())
            }
            Window::Local if is_foreign => {
                (FaultKind::OutOfRange, "of another thread's local memory".into())
            }
            Window::Global | Window::Host | Window::Function | Window::Unmapped => {
                self.explain_global(access, address, window)
            }
            _ if !address.is_multiple_of(access.bytes) => {
                (FaultKind::Misaligned, "that is not aligned to its size".into())
            }
            Window::Shared => (FaultKind::OutOfRange, "outside the block's shared memory".into()),
            Window::Local => (FaultKind::OutOfRange, "outside the thread's stack".into()),
            Window::Arguments => {
                (FaultKind::OutOfRange, "outside the kernel's read-only arguments".into())
            }
        };
        let action = if writes { "write" } else { "read" };
        self.fault(
            kind,
            1 << lane,
            format!("{}-byte {action} {problem}, at {address:#x}", access.bytes),
        )
    }

    fn explain_global(&self, access: &Access, address: u64, window: Window) -> (FaultKind, String) {
        let memory = self.grid.memory;
        let allocation = memory.find(address).filter(|_| window != Window::Unmapped);
        if !address.is_multiple_of(access.bytes)
            && (allocation.is_some() || memory.pageable(address).is_some())
        {
            return (FaultKind::Misaligned, "that is not aligned to its size".into());
        }
        let Some(allocation) = allocation else {
            let kind = if Memory::is_host_pointer(address) {
                FaultKind::HostPointer
            } else {
                FaultKind::OutOfRange
            };
            return (kind, memory.explain_stray(address).into());
        };
        let name =
            allocation.name.as_ref().map_or("an allocation".into(), |name| format!("'{name}'"));
        let problem = match allocation.locate(address, access.bytes) {
            Some(_) => format!("of {name}, which is constant"),
            None => {
                let offset = address.wrapping_sub(allocation.start) as i64;
                format!("at offset {offset} of {name}, which has {} bytes", allocation.bytes)
            }
        };
        (FaultKind::OutOfRange, problem)
    }
}

/// The distinct sectors of one access, in a hash table that is never more than half full.
struct Sectors {
    slots: [u64; 2 * MAX_LANES],
    count: u64,
}

impl Default for Sectors {
    fn default() -> Self {
        Self { slots: [0; 2 * MAX_LANES], count: 0 }
    }
}

impl Sectors {
    /// No memory is in sector 0, so that marks a free slot.
    #[inline(always)]
    fn insert(&mut self, sector: u64) {
        let mut index = (sector.wrapping_mul(0x9e37_79b9_7f4a_7c15) >> 57) as usize;
        while self.slots[index] != sector && self.slots[index] != 0 {
            index = (index + 1) % self.slots.len();
        }
        self.count += u64::from(self.slots[index] == 0);
        self.slots[index] = sector;
    }
}
