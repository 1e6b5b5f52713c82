//! gcc's and clang's builtins. Most are rewritten here in terms of ordinary operators.

mod atomic;
mod float;
mod integer;
mod library;

pub(super) use library::{is_library_function, library_signature};

use super::call::check_argument_count;
use super::conversion::require;
use super::literal::plain_string;
use super::specifiers::va_list_record;
use super::{Checked, Checker, host_only};
use crate::Linkage;
use crate::hir::{Builtin, Callee, Expr, ExprKind};
use crate::types::{Type, TypeKind};
use ompcc_source::{Span, Symbol};
use ompcc_syntax::ast;
use std::sync::Arc;

/// A call of a builtin, as it was written.
#[derive(Clone, Copy)]
struct Invocation<'a> {
    name: Symbol,
    arguments: &'a [ast::Expr],
    span: Span,
}

impl<'a> Invocation<'a> {
    fn exactly<const N: usize>(self) -> Checked<&'a [ast::Expr; N]> {
        self.between(N)
    }

    /// The first `N` of at most `most` arguments.
    fn between<const N: usize>(self, most: usize) -> Checked<&'a [ast::Expr; N]> {
        check_argument_count(Some(self.name), N..=most, self.arguments.len(), self.span)?;
        Ok(self.arguments.first_chunk().expect("the count has been checked"))
    }

    fn unknown(self) -> super::Fault {
        host_only(format!("'{}'", self.name), self.span).into()
    }

    fn int(self, value: i128) -> Expr {
        Expr::integer(value, Type::INT, self.span)
    }

    fn builtin(self, builtin: Builtin, operands: Vec<Expr>, ty: Type) -> Expr {
        Expr::new(ExprKind::Builtin(builtin, operands), ty, self.span)
    }
}

