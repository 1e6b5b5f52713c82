//! The tokens of a `#pragma omp` go in, and a [`Directive`] comes out.
//!
//! OpenMP's words are not reserved and most clauses share one form, so tables and a few functions
//! read them. Expressions and types within a directive go back to the grammar.

mod clause;
mod declare;
mod forms;
mod selector;

use super::lexemes::Terminal;
use super::{Context, Result};
use crate::ast::{
    Directive, DirectiveArgument, DirectiveKind, Expr, ItemKind, ModifierKind, TokenRange,
};
use crate::token::closer;
use crate::{Punctuator, Token, TokenKind, codes};
use ompcc_source::{Diagnostic, closest_name};
use std::ops::Range;

impl Context<'_> {
    /// A pragma at file scope, if one comes next, and its length.
    pub(super) fn pragma_item(&self) -> Option<(Option<ItemKind>, usize)> {
        self.tokens.first().filter(|token| token.kind == TokenKind::PragmaStart)?;
        if let Some(end) = self.skip_pragma(0) {
            return Some((None, end));
        }
        let end = closer(self.tokens, 0)? + 1;
        if self.read_directive((0..end).into()) != Terminal::StandsAlone {
            let message = "this directive applies to a statement, so it must be inside a function";
            self.report(codes::MALFORMED_DIRECTIVE.at(self.span(0..end), message));
            return Some((None, end));
        }
        Some((Some(ItemKind::Directive(self.take_directive().into())), end))
    }

    /// Keeps the directive for `take_directive`, and tells the grammar what it applies to.
    pub(super) fn read_directive(&self, pragma: TokenRange) -> Terminal {
        self.has_directives.set(true);
        let mut words = pragma.start as usize + 2..pragma.end as usize - 1;
        let bracket = match [0, 1].map(|offset| self.word_in(&words, offset)) {
            ["end", "metadirective" | "assume"] => Some(Terminal::EndsRegion),
            ["begin", "metadirective" | "assume"] => Some(Terminal::BeginsRegion),
            _ => None,
        };
        words.start += usize::from(bracket.is_some());
        let mut directive =
            Directive { span: self.span(pragma), tokens: pragma, ..self.directive(words.clone()) };
        let meant = directive.leaves.first().copied().or_else(|| self.misspelled_directive(&words));
        if meant.is_some_and(concerns_devices) {
            directive.errors.drain(..).for_each(|error| self.report(error));
        }
        let association = if takes_statement(&directive) {
            Terminal::TakesStatement
        } else {
            Terminal::StandsAlone
        };
        self.directive.set(Some(directive.into()));
        bracket.unwrap_or(association)
    }

    pub(super) fn take_directive(&self) -> Box<Directive> {
        self.directive.take().expect("a directive is read just before it is reduced")
    }

    /// A directive from its name on.
    fn directive(&self, range: Range<usize>) -> Directive {
        let mut rest = range.clone();
        let leaves = self.leaves(&mut rest);
        let mut directive = Directive {
            leaves,
            argument: None,
            clauses: vec![],
            errors: vec![],
            name_span: self.span(range.start..rest.start),
            span: self.span(range.clone()),
            tokens: range.into(),
        };
        let outcome = match directive.leaves[..] {
            [] => Err(self.unknown_directive(&rest).into()),
            [.., DirectiveKind::Distribute, DirectiveKind::Parallel] => {
                Err(self.expected("'for'", rest.start))
            }
            [DirectiveKind::DeclareTarget] if rest.is_empty() => {
                directive.leaves = vec![DirectiveKind::BeginDeclareTarget];
                Ok(())
            }
            [DirectiveKind::DeclareReduction] => {
                self.declare_reduction(rest).map(|it| directive.argument = Some(it))
            }
            [first, ..] => self.argument(first, &mut rest).map(|argument| {
                directive.argument = argument;
                self.clauses(rest, &mut directive);
            }),
        };
        directive.errors.extend(outcome.err().map(|error| *error));
        directive
    }

    fn leaves(&self, rest: &mut Range<usize>) -> Vec<DirectiveKind> {
        let mut leaves: Vec<DirectiveKind> = vec![];
        while let Some((leaf, length)) = self.leaf(rest)
            && leaves.last().is_none_or(|&outer| combines_with(outer, leaf))
        {
            leaves.push(leaf);
            rest.start += length;
        }
        leaves
    }

    /// The longest name at the start of `range`. OpenMP 6.0 allows `_` for the spaces in one.
    fn leaf(&self, range: &Range<usize>) -> Option<(DirectiveKind, usize)> {
        (1..=range.len().min(3)).rev().find_map(|length| {
            Some((DirectiveKind::from_spelling(&self.phrase(range, length))?, length))
        })
    }

    fn phrase(&self, range: &Range<usize>, length: usize) -> String {
        (0..length)
            .map(|offset| self.word_in(range, offset))
            .collect::<Vec<_>>()
            .join(" ")
            .replace('_', " ")
    }

    fn misspelled_directive(&self, range: &Range<usize>) -> Option<DirectiveKind> {
        let names = || DirectiveKind::ALL.iter().map(|kind| kind.as_str());
        let length =
            if matches!(self.word_in(range, 0), "declare" | "begin" | "end") { 3 } else { 1 };
        let closest = (1..=length)
            .find_map(|length| closest_name(&self.phrase(range, length).to_lowercase(), names()));
        DirectiveKind::from_spelling(&self.phrase(range, 1).to_lowercase())
            .or(DirectiveKind::from_spelling(closest?))
    }

    fn unknown_directive(&self, range: &Range<usize>) -> Diagnostic {
        if range.is_empty() {
            return *self.expected("the name of a directive", range.start);
        }
        let length = if matches!(self.word_in(range, 0), "declare" | "begin" | "end") {
            range.len().min(2)
        } else {
            1
        };
        let message = format!("unknown OpenMP directive '{}'", self.phrase(range, length));
        let error =
            codes::UNKNOWN_DIRECTIVE.at(self.span(range.start..range.start + length), message);
        match self.misspelled_directive(range) {
            Some(meant) => error.help(format!("did you mean '{meant}'?")),
            None => error,
        }
    }

    fn argument(
        &self,
        kind: DirectiveKind,
        rest: &mut Range<usize>,
    ) -> Result<Option<DirectiveArgument>> {
        use DirectiveKind::*;
        match kind {
            DeclareMapper => self.declare_mapper(self.required_operand(rest)?).map(Some),
            Threadprivate | Groupprivate | Allocate | Depobj | DeclareVariant => {
                Ok(Some(DirectiveArgument::List(self.parse_list(self.required_operand(rest)?)?)))
            }

            Critical => self
                .operand(rest)?
                .map(|name| Ok(DirectiveArgument::List(vec![self.bare_name(name)?])))
                .transpose(),
            Flush | DeclareTarget | DeclareSimd => self
                .operand(rest)?
                .map(|list| self.parse_list(list).map(DirectiveArgument::List))
                .transpose(),
            _ => Ok(None),
        }
    }

    fn word_in(&self, range: &Range<usize>, offset: usize) -> &'static str {
        self.tokens[range.clone()].get(offset).map_or("", Token::text)
    }

    /// If `rest` begins with parentheses, passes them and gives what they hold.
    fn operand(&self, rest: &mut Range<usize>) -> Result<Option<Range<usize>>> {
        if self.word_in(rest, 0) != "(" {
            return Ok(None);
        }
        let open = rest.start;
        let Some(close) = closer(&self.tokens[..rest.end], open) else {
            return Err(codes::MALFORMED_DIRECTIVE
                .at(self.tokens[open].span, "this '(' is not closed within the directive")
                .into());
        };
        rest.start = close + 1;
        Ok(Some(open + 1..close))
    }

    fn required_operand(&self, rest: &mut Range<usize>) -> Result<Range<usize>> {
        self.operand(rest)?.ok_or_else(|| self.expected("'('", rest.start))
    }

    /// Splits at each `separator` that is outside brackets and belongs to no `?`.
    pub(super) fn split(&self, range: Range<usize>, separator: Punctuator) -> Vec<Range<usize>> {
        use Punctuator::*;
        let (mut parts, mut start, mut depth, mut questions) = (vec![], range.start, 0, 0);
        for index in range.clone() {
            let TokenKind::Punctuator(punctuator) = self.tokens[index].kind else { continue };
            match punctuator {
                LeftParen | LeftBracket | LeftBrace => depth += 1,
                RightParen | RightBracket | RightBrace => depth -= 1,
                _ if depth != 0 => {}
                Question => questions += 1,
                Colon if questions > 0 => questions -= 1,
                _ if punctuator == separator && questions == 0 => {
                    parts.push(start..index);
                    start = index + 1;
                }
                _ => {}
            }
        }
        parts.push(start..range.end);
        parts
    }

    pub(super) fn parse_list(&self, range: Range<usize>) -> Result<Vec<Expr>> {
        self.split(range, Punctuator::Comma).into_iter().map(|item| self.parse_expr(item)).collect()
    }

    fn expected(&self, what: &str, at: usize) -> Box<Diagnostic> {
        let token = &self.tokens[at];
        codes::MALFORMED_DIRECTIVE
            .at(token.span, format!("expected {what}, found {}", token.describe()))
            .into()
    }
}

