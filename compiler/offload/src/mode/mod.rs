//! Chooses each kernel's execution mode and team width, and makes its serial code right for them.

mod anonymity;
mod barriers;
mod guards;
mod serial;
mod sharing;

pub use anonymity::{Anonymity, anonymity};

use crate::analysis::{Pointers, Summaries, Traits, Use};
use crate::globalize::{self, Globalizer};
use crate::plan::{Notes, Plan, TeamCount};
use crate::program::Program;
use crate::report::Topic;
use crate::{codes, reduction};
use ompcc_abi::manifest::{ExecMode, TeamWidth};
use ompcc_ir::*;
use ompcc_source::{Diagnostic, Span};
use serial::Serial;

/// Past this much team storage in a block of warp teams, too few blocks would run at once.
const WARP_TEAMS_STORAGE: u64 = 16 << 10;

pub fn decide(
    program: &mut Program,
    summaries: &Summaries,
    kernel: &mut Function,
    anonymity: Anonymity,
    notes: &mut Notes,
) -> Plan {
    let usage = summaries.region_usage(&kernel.body, &Pointers::of(kernel));
    let mut plan = Plan {
        mode: ExecMode::Generic,
        width: TeamWidth::Block,
        has_teams: kernel.body.find_op(&is_teams).is_some(),
        team_count: match (anonymity.teams, clauses(kernel).num_teams) {
            (false, _) => TeamCount::Exact,
            (true, Clause::Absent) => TeamCount::Any,
            (true, Clause::Constant(_) | Clause::Variable) => TeamCount::AtMost,
        },
        has_whole_warps: false,
        traits: usage.traits,
        preferred_threads: usage.threads.max(1),
        max_team_threads: 1,
        fold_only: reduction::fold_only_parameters(kernel),
    };
    let published = globalize::reached_by_other_threads(&program.module, kernel, summaries);
    let mut globalizer = Globalizer::new(program, notes, true);
    globalizer.run(kernel, &published);
    if let Some(reason) = reason_for_generic_mode(globalizer.program, summaries, kernel) {
        globalizer.run(kernel, &globalize::reached_by_workers(kernel, summaries));
        notes.remarks.push(Topic::ExecutionMode.missed(reason));
    } else if plan.traits.contains(Traits::PARALLEL) {
        convert_to_spmd(globalizer, summaries, kernel, &mut plan);
    } else {
        give_each_team_one_thread(program, kernel, &mut plan, notes);
    }
    size_teams(program, kernel, &mut plan, notes);
    let fills_warps = plan.max_team_threads.is_multiple_of(program.options.arch.grid().warp_size);
    plan.has_whole_warps = match plan.width {
        TeamWidth::Lane => plan.team_count == TeamCount::Any,
        TeamWidth::Block | TeamWidth::WarpOrBlock => {
            anonymity.threads && fills_warps && clauses(kernel).thread_limit != Clause::Variable
        }
    };
    plan
}

fn is_teams(op: &Op) -> bool {
    op.construct() == Some(&Construct::Teams)
}

fn clauses(kernel: &Function) -> &Kernel {
    kernel.kernel.as_ref().expect("only kernels have a mode")
}

/// Every block runs what stands beside `teams`, so it must do nothing. Only a `metadirective` can break that.
pub fn check_teams_stands_alone(kernel: &Function, summaries: &Summaries) -> Option<Diagnostic> {
    let teams = kernel.body.find_op(&is_teams)?;
    let pointers = Pointers::of(kernel);
    let mut beside =
        kernel.body.blocks.iter().flat_map(|block| &block.ops).filter(|op| !is_teams(op));
    let work = beside.find(|op| {
        op.body().is_some() || summaries.usage(op, &pointers).beyond(|_| true).contains(Use::WRITE)
    })?;
    let diagnostic = codes::WORK_BESIDE_TEAMS
        .at(work.span, "a target region that may run 'teams' cannot also run code outside it");
    Some(
        diagnostic
            .label(teams.span, "the 'teams' construct")
            .help("choose between whole target regions instead"),
    )
}

