//! The grammar's actions for statements.

use super::lexemes::Lexeme;
use super::{Context, join};
use crate::ast::{Directive, Stmt, StmtKind, TokenRange};
use crate::{Punctuator, Token};
use std::ops::Range;

impl Context<'_> {
    pub(super) fn stmt(
        &self,
        first: impl Into<TokenRange>,
        last: impl Into<TokenRange>,
        kind: StmtKind,
    ) -> Stmt {
        let tokens = join(first, last);
        self.nest(tokens);
        self.discard_attributes(tokens);
        let kind = if self.is_too_deep() { StmtKind::Error } else { kind };
        Stmt { kind, span: self.span(tokens), tokens }
    }

    /// A statement at whose end the names declared within it go out of scope.
    pub(super) fn scope(&self, first: Lexeme, last: impl Into<TokenRange>, kind: StmtKind) -> Stmt {
        self.close_scope(first.tokens.start);
        self.stmt(first, last, kind)
    }

    pub(super) fn assembly(&self, assembly: Lexeme, end: Lexeme) -> Stmt {
        let tokens = &self.tokens[Range::from(assembly.tokens)];
        let inside = tokens.splitn(2, |it| it.is(Punctuator::LeftParen)).nth(1).unwrap_or_default();
        let mut template = inside.iter().take_while(|it| !matches!(it.text(), ":" | "::" | ")"));
        let is_blank = template.all(|it| it.text() == "\"\"") && !inside.windows(2).any(has_effect);
        self.stmt(assembly, end, StmtKind::Assembly { is_blank })
    }

    pub(super) fn directive_stmt(&self, directive: Box<Directive>, body: Option<Stmt>) -> Stmt {
        let last = body.as_ref().map_or(directive.tokens, |body| body.tokens);
        self.stmt(
            directive.tokens,
            last,
            StmtKind::Directive { directive, body: body.map(Box::new) },
        )
    }

    /// `begin metadirective` or `begin assume`, through its `end`.
    pub(super) fn region(&self, directive: Box<Directive>, stmts: Vec<Stmt>, end: Lexeme) -> Stmt {
        let inside = TokenRange { start: directive.tokens.end, end: end.tokens.start };
        let body = Some(self.stmt(inside, inside, StmtKind::Block(stmts)).into());
        self.stmt(directive.tokens, end, StmtKind::Directive { directive, body })
    }
}

/// Whether two tokens among the operands of `asm` start an output, an assignment or a call.
fn has_effect(pair: &[Token]) -> bool {
    let is_call = pair[0].identifier().is_some() && pair[1].is(Punctuator::LeftParen);
    is_call || pair[0].text().contains('=') || matches!(pair[0].text(), "++" | "--")
}
