//! Which accesses happen before which, by the PTX memory model (PTX ISA, chapter 8).
//!
//! Barriers order the threads that meet. Otherwise it takes a release pattern (a fence, then a
//! strong write) and an acquire pattern (a strong read of that place, then a fence), of a scope that
//! holds both threads. On AMD a fence acts for the whole wave, and a barrier is only the write and
//! the read of such a pattern.

use std::sync::Mutex;
use std::sync::atomic::{AtomicBool, Ordering::SeqCst};

use rustc_hash::FxHashMap;

use super::clock::Clock;
use crate::device::lock;
use crate::machine::lanes::{self, MAX_LANES, Mask};
use crate::machine::warp::Warp;
use crate::program::{Ordering, Scope};

const SCOPES: [Scope; 2] = [Scope::Block, Scope::Device];

#[derive(Default)]
pub struct WarpOrder {
    number: u32,
    /// Advances whenever another thread may come to know of this warp's accesses so far.
    pub time: u32,
    /// What all its lanes know.
    clock: Clock,
    agents: Vec<Agent>,
    /// The agents that may have something in them.
    involved: Mask,
}

/// A thread, or on AMD a wave. Each pair has one clock for each scope.
#[derive(Clone, Default)]
struct Agent {
    /// What it knows beyond its warp.
    clock: Clock,
    /// What it knew at its last release fence.
    released: [Clock; 2],
    /// What its next acquire fence will teach it.
    observed: [Clock; 2],
}

/// What strong writes have released, by their address and by the block or device that may acquire it.
#[derive(Default)]
pub struct Releases {
    clocks: Mutex<FxHashMap<(u64, Option<u64>), Clock>>,
    is_used: AtomicBool,
}

/// A strong access of several lanes.
pub struct Strong<'a> {
    pub lanes: Mask,
    pub addresses: &'a [u64],
    pub ordering: Ordering,
    pub scope: Scope,
    pub block: u64,
    pub is_lock_step: bool,
}

impl WarpOrder {
    pub fn start(&mut self, number: u32, width: usize) {
        lanes::each(std::mem::take(&mut self.involved))
            .for_each(|it| self.agents[it] = Agent::default());
        self.agents.resize_with(self.agents.len().max(width), Agent::default);
        (self.number, self.time, self.clock) = (number, 1, Clock::default());
    }

    /// Tells a thread from all others of the launch.
    #[inline(always)]
    pub fn thread(&self, lane: usize) -> u32 {
        self.number.wrapping_mul(MAX_LANES as u32) + lane as u32
    }

    /// Up to when all of this warp is ordered after all of the warp that `thread` is in.
    #[inline(always)]
    pub fn known_of_warp(&self, thread: u32) -> u32 {
        self.clock.time_of(warp_key(thread))
    }

    /// Whether `lane` is ordered after what `thread` did at `time`.
    pub fn knows(&self, lane: usize, thread: u32, time: u32) -> bool {
        let covers = |clock: &Clock| {
            clock.time_of(warp_key(thread)) >= time || clock.time_of(thread.into()) >= time
        };
        covers(&self.clock) || covers(&self.agents[lane].clock)
    }

    pub fn fence(&mut self, lanes: Mask, ordering: Ordering, scope: Scope, is_lock_step: bool) {
        for index in lanes::each(if is_lock_step { 1 } else { lanes }) {
            if ordering.acquires {
                for narrower in within(scope) {
                    let observed = std::mem::take(&mut self.agents[index].observed[narrower]);
                    self.learn(index, &observed, is_lock_step);
                }
            }
            if ordering.releases {
                let knowledge = self.knowledge(index, is_lock_step);
                within(scope).for_each(|it| self.agent(index).released[it] = knowledge.clone());
            }
        }
        self.time += 1;
    }

    pub fn publish(&mut self, write: &Strong, releases: &Releases) {
        if self.involved == 0 && !write.ordering.releases {
            return;
        }
        releases.is_used.store(true, SeqCst);
        let mut clocks = lock(&releases.clocks);
        for (_, lanes) in lanes::group_by(write.lanes, |lane| write.addresses[lane]) {
            let released = self.released_by(if write.is_lock_step { 1 } else { lanes }, write);
            for scope in within(write.scope).filter(|&scope| !released[scope].is_empty()) {
                let key = write.key(lanes::lowest(lanes), scope);
                clocks.entry(key).or_default().join(&released[scope]);
            }
        }
        self.time += u32::from(write.ordering.releases);
    }

