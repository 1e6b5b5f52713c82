//! Checks one function's parameters and body against the file's scope.

use super::declarator::Lengths;
use super::local::redeclared;
use super::{Checked, Checker};
use crate::FileScope;
use crate::hir::{Expr, Function, Initializer, LocalId, Stmt, StmtKind};
use crate::types::{Signature, Type};
use ompcc_syntax::ast;
use std::borrow::Cow;
use std::sync::Arc;

/// `item` is the definition's place among the file's items.
pub fn check_function(
    file: &FileScope,
    definition: &ast::FunctionDefinition,
    item: usize,
) -> Function {
    let mut checker = Checker::new(Cow::Borrowed(file));
    let name = file.openmp.defined_name(definition.name, item);
    checker.function_name = Some(name.symbol);
    checker.openmp_begin_function(definition);
    let declared = checker.attempt(|checker| checker.own_signature(name));
    checker.result_type = declared.as_ref().map_or(Type::INT, |it| it.result.clone());

    let mut stmts = vec![];
    let written = match definition.declarator.derived.first() {
        Some(ast::Derived::Function(parameters)) => parameters,
        _ => &ast::Parameters::default(),
    };
    let parameters = checker.scoped(|checker| {
        let parameters = checker.parameters(written, declared.as_deref(), &mut stmts);
        checker.block_items(&definition.body, &mut stmts);
        parameters
    });
    let addressed_labels = checker.finish_jumps();

    let signature = Signature {
        result: checker.result_type.clone(),
        parameters: parameters.iter().map(|id| checker.local(*id).ty.unqualified()).collect(),
        is_variadic: written.is_variadic,
        has_prototype: true,
    };
    let body = Stmt { kind: StmtKind::Block(stmts), span: definition.body.span };
    checker.openmp_finish_function(&body);
    let (diagnostics, host_diagnostics) = checker.take_diagnostics();
    Function {
        name: name.symbol,
        span: name.span,
        signature: Arc::new(signature),
        parameters,
        label_count: checker.jumps.label_count(),
        addressed_labels,
        has_unaligned_pointers: file.has_unaligned_pointers,
        locals: checker.locals,
        body,
        diagnostics,
        host_diagnostics,
    }
}

impl Checker<'_> {
    fn own_signature(&mut self, name: ast::Name) -> Checked<Arc<Signature>> {
        let ty = self.name(name.symbol, name.span)?.ty;
        let signature = ty.as_signature().ok_or_else(|| redeclared(name))?;
        if !signature.result.is_void() {
            self.require_complete(&signature.result, name.span)?;
        }
        Ok(signature.clone())
    }

    fn parameters(
        &mut self,
        written: &ast::Parameters,
        declared: Option<&Signature>,
        prologue: &mut Vec<Stmt>,
    ) -> Vec<LocalId> {
        let mut parameters = vec![];
        for (index, parameter) in written.list.iter().enumerate() {
            let passed = declared.and_then(|signature| signature.parameters.get(index));
            let unnamed = || ast::Name { symbol: "unnamed".into(), span: parameter.span };
            let name = parameter.declarator.name.unwrap_or_else(unnamed);
            let outcome = self.parameter_variable(parameter, name).map(|variable| {
                self.declare_pending(0, prologue);
                parameters.push(self.receive(variable, passed, prologue));
            });
            self.mark_if_faulty(name.symbol, outcome);
        }
        parameters
    }

    fn parameter_variable(
        &mut self,
        parameter: &ast::TypeName,
        name: ast::Name,
    ) -> Checked<LocalId> {
        let ty = self.parameter(parameter, Lengths::Evaluated)?;
        self.require_complete(&ty, name.span)?;
        if parameter.declarator.name.is_none() {
            return Ok(self.synthetic_local(name.symbol.as_str(), ty, name.span));
        }
        if self.innermost_scope().names.contains_key(&name.symbol) {
            return Err(redeclared(name));
        }
        self.spell_sizes(&ty, || name.symbol.to_string());
        Ok(self.declare_local(name.symbol, ty, name.span))
    }

    /// An old-style definition is passed promoted arguments, and narrows them itself.
    fn receive(
        &mut self,
        variable: LocalId,
        passed: Option<&Type>,
        prologue: &mut Vec<Stmt>,
    ) -> LocalId {
        let local = self.local(variable).clone();
        let differs =
            |passed: &&Type| passed.is_real() && local.ty.is_real() && passed.kind != local.ty.kind;
        let Some(passed) = passed.filter(differs) else { return variable };
        let promoted = self.synthetic_local(local.name.as_str(), passed.clone(), local.span);
        let value = Expr::local(promoted, passed.clone(), local.span).loaded().converted(&local.ty);
        let kind = StmtKind::Declare(variable, Some(Initializer::Value(value)));
        prologue.push(Stmt { kind, span: local.span });
        promoted
    }
}
