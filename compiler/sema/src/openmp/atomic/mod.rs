//! `atomic`: its statement becomes one indivisible access, after statements that compute the
//! operands and before those that capture the results.

mod form;

use super::codes::BAD_ATOMIC;
use super::{Atomic, Change, Construct, Item, Ordering, Site, build, simple};
use crate::check::{Checked, Checker};
use crate::hir::{Comparison, Expr, ExprKind, MemoryOrder, Stmt};
use crate::types::Type;
use form::{Form, Moment, Rewrite};
use ompcc_source::Diagnostic;
use ompcc_syntax::ast::{self, ClauseKind, Directive};

/// An atomic construct that is being built.
struct Access<'a> {
    written: &'a ast::Expr,
    old: Item,
    /// The declarations of `old` and of the operands.
    stmts: Vec<Stmt>,
    /// Each operand with the local that holds it.
    operands: Vec<(&'a ast::Expr, Expr)>,
}

/// A change, with the same in terms of the old value.
struct Effect {
    change: Change,
    new_value: Expr,
    condition: Option<Expr>,
}

impl Checker<'_> {
    pub(super) fn atomic_construct(&mut self, Site { directive, body }: Site) -> Checked<Stmt> {
        let form = body.and_then(|body| form_of(directive, body));
        let form = form.ok_or_else(|| malformed(directive, body))?;
        let place = self.expr(form.place)?;
        if !place.is_place() || !place.ty.is_scalar() {
            return Err(BAD_ATOMIC
                .at(place.span, "'atomic' needs an object of a scalar type")
                .into());
        }
        let old = self.synthetic_item("old", place.ty.unqualified(), place.span);
        let mut access = Access {
            written: form.place,
            stmts: vec![old.declaration(None)],
            old,
            operands: vec![],
        };
        let effect = self.effect(&form, &mut access)?;
        if effect.change != Change::Nothing {
            self.assign(place.clone(), effect.new_value.clone(), place.span)?;
        }
        let results = self.results(&form, &access.old, &effect)?;
        let ordering = self.atomic_ordering(directive);
        let old = access.old.local().expect("it was declared here");
        access.stmts.push(
            Construct::Atomic(Atomic { place, old, change: effect.change, ordering })
                .at(directive.span),
        );
        access.stmts.extend(results);
        Ok(build::block(access.stmts, directive.span))
    }

    fn effect<'a>(&mut self, form: &Form<'a>, access: &mut Access<'a>) -> Checked<Effect> {
        let old = access.old.value();
        let (ty, span) = (old.ty.clone(), old.span);
        let (change, new_value, condition) = match form.change {
            Rewrite::Nothing => (Change::Nothing, old, None),
            Rewrite::Operate(operator, operand) => {
                let operand = operand.map_or(Ok(Expr::integer(1, Type::INT, span)), |it| {
                    self.held_operand(it, access)
                })?;
                let result = self.binary(operator, old, operand, span)?;
                let new_value = self.convert_as_assigned(result.clone(), &ty)?;
                (
                    operation(result, &access.old).unwrap_or(Change::Compute(new_value.clone())),
                    new_value,
                    None,
                )
            }
            Rewrite::Assign(value) => {
                let new_value = self.in_terms_of_old(value, access)?;
                let new_value = self.convert_as_assigned(new_value, &ty)?;
                let change = match form.capture {
                    _ if form::mentions(value, form.place) => Change::Compute,
                    Some(_) => Change::Exchange,
                    None => Change::Write,
                };
                (change(new_value.clone()), new_value, None)
            }
            Rewrite::Conditional { condition, value } => {
                let condition = self.in_terms_of_old(condition, access)?.converted(&Type::BOOL);
                let value = self.in_terms_of_old(value, access)?;
                let value = self.convert_as_assigned(value, &ty)?;
                let new_value = Expr::conditional(condition.clone(), value.clone(), old);
                let change = comparison(&condition, value, &access.old)
                    .unwrap_or(Change::Compute(new_value.clone()));
                (change, new_value, Some(condition))
            }
        };
        Ok(Effect { change, new_value, condition })
    }

    /// The expression with the old value for the place, and with all else evaluated beforehand.
    fn in_terms_of_old<'a>(
        &mut self,
        expr: &'a ast::Expr,
        access: &mut Access<'a>,
    ) -> Checked<Expr> {
        if form::is_same(expr, access.written) {
            return Ok(access.old.value());
        }
        match &expr.kind {
            _ if !form::mentions(expr, access.written) => self.held_operand(expr, access),
            ast::ExprKind::Binary(operator, left, right) => {
                let (left, right) =
                    (self.in_terms_of_old(left, access)?, self.in_terms_of_old(right, access)?);
                self.binary(*operator, left, right, expr.span)
            }
            _ => Err(BAD_ATOMIC
                .at(expr.span, "this use of the atomic variable is not one that 'atomic' allows")
                .into()),
        }
    }

    fn held_operand<'a>(&mut self, expr: &'a ast::Expr, access: &mut Access<'a>) -> Checked<Expr> {
        if let Some((_, held)) =
            access.operands.iter().find(|(known, _)| form::is_same(known, expr))
        {
            return Ok(held.clone());
        }
        let mut value = self.value(expr)?;
        if value.ty.is_scalar() && value.as_integer().is_none() && value.as_float().is_none() {
            let local = self.synthetic_item("operand", value.ty.clone(), expr.span);
            access.stmts.push(local.declaration(Some(value)));
            value = local.value();
        }
        access.operands.push((expr, value.clone()));
        Ok(value)
    }

    fn results(&mut self, form: &Form, old: &Item, effect: &Effect) -> Checked<Vec<Stmt>> {
        let mut store = |target: &ast::Expr, value: Expr| -> Checked<Stmt> {
            let place = self.expr(target)?;
            Ok(build::evaluate(self.assign(place, value, target.span)?))
        };
        let mut stmts = vec![];
        if let (Some(target), Some(condition)) = (form.outcome, &effect.condition) {
            stmts.push(store(target, condition.clone())?);
        }
        if let Some((target, moment)) = form.capture {
            let copy = store(
                target,
                if moment == Moment::After { effect.new_value.clone() } else { old.value() },
            )?;
            stmts.push(match effect.condition.clone().filter(|_| moment == Moment::OnFailure) {
                Some(condition) => build::if_then(condition, build::nothing(copy.span), Some(copy)),
                None => copy,
            });
        }
        Ok(stmts)
    }

    fn atomic_ordering(&self, directive: &Directive) -> Ordering {
        use MemoryOrder::*;
        let required =
            self.file.openmp.atomic_order.and_then(|order| simple::order_named(order.as_str()));
        let on_failure = directive
            .clause(ClauseKind::Fail)
            .and_then(|fail| simple::order_named(fail.keywords().next()?.as_str()));
        let order = match simple::written_order(directive).or(required).unwrap_or(Relaxed) {
            _ if on_failure.is_some_and(|order| order != Relaxed) => SequentiallyConsistent,
            order => order,
        };
        Ordering { order, scope: self.memory_scope(directive) }
    }
}

