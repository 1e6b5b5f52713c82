//! `target` and the data directives: everything that the host has to do for one.

use super::captures::Environment;
use super::sharing::Sharing;
use super::{
    Construct, Item, Kernel, LaunchClause, Map, Offload, Private, Site, build, codes, hints,
    sharing,
};
use crate::check::{Checked, Checker};
use crate::hir::{Expr, Node, Stmt, StmtKind, Uses};
use crate::types::Type;
use ompcc_source::Symbol;
use ompcc_syntax::ast::{self, Clause, ClauseKind, Directive, DirectiveKind, ModifierKind};
use std::path::Path;

impl Checker<'_> {
    pub(super) fn target(&mut self, sharing: &Sharing, mut body: Stmt) -> Stmt {
        let directive = sharing.directive;
        self.check_host_clauses(directive);
        for clause in directive.clauses_of(ClauseKind::UsesAllocators) {
            // Nothing may run outside `teams`, so there each team makes its own.
            let user = if let Some(team) = code_of_team(&mut body) { team } else { &mut body };
            let inner = std::mem::replace(user, build::nothing(clause.span));
            *user = self.with_allocators(clause, inner);
        }
        let uses = Uses::of_stmt(&body);
        let mut region = Environment { sharing, body: &body, maps: self.explicit_maps(directive) };
        let host_values = std::mem::take(&mut self.openmp.host_values);
        let captures = self.captures(&mut region, &uses, &host_values);
        let maps = region.maps;
        let kernel = Kernel {
            name: self.kernel_name(directive),
            num_teams: self.openmp.num_teams.take(),
            teams_condition: self.openmp.teams_condition.take(),
            thread_limits: std::mem::take(&mut self.openmp.thread_limits),
            trip_count: hints::trip_count(&body, &captures, &uses),
            reduced_bytes: hints::reduced_bytes(&body, &captures, &uses),
            captures,
        };
        self.warn_of_bare_pointers(&maps, &kernel.captures, &body);
        self.note_lost_writes(directive, &kernel.captures, &body, &uses);
        offload(directive, maps, Some(kernel), Some(body))
    }

    pub(super) fn data_directive(&mut self, site: Site) -> Stmt {
        let directive = site.directive;
        self.check_host_clauses(directive);
        self.sharing(directive);
        let maps = self.explicit_maps(directive);
        let is_ours = self.openmp.target().is_some();
        let body = site.body.map(|_| self.reporting(is_ours, |checker| checker.plain_body(site)));
        offload(directive, maps, None, body)
    }

    /// The body of `target device(ancestor: 1)` is host code, and the host compiler's to check.
    pub(super) fn reverse_offload(&mut self, Site { directive, .. }: Site) -> Stmt {
        if !self.file.openmp.requirements.contains(&ClauseKind::ReverseOffload) {
            let message = "'device(ancestor: ...)' needs '#pragma omp requires reverse_offload'";
            self.report(codes::MISSING_CLAUSE.at(directive.name_span, message));
        }
        offload(directive, vec![], None, None)
    }

    fn check_host_clauses(&mut self, directive: &Directive) {
        for clause in &directive.clauses {
            match (clause.kind, clause.arguments.first()) {
                (ClauseKind::If | ClauseKind::Nowait, _) => _ = self.condition_of(clause),
                (ClauseKind::Device, Some(device)) => {
                    let number = self.integer_value(device, clause);
                    self.recover(number);
                }
                _ => {}
            }
        }
    }

    /// Keeps the clauses that shape the grid until the enclosing `target` is complete.
    pub(super) fn note_launch_clauses(&mut self, directive: &Directive) {
        let is_target = directive.has_leaf(DirectiveKind::Target);
        let is_in_target =
            directive.has_leaf(DirectiveKind::Teams) && self.openmp.target().is_some();
        if !is_target && !is_in_target {
            return;
        }
        if let Some(clause) = super::teams_condition(directive)
            && self.condition_of(clause).is_some()
        {
            self.openmp.teams_condition = Some(clause.arguments[0].tokens);
        }
        for clause in &directive.clauses {
            let limits_threads = clause.kind == ClauseKind::ThreadLimit
                || (is_target && clause.kind == ClauseKind::NumThreads);
            if !limits_threads && clause.kind != ClauseKind::NumTeams {
                continue;
            }
            let Some(value) = self.positive_of(clause) else { continue };
            let constant = value.as_integer().map(|it| it as u64);
            let launch = LaunchClause { tokens: clause.arguments[0].tokens, constant };
            if limits_threads {
                self.openmp.thread_limits.push(launch);
            } else if self.openmp.num_teams.replace(launch).is_some_and(|other| {
                !is_target && (constant.is_none() || other.constant != constant)
            }) {
                self.report(codes::unsupported(
                    clause.span,
                    "a 'num_teams' that differs between a metadirective's variants",
                ));
            }
        }
    }

    fn kernel_name(&mut self, directive: &Directive) -> Symbol {
        let stem = Path::new(directive.span.file.as_str())
            .file_stem()
            .unwrap_or_default()
            .to_string_lossy();
        let function = self.function_name.map_or("", |name| name.as_str());
        let line = directive.span.start.line;
        let name = format!("__omp_offloading_{stem}_{function}_l{line}");
        let mut name = name.replace(|it: char| !it.is_ascii_alphanumeric(), "_");
        // One macro may put several regions on a line.
        let neighbours = self.openmp.kernels.entry(line).or_default();
        if !neighbours.contains(&directive.tokens) {
            neighbours.push(directive.tokens);
        }
        if let Some(position @ 1..) = neighbours.iter().position(|it| *it == directive.tokens) {
            name += &format!("_{position}");
        }
        name.into()
    }

    /// Predefined allocators are always there. Any other is made for the region from its traits.
    fn with_allocators(&mut self, clause: &Clause, mut body: Stmt) -> Stmt {
        for written in &clause.arguments {
            let made = self.region_allocator(clause, written);
            let Some((handle, creation)) = self.recover(made).flatten() else { continue };
            let destruction =
                build::call("omp_destroy_allocator", Type::VOID, vec![handle.value()], handle.span);
            let stmts =
                vec![build::assign(handle.place(), creation), body, build::evaluate(destruction)];
            body = sharing::privatised(vec![Private::of(handle)], build::block(stmts, clause.span));
        }
        body
    }

    fn region_allocator(
        &mut self,
        clause: &Clause,
        written: &ast::Expr,
    ) -> Checked<Option<(Item, Expr)>> {
        let span = written.span;
        let (name, mut traits) = match &written.kind {
            ast::ExprKind::Call { callee, arguments } => (&**callee, arguments.first()),
            _ if self.value(written)?.as_integer().is_some() => return Ok(None),
            _ => (written, None),
        };
        let mut space = build::long(0, span);
        for modifier in &clause.modifiers {
            match &modifier.kind {
                ModifierKind::Traits(array) => traits = Some(array),
                ModifierKind::MemorySpace(handle) => space = self.subscript(handle, clause)?,
                _ => {}
            }
        }
        let (count, first) = match traits {
            None => (0, Expr::integer(0, Type::VOID.pointer_to(), span)),
            Some(array) => {
                let array = self.named_variable(array, clause)?;
                (
                    array.ty.fixed_size().unwrap_or(0) / super::locator::element_size(&array.ty),
                    array.place().address(),
                )
            }
        };
        let arguments = vec![space, build::long(count, span).converted(&Type::INT), first];
        Ok(Some((
            self.named_variable(name, clause)?,
            build::call("omp_init_allocator", Type::SIZE, arguments, span),
        )))
    }
}

