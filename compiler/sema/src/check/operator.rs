//! The unary, binary, assignment and conditional operators (C17 6.5).

use super::conversion::{require, truth};
use super::wide_bit_field::{self, wrapped};
use super::{Checked, Checker, Fault};
use crate::codes;
use crate::hir::{
    BinaryOperator, Comparison, Expr, ExprKind, LogicalOperator, UnaryOperator, Update,
};
use crate::types::Type;
use ompcc_source::Span;
use ompcc_syntax::ast::{self, BinaryOp, UnaryOp};

enum Operation {
    Arithmetic(BinaryOperator),
    Compare(Comparison),
    Logical(LogicalOperator),
}

impl Checker<'_> {
    pub(super) fn unary(
        &mut self,
        operator: UnaryOp,
        operand: &ast::Expr,
        span: Span,
    ) -> Checked<Expr> {
        let operand = self.expr(operand)?;
        let one = Expr::integer(1, Type::INT, span);
        match operator {
            UnaryOp::AddressOf => address_of(operand),
            UnaryOp::Dereference => {
                Ok(require(self.load(operand)?, Type::is_pointer, "a pointer")?.dereferenced())
            }
            UnaryOp::PreIncrement => self.update(operand, BinaryOp::Add, one, false, span),
            UnaryOp::PreDecrement => self.update(operand, BinaryOp::Subtract, one, false, span),
            UnaryOp::PostIncrement => self.update(operand, BinaryOp::Add, one, true, span),
            UnaryOp::PostDecrement => self.update(operand, BinaryOp::Subtract, one, true, span),
            UnaryOp::Real => self.complex_part(operand, false),
            UnaryOp::Imaginary => self.complex_part(operand, true),
            UnaryOp::Not => {
                Ok(Expr::unary(UnaryOperator::Not, truth(self.load(operand)?)?)
                    .converted(&Type::INT))
            }
            UnaryOp::Plus | UnaryOp::Negate | UnaryOp::BitNot if operand.ty.is_vector() => {
                let value = self.load(operand)?;
                self.vector_unary(value, |lane| sign_or_complement(operator, lane))
            }
            UnaryOp::Plus | UnaryOp::Negate | UnaryOp::BitNot => {
                sign_or_complement(operator, self.load(operand)?)
            }
        }
    }

    /// Takes places or values.
    pub fn binary(
        &mut self,
        operator: BinaryOp,
        left: Expr,
        right: Expr,
        span: Span,
    ) -> Checked<Expr> {
        let (left, right) = (self.load(left)?, self.load(right)?);
        if left.ty.is_vector() || right.ty.is_vector() {
            return self.vector_binary(operator, left, right, span);
        }
        let result = match operation(operator) {
            Operation::Logical(logical) => Expr::logical(logical, truth(left)?, truth(right)?),
            Operation::Compare(comparison) => {
                let ty = comparison_type(comparison, &left.ty, &right.ty);
                let ty = ty.ok_or_else(|| invalid_operands(operator, &left, &right, span))?;
                Expr::compare(comparison, wrapped(left, &ty), wrapped(right, &ty))
            }
            Operation::Arithmetic(_) if left.ty.is_pointer() || right.ty.is_pointer() => {
                return self.pointer_arithmetic(operator, left, right, span);
            }
            Operation::Arithmetic(arithmetic) => {
                let ty = arithmetic_type(arithmetic, &left.ty, &right.ty);
                let ty = ty.ok_or_else(|| invalid_operands(operator, &left, &right, span))?;
                let is_dividend = arithmetic == BinaryOperator::Divide;
                let left = if is_dividend { wrapped(left, &ty) } else { operand(left, &ty) };
                let result = Expr::binary(arithmetic, left, operand(right, &ty));
                return Ok(Expr { span, ..wrapped(result, &ty) });
            }
        };
        Ok(Expr { span, ..result }.converted(&Type::INT))
    }

    fn pointer_arithmetic(
        &mut self,
        operator: BinaryOp,
        left: Expr,
        right: Expr,
        span: Span,
    ) -> Checked<Expr> {
        let step = |pointer: &Expr| self.size_of(pointer.ty.pointee().unwrap_or(&Type::VOID), span);
        let step = step(if left.ty.is_pointer() { &left } else { &right })?;
        let result = match (operator, left.ty.is_integer(), right.ty.is_integer()) {
            (BinaryOp::Add, false, true) => Expr::offset(left, right),
            (BinaryOp::Add, true, false) => Expr::offset(right, left),
            (BinaryOp::Subtract, false, true) => {
                Expr::offset(left, Expr::unary(UnaryOperator::Negate, right.converted(&Type::LONG)))
            }
            (BinaryOp::Subtract, ..) if left.ty.is_pointer() && right.ty.is_pointer() => {
                match self.constant_distance(&left, &right) {
                    Some(bytes) => {
                        let bytes = Expr::integer(bytes.into(), Type::LONG, span);
                        Expr::binary(BinaryOperator::Divide, bytes, step.converted(&Type::LONG))
                    }
                    None => Expr::new(
                        ExprKind::Difference(Box::new(left), Box::new(right)),
                        Type::LONG,
                        span,
                    ),
                }
            }
            _ => return Err(invalid_operands(operator, &left, &right, span)),
        };
        Ok(Expr { span, ..result })
    }

    pub(super) fn assignment(
        &mut self,
        operator: Option<BinaryOp>,
        target: &ast::Expr,
        value: &ast::Expr,
        span: Span,
    ) -> Checked<Expr> {
        let (place, value) = (self.expr(target), self.value(value));
        let (place, value) = self.both(place, value)?;
        match operator {
            Some(operator) => self.update(place, operator, value, false, span),
            None => self.assign(place, value, span),
        }
    }

    pub fn assign(&mut self, place: Expr, value: Expr, span: Span) -> Checked<Expr> {
        self.check_assignable(&place)?;
        let value = self.load(value)?;
        let value = self.convert_as_assigned(value, &place.ty)?;
        let ty = self.value_type(&place);
        Ok(Expr { span, ..Expr::assignment(place, value) }.converted(&ty))
    }

    fn update(
        &mut self,
        place: Expr,
        written: BinaryOp,
        value: Expr,
        yields_old_value: bool,
        span: Span,
    ) -> Checked<Expr> {
        self.check_assignable(&place)?;
        let ty = self.value_type(&place);
        if ty.is_vector() {
            return self.vector_update(place, written, value, yields_old_value);
        }
        let invalid = || invalid_operands(written, &place, &value, span);
        let Operation::Arithmetic(operator) = operation(written) else { return Err(invalid()) };
        let is_step =
            matches!(written, BinaryOp::Add | BinaryOp::Subtract) && value.ty.is_integer();
        let (computation, operand) = match ty.pointee() {
            Some(pointee) if is_step => {
                self.size_of(pointee, span)?;
                (ty.clone(), value.converted(&Type::LONG))
            }
            _ => {
                let computation = arithmetic_type(operator, &ty, &value.ty).ok_or_else(invalid)?;
                let operand = operand(value, &computation);
                (computation, operand)
            }
        };
        let stored = place.ty.unqualified();
        let update = Update { place, operator, operand, computation, yields_old_value };
        Ok(Expr::new(ExprKind::Update(Box::new(update)), stored, span).converted(&ty))
    }

    fn check_assignable(&self, place: &Expr) -> Checked<()> {
        let problem = if !is_object(place) || place.ty.is_function() {
            "it is a value, not an object".to_owned()
        } else if place.ty.is_array() {
            "it is an array".to_owned()
        } else if has_const_part(&place.ty) {
            format!("its type '{}' is read-only", place.ty)
        } else {
            return self.require_complete(&place.ty, place.span);
        };
        Err(codes::NOT_ASSIGNABLE
            .at(place.span, format!("cannot assign to this: {problem}"))
            .into())
    }

    pub(super) fn conditional(
        &mut self,
        condition: &ast::Expr,
        then: Option<&ast::Expr>,
        otherwise: &ast::Expr,
        span: Span,
    ) -> Checked<Expr> {
        let condition = self.value(condition)?;
        let (condition, (then, otherwise)) = match then {
            Some(then) => (condition, self.both_values(then, otherwise)?),
            None => {
                let condition = self.once(condition);
                (condition.clone(), (condition, self.value(otherwise)?))
            }
        };
        let ty = choice_type(&then, &otherwise).ok_or_else(|| {
            let message =
                format!("'?:' cannot choose between '{}' and '{}'", then.ty, otherwise.ty);
            codes::INVALID_OPERAND.at(span, message)
        })?;
        Ok(Expr::conditional(truth(condition)?, wrapped(then, &ty), wrapped(otherwise, &ty)))
    }
}

