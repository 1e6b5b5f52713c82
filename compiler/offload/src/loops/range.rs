//! Runs a loop's body for a strided range of its iterations.

use crate::runtime;
use ompcc_ir::*;

/// Iterations `first`, `first + stride` and so on, below `end`. All are unsigned `I64`s.
#[derive(Clone, Copy)]
pub struct Range {
    pub first: Operand,
    pub end: Operand,
    pub stride: Operand,
}

impl Range {
    pub fn whole(builder: &mut Builder, dimensions: &[Dimension]) -> Range {
        let mut end = None;
        for dimension in dimensions {
            let count = builder.resize(dimension.trip_count, Sign::Unsigned, Type::I64);
            end = Some(end.map_or(count, |outer| builder.binary(BinaryOp::Multiply, outer, count)));
        }
        Range {
            first: Operand::size(0),
            end: end.expect("a loop has a dimension"),
            stride: Operand::size(1),
        }
    }

    /// This member's turns at a range of stride 1.
    pub fn share(self, builder: &mut Builder, groups: i32) -> Range {
        let [rank, size] = ["__kmpc_loop_rank", "__kmpc_loop_size"]
            .map(|query| runtime::value(builder, Type::I64, query, &[Operand::i32(groups)]));
        Range {
            first: builder.binary(BinaryOp::Add, self.first, rank),
            end: self.end,
            stride: size,
        }
    }
}

pub fn run_range(builder: &mut Builder, dimensions: &[Dimension], range: Range, body: Region) {
    match dimensions {
        [only] => {
            let ty = builder.type_of(only.trip_count);
            for_each_index(builder, range, ty, |builder, index| {
                run_iteration(builder, dimensions, &[index], body)
            });
        }
        _ => run_nest(builder, dimensions, range, body),
    }
}

/// `ty` must hold `range.end`.
pub fn for_each_index(
    builder: &mut Builder,
    range: Range,
    ty: Type,
    body: impl FnOnce(&mut Builder, Operand),
) {
    unless_empty(builder, range, |builder, range| repeat(builder, range, ty, body));
}

/// Gives `run` the range with a stride no larger than its end.
fn unless_empty(builder: &mut Builder, range: Range, run: impl FnOnce(&mut Builder, Range)) {
    let has_any = builder.compare(Comparison::LessUnsigned, range.first, range.end);
    builder.if_then(has_any, |builder| {
        let stride = if range.stride == Operand::size(1) {
            range.stride
        } else {
            minimum(builder, range.stride, range.end)
        };
        run(builder, Range { stride, ..range });
    });
}

pub fn minimum(builder: &mut Builder, a: Operand, b: Operand) -> Operand {
    let is_less = builder.compare(Comparison::LessUnsigned, a, b);
    builder.select(is_less, a, b)
}

/// The test comes before the step, which could wrap.
fn repeat(builder: &mut Builder, range: Range, ty: Type, body: impl FnOnce(&mut Builder, Operand)) {
    let span = builder.span;
    let [first, end, stride] =
        [range.first, range.end, range.stride].map(|it| builder.resize(it, Sign::Unsigned, ty));
    let last_with_successor = builder.binary(BinaryOp::Subtract, end, stride);
    let variable = builder.slot(Some("iteration".into()), ty.size(), ty.size() as u32);
    builder.store(variable, first);
    let head = builder.new_block();
    builder.continue_in(head);
    let index = builder.load(ty, variable);
    body(builder, index);
    builder.span = span;
    let has_more = builder.compare(Comparison::LessUnsigned, index, last_with_successor);
    let next = builder.binary(BinaryOp::Add, index, stride);
    builder.store(variable, next);
    let after = builder.new_block();
    builder.exit(Exit::Branch { condition: has_more, then: head, otherwise: after });
    builder.switch_to(after);
}

pub fn counter_at(builder: &mut Builder, dimension: &Dimension, index: Operand) -> Operand {
    let distance = builder.binary(BinaryOp::Multiply, index, dimension.step);
    builder.binary(BinaryOp::Add, dimension.start, distance)
}

pub fn run_iteration(
    builder: &mut Builder,
    dimensions: &[Dimension],
    indices: &[Operand],
    mut body: Region,
) {
    let mut arguments = vec![];
    for (dimension, index) in dimensions.iter().zip(indices) {
        arguments.extend([
            (dimension.index, *index),
            (dimension.counter, counter_at(builder, dimension, *index)),
        ]);
    }
    body.substitute(&arguments);
    builder.splice(body);
}

/// Divides once, before the loop. After that the indices advance like the digits of an odometer.
fn run_nest(builder: &mut Builder, dimensions: &[Dimension], range: Range, body: Region) {
    unless_empty(builder, range, |builder, range| {
        let [starts, strides] =
            [range.first, range.stride].map(|it| digits(builder, dimensions, it));
        let variables: Vec<_> =
            starts.iter().map(|start| builder.temporary(builder.type_of(*start))).collect();
        variables
            .iter()
            .zip(&starts)
            .for_each(|(variable, start)| builder.store(*variable, *start));
        repeat(builder, range, Type::I64, |builder, _| {
            let span = builder.span;
            let indices: Vec<_> = variables
                .iter()
                .zip(&starts)
                .map(|(variable, start)| builder.load(builder.type_of(*start), *variable))
                .collect();
            run_iteration(builder, dimensions, &indices, body);
            builder.span = span;
            let mut carry = Operand::bool(false);
            for place in (0..dimensions.len()).rev() {
                let base = (place > 0).then_some(dimensions[place].trip_count);
                let next = add_digits(builder, indices[place], strides[place], base, &mut carry);
                builder.store(variables[place], next);
            }
        });
    });
}

fn digits(builder: &mut Builder, dimensions: &[Dimension], mut number: Operand) -> Vec<Operand> {
    let mut digits = vec![];
    for (place, dimension) in dimensions.iter().enumerate().rev() {
        let mut digit = number;
        if place > 0 {
            let base = builder.resize(dimension.trip_count, Sign::Unsigned, Type::I64);
            number = builder.binary(BinaryOp::DivideUnsigned, digit, base);
            let whole = builder.binary(BinaryOp::Multiply, number, base);
            digit = builder.binary(BinaryOp::Subtract, digit, whole);
        }
        digits.insert(
            0,
            builder.resize(digit, Sign::Unsigned, builder.type_of(dimension.trip_count)),
        );
    }
    digits
}

/// Both digits are below `base`, and no intermediate value passes it.
fn add_digits(
    builder: &mut Builder,
    digit: Operand,
    addend: Operand,
    base: Option<Operand>,
    carry: &mut Operand,
) -> Operand {
    let carried = builder.cast(Cast::ZeroExtend, *carry, builder.type_of(digit));
    let addend = builder.binary(BinaryOp::Add, addend, carried);
    let Some(base) = base else { return builder.binary(BinaryOp::Add, digit, addend) };
    let room = builder.binary(BinaryOp::Subtract, base, addend);
    *carry = builder.compare(Comparison::LessOrEqualUnsigned, room, digit);
    let wrapping = builder.binary(BinaryOp::Subtract, addend, base);
    let step = builder.select(*carry, wrapping, addend);
    builder.binary(BinaryOp::Add, digit, step)
}
