//! The types and values of literals.

use super::specifiers::{basic_type, complex_type};
use super::{Checked, Checker};
use crate::Dialect;
use crate::hir::{Expr, ExprKind, Real};
use crate::types::{IntegerKind, Length, Type};
use ompcc_source::{Span, Symbol};
use ompcc_syntax::ast::{self, Encoding};

pub(super) fn integer(literal: &ast::IntegerLiteral, span: Span) -> Checked<Expr> {
    if literal.is_imaginary {
        complex_type(literal.ty, span)?;
    }
    Ok(Expr::integer(literal.value.into(), basic_type(literal.ty), span))
}

pub(super) fn float(literal: &ast::FloatLiteral, span: Span) -> Expr {
    let ty = basic_type(literal.ty);
    let exact = literal.digits.zip(ty.as_float());
    let value = exact.and_then(|(digits, kind)| Real::parse(digits.as_str(), kind));
    let value = Expr::float(value.unwrap_or(Real::from_f64(literal.value())), ty.clone(), span);
    if literal.is_imaginary {
        Expr::complex(Expr::float(Real::ZERO, ty, span), value)
    } else {
        value
    }
}

/// As in gcc, `'ab'` packs its bytes into an `int`, and a wide constant keeps its last unit.
pub(super) fn character(text: &ast::Text, span: Span) -> Expr {
    let last = text.units.last().copied().unwrap_or(0);
    match text.encoding {
        Encoding::Plain if text.units.len() > 1 => {
            let packed = text.units.iter().fold(0u32, |packed, unit| packed << 8 | unit & 0xff);
            Expr::integer(packed.into(), Type::INT, span)
        }
        Encoding::Plain => Expr::integer(last.into(), Type::CHAR, span).converted(&Type::INT),
        encoding => Expr::integer(last.into(), Type::integer(unit_kind(encoding)), span),
    }
}

pub(super) fn string(text: &ast::Text, dialect: Dialect, span: Span) -> Expr {
    let is_plain = text.encoding == Encoding::Utf8 && !dialect.has_char8;
    let kind = if is_plain { IntegerKind::Char } else { unit_kind(text.encoding) };
    string_of_units(text.units.iter().copied(), kind, span)
}

pub(super) fn plain_string(text: &str, span: Span) -> Expr {
    string_of_units(text.bytes().map(u32::from), IntegerKind::Char, span)
}

fn string_of_units(units: impl Iterator<Item = u32>, kind: IntegerKind, span: Span) -> Expr {
    let encode = |unit: u32| unit.to_le_bytes().into_iter().take(kind.size() as usize);
    let bytes: Vec<u8> = units.chain([0]).flat_map(encode).collect();
    let ty = Type::integer(kind).array_of(Length::Fixed(bytes.len() as u64 / kind.size()));
    Expr::new(ExprKind::String(bytes.into()), ty, span)
}

fn unit_kind(encoding: Encoding) -> IntegerKind {
    match encoding {
        Encoding::Plain => IntegerKind::Char,
        Encoding::Utf8 => IntegerKind::UnsignedChar,
        Encoding::Utf16 => IntegerKind::UnsignedShort,
        Encoding::Utf32 => IntegerKind::UnsignedInt,
        Encoding::Wide => IntegerKind::Int,
    }
}

impl Checker<'_> {
    pub(super) fn predefined_name(&self, name: Symbol, span: Span) -> Option<Expr> {
        matches!(name.as_str(), "__func__" | "__FUNCTION__" | "__PRETTY_FUNCTION__")
            .then(|| self.own_name(span))
    }

    pub(super) fn own_name(&self, span: Span) -> Expr {
        plain_string(self.function_name.map_or("", |name| name.as_str()), span)
    }
}