impl Checker<'_> {
    /// `None` if `name` is an ordinary function's.
    pub(super) fn builtin(
        &mut self,
        name: Symbol,
        arguments: &[ast::Expr],
        span: Span,
    ) -> Checked<Option<Expr>> {
        let call = Invocation { name, arguments, span };
        let text = name.as_str();
        let result = if let Some(rest) = text.strip_prefix("__builtin_") {
            self.gnu_builtin(rest, call)
        } else if let Some(rest) = text.strip_prefix("__atomic_") {
            self.atomic_builtin(rest, call, false)
        } else if let Some(rest) = text.strip_prefix("__scoped_atomic_") {
            self.atomic_builtin(rest, call, true)
        } else if let Some(rest) = text.strip_prefix("__sync_") {
            self.sync_builtin(rest, call)
        } else if text == "alloca" && !self.is_defined_here(name) {
            self.gnu_builtin(text, call)
        } else {
            return Ok(None);
        };
        result.map(Some)
    }

    fn gnu_builtin(&mut self, name: &str, call: Invocation) -> Checked<Expr> {
        let span = call.span;
        match name {
            "expect" | "expect_with_probability" => self.first_with_hints(call, &Type::LONG),
            "assume_aligned" => self.first_with_hints(call, &Type::VOID.pointer_to()),
            "prefetch" | "va_end" => self.first_with_hints(call, &Type::VOID),
            "assume" => self.condition(&call.exactly::<1>()?[0]).map(|_| Expr::nothing(span)),
            "trap" => call.exactly::<0>().map(|_| call.builtin(Builtin::Trap, vec![], Type::VOID)),
            "unreachable" => {
                call.exactly::<0>().map(|_| call.builtin(Builtin::Unreachable, vec![], Type::VOID))
            }
            "alloca" => {
                let size = self.argument(&call.exactly::<1>()?[0], &Type::SIZE)?;
                Ok(call.builtin(Builtin::Alloca, vec![size], Type::VOID.pointer_to()))
            }
            "constant_p" => {
                Ok(call.int(self.value(&call.exactly::<1>()?[0])?.is_constant().into()))
            }
            "classify_type" => Ok(call.int(type_class(&self.value(&call.exactly::<1>()?[0])?.ty))),
            "choose_expr" => {
                let [condition, then, otherwise] = call.exactly()?;
                let is_true = self.integer_constant(condition)? != 0;
                self.expr(if is_true { then } else { otherwise })
            }
            "object_size" | "dynamic_object_size" => self.unknown_object_size(call),
            "va_start" | "c23_va_start" => {
                let list = self.va_list(&call.between::<1>(2)?[0])?;
                Ok(call.builtin(Builtin::VaStart, vec![list], Type::VOID))
            }
            "va_copy" => self.copy_va_list(call),
            "LINE" => Ok(call.int(span.start.line.into())),
            "FILE" => self.load(plain_string(span.file.as_str(), span)),
            "FUNCTION" => self.load(self.own_name(span)),
            _ => self.numeric_or_library_builtin(name, call),
        }
    }

    fn numeric_or_library_builtin(&mut self, name: &str, call: Invocation) -> Checked<Expr> {
        if let Some(result) =
            self.integer_builtin(name, call).or_else(|| self.float_builtin(name, call))
        {
            return result;
        }
        let external = self.file.global(name.into()).filter(|it| it.linkage != Linkage::Internal);
        let declared = || external?.ty.as_signature().cloned();
        let signature = library_signature(name).map(Arc::new).or_else(declared);
        let signature = signature.ok_or_else(|| call.unknown())?;
        let arguments = self.values(call.arguments)?;
        let is_hidden =
            self.file.global(name.into()).is_some_and(|it| it.linkage == Linkage::Internal);
        let callee = Callee::Direct(if is_hidden { call.name } else { name.into() });
        self.call_with(callee, &signature, arguments, call.span)
    }

    /// An argument, converted as a prototype would.
    fn argument(&mut self, written: &ast::Expr, ty: &Type) -> Checked<Expr> {
        let value = self.value(written)?;
        self.convert_as_assigned(value, ty)
    }

    /// The first argument, where the others only advise the optimiser.
    fn first_with_hints(&mut self, call: Invocation, ty: &Type) -> Checked<Expr> {
        let [first] = call.between(3)?;
        for hint in self.values(&call.arguments[1..])? {
            self.keep_side_effects(hint);
        }
        self.cast(first, ty, call.span)
    }

    /// The answer that gcc gives when it cannot tell which object is meant.
    fn unknown_object_size(&mut self, call: Invocation) -> Checked<Expr> {
        let [_, kind] = call.exactly()?;
        let wants_least = self.integer_constant(kind)? & 2 != 0;
        Ok(Expr::integer(if wants_least { 0 } else { -1 }, Type::SIZE, call.span))
    }

    /// A pointer to the state of a `va_list`.
    pub(super) fn va_list(&mut self, written: &ast::Expr) -> Checked<Expr> {
        let is_list =
            |ty: &Type| ty.pointee().is_some_and(|it| it.matches_unqualified(&va_list_record()));
        require(self.value(written)?, is_list, "a 'va_list'")
    }

    fn copy_va_list(&mut self, call: Invocation) -> Checked<Expr> {
        let [to, from] = call.exactly()?;
        let (to, from) = (self.va_list(to)?.dereferenced(), self.va_list(from)?.dereferenced());
        Ok(Expr::assignment(to, from.loaded()).converted(&Type::VOID))
    }
}

/// gcc's numbers for the kinds of type.
fn type_class(ty: &Type) -> i128 {
    match &ty.kind {
        TypeKind::Void => 0,
        TypeKind::Integer(_) => 1,
        TypeKind::Pointer(_) | TypeKind::Array(_) | TypeKind::Function(_) => 5,
        TypeKind::Float(_) => 8,
        TypeKind::Complex(_) => 9,
        TypeKind::Record(record) => 12 + i128::from(record.is_union),
        TypeKind::Vector(_) => -1,
    }
}
