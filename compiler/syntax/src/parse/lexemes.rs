//! Tokens go in; the grammar's terminals come out, one at a time as the parser asks.

use super::Context;
use super::names::Meaning;
use crate::ast::TokenRange;
use crate::token::closer;
use crate::{Punctuator, Token, TokenKind};
use std::ops::Range;

/// `grammar.lalrpop` gives each its spelling.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Terminal {
    StartItem,
    StartExpression,
    StartType,
    StartInitializer,
    Name,
    NamesType,
    NamesNoType,
    Literal,
    String,
    Directive,
    StandsAlone,
    TakesStatement,
    BeginsRegion,
    EndsRegion,
    Error,
    Assembly,
    HostBuiltin,
    Qualifier,
    TypeWord,
    Record,
    Enum,
    EnumColon,
    AtomicType,
    Typeof,
    Measure,
    Generic,
    StaticAssert,
    VaArg,
    Offsetof,
    TypesCompatible,
    LocalLabel,
    If,
    Else,
    Switch,
    Case,
    Default,
    While,
    Do,
    For,
    Goto,
    Continue,
    Break,
    Return,
    Prefix,
    CompoundAssignment,
    /// Of operators with one precedence, the first stands for all.
    Punctuator(Punctuator),
    /// In no rule, and so a syntax error.
    Stray,
}

/// A terminal and the tokens that it stands for, which may be several or none.
#[derive(Clone, Copy, Debug)]
pub struct Lexeme {
    pub terminal: Terminal,
    pub tokens: TokenRange,
}

impl Lexeme {
    pub fn to(self, last: Lexeme) -> TokenRange {
        TokenRange { start: self.tokens.start, end: last.tokens.end }
    }
}

impl From<Lexeme> for TokenRange {
    fn from(lexeme: Lexeme) -> TokenRange {
        lexeme.tokens
    }
}

pub struct Lexemes<'c, 't> {
    cx: &'c Context<'t>,
    goal: Terminal,
    /// The tokens not yet read, as indices into the item's.
    rest: Range<usize>,
    /// The last two lexemes, the latest first.
    recent: [Option<Lexeme>; 2],
    open_braces: usize,
}

impl<'c, 't> Lexemes<'c, 't> {
    /// Gives `goal` and then the terminals of `range`. An item ends where it is complete.
    pub fn new(cx: &'c Context<'t>, goal: Terminal, range: Range<usize>) -> Self {
        Lexemes { cx, goal, rest: range, recent: [None; 2], open_braces: 0 }
    }

    pub fn position(&self) -> usize {
        self.rest.start
    }

    fn next_lexeme(&mut self) -> Option<Lexeme> {
        let Some(last) = self.recent[0] else { return Some(self.take(self.goal, 0)) };
        match last.terminal {
            Terminal::Name if self.cx.names_type(last.tokens.start as usize) => {
                Some(Lexeme { terminal: Terminal::NamesType, ..last })
            }
            Terminal::Name => Some(Lexeme { terminal: Terminal::NamesNoType, ..last }),
            Terminal::Directive => {
                Some(Lexeme { terminal: self.cx.read_directive(last.tokens), ..last })
            }
            _ if self.cx.is_too_deep() || self.ends_item(last.terminal) => None,
            _ => {
                self.rest.start = self.cx.skip_trivia(self.rest.clone());
                let (terminal, length) = self.classify(last.terminal)?;
                Some(self.take(terminal, length))
            }
        }
    }

    fn ends_item(&mut self, last: Terminal) -> bool {
        match last {
            Terminal::Punctuator(Punctuator::LeftBrace) => self.open_braces += 1,
            Terminal::Punctuator(Punctuator::RightBrace) => {
                self.open_braces = self.open_braces.saturating_sub(1)
            }
            _ => {}
        }
        let closer =
            if self.cx.is_function.get() { Punctuator::RightBrace } else { Punctuator::Semicolon };
        self.goal == Terminal::StartItem
            && self.open_braces == 0
            && last == Terminal::Punctuator(closer)
    }

    fn take(&mut self, terminal: Terminal, length: usize) -> Lexeme {
        let start = self.rest.start;
        self.rest.start += length;
        Lexeme { terminal, tokens: (start..self.rest.start).into() }
    }

