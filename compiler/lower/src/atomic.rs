//! Atomic accesses, for `_Atomic` objects, the builtins and `omp atomic` alike.
//!
//! An object of up to eight bytes is handled as an integer of its size. An update that the
//! hardware lacks becomes a loop around a compare-and-exchange.

use crate::codes;
use crate::context::{Lowering, Rvalue, placeholder};
use crate::place::Place;
use crate::types::{Shape, integer_type, is_supported, memory_type, shape};
use ompcc_ir::{
    self as ir, Access, Atomic, AtomicOp, BinaryOp, Comparison, OpKind, Operand, Order, Scope,
};
use ompcc_sema::hir::{self, AtomicOperation, BinaryOperator, MemoryOrder, MemoryScope};
use ompcc_sema::types::Type;

/// How an `_Atomic` object is accessed.
pub(crate) const SEQUENTIAL: Atomic = Atomic { order: Order::Sequential, scope: Scope::System };

/// An object's value before and after an update.
pub(crate) struct Change {
    pub old: Rvalue,
    pub new: Rvalue,
}

impl Place {
    /// Whether the hardware can access it atomically.
    pub(crate) fn is_lock_free(&self) -> bool {
        let fits = |size: u64| matches!(size, 1 | 2 | 4 | 8) && size <= self.align.into();
        self.bits.is_none() && is_supported(&self.ty) && self.ty.fixed_size().is_some_and(fits)
    }
}

