//! The meaning of OpenMP directives: a directive and its statement go in, a [`Construct`] comes out.
//!
//! The statement is checked first, as plain C, and the construct is then built around it. A faulty
//! directive still yields its statement, because a `target` inside it must be found even where the
//! fault is for the host compiler to judge.

mod atomic;
mod build;
mod canonical;
mod captures;
mod clauses;
mod codes;
mod context;
mod counters;
mod declarations;
mod device_symbols;
mod hints;
mod locator;
mod loops;
mod maps;
mod nesting;
mod plan;
mod reduction;
mod region;
mod scan;
mod selector;
mod shared_sums;
mod sharing;
mod simple;
mod target;
mod transform;
mod tree;
mod triangular;
mod variant;
mod warnings;

pub use clauses::teams_condition;
pub use declarations::Declarations;
pub use device_symbols::{DeviceSymbol, DeviceSymbolKind, DeviceType};
pub use selector::{Candidate, Condition, Setting, metadirective_variants, rank, selector_of};
pub use tree::*;

pub(crate) use context::State;

use crate::check::{Checked, Checker};
use crate::hir::Stmt;
use ompcc_syntax::ast::{self, Directive, DirectiveKind};

/// A directive where it stands among statements.
#[derive(Clone, Copy)]
struct Site<'a> {
    directive: &'a Directive,
    body: Option<&'a ast::Stmt>,
}

impl Checker<'_> {
    pub(crate) fn openmp_statement(
        &mut self,
        directive: &Directive,
        body: Option<&ast::Stmt>,
    ) -> Stmt {
        let is_ours = self.openmp.target().is_some()
            || is_offload(directive)
            || directive.has_leaf(DirectiveKind::DeclareTarget);
        self.reporting(is_ours, |checker| {
            checker.check_clauses(directive);
            checker.check_nesting(Site { directive, body });
            let checked = checker.directive(Site { directive, body });
            checker.recover(checked).unwrap_or_else(|| build::nothing(directive.span))
        })
    }

    pub(crate) fn openmp_begin_function(&mut self, function: &ast::FunctionDefinition) {
        if function.has_directives {
            self.openmp.counters = counters::Counters::of(&function.body);
        }
    }

    pub(crate) fn openmp_finish_function(&mut self, body: &Stmt) {
        self.refuse_declared_statics(body);
        self.warn_of_lost_writes(body);
        self.warn_of_undeclared_globals(body);
    }

    fn directive(&mut self, site: Site) -> Checked<Stmt> {
        use DirectiveKind::*;
        let Some(&leaf) = site.directive.leaves.first() else { return Ok(self.plain_body(site)) };
        match leaf {
            Target | Teams | Distribute | Parallel | For | Simd | Loop | Sections | Single
            | Scope | Masked | Master | Task | Taskloop | Taskgroup => Ok(self.region(site)),
            TargetData | TargetEnterData | TargetExitData | TargetUpdate => {
                Ok(self.data_directive(site))
            }
            Tile | Unroll | Reverse | Interchange => Ok(self.transformation(site)),
            Atomic => self.atomic_construct(site),
            Critical => Ok(self.critical(site)),
            Barrier => Ok(Construct::Barrier.at(site.directive.span)),
            Flush => Ok(self.flush(site.directive)),
            Metadirective => {
                let chosen = self.metadirective(site);
                Ok(self.recover(chosen).unwrap_or_else(|| self.plain_body(site)))
            }
            Scan => Ok(self.scan_directive(site.directive)),
            Error => self.error_directive(site.directive),
            // Tasks run at once, ordered loops run in order, and cancellation is never enabled.
            Taskwait | Taskyield | Depobj | Ordered | Cancel | CancellationPoint | Dispatch
            | Taskgraph | Assume | Nothing | Section => Ok(self.plain_body(site)),
            Allocate => self.allocate_directive(site.directive),
            Groupprivate | Threadprivate | DeclareReduction | DeclareMapper | DeclareSimd
            | DeclareTarget | DeclareVariant | BeginDeclareTarget | EndDeclareTarget
            | BeginDeclareVariant | EndDeclareVariant | Requires | Assumes | BeginAssumes
            | EndAssumes => {
                self.block_declaration(site.directive)?;
                Ok(build::nothing(site.directive.span))
            }
            Allocators | Interop | Fuse | Split | Stripe => {
                self.report(codes::unsupported(site.directive.name_span, format!("'{leaf}'")));
                Ok(self.plain_body(site))
            }
        }
    }
}

fn is_offload(directive: &Directive) -> bool {
    use DirectiveKind::*;
    matches!(
        directive.leaves.first(),
        Some(Target | TargetData | TargetEnterData | TargetExitData | TargetUpdate)
    )
}
