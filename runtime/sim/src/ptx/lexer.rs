//! Splits PTX text into tokens, with one token of lookahead.

use crate::Error;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Token<'a> {
    /// A name or an opcode. Dots inside it belong to it: `%tid.x`, `ld.shared::cta.u32`.
    Word(&'a str),
    /// Without its dot.
    Directive(&'a str),
    Number(&'a str),
    /// What stands between the quotes, escapes unresolved.
    Text(&'a str),
    Symbol(char),
    End,
}

pub struct Lexer<'a> {
    rest: &'a str,
    pub token: Token<'a>,
    /// The line of `token`.
    pub line: u32,
}

impl<'a> Lexer<'a> {
    pub fn new(text: &'a str) -> Self {
        let mut lexer = Self { rest: text, token: Token::End, line: 1 };
        lexer.advance();
        lexer
    }

    /// Returns the current token and moves to the next.
    pub fn advance(&mut self) -> Token<'a> {
        self.skip_blanks();
        let next = self.scan();
        std::mem::replace(&mut self.token, next)
    }

    pub fn accept(&mut self, symbol: char) -> bool {
        let found = self.token == Token::Symbol(symbol);
        if found {
            self.advance();
        }
        found
    }

    pub fn expect(&mut self, symbol: char) -> Result<(), Error> {
        if self.accept(symbol) { Ok(()) } else { Err(self.expected(&format!("'{symbol}'"))) }
    }

    pub fn word(&mut self) -> Result<&'a str, Error> {
        let Token::Word(word) = self.token else { return Err(self.expected("a name")) };
        self.advance();
        Ok(word)
    }

    /// Items separated by commas, up to and including `close`.
    pub fn list<T>(
        &mut self,
        close: char,
        mut item: impl FnMut(&mut Self) -> Result<T, Error>,
    ) -> Result<Vec<T>, Error> {
        let mut items = Vec::new();
        while !self.accept(close) {
            if !items.is_empty() {
                self.expect(',')?;
            }
            items.push(item(self)?);
        }
        Ok(items)
    }

    pub fn skip_line(&mut self, line: u32) {
        while self.line == line && self.token != Token::End {
            self.advance();
        }
    }

    pub fn skip_past(&mut self, symbol: char) -> Result<(), Error> {
        while self.token != Token::Symbol(symbol) && self.token != Token::End {
            self.advance();
        }
        self.expect(symbol)
    }

    pub fn expected(&self, what: &str) -> Error {
        let found = match self.token {
            Token::Word(text) | Token::Number(text) => format!("'{text:.60}'"),
            Token::Directive(name) => format!("'.{name:.60}'"),
            Token::Text(_) => "a string".into(),
            Token::Symbol(symbol) => format!("{symbol:?}"),
            Token::End => "the end of the text".into(),
        };
        self.invalid(format!("expected {what}, found {found}"))
    }

    pub fn invalid(&self, message: impl Into<String>) -> Error {
        Error::InvalidPtx { line: self.line, message: message.into() }
    }

    fn skip_blanks(&mut self) {
        loop {
            let length = match self.rest.as_bytes() {
                [b'/', b'/', ..] => self.rest.find('\n').unwrap_or(self.rest.len()),
                [b'/', b'*', ..] => {
                    self.rest[2..].find("*/").map_or(self.rest.len(), |end| end + 4)
                }
                [blank, ..] if blank.is_ascii_whitespace() => 1,
                _ => return,
            };
            let newlines = self.take(length).bytes().filter(|&byte| byte == b'\n').count();
            self.line = self.line.saturating_add(newlines as u32);
        }
    }

    fn scan(&mut self) -> Token<'a> {
        match self.rest.chars().next() {
            None => Token::End,
            Some('.') => Token::Directive(&self.take(self.word_length(false))[1..]),
            Some('0'..='9') => Token::Number(self.take(self.number_length())),
            Some('a'..='z' | 'A'..='Z' | '_' | '$' | '%') => {
                Token::Word(self.take(self.word_length(true)))
            }
            Some('"') if let Some(length) = self.text_length() => {
                Token::Text(&self.take(length)[1..length - 1])
            }
            Some(symbol) => {
                self.take(symbol.len_utf8());
                Token::Symbol(symbol)
            }
        }
    }

    fn word_length(&self, includes_dots: bool) -> usize {
        let mut length = 1;
        loop {
            length += match self.rest.as_bytes()[length..] {
                [b':', b':', ..] => 2,
                [b'.', ..] if includes_dots => 1,
                [b'_' | b'$' | b'0'..=b'9' | b'a'..=b'z' | b'A'..=b'Z', ..] => 1,
                _ => return length,
            };
        }
    }

    fn number_length(&self) -> usize {
        let length = self.word_length(true);
        let (number, after) = self.rest.split_at(length);
        let has_signed_exponent =
            number.contains('.') && number.ends_with(['e', 'E']) && after.starts_with(['+', '-']);
        if !has_signed_exponent {
            return length;
        }
        length + 1 + after[1..].bytes().take_while(u8::is_ascii_digit).count()
    }

    /// With both quotes.
    fn text_length(&self) -> Option<usize> {
        let mut length = 1;
        loop {
            length += match self.rest.as_bytes().get(length)? {
                b'"' => return Some(length + 1),
                b'\n' => return None,
                b'\\' => 2,
                _ => 1,
            };
        }
    }

    fn take(&mut self, length: usize) -> &'a str {
        let (taken, rest) = self.rest.split_at(length);
        self.rest = rest;
        taken
    }
}
