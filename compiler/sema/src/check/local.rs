//! Declarations: what is common to every scope, and those inside a block.

use super::global::{Declared, can_be_constant, type_conflict};
use super::jumps::ZoneKind;
use super::scope::Binding;
use super::specifiers::qualifiers;
use super::{Checked, Checker, Fault, host_only};
use crate::codes;
use crate::hir::{
    self, Builtin, Expr, ExprKind, Initializer, LocalId, StaticLocal, Stmt, StmtKind,
};
use crate::types::{Qualifiers, Type};
use ompcc_source::Symbol;
use ompcc_syntax::ast::{self, Storage, TypeSpecifier};

impl Checker<'_> {
    /// Binds a declaration's typedef names, and hands `declare` its functions and variables.
    pub(super) fn for_each_declared(
        &mut self,
        declaration: &ast::Declaration,
        mut declare: impl FnMut(&mut Self, Declared) -> Checked<()>,
    ) {
        let specifiers = &declaration.specifiers;
        let base = match &specifiers.ty {
            TypeSpecifier::Record(record)
                if record.members.is_none() && declaration.declarators.is_empty() =>
            {
                self.attempt(|checker| checker.record_id(record, true));
                return;
            }
            TypeSpecifier::Inferred => Ok(None),
            _ => self.specifiers(specifiers).map(Some),
        };
        self.recover(base.clone());
        for written in &declaration.declarators {
            let Some(name) = written.declarator.name else { continue };
            let outcome = base.clone().and_then(|base| {
                let declared = self.declared(name, base, specifiers, written)?;
                if specifiers.storage == Some(Storage::Typedef) {
                    return self.typedef(declared);
                }
                declare(self, declared)
            });
            self.mark_if_faulty(name.symbol, outcome);
        }
    }

    pub(super) fn mark_if_faulty(&mut self, name: Symbol, outcome: Checked<()>) {
        if let Err(fault) = outcome {
            self.report(fault.clone());
            self.bind(name, Binding::Faulty(fault));
        }
    }

    fn declared<'a>(
        &mut self,
        name: ast::Name,
        base: Option<Type>,
        specifiers: &'a ast::Specifiers,
        written: &'a ast::InitDeclarator,
    ) -> Checked<Declared<'a>> {
        let initializer = written.initializer.as_ref();
        let base = match (base, initializer) {
            (Some(base), _) => base,
            (None, Some(ast::Initializer::Expr(value))) => self.inferred_type(value, specifiers)?,
            (None, _) => self.specifiers(specifiers)?,
        };
        let (ty, mut attributes) = self.declarator(base, specifiers, &written.declarator)?;
        let ty = if specifiers.is_constexpr { ty.qualified(Qualifiers::CONST) } else { ty };
        attributes.global.link_name = written.assembler_name;
        Ok(Declared { name, ty, attributes, specifiers, initializer })
    }

    /// The value is kept for the initialiser: nested macros would otherwise take exponential time.
    fn inferred_type(
        &mut self,
        written: &ast::Expr,
        specifiers: &ast::Specifiers,
    ) -> Checked<Type> {
        let value = self.value(written)?;
        let ty = value.ty.clone().qualified(qualifiers(specifiers.qualifiers));
        self.inferred_value = Some((written.tokens, value));
        Ok(ty)
    }

    fn typedef(&mut self, declared: Declared) -> Checked<()> {
        let Declared { name, ty, attributes, .. } = declared;
        match self.innermost_scope().names.get(&name.symbol) {
            Some(Binding::Typedef(earlier)) if earlier.is_compatible(&ty) => {}
            Some(_) => return Err(redeclared(name)),
            None => {}
        }
        self.spell_sizes(&ty, || format!("(*({} *)0)", name.symbol));
        let ty = attributes.alignment.into_iter().fold(ty, Type::aligned_to);
        self.bind(name.symbol, Binding::Typedef(ty));
        Ok(())
    }

    pub(super) fn local_declaration(
        &mut self,
        declaration: &ast::Declaration,
        out: &mut Vec<Stmt>,
    ) {
        let start = self.pending.len();
        self.for_each_declared(declaration, |checker, declared| {
            checker.declare_pending(start, out);
            if declared.ty.is_function() || declared.specifiers.storage == Some(Storage::Extern) {
                checker.external(declared)
            } else {
                checker.local_variable(declared, out)
            }
        });
        self.declare_pending(start, out);
    }

    pub(super) fn declare_pending(&mut self, start: usize, out: &mut Vec<Stmt>) {
        if self.pending.len() > start {
            self.jumps.enter(ZoneKind::VariableSize);
        }
        out.extend(self.pending.drain(start..).map(|(local, value)| Stmt {
            span: value.span,
            kind: StmtKind::Declare(local, Some(Initializer::Value(value))),
        }));
    }

    fn external(&mut self, Declared { name, ty, .. }: Declared) -> Checked<()> {
        if let Some(Binding::Local(_)) = self.innermost_scope().names.get(&name.symbol) {
            return Err(redeclared(name));
        }
        let ty = match self.file.global(name.symbol) {
            Some(global) if !global.ty.is_compatible(&ty) => {
                return Err(type_conflict(name, global, &ty));
            }
            Some(global) => global.ty.clone().composite(ty),
            None => ty,
        };
        self.bind(name.symbol, Binding::External(ty));
        Ok(())
    }

    fn local_variable(&mut self, declared: Declared, out: &mut Vec<Stmt>) -> Checked<()> {
        let (name, mut ty) = (declared.name, declared.ty.clone());
        if self.innermost_scope().names.contains_key(&name.symbol) {
            return Err(redeclared(name));
        }
        self.spell_sizes(&ty, || name.symbol.to_string());
        if ty.size_locals().next().is_some() {
            self.jumps.enter(ZoneKind::VariableSize);
        }
        let id = self.declare_local(name.symbol, ty.clone(), name.span);
        let initializer = if declared.specifiers.storage == Some(Storage::Static) {
            self.static_local(id, &mut ty, &declared)?;
            None
        } else {
            self.automatic_initializer(id, &mut ty, &declared)?
        };
        let local = self.local_mut(id);
        local.alignment = ty.alignment().max(declared.attributes.alignment.unwrap_or(1));
        local.ty = ty;
        out.push(Stmt { kind: StmtKind::Declare(id, initializer), span: name.span });
        if let Some(function) = &declared.attributes.cleanup {
            out.extend(self.attempt(|checker| checker.cleanup(id, function)));
        }
        Ok(())
    }

    fn cleanup(&mut self, id: LocalId, written: &ast::Expr) -> Checked<Stmt> {
        let (function, span) = (self.value(written)?, written.span);
        let address = Expr::local(id, self.local(id).ty.clone(), span).address();
        let call = self.call_pointer(function.clone(), vec![address.clone()], span)?;
        if !call.ty.is_void() {
            return Err(host_only("a 'cleanup' function that returns a value", span).into());
        }
        self.jumps.enter(ZoneKind::Cleanup);
        let cleanup = ExprKind::Builtin(Builtin::Cleanup, vec![function, address]);
        Ok(Stmt { kind: StmtKind::Expr(Expr::new(cleanup, Type::VOID, span)), span })
    }

    /// A faulty initialiser spoils the variable only if it was to give an array its length.
    fn automatic_initializer(
        &mut self,
        id: LocalId,
        ty: &mut Type,
        declared: &Declared,
    ) -> Checked<Option<Initializer>> {
        let span = declared.name.span;
        let initializer = match declared.initializer {
            None => None,
            Some(written) if ty.size().is_none() => Some(self.bounded_initializer(ty, written)?),
            Some(written) => {
                let checked = self.attempt(|checker| checker.bounded_initializer(ty, written));
                let invalid =
                    || Initializer::Value(Expr::new(ExprKind::Invalid, ty.unqualified(), span));
                Some(checked.unwrap_or_else(invalid))
            }
        };
        self.require_complete(ty, span)?;
        self.note_constant(id, initializer.as_ref());
        Ok(initializer)
    }

    fn static_local(&mut self, id: LocalId, ty: &mut Type, declared: &Declared) -> Checked<()> {
        let storage = |data| {
            hir::Storage::Static(Box::new(StaticLocal {
                data,
                is_block_shared: declared.attributes.global.is_block_shared,
                is_thread_local: declared.specifiers.is_thread_local,
            }))
        };
        // Its own initialiser may take its address.
        self.local_mut(id).storage = storage(hir::Data::default());
        let initializer =
            declared.initializer.map(|it| self.static_initializer(ty, it)).transpose()?;
        self.note_constant(id, initializer.as_ref());
        let data = self.encode(ty, initializer.as_ref(), declared.name.span)?;
        self.local_mut(id).storage = storage(data);
        Ok(())
    }

    fn note_constant(&mut self, id: LocalId, initializer: Option<&Initializer>) {
        if let Some(Initializer::Value(value)) = initializer
            && value.is_constant()
            && can_be_constant(&self.local(id).ty)
        {
            self.constants.insert(id, value.clone());
        }
    }

    pub(super) fn static_assertion(&mut self, assertion: &ast::StaticAssert) -> Checked<()> {
        if self.integer_constant(&assertion.condition)? != 0 {
            return Ok(());
        }
        let reason = assertion.message.as_ref().map(|text| format!(": {}", text.to_string_lossy()));
        let message = format!("static assertion failed{}", reason.unwrap_or_default());
        Err(codes::STATIC_ASSERTION.at(assertion.condition.span, message).into())
    }
}

pub(super) fn redeclared(name: ast::Name) -> Fault {
    let message = format!("'{}' is already declared in this scope", name.symbol);
    codes::CONFLICTING_DECLARATION.at(name.span, message).into()
}
