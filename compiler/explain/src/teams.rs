//! How many teams a kernel is launched with, and how many threads each has.

use crate::codes;
use crate::section::Kernel;
use crate::wording::counted;
use ompcc_abi::manifest::TeamWidth;
use ompcc_ir::Clause;
use ompcc_offload::{Remark, Topic};

/// Nothing where the region has one thread, since the passes have said so.
pub fn launch_shape(kernel: &Kernel) -> Option<Remark> {
    let (manifest, clauses) = (kernel.manifest, kernel.lowered.kernel.as_ref()?);
    let block = block_size(kernel, clauses.thread_limit);
    if !manifest.has_teams {
        let message = format!("one team runs, as {}, and the rest of the GPU is idle", block?);
        let remark = codes::ONE_TEAM.at(kernel.report.span, message);
        return Some(Topic::Teams.missed(remark.help("add 'teams' to use more than one block")));
    }
    let count = match clauses.num_teams {
        Clause::Absent => "the launch chooses the number of teams".into(),
        Clause::Constant(count) => format!("'num_teams' asks for {}", counted(count, "team")),
        Clause::Variable => "'num_teams' gives the number of teams at run time".into(),
    };
    let size = block.map(|block| format!(", and each is {block}")).unwrap_or_default();
    Some(Topic::Teams.done(codes::LAUNCH_SHAPE.at(kernel.report.span, count + &size)))
}

fn block_size(kernel: &Kernel, thread_limit: Clause) -> Option<String> {
    let manifest = kernel.manifest;
    let most = match thread_limit {
        Clause::Absent => manifest.preferred_threads.into(),
        Clause::Constant(limit) => limit,
        Clause::Variable => u64::MAX,
    };
    let most = most.min((manifest.max_threads - manifest.reserved_threads).into());
    let main = if manifest.reserved_threads > 0 { " plus a warp for its main thread" } else { "" };
    (manifest.team_width == TeamWidth::Block && most > 1)
        .then(|| format!("a block of up to {most} threads{main}"))
}