fn address_of(operand: Expr) -> Checked<Expr> {
    let problem = match operand.bit_field() {
        Some(_) => "a bit-field",
        None if !is_object(&operand) => "a value",
        None => return Ok(operand.address()),
    };
    Err(codes::NOT_ASSIGNABLE.at(operand.span, format!("{problem} has no address")).into())
}

/// Whether this is an lvalue in C's sense.
fn is_object(expr: &Expr) -> bool {
    match &expr.kind {
        ExprKind::Temporary(_) => false,
        ExprKind::Member { base, .. } => is_object(base),
        _ => expr.is_place(),
    }
}

fn has_const_part(ty: &Type) -> bool {
    ty.is_const() || ty.innermost_element().fields().iter().any(|field| field.ty.is_const())
}

fn sign_or_complement(operator: UnaryOp, value: Expr) -> Checked<Expr> {
    let value = require(value, Type::is_arithmetic, "a number")?;
    let ty = promoted_type(&value.ty);
    let value = value.converted(&ty);
    let result = match operator {
        UnaryOp::Negate => Expr::unary(UnaryOperator::Negate, value),
        UnaryOp::BitNot if value.ty.is_complex() => Expr::unary(UnaryOperator::Conjugate, value),
        UnaryOp::BitNot => {
            Expr::unary(UnaryOperator::Not, require(value, Type::is_integer, "an integer")?)
        }
        _ => value,
    };
    Ok(wrapped(result, &ty))
}

