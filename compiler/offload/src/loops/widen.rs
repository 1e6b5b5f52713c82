//! Runs a loop several iterations at a time, so that its streams move in 16-byte accesses.
//!
//! A step loads its elements of every stream into slots, runs the iterations on those, and stores
//! the slots back. Iterations that different threads may run cannot depend on each other, so only
//! the order within one iteration must be kept: where that needs two streams to be apart, the
//! kernel checks it, along with their alignment. The plain loop takes whatever is left, and each
//! thread still meets its iterations in increasing order.

use super::byte_sums::{self, ByteSum};
use super::range::{Range, for_each_index, run_iteration, run_range};
use super::staged::{Staged, WIDE};
use super::streams::{Obstacle, Stream, Streams};
use super::{Surroundings, batch::Batch};
use crate::clean::{Copier, op_count};
use crate::globalize::bytes_to_alignment;
use crate::plan::Notes;
use crate::report::Topic;
use crate::{codes, runtime};
use ompcc_ir::*;

/// A thread aims to have this many loads in flight; twice as many in an inner loop, which has fewer threads.
const LOADS_IN_FLIGHT: u64 = 4;
/// An inner loop known to be shorter takes one group at a time.
const LONG_INNER_LOOP: u64 = 2048;
/// Past these, a step has too much code, or holds too much in registers.
const MOST_OPERATIONS: u64 = 640;
const MOST_BYTES: u64 = 192;
const BYTE_SUM_OPERATIONS: usize = 7;

/// Runs the last dimension of `nest`, with any others standing still. Returns how many iterations a thread takes at a time.
pub fn run_share(
    builder: &mut Builder,
    nest: &Loop,
    share: Range,
    body: Region,
    around: &Surroundings,
    notes: &mut Notes,
) -> u32 {
    let span = builder.span;
    let widening = Widening::plan(&builder.function, nest, &body, around);
    let (mut rest, mut per_step) = (share, 1);
    let may_batch = match widening {
        Ok(None) => true,
        // Only an innermost loop is worth widening or batching.
        Err(Obstacle { cause: Obstacle::INNER_LOOP, .. }) => false,
        Err(_) if body.find_op(&|op| runtime::is_call_of(op, runtime::PARALLEL)).is_some() => false,
        Ok(Some(widening)) => {
            per_step = widening.group * widening.groups_per_step;
            rest.first = widening.emit(builder, share);
            let iterations = if per_step == 1 { "iteration" } else { "iterations" };
            let message = format!(
                "each thread takes {per_step} {iterations} at a time, in 16-byte accesses, wherever the arrays are aligned alike"
            );
            notes.remarks.push(Topic::Loop.done(codes::WIDE_ACCESS.at(span, message)));
            false
        }
        Err(Obstacle { span: cause_span, cause }) => {
            let remark = codes::NARROW_ACCESS
                .at(span, "this loop moves one element at a time, not 16 bytes");
            let help = "keep the body short, with every iteration using its own elements";
            notes.remarks.push(Topic::Loop.missed(remark.label(cause_span, cause).help(help)));
            true
        }
    };
    builder.span = span;
    if may_batch && let Some(batch) = Batch::plan(&builder.function, nest, &body, around) {
        rest = batch.run(builder, share, notes);
    }
    run_range(builder, &nest.dimensions[nest.dimensions.len() - 1..], rest, body);
    per_step as u32
}

struct Widening<'a> {
    dimension: &'a Dimension,
    body: &'a Region,
    around: &'a Surroundings<'a>,
    found: Streams<'a>,
    byte_sums: Vec<ByteSum>,
    /// The pairs of streams that must not overlap.
    apart: Vec<(usize, usize)>,
    /// The fewest iterations that fill whole wide accesses in every stream.
    group: u64,
    groups_per_step: u64,
    is_grid_wide: bool,
}