    /// The next terminal, and how many tokens it takes.
    fn classify(&self, last: Terminal) -> Option<(Terminal, usize)> {
        let rest = self.cx.tokens.get(self.rest.clone())?;
        let first = rest.first()?;
        if let Some(broken) = self.cx.broken.iter().rfind(|broken| broken.start == self.rest.start)
        {
            return Some((Terminal::Error, broken.len()));
        }
        let is_string = |token: &&Token| matches!(token.kind, TokenKind::String(_));
        Some(match first.kind {
            TokenKind::Identifier(_) => self.word(rest, last),
            TokenKind::Number(_) | TokenKind::Character(_) => (Terminal::Literal, 1),
            TokenKind::String(_) => (Terminal::String, rest.iter().take_while(is_string).count()),
            TokenKind::Punctuator(Punctuator::Colon) if self.begins_enum_base() => {
                (Terminal::EnumColon, 1)
            }
            TokenKind::Punctuator(_) if first.is_compound_assignment() => {
                (Terminal::CompoundAssignment, 1)
            }
            TokenKind::Punctuator(punctuator) => (punctuator_terminal(punctuator), 1),
            TokenKind::PragmaStart => (Terminal::Directive, closer(rest, 0)? + 1),
            TokenKind::Other(_) | TokenKind::PragmaEnd => (Terminal::Stray, 1),
        })
    }

    fn word(&self, rest: &[Token], last: Terminal) -> (Terminal, usize) {
        let has_operand = rest.get(1).is_some_and(|next| next.is(Punctuator::LeftParen));
        let through_operand = |terminal| {
            let open = rest.iter().take(4).position(|token| token.is(Punctuator::LeftParen));
            open.and_then(|open| closer(rest, open))
                .map_or((Terminal::Stray, 1), |close| (terminal, close + 1))
        };
        match self.cx.meaning_at(self.rest.start) {
            Meaning::Keyword(Terminal::AtomicType) if !has_operand => (Terminal::Qualifier, 1),
            Meaning::Keyword(terminal @ (Terminal::Assembly | Terminal::HostBuiltin)) => {
                through_operand(terminal)
            }
            Meaning::Keyword(terminal) => (terminal, 1),
            Meaning::BitInt => through_operand(Terminal::TypeWord),
            // An old-style definition such as `main() {}` has an `int` that is not written.
            Meaning::Ordinary if last == Terminal::StartItem => (Terminal::TypeWord, 0),
            Meaning::Ordinary | Meaning::Typedef | Meaning::BuiltinType | Meaning::Constant => {
                (Terminal::Name, 1)
            }
            Meaning::Attribute | Meaning::Extension => (Terminal::Stray, 1),
        }
    }

    /// Tells `enum e : int` from the bit-field `enum e : 3`.
    fn begins_enum_base(&self) -> bool {
        let follows_enum = match self.recent.map(|lexeme| lexeme.map(|it| it.terminal)) {
            [Some(Terminal::Enum), _] => true,
            [Some(Terminal::NamesType | Terminal::NamesNoType), before] => {
                before == Some(Terminal::Enum)
            }
            _ => false,
        };
        follows_enum && self.cx.begins_type(self.rest.start + 1)
    }
}

impl Iterator for Lexemes<'_, '_> {
    type Item = (usize, Lexeme, usize);

    fn next(&mut self) -> Option<Self::Item> {
        let lexeme = self.next_lexeme()?;
        if !matches!(lexeme.terminal, Terminal::NamesType | Terminal::NamesNoType) {
            self.recent[1] = self.recent[0];
        }
        self.recent[0] = Some(lexeme);
        self.cx.lookahead.set(Some(lexeme.terminal));
        Some((lexeme.tokens.start as usize, lexeme, lexeme.tokens.end as usize))
    }
}

fn punctuator_terminal(punctuator: Punctuator) -> Terminal {
    use Punctuator::*;
    Terminal::Punctuator(match punctuator {
        Tilde | Bang => return Terminal::Prefix,
        MinusMinus => PlusPlus,
        Minus => Plus,
        Percent => Slash,
        ShiftRight => ShiftLeft,
        Greater | LessEqual | GreaterEqual => Less,
        BangEqual => EqualEqual,
        alone => alone,
    })
}
