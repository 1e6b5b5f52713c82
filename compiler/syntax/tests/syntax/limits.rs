//! Input past each limit gets one error, and never overflows the stack.

use crate::{messages, preprocess_with};

/// Far less than the driver gives.
const STACK_BYTES: usize = 16 << 20;

fn check(text: String, limit: &str) {
    let worker = std::thread::Builder::new().stack_size(STACK_BYTES);
    let messages = worker.spawn(|| messages(text)).unwrap().join().unwrap();
    assert!(
        matches!(&messages[..], [only] if only.contains("E0010") && only.contains(limit)),
        "{messages:?}"
    );
}

fn nested(count: usize, open: &str, middle: &str, close: &str) -> String {
    [&open.repeat(count), middle, &close.repeat(count)].concat()
}

#[test]
fn every_kind_of_deep_tree_is_refused() {
    for (open, middle, close) in [
        ("!", "a;", ""),
        ("", "a", "+a"),
        ("{", "", "}"),
        ("if (a); else ", ";", ""),
        ("struct {", "int a;", "} a;"),
        ("typeof(", "int", ")"),
    ] {
        check(
            format!("void f() {{ {}; }}", nested(10_100, open, middle, close)),
            "levels of nested",
        );
    }
    check(format!("int a = {};", nested(10_100, "{", "", "}")), "levels of nested");
    check(format!("int {};", nested(10_100, "*", "a", "")), "levels of nested");
}

#[test]
fn long_flat_code_is_not_deep() {
    let text = format!("void f() {{ switch (a) {{ {} }} }}", "case 1: a;".repeat(10_100));
    assert_eq!(messages(text), [""; 0]);
}

#[test]
fn recursion_in_the_preprocessor_and_in_directives_is_bounded() {
    check(format!("#define f(x) x\n{}", nested(300, "f(", "", ")")), "macro arguments");
    check(format!("#if {}\n#endif", nested(300, "(", "1", ")")), "'#if'");
    check(format!("#pragma omp {}", nested(40, "metadirective otherwise(", "", ")")), "directives");
    check(nested(40, "_Alignas(", "int", ") int") + " a;", "attributes");
    let endless = preprocess_with(&[("a.h", "#include \"a.h\"")], "#include \"a.h\"");
    assert!(endless.diagnostics[0].message.contains("levels of '#include'"));
}

#[test]
fn a_macro_that_multiplies_is_stopped() {
    check(
        format!("#define f(x) {}\n{}", "x ".repeat(100), nested(8, "f(", "a", ")")),
        "one use of a macro",
    );
}

#[test]
fn errors_are_capped() {
    assert_eq!(messages("int 1;\n".repeat(100)).len(), 21);
}
