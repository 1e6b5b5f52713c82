//! Lets threads share a loop whose bounds depend on an outer counter: they share the smallest
//! rectangle around the iterations, and skip the points outside.

use super::canonical::{Canonical, Nest};
use super::{Item, Private, build, sharing};
use crate::check::Checker;
use crate::hir::BinaryOperator::{Add, Multiply, Subtract};
use crate::hir::{Comparison, Expr, ExprKind, Stmt, StmtKind, UnaryOperator, Uses};

impl Checker<'_> {
    /// Adds the nest's first remaining loop to its rectangle, if that loop's length is linear in one
    /// outer counter. Returns the statements that find the rectangle's width.
    pub(super) fn square_off(&mut self, nest: &mut Nest) -> Option<Vec<Stmt>> {
        let Stmt { kind: StmtKind::For(header), span } = build::unbraced(&nest.body) else {
            return None;
        };
        let inner = self.canonical(header, *span).ok()?;
        let mut outers = nest.loops.iter().filter(|outer| inner.uses(&outer.counter));
        let outer = outers.next().filter(|_| outers.next().is_none())?;
        let is_linear =
            [&inner.start, &inner.bound].iter().all(|end| is_linear(end, &outer.counter));
        if !is_linear || mentions(&inner.step, &outer.counter) || !inner.bound.ty.is_signed() {
            return None;
        }
        let [width, column] = ["width", "column"]
            .map(|name| self.synthetic_item(name, inner.trip_count.ty.clone(), *span));
        let before = measure(&width, outer, &inner.trip_count);
        let exists = Expr::compare(Comparison::Less, column.value(), inner.trip_count.clone());
        let counter = build::assign(inner.counter.place(), inner.value_at(column.value()));
        nest.body =
            build::if_then(exists, build::prefixed(vec![counter], header.body.clone()), None);
        nest.loops.push(Canonical::counting(column, width.value()));
        Some(before)
    }
}

/// A linear length is greatest in the outer loop's first iteration or in its last.
fn measure(width: &Item, outer: &Canonical, length: &Expr) -> Vec<Stmt> {
    let last =
        build::arithmetic(Subtract, outer.trip_count.clone(), build::number(1, &outer.trip_count));
    let is_wider = Expr::compare(Comparison::Greater, length.clone(), width.value());
    let stmts = vec![
        build::assign(outer.counter.place(), outer.start.clone()),
        build::assign(width.place(), length.clone()),
        build::assign(outer.counter.place(), outer.value_at(last)),
        build::assign(width.place(), Expr::conditional(is_wider, length.clone(), width.value())),
    ];
    let counter = vec![Private::of(outer.counter.clone())];
    vec![width.declaration(None), sharing::privatised(counter, build::block(stmts, width.span))]
}

/// Only signed arithmetic counts, since it cannot wrap.
fn is_linear(expr: &Expr, counter: &Item) -> bool {
    if !mentions(expr, counter) {
        return true;
    }
    expr.ty.is_signed()
        && match &expr.kind {
            ExprKind::Load(place) => place.kind == ExprKind::Variable(counter.variable),
            ExprKind::Convert(operand) => {
                operand.ty.fixed_size() <= expr.ty.fixed_size() && is_linear(operand, counter)
            }
            ExprKind::Unary(UnaryOperator::Negate, operand) => is_linear(operand, counter),
            ExprKind::Binary(Multiply, left, right)
                if mentions(left, counter) && mentions(right, counter) =>
            {
                false
            }
            ExprKind::Binary(Add | Subtract | Multiply, left, right) => {
                is_linear(left, counter) && is_linear(right, counter)
            }
            _ => false,
        }
}

fn mentions(expr: &Expr, counter: &Item) -> bool {
    Uses::of_expr(expr).variables.contains_key(&counter.variable)
}
