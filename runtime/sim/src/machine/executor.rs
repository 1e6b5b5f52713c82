//! One turn of one warp: chooses among its paths, and runs a path's steps.

use std::sync::atomic::{Ordering::SeqCst, fence};

use super::block::BlockContext;
use super::exchange::Outputs;
use super::lanes::{Lanes, MAX_LANES, Mask};
use super::paths::{Frame, Path};
use super::warp::Warp;
use super::{Grid, Outcome};
use crate::formula::Formula;
use crate::memory::Pointer;
use crate::program::{Operation, Pc, Program, Row, Step};
use crate::{Counters, Fault, FaultKind};

/// A path that has polled counts as waiting until it has run this many steps, or changed memory.
const SUSPICION: u32 = 4096;
/// Parked lanes go on after this many steps, in case the rest wait for them without seeming to poll.
const MAX_PARKED_STEPS: u64 = 1 << 20;

/// What one host thread keeps from step to step.
pub struct Workspace {
    pub counters: Counters,
    pub has_progressed: bool,
    pub polls: u64,
    pub values: [u64; MAX_LANES],
    pub pointers: [Pointer; MAX_LANES],
    pub exchanged: Outputs,
}

pub enum Turn {
    Unfinished,
    AtBarrier,
    Finished,
}

/// What follows a step.
pub enum Flow {
    Next,
    /// The step has set the path's place itself.
    Moved,
    /// The step has handed the path's lanes back to the warp.
    Left,
    Polled,
}

pub struct Executor<'a> {
    pub grid: &'a Grid<'a>,
    pub program: &'a Program,
    pub block: &'a mut BlockContext,
    pub warp: &'a mut Warp,
    pub workspace: &'a mut Workspace,
    pub path: Path,
    pub lanes: Lanes,
    pub frame: Frame,
    /// Where the path must park.
    pub region_end: Pc,
    steps_left: u32,
}

impl<'a> Executor<'a> {
    pub fn take_turn(
        grid: &'a Grid,
        block: &'a mut BlockContext,
        warp: &'a mut Warp,
        workspace: &'a mut Workspace,
        steps: u32,
    ) -> Outcome<Turn> {
        let path = *warp.paths.ready.back().expect("a warp that can run has a ready path");
        let (lanes, frame, program) =
            (Lanes::new(path.lanes), warp.paths.region(&path).frame, grid.program);
        let mut executor = Self {
            grid,
            program,
            block,
            warp,
            workspace,
            path,
            lanes,
            frame,
            region_end: 0,
            steps_left: steps,
        };
        let turn = executor.run_paths()?;
        let warp = executor.warp;
        warp.parked_steps =
            if warp.paths.parked == 0 { 0 } else { warp.parked_steps + u64::from(steps) };
        if warp.parked_steps > MAX_PARKED_STEPS && !program.is_lock_step {
            warp.paths.release_early();
        }
        Ok(turn)
    }

    fn run_paths(&mut self) -> Outcome<Turn> {
        let is_independent = !self.program.is_lock_step;
        loop {
            let paths = &mut self.warp.paths;
            if !is_independent && !paths.at_barrier.is_empty() {
                return Ok(Turn::AtBarrier);
            }
            if paths.ready.is_empty() && !(is_independent && paths.release_early()) {
                return self.blocked();
            }
            let Some(path) = paths.ready.pop_back_if(|_| self.steps_left > 0) else {
                return Ok(Turn::Unfinished);
            };
            if let Flow::Polled = self.run(path)? {
                let paths = &mut self.warp.paths;
                if !is_independent {
                    return Ok(Turn::Unfinished);
                } else if paths.ready.iter().all(|path| path.suspicion > 0) {
                    paths.release_early();
                    return Ok(Turn::Unfinished);
                }
            }
        }
    }

    fn blocked(&mut self) -> Outcome<Turn> {
        match self.warp.paths.at_exchange.first() {
            Some(&path) => {
                self.path = path;
                let message = "deadlock: lanes in this operation's mask wait somewhere else";
                Err(self.fault(FaultKind::Deadlock, path.lanes, message.into()))
            }
            None if self.warp.paths.live == 0 => Ok(Turn::Finished),
            None => Ok(Turn::AtBarrier),
        }
    }

    /// Runs a path until it parks, waits, polls, exits, or uses up the turn.
    fn run(&mut self, path: Path) -> Outcome<Flow> {
        (self.path, self.lanes) = (path, Lanes::new(path.lanes));
        self.enter_region();
        let allowed = self.steps_left;
        let flow = self.run_steps()?;
        let steps = allowed - self.steps_left;
        self.workspace.has_progressed |= path.suspicion == 0;
        self.path.suspicion = self.path.suspicion.saturating_sub(steps);
        if let Flow::Polled = flow {
            self.workspace.polls += 1;
            self.path = self.path.at_next_step();
            self.path.suspicion = SUSPICION;
        }
        match flow {
            Flow::Left => {}
            _ if self.program.is_lock_step => self.warp.paths.ready.push_back(self.path),
            _ => self.warp.paths.ready.push_front(self.path),
        }
        Ok(flow)
    }

    fn run_steps(&mut self) -> Outcome<Flow> {
        let check = self.grid.check.as_ref();
        while let Some(step) = self.run_formulas(check.is_some() && self.watches_formulas()) {
            let flow = if let Some(check) = check {
                self.checked_step(check, step)
            } else {
                self.step(step)
            };
            match flow? {
                Flow::Next => self.path.pc += 1,
                Flow::Moved => {}
                pause @ (Flow::Left | Flow::Polled) => return Ok(pause),
            }
        }
        if self.path.pc != self.region_end {
            return Ok(Flow::Next);
        }
        self.warp.paths.park(self.path);
        Ok(Flow::Left)
    }

