//! Translation phase 3: logical lines go in, and preprocessing tokens come out.

use super::source::{Source, spelling};
use crate::{Punctuator, Token, TokenKind, quote};
use ompcc_source::{Position, Span, Symbol};
use rustc_hash::FxBuildHasher;
use std::cell::Cell;
use std::hash::BuildHasher;
use std::rc::Rc;

pub struct Lexer {
    source: Rc<Source>,
    offset: usize,
    line: u32,
    line_start: usize,
    splices_passed: usize,
    at_line_start: bool,
    /// The name that spans carry, which `#line` can change.
    pub file: Symbol,
    pub is_system: bool,
    /// Where a comment began that the file never closes.
    pub open_comment: Option<Span>,
}

impl Lexer {
    pub fn new(source: Rc<Source>, file: Symbol, is_system: bool) -> Lexer {
        Lexer {
            source,
            offset: 0,
            line: 1,
            line_start: 0,
            splices_passed: 0,
            at_line_start: true,
            file,
            is_system,
            open_comment: None,
        }
    }

    /// The tokens of a piece of text that the preprocessor made, all placed at `span`.
    pub fn tokenize(text: &str, span: Span) -> Vec<Token> {
        let mut lexer = Lexer::new(Rc::new(Source::new(text.as_bytes())), span.file, false);
        std::iter::from_fn(|| lexer.next_token())
            .map(|token| Token { span, starts_line: false, ..token })
            .collect()
    }

    pub fn next_token(&mut self) -> Option<Token> {
        loop {
            if let Some(token) = self.next_in_line() {
                return Some(token);
            }
            self.pass_newline()?;
        }
    }

    /// Stops before the end of the line.
    pub fn next_in_line(&mut self) -> Option<Token> {
        let before_blanks = self.offset;
        self.skip_blanks();
        let (kind, length) = scan(self.rest())?;
        let starts_line = std::mem::take(&mut self.at_line_start);
        let has_space_before = starts_line || self.offset > before_blanks;
        let start = self.position();
        match kind {
            TokenKind::String(_) => self.advance_over_lines(length),
            _ => self.offset += length,
        }
        let span = Span { file: self.file, start, end: self.position() };
        let is_system = self.is_system;
        Some(Token { kind, span, has_space_before, is_system, starts_line, never_expands: false })
    }

    pub fn rest_of_line(&mut self) -> Vec<Token> {
        let mut line = Token::buffer();
        line.extend(std::iter::from_fn(|| self.next_in_line()));
        line
    }

    /// Reads `<...>` if that comes next, since a header's name is not made of tokens.
    pub fn angled_name(&mut self) -> Option<(String, Span)> {
        self.skip_blanks();
        let inside = self.rest().strip_prefix(b"<")?;
        let length = memchr::memchr2(b'>', b'\n', inside).filter(|&end| inside[end] == b'>')?;
        let name = spelling(&inside[..length]).into_owned();
        let start = self.position();
        self.offset += length + 2;
        Some((name, Span { file: self.file, start, end: self.position() }))
    }

    /// Passes over lines, making no tokens, up to the `#` of the next directive.
    pub fn skip_to_directive(&mut self) -> Option<Token> {
        loop {
            self.skip_line();
            self.pass_newline()?;
            self.skip_blanks();
            if matches!(self.rest(), [b'#', ..] | [b'%', b':', ..]) {
                return self.next_in_line();
            }
        }
    }

    /// Stops before the end of the line.
    pub fn skip_line(&mut self) {
        loop {
            let is_plain = |byte: &&u8| !matches!(byte, b'\n' | b'/' | b'"' | b'\'');
            self.offset += self.rest().iter().take_while(is_plain).count();
            match self.rest() {
                [] | [b'\n', ..] => return,
                [b'/', b'*' | b'/', ..] => self.skip_blanks(),
                [b'/', ..] => self.offset += 1,
                literal => self.offset += quoted_length(literal).unwrap_or_else(|length| length),
            }
        }
    }

    pub fn set_next_line(&mut self, line: u32) {
        self.position();
        self.line = line.wrapping_sub(1);
    }

