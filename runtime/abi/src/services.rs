//! The memory behind `malloc` and `printf` on AMD, whose driver supplies neither.
//!
//! Each name is a variable `struct { char *start; unsigned long bytes; }` of the device library.
//! The launcher fills it in if the module has it.

/// Device memory, not zeroed, for the library's allocator.
pub const HEAP: &str = "__ompcc_heap";

/// Pinned host memory, which can still be read after a kernel traps. It starts with a 64-bit count
/// of the bytes of text that follow. A writer adds to the count atomically, and writes what fits.
pub const OUTPUT: &str = "__ompcc_output";

/// Begins the name of each call that a checked or traced build makes, and the simulator answers.
pub const CHECK_PREFIX: &str = "__ompcc_check_";
