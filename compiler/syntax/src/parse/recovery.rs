//! Finds several syntax errors in one run.
//!
//! After an error, the statement or member around it is marked as broken and the item is parsed
//! again. Brackets alone decide where a statement ends, so one error does not cause others.

use super::{Context, Failure};
use crate::ast::ItemKind;
use crate::{Punctuator, Token, TokenKind, limits};
use ompcc_source::Diagnostic;

/// How often an item is parsed before it is given up.
const MOST_ATTEMPTS: usize = 2 * limits::ERRORS.most;

pub struct OpenBrace {
    pub index: usize,
    /// Where the latest statement within it began.
    statement: usize,
}

impl Context<'_> {
    /// The item at the start of `tokens`, if it can be saved, and how many tokens it takes.
    pub(super) fn item_with_recovery(
        &mut self,
        errors: &mut Vec<Diagnostic>,
    ) -> (Option<ItemKind>, usize) {
        self.broken.clear();
        let first_error = errors.len();
        let item = loop {
            let Failure { diagnostic, at } = match self.item() {
                Ok(item) => break item,
                Err(failure) => failure,
            };
            // Where the marker of a broken statement does not fit, the enclosing one is broken.
            let is_echo = self.broken.iter().any(|broken| broken.start == at);
            if !is_echo {
                errors.push(*diagnostic);
            }
            if self.is_too_deep() || at >= self.tokens.len() {
                break (None, self.tokens.len());
            }
            if !self.mark_broken(at, is_echo) {
                break (None, statement_end(self.tokens, 0, at).max(1));
            }
            self.diagnostics.get_mut().clear();
            self.close_scope(0);
        };
        errors.append(self.diagnostics.get_mut());
        errors[first_error..].sort_by_key(|error| error.span.start);
        self.names.get_mut().finish_item();
        item
    }

    /// Tells whether there is a statement around `at` to mark.
    fn mark_broken(&mut self, at: usize, is_echo: bool) -> bool {
        let braces = open_braces(&self.tokens[..at]);
        let candidates = braces.iter().rev().skip(usize::from(is_echo));
        let mut statements = candidates.map(|brace| {
            let start = self.skip_trivia(brace.statement..at);
            start..statement_end(self.tokens, start, at)
        });
        let broken = statements.find(|statement| !statement.is_empty());
        let can_retry = broken.is_some() && self.broken.len() < MOST_ATTEMPTS;
        self.broken.extend(broken);
        can_retry
    }
}

/// The braces that are open after `tokens`, outermost first.
pub fn open_braces(tokens: &[Token]) -> Vec<OpenBrace> {
    let mut braces: Vec<OpenBrace> = vec![];
    let mut ends = StatementEnds::default();
    for (index, token) in tokens.iter().enumerate() {
        if token.is(Punctuator::LeftBrace) {
            braces.push(OpenBrace { index, statement: index + 1 });
        } else if token.is(Punctuator::RightBrace) {
            braces.pop();
        }
        if (ends.is_end(token) || token.kind == TokenKind::PragmaEnd)
            && let Some(brace) = braces.last_mut()
        {
            brace.statement = index + 1;
        }
    }
    braces
}

/// The end of the statement that begins at `start` and reaches at least to the token `at`.
fn statement_end(tokens: &[Token], start: usize, at: usize) -> usize {
    let mut depth = 0;
    let mut ends = StatementEnds::default();
    for (index, token) in tokens.iter().enumerate().skip(start) {
        depth += i32::from(token.is(Punctuator::LeftBrace))
            - i32::from(token.is(Punctuator::RightBrace));
        if depth < 0 {
            return index;
        }
        let goes_on = || match tokens.get(index + 1).map_or("", Token::text) {
            "else" => true,
            next => token.is(Punctuator::RightBrace) && matches!(next, ";" | "," | ")"),
        };
        if ends.is_end(token) && depth == 0 && index >= at && !goes_on() {
            return index + 1;
        }
    }
    tokens.len()
}

/// Tells which `;` and `}` end a statement: all but those in the head of a `for`.
#[derive(Default)]
struct StatementEnds {
    semicolons_in_head: u8,
}

impl StatementEnds {
    fn is_end(&mut self, token: &Token) -> bool {
        match token.text() {
            "for" => self.semicolons_in_head = 2,
            "{" | "" => self.semicolons_in_head = 0,
            ";" if self.semicolons_in_head > 0 => self.semicolons_in_head -= 1,
            text => return matches!(text, ";" | "}"),
        }
        false
    }
}
