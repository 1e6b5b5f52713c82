//! Most of a program's tokens are system headers' prototypes that it never mentions. Passing over
//! those spares every later stage, and keeps them out of a printed tree.

use super::Context;
use super::names::Meaning;
use crate::{Punctuator, Token, TokenKind};
use ompcc_source::Symbol;
use rustc_hash::FxHashMap;

/// For each name in the file, whether it is written more than once.
pub struct Mentions(FxHashMap<Symbol, bool>);

impl Mentions {
    pub fn new(tokens: &[Token]) -> Mentions {
        let mut is_repeated = FxHashMap::with_capacity_and_hasher(2048, Default::default());
        for name in tokens.iter().filter_map(Token::identifier) {
            is_repeated.entry(name).and_modify(|it| *it = true).or_insert(false);
        }
        Mentions(is_repeated)
    }
}

impl Context<'_> {
    /// The length of the next item, if it is `extern T f(...);` and nothing else names `f`.
    pub(super) fn unused_prototype(&self, mentions: &Mentions) -> Option<usize> {
        self.tokens.first().filter(|first| first.is_system && first.text() == "extern")?;
        let open = self
            .tokens
            .iter()
            .position(|token| token.identifier().is_none() && !token.is(Punctuator::Star))?;
        let is_used = mentions.0[&self.tokens[open - 1].identifier()?];
        if is_used
            || !self.tokens[open].is(Punctuator::LeftParen)
            || self.meaning_at(open - 1) != Meaning::Ordinary
        {
            return None;
        }
        let mut depth = 0;
        for (index, token) in self.tokens.iter().enumerate().skip(open) {
            match token.kind {
                TokenKind::Punctuator(Punctuator::LeftParen) => depth += 1,
                TokenKind::Punctuator(Punctuator::RightParen) => depth -= 1,
                TokenKind::Punctuator(Punctuator::Semicolon) => return Some(index + 1),
                TokenKind::Punctuator(Punctuator::Comma) if depth == 0 => break,
                TokenKind::Punctuator(Punctuator::LeftBrace) | TokenKind::PragmaStart => break,
                _ => {}
            }
        }
        None
    }
}