    /// For each scope. The clocks of one warp's agents differ little, so they are cheap to pool.
    fn released_by(&mut self, agents: Mask, write: &Strong) -> [Clock; 2] {
        let mut pooled = <[Clock; 2]>::default();
        for index in lanes::each(agents) {
            let fresh = write.ordering.releases.then(|| self.knowledge(index, write.is_lock_step));
            for scope in within(write.scope) {
                pooled[scope].join(fresh.as_ref().unwrap_or(&self.agents[index].released[scope]));
            }
        }
        pooled
    }

    pub fn observe(&mut self, read: &Strong, releases: &Releases) {
        if !releases.is_used.load(SeqCst) {
            return;
        }
        let clocks = lock(&releases.clocks);
        for lane in lanes::each(read.lanes) {
            let index = if read.is_lock_step { 0 } else { lane };
            for scope in within(read.scope) {
                match clocks.get(&read.key(lane, scope)) {
                    Some(clock) if read.ordering.acquires => {
                        self.learn(index, clock, read.is_lock_step)
                    }
                    Some(clock) => self.agent(index).observed[scope].join(clock),
                    None => {}
                }
            }
        }
    }

    fn learn(&mut self, index: usize, clock: &Clock, is_lock_step: bool) {
        if is_lock_step { self.clock.join(clock) } else { self.agent(index).clock.join(clock) }
    }

    /// All that is ordered before an agent's present moment.
    fn knowledge(&mut self, index: usize, is_lock_step: bool) -> Clock {
        if is_lock_step {
            self.note_present();
            return self.clock.clone();
        }
        let mut clock = self.agents[index].clock.clone();
        clock.join(&self.clock);
        let clock = clock.as_known_to(self.thread(index).into(), self.time);
        self.agent(index).clock = clock.clone();
        clock
    }

    /// Adds all that any lane has done so far. The warp's clock must hold what each of them knows.
    fn note_present(&mut self) {
        self.clock = self.clock.as_known_to(warp_key(self.thread(0)), self.time);
    }

    /// Pools what all its lanes know and have done.
    fn gather(&mut self) -> &Clock {
        for index in lanes::each(self.involved) {
            self.clock.join(&std::mem::take(&mut self.agents[index].clock));
        }
        self.note_present();
        self.time += 1;
        &self.clock
    }

    fn agent(&mut self, index: usize) -> &mut Agent {
        self.involved |= 1 << index;
        &mut self.agents[index]
    }
}

/// For a barrier that the warps in `arrived` have completed, and that those in `waiting` waited at.
pub fn synchronise_block(warps: &mut [Warp], arrived: Mask, waiting: Mask, is_lock_step: bool) {
    let (mut pooled, scope) = (Clock::default(), Scope::Block as usize);
    for index in lanes::each(arrived) {
        let order = &mut warps[index].check.order;
        pooled.join(if is_lock_step { &order.agents[0].released[scope] } else { order.gather() });
    }
    for index in lanes::each(waiting) {
        let order = &mut warps[index].check.order;
        if is_lock_step {
            order.agent(0).observed[scope].join(&pooled);
        } else {
            order.clock = pooled.clone();
        }
    }
}

/// For `bar.warp.sync`.
pub fn synchronise_lanes(warp: &mut Warp, members: Mask) {
    let order = &mut warp.check.order;
    if members == warp.paths.live {
        order.gather();
        return;
    }
    let mut pooled = Clock::default();
    lanes::each(members).for_each(|lane| pooled.join(&order.knowledge(lane, false)));
    lanes::each(members).for_each(|lane| order.agent(lane).clock = pooled.clone());
    order.time += 1;
}

impl Strong<'_> {
    fn key(&self, lane: usize, scope: usize) -> (u64, Option<u64>) {
        (self.addresses[lane], (SCOPES[scope] == Scope::Block).then_some(self.block))
    }
}

/// The indices of a scope and of the narrower ones.
fn within(scope: Scope) -> std::ops::RangeInclusive<usize> {
    0..=scope as usize
}

#[inline(always)]
fn warp_key(thread: u32) -> u64 {
    1 << 32 | u64::from(thread / MAX_LANES as u32)
}
