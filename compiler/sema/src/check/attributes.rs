//! The attributes that change a layout or the generated code. The others are only advice.

use super::{Checked, Checker, host_only};
use crate::types::{Array, FloatKind, IntegerKind, Length, Type, TypeKind};
use crate::{GlobalAttributes, codes};
use ompcc_syntax::ast;
use std::sync::Arc;

/// What `aligned` means with no argument.
const BIGGEST_ALIGNMENT: u64 = 16;
/// gcc's limit for ELF.
const ALIGNMENT_LIMIT: i128 = 1 << 28;

#[derive(Default)]
pub(super) struct Attributes {
    pub alignment: Option<u64>,
    pub is_packed: bool,
    pub is_gnu_inline: bool,
    pub cleanup: Option<ast::Expr>,
    pub global: GlobalAttributes,
}

impl Checker<'_> {
    /// Reads attributes, and applies to `base` those that make another type of it.
    pub(super) fn attributes<'a>(
        &mut self,
        list: impl IntoIterator<Item = &'a ast::Attribute>,
        base: &mut Type,
    ) -> Checked<Attributes> {
        let mut found = Attributes::default();
        for attribute in list {
            let ast::Name { symbol, span } = attribute.name;
            match (symbol.as_str(), attribute.arguments.first()) {
                ("aligned", None) => found.alignment = found.alignment.max(Some(BIGGEST_ALIGNMENT)),
                ("aligned", Some(it)) => found.alignment = found.alignment.max(self.alignment(it)?),
                ("packed", _) => found.is_packed = true,
                ("mode", Some(mode)) => *base = with_mode(base, mode)?,
                ("vector_size", Some(size)) => *base = self.vector(base, size)?,
                ("cleanup", Some(function)) => found.cleanup = Some(function.clone()),
                ("gnu_inline", _) => found.is_gnu_inline = true,
                ("always_inline", _) => found.global.is_always_inline = true,
                ("noinline", _) => found.global.is_noinline = true,
                ("noreturn", _) => found.global.is_noreturn = true,
                ("weak", _) => found.global.is_weak = true,
                ("ompcc_shared", _) => found.global.is_block_shared = true,
                ("alias", Some(ast::Expr { kind: ast::ExprKind::String(name), .. })) => {
                    found.global.alias = Some(name.to_string_lossy().into());
                }
                (
                    "address_space"
                    | "ext_vector_type"
                    | "scalar_storage_order"
                    | "ms_struct"
                    | "ifunc",
                    _,
                ) => {
                    return Err(host_only(format!("the attribute '{symbol}'"), span).into());
                }
                _ => {}
            }
        }
        Ok(found)
    }

    /// `_Alignas(0)` asks for nothing.
    fn alignment(&mut self, written: &ast::Expr) -> Checked<Option<u64>> {
        match self.integer_constant(written)? {
            0 => Ok(None),
            value @ 1..=ALIGNMENT_LIMIT if value.count_ones() == 1 => Ok(Some(value as u64)),
            value => {
                let message = format!("the alignment {value} is not a power of two up to 2^28");
                Err(codes::INVALID_TYPE.at(written.span, message).into())
            }
        }
    }

    fn vector(&mut self, element: &Type, written: &ast::Expr) -> Checked<Type> {
        let size = self.alignment(written)?.unwrap_or_default();
        match element.fixed_size() {
            Some(element_size) if element.is_real() && element_size <= size => {
                let length = Length::Fixed(size / element_size);
                let vector = Array { element: element.unqualified(), length };
                Ok(element.with_kind(TypeKind::Vector(Arc::new(vector))))
            }
            _ => {
                let message = format!("there is no vector of '{element}' with {size} bytes");
                Err(codes::INVALID_TYPE.at(written.span, message).into())
            }
        }
    }
}

/// The type like `base` in one of gcc's machine modes.
fn with_mode(base: &Type, mode: &ast::Expr) -> Checked<Type> {
    let name = if let ast::ExprKind::Name(name) = mode.kind { name.as_str() } else { "" };
    let integer = |size| IntegerKind::with_size(size, base.is_signed()).map(TypeKind::Integer);
    let kind = match name.trim_matches('_') {
        "QI" | "byte" => integer(1),
        "HI" => integer(2),
        "SI" => integer(4),
        "DI" | "word" | "pointer" | "unwind_word" => integer(8),
        "TI" => integer(16),
        "SF" => Some(TypeKind::Float(FloatKind::Float)),
        "DF" => Some(TypeKind::Float(FloatKind::Double)),
        "TF" => Some(TypeKind::Float(FloatKind::Float128)),
        "TC" => Some(TypeKind::Complex(FloatKind::Float128)),
        _ => None,
    };
    let kind = kind.filter(|_| base.is_arithmetic());
    Ok(base.with_kind(kind.ok_or_else(|| host_only(format!("the mode '{name}'"), mode.span))?))
}