    /// Runs formulas, which are most steps, with all its state in the host's registers. Counts and
    /// returns the first other step, unless the turn or the region ends before it.
    #[inline(always)]
    fn run_formulas(&mut self, stops_at_each: bool) -> Option<&'a Step> {
        let (program, lanes, region_end) = (self.program, self.lanes, self.region_end);
        let (mut pc, mut steps_left, mut counted) = (self.path.pc, self.steps_left, 0);
        let frame = self.warp.registers.frame_mut(self.frame);
        let other = loop {
            if steps_left == 0 || pc == region_end {
                break None;
            }
            let step = &program.steps[pc as usize];
            steps_left -= 1;
            counted += u64::from(step.instructions);
            let (Operation::Compute(formula), false) = (&step.operation, stops_at_each) else {
                break Some(step);
            };
            compute(formula, step, lanes, frame, &program.constants, &mut self.workspace.values);
            pc += 1;
        };
        (self.path.pc, self.steps_left) = (pc, steps_left);
        self.workspace.counters.warp_instructions += counted;
        other
    }

    #[inline(never)]
    pub fn plain_step(&mut self, step: &Step) -> Outcome<Flow> {
        self.step(step)
    }

    #[inline(always)]
    fn step(&mut self, step: &Step) -> Outcome<Flow> {
        match &step.operation {
            Operation::Compute(formula) => self.compute(formula, step),
            Operation::Read(special) => self.read_special(*special, step.results[0]),
            Operation::Load(access) => return self.load(access, step),
            Operation::Store(access) => self.store(access, step)?,
            Operation::Atomic(access, update) => return self.atomic(access, update, step),
            Operation::WideAtomic(access) => return self.wide_atomic(access, step),
            Operation::Fence(..) => fence(SeqCst),
            Operation::Allocate { alignment } => self.allocate(*alignment, step)?,
            Operation::RestoreStack => self.restore_stack(step)?,
            Operation::Jump(target) => return Ok(self.jump(*target)),
            Operation::Branch { when, target, rejoin } => {
                return Ok(self.branch(*when, *target, *rejoin, step));
            }
            Operation::Switch { targets, rejoin } => return self.switch(targets, *rejoin, step),
            Operation::Call => return self.call(step),
            Operation::Return => self.leave_function(),
            Operation::Exit => return Ok(self.exit()),
            Operation::Trap => {
                return Err(self.fault(
                    FaultKind::Trap,
                    self.lanes.mask,
                    "the kernel trapped".into(),
                ));
            }
            Operation::Sleep => return Ok(Flow::Polled),
            Operation::Barrier(_) => return Ok(self.wait_at_barrier()),
            Operation::Exchange(exchange) => return self.exchange(*exchange, step),
            Operation::Marker(_) => {}
            Operation::Service(service) => self.serve(*service, step)?,
        }
        Ok(Flow::Next)
    }

    fn compute(&mut self, formula: &Formula, step: &Step) {
        let frame = self.warp.registers.frame_mut(self.frame);
        compute(
            formula,
            step,
            self.lanes,
            frame,
            &self.program.constants,
            &mut self.workspace.values,
        );
    }

    #[inline(always)]
    pub fn row(&self, row: Row) -> &[u64] {
        self.warp.registers.row(self.program, self.frame.start, row)
    }

    /// Moves the workspace's values to the active lanes of a row.
    #[inline(always)]
    pub fn write_values(&mut self, result: Row) {
        self.lanes
            .copy(self.warp.registers.row_mut(self.frame.start, result), &self.workspace.values);
    }

    /// Catches up with a change of the path's region.
    pub fn enter_region(&mut self) {
        let region = self.warp.paths.region(&self.path);
        (self.frame, self.region_end) = (region.frame, region.end);
    }

    /// Notes that the path did something that another thread might be waiting for.
    #[inline(always)]
    pub fn progress(&mut self) {
        (self.workspace.has_progressed, self.path.suspicion) = (true, 0);
    }

    /// A fault of the first of `lanes`, at the current step.
    #[cold]
    pub fn fault(&self, kind: FaultKind, lanes: Mask, message: String) -> Box<Fault> {
        self.block.fault(self.grid, self.warp, &self.path.with_lanes(lanes), kind, message)
    }
}

/// Writes straight to the result's row, unless that is also a source or has idle lanes in between.
#[inline(always)]
fn compute(
    formula: &Formula,
    step: &Step,
    lanes: Lanes,
    frame: &mut [u64],
    constants: &[u64],
    spare: &mut [u64],
) {
    let (&[result], &[a, b, c]) = (&*step.results, &*step.sources) else {
        unreachable!("a formula's operands")
    };
    let (start, length) = (|row: Row| row.start as usize + lanes.first, lanes.end - lanes.first);
    if !lanes.is_dense || [a, b, c].contains(&result) {
        let source =
            |row: Row| &(if row.is_constant { constants } else { &*frame })[start(row)..][..length];
        (formula.apply)(&mut spare[lanes.span()], source(a), source(b), source(c));
        return lanes.copy(&mut frame[result.start as usize..], spare);
    }
    let (before, rest) = frame.split_at_mut(start(result));
    let (out, after) = rest.split_at_mut(length);
    let source = |row: Row| match start(row).checked_sub(before.len() + length) {
        _ if row.is_constant => &constants[start(row)..],
        Some(distance) => &after[distance..],
        None => &before[start(row)..],
    };
    (formula.apply)(out, source(a), source(b), source(c));
}

impl Default for Workspace {
    fn default() -> Self {
        Self {
            counters: Counters::default(),
            has_progressed: false,
            polls: 0,
            values: [0; MAX_LANES],
            pointers: [Pointer::default(); MAX_LANES],
            exchanged: Outputs::default(),
        }
    }
}
