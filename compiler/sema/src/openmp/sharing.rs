//! Data sharing (OpenMP 5.2 chapter 5): which variables get private copies, by a clause or by rule.

use super::codes::{self, BAD_LIST_ITEM, CONFLICTING_CLAUSES, UNLISTED_VARIABLE};
use super::context::Enclosing;
use super::{Allocation, Construct, Item, Private, build, clauses, locator};
use crate::check::{Checked, Checker};
use crate::hir::{Expr, ExprKind, Node, Stmt, Storage, Use, Uses, Variable};
use crate::types::Type;
use ompcc_syntax::ast::{
    self, Clause, ClauseKind, Directive, DirectiveKind, Keyword, ModifierKind,
};

/// The variables that one directive's clauses name.
pub struct Sharing<'a> {
    pub directive: &'a Directive,
    pub listed: Vec<Listed<'a>>,
}

pub struct Listed<'a> {
    /// The variable itself, or the one that a section or member is taken from.
    pub item: Item,
    pub clause: &'a Clause,
    pub written: &'a ast::Expr,
}

impl<'a> Sharing<'a> {
    pub fn of_kind(&self, kind: ClauseKind) -> impl Iterator<Item = &Listed<'a>> {
        self.listed.iter().filter(move |listed| listed.clause.kind == kind)
    }

    pub fn find(&self, variable: Variable, kinds: &[ClauseKind]) -> Option<&Listed<'a>> {
        let mut listed = self.listed.iter();
        listed.find(|it| it.item.variable == variable && kinds.contains(&it.clause.kind))
    }

    pub fn summary(&self) -> Vec<(Variable, ClauseKind)> {
        self.listed.iter().map(|listed| (listed.item.variable, listed.clause.kind)).collect()
    }
}

const DATA_SHARING: [ClauseKind; 8] = {
    use ClauseKind::*;
    [Private, Firstprivate, Lastprivate, Linear, Shared, Reduction, InReduction, TaskReduction]
};

