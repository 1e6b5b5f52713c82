//! The driver's diagnostics. They concern files and tools, so most have no place in the source.

use ompcc_source::Code;

pub const UNREADABLE_INPUT: Code = Code::error(800);
pub const UNWRITABLE_OUTPUT: Code = Code::error(801);
pub const OTHER_LANGUAGE: Code = Code::error(802);
pub const HOST_COMPILER_MISSING: Code = Code::error(803);
pub const HOST_COMPILER_FAILED: Code = Code::error(804);
pub const UNUSABLE_OBJECT: Code = Code::error(805);
pub const DEFINED_TWICE: Code = Code::error(806);
pub const NO_SUCH_GPU: Code = Code::error(807);
pub const CANNOT_RUN: Code = Code::error(808);
pub const THREAD_LOCAL_ON_DEVICE: Code = Code::error(809);
pub const GENERATION_FAILED: Code = Code::error(810);