fn reason_for_generic_mode(
    program: &Program,
    summaries: &Summaries,
    kernel: &Function,
) -> Option<Diagnostic> {
    let generic = |span: Span, cause: &str| {
        let message = "one thread runs the serial code while the others wait for parallel regions (generic mode)";
        codes::GENERIC_MODE.at(kernel.span, message).label(span, cause)
    };
    if program.options.force_generic_mode {
        return Some(generic(kernel.span, "--exec-mode=generic asks for it"));
    }
    let serial = Serial::of(kernel, summaries);
    let with = |traits| {
        serial.steps.iter().find(|step| !step.is_collective && step.usage.traits.contains(traits))
    };
    if let Some(step) = with(Traits::PARALLEL) {
        let help = if program.options.optimize {
            "move the parallel region into the target region"
        } else {
            "compile with -O2"
        };
        return Some(generic(step.op.span, "a parallel region starts inside this").help(help));
    }
    let step = with(Traits::SETS_CONTROLS)
        .filter(|_| summaries.traits(kernel.name).contains(Traits::PARALLEL))?;
    Some(
        generic(step.op.span, "this changes settings that later regions inherit")
            .help("use a 'num_threads' or 'schedule' clause"),
    )
}

fn give_each_team_one_thread(
    program: &Program,
    kernel: &Function,
    plan: &mut Plan,
    notes: &mut Notes,
) {
    plan.mode = ExecMode::GenericTurnedSpmd;
    // Ordered atomics can make a lock, and a lane in lock step would keep its holder from running.
    let may_spin =
        program.options.arch.grid().lock_step && plan.traits.contains(Traits::SYNCHRONIZES);
    let remark = |message| codes::IDLE_THREADS.at(kernel.span, message);
    let idle = "add 'teams distribute parallel for' to the loop that does the work";
    notes.remarks.push(
        Topic::ExecutionMode.done(
            codes::EXECUTION_MODE
                .at(kernel.span, "with no parallel region, no thread waits for work (SPMD mode)"),
        ),
    );
    notes.remarks.push(if !plan.has_teams {
        Topic::Teams.missed(
            remark("the whole region runs on one thread, and the rest of the GPU is idle")
                .help(idle),
        )
    } else if may_spin || plan.traits.contains(Traits::NEEDS_BLOCK) {
        let cause = "teams that may wait for each other, or that use memory of their own, cannot share a block";
        Topic::Teams.missed(
            remark("each team is a block with one thread, so most lanes are idle")
                .note(cause)
                .help(idle),
        )
    } else {
        plan.width = TeamWidth::Lane;
        let message = "each team has one thread, so it is a single lane and teams share warps";
        Topic::Teams.done(codes::TEAM_WIDTH.at(kernel.span, message))
    });
}

fn convert_to_spmd(
    mut globalizer: Globalizer,
    summaries: &Summaries,
    kernel: &mut Function,
    plan: &mut Plan,
) {
    let optimize = globalizer.program.options.optimize;
    let is_combined = sharing::is_one_parallel_region(&Serial::of(kernel, summaries));
    let mut guards = guards::Guards::default();
    if !is_combined {
        let demand = loop {
            let (shared, demand) = sharing::classify(&Serial::of(kernel, summaries), optimize);
            if shared.is_empty() {
                break demand;
            }
            globalizer.run(kernel, &shared);
        };
        guards = guards::insert(globalizer.program, summaries, kernel, &demand);
    }
    barriers::insert(kernel);
    if optimize {
        let has_team_memory = globalizer.has_moved_any()
            || globalizer.notes.reduces_on_heap
            || plan.traits.contains(Traits::TEAM_MEMORY);
        let teams_are_anonymous = plan.team_count == TeamCount::Any;
        let context =
            barriers::Context { exchange: guards.exchange, has_team_memory, teams_are_anonymous };
        barriers::remove_needless(kernel, summaries, context);
    }
    plan.mode = if is_combined { ExecMode::Spmd } else { ExecMode::GenericTurnedSpmd };
    let Globalizer { program, notes, mut team_storage, .. } = globalizer;
    notes.remarks.push(Topic::ExecutionMode.done(spmd_remark(kernel, is_combined, &guards.spans)));
    team_storage.extend(guards.exchange);
    choose_width(program, kernel, plan, notes, &team_storage);
}

