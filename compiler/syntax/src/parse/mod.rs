//! Preprocessed tokens go in; the syntax tree comes out.
//!
//! `grammar.lalrpop` holds the rules. Its actions are methods of [`Context`], which build syntax
//! and track typedef names, nothing more.

mod attributes;
#[expect(clippy::boxed_local, clippy::vec_box, reason = "boxes keep the parser's stack small")]
mod declaration;
mod errors;
mod expression;
mod lexemes;
mod names;
mod openmp;
mod recovery;
#[expect(clippy::boxed_local, reason = "boxes keep the parser's stack small")]
mod specifiers;
mod statement;
mod unused;

lalrpop_util::lalrpop_mod!(
    #[allow(clippy::all, unused_imports)]
    grammar,
    "/parse/grammar.rs"
);

use crate::ast::{
    Directive, Expr, Initializer, Item, ItemKind, Name, TokenRange, TranslationUnit, TypeName,
};
use crate::{Token, foreign, limits};
use attributes::Trivia;
use lexemes::{Lexemes, Terminal};
use names::Names;
use ompcc_source::{Diagnostic, Span};
use std::cell::{Cell, RefCell};
use std::ops::Range;

#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Parsed {
    pub unit: TranslationUnit,
    pub diagnostics: Vec<Diagnostic>,
}

pub fn parse(tokens: &[Token]) -> Parsed {
    let mut parsed = Parsed::default();
    let mut cx = Context::default();
    let mentions = unused::Mentions::new(tokens);
    let mut start = 0;
    while start < tokens.len() {
        cx.tokens = &tokens[start..];
        let (kind, length) = match cx.unused_prototype(&mentions) {
            Some(length) => (None, length),
            None => cx.item_with_recovery(&mut parsed.diagnostics),
        };
        parsed.unit.items.extend(kind.map(|kind| Item { kind, tokens: start..start + length }));
        if parsed.diagnostics.len() > limits::ERRORS.most {
            let span = parsed.diagnostics[limits::ERRORS.most].span;
            parsed.diagnostics.splice(limits::ERRORS.most.., [limits::ERRORS.exceeded(span)]);
            break;
        }
        start += length;
    }
    if !parsed.diagnostics.is_empty()
        && let Some(language) = foreign::recognise(tokens)
    {
        parsed.diagnostics = vec![language];
    }
    parsed
}

type Result<T> = std::result::Result<T, Box<Diagnostic>>;

/// What one run of the grammar gives.
enum Fragment {
    Item(Option<ItemKind>),
    Expr(Expr),
    Type(Box<TypeName>),
    Initializer(Initializer),
}

/// Shared by the terminals' source and the grammar's actions, which run in turns.
#[derive(Default)]
struct Context<'t> {
    /// From the start of the current item to the end of the file.
    tokens: &'t [Token],
    /// Statements with a syntax error, to be skipped when the item is parsed again.
    broken: Vec<Range<usize>>,
    names: RefCell<Names>,
    trivia: RefCell<Trivia>,
    /// The terminal that the parser has looked at last.
    lookahead: Cell<Option<Terminal>>,
    /// The directive between being read and being reduced.
    directive: Cell<Option<Box<Directive>>>,
    /// For each finished subtree that has no parent yet, its first token and its depth.
    subtrees: RefCell<Vec<(u32, usize)>>,
    too_deep_at: Cell<Option<Span>>,
    open_fragments: Cell<usize>,
    is_function: Cell<bool>,
    has_directives: Cell<bool>,
    diagnostics: RefCell<Vec<Diagnostic>>,
}

/// A syntax error, and the token at which it was found.
struct Failure {
    diagnostic: Box<Diagnostic>,
    at: usize,
}

