//! Recognises C++ and Fortran, so that such a file gets one message that names the cause.

use crate::{Printer, Token, codes};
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

/// Looks through a file that is not valid C for a phrase that only another language has.
pub fn recognise(tokens: &[Token]) -> Option<Diagnostic> {
    tokens.windows(3).find_map(|window| {
        let words = [0, 1, 2].map(|index| window[index].text());
        let span = window[0].span.to(window[1].span);
        if let Some(phrase) = cpp_phrase(words, window[1].identifier().is_some()) {
            return Some(cpp(span, &format!("'{phrase}'")));
        }
        let is_fortran = window[0].starts_line
            && !window[1].starts_line
            && begins_fortran_line(words, &window[2]);
        is_fortran.then(|| not_c(span, "Fortran", &format!("'{}'", Printer::spell(&window[..2]))))
    })
}

fn cpp_phrase(words: [&'static str; 3], second_is_name: bool) -> Option<&'static str> {
    match words {
        ["using", "namespace", _] => Some("using namespace"),
        ["template", "<", "typename" | "class" | "int" | ">"] => Some("template"),
        [keyword @ ("namespace" | "class"), _, "{" | ":"] if second_is_name => Some(keyword),
        ["std", ":", ":"] => Some("std::"),
        ["extern", "\"C\"", _] => Some("extern \"C\""),
        _ => None,
    }
}

fn begins_fortran_line([first, second, _]: [&str; 3], third: &Token) -> bool {
    match [&first.to_lowercase()[..], &second.to_lowercase()] {
        ["!" | "c", "$omp"] | ["implicit", "none"] => true,
        ["end", "do" | "if" | "function" | "subroutine" | "module" | "program"] => true,
        ["program" | "module", _] => third.starts_line && third.identifier().is_some(),
        _ => false,
    }
}

fn not_c(span: Span, language: &str, evidence: &str) -> Diagnostic {
    codes::NOT_C.at(span, format!("{evidence} is {language}, and ompcc compiles only C")).help(
        format!("move the target regions to a C file, and link it with the {language} objects"),
    )
}