impl<'a> Widening<'a> {
    fn plan(
        function: &Function,
        nest: &'a Loop,
        body: &'a Region,
        around: &'a Surroundings,
    ) -> Result<Option<Self>, Obstacle> {
        let found = Streams::find(function, &nest.dimensions, body, around)?;
        let fills_an_access = |stream: &Stream| WIDE / stream.stride.isolate_lowest_one().min(WIDE);
        let Some(group) = found.streams.iter().map(fills_an_access).max() else { return Ok(None) };
        if around.is_checked && may_hide_a_race(&found) {
            return Ok(None);
        }
        let mut widening = Widening {
            dimension: found.dimension,
            body,
            around,
            apart: pairs_to_keep_apart(&found)?,
            byte_sums: byte_sums::find(function, body, &found, around),
            found,
            group,
            groups_per_step: 1,
            is_grid_wide: nest.teams.is_some() && nest.dimensions.len() == 1,
        };
        if widening.group_operations() > MOST_OPERATIONS
            || widening.group_bytes(|_| true) > MOST_BYTES
        {
            return Err(widening.found.touches[0].obstacle("the body is too large to repeat"));
        }
        widening.groups_per_step = widening.best_groups_per_step();
        Ok(Some(widening))
    }

    fn group_operations(&self) -> u64 {
        // What a byte sum leaves of the body is dead code.
        let dead = BYTE_SUM_OPERATIONS * self.byte_sums.len();
        self.group * op_count(self.body).saturating_sub(dead).max(1) as u64
    }

    fn group_bytes(&self, counts: fn(&&Stream) -> bool) -> u64 {
        self.group
            * self.found.streams.iter().filter(counts).map(|stream| stream.stride).sum::<u64>()
    }

    fn best_groups_per_step(&self) -> u64 {
        let has_calls = self.body.find_op(&|op| matches!(op.kind, OpKind::Call { .. })).is_some();
        let has_gathers = self.found.touches.iter().any(|touch| touch.stream.is_none());
        let is_short = self
            .dimension
            .trip_count
            .as_int()
            .is_some_and(|count| (count as u64) < LONG_INNER_LOOP);
        if has_calls || !self.is_grid_wide && (is_short || has_gathers) {
            return 1;
        }
        let loads = if self.is_grid_wide { LOADS_IN_FLIGHT } else { 2 * LOADS_IN_FLIGHT };
        let loaded_bytes = self.group_bytes(|stream| stream.is_loaded).max(WIDE);
        let wanted = (loads * WIDE / loaded_bytes).min(LOADS_IN_FLIGHT);
        let affordable = (MOST_OPERATIONS / 3 / self.group_operations())
            .min(MOST_BYTES / self.group_bytes(|_| true));
        wanted.min(affordable).max(1).isolate_highest_one()
    }

    /// Returns this thread's first iteration of those that are left.
    fn emit(&self, builder: &mut Builder, share: Range) -> Operand {
        let done = builder.temporary(Type::I64);
        builder.store(done, Operand::size(0));
        let is_worthwhile = self.is_worthwhile(builder, share);
        builder.if_then(is_worthwhile, |builder| {
            let bases = self.found.bases(builder);
            let head = self.iterations_to_alignment(builder, &bases);
            let starts = self.addresses_after(builder, &bases, head);
            let (aligned, apart) = (
                are_aligned(builder, &starts),
                self.found.are_apart(builder, &bases, &self.apart, share.end),
            );
            let is_safe = builder.binary(BinaryOp::And, aligned, apart);
            builder.if_then(is_safe, |builder| {
                let count = self.run_head_and_steps(builder, share, head, &bases);
                builder.store(done, count);
            });
        });
        let done = builder.load(Type::I64, done);
        builder.binary(BinaryOp::Add, done, share.first)
    }

    /// A lone thread may rely on the order of its iterations, and a short inner loop would leave lanes idle.
    fn is_worthwhile(&self, builder: &mut Builder, share: Range) -> Operand {
        let warp = u64::from(self.around.warp_size);
        let has_a_warp =
            builder.compare(Comparison::LessOrEqualUnsigned, Operand::size(warp), share.stride);
        let least = match self.is_grid_wide {
            true => Operand::size(warp * self.group * self.groups_per_step),
            false => builder.binary(
                BinaryOp::Multiply,
                share.stride,
                Operand::size(self.group.div_ceil(2)),
            ),
        };
        let is_long = builder.compare(Comparison::LessOrEqualUnsigned, least, share.end);
        builder.binary(BinaryOp::And, has_a_warp, is_long)
    }

