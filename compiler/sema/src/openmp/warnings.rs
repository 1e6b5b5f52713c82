//! Warnings about the classic slips in mapping, each only where the program is all but certainly wrong.

use super::codes::{BARE_POINTER_MAP, NOT_COPIED_BACK, UNDECLARED_GLOBAL};
use super::{Capture, Construct, Item, Map, Passing, Reason, Root, build, locator, sharing};
use crate::check::Checker;
use crate::hir::{Expr, ExprKind, Node, Stmt, StmtKind, Uses, Variable};
use ompcc_source::Span;
use ompcc_syntax::ast::{self, ClauseKind, Directive};

/// A change that a target region makes to its own copy of a scalar.
pub struct LostWrite {
    item: Item,
    write: Span,
    region: Span,
}

impl Checker<'_> {
    /// `map(p)` copies the pointer, where `map(p[0:n])` was meant.
    pub(super) fn warn_of_bare_pointers(
        &mut self,
        maps: &[Map],
        captures: &[Capture],
        body: &Stmt,
    ) {
        if self
            .file
            .openmp
            .requirements
            .iter()
            .any(|it| matches!(it, ClauseKind::UnifiedSharedMemory | ClauseKind::UnifiedAddress))
        {
            return;
        }
        for Capture { item, .. } in
            captures.iter().filter(|it| it.item.ty.is_pointer() && it.passing == Passing::Mapped)
        {
            let mut own = maps.iter().filter(|map| map.locator.root == Root::Variable(item.name));
            let Some(map) =
                own.next().filter(|map| !map.reason.is_implicit() && own.next().is_none())
            else {
                continue;
            };
            let is_set =
                Uses::of_stmt(body).variables.get(&item.variable).is_some_and(sharing::may_change);
            if let Some(access) = dereference_of(item.variable, body).filter(|_| !is_set) {
                let name = item.name;
                let warning = BARE_POINTER_MAP
                    .at(
                        map.locator.span,
                        format!("this maps the pointer '{name}', not what it points to"),
                    )
                    .label(access, "the device follows a host address here")
                    .help(format!("map a section, as in '{name}[0:count]'"));
                self.report(warning);
            }
        }
    }

    pub(super) fn note_lost_writes(
        &mut self,
        directive: &Directive,
        captures: &[Capture],
        body: &Stmt,
        uses: &Uses,
    ) {
        let copies = captures.iter().filter(|capture| capture.reason == Reason::Scalar);
        self.openmp.lost_writes.extend(copies.filter_map(|Capture { item, .. }| {
            let write = uses.variables.get(&item.variable)?.first_write;
            let write = write.or_else(|| write_to_temporary(item.variable, body))?;
            Some(LostWrite { item: item.clone(), write, region: directive.span })
        }));
    }

    /// Goes by names alone, so a local that hides a global counts too.
    pub(super) fn note_changed_globals(&mut self, function: &ast::FunctionDefinition) {
        use ast::UnaryOp::*;
        if function.span.is_embedded() {
            return;
        }
        ast::Node::Stmt(&function.body).walk(&mut |node| {
            if let ast::Node::Expr(expr) = node
                && let ast::ExprKind::Assign { target, .. }
                | ast::ExprKind::Unary(
                    AddressOf | PreIncrement | PreDecrement | PostIncrement | PostDecrement,
                    target,
                ) = &expr.kind
                && let ast::ExprKind::Name(name) = locator::root_of(target).kind
                && self
                    .file
                    .global(name)
                    .is_some_and(|it| !it.ty.is_function() && !it.ty.is_const())
            {
                self.file.to_mut().openmp.changed_globals.insert(name);
            }
            true
        });
    }

    /// A called function reads the device's own copy of a global, which nothing keeps up to date
    /// unless it is declared. The warning counts only if device code does call this function.
    pub(super) fn warn_of_undeclared_globals(&mut self, body: &Stmt) {
        let file = &self.file.openmp;
        if file.changed_globals.is_empty()
            || file.requirements.contains(&ClauseKind::UnifiedSharedMemory)
        {
            return;
        }
        for (variable, usage) in
            Uses::of_stmt(body).free().filter(|(_, it)| !sharing::may_change(it))
        {
            let item = self.item(variable, usage.first);
            let name = item.name;
            if item.local().is_none()
                && self.file.openmp.changed_globals.contains(&name)
                && self.residence(&item).is_none()
            {
                let warning = UNDECLARED_GLOBAL
                    .at(usage.first, format!("the device has its own '{name}', which the host's changes never reach"))
                    .note("a 'map' clause reaches only the target region itself, not the functions that it calls")
                    .help(format!("pass it as an argument, or write '#pragma omp declare target link({name})' and map it"));
                self.report(warning);
            }
        }
    }

    /// Warns where the host's next use of a scalar that a region changed reads it.
    pub(super) fn warn_of_lost_writes(&mut self, body: &Stmt) {
        for LostWrite { item: Item { variable, name, .. }, write, region } in
            std::mem::take(&mut self.openmp.lost_writes)
        {
            if let Some(read) = read_after(region, variable, body) {
                let warning = NOT_COPIED_BACK
                    .at(write, format!("this changes the device's copy of '{name}', which is never copied back"))
                    .label(read, "the host still sees the old value here")
                    .note("a scalar that no clause names is firstprivate in a target region")
                    .help(format!("add 'map(tofrom: {name})' to the target directive, or 'firstprivate({name})' if this is meant"));
                self.reporting(true, |checker| checker.report(warning));
            }
        }
    }
}