fn promoted_type(ty: &Type) -> Type {
    match ty.as_integer() {
        Some(kind) if ty.precision.is_none() => Type::integer(kind.promoted()),
        _ => ty.clone(),
    }
}

fn common_type(left: &Type, right: &Type) -> Option<Type> {
    wide_bit_field::common_type(left, right).or_else(|| left.common_arithmetic(right))
}

fn arithmetic_type(operator: BinaryOperator, left: &Type, right: &Type) -> Option<Type> {
    use BinaryOperator::*;
    match operator {
        Add | Subtract | Multiply | Divide => common_type(left, right),
        Remainder | And | Or | Xor => common_type(left, right).filter(Type::is_integer),
        ShiftLeft | ShiftRight => {
            (left.is_integer() && right.is_integer()).then(|| promoted_type(left))
        }
    }
}

/// A real operand of a complex operation stays real (C17 6.3.1.8).
fn operand(value: Expr, result: &Type) -> Expr {
    match result.float_format() {
        Some(format) if value.ty.is_real() => value.converted(&Type::float(format)),
        _ => wrapped(value, result),
    }
}

fn comparison_type(comparison: Comparison, left: &Type, right: &Type) -> Option<Type> {
    let is_equality = matches!(comparison, Comparison::Equal | Comparison::NotEqual);
    pointer_among(left, right)
        .or_else(|| common_type(left, right).filter(|ty| is_equality || ty.is_real()))
}

