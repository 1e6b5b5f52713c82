//! Copies tokens to the output, and stops at the directives and calls that must change.

use crate::Input;
use crate::offload::MapperScope;
use crate::openmp::Variants;
use crate::tree::unbraced;
use ompcc_sema::openmp::Offload;
use ompcc_source::{Diagnostic, Span, Symbol};
use ompcc_syntax::ast::{
    Directive, DirectiveKind, Expr, ExprKind, Node, Stmt, StmtKind, TokenRange,
};
use ompcc_syntax::{Printer, Punctuator, Token, TokenKind};
use std::collections::HashMap;
use std::ops::Range;

pub struct Rewriter<'a> {
    pub input: &'a Input<'a>,
    pub printer: Printer,
    pub diagnostics: Vec<Diagnostic>,
    pub variants: Variants<'a>,
    /// Where the token ranges of the current top-level item count from.
    pub origin: usize,
    /// The same for the current function, while `origin` is a mapper's.
    pub function_origin: usize,
    /// The mappers at file scope, by the spans of their directives.
    pub mappers: HashMap<Span, MapperScope>,
    /// The target constructs of the current function, in order of their tokens.
    pub offloads: Vec<&'a Offload>,
    /// The leaves of the enclosing directives, outermost first.
    pub constructs: Vec<DirectiveKind>,
    pub renames: Vec<Rename>,
    /// Other spellings for the identifiers at these indices.
    pub respelled: HashMap<usize, Symbol>,
    /// Expressions of the enclosing target construct that have been evaluated into a variable.
    pub evaluated: Vec<(TokenRange, String)>,
    /// The enclosing `dispatch`, and the call that it applies to.
    pub dispatch: Option<(&'a Directive, &'a Expr)>,
    names_made: usize,
}

/// A variable that the output spells differently.
#[derive(Clone)]
pub struct Rename {
    pub name: Symbol,
    pub spelling: String,
    /// The tokens among which another variable has the name.
    pub shadowed: Vec<Range<usize>>,
}

impl Rename {
    pub fn everywhere(name: Symbol, spelling: String) -> Rename {
        Rename { name, spelling, shadowed: Vec::new() }
    }
}

impl<'a> Rewriter<'a> {
    pub fn new(input: &'a Input<'a>) -> Self {
        Rewriter {
            input,
            printer: Printer::default(),
            diagnostics: Vec::new(),
            variants: Variants::default(),
            origin: 0,
            function_origin: 0,
            mappers: HashMap::new(),
            offloads: Vec::new(),
            constructs: Vec::new(),
            renames: Vec::new(),
            respelled: HashMap::new(),
            evaluated: Vec::new(),
            dispatch: None,
            names_made: 0,
        }
    }

    pub fn statement(&mut self, stmt: &'a Stmt) {
        self.node(Node::Stmt(stmt), stmt.tokens);
    }

    pub fn optional_statement(&mut self, stmt: Option<&'a Stmt>) {
        stmt.into_iter().for_each(|stmt| self.statement(stmt));
    }

    pub fn expression(&mut self, expr: &'a Expr) {
        self.node(Node::Expr(expr), expr.tokens);
    }

    fn node(&mut self, node: Node<'a>, tokens: TokenRange) {
        let Range { start: mut copied, end } = self.locate(tokens);
        let mut skip = |this: &mut Self, tokens: TokenRange| {
            let skipped = this.locate(tokens);
            this.copy(copied..skipped.start);
            copied = skipped.end;
        };
        node.walk(&mut |node| match node {
            Node::Stmt(Stmt { kind: StmtKind::Directive { directive, body }, tokens, .. }) => {
                skip(self, *tokens);
                self.directive(directive, body.as_deref());
                false
            }
            Node::Expr(call @ Expr { kind: ExprKind::Call { callee, arguments }, .. })
                if self.must_rewrite_call(callee) =>
            {
                skip(self, call.tokens);
                self.call(call, callee, arguments);
                false
            }
            Node::Stmt(Stmt { kind: StmtKind::Block(block), .. }) => {
                self.align_locals(block);
                true
            }
            _ => true,
        });
        self.copy(copied..end);
    }

