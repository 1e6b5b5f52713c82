//! Recognises C++ and Fortran, so that such a file gets one message that names the cause.

use crate::{Token, TokenKind, codes};
use ompcc_source::{Diagnostic, Span};

const CPP_HEADERS: &str = "algorithm array atomic cassert cfloat chrono climits cmath complex cstddef \
    cstdint cstdio cstdlib cstring ctime fstream functional iomanip iostream limits list map memory \
    numeric random set sstream stdexcept string thread tuple type_traits unordered_map utility vector";

pub fn is_cpp_header(name: &str) -> bool {
    CPP_HEADERS.split_whitespace().any(|header| header == name) || name.ends_with(".hpp")
}

pub fn cpp(span: Span, evidence: &str) -> Diagnostic {
    not_c(span, "C++", evidence)
}

/// Looks at the tokens around a syntax error for a phrase that only another language has.
pub fn explain_error(tokens: &[Token]) -> Option<Diagnostic> {
    tokens.windows(3).find_map(|window| {
        let [first, second, third] = [0, 1, 2].map(|index| window[index].text());
        let is_name = window[1].identifier().is_some();
        let begins_line =
            window[0].starts_line && window[1].span.start.line == window[0].span.start.line;
        let (language, phrase) = match (first, second, third) {
            ("using", "namespace", _) => ("C++", "using namespace"),
            ("template", "<", "typename" | "class" | "int" | ">") => ("C++", "template"),
            ("namespace" | "class", _, "{" | ":") if is_name => ("C++", first),
            ("std", ":", ":") => ("C++", "std::"),
            ("extern", "\"C\"", _) if matches!(window[1].kind, TokenKind::String(_)) => {
                ("C++", "extern \"C\"")
            }
            _ if !begins_line => return None,
            ("!", "$omp" | "$OMP", _) => ("Fortran", "!$omp"),
            _ if is_name && third != ";" && is_fortran_statement(first) => ("Fortran", first),
            _ => return None,
        };
        Some(not_c(window[0].span.to(window[1].span), language, &format!("'{phrase}'")))
    })
}

fn is_fortran_statement(word: &str) -> bool {
    ["program", "subroutine", "module", "implicit"].iter().any(|it| it.eq_ignore_ascii_case(word))
}

fn not_c(span: Span, language: &str, evidence: &str) -> Diagnostic {
    codes::NOT_C.at(span, format!("{evidence} is {language}, and ompcc compiles only C")).help(
        format!("move the target regions to a C file, and link it with the {language} objects"),
    )
}
