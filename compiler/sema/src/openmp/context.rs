//! What the checker remembers of the directives around the statement at hand.

use super::counters::Counters;
use super::declarations::Definition;
use super::scan::Separator;
use super::warnings::LostWrite;
use super::{Capture, Item, LaunchClause, ReductionItem, Site, build, clauses};
use crate::check::Checker;
use crate::hir::{Stmt, Variable};
use crate::types::Type;
use ompcc_source::{Span, Symbol};
use ompcc_syntax::ast::{self, ClauseKind, Directive, DirectiveKind, Keyword, TokenRange};
use rustc_hash::FxHashMap;

#[derive(Default)]
pub(crate) struct State {
    /// Outermost first.
    pub(super) enclosing: Vec<Enclosing>,
    /// The launch clauses that the `target` being checked has met so far.
    pub(super) num_teams: Option<LaunchClause>,
    pub(super) teams_condition: Option<TokenRange>,
    pub(super) thread_limits: Vec<LaunchClause>,
    /// The clauses of that directive which the host evaluates for the kernel.
    pub(super) host_values: Vec<Capture>,
    /// The directives of this function's kernels, by line.
    pub(super) kernels: FxHashMap<u32, Vec<TokenRange>>,
    /// The reductions and mappers declared in blocks, each with the name that marks its scope.
    pub(super) definitions: Vec<(Symbol, Definition)>,
    /// The reductions that the `teams` being checked takes over from the loops inside it.
    pub(super) team_reductions: Vec<ReductionItem>,
    /// The variable and the directive of each mapper whose clauses are being checked.
    pub(super) open_mappers: Vec<(Symbol, Span)>,
    /// How many times more than once the enclosing metadirectives have this statement checked.
    pub(super) extra_copies: usize,
    pub(super) lost_writes: Vec<LostWrite>,
    /// Where `declare target` names a static variable of this function that may change.
    pub(super) declared_statics: Vec<Span>,
    pub(super) counters: Counters,
    /// The `scan` directive of the loop being checked.
    pub(super) scan: Option<Separator>,
    /// The types of the globals that blocks declare, which a region may use after such a block.
    pub block_externs: FxHashMap<Symbol, Type>,
}

pub(super) struct Enclosing {
    pub directive: Directive,
    /// The variables that its clauses name.
    pub listed: Vec<(Variable, ClauseKind)>,
    /// The counters that its loops assign and do not declare.
    counters: Vec<Symbol>,
    /// The locals from this number on are declared inside.
    first_local: u32,
    /// Where its statement starts, if that is a single directive in any number of braces.
    pub sole_directive: Option<Span>,
}

impl State {
    pub(super) fn target(&self) -> Option<&Enclosing> {
        self.enclosing.iter().rfind(|it| it.directive.has_leaf(DirectiveKind::Target))
    }

    /// Whether a directive around any `target` gives the name to a private copy.
    pub(super) fn is_private_on_host(&self, item: &Item) -> bool {
        use ClauseKind::{Firstprivate, Lastprivate, Linear, Private, Reduction};
        let mut on_host =
            self.enclosing.iter().take_while(|it| !it.directive.has_leaf(DirectiveKind::Target));
        on_host.any(|it| match it.clause_for(item.variable) {
            Some(kind) => matches!(kind, Private | Firstprivate | Lastprivate | Linear | Reduction),
            None => {
                it.counters.contains(&item.name)
                    || matches!(
                        it.default_sharing(&item.ty),
                        Some(Keyword::Private | Keyword::Firstprivate)
                    )
            }
        })
    }

    /// The enclosing leaves, innermost first, but for those that only inform or transform.
    pub(super) fn leaves(&self) -> impl Iterator<Item = (DirectiveKind, &Enclosing)> {
        use DirectiveKind::*;
        let all = self.enclosing.iter().rev();
        all.flat_map(|it| it.directive.leaves.iter().rev().map(move |leaf| (*leaf, it)))
            .filter(|(leaf, _)| !matches!(leaf, Assume | Nothing | TargetData))
    }

    /// The same, but only those inside any `target`.
    pub(super) fn device_leaves(&self) -> impl Iterator<Item = (DirectiveKind, &Enclosing)> {
        self.leaves().take_while(|(leaf, _)| *leaf != DirectiveKind::Target)
    }
}

impl Enclosing {
    pub fn declares(&self, variable: Variable) -> bool {
        matches!(variable, Variable::Local(local) if local.0 >= self.first_local)
    }

    /// The first clause that names the variable.
    pub fn clause_for(&self, variable: Variable) -> Option<ClauseKind> {
        self.listed.iter().find(|(listed, _)| *listed == variable).map(|(_, kind)| *kind)
    }

    pub fn default_sharing(&self, ty: &Type) -> Option<Keyword> {
        clauses::behaviour_for(&self.directive, ClauseKind::Default, ty).map(|(keyword, _)| keyword)
    }
}

impl Checker<'_> {
    /// Runs `check` with the directive as the innermost enclosing one.
    pub(super) fn inside<T>(
        &mut self,
        site: Site,
        listed: Vec<(Variable, ClauseKind)>,
        check: impl FnOnce(&mut Self) -> T,
    ) -> T {
        self.openmp.enclosing.push(Enclosing {
            directive: site.directive.clone(),
            listed,
            counters: assigned_counters(site),
            first_local: self.locals.len() as u32,
            sole_directive: site.body.and_then(sole_directive),
        });
        let result = check(self);
        self.openmp.enclosing.pop();
        result
    }

    /// The statement of a directive that has no data environment.
    pub(super) fn plain_body(&mut self, site: Site) -> Stmt {
        let Some(body) = site.body else { return build::nothing(site.directive.span) };
        let is_structured = !site.directive.leaves.is_empty();
        self.inside(site, vec![], |checker| {
            if is_structured { checker.structured_block(body, false) } else { checker.stmt(body) }
        })
    }
}

fn assigned_counters(Site { directive, body }: Site) -> Vec<Symbol> {
    let depth = match directive.clause(ClauseKind::Collapse).and_then(|it| it.arguments.first()) {
        Some(ast::Expr { kind: ast::ExprKind::Integer(depth), .. }) => depth.value as usize,
        _ => directive.leaves.last().is_some_and(|leaf| leaf.takes_loop()).into(),
    };
    let nest =
        std::iter::successors(body.and_then(ast::Stmt::first_loop), |it| it.body.first_loop());
    nest.take(depth).filter_map(ast::For::assigned_variable).collect()
}

fn sole_directive(stmt: &ast::Stmt) -> Option<Span> {
    match &stmt.kind {
        ast::StmtKind::Directive { directive, .. } => Some(directive.span),
        ast::StmtKind::Block(stmts) => {
            let mut filled = stmts.iter().filter(|it| it.kind != ast::StmtKind::Empty);
            filled.next().filter(|_| filled.next().is_none()).and_then(sole_directive)
        }
        _ => None,
    }
}
