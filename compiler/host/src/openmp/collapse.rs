//! gcc collapses only perfect nests, so the host shares out just the loops above the first
//! statement that stands between two of them.

use crate::rewriter::Rewriter;
use crate::tree::{argument, lists, name_of};
use ompcc_source::Symbol;
use ompcc_syntax::ast::{ClauseKind, Directive, Expr, ExprKind, For, Stmt, StmtKind};

impl Rewriter<'_> {
    /// The directive's `collapse` clause, and any that must go with it.
    pub fn collapse(&self, directive: &Directive, body: Option<&Stmt>) -> String {
        let loops: Vec<_> = match argument(directive, ClauseKind::Collapse).map(|it| &it.kind) {
            Some(ExprKind::Integer(depth)) => {
                let outermost = body.and_then(loop_in);
                let nest = std::iter::successors(outermost, |(outer, _)| loop_in(&outer.body));
                nest.take(depth.value as usize).collect()
            }
            _ => Vec::new(),
        };
        let Some(depth @ 1..) = loops.iter().position(|(_, is_alone)| !is_alone) else {
            return self.clauses_as_written(directive, ClauseKind::Collapse);
        };
        // The variables of the other loops are still private.
        let is_listed = |name: &Symbol| {
            [ClauseKind::Private, ClauseKind::Lastprivate]
                .iter()
                .any(|it| lists(directive, *it, *name))
        };
        let variables = loops[depth..].iter().filter_map(|(inner, _)| assigned_variable(inner));
        let private =
            variables.filter(|name| !is_listed(name)).map(|name| format!(" private({name})"));
        format!("collapse({depth}){}", private.collect::<String>())
    }
}

/// The loop that a statement is or holds, and whether there is nothing beside it.
fn loop_in(stmt: &Stmt) -> Option<(&For, bool)> {
    match &stmt.kind {
        StmtKind::For(it) => Some((it, true)),
        StmtKind::Block(stmts) => {
            let (it, is_alone) = stmts.iter().find_map(loop_in)?;
            Some((it, is_alone && stmts.len() == 1))
        }
        _ => None,
    }
}

/// The variable of a loop that does not declare its own.
fn assigned_variable(it: &For) -> Option<Symbol> {
    match &it.init.kind {
        StmtKind::Expr(Expr { kind: ExprKind::Assign { target, .. }, .. }) => name_of(target),
        _ => None,
    }
}
