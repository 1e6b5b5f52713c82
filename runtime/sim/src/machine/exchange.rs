//! Shuffles, votes and the other operations among the lanes of a warp.
//!
//! Each waits until every live lane in its mask has reached one of the same kind with the same
//! mask, which need not be the same instruction.

use super::Outcome;
use super::executor::{Executor, Flow};
use super::lanes::{self, Lanes, MAX_LANES, Mask};
use super::paths::Path;
use crate::program::{Exchange, Operation, Shuffle, Step};
use crate::ptx::Type;
use crate::{FaultKind, check};

/// The value, lane and clamp operands of each lane.
type Inputs<'a> = [&'a [u64]; 3];

/// The two results of each lane.
pub struct Outputs {
    values: [u64; MAX_LANES],
    predicates: [u64; MAX_LANES],
}

impl Executor<'_> {
    pub fn exchange(&mut self, exchange: Exchange, step: &Step) -> Outcome<Flow> {
        self.workspace.counters.shuffles += u64::from(matches!(exchange, Exchange::Shuffle(_)));
        let (masks, live, active) =
            (self.row(step.sources[0]), self.warp.paths.live, self.lanes.mask);
        let is_converged = masks[self.lanes.span()]
            .iter()
            .fold(0, |differences, mask| differences | mask & live ^ active)
            == 0;
        if is_converged {
            let row = |index: usize| {
                self.warp.registers.row(self.program, self.frame.start, step.sources[index])
            };
            let inputs = [row(1), row(2), row(3)];
            self.workspace.exchanged.evaluate(exchange, active, inputs, self.grid.memory.junk);
            self.deliver(self.path);
            self.order_memory(exchange, active);
            return Ok(Flow::Next);
        }
        let strangers = lanes::those(active, |lane| masks[lane] >> lane & 1 == 0);
        if strangers != 0 {
            let message = format!(
                "this lane is not in its own member mask, {:#x}",
                masks[lanes::lowest(strangers)] & live
            );
            return Err(self.fault(FaultKind::Divergence, strangers, message));
        }
        self.warp.paths.at_exchange.push(self.path);
        self.complete_exchanges();
        Ok(Flow::Left)
    }

    /// Completes every waiting operation whose lanes have all come.
    pub fn complete_exchanges(&mut self) {
        let mut unchecked =
            self.warp.paths.at_exchange.iter().fold(0, |mask, path| mask | path.lanes);
        while unchecked != 0 {
            let leader = self
                .warp
                .paths
                .at_exchange
                .iter()
                .find(|path| path.lanes >> lanes::lowest(unchecked) & 1 == 1);
            let request =
                self.request(leader.expect("the lane is waiting"), lanes::lowest(unchecked));
            let asks_the_same =
                |path: &Path| lanes::those(path.lanes, |lane| self.request(path, lane) == request);
            let present =
                self.warp.paths.at_exchange.iter().fold(0, |mask, path| mask | asks_the_same(path));
            unchecked &= !present;
            if present == request.1 {
                self.complete(request.0, present);
            }
        }
    }

    /// What a waiting lane asks for, and which live lanes it waits for.
    fn request(&self, path: &Path, lane: usize) -> (Exchange, Mask) {
        let Operation::Exchange(exchange) = self.program.steps[path.pc as usize].operation else {
            unreachable!("the path waits at an exchange")
        };
        (exchange, self.operand(path, 0)[lane] & self.warp.paths.live)
    }

    fn operand(&self, path: &Path, index: usize) -> &[u64] {
        let row = self.program.steps[path.pc as usize].sources[index];
        self.warp.registers.row(self.program, self.warp.paths.region(path).frame.start, row)
    }

    fn complete(&mut self, exchange: Exchange, members: Mask) {
        let waiting = &mut self.warp.paths.at_exchange;
        let parts = waiting.iter().map(|path| path.with_lanes(path.lanes & members));
        let parts: Vec<_> = parts.filter(|part| part.lanes != 0).collect();
        waiting.iter_mut().for_each(|path| path.lanes &= !members);
        waiting.retain(|path| path.lanes != 0);
        let mut inputs = [[0; MAX_LANES]; 3];
        for part in &parts {
            for (index, input) in (1..).zip(&mut inputs) {
                Lanes::new(part.lanes).copy(input, self.operand(part, index));
            }
        }
        let inputs = inputs.each_ref().map(|input| &input[..self.program.warp_size]);
        self.workspace.exchanged.evaluate(exchange, members, inputs, self.grid.memory.junk);
        self.order_memory(exchange, members);
        for part in parts {
            self.deliver(part);
            self.warp.paths.resume(part.at_next_step());
        }
    }

    /// Only `bar.warp.sync` orders memory; a shuffle or a vote does not.
    fn order_memory(&mut self, exchange: Exchange, members: Mask) {
        if exchange == Exchange::Synchronise
            && self.grid.check.is_some()
            && !self.program.is_lock_step
        {
            check::synchronise_lanes(self.warp, members);
        }
    }

    fn deliver(&mut self, path: Path) {
        let outputs = &self.workspace.exchanged;
        let (frame, results) = (
            self.warp.paths.region(&path).frame.start,
            &self.program.steps[path.pc as usize].results,
        );
        for (&result, output) in results.iter().zip([&outputs.values, &outputs.predicates]) {
            Lanes::new(path.lanes).copy(self.warp.registers.row_mut(frame, result), output);
        }
    }
}

