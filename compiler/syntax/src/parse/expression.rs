//! The grammar's actions for expressions.

use super::lexemes::{Lexeme, Terminal};
use super::names::Meaning;
use super::{Context, join};
use crate::ast::{
    Designator, Expr, ExprKind, Name, Section, Text, TokenRange, TypeName, TypeOrExpr, UnaryOp,
};
use crate::{Punctuator, TokenKind, codes, literal};
use std::ops::Range;

impl Context<'_> {
    pub(super) fn expr(
        &self,
        first: impl Into<TokenRange>,
        last: impl Into<TokenRange>,
        kind: ExprKind,
    ) -> Expr {
        let tokens = join(first, last);
        self.nest(tokens);
        // The parse has failed; dropping the operands now keeps even their destructors shallow.
        let kind = if self.is_too_deep() { ExprKind::Nullptr } else { kind };
        Expr { kind, span: self.span(tokens), tokens }
    }

    pub(super) fn name_expr(&self, name: Lexeme) -> Expr {
        let kind = match self.meaning_at(name.tokens.start as usize) {
            Meaning::Constant => match self.token(name).text() {
                "nullptr" => ExprKind::Nullptr,
                word => ExprKind::Bool(word == "true"),
            },
            _ => ExprKind::Name(self.name(name).symbol),
        };
        self.expr(name, name, kind)
    }

    pub(super) fn literal(&self, lexeme: Lexeme) -> Expr {
        let value = match self.token(lexeme).kind {
            TokenKind::Number(text) => match literal::number(text.as_str()) {
                Err(_) if literal::is_for_host(text.as_str()) => {
                    Ok(ExprKind::HostOnly(Name { symbol: text, span: self.span(lexeme) }))
                }
                value => value,
            },
            _ if lexeme.terminal == Terminal::String => self.text(lexeme).map(ExprKind::String),
            _ => self.text(lexeme).and_then(|text| match text.units[..] {
                [] => Err("a character constant cannot be empty".into()),
                _ => Ok(ExprKind::Character(text)),
            }),
        };
        let kind = value.unwrap_or_else(|problem| {
            self.report(codes::BAD_LITERAL.at(self.span(lexeme), problem));
            ExprKind::Bool(false)
        });
        self.expr(lexeme, lexeme, kind)
    }

    pub(super) fn text(&self, lexeme: Lexeme) -> Result<Text, String> {
        literal::text(&self.tokens[Range::from(lexeme.tokens)])
    }

    pub(super) fn offsetof(
        &self,
        ty: Box<TypeName>,
        first: Lexeme,
        mut rest: Vec<Designator>,
    ) -> ExprKind {
        rest.insert(0, Designator::Member(self.name(first)));
        ExprKind::Offsetof(ty, rest)
    }

    pub(super) fn section(&self, section: Section, close: Lexeme) -> Expr {
        let expr = self.expr(section.base.tokens, close, ExprKind::Section(section.into()));
        if self.open_fragments.get() == 0 {
            self.report(
                codes::SYNTAX_ERROR
                    .at(expr.span, "an array section can be written only in an OpenMP clause"),
            );
        }
        expr
    }

    pub(super) fn member(&self, base: Expr, name: Lexeme, through_pointer: bool) -> Expr {
        let member = self.name(name);
        self.expr(
            base.tokens,
            name,
            ExprKind::Member { base: base.into(), member, through_pointer },
        )
    }

    pub(super) fn postfix(&self, operand: Expr, operator: Lexeme) -> Expr {
        let increments = self.token(operator).is(Punctuator::PlusPlus);
        let op = if increments { UnaryOp::PostIncrement } else { UnaryOp::PostDecrement };
        self.expr(operand.tokens, operator, ExprKind::Unary(op, operand.into()))
    }

    pub(super) fn prefix(&self, operator: Lexeme, operand: Expr) -> Expr {
        let op = match self.token(operator).text() {
            "++" => UnaryOp::PreIncrement,
            "--" => UnaryOp::PreDecrement,
            "+" => UnaryOp::Plus,
            "-" => UnaryOp::Negate,
            "~" => UnaryOp::BitNot,
            "!" => UnaryOp::Not,
            "*" => UnaryOp::Dereference,
            "&" => UnaryOp::AddressOf,
            "__real" | "__real__" => UnaryOp::Real,
            _ => UnaryOp::Imaginary,
        };
        self.expr(operator, operand.tokens, ExprKind::Unary(op, operand.into()))
    }

    pub(super) fn measure(&self, keyword: Lexeme, last: TokenRange, operand: TypeOrExpr) -> Expr {
        let kind = if self.token(keyword).text() == "sizeof" {
            ExprKind::Sizeof
        } else {
            ExprKind::Alignof
        };
        self.expr(keyword, last, kind(operand.into()))
    }

    pub(super) fn binary(&self, left: Expr, operator: Lexeme, right: Expr) -> Expr {
        let op =
            self.token(operator).operation().expect("the grammar allows only binary operators");
        self.expr(left.tokens, right.tokens, ExprKind::Binary(op, left.into(), right.into()))
    }

    pub(super) fn conditional(&self, condition: Expr, then: Option<Expr>, otherwise: Expr) -> Expr {
        let (first, last, then) = (condition.tokens, otherwise.tokens, then.map(Box::new));
        self.expr(
            first,
            last,
            ExprKind::Conditional {
                condition: condition.into(),
                then,
                otherwise: otherwise.into(),
            },
        )
    }

    pub(super) fn assign(&self, target: Expr, operator: Lexeme, value: Expr) -> Expr {
        let op = self.token(operator).operation();
        self.expr(
            target.tokens,
            value.tokens,
            ExprKind::Assign { op, target: target.into(), value: value.into() },
        )
    }
}
