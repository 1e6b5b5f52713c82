//! Preprocessing tokens. Keywords are still identifiers here.

use crate::ast::{BinaryOp, words};
use ompcc_source::{Span, Symbol};
use std::fmt;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Token {
    pub kind: TokenKind,
    /// A token from a macro's body has the span of the outermost use of a macro.
    pub span: Span,
    pub has_space_before: bool,
    /// Spelled or expanded in a system header, where the host compiler must not warn.
    pub is_system: bool,
    pub(crate) starts_line: bool,
    /// Names a macro that was being expanded when it was read (C17 6.10.3.4).
    pub(crate) never_expands: bool,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum TokenKind {
    Identifier(Symbol),
    Number(Symbol),
    /// With its prefix and quotes.
    Character(Symbol),
    /// With its prefix and quotes.
    String(Symbol),
    Punctuator(Punctuator),
    /// A character that belongs to no token, or an unterminated literal.
    Other(Symbol),
    /// `#pragma` or `_Pragma`. The pragma's own tokens follow, up to a `PragmaEnd`.
    PragmaStart,
    PragmaEnd,
}

impl Token {
    pub fn new(kind: TokenKind, span: Span) -> Token {
        Token {
            kind,
            span,
            has_space_before: true,
            is_system: false,
            starts_line: false,
            never_expands: false,
        }
    }

    /// Room for a usual line or argument list, in a size that allocators serve quickly.
    pub(crate) fn buffer() -> Vec<Token> {
        Vec::with_capacity(32)
    }

    pub fn text(&self) -> &'static str {
        match self.kind {
            TokenKind::Identifier(text)
            | TokenKind::Number(text)
            | TokenKind::Character(text)
            | TokenKind::String(text)
            | TokenKind::Other(text) => text.as_str(),
            TokenKind::Punctuator(punctuator) => punctuator.as_str(),
            TokenKind::PragmaStart => "#pragma",
            TokenKind::PragmaEnd => "",
        }
    }

    pub fn is(&self, punctuator: Punctuator) -> bool {
        self.kind == TokenKind::Punctuator(punctuator)
    }

    pub fn identifier(&self) -> Option<Symbol> {
        match self.kind {
            TokenKind::Identifier(name) => Some(name),
            _ => None,
        }
    }

    /// The token as a message names it.
    pub(crate) fn describe(&self) -> String {
        let text = self.text();
        match text.char_indices().nth(40) {
            _ if self.kind == TokenKind::PragmaEnd => "the end of the directive".to_owned(),
            Some((clip, _)) => format!("'{}...'", &text[..clip]),
            None => format!("'{text}'"),
        }
    }

    /// The operation of `a op b` or of `a op= b`.
    pub(crate) fn operation(&self) -> Option<BinaryOp> {
        use Punctuator::*;
        let TokenKind::Punctuator(punctuator) = self.kind else { return None };
        Some(match punctuator {
            Star | StarEqual => BinaryOp::Multiply,
            Slash | SlashEqual => BinaryOp::Divide,
            Percent | PercentEqual => BinaryOp::Remainder,
            Plus | PlusEqual => BinaryOp::Add,
            Minus | MinusEqual => BinaryOp::Subtract,
            ShiftLeft | ShiftLeftEqual => BinaryOp::ShiftLeft,
            ShiftRight | ShiftRightEqual => BinaryOp::ShiftRight,
            Ampersand | AmpersandEqual => BinaryOp::BitAnd,
            Caret | CaretEqual => BinaryOp::BitXor,
            Pipe | PipeEqual => BinaryOp::BitOr,
            Less => BinaryOp::Less,
            Greater => BinaryOp::Greater,
            LessEqual => BinaryOp::LessEqual,
            GreaterEqual => BinaryOp::GreaterEqual,
            EqualEqual => BinaryOp::Equal,
            BangEqual => BinaryOp::NotEqual,
            AndAnd => BinaryOp::LogicalAnd,
            OrOr => BinaryOp::LogicalOr,
            _ => return None,
        })
    }

    pub(crate) fn is_compound_assignment(&self) -> bool {
        let compound = Punctuator::StarEqual..=Punctuator::PipeEqual;
        matches!(self.kind, TokenKind::Punctuator(punctuator) if compound.contains(&punctuator))
    }

    pub(crate) fn binary_operator(&self) -> Option<BinaryOp> {
        self.operation().filter(|_| !self.is_compound_assignment())
    }
}

words! {
    /// Digraphs are read as the punctuators they stand for.
    Punctuator {
        LeftParen = "(",
        RightParen = ")",
        LeftBracket = "[",
        RightBracket = "]",
        LeftBrace = "{",
        RightBrace = "}",
        Dot = ".",
        Arrow = "->",
        PlusPlus = "++",
        MinusMinus = "--",
        Ampersand = "&",
        Star = "*",
        Plus = "+",
        Minus = "-",
        Tilde = "~",
        Bang = "!",
        Slash = "/",
        Percent = "%",
        ShiftLeft = "<<",
        ShiftRight = ">>",
        Less = "<",
        Greater = ">",
        LessEqual = "<=",
        GreaterEqual = ">=",
        EqualEqual = "==",
        BangEqual = "!=",
        Caret = "^",
        Pipe = "|",
        AndAnd = "&&",
        OrOr = "||",
        Question = "?",
        Colon = ":",
        Semicolon = ";",
        Ellipsis = "...",
        Equal = "=",
        StarEqual = "*=",
        SlashEqual = "/=",
        PercentEqual = "%=",
        PlusEqual = "+=",
        MinusEqual = "-=",
        ShiftLeftEqual = "<<=",
        ShiftRightEqual = ">>=",
        AmpersandEqual = "&=",
        CaretEqual = "^=",
        PipeEqual = "|=",
        Comma = ",",
        Hash = "#",
        HashHash = "##",
    }
}

/// The index of the bracket that closes `tokens[open]`. Only brackets of that shape are counted.
pub(crate) fn closer(tokens: &[Token], open: usize) -> Option<usize> {
    use Punctuator::*;
    let opener = tokens.get(open)?.kind;
    let closer = match opener {
        TokenKind::Punctuator(LeftParen) => TokenKind::Punctuator(RightParen),
        TokenKind::Punctuator(LeftBracket) => TokenKind::Punctuator(RightBracket),
        TokenKind::Punctuator(LeftBrace) => TokenKind::Punctuator(RightBrace),
        TokenKind::PragmaStart => TokenKind::PragmaEnd,
        _ => return None,
    };
    let mut depth = 0;
    (open..tokens.len()).find(|&index| {
        depth += i32::from(tokens[index].kind == opener) - i32::from(tokens[index].kind == closer);
        depth == 0
    })
}

/// An attribute may be written `__name__`, out of the way of macros.
pub(crate) fn attribute_name(written: &str) -> &str {
    written.strip_circumfix("__", "__").unwrap_or(written)
}
