use crate::{body, messages, preprocess_with, tree};
use ompcc_syntax::Printer;
use ompcc_syntax::ast::*;

fn in_function(directive: &str) -> String {
    format!("typedef int T; void f() {{\n#pragma omp {directive}\n;}}")
}

fn directive(text: &str) -> (Directive, bool) {
    match body(&in_function(text)).remove(0).kind {
        StmtKind::Directive { directive, body } => (*directive, body.is_some()),
        other => panic!("{other:?}"),
    }
}

#[test]
fn the_name_decides_whether_a_statement_follows() {
    for (text, name, has_body) in [
        (
            "target teams distribute parallel for simd",
            "target teams distribute parallel for simd",
            true,
        ),
        ("target_data map(a)", "target data", true),
        ("target update to(a)", "target update", false),
        ("ordered simd", "ordered", true),
        ("ordered depend(source)", "ordered", false),
        ("cancel for", "cancel", false),
        ("critical(T)", "critical", true),
        ("metadirective when(user={condition(a)}: barrier) default()", "metadirective", false),
        (
            "metadirective when(device={arch(\"nvptx\")}:) otherwise(teams loop)",
            "metadirective",
            true,
        ),
    ] {
        let (directive, body) = directive(text);
        assert_eq!((&directive.name()[..], body, directive.errors), (name, has_body, vec![]));
    }
}

#[test]
fn a_clause_is_split_into_modifiers_and_arguments() {
    for (clause, expected) in [
        (
            "map(always close, to : a[c ? 1 : 2 : n], s.p[::2])",
            "always|close|to; a[c ? 1 : 2 : n]|s.p[: :2]",
        ),
        ("if(c ? a : b)", "; c ? a : b"),
        ("if(target enter data: c)", "target enter data; c"),
        ("schedule(monotonic: dynamic, (T)4)", "monotonic|dynamic; (T)4"),
        ("reduction(inscan, &&: x)", "inscan|&&; x"),
        ("linear(val(i, j): 2)", "val|2; i|j"),
        (
            "depend(iterator(T i = 0:n, j = 1:m:2), in: a[i])",
            "iterator(T i = 0:n, j = 1:m:2)|in; a[i]",
        ),
        ("defaultmap(to: scalar)", "scalar|to; "),
    ] {
        let text = in_function(&format!("target {clause}"));
        let (tokens, item) = (preprocess_with(&[], &text).tokens, tree(&text).items.remove(1));
        let spell = |range| Printer::spell(&tokens[item.locate(range)]);
        let Clause { modifiers, arguments, .. } =
            directive(&format!("target {clause}")).0.clauses.remove(0);
        let modifiers: Vec<_> = modifiers.iter().map(|it| spell(it.tokens)).collect();
        let arguments: Vec<_> = arguments.iter().map(|it| spell(it.tokens)).collect();
        assert_eq!(format!("{}; {}", modifiers.join("|"), arguments.join("|")), expected);
    }
}

#[test]
fn errors_in_a_host_directive_wait_until_device_code_reaches_it() {
    assert_eq!(directive("parallel of_tomorrow(1) shared(").0.errors.len(), 2);
    assert_eq!(directive("of_tomorrow").0.errors.len(), 1);
    assert_eq!(
        messages(in_function("target of_tomorrow(1)")),
        ["2: E0102 unknown clause 'of_tomorrow'"]
    );
    assert_eq!(
        messages("#pragma omp declare traget"),
        ["1: E0101 unknown OpenMP directive 'declare traget'"]
    );
}

#[test]
fn a_begin_directive_takes_everything_up_to_its_end() {
    let statements =
        body("void f() {\n#pragma omp begin assume no_openmp\na; b;\n#pragma omp end assume\nc; }");
    let StmtKind::Directive { body: Some(region), .. } = &statements[0].kind else { panic!() };
    assert!(matches!(&region.kind, StmtKind::Block(inner) if inner.len() == 2));
    assert_eq!(statements.len(), 2);
}
