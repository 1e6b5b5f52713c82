//! Finds two accesses to one place, at least one of them a write, that nothing orders.
//!
//! Most accesses sweep evenly over memory that no other thread writes. A page lists the first few of
//! those whole, and keeps a history for each granule only when that is not enough.

use std::ops::Range;

use super::access::{Run, Visit};
use super::shadow::PAGE_BYTES;
use crate::Identity;
use crate::machine::executor::Executor;
use crate::machine::lanes::{self, Lanes, MAX_LANES};
use crate::program::{Pc, Scope};

/// How many sweeps a new one may be compared with.
const MAX_SWEEPS: usize = 24;
/// Beyond this many, the histories take less room.
const MAX_SCATTERED_READS: usize = 192;

/// Those of one page. At most one of the two lists is in use.
#[derive(Default)]
pub struct Accesses {
    launch: u64,
    sweeps: Vec<Sweep>,
    is_written: bool,
    /// One for each granule, which is as large as the smallest access so far.
    histories: Vec<History>,
    granule_shift: u32,
    /// The bytes that two blocks have read, and that nothing has written. A write from anywhere
    /// races with one of those reads, so further ones need no record.
    widely_read: ByteSet,
}

#[derive(Default)]
struct ByteSet([u64; PAGE_BYTES as usize / 64]);

/// A weak access of consecutive threads.
#[derive(Clone, Copy)]
struct Sweep {
    shape: Shape,
    /// Of the first thread.
    stamp: Stamp,
    /// From one thread's team and number to the next one's.
    identity_steps: [u16; 2],
}

#[derive(Clone, Copy, PartialEq, Eq)]
struct Shape {
    start: u16,
    stride: u16,
    threads: u16,
    bytes: u16,
}

/// The last weak write of a granule, and the latest accesses of two threads since then.
#[derive(Clone, Copy, Default)]
struct History {
    write: Stamp,
    others: [Stamp; 2],
}

#[derive(Clone, Copy, Default)]
pub struct Stamp {
    pub thread: u32,
    /// Zero where there has been no access.
    pub time: u32,
    /// The innermost step that has a line of the user's.
    pub pc: Pc,
    pub team: u32,
    pub team_thread: u16,
    pub writes: bool,
    /// `None` for a weak access.
    pub scope: Option<Scope>,
}

