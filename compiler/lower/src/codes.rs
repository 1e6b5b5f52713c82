//! The diagnostics of lowering C. Each is an error only if a kernel can reach the code.

use ompcc_source::Code;

pub const NOT_ON_DEVICE: Code = Code::error(600);
pub const UNSUPPORTED_ATOMIC: Code = Code::error(601);
