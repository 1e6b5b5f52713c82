//! Builds expressions from operands that are already checked, folding constants on the way.

use super::{
    BinaryOperator, Comparison, Expr, ExprKind, LocalId, LogicalOperator, Node, Real,
    UnaryOperator, Variable, fold,
};
use crate::types::{Type, TypeKind};
use ompcc_source::Span;

impl Expr {
    /// A constant of integer or pointer type.
    pub fn integer(value: i128, ty: Type, span: Span) -> Expr {
        Expr::new(ExprKind::Integer(fold::integer_kind(&ty).wrap(value)), ty, span)
    }

    /// A constant of real floating type.
    pub fn float(value: Real, ty: Type, span: Span) -> Expr {
        let value = ty.as_float().map_or(value, |kind| value.rounded(kind));
        Expr::new(ExprKind::Float(value), ty, span)
    }

    pub fn complex(real: Expr, imaginary: Expr) -> Expr {
        let ty = real.ty.as_float().map_or(Type::VOID, |kind| {
            Type::new(TypeKind::Complex(kind)).in_family(real.ty.family)
        });
        let span = real.span.to(imaginary.span);
        Expr::new(ExprKind::Complex(Box::new(real), Box::new(imaginary)), ty, span)
    }

    pub fn local(id: LocalId, ty: Type, span: Span) -> Expr {
        Expr::new(ExprKind::Variable(Variable::Local(id)), ty, span)
    }

    /// A `void` value that does nothing.
    pub fn nothing(span: Span) -> Expr {
        Expr::integer(0, Type::INT, span).converted(&Type::VOID)
    }

    /// Puts `self` under a node of one operand.
    pub(crate) fn wrapped(self, kind: impl FnOnce(Box<Expr>) -> ExprKind, ty: Type) -> Expr {
        let span = self.span;
        Expr::new(kind(Box::new(self)), ty, span)
    }

    /// The value that this place holds.
    pub fn loaded(self) -> Expr {
        let ty = self.ty.unqualified();
        self.wrapped(ExprKind::Load, ty)
    }

    pub fn address(self) -> Expr {
        let ty = self.ty.clone().pointer_to();
        self.address_as(ty)
    }

    pub(crate) fn address_as(self, ty: Type) -> Expr {
        match fold::numeric_address(&self) {
            Some(address) => Expr::integer(address, ty, self.span),
            None => self.wrapped(ExprKind::AddressOf, ty),
        }
    }

    /// The place that this pointer points to.
    pub fn dereferenced(self) -> Expr {
        let ty = self.ty.pointee().cloned().unwrap_or(Type::VOID);
        self.wrapped(ExprKind::Dereference, ty)
    }

    /// This value as another scalar type or as `void`. Any other value stays as it is.
    pub fn converted(mut self, ty: &Type) -> Expr {
        if self.ty.kind == ty.kind || !(ty.is_scalar() || ty.is_void()) {
            (self.ty.precision, self.ty.enumeration) = (ty.precision, ty.enumeration);
            self.ty.family = ty.family;
            return self;
        }
        let (precision, mut ty) = (ty.precision, ty.unqualified());
        ty.precision = precision;
        if let Some(constant) = fold::convert(&self, &ty) {
            return constant;
        }
        match self.kind {
            ExprKind::Convert(truth) if ty.is_bool() && truth.ty.is_bool() => *truth,
            _ => self.wrapped(ExprKind::Convert, ty),
        }
    }

    pub fn unary(operator: UnaryOperator, operand: Expr) -> Expr {
        let ty = operand.ty.clone();
        fold::unary(operator, &operand)
            .unwrap_or_else(|| operand.wrapped(|operand| ExprKind::Unary(operator, operand), ty))
    }

    pub fn binary(operator: BinaryOperator, left: Expr, right: Expr) -> Expr {
        let ty = if right.ty.is_complex() { right.ty.clone() } else { left.ty.clone() };
        let span = left.span.to(right.span);
        fold::binary(operator, &left, &right, &ty, span).unwrap_or_else(|| {
            Expr::new(ExprKind::Binary(operator, Box::new(left), Box::new(right)), ty, span)
        })
    }