    pub fn locate(&self, range: TokenRange) -> Range<usize> {
        self.origin + range.start as usize..self.origin + range.end as usize
    }

    pub fn copy(&mut self, range: Range<usize>) {
        for index in range {
            if let Some(token) = self.translate(index) {
                self.printer.tokens(&[token]);
            }
        }
    }

    /// The tokens as one line of text.
    pub fn spell(&self, range: TokenRange) -> String {
        let tokens: Vec<_> = self.locate(range).filter_map(|index| self.translate(index)).collect();
        Printer::spell(&tokens)
    }

    /// An expression's text, fit to be any operand.
    pub fn operand(&self, range: TokenRange) -> String {
        format!("({})", self.spell(range))
    }

    /// How the output spells a variable at the directive whose tokens are `place`.
    pub fn variable(&self, name: Symbol, place: TokenRange) -> String {
        self.rename_of(name, self.locate(place).start).unwrap_or(name.as_str()).to_owned()
    }

    pub fn rename_of(&self, name: Symbol, index: usize) -> Option<&str> {
        let rename = self.renames.iter().rfind(|rename| rename.name == name)?;
        let is_shadowed = rename.shadowed.iter().any(|range| range.contains(&index));
        (!is_shadowed).then_some(&rename.spelling)
    }

    fn translate(&self, index: usize) -> Option<Token> {
        let mut token = self.input.tokens[index];
        if let Some(spelling) = self.respelled.get(&index) {
            token.kind = TokenKind::Identifier(*spelling);
            return Some(token);
        }
        let Some(name) = token.identifier() else { return Some(token) };
        if !self.offloads.is_empty() && name.as_str() == "register" && !self.names_a_register(index)
        {
            // Constructs take the addresses of variables.
            return None;
        }
        if let Some(spelling) = self.rename_of(name, index).filter(|_| self.is_ordinary(index)) {
            token.kind = TokenKind::Other(spelling.into());
        }
        Some(token)
    }

    /// Whether the declaration at `index` is GNU's `register long x asm("rax")`.
    fn names_a_register(&self, index: usize) -> bool {
        let ends =
            |token: &&Token| token.is(Punctuator::Semicolon) || token.is(Punctuator::LeftBrace);
        let mut declaration = self.input.tokens[index..].iter().take_while(|token| !ends(token));
        declaration.any(|token| matches!(token.text(), "asm" | "__asm" | "__asm__"))
    }

    /// Whether an identifier is neither a member nor a tag.
    fn is_ordinary(&self, index: usize) -> bool {
        !matches!(self.input.tokens[index - 1].text(), "." | "->" | "struct" | "union" | "enum")
    }

    pub fn fresh_name(&mut self, role: &str) -> String {
        self.names_made += 1;
        format!("__ompcc_{role}{}", self.names_made)
    }

    /// A line of generated C. It counts as a system header's, which keeps the user's warnings off it.
    pub fn emit(&mut self, span: Span, text: &str) {
        let mut anchor = Token::new(TokenKind::Other("".into()), span);
        anchor.is_system = true;
        self.printer.tokens(&[anchor]);
        self.printer.text(text);
        self.end_line(span);
    }

    pub fn pragma(&mut self, span: Span, text: &str) {
        self.any_pragma(span, &format!("omp {text}"));
    }

    pub fn any_pragma(&mut self, span: Span, text: &str) {
        self.printer.tokens(&[Token::new(TokenKind::PragmaStart, span)]);
        self.printer.text(text);
        self.end_line(span);
    }

    fn end_line(&mut self, span: Span) {
        self.printer.tokens(&[Token::new(TokenKind::PragmaEnd, span)]);
    }

    /// Writes a directive's body, in the context that the directive adds.
    pub fn body_within(&mut self, leaves: &[DirectiveKind], body: Option<&'a Stmt>) {
        let depth = self.constructs.len();
        self.constructs.extend(leaves);
        // clang allows braces between a directive and its loop, and gcc does not.
        let is_loop = leaves.last().is_some_and(|leaf| leaf.takes_loop());
        self.optional_statement(if is_loop { body.map(unbraced) } else { body });
        self.constructs.truncate(depth);
    }
}
