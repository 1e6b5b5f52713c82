//! Turns the updates of a reduced array into atomics, so that threads can share one copy.

use crate::analysis::{Definitions, Pointers};
use ompcc_ir::*;
use rustc_hash::{FxHashMap, FxHashSet};

/// An array this short does better in registers, unless data chooses the element.
const LONGEST_IN_REGISTERS: i64 = 16;

/// The atomic that does what the reduction's operator does.
pub fn atomic_op(builtin: BuiltinReduction) -> Option<AtomicOp> {
    match builtin.op {
        _ if matches!(builtin.ty, Type::I128 | Type::F16) => None,
        ReductionOp::Add => Some(AtomicOp::Add),
        _ if builtin.ty.is_float() => None,
        ReductionOp::BitAnd => Some(AtomicOp::And),
        ReductionOp::BitOr => Some(AtomicOp::Or),
        ReductionOp::BitXor => Some(AtomicOp::Xor),
        ReductionOp::Min
        | ReductionOp::Max
        | ReductionOp::Multiply
        | ReductionOp::LogicalAnd
        | ReductionOp::LogicalOr => None,
    }
}

/// Converts `body` if that pays, and every use of the private copy is an update with the clause's operator.
pub fn convert_updates(
    builder: &mut Builder,
    body: &mut Region,
    item: &ReductionItem,
    scope: Scope,
) -> bool {
    let Some((builtin, op)) = item.builtin.and_then(|builtin| Some((builtin, atomic_op(builtin)?)))
    else {
        return false;
    };
    if item.length.as_int() == Some(1) {
        return false;
    }
    let pointers = Pointers::in_body(&builder.function, body).with_local(item.private);
    let mut uses = FxHashMap::default();
    body.each_operand(&mut |operand| *uses.entry(operand).or_default() += 1);
    let finder = Finder {
        function: &builder.function,
        definitions: Definitions::of(body),
        pointers: &pointers,
        uses,
        item,
        ty: builtin.ty,
        op,
    };
    let Some(updates) = finder.all_updates(body) else { return false };
    let atomic = Atomic { order: Order::Relaxed, scope };
    let is_private = |address| pointers.local(address) == Some(item.private);
    *body = builder.rebuild_all(std::mem::take(body), &mut |builder, op| {
        updates.rewrite(builder, op, builtin.ty, atomic, &is_private)
    });
    true
}

#[derive(Default)]
struct Updates {
    /// By the value that is stored: the atomic and its operand.
    amounts: FxHashMap<Operand, (AtomicOp, Operand)>,
    /// The loads and the arithmetic that the atomics do instead.
    replaced: FxHashSet<Value>,
}

impl Updates {
    fn rewrite(
        &self,
        builder: &mut Builder,
        mut op: Op,
        ty: Type,
        atomic: Atomic,
        is_private: &dyn Fn(Operand) -> bool,
    ) {
        match &mut op.kind {
            OpKind::Store { address, value, .. } if is_private(*address) => {
                let (op, amount) = self.amounts[value];
                let narrowing = if ty.is_float() { Cast::Float } else { Cast::Truncate };
                let value = builder.cast(narrowing, amount, ty);
                builder.value(ty, OpKind::AtomicUpdate { op, address: *address, value, atomic });
            }
            OpKind::AtomicUpdate { address, atomic: old, .. } if is_private(*address) => {
                *old = atomic;
                builder.push(op);
            }
            _ if op.result.is_some_and(|result| self.replaced.contains(&result)) => {}
            _ => builder.push(op),
        }
    }
}

struct Finder<'a> {
    function: &'a Function,
    definitions: Definitions<'a>,
    pointers: &'a Pointers,
    uses: FxHashMap<Operand, u32>,
    item: &'a ReductionItem,
    ty: Type,
    op: AtomicOp,
}