    /// The stream with the smallest elements has the most ways to be misaligned, so it decides.
    fn iterations_to_alignment(&self, builder: &mut Builder, bases: &[Operand]) -> Operand {
        let (base, stream) = bases
            .iter()
            .zip(&self.found.streams)
            .min_by_key(|(_, stream)| stream.stride)
            .expect("there is a stream");
        if stream.stride >= WIDE || !stream.stride.is_power_of_two() {
            return Operand::size(0);
        }
        let bytes = bytes_to_alignment(builder, *base, WIDE);
        builder.binary(BinaryOp::DivideUnsigned, bytes, Operand::size(stream.stride))
    }

    /// Returns how many iterations that covers.
    fn run_head_and_steps(
        &self,
        builder: &mut Builder,
        share: Range,
        head: Operand,
        bases: &[Operand],
    ) -> Operand {
        if head != Operand::size(0) {
            // It is shorter than a warp.
            let is_in_head = builder.compare(Comparison::LessUnsigned, share.first, head);
            builder.if_then(is_in_head, |builder| {
                let index = builder.resize(
                    share.first,
                    Sign::Unsigned,
                    builder.type_of(self.dimension.start),
                );
                let body = Copier::default().region(self.body, None, &mut builder.function);
                run_iteration(builder, std::slice::from_ref(self.dimension), &[index], body);
            });
        }
        let done = self.run_steps(builder, share, head, bases, self.groups_per_step);
        // What is left over can be much of an inner loop.
        if self.is_grid_wide || self.groups_per_step == 1 {
            done
        } else {
            self.run_steps(builder, share, done, bases, 1)
        }
    }

    fn addresses_after(
        &self,
        builder: &mut Builder,
        bases: &[Operand],
        iterations: Operand,
    ) -> Vec<Operand> {
        bases
            .iter()
            .zip(&self.found.streams)
            .map(|(base, stream)| builder.offset(*base, iterations, stream.stride))
            .collect()
    }

    /// Runs as many steps of `groups` as follow the first `done` iterations, and returns where they end.
    /// A warp's steps form tiles, so that each access is of consecutive lanes.
    fn run_steps(
        &self,
        builder: &mut Builder,
        share: Range,
        done: Operand,
        bases: &[Operand],
        groups: u64,
    ) -> Operand {
        let ty = builder.type_of(self.dimension.start);
        let starts = self.addresses_after(builder, bases, done);
        let lanes = if groups > 1 { u64::from(self.around.warp_size) } else { 1 };
        let left = builder.binary(BinaryOp::Subtract, share.end, done);
        let tiles = builder.binary(
            BinaryOp::DivideUnsigned,
            left,
            Operand::size(lanes * self.group * groups),
        );
        let steps = builder.binary(BinaryOp::Multiply, tiles, Operand::size(lanes));
        for_each_index(builder, Range { end: steps, ..share }, ty, |builder, step| {
            let tile = builder.binary(BinaryOp::And, step, Operand::int(ty, -(lanes as i64)));
            let skipped =
                builder.binary(BinaryOp::Multiply, tile, Operand::int(ty, groups as i64 - 1));
            let first_group = builder.binary(BinaryOp::Add, step, skipped);
            self.run_step(builder, first_group, [groups, lanes], done, &starts);
        });
        let covered = builder.binary(BinaryOp::Multiply, steps, Operand::size(self.group * groups));
        builder.binary(BinaryOp::Add, done, covered)
    }

