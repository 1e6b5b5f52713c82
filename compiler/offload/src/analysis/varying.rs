//! Which values may differ between the threads or teams that share a loop.

use super::{Summaries, Traits};
use ompcc_ir::*;
use rustc_hash::{FxHashMap, FxHashSet};

/// For each shared loop of a function, the values that its members may not agree on.
#[derive(Default)]
pub struct Varying {
    /// One for each region that all the members of some group run.
    groups: Vec<FxHashSet<Value>>,
    /// From a loop's first index to its group.
    loops: FxHashMap<Value, usize>,
}

impl Varying {
    pub fn of(function: &Function, summaries: &Summaries) -> Varying {
        let mut varying = Varying::default();
        let parameters = function.parameters.iter().filter(|_| function.kernel.is_none());
        let parameters = parameters.map(|parameter| parameter.value).collect();
        let whole = varying.add_group(&function.body, parameters, summaries);
        varying.add_loops(&function.body, [whole; 2], summaries);
        varying
    }

    /// `operand` must be the same in all the iterations that any one member runs.
    pub fn among_members(&self, dimension: &Dimension, operand: Operand) -> bool {
        let group = self.loops.get(&dimension.index);
        group.zip(operand.as_value()).is_some_and(|(&group, it)| self.groups[group].contains(&it))
    }

    fn add_loops(&mut self, region: &Region, [teams, threads]: [usize; 2], summaries: &Summaries) {
        for op in region.blocks.iter().flat_map(|block| &block.ops) {
            let OpKind::Construct(construct, body) = &op.kind else { continue };
            let mut groups = [teams, threads];
            match &**construct {
                Construct::Teams => groups[0] = self.add_group(body, vec![], summaries),
                Construct::Parallel { .. } => groups[1] = self.add_group(body, vec![], summaries),
                Construct::Loop(nest) => {
                    let group = nest.teams.map(|_| teams).or(nest.threads.map(|_| threads));
                    self.loops.extend(group.map(|group| (nest.dimensions[0].index, group)));
                }
                _ => {}
            }
            self.add_loops(body, groups, summaries);
        }
    }

    fn add_group(&mut self, region: &Region, given: Vec<Value>, summaries: &Summaries) -> usize {
        let mut search =
            Search { summaries, values: given.into_iter().collect(), alike: FxHashSet::default() };
        region.each_region(&mut |region| {
            search.alike.extend(region.slots.iter().map(|it| it.address))
        });
        search.values.extend(&search.alike);
        loop {
            let sizes = (search.values.len(), search.alike.len());
            search.region(region, false);
            if sizes == (search.values.len(), search.alike.len()) {
                self.groups.push(search.values);
                return self.groups.len() - 1;
            }
        }
    }
}

struct Search<'a> {
    summaries: &'a Summaries,
    /// Those found to vary so far. Each member has its own slots, so their addresses do.
    values: FxHashSet<Value>,
    /// The slots that still seem to hold the same in every member.
    alike: FxHashSet<Value>,
}

impl Search<'_> {
    fn varies(&self, operand: Operand) -> bool {
        operand.as_value().is_some_and(|value| self.values.contains(&value))
    }

    /// Members that `have_parted` run different operations.
    fn region(&mut self, region: &Region, have_parted: bool) {
        let mut conditions = region.blocks.iter().filter_map(|block| block.exit.operand());
        let have_parted = have_parted || conditions.any(|condition| self.varies(condition));
        region.blocks.iter().flat_map(|block| &block.ops).for_each(|op| self.op(op, have_parted));
    }

    fn op(&mut self, op: &Op, have_parted: bool) {
        let is_alike =
            |address: Operand| address.as_value().is_some_and(|it| self.alike.contains(&it));
        match op.kind {
            OpKind::Load { address, access: Access::Plain, .. } if is_alike(address) => return,
            OpKind::Store { address, value, .. }
                if is_alike(address) && !have_parted && !self.varies(value) =>
            {
                return;
            }
            _ => {}
        }
        let mut varies = !self.follows_from_operands(op);
        op.each_operand(&mut |operand| {
            varies |= self.varies(operand);
            operand.as_value().map(|value| self.alike.remove(&value));
        });
        if varies {
            self.values.extend(op.result.into_iter().chain(op.arguments()));
        }
        op.body().into_iter().for_each(|body| self.region(body, have_parted || varies));
    }

    fn follows_from_operands(&self, op: &Op) -> bool {
        match (&op.kind, op.construct()) {
            (_, Some(Construct::Loop(nest))) => nest.teams.is_none() && nest.threads.is_none(),
            (_, Some(Construct::Teams | Construct::Parallel { .. } | Construct::Guard)) => true,
            (OpKind::Load { access: Access::Plain, .. }, _) => true,
            (OpKind::Call { callee: Operand::Symbol(name), .. }, _) => {
                Traits::READS.contains(self.summaries.traits(*name))
            }
            (OpKind::Intrinsic(intrinsic, _), _) if intrinsic.class() == Class::Position => false,
            _ => op.is_pure(),
        }
    }
}
