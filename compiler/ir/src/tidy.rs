//! Tidies a region's graph: no unreachable block, no block that only jumps, no straight line in pieces.

use crate::{BlockId, Exit, Flow, Region};
use std::mem::{replace, take};

impl Region {
    /// Leaves each block after its dominators. Nested regions stay as they are.
    pub fn tidy(&mut self) {
        if self.blocks.len() > 1 {
            skip_empty_blocks(self);
            join_chains(self);
            put_in_order(self);
        }
    }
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
