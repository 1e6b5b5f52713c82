//! How the addresses of one function are formed, and what its operations do with them.

use super::Usage;
use crate::runtime;
use ompcc_ir::*;
use ompcc_source::Symbol;
use rustc_hash::{FxHashMap, FxHashSet};

pub struct Addresses {
    /// The offsets and members, but for those that start an object of their own.
    steps: FxHashMap<Value, OpKind>,
    masked: FxHashSet<Operand>,
    team_indices: FxHashSet<Value>,
}

impl Addresses {
    pub fn of(function: &Function) -> Addresses {
        let (mut steps, mut masked) = (FxHashMap::default(), FxHashSet::default());
        let mut team_indices = FxHashSet::default();
        function.body.each_op(&mut |op| {
            team_indices
                .extend(op.result.filter(|_| runtime::is_call_of(op, runtime::TEAM_STORAGE_INDEX)));
        });
        function.body.each_op(&mut |op| match op.kind {
            OpKind::Offset { .. } | OpKind::Member { .. }
                if object_size(op, &team_indices).is_none() =>
            {
                steps.extend(op.result.map(|result| (result, op.kind.clone())));
            }
            OpKind::Binary(BinaryOp::And, word, Operand::Int(..)) => _ = masked.insert(word),
            _ => {}
        });
        Addresses { steps, masked, team_indices }
    }

    /// The size of the variable whose storage an operation gives, as those of globalization do.
    pub fn object_size(&self, op: &Op) -> Option<Operand> {
        object_size(op, &self.team_indices)
    }

    /// The pointer that an address was derived from.
    pub fn base(&self, address: Operand) -> Operand {
        self.chain(address).last().map_or(address, |(_, _, base)| base)
    }

    /// The address's distance from its base, if that is a constant.
    pub fn constant_offset(&self, address: Operand) -> Option<u64> {
        self.chain(address).try_fold(0u64, |total, (_, step, _)| match *step {
            OpKind::Offset { index, scale, .. } => {
                Some(total.wrapping_add(scale.wrapping_mul(index.as_int()? as u64)))
            }
            OpKind::Member { offset, .. } => Some(total.wrapping_add(offset)),
            _ => None,
        })
    }

    /// The address, size and name of each member array that the address indexes. One of a single
    /// element or none may stand for a longer one, and is left out.
    pub fn indexed_members(&self, address: Operand) -> Vec<(Operand, u64, Option<Symbol>)> {
        let pairs = self.chain(address).zip(self.chain(address).skip(1));
        let indexed = |((_, outer, _), (member, inner, _)): (Link, Link)| match (outer, inner) {
            (&OpKind::Offset { scale, .. }, &OpKind::Member { size, name, .. }) if size > scale => {
                Some((member, size, name))
            }
            _ => None,
        };
        pairs.filter_map(indexed).collect()
    }

    /// Setting a bit-field reads its neighbours too, which need not have values yet.
    pub fn is_bit_field_word(&self, loaded: Value, address: Operand) -> bool {
        self.masked.contains(&loaded.into())
            && self.chain(address).any(|link| matches!(link.1, OpKind::Member { .. }))
    }

    /// From the address itself towards its base.
    fn chain(&self, address: Operand) -> impl Iterator<Item = Link<'_>> {
        let link = |address: Operand| match self.steps.get(&address.as_value()?)? {
            step @ (OpKind::Offset { base, .. } | OpKind::Member { base, .. }) => {
                Some((address, step, *base))
            }
            _ => None,
        };
        std::iter::successors(link(address), move |previous| link(previous.2))
    }
}

/// An address, the operation that gives it, and that operation's base.
type Link<'a> = (Operand, &'a OpKind, Operand);

/// The address and size of each access that an operation makes.
pub fn accesses(op: &Op, function: &Function) -> Vec<(Operand, Operand, Usage)> {
    let size_of = |value: Operand| Operand::size(function.type_of(value).size());
    match op.kind {
        OpKind::Load { address, .. } => {
            Vec::from_iter(op.result.map(|it| (address, size_of(it.into()), Usage::Read)))
        }
        OpKind::Store { address, value, .. }
        | OpKind::AtomicUpdate { address, value, .. }
        | OpKind::CompareExchange { address, new: value, .. } => {
            vec![(address, size_of(value), Usage::Write)]
        }
        OpKind::Copy { to, from, size, .. } => {
            vec![(from, size, Usage::Read), (to, size, Usage::Write)]
        }
        OpKind::Fill { to, size, .. } => vec![(to, size, Usage::Write)],
        OpKind::Call { callee: Operand::Symbol(name), ref arguments } => {
            library_accesses(name.as_str(), arguments, function)
        }
        _ => vec![],
    }
}

/// The library has no marks, so a call stands for what it is sure to touch.
fn library_accesses(
    name: &str,
    arguments: &[Operand],
    function: &Function,
) -> Vec<(Operand, Operand, Usage)> {
    let &[to, from, size] = arguments else { return vec![] };
    match (name, [to, from, size].map(|argument| function.type_of(argument))) {
        ("memcpy" | "memmove" | "mempcpy", [Type::Pointer, Type::Pointer, Type::I64]) => {
            vec![(from, size, Usage::Read), (to, size, Usage::Write)]
        }
        ("memset" | "strncpy", [Type::Pointer, _, Type::I64]) => vec![(to, size, Usage::Write)],
        _ => vec![],
    }
}

/// What an operation loads, as opposed to the bytes that it only moves.
pub fn loaded(op: &Op) -> Option<Value> {
    op.result.filter(|_| matches!(op.kind, OpKind::Load { .. }))
}

fn object_size(op: &Op, team_indices: &FxHashSet<Value>) -> Option<Operand> {
    match &op.kind {
        OpKind::Call { arguments, .. } if runtime::is_call_of(op, runtime::ALLOC_SHARED) => {
            arguments.first().copied()
        }
        OpKind::Offset { base: Operand::Symbol(_), index: Operand::Value(index), scale }
            if team_indices.contains(index) =>
        {
            Some(Operand::size(*scale))
        }
        _ => None,
    }
}
