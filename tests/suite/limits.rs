//! Just below a limit, every stage copes. Past it, a short error comes without much memory.

use libtest_mimic::Trial;
use ompcc_tests::{Finished, Folder, group};

/// A little less than the deepest tree that the parser allows.
const DEEP: usize = 9_900;
const MEMORY_CAP_KIB: usize = 1250 << 10;

pub fn tests() -> Vec<Trial> {
    group(
        "limits",
        &[
            ("the deepest trees compile", deepest_trees),
            ("a deeper tree is refused", deeper_tree),
            ("a macro that doubles is stopped", doubling_macro),
            ("a type that doubles is stopped", doubling_type),
            ("calls that double are not all inlined", doubling_calls),
            ("a variable too large for a thread", large_variable),
            ("a header that includes itself", endless_header),
        ],
    )
}

fn deepest_trees() {
    let statements = [
        format!("a = {}a;", "~".repeat(DEEP)),
        format!("a = a{};", " + 1".repeat(DEEP)),
        format!("{}a++;{}", "{".repeat(DEEP), "}".repeat(DEEP)),
        format!("int {}p = 0; a = !p;", "*".repeat(DEEP)),
    ];
    for stage in ["ptx", "host"] {
        compile(&kernel(&statements.concat()), stage, 0);
    }
}

fn deeper_tree() {
    refused(&kernel(&format!("a = {}a;", "~".repeat(1_000_000))), "levels of nested");
}

fn doubling_macro() {
    let definitions = doubling(|next, last| format!("#define m{next} m{last} + m{last}"));
    refused(&(definitions + &kernel("a = m60;")), "one use of a macro");
}

fn doubling_type() {
    let typedefs = doubling(|next, last| format!("typedef void (*t{next})(t{last}, t{last});"));
    refused(&format!("typedef int t0;\n{typedefs}{}", kernel("t60 f; a = f;")), "10000 parts");
}

fn doubling_calls() {
    let functions = doubling(|next, last| {
        format!("static int f{next}(int a) {{ return f{last}(a) + f{last}(a + 1); }}")
    });
    let first = "static int f0(int a) { return a * a; }";
    compile(&format!("{first}\n{functions}{}", kernel("a = f60(a);")), "ptx", 0);
}

fn large_variable() {
    let with_length =
        |length: u32| kernel(&format!("char bytes[{length}]; bytes[a] = 1; a = bytes[a / 2];"));
    compile(&with_length(500 << 10), "ptx", 0);
    refused(&with_length(1 << 30), "1073741824 bytes of stack");
}

fn endless_header() {
    refused("#include __FILE__\n#include __FILE__\n", "levels of '#include'");
}

fn doubling(line: impl Fn(u32, u32) -> String) -> String {
    (0..60).map(|last| line(last + 1, last) + "\n").collect()
}

fn kernel(body: &str) -> String {
    format!("int f(int a) {{\n#pragma omp target map(a)\n{{ {body} }}\nreturn a;\n}}\n")
}

fn refused(source: &str, message: &str) {
    let finished = compile(source, "ptx", 1).says(message);
    assert!(finished.stderr.len() < 4000, "{finished}");
}

fn compile(source: &str, stage: &str, status: i32) -> Finished {
    let line = format!("ulimit -v {MEMORY_CAP_KIB}; ompcc a.c --emit={stage} -o /dev/null");
    Folder::with("a.c", source).shell(&line).exits_with(status)
}
