//! What the grammar never sees: attributes, `__extension__` and pragmas other than OpenMP's.
//!
//! Attributes are set aside with their place, and claimed by the innermost declaration or type
//! that they lie in or touch.

use super::Context;
use super::names::Meaning;
use crate::ast::{Attribute, Expr, ExprKind, Name, TokenRange, TypeOrExpr};
use crate::token::{attribute_name, closer};
use crate::{Punctuator, Token, TokenKind, codes, literal};
use std::ops::Range;

const ATTRIBUTES_WITH_ARGUMENTS: [&str; 5] =
    ["aligned", "vector_size", "ext_vector_type", "cleanup", "alias"];

#[derive(Default)]
pub struct Trivia {
    unclaimed: Vec<Group>,
    pack: Option<u32>,
    /// The value of `pack` at the last terminal; the parser has looked one terminal further.
    earlier_pack: Option<u32>,
    saved_packs: Vec<Option<u32>>,
}

/// One `__attribute__((...))`, `[[...]]` or `_Alignas(...)`.
struct Group {
    /// What is within its brackets.
    contents: Range<usize>,
    is_alignas: bool,
    /// From the end of the terminal before it to the start of the one after.
    gap: TokenRange,
}

impl Trivia {
    pub fn forget_attributes(&mut self) {
        self.unclaimed.clear();
    }

    /// The limit of `#pragma pack` for the record that has just ended.
    pub fn pack_of_record(&self) -> Option<u32> {
        self.earlier_pack
    }

    /// Tells how many groups lie before the gap.
    fn begin_gap(&mut self) -> usize {
        self.earlier_pack = self.pack;
        self.unclaimed.len()
    }

    /// `#pragma pack(...)`, given what follows `pack`.
    fn set_pack(&mut self, operands: &[Token]) {
        let value = operands.iter().find_map(|token| match literal::number(token.text()) {
            Ok(ExprKind::Integer(integer)) => u32::try_from(integer.value).ok(),
            _ => None,
        });
        match operands.get(1).map_or("", Token::text) {
            "push" => self.saved_packs.push(self.pack),
            "pop" => self.pack = self.saved_packs.pop().unwrap_or(self.pack),
            ")" | "0" => self.pack = None,
            _ => {}
        }
        self.pack = value.filter(|value| value.is_power_of_two()).or(self.pack);
    }
}

