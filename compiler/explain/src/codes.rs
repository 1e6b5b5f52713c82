//! The remarks that are made here rather than by a pass.

use ompcc_source::Code;

pub const MAP: Code = Code::remark(700);
pub const NEEDLESS_COPY: Code = Code::remark(701);
pub const VARIABLE: Code = Code::remark(702);
pub const ON_STACK: Code = Code::remark(703);
pub const LAUNCH_SHAPE: Code = Code::remark(704);
pub const ONE_TEAM: Code = Code::remark(705);