impl Executor<'_> {
    pub fn look_for_races(&self, visit: &mut Visit, accesses: &mut Accesses, run: &Run) {
        if accesses.launch != visit.launch.number {
            accesses.clear();
            accesses.launch = visit.launch.number;
        }
        accesses.is_written |= visit.stamp.writes;
        if accesses.histories.is_empty() && self.list_whole(visit, accesses, run) {
            return;
        }
        accesses.expand(visit.access.bytes.ilog2());
        // A history has room for two readers anyway.
        let ends = Lanes::new(run.lanes);
        let is_broadcast = visit.stride == Some(0) && !visit.stamp.writes;
        let lanes = if is_broadcast { 1 << ends.first | 1 << (ends.end - 1) } else { run.lanes };
        for lane in lanes::each(lanes) {
            let start = (self.warp.check.addresses[lane] % PAGE_BYTES) as usize;
            let bytes = start..start + visit.access.bytes as usize;
            if visit.stamp.writes || !accesses.widely_read.contains(&bytes) {
                self.add_to_histories(visit, accesses, lane, bytes);
            }
        }
    }

    /// Returns false if the access needs the histories.
    #[inline(always)]
    fn list_whole(&self, visit: &Visit, accesses: &mut Accesses, run: &Run) -> bool {
        if visit.stride.is_none() && !accesses.is_written && visit.stamp.scope.is_none() {
            return self.list_scattered_reads(visit, &mut accesses.sweeps, run);
        }
        self.sweep(visit, run).is_some_and(|sweep| {
            accesses.sweeps.iter().all(|earlier| self.is_harmless(&sweep, earlier))
                && accesses.list(sweep)
        })
    }

    /// Lookups in a table are few on each page, and race with nothing while nothing writes it.
    fn list_scattered_reads(&self, visit: &Visit, sweeps: &mut Vec<Sweep>, run: &Run) -> bool {
        let has_room = sweeps.len() + run.lanes.count_ones() as usize <= MAX_SCATTERED_READS;
        let bytes = visit.access.bytes as u16;
        sweeps.reserve(MAX_SWEEPS.saturating_sub(sweeps.len()));
        sweeps.extend(lanes::each(if has_room { run.lanes } else { 0 }).map(|lane| {
            let start = (self.warp.check.addresses[lane] % PAGE_BYTES) as u16;
            let shape = Shape { start, stride: bytes, threads: 1, bytes };
            Sweep { shape, stamp: self.stamp_of(visit, lane), identity_steps: [0; 2] }
        }));
        has_room
    }

    #[inline(always)]
    fn add_to_histories(
        &self,
        visit: &mut Visit,
        accesses: &mut Accesses,
        lane: usize,
        bytes: Range<usize>,
    ) {
        let (stamp, mut is_widely_read) = (self.stamp_of(visit, lane), true);
        for history in accesses.granules(bytes.clone()) {
            self.meet(visit, lane, &stamp, &history.write);
            let has_strong_write = history.others.iter().any(|other| other.writes);
            if stamp.writes || has_strong_write {
                history.others.iter().for_each(|earlier| self.meet(visit, lane, &stamp, earlier));
            }
            history.add(stamp, visit.reads);
            is_widely_read &= !(stamp.writes || has_strong_write)
                && history.write.time == 0
                && self.is_of_other_block(&history.others[1]);
        }
        accesses.widely_read.set(&bytes, is_widely_read);
    }

    #[inline(always)]
    fn is_of_other_block(&self, earlier: &Stamp) -> bool {
        let warps = self.grid.warps_per_block;
        let first = (self.block.index as u32).wrapping_mul(warps);
        earlier.time != 0 && (earlier.thread / MAX_LANES as u32).wrapping_sub(first) >= warps
    }

    #[inline(always)]
    fn stamp_of(&self, visit: &Visit, lane: usize) -> Stamp {
        let (identity, thread) =
            (self.warp.check.identities[lane], self.warp.check.order.thread(lane));
        Stamp { thread, team: identity.team, team_thread: identity.thread as u16, ..visit.stamp }
    }

    /// `None` for an access that is uneven or strong, or that races with itself.
    #[inline(always)]
    fn sweep(&self, visit: &Visit, run: &Run) -> Option<Sweep> {
        let (lanes, bytes) = (Lanes::new(run.lanes), visit.access.bytes as u16);
        let threads = if lanes.is_dense { (lanes.end - lanes.first) as u16 } else { return None };
        let stride = if threads == 1 { bytes } else { visit.stride? as u16 };
        let [first, second] =
            [0, usize::from(threads > 1)].map(|it| self.warp.check.identities[lanes.first + it]);
        (visit.stamp.scope.is_none() && !(visit.stamp.writes && stride < bytes)).then(|| Sweep {
            shape: Shape { start: run.offsets().start as u16, stride, threads, bytes },
            stamp: self.stamp_of(visit, lanes.first),
            identity_steps: [
                second.team.wrapping_sub(first.team) as u16,
                second.thread.wrapping_sub(first.thread) as u16,
            ],
        })
    }

    /// Whether it is plain, without a look at single threads, that two sweeps do not race.
    #[inline(always)]
    fn is_harmless(&self, sweep: &Sweep, earlier: &Sweep) -> bool {
        let (a, b) = (sweep.shape, earlier.shape);
        let keep_to_own_elements = || {
            let width = (a.start + a.bytes).max(b.start + b.bytes) - a.start.min(b.start);
            sweep.stamp.thread == earlier.stamp.thread && a.stride == b.stride && width <= a.stride
        };
        !(sweep.stamp.writes || earlier.stamp.writes)
            || a.end() <= b.start
            || b.end() <= a.start
            || keep_to_own_elements()
            || self.warp.check.order.known_of_warp(earlier.stamp.thread) >= earlier.stamp.time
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
            Some(Scope::Block) => !self.is_of_other_block(earlier),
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
}

