//! Removes what lowering leaves behind: unreachable and empty blocks, and unused results and slots.

use ompcc_ir::{Function, Operand, Region};

pub(crate) fn tidy(function: &mut Function) {
    function.body.each_region_mut(&mut Region::tidy);
    remove_unused(&mut function.body, &mut vec![false; function.types.len()]);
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
