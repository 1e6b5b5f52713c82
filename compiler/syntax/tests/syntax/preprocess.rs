use crate::{messages, preprocess_with};
use ompcc_source::Code;
use ompcc_syntax::{Printer, Token};

fn words_with(headers: &[(&str, &str)], text: &str) -> String {
    let output = preprocess_with(headers, text);
    assert_eq!(output.diagnostics, [], "in {text}");
    let words = output.tokens.iter().map(Token::text).filter(|word| !word.is_empty());
    words.collect::<Vec<_>>().join(" ")
}

#[track_caller]
fn check(text: &str, expected: &str) {
    assert_eq!(words_with(&[], text), expected);
}

#[test]
fn a_macro_never_expands_within_itself() {
    check("#define a a b\n#define b a\na b", "a a a b");
    check("#define f(x) x*g\n#define g(x) f(x)\nf(2)(9)", "2 * 9 * g");
    check("#define id(x) x\n#define n id(n) + 1\nid(id(n))", "n + 1");
    check("#define f(x) [x]\n#define open f(\nf f(f)(1) open 2)", "f [ f ] ( 1 ) [ 2 ]");
    check("#define none\n#define f() 1\n#define id(x) x\nf none () id(f none ())", "f ( ) 1");
}

#[test]
fn operands_of_hash_are_not_expanded() {
    check("#define one 1\n#define s(x) #x\n#define t(x) s(x)\ns(one) t(one)", r#""one" "1""#);
    check("#define s(x) #x\ns(  a  +\n\"\\n\"/**/'\"' )", r#""a + \"\\n\" '\"'""#);
    check(
        "#define one 1\n#define j(a,b,c) a##b##c\nj(one,,2) j(,,) j(,o,ne) j(<,<,=)",
        "one2 1 <<=",
    );
    check("#define j(a,b) x a##b y\nj(,) j(1 2,3 4)", "x y x 1 23 4 y");
}

#[test]
fn embed_lists_the_bytes_of_a_file() {
    let embed = |line: &str| {
        words_with(&[("user/data", "ab\0"), ("none", "")], &format!("#define N 1\n#embed {line}"))
    };
    assert_eq!(embed("<data>"), "97 , 98 , 0");
    assert_eq!(
        embed("\"data\" limit(N + 1) prefix(N,) __suffix__(,(0)) if_empty(x)"),
        "1 , 97 , 98 , ( 0 )"
    );
    assert_eq!(embed("\"none\" prefix(1,) if_empty(-1)"), "- 1");
    assert!(messages("#embed <data> limit")[0].contains("each with parentheses"));
    assert!(messages("#embed <data>")[0].contains("cannot find the file 'data'"));
}

#[test]
fn variadic_macros() {
    check("#define f(a,...) a,##__VA_ARGS__;\nf(1) f(1,) f(1,2,3)", "1 ; 1 , ; 1 , 2 , 3 ;");
    check("#define f(rest...) [rest]\nf() f((1,2),3)", "[ ] [ ( 1 , 2 ) , 3 ]");
    check("#define no\n#define f(...) 0 __VA_OPT__(,) __VA_ARGS__\nf() f(no) f(1)", "0 0 0 , 1");
    check("#define f(a,...) a##__VA_OPT__(x a) #__VA_OPT__(a)\nf(p) f(p,1)", r#"p "" px p "p""#);
}

#[test]
fn conditions_use_the_widest_integers() {
    let holding = [
        "-1 < 0 && -1 > 0u && 0xffffffff > -1",
        "(1 ? -1 : 0u) > 0",
        "1 || 1 / 0",
        "2 + 3 * 4 == 14 && 1 << 62 > 0 && -7 / 2 == -3 && -8 >> 1 == -4",
        "'\\377' < 0 && 'ab' == 24930",
        "defined yes && !defined(no) && no == 0 && true",
        "__has_attribute(__aligned__) && !__has_builtin(__builtin_nothing) && !__has_include(<no.h>)",
    ];
    for condition in holding {
        check(&format!("#define yes\n#if {condition}\ntaken\n#else\nskipped\n#endif"), "taken");
    }
}

#[test]
fn skipped_lines_may_hold_anything() {
    check(
        "#if 0\ndon't\n#if 1/0\n#else\n#endif\n/*\n#endif */ \"/*\"\n#elifndef x\na\n#elif 1/0\n#endif",
        "a",
    );
}

#[test]
fn builtin_macros() {
    check(
        "\n__LINE__ __COUNTER__ __COUNTER__\n#line 70 \"a\\\\b\"\n__FILE__ __LINE__",
        r#"2 0 1 "a\\b" 70"#,
    );
    check(
        "#define a 1\n#pragma push_macro(\"a\")\n#undef a\na\n#pragma pop_macro(\"a\")\na",
        "a 1",
    );
}

#[test]
fn only_openmp_pragmas_expand_macros() {
    check(
        "#define omp x\n#define n 4\n#pragma omp f(n)\n#pragma other n",
        "#pragma omp f ( 4 ) #pragma other n",
    );
    let by_operator =
        "#define p(x) _Pragma(#x)\n#define twice(x) x x\n#define n 4\ntwice(p(omp a(n, \"s\")) b)";
    check(by_operator, &[r#"#pragma omp a ( 4 , "s" ) b"#; 2].join(" "));
    check("#define f(x) {x}\nf(\n#pragma omp a, b\nc)", "{ #pragma omp a , b c }");
}

#[test]
fn headers_are_searched_in_order_and_read_once() {
    let headers = [
        ("a.h", "#pragma once\nbeside"),
        ("user/a.h", "user\n#include_next <a.h>"),
        ("system/a.h", "#ifndef A\n#define A\nsystem\n#endif"),
        ("user/b.h", "#ifndef B\n#define B\nfirst\n#else\nagain\n#endif"),
    ];
    let text = "#include \"a.h\"\n#include \"a.h\"\n#define H <a.h>\n#include H\n#include <a.h>\n#include <b.h>\n#include <b.h>";
    assert_eq!(words_with(&headers, text), "beside user system user first again");
    let dependencies = preprocess_with(&headers, text).dependencies;
    let listed: Vec<_> = dependencies.iter().map(|it| (it.path.as_str(), it.is_system)).collect();
    assert_eq!(
        listed,
        [
            ("main.c", false),
            ("a.h", false),
            ("user/a.h", false),
            ("system/a.h", true),
            ("user/b.h", false)
        ]
    );
}

#[test]
fn printed_text_keeps_lines_and_separates_tokens() {
    let text = "#include <s.h>\n#define id(x) x\n  a id(-)-id(1)id(.)\nb _Pragma(\"omp c\") d";
    let mut printer = Printer::default();
    printer.tokens(&preprocess_with(&[("system/s.h", "s")], text).tokens);
    let expected = "# 1 \"system/s.h\" 3\ns\n# 3 \"main.c\"\n  a - -1 .\nb\n# 4 \"main.c\"\n#pragma omp c\n# 4 \"main.c\"\n";
    assert_eq!(printer.finish(), format!("{expected}{:>20}\n", "d"));
}

#[test]
fn an_error_in_a_macro_shows_its_definitions() {
    let output = preprocess_with(&[], "#define inner oops\n#define outer(x) inner\n\nouter(1)");
    let error = output.with_macro_history(Code::error(50).at(output.tokens[0].span, ""));
    assert_eq!(error.span.start.line, 4);
    assert_eq!(error.labels.iter().map(|label| label.span.start.line).collect::<Vec<_>>(), [2, 1]);
}

#[test]
fn one_run_reports_every_bad_directive() {
    let text = "#define f(a,a)\n#define g(a) #b\n#inclde <x>\n#if 1 +\n#endif\n#else\n#define h(a)\nh(1,2)\n#error it's bad";
    let expected = [
        "1: E0002 a macro's parameters must be distinct names, with '...' only at the end",
        "2: E0002 '#' must be followed by a parameter of the macro",
        "3: E0002 unknown preprocessor directive '#inclde'",
        "4: E0002 expected an integer in this condition, found the end of the line",
        "6: E0003 '#else' has no '#if'",
        "8: E0004 the macro 'h' takes 1 argument, not 2",
        "9: E0005 #error it's bad",
    ];
    assert_eq!(messages(text), expected);
}
