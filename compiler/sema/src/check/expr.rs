//! Expressions: the dispatch, and the operators that work on types.

use super::specifiers::without_qualifiers;
use super::{Checked, Checker, host_only};
use crate::codes;
use crate::hir::{Builtin, Expr, ExprKind, Variable};
use crate::types::{Size, Type};
use ompcc_source::Span;
use ompcc_syntax::ast::{self, ExprKind as Written};

impl Checker<'_> {
    /// A place or a value, as written.
    pub fn expr(&mut self, written: &ast::Expr) -> Checked<Expr> {
        let expr = self.with_pending(|checker| checker.expr_kind(&written.kind, written.span))?;
        Ok(Expr { span: written.span, ..expr })
    }

    pub fn value(&mut self, written: &ast::Expr) -> Checked<Expr> {
        let expr = self.expr(written)?;
        self.load(expr)
    }

    /// A scalar's truth, as a `_Bool`.
    pub fn condition(&mut self, written: &ast::Expr) -> Checked<Expr> {
        super::conversion::truth(self.value(written)?)
    }

    pub fn integer_expr(&mut self, written: &ast::Expr) -> Checked<Expr> {
        super::conversion::require(self.value(written)?, Type::is_integer, "an integer")
    }

    pub fn integer_constant(&mut self, written: &ast::Expr) -> Checked<i128> {
        let not_constant =
            || codes::NOT_CONSTANT.at(written.span, "this must be an integer constant");
        Ok(self.integer_expr(written)?.as_integer().ok_or_else(not_constant)?)
    }

    fn expr_kind(&mut self, written: &Written, span: Span) -> Checked<Expr> {
        match written {
            Written::Name(name) => self.name(*name, span),
            Written::Integer(literal) => super::literal::integer(literal, span),
            Written::Float(literal) => Ok(super::literal::float(literal, span)),
            Written::Character(text) => Ok(super::literal::character(text, span)),
            Written::String(text) => Ok(super::literal::string(text, self.file.dialect, span)),
            Written::Bool(value) => Ok(Expr::integer((*value).into(), Type::BOOL, span)),
            Written::Nullptr => Ok(Expr::integer(0, Type::VOID.pointer_to(), span)),
            Written::Unary(operator, operand) => self.unary(*operator, operand, span),
            Written::Binary(operator, left, right) => {
                let (left, right) = self.both_values(left, right)?;
                self.binary(*operator, left, right, span)
            }
            Written::Assign { op, target, value } => self.assignment(*op, target, value, span),
            Written::Conditional { condition, then, otherwise } => {
                self.conditional(condition, then.as_deref(), otherwise, span)
            }
            Written::Comma(first, second) => {
                self.both_values(first, second).map(|(first, second)| first.followed_by(second))
            }
            Written::Call { callee, arguments } => self.call(callee, arguments, span),
            Written::Index { base, index } => self.index(base, index, span),
            Written::Section(_) => {
                Err(codes::INVALID_OPERAND.at(span, "an array section cannot be used here").into())
            }
            Written::Member { base, member, through_pointer } => {
                self.member_access(base, *member, *through_pointer, span)
            }
            Written::Cast(ty, operand) => {
                self.type_name(ty).and_then(|ty| self.cast(operand, &ty, span))
            }
            Written::CompoundLiteral(ty, list) => self.compound_literal(ty, list, span),
            Written::Sizeof(operand) => self.size_of_operand(operand, span),
            Written::Alignof(operand) => self.alignment_of(operand, span),
            Written::Generic { controlling, associations } => {
                self.generic(controlling, associations, span)
            }
            Written::Statement(block) => self.statement_expression(block, span),
            Written::LabelAddress(name) => {
                let address = self.refer_to_label(*name, false).address();
                Ok(Expr::integer(address.into(), Type::VOID.pointer_to(), span))
            }
            Written::VaArg(list, ty) => self.next_variadic_argument(list, ty, span),
            Written::Offsetof(ty, path) => self.offset_of(ty, path, span),
            Written::TypesCompatible(a, b) => self.types_compatible(a, b, span),
            Written::HostOnly(name) => {
                Err(host_only(format!("'{}'", name.symbol), name.span).into())
            }
        }
    }

    pub(super) fn both_values(
        &mut self,
        left: &ast::Expr,
        right: &ast::Expr,
    ) -> Checked<(Expr, Expr)> {
        let (left, right) = (self.value(left), self.value(right));
        self.both(left, right)
    }

    /// Lets a fault in each of two operands be seen in one run.
    pub(super) fn both(
        &mut self,
        left: Checked<Expr>,
        right: Checked<Expr>,
    ) -> Checked<(Expr, Expr)> {
        match (left, right) {
            (Err(first), Err(second)) => {
                self.report(first);
                Err(second)
            }
            (left, right) => Ok((left?, right?)),
        }
    }

    /// The operand is evaluated only if its size varies.
    fn size_of_operand(&mut self, operand: &ast::TypeOrExpr, span: Span) -> Checked<Expr> {
        let start = self.pending.len();
        let ty = self.type_of(operand)?;
        if ty.fixed_size().is_some() {
            self.pending.truncate(start);
        }
        self.size_of(&ty, span)
    }

    /// The `size_t` value of `sizeof (ty)`.
    pub fn size_of(&self, ty: &Type, span: Span) -> Checked<Expr> {
        if ty.size().is_none() {
            self.require_complete(ty, span)?;
        }
        Ok(match ty.size().unwrap_or(Size::Fixed(0)) {
            Size::Fixed(size) => Expr::integer(size.into(), Type::SIZE, span),
            Size::Variable(local) => Expr::local(local, Type::SIZE, span).loaded(),
        })
    }

    fn alignment_of(&mut self, operand: &ast::TypeOrExpr, span: Span) -> Checked<Expr> {
        let (ty, declared) = match operand {
            ast::TypeOrExpr::Type(ty) => (self.unevaluated_type(ty)?, None),
            ast::TypeOrExpr::Expr(expr) => {
                let expr = self.expr(expr)?;
                let declared = self.declared_alignment(&expr);
                (expr.ty, declared)
            }
        };
        self.size_of(ty.innermost_element(), span)?;
        Ok(Expr::integer(ty.alignment().max(declared.unwrap_or(1)).into(), Type::SIZE, span))
    }

    fn declared_alignment(&self, expr: &Expr) -> Option<u64> {
        match expr.kind {
            ExprKind::Variable(Variable::Local(id)) => Some(self.local(id).alignment),
            ExprKind::Variable(Variable::Global(name)) => Some(self.file.global(name)?.alignment),
            _ => None,
        }
    }

    fn unevaluated_type(&mut self, written: &ast::TypeName) -> Checked<Type> {
        let start = self.pending.len();
        let ty = self.type_name(written)?;
        self.pending.truncate(start);
        Ok(ty)
    }

    fn types_compatible(
        &mut self,
        a: &ast::TypeName,
        b: &ast::TypeName,
        span: Span,
    ) -> Checked<Expr> {
        let (a, b) = (self.unevaluated_type(a)?, self.unevaluated_type(b)?);
        let same = without_qualifiers(&a).is_compatible(&without_qualifiers(&b));
        Ok(Expr::integer(same.into(), Type::INT, span))
    }

    /// Only the chosen expression is checked: the others may name what the device lacks.
    fn generic(
        &mut self,
        controlling: &ast::TypeOrExpr,
        associations: &[ast::Association],
        span: Span,
    ) -> Checked<Expr> {
        let ty = match controlling {
            ast::TypeOrExpr::Type(ty) => self.unevaluated_type(ty)?,
            ast::TypeOrExpr::Expr(expr) => self.value(expr)?.ty,
        };
        let mut is_match =
            |written| self.unevaluated_type(written).is_ok_and(|it| it.is_compatible(&ty));
        let chosen = associations.iter().find(|it| it.ty.as_ref().is_some_and(&mut is_match));
        match chosen.or_else(|| associations.iter().find(|it| it.ty.is_none())) {
            Some(association) => self.expr(&association.value),
            None => {
                let message = format!("'_Generic' has no choice for the type '{ty}'");
                Err(codes::INVALID_OPERAND.at(span, message).into())
            }
        }
    }

    fn compound_literal(
        &mut self,
        ty: &ast::TypeName,
        list: &ast::InitializerList,
        span: Span,
    ) -> Checked<Expr> {
        let mut ty = self.type_name(ty)?;
        let initializer = self.initializer_list(&mut ty, list)?;
        super::initializer::check_bounds(&ty, &initializer)?;
        let local = self.synthetic_local("literal", ty.clone(), span);
        Ok(Expr::new(ExprKind::CompoundLiteral(local, Box::new(initializer)), ty, span))
    }

    fn next_variadic_argument(
        &mut self,
        list: &ast::Expr,
        ty: &ast::TypeName,
        span: Span,
    ) -> Checked<Expr> {
        let list = self.va_list(list)?;
        let ty = self.type_name(ty)?;
        self.require_complete(&ty, span)?;
        Ok(Expr::new(ExprKind::Builtin(Builtin::VaArg, vec![list]), ty.unqualified(), span))
    }
}
