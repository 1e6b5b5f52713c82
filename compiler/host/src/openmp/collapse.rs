//! gcc collapses only perfect nests, so the host shares out just the loops above the first
//! statement that stands between two of them. It also refuses many nests that are not rectangular,
//! so the host version of a target region stops at the first loop that depends on an outer one.

use crate::rewriter::Rewriter;
use crate::tree::{argument, lists, mentions};
use ompcc_source::Symbol;
use ompcc_syntax::ast::{
    ClauseKind, Directive, DirectiveKind, ExprKind, For, Node, Stmt, StmtKind,
};

impl Rewriter<'_> {
    /// The directive's `collapse` clause, and any that must go with it.
    pub fn collapse(&self, directive: &Directive, body: Option<&Stmt>) -> String {
        let Some(written) = argument(directive, ClauseKind::Collapse) else { return String::new() };
        let most = if let ExprKind::Integer(depth) = written.kind {
            depth.value as usize
        } else {
            usize::MAX
        };
        let nest = std::iter::successors(body.and_then(loop_in), |(outer, _)| loop_in(&outer.body));
        let loops: Vec<_> = nest.take(most).collect();
        let needs_rectangle = self.constructs.contains(&DirectiveKind::Target)
            && [ClauseKind::Lastprivate, ClauseKind::Ordered]
                .iter()
                .all(|it| directive.clause(*it).is_none());
        let is_apart = |depth: &usize| {
            let (inner, is_alone) = loops[*depth];
            !is_alone
                || (needs_rectangle
                    && loops[..*depth].iter().any(|(outer, _)| depends_on(inner, outer)))
        };
        let Some(depth) = (1..loops.len()).find(is_apart) else {
            return self.clauses_as_written(directive, ClauseKind::Collapse);
        };
        // The variables of the other loops are still private.
        let is_listed = |name: &Symbol| {
            [ClauseKind::Private, ClauseKind::Lastprivate, ClauseKind::Linear]
                .iter()
                .any(|it| lists(directive, *it, *name))
        };
        let variables = loops[depth..].iter().filter_map(|(inner, _)| inner.assigned_variable());
        let private =
            variables.filter(|name| !is_listed(name)).map(|name| format!(" private({name})"));
        let written = self.operand(written.tokens);
        format!(
            "collapse({written} < {depth} ? {written} : {depth}){}",
            private.collect::<String>()
        )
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

fn depends_on(inner: &For, outer: &For) -> bool {
    let Some(counter) = outer.counter() else { return false };
    let mut bounds = inner.condition.iter().map(Node::Expr).chain([Node::Stmt(&inner.init)]);
    bounds.any(|bound| mentions(bound, counter))
}
