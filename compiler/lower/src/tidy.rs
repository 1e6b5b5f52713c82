//! Removes what lowering leaves behind: unreachable and empty blocks, and unused results and slots.

use ompcc_ir::{BlockId, Exit, Flow, Function, Operand, Region};
use std::mem::{replace, take};

pub(crate) fn tidy(function: &mut Function) {
    function.body.each_region_mut(&mut |region| {
        skip_empty_blocks(region);
        join_chains(region);
        put_in_order(region);
    });
    remove_unused(&mut function.body, &mut vec![false; function.types.len()]);
}

fn skip_empty_blocks(region: &mut Region) {
    let mut destination: Vec<_> = (0..region.blocks.len() as u32).map(BlockId).collect();
    // Later blocks come first, so a chain of empty ones collapses at once, and an empty loop stays.
    for id in Flow::order_of(region).into_iter().skip(1).rev() {
        let block = &region.blocks[id.index()];
        if let (Exit::Jump(next), true) = (&block.exit, block.ops.is_empty()) {
            destination[id.index()] = destination[next.index()];
        }
    }
    for block in &mut region.blocks {
        block.exit.retarget(|target| destination[target.index()]);
        if let Exit::Branch { then, otherwise, .. } = block.exit
            && then == otherwise
        {
            block.exit = Exit::Jump(then);
        }
    }
}

/// Appends a block to the only one that leads to it.
fn join_chains(region: &mut Region) {
    let order = Flow::order_of(region);
    let mut entries = vec![0u32; region.blocks.len()];
    entries[BlockId::ENTRY.index()] = 1;
    for next in order.iter().flat_map(|id| region.blocks[id.index()].exit.successors()) {
        entries[next.index()] += 1;
    }
    for id in order {
        while let Exit::Jump(next) = region.blocks[id.index()].exit
            && entries[next.index()] == 1
        {
            let [block, next] = region
                .blocks
                .get_disjoint_mut([id.index(), next.index()])
                .expect("a loop has two entries");
            block.ops.append(&mut next.ops);
            (block.exit, block.exit_span) =
                (replace(&mut next.exit, Exit::Unreachable), next.exit_span);
        }
    }
}

/// Keeps the reachable blocks, each after its dominators.
fn put_in_order(region: &mut Region) {
    let order = Flow::order_of(region);
    let mut renamed = vec![BlockId::ENTRY; region.blocks.len()];
    (0..).zip(&order).for_each(|(place, id)| renamed[id.index()] = BlockId(place));
    let mut blocks: Vec<_> = take(&mut region.blocks).into_iter().map(Some).collect();
    region.blocks = order.iter().filter_map(|id| blocks[id.index()].take()).collect();
    region
        .blocks
        .iter_mut()
        .for_each(|block| block.exit.retarget(|target| renamed[target.index()]));
}

/// Walks backwards, and so meets every use of a value before its definition.
fn remove_unused(region: &mut Region, is_used: &mut [bool]) {
    let mark = |operand: Operand, is_used: &mut [bool]| {
        operand.as_value().into_iter().for_each(|value| is_used[value.index()] = true);
    };
    for block in region.blocks.iter_mut().rev() {
        block.exit.operand().into_iter().for_each(|operand| mark(operand, is_used));
        block.ops.reverse();
        block.ops.retain_mut(|op| {
            if op.is_pure() && op.result.is_none_or(|result| !is_used[result.index()]) {
                return false;
            }
            op.body_mut().into_iter().for_each(|body| remove_unused(body, is_used));
            op.each_operand(&mut |operand| mark(operand, is_used));
            true
        });
        block.ops.reverse();
    }
    region.slots.retain(|slot| is_used[slot.address.index()]);
}