fn spmd_remark(kernel: &Function, is_combined: bool, guarded: &[Span]) -> Diagnostic {
    if is_combined {
        return codes::EXECUTION_MODE
            .at(kernel.span, "every thread runs the parallel region from the start (SPMD mode)");
    }
    let message = "every thread runs the serial code too, so none waits for work \
                   (SPMD mode, converted from generic)";
    let remark = codes::EXECUTION_MODE.at(kernel.span, message);
    guarded
        .iter()
        .fold(remark, |remark, span| remark.label(*span, "one thread does this for its team"))
}

fn choose_width(
    program: &mut Program,
    kernel: &Function,
    plan: &mut Plan,
    notes: &mut Notes,
    storage: &[ompcc_source::Symbol],
) {
    let shares_rows = |op: &Op| {
        matches!(op.construct(), Some(Construct::Loop(Loop { teams: Some(_), threads: None, .. })))
    };
    if plan.mode == ExecMode::Spmd || kernel.body.find_op(&shares_rows).is_none() {
        return;
    }
    let grid = program.options.arch.grid();
    let warps = u64::from(grid.default_block_size / grid.warp_size);
    let bytes: u64 = storage.iter().map(|name| program.module.globals[name].size).sum();
    let has_room = bytes * warps <= WARP_TEAMS_STORAGE
        && notes.shared_bytes.saturating_sub(bytes) <= WARP_TEAMS_STORAGE;
    if let Some(cause) = obstacle_to_warp_teams(kernel, plan.traits, has_room) {
        let remark = codes::IDLE_THREADS
            .at(kernel.span, "each team is a whole block, even where its inner loops are short");
        return notes.remarks.push(
            Topic::Teams.missed(remark.note(format!("a team cannot be a warp, because {cause}"))),
        );
    }
    plan.width = TeamWidth::WarpOrBlock;
    storage.iter().for_each(|name| program.module.globals[name].size *= warps);
    let message = "a team is a warp when the launch has many teams, and a block when it has few";
    notes.remarks.push(Topic::Teams.done(codes::TEAM_WIDTH.at(kernel.span, message)));
}

fn obstacle_to_warp_teams(
    kernel: &Function,
    traits: Traits,
    has_room: bool,
) -> Option<&'static str> {
    Some(if traits.contains(Traits::PARTIAL_REGION) {
        "a parallel region has 'num_threads' or 'if'"
    } else if clauses(kernel).thread_limit != Clause::Absent {
        "'thread_limit' sets the size of a team"
    } else if traits.contains(Traits::NEEDS_BLOCK) {
        "it uses a lock, 'critical', 'copyprivate', a dynamic schedule or a block's memory"
    } else if traits.contains(Traits::SETS_CONTROLS) {
        "it changes the number of threads or the schedule as it runs"
    } else if !has_room {
        "a team's locals are too large to keep several teams' in one block"
    } else {
        return None;
    })
}

fn size_teams(program: &Program, kernel: &Function, plan: &mut Plan, notes: &mut Notes) {
    let grid = program.options.arch.grid();
    let most =
        grid.max_block_size - if plan.mode == ExecMode::Generic { grid.warp_size } else { 0 };
    plan.max_team_threads = match clauses(kernel).thread_limit {
        _ if !plan.traits.contains(Traits::PARALLEL) => 1,
        Clause::Absent => plan.preferred_threads.min(most),
        Clause::Constant(limit) => limit.clamp(1, most.into()) as u32,
        Clause::Variable => most,
    };
    if grid.lock_step && plan.traits.contains(Traits::LOOSE_LOCK) && plan.max_team_threads > 1 {
        plan.max_team_threads = 1;
        let remark = codes::IDLE_THREADS.at(
            kernel.span,
            "each team has one thread, since lanes in lock step could wait for each other's lock",
        );
        notes.remarks.push(
            Topic::Teams.missed(
                remark.help(
                    "set and unset each lock within one block of statements, or use 'critical'",
                ),
            ),
        );
    }
    plan.preferred_threads = plan.preferred_threads.min(plan.max_team_threads);
}