    fn rest(&self) -> &[u8] {
        &self.source.text[self.offset..]
    }

    fn position(&mut self) -> Position {
        while let Some(&splice) = self.source.splices.get(self.splices_passed)
            && splice <= self.offset
        {
            self.splices_passed += 1;
            self.line = self.line.wrapping_add(1);
            self.line_start = self.line_start.max(splice);
        }
        Position { line: self.line, column: (self.offset - self.line_start + 1) as u32 }
    }

    fn pass_newline(&mut self) -> Option<()> {
        self.rest().first()?;
        self.offset += 1;
        self.line = self.line.wrapping_add(1);
        self.line_start = self.offset;
        self.at_line_start = true;
        Some(())
    }

    fn skip_blanks(&mut self) {
        loop {
            self.offset += self.rest().iter().take_while(|&&byte| byte == b' ').count();
            match self.rest() {
                // Control-Z is how DOS editors end a file.
                [b'\t' | 0 | 0x0b | 0x0c | 0x1a, ..] => self.offset += 1,
                [b'/', b'*', ..] => self.skip_block_comment(),
                comment @ [b'/', b'/', ..] => self.offset += line_length(comment),
                _ => return,
            }
        }
    }

    #[inline(never)]
    fn skip_block_comment(&mut self) {
        let comment = self.rest();
        let end = memchr::memchr_iter(b'/', comment).find(|&at| at > 2 && comment[at - 1] == b'*');
        let length = end.map_or(comment.len(), |end| end + 1);
        if end.is_none() {
            let start = self.position();
            let end = Position { column: start.column + 2, ..start };
            self.open_comment = Some(Span { file: self.file, start, end });
        }
        self.advance_over_lines(length);
    }

    fn advance_over_lines(&mut self, length: usize) {
        let passed = &self.source.text[self.offset..self.offset + length];
        for newline in memchr::memchr_iter(b'\n', passed) {
            self.line = self.line.wrapping_add(1);
            self.line_start = self.offset + newline + 1;
        }
        self.offset += length;
    }
}

/// The token at the start of `text` and its length, or `None` at the end of a line.
pub fn scan(text: &[u8]) -> Option<(TokenKind, usize)> {
    let token = |kind: fn(Symbol) -> TokenKind, length| (kind(intern(&text[..length])), length);
    Some(match text {
        [] | [b'\n', ..] => return None,
        [b'0'..=b'9', ..] | [b'.', b'0'..=b'9', ..] => {
            token(TokenKind::Number, number_length(text))
        }
        [b'"' | b'\'', ..] => literal(text, 0),
        _ => match identifier_length(text) {
            0 => match punctuator(text) {
                Some((punctuator, length)) => (TokenKind::Punctuator(punctuator), length),
                None => token(TokenKind::Other, first_character(text).map_or(1, char::len_utf8)),
            },
            length => match (&text[..length], text.get(length)) {
                (b"L" | b"u" | b"U" | b"u8", Some(b'"' | b'\'')) => literal(text, length),
                (b"R", Some(b'"')) if let Some(raw) = raw_string(text) => raw,
                _ => token(TokenKind::Identifier, length),
            },
        },
    })
}

