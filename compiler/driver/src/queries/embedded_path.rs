//! What the build script, which indexes the embedded C, shares with the compiler that reads it.

/// `omp.h` and the compiler's own headers.
pub const INCLUDE_FOLDER: &str = "<ompcc>/stdlib/include";

/// Follows the predefined macros, where a host compiler has put its own version of OpenMP.
pub const OPENMP_MACROS: &str = "#undef _OPENMP\n#define _OPENMP 202111\n#define __OMPCC__ 1\n";

/// Resolves `.` and `..`, which no file system does for embedded files.
pub fn normalise(path: &str) -> String {
    let mut parts = vec![];
    for part in path.split('/') {
        match part {
            "." | "" => {}
            ".." => drop(parts.pop()),
            _ => parts.push(part),
        }
    }
    parts.join("/")
}