    pub fn compare(comparison: Comparison, left: Expr, right: Expr) -> Expr {
        let span = left.span.to(right.span);
        let kind = match fold::compare(comparison, &left, &right) {
            Some(holds) => ExprKind::Integer(holds.into()),
            None => ExprKind::Compare(comparison, Box::new(left), Box::new(right)),
        };
        Expr::new(kind, Type::BOOL, span)
    }

    pub fn logical(operator: LogicalOperator, left: Expr, right: Expr) -> Expr {
        let span = left.span.to(right.span);
        let kind = match left.as_integer() {
            Some(truth) if (truth != 0) == (operator == LogicalOperator::Or) => left.kind,
            Some(_) => right.kind,
            None => ExprKind::Logical(operator, Box::new(left), Box::new(right)),
        };
        Expr::new(kind, Type::BOOL, span)
    }

    pub fn conditional(condition: Expr, then: Expr, otherwise: Expr) -> Expr {
        let (ty, span) = (then.ty.clone(), condition.span.to(otherwise.span));
        let kind = match condition.as_integer() {
            Some(0) => otherwise.kind,
            Some(_) => then.kind,
            None => ExprKind::Conditional {
                condition: Box::new(condition),
                then: Box::new(then),
                otherwise: Box::new(otherwise),
            },
        };
        Expr::new(kind, ty, span)
    }

    /// `pointer + index`, for an index of any integer type.
    pub fn offset(pointer: Expr, index: Expr) -> Expr {
        let (ty, span) = (pointer.ty.clone(), pointer.span.to(index.span));
        let index = index.converted(&Type::LONG);
        if let (Some(address), Some(bytes)) = (pointer.as_integer(), fold::bytes(&ty, &index)) {
            return Expr::integer(address + i128::from(bytes), ty, span);
        }
        Expr::new(ExprKind::Offset { pointer: Box::new(pointer), index: Box::new(index) }, ty, span)
    }

    pub fn assignment(place: Expr, value: Expr) -> Expr {
        let (ty, span) = (place.ty.unqualified(), place.span.to(value.span));
        let value = Box::new(value.converted(&ty));
        Expr::new(ExprKind::Assign { place: Box::new(place), value }, ty, span)
    }

    /// `self, next`.
    pub fn followed_by(self, next: Expr) -> Expr {
        let (ty, span) = (next.ty.clone(), self.span.to(next.span));
        Expr::new(ExprKind::Comma(Box::new(self), Box::new(next)), ty, span)
    }

    /// Whether this is a number known at compile time.
    pub fn is_constant(&self) -> bool {
        match &self.kind {
            ExprKind::Complex(real, imaginary) => real.is_constant() && imaginary.is_constant(),
            kind => matches!(kind, ExprKind::Integer(_) | ExprKind::Float(_)),
        }
    }

    /// Whether evaluating this twice, or not at all, might be noticed.
    pub fn has_side_effects(&self) -> bool {
        let mut found = false;
        Node::Expr(self).walk(&mut |node| {
            found |= match node {
                Node::Stmt(_) => true,
                Node::Expr(expr) => expr.is_itself_an_effect(),
            }
        });
        found
    }

    fn is_itself_an_effect(&self) -> bool {
        use super::Builtin::{Alloca, Cleanup, Trap, Unreachable, VaArg, VaStart};
        match &self.kind {
            ExprKind::Load(place) => {
                place.ty.qualifiers.is_volatile || place.ty.qualifiers.is_atomic
            }
            ExprKind::Builtin(Alloca | Cleanup | Trap | Unreachable | VaArg | VaStart, _)
            | ExprKind::Assign { .. }
            | ExprKind::Update(_)
            | ExprKind::Let { .. }
            | ExprKind::Call(_)
            | ExprKind::Atomic(_) => true,
            _ => false,
        }
    }
}
