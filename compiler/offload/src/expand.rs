//! Replaces every construct by plain code and calls of the device runtime, innermost first.

use crate::analysis::{Summaries, final_op, is_parallel};
use crate::clean::Copier;
use crate::loops::{self, Surroundings};
use crate::plan::Notes;
use crate::program::Program;
use crate::report::{Remark, Topic};
use crate::{codes, reduction, runtime};
use indexmap::IndexSet;
use ompcc_ir::*;
use ompcc_source::Span;
use rustc_hash::FxHashSet;

const SHARED_CAPTURES: &str = "__omp_shared_captures";

pub fn expand_constructs(
    program: &mut Program,
    summaries: &Summaries,
    function: &mut Function,
    notes: &mut Notes,
) {
    loops::settle_schedules(function, summaries);
    add_barriers_after_reductions(&mut function.body, false);
    let surroundings =
        program.options.optimize.then(|| Surroundings::of(function, program, summaries));
    let mut expander = Expander { program, summaries, surroundings, notes, parallel_depth: 0 };
    function
        .edit(|builder, body| builder.rebuild(body, &mut |builder, op| expander.op(builder, op)));
}

/// The next reduction reuses the storage that this one's first warp may still be reading.
fn add_barriers_after_reductions(region: &mut Region, is_parallel_region: bool) {
    let closing = final_op(region).filter(|_| is_parallel_region).map(std::ptr::from_ref);
    for block in &mut region.blocks {
        let lacks_barrier = |index: &usize| {
            let (op, next) = (&block.ops[*index], block.ops.get(index + 1));
            matches!(op.construct(), Some(Construct::Combine { among: Group::Threads, .. }))
                && closing != Some(op)
                && !next.is_some_and(|next| runtime::is_call_of(next, runtime::BARRIER))
        };
        for index in (0..block.ops.len()).rev().filter(lacks_barrier).collect::<Vec<_>>() {
            let barrier =
                OpKind::Call { callee: Operand::symbol(runtime::BARRIER), arguments: vec![] };
            block.ops.insert(index + 1, Op::new(None, barrier, block.ops[index].span));
        }
        for op in &mut block.ops {
            let is_parallel_region = is_parallel(op);
            op.body_mut()
                .into_iter()
                .for_each(|body| add_barriers_after_reductions(body, is_parallel_region));
        }
    }
}

struct Expander<'a, 'p> {
    program: &'a mut Program<'p>,
    summaries: &'a Summaries,
    surroundings: Option<Surroundings<'a>>,
    notes: &'a mut Notes,
    parallel_depth: u32,
}

impl Expander<'_, '_> {
    fn op(&mut self, builder: &mut Builder, mut op: Op) {
        let step = u32::from(is_parallel(&op));
        let earlier_remarks = self.notes.remarks.len();
        self.parallel_depth += step;
        builder.rebuild_body(&mut op, &mut |builder, op| self.op(builder, op));
        self.parallel_depth -= step;
        if is_parallel(&op) && self.parallel_depth > 0 {
            // What was said of sharing out its loops does not hold.
            self.notes.remarks.truncate(earlier_remarks);
            self.notes.remarks.push(remark_on_nesting(op.span));
        }
        let OpKind::Construct(construct, body) = op.kind else { return builder.push(op) };
        match *construct {
            Construct::Teams => teams(builder, body),
            Construct::Parallel { condition, num_threads } => {
                self.parallel(builder, condition, num_threads, body)
            }
            Construct::Loop(nest) => {
                loops::expand_loop(builder, &nest, body, self.surroundings.as_ref(), self.notes)
            }
            Construct::Reduction { items, .. } => {
                reduction::expand_block_copies(self.program, builder, &items, body)
            }
            Construct::Combine { among, copies } => reduction::expand_combine(
                self.program,
                self.summaries,
                builder,
                among,
                &copies,
                self.notes,
            ),
            Construct::Exclusive if self.program.options.arch.grid().lock_step => {
                one_lane_at_a_time(builder, body)
            }
            Construct::Exclusive => builder.splice(body),
            Construct::Guard => {
                let is_main = runtime::test(builder, runtime::IS_MAIN_THREAD, &[]);
                builder.if_then(is_main, |builder| builder.splice(body));
            }
        }
    }