impl Lowering<'_> {
    pub(crate) fn atomic_load(&mut self, place: &Place, atomic: Atomic) -> Rvalue {
        let Some(word) = self.atomic_word(place) else { return placeholder(&place.ty) };
        let order = match atomic.order {
            Order::Release => Order::Relaxed,
            Order::AcquireRelease => Order::Acquire,
            order @ (Order::Relaxed | Order::Acquire | Order::Sequential) => order,
        };
        let bits = self.load_word(place, word, Atomic { order, ..atomic });
        self.unpack(bits, &place.ty)
    }

    pub(crate) fn atomic_store(&mut self, place: &Place, value: Rvalue, atomic: Atomic) {
        let Some(word) = self.atomic_word(place) else { return };
        let order = match atomic.order {
            Order::Acquire => Order::Relaxed,
            Order::AcquireRelease => Order::Release,
            order @ (Order::Relaxed | Order::Release | Order::Sequential) => order,
        };
        let (value, access) =
            (self.pack(value, &place.ty, word), Access::Atomic(Atomic { order, ..atomic }));
        self.builder.effect(OpKind::Store {
            address: place.address,
            value,
            align: place.align,
            access,
        });
    }

    /// Gives the old value.
    pub(crate) fn atomic_exchange(
        &mut self,
        place: &Place,
        value: Rvalue,
        atomic: Atomic,
    ) -> Rvalue {
        let Some(word) = self.atomic_word(place) else { return placeholder(&place.ty) };
        let value = self.pack(value, &place.ty, word);
        let old = self.atomic_update(AtomicOp::Exchange, place.address, value, atomic);
        self.unpack(old, &place.ty)
    }

    /// `place operator= operand`, computed in `computation`, which is the operand's type.
    pub(crate) fn atomic_operate(
        &mut self,
        place: &Place,
        operator: BinaryOperator,
        operand: Rvalue,
        computation: &Type,
        atomic: Atomic,
    ) -> Change {
        let updated = |lowering: &mut Self, old| {
            lowering.updated(old, &place.ty, operator, operand.clone(), computation)
        };
        let Some(op) = hardware_op(operator, place, computation) else {
            return self.atomic_modify(place, atomic, updated);
        };
        let value = self.convert(operand.clone(), computation, &place.ty).scalar();
        let old = Rvalue::Scalar(self.atomic_update(op, place.address, value, atomic));
        // Signed atomic arithmetic wraps (C17 7.17.7.5).
        let wrapping = std::mem::replace(&mut self.options.wrapping_overflow, true);
        let new = updated(self, old.clone());
        self.options.wrapping_overflow = wrapping;
        Change { old, new }
    }

    /// Replaces the value by `change` of it. That code may run many times.
    pub(crate) fn atomic_modify(
        &mut self,
        place: &Place,
        atomic: Atomic,
        change: impl FnOnce(&mut Self, Rvalue) -> Rvalue,
    ) -> Change {
        let Some(word) = self.atomic_word(place) else {
            return Change { old: placeholder(&place.ty), new: placeholder(&place.ty) };
        };
        let latest = self.builder.temporary(word);
        let first = self.load_word(place, word, Atomic { order: Order::Relaxed, ..atomic });
        self.builder.store(latest, first);
        let (attempt, after) = (self.builder.new_block(), self.builder.new_block());
        self.builder.continue_in(attempt);

        let expected = self.builder.load(word, latest);
        let old = self.unpack(expected, &place.ty);
        let new = change(self, old.clone());
        let desired = self.pack(new.clone(), &place.ty, word);
        let found = self.compare_exchange(place.address, expected, desired, atomic);
        self.builder.store(latest, found);
        let succeeded = self.test(Comparison::Equal, found, expected);
        self.branch_on(succeeded, after, attempt);
        self.builder.switch_to(after);
        Change { old, new }
    }

    pub(crate) fn atomic_builtin(&mut self, builtin: &hir::Atomic) -> Rvalue {
        let atomic = Atomic { order: order(builtin.order), scope: scope(builtin.scope) };
        let Some((pointer, values)) = builtin.operands.split_first() else {
            if atomic.order != Order::Relaxed {
                self.builder.effect(OpKind::Fence(atomic));
            }
            return Rvalue::Void;
        };
        let ty = pointer.ty.pointee().expect("an atomic builtin takes a pointer").unqualified();
        let place = Place::new(self.scalar(pointer), &ty);
        let values: Vec<_> = values.iter().map(|value| self.value(value)).collect();
        match (builtin.operation, &values[..]) {
            (_, []) => self.atomic_load(&place, atomic),
            (AtomicOperation::Store, [value]) => {
                self.atomic_store(&place, value.clone(), atomic);
                Rvalue::Void
            }
            (operation, [value]) => self.fetch_and(operation, &place, value.clone(), atomic),
            (_, [expected, desired, ..]) => {
                let [expected, desired] =
                    [expected, desired].map(|it| self.stored_form(it.scalar()));
                let old = self.compare_exchange(place.address, expected, desired, atomic);
                self.value_form(old, &ty)
            }
        }
    }

    /// The builtins that take one value and give the old one.
    fn fetch_and(
        &mut self,
        operation: AtomicOperation,
        place: &Place,
        value: Rvalue,
        atomic: Atomic,
    ) -> Rvalue {
        let operator = match operation {
            AtomicOperation::Add => BinaryOperator::Add,
            AtomicOperation::Subtract => BinaryOperator::Subtract,
            AtomicOperation::And => BinaryOperator::And,
            AtomicOperation::Or => BinaryOperator::Or,
            AtomicOperation::Xor => BinaryOperator::Xor,
            AtomicOperation::Nand => return self.fetch_nand(place, value.scalar(), atomic),
            AtomicOperation::Min | AtomicOperation::Max => {
                return self.fetch_extreme(
                    operation == AtomicOperation::Min,
                    place,
                    value.scalar(),
                    atomic,
                );
            }
            _ => return self.atomic_exchange(place, value, atomic),
        };
        self.atomic_operate(place, operator, value, &place.ty, atomic).old
    }

    fn fetch_nand(&mut self, place: &Place, value: Operand, atomic: Atomic) -> Rvalue {
        let nand = |lowering: &mut Self, old: Rvalue| {
            let both = Rvalue::Scalar(lowering.binary(BinaryOp::And, old.scalar(), value));
            lowering.unary(hir::UnaryOperator::Not, both, &place.ty)
        };
        self.atomic_modify(place, atomic, nand).old
    }

    pub(crate) fn fetch_extreme(
        &mut self,
        is_least: bool,
        place: &Place,
        value: Operand,
        atomic: Atomic,
    ) -> Rvalue {
        let ty = self.builder.type_of(value);
        if ty.is_float() {
            let intrinsic = if is_least { ir::Intrinsic::Fmin } else { ir::Intrinsic::Fmax };
            let extreme = |it: &mut Self, old: Rvalue| {
                Rvalue::Scalar(it.builder.intrinsic(ty, intrinsic, &[old.scalar(), value]))
            };
            return self.atomic_modify(place, atomic, extreme).old;
        }
        let op = match (is_least, place.ty.is_signed()) {
            (true, true) => AtomicOp::Min,
            (true, false) => AtomicOp::MinUnsigned,
            (false, true) => AtomicOp::Max,
            (false, false) => AtomicOp::MaxUnsigned,
        };
        let value = self.stored_form(value);
        let old = self.atomic_update(op, place.address, value, atomic);
        self.value_form(old, &place.ty)
    }

    fn atomic_update(
        &mut self,
        op: AtomicOp,
        address: Operand,
        value: Operand,
        atomic: Atomic,
    ) -> Operand {
        self.builder
            .value(self.builder.type_of(value), OpKind::AtomicUpdate { op, address, value, atomic })
    }

    pub(crate) fn compare_exchange(
        &mut self,
        address: Operand,
        expected: Operand,
        new: Operand,
        atomic: Atomic,
    ) -> Operand {
        self.builder.value(
            self.builder.type_of(new),
            OpKind::CompareExchange { address, expected, new, atomic },
        )
    }

    fn load_word(&mut self, place: &Place, word: ir::Type, atomic: Atomic) -> Operand {
        self.builder.value(
            word,
            OpKind::Load {
                address: place.address,
                align: place.align,
                access: Access::Atomic(atomic),
            },
        )
    }

    /// The integer type of the object's size, or else a refusal.
    fn atomic_word(&mut self, place: &Place) -> Option<ir::Type> {
        if place.is_lock_free() {
            return place.ty.fixed_size().map(integer_type);
        }
        let message =
            format!("the device cannot access this '{}' atomically", place.ty.unqualified());
        let refusal = codes::UNSUPPORTED_ATOMIC.at(self.builder.span, message);
        let refusal =
            refusal.note("an atomic object has 1, 2, 4 or 8 bytes, and is aligned to its size");
        self.refuse(refusal.help("guard a plain object with '#pragma omp critical'"));
        None
    }

    fn pack(&mut self, value: Rvalue, ty: &Type, word: ir::Type) -> Operand {
        if let Rvalue::Scalar(scalar) = value {
            let stored = self.stored_form(scalar);
            return self.reinterpret(stored, word);
        }
        let slot = self.builder.temporary(word);
        self.store(&Place::new(slot, &ty.unqualified()), value);
        self.builder.load(word, slot)
    }

    fn unpack(&mut self, bits: Operand, ty: &Type) -> Rvalue {
        if let Shape::Scalar(held) = shape(ty) {
            let stored = self.reinterpret(bits, held);
            return self.value_form(stored, ty);
        }
        let slot = self.builder.temporary(self.builder.type_of(bits));
        self.builder.store(slot, bits);
        self.load(&Place::new(slot, &ty.unqualified()))
    }
}

