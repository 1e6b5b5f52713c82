//! Runs a loop that cannot be widened in batches, so that a thread has several iterations' loads in flight.
//!
//! A store holds back every later load that it might overlap, and a GPU needs many loads under way
//! to reach its bandwidth. So a batch starts with the lead of each of its iterations: the loads
//! that come before any effect. That is sound for memory which all members share, since iterations
//! that different members may run cannot depend on each other there.

use super::range::{Range, counter_at, for_each_index};
use super::surroundings::Surroundings;
use crate::analysis::Root;
use crate::clean::{Copier, op_count};
use crate::codes;
use crate::plan::Notes;
use crate::report::Topic;
use ompcc_ir::BinaryOp::{Add, And, Multiply, Subtract};
use ompcc_ir::*;
use rustc_hash::{FxHashMap, FxHashSet};

const LARGEST_BATCH: usize = 4;
/// Past these, a batch has too much code, or holds too much in registers.
const MOST_OPERATIONS: usize = 512;
const MOST_LOADED_BYTES: usize = 128;

pub struct Batch<'a> {
    dimension: &'a Dimension,
    body: &'a Region,
    /// The positions of the lead's operations in the body's first block.
    lead: Vec<usize>,
    size: u64,
    warp_size: u64,
}

impl<'a> Batch<'a> {
    /// For the innermost dimension of `nest`.
    pub fn plan(
        function: &Function,
        nest: &'a Loop,
        body: &'a Region,
        around: &Surroundings,
    ) -> Option<Self> {
        if around.is_checked || around.has_team_memory && nest.teams.is_some() || has_loop(body) {
            return None;
        }
        let lead = Lead::find(function, nest, body, around);
        // An inner loop that gathers is likely a short row of a sparse matrix.
        let is_worthwhile = nest.teams.is_some() || !lead.gathers;
        let size =
            (MOST_LOADED_BYTES.checked_div(lead.bytes)?).min(MOST_OPERATIONS / op_count(body));
        (size > 1 && is_worthwhile).then(|| Batch {
            dimension: nest.dimensions.last().expect("a loop has a dimension"),
            body,
            lead: lead.positions,
            size: size.min(LARGEST_BATCH) as u64,
            warp_size: around.warp_size.into(),
        })
    }

    /// Runs as many whole batches as `range` has, and returns the rest of it.
    pub fn run(&self, builder: &mut Builder, range: Range, notes: &mut Notes) -> Range {
        let message = format!(
            "each thread starts the loads of {} iterations before it stores anything",
            self.size
        );
        notes.remarks.push(Topic::Loop.done(codes::BATCHED_LOADS.at(builder.span, message)));
        let [reach, stride] = [self.size - 1, self.size]
            .map(|it| builder.binary(Multiply, range.stride, Operand::size(it)));
        // A lone thread may rely on the order of its iterations.
        let has_a_warp = builder.compare(
            Comparison::LessOrEqualUnsigned,
            Operand::size(self.warp_size),
            range.stride,
        );
        let is_long = builder.compare(Comparison::LessUnsigned, reach, range.end);
        let has_batches = builder.binary(And, has_a_warp, is_long);
        let end = builder.binary(Subtract, range.end, reach);
        let end = builder.select(has_batches, end, Operand::size(0));
        let (rest, ty) = (builder.temporary(Type::I64), builder.type_of(self.dimension.start));
        builder.store(rest, range.first);
        for_each_index(builder, Range { end, stride, ..range }, ty, |builder, index| {
            self.run_one(builder, index, range.stride);
            let index = builder.resize(index, Sign::Unsigned, Type::I64);
            let next = builder.binary(Add, index, stride);
            builder.store(rest, next);
        });
        Range { first: builder.load(Type::I64, rest), ..range }
    }

    fn run_one(&self, builder: &mut Builder, first: Operand, stride: Operand) {
        let mut remainders = vec![];
        for number in 0..self.size {
            let mut copier = Copier::default();
            let [index, counter] = self.iteration(builder, first, stride, number);
            copier.bind(self.dimension.index, index);
            copier.bind(self.dimension.counter, counter);
            let mut body = copier.region(self.body, None, &mut builder.function);
            let ops = &mut body.blocks[BlockId::ENTRY.index()].ops;
            for (taken, position) in self.lead.iter().enumerate() {
                builder.push(ops.remove(position - taken));
            }
            remainders.push(body);
        }
        remainders.into_iter().for_each(|body| builder.splice(body));
    }

