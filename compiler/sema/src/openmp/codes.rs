//! The diagnostics about directives. `docs/diagnostics/openmp.md` explains each.

use ompcc_source::{Code, Diagnostic, Span};

pub const CLAUSE_NOT_ALLOWED: Code = Code::error(400);
pub const CONFLICTING_CLAUSES: Code = Code::error(401);
pub const MISSING_CLAUSE: Code = Code::error(402);
pub const BAD_CLAUSE_VALUE: Code = Code::error(403);
pub const BAD_LIST_ITEM: Code = Code::error(404);
pub const UNLISTED_VARIABLE: Code = Code::error(405);
pub const BAD_NESTING: Code = Code::error(410);
pub const TEAMS_NOT_ALONE: Code = Code::error(411);
pub const MISPLACED_DIRECTIVE: Code = Code::error(412);
pub const MISSING_LOOP: Code = Code::error(420);
pub const LOOP_FORM: Code = Code::error(421);
pub const BAD_REDUCTION: Code = Code::error(430);
pub const BAD_ATOMIC: Code = Code::error(431);
pub const BAD_MAP_TYPE: Code = Code::error(440);
pub const BAD_SECTION: Code = Code::error(441);
pub const BAD_MAPPER: Code = Code::error(442);
pub const HOST_ONLY_FUNCTION: Code = Code::error(450);
pub const ERROR_DIRECTIVE: Code = Code::error(460);
pub const UNSUPPORTED: Code = Code::error(470);

pub const WARNING_DIRECTIVE: Code = Code::warning(500);
pub const NOT_COPIED_BACK: Code = Code::warning(501);
pub const BARE_POINTER_MAP: Code = Code::warning(502);
pub const MISSING_REDUCTION: Code = Code::warning(503);
pub const UNDECLARED_GLOBAL: Code = Code::warning(504);

/// Refuses valid OpenMP that has no device implementation.
pub fn unsupported(span: Span, what: impl std::fmt::Display) -> Diagnostic {
    UNSUPPORTED.at(span, format!("{what} is not supported on the device"))
}
