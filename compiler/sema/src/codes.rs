//! The diagnostics of C itself, explained in `docs/diagnostics/sema.md`.

use ompcc_source::Code;

pub const UNDECLARED_NAME: Code = Code::error(200);
pub const CONFLICTING_DECLARATION: Code = Code::error(201);
pub const INVALID_TYPE: Code = Code::error(202);
pub const INCOMPLETE_TYPE: Code = Code::error(203);
pub const NOT_CONSTANT: Code = Code::error(204);
pub const INVALID_OPERAND: Code = Code::error(205);
pub const INVALID_CONVERSION: Code = Code::error(206);
pub const NOT_ASSIGNABLE: Code = Code::error(207);
pub const UNKNOWN_MEMBER: Code = Code::error(208);
pub const WRONG_ARGUMENTS: Code = Code::error(209);
pub const INVALID_INITIALIZER: Code = Code::error(210);
pub const INVALID_JUMP: Code = Code::error(211);
pub const JUMP_ACROSS_REGION: Code = Code::error(212);
pub const STATIC_ASSERTION: Code = Code::error(213);
pub const HOST_ONLY: Code = Code::error(214);
pub const TOO_LARGE: Code = Code::error(215);