/// A loop may keep a copy of the variable for each thread, which hides the write from its uses.
fn write_to_temporary(variable: Variable, body: &Stmt) -> Option<Span> {
    build::find(body, |node| {
        let Some(Construct::Loop(nest)) = Construct::of(node) else { return None };
        let copy =
            nest.privates.iter().find(|it| it.is_optional && it.item.variable == variable)?;
        Some(copy.item.span)
    })
}

fn dereference_of(variable: Variable, body: &Stmt) -> Option<Span> {
    build::find(body, |node| {
        let Node::Expr(Expr { kind: ExprKind::Dereference(pointer), span, .. }) = node else {
            return None;
        };
        let base =
            if let ExprKind::Offset { pointer, .. } = &pointer.kind { pointer } else { pointer };
        (base.as_variable() == Some(variable)).then_some(*span)
    })
}

/// The host's first mention of the variable after the region, if that reads it.
fn read_after(region: Span, variable: Variable, body: &Stmt) -> Option<Span> {
    fn search(
        node: Node,
        region: Span,
        variable: Variable,
        is_after: &mut bool,
    ) -> Option<Option<Span>> {
        match (node, Construct::of(node)) {
            (_, Some(Construct::Offload(offload, _))) if offload.kernel.is_some() => {
                *is_after |= offload.span == region;
                return None;
            }
            (Node::Expr(expr), _) if *is_after => match &expr.kind {
                ExprKind::Load(place) if place.kind == ExprKind::Variable(variable) => {
                    return Some(Some(expr.span));
                }
                ExprKind::Variable(mentioned) if *mentioned == variable => return Some(None),
                _ => {}
            },
            _ => {}
        }
        let (was_after, mut found) = (*is_after, None);
        let is_loop = matches!(
            node,
            Node::Stmt(Stmt { kind: StmtKind::For(_) | StmtKind::DoWhile { .. }, .. })
        );
        // The start of a loop around the region comes after it too.
        for round in 0..2 {
            if round == 0 || (is_loop && *is_after && !was_after) {
                node.for_each_child(&mut |child| {
                    found = found.or_else(|| search(child, region, variable, is_after))
                });
            }
        }
        found
    }
    search(Node::Stmt(body), region, variable, &mut false).flatten()
}
