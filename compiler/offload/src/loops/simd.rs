//! Spreads a `simd` loop in a team's serial code over the team's threads.
//!
//! `simd` keeps the order of statements across iterations, which threads do not. So the loop may
//! write only its own variables, its reductions, and streams that the kernel finds to be apart.

use super::Surroundings;
use super::streams::{Obstacle, Streams};
use crate::analysis::{Summaries, Traits, Use};
use crate::clean::Copier;
use crate::codes;
use crate::plan::Notes;
use crate::program::Program;
use crate::report::Topic;
use ompcc_ir::*;

/// A loop known to be shorter than this part of a warp does better in one lane.
const SHORTEST_SHARE_OF_WARP: u32 = 4;

/// Only in a kernel with no parallel region, where the program cannot tell how many threads a team has.
pub fn spread_simd_loops(
    program: &Program,
    summaries: &mut Summaries,
    kernel: &mut Function,
    notes: &mut Notes,
) {
    let is_simd = |op: &Op| simd_loop(op).is_some();
    if summaries
        .traits(kernel.name)
        .intersects(Traits::PARALLEL | Traits::NEEDS_BLOCK | Traits::SETS_CONTROLS)
        || kernel.body.find_op(&is_simd).is_none()
    {
        return;
    }
    let around = Surroundings::of(kernel, program, summaries);
    let mut spreader = Spreader { around: &around, summaries, notes };
    kernel.edit(|builder, body| builder.rebuild(body, &mut |builder, op| spreader.op(builder, op)));
    summaries.refresh(kernel);
}

/// The loop, if `op` is a `simd` loop or the reduction around one.
fn simd_loop(op: &Op) -> Option<(&Loop, &Region)> {
    match (op.construct()?, op.body()?) {
        (Construct::Loop(nest @ Loop { simd: true, teams: None, threads: None, .. }), body) => {
            Some((nest, body))
        }
        (Construct::Reduction { among: Group::Lanes, .. }, Region { blocks, .. }) => {
            match &blocks[..] {
                [Block { ops, .. }] if ops.len() == 1 => simd_loop(&ops[0]),
                _ => None,
            }
        }
        _ => None,
    }
}

struct Spreader<'a> {
    around: &'a Surroundings<'a>,
    summaries: &'a Summaries,
    notes: &'a mut Notes,
}

impl Spreader<'_> {
    fn op(&mut self, builder: &mut Builder, mut op: Op) {
        let Some((nest, body)) = simd_loop(&op) else {
            builder.rebuild_body(&mut op, &mut |builder, op| self.op(builder, op));
            return builder.push(op);
        };
        match self.independence(builder, &op, nest, body) {
            Ok(Operand::Int(..)) => spread(builder, op),
            Ok(are_apart) => {
                let serial = builder.nested(|builder| builder.push(op.clone()));
                let serial = Copier::default().region(&serial, None, &mut builder.function);
                let (otherwise, after) = (builder.branch_if(are_apart), builder.new_block());
                spread(builder, op);
                builder.exit(Exit::Jump(after));
                builder.switch_to(otherwise);
                builder.splice(serial);
                builder.continue_in(after);
            }
            Err(Obstacle { span, cause }) => {
                let remark = codes::SLOW_SCHEDULE
                    .at(op.span, "this 'simd' loop runs in one lane")
                    .label(span, cause);
                self.notes.remarks.push(
                    Topic::Loop.missed(
                        remark.help("use 'parallel for' if its iterations are independent"),
                    ),
                );
                builder.push(op);
            }
        }
    }

    /// Whether the iterations are independent, as a `Bool`.
    fn independence(
        &self,
        builder: &mut Builder,
        op: &Op,
        nest: &Loop,
        body: &Region,
    ) -> Result<Operand, Obstacle> {
        let refuse = |span, cause| Err(Obstacle { span, cause });
        let [dimension] = &nest.dimensions[..] else { return refuse(op.span, "it is collapsed") };
        if dimension.trip_count.as_int().is_some_and(|count| {
            (count as u64) < u64::from(self.around.warp_size / SHORTEST_SHARE_OF_WARP)
        }) {
            return refuse(op.span, "it is too short to fill a warp");
        }
        let mut own = op.arguments();
        body.each_definition(&mut |value| own.push(value));
        if self
            .summaries
            .region_usage(body, &self.around.pointers)
            .locals(Use::WRITE)
            .any(|local| !own.contains(&local))
        {
            return refuse(op.span, "it changes a variable that is neither private nor reduced");
        }
        let found =
            Streams::find(&builder.function, std::slice::from_ref(dimension), body, self.around);
        if found.is_err() && self.only_reads(body) {
            return Ok(Operand::bool(true));
        }
        let found = found?;
        let count = found.streams.len();
        let is_stored = |stream: usize| found.streams[stream].is_stored;
        let pairs: Vec<_> = (0..count)
            .flat_map(|a| (0..a).map(move |b| (a, b)))
            .filter(|(a, b)| is_stored(*a) || is_stored(*b))
            .collect();
        match found.touches.iter().find(|touch| touch.stream.is_none()) {
            Some(stray) if found.touches.iter().any(|touch| touch.writes) => {
                refuse(stray.span, "this may touch what another iteration does")
            }
            _ if pairs.is_empty() => Ok(Operand::bool(true)),
            _ => Ok(are_apart_unless_empty(builder, &found, dimension, &pairs)),
        }
    }

    fn only_reads(&self, body: &Region) -> bool {
        let usage = self.summaries.region_usage(body, &self.around.pointers);
        !usage.beyond(|_| true).contains(Use::WRITE) && (usage.traits - Traits::READS).is_empty()
    }
}

fn are_apart_unless_empty(
    builder: &mut Builder,
    found: &Streams,
    dimension: &Dimension,
    pairs: &[(usize, usize)],
) -> Operand {
    let answer = builder.temporary(Type::I8);
    builder.store(answer, Operand::int(Type::I8, 0));
    let has_any = builder.is_set(dimension.trip_count);
    builder.if_then(has_any, |builder| {
        let (bases, count) =
            (found.bases(builder), builder.resize(dimension.trip_count, Sign::Unsigned, Type::I64));
        let apart = found.are_apart(builder, &bases, pairs, count);
        let apart = builder.cast(Cast::ZeroExtend, apart, Type::I8);
        builder.store(answer, apart);
    });
    let answer = builder.load(Type::I8, answer);
    builder.is_set(answer)
}

fn spread(builder: &mut Builder, op: Op) {
    fn among_threads(op: &mut Op) {
        let OpKind::Construct(construct, body) = &mut op.kind else { return };
        match &mut **construct {
            Construct::Loop(nest) => nest.threads = Some(Schedule::ANY),
            Construct::Reduction { among, .. } => {
                *among = Group::Threads;
                among_threads(&mut body.blocks[0].ops[0]);
            }
            _ => {}
        }
    }
    let mut op = op;
    among_threads(&mut op);
    let body = builder.nested(|builder| builder.push(op));
    builder.construct(Construct::Parallel { condition: None, num_threads: None }, body);
}
