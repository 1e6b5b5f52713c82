//! GNU vectors. A GPU's thread has no vector unit, so each operation is spelled out lane by lane.

use super::member::{as_place, part_of};
use super::{Checked, Checker, host_only};
use crate::codes;
use crate::hir::{Expr, ExprKind, Initializer, Part, UnaryOperator};
use crate::types::{Array, IntegerKind, Type, TypeKind};
use ompcc_source::Span;
use ompcc_syntax::ast::BinaryOp;
use std::sync::Arc;

const MOST_LANES: u64 = 256;

impl Checker<'_> {
    /// One of the operands may be a number, which stands in every lane.
    pub(super) fn vector_binary(
        &mut self,
        operator: BinaryOp,
        left: Expr,
        right: Expr,
        span: Span,
    ) -> Checked<Expr> {
        use BinaryOp::*;
        let ty = if left.ty.is_vector() { left.ty.clone() } else { right.ty.clone() };
        let pairs = self.lanes(left, &ty)?.into_iter().zip(self.lanes(right, &ty)?);
        let results = pairs.map(|(left, right)| self.binary(operator, left, right, span));
        let results = results.collect::<Checked<Vec<_>>>()?;
        if !matches!(operator, Less | LessEqual | Greater | GreaterEqual | Equal | NotEqual) {
            return Ok(self.vector_of(results, ty, span));
        }
        let masks = results.into_iter().map(|truth| Expr::unary(UnaryOperator::Negate, truth));
        Ok(self.vector_of(masks.collect(), mask_type(&ty), span))
    }

    pub(super) fn vector_unary(
        &mut self,
        value: Expr,
        apply: impl Fn(Expr) -> Checked<Expr>,
    ) -> Checked<Expr> {
        let (ty, span) = (value.ty.clone(), value.span);
        let results = self.lanes(value, &ty)?.into_iter().map(apply).collect::<Checked<_>>()?;
        Ok(self.vector_of(results, ty, span))
    }

    /// `place operator= operand`, `++` and `--`.
    pub(super) fn vector_update(
        &mut self,
        place: Expr,
        operator: BinaryOp,
        operand: Expr,
        yields_old_value: bool,
    ) -> Checked<Expr> {
        let (span, operand) = (place.span, self.once(operand));
        let place = self.once(place.address()).dereferenced();
        let old = self.once(place.clone().loaded());
        let new =
            Expr::assignment(place, self.vector_binary(operator, old.clone(), operand, span)?);
        Ok(if yields_old_value { new.followed_by(old) } else { new })
    }

    /// Evaluates `value` once, and gives each lane of it as a vector of type `ty` has them.
    fn lanes(&mut self, value: Expr, ty: &Type) -> Checked<Vec<Expr>> {
        let (element, size) = lane_type(ty);
        let count = ty.fixed_size().unwrap_or(0) / size;
        if count > MOST_LANES {
            return Err(
                host_only(format!("a vector of over {MOST_LANES} lanes"), value.span).into()
            );
        }
        let value = self
            .convert_as_assigned(value.clone(), if value.ty.is_vector() { ty } else { element })?;
        let value = self.once(value);
        let lane = |index| match &value.kind {
            ExprKind::Load(whole) if whole.ty.is_vector() => {
                part_of((**whole).clone(), None, index * size, None, element.clone()).loaded()
            }
            _ => value.clone(),
        };
        Ok((0..count).map(lane).collect())
    }

    fn vector_of(&mut self, lanes: Vec<Expr>, ty: Type, span: Span) -> Expr {
        let (element, size) = lane_type(&ty);
        let part = |(lane, index): (Expr, u64)| Part {
            offset: index * size,
            bits: None,
            value: lane.converted(element),
        };
        let parts = Initializer::Parts(lanes.into_iter().zip(0..).map(part).collect());
        let local = self.synthetic_local("vector", ty.clone(), span);
        Expr::new(ExprKind::CompoundLiteral(local, Box::new(parts)), ty, span).loaded()
    }
}

/// A cast to or from a vector keeps the bits.
pub(super) fn reinterpreted(value: Expr, ty: &Type) -> Checked<Expr> {
    let is_bits = |ty: &Type| ty.is_vector() || ty.is_integer();
    if !is_bits(&value.ty) || !is_bits(ty) || value.ty.fixed_size() != ty.fixed_size() {
        let message = format!("cannot convert '{}' to '{}'", value.ty, ty.unqualified());
        return Err(codes::INVALID_CONVERSION.at(value.span, message).into());
    }
    Ok(as_place(value).address().converted(&ty.clone().pointer_to()).dereferenced().loaded())
}

/// Whether both are vectors whose lanes are integers of one size, which mix without a cast.
pub(super) fn are_alike(a: &Type, b: &Type) -> bool {
    [a, b].iter().all(|ty| ty.is_vector() && lane_type(ty).0.is_integer())
        && lane_type(a).1 == lane_type(b).1
}

/// With its size.
fn lane_type(ty: &Type) -> (&Type, u64) {
    let TypeKind::Vector(vector) = &ty.kind else { unreachable!("only a vector has lanes") };
    (&vector.element, vector.element.fixed_size().unwrap_or(1))
}

/// What a comparison gives: signed integers as wide as the lanes.
fn mask_type(ty: &Type) -> Type {
    let TypeKind::Vector(vector) = &ty.kind else { unreachable!("only a vector has lanes") };
    let element = IntegerKind::with_size(lane_type(ty).1, true).map_or(Type::LONG, Type::integer);
    ty.with_kind(TypeKind::Vector(Arc::new(Array { element, length: vector.length })))
}
