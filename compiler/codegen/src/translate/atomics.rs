//! Atomic operations and fences.
//!
//! LLVM's PTX back end drops the order of an `atomicrmw`, so updates are relaxed and have fences
//! around them. That holds for AMD too, whose IR the simulator runs as PTX.

use super::{function::Body, ops::opcode};
use crate::{Result, llvm::Value, target::Update};
use inkwell::{
    AtomicOrdering, AtomicRMWBinOp,
    values::{InstructionOpcode, InstructionValue, PointerValue},
};
use ompcc_ir::{
    Access, Atomic, AtomicOp, BinaryOp, Cast, Comparison, Latitude, Operand, Order, Scope, Type,
};

/// Adding a float this large gives the same sum whether or not subnormals count as zero: they are
/// below half its last place, and so is nothing that cancellation can leave.
const DWARFS_SUBNORMALS: f64 = 1e-30;

/// The narrowest value that the hardware updates in one instruction, in bytes.
const WORD: u64 = 4;

impl<'ctx> Body<'_, 'ctx> {
    pub fn fence(&self, atomic: Atomic) {
        if atomic.order != Order::Relaxed {
            self.emitter.fence(ordering(atomic.order), self.unit.target.scope(atomic.scope));
        }
    }

    /// Of an order, a load takes only the half that acquires, and a store the half that releases.
    pub fn make_atomic(&self, access: InstructionValue<'ctx>, atomic: Atomic) -> Result<()> {
        let order = match (access.get_opcode() == InstructionOpcode::Load, atomic.order) {
            (true, Order::Release) | (false, Order::Acquire) => Order::Relaxed,
            (true, Order::AcquireRelease) => Order::Acquire,
            (false, Order::AcquireRelease) => Order::Release,
            (_, order) => order,
        };
        access.set_atomic_ordering(ordering(order))?;
        self.emitter.set_scope(access, self.unit.target.scope(atomic.scope));
        Ok(())
    }

    pub fn atomic_update(
        &self,
        op: AtomicOp,
        address: Operand,
        value: Operand,
        atomic: Atomic,
        latitude: Latitude,
    ) -> Result<Value<'ctx>> {
        let (ty, scope) = (self.source.type_of(value), atomic.scope);
        let (op, value) = match (op, self.value(value)?) {
            (AtomicOp::Subtract, value) => (AtomicOp::Add, self.negate(value)?),
            other => other,
        };
        let update = Update { op, address: self.pointer(address)?, value, ty, scope };
        self.atomically(address, ty, atomic, &|old| self.updated(&update, old), &|| {
            let may_flush = (op, ty) == (AtomicOp::Add, Type::F32)
                && latitude != Latitude::Fast
                && self.unit.target.atomic_add_flushes();
            if may_flush {
                self.add_keeping_subnormals(&update)
            } else {
                self.relaxed_update(&update)
            }
        })
    }

    pub fn compare_exchange(
        &self,
        address: Operand,
        values: [Operand; 2],
        atomic: Atomic,
    ) -> Result<Value<'ctx>> {
        let (expected, new) = (self.value(values[0])?, self.value(values[1])?);
        let changed = |old| self.select(Comparison::Equal, [old, expected], [new, old]);
        let exchange =
            || self.relaxed_exchange(self.pointer(address)?, expected, new, atomic.scope);
        self.atomically(address, self.source.type_of(values[0]), atomic, &changed, &exchange)
    }

    /// Runs `relaxed` between the fences that `atomic` calls for. The hardware has no atomics for
    /// the stack, which no other thread can reach, so there `changed` gives the new value.
    fn atomically(
        &self,
        address: Operand,
        ty: Type,
        atomic: Atomic,
        changed: &dyn Fn(Value<'ctx>) -> Result<Value<'ctx>>,
        relaxed: &dyn Fn() -> Result<Value<'ctx>>,
    ) -> Result<Value<'ctx>> {
        let (before, after) = match atomic.order {
            Order::Relaxed => (Order::Relaxed, Order::Relaxed),
            Order::Acquire => (Order::Relaxed, Order::Acquire),
            Order::Release => (Order::Release, Order::Relaxed),
            Order::AcquireRelease => (Order::Release, Order::Acquire),
            Order::Sequential => (Order::Sequential, Order::Acquire),
        };
        let pointer = self.value(address)?;
        let plain = || {
            let old = self.load(ty, pointer, ty.size() as u32, Access::Plain)?;
            self.emitter.builder.build_store(pointer.into_pointer_value(), changed(old)?)?;
            Ok(old)
        };
        self.fence(Atomic { order: before, ..atomic });
        let old = if pointer.into_pointer_value().is_const() {
            relaxed()?
        } else {
            let on_stack =
                self.emitter.call(self.unit.target.is_on_stack(), Type::Bool, &[pointer])?;
            self.emitter.choose(
                on_stack.into_int_value(),
                ("private", &plain),
                ("atomic", relaxed),
            )?
        };
        self.fence(Atomic { order: after, ..atomic });
        Ok(old)
    }

    fn add_keeping_subnormals(&self, update: &Update<'ctx>) -> Result<Value<'ctx>> {
        let size = self.emitter.call("llvm.fabs.f32", Type::F32, &[update.value])?;
        let limit = self.emitter.float(Type::F32, DWARFS_SUBNORMALS);
        let is_tiny = self.compare(Comparison::Less, size, limit)?.into_int_value();
        let (exactly, quickly) = (|| self.update_in_loop(update), || self.relaxed_update(update));
        self.emitter.choose(is_tiny, ("tiny", &exactly), ("normal", &quickly))
    }

    fn relaxed_update(&self, update: &Update<'ctx>) -> Result<Value<'ctx>> {
        if update.ty.size() < WORD {
            return self.update_in_loop(update);
        }
        let op = match update.op {
            AtomicOp::Exchange => AtomicRMWBinOp::Xchg,
            AtomicOp::Add | AtomicOp::Subtract if update.ty.is_float() => AtomicRMWBinOp::FAdd,
            AtomicOp::Add | AtomicOp::Subtract => AtomicRMWBinOp::Add,
            AtomicOp::And => AtomicRMWBinOp::And,
            AtomicOp::Or => AtomicRMWBinOp::Or,
            AtomicOp::Xor => AtomicRMWBinOp::Xor,
            AtomicOp::Min => AtomicRMWBinOp::Min,
            AtomicOp::Max => AtomicRMWBinOp::Max,
            AtomicOp::MinUnsigned => AtomicRMWBinOp::UMin,
            AtomicOp::MaxUnsigned => AtomicRMWBinOp::UMax,
        };
        let (target, emitter) = (self.unit.target, self.emitter);
        target.scoped_update(emitter, update).unwrap_or_else(|| {
            Ok(emitter.atomic_update(op, update.address, update.value, target.scope(update.scope)))
        })
    }

    /// Compares and exchanges until no other thread has come between. An update that changes
    /// nothing, such as adding zero, writes nothing and so never retries.
    fn update_in_loop(&self, update: &Update<'ctx>) -> Result<Value<'ctx>> {
        let Update { address, ty, scope, .. } = *update;
        let (emitter, builder) = (self.emitter, &self.emitter.builder);
        let bits = Type::integer_of_size(ty.size()).expect("an atomic value is a scalar");
        let relaxed = Access::Atomic(Atomic { order: Order::Relaxed, scope });
        let first = self.load(bits, address.into(), ty.size() as u32, relaxed)?;
        let start = emitter.current_block();
        let [done, exchange, retry] =
            ["updated", "exchange", "retry"].map(|it| emitter.new_block(it));
        let leave_if_equal = |a, b, otherwise| -> Result<_> {
            let equal = self.compare(Comparison::Equal, a, b)?.into_int_value();
            Ok(builder.build_conditional_branch(equal, done, otherwise)?)
        };
        builder.build_unconditional_branch(retry)?;
        builder.position_at_end(retry);
        let seen = builder.build_phi(emitter.ty(bits), "")?;
        let old = self.cast(Cast::Bits, seen.as_basic_value(), bits, ty)?;
        let new = self.cast(Cast::Bits, self.updated(update, old)?, ty, bits)?;
        leave_if_equal(new, seen.as_basic_value(), exchange)?;
        builder.position_at_end(exchange);
        let found = self.relaxed_exchange(address, seen.as_basic_value(), new, scope)?;
        leave_if_equal(found, seen.as_basic_value(), retry)?;
        seen.add_incoming(&[(&first, start), (&found, exchange)]);
        builder.position_at_end(done);
        Ok(old)
    }

    fn relaxed_exchange(
        &self,
        address: PointerValue<'ctx>,
        expected: Value<'ctx>,
        new: Value<'ctx>,
        scope: Scope,
    ) -> Result<Value<'ctx>> {
        let (builder, relaxed) = (&self.emitter.builder, AtomicOrdering::Monotonic);
        let outcome = builder.build_cmpxchg(address, expected, new, relaxed, relaxed)?;
        self.emitter.set_scope(outcome, self.unit.target.scope(scope));
        Ok(builder.build_extract_value(outcome, 0, "")?)
    }

    /// What `update` leaves in a place that held `old`.
    fn updated(&self, update: &Update<'ctx>, old: Value<'ctx>) -> Result<Value<'ctx>> {
        let value = update.value;
        let binary =
            |op| Ok(self.emitter.builder.build_binop(opcode(op, update.ty), old, value, "")?);
        match update.op {
            AtomicOp::Exchange => Ok(value),
            AtomicOp::Add => binary(BinaryOp::Add),
            AtomicOp::Subtract => binary(BinaryOp::Subtract),
            AtomicOp::And => binary(BinaryOp::And),
            AtomicOp::Or => binary(BinaryOp::Or),
            AtomicOp::Xor => binary(BinaryOp::Xor),
            AtomicOp::Min => self.select(Comparison::Less, [value, old], [value, old]),
            AtomicOp::Max => self.select(Comparison::Less, [old, value], [value, old]),
            AtomicOp::MinUnsigned => {
                self.select(Comparison::LessUnsigned, [value, old], [value, old])
            }
            AtomicOp::MaxUnsigned => {
                self.select(Comparison::LessUnsigned, [old, value], [value, old])
            }
        }
    }

    fn select(
        &self,
        comparison: Comparison,
        [a, b]: [Value<'ctx>; 2],
        [then, otherwise]: [Value<'ctx>; 2],
    ) -> Result<Value<'ctx>> {
        let holds = self.compare(comparison, a, b)?.into_int_value();
        Ok(self.emitter.builder.build_select(holds, then, otherwise, "")?)
    }

    fn negate(&self, value: Value<'ctx>) -> Result<Value<'ctx>> {
        Ok(match value {
            Value::FloatValue(float) => self.emitter.builder.build_float_neg(float, "")?.into(),
            _ => self.emitter.builder.build_int_neg(value.into_int_value(), "")?.into(),
        })
    }
}

fn ordering(order: Order) -> AtomicOrdering {
    match order {
        Order::Relaxed => AtomicOrdering::Monotonic,
        Order::Acquire => AtomicOrdering::Acquire,
        Order::Release => AtomicOrdering::Release,
        Order::AcquireRelease => AtomicOrdering::AcquireRelease,
        Order::Sequential => AtomicOrdering::SequentiallyConsistent,
    }
}
