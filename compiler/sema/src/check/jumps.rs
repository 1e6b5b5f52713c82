//! Labels and the jumps to them.
//!
//! A function is divided into nested *zones*, which no jump may enter: an OpenMP structured block,
//! a statement expression, the scope of a variable-length array. Nor may one leave a structured
//! block.

use super::{Checked, Checker};
use crate::codes;
use crate::hir::{Case, LabelId};
use ompcc_source::{Diagnostic, Span, Symbol};
use ompcc_syntax::ast;
use rustc_hash::FxHashMap;

/// An index into [`Jumps::zones`], or `None` for the function as a whole.
pub(super) type Zone = Option<usize>;

#[derive(Clone, Copy, PartialEq)]
pub(super) enum ZoneKind {
    StructuredBlock,
    StatementExpression,
    VariableSize,
    Cleanup,
}

#[derive(Default)]
pub(super) struct Jumps {
    pub zone: Zone,
    /// Each with its parent.
    zones: Vec<(ZoneKind, Zone)>,
    /// Where each label is, once it has been seen.
    labels: Vec<Option<Site>>,
    names: FxHashMap<Symbol, LabelId>,
    references: Vec<Reference>,
    pub innermost_loop: Option<Zone>,
    pub break_target: Option<BreakTarget>,
    pub switch: Option<OpenSwitch>,
    /// Whether the next `for` belongs to a loop directive.
    pub is_loop_associated: bool,
}

#[derive(Clone, Copy)]
pub(super) enum BreakTarget {
    In(Zone),
    /// A loop whose iterations a directive shares out.
    AssociatedLoop,
}

pub(super) struct OpenSwitch {
    pub zone: Zone,
    pub kind: crate::types::IntegerKind,
    pub cases: Vec<(Case, Span)>,
    pub default: Option<LabelId>,
}

#[derive(Clone, Copy)]
struct Site {
    zone: Zone,
    must_report: bool,
}

struct Reference {
    name: ast::Name,
    label: LabelId,
    site: Site,
    /// False for `&&label`.
    is_jump: bool,
}

impl Jumps {
    /// The zone lasts to the end of the current scope.
    pub fn enter(&mut self, kind: ZoneKind) {
        self.zones.push((kind, self.zone));
        self.zone = Some(self.zones.len() - 1);
    }

    pub fn new_label(&mut self) -> LabelId {
        self.labels.push(None);
        LabelId(self.label_count() - 1)
    }

    pub fn label_count(&self) -> u32 {
        self.labels.len() as u32
    }

    /// Checks the jump that `what` makes.
    pub fn check(&self, what: &str, from: Zone, to: Zone, span: Span) -> Checked<()> {
        // A zone is numbered after its parent, so the later of two is never the other's ancestor.
        let mut from = from;
        while let Some(index) = from.max(to).filter(|_| from != to) {
            let (kind, parent) = self.zones[index];
            if to > from {
                return Err(entering(what, kind, span).into());
            }
            if kind == ZoneKind::StructuredBlock {
                return Err(
                    across_region(format!("{what} leaves an OpenMP construct"), span).into()
                );
            }
            from = parent;
        }
        Ok(())
    }

    pub fn check_break(&self, span: Span) -> Checked<()> {
        match self.break_target {
            Some(BreakTarget::In(zone)) => self.check("'break'", self.zone, zone, span),
            Some(BreakTarget::AssociatedLoop) => Err(codes::JUMP_ACROSS_REGION
                .at(span, "'break' cannot leave the loop of an OpenMP directive")
                .note("the iterations are counted and shared out before any of them runs")
                .help("use 'continue' to skip the rest of an iteration")
                .into()),
            None => {
                Err(codes::INVALID_JUMP.at(span, "'break' is not inside a loop or a switch").into())
            }
        }
    }

    pub fn check_continue(&self, span: Span) -> Checked<()> {
        let outside = || codes::INVALID_JUMP.at(span, "'continue' is not inside a loop");
        self.check("'continue'", self.zone, self.innermost_loop.ok_or_else(outside)?, span)
    }
}

fn entering(what: &str, kind: ZoneKind, span: Span) -> Diagnostic {
    let invalid = |zone| codes::INVALID_JUMP.at(span, format!("{what} enters {zone}"));
    match kind {
        ZoneKind::StructuredBlock => {
            across_region(format!("{what} enters an OpenMP construct"), span)
        }
        ZoneKind::StatementExpression => invalid("a statement expression"),
        ZoneKind::VariableSize => invalid("the scope of a variable-length array"),
        ZoneKind::Cleanup => invalid("the scope of a variable that has a 'cleanup'"),
    }
}

fn across_region(message: String, span: Span) -> Diagnostic {
    let rule = "a structured block is entered only at its top and left only at its bottom";
    codes::JUMP_ACROSS_REGION.at(span, message).note(rule)
}

impl Checker<'_> {
    pub(super) fn define_label(&mut self, name: ast::Name) -> Checked<LabelId> {
        let (label, site) = (self.label_named(name.symbol), self.site());
        if self.jumps.labels[label.0 as usize].replace(site).is_some() {
            let message = format!("the label '{}' is defined twice", name.symbol);
            return Err(codes::CONFLICTING_DECLARATION.at(name.span, message).into());
        }
        Ok(label)
    }

    pub(super) fn refer_to_label(&mut self, name: ast::Name, is_jump: bool) -> LabelId {
        let (label, site) = (self.label_named(name.symbol), self.site());
        self.jumps.references.push(Reference { name, label, site, is_jump });
        label
    }

    fn label_named(&mut self, name: Symbol) -> LabelId {
        let local = self.scopes().find_map(|scope| scope.labels.get(&name));
        local.or(self.jumps.names.get(&name)).copied().unwrap_or_else(|| {
            let label = self.jumps.new_label();
            self.jumps.names.insert(name, label);
            label
        })
    }

    fn site(&self) -> Site {
        Site { zone: self.jumps.zone, must_report: self.must_report }
    }

    /// Checks every `goto`, now that the labels are known. Gives those whose address is taken.
    pub(super) fn finish_jumps(&mut self) -> Vec<LabelId> {
        let mut addressed = vec![];
        for Reference { name, label, site, is_jump } in std::mem::take(&mut self.jumps.references) {
            let target = self.jumps.labels[label.0 as usize];
            let outcome = match target {
                None => Err(self.undefined_label(name).into()),
                Some(target) if is_jump => {
                    self.jumps.check("'goto'", site.zone, target.zone, name.span)
                }
                Some(_) => Ok(()),
            };
            let must_report = site.must_report || target.is_some_and(|target| target.must_report);
            self.reporting(must_report, |checker| checker.recover(outcome));
            addressed.extend((!is_jump).then_some(label));
        }
        addressed.sort();
        addressed.dedup();
        addressed
    }

    fn undefined_label(&self, name: ast::Name) -> Diagnostic {
        let names = self.jumps.names.keys().map(|name| name.as_str());
        codes::UNDECLARED_NAME
            .at(name.span, format!("this function has no label '{}'", name.symbol))
            .suggest(name.symbol.as_str(), names)
    }
}