impl Outputs {
    fn evaluate(&mut self, exchange: Exchange, members: Mask, inputs: Inputs, junk: u64) {
        let values = inputs[0];
        let ballot = || Lanes::new(members).select(values);
        let groups = |ty: Type| lanes::group_by(members, move |lane| ty.extend(values[lane]));
        match exchange {
            Exchange::Synchronise => {}
            Exchange::Shuffle(mode) => self.shuffle(mode, members, inputs, junk),
            Exchange::Vote(poll) => {
                self.values.fill(poll.answer(ballot().count_ones(), members.count_ones()))
            }
            Exchange::Ballot => self.values.fill(ballot()),
            Exchange::MatchAny(ty) => {
                for (_, group) in groups(ty) {
                    lanes::each(group).for_each(|lane| self.values[lane] = group);
                }
            }
            Exchange::MatchAll(ty) => {
                let all_match = groups(ty).count() == 1;
                self.values.fill(if all_match { members } else { 0 });
                self.predicates.fill(all_match.into());
            }
            Exchange::Reduce(fold, ty) => {
                let each = lanes::each(members).map(|lane| values[lane]);
                self.values.fill(each.reduce(|a, b| fold.apply(ty, a, b)).unwrap_or(0));
            }
        }
    }

    /// As in the description of `shfl.sync` (PTX ISA, section 9.7.9.6).
    fn shuffle(&mut self, mode: Shuffle, members: Mask, inputs: Inputs, junk: u64) {
        let last_lane = inputs[0].len() as i32 - 1;
        let offer = Offer { members, inputs, junk };
        match mode {
            Shuffle::Up => self.gather(offer, |lane, offset, _| lane - (offset & 31), i32::ge),
            Shuffle::Down => self.gather(offer, |lane, offset, _| lane + (offset & 31), i32::le),
            Shuffle::Butterfly => self.gather(offer, |lane, offset, _| lane ^ offset & 31, i32::le),
            Shuffle::Index => self.gather(
                offer,
                |lane, index, segments| lane & segments | index & 31 & !segments,
                i32::le,
            ),
            Shuffle::Permute => self.gather(offer, |_, index, _| index & last_lane, |_, _| true),
        }
    }

    /// A lane whose source is out of bounds keeps its own value. One whose source takes no part gets junk.
    #[inline(always)]
    fn gather(
        &mut self,
        Offer { members, inputs: [values, operands, clamps], junk }: Offer,
        source_of: impl Fn(i32, i32, i32) -> i32,
        is_within: impl Fn(&i32, &i32) -> bool,
    ) {
        let end = Lanes::new(members).end;
        let (operands, clamps) = (&operands[..end], &clamps[..end]);
        for lane in 0..end.min(MAX_LANES) {
            let (own, clamp) = (lane as i32, clamps[lane] as i32);
            let segments = clamp >> 8 & 31;
            let source = source_of(own, operands[lane] as i32, segments);
            let is_found = is_within(&source, &(own & segments | clamp & 31 & !segments));
            let source = if is_found { source as usize % MAX_LANES } else { lane };
            self.values[lane] = if members >> source & 1 == 1 { values[source] } else { junk };
            self.predicates[lane] = is_found.into();
        }
    }
}

/// What the lanes bring to a shuffle.
struct Offer<'a> {
    members: Mask,
    inputs: Inputs<'a>,
    junk: u64,
}

impl Default for Outputs {
    fn default() -> Self {
        Self { values: [0; MAX_LANES], predicates: [0; MAX_LANES] }
    }
}
