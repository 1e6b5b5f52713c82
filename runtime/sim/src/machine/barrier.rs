//! A block's sixteen barriers (PTX ISA, section 9.7.13.1).
//!
//! A warp arrives once all its live lanes have, and then counts as a whole warp. Threads that have
//! exited are not waited for.

use super::block::Block;
use super::executor::Workspace;
use super::lanes::{self, Lanes, Mask};
use super::paths::Path;
use super::warp::Warp;
use super::{Grid, Outcome};
use crate::program::{Barrier, Operation, Pc, Program};
use crate::{Fault, FaultKind, check};

const BARRIERS: usize = 16;

#[derive(Default)]
pub struct Barriers {
    states: [State; BARRIERS],
    /// One bit for each barrier that a warp has arrived at.
    in_use: Mask,
}

#[derive(Clone, Copy, Default)]
struct State {
    first: Option<Arrival>,
    arrivals: u64,
    /// One bit for each warp.
    arrived: Mask,
    waiting: Mask,
    voters: u32,
    in_favour: u32,
}

#[derive(Clone, Copy)]
struct Arrival {
    pc: Pc,
    barrier: Barrier,
    number: u64,
    /// Zero for the whole block.
    threads: u64,
    in_favour: u32,
}

impl Block {
    pub fn arrive(&mut self, grid: &Grid, index: usize) -> Outcome {
        let (warp, width) = (&self.warps[index], grid.program.warp_size as u64);
        let fault = |path, (kind, message): (_, &str)| {
            self.context.fault(grid, warp, path, kind, message.into())
        };
        let leader = Arrival::of(grid.program, warp, &warp.paths.at_barrier[0]);
        let Some(state) = self
            .barriers
            .states
            .get_mut(leader.number as usize)
            .filter(|_| leader.threads.is_multiple_of(width))
        else {
            let message =
                "a barrier's number must be below 16, and its thread count a whole number of warps";
            return Err(fault(&warp.paths.at_barrier[0], (FaultKind::Divergence, message)));
        };
        let first = *state.first.get_or_insert(leader);
        for path in &warp.paths.at_barrier {
            let arrival = Arrival::of(grid.program, warp, path);
            let conflict =
                arrival.conflict(&leader, true).or(arrival.conflict(&first, arrival.threads == 0));
            conflict.map_or(Ok(()), |conflict| Err(fault(path, conflict)))?;
            state.voters += path.lanes.count_ones();
            state.in_favour += arrival.in_favour;
        }
        state.arrivals += 1;
        state.arrived |= 1 << index;
        self.barriers.in_use |= 1 << leader.number;
        if leader.barrier.waits {
            state.waiting |= 1 << index;
            self.waiting |= 1 << index;
        } else {
            pass(grid.program, &mut self.warps[index], state);
        }
        Ok(())
    }

    pub fn complete_barriers(&mut self, grid: &Grid, workspace: &mut Workspace) {
        for number in lanes::each(self.barriers.in_use) {
            let state = self.barriers.states[number];
            let is_block_wide = self.live & !state.arrived == 0;
            let threads = state.first.map_or(0, |first| first.threads);
            if is_block_wide || state.arrivals * grid.program.warp_size as u64 == threads {
                lanes::each(state.waiting)
                    .for_each(|index| pass(grid.program, &mut self.warps[index], &state));
                if grid.check.is_some() {
                    check::synchronise_block(
                        &mut self.warps,
                        state.arrived,
                        state.waiting,
                        grid.program.is_lock_step,
                    );
                }
                if state.waiting == self.live && !grid.program.is_lock_step && grid.check.is_some()
                {
                    self.context.check.forget_accesses();
                }
                workspace.counters.barriers += u64::from(is_block_wide);
                self.waiting &= !state.waiting;
                self.barriers.states[number] = State::default();
                self.barriers.in_use &= !(1 << number);
            }
        }
    }

    pub fn report_stuck_barrier(&self, grid: &Grid) -> Box<Fault> {
        let describe = |number: usize| {
            let warps: Vec<_> = lanes::each(self.barriers.states[number].waiting).collect();
            format!("warps {warps:?} wait at barrier {number}")
        };
        let waits: Vec<_> = lanes::each(self.barriers.in_use).map(describe).collect();
        let message = format!("deadlock: {}", waits.join(", and "));
        let warp = &self.warps[lanes::lowest(self.waiting)];
        self.context.fault(grid, warp, &warp.paths.at_barrier[0], FaultKind::Deadlock, message)
    }
}

impl Arrival {
    fn of(program: &Program, warp: &Warp, path: &Path) -> Self {
        let step = &program.steps[path.pc as usize];
        let Operation::Barrier(barrier) = step.operation else {
            unreachable!("the path waits at a barrier")
        };
        let (lanes, frame) = (Lanes::new(path.lanes), warp.paths.region(path).frame.start);
        let row = |index: usize| warp.registers.row(program, frame, step.sources[index]);
        let [number, threads] = [0, 1].map(|index| u64::from(row(index)[lanes.first] as u32));
        let in_favour = barrier.reduction.map_or(0, |_| lanes.select(row(2)).count_ones());
        Self { pc: path.pc, barrier, number, threads, in_favour }
    }

    /// What is wrong with meeting `other`. `must_align` if an aligned barrier binds the two.
    fn conflict(&self, other: &Self, must_align: bool) -> Option<(FaultKind, &'static str)> {
        if self.number != other.number {
            Some((
                FaultKind::Deadlock,
                "deadlock: the threads of one warp wait at different barriers",
            ))
        } else if self.threads != other.threads {
            Some((FaultKind::Divergence, "threads disagree on how many take part in a barrier"))
        } else if must_align
            && self.pc != other.pc
            && (self.barrier.is_aligned || other.barrier.is_aligned)
        {
            Some((
                FaultKind::Divergence,
                "only some threads reach this barrier; others wait at a different one",
            ))
        } else {
            None
        }
    }
}

/// Moves a warp's paths past their barrier.
fn pass(program: &Program, warp: &mut Warp, state: &State) {
    while let Some(path) = warp.paths.at_barrier.pop() {
        let step = &program.steps[path.pc as usize];
        if let Operation::Barrier(Barrier { reduction: Some(poll), .. }) = step.operation {
            let row = warp.registers.row_mut(warp.paths.region(&path).frame.start, step.results[0]);
            lanes::each(path.lanes)
                .for_each(|lane| row[lane] = poll.answer(state.in_favour, state.voters));
        }
        warp.paths.resume(path.at_next_step());
    }
}
