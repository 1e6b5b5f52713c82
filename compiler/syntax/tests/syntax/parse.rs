use crate::{body, messages, tree};
use ompcc_syntax::ast::*;

fn expression(text: &str) -> Expr {
    match body(&format!("typedef int T; void f() {{ {text}; }}")).remove(0).kind {
        StmtKind::Expr(expr) => expr,
        other => panic!("{other:?}"),
    }
}

/// The operands of each operator, in parentheses.
fn shape(expr: &Expr) -> String {
    let mut parts = vec![];
    Node::Expr(expr).walk(&mut |node| match node {
        Node::Expr(operand) if !std::ptr::eq(operand, expr) => {
            parts.push(shape(operand));
            false
        }
        _ => true,
    });
    match expr.kind {
        ExprKind::Name(name) => name.to_string(),
        _ => format!("({})", parts.join(" ")),
    }
}

fn declaration(text: &str) -> Declaration {
    let Some(ItemKind::Declaration(last)) = tree(text).items.pop().map(|item| item.kind) else {
        panic!()
    };
    (*last).clone()
}

fn names(attributes: &[Attribute]) -> Vec<&str> {
    attributes.iter().map(|attribute| attribute.name.symbol.as_str()).collect()
}

#[test]
fn operators_bind_as_in_c() {
    for (text, expected) in [
        ("a - b - c * d", "((a b) (c d))"),
        ("a || b && c | d ^ e & f == g < h << i + j", "(a (b (c (d (e (f (g (h (i j)))))))))"),
        ("a = b += c ? d : e ?: f, g", "((a (b (c d (e f)))) g)"),
        ("(T) -a[b]++ + (c) - d", "((((((a b)))) c) d)"),
    ] {
        assert_eq!(shape(&expression(text)), expected, "{text}");
    }
}

#[test]
fn a_typedef_name_can_be_hidden_and_comes_back() {
    let text = "typedef int T; struct s { T T; }; void g(int T); void f(int (T)) {
        { T T; T * a; }
        for (int T;;) if (1) ;
        T * b;
        { enum { T }; T * c; }
        T: goto T; }";
    let mut declares = vec![];
    for statement in &body(text) {
        Node::Stmt(statement).walk(&mut |node| {
            if let Node::Declarator(Declarator { name: Some(name), .. }) = node {
                declares.push(name.symbol.as_str());
            }
            true
        });
    }
    assert_eq!(declares, ["T", "T", "b"]);
}

#[test]
fn else_goes_with_the_nearest_if_across_a_directive() {
    let statements = body("void f() { if (a)\n#pragma omp task\nif (b) ; else ; }");
    assert!(matches!(statements[0].kind, StmtKind::If { otherwise: None, .. }));
}

#[test]
fn declarators_read_from_the_name_outwards() {
    let derived = declaration("int *(*a[3])(void);").declarators.remove(0).declarator.derived;
    use Derived::*;
    assert!(
        matches!(&derived[..], [Array { .. }, Pointer(_), Function(it), Pointer(_)] if it.list.is_empty() && it.is_prototype)
    );
}

