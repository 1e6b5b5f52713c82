//! Turns `Loop` constructs into plain loops over each thread's share of the iterations.

mod batch;
mod byte_sums;
mod linear;
mod range;
mod schedules;
mod simd;
mod staged;
mod streams;
mod surroundings;
mod tiles;
mod touches;
mod widen;

pub use schedules::settle_schedules;
pub use simd::spread_simd_loops;
pub use surroundings::Surroundings;

use crate::plan::Notes;
use crate::report::Topic;
use crate::{codes, runtime};
use ompcc_abi::manifest::TeamsLoop;
use ompcc_ir::*;
use ompcc_source::{Span, quoted_list};
use range::{Range, run_range};

/// The runtime's `Group`.
const TEAMS: i32 = 1;
const THREADS: i32 = 2;
/// Room for the runtime's `Chunks`.
const CHUNKS_SIZE: u64 = 64;

/// `surroundings` allows wide accesses and tiles.
pub fn expand_loop(
    builder: &mut Builder,
    nest: &Loop,
    body: Region,
    surroundings: Option<&Surroundings>,
    notes: &mut Notes,
) {
    remark(nest, builder.span, notes);
    let all = Range::whole(builder, &nest.dimensions);
    let groups = nest.teams.map_or(0, |_| TEAMS) | nest.threads.map_or(0, |_| THREADS);
    let mut per_step = 1;
    if groups == 0 {
        run_range(builder, &nest.dimensions, all, body);
    } else if is_round_robin(nest) {
        let share = all.share(builder, groups);
        let unstated =
            nest.teams.iter().chain(&nest.threads).all(|schedule| *schedule == Schedule::ANY);
        match surroundings.filter(|_| unstated) {
            Some(around) if nest.dimensions.len() == 1 => {
                per_step = widen::run_share(builder, nest, share, body, around, notes)
            }
            Some(around) if nest.threads.is_some() => {
                tiles::run_in_tiles(builder, nest, share, body, around, notes)
            }
            _ => run_range(builder, &nest.dimensions, share, body),
        }
    } else {
        run_in_chunks(builder, nest, all, body);
    }
    if nest.teams.is_some() {
        notes.teams_loop.get_or_insert(TeamsLoop {
            spans_threads: nest.threads.is_some(),
            iterations_per_step: per_step,
        });
    }
}

fn is_cyclic(schedule: Schedule) -> bool {
    schedule == Schedule::ANY || schedule == schedules::IN_TURN
}

/// Whether member `k` of `n` may take iterations `k`, `k + n` and so on, which keeps neighbouring lanes on neighbouring data.
fn is_round_robin(nest: &Loop) -> bool {
    match (nest.teams, nest.threads) {
        (Some(teams), None) => is_cyclic(teams),
        (teams, threads) => {
            !nest.ordered
                && teams.is_none_or(|it| it == Schedule::ANY)
                && threads.is_some_and(is_cyclic)
        }
    }
}

fn run_in_chunks(builder: &mut Builder, nest: &Loop, all: Range, body: Region) {
    let run = |builder: &mut Builder, range| run_range(builder, &nest.dimensions, range, body);
    let among_threads = |builder: &mut Builder, range: Range| match nest.threads {
        None => run(builder, range),
        Some(schedule) if nest.ordered => {
            for_each_chunk(builder, "ordered", THREADS, schedule, range, run)
        }
        Some(schedule) if is_cyclic(schedule) => {
            let share = range.share(builder, THREADS);
            run(builder, share);
        }
        Some(schedule) => for_each_chunk(builder, "dispatch", THREADS, schedule, range, run),
    };
    match nest.teams {
        Some(schedule) => for_each_chunk(builder, "dispatch", TEAMS, schedule, all, among_threads),
        None => among_threads(builder, all),
    }
}

fn for_each_chunk(
    builder: &mut Builder,
    family: &str,
    group: i32,
    schedule: Schedule,
    range: Range,
    run: impl FnOnce(&mut Builder, Range),
) {
    let kind = Operand::i32(match schedule.kind {
        ScheduleKind::Any | ScheduleKind::Static => 1,
        ScheduleKind::Dynamic => 2,
        ScheduleKind::Guided => 3,
        ScheduleKind::Runtime => 5,
    });
    let chunks = builder.slot(Some("chunks".into()), CHUNKS_SIZE, 8);
    let chunk = schedule.chunk.unwrap_or(Operand::size(0));
    runtime::call(
        builder,
        &format!("__kmpc_{family}_init"),
        &[chunks, Operand::i32(group), kind, chunk, range.first, range.end],
    );
    let next = |builder: &mut Builder| {
        runtime::test(builder, &format!("__kmpc_{family}_next"), &[chunks, kind])
    };
    builder.while_loop(next, |builder| {
        let (first, end) = (builder.load(Type::I64, chunks), builder.offset_bytes(chunks, 8));
        let end = builder.load(Type::I64, end);
        run(builder, Range { first, end, stride: Operand::size(1) });
    });
}

fn remark(nest: &Loop, span: Span, notes: &mut Notes) {
    let members = match (nest.teams, nest.threads) {
        (Some(_), Some(_)) => "every thread of every team",
        (Some(_), None) => "the teams",
        (None, Some(_)) => "the threads of the team",
        (None, None) => return,
    };
    let names: Vec<_> = nest.dimensions.iter().map(|it| it.name).collect();
    let shared = format!("the iterations of {} are shared among {members}", quoted_list(&names));
    let done = |how| Topic::Loop.done(codes::LOOP_SCHEDULE.at(span, format!("{shared} {how}")));
    let slow = |how| codes::SLOW_SCHEDULE.at(span, format!("{shared} {how}"));
    notes.remarks.push(if is_round_robin(nest) {
        done("in turn, so that neighbours take neighbouring iterations")
    } else if nest.ordered {
        let remark = slow("but run one after another, because the loop is ordered");
        Topic::Loop
            .missed(remark.help("store each iteration's result, and use them in order later"))
    } else if nest.threads.is_none_or(is_cyclic) {
        done("in chunks for each team")
    } else {
        let cost = "neighbouring threads then touch distant memory, which a GPU reads slowly";
        Topic::Loop.missed(
            slow("in chunks, as the schedule states")
                .note(cost)
                .help("remove the 'schedule' clause, or use 'schedule(static, 1)'"),
        )
    });
}
