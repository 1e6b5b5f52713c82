//! What a launcher must know of a device module: the JSON of `--emit=manifest`.

use crate::Arch;
use serde::{Deserialize, Serialize};

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Manifest {
    pub arch: Arch,
    pub warp_size: u32,
    pub kernels: Vec<Kernel>,
    /// The globals that the host may look up by name.
    pub variables: Vec<Variable>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Variable {
    pub name: String,
    pub size: u64,
}

/// A kernel is right for any one-dimensional grid whose blocks are within these limits.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Kernel {
    pub name: String,
    /// The name of the source file, without its folder.
    pub file: String,
    pub line: u32,
    pub exec_mode: ExecMode,
    /// `scratch`, `team_count` and `thread_limit`, then what the region captures.
    pub parameters: Vec<Parameter>,
    /// Without `teams`, the region runs in block 0 alone.
    pub has_teams: bool,
    pub team_width: TeamWidth,
    pub min_threads: u32,
    pub max_threads: u32,
    /// The block size must be a multiple of this.
    pub threads_multiple: u32,
    /// A team's size where no clause sets it.
    pub preferred_threads: u32,
    /// Threads that a block needs besides its team: the main thread's warp in generic mode.
    pub reserved_threads: u32,
    /// Blocks past this number do nothing. With a teams reduction it is the number of records.
    pub max_blocks: u32,
    /// The first loop that teams share, if there is one.
    pub teams_loop: Option<TeamsLoop>,
    /// The zeroed memory that `scratch` points to. The kernel leaves it ready for the next launch, of any kernel.
    pub scratch_bytes: u64,
    /// Whether `scratch` may be null, for the module's own buffer. Such launches must not overlap.
    pub scratch_may_be_null: bool,
    pub shared_bytes: u64,
    /// The stack that a thread needs, where recursion or function pointers keep the driver from working it out.
    pub stack_bytes: Option<u64>,
    pub uses_heap: bool,
    /// Whether each thread takes heap for a private copy of a reduced array.
    pub reduces_on_heap: bool,
    pub uses_printf: bool,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct TeamsLoop {
    /// Whether it is spread over threads as well as teams.
    pub spans_threads: bool,
    /// How many a member takes at a time.
    pub iterations_per_step: u32,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum ExecMode {
    Generic = 1,
    Spmd = 2,
    GenericTurnedSpmd = 3,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum TeamWidth {
    Block = 0,
    /// A warp if the launch has more teams than blocks, else a block.
    WarpOrBlock = 1,
    Lane = 2,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Parameter {
    pub name: String,
    #[serde(rename = "type")]
    pub ty: ParameterType,
    /// It points to a reduction's original, which one thread reads and writes once. Pinned host memory will do.
    pub fold_only: bool,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum ParameterType {
    I8,
    I16,
    I32,
    I64,
    F32,
    F64,
    Pointer,
}

impl Kernel {
    /// The parameters that come before the captures.
    pub const LAUNCH_PARAMETERS: usize = 3;
}
