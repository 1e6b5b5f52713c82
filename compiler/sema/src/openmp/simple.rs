//! The small directives: `critical`, `flush` and `error`.

use super::codes::{ERROR_DIRECTIVE, WARNING_DIRECTIVE};
use super::{Construct, Ordering, Site, build, declarations};
use crate::check::{Checked, Checker};
use crate::hir::{Builtin, Expr, ExprKind, MemoryOrder, MemoryScope, Stmt};
use crate::types::Type;
use ompcc_source::Symbol;
use ompcc_syntax::ast::{self, ClauseKind, Directive, Keyword};

impl Checker<'_> {
    pub(super) fn critical(&mut self, site: Site) -> Stmt {
        let name = critical_name(site.directive);
        Construct::Critical { name, body: self.plain_body(site) }.at(site.directive.span)
    }

    /// A flush of a list may flush everything (OpenMP 5.2 section 15.8.5).
    pub(super) fn flush(&mut self, directive: &Directive) -> Stmt {
        let order = written_order(directive).unwrap_or(MemoryOrder::SequentiallyConsistent);
        match order {
            MemoryOrder::Relaxed => build::nothing(directive.span),
            _ => Construct::Flush(Ordering { order, scope: self.memory_scope(directive) })
                .at(directive.span),
        }
    }

    pub(super) fn memory_scope(&self, directive: &Directive) -> MemoryScope {
        let shares_memory =
            self.file.openmp.requirements.contains(&ClauseKind::UnifiedSharedMemory);
        match directive.clause(ClauseKind::Memscope).and_then(|clause| clause.keywords().next()) {
            Some(Keyword::All) => MemoryScope::System,
            Some(Keyword::Cgroup) => MemoryScope::Block,
            None if shares_memory => MemoryScope::System,
            _ => MemoryScope::Device,
        }
    }

    pub(super) fn error_directive(&mut self, directive: &Directive) -> Checked<Stmt> {
        let says = |kind, keyword| directive.clause(kind).is_some_and(|clause| clause.has(keyword));
        let is_fatal = !says(ClauseKind::Severity, Keyword::Warning);
        let message = directive.clause(ClauseKind::Message).and_then(|it| it.arguments.first());
        let span = directive.span;
        if says(ClauseKind::At, Keyword::Execution) {
            let text = message.map(|message| self.value(message)).transpose()?;
            let print = text.map(|text| build::call("puts", Type::INT, vec![text], span));
            let stop = is_fatal
                .then(|| Expr::new(ExprKind::Builtin(Builtin::Trap, vec![]), Type::VOID, span));
            return Ok(build::block(
                print.into_iter().chain(stop).map(build::evaluate).collect(),
                span,
            ));
        }
        let text = match message.map(|message| &message.kind) {
            Some(ast::ExprKind::String(text)) => text.to_string_lossy(),
            _ => "the program has an 'error' directive here".to_owned(),
        };
        self.report(if is_fatal { ERROR_DIRECTIVE } else { WARNING_DIRECTIVE }.at(span, text));
        Ok(build::nothing(span))
    }
}

pub fn critical_name(directive: &Directive) -> Option<Symbol> {
    if let ast::ExprKind::Name(name) = declarations::listed(directive).first()?.kind {
        Some(name)
    } else {
        None
    }
}

pub fn written_order(directive: &Directive) -> Option<MemoryOrder> {
    directive.clauses.iter().find_map(|clause| order_named(clause.kind.as_str()))
}

/// The same words are clauses of `atomic` and arguments of `atomic_default_mem_order`.
pub fn order_named(word: &str) -> Option<MemoryOrder> {
    match word {
        "relaxed" => Some(MemoryOrder::Relaxed),
        "acquire" => Some(MemoryOrder::Acquire),
        "release" => Some(MemoryOrder::Release),
        "acq_rel" => Some(MemoryOrder::AcquireRelease),
        "seq_cst" => Some(MemoryOrder::SequentiallyConsistent),
        _ => None,
    }
}
