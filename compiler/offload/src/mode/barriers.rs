//! The barriers around guards and parallel regions in SPMD mode.
//!
//! Each gets one before and one after. Optimisation then removes a barrier where nothing done since
//! the previous one can conflict with anything done before the next.

use super::serial::{closing_reduction, holds_serial_code, is_teams_combine};
use crate::analysis::{Pointers, Root, Summaries, Traits, Use, is_parallel};
use crate::runtime;
use bitflags::bitflags;
use ompcc_ir::*;
use ompcc_source::Symbol;

pub fn insert(kernel: &mut Function) {
    fn surround(builder: &mut Builder, mut op: Op) {
        if holds_serial_code(&op) {
            builder.rebuild_body(&mut op, &mut surround);
        }
        let needs_barriers = is_parallel(&op) || op.construct() == Some(&Construct::Guard);
        let barrier = |builder: &mut Builder| {
            needs_barriers.then(|| runtime::call(builder, runtime::TEAM_BARRIER, &[]))
        };
        barrier(builder);
        builder.push(op);
        barrier(builder);
    }
    kernel.edit(|builder, body| builder.rebuild(body, &mut surround));
}

#[derive(Clone, Copy)]
pub struct Context {
    pub exchange: Option<Symbol>,
    /// Whether one team leaves memory to the next that runs on the same threads.
    pub has_team_memory: bool,
    /// Whether the program can neither choose nor see which iterations share a team.
    pub teams_are_anonymous: bool,
}

pub fn remove_needless(kernel: &mut Function, summaries: &Summaries, context: Context) {
    let mut graph = Graph {
        summaries,
        pointers: Pointers::of(kernel),
        context,
        nodes: vec![],
        barriers: vec![],
    };
    let start = graph.node(Event::NOTHING);
    graph.region(&kernel.body, start);
    let mut needed =
        std::mem::take(&mut graph.barriers).into_iter().map(|node| graph.keep_if_needed(node));
    remove(&mut kernel.body, &mut needed);
}

fn remove(region: &mut Region, needed: &mut dyn Iterator<Item = bool>) {
    for block in &mut region.blocks {
        block.ops.retain_mut(|op| {
            if holds_serial_code(op) {
                op.body_mut().into_iter().for_each(|body| remove(body, needed));
            }
            !runtime::is_call_of(op, runtime::TEAM_BARRIER) || needed.next() != Some(false)
        });
    }
}

bitflags! {
    #[derive(Clone, Copy, PartialEq)]
    struct Accesses: u8 {
        const MAIN_READS = 1;
        const MAIN_WRITES = 1 << 1;
        const ANY_READS = 1 << 2;
        const ANY_WRITES = 1 << 3;
        /// Of the storage for guards' results.
        const EXCHANGE_READ = 1 << 4;
        const EXCHANGE_WRITE = 1 << 5;
        /// Of the storage through which a reduction's warps meet.
        const TRANSFER_READ = 1 << 6;
        const TRANSFER_WRITE = 1 << 7;
        /// To the program's own memory.
        const MEMORY = 0b1111;
    }
}

impl Accesses {
    fn conflict_with(self, later: Accesses) -> bool {
        let conflicts = [
            (Self::MAIN_READS, Self::ANY_WRITES),
            (Self::MAIN_WRITES, Self::ANY_READS | Self::ANY_WRITES),
            (Self::ANY_READS, Self::MAIN_WRITES | Self::ANY_WRITES),
            (Self::ANY_WRITES, Self::MEMORY),
            (Self::EXCHANGE_READ, Self::EXCHANGE_WRITE),
            (Self::EXCHANGE_WRITE, Self::EXCHANGE_READ),
            (Self::TRANSFER_READ, Self::TRANSFER_WRITE),
        ];
        conflicts
            .into_iter()
            .any(|(first, second)| self.intersects(first) && later.intersects(second))
    }

    fn when(self, holds: bool) -> Accesses {
        if holds { self } else { Accesses::empty() }
    }
}

#[derive(Clone, Copy, PartialEq)]
enum Event {
    Access(Accesses),
    Barrier,
    /// What follows might as well be another team's work, so the program cannot rely on its order.
    NewTeam,
}

impl Event {
    const NOTHING: Event = Event::Access(Accesses::empty());
}

struct Node {
    event: Event,
    before: Vec<usize>,
    after: Vec<usize>,
}

/// The serial code's flow, reduced to accesses and barriers.
struct Graph<'a> {
    summaries: &'a Summaries,
    pointers: Pointers,
    context: Context,
    nodes: Vec<Node>,
    /// Those that may go, in the order of their operations.
    barriers: Vec<usize>,
}