/// The type of the pointer, where the other operand is a pointer or an integer.
fn pointer_among(left: &Type, right: &Type) -> Option<Type> {
    let (pointer, other) = if left.is_pointer() { (left, right) } else { (right, left) };
    (pointer.is_pointer() && (other.is_pointer() || other.is_integer())).then(|| pointer.clone())
}

/// The type of `c ? a : b` (C17 6.5.15). As in gcc, unrelated pointers meet at `void *`.
fn choice_type(a: &Expr, b: &Expr) -> Option<Type> {
    if a.ty.is_void() || b.ty.is_void() {
        return Some(Type::VOID);
    }
    let (Some(to_a), Some(to_b)) = (a.ty.pointee(), b.ty.pointee()) else {
        let same = || a.ty.is_compatible(&b.ty).then(|| a.ty.clone());
        return common_type(&a.ty, &b.ty).or_else(|| pointer_among(&a.ty, &b.ty)).or_else(same);
    };
    let is_null = |pointer: &Expr, to: &Type| pointer.as_integer() == Some(0) && *to == Type::VOID;
    if is_null(a, to_a) || is_null(b, to_b) {
        return Some(if is_null(a, to_a) { b.ty.clone() } else { a.ty.clone() });
    }
    let shared = if !to_a.matches_unqualified(to_b) {
        Type::VOID
    } else if to_b.alignment() < to_a.alignment() {
        to_b.clone()
    } else {
        to_a.clone().composite(to_b.clone())
    };
    Some(shared.qualified(to_a.qualifiers.union(to_b.qualifiers)).pointer_to())
}

fn invalid_operands(operator: BinaryOp, left: &Expr, right: &Expr, span: Span) -> Fault {
    let (sign, _) = describe(operator);
    let message = format!("'{sign}' cannot be applied to '{}' and '{}'", left.ty, right.ty);
    codes::INVALID_OPERAND.at(span, message).into()
}

fn operation(operator: BinaryOp) -> Operation {
    describe(operator).1
}

fn describe(operator: BinaryOp) -> (&'static str, Operation) {
    use Operation::{Arithmetic, Compare, Logical};
    match operator {
        BinaryOp::Multiply => ("*", Arithmetic(BinaryOperator::Multiply)),
        BinaryOp::Divide => ("/", Arithmetic(BinaryOperator::Divide)),
        BinaryOp::Remainder => ("%", Arithmetic(BinaryOperator::Remainder)),
        BinaryOp::Add => ("+", Arithmetic(BinaryOperator::Add)),
        BinaryOp::Subtract => ("-", Arithmetic(BinaryOperator::Subtract)),
        BinaryOp::ShiftLeft => ("<<", Arithmetic(BinaryOperator::ShiftLeft)),
        BinaryOp::ShiftRight => (">>", Arithmetic(BinaryOperator::ShiftRight)),
        BinaryOp::BitAnd => ("&", Arithmetic(BinaryOperator::And)),
        BinaryOp::BitXor => ("^", Arithmetic(BinaryOperator::Xor)),
        BinaryOp::BitOr => ("|", Arithmetic(BinaryOperator::Or)),
        BinaryOp::Less => ("<", Compare(Comparison::Less)),
        BinaryOp::Greater => (">", Compare(Comparison::Greater)),
        BinaryOp::LessEqual => ("<=", Compare(Comparison::LessEqual)),
        BinaryOp::GreaterEqual => (">=", Compare(Comparison::GreaterEqual)),
        BinaryOp::Equal => ("==", Compare(Comparison::Equal)),
        BinaryOp::NotEqual => ("!=", Compare(Comparison::NotEqual)),
        BinaryOp::LogicalAnd => ("&&", Logical(LogicalOperator::And)),
        BinaryOp::LogicalOr => ("||", Logical(LogicalOperator::Or)),
    }
}