impl Checker<'_> {
    pub(super) fn sharing<'a>(&mut self, directive: &'a Directive) -> Sharing<'a> {
        let mut sharing = Sharing { directive, listed: vec![] };
        for clause in &directive.clauses {
            for written in &clause.arguments {
                let item = self.listed_item(clause, written);
                if let Some(Some(item)) = self.recover(item) {
                    let listed = Listed { item, clause, written };
                    self.check_listed_once(&sharing, &listed);
                    sharing.listed.push(listed);
                }
            }
        }
        sharing
    }

    fn listed_item(&mut self, clause: &Clause, written: &ast::Expr) -> Checked<Option<Item>> {
        use ClauseKind::*;
        let named = match clause.kind {
            Private | Firstprivate | Lastprivate | Linear | Shared | Copyprivate | IsDevicePtr
            | UseDevicePtr | Aligned | Nontemporal | Allocate => written,
            Reduction | InReduction | TaskReduction | HasDeviceAddr | UseDeviceAddr => {
                locator::root_of(written)
            }
            // Its faults are reported when the maps are built.
            Map => return Ok(self.named_variable(locator::root_of(written), clause).ok()),
            _ => return Ok(None),
        };
        let item = self.named_variable(named, clause)?;
        match unfit_for(clause.kind, &item) {
            None => Ok(Some(item)),
            Some(reason) => {
                let message = format!("'{}' cannot be in '{}': {reason}", item.name, clause.kind);
                Err(BAD_LIST_ITEM.at(item.span, message).into())
            }
        }
    }

    pub(super) fn named_variable(&mut self, written: &ast::Expr, clause: &Clause) -> Checked<Item> {
        if let ast::ExprKind::Name(name) = written.kind {
            let place = self.variable(name, written.span)?;
            if let ExprKind::Variable(variable) = place.kind {
                return Ok(Item { variable, name, ty: place.ty, span: written.span });
            }
        }
        let message = format!("'{}' needs the name of a variable here", clause.kind);
        Err(BAD_LIST_ITEM.at(written.span, message).into())
    }

    fn check_listed_once(&mut self, sharing: &Sharing, new: &Listed) {
        let mut earlier = sharing.listed.iter().filter(|it| it.item.variable == new.item.variable);
        if let Some(old) = earlier.find(|old| conflicts(sharing.directive, old, new)) {
            let (name, first, second) = (new.item.name, old.clause.kind, new.clause.kind);
            let message = match first == second {
                true => format!("'{name}' appears twice in '{first}'"),
                false => format!("'{name}' cannot be in both '{first}' and '{second}'"),
            };
            let error = CONFLICTING_CLAUSES.at(new.item.span, message);
            self.report(error.label(old.item.span, "first named here"));
        }
    }

    /// The copies that the innermost leaf makes. The outer leaves of a combined directive need
    /// none, since no statement of theirs could see one.
    pub(super) fn privates(
        &mut self,
        sharing: &Sharing,
        uses: &Uses,
        counters: &[Item],
    ) -> Vec<Private> {
        let mut privates = listed_privates(sharing, uses);
        for (variable, usage) in uses.free() {
            let is_counter = counters.iter().any(|counter| counter.variable == variable);
            if !is_counter && sharing.find(variable, &DATA_SHARING).is_none() {
                privates.extend(self.implicit_private(sharing.directive, variable, usage));
            }
        }
        for allocated in sharing.of_kind(ClauseKind::Allocate) {
            let allocation = self.allocate_clause(allocated.clause);
            let mut copies = privates.iter_mut();
            if let Some(copy) = copies.find(|it| it.item.variable == allocated.item.variable) {
                copy.allocation = allocation;
            }
        }
        privates
    }

    fn implicit_private(
        &mut self,
        directive: &Directive,
        variable: Variable,
        usage: &Use,
    ) -> Option<Private> {
        let is_task = matches!(directive.leaves[0], DirectiveKind::Task | DirectiveKind::Taskloop);
        if (directive.clause(ClauseKind::Default).is_none() && !is_task)
            || self.is_synthetic(variable)
        {
            return None;
        }
        let item = self.item(variable, usage.first);
        let default = clauses::behaviour_for(directive, ClauseKind::Default, &item.ty);
        match default.map(|(keyword, _)| keyword) {
            Some(Keyword::Private) => Some(Private::of(item)),
            Some(Keyword::Firstprivate) => Some(Private::first(item)),
            Some(Keyword::None) if !item.ty.is_const() => {
                let message = format!("'{}' needs a data-sharing clause", item.name);
                let error = UNLISTED_VARIABLE.at(item.span, message);
                self.report(error.label(default?.1.span, "because of this clause"));
                None
            }
            Some(_) => None,
            None if !is_task => None,
            // A task runs at once, so only one that changes the variable can tell a copy apart.
            None => {
                (may_change(usage) && !self.is_shared_by_team(&item)).then(|| Private::first(item))
            }
        }
    }

    /// Whether a task would share the variable, and not take a copy (section 5.1.1).
    pub(super) fn is_shared_by_team(&self, item: &Item) -> bool {
        let is_static = item.local().is_none_or(|local| self.local(local).is_static());
        let verdict = |outer: &Enclosing| {
            let starts_team = |leaf| outer.directive.has_leaf(leaf);
            let clause = outer.clause_for(item.variable);
            match clause {
                _ if outer.declares(item.variable) => Some(is_static),
                Some(ClauseKind::Shared | ClauseKind::Map | ClauseKind::TaskReduction) | None => {
                    let copies = [Some(Keyword::Private), Some(Keyword::Firstprivate)];
                    if clause.is_none() && copies.contains(&outer.default_sharing(&item.ty)) {
                        Some(false)
                    } else if starts_team(DirectiveKind::Parallel) {
                        Some(true)
                    } else {
                        starts_team(DirectiveKind::Target)
                            .then(|| clause.is_some() || !item.ty.is_scalar())
                    }
                }
                Some(_) => Some(false),
            }
        };
        self.openmp.enclosing.iter().rev().find_map(verdict).unwrap_or(is_static)
    }

    /// Scalars that the loop which makes up a whole kernel uses as temporaries, such as the counter
    /// of an inner loop. Nothing copies them back and only a data race could carry their values
    /// between threads, so each thread may keep its own in a register.
    pub(super) fn temporaries(&self, sharing: &Sharing, body: &Stmt, uses: &Uses) -> Vec<Private> {
        let directive = sharing.directive;
        let outer = self.openmp.target();
        let target = outer.map_or(directive, |outer| &outer.directive);
        let is_whole_kernel =
            matches!(directive.leaves[0], DirectiveKind::Target | DirectiveKind::Teams);
        if !is_whole_kernel || self.synchronises(directive, body, uses) {
            return vec![];
        }
        let written =
            uses.free().filter(|(_, it)| it.first_write.is_some() && !it.is_address_taken);
        written
            .map(|(variable, usage)| self.item(variable, usage.first))
            .filter(|item| sharing.listed.iter().all(|it| it.item.variable != item.variable))
            .filter(|item| outer.is_none_or(|outer| outer.clause_for(item.variable).is_none()))
            .filter(|item| self.is_implicitly_firstprivate(target, item))
            .filter(|item| is_assigned_first(item.variable, body))
            .map(|item| Private { is_optional: true, ..Private::first(item) })
            .collect()
    }

    /// The counters of the plain loops in a construct, where they are declared outside it.
    pub(super) fn inner_counters(&self, sharing: &Sharing, uses: &Uses) -> Vec<Private> {
        uses.free()
            .filter(|(_, usage)| usage.first_write.is_some() && !usage.is_address_taken)
            .map(|(variable, usage)| self.item(variable, usage.first))
            .filter(|item| self.openmp.counters.is_dead_at(item.name, sharing.directive))
            .filter(|item| item.local().is_some_and(|local| !self.local(local).is_static()))
            .filter(|item| sharing.find(item.variable, &DATA_SHARING).is_none())
            .map(|item| Private { is_optional: true, ..Private::first(item) })
            .collect()
    }

    /// Whether the iterations of a loop can order their accesses among themselves.
    pub(super) fn synchronises(&self, directive: &Directive, body: &Stmt, uses: &Uses) -> bool {
        let orders = |node| {
            matches!(Construct::of(node), Some(Construct::Critical { .. } | Construct::Flush(_)))
        };
        directive.clause(ClauseKind::Ordered).is_some()
            || (self.file.openmp.has_locks && !uses.functions.is_empty())
            || build::contains(body, orders)
    }

    pub(super) fn is_synthetic(&self, variable: Variable) -> bool {
        let Variable::Local(local) = variable else { return false };
        matches!(self.local(local).storage, Storage::Synthetic | Storage::ArraySize { .. })
    }

    fn allocate_clause(&mut self, clause: &Clause) -> Allocation {
        let mut allocation = Allocation::default();
        for modifier in &clause.modifiers {
            let checked = match &modifier.kind {
                ModifierKind::Allocator(value) => self
                    .allocator(value, clause)
                    .map(|it| allocation.allocator = (!it.is_constant()).then_some(it)),
                ModifierKind::Alignment(value) => self
                    .requested_alignment(value, clause)
                    .map(|it| allocation.alignment = Some(it)),
                _ => Ok(()),
            };
            self.recover(checked);
        }
        allocation
    }

    /// An allocator's handle, which is a constant if it is predefined.
    pub(super) fn allocator(&mut self, value: &ast::Expr, clause: &Clause) -> Checked<Expr> {
        Ok(self.integer_value(value, clause)?.converted(&Type::SIZE))
    }

    pub(super) fn requested_alignment(
        &mut self,
        value: &ast::Expr,
        clause: &Clause,
    ) -> Checked<u64> {
        let alignment = self.positive_constant(value, clause)?;
        if alignment.is_power_of_two() && alignment <= 1 << 28 {
            return Ok(alignment);
        }
        let message = "an alignment must be a power of two, and at most 2^28";
        Err(codes::BAD_CLAUSE_VALUE.at(value.span, message).into())
    }
}

