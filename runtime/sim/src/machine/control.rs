//! The steps that move a path: branches, calls and returns, with the stack that calls use.

use super::Outcome;
use super::executor::{Executor, Flow};
use super::lanes::{self, Mask};
use super::paths::Frame;
use crate::decode::Entry;
use crate::memory::address::Window;
use crate::program::{Function, Operation, Pc, Step};
use crate::{Fault, FaultKind};

impl<'a> Executor<'a> {
    #[inline(always)]
    pub fn jump(&mut self, target: Pc) -> Flow {
        self.path.pc = target;
        Flow::Moved
    }

    #[inline(always)]
    pub fn branch(&mut self, when: bool, target: Pc, rejoin: Pc, step: &Step) -> Flow {
        let holding = self.lanes.select(self.row(step.sources[0]));
        let taken = if when { holding } else { self.lanes.mask & !holding };
        match (taken, self.lanes.mask & !taken) {
            (0, _) => Flow::Next,
            (_, 0) => self.jump(target),
            (_, others) => self.diverge(rejoin, &mut [(target, taken), (self.path.pc + 1, others)]),
        }
    }

    #[inline(never)]
    pub fn switch(&mut self, targets: &[Pc], rejoin: Pc, step: &Step) -> Outcome<Flow> {
        let indices = self.row(step.sources[0]);
        let target = |lane: usize| {
            targets.get(indices[lane] as u32 as usize).map_or(u64::MAX, |&pc| pc.into())
        };
        let check = |(target, lanes): (u64, Mask)| match Pc::try_from(target) {
            Ok(target) => Ok((target, lanes)),
            Err(_) => Err(self.fault(
                FaultKind::OutOfRange,
                lanes,
                "a branch index is out of range".into(),
            )),
        };
        let mut ways =
            lanes::group_by(self.lanes.mask, target).map(check).collect::<Outcome<Vec<_>>>()?;
        Ok(if let [(target, _)] = ways[..] {
            self.jump(target)
        } else {
            self.diverge(rejoin, &mut ways)
        })
    }

    fn diverge(&mut self, rejoin: Pc, ways: &mut [(Pc, Mask)]) -> Flow {
        self.block.random.shuffle(ways);
        self.warp.paths.diverge(self.path, rejoin, ways.iter().copied());
        Flow::Left
    }

    #[inline(never)]
    pub fn call(&mut self, step: &Step) -> Outcome<Flow> {
        let (pc, addresses) = (self.path.pc, self.row(step.sources[0]));
        let address = addresses[self.lanes.first];
        if !step.sources[0].is_constant
            && lanes::each(self.lanes.mask).any(|lane| addresses[lane] != address)
        {
            let groups = lanes::group_by(self.lanes.mask, |lane| addresses[lane]);
            let mut ways: Vec<_> = groups.map(|(_, lanes)| (pc, lanes)).collect();
            return Ok(self.diverge(pc + 1, &mut ways));
        }
        let callee = self.callee(address, step)?;
        let frame = Frame {
            start: self.frame.end,
            end: self.frame.end + callee.frame_cells,
            depth: self.frame.depth + 1,
        };
        self.check_stack(self.warp.stack.tops[self.lanes.first], frame.depth, self.lanes.mask)?;
        let registers = &mut self.warp.registers;
        registers.reserve(frame.end, self.grid.memory.junk);
        for (position, &argument) in (callee.result_rows..).zip(&step.sources[1..]) {
            let parameter = registers.nth_row(position);
            registers.copy(
                self.program,
                self.lanes,
                (frame.start, parameter),
                (self.frame.start, argument),
            );
        }
        self.warp.paths.enter_call(&mut self.path, frame);
        self.enter_region();
        Ok(self.jump(callee.steps.start))
    }

    fn callee(&self, address: u64, step: &Step) -> Outcome<&'a Function> {
        let invalid = |message| Err(self.fault(FaultKind::InvalidCall, self.lanes.mask, message));
        let Some(callee) =
            self.program.functions.get(address.wrapping_sub(Window::Function.start()) as usize)
        else {
            let what = if Window::of(address) == Window::Host {
                "a host or null pointer"
            } else {
                "no function"
            };
            return invalid(format!("call of {address:#x}, which is {what}"));
        };
        let returns = matches!(
            self.program.steps[callee.steps.end as usize - 1].operation,
            Operation::Return
        );
        if !returns
            || step.sources.len() - 1 != callee.parameter_rows
            || step.results.len() > callee.result_rows
        {
            return invalid(format!(
                "this call does not match the declaration of '{}'",
                callee.name
            ));
        }
        Ok(callee)
    }

    #[inline(never)]
    pub fn leave_function(&mut self) {
        let callee = self.frame.start;
        self.warp.paths.leave_call(&mut self.path);
        self.enter_region();
        let registers = &mut self.warp.registers;
        for (position, &result) in
            self.program.steps[self.path.pc as usize].results.iter().enumerate()
        {
            let returned = registers.nth_row(position);
            registers.copy(
                self.program,
                self.lanes,
                (self.frame.start, result),
                (callee, returned),
            );
        }
    }

    pub fn exit(&mut self) -> Flow {
        self.warp.paths.exit(self.path);
        self.complete_exchanges();
        Flow::Left
    }

    pub fn wait_at_barrier(&mut self) -> Flow {
        self.warp.paths.at_barrier.push(self.path);
        Flow::Left
    }

    #[inline(never)]
    pub fn allocate(&mut self, alignment: u64, step: &Step) -> Outcome {
        let Self { warp, workspace, .. } = self;
        let sizes = warp.registers.row(self.program, self.frame.start, step.sources[0]);
        let mut highest = 0;
        self.lanes.zip(&mut workspace.values, &warp.stack.tops, |start, top| {
            *start = (top + alignment - 1) & !(alignment - 1)
        });
        self.lanes.copy(&mut warp.stack.tops, &workspace.values);
        self.lanes.zip(&mut warp.stack.tops, sizes, |top, size| {
            *top = top.saturating_add(size);
            highest = highest.max(*top);
        });
        self.check_stack(highest, self.frame.depth, self.lanes.mask)?;
        self.warp.stack.prepare(highest as usize, self.program.warp_size, self.grid.memory.junk);
        self.write_values(step.results[0]);
        Ok(())
    }

    #[inline(never)]
    pub fn restore_stack(&mut self, step: &Step) -> Outcome {
        let tops = self.warp.registers.row(self.program, self.frame.start, step.sources[0]);
        let mut highest = 0;
        self.lanes.zip(&mut self.warp.stack.tops, tops, |top, restored| {
            *top = restored;
            highest = highest.max(restored);
        });
        if !self.warp.stack.has_reached(highest) {
            let message = "the stack is restored to a place where it never was".into();
            return Err(self.fault(FaultKind::OutOfRange, self.lanes.mask, message));
        }
        Ok(())
    }

    fn check_stack(&self, top: u64, depth: u64, lanes: Mask) -> Outcome {
        if top.saturating_add(depth * Entry::CALL_BYTES) > self.grid.stack_bytes {
            return Err(self.overflow(depth, lanes));
        }
        Ok(())
    }

    #[cold]
    fn overflow(&self, depth: u64, lanes: Mask) -> Box<Fault> {
        let message = format!(
            "the thread's stack of {} bytes overflows, {depth} calls deep",
            self.grid.stack_bytes
        );
        self.fault(FaultKind::StackOverflow, lanes, message)
    }
}
