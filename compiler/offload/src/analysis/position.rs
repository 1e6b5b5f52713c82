//! Where operations stand in a function.

use ompcc_ir::*;
use rustc_hash::FxHashMap;

/// The operation that gives each value of a region and the regions in it.
pub struct Definitions<'a>(FxHashMap<Value, &'a Op>);

impl<'a> Definitions<'a> {
    pub fn of(region: &'a Region) -> Definitions<'a> {
        let mut ops = FxHashMap::default();
        region.each_op(&mut |op| ops.extend(op.result.map(|result| (result, op))));
        Definitions(ops)
    }

    pub fn get(&self, operand: Operand) -> Option<&'a Op> {
        self.0.get(&operand.as_value()?).copied()
    }
}

pub fn is_parallel(op: &Op) -> bool {
    matches!(op.construct(), Some(Construct::Parallel { .. }))
}

/// Whether every path from just after operation `index` of `block` leaves the region through
/// operations that are pure or `quiet`.
pub fn reaches_end_quietly(
    region: &Region,
    block: BlockId,
    index: usize,
    quiet: &dyn Fn(&Op) -> bool,
) -> bool {
    let mut seen = vec![false; region.blocks.len()];
    let mut pending = vec![(block, index + 1)];
    while let Some((id, first)) = pending.pop() {
        let block = &region.blocks[id.index()];
        if !block.ops[first..].iter().all(|op| op.is_pure() || quiet(op)) {
            return false;
        }
        let unseen = block
            .exit
            .successors()
            .filter(|next| !std::mem::replace(&mut seen[next.index()], true));
        pending.extend(unseen.map(|next| (next, 0)));
    }
    true
}

/// The operation with which `region` always ends, pure ones aside.
pub fn final_op(region: &Region) -> Option<&Op> {
    let flow = Flow::of(region);
    let mut ends = flow
        .order
        .iter()
        .filter(|id| matches!(region.blocks[id.index()].exit, Exit::Yield | Exit::Return(_)));
    let (end, None) = (*ends.next()?, ends.next()) else { return None };
    region.blocks[end.index()].ops.iter().rfind(|op| !op.is_pure())
}
