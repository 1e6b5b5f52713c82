//! What is known of the function around a loop.

use crate::analysis::{Pointers, Root, Summaries, Traits, Use, Varying};
use crate::program::Program;
use ompcc_ir::*;
use ompcc_source::Symbol;
use rustc_hash::FxHashSet;

pub struct Surroundings<'a> {
    pub summaries: &'a Summaries,
    pub pointers: Pointers,
    escaped: FxHashSet<Value>,
    constants: FxHashSet<Symbol>,
    varying: Varying,
    /// Whether an address that every team agrees on may lead each to memory of its own.
    pub has_team_memory: bool,
    pub warp_size: u32,
    pub is_checked: bool,
}

impl<'a> Surroundings<'a> {
    pub fn of(function: &Function, program: &Program, summaries: &'a Summaries) -> Self {
        let pointers = Pointers::of(function);
        let usage = summaries.region_usage(&function.body, &pointers);
        let is_constant = |name: &Symbol| {
            program.module.globals.get(name).is_some_and(|global| global.space == Space::ReadOnly)
        };
        let globals = usage
            .roots
            .keys()
            .filter_map(|root| if let Root::Global(name) = root { Some(*name) } else { None });
        Surroundings {
            summaries,
            escaped: usage.locals(Use::ESCAPE).collect(),
            constants: globals.filter(is_constant).collect(),
            varying: Varying::of(function, summaries),
            pointers,
            has_team_memory: usage.traits.contains(Traits::TEAM_MEMORY),
            warp_size: program.options.arch.grid().warp_size,
            is_checked: program.options.check,
        }
    }

    /// Whether the members that share a loop may differ on `operand`, which comes from outside it.
    pub fn varies(&self, outermost: &Dimension, operand: Operand) -> bool {
        self.varying.among_members(outermost, operand)
    }

    /// Tells the invariants of `body` that are the same in members which have the same outer counters.
    pub fn agreement(&self, dimensions: &[Dimension], body: &Region) -> impl Fn(Operand) -> bool {
        let outer = &dimensions[..dimensions.len() - 1];
        let mut agreed: FxHashSet<Operand> =
            outer.iter().flat_map(|it| [it.index.into(), it.counter.into()]).collect();
        let outermost = dimensions[0];
        let agrees =
            move |agreed: &FxHashSet<_>, it| agreed.contains(&it) || !self.varies(&outermost, it);
        body.each_op(&mut |op| {
            let mut follows = op.is_pure() && !matches!(op.kind, OpKind::Intrinsic(..));
            op.each_operand(&mut |operand| follows &= agrees(&agreed, operand));
            agreed.extend(op.result.filter(|_| follows).map(Operand::from));
        });
        move |operand| agrees(&agreed, operand)
    }

    pub fn written_locals(&self, body: &Region) -> FxHashSet<Value> {
        self.summaries.region_usage(body, &self.pointers).locals(Use::WRITE).collect()
    }

    /// Whether no other pointer can write, or see a write to, what `pointer` points to.
    pub fn is_unaliased(&self, pointer: Operand) -> bool {
        match self.pointers.root(pointer) {
            Root::Local(local) => !self.escaped.contains(&local),
            Root::BlockCopy(_) => true,
            Root::Global(name) => self.constants.contains(&name),
            Root::Parameter(_) | Root::State | Root::Unknown => false,
        }
    }
}
