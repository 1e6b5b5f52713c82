//! The order and dominators of one region's blocks.

use crate::{BlockId, Region};

pub struct Flow {
    /// The reachable blocks in reverse postorder, so each comes after its dominators.
    pub order: Vec<BlockId>,
    /// By block; only reachable predecessors count.
    pub predecessors: Vec<Vec<BlockId>>,
    /// By block: its place in `order`.
    rank: Vec<u32>,
    /// By rank: the rank of the immediate dominator.
    dominator: Vec<u32>,
}

const UNREACHABLE: u32 = u32::MAX;

impl Flow {
    pub fn of(region: &Region) -> Flow {
        let order = Flow::order_of(region);
        let mut rank = vec![UNREACHABLE; region.blocks.len()];
        let mut predecessors = vec![vec![]; region.blocks.len()];
        for (place, block) in order.iter().enumerate() {
            rank[block.index()] = place as u32;
            for successor in region.blocks[block.index()].exit.successors() {
                predecessors[successor.index()].push(*block);
            }
        }
        let mut flow =
            Flow { dominator: vec![UNREACHABLE; order.len()], order, predecessors, rank };
        flow.find_dominators();
        flow
    }

    /// The reachable blocks in reverse postorder, a branch's `then` before its `otherwise`.
    pub fn order_of(region: &Region) -> Vec<BlockId> {
        let mut seen = vec![false; region.blocks.len()];
        let mut order = Vec::with_capacity(region.blocks.len());
        let mut stack = vec![(BlockId::ENTRY, false)];
        while let Some((block, finished)) = stack.pop() {
            if finished {
                order.push(block);
            } else if !std::mem::replace(&mut seen[block.index()], true) {
                stack.push((block, true));
                stack.extend(
                    region.blocks[block.index()].exit.successors().map(|next| (next, false)),
                );
            }
        }
        order.reverse();
        order
    }

    pub fn is_reachable(&self, block: BlockId) -> bool {
        self.rank[block.index()] != UNREACHABLE
    }

    /// Whether every path to `block` passes through `dominator`, which may be `block` itself.
    pub fn dominates(&self, dominator: BlockId, block: BlockId) -> bool {
        let (wanted, mut at) = (self.rank[dominator.index()], self.rank[block.index()]);
        while at != UNREACHABLE && at > wanted {
            at = self.dominator[at as usize];
        }
        at == wanted || at == UNREACHABLE
    }

    /// Whether `block` comes no later than `other` in [`Flow::order`]; an edge to such a block closes a cycle.
    pub fn precedes(&self, block: BlockId, other: BlockId) -> bool {
        self.rank[block.index()] <= self.rank[other.index()]
    }

    /// Whether `block` of `region` closes a loop.
    pub fn turns_back(&self, region: &Region, block: BlockId) -> bool {
        region.blocks[block.index()].exit.successors().any(|next| self.precedes(next, block))
    }

    /// Cooper, Harvey and Kennedy's iteration.
    fn find_dominators(&mut self) {
        self.dominator[0] = 0;
        let mut changed = true;
        while std::mem::take(&mut changed) {
            for place in 1..self.order.len() {
                let ranks = self.predecessors[self.order[place].index()]
                    .iter()
                    .map(|block| self.rank[block.index()]);
                let known = ranks.filter(|rank| self.dominator[*rank as usize] != UNREACHABLE);
                let dominator =
                    known.reduce(|a, b| self.common_dominator(a, b)).unwrap_or(UNREACHABLE);
                changed |= std::mem::replace(&mut self.dominator[place], dominator) != dominator;
            }
        }
    }

    fn common_dominator(&self, mut a: u32, mut b: u32) -> u32 {
        while a != b {
            (a, b) = (a.min(b), self.dominator[a.max(b) as usize]);
        }
        a
    }
}