    /// Runs `count` groups: `first_group`, `first_group + spacing` and so on. All the loads come first.
    fn run_step(
        &self,
        builder: &mut Builder,
        first_group: Operand,
        [count, spacing]: [u64; 2],
        head: Operand,
        starts: &[Operand],
    ) {
        let (ty, span) = (builder.type_of(first_group), builder.span);
        let position = builder.resize(first_group, Sign::Unsigned, Type::I64);
        let memory: Vec<_> = starts
            .iter()
            .zip(&self.found.streams)
            .map(|(start, stream)| builder.offset(*start, position, self.group * stream.stride))
            .collect();
        let stage = |builder: &mut Builder, number: u64| -> Vec<_> {
            let pairs = memory.iter().zip(&self.found.streams);
            pairs
                .map(|(memory, stream)| {
                    Staged::new(builder, stream, *memory, self.group, number * spacing)
                })
                .collect()
        };
        let groups: Vec<_> = (0..count).map(|number| stage(builder, number)).collect();
        let head = builder.resize(head, Sign::Unsigned, ty);
        let first =
            builder.binary(BinaryOp::Multiply, first_group, Operand::int(ty, self.group as i64));
        let first = builder.binary(BinaryOp::Add, first, head);
        for (staged, number) in groups.iter().zip(0..) {
            for element in 0..self.group {
                let index = builder.binary(
                    BinaryOp::Add,
                    first,
                    Operand::int(ty, (number * spacing * self.group + element) as i64),
                );
                let body = self.body_on_slots(builder, staged, element);
                run_iteration(builder, std::slice::from_ref(self.dimension), &[index], body);
            }
            builder.span = span;
            let slots: Vec<_> = staged.iter().map(|staged| staged.slot).collect();
            self.byte_sums.iter().for_each(|sum| sum.add(builder, &self.found, &slots, self.group));
            staged.iter().for_each(|staged| staged.write_back(builder));
        }
    }

    /// A copy of the body whose streams' accesses go to one element of the slots.
    fn body_on_slots(&self, builder: &mut Builder, staged: &[Staged], element: u64) -> Region {
        let mut places = vec![];
        for touch in &self.found.touches {
            if let Some((address, (stream, offset))) = touch.address.zip(touch.stream) {
                places.push((
                    address,
                    builder.offset_bytes(
                        staged[stream].slot,
                        element * staged[stream].stream.stride + offset,
                    ),
                ));
            }
        }
        let redirect = |address: &mut Operand| {
            *address =
                places.iter().find(|place| place.0 == *address).map_or(*address, |place| place.1)
        };
        let mut body = self.body.clone();
        let is_total = |address| self.byte_sums.iter().any(|sum| sum.total == address);
        let is_byte_sum =
            |op: &Op| matches!(op.kind, OpKind::Store { address, .. } if is_total(address));
        body.blocks.iter_mut().for_each(|block| block.ops.retain(|op| !is_byte_sum(op)));
        body.each_op_mut(&mut |op| match &mut op.kind {
            OpKind::Load { address, access: Access::Plain, .. }
            | OpKind::Store { address, access: Access::Plain, .. } => redirect(address),
            OpKind::Copy { to, from, size: Operand::Int(..), .. } => {
                [to, from].into_iter().for_each(redirect)
            }
            _ => {}
        });
        Copier::default().adopt(&mut body, None, &mut builder.function);
        body
    }
}

/// The checker cannot see a race between two iterations that one thread runs.
fn may_hide_a_race(found: &Streams) -> bool {
    let touches = || found.touches.iter();
    touches().any(|touch| touch.writes) && touches().any(|touch| touch.stream.is_none())
}

/// A step loads before, and stores after, everything else in its iterations.
fn pairs_to_keep_apart(found: &Streams) -> Result<Vec<(usize, usize)>, Obstacle> {
    let mut pairs = vec![];
    for (position, write) in found.touches.iter().enumerate().filter(|(_, touch)| touch.writes) {
        for later in &found.touches[position + 1..] {
            match (write.stream.map(|it| it.0), later.stream.map(|it| it.0)) {
                (Some(a), Some(b)) if a != b && !pairs.contains(&(a.min(b), a.max(b))) => {
                    pairs.push((a.min(b), a.max(b)))
                }
                (Some(_), None) => {
                    return Err(later.obstacle("this may touch what the iteration has just stored"));
                }
                (None, Some(_)) if !later.writes => {
                    return Err(
                        write.obstacle("this may change what the iteration goes on to load")
                    );
                }
                _ => {}
            }
        }
    }
    Ok(pairs)
}

fn are_aligned(builder: &mut Builder, addresses: &[Operand]) -> Operand {
    let all_bits = addresses.iter().fold(Operand::size(0), |bits, address| {
        let address = builder.cast(Cast::Bits, *address, Type::I64);
        builder.binary(BinaryOp::Or, bits, address)
    });
    let low_bits = builder.binary(BinaryOp::And, all_bits, Operand::size(WIDE - 1));
    builder.compare(Comparison::Equal, low_bits, Operand::size(0))
}
