//! Shuffles, votes and the other operations among the lanes of a warp.
//!
//! Each waits until every live lane in its mask has reached one of the same kind with the same
//! mask, which need not be the same instruction.

use super::Outcome;
use super::executor::{Executor, Flow};
use super::lanes::{self, Lanes, MAX_LANES, Mask};
use super::paths::Path;
use crate::program::{Exchange, Operation, Shuffle, Step};
use crate::{FaultKind, check};

/// The value, lane and clamp operands of each lane.
type Inputs<'a> = [&'a [u64]; 3];

/// The two results of each lane.
struct Outputs {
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
            let inputs = [1, 2, 3].map(|index| self.row(step.sources[index]));
            let outputs = evaluate(exchange, active, inputs, self.grid.memory.junk);
            self.deliver(&self.path.clone(), &outputs);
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
        let outputs = evaluate(
            exchange,
            members,
            inputs.each_ref().map(|input| &input[..]),
            self.grid.memory.junk,
        );
        self.order_memory(exchange, members);
        for part in parts {
            self.deliver(&part, &outputs);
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

    fn deliver(&mut self, path: &Path, outputs: &Outputs) {
        let (frame, results) = (
            self.warp.paths.region(path).frame.start,
            &self.program.steps[path.pc as usize].results,
        );
        for (&result, output) in results.iter().zip([&outputs.values, &outputs.predicates]) {
            Lanes::new(path.lanes).copy(self.warp.registers.row_mut(frame, result), output);
        }
    }
}

fn evaluate(exchange: Exchange, members: Mask, inputs: Inputs, junk: u64) -> Outputs {
    let values = inputs[0];
    let same_in_all = |value, predicate| Outputs {
        values: [value; MAX_LANES],
        predicates: [predicate; MAX_LANES],
    };
    let ballot = || Lanes::new(members).select(values);
    match exchange {
        Exchange::Synchronise => same_in_all(0, 0),
        Exchange::Shuffle(mode) => shuffle(mode, members, inputs, junk),
        Exchange::Vote(poll) => {
            same_in_all(poll.answer(ballot().count_ones(), members.count_ones()), 0)
        }
        Exchange::Ballot => same_in_all(ballot(), 0),
        Exchange::MatchAny(ty) => {
            let mut outputs = same_in_all(0, 0);
            for (_, group) in lanes::group_by(members, |lane| ty.extend(values[lane])) {
                lanes::each(group).for_each(|lane| outputs.values[lane] = group);
            }
            outputs
        }
        Exchange::MatchAll(ty) => {
            let all_match = lanes::group_by(members, |lane| ty.extend(values[lane])).count() == 1;
            if all_match { same_in_all(members, 1) } else { same_in_all(0, 0) }
        }
        Exchange::Reduce(fold, ty) => {
            let total =
                lanes::each(members).map(|lane| values[lane]).reduce(|a, b| fold.apply(ty, a, b));
            same_in_all(total.unwrap_or(0), 0)
        }
    }
}

/// As in the description of `shfl.sync` (PTX ISA, section 9.7.9.6).
fn shuffle(mode: Shuffle, members: Mask, inputs: Inputs, junk: u64) -> Outputs {
    let last_lane = inputs[0].len() as i32 - 1;
    match mode {
        Shuffle::Up => {
            gather(members, inputs, junk, |lane, offset, _| lane - (offset & 31), i32::ge)
        }
        Shuffle::Down => {
            gather(members, inputs, junk, |lane, offset, _| lane + (offset & 31), i32::le)
        }
        Shuffle::Butterfly => {
            gather(members, inputs, junk, |lane, offset, _| lane ^ offset & 31, i32::le)
        }
        Shuffle::Index => gather(
            members,
            inputs,
            junk,
            |lane, index, segments| lane & segments | index & 31 & !segments,
            i32::le,
        ),
        Shuffle::Permute => {
            gather(members, inputs, junk, |_, index, _| index & last_lane, |_, _| true)
        }
    }
}

/// A lane whose source is out of bounds keeps its own value. One whose source takes no part gets junk.
#[inline(always)]
fn gather(
    members: Mask,
    [values, operands, clamps]: Inputs,
    junk: u64,
    source_of: impl Fn(i32, i32, i32) -> i32,
    is_within: impl Fn(&i32, &i32) -> bool,
) -> Outputs {
    let (mut offered, mut sources, mut found) = ([junk; MAX_LANES], [0; MAX_LANES], [0; MAX_LANES]);
    Lanes::new(members).copy(&mut offered, values);
    for lane in 0..operands.len().min(clamps.len()).min(MAX_LANES) {
        let (own, clamp) = (lane as i32, clamps[lane] as i32);
        let segments = clamp >> 8 & 31;
        let source = source_of(own, operands[lane] as i32, segments);
        let is_found = is_within(&source, &(own & segments | clamp & 31 & !segments));
        (sources[lane], found[lane]) = (if is_found { source } else { own }, u64::from(is_found));
    }
    Outputs {
        values: sources.map(|source| offered[source as usize % MAX_LANES]),
        predicates: found,
    }
}
