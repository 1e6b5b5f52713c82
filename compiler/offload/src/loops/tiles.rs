//! Shares out a collapsed nest in tiles: stretches of the innermost loop that one warp runs.
//!
//! Within a tile the outer counters stand still, so their share of each address is computed once.
//! Where rows are short or work is scarce, a tile is one iteration for one lane.

use super::range::{Range, counter_at, minimum, run_range};
use super::{Surroundings, widen};
use crate::plan::Notes;
use ompcc_ir::BinaryOp::*;
use ompcc_ir::*;

/// A shorter row, in warps, would leave too many lanes idle at its end.
const SHORTEST_ROW: u64 = 3;
/// With fewer iterations for each thread, setting up a tile does not pay.
const FEWEST_ITERATIONS: u64 = 4;
/// The bounds of a tile's length in a long run, in warps. Within them, each warp gets enough tiles to even out the work.
const SHORT_TILE: u64 = 16;
const LONG_TILE: u64 = 64;
const TILES_FOR_A_WARP: u64 = 4;

/// `share` is one thread's turns at the whole nest.
pub fn run_in_tiles(
    builder: &mut Builder,
    nest: &Loop,
    share: Range,
    body: Region,
    around: &Surroundings,
    notes: &mut Notes,
) {
    let dimensions = &nest.dimensions;
    let (row, outer) = dimensions.split_last().expect("a loop has a dimension");
    let warp = u64::from(around.warp_size);
    if row.trip_count.as_int().is_some_and(|length| (length as u64) < SHORTEST_ROW * warp) {
        return run_range(builder, dimensions, share, body);
    }
    let (ty, span) = (builder.type_of(row.trip_count), builder.span);
    let shape = Shape::choose(builder, outer, row, share, warp);
    let [index, counter] = [(); 2].map(|()| builder.function.new_value(ty));
    let [step, trip_count] =
        [shape.length, shape.per_row].map(|it| builder.resize(it, Sign::Unsigned, ty));
    let tiles = Dimension { index, counter, start: Operand::int(ty, 0), step, trip_count, ..*row };
    let lane_mask = builder.binary(Subtract, shape.lanes, Operand::size(1));
    let lane = builder.binary(And, share.first, lane_mask);
    let tile = builder.nested(|builder| {
        let rest = builder.binary(Subtract, row.trip_count, counter.into());
        let length = minimum(builder, step, rest);
        let (stretch, body) = stretch_of_row(builder, row, counter.into(), length, body);
        let end = builder.resize(length, Sign::Unsigned, Type::I64);
        let nest = Loop { dimensions: [outer, &[stretch]].concat(), ..nest.clone() };
        let turns = Range { first: lane, end, stride: Operand::size(warp) };
        widen::run_share(builder, &nest, turns, body, around, notes);
    });
    builder.span = span;
    let [first, stride] = [share.first, share.stride]
        .map(|it| builder.binary(ShiftRightUnsigned, it, shape.lanes_log));
    let end = builder.binary(Multiply, shape.rows, shape.per_row);
    run_range(builder, &[outer, &[tiles]].concat(), Range { first, end, stride }, tile);
}

/// `length` iterations of `row`, as a loop of their own that counts from 0.
fn stretch_of_row(
    builder: &mut Builder,
    row: &Dimension,
    first: Operand,
    length: Operand,
    mut body: Region,
) -> (Dimension, Region) {
    let index = builder.function.new_value(builder.type_of(first));
    let index_in_row =
        Op::new(Some(row.index), OpKind::Binary(Add, first, index.into()), builder.span);
    body.blocks[BlockId::ENTRY.index()].ops.insert(0, index_in_row);
    (Dimension { index, start: counter_at(builder, row, first), trip_count: length, ..*row }, body)
}

/// All are `I64`s.
struct Shape {
    rows: Operand,
    /// The iterations in a tile, and the tiles in a row.
    length: Operand,
    per_row: Operand,
    /// That share a tile.
    lanes: Operand,
    lanes_log: Operand,
}