impl Private {
    pub(super) fn of(item: Item) -> Private {
        Private {
            item,
            is_first: false,
            is_last: false,
            is_optional: false,
            allocation: Allocation::default(),
        }
    }

    pub(super) fn first(item: Item) -> Private {
        Private { is_first: true, ..Private::of(item) }
    }
}

/// `body` with the copies in place.
pub fn privatised(privates: Vec<Private>, body: Stmt) -> Stmt {
    let span = body.span;
    if privates.is_empty() { body } else { Construct::Private(privates, body).at(span) }
}

pub fn may_change(usage: &Use) -> bool {
    usage.first_write.is_some() || usage.is_address_taken
}

fn listed_privates(sharing: &Sharing, uses: &Uses) -> Vec<Private> {
    use ClauseKind::{Firstprivate, Lastprivate, Linear};
    let mut privates: Vec<Private> = vec![];
    for Listed { item, clause, .. } in &sharing.listed {
        let usage = uses.variables.get(&item.variable);
        let is_last = sharing.find(item.variable, &[Lastprivate, Linear]).is_some();
        let is_first = sharing.find(item.variable, &[Firstprivate]).is_some();
        // The kernel's own copy serves, where it is all that was asked for or nothing changes it.
        let is_captured = is_first
            && !is_last
            && sharing.directive.has_leaf(DirectiveKind::Target)
            && (clauses::named_leaf(clause) == Some(DirectiveKind::Target)
                || sharing.directive.leaves.len() == 1
                || !usage.is_some_and(may_change));
        let is_copied =
            matches!(clause.kind, ClauseKind::Private | Firstprivate | Lastprivate | Linear);
        let is_new = privates.iter().all(|it| it.item.variable != item.variable);
        if is_copied && is_new && !is_captured && (usage.is_some() || is_last) {
            privates.push(Private { is_first, is_last, ..Private::of(item.clone()) });
        }
    }
    privates
}