impl Accesses {
    pub fn clear(&mut self) {
        self.sweeps.clear();
        self.is_written = false;
        self.histories.clear();
        self.widely_read = ByteSet::default();
    }

    pub fn forget(&mut self, bytes: Range<usize>) {
        if bytes.len() == PAGE_BYTES as usize {
            self.clear();
        } else if !self.sweeps.is_empty() || !self.histories.is_empty() {
            self.expand(4);
            self.granules(bytes).fill(History::default());
            self.widely_read = ByteSet::default();
        }
    }

    /// Adds a sweep that races with none so far, in place of those that a history would drop for it.
    /// Returns false if there is no room.
    fn list(&mut self, sweep: Sweep) -> bool {
        let is_reader = |it: &Sweep| it.shape == sweep.shape && !it.stamp.writes;
        if sweep.stamp.writes {
            self.sweeps.retain(|earlier| earlier.shape != sweep.shape);
        } else if let Some(latest) = self.sweeps.iter().rposition(is_reader) {
            let is_same_thread = self.sweeps[latest].stamp.thread == sweep.stamp.thread;
            let dropped = if is_same_thread {
                Some(latest)
            } else {
                self.sweeps[..latest].iter().position(is_reader)
            };
            dropped.map(|index| self.sweeps.remove(index));
        }
        let has_room = self.sweeps.len() < MAX_SWEEPS;
        self.sweeps.extend(has_room.then_some(sweep));
        has_room
    }

    /// Changes to histories, with granules of at most `1 << shift` bytes.
    #[inline(always)]
    fn expand(&mut self, shift: u32) {
        if self.histories.is_empty() {
            self.replay_sweeps(shift);
        } else if shift < self.granule_shift {
            let split = |&history| std::iter::repeat_n(history, 1 << (self.granule_shift - shift));
            self.histories = self.histories.iter().flat_map(split).collect();
            self.granule_shift = shift;
        }
    }

    fn replay_sweeps(&mut self, shift: u32) {
        self.granule_shift =
            self.sweeps.iter().map(|sweep| sweep.shape.bytes.ilog2()).fold(shift, u32::min);
        self.histories.resize((PAGE_BYTES >> self.granule_shift) as usize, History::default());
        for Sweep { shape, mut stamp, identity_steps } in std::mem::take(&mut self.sweeps) {
            for start in
                (0..shape.threads).map(|index| usize::from(shape.start + index * shape.stride))
            {
                self.granules(start..start + usize::from(shape.bytes))
                    .iter_mut()
                    .for_each(|it| it.add(stamp, false));
                stamp.thread += 1;
                stamp.team += u32::from(identity_steps[0]);
                stamp.team_thread = stamp.team_thread.wrapping_add(identity_steps[1]);
            }
        }
    }

    #[inline(always)]
    fn granules(&mut self, bytes: Range<usize>) -> &mut [History] {
        let shift = self.granule_shift;
        &mut self.histories[bytes.start >> shift..(bytes.end + (1 << shift) - 1) >> shift]
    }
}

/// The bytes are those of one aligned access.
impl ByteSet {
    #[inline(always)]
    fn contains(&self, bytes: &Range<usize>) -> bool {
        !self.0[bytes.start / 64] & Self::bits(bytes) == 0
    }

    #[inline(always)]
    fn set(&mut self, bytes: &Range<usize>, holds: bool) {
        let (word, bits) = (&mut self.0[bytes.start / 64], Self::bits(bytes));
        *word = if holds { *word | bits } else { *word & !bits };
    }

    #[inline(always)]
    fn bits(bytes: &Range<usize>) -> u64 {
        lanes::first_n(bytes.len()) << (bytes.start % 64)
    }
}

impl Shape {
    #[inline(always)]
    fn end(self) -> u16 {
        self.start + (self.threads - 1) * self.stride + self.bytes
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

impl Stamp {
    pub fn identity(&self) -> Identity {
        Identity { team: self.team, thread: self.team_thread.into() }
    }
}
