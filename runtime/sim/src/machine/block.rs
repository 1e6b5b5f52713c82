//! A block: gives its warps turns in a random order and of random length.

use fastrand::Rng;

use super::barrier::Barriers;
use super::executor::{Executor, Turn, Workspace};
use super::lanes::{self, Mask};
use super::paths::Path;
use super::warp::Warp;
use super::{Grid, Outcome};
use crate::check::BlockState;
use crate::decode::Entry;
use crate::memory::Storage;
use crate::{Fault, FaultKind};

/// A turn lasts between 2^4 and 2^11 steps: short ones show races, and long ones let a warp run ahead.
const TURN_EXPONENTS: std::ops::RangeInclusive<u32> = 4..=11;

pub struct Block {
    pub context: BlockContext,
    pub warps: Vec<Warp>,
    /// One bit for each warp.
    pub live: Mask,
    pub waiting: Mask,
    pub barriers: Barriers,
    order: Vec<usize>,
}

/// What all the warps of a block see.
pub struct BlockContext {
    pub index: u64,
    pub shared: Storage,
    pub shared_end: u64,
    pub random: Rng,
    pub check: BlockState,
}

impl Default for Block {
    fn default() -> Self {
        let context = BlockContext {
            index: 0,
            shared: Storage::default(),
            shared_end: 0,
            random: Rng::with_seed(0),
            check: BlockState::default(),
        };
        Self {
            context,
            warps: Vec::new(),
            live: 0,
            waiting: 0,
            barriers: Barriers::default(),
            order: Vec::new(),
        }
    }
}

impl Block {
    pub fn start(&mut self, grid: &Grid, index: u64) {
        let context = &mut self.context;
        context.index = index;
        context.random.seed(Rng::with_seed(grid.seed).u64(..) ^ index);
        context.shared_end = grid.entry.shared_end + u64::from(grid.launch.dynamic_shared_bytes);
        context.shared.reserve(context.shared_end as usize);
        context
            .shared
            .fill(Entry::SHARED_START as usize..context.shared_end as usize, grid.memory.junk);
        if grid.check.is_some() {
            context.check.start(context.shared_end);
        }
        let first_threads = (0..grid.launch.threads()).step_by(grid.program.warp_size);
        self.warps.resize_with(self.warps.len().max(first_threads.len()), Warp::default);
        (self.live, self.waiting, self.barriers) =
            (lanes::first_n(first_threads.len()), 0, Barriers::default());
        self.warps
            .iter_mut()
            .zip(first_threads)
            .for_each(|(warp, first)| warp.start(grid, index, first));
    }

    pub fn is_finished(&self) -> bool {
        self.live == 0
    }

    /// Gives one turn to each warp that can run.
    pub fn run_round(&mut self, grid: &Grid, workspace: &mut Workspace) -> Outcome {
        self.order.extend(lanes::each(self.live & !self.waiting));
        if self.order.is_empty() {
            return Err(self.report_stuck_barrier(grid));
        }
        self.context.random.shuffle(&mut self.order);
        while let Some(index) = self.order.pop() {
            let steps = 1 << self.context.random.u32(TURN_EXPONENTS);
            match Executor::take_turn(
                grid,
                &mut self.context,
                &mut self.warps[index],
                workspace,
                steps,
            )? {
                Turn::Unfinished => continue,
                Turn::AtBarrier => self.arrive(grid, index)?,
                Turn::Finished => {
                    self.live &= !(1 << index);
                    workspace.has_progressed = true;
                }
            }
            self.complete_barriers(grid, workspace);
        }
        Ok(())
    }

    pub fn report_endless_wait(&self, grid: &Grid) -> Box<Fault> {
        let message =
            "deadlock: threads keep waiting for a change to memory that no running thread makes";
        let Some(index) = lanes::each(self.live & !self.waiting).next() else {
            return self.report_stuck_barrier(grid);
        };
        let (warp, paths) = (&self.warps[index], &self.warps[index].paths);
        let path = paths.ready.iter().chain(&paths.at_barrier).chain(&paths.at_exchange).next();
        self.context.fault(
            grid,
            warp,
            path.expect("a live warp has a path"),
            FaultKind::Deadlock,
            message.into(),
        )
    }
}

impl BlockContext {
    /// A fault of the path's first thread.
    #[cold]
    pub fn fault(
        &self,
        grid: &Grid,
        warp: &Warp,
        path: &Path,
        kind: FaultKind,
        message: String,
    ) -> Box<Fault> {
        let (program, origin) = (grid.program, grid.program.origins[path.pc as usize]);
        Box::new(Fault {
            kind,
            message,
            kernel: program.functions[grid.entry.function].name.clone(),
            block: self.index,
            thread: warp.first_thread + lanes::lowest(path.lanes) as u32,
            location: program.location(warp.paths.call_chain(path)),
            function: program.functions[origin.function as usize].name.clone(),
            ptx_line: origin.ptx_line,
            team: warp.check.identities.get(lanes::lowest(path.lanes)).copied(),
            notes: Vec::new(),
            count: 1,
        })
    }
}
