//! Whether a program could tell how many teams or threads run it.
//!
//! It cannot if they do nothing but share out loops whose schedule is the compiler's choice. The
//! kernel is then free to use whatever the launch gives it, which saves it the general cases.

use crate::analysis::{Pointers, Summaries, Traits, Use, is_parallel};
use ompcc_ir::*;

#[derive(Clone, Copy, Default)]
pub struct Anonymity {
    pub teams: bool,
    pub threads: bool,
}

/// For a kernel whose reductions have no private copies yet.
pub fn anonymity(kernel: &Function, summaries: &Summaries) -> Anonymity {
    let pointers = Pointers::of(kernel);
    let traits = summaries.region_usage(&kernel.body, &pointers).traits;
    let only_shares =
        |region: &Region, schedule| only_shares_loops(region, schedule, summaries, &pointers);
    let is_named_region = |op: &Op| {
        is_parallel(op) && !op.body().is_some_and(|body| only_shares(body, |nest| nest.threads))
    };
    let calls_region = |op: &Op| {
        op.callee().is_some_and(|callee| summaries.traits(callee).contains(Traits::PARALLEL))
    };
    Anonymity {
        teams: !traits.contains(Traits::ASKS_TEAM) && only_shares(&kernel.body, |nest| nest.teams),
        threads: !traits.intersects(
            Traits::ASKS_THREAD
                | Traits::PARTIAL_REGION
                | Traits::SETS_CONTROLS
                | Traits::LOOSE_LOCK,
        ) && kernel.body.find_op(&|op| is_named_region(op) || calls_region(op)).is_none(),
    }
}

/// Whether, outside the loops that `schedule` picks, each member only sets up slots of its own.
fn only_shares_loops(
    region: &Region,
    schedule: fn(&Loop) -> Option<Schedule>,
    summaries: &Summaries,
    pointers: &Pointers,
) -> bool {
    let mut own = vec![];
    region.each_region(&mut |region| own.extend(region.slots.iter().map(|slot| slot.address)));
    let mut pending = vec![region];
    while let Some(region) = pending.pop() {
        for op in region.blocks.iter().flat_map(|block| &block.ops) {
            match (op.construct(), op.body()) {
                (Some(Construct::Loop(nest)), _) if schedule(nest) == Some(Schedule::ANY) => {}
                (
                    Some(
                        Construct::Teams | Construct::Parallel { .. } | Construct::Reduction { .. },
                    ),
                    Some(body),
                ) => pending.push(body),
                (Some(_), _) => return false,
                _ if summaries
                    .usage(op, pointers)
                    .beyond(|local| own.contains(&local))
                    .contains(Use::WRITE) =>
                {
                    return false;
                }
                _ => {}
            }
        }
    }
    true
}
