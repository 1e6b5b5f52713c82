//! Expressions to values.

use crate::condition::without_round_trip;
use crate::context::{Lowering, Rvalue, placeholder};
use crate::place::Place;
use crate::types::{Shape, is_supported, memory_type, shape, value_type};
use ompcc_ir::Operand;
use ompcc_sema::hir::{Expr, ExprKind, LocalId, Node, Stmt, Update};
use ompcc_sema::types::Type;

impl Lowering<'_> {
    pub(crate) fn value(&mut self, expr: &Expr) -> Rvalue {
        let expr = without_round_trip(expr);
        self.at(expr.span, |lowering| match &expr.ty {
            ty if is_supported(ty) => lowering.fusing(Node::Expr(expr), |it| it.evaluate(expr)),
            ty => lowering.refuse_type(ty),
        })
    }

    pub(crate) fn scalar(&mut self, expr: &Expr) -> Operand {
        self.value(expr).scalar()
    }

    /// Evaluates `expr` for its side effects alone.
    pub(crate) fn effect(&mut self, expr: &Expr) {
        match &expr.kind {
            ExprKind::Convert(operand) if expr.ty.is_void() => self.effect(operand),
            ExprKind::Comma(first, second) => [first, second].iter().for_each(|it| self.effect(it)),
            ExprKind::Conditional { condition, then, otherwise } => {
                self.either(condition, [&**then, otherwise], Self::effect);
            }
            ExprKind::Logical(..) => self.either(expr, [(); 2], |_, ()| {}),
            // `(void)x` only marks a variable as used.
            ExprKind::Load(place)
                if place.as_variable().is_some() && !place.ty.qualifiers.is_volatile => {}
            _ => _ = self.value(expr),
        }
    }

    /// Stores the value of `expr`, which can overlap `place` only by being the same object.
    /// Nothing is written before the whole value is known.
    pub(crate) fn evaluate_into(&mut self, place: &Place, expr: &Expr) {
        if let ExprKind::Call(call) = &expr.kind
            && expr.ty.is_record()
            && place.is_ordinary()
        {
            self.at(expr.span, |lowering| lowering.call(call, &expr.ty, Some(place)));
        } else {
            let value = self.value(expr);
            self.store(place, value);
        }
    }

    fn evaluate(&mut self, expr: &Expr) -> Rvalue {
        let ty = &expr.ty;
        match &expr.kind {
            ExprKind::Integer(value) => Rvalue::Scalar(self.integer(value_type(ty), *value)),
            ExprKind::Float(value) => {
                Rvalue::Scalar(Operand::float(memory_type(ty), value.to_f64()))
            }
            ExprKind::Complex(real, imaginary) => {
                Rvalue::Complex(self.scalar(real), self.scalar(imaginary))
            }
            ExprKind::Load(place) => self.read(place),
            ExprKind::AddressOf(place) => Rvalue::Scalar(self.place(place).address),
            ExprKind::Convert(operand) => self.conversion(operand, ty),
            ExprKind::Unary(operator, operand) => {
                let operand = self.value(operand);
                self.unary(*operator, operand, ty)
            }
            ExprKind::Binary(operator, left, right) => {
                let (left, right) = (self.value(left), self.value(right));
                self.operate(*operator, left, right, ty)
            }
            ExprKind::Compare(comparison, left, right) => {
                let (first, second) = (self.value(left), self.value(right));
                Rvalue::Scalar(self.compare(*comparison, first, second, &left.ty))
            }
            ExprKind::Logical(operator, left, right) => self.logical(expr, *operator, left, right),
            ExprKind::Offset { pointer, index } => {
                let (base, index) = (self.scalar(pointer), self.scalar(index));
                Rvalue::Scalar(self.advance(base, index, &pointer.ty))
            }
            ExprKind::Difference(left, right) => Rvalue::Scalar(self.difference(left, right)),
            ExprKind::Assign { place, value } => self.assign(place, value),
            ExprKind::Update(update) => self.update(update),
            ExprKind::Conditional { condition, then, otherwise } => {
                self.conditional(condition, [then, otherwise], ty)
            }
            ExprKind::Comma(first, second) => {
                self.effect(first);
                self.value(second)
            }
            ExprKind::Let { local, value, body } => self.let_expression(*local, value, body),
            ExprKind::Statements(statements, value) => {
                self.statement_expression(statements, value.as_deref())
            }
            ExprKind::Call(call) => self.call(call, ty, None),
            ExprKind::Builtin(builtin, operands) => self.builtin(*builtin, operands, ty),
            ExprKind::Atomic(atomic) => self.atomic_builtin(atomic),
            ExprKind::Unsupported(what) => {
                self.refuse_feature(what);
                placeholder(ty)
            }
            ExprKind::Invalid => {
                self.refuse_feature("this expression");
                placeholder(ty)
            }
            ExprKind::Variable(_)
            | ExprKind::Function(_)
            | ExprKind::String(_)
            | ExprKind::Dereference(_)
            | ExprKind::Member { .. }
            | ExprKind::CompoundLiteral(..)
            | ExprKind::Temporary(_) => self.read(expr),
        }
    }

    pub(crate) fn refuse_type(&mut self, ty: &Type) -> Rvalue {
        self.refuse_feature(format_args!("a value of type '{ty}'"));
        placeholder(ty)
    }

    fn read(&mut self, place: &Expr) -> Rvalue {
        // Half of a complex value needs no trip through memory.
        if let ExprKind::Member { base, offset, .. } = &place.kind
            && let ExprKind::Temporary(whole) = &base.kind
            && whole.ty.is_complex()
            && let Rvalue::Complex(real, imaginary) = self.value(whole)
        {
            return Rvalue::Scalar(if *offset == 0 { real } else { imaginary });
        }
        let place = self.place(place);
        self.load(&place)
    }

    fn conversion(&mut self, operand: &Expr, to: &Type) -> Rvalue {
        if to.is_void() {
            self.effect(operand);
            return Rvalue::Void;
        }
        let value = self.value(operand);
        self.convert(value, &operand.ty, to)
    }

    fn assign(&mut self, target: &Expr, value: &Expr) -> Rvalue {
        if value.ty.is_record() && matches!(target.kind, ExprKind::Variable(_)) {
            let place = self.place(target);
            self.evaluate_into(&place, value);
            return Rvalue::Aggregate(place);
        }
        let value = self.value(value);
        let place = self.place(target);
        self.store(&place, value.clone());
        match value {
            Rvalue::Aggregate(_) => Rvalue::Aggregate(place),
            _ => self.as_stored(&place, value),
        }
    }

    /// The operand comes first: a call in it must not fall between the read and the write (C17 6.5.16.2).
    fn update(&mut self, update: &Update) -> Rvalue {
        let Update { operator, computation, .. } = update;
        if !is_supported(computation) {
            self.refuse_type(computation);
            return placeholder(&update.place.ty);
        }
        let operand = self.value(&update.operand);
        let place = self.place(&update.place);
        if place.ty.qualifiers.is_atomic {
            let order = crate::atomic::SEQUENTIAL;
            let change = self.atomic_operate(&place, *operator, operand, computation, order);
            return if update.yields_old_value { change.old } else { change.new };
        }
        let old = self.load(&place);
        let new = self.updated(old.clone(), &place.ty, *operator, operand, computation);
        self.store(&place, new.clone());
        if update.yields_old_value { old } else { self.as_stored(&place, new) }
    }

    fn let_expression(&mut self, local: LocalId, value: &Expr, body: &Expr) -> Rvalue {
        let place = self.declare(local);
        self.evaluate_into(&place, value);
        self.value(body)
    }

    fn statement_expression(&mut self, statements: &[Stmt], value: Option<&Expr>) -> Rvalue {
        self.fenced(|lowering| {
            let start = lowering.scopes.position();
            lowering.statement_sequence(statements);
            match value {
                // The value may lie in an array that is about to be freed.
                Some(value)
                    if shape(&value.ty) == Shape::Aggregate
                        && lowering.scopes.position() != start =>
                {
                    Rvalue::Aggregate(lowering.fresh_copy(value))
                }
                Some(value) => lowering.value(value),
                None => Rvalue::Void,
            }
        })
    }

    /// A new object that holds the value of `expr`.
    pub(crate) fn fresh_copy(&mut self, expr: &Expr) -> Place {
        let copy = self.allocate(None, &expr.ty);
        self.evaluate_into(&copy, expr);
        copy
    }
}
