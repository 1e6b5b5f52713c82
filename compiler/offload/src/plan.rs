//! The decisions about one kernel, which the passes fill in and the environment and manifest state.

use crate::analysis::Traits;
use crate::report::Remark;
use ompcc_abi::manifest::{ExecMode, TeamWidth, TeamsLoop};
use ompcc_source::Symbol;

pub struct Plan {
    pub mode: ExecMode,
    pub width: TeamWidth,
    pub has_teams: bool,
    pub team_count: TeamCount,
    /// Whether a block must be whole warps.
    pub has_whole_warps: bool,
    /// Of everything that the kernel can reach.
    pub traits: Traits,
    /// A team's size where no clause sets it, and the most that it may be.
    pub preferred_threads: u32,
    pub max_team_threads: u32,
    /// By capture: whether only a reduction's final fold touches what it points to.
    pub fold_only: Vec<bool>,
}

/// What the kernel makes of its `team_count` parameter. The runtime has the same enum.
#[derive(Clone, Copy, PartialEq)]
pub enum TeamCount {
    /// A block runs as many teams in turn as it takes.
    Exact,
    /// The program would notice more teams, but not fewer.
    AtMost,
    /// As many as the grid holds.
    Any,
}

/// What the passes find or add in any one function.
#[derive(Default)]
pub struct Notes {
    pub remarks: Vec<Remark>,
    /// The static shared memory given to its locals and reductions.
    pub shared_bytes: u64,
    /// The size of its teams reduction buffer; 0 if it has none.
    pub scratch_bytes: u64,
    pub reduces_on_heap: bool,
    pub teams_loop: Option<TeamsLoop>,
    /// The outlined parallel regions that workers may be asked to run.
    pub regions: Vec<Symbol>,
}

impl Notes {
    /// Adds what matters of a function that this one reaches.
    pub fn include(&mut self, callee: &Notes) {
        self.remarks.extend_from_slice(&callee.remarks);
        self.regions.extend_from_slice(&callee.regions);
        self.reduces_on_heap |= callee.reduces_on_heap;
        self.teams_loop = self.teams_loop.or(callee.teams_loop);
    }

    /// Whether `size` more bytes leave a third of the shared memory for the runtime and the user's own use.
    pub fn fits_shared(&self, size: u64, capacity: u32) -> bool {
        self.shared_bytes.saturating_add(size) <= u64::from(capacity) * 2 / 3
    }
}
