//! Decides which levels of the GPU run a `loop` or a `simd` loop, where OpenMP leaves that open.

use super::context::Enclosing;
use super::sharing::{Sharing, may_change};
use super::{Construct, Private, build};
use crate::check::Checker;
use crate::hir::{Stmt, Uses};
use ompcc_syntax::ast::{self, ClauseKind, Directive, DirectiveKind, DirectiveKind::*, Keyword};

/// A loop's body, and the variables that need no care because each thread has its own.
pub struct Iteration<'a> {
    pub body: &'a Stmt,
    pub uses: &'a Uses,
    pub privates: &'a [Private],
}

impl Checker<'_> {
    /// The directive's leaves, with `loop` replaced and with `parallel for` added where threads
    /// that would be idle can share the iterations unnoticed.
    pub(super) fn plan(&self, sharing: &Sharing, iteration: &Iteration) -> Vec<DirectiveKind> {
        let directive = sharing.directive;
        let (last, outer) = directive.leaves.split_last().expect("a loop directive has a leaf");
        let parent = outer.last().copied().or_else(|| self.parent_leaf());
        let is_spreadable = || !self.writes_shared_scalar(sharing, iteration);
        let has_idle_threads = matches!(parent, Some(Target | Distribute));
        if is_whole_kernel(directive, iteration)
            && is_spreadable()
            && !self.may_need_threads(iteration)
        {
            return vec![Target, Teams, Distribute, Parallel, For];
        }
        let replacement: &[DirectiveKind] = match (*last, binding(directive, parent)) {
            (Loop, Some(Keyword::Teams))
                if self.may_need_threads(iteration) || !is_spreadable() =>
            {
                &[Distribute]
            }
            (Loop, Some(Keyword::Teams)) => &[Distribute, Parallel, For],
            (Loop, Some(Keyword::Parallel) | None) if has_idle_threads && is_spreadable() => {
                &[Parallel, For]
            }
            (Loop, Some(Keyword::Parallel)) if !has_idle_threads => &[For],
            (Loop, _) => &[Simd],
            (Simd, _)
                if outer.last() == Some(&Distribute)
                    && is_spreadable()
                    && suits_threads(directive, iteration) =>
            {
                &[Parallel, For, Simd]
            }
            _ => std::slice::from_ref(last),
        };
        [outer, replacement].concat()
    }

    /// Whether something inside an iteration wants the team's threads for itself.
    fn may_need_threads(&self, iteration: &Iteration) -> bool {
        let is_parallel = |node| matches!(Construct::of(node), Some(Construct::Parallel { .. }));
        build::contains(iteration.body, is_parallel)
            || (self.file.openmp.has_orphaned_loop && !iteration.uses.functions.is_empty())
    }

    /// The innermost enclosing leaf, where a `loop` bound to teams counts as `distribute`.
    fn parent_leaf(&self) -> Option<DirectiveKind> {
        let mut leaves = self.openmp.leaves();
        let (leaf, Enclosing { directive, .. }) = leaves.next()?;
        let grandparent = leaves.next().map(|(leaf, _)| leaf);
        let is_distributed =
            leaf == Loop && binding(directive, grandparent) == Some(Keyword::Teams);
        Some(if is_distributed { Distribute } else { leaf })
    }

    /// Whether the iterations use a variable from outside as a temporary, which one thread gets
    /// away with and many would not.
    pub(super) fn writes_shared_scalar(&self, sharing: &Sharing, iteration: &Iteration) -> bool {
        iteration.uses.free().filter(|(_, usage)| usage.first_write.is_some()).any(
            |(variable, usage)| {
                let is_private = iteration.privates.iter().any(|it| it.item.variable == variable);
                let is_reduced = sharing.find(variable, &[ClauseKind::Reduction]).is_some();
                !is_private && !is_reduced && self.item(variable, usage.first).ty.is_scalar()
            },
        )
    }
}

/// Whether a `loop` is all that its kernel does, and cannot tell how many teams run it.
fn is_whole_kernel(directive: &Directive, iteration: &Iteration) -> bool {
    use ClauseKind::{Bind, NumThreads};
    matches!(directive.leaves[..], [Target, Loop] | [Target, Parallel, Loop])
        && [Bind, NumThreads].iter().all(|kind| directive.clause(*kind).is_none())
        && !iteration.asks_runtime()
}

impl Iteration<'_> {
    fn asks_runtime(&self) -> bool {
        self.uses.functions.keys().any(|name| name.as_str().starts_with("omp_"))
    }
}

/// Whether threads can stand in for the lanes of `distribute simd`. Its iterations may go to any
/// team already, so none can depend on another unless a clause says how they are dealt out.
fn suits_threads(directive: &Directive, iteration: &Iteration) -> bool {
    use ClauseKind::{DistSchedule, Firstprivate, Linear, Safelen};
    let has = |kind| directive.clause(kind).is_some();
    let is_changed =
        |it: &Private| iteration.uses.variables.get(&it.item.variable).is_some_and(may_change);
    let keeps_state =
        has(Firstprivate) && iteration.privates.iter().any(|it| it.is_first && is_changed(it));
    !(keeps_state
        || iteration.asks_runtime()
        || [Safelen, DistSchedule, Linear].into_iter().any(has))
}

/// What a `loop` construct binds to (OpenMP 5.2 section 11.7.1), if that is defined.
fn binding(directive: &Directive, parent: Option<DirectiveKind>) -> Option<Keyword> {
    // Each team would run the whole loop, so there should be one. Sharing the loop has the same effect.
    let is_futile = directive.has_leaf(Teams) && directive.clause(ClauseKind::NumTeams).is_none();
    let clause = directive.clause(ClauseKind::Bind).filter(|_| !is_futile);
    clause.and_then(|bind| bind.keywords().next()).or(match parent {
        Some(Teams) => Some(Keyword::Teams),
        Some(Parallel) => Some(Keyword::Parallel),
        _ => None,
    })
}

/// Whether a function's body has `loop bind(parallel)`, and no team of its own to bind it to.
pub fn has_orphaned_loop(body: &ast::Stmt) -> bool {
    let mut found = false;
    ast::Node::Stmt(body).walk(&mut |node| {
        let ast::Node::Stmt(ast::Stmt { kind: ast::StmtKind::Directive { directive, .. }, .. }) =
            node
        else {
            return true;
        };
        found |= directive.leaves == [Loop] && binding(directive, None) == Some(Keyword::Parallel);
        !matches!(directive.leaves.first(), Some(Target | Teams | Parallel))
    });
    found
}
