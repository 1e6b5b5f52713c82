//! From places to values, and from one type to another (C17 6.3).

use super::{Checked, Checker, vector};
use crate::codes;
use crate::hir::{Expr, ExprKind, Initializer, Part, Variable};
use crate::types::{IntegerKind, Type, TypeKind};
use ompcc_source::Span;
use ompcc_syntax::ast;

impl Checker<'_> {
    /// Reads a place, or takes the address of an array or a function. A value stays as it is.
    pub fn load(&mut self, expr: Expr) -> Checked<Expr> {
        if !expr.is_place() {
            return Ok(expr);
        }
        if let Some(constant) = self.constant_in(&expr) {
            return Ok(Expr { span: expr.span, ..constant });
        }
        Ok(match &expr.ty.kind {
            TypeKind::Array(array) => {
                let element = within(array.element.clone(), expr.ty.alignment());
                expr.address_as(element.pointer_to())
            }
            TypeKind::Function(_) => match expr.kind {
                ExprKind::Dereference(pointer) => *pointer,
                _ => expr.address(),
            },
            TypeKind::Void => expr.address().converted(&Type::VOID),
            _ => {
                self.require_complete(&expr.ty, expr.span)?;
                let ty = self.value_type(&expr);
                expr.loaded().converted(&ty)
            }
        })
    }

    /// The type in which a place's value takes part in arithmetic. A bit-field is promoted by its
    /// width, whatever type it was declared with (C17 6.3.1.1).
    pub(super) fn value_type(&self, place: &Expr) -> Type {
        let mut ty = place.ty.unqualified();
        match (place.bit_field(), ty.as_integer()) {
            (Some(bits), Some(kind)) if kind.size() >= 4 && bits.width <= 32 => {
                let fits = bits.width < 32 || kind.is_signed();
                ty = Type::integer(if fits { IntegerKind::Int } else { IntegerKind::UnsignedInt });
            }
            (Some(bits), Some(kind)) if (33..kind.width()).contains(&bits.width.into()) => {
                ty.precision = (!self.file.dialect.is_clang).then_some(bits.width);
            }
            _ => {}
        }
        ty
    }

    /// What a place holds, if that is known and cannot change.
    fn constant_in(&self, place: &Expr) -> Option<Expr> {
        match &place.kind {
            ExprKind::Variable(_) if !place.ty.qualifiers.is_const => None,
            ExprKind::Variable(Variable::Local(id)) => self.constants.get(id).cloned(),
            ExprKind::Variable(Variable::Global(name)) => self.file.global(*name)?.constant.clone(),
            ExprKind::Dereference(pointer) => character_at(pointer),
            _ => None,
        }
    }

    /// Like gcc 12, lets any pointer become another, or an integer.
    pub fn convert_as_assigned(&self, value: Expr, ty: &Type) -> Checked<Expr> {
        if converts(&value.ty, ty) {
            return Ok(value.converted(ty));
        }
        if vector::are_alike(&value.ty, ty) {
            return vector::reinterpreted(value, ty);
        }
        if ty.size().is_none() {
            self.require_complete(ty, value.span)?;
        }
        let message = format!("cannot convert '{}' to '{}'", value.ty, ty.unqualified());
        Err(codes::INVALID_CONVERSION.at(value.span, message).into())
    }

    pub(super) fn cast(&mut self, operand: &ast::Expr, ty: &Type, span: Span) -> Checked<Expr> {
        let value = self.value(operand)?;
        if ty.is_void() {
            return Ok(value.converted(ty));
        }
        if (ty.is_vector() || value.ty.is_vector()) && !converts(&value.ty, ty) {
            return vector::reinterpreted(value, ty);
        }
        let is_union = ty.as_record().is_some_and(|record| record.is_union);
        if is_union && ty.fields().iter().any(|field| field.ty.matches_unqualified(&value.ty)) {
            let local = self.synthetic_local("literal", ty.clone(), span);
            let parts = Initializer::Parts(vec![Part { offset: 0, bits: None, value }]);
            return Ok(Expr::new(
                ExprKind::CompoundLiteral(local, Box::new(parts)),
                ty.clone(),
                span,
            )
            .loaded());
        }
        self.convert_as_assigned(value, ty)
    }
}

fn converts(from: &Type, to: &Type) -> bool {
    let is_address_like = |ty: &Type| ty.is_pointer() || ty.is_integer();
    from.is_arithmetic() && to.is_arithmetic()
        || is_address_like(from) && is_address_like(to)
        || !to.is_void() && from.matches_unqualified(to)
}

/// The value of `"text"[index]`, given the address.
fn character_at(pointer: &Expr) -> Option<Expr> {
    let ExprKind::Offset { pointer: start, index } = &pointer.kind else { return None };
    let ExprKind::AddressOf(place) = &start.kind else { return None };
    let ExprKind::String(bytes) = &place.kind else { return None };
    let byte = bytes.get(usize::try_from(index.as_integer()?).ok()?)?;
    (pointer.ty.pointee() == Some(&Type::CHAR))
        .then(|| Expr::integer((*byte).into(), Type::CHAR, pointer.span))
}

/// The type of part of an object, when its address is known only to be a multiple of `alignment`.
pub(super) fn within(ty: Type, alignment: u64) -> Type {
    if alignment < ty.alignment() { ty.aligned_to(alignment) } else { ty }
}

pub(super) fn promoted(value: Expr) -> Expr {
    match value.ty.as_integer() {
        Some(kind) => value.converted(&Type::integer(kind.promoted())),
        None => value,
    }
}

pub(super) fn truth(value: Expr) -> Checked<Expr> {
    Ok(require(value, Type::is_scalar, "a number or a pointer")?.converted(&Type::BOOL))
}

pub(super) fn require(value: Expr, accepts: impl Fn(&Type) -> bool, wanted: &str) -> Checked<Expr> {
    if accepts(&value.ty) {
        return Ok(value);
    }
    let message = format!("expected {wanted}, but this has type '{}'", value.ty);
    Err(codes::INVALID_OPERAND.at(value.span, message).into())
}
