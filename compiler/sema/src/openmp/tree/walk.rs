//! The parts of a construct, and what it does to the variables around it.

use super::{Change, Construct, Item, Loop, Offload, Private, ReductionItem};
use crate::hir::{Expr, Function, Node, Stmt, StmtKind, Use, Uses, Variable};
use crate::openmp::build;
use rustc_hash::FxHashSet;

impl Function {
    /// Each `target` and data directive with the statement that it covers, in source order.
    pub fn offloads(&self) -> Vec<(&Offload, Option<&Stmt>)> {
        let mut found = vec![];
        // Under a metadirective, a statement is in the tree once for each variant.
        let mut seen = FxHashSet::default();
        Node::Stmt(&self.body).walk(&mut |node| {
            if let Some(Construct::Offload(offload, body)) = Construct::of(node)
                && seen.insert(offload.tokens)
            {
                found.push((&**offload, body.as_ref()));
            }
        });
        found
    }
}

impl Construct {
    pub fn of(node: Node<'_>) -> Option<&Construct> {
        match node {
            Node::Stmt(Stmt { kind: StmtKind::OpenMp(construct), .. }) => Some(construct),
            _ => None,
        }
    }

    pub fn body(&self) -> Option<&Stmt> {
        match self {
            Construct::Offload(_, body) => body.as_ref(),
            Construct::Teams(body)
            | Construct::Parallel { body, .. }
            | Construct::Private(_, body)
            | Construct::Reduction { body, .. }
            | Construct::Loop(Loop { body, .. })
            | Construct::Single { body, .. }
            | Construct::Masked { body, .. }
            | Construct::Critical { body, .. } => Some(body),
            Construct::Atomic(_) | Construct::Barrier | Construct::Flush(_) => None,
        }
    }

    pub fn for_each_child<'a>(&'a self, visit: &mut dyn FnMut(Node<'a>)) {
        self.operands().into_iter().map(Node::Expr).for_each(&mut *visit);
        self.inner_statements().map(Node::Stmt).for_each(visit);
    }

    /// The expressions that are evaluated on the way in.
    fn operands(&self) -> Vec<&Expr> {
        match self {
            Construct::Parallel { condition, num_threads, .. } => {
                condition.iter().chain(num_threads).collect()
            }
            Construct::Reduction { items, .. } => {
                items.iter().flat_map(|item| [&item.skipped, &item.length]).collect()
            }
            Construct::Private(privates, _) => allocators(privates).collect(),
            Construct::Loop(nest) => {
                let bounds =
                    nest.dimensions.iter().flat_map(|it| [&it.start, &it.step, &it.trip_count]);
                let chunks = nest.teams.iter().chain(&nest.threads).flat_map(|it| &it.chunk);
                bounds.chain(chunks).chain(allocators(&nest.privates)).collect()
            }
            Construct::Masked { filter, .. } => vec![filter],
            Construct::Atomic(atomic) => [vec![&atomic.place], atomic.change.operands()].concat(),
            Construct::Offload(..)
            | Construct::Teams(_)
            | Construct::Single { .. }
            | Construct::Critical { .. }
            | Construct::Barrier
            | Construct::Flush(_) => vec![],
        }
    }

    fn inner_statements(&self) -> impl Iterator<Item = &Stmt> {
        let epilogue = if let Construct::Loop(nest) = self { &nest.epilogue[..] } else { &[] };
        self.body().into_iter().chain(epilogue)
    }

    /// Adds what the construct does to the variables around it, which leaves out private copies.
    pub fn add_uses(&self, uses: &mut Uses) {
        self.operands().into_iter().for_each(|operand| uses.add(Node::Expr(operand)));
        let mut inner = Uses::of(self.inner_statements().map(Node::Stmt));
        match self {
            Construct::Private(privates, _) => hide_privates(privates, &mut inner),
            Construct::Loop(nest) => {
                hide_privates(&nest.privates, &mut inner);
                for it in &nest.dimensions {
                    replace_use(&it.counter, false, it.is_last, &mut inner);
                }
            }
            Construct::Reduction { items, .. } => {
                items.iter().for_each(|item| hide_reduced(item, &mut inner));
            }
            Construct::Single { copyprivate, .. } => {
                copyprivate.iter().for_each(|item| add_use(item, true, true, &mut inner));
            }
            Construct::Atomic(atomic) if atomic.change != Change::Nothing => {
                let place = &atomic.place;
                inner.add(Node::Expr(&place.clone().address()));
                inner.add(Node::Stmt(&build::assign(place.clone(), place.clone().loaded())));
            }
            Construct::Atomic(atomic) => inner.add(Node::Expr(&atomic.place.clone().loaded())),
            _ => {}
        }
        merge(inner, uses);
    }
}

impl Change {
    fn operands(&self) -> Vec<&Expr> {
        match self {
            Change::Nothing => vec![],
            Change::Write(value)
            | Change::Exchange(value)
            | Change::Operate(_, value)
            | Change::Min(value)
            | Change::Max(value)
            | Change::Compute(value) => vec![value],
            Change::CompareExchange { expected, desired } => vec![expected, desired],
        }
    }
}

fn allocators(privates: &[Private]) -> impl Iterator<Item = &Expr> {
    privates.iter().flat_map(|it| &it.allocation.allocator)
}

fn hide_privates(privates: &[Private], uses: &mut Uses) {
    privates.iter().for_each(|it| replace_use(&it.item, it.is_first, it.is_last, uses));
}

fn hide_reduced(item: &ReductionItem, uses: &mut Uses) {
    replace_use(&item.base, true, !item.is_indirect, uses);
}

fn replace_use(item: &Item, is_read: bool, is_written: bool, uses: &mut Uses) {
    uses.variables.shift_remove(&item.variable);
    add_use(item, is_read, is_written, uses);
}

fn add_use(item: &Item, is_read: bool, is_written: bool, uses: &mut Uses) {
    let read = Use { first: item.span, is_read: true, first_write: None, is_address_taken: false };
    item.ty.size_locals().for_each(|size| merge_use(Variable::Local(size), read, uses));
    if is_read || is_written {
        let first_write = is_written.then_some(item.span);
        merge_use(item.variable, Use { is_read, first_write, ..read }, uses);
    }
}

fn merge(inner: Uses, uses: &mut Uses) {
    inner.variables.into_iter().for_each(|(variable, usage)| merge_use(variable, usage, uses));
    uses.declared.extend(inner.declared);
    for (name, span) in inner.functions {
        uses.functions.entry(name).or_insert(span);
    }
}

fn merge_use(variable: Variable, usage: Use, uses: &mut Uses) {
    let known = uses.variables.entry(variable).or_insert(usage);
    known.is_read |= usage.is_read;
    known.is_address_taken |= usage.is_address_taken;
    known.first_write = known.first_write.or(usage.first_write);
}
