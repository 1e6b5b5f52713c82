//! Drops operations whose results nothing needs, and slots that nothing reads.

use crate::analysis::Pointers;
use ompcc_ir::*;

pub fn run(function: &mut Function, drop_unused_loads: bool) {
    let pointers = Pointers::of(function);
    let mut is_slot = vec![false; function.types.len()];
    function.body.each_region(&mut |region| {
        region.slots.iter().for_each(|slot| is_slot[slot.address.index()] = true)
    });
    // The value that an operation is only there for: its result, or the slot that it writes.
    let serves = |op: &Op| match op.kind {
        OpKind::Store { address, access: Access::Plain, .. } if !drop_unused_loads => {
            address.as_value().filter(|it| is_slot[it.index()])
        }
        OpKind::Store { address: to, access: Access::Plain, .. }
        | OpKind::Copy { to, .. }
        | OpKind::Fill { to, .. }
            if drop_unused_loads =>
        {
            pointers.local(to).filter(|local| is_slot[local.index()])
        }
        OpKind::Load { access: Access::Plain, .. } if drop_unused_loads => op.result,
        _ => op.result.filter(|_| op.is_pure()),
    };
    let live = live_values(function, &serves);
    function.body.each_region_mut(&mut |region| {
        region.slots.retain(|slot| live[slot.address.index()]);
        for block in &mut region.blocks {
            block.ops.retain(|op| serves(op).is_none_or(|value| live[value.index()]));
        }
    });
}

fn live_values(function: &Function, serves: &dyn Fn(&Op) -> Option<Value>) -> Vec<bool> {
    const END: u32 = u32::MAX;
    // The operations that serve each value, as linked lists in one vector.
    let (mut first, mut servers) = (vec![END; function.types.len()], vec![]);
    let mut pending: Vec<Value> = vec![];
    function.body.each_region(&mut |region| {
        for block in &region.blocks {
            pending.extend(block.exit.operand().and_then(Operand::as_value));
            for op in &block.ops {
                match serves(op) {
                    Some(value) => servers.push((
                        op,
                        std::mem::replace(&mut first[value.index()], servers.len() as u32),
                    )),
                    None => op.each_operand(&mut |operand| pending.extend(operand.as_value())),
                }
            }
        }
    });
    let mut live = vec![false; function.types.len()];
    while let Some(value) = pending.pop() {
        live[value.index()] = true;
        let mut next = std::mem::replace(&mut first[value.index()], END);
        while let Some((op, after)) = servers.get(next as usize) {
            op.each_operand(&mut |operand| pending.extend(operand.as_value()));
            next = *after;
        }
    }
    live
}
