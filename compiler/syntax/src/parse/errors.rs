//! Turns the place where the grammar failed into a message that names the likely cause.

use super::lexemes::{Lexeme, Terminal};
use super::names::Meaning;
use super::{Context, Failure};
use crate::{Punctuator, Token, TokenKind, codes};
use lalrpop_util::ParseError;
use ompcc_source::{Diagnostic, Span};
use std::ops::Range;

/// If the grammar could have gone on with the terminal, we say that it expected the phrase.
const EXPECTATIONS: [(&str, &str); 14] = [
    ("return", "a statement"),
    ("literal", "an expression"),
    ("while", "'while'"),
    ("names a type", "a type"),
    ("name", "a name"),
    (";", "';'"),
    (")", "')'"),
    ("]", "']'"),
    ("}", "',' or '}'"),
    (":", "':'"),
    (",", "','"),
    ("=", "'='"),
    ("(", "'('"),
    ("{", "'{'"),
];

impl Context<'_> {
    /// `read` is the tokens that the failed run was given.
    pub(super) fn explain(
        &self,
        error: ParseError<usize, Lexeme, Box<Diagnostic>>,
        read: Range<usize>,
    ) -> Failure {
        let (at, found, expected) = match error {
            ParseError::User { error } => return Failure { diagnostic: error, at: read.end - 1 },
            ParseError::UnrecognizedToken { token: (at, found, _), expected } => {
                (at, Some(found.terminal), expected)
            }
            ParseError::ExtraToken { token: (at, found, _) } => (at, Some(found.terminal), vec![]),
            ParseError::UnrecognizedEof { expected, .. } => (read.end, None, expected),
            ParseError::InvalidToken { location } => (location, None, vec![]),
        };
        let expects = |terminal: &str| expected.iter().any(|it| it.trim_matches('"') == terminal);
        let diagnostic = match self.tokens.get(at) {
            None => self.early_end(),
            Some(token @ Token { kind: TokenKind::Other(_), .. }) => stray(token),
            Some(_) if found == Some(Terminal::NamesNoType) => self.unknown_type(at),
            Some(_) if expects(";") && !expects("literal") && self.begins_line(at) => {
                *self.missing_semicolon(at)
            }
            Some(_) if at > read.start && self.follows_unknown_type(at, expects("?")) => {
                self.unknown_type(at - 1)
            }
            Some(token) => {
                let message = match EXPECTATIONS.iter().find(|(terminal, _)| expects(terminal)) {
                    _ if at == read.start && expects("enum") => {
                        format!("expected a declaration, found {}", token.describe())
                    }
                    Some((_, phrase)) => format!("expected {phrase}, found {}", token.describe()),
                    None => format!("did not expect {} here", token.describe()),
                };
                codes::SYNTAX_ERROR.at(token.span, message)
            }
        };
        Failure { diagnostic: diagnostic.into(), at }
    }

    /// For a `;` missing before the token `at`.
    pub(super) fn missing_semicolon(&self, at: usize) -> Box<Diagnostic> {
        if !self.begins_line(at) && self.follows_unknown_type(at, false) {
            return self.unknown_type(at - 1).into();
        }
        let last = self.tokens[at.saturating_sub(1)];
        let span = Span { start: last.span.end, ..last.span };
        codes::SYNTAX_ERROR.at(span, format!("expected ';' after {}", last.describe())).into()
    }

    fn begins_line(&self, at: usize) -> bool {
        let line =
            |index: usize| self.tokens.get(index).map(|it| (it.span.file, it.span.start.line));
        at > 0 && line(at) != line(at - 1)
    }

    /// Whether the token before `at` is a name that stands where a type would.
    fn follows_unknown_type(&self, at: usize, in_expression: bool) -> bool {
        let is_name = |index: usize| {
            self.tokens.get(index).is_some_and(|it| it.identifier().is_some())
                && self.meaning_at(index) == Meaning::Ordinary
        };
        let before =
            |distance| at.checked_sub(distance).map_or("", |index| self.tokens[index].text());
        let has_no_type_before = match before(2) {
            "" | ";" | "{" | "}" => true,
            "(" | "," => !in_expression || before(3) == "for",
            _ => self.meaning_at(at - 2) == Meaning::Keyword(Terminal::Qualifier),
        };
        let declarator_follows =
            is_name(at) || self.tokens.get(at).is_some_and(|it| it.is(Punctuator::Star));
        at > 0 && is_name(at - 1) && has_no_type_before && declarator_follows
    }

    fn unknown_type(&self, at: usize) -> Diagnostic {
        let (token, name) = (&self.tokens[at], self.tokens[at].text());
        let error =
            codes::UNKNOWN_TYPE.at(token.span, format!("{} is not a type", token.describe()));
        let header = match name {
            "size_t" | "ptrdiff_t" => "stddef.h",
            "FILE" => "stdio.h",
            _ if name.starts_with("omp_") => "omp.h",
            _ if name.ends_with("_t") && name.trim_start_matches('u').starts_with("int") => {
                "stdint.h"
            }
            _ => return error.suggest(name, self.names.borrow().types()),
        };
        error.help(format!("add '#include <{header}>'"))
    }

    fn early_end(&self) -> Diagnostic {
        let last = self.span(self.tokens.len()..self.tokens.len());
        match super::recovery::open_braces(self.tokens).last() {
            Some(brace) => codes::SYNTAX_ERROR
                .at(last, "expected '}' before the end of the file")
                .label(self.tokens[brace.index].span, "this '{' is still open"),
            None => codes::SYNTAX_ERROR.at(last, "the file ends in the middle of a declaration"),
        }
    }
}

fn stray(token: &Token) -> Diagnostic {
    let text = token.text();
    let message = match text.chars().next() {
        _ if text.contains(['"', '\'']) => "this literal has no closing quote".to_owned(),
        Some('\\') if text.len() > 1 => {
            "this byte is not UTF-8, so it is allowed only in comments and literals".to_owned()
        }
        Some(character) if character.is_ascii_graphic() => {
            format!("stray '{character}' in the program")
        }
        character => {
            format!("stray character U+{:04X} in the program", character.map_or(0, u32::from))
        }
    };
    let error = codes::BAD_TOKEN.at(token.span, message);
    match text {
        "\u{a0}" => error.help("it is a no-break space; type an ordinary space"),
        "\u{2018}" | "\u{2019}" | "\u{201c}" | "\u{201d}" => {
            error.help("it is a curly quote; type a straight one")
        }
        "\u{2013}" | "\u{2014}" | "\u{2212}" => error.help("it is a dash; type '-'"),
        _ => error,
    }
}
