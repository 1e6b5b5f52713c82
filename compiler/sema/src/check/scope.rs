//! What each name and tag means at the point being checked.

use super::{Checked, Checker, Fault};
use crate::codes;
use crate::hir::{Expr, ExprKind, LabelId, Local, LocalId, Storage, Variable};
use crate::types::{IntegerKind, Record, RecordId, Type};
use ompcc_source::{Diagnostic, Span, Symbol};
use rustc_hash::FxHashMap;
use std::sync::Arc;

/// A suggestion reads every name in scope, so a flood of faults goes without.
const MOST_SUGGESTIONS: usize = 50;

#[derive(Clone, Debug, Default, PartialEq)]
pub(crate) struct Scope {
    pub names: FxHashMap<Symbol, Binding>,
    pub tags: FxHashMap<Symbol, Tag>,
    /// Those declared by `__label__`.
    pub labels: FxHashMap<Symbol, LabelId>,
}

#[derive(Clone, Debug, PartialEq)]
pub(crate) enum Binding {
    /// An index into the file's globals.
    Global(usize),
    Local(LocalId),
    /// A function or an `extern` variable declared in a block.
    External(Type),
    Typedef(Type),
    Enumerator(i128, IntegerKind),
    Faulty(Fault),
}

#[derive(Clone, Debug, PartialEq)]
pub(crate) enum Tag {
    Record(RecordId),
    Enum(Checked<Type>),
}

/// The most that is known of a struct or union.
#[derive(Clone, Debug, PartialEq)]
pub(crate) struct RecordState {
    pub record: Arc<Record>,
    /// Why its definition left it incomplete.
    pub fault: Option<Fault>,
}

impl Checker<'_> {
    pub fn scoped<T>(&mut self, check: impl FnOnce(&mut Self) -> T) -> T {
        let zone = self.jumps.zone;
        self.blocks.push(Scope::default());
        let result = check(self);
        self.blocks.pop();
        self.jumps.zone = zone;
        result
    }

    /// Checks in a fresh scope that sees only the file's names.
    pub fn at_file_scope<T>(&mut self, check: impl FnOnce(&mut Self) -> T) -> T {
        let hidden = std::mem::take(&mut self.blocks);
        let result = self.scoped(check);
        self.blocks = hidden;
        result
    }

    /// Innermost first.
    pub(super) fn scopes(&self) -> impl Iterator<Item = &Scope> {
        self.blocks.iter().rev().chain([&self.file.scope])
    }

    pub(super) fn innermost_scope(&mut self) -> &mut Scope {
        match self.blocks.last_mut() {
            Some(block) => block,
            None => &mut self.file.to_mut().scope,
        }
    }

    pub(super) fn lookup(&self, name: Symbol) -> Option<&Binding> {
        self.scopes().find_map(|scope| scope.names.get(&name))
    }

    pub(super) fn bind(&mut self, name: Symbol, binding: Binding) {
        if let Binding::External(ty) = &binding {
            self.openmp.block_externs.insert(name, ty.clone());
        }
        self.innermost_scope().names.insert(name, binding);
    }

    /// The place that the name of a variable designates.
    pub fn variable(&mut self, name: Symbol, span: Span) -> Checked<Expr> {
        let expr = self.name(name, span)?;
        if !matches!(expr.kind, ExprKind::Variable(_)) {
            return Err(codes::INVALID_OPERAND
                .at(span, format!("'{name}' is not a variable"))
                .into());
        }
        Ok(expr)
    }

    pub(super) fn name(&mut self, name: Symbol, span: Span) -> Checked<Expr> {
        let global = |ty: &Type| {
            let variable = ExprKind::Variable(Variable::Global(name));
            let kind = if ty.is_function() { ExprKind::Function(name) } else { variable };
            Expr::new(kind, self.complete(ty), span)
        };
        Ok(match self.lookup(name) {
            Some(Binding::Local(id)) => Expr::local(*id, self.complete(&self.local(*id).ty), span),
            Some(Binding::Global(index)) => global(&self.file.globals[*index].ty),
            Some(Binding::External(ty)) => global(ty),
            Some(Binding::Enumerator(value, kind)) => {
                Expr::integer(*value, Type::integer(*kind), span)
            }
            Some(Binding::Faulty(fault)) => return Err(fault.clone()),
            Some(Binding::Typedef(_)) => {
                let message = format!("'{name}' is a type, not a value");
                return Err(codes::INVALID_OPERAND.at(span, message).into());
            }
            None => self.predefined_name(name, span).ok_or_else(|| self.undeclared(name, span))?,
        })
    }

    pub(super) fn undeclared(&self, name: Symbol, span: Span) -> Diagnostic {
        let diagnostic = codes::UNDECLARED_NAME.at(span, format!("'{name}' is not declared"));
        if self.diagnostics.len() + self.host_diagnostics.len() > MOST_SUGGESTIONS {
            return diagnostic;
        }
        let names = self.scopes().flat_map(|scope| scope.names.keys());
        diagnostic.suggest(name.as_str(), names.map(|name| name.as_str()))
    }

    pub fn local(&self, id: LocalId) -> &Local {
        &self.locals[id.0 as usize]
    }

    pub(super) fn local_mut(&mut self, id: LocalId) -> &mut Local {
        &mut self.locals[id.0 as usize]
    }

    /// Adds an automatic variable to the innermost scope.
    pub fn declare_local(&mut self, name: Symbol, ty: Type, span: Span) -> LocalId {
        let id = self.add_local(name, ty, span, Storage::Automatic);
        self.bind(name, Binding::Local(id));
        id
    }

    /// Adds a variable that no name leads to; `name` is for people who read the output.
    pub fn synthetic_local(&mut self, name: &str, ty: Type, span: Span) -> LocalId {
        self.add_local(name.into(), ty, span, Storage::Synthetic)
    }

    pub(super) fn add_local(
        &mut self,
        name: Symbol,
        ty: Type,
        span: Span,
        storage: Storage,
    ) -> LocalId {
        self.locals.push(Local {
            name,
            alignment: ty.alignment(),
            allocator: None,
            ty,
            span,
            storage,
        });
        LocalId(self.locals.len() as u32 - 1)
    }
}
