//! Which constructs may stand inside which (OpenMP 5.2 section 17.1).

use super::codes::{self, BAD_NESTING, TEAMS_NOT_ALONE};
use super::context::{Enclosing, State};
use super::{Site, simple};
use crate::check::Checker;
use ompcc_source::Diagnostic;
use ompcc_syntax::ast::{ClauseKind, Directive, DirectiveKind, DirectiveKind::*, Keyword};

impl Checker<'_> {
    pub(super) fn check_nesting(&mut self, site: Site) {
        self.openmp.nesting_fault(site.directive).into_iter().for_each(|fault| self.report(fault));
    }
}

impl State {
    fn nesting_fault(&self, directive: &Directive) -> Option<Diagnostic> {
        const WORK: [DirectiveKind; 7] = [For, Sections, Single, Loop, Simd, Task, Taskloop];
        match *directive.leaves.first()? {
            Barrier | For | Sections | Single | Scope => self
                .forbid(directive, &WORK)
                .or_else(|| self.forbid(directive, &[Critical, Ordered, Masked, Master]))
                .map(|it| {
                    it.note("all threads of a team have to reach it, and here only some would")
                }),
            Masked | Master => self.forbid(directive, &WORK),
            Teams => self.teams_fault(directive),
            Distribute => self.strictly_inside(directive, Teams),
            Ordered if directive.clause(ClauseKind::Simd).is_none() => {
                self.ordered_fault(directive)
            }
            Critical => self.critical_fault(directive),
            Scan => self.scan_fault(directive),
            Section => Some(needs(directive, "directly in a 'sections' construct")),
            Target if is_reverse_offload(directive) && self.target().is_some() => None,
            Target | TargetData | TargetEnterData | TargetExitData | TargetUpdate => {
                let what = format!("'{}' inside a target region", directive.name());
                self.target().map(|_| codes::unsupported(directive.name_span, what))
            }
            _ => None,
        }
    }

    /// The enclosing leaves, innermost first, out to where a new team starts.
    fn close_leaves(&self) -> impl Iterator<Item = (DirectiveKind, &Enclosing)> {
        self.leaves().take_while(|(leaf, _)| !matches!(leaf, Parallel | Teams | Target))
    }

    fn forbid(&self, directive: &Directive, forbidden: &[DirectiveKind]) -> Option<Diagnostic> {
        let (leaf, outer) = self.close_leaves().find(|(leaf, _)| forbidden.contains(leaf))?;
        Some(nested_in(directive, leaf, outer))
    }

    /// A directive in a function of its own may still be called from the right place.
    fn strictly_inside(&self, directive: &Directive, parent: DirectiveKind) -> Option<Diagnostic> {
        let (leaf, outer) = self.leaves().next().filter(|(leaf, _)| *leaf != parent)?;
        Some(nested_in(directive, leaf, outer).note(format!("it has to be directly in '{parent}'")))
    }

    fn teams_fault(&self, teams: &Directive) -> Option<Diagnostic> {
        let Some(target) = self.target() else {
            return Some(codes::unsupported(teams.name_span, "'teams' in a called function"));
        };
        // A metadirective's variant lies within the metadirective's own span.
        let is_alone = target.sole_directive.is_some_and(|sole| sole.end >= teams.span.end);
        self.strictly_inside(teams, Target).or_else(|| {
            let message = "a target region that holds 'teams' may hold nothing else";
            let error = TEAMS_NOT_ALONE
                .at(target.directive.name_span, message)
                .label(teams.name_span, "this is not the region's only statement")
                .help("move the other statements into a target region of their own");
            (!is_alone).then_some(error)
        })
    }

    fn ordered_fault(&self, ordered: &Directive) -> Option<Diagnostic> {
        let (_, outer) = self.leaves().find(|(leaf, _)| matches!(leaf, For | Parallel | Target))?;
        let is_ordered = outer.directive.clause(ClauseKind::Ordered).is_some();
        let unordered = (!is_ordered).then(|| needs(ordered, "in a loop with an 'ordered' clause"));
        unordered.or_else(|| self.forbid(ordered, &[Critical, Ordered, Task, Taskloop]))
    }

    fn critical_fault(&self, critical: &Directive) -> Option<Diagnostic> {
        let name = simple::critical_name(critical);
        let mut outer =
            self.device_leaves().filter(|(leaf, _)| *leaf == Critical).map(|(_, it)| it);
        let outer = outer.find(|outer| simple::critical_name(&outer.directive) == name)?;
        Some(
            nested_in(critical, Critical, outer)
                .note("both have the same name, so it would wait for ever"),
        )
    }

    fn scan_fault(&self, scan: &Directive) -> Option<Diagnostic> {
        let clauses = self.enclosing.last().map_or(&[][..], |outer| &outer.directive.clauses);
        let is_scanned = clauses.iter().any(|clause| clause.has(Keyword::Inscan));
        (!is_scanned).then(|| needs(scan, "in a loop with a 'reduction(inscan, ...)' clause"))
    }
}

pub fn is_reverse_offload(directive: &Directive) -> bool {
    directive.clause(ClauseKind::Device).is_some_and(|device| device.has(Keyword::Ancestor))
}

fn nested_in(directive: &Directive, leaf: DirectiveKind, outer: &Enclosing) -> Diagnostic {
    let place = match leaf {
        For => "a worksharing loop".to_owned(),
        _ => format!("a '{leaf}' region"),
    };
    BAD_NESTING
        .at(directive.name_span, format!("'{}' cannot be nested in {place}", directive.name()))
        .label(outer.directive.name_span, "the enclosing construct")
}

fn needs(directive: &Directive, place: &str) -> Diagnostic {
    BAD_NESTING.at(directive.name_span, format!("'{}' has to stand {place}", directive.name()))
}
