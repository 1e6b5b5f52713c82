//! Puts what one thread must do for its team under guards, and shares the results.

use super::serial::{closing_reduction, has_side_effects, holds_serial_code, is_collective};
use super::sharing::Demand;
use crate::analysis::{Pointers, Summaries, Use};
use crate::clean::Copier;
use crate::program::Program;
use crate::runtime;
use ompcc_ir::*;
use ompcc_source::{Span, Symbol};
use rustc_hash::FxHashMap;

#[derive(Default)]
pub struct Guards {
    /// The team storage through which the main thread hands values to the others.
    pub exchange: Option<Symbol>,
    /// The user's operations that have side effects.
    pub spans: Vec<Span>,
}

pub fn insert(
    program: &mut Program,
    summaries: &Summaries,
    kernel: &mut Function,
    demand: &Demand,
) -> Guards {
    let mut inserter = Inserter {
        summaries,
        demand,
        pointers: Pointers::of(kernel),
        uses: FxHashMap::default(),
        slots: FxHashMap::default(),
        exchange: program.module.unused_name(&format!("{}_guard_results", kernel.name)),
        exchange_size: 0,
        spans: vec![],
    };
    kernel.body.each_operand(&mut |operand| *inserter.uses.entry(operand).or_default() += 1);
    kernel.body.each_region(&mut |region| {
        inserter.slots.extend(region.slots.iter().map(|slot| (slot.address, *slot)))
    });
    kernel.edit(|builder, body| inserter.region(builder, body));
    let Inserter { exchange, exchange_size, mut spans, .. } = inserter;
    spans.dedup_by_key(|span| span.start.line);
    if exchange_size == 0 {
        return Guards { exchange: None, spans };
    }
    // Each team's part is as large as the largest hand-over, which is known only now.
    let size = exchange_size.next_multiple_of(EXCHANGE_ALIGN.into());
    kernel.body.each_op_mut(&mut |op| match &mut op.kind {
        OpKind::Offset { base, scale, .. } if *base == Operand::Symbol(exchange) => *scale = size,
        _ => {}
    });
    Guards {
        exchange: Some(program.add_storage(
            exchange.as_str(),
            Space::Shared,
            size,
            EXCHANGE_ALIGN,
            kernel.span,
        )),
        spans,
    }
}

const EXCHANGE_ALIGN: u32 = 16;

#[derive(Clone, Copy, PartialEq)]
enum Runner {
    AllThreads,
    MainThread,
    /// Only the main thread needs it, but it does no harm in the others.
    Either,
}

struct Inserter<'a> {
    summaries: &'a Summaries,
    demand: &'a Demand,
    pointers: Pointers,
    uses: FxHashMap<Operand, u32>,
    slots: FxHashMap<Value, Slot>,
    exchange: Symbol,
    exchange_size: u64,
    spans: Vec<Span>,
}

