//! Gives each member of a struct in a slot a slot of its own, which the other clean-ups can then
//! treat as a variable. That takes the runtime's thread state and the reduce lists out of a kernel.

use ompcc_ir::*;
use ompcc_source::Symbol;
use rustc_hash::{FxHashMap, FxHashSet};
use std::collections::BTreeMap;

/// For a function with no constructs left.
pub fn split_slots(function: &mut Function) {
    let members = Members::of(function);
    let mut parts = FxHashMap::default();
    for slot in function.body.slots.clone() {
        for (offset, (ty, name)) in members.separable(slot.address).into_iter().flatten() {
            let address = function.new_value(Type::Pointer);
            let (size, align) = (ty.size(), ty.size() as u32);
            function.body.slots.push(Slot { address, size, align, name: *name, ..slot });
            parts.insert((slot.address, *offset), address);
        }
    }
    function.body.each_op_mut(&mut |op| {
        if let OpKind::Load { address, align, .. } | OpKind::Store { address, align, .. } =
            &mut op.kind
            && let Some(place) = members.place(*address)
            && let Some(part) = parts.get(&place)
        {
            *address = (*part).into();
            *align = members.accesses[&place.0][&place.1].0.size() as u32;
        }
    });
}

type Parts = BTreeMap<u64, (Type, Option<Symbol>)>;

/// What it is a member of, its offset and its name.
type Member = (Operand, u64, Option<Symbol>);

/// An element at a constant index counts too.
fn as_member(kind: &OpKind) -> Option<Member> {
    match *kind {
        OpKind::Member { base, offset, name, .. } => Some((base, offset, name)),
        OpKind::Offset { base, index: Operand::Int(_, index), scale } => {
            let offset = u64::try_from(index).ok()?.checked_mul(scale)?;
            Some((base, u32::try_from(offset).ok()?.into(), None))
        }
        _ => None,
    }
}

#[derive(Default)]
struct Members {
    /// By address.
    parents: FxHashMap<Value, Member>,
    /// By base, then by offset.
    accesses: FxHashMap<Value, Parts>,
    /// The bases that are used in any other way than by plain accesses of one type at each offset.
    entangled: FxHashSet<Value>,
}

impl Members {
    fn of(function: &Function) -> Members {
        let mut members = Members::default();
        function.body.each_op(&mut |op| {
            members.parents.extend(op.result.zip(as_member(&op.kind)));
        });
        function.body.each_op(&mut |op| match (&op.kind, op.result) {
            (kind, _) if as_member(kind).is_some() => {}
            (OpKind::Load { address, access: Access::Plain, .. }, Some(result)) => {
                members.access(*address, function.type_of(result))
            }
            (OpKind::Store { address, value, access: Access::Plain, .. }, _) => {
                members.access(*address, function.type_of(*value));
                members.entangle(*value);
            }
            _ => op.each_operand(&mut |operand| members.entangle(operand)),
        });
        let exits = function.body.blocks.iter().filter_map(|block| block.exit.operand());
        exits.for_each(|operand| members.entangle(operand));
        members
    }

    /// The base of `address`, and its offset from that.
    fn place(&self, address: Operand) -> Option<(Value, u64)> {
        let value = address.as_value()?;
        let Some((parent, offset, _)) = self.parents.get(&value) else { return Some((value, 0)) };
        self.place(*parent).map(|(base, start)| (base, start + offset))
    }

    fn access(&mut self, address: Operand, ty: Type) {
        let Some((base, offset)) = self.place(address) else { return };
        let name = address.as_value().and_then(|value| self.parents.get(&value)?.2);
        if self.accesses.entry(base).or_default().entry(offset).or_insert((ty, name)).0 != ty {
            self.entangled.insert(base);
        }
    }

    fn entangle(&mut self, operand: Operand) {
        self.entangled.extend(self.place(operand).map(|(base, _)| base));
    }

    fn separable(&self, base: Value) -> Option<&Parts> {
        let parts = self.accesses.get(&base).filter(|_| !self.entangled.contains(&base))?;
        let ends = parts.iter().map(|(offset, (ty, _))| offset + ty.size());
        let are_apart = ends.zip(parts.keys().skip(1)).all(|(end, next)| end <= *next);
        (are_apart && parts.keys().any(|offset| *offset > 0)).then_some(parts)
    }
}