fn form_of<'a>(directive: &Directive, body: &'a ast::Stmt) -> Option<Form<'a>> {
    let has = |kind| directive.clause(kind).is_some();
    let form = match () {
        _ if has(ClauseKind::Read) => return form::read(body),
        _ if has(ClauseKind::Write) => return form::write(body),
        _ if has(ClauseKind::Capture) => form::capture(body)?,
        _ => form::update(body).filter(|form| form.capture.is_none())?,
    };
    let is_allowed = match form.change {
        Rewrite::Conditional { .. } => has(ClauseKind::Compare),
        Rewrite::Assign(value) => form.capture.is_some() || form::mentions(value, form.place),
        Rewrite::Nothing | Rewrite::Operate(..) => true,
    };
    is_allowed.then_some(form)
}

fn malformed(directive: &Directive, body: Option<&ast::Stmt>) -> Diagnostic {
    let has = |kind| directive.clause(kind).is_some();
    let (name, example) = match () {
        _ if has(ClauseKind::Read) => ("atomic read", "v = x;"),
        _ if has(ClauseKind::Write) => ("atomic write", "x = value;"),
        _ if has(ClauseKind::Compare) => ("atomic compare", "if (x < value) { x = value; }"),
        _ if has(ClauseKind::Capture) => ("atomic capture", "v = x++;"),
        _ => ("atomic", "x += value;"),
    };
    let span = body.map_or(directive.span, |body| body.span);
    BAD_ATOMIC.at(span, format!("'{name}' needs a statement such as '{example}'"))
}

/// `old op operand` in a real type, for which the hardware may have an instruction.
fn operation(result: Expr, old: &Item) -> Option<Change> {
    match result.kind {
        ExprKind::Binary(operator, left, operand)
            if result.ty.is_real() && left.as_variable() == Some(old.variable) =>
        {
            Some(Change::Operate(operator, *operand))
        }
        _ => None,
    }
}

/// `if (condition) x = value` as a minimum, a maximum or an exchange, where it is one.
fn comparison(condition: &Expr, value: Expr, old: &Item) -> Option<Change> {
    let ExprKind::Compare(comparison, left, right) = &condition.without_conversions().kind else {
        return None;
    };
    let is_old_first = **left == old.value();
    let other = if is_old_first { right } else { (**right == old.value()).then_some(left)? };
    if !(old.ty.is_integer() || old.ty.is_pointer())
        || crate::hir::Uses::of_expr(&value).variables.contains_key(&old.variable)
    {
        return None;
    }
    match comparison {
        Comparison::Equal if other.as_variable() != Some(old.variable) => {
            Some(Change::CompareExchange { expected: (**other).clone(), desired: value })
        }
        Comparison::Less | Comparison::Greater
            if old.ty.is_integer() && other.kind == value.kind =>
        {
            let is_max = (*comparison == Comparison::Less) == is_old_first;
            Some(if is_max { Change::Max(value) } else { Change::Min(value) })
        }
        _ => None,
    }
}
