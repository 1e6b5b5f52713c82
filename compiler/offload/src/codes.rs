//! The diagnostics of the offload passes.

use ompcc_source::Code;

pub const UNDEFINED_SYMBOL: Code = Code::error(650);
pub const MISMATCHED_CALL: Code = Code::error(651);
pub const TOO_MUCH_SHARED_MEMORY: Code = Code::error(652);
pub const WORK_BESIDE_TEAMS: Code = Code::error(653);
pub const TOO_MUCH_STACK: Code = Code::error(654);

pub const EXECUTION_MODE: Code = Code::remark(660);
pub const TEAM_WIDTH: Code = Code::remark(661);
pub const LOOP_SCHEDULE: Code = Code::remark(662);
pub const WIDE_ACCESS: Code = Code::remark(663);
pub const TEAM_STORAGE: Code = Code::remark(664);
pub const REDUCTION_METHOD: Code = Code::remark(665);
pub const STATE_MACHINE: Code = Code::remark(666);
pub const BATCHED_LOADS: Code = Code::remark(667);

pub const GENERIC_MODE: Code = Code::remark(670);
pub const IDLE_THREADS: Code = Code::remark(671);
pub const SLOW_SCHEDULE: Code = Code::remark(672);
pub const NARROW_ACCESS: Code = Code::remark(673);
pub const GLOBALIZED: Code = Code::remark(674);
pub const HEAP_COPIES: Code = Code::remark(675);