/// What each team runs, inside any reduction, if the region has `teams`.
fn code_of_team(region: &mut Stmt) -> Option<&mut Stmt> {
    match &mut region.kind {
        StmtKind::Block(stmts) => stmts.iter_mut().find_map(code_of_team),
        StmtKind::OpenMp(construct) => match &mut **construct {
            Construct::Private(_, body) => code_of_team(body),
            Construct::Teams(body) => Some(inside_reduction(body)),
            _ => None,
        },
        _ => None,
    }
}

fn inside_reduction(stmt: &mut Stmt) -> &mut Stmt {
    let is_reduction = matches!(Construct::of(Node::Stmt(stmt)), Some(Construct::Reduction { .. }));
    if !is_reduction {
        return stmt;
    }
    let StmtKind::OpenMp(construct) = &mut stmt.kind else { unreachable!("it is a reduction") };
    let Construct::Reduction { body, .. } = &mut **construct else {
        unreachable!("it is a reduction")
    };
    body
}

fn offload(
    directive: &Directive,
    maps: Vec<Map>,
    kernel: Option<Kernel>,
    body: Option<Stmt>,
) -> Stmt {
    let Directive { tokens, span, .. } = *directive;
    let offload = Offload { tokens, directive: directive.name().into(), span, maps, kernel };
    Construct::Offload(Box::new(offload), body).at(span)
}
