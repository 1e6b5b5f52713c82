//! `use_device_ptr` and `use_device_addr`: the body of a data region sees device addresses.

use super::Site;
use crate::rewriter::{Rename, Rewriter};
use crate::tree::{declares, lists};
use ompcc_source::{Span, Symbol};
use ompcc_syntax::ast::{ClauseKind, Expr, ExprKind, Node, Stmt, StmtKind};
use std::ops::Range;

impl<'a> Rewriter<'a> {
    pub(super) fn with_device_addresses(&mut self, site: Site, body: Option<&'a Stmt>) {
        let Some(body) = body else { return };
        let depth = self.renames.len();
        let mut private_pointers = String::new();
        for clause in &site.directive.clauses {
            for item in &clause.arguments {
                match (clause.kind, root_name(item)) {
                    (ClauseKind::UseDevicePtr, Some(name)) => {
                        let value = self.device_pointer(site, name);
                        private_pointers += &format!("__typeof__({value}) {name} = {value};");
                    }
                    (ClauseKind::UseDeviceAddr, Some(name)) => {
                        self.redirect(site, name, item, body)
                    }
                    _ => {}
                }
            }
        }
        self.emit(site.directive.span, &format!("{{ {private_pointers}"));
        self.statement(body);
        self.printer.text("}");
        self.renames.truncate(depth);
    }

    /// Declares a variable with the translated value of a pointer, or of an array that decays.
    fn device_pointer(&mut self, site: Site, name: Symbol) -> String {
        let (variable, handle) = (self.variable(name, site.directive.tokens), site.handle);
        let copy = self.fresh_name("pointer");
        let value = format!("__ompcc_device_address({handle}, {variable})");
        self.emit(site.directive.span, &format!("{} {copy} = {value};", decayed_type(&variable)));
        copy
    }

    /// Has the body reach a variable through a pointer to its device storage. For a section of a
    /// pointer, the pointer is to a translated copy of it.
    fn redirect(&mut self, site: Site, name: Symbol, item: &Expr, body: &'a Stmt) {
        let variable = self.variable(name, site.directive.tokens);
        let address = if matches!(item.kind, ExprKind::Name(_)) {
            format!("__ompcc_device_address({}, &{variable})", site.handle)
        } else {
            let (copy, decayed) = (self.device_pointer(site, name), decayed_type(&variable));
            let is_pointer =
                format!("__builtin_types_compatible_p(__typeof__({variable}), {decayed})");
            format!("{is_pointer} ? (void *)&{copy} : (void *){copy}")
        };
        self.reach_through_pointer(item.span, name, &variable, &address, body);
    }

    /// Has `body` find the variable at `address`, until the caller drops the rename.
    pub(super) fn reach_through_pointer(
        &mut self,
        span: Span,
        name: Symbol,
        variable: &str,
        address: &str,
        body: &Stmt,
    ) {
        let pointer = self.fresh_name("storage");
        self.emit(span, &format!("__typeof__({variable}) *{pointer} = {address};"));
        let shadowed = self.shadowed_ranges(name, body);
        self.renames.push(Rename { name, spelling: format!("(*{pointer})"), shadowed });
    }

    /// The parts of `body` in which `name` means another variable.
    fn shadowed_ranges(&self, name: Symbol, body: &Stmt) -> Vec<Range<usize>> {
        let mut ranges = Vec::new();
        Node::Stmt(body).walk(&mut |node| {
            let Node::Stmt(stmt) = node else { return true };
            let first = match &stmt.kind {
                StmtKind::Block(stmts) => stmts.iter().find(|stmt| declares(stmt, name)),
                StmtKind::For(it) => Some(&it.init).filter(|init| declares(init, name)),
                StmtKind::Directive { directive, .. } => {
                    lists(directive, ClauseKind::Private, name).then_some(stmt)
                }
                _ => None,
            };
            ranges
                .extend(first.map(|it| self.locate(it.tokens).start..self.locate(stmt.tokens).end));
            true
        });
        ranges
    }
}

fn decayed_type(variable: &str) -> String {
    format!("__typeof__((void)0, {variable})")
}

fn root_name(item: &Expr) -> Option<Symbol> {
    match &item.kind {
        ExprKind::Name(name) => Some(*name),
        ExprKind::Index { base, .. } => root_name(base),
        ExprKind::Section(section) => root_name(&section.base),
        _ => None,
    }
}
