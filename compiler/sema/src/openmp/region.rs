//! Splits a directive with a data environment into its leaves (OpenMP 5.2 section 17.2), and builds
//! their constructs from the inside out.
//!
//! `target teams distribute parallel for reduction(+: s)` becomes
//! `Offload { Teams { Reduction { Parallel { Reduction { Loop }}}}}`.

use super::clauses::clause_for;
use super::sharing::{self, Sharing};
use super::{
    Capture, Construct, Group, HostValue, Passing, Reason, ReductionItem, Site, build, clauses,
    codes,
};
use crate::check::Checker;
use crate::hir::{Expr, ExprKind, Node, Stmt, StmtKind, Uses};
use crate::types::Type;
use ompcc_syntax::ast::{self, ClauseKind, Directive, DirectiveKind, DirectiveKind::*};

impl Checker<'_> {
    pub(super) fn region(&mut self, site: Site) -> Stmt {
        let Site { directive, body: Some(body) } = site else { return self.plain_body(site) };
        if super::nesting::is_reverse_offload(directive) {
            return self.reverse_offload(site);
        }
        let sharing = self.sharing(directive);
        let reductions = self.reductions(&sharing);
        let mut leaves = directive.leaves.clone();
        self.note_launch_clauses(directive);
        let mut stmt = self.innermost(site, body, &sharing, &mut leaves);
        for &leaf in leaves.iter().rev() {
            stmt = self.leaf(leaf, stmt, &sharing, &reductions, &leaves);
        }
        stmt
    }

    /// The statement with its private copies, and its loops if it has any. Those may change `leaves`.
    fn innermost(
        &mut self,
        site: Site,
        body: &ast::Stmt,
        sharing: &Sharing,
        leaves: &mut Vec<DirectiveKind>,
    ) -> Stmt {
        let last = site.directive.leaves[site.directive.leaves.len() - 1];
        let is_loop = last.takes_loop();
        let mut parts = self.inside(site, sharing.summary(), |checker| match last {
            Sections => checker.section_bodies(body),
            _ => vec![checker.structured_block(body, is_loop)],
        });
        let built = match last {
            Sections => self.sections_core(sharing, parts.clone(), leaves),
            _ if is_loop && !is_marred(&parts[0]) => self.loop_core(sharing, &parts[0], leaves),
            _ => return self.block_core(sharing, parts.remove(0)),
        };
        self.recover(built).unwrap_or_else(|| build::block(parts, body.span))
    }

    fn block_core(&mut self, sharing: &Sharing, body: Stmt) -> Stmt {
        let uses = Uses::of_stmt(&body);
        let mut privates = self.privates(sharing, &uses, &[]);
        let has_default = sharing.directive.clause(ClauseKind::Default).is_some();
        if matches!(sharing.directive.leaves.last(), Some(Teams | Parallel)) && !has_default {
            privates.extend(self.inner_counters(sharing, &uses));
        }
        if sharing.directive.leaves == [Target] {
            // All teams share a variable that is private to `target`, so it has to be captured.
            let in_teams = super::captures::changed_by_teams(&body);
            privates.retain(|private| !in_teams.contains(&private.item.variable));
        }
        sharing::privatised(privates, body)
    }

    fn leaf(
        &mut self,
        leaf: DirectiveKind,
        mut body: Stmt,
        sharing: &Sharing,
        reductions: &[ReductionItem],
        leaves: &[DirectiveKind],
    ) -> Stmt {
        let directive = sharing.directive;
        let span = directive.span;
        let has = |leaf| leaves.contains(&leaf);
        match leaf {
            Target => self.target(sharing, body),
            Teams => {
                let items =
                    [reductions, &std::mem::take(&mut self.openmp.team_reductions)].concat();
                Construct::Teams(reduced(Group::Teams, &items, body)).at(span)
            }
            Distribute if !has(Teams) => {
                reductions.iter().for_each(|item| self.reduce_among_teams(directive, item));
                body
            }
            Simd if directive.leaves.iter().all(|it| matches!(it, Target | Simd)) => {
                reduced(Group::Lanes, reductions, body)
            }
            Parallel => {
                let reductions = if has(Taskloop) { &[] } else { reductions };
                drop_last_barrier(&mut body);
                self.parallel(directive, reduced(Group::Threads, reductions, body))
            }
            For | Sections | Scope if !has(Parallel) => {
                with_barrier(directive, reduced(Group::Threads, reductions, body))
            }
            Single => {
                let copyprivate: Vec<_> =
                    sharing.of_kind(ClauseKind::Copyprivate).map(|it| it.item.clone()).collect();
                let needs_barrier = copyprivate.is_empty();
                let single = Construct::Single { body, copyprivate }.at(span);
                if needs_barrier { with_barrier(directive, single) } else { single }
            }
            Masked | Master => self.masked(directive, body),
            // One thread runs a task or a loop bound to it, so it reduces into the original itself.
            Task | Taskloop => self.task(directive, body),
            _ => body,
        }
    }

    /// Hands a distributed loop's reduction of a variable that the teams share to their `teams`
    /// construct. No team could count on seeing the result any earlier.
    fn reduce_among_teams(&mut self, directive: &Directive, item: &ReductionItem) {
        let variable = item.base.variable;
        let Some((Teams, teams)) = self.openmp.target().and(self.openmp.leaves().next()) else {
            if directive.has_leaf(Loop) {
                self.report(codes::unsupported(
                    item.base.span,
                    "a reduction among teams in a called function",
                ));
            }
            return;
        };
        let is_shared =
            matches!(teams.clause_for(variable), None | Some(ClauseKind::Shared | ClauseKind::Map));
        let is_last = directive.has_leaf(Loop) || teams.sole_directive.is_some();
        let is_new = self.openmp.team_reductions.iter().all(|it| it.base.variable != variable);
        if !is_shared || !is_last || !is_new || teams.declares(variable) {
            return;
        }
        let bounds = Uses::of([&item.skipped, &item.length].map(Node::Expr));
        if bounds.variables.keys().any(|it| teams.declares(*it)) {
            return self.report(codes::unsupported(
                item.base.span,
                "a reduction among teams that choose their own sections",
            ));
        }
        self.openmp.team_reductions.push(item.clone());
    }

    fn parallel(&mut self, directive: &Directive, body: Stmt) -> Stmt {
        let is_launched = directive.has_leaf(Target);
        // Where a plain `if` also decides whether to offload, it holds whenever the kernel runs.
        let condition = clause_for(directive, ClauseKind::If, Parallel)
            .filter(|clause| !is_launched || clauses::named_leaf(clause).is_some())
            .and_then(|clause| {
                let condition = self.condition_of(clause)?;
                let on_host = HostValue::Condition(clause.arguments[0].tokens);
                Some(self.clause_value(directive, "condition", condition, on_host))
            });
        let num_threads = directive.clause(ClauseKind::NumThreads).filter(|_| !is_launched);
        let num_threads =
            num_threads.and_then(|it| self.positive_of(it)).map(|it| it.converted(&Type::INT));
        Construct::Parallel { condition, num_threads, body }.at(directive.span)
    }

    /// The value of a clause as the device sees it. On a combined `target` directive the expression
    /// may read host memory, so the host evaluates it.
    pub(super) fn clause_value(
        &mut self,
        directive: &Directive,
        name: &str,
        value: Expr,
        on_host: HostValue,
    ) -> Expr {
        if !directive.has_leaf(Target) || value.as_integer().is_some() {
            return value;
        }
        let item = self.synthetic_item(name, Type::LONG, value.span);
        let passed = item.value().converted(&value.ty);
        self.openmp.host_values.push(Capture {
            item,
            passing: Passing::Computed(on_host),
            reason: Reason::HostValue,
        });
        passed
    }

    fn task(&mut self, directive: &Directive, body: Stmt) -> Stmt {
        let span = directive.span;
        let is_final = directive.clause(ClauseKind::Final).and_then(|it| self.condition_of(it));
        let is_final = is_final.unwrap_or_else(|| Expr::integer(0, Type::BOOL, span));
        let outer = self.synthetic_item("outer_task", Type::UNSIGNED, span);
        let begin = build::call("__kmpc_task_begin", Type::UNSIGNED, vec![is_final], span);
        let end = build::call("__kmpc_task_end", Type::VOID, vec![outer.value()], span);
        build::block(vec![outer.declaration(Some(begin)), body, build::evaluate(end)], span)
    }

    fn masked(&mut self, directive: &Directive, body: Stmt) -> Stmt {
        let filter = directive.clause(ClauseKind::Filter).and_then(|clause| {
            let filter = self.integer_value(clause.arguments.first()?, clause);
            self.recover(filter)
        });
        let filter = filter.unwrap_or_else(|| build::long(0, directive.span)).converted(&Type::INT);
        Construct::Masked { filter, body }.at(directive.span)
    }
}

