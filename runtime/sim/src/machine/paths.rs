//! How the lanes of one warp part and meet again.
//!
//! A *path* is a set of lanes at one step, with one chain of calls behind them. Each call and each
//! divergent branch opens a *region*, and regions form a tree. Lanes that reach the end of a
//! branch's region park there until the rest come. On NVIDIA they are let go early if the rest
//! wait for them, which gives every thread forward progress; on AMD they never are.

use std::collections::VecDeque;

use super::lanes::Mask;
use crate::program::{NOWHERE, Pc};

type RegionId = u32;
const KERNEL: RegionId = 0;

#[derive(Clone, Copy)]
pub struct Path {
    pub pc: Pc,
    pub lanes: Mask,
    region: RegionId,
    /// Set by a poll, and used up by running. While some is left, the path is taken to be waiting.
    pub suspicion: u32,
}

#[derive(Clone, Copy)]
pub struct Region {
    parent: RegionId,
    /// Where a branch's lanes meet; `NOWHERE` in a call's region.
    pub end: Pc,
    /// The step that made this call; `NOWHERE` in a branch's region.
    call: Pc,
    members: Mask,
    parked: Mask,
    /// The region of the latest call made from here, which lanes that come later may share.
    latest_call: RegionId,
    nesting: u32,
    pub frame: Frame,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub struct Frame {
    /// The cells of the warp's registers that the running function uses.
    pub start: usize,
    pub end: usize,
    pub depth: u64,
}

#[derive(Default)]
pub struct Paths {
    /// The last runs next.
    pub ready: VecDeque<Path>,
    pub at_barrier: Vec<Path>,
    pub at_exchange: Vec<Path>,
    pub live: Mask,
    pub parked: Mask,
    regions: Vec<Region>,
    unused: Vec<RegionId>,
}

impl Paths {
    pub fn start(&mut self, pc: Pc, lanes: Mask, frame: Frame) {
        self.regions.clear();
        self.unused.clear();
        (self.live, self.parked) = (lanes, 0);
        let (parent, latest_call, end, call) = (KERNEL, KERNEL, NOWHERE, NOWHERE);
        self.regions.push(Region {
            parent,
            end,
            call,
            members: lanes,
            parked: 0,
            latest_call,
            nesting: 0,
            frame,
        });
        self.ready.push_back(Path { pc, lanes, region: KERNEL, suspicion: 0 });
    }

    #[inline(always)]
    pub fn region(&self, path: &Path) -> &Region {
        &self.regions[path.region as usize]
    }

    /// The path's step, then each call that led to it.
    pub fn call_chain(&self, path: &Path) -> impl Iterator<Item = Pc> {
        let parent = |&id: &RegionId| (id != KERNEL).then(|| self.regions[id as usize].parent);
        let calls = std::iter::successors(Some(path.region), parent)
            .map(|id| self.regions[id as usize].call);
        std::iter::once(path.pc).chain(calls.filter(|&call| call != NOWHERE))
    }

    /// Sends each set of lanes to its own step, to meet again at `rejoin`.
    pub fn diverge(
        &mut self,
        mut path: Path,
        rejoin: Pc,
        ways: impl IntoIterator<Item = (Pc, Mask)>,
    ) {
        if rejoin != NOWHERE && self.region(&path).end != rejoin {
            path.region = self.open(&path, rejoin, NOWHERE, self.region(&path).frame);
        }
        for (pc, lanes) in ways {
            if pc == rejoin {
                self.park(Path { pc, lanes, ..path });
            } else {
                self.ready.push_back(Path { pc, lanes, ..path });
            }
        }
    }

    /// For a path that has reached the end of its region.
    pub fn park(&mut self, path: Path) {
        self.regions[path.region as usize].parked |= path.lanes;
        self.parked |= path.lanes;
        self.release_if_complete(path.region);
    }

    /// Lets the lanes that are parked deepest go on without the rest, if any are parked.
    pub fn release_early(&mut self) -> bool {
        if self.parked == 0 {
            return false;
        }
        let waiting = (0..).zip(&self.regions).filter(|(_, region)| region.parked != 0);
        let deepest = waiting.max_by_key(|(_, region)| region.nesting).map(|(id, _)| id);
        deepest.map(|id| self.release(id)).is_some()
    }

    pub fn enter_call(&mut self, path: &mut Path, frame: Frame) {
        let caller = path.region;
        let latest = self.region(path).latest_call;
        let region = &mut self.regions[latest as usize];
        if region.members != 0
            && (region.parent, region.call, region.frame) == (caller, path.pc, frame)
        {
            region.members |= path.lanes;
            path.region = latest;
        } else {
            path.region = self.open(path, NOWHERE, path.pc, frame);
            self.regions[caller as usize].latest_call = path.region;
        }
    }

    /// Moves the path back to the step that called.
    pub fn leave_call(&mut self, path: &mut Path) {
        let Region { parent, call, .. } = *self.region(path);
        self.leave(path.region, path.lanes);
        (path.region, path.pc) = (parent, call);
    }

    pub fn exit(&mut self, path: Path) {
        self.live &= !path.lanes;
        let mut id = path.region;
        while id != KERNEL {
            let parent = self.regions[id as usize].parent;
            self.leave(id, path.lanes);
            self.release_if_complete(id);
            id = parent;
        }
    }

    /// Makes a path ready, as one with another that is at the same place.
    pub fn resume(&mut self, path: Path) {
        match self.ready.iter_mut().find(|other| (other.pc, other.region) == (path.pc, path.region))
        {
            Some(other) => other.lanes |= path.lanes,
            None => self.ready.push_back(path),
        }
    }

    fn open(&mut self, path: &Path, end: Pc, call: Pc, frame: Frame) -> RegionId {
        let (parent, members, nesting) = (path.region, path.lanes, self.region(path).nesting + 1);
        let region =
            Region { parent, end, call, members, parked: 0, latest_call: KERNEL, nesting, frame };
        let Some(id) = self.unused.pop() else {
            self.regions.push(region);
            return self.regions.len() as RegionId - 1;
        };
        self.regions[id as usize] = region;
        id
    }

    fn leave(&mut self, id: RegionId, lanes: Mask) {
        let region = &mut self.regions[id as usize];
        region.members &= !lanes;
        if region.members == 0 {
            self.unused.push(id);
        }
    }

    fn release_if_complete(&mut self, id: RegionId) {
        let Region { members, parked, .. } = self.regions[id as usize];
        if parked != 0 && parked == members {
            self.release(id);
        }
    }

    fn release(&mut self, id: RegionId) {
        let region = &mut self.regions[id as usize];
        let lanes = std::mem::take(&mut region.parked);
        let path = Path { pc: region.end, lanes, region: region.parent, suspicion: 0 };
        self.parked &= !lanes;
        self.leave(id, lanes);
        self.resume(path);
    }
}

impl Path {
    pub fn with_lanes(self, lanes: Mask) -> Self {
        Self { lanes, ..self }
    }

    pub fn at_next_step(self) -> Self {
        Self { pc: self.pc + 1, ..self }
    }
}