    /// The index and counter of the iteration that is `number` strides after `first`.
    fn iteration(
        &self,
        builder: &mut Builder,
        first: Operand,
        stride: Operand,
        number: u64,
    ) -> [Operand; 2] {
        let ty = builder.type_of(first);
        let distance = builder.binary(Multiply, stride, Operand::size(number));
        let distance = builder.resize(distance, Sign::Unsigned, ty);
        let index = builder.binary(Add, first, distance);
        // Knowing that the counter does not wrap lets its addresses differ by constants.
        let Dimension { step, range, .. } = *self.dimension;
        let advance = stride.as_int().zip(step.as_int()).and_then(|(stride, step)| {
            i32::try_from(step.checked_mul(stride * number as i64)?).ok()
        });
        let Some(advance) = advance.filter(|_| range == Some(Sign::Signed) && ty.size() >= 4)
        else {
            return [index, counter_at(builder, self.dimension, index)];
        };
        let start = counter_at(builder, self.dimension, first);
        let sum = OpKind::Binary(Add, start, Operand::int(ty, advance.into()));
        [index, builder.value_with(ty, sum, Latitude::NoWrap)]
    }
}

fn has_loop(body: &Region) -> bool {
    let flow = Flow::of(body);
    flow.order.iter().any(|id| flow.turns_back(body, *id))
        || body.find_op(&|op| op.body().is_some()).is_some()
}

#[derive(Default)]
struct Lead {
    positions: Vec<usize>,
    /// What it loads from addresses that move with the iteration.
    bytes: usize,
    /// Whether such an address comes from another such load.
    gathers: bool,
}

/// What a value of the lead follows from. Each includes those before it.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Origin {
    Outside,
    Counter,
    LoadedData,
}

impl Lead {
    fn find(function: &Function, nest: &Loop, body: &Region, around: &Surroundings) -> Lead {
        let mut inner = FxHashSet::default();
        body.each_definition(&mut |value| _ = inner.insert(value));
        let counters = nest.dimensions.iter().flat_map(|it| [it.index, it.counter]);
        let mut origins: FxHashMap<_, _> = counters.map(|it| (it, Origin::Counter)).collect();
        let written = around.written_locals(body);
        let mut lead = Lead::default();
        for (position, op) in body.blocks[BlockId::ENTRY.index()].ops.iter().enumerate() {
            let mut origin = Some(Origin::Outside);
            op.each_operand(&mut |operand| {
                let is_common =
                    |value| !inner.contains(&value) && !around.varies(&nest.dimensions[0], operand);
                let known = operand.as_value().and_then(|value| origins.get(&value).copied());
                let outside = operand.as_value().is_none_or(is_common).then_some(Origin::Outside);
                origin = origin.zip(known.or(outside)).map(|(a, b)| a.max(b));
            });
            match op.kind {
                OpKind::Load { address, access: Access::Plain, .. } => {
                    origin = origin.filter(|_| is_unchanged(address, around, &written));
                    if let (Some(from), Some(result)) =
                        (origin.filter(|it| *it > Origin::Outside), op.result)
                    {
                        lead.bytes += function.type_of(result).size().max(4) as usize;
                        lead.gathers |= from == Origin::LoadedData;
                        origin = Some(Origin::LoadedData);
                    }
                }
                OpKind::Store { address, access: Access::Plain, .. }
                    if around.is_unaliased(address) =>
                {
                    continue;
                }
                OpKind::Intrinsic(intrinsic, _) if intrinsic.class() == Class::Position => continue,
                _ if op.is_pure() => {}
                _ => break,
            }
            if let Some((result, origin)) = op.result.zip(origin) {
                origins.insert(result, origin);
                lead.positions.push(position);
            }
        }
        lead
    }
}

/// Whether no earlier iteration of this member may have written there, given that all members agree on the address.
fn is_unchanged(address: Operand, around: &Surroundings, written: &FxHashSet<Value>) -> bool {
    match around.pointers.root(address) {
        Root::Local(local) => around.is_unaliased(address) && !written.contains(&local),
        Root::BlockCopy(_) | Root::State => false,
        Root::Parameter(_) | Root::Global(_) | Root::Unknown => true,
    }
}