/// Whether a loop's header has a fault that is already reported.
pub fn is_marred(stmt: &Stmt) -> bool {
    let StmtKind::For(header) = &stmt.kind else { return false };
    let tests = header.condition.iter().chain(&header.step).map(Node::Expr);
    let mut is_marred = false;
    for part in tests.chain(header.init.iter().map(Node::Stmt)) {
        part.walk(&mut |node| {
            is_marred |= matches!(node, Node::Expr(it) if it.kind == ExprKind::Invalid)
        });
    }
    is_marred
}

fn reduced(among: Group, items: &[ReductionItem], body: Stmt) -> Stmt {
    let Some(first) = items.first() else { return body };
    Construct::Reduction { among, items: items.to_vec(), body }.at(first.base.span)
}

fn with_barrier(directive: &Directive, stmt: Stmt) -> Stmt {
    match directive.clause(ClauseKind::Nowait) {
        Some(_) => stmt,
        None => build::block(vec![stmt, Construct::Barrier.at(directive.span)], directive.span),
    }
}

/// The end of `parallel` is a barrier already.
fn drop_last_barrier(stmt: &mut Stmt) {
    match &mut stmt.kind {
        StmtKind::Block(stmts) => stmts.last_mut().into_iter().for_each(drop_last_barrier),
        StmtKind::OpenMp(construct) => match &mut **construct {
            Construct::Barrier => *stmt = build::nothing(stmt.span),
            Construct::Private(_, body) => drop_last_barrier(body),
            _ => {}
        },
        _ => {}
    }
}
