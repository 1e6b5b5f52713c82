//! Derives pointer, array and function types from a base type.

use super::attributes::Attributes;
use super::specifiers::qualifiers;
use super::{Checked, Checker};
use crate::codes;
use crate::hir::{BinaryOperator, Expr, LocalId, Storage};
use crate::types::{Length, Qualifiers, Signature, Type, TypeKind};
use ompcc_source::Span;
use ompcc_syntax::ast::{self, Derived};
use std::sync::Arc;

/// The x86-64 address space, which also keeps sizes in bits far from overflow.
pub(super) const SIZE_LIMIT: u64 = 1 << 56;

/// Typedefs of functions can double a type on every line, and each comparison reads all of it.
const MOST_PARTS: usize = 10_000;

/// Whether the lengths of arrays will ever be evaluated.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Lengths {
    Evaluated,
    /// A length that varies means the same as `*` (C17 6.7.6.2).
    InPrototype,
}

impl Checker<'_> {
    /// The sizes of any variable-length arrays are left pending.
    pub fn type_name(&mut self, name: &ast::TypeName) -> Checked<Type> {
        let base = self.specifiers(&name.specifiers)?;
        let (ty, attributes) = self.declarator(base, &name.specifiers, &name.declarator)?;
        Ok(attributes.alignment.into_iter().fold(ty, Type::aligned_to))
    }

    pub(super) fn declarator(
        &mut self,
        mut base: Type,
        specifiers: &ast::Specifiers,
        declarator: &ast::Declarator,
    ) -> Checked<(Type, Attributes)> {
        let written = specifiers.attributes.iter().chain(&declarator.attributes);
        let attributes = self.attributes(written, &mut base)?;
        let ty = self.derive(base, &declarator.derived, Lengths::Evaluated, declarator.span)?;
        Ok((ty, attributes))
    }

    fn derive(
        &mut self,
        base: Type,
        steps: &[Derived],
        lengths: Lengths,
        span: Span,
    ) -> Checked<Type> {
        let ty = steps.iter().try_rfold(base, |ty, step| match step {
            Derived::Pointer(written) => Ok(ty.pointer_to().qualified(qualifiers(*written))),
            Derived::Array { length, .. } => self.array(ty, length.as_deref(), lengths, span),
            Derived::Function(parameters) => self.function_type(ty, parameters, span),
        })?;
        if !steps.is_empty() && parts(&ty).nth(MOST_PARTS).is_some() {
            let message = format!("written out, this type would have more than {MOST_PARTS} parts");
            return Err(codes::TOO_LARGE.at(span, message).into());
        }
        Ok(ty)
    }

    fn array(
        &mut self,
        element: Type,
        length: Option<&ast::Expr>,
        lengths: Lengths,
        span: Span,
    ) -> Checked<Type> {
        if element.is_void() || element.is_function() {
            return Err(codes::INVALID_TYPE
                .at(span, format!("an array cannot hold '{element}'"))
                .into());
        }
        let length = length.map(|length| self.integer_expr(length)).transpose()?;
        let constant = length.as_ref().and_then(Expr::as_integer);
        if lengths == Lengths::InPrototype && (constant.is_none() || element.size().is_none()) {
            return Ok(element.array_of(Length::Unknown));
        }
        let element_size = self.size_of(&element, span)?;
        let Some(length) = length else { return Ok(element.array_of(Length::Unknown)) };
        if constant.is_some_and(|length| length < 0) {
            return Err(codes::INVALID_TYPE
                .at(length.span, "the array's length is negative")
                .into());
        }
        if let (Some(length), Some(element_size)) = (constant, element_size.as_integer()) {
            check_size(length.saturating_mul(element_size.max(1)), span)?;
            return Ok(element.array_of(Length::Fixed(length as u64)));
        }
        let size = self.pending_size(length, element_size)?;
        Ok(element.array_of(Length::Variable(size)))
    }

    fn pending_size(&mut self, length: Expr, element_size: Expr) -> Checked<LocalId> {
        let span = length.span;
        if self.function_name.is_none() {
            let message = "outside a function, an array's length must be constant";
            return Err(codes::NOT_CONSTANT.at(span, message).into());
        }
        let storage = Storage::ArraySize { spelling: None };
        let local = self.add_local("array_size".into(), Type::SIZE, span, storage);
        let size =
            Expr::binary(BinaryOperator::Multiply, length.converted(&Type::SIZE), element_size);
        self.pending.push((local, size));
        Ok(local)
    }

    /// Records how the host's code can ask for the sizes in the type of the object `spelled`.
    pub(super) fn spell_sizes(&mut self, ty: &Type, spelled: impl FnOnce() -> String) {
        if ty.size_locals().next().is_none() {
            return;
        }
        let mut spelled = spelled();
        for ty in std::iter::successors(Some(ty), |ty| ty.element()) {
            if let Some(Length::Variable(local)) = ty.as_array().map(|array| array.length)
                && let Storage::ArraySize { spelling } = &mut self.local_mut(local).storage
            {
                spelling.get_or_insert_with(|| format!("sizeof({spelled})"));
            }
            spelled.push_str("[0]");
        }
    }

    fn function_type(
        &mut self,
        result: Type,
        written: &ast::Parameters,
        span: Span,
    ) -> Checked<Type> {
        if result.is_array() || result.is_function() {
            let message = format!("a function cannot return '{result}'");
            return Err(codes::INVALID_TYPE.at(span, message).into());
        }
        let signature = Signature {
            result: result.unqualified(),
            parameters: self.scoped(|checker| checker.prototype(written))?,
            is_variadic: written.is_variadic,
            has_prototype: written.is_prototype,
        };
        Ok(Type::new(TypeKind::Function(Arc::new(signature))))
    }

    fn prototype(&mut self, written: &ast::Parameters) -> Checked<Vec<Type>> {
        // Headers hold thousands of prototypes, and few need their parameters' names.
        let needs_names = written.list.iter().any(may_mention_names);
        let mut types = Vec::with_capacity(written.list.len());
        for parameter in &written.list {
            let ty = self.parameter(parameter, Lengths::InPrototype)?;
            types.push(if written.is_prototype {
                ty.unqualified()
            } else {
                ty.promoted_argument()
            });
            if let Some(name) = parameter.declarator.name.filter(|_| needs_names) {
                self.declare_local(name.symbol, ty, name.span);
            }
        }
        Ok(types)
    }

    /// A parameter's type, with an array or a function turned into a pointer (C17 6.7.6.3).
    pub(super) fn parameter(
        &mut self,
        parameter: &ast::TypeName,
        lengths: Lengths,
    ) -> Checked<Type> {
        let ast::TypeName { specifiers, declarator, span, .. } = parameter;
        let mut base = self.specifiers(specifiers)?;
        self.attributes(specifiers.attributes.iter().chain(&declarator.attributes), &mut base)?;
        let (ty, pointer_qualifiers) = match declarator.derived.split_first() {
            Some((Derived::Array { length, qualifiers: written }, inner)) => {
                let element = self.derive(base, inner, lengths, *span)?;
                if let Some(length) = length.as_deref().filter(|_| lengths == Lengths::Evaluated) {
                    let length = self.integer_expr(length)?;
                    self.keep_side_effects(length);
                }
                (element.array_of(Length::Unknown), qualifiers(*written))
            }
            _ => (self.derive(base, &declarator.derived, lengths, *span)?, Qualifiers::NONE),
        };
        match &ty.kind {
            TypeKind::Array(array) => {
                Ok(array.element.clone().pointer_to().qualified(pointer_qualifiers))
            }
            TypeKind::Function(_) => Ok(ty.pointer_to()),
            TypeKind::Void => {
                Err(codes::INVALID_TYPE.at(*span, "a parameter cannot be 'void'").into())
            }
            _ => Ok(ty),
        }
    }

    /// Leaves pending a value that is not needed, if evaluating it might matter.
    pub(super) fn keep_side_effects(&mut self, value: Expr) {
        if value.has_side_effects() {
            let zero = Expr::integer(0, Type::INT, value.span);
            self.once(value.followed_by(zero));
        }
    }
}

/// `ty` and the types that it is derived from, each as often as it occurs.
fn parts(ty: &Type) -> impl Iterator<Item = &Type> {
    let mut pending = vec![ty];
    std::iter::from_fn(move || {
        let part = pending.pop()?;
        match &part.kind {
            TypeKind::Pointer(pointee) => pending.push(pointee),
            TypeKind::Array(array) => pending.push(&array.element),
            TypeKind::Function(it) => pending.extend(it.parameters.iter().chain([&it.result])),
            _ => {}
        }
        Some(part)
    })
}

pub(super) fn check_size(size: i128, span: Span) -> Checked<()> {
    if size > i128::from(SIZE_LIMIT) {
        return Err(codes::TOO_LARGE.at(span, "this type is larger than 2^56 bytes").into());
    }
    Ok(())
}

fn may_mention_names(parameter: &ast::TypeName) -> bool {
    matches!(parameter.specifiers.ty, ast::TypeSpecifier::Typeof { .. })
        || parameter.declarator.derived.iter().any(|step| !matches!(step, Derived::Pointer(_)))
}
