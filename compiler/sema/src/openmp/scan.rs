//! `scan` (OpenMP 5.2 section 5.6). The loop's iterations run in order, so the original variable is
//! the running result: each input phase works on a fresh copy, which is then folded into it.

use super::codes::{self, MISPLACED_DIRECTIVE};
use super::sharing::{self, Sharing};
use super::{Item, Private, ReductionItem, Step, build};
use crate::check::{Checked, Checker};
use crate::hir::{Stmt, StmtKind, Variable};
use ompcc_source::Span;
use ompcc_syntax::ast::{ClauseKind, Directive, Keyword};

/// A `scan` directive, which parts a loop's body in two.
#[derive(Clone, Copy)]
pub struct Separator {
    span: Span,
    /// Whether the input phase comes first.
    is_inclusive: bool,
}

impl Checker<'_> {
    pub(super) fn scan_directive(&mut self, directive: &Directive) -> Stmt {
        let is_inclusive = directive.clause(ClauseKind::Inclusive).is_some();
        self.openmp.scan = Some(Separator { span: directive.span, is_inclusive });
        build::nothing(directive.span)
    }

    /// Gives the input phase in a loop's body its copies, if the loop is a scan.
    pub(super) fn separate_phases(&mut self, sharing: &Sharing, body: &mut Stmt) -> Checked<()> {
        for listed in
            sharing.of_kind(ClauseKind::Reduction).filter(|it| it.clause.has(Keyword::Inscan))
        {
            let item = self.reduction_item(sharing.directive, listed)?;
            if item.is_indirect || item.base.ty.is_array() {
                return Err(codes::unsupported(listed.written.span, "a scan of an array").into());
            }
            let message = "the body of this loop needs a 'scan' directive among its statements";
            let missing = || MISPLACED_DIRECTIVE.at(listed.clause.span, message);
            let separator = self.openmp.scan.ok_or_else(missing)?;
            let (stmts, position) = separator.find_in(body).ok_or_else(missing)?;
            let input =
                if separator.is_inclusive { 0..position } else { position + 1..stmts.len() };
            let phase = build::block(stmts.drain(input.clone()).collect(), separator.span);
            stmts.insert(input.start, self.input_phase(item, phase));
        }
        Ok(())
    }

    fn input_phase(&self, ReductionItem { base, reducer, .. }: ReductionItem, phase: Stmt) -> Stmt {
        let span = phase.span;
        let [identity, original] = self.variables_of(&reducer.initializer, &base);
        let [total, input] = self.variables_of(&reducer.combiner, &base);
        let on_copy = vec![
            build::assign(base.place(), identity.value()),
            phase,
            build::assign(input.place(), base.value()),
        ];
        let stmts = vec![
            identity.declaration(None),
            original.declaration(Some(base.value())),
            reducer.initializer.body,
            input.declaration(None),
            sharing::privatised(vec![Private::of(base.clone())], build::block(on_copy, span)),
            total.declaration(Some(base.value())),
            reducer.combiner.body,
            build::assign(base.place(), total.value()),
        ];
        build::block(stmts, span)
    }

    fn variables_of(&self, step: &Step, base: &Item) -> [Item; 2] {
        [step.target, step.source].map(|local| self.item(Variable::Local(local), base.span))
    }
}

impl Separator {
    /// The statements of the body, and the directive's position among them.
    fn find_in(self, body: &mut Stmt) -> Option<(&mut Vec<Stmt>, usize)> {
        let StmtKind::Block(stmts) = &mut body.kind else { return None };
        let is_empty = |stmt: &Stmt| stmt.kind == StmtKind::Block(vec![]);
        let position =
            stmts.iter().position(|it| it.span.start == self.span.start && is_empty(it))?;
        Some((stmts, position))
    }
}
