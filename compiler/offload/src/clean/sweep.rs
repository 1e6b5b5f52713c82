//! Drops operations whose results nothing needs, and slots that nothing reads.

use crate::analysis::Pointers;
use ompcc_ir::*;

/// The accesses that may go if nothing needs them. A store to a slot that nothing loads always may.
#[derive(Clone, Copy)]
pub enum Droppable {
    None,
    OfTemporaries,
    All,
}

pub fn run(function: &mut Function, droppable: Droppable) {
    let serves = purposes(function, droppable);
    let live = live_values(function, &serves);
    function.body.each_region_mut(&mut |region| {
        region.slots.retain(|slot| live[slot.address.index()]);
        for block in &mut region.blocks {
            block.ops.retain(|op| serves(op).is_none_or(|value| live[value.index()]));
        }
    });
}

/// By value: whether optimisation must keep it.
pub fn needed_values(function: &Function) -> Vec<bool> {
    live_values(function, &purposes(function, Droppable::All))
}

/// The value that an operation is only there for: its result, or the slot that it writes.
fn purposes(function: &Function, droppable: Droppable) -> impl Fn(&Op) -> Option<Value> + use<> {
    let pointers = Pointers::of(function);
    let mut slots = vec![None; function.types.len()];
    function.body.each_region(&mut |region| {
        region.slots.iter().for_each(|slot| slots[slot.address.index()] = Some(slot.name))
    });
    move |op| {
        let slot = |address| pointers.local(address).filter(|local| slots[local.index()].is_some());
        let may_drop = |address| match droppable {
            Droppable::None => false,
            Droppable::OfTemporaries => {
                slot(address).is_some_and(|it| slots[it.index()] == Some(None))
            }
            Droppable::All => true,
        };
        match op.kind {
            OpKind::Store { address: to, access: Access::Plain, .. }
            | OpKind::Copy { to, .. }
            | OpKind::Fill { to, .. }
                if may_drop(to) =>
            {
                slot(to)
            }
            OpKind::Store { address, access: Access::Plain, .. } => {
                slot(address).filter(|slot| address == (*slot).into())
            }
            OpKind::Load { address, access: Access::Plain, .. } if may_drop(address) => op.result,
            _ => op.result.filter(|_| op.is_pure()),
        }
    }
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
