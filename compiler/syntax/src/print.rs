//! Tokens go in; preprocessed C with line markers comes out, as from `cc -E`.

use crate::{Token, TokenKind};
use ompcc_source::{Span, Symbol};
use std::fmt::Write;

/// A gap of more lines than this is shorter as a line marker.
const LONGEST_GAP: u32 = 8;

/// Writes tokens at their own files and lines, with generated text between them if wanted.
#[derive(Default)]
pub struct Printer {
    output: String,
    /// Where the reader of `output` believes it is. `None` forces a marker.
    place: Option<Place>,
    line_start: usize,
    in_pragma: bool,
    previous: Option<Token>,
    omits_markers: bool,
}

#[derive(Clone, Copy)]
struct Place {
    file: Symbol,
    line: u32,
    is_system: bool,
}

impl Printer {
    /// A printer that writes no line markers, as for `-E -P`.
    pub fn without_markers() -> Printer {
        Printer { omits_markers: true, ..Printer::default() }
    }

    /// The tokens on one line, with a space wherever one is needed.
    pub fn spell(tokens: &[Token]) -> String {
        let mut printer = Printer { in_pragma: true, ..Printer::default() };
        tokens.iter().for_each(|token| printer.append(token));
        printer.output
    }

    pub fn tokens(&mut self, tokens: &[Token]) {
        tokens.iter().for_each(|token| self.token(token));
    }

    /// Generated text. Between a `PragmaStart` and its `PragmaEnd` it must be a single line.
    /// Elsewhere it may hold whole `#pragma` lines, each with a newline before and after it.
    pub fn text(&mut self, text: &str) {
        self.output.push(' ');
        self.output.push_str(text);
        self.output.push(' ');
        self.previous = None;
        if text.contains('\n') {
            self.place = None;
        }
    }

    /// Attributes the generated text that follows to the first line of `span`.
    pub fn move_to(&mut self, span: Span) {
        self.go_to(Place { file: span.file, line: span.start.line, is_system: false });
    }

    pub fn finish(mut self) -> String {
        self.end_line();
        self.output
    }

    fn token(&mut self, token: &Token) {
        if token.kind == TokenKind::PragmaEnd {
            self.in_pragma = false;
            return self.end_line();
        }
        if token.kind == TokenKind::PragmaStart {
            self.end_line();
        }
        if !self.in_pragma {
            let Span { file, start, .. } = token.span;
            self.go_to(Place { file, line: start.line, is_system: token.is_system });
            self.in_pragma = token.kind == TokenKind::PragmaStart;
            // The host compiler's messages then give the user's columns.
            if !self.in_pragma && !token.is_system && self.output.len() == self.line_start {
                let indent = start.column.saturating_sub(1).min(200);
                self.output.extend(std::iter::repeat_n(' ', indent as usize));
            }
        }
        self.append(token);
    }

    fn append(&mut self, token: &Token) {
        if self
            .previous
            .is_some_and(|previous| token.has_space_before || could_join(&previous, token))
        {
            self.output.push(' ');
        }
        self.output.push_str(token.text());
        self.previous = Some(*token);
    }

    fn go_to(&mut self, wanted: Place) {
        let gap = self
            .place
            .filter(|place| place.file == wanted.file && place.is_system == wanted.is_system)
            .and_then(|place| wanted.line.checked_sub(place.line));
        match gap {
            Some(gap) if gap <= LONGEST_GAP => (0..gap).for_each(|_| self.new_line()),
            _ => self.marker(wanted),
        }
        self.place = Some(wanted);
    }

    fn marker(&mut self, place: Place) {
        self.end_line();
        if !self.omits_markers {
            let flags = if place.is_system { " 3" } else { "" };
            let _ = write!(self.output, "# {} {}{flags}", place.line, quote(place.file.as_str()));
            self.new_line();
        }
    }

    fn end_line(&mut self) {
        if self.output.len() > self.line_start {
            self.new_line();
        }
    }

    fn new_line(&mut self) {
        self.output.push('\n');
        self.line_start = self.output.len();
        self.previous = None;
        if let Some(place) = &mut self.place {
            place.line = place.line.saturating_add(1);
        }
    }
}

/// Whether two tokens written with no space between them might be read as something else.
fn could_join(left: &Token, right: &Token) -> bool {
    use crate::Punctuator::*;
    let stands_apart = |token: &Token| {
        matches!(
            token.kind,
            TokenKind::Punctuator(
                LeftParen
                    | RightParen
                    | LeftBracket
                    | RightBracket
                    | LeftBrace
                    | RightBrace
                    | Comma
                    | Semicolon
            )
        )
    };
    match (left.kind, right.kind) {
        _ if stands_apart(left) || stands_apart(right) => false,
        (_, TokenKind::Other(_)) => false,
        (TokenKind::Identifier(_), TokenKind::Punctuator(_))
        | (TokenKind::Punctuator(_), TokenKind::Identifier(_)) => false,
        (TokenKind::Number(_), TokenKind::Punctuator(next)) => {
            matches!(next.as_str().as_bytes()[0], b'.' | b'+' | b'-')
        }
        (TokenKind::Punctuator(last), TokenKind::Number(_)) => matches!(last, Dot | Ellipsis),
        _ => true,
    }
}

/// `text` as a C string literal.
pub fn quote(text: &str) -> String {
    let mut literal = String::from('"');
    for character in text.chars() {
        match character {
            '"' | '\\' => literal.extend(['\\', character]),
            '?' if literal.ends_with('?') => literal.push_str("\\?"),
            _ if character.is_ascii_control() => literal += &format!("\\{:03o}", character as u8),
            _ => literal.push(character),
        }
    }
    literal + "\""
}