/// Most spellings were met a moment ago, and those need neither validating nor the table's lock.
fn intern(bytes: &[u8]) -> Symbol {
    type Entry = Cell<Option<(&'static [u8], Symbol)>>;
    thread_local!(static RECENT: [Entry; 1024] = const { [const { Cell::new(None) }; 1024] });
    RECENT.with(|recent| {
        let entry = &recent[FxBuildHasher.hash_one(bytes) as usize % recent.len()];
        match entry.get() {
            Some((text, symbol)) if text == bytes => symbol,
            _ => {
                let symbol = Symbol::new(spelling(bytes));
                entry.set(Some((symbol.as_str().as_bytes(), symbol)));
                symbol
            }
        }
    })
}

fn line_length(text: &[u8]) -> usize {
    memchr::memchr(b'\n', text).unwrap_or(text.len())
}

fn first_character(text: &[u8]) -> Option<char> {
    text[..text.len().min(4)].utf8_chunks().next()?.valid().chars().next()
}

static IS_WORD_BYTE: [bool; 256] = {
    let (mut table, mut byte) = ([false; 256], 0_u8);
    while byte < 128 {
        table[byte as usize] = byte.is_ascii_alphanumeric() || byte == b'_' || byte == b'$';
        byte += 1;
    }
    table
};

fn identifier_length(text: &[u8]) -> usize {
    let mut length = 0;
    loop {
        length +=
            text[length..].iter().take_while(|&&byte| IS_WORD_BYTE[usize::from(byte)]).count();
        length += match &text[length..] {
            [b'\\', b'u' | b'U', digit, ..] if digit.is_ascii_hexdigit() => 2,
            rest @ [0x80..=0xff, ..] => match first_character(rest) {
                Some(letter) if letter.is_alphanumeric() => letter.len_utf8(),
                _ => return length,
            },
            _ => return length,
        }
    }
}

fn number_length(text: &[u8]) -> usize {
    let mut length = 1;
    loop {
        length += match &text[length..] {
            [b'e' | b'E' | b'p' | b'P', b'+' | b'-', ..] => 2,
            [b'\'', next, ..] if next.is_ascii_alphanumeric() => 2,
            [next, ..] if next.is_ascii_alphanumeric() || matches!(next, b'.' | b'_') => 1,
            _ => return length,
        }
    }
}

fn literal(text: &[u8], prefix: usize) -> (TokenKind, usize) {
    let (kind, length): (fn(Symbol) -> TokenKind, _) = match quoted_length(&text[prefix..]) {
        Ok(length) if text[prefix] == b'"' => (TokenKind::String, length),
        Ok(length) => (TokenKind::Character, length),
        Err(length) => (TokenKind::Other, length),
    };
    (kind(intern(&text[..prefix + length])), prefix + length)
}

/// The length through the closing quote or, as the error, to the end of a line that has none.
fn quoted_length(text: &[u8]) -> Result<usize, usize> {
    let mut length = 1;
    loop {
        length += match &text[length..] {
            [] | [b'\n', ..] => return Err(length),
            [byte, ..] if *byte == text[0] => return Ok(length + 1),
            [b'\\', escaped, ..] if *escaped != b'\n' => 2,
            _ => 1,
        }
    }
}

/// GNU C's `R"tag(text)tag"`, as the ordinary literal with the same value.
fn raw_string(text: &[u8]) -> Option<(TokenKind, usize)> {
    let open = text.iter().take(19).position(|&byte| byte == b'(')?;
    let closer = [b")", &text[2..open], b"\""].concat();
    let Some(close) = memchr::memmem::find(&text[open..], &closer).map(|at| open + at) else {
        return Some((TokenKind::Other(intern(&text[..open])), text.len()));
    };
    let literal = quote(&String::from_utf8_lossy(&text[open + 1..close]));
    Some((TokenKind::String(literal.into()), close + closer.len()))
}

fn punctuator(text: &[u8]) -> Option<(Punctuator, usize)> {
    use Punctuator::*;
    Some(match text {
        [b'%', b':', b'%', b':', ..] => (HashHash, 4),
        [b'.', b'.', b'.', ..] => (Ellipsis, 3),
        [b'<', b'<', b'=', ..] => (ShiftLeftEqual, 3),
        [b'>', b'>', b'=', ..] => (ShiftRightEqual, 3),
        [b'<', b':', ..] => (LeftBracket, 2),
        [b':', b'>', ..] => (RightBracket, 2),
        [b'<', b'%', ..] => (LeftBrace, 2),
        [b'%', b'>', ..] => (RightBrace, 2),
        [b'%', b':', ..] => (Hash, 2),
        [first, second @ (b'=' | b'>' | b'<' | b'+' | b'-' | b'&' | b'|' | b'#'), ..]
            if let Some(pair) = Punctuator::from_bytes(&[*first, *second]) =>
        {
            (pair, 2)
        }
        _ => (Punctuator::from_bytes(&text[..1])?, 1),
    })
}
