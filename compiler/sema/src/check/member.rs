//! Parts of objects: members, elements and the halves of a complex number.

use super::conversion::{require, within};
use super::{Checked, Checker};
use crate::codes;
use crate::hir::{Expr, ExprKind};
use crate::types::{BitField, Field, Type, TypeKind};
use ompcc_source::{Diagnostic, Span, Symbol};
use ompcc_syntax::ast;

impl Checker<'_> {
    pub(super) fn member_access(
        &mut self,
        base: &ast::Expr,
        name: ast::Name,
        through_pointer: bool,
        span: Span,
    ) -> Checked<Expr> {
        let mut base = self.expr(base)?;
        let repair = |base: &Expr, right: &str| {
            let message = format!("'{}' needs '{right}' to reach '{}'", base.ty, name.symbol);
            codes::INVALID_OPERAND.at(span, message).help(format!("use '{right}' here"))
        };
        if through_pointer {
            if base.ty.is_record() {
                return Err(repair(&base, ".").into());
            }
            base = require(self.load(base)?, Type::is_pointer, "a pointer")?.dereferenced();
        } else if base.ty.pointee().is_some_and(Type::is_record) {
            return Err(repair(&base, "->").into());
        }
        self.member(base, name.symbol, name.span)
    }

    /// `base.name`, where `span` is the name's.
    pub fn member(&mut self, base: Expr, name: Symbol, span: Span) -> Checked<Expr> {
        let base = require(base, Type::is_record, "a struct or a union")?;
        self.require_complete(&base.ty, base.span)?;
        let mut ty = base.ty.clone();
        let (mut offset, mut bits) = (0, None);
        for index in member_path(&base.ty, name).ok_or_else(|| no_member(&base.ty, name, span))? {
            let field = &ty.fields()[index];
            (offset, bits) = (offset + field.offset, field.bits);
            ty = field.ty.clone().qualified(ty.qualifiers);
        }
        let member = part_of(base, Some(name), offset, bits, self.complete(&ty));
        Ok(Expr { span: member.span.to(span), ..member })
    }

    pub(super) fn index(
        &mut self,
        base: &ast::Expr,
        index: &ast::Expr,
        span: Span,
    ) -> Checked<Expr> {
        let (base, index) = self.both_values(base, index)?;
        self.element(base, index, span)
    }

    /// `base[index]`, from two values.
    pub fn element(&mut self, base: Expr, index: Expr, span: Span) -> Checked<Expr> {
        if let TypeKind::Vector(vector) = &base.ty.kind {
            let pointer = vector.element.clone().pointer_to();
            let place = if let ExprKind::Load(place) = base.kind { *place } else { as_place(base) };
            return self.element(place.address().converted(&pointer), index, span);
        }
        let (base, index) = if index.ty.is_pointer() { (index, base) } else { (base, index) };
        let base = require(base, Type::is_pointer, "an array or a pointer")?;
        let index = require(index, Type::is_integer, "an integer index")?;
        Ok(self.binary(ast::BinaryOp::Add, base, index, span)?.dereferenced())
    }

    pub(super) fn offset_of(
        &mut self,
        ty: &ast::TypeName,
        path: &[ast::Designator],
        span: Span,
    ) -> Checked<Expr> {
        let mut place = Expr::integer(0, self.type_name(ty)?.pointer_to(), span).dereferenced();
        for step in path {
            place = match step {
                ast::Designator::Member(name) => self.member(place, name.symbol, name.span)?,
                ast::Designator::Index(index) | ast::Designator::Range(index, _) => {
                    let (array, index) = (self.load(place)?, self.value(index)?);
                    self.element(array, index, span)?
                }
            };
        }
        Ok(place.address().converted(&Type::SIZE))
    }

    /// `__real__` and `__imag__`, which GNU C also allows on real numbers.
    pub(super) fn complex_part(&mut self, operand: Expr, is_imaginary: bool) -> Checked<Expr> {
        let operand = require(operand, Type::is_arithmetic, "a number")?;
        let TypeKind::Complex(format) = operand.ty.kind else {
            if !is_imaginary {
                return Ok(operand);
            }
            let value = self.load(operand)?;
            let zero = Expr::integer(0, Type::INT, value.span).converted(&value.ty);
            self.keep_side_effects(value);
            return Ok(zero);
        };
        match operand.kind {
            ExprKind::Complex(real, imaginary) if real.is_constant() && imaginary.is_constant() => {
                Ok(if is_imaginary { *imaginary } else { *real })
            }
            _ => {
                let ty = Type::float(format)
                    .in_family(operand.ty.family)
                    .qualified(operand.ty.qualifiers);
                Ok(part_of(operand, None, if is_imaginary { format.size() } else { 0 }, None, ty))
            }
        }
    }
}

pub(super) fn part_of(
    base: Expr,
    name: Option<Symbol>,
    offset: u64,
    bits: Option<BitField>,
    mut ty: Type,
) -> Expr {
    let alignment = (base.ty.alignment() | offset).isolate_lowest_one();
    if base.ty.qualifiers.is_atomic && !ty.is_scalar() {
        ty.qualifiers.is_atomic = false;
    }
    let ty = if bits.is_some() { ty } else { within(ty, alignment) };
    as_place(base).wrapped(|base| ExprKind::Member { base, name, offset, bits }, ty)
}

pub(super) fn as_place(expr: Expr) -> Expr {
    let ty = expr.ty.clone();
    if expr.is_place() { expr } else { expr.wrapped(ExprKind::Temporary, ty) }
}

/// The index of the field to take at each level, through anonymous members, to reach `name`.
pub(super) fn member_path(record: &Type, name: Symbol) -> Option<Vec<usize>> {
    record.fields().iter().enumerate().find_map(|(index, field)| {
        let rest = match field.name {
            Some(own) => (own == name).then(Vec::new)?,
            None => member_path(&field.ty, name)?,
        };
        Some([index].into_iter().chain(rest).collect())
    })
}

pub(super) fn no_member(record: &Type, name: Symbol, span: Span) -> Diagnostic {
    codes::UNKNOWN_MEMBER
        .at(span, format!("'{}' has no member '{name}'", record.unqualified()))
        .suggest(name.as_str(), member_names(record))
}

fn member_names(record: &Type) -> Vec<&'static str> {
    let names =
        |field: &Field| field.name.map_or_else(|| member_names(&field.ty), |it| vec![it.as_str()]);
    record.fields().iter().flat_map(names).collect()
}