    fn parallel(
        &mut self,
        builder: &mut Builder,
        condition: Option<Operand>,
        num_threads: Option<Operand>,
        body: Region,
    ) {
        let (layout, size) = lay_out(&builder.function, &captured_values(&body));
        let captures = builder.slot(Some("captures".into()), size, runtime::ALLOCATION_ALIGN);
        for (value, offset) in &layout {
            let address = builder.offset_bytes(captures, *offset);
            builder.store_any(address, (*value).into());
        }
        let region = self.program.add_function(outline(builder, body, &layout));
        if self.parallel_depth > 0 {
            return runtime::call(builder, "__kmpc_serialized_parallel", &[region, captures]);
        }
        self.notes.regions.extend(region.as_symbol());
        let condition =
            condition.map_or(Operand::i32(1), |it| builder.cast(Cast::ZeroExtend, it, Type::I32));
        let shared = self.program.grow_storage(
            SHARED_CAPTURES,
            Space::Shared,
            size,
            Initializer::Zero,
            builder.span,
        );
        let may_be_nested = Operand::i32(builder.function.kernel.is_none().into());
        let arguments = [
            condition,
            num_threads.unwrap_or(Operand::i32(0)),
            region,
            captures,
            shared,
            Operand::i32((size / 8) as i32),
            may_be_nested,
        ];
        runtime::call(builder, runtime::PARALLEL, &arguments);
    }
}

fn remark_on_nesting(region: Span) -> Remark {
    let message = "this parallel region is inside another, so one thread runs all of it";
    let help = "merge the loops with 'collapse', or use 'teams distribute' for the outer one";
    Topic::Loop.missed(codes::IDLE_THREADS.at(region, message).help(help))
}

fn captured_values(body: &Region) -> IndexSet<Value> {
    let (mut defined, mut captured) = (FxHashSet::default(), IndexSet::new());
    body.each_definition(&mut |value| _ = defined.insert(value));
    body.each_operand(&mut |operand| {
        captured.extend(operand.as_value().filter(|value| !defined.contains(value)))
    });
    captured
}

/// The offset of each value in a record, and its size in bytes, which is a whole number of words.
fn lay_out(function: &Function, values: &IndexSet<Value>) -> (Vec<(Value, u64)>, u64) {
    let mut size = 0u64;
    let place = |value: &Value| {
        let bytes = function.type_of(*value).size();
        size = size.next_multiple_of(bytes) + bytes;
        (*value, size - bytes)
    };
    let layout = values.iter().map(place).collect();
    (layout, size.max(1).next_multiple_of(8))
}

/// Makes `body` a function of one pointer, to the captured values at their offsets.
fn outline(parent: &Builder, mut body: Region, layout: &[(Value, u64)]) -> Function {
    let name = format!("{}_omp_outlined", parent.function.name);
    let mut builder = Builder::new(Function {
        inline: Inline::Always,
        ..Function::new(name.into(), Linkage::Internal, parent.span)
    });
    let captures = builder.parameter("captures", Type::Pointer);
    let mut copier = Copier::default();
    for (value, offset) in layout {
        let address = builder.offset_bytes(captures, *offset);
        let copy = builder.function.new_value(parent.function.type_of(*value));
        builder.load_into(copy, address);
        copier.bind(*value, copy.into());
    }
    copier.adopt(&mut body, Some(&parent.function.types), &mut builder.function);
    builder.splice(body);
    builder.exit(Exit::Return(None));
    builder.finish()
}

fn teams(builder: &mut Builder, body: Region) {
    let has_any = runtime::test(builder, "__kmpc_teams_begin", &[]);
    let after = builder.branch_if(has_any);
    let round = builder.current_block();
    builder.splice(body);
    let has_more = runtime::test(builder, "__kmpc_teams_next", &[]);
    builder.exit(Exit::Branch { condition: has_more, then: round, otherwise: after });
    builder.switch_to(after);
}

fn one_lane_at_a_time(builder: &mut Builder, body: Region) {
    let waiting = builder.temporary(Type::I64);
    let lanes = runtime::value(builder, Type::I64, "__kmpc_lanes_begin", &[]);
    builder.store(waiting, lanes);
    let any_waits = |builder: &mut Builder| {
        let lanes = builder.load(Type::I64, waiting);
        builder.is_set(lanes)
    };
    builder.while_loop(any_waits, |builder| {
        let lanes = builder.load(Type::I64, waiting);
        let is_turn = runtime::test(builder, "__kmpc_is_lane_turn", &[lanes]);
        builder.if_then(is_turn, |builder| builder.splice(body));
        let rest = runtime::value(builder, Type::I64, "__kmpc_lanes_next", &[lanes]);
        builder.store(waiting, rest);
    });
}