/// The operation that does the update by itself. The low bits of an integer result depend only
/// on the low bits of the operands, so those may be computed in a wider type.
fn hardware_op(operator: BinaryOperator, place: &Place, computation: &Type) -> Option<AtomicOp> {
    let ty = &place.ty;
    let is_integer = ty.is_integer() && !ty.is_bool() && computation.is_integer();
    let is_float =
        ty.as_float().is_some() && ty.kind == computation.kind && memory_type(ty) != ir::Type::F16;
    match operator {
        _ if !place.is_lock_free() || !(is_integer || is_float) => None,
        BinaryOperator::Add => Some(AtomicOp::Add),
        BinaryOperator::Subtract => Some(AtomicOp::Subtract),
        BinaryOperator::And => Some(AtomicOp::And),
        BinaryOperator::Or => Some(AtomicOp::Or),
        BinaryOperator::Xor => Some(AtomicOp::Xor),
        BinaryOperator::Multiply
        | BinaryOperator::Divide
        | BinaryOperator::Remainder
        | BinaryOperator::ShiftLeft
        | BinaryOperator::ShiftRight => None,
    }
}

pub(crate) fn order(order: MemoryOrder) -> Order {
    match order {
        MemoryOrder::Relaxed => Order::Relaxed,
        MemoryOrder::Acquire => Order::Acquire,
        MemoryOrder::Release => Order::Release,
        MemoryOrder::AcquireRelease => Order::AcquireRelease,
        MemoryOrder::SequentiallyConsistent => Order::Sequential,
    }
}

pub(crate) fn scope(scope: MemoryScope) -> Scope {
    match scope {
        MemoryScope::System => Scope::System,
        MemoryScope::Device => Scope::Device,
        MemoryScope::Block => Scope::Block,
        MemoryScope::Warp | MemoryScope::Thread => Scope::Warp,
    }
}
