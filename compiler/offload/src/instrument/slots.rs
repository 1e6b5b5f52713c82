//! Sorts a function's slots into those that the checker watches in memory, and those that may go to registers.

use super::addresses::{self, Addresses};
use super::{Names, Usage};
use ompcc_ir::*;
use rustc_hash::FxHashMap;
use std::ops::Range;

/// Unused bytes on each side of a watched slot, so that a pointer which walks off it is still known as its own.
const MARGIN: u64 = 32;

pub struct Slots(FxHashMap<Value, Facts>);

#[derive(Default)]
struct Facts {
    size: u64,
    is_users: bool,
    is_watched: bool,
    /// Each with its block, in the order of the operations.
    writes: Vec<(Range<u64>, BlockId)>,
    /// The offset and type of each load that no one write is sure to come before.
    perhaps_unwritten: Vec<(u64, Type)>,
}

pub fn margin(slot: &Slot) -> u64 {
    MARGIN.max(slot.align.into())
}

impl Slots {
    pub fn of(function: &Function, addresses: &Addresses, names: &Names) -> Slots {
        let facts = |slot: &Slot| {
            let is_users = names.declares(slot);
            (slot.address, Facts { size: slot.size, is_users, ..Facts::default() })
        };
        let mut slots = Slots(function.body.slots.iter().map(facts).collect());
        let flow = Flow::of(&function.body);
        for id in Flow::order_of(&function.body) {
            for op in &function.body.blocks[id.index()].ops {
                slots.note_escapes(op, function, addresses);
                for (address, size, usage) in addresses::accesses(op, function) {
                    let Some(facts) = slots.containing(address, addresses) else { continue };
                    let loaded = addresses::loaded(op).map(|value| function.type_of(value));
                    let bytes = addresses.constant_offset(address).zip(size.as_int());
                    match bytes.map(|(start, size)| start..start.saturating_add(size as u64)) {
                        Some(bytes) if bytes.end <= facts.size => {
                            facts.note(bytes, usage, loaded, id, &flow)
                        }
                        _ => facts.is_watched = true,
                    }
                }
            }
        }
        slots
    }

    pub fn is_watched(&self, slot: Value) -> bool {
        self.0.get(&slot).is_some_and(|facts| facts.is_watched)
    }

    /// A slot that only sees accesses at constant places inside it.
    pub fn is_private(&self, value: Value) -> bool {
        self.0.get(&value).is_some_and(|facts| !facts.is_watched)
    }

    pub fn perhaps_unwritten(&self, slot: Value) -> &[(u64, Type)] {
        self.0
            .get(&slot)
            .filter(|facts| facts.is_users)
            .map_or(&[], |facts| &facts.perhaps_unwritten)
    }

    /// One of the user's variables is watched if its address goes anywhere but to an access.
    fn note_escapes(&mut self, op: &Op, function: &Function, addresses: &Addresses) {
        if matches!(op.kind, OpKind::Offset { .. } | OpKind::Member { .. }) {
            return;
        }
        let mut accessed: Vec<_> =
            addresses::accesses(op, function).into_iter().map(|access| access.0).collect();
        accessed.retain(|_| op.callee().is_none());
        op.each_operand(
            &mut |operand| match accessed.iter().position(|&address| address == operand) {
                Some(index) => _ = accessed.remove(index),
                None => self
                    .containing(operand, addresses)
                    .into_iter()
                    .for_each(|it| it.is_watched |= it.is_users),
            },
        );
    }

    fn containing(&mut self, address: Operand, addresses: &Addresses) -> Option<&mut Facts> {
        self.0.get_mut(&addresses.base(address).as_value()?)
    }
}

impl Facts {
    fn note(
        &mut self,
        bytes: Range<u64>,
        usage: Usage,
        loaded: Option<Type>,
        block: BlockId,
        flow: &Flow,
    ) {
        let covers = |(written, place): &(Range<u64>, BlockId)| {
            written.start <= bytes.start
                && bytes.end <= written.end
                && flow.dominates(*place, block)
        };
        if self.writes.iter().any(covers) {
            return;
        }
        match (usage, loaded) {
            (Usage::Write, _) => self.writes.push((bytes, block)),
            (Usage::Read, Some(ty))
                if ty.size() <= 8 && !self.perhaps_unwritten.contains(&(bytes.start, ty)) =>
            {
                self.perhaps_unwritten.push((bytes.start, ty));
            }
            (Usage::Read, _) => {}
        }
    }
}