impl Inserter<'_> {
    fn region(&mut self, builder: &mut Builder, mut region: Region) -> Region {
        for block in &mut region.blocks {
            block.ops = self.group(std::mem::take(&mut block.ops));
        }
        builder.rebuild(region, &mut |builder, mut op| match op.kind {
            OpKind::Construct(construct, body) if *construct == Construct::Guard => {
                self.guard(builder, body)
            }
            _ if holds_serial_code(&op) => {
                let body = op.body_mut().expect("it is a construct");
                *body = self.region(builder, std::mem::take(body));
                builder.push(op);
            }
            _ => {
                let stale = self.stale_slots(&op);
                builder.push(op);
                self.broadcast(builder, &stale);
            }
        })
    }

    /// Wraps each run of operations for the main thread in a guard.
    fn group(&mut self, ops: Vec<Op>) -> Vec<Op> {
        let runners: Vec<_> = ops.iter().map(|op| self.runner(op)).collect();
        let mut grouped: Vec<Op> = vec![];
        let mut is_open = false;
        for (index, op) in ops.into_iter().enumerate() {
            let joins = is_open
                && runners[index..].iter().find(|it| **it != Runner::Either)
                    == Some(&Runner::MainThread);
            is_open = joins || runners[index] == Runner::MainThread;
            match grouped.last_mut().and_then(Op::body_mut) {
                Some(guard) if joins => guard.blocks[0].ops.push(op),
                _ if is_open => grouped.push(guard_of(op)),
                _ => grouped.push(op),
            }
        }
        grouped
    }

    fn runner(&mut self, op: &Op) -> Runner {
        if is_collective(op) || holds_serial_code(op) {
            return Runner::AllThreads;
        }
        let usage = self.summaries.usage(op, &self.pointers);
        if has_side_effects(op, &usage) {
            let is_the_users = !op.span.is_embedded()
                && !op.callee().is_some_and(|name| name.as_str().starts_with("__kmpc_"));
            self.spans.extend(is_the_users.then_some(op.span));
            Runner::MainThread
        } else if self.demand.needs(op, usage.locals(Use::WRITE | Use::FOLD)) {
            Runner::AllThreads
        } else if self.is_harmless(op) {
            Runner::Either
        } else {
            Runner::MainThread
        }
    }

    /// Whether it may run on junk operands.
    fn is_harmless(&self, op: &Op) -> bool {
        use BinaryOp::{Divide, DivideUnsigned, Remainder, RemainderUnsigned};
        match op.kind {
            OpKind::Load { address, .. } | OpKind::Store { address, .. } => {
                address.as_value().is_some_and(|it| self.slots.contains_key(&it))
            }
            OpKind::Binary(Divide | DivideUnsigned | Remainder | RemainderUnsigned, ..) => false,
            _ => op.is_pure(),
        }
    }

    /// Adds the guard, and gives the values that it computes to the code after it.
    fn guard(&mut self, builder: &mut Builder, mut body: Region) {
        let results = self.used_outside(&body);
        let mut copier = Copier::default();
        copier.adopt(&mut body, None, &mut builder.function);
        let mut exchange = Exchange::default();
        let mut places = vec![];
        for result in &results {
            let ty = builder.function.type_of(*result);
            places.push(if self.demand.has(*result) {
                self.reserve(builder, &mut exchange, ty.size())
            } else {
                builder.temporary(ty)
            });
        }
        let body = builder.nested(|builder| {
            builder.splice(body);
            for (result, place) in results.iter().zip(&places) {
                builder
                    .store_any(*place, copier.get((*result).into()).expect("the guard defines it"));
            }
        });
        builder.construct(Construct::Guard, body);
        results.iter().zip(places).for_each(|(result, place)| builder.load_into(*result, place));
    }

    fn used_outside(&self, guard: &Region) -> Vec<Value> {
        let mut inside: FxHashMap<Operand, u32> = FxHashMap::default();
        guard.each_operand(&mut |operand| *inside.entry(operand).or_default() += 1);
        let results = guard.blocks[0].ops.iter().filter_map(|op| op.result);
        results
            .filter(|result| self.uses.get(&(*result).into()) != inside.get(&(*result).into()))
            .collect()
    }

    fn stale_slots(&self, op: &Op) -> Vec<Slot> {
        let copies = closing_reduction(op).map_or(&[][..], |(_, copies)| copies);
        let originals = copies.iter().filter_map(|copy| self.pointers.local(copy.original));
        originals
            .filter(|local| self.demand.stale_after_reduction.contains(local))
            .map(|local| self.slots[&local])
            .collect()
    }

    /// Gives every thread the main thread's copy of `slots`.
    fn broadcast(&mut self, builder: &mut Builder, slots: &[Slot]) {
        if slots.is_empty() {
            return;
        }
        let mut exchange = Exchange::default();
        let places: Vec<_> =
            slots.iter().map(|slot| self.reserve(builder, &mut exchange, slot.size)).collect();
        let pairs = || {
            slots
                .iter()
                .zip(&places)
                .map(|(slot, place)| (slot, *place, slot.align.min(EXCHANGE_ALIGN)))
        };
        let body = builder.nested(|builder| {
            pairs().for_each(|(slot, place, align)| {
                builder.copy(place, slot.address.into(), slot.size, align)
            })
        });
        builder.construct(Construct::Guard, body);
        pairs().for_each(|(slot, place, align)| {
            builder.copy(slot.address.into(), place, slot.size, align)
        });
    }

    fn reserve(&mut self, builder: &mut Builder, exchange: &mut Exchange, size: u64) -> Operand {
        let base = *exchange.base.get_or_insert_with(|| {
            let part = runtime::team_storage(builder, self.exchange, 0);
            builder.value(Type::Pointer, part)
        });
        let offset =
            exchange.used.next_multiple_of(size.next_power_of_two().min(EXCHANGE_ALIGN.into()));
        exchange.used = offset + size;
        self.exchange_size = self.exchange_size.max(exchange.used).max(1);
        builder.offset_bytes(base, offset)
    }
}

/// One hand-over's use of the exchange storage.
#[derive(Default)]
struct Exchange {
    base: Option<Operand>,
    used: u64,
}

fn guard_of(op: Op) -> Op {
    let span = op.span;
    let body = Region {
        slots: vec![],
        blocks: vec![Block { ops: vec![op], exit: Exit::Yield, exit_span: span }],
    };
    Op::new(None, OpKind::Construct(Box::new(Construct::Guard), body), span)
}