fn combines_with(outer: DirectiveKind, inner: DirectiveKind) -> bool {
    use DirectiveKind::*;
    matches!(
        (outer, inner),
        (Target, Teams | Parallel | Simd | Loop)
            | (Teams, Distribute | Loop)
            | (Distribute, Parallel | Simd)
            | (Parallel, For | Loop | Sections | Single | Masked | Master)
            | (Masked | Master, Taskloop)
            | (For | Taskloop, Simd)
    )
}

/// Whether the directive is ours to handle wherever it stands, and never the host compiler's.
fn concerns_devices(kind: DirectiveKind) -> bool {
    use DirectiveKind::*;
    kind.as_str().contains("target") || matches!(kind, DeclareMapper | Requires | Metadirective)
}

fn takes_statement(directive: &Directive) -> bool {
    use crate::ast::ClauseKind::{Depend, Doacross};
    use DirectiveKind::*;
    let Some(&kind) = directive.leaves.first() else { return false };
    match kind {
        Ordered => !directive.clauses.iter().any(|clause| matches!(clause.kind, Depend | Doacross)),
        Metadirective => directive.clauses.iter().flat_map(|clause| &clause.modifiers).any(|modifier| {
            matches!(&modifier.kind, ModifierKind::Variant(variant) if takes_statement(variant))
        }),
        Allocators | Assume | Atomic | Critical | Dispatch | Distribute | For | Fuse | Interchange
        | Loop | Masked | Master | Parallel | Reverse | Scope | Sections | Simd | Single | Split
        | Stripe | Target | TargetData | Task | Taskgraph | Taskgroup | Taskloop | Teams | Tile
        | Unroll => true,
        Allocate | Assumes | Barrier | BeginAssumes | BeginDeclareTarget | BeginDeclareVariant
        | Cancel | CancellationPoint | DeclareMapper | DeclareReduction | DeclareSimd
        | DeclareTarget | DeclareVariant | Depobj | EndAssumes | EndDeclareTarget
        | EndDeclareVariant | Error | Flush | Groupprivate | Interop | Nothing | Requires | Scan
        | Section | TargetEnterData | TargetExitData | TargetUpdate | Taskwait | Taskyield
        | Threadprivate => false,
    }
}