impl Context<'_> {
    /// Parses the item at the start of `tokens`, and tells how many tokens it took.
    fn item(&self) -> std::result::Result<(Option<ItemKind>, usize), Failure> {
        self.is_function.set(false);
        self.has_directives.set(false);
        self.subtrees.borrow_mut().clear();
        self.trivia.borrow_mut().forget_attributes();
        if let Some(pragma) = self.pragma_item() {
            return Ok(pragma);
        }
        match self.run(Terminal::StartItem, 0..self.tokens.len())? {
            (Fragment::Item(kind), end) => Ok((kind, end)),
            _ => unreachable!("the first terminal picks the kind of fragment"),
        }
    }

    fn run(
        &self,
        goal: Terminal,
        range: Range<usize>,
    ) -> std::result::Result<(Fragment, usize), Failure> {
        let mut lexemes = Lexemes::new(self, goal, range.clone());
        let outcome = grammar::FragmentParser::new().parse(self, &mut lexemes);
        match (outcome, self.too_deep_at.get()) {
            (_, Some(span)) => {
                Err(Failure { diagnostic: limits::TREE_DEPTH.exceeded(span).into(), at: 0 })
            }
            (Ok(fragment), None) => Ok((fragment, lexemes.position())),
            (Err(error), None) => Err(self.explain(error, range.start..lexemes.position())),
        }
    }

    fn fragment(&self, goal: Terminal, range: Range<usize>) -> Result<Fragment> {
        self.within_fragment(range.clone(), || match self.run(goal, range) {
            Ok((fragment, _)) => Ok(fragment),
            Err(failure) => Err(failure.diagnostic),
        })
    }

    /// Bounds the parser's only recursion, through directives and attributes.
    fn within_fragment<T>(
        &self,
        range: Range<usize>,
        read: impl FnOnce() -> Result<T>,
    ) -> Result<T> {
        let depth = self.open_fragments.get();
        if depth > limits::DIRECTIVE_NESTING.most {
            return Err(limits::DIRECTIVE_NESTING.exceeded(self.span(range)).into());
        }
        self.open_fragments.set(depth + 1);
        let result = read();
        self.open_fragments.set(depth);
        result
    }

    fn parse_expr(&self, range: Range<usize>) -> Result<Expr> {
        match self.fragment(Terminal::StartExpression, range)? {
            Fragment::Expr(expr) => Ok(expr),
            _ => unreachable!("the first terminal picks the kind of fragment"),
        }
    }

    /// The type may declare a name, as a parameter does.
    fn parse_type(&self, range: Range<usize>) -> Result<TypeName> {
        let fragment = self.fragment(Terminal::StartType, range.clone());
        self.close_scope(range.start as u32);
        match fragment? {
            Fragment::Type(ty) => Ok(*ty),
            _ => unreachable!("the first terminal picks the kind of fragment"),
        }
    }

    fn parse_initializer(&self, range: Range<usize>) -> Result<Initializer> {
        match self.fragment(Terminal::StartInitializer, range)? {
            Fragment::Initializer(initializer) => Ok(initializer),
            _ => unreachable!("the first terminal picks the kind of fragment"),
        }
    }

    /// An empty range has the span of the token after it.
    fn span(&self, range: impl Into<TokenRange>) -> Span {
        let TokenRange { start, end } = range.into();
        let at = |index: u32| self.tokens[(index as usize).min(self.tokens.len() - 1)].span;
        if end > start + 1 { at(start).to(at(end - 1)) } else { at(start) }
    }

    fn token(&self, range: impl Into<TokenRange>) -> &Token {
        &self.tokens[range.into().start as usize]
    }

    fn name(&self, range: impl Into<TokenRange>) -> Name {
        let token = self.token(range);
        Name { symbol: token.identifier().unwrap_or_else(|| token.text().into()), span: token.span }
    }

    fn report(&self, diagnostic: Diagnostic) {
        self.diagnostics.borrow_mut().push(diagnostic);
    }

    /// Records a node above the subtrees within `range`. Later stages recurse over the tree, so
    /// its depth is bounded here, once.
    fn nest(&self, range: TokenRange) {
        let mut subtrees = self.subtrees.borrow_mut();
        let mut depth = 1;
        while let Some((_, below)) = subtrees.pop_if(|(start, _)| *start >= range.start) {
            depth = depth.max(below + 1);
        }
        subtrees.push((range.start, depth));
        if depth > limits::TREE_DEPTH.most && !self.is_too_deep() {
            self.too_deep_at.set(Some(self.token(range).span));
        }
    }

    fn is_too_deep(&self) -> bool {
        self.too_deep_at.get().is_some()
    }
}

fn join(first: impl Into<TokenRange>, last: impl Into<TokenRange>) -> TokenRange {
    TokenRange { start: first.into().start, end: last.into().end }
}

impl From<Range<usize>> for TokenRange {
    fn from(range: Range<usize>) -> TokenRange {
        TokenRange { start: range.start as u32, end: range.end as u32 }
    }
}

impl From<TokenRange> for Range<usize> {
    fn from(range: TokenRange) -> Range<usize> {
        range.start as usize..range.end as usize
    }
}
