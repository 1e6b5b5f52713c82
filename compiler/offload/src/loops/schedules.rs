//! Settles the schedule of loops that state none, where a free choice for each would do harm.

use crate::analysis::{Summaries, Traits, is_parallel, reaches_end_quietly};
use crate::runtime;
use ompcc_ir::*;

pub const IN_TURN: Schedule =
    Schedule { kind: ScheduleKind::Static, chunk: Some(Operand::Int(Type::I64, 1)) };

pub fn settle_schedules(function: &mut Function, summaries: &Summaries) {
    keep_loops_alike(&mut function.body, |nest| nest.teams.is_some(), |_| false);
    keep_loops_of_threads_alike(&mut function.body);
    allow_for_unequal_teams(function, summaries);
}

fn keep_loops_of_threads_alike(function: &mut Region) {
    let is_among_threads = |nest: &Loop| nest.threads.is_some();
    if function.find_op(&is_parallel).is_none() {
        return keep_loops_alike(function, is_among_threads, waits_after_each_loop);
    }
    function.each_op_mut(&mut |op| {
        if is_parallel(op)
            && let Some(region) = op.body_mut()
        {
            keep_loops_alike(region, is_among_threads, waits_after_each_loop);
        }
    });
}

/// Programs count on iteration `i` of two loops going to the same thread, so that no barrier is
/// needed between them. OpenMP promises that only for a stated schedule, but other compilers
/// always give it. Wide accesses and tiles would not.
fn keep_loops_alike(
    region: &mut Region,
    is_shared: fn(&Loop) -> bool,
    are_separated: fn(&Region) -> bool,
) {
    let mut count = 0;
    region.each_op(&mut |op| {
        count += u32::from(matches!(op.construct(), Some(Construct::Loop(it)) if is_shared(it)))
    });
    if count < 2 || are_separated(region) {
        return;
    }
    each_loop(region, &mut |nest| {
        if is_shared(nest) {
            let innermost = nest.threads.as_mut().or(nest.teams.as_mut());
            innermost.into_iter().filter(|it| **it == Schedule::ANY).for_each(|it| *it = IN_TURN);
        }
    });
}

fn waits_after_each_loop(parallel: &Region) -> bool {
    let is_shared =
        |op: &Op| matches!(op.construct(), Some(Construct::Loop(Loop { threads: Some(_), .. })));
    let waits = |op: &Op| {
        runtime::is_call_of(op, runtime::BARRIER)
            || matches!(op.construct(), Some(Construct::Combine { .. }))
    };
    let mut all_wait = true;
    parallel.each_region(&mut |region| {
        for (block, id) in region.blocks.iter().zip(0..) {
            for (index, _) in block.ops.iter().enumerate().filter(|(_, op)| is_shared(op)) {
                all_wait &=
                    block.ops[index..].iter().skip(1).find(|op| !op.is_pure()).is_some_and(waits)
                        || reaches_end_quietly(region, BlockId(id), index, &|_| false);
            }
        }
    });
    all_wait
}

/// One grid-stride loop assumes teams of equal size. Where they may differ, each takes a block of iterations.
fn allow_for_unequal_teams(function: &mut Function, summaries: &Summaries) {
    if function.kernel.is_none() || summaries.traits(function.name).contains(Traits::SETS_CONTROLS)
    {
        return each_loop(&mut function.body, &mut give_teams_whole_blocks);
    }
    let mut uniform: Vec<Operand> = function.parameters.iter().map(|it| it.value.into()).collect();
    function.body.each_op_mut(&mut |op| {
        let mut is_uniform = true;
        op.each_operand(&mut |operand| {
            is_uniform &= operand.as_value().is_none() || uniform.contains(&operand)
        });
        if is_uniform
            && matches!(op.kind, OpKind::Binary(..) | OpKind::Compare(..) | OpKind::Cast(..))
        {
            uniform.extend(op.result.map(Operand::from));
        } else if !is_uniform
            && is_parallel(op)
            && let Some(body) = op.body_mut()
        {
            each_loop(body, &mut give_teams_whole_blocks);
        }
    });
}

fn give_teams_whole_blocks(nest: &mut Loop) {
    if let Loop { teams: Some(schedule), threads: Some(_), .. } = nest {
        schedule.kind = ScheduleKind::Static;
    }
}

fn each_loop(region: &mut Region, change: &mut dyn FnMut(&mut Loop)) {
    region.each_op_mut(&mut |op| {
        if let OpKind::Construct(construct, _) = &mut op.kind
            && let Construct::Loop(nest) = &mut **construct
        {
            change(nest);
        }
    });
}
