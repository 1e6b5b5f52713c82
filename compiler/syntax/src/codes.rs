//! The diagnostics of this stage. `docs/diagnostics/syntax.md` explains each.

use ompcc_source::Code;

pub const MISSING_HEADER: Code = Code::error(1);
pub const BAD_PREPROCESSOR_DIRECTIVE: Code = Code::error(2);
pub const UNBALANCED_CONDITIONAL: Code = Code::error(3);
pub const BAD_MACRO_USE: Code = Code::error(4);
pub const USER_ERROR: Code = Code::error(5);
pub const USER_WARNING: Code = Code::warning(6);
pub const MACRO_REDEFINED: Code = Code::warning(7);
pub const BAD_TOKEN: Code = Code::error(8);
pub const NOT_C: Code = Code::error(9);
pub const LIMIT_EXCEEDED: Code = Code::error(10);

pub const SYNTAX_ERROR: Code = Code::error(50);
pub const BAD_LITERAL: Code = Code::error(51);
pub const BAD_DECLARATION: Code = Code::error(52);
pub const UNKNOWN_TYPE: Code = Code::error(53);

pub const PRAGMA_LACKS_OMP: Code = Code::warning(100);
pub const UNKNOWN_DIRECTIVE: Code = Code::error(101);
pub const UNKNOWN_CLAUSE: Code = Code::error(102);
pub const MALFORMED_DIRECTIVE: Code = Code::error(103);
