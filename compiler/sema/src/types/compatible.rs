//! When two types are the same type to C (C17 6.2.7), and the type that two operands share.

use super::{FloatFamily, FloatKind, Length, Signature, Type, TypeKind};

impl Type {
    /// Use this and not `==`, which also compares alignments and how much is known of a record.
    pub fn is_compatible(&self, other: &Type) -> bool {
        self.qualifiers == other.qualifiers && self.matches_unqualified(other)
    }

    /// Compatible, but for the outermost qualifiers.
    pub fn matches_unqualified(&self, other: &Type) -> bool {
        match (&self.kind, &other.kind) {
            (TypeKind::Pointer(a), TypeKind::Pointer(b)) => a.is_compatible(b),
            (TypeKind::Array(a), TypeKind::Array(b)) => {
                let differ =
                    matches!((a.length, b.length), (Length::Fixed(a), Length::Fixed(b)) if a != b);
                !differ && a.element.is_compatible(&b.element)
            }
            (TypeKind::Function(a), TypeKind::Function(b)) => a.is_compatible(b),
            (TypeKind::Record(a), TypeKind::Record(b)) => a.id == b.id,
            (a, b) => {
                a == b
                    && self.family == other.family
                    && self.enumeration.zip(other.enumeration).is_none_or(|(a, b)| a == b)
            }
        }
    }

    /// Of two compatible types, the one that says more.
    pub(crate) fn composite(self, other: Type) -> Type {
        if self.is_vague() && !other.is_vague() { other } else { self }
    }

    fn is_vague(&self) -> bool {
        match &self.kind {
            TypeKind::Array(array) => array.length == Length::Unknown || array.element.is_vague(),
            TypeKind::Pointer(pointee) => pointee.is_vague(),
            TypeKind::Function(signature) => {
                !signature.has_prototype && signature.parameters.is_empty()
            }
            _ => false,
        }
    }

    /// The usual arithmetic conversions (C17 6.3.1.8); `None` unless both types are arithmetic.
    pub fn common_arithmetic(&self, other: &Type) -> Option<Type> {
        if !self.is_arithmetic() || !other.is_arithmetic() {
            return None;
        }
        let rank = |ty: &Type| Some((ty.float_format()?, ty.family));
        Some(match rank(self).max(rank(other)) {
            Some((format, family)) if self.is_complex() || other.is_complex() => {
                Type::new(TypeKind::Complex(format)).in_family(family)
            }
            Some((format, family)) => Type::float(format).in_family(family),
            None => Type::integer(self.as_integer()?.common(other.as_integer()?)),
        })
    }

    /// The type that an argument takes where no prototype says otherwise (C17 6.5.2.2).
    pub fn promoted_argument(&self) -> Type {
        match self.kind {
            TypeKind::Integer(kind) => Type::integer(kind.promoted()),
            TypeKind::Float(FloatKind::Float) if self.family == FloatFamily::Standard => {
                Type::DOUBLE
            }
            _ => self.unqualified(),
        }
    }
}

impl Signature {
    fn is_compatible(&self, other: &Signature) -> bool {
        let same_parameters = || {
            self.is_variadic == other.is_variadic
                && self.parameters.len() == other.parameters.len()
                && self.parameters.iter().zip(&other.parameters).all(|(a, b)| a.is_compatible(b))
        };
        self.result.is_compatible(&other.result)
            && (!self.has_prototype || !other.has_prototype || same_parameters())
    }
}
