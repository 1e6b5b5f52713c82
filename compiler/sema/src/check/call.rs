//! Calls, with or without a prototype or any declaration at all.

use super::builtins::library_signature;
use super::scope::Binding;
use super::{Checked, Checker};
use crate::codes;
use crate::hir::{Call, Callee, Expr, ExprKind};
use crate::types::{Signature, Type};
use ompcc_source::{Span, Symbol};
use ompcc_syntax::ast;
use std::sync::Arc;

impl Checker<'_> {
    pub(super) fn call(
        &mut self,
        callee: &ast::Expr,
        arguments: &[ast::Expr],
        span: Span,
    ) -> Checked<Expr> {
        if let ast::ExprKind::Name(name) = callee.kind
            && !matches!(self.lookup(name), Some(Binding::Local(_)))
        {
            if let Some(builtin) = self.builtin(name, arguments, span)? {
                return Ok(builtin);
            }
            if self.lookup(name).is_none() {
                let signature = library_signature(name.as_str()).unwrap_or_else(implicit_signature);
                let arguments = self.values(arguments)?;
                return self.call_with(Callee::Direct(name), &Arc::new(signature), arguments, span);
            }
        }
        let pointer = self.value(callee)?;
        let arguments = self.values(arguments)?;
        self.call_pointer(pointer, arguments, span)
    }

    pub(super) fn values(&mut self, written: &[ast::Expr]) -> Checked<Vec<Expr>> {
        written.iter().map(|argument| self.value(argument)).collect()
    }

    pub fn call_pointer(
        &mut self,
        pointer: Expr,
        arguments: Vec<Expr>,
        span: Span,
    ) -> Checked<Expr> {
        let Some(signature) = pointer.ty.pointee().and_then(Type::as_signature).cloned() else {
            let message = format!("this has type '{}', and is not a function", pointer.ty);
            return Err(codes::INVALID_OPERAND.at(pointer.span, message).into());
        };
        let callee = function_named(&pointer).map_or(Callee::Indirect(pointer), Callee::Direct);
        let Some(known) = self.corrected_prototype(&callee, &signature) else {
            return self.call_with(callee, &signature, arguments, span);
        };
        Ok(self.call_with(callee, &Arc::new(known), arguments, span)?.converted(&signature.result))
    }

    pub(super) fn call_with(
        &mut self,
        callee: Callee,
        signature: &Arc<Signature>,
        arguments: Vec<Expr>,
        span: Span,
    ) -> Checked<Expr> {
        if !signature.has_prototype {
            return self.call_without_prototype(callee, signature, arguments, span);
        }
        let signature = signature.clone();
        check_count(&callee, &signature, arguments.len(), span)?;
        let pass = |(index, argument): (usize, Expr)| {
            let ty = signature.parameters.get(index).cloned();
            let ty = ty.unwrap_or_else(|| argument.ty.promoted_argument());
            self.convert_as_assigned(argument, &ty)
        };
        let arguments = arguments.into_iter().enumerate().map(pass).collect::<Checked<Vec<_>>>()?;
        let ty = self.complete(&signature.result);
        if !ty.is_void() {
            self.require_complete(&ty, span)?;
        }
        let call = Call { callee, signature, arguments };
        if let Some(constant) = self.fold_library_call(&call, span) {
            return Ok(constant);
        }
        let is_direct = matches!(call.callee, Callee::Direct(_));
        let call = Expr::new(ExprKind::Call(Box::new(call)), ty, span);
        if is_direct { self.openmp_call(call) } else { Ok(call) }
    }

    /// The host's calling convention forgives much that a GPU's does not, so the call takes the
    /// function's real parameters wherever those are known.
    fn call_without_prototype(
        &mut self,
        callee: Callee,
        declared: &Signature,
        mut arguments: Vec<Expr>,
        span: Span,
    ) -> Checked<Expr> {
        let name = if let Callee::Direct(name) = callee { Some(name) } else { None };
        let mut signature = Signature { has_prototype: true, ..declared.clone() };
        if name.is_some_and(|name| self.is_defined_here(name)) {
            let count = signature.parameters.len();
            arguments.drain(count.min(arguments.len())..).for_each(|it| self.keep_side_effects(it));
            arguments.resize(count, Expr::integer(0, Type::INT, span));
        } else if let Some(known) = name.and_then(|name| library_signature(name.as_str())) {
            signature = known;
        } else {
            signature.parameters = arguments.iter().map(|it| it.ty.promoted_argument()).collect();
        }
        let result = self.call_with(callee, &Arc::new(signature), arguments, span)?;
        Ok(if result.ty.is_void() { result } else { result.converted(&declared.result) })
    }

    /// The library's signature, where old code has its own `int strlen(char *);` or the like.
    fn corrected_prototype(&self, callee: &Callee, declared: &Signature) -> Option<Signature> {
        let Callee::Direct(name) = *callee else { return None };
        if self.is_defined_here(name) {
            return None;
        }
        let known = library_signature(name.as_str())?;
        let parameters = known.parameters.iter().zip(&declared.parameters);
        let has_wrong_width = parameters
            .chain([(&known.result, &declared.result)])
            .any(|(a, b)| a.is_integer() && b.is_integer() && a.size() != b.size());
        (has_wrong_width && known.parameters.len() == declared.parameters.len()).then_some(known)
    }

    pub(super) fn is_defined_here(&self, name: Symbol) -> bool {
        self.file.global(name).is_some_and(|global| global.definition.is_some())
    }
}

fn function_named(pointer: &Expr) -> Option<Symbol> {
    let ExprKind::AddressOf(place) = &pointer.kind else { return None };
    if let ExprKind::Function(name) = place.kind { Some(name) } else { None }
}

/// What C89 assumes of a function that was never declared.
fn implicit_signature() -> Signature {
    Signature { result: Type::INT, parameters: vec![], is_variadic: false, has_prototype: false }
}

fn check_count(callee: &Callee, signature: &Signature, given: usize, span: Span) -> Checked<()> {
    let wanted = signature.parameters.len();
    let most = if signature.is_variadic { usize::MAX } else { wanted };
    let name = if let Callee::Direct(name) = callee { Some(*name) } else { None };
    check_argument_count(name, wanted..=most, given, span)
}

pub(super) fn check_argument_count(
    name: Option<Symbol>,
    wanted: std::ops::RangeInclusive<usize>,
    given: usize,
    span: Span,
) -> Checked<()> {
    if wanted.contains(&given) {
        return Ok(());
    }
    let callee = name.map_or("this function".to_owned(), |name| format!("'{name}'"));
    let (least, most) = wanted.into_inner();
    let (bound, count) = match given < least {
        _ if least == most => ("", least),
        true => ("at least ", least),
        false => ("at most ", most),
    };
    let plural = if count == 1 { "" } else { "s" };
    let message = format!("{callee} takes {bound}{count} argument{plural}, but is given {given}");
    Err(codes::WRONG_ARGUMENTS.at(span, message).into())
}