impl Shape {
    fn choose(
        builder: &mut Builder,
        outer: &[Dimension],
        row: &Dimension,
        share: Range,
        warp: u64,
    ) -> Shape {
        let rows = Range::whole(builder, outer).end;
        let row_length = builder.resize(row.trip_count, Sign::Unsigned, Type::I64);
        let pays = tiles_pay(builder, row_length, share, warp);
        let [length, per_row] = [Operand::size(1), row_length].map(|flat| {
            let variable = builder.temporary(Type::I64);
            builder.store(variable, flat);
            variable
        });
        builder.if_then(pays, |builder| {
            let ty = builder.type_of(row.trip_count);
            let wanted = tiles_in_row(builder, rows, share, warp);
            let steps_in_row = divide_up(builder, row_length, Operand::size(warp), ty);
            let steps = divide_up(builder, steps_in_row, wanted, ty);
            let tile = builder.binary(Multiply, steps, Operand::size(warp));
            let tile = minimum(builder, tile, row_length);
            let count = divide_up(builder, row_length, tile, ty);
            builder.store(length, tile);
            builder.store(per_row, count);
        });
        let [length, per_row] = [length, per_row].map(|variable| builder.load(Type::I64, variable));
        let [lanes, lanes_log] = [(warp, 1), (warp.ilog2().into(), 0)]
            .map(|(tiled, flat)| builder.select(pays, Operand::size(tiled), Operand::size(flat)));
        Shape { rows, length, per_row, lanes, lanes_log }
    }
}

fn tiles_pay(builder: &mut Builder, row_length: Operand, share: Range, warp: u64) -> Operand {
    let is_long = builder.compare(
        Comparison::LessOrEqualUnsigned,
        Operand::size(SHORTEST_ROW * warp),
        row_length,
    );
    let enough = builder.binary(Multiply, share.stride, Operand::size(FEWEST_ITERATIONS));
    let has_work = builder.compare(Comparison::LessOrEqualUnsigned, enough, share.end);
    let odd_lanes = builder.binary(And, share.stride, Operand::size(warp - 1));
    let whole_warps = builder.compare(Comparison::Equal, odd_lanes, Operand::size(0));
    let both = builder.binary(And, is_long, has_work);
    builder.binary(And, both, whole_warps)
}

/// Enough for one tile for each warp, unless that would make them long.
fn tiles_in_row(builder: &mut Builder, rows: Operand, share: Range, warp: u64) -> Operand {
    let warps = builder.binary(DivideUnsigned, share.stride, Operand::size(warp));
    let [most, fewest] = [SHORT_TILE, LONG_TILE]
        .map(|length| builder.binary(DivideUnsigned, share.end, Operand::size(length * warp)));
    let even = builder.binary(Multiply, warps, Operand::size(TILES_FOR_A_WARP));
    let even = minimum(builder, even, most);
    let in_long_run = maximum(builder, even, fewest);
    let two_rounds = builder.binary(Add, warps, warps);
    let is_long_run = builder.compare(Comparison::LessUnsigned, two_rounds, most);
    let wanted = builder.select(is_long_run, in_long_run, warps);
    let wanted = maximum(builder, wanted, rows);
    builder.binary(DivideUnsigned, wanted, rows)
}

fn maximum(builder: &mut Builder, a: Operand, b: Operand) -> Operand {
    let is_less = builder.compare(Comparison::LessUnsigned, a, b);
    builder.select(is_less, b, a)
}

/// `number` is not 0. Both fit `ty`, in which dividing is quicker.
fn divide_up(builder: &mut Builder, number: Operand, divisor: Operand, ty: Type) -> Operand {
    let [number, divisor] = [number, divisor].map(|it| builder.resize(it, Sign::Unsigned, ty));
    let below = builder.binary(Subtract, number, Operand::int(ty, 1));
    let quotient = builder.binary(DivideUnsigned, below, divisor);
    let quotient = builder.binary(Add, quotient, Operand::int(ty, 1));
    builder.resize(quotient, Sign::Unsigned, Type::I64)
}
