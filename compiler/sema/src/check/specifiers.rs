//! The type that a declaration's specifiers name.

use super::scope::Binding;
use super::{Checked, Checker, host_only};
use crate::codes;
use crate::types::{
    FloatFamily, FloatKind, IntegerKind, Layout, Length, Qualifiers, Record, RecordId, Type,
    TypeKind,
};
use ompcc_source::Span;
use ompcc_syntax::ast::{self, BasicType, TypeSpecifier};
use std::sync::Arc;

impl Checker<'_> {
    pub(super) fn specifiers(&mut self, specifiers: &ast::Specifiers) -> Checked<Type> {
        let span = specifiers.span;
        let ty = match &specifiers.ty {
            TypeSpecifier::Basic(basic) => basic_type(*basic),
            TypeSpecifier::Complex(basic) => complex_type(*basic, span)?,
            TypeSpecifier::Typedef(name) => self.typedef_name(*name)?,
            TypeSpecifier::Record(record) => self.record_specifier(record)?,
            TypeSpecifier::Enum(enumeration) => self.enum_specifier(enumeration)?,
            TypeSpecifier::Atomic(ty) => {
                self.type_name(ty)?.qualified(Qualifiers { is_atomic: true, ..Qualifiers::NONE })
            }
            TypeSpecifier::Typeof { operand, keeps_qualifiers: true } => self.type_of(operand)?,
            TypeSpecifier::Typeof { operand, .. } => without_qualifiers(&self.type_of(operand)?),
            TypeSpecifier::VaList => va_list_record().array_of(Length::Fixed(1)),
            TypeSpecifier::HostOnly(name) => {
                return Err(host_only(format!("the type '{}'", name.symbol), name.span).into());
            }
            TypeSpecifier::Inferred => {
                let message = "only a variable with an initialiser can have its type inferred";
                return Err(codes::INVALID_TYPE.at(span, message).into());
            }
        };
        Ok(ty.qualified(qualifiers(specifiers.qualifiers)))
    }

    fn typedef_name(&self, name: ast::Name) -> Checked<Type> {
        match self.lookup(name.symbol) {
            Some(Binding::Typedef(ty)) => Ok(self.complete(ty)),
            Some(Binding::Faulty(fault)) => Err(fault.clone()),
            _ => Err(self.undeclared(name.symbol, name.span).into()),
        }
    }

    /// An expression is evaluated only if its type has a size that varies (C23 6.7.3.6).
    pub(super) fn type_of(&mut self, operand: &ast::TypeOrExpr) -> Checked<Type> {
        let expr = match operand {
            ast::TypeOrExpr::Type(ty) => return self.type_name(ty),
            ast::TypeOrExpr::Expr(expr) => self.expr(expr)?,
        };
        let ty = expr.ty.clone();
        if ty.size_locals().next().is_some() && expr.has_side_effects() {
            let value = self.load(expr)?;
            self.once(value);
        }
        Ok(ty)
    }
}

pub(super) fn qualifiers(written: ast::Qualifiers) -> Qualifiers {
    let ast::Qualifiers { is_const, is_volatile, is_restrict, is_atomic } = written;
    Qualifiers { is_const, is_volatile, is_restrict, is_atomic }
}

/// Reaches into arrays, whose elements hold their qualifiers.
pub(super) fn without_qualifiers(ty: &Type) -> Type {
    match ty.as_array() {
        Some(array) => without_qualifiers(&array.element).array_of(array.length),
        None => ty.unqualified(),
    }
}

/// The element of a `va_list`, with the host's size and no members that a program could name.
pub(super) fn va_list_record() -> Type {
    let layout = Some(Layout { size: 24, alignment: 8, fields: vec![] });
    let tag = Some("__va_list_tag".into());
    let record = Record { id: RecordId(u32::MAX), is_union: false, tag, layout };
    Type::new(TypeKind::Record(Arc::new(record)))
}

pub(super) fn complex_type(basic: BasicType, span: Span) -> Checked<Type> {
    let real = basic_type(basic);
    let format = real.as_float().ok_or_else(|| host_only("a complex integer", span))?;
    Ok(real.with_kind(TypeKind::Complex(format)))
}

pub(super) fn basic_type(basic: BasicType) -> Type {
    match basic {
        BasicType::Void => Type::VOID,
        BasicType::Bool => Type::BOOL,
        BasicType::Char => Type::CHAR,
        BasicType::SignedChar => Type::integer(IntegerKind::SignedChar),
        BasicType::UnsignedChar => Type::integer(IntegerKind::UnsignedChar),
        BasicType::Short => Type::integer(IntegerKind::Short),
        BasicType::UnsignedShort => Type::integer(IntegerKind::UnsignedShort),
        BasicType::Int => Type::INT,
        BasicType::UnsignedInt => Type::UNSIGNED,
        BasicType::Long => Type::LONG,
        BasicType::UnsignedLong => Type::SIZE,
        BasicType::LongLong => Type::integer(IntegerKind::LongLong),
        BasicType::UnsignedLongLong => Type::integer(IntegerKind::UnsignedLongLong),
        BasicType::Int128 => Type::integer(IntegerKind::Int128),
        BasicType::UnsignedInt128 => Type::integer(IntegerKind::UnsignedInt128),
        BasicType::Float16 => Type::float(FloatKind::Float16),
        BasicType::Float32 => Type::FLOAT.in_family(FloatFamily::Interchange),
        BasicType::Float32x => Type::DOUBLE.in_family(FloatFamily::Extended),
        BasicType::Float64 => Type::DOUBLE.in_family(FloatFamily::Interchange),
        BasicType::Float64x => Type::float(FloatKind::LongDouble).in_family(FloatFamily::Extended),
        BasicType::Float => Type::FLOAT,
        BasicType::Double => Type::DOUBLE,
        BasicType::LongDouble => Type::float(FloatKind::LongDouble),
        BasicType::Float128 => Type::float(FloatKind::Float128),
    }
}