fn unfit_for(kind: ClauseKind, item: &Item) -> Option<&'static str> {
    use ClauseKind::*;
    let ty = &item.ty;
    match kind {
        Private | Firstprivate | Lastprivate if ty.size().is_none() => {
            Some("its type is incomplete")
        }
        Private | Lastprivate | Linear | Reduction if ty.is_const() && !ty.is_pointer() => {
            Some("it is constant")
        }
        Linear if !ty.is_integer() && !ty.is_pointer() => {
            Some("it is neither an integer nor a pointer")
        }
        IsDevicePtr | UseDevicePtr | Aligned if ty.element().is_none() => {
            Some("it is neither a pointer nor an array")
        }
        _ => None,
    }
}

fn conflicts(directive: &Directive, old: &Listed, new: &Listed) -> bool {
    use ClauseKind::*;
    let kinds = [old.clause.kind, new.clause.kind];
    let pairs = |a, b| kinds == [a, b] || kinds == [b, a];
    if clauses::named_leaf(old.clause) != clauses::named_leaf(new.clause) {
        return false;
    }
    if pairs(Firstprivate, Lastprivate) {
        // No barrier could keep one team from writing the original before another has read it.
        return directive.has_leaf(DirectiveKind::Distribute);
    }
    let on_target_alone = directive.leaves == [DirectiveKind::Target];
    kinds.iter().all(|kind| DATA_SHARING.contains(kind))
        || (on_target_alone && (pairs(Map, Private) || pairs(Map, Firstprivate)))
}

/// Whether a function's body names a routine that sets a lock.
pub fn takes_lock(body: &ast::Stmt) -> bool {
    let mut found = false;
    ast::Node::Stmt(body).walk(&mut |node| {
        found |= matches!(node, ast::Node::Expr(ast::Expr { kind: ast::ExprKind::Name(name), .. })
            if matches!(name.as_str(), "omp_set_lock" | "omp_test_lock" | "omp_set_nest_lock" | "omp_test_nest_lock"));
        !found
    });
    found
}

/// Whether the variable's first mention is `variable = value`, where the value does not use it.
pub fn is_assigned_first(variable: Variable, body: &Stmt) -> bool {
    let verdict = build::find(body, |node| {
        let Node::Expr(expr) = node else { return None };
        match &expr.kind {
            ExprKind::Assign { place, value } if place.kind == ExprKind::Variable(variable) => {
                Some(!Uses::of_expr(value).variables.contains_key(&variable))
            }
            ExprKind::Variable(mentioned) if *mentioned == variable => Some(false),
            _ => None,
        }
    });
    verdict == Some(true)
}