#[test]
fn attributes_go_to_what_they_touch() {
    let text = "#define A(x) __attribute__((x))
        A(a) struct A(b) { int x; } A(__c__) const [[gnu::d]] _Alignas(8) *A(e) p A(f), A(g) q(int n A(h)) __asm__(\"r\") A(i);";
    let Declaration { specifiers, declarators, .. } = declaration(text);
    let TypeSpecifier::Record(record) = &specifiers.ty else { panic!() };
    assert_eq!(names(&record.attributes), ["b", "c"]);
    assert_eq!(names(&specifiers.attributes), ["a", "d", "aligned"]);
    assert_eq!(names(&declarators[0].declarator.attributes), ["e", "f"]);
    assert_eq!(names(&declarators[1].declarator.attributes), ["g", "i"]);
    assert_eq!(declarators[1].assembler_name, Some("r".into()));
}

#[test]
fn pragma_pack_applies_until_it_is_popped() {
    let pack = |text| match declaration(text).specifiers.ty {
        TypeSpecifier::Record(record) => record.pack,
        _ => panic!(),
    };
    assert_eq!(pack("#pragma pack(push, 2)\nstruct s { int a; }\n#pragma pack(pop)\n;"), Some(2));
    assert_eq!(pack("#pragma pack(push, 2)\n#pragma pack(pop)\nstruct s { int a; };"), None);
}

#[test]
fn integers_get_the_first_type_that_fits() {
    use BasicType::*;
    for (text, value, ty) in [
        ("2147483648", 1 << 31, Long),
        ("0x80000000", 1 << 31, UnsignedInt),
        ("0b1'01", 5, Int),
        ("017LLu", 15, UnsignedLongLong),
        ("0xffffffffffffffff", u64::MAX, UnsignedLong),
    ] {
        assert_eq!(
            expression(text).kind,
            ExprKind::Integer(IntegerLiteral { value, ty, is_imaginary: false })
        );
    }
}

#[test]
fn floats_are_rounded_once() {
    for (text, value) in [
        ("1.00000005960464477539062500000001f", f64::from(1.0 + f32::EPSILON)),
        ("0x1.000001p0f", 1.0),
        ("0x1.00000100000000000000000000000001p0f", f64::from(1.0 + f32::EPSILON)),
        ("0x1.8p-1074", f64::from_bits(2)),
        ("0x1.fffffffffffffp1023", f64::MAX),
        ("09.e+1", 90.0),
    ] {
        assert!(
            matches!(expression(text).kind, ExprKind::Float(it) if it.value() == value),
            "{text}"
        );
    }
}

#[test]
fn strings_are_joined_and_decoded() {
    for (text, units) in [
        (r#""\x4" "1\1011\n""#, &[4, 49, 65, 49, 10][..]),
        (r#""é" "\u00e9""#, &[0xc3, 0xa9, 0xc3, 0xa9]),
        (r#""é" u"\U0001F600""#, &[0xe9, 0xd83d, 0xde00]),
        ("R\"x(\\\n\n)\")x\"", &[10, 41, 34]),
    ] {
        assert!(
            matches!(expression(text).kind, ExprKind::String(it) if it.units == units),
            "{text}"
        );
    }
}

#[test]
fn old_new_and_gnu_forms_are_accepted() {
    for text in [
        "static x; f(a, b) register a; char *b; { return a; }",
        "typedef enum { false, true } bool; typedef float _Float32; int typeof, constexpr, asm; bool b = true;",
        "constexpr bool b = true; static_assert(alignof(typeof(nullptr))); enum e : unsigned char { E };",
        "void f() { auto a = 1; l: int b[] = {}; unsigned _BitInt(7) c = 3uwb; m: }",
        "struct s { enum e : 3; int :0, a:1;; _Atomic(int) b; _Atomic int c }; _Complex _Float64 z;",
        "int a[] = { [0 ... 3] = 1, [4] 2 }; struct s s = { b: 1, .c.d[1] = 2, };",
        "void f(int n, int a[static const n], int b[*]) { __label__ l; int g() { return n; } l: goto *&&l; }",
        "asm(\"\"); void f() { asm volatile goto (\"\" :: [a] \"r\"(1) :: l); switch (1) case 1 ... 2: ; }",
        "int a = __extension__ ({ _Generic(__real__ z, int *: 1, default: __builtin_offsetof(struct s, a.b[1])); });",
    ] {
        assert_eq!(messages(text), [""; 0], "{text}");
    }
}

#[test]
fn only_unmentioned_prototypes_of_system_headers_are_left_out() {
    let header = "extern int a(void); extern char *b(int, int); extern int c(void), d(void); extern int e(void) {}";
    let tokens = crate::preprocess_with(
        &[("system/s.h", header)],
        "#include <s.h>\nextern int f(void); int g = a();",
    )
    .tokens;
    let items = ompcc_syntax::parse(&tokens).unit.items;
    let names: Vec<_> = items.iter().map(|item| tokens[item.tokens.start + 2].text()).collect();
    assert_eq!(names, ["a", "c", "e", "f", "="]);
}

#[test]
fn an_edit_leaves_the_other_functions_equal() {
    let [short, long] = ["1", "1 + 2"]
        .map(|value| tree(&format!("int f() {{ return {value}; }}\nint g() {{ return 3; }}")));
    assert_ne!(short.items[0].kind, long.items[0].kind);
    assert_eq!(short.items[1].kind, long.items[1].kind);
}