impl Graph<'_> {
    fn node(&mut self, event: Event) -> usize {
        self.nodes.push(Node { event, before: vec![], after: vec![] });
        self.nodes.len() - 1
    }

    fn link(&mut self, from: usize, to: usize) {
        self.nodes[from].after.push(to);
        self.nodes[to].before.push(from);
    }

    fn then(&mut self, from: usize, event: Event) -> usize {
        let node = self.node(event);
        self.link(from, node);
        node
    }

    /// Returns the node at the region's end.
    fn region(&mut self, region: &Region, from: usize) -> usize {
        let starts: Vec<_> = region.blocks.iter().map(|_| self.node(Event::NOTHING)).collect();
        let end = self.node(Event::NOTHING);
        self.link(from, starts[0]);
        for (block, start) in region.blocks.iter().zip(&starts) {
            let last =
                block.ops.iter().filter(|op| !op.is_pure()).fold(*start, |at, op| self.op(op, at));
            block.exit.successors().for_each(|next| self.link(last, starts[next.index()]));
            if block.exit == Exit::Yield {
                self.link(last, end);
            }
        }
        end
    }

    fn op(&mut self, op: &Op, at: usize) -> usize {
        if runtime::is_call_of(op, runtime::TEAM_BARRIER) {
            let barrier = self.then(at, Event::Barrier);
            self.barriers.push(barrier);
            return barrier;
        }
        match (op.construct(), op.body()) {
            (Some(construct), Some(body)) if holds_serial_code(op) => {
                self.serial_construct(construct, body, at)
            }
            (Some(Construct::Parallel { .. }), _) => self.parallel(op, at),
            (Some(Construct::Combine { copies, .. }), _) if is_teams_combine(op) => {
                let reads = self.fold_accesses(op, copies, |copy| copy.address);
                let at = self.then(at, Event::Access(reads));
                self.then(at, Event::Barrier)
            }
            (construct, _) => self
                .then(at, Event::Access(self.accesses(op, construct == Some(&Construct::Guard)))),
        }
    }

    fn serial_construct(&mut self, construct: &Construct, body: &Region, at: usize) -> usize {
        let starts_new_team = match construct {
            // The block's copy of an array is set up and folded between barriers.
            Construct::Reduction { .. } => {
                let start = self.then(at, Event::Barrier);
                let end = self.region(body, start);
                return self.then(end, Event::Barrier);
            }
            Construct::Loop(nest) => {
                nest.teams == Some(Schedule::ANY) && self.context.teams_are_anonymous
            }
            _ => true,
        };
        let start = self.then(at, Event::NOTHING);
        let end = self.region(body, start);
        let again = self.then(
            end,
            if starts_new_team && !self.context.has_team_memory {
                Event::NewTeam
            } else {
                Event::NOTHING
            },
        );
        self.link(again, start);
        let after = self.then(end, Event::NOTHING);
        self.link(at, after);
        after
    }

    fn parallel(&mut self, op: &Op, at: usize) -> usize {
        let at = self.then(at, Event::Access(self.accesses(op, false) | Accesses::TRANSFER_WRITE));
        let Some((reduction, copies)) = closing_reduction(op) else { return at };
        let at = self.then(at, Event::Barrier);
        self.then(
            at,
            Event::Access(
                self.fold_accesses(reduction, copies, |copy| copy.original)
                    | Accesses::TRANSFER_READ,
            ),
        )
    }

    /// What a reduction does outside its own barriers, given which of its addresses it touches there.
    fn fold_accesses(
        &self,
        op: &Op,
        copies: &[PrivateCopy],
        touched: fn(&PrivateCopy) -> Operand,
    ) -> Accesses {
        let in_memory = copies
            .iter()
            .any(|copy| copy.length.is_none() || self.pointers.local(touched(copy)).is_none());
        let combiners = self.summaries.usage(op, &self.pointers).traits;
        (Accesses::MAIN_READS | Accesses::MAIN_WRITES).when(in_memory)
            | Accesses::ANY_READS.when(combiners.contains(Traits::READS))
            | Accesses::ANY_WRITES.when(combiners.contains(Traits::WRITES))
    }

    fn accesses(&self, op: &Op, is_guarded: bool) -> Accesses {
        let mut usage = self.summaries.usage(op, &self.pointers);
        let exchange = self
            .context
            .exchange
            .and_then(|name| usage.roots.remove(&Root::Global(name)))
            .unwrap_or_default();
        let memory = usage.beyond(|_| true);
        let (reads, writes) = if is_guarded {
            (Accesses::MAIN_READS, Accesses::MAIN_WRITES)
        } else {
            (Accesses::ANY_READS, Accesses::ANY_WRITES)
        };
        reads.when(memory.contains(Use::READ))
            | writes.when(memory.contains(Use::WRITE))
            | Accesses::EXCHANGE_READ.when(exchange.contains(Use::READ))
            | Accesses::EXCHANGE_WRITE.when(exchange.contains(Use::WRITE))
    }

    fn keep_if_needed(&mut self, barrier: usize) -> bool {
        self.nodes[barrier].event = Event::NOTHING;
        let needed = self
            .unordered(barrier, |node| &node.before)
            .conflict_with(self.unordered(barrier, |node| &node.after));
        if needed {
            self.nodes[barrier].event = Event::Barrier;
        }
        needed
    }

    /// The accesses that no barrier separates from `start`, in one direction.
    fn unordered(&self, start: usize, neighbours: fn(&Node) -> &Vec<usize>) -> Accesses {
        let mut seen = vec![[false; 2]; self.nodes.len()];
        let mut found = Accesses::empty();
        let mut pending = vec![(start, false)];
        while let Some((index, mut other_team)) = pending.pop() {
            let node = &self.nodes[index];
            match node.event {
                _ if std::mem::replace(&mut seen[index][usize::from(other_team)], true) => continue,
                Event::Barrier => continue,
                Event::NewTeam => other_team = true,
                Event::Access(accesses) => found |= accesses - Accesses::MEMORY.when(other_team),
            }
            pending.extend(neighbours(node).iter().map(|next| (*next, other_team)));
        }
        found
    }
}
