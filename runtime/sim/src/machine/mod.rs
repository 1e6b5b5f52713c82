//! Runs a launch: host threads take blocks, blocks give turns to warps, and warps step paths.
//!
//! Forward progress rests on noticing *polls*: strong reads that find what they found last time.
//! A path that polls gives way to its warp's other paths, then to other warps. When every host
//! thread sees nothing but polls, another block starts; when none can, that is a deadlock.

mod access;
pub mod arguments;
mod barrier;
mod block;
mod control;
mod exchange;
pub mod executor;
mod float_environment;
pub mod lanes;
mod locate;
mod paths;
mod print;
mod service;
mod special;
pub mod warp;

use std::sync::Mutex;
use std::sync::atomic::{AtomicBool, AtomicU64, AtomicUsize, Ordering::SeqCst};
use std::thread;

use crate::check::LaunchState;
use crate::decode::Entry;
use crate::device::{Listener, lock};
use crate::memory::{Heap, Memory, Storage};
use crate::program::Program;
use crate::{Counters, Fault, Launch};
pub use block::Block;
use executor::Workspace;
use float_environment::DefaultFloatEnvironment;

/// A launch runs this many warp instructions on the caller's thread before others are worth starting.
const SOLO_INSTRUCTIONS: u64 = 10_000;
/// After this many polls and nothing else, a host thread's blocks are taken to wait for others.
const STALL_POLLS: u64 = 2048;
const MAX_SPARE_BLOCKS: usize = 256;

pub type Outcome<T = ()> = Result<T, Box<Fault>>;

/// Everything about a launch that its blocks share.
pub struct Grid<'a> {
    pub program: &'a Program,
    pub entry: &'a Entry,
    pub launch: &'a Launch<'a>,
    pub arguments: Storage,
    pub memory: &'a Memory,
    pub heap: &'a Mutex<Option<Heap>>,
    pub print: &'a (dyn Fn(&[u8]) + Sync),
    pub listener: Option<&'a Listener>,
    pub seed: u64,
    pub starts_blocks_in_order: bool,
    pub stack_bytes: u64,
    pub warps_per_block: u32,
    /// How many blocks the device could hold at once.
    pub resident_blocks: u32,
    pub patience: u64,
    pub check: Option<LaunchState<'a>>,
}

pub fn run(grid: &Grid, workers: usize, spare_blocks: &Mutex<Vec<Block>>) -> Outcome<Counters> {
    let _environment = DefaultFloatEnvironment::enter();
    let schedule = Schedule::new(grid, spare_blocks);
    let mut first = Worker::new(&schedule);
    first.work(SOLO_INSTRUCTIONS)?;
    let waiting = grid.launch.blocks().saturating_sub(schedule.started.load(SeqCst));
    let helpers = (workers.saturating_sub(1) as u64).min(waiting);
    thread::scope(|scope| {
        let start =
            |_| thread::Builder::new().spawn_scoped(scope, || Worker::new(&schedule).finish()).ok();
        let helpers: Vec<_> = (0..helpers).filter_map(start).collect();
        let mut total = first.finish()?;
        for helper in helpers {
            total += helper.join().unwrap_or_else(|panic| std::panic::resume_unwind(panic))?;
        }
        Ok(total)
    })
}

struct Schedule<'a> {
    grid: &'a Grid<'a>,
    spare_blocks: &'a Mutex<Vec<Block>>,
    /// The nth block to start is `(n * step + first) % blocks`.
    step: u64,
    first: u64,
    started: AtomicU64,
    finished: AtomicU64,
    /// Changes whenever any block does more than poll.
    activity: AtomicU64,
    /// The host threads that have not stalled.
    busy_workers: AtomicUsize,
    has_faulted: AtomicBool,
}

impl<'a> Schedule<'a> {
    fn new(grid: &'a Grid, spare_blocks: &'a Mutex<Vec<Block>>) -> Self {
        let (blocks, mut random) = (grid.launch.blocks(), fastrand::Rng::with_seed(grid.seed));
        let mut step = random.u64(1..=blocks);
        while !are_coprime(step, blocks) {
            step -= 1;
        }
        let (step, first) =
            if grid.starts_blocks_in_order { (1, 0) } else { (step, random.u64(..blocks)) };
        Self {
            grid,
            spare_blocks,
            step,
            first,
            started: AtomicU64::new(0),
            finished: AtomicU64::new(0),
            activity: AtomicU64::new(0),
            busy_workers: AtomicUsize::new(0),
            has_faulted: AtomicBool::new(false),
        }
    }

