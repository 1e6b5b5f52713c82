//! Resolves a function's labels, and finds where the lanes that a branch parts meet again.
//!
//! That is the branch's immediate post-dominator, found by the iteration of Cooper, Harvey and
//! Kennedy on the reversed graph. A path that ends in `trap` or `exit` is left out: no one waits
//! for the lanes that take it.

use crate::program::{NOWHERE, Operation, Pc, Step};

const UNKNOWN: usize = usize::MAX;

/// Makes targets absolute for a function placed at `start`. Returns each step's basic block.
pub fn resolve(steps: &mut [Step], labels: &[Pc], start: Pc) -> Vec<usize> {
    for target in steps.iter_mut().flat_map(targets) {
        *target = labels[*target as usize];
    }
    let (leaders, block_of) = basic_blocks(steps);
    let ends: Vec<_> = leaders[1..].iter().chain([&steps.len()]).map(|next| next - 1).collect();
    let successors_of = |&end: &usize| {
        let next = falls_through(&steps[end]).then_some(end as Pc + 1);
        targets(&mut steps[end])
            .iter()
            .copied()
            .chain(next)
            .map(|pc| block_of[pc as usize])
            .collect()
    };
    let successors: Vec<Vec<usize>> = ends.iter().map(successors_of).collect();
    for (&end, dominator) in ends.iter().zip(post_dominators(&successors)) {
        if let Operation::Branch { rejoin, .. } | Operation::Switch { rejoin, .. } =
            &mut steps[end].operation
        {
            *rejoin = leaders.get(dominator).map_or(NOWHERE, |&leader| start + leader as Pc);
        }
        targets(&mut steps[end]).iter_mut().for_each(|target| *target += start);
    }
    block_of
}

fn targets(step: &mut Step) -> &mut [Pc] {
    match &mut step.operation {
        Operation::Jump(target) | Operation::Branch { target, .. } => std::slice::from_mut(target),
        Operation::Switch { targets, .. } => targets,
        _ => &mut [],
    }
}

fn falls_through(step: &Step) -> bool {
    use Operation::{Exit, Jump, Return, Switch, Trap};
    !matches!(step.operation, Jump(_) | Switch { .. } | Return | Exit | Trap)
}

/// The first step of each block, and the block of each step.
fn basic_blocks(steps: &mut [Step]) -> (Vec<usize>, Vec<usize>) {
    let mut leads = vec![false; steps.len() + 1];
    leads[0] = true;
    for (index, step) in steps.iter_mut().enumerate() {
        leads[index + 1] |= !falls_through(step) || !targets(step).is_empty();
        targets(step).iter().for_each(|&target| leads[target as usize] = true);
    }
    let mut leaders = Vec::new();
    let block_of = |index: usize| {
        leaders.extend(leads[index].then_some(index));
        leaders.len() - 1
    };
    let block_of = Vec::from_fn(steps.len(), block_of);
    (leaders, block_of)
}

/// The last block is the function's end. A block that cannot reach it gets `UNKNOWN`.
fn post_dominators(successors: &[Vec<usize>]) -> Vec<usize> {
    let order = postorder_from_end(successors);
    let mut rank = vec![0; successors.len()];
    order.iter().enumerate().for_each(|(index, &block)| rank[block] = index);
    let end = successors.len() - 1;
    let mut dominators = vec![UNKNOWN; successors.len()];
    dominators[end] = end;
    let mut changed = true;
    while std::mem::take(&mut changed) {
        for &block in order.iter().rev().skip(1) {
            let known =
                successors[block].iter().copied().filter(|&next| dominators[next] != UNKNOWN);
            let common = known.reduce(|mut left, mut right| {
                while left != right {
                    let lower = if rank[left] < rank[right] { &mut left } else { &mut right };
                    *lower = dominators[*lower];
                }
                left
            });
            let common = common.unwrap_or(UNKNOWN);
            changed |= std::mem::replace(&mut dominators[block], common) != common;
        }
    }
    dominators
}

fn postorder_from_end(successors: &[Vec<usize>]) -> Vec<usize> {
    let mut unvisited_edges = vec![Vec::new(); successors.len()];
    for (block, nexts) in successors.iter().enumerate() {
        nexts.iter().for_each(|&next| unvisited_edges[next].push(block));
    }
    let mut seen = vec![false; successors.len()];
    let (mut path, mut order) = (vec![successors.len() - 1], Vec::new());
    while let Some(&block) = path.last() {
        seen[block] = true;
        match unvisited_edges[block].pop() {
            Some(previous) => path.extend((!seen[previous]).then_some(previous)),
            None => order.extend(path.pop()),
        }
    }
    order
}
