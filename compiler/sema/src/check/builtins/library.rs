//! The library functions whose types gcc knows without a declaration, and which it folds.

use super::float::stems;
use crate::check::Checker;
use crate::check::specifiers::va_list_record;
use crate::hir::{Call, Callee, Expr, ExprKind, Real};
use crate::types::{FloatKind, IntegerKind, Qualifiers, Signature, Type, TypeKind};
use ompcc_source::Span;

// Each shape is a result and then parameters, in the letters of `type_for`. A dot is `...`.

/// These also exist with the suffixes `f` and `l`.
const MATH: [(&str, &str); 14] = [
    (
        "rr",
        "acos acosh asin asinh atan atanh cbrt ceil cos cosh erf erfc exp exp10 exp2 expm1 fabs floor \
         lgamma log log10 log1p log2 logb nearbyint rint round roundeven sin sinh sqrt tan tanh tgamma trunc",
    ),
    ("rrr", "atan2 copysign fdim fmax fmin fmod hypot nextafter pow remainder"),
    ("rrrr", "fma"),
    ("rri", "ldexp scalbn"),
    ("rrl", "scalbln"),
    ("rrp", "frexp modf"),
    ("rrrp", "remquo"),
    ("vrpp", "sincos"),
    ("ir", "ilogb"),
    ("lr", "lrint lround"),
    ("Lr", "llrint llround"),
    ("rc", "cabs carg cimag creal"),
    (
        "cc",
        "cacos cacosh casin casinh catan catanh ccos ccosh cexp clog conj cproj csin csinh csqrt ctan ctanh",
    ),
    ("ccc", "cpow"),
];

const OTHERS: [(&str, &str); 29] = [
    ("v", "abort"),
    ("vi", "exit"),
    (
        "ii",
        "abs putchar isalnum isalpha isblank iscntrl isdigit isgraph islower isprint ispunct isspace isupper isxdigit tolower toupper",
    ),
    ("ll", "labs"),
    ("LL", "llabs"),
    ("pz", "malloc"),
    ("pzz", "calloc aligned_alloc"),
    ("ppz", "realloc"),
    ("vp", "free"),
    ("pppz", "memcpy memmove mempcpy"),
    ("ppiz", "memset memchr"),
    ("ippz", "memcmp"),
    ("vpz", "bzero"),
    ("zS", "strlen"),
    ("zSz", "strnlen"),
    ("zSS", "strspn strcspn"),
    ("iSS", "strcmp"),
    ("iSSz", "strncmp"),
    ("ssS", "strcpy stpcpy strcat strstr strpbrk"),
    ("ssSz", "strncpy strncat"),
    ("sSi", "strchr strrchr"),
    ("iS", "puts"),
    ("iS.", "printf"),
    ("ipS.", "sprintf fprintf"),
    ("ipzS.", "snprintf"),
    ("ipSa", "vsprintf vfprintf"),
    ("ipzSa", "vsnprintf"),
    ("ipizS.", "__sprintf_chk"),
    ("ipzizS.", "__snprintf_chk"),
];

pub(in crate::check) fn is_library_function(name: &str) -> bool {
    library_signature(name).is_some()
}

pub(in crate::check) fn library_signature(name: &str) -> Option<Signature> {
    let shape_in = |table: &[(&'static str, &str)], name| {
        table
            .iter()
            .find(|(_, names)| names.split(' ').any(|it| it == name))
            .map(|(shape, _)| *shape)
    };
    let other = shape_in(&OTHERS, name).map(|shape| (shape, FloatKind::Double));
    let (shape, format) = other.or_else(|| {
        stems(name).find_map(|(stem, format)| Some((shape_in(&MATH, stem)?, format)))
    })?;
    let mut types = shape.trim_end_matches('.').chars().map(|letter| type_for(letter, format));
    let (result, parameters) = (types.next()?, types.collect());
    Some(Signature { result, parameters, is_variadic: shape.ends_with('.'), has_prototype: true })
}

fn type_for(letter: char, format: FloatKind) -> Type {
    match letter {
        'r' => Type::float(format),
        'c' => Type::new(TypeKind::Complex(format)),
        'i' => Type::INT,
        'l' => Type::LONG,
        'L' => Type::integer(IntegerKind::LongLong),
        'z' => Type::SIZE,
        'p' => Type::VOID.pointer_to(),
        's' => Type::CHAR.pointer_to(),
        'S' => Type::CHAR.qualified(Qualifiers::CONST).pointer_to(),
        'a' => va_list_record().pointer_to(),
        _ => Type::VOID,
    }
}

impl Checker<'_> {
    /// gcc accepts `static double pi = 4 * atan(1);`, so such calls need a value now.
    pub(in crate::check) fn fold_library_call(&self, call: &Call, span: Span) -> Option<Expr> {
        let Callee::Direct(name) = call.callee else { return None };
        if !self.is_in_static_initializer || self.is_defined_here(name) {
            return None;
        }
        let ty = call.signature.result.clone();
        if let ("strlen", [text]) = (name.as_str(), &call.arguments[..]) {
            return Some(Expr::integer(string_length(text)? as i128, ty, span));
        }
        let arguments = call.arguments.iter().map(|it| Some(it.as_float()?.to_f64()));
        let arguments: Vec<f64> = arguments.collect::<Option<_>>()?;
        let format = ty.as_float().filter(|format| *format <= FloatKind::Double)?;
        let (stem, _) = stems(name.as_str()).find(|(_, suffixed)| *suffixed == format)?;
        Some(Expr::float(Real::from_f64(evaluate(stem, &arguments)?), ty, span))
    }
}

fn string_length(pointer: &Expr) -> Option<usize> {
    let ExprKind::AddressOf(place) = &pointer.without_conversions().kind else { return None };
    let ExprKind::String(bytes) = &place.kind else { return None };
    bytes.iter().position(|byte| *byte == 0)
}

fn evaluate(name: &str, arguments: &[f64]) -> Option<f64> {
    Some(match (name, arguments) {
        ("sqrt", &[x]) => x.sqrt(),
        ("cbrt", &[x]) => x.cbrt(),
        ("fabs", &[x]) => x.abs(),
        ("floor", &[x]) => x.floor(),
        ("ceil", &[x]) => x.ceil(),
        ("exp", &[x]) => x.exp(),
        ("log", &[x]) => x.ln(),
        ("log2", &[x]) => x.log2(),
        ("log10", &[x]) => x.log10(),
        ("sin", &[x]) => x.sin(),
        ("cos", &[x]) => x.cos(),
        ("tan", &[x]) => x.tan(),
        ("asin", &[x]) => x.asin(),
        ("acos", &[x]) => x.acos(),
        ("atan", &[x]) => x.atan(),
        ("atan2", &[y, x]) => y.atan2(x),
        ("pow", &[x, y]) => x.powf(y),
        _ => return None,
    })
}