impl Finder<'_> {
    fn is_private(&self, operand: Operand) -> bool {
        self.pointers.local(operand) == Some(self.item.private)
    }

    fn all_updates(&self, body: &Region) -> Option<Updates> {
        let (mut updates, mut loads) = (Updates::default(), vec![]);
        let mut only_updates = true;
        let mut pays = self.item.length.as_int().is_none_or(|length| length > LONGEST_IN_REGISTERS);
        body.each_op(&mut |op| match op.kind {
            OpKind::Offset { base, index, .. } => {
                pays |= self.is_private(base) && self.comes_from_data(index, 8)
            }
            OpKind::Member { .. } => {}
            OpKind::Load { address, .. } if self.is_private(address) => loads.extend(op.result),
            OpKind::Store { address, value, access: Access::Plain, .. }
                if self.is_private(address) =>
            {
                only_updates &= self.add_update(address, value, &mut updates).is_some();
                // A value loaded before this store, and stored after it, might undo it.
                only_updates &= loads.drain(..).all(|load| updates.replaced.contains(&load));
            }
            // An inner reduction into this copy has been converted already.
            OpKind::AtomicUpdate { op: atomic, address, value, .. } if self.is_private(address) => {
                let is_unused =
                    op.result.is_none_or(|result| !self.uses.contains_key(&result.into()));
                only_updates &= is_unused
                    && self.is_own_operator(atomic)
                    && self.function.type_of(value) == self.ty;
                pays = true;
            }
            _ => op.each_operand(&mut |operand| only_updates &= !self.is_private(operand)),
        });
        body.each_region(&mut |region| only_updates &= self.stores_once_for_each_load(region));
        (pays && only_updates && loads.is_empty()).then_some(updates)
    }

    /// A store that a loop repeats, with no new load, adds its amount only once.
    fn stores_once_for_each_load(&self, region: &Region) -> bool {
        let (flow, mut is_open) = (Flow::of(region), false);
        for &id in &flow.order {
            if is_open && flow.predecessors[id.index()].iter().any(|&it| flow.precedes(id, it)) {
                return false;
            }
            for op in &region.blocks[id.index()].ops {
                match op.kind {
                    OpKind::Load { address, .. } if self.is_private(address) => is_open = true,
                    OpKind::Store { address, .. } if self.is_private(address) => is_open = false,
                    OpKind::Construct(..) if is_open => return false,
                    _ => {}
                }
            }
        }
        true
    }

    fn is_own_operator(&self, op: AtomicOp) -> bool {
        op == self.op || (op, self.op) == (AtomicOp::Subtract, AtomicOp::Add)
    }

    fn comes_from_data(&self, index: Operand, depth: u32) -> bool {
        let Some(op) = self.definitions.get(index) else { return false };
        let mut found = false;
        match op.kind {
            OpKind::Load { address, .. } => found = self.pointers.local(address).is_none(),
            OpKind::Call { .. } | OpKind::Cast(Cast::FloatToSigned | Cast::FloatToUnsigned, _) => {
                found = true
            }
            _ => op.each_operand(&mut |operand| {
                found |= depth > 0 && self.comes_from_data(operand, depth - 1)
            }),
        }
        found
    }

    /// Matches `*address = (T)((wider)*address op amount)`.
    fn add_update(&self, address: Operand, stored: Operand, updates: &mut Updates) -> Option<()> {
        let (mut chain, arithmetic) = self.through_casts(stored)?;
        let OpKind::Binary(binary, left, right) = arithmetic.kind else { return None };
        let op = match binary {
            BinaryOp::Add => AtomicOp::Add,
            BinaryOp::Subtract => AtomicOp::Subtract,
            BinaryOp::And => AtomicOp::And,
            BinaryOp::Or => AtomicOp::Or,
            BinaryOp::Xor => AtomicOp::Xor,
            _ => return None,
        };
        let orders = [(left, right), (right, left)].into_iter().take(if op == AtomicOp::Subtract {
            1
        } else {
            2
        });
        let is_old_value = |load: &Op| matches!(load.kind, OpKind::Load { address: at, access: Access::Plain, .. } if at == address);
        let found = orders
            .filter_map(|(old, amount)| Some((self.through_casts(old)?, amount)))
            .find(|((_, load), _)| is_old_value(load));
        let ((loaded, load), amount) = found?;
        let keeps_type = self.function.type_of(stored) == self.ty
            && self.function.type_of(load.result?) == self.ty;
        chain.extend(loaded);
        let never_narrower =
            chain.iter().all(|value| self.function.type_of(*value).size() >= self.ty.size());
        updates.replaced.extend(chain);
        updates.amounts.insert(stored, (op, amount));
        (keeps_type && never_narrower && self.is_own_operator(op)).then_some(())
    }

    /// The operation behind any changes of width, and the values on the way, if each has no other use.
    fn through_casts(&self, mut operand: Operand) -> Option<(Vec<Value>, &Op)> {
        let mut chain = vec![];
        loop {
            let op =
                self.definitions.get(operand).filter(|_| self.uses.get(&operand) == Some(&1))?;
            chain.extend(op.result);
            match op.kind {
                OpKind::Cast(
                    Cast::Truncate | Cast::SignExtend | Cast::ZeroExtend | Cast::Float,
                    from,
                ) => operand = from,
                _ => return Some((chain, op)),
            }
        }
    }
}
