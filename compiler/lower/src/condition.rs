//! Conditions and the operators that choose: `&&`, `||` and `?:`.

use crate::context::{Lowering, Rvalue};
use crate::types::{Shape, is_supported, shape};
use ompcc_ir::{BinaryOp, BlockId, Exit, Operand};
use ompcc_sema::hir::{Expr, ExprKind, LogicalOperator, UnaryOperator, Variable};
use ompcc_sema::types::Type;

impl Lowering<'_> {
    /// The value of a `_Bool` expression.
    pub(crate) fn condition(&mut self, condition: &Expr) -> Operand {
        self.scalar(condition)
    }

    /// Ends the current block by a `_Bool` expression, without computing what it need not.
    pub(crate) fn branch(&mut self, condition: &Expr, then: BlockId, otherwise: BlockId) {
        let condition = without_round_trip(condition);
        self.at(condition.span, |lowering| match &condition.kind {
            ExprKind::Unary(UnaryOperator::Not, operand) => {
                lowering.branch(operand, otherwise, then)
            }
            ExprKind::Logical(operator, left, right) => {
                let undecided = lowering.builder.new_block();
                match operator {
                    LogicalOperator::And => lowering.branch(left, undecided, otherwise),
                    LogicalOperator::Or => lowering.branch(left, then, undecided),
                }
                lowering.builder.switch_to(undecided);
                lowering.branch(right, then, otherwise);
            }
            _ => {
                let holds = lowering.condition(condition);
                lowering.branch_on(holds, then, otherwise);
            }
        });
    }

    pub(crate) fn branch_on(&mut self, condition: Operand, then: BlockId, otherwise: BlockId) {
        self.builder.exit(match condition.as_int() {
            None => Exit::Branch { condition, then, otherwise },
            Some(0) => Exit::Jump(otherwise),
            Some(_) => Exit::Jump(then),
        });
    }

    /// Runs the first arm if `condition` holds, and else the second.
    pub(crate) fn either<T>(
        &mut self,
        condition: &Expr,
        arms: [T; 2],
        lower: impl Fn(&mut Self, T),
    ) {
        let [then, otherwise, after] = [(); 3].map(|()| self.builder.new_block());
        self.branch(condition, then, otherwise);
        for (block, arm) in [then, otherwise].into_iter().zip(arms) {
            self.builder.switch_to(block);
            lower(self, arm);
            self.builder.exit(Exit::Jump(after));
        }
        self.builder.switch_to(after);
    }

    pub(crate) fn logical(
        &mut self,
        whole: &Expr,
        operator: LogicalOperator,
        left: &Expr,
        right: &Expr,
    ) -> Rvalue {
        if self.is_harmless(right, left) {
            let (left, right) = (self.condition(left), self.condition(right));
            let op = if operator == LogicalOperator::And { BinaryOp::And } else { BinaryOp::Or };
            return Rvalue::Scalar(self.binary(op, left, right));
        }
        let result = self.allocate(None, &Type::BOOL);
        self.either(whole, [true, false], |lowering, holds| {
            lowering.store(&result, Rvalue::Scalar(Operand::bool(holds)));
        });
        self.load(&result)
    }

    pub(crate) fn conditional(&mut self, condition: &Expr, arms: [&Expr; 2], ty: &Type) -> Rvalue {
        match shape(ty) {
            Shape::Void => {
                self.either(condition, arms, Self::effect);
                Rvalue::Void
            }
            Shape::Scalar(_) if arms.iter().all(|arm| self.is_harmless(arm, condition)) => {
                let condition = self.condition(condition);
                let [then, otherwise] = arms.map(|arm| self.scalar(arm));
                Rvalue::Scalar(self.select(condition, then, otherwise))
            }
            Shape::Scalar(_) | Shape::Complex(_) | Shape::Aggregate => {
                let result = self.allocate(None, ty);
                self.either(condition, arms, |lowering, arm| lowering.evaluate_into(&result, arm));
                self.load(&result)
            }
        }
    }

    /// Whether `expr` is cheap, and can neither fault nor race if it is evaluated needlessly
    /// after `guard`.
    fn is_harmless(&self, expr: &Expr, guard: &Expr) -> bool {
        match &expr.kind {
            _ if !is_supported(&expr.ty) || expr.ty.is_complex() => false,
            ExprKind::Integer(_) | ExprKind::Float(_) => true,
            ExprKind::Convert(operand) | ExprKind::Unary(_, operand) => {
                self.is_harmless(operand, guard)
            }
            ExprKind::Compare(_, left, right) => {
                [left, right].iter().all(|it| self.is_harmless(it, guard))
            }
            ExprKind::AddressOf(place) => matches!(place.kind, ExprKind::String(_)),
            ExprKind::Load(place) => {
                let qualifiers = place.ty.qualifiers;
                let is_safe =
                    |variable| self.scopes.is_private(variable) || compares(guard, variable);
                !qualifiers.is_volatile
                    && !qualifiers.is_atomic
                    && place.as_variable().is_some_and(is_safe)
            }
            _ => false,
        }
    }
}

fn compares(guard: &Expr, variable: Variable) -> bool {
    let ExprKind::Compare(_, left, right) = &without_round_trip(guard).kind else { return false };
    [left, right].iter().any(|operand| operand.as_variable() == Some(variable))
}

/// `(_Bool)(int)b` is `b`.
pub(crate) fn without_round_trip(expr: &Expr) -> &Expr {
    let mut inner = expr;
    while let ExprKind::Convert(operand) = &inner.kind
        && expr.ty.is_bool()
        && operand.ty.is_integer()
    {
        if operand.ty.is_bool() {
            return without_round_trip(operand);
        }
        inner = operand;
    }
    expr
}