    fn start_block(&self) -> Option<Block> {
        let blocks = self.grid.launch.blocks();
        let number =
            self.started.try_update(SeqCst, SeqCst, |it| (it < blocks).then_some(it + 1)).ok()?;
        let index = (u128::from(number) * u128::from(self.step) + u128::from(self.first))
            % u128::from(blocks);
        let mut block = lock(self.spare_blocks).pop().unwrap_or_default();
        block.start(self.grid, index as u64);
        Some(block)
    }

    fn finish_block(&self, block: Block) {
        self.finished.fetch_add(1, SeqCst);
        let mut spare = lock(self.spare_blocks);
        if spare.len() < MAX_SPARE_BLOCKS {
            spare.push(block);
        }
    }

    fn has_room(&self) -> bool {
        let finished = self.finished.load(SeqCst);
        self.started.load(SeqCst) - finished < self.grid.resident_blocks.into()
    }
}

fn are_coprime(mut a: u64, mut b: u64) -> bool {
    while b != 0 {
        (a, b) = (b, a % b);
    }
    a == 1
}

/// One host thread, and the blocks that it has started and not finished.
struct Worker<'a> {
    schedule: &'a Schedule<'a>,
    blocks: Vec<Block>,
    workspace: Workspace,
    seen_activity: u64,
    is_stalled: bool,
}

impl<'a> Worker<'a> {
    fn new(schedule: &'a Schedule) -> Self {
        schedule.busy_workers.fetch_add(1, SeqCst);
        Self {
            schedule,
            blocks: Vec::new(),
            workspace: Workspace::default(),
            seen_activity: 0,
            is_stalled: false,
        }
    }

    fn finish(mut self) -> Outcome<Counters> {
        let outcome = self.work(u64::MAX);
        self.schedule.has_faulted.fetch_or(outcome.is_err(), SeqCst);
        self.set_stalled(true);
        outcome.map(|()| self.workspace.counters)
    }

    fn work(&mut self, instructions: u64) -> Outcome {
        while self.workspace.counters.warp_instructions < instructions
            && !self.schedule.has_faulted.load(SeqCst)
        {
            if self.blocks.is_empty() {
                let Some(block) = self.schedule.start_block() else { break };
                self.blocks.push(block);
            }
            for block in &mut self.blocks {
                let outcome = block.run_round(self.schedule.grid, &mut self.workspace);
                outcome.map_err(|fault| {
                    block.context.check.blame_barrier(self.schedule.grid.program, fault)
                })?;
            }
            for block in self.blocks.extract_if(.., |block| block.is_finished()) {
                self.schedule.finish_block(block);
            }
            self.watch_for_stall()?;
        }
        Ok(())
    }

    fn watch_for_stall(&mut self) -> Outcome {
        let schedule = self.schedule;
        if std::mem::take(&mut self.workspace.has_progressed) {
            schedule.activity.fetch_add(1, SeqCst);
        }
        // Read before the activity, since a thread reports its last activity before it leaves.
        let all_stalled = schedule.busy_workers.load(SeqCst) == 0;
        let activity = schedule.activity.load(SeqCst);
        if std::mem::replace(&mut self.seen_activity, activity) != activity {
            self.workspace.polls = 0;
        }
        self.set_stalled(self.workspace.polls >= STALL_POLLS);
        if !self.is_stalled {
            return Ok(());
        }
        if !all_stalled {
            self.workspace.polls = STALL_POLLS;
            thread::yield_now();
        } else if let Some(block) = schedule.has_room().then(|| schedule.start_block()).flatten() {
            self.blocks.push(block);
        } else if self.workspace.polls > schedule.grid.patience {
            let fault = self.blocks[0].report_endless_wait(schedule.grid);
            return Err(self.blocks[0].context.check.blame_barrier(schedule.grid.program, fault));
        }
        Ok(())
    }

    fn set_stalled(&mut self, is_stalled: bool) {
        match (std::mem::replace(&mut self.is_stalled, is_stalled), is_stalled) {
            (false, true) => _ = self.schedule.busy_workers.fetch_sub(1, SeqCst),
            (true, false) => _ = self.schedule.busy_workers.fetch_add(1, SeqCst),
            _ => {}
        }
    }
}