impl Context<'_> {
    /// Passes over trivia, and gives the index of the first token of `range` that is none.
    pub(super) fn skip_trivia(&self, range: Range<usize>) -> usize {
        let first_group = self.trivia.borrow_mut().begin_gap();
        let mut index = range.start;
        while let Some(end) = self.skip_one(index..range.end) {
            index = end;
        }
        for group in &mut self.trivia.borrow_mut().unclaimed[first_group..] {
            group.gap = (range.start..index).into();
        }
        index
    }

    fn skip_one(&self, range: Range<usize>) -> Option<usize> {
        let (start, tokens) = (range.start, &self.tokens[..range.end]);
        let is_at =
            |offset: usize, wanted| tokens.get(start + offset).is_some_and(|it| it.is(wanted));
        match tokens.get(start)?.kind {
            TokenKind::PragmaStart => self.skip_pragma(start),
            TokenKind::Punctuator(Punctuator::LeftBracket) if is_at(1, Punctuator::LeftBracket) => {
                self.refuse_directive_attribute(start + 2);
                self.set_aside(tokens, start, 2)
            }
            TokenKind::Identifier(_) => match self.meaning_at(start) {
                Meaning::Extension => Some(start + 1),
                Meaning::Attribute if is_at(1, Punctuator::LeftParen) => self.set_aside(
                    tokens,
                    start + 1,
                    if tokens[start].text().starts_with("__") { 2 } else { 1 },
                ),
                _ => None,
            },
            _ => None,
        }
    }

    /// Gives the end of the pragma at `start`, unless it is OpenMP's.
    pub(super) fn skip_pragma(&self, start: usize) -> Option<usize> {
        let end = closer(self.tokens, start)?;
        match self.tokens[start + 1].text() {
            "omp" => return None,
            "pack" => self.trivia.borrow_mut().set_pack(&self.tokens[start + 2..end]),
            _ => {}
        }
        Some(end + 1)
    }

    fn refuse_directive_attribute(&self, index: usize) {
        if let Some(token) = self.tokens.get(index).filter(|it| attribute_name(it.text()) == "omp")
        {
            let message = "OpenMP directives written as attributes are not supported";
            self.report(
                codes::MALFORMED_DIRECTIVE
                    .at(token.span, message)
                    .help("write '#pragma omp' instead"),
            );
        }
    }

    fn set_aside(&self, tokens: &[Token], open: usize, brackets: usize) -> Option<usize> {
        let end = closer(tokens, open)? + 1;
        let contents = open + brackets..end - brackets;
        let group = Group { contents, is_alignas: brackets == 1, gap: TokenRange::default() };
        self.trivia.borrow_mut().unclaimed.push(group);
        Some(end)
    }

    /// The attributes within `range` or on either side of it.
    pub(super) fn claim_attributes(&self, range: TokenRange) -> Vec<Attribute> {
        self.claim(|group| group.gap.end >= range.start && group.gap.start <= range.end)
    }

    /// Those after the keyword of a `struct`, `union` or `enum`, and after its closing brace.
    pub(super) fn claim_tag_attributes(&self, range: TokenRange) -> Vec<Attribute> {
        let has_braces = self.tokens[range.end as usize - 1].is(Punctuator::RightBrace);
        let end = range.end + u32::from(has_braces);
        self.claim(|group| !group.is_alignas && (range.start + 1..end).contains(&group.gap.start))
    }

    /// Those of a statement or an enumerator are only hints.
    pub(super) fn discard_attributes(&self, range: TokenRange) {
        self.trivia
            .borrow_mut()
            .unclaimed
            .retain(|group| !(range.start..range.end).contains(&group.gap.end));
    }

    fn claim(&self, wanted: impl Fn(&Group) -> bool) -> Vec<Attribute> {
        let groups: Vec<Group> =
            self.trivia.borrow_mut().unclaimed.extract_if(.., |it| wanted(it)).collect();
        let mut attributes = vec![];
        for Group { contents, is_alignas, .. } in groups {
            if is_alignas {
                attributes.extend(self.or_report(self.alignas(contents)));
            } else {
                let written =
                    self.split(contents, Punctuator::Comma).into_iter().filter(|it| !it.is_empty());
                attributes
                    .extend(written.filter_map(|range| self.or_report(self.attribute(range))));
            }
        }
        attributes
    }

    fn or_report<T>(&self, result: super::Result<T>) -> Option<T> {
        result.map_err(|error| self.report(*error)).ok()
    }

    fn attribute(&self, range: Range<usize>) -> super::Result<Attribute> {
        let open = range.clone().find(|&index| self.tokens[index].is(Punctuator::LeftParen));
        let word = &self.tokens[open.unwrap_or(range.end) - 1];
        let text = attribute_name(word.text());
        let arguments = match open {
            Some(open) if text == "mode" => {
                vec![self.bare_name(open + 1..range.end.max(open + 2) - 1)?]
            }
            Some(open) if ATTRIBUTES_WITH_ARGUMENTS.contains(&text) && open + 2 < range.end => {
                self.parse_list(open + 1..range.end - 1)?
            }
            _ => vec![],
        };
        Ok(Attribute { name: Name { symbol: text.into(), span: word.span }, arguments })
    }

    fn alignas(&self, range: Range<usize>) -> super::Result<Attribute> {
        let span = self.span(range.start - 2..range.end + 1);
        let value = if self.begins_type(range.start) {
            let ty = TypeOrExpr::Type(self.parse_type(range.clone())?.into());
            Expr { kind: ExprKind::Alignof(ty.into()), span, tokens: range.into() }
        } else {
            self.parse_expr(range)?
        };
        Ok(Attribute { name: Name { symbol: "aligned".into(), span }, arguments: vec![value] })
    }
}
