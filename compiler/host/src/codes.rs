//! The diagnostics of the host rewrite, explained in `docs/diagnostics/host.md`.

use ompcc_source::Code;

pub const UNSUPPORTED_ON_HOST: Code = Code::error(750);
pub const UNTRANSFORMABLE_LOOP: Code = Code::error(751);
