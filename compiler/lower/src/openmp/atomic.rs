//! `omp atomic` to the hardware's atomics, or to a lock for an object that they cannot handle.

use crate::atomic::{order, scope};
use crate::context::{Lowering, Rvalue};
use crate::place::Place;
use ompcc_ir as ir;
use ompcc_sema::hir::{Comparison, Expr, Variable};
use ompcc_sema::openmp::{Atomic, Change, Ordering};
use ompcc_sema::types::Type;

impl Lowering<'_> {
    pub(super) fn atomic_construct(&mut self, atomic: &Atomic) {
        let place = self.aligned_place(&atomic.place);
        let old = self.variable(Variable::Local(atomic.old), &place.ty.unqualified());
        if !place.is_lock_free() {
            return self.critical("atomic", |lowering| {
                lowering.copy_object(&old, &place);
                if let Some(new) = lowering.changed_value(&atomic.change, &old) {
                    lowering.store(&place, new);
                }
            });
        }
        if let Some(value) = self.lock_free_access(atomic, &place, &old) {
            self.store(&old, value);
        }
    }

    /// Gives the old value, unless the access only writes.
    fn lock_free_access(&mut self, atomic: &Atomic, place: &Place, old: &Place) -> Option<Rvalue> {
        let ordering = ordering(atomic.ordering);
        Some(match &atomic.change {
            Change::Nothing => self.atomic_load(place, ordering),
            Change::Write(value) => {
                let value = self.value(value);
                self.atomic_store(place, value, ordering);
                return None;
            }
            Change::Exchange(value) => {
                let value = self.value(value);
                self.atomic_exchange(place, value, ordering)
            }
            Change::Operate(operator, operand) => {
                let value = self.value(operand);
                self.atomic_operate(place, *operator, value, &operand.ty, ordering).old
            }
            Change::Min(operand) | Change::Max(operand) => {
                let value = self.scalar(operand);
                self.fetch_extreme(matches!(atomic.change, Change::Min(_)), place, value, ordering)
            }
            Change::CompareExchange { expected, desired } => {
                let [expected, desired] = [expected, desired].map(|it| self.scalar(it));
                let [expected, desired] = [expected, desired].map(|it| self.stored_form(it));
                let found = self.compare_exchange(place.address, expected, desired, ordering);
                self.value_form(found, &old.ty)
            }
            Change::Compute(value) => {
                let compute = |lowering: &mut Self, current| {
                    lowering.store(old, current);
                    lowering.value(value)
                };
                self.atomic_modify(place, ordering, compute).old
            }
        })
    }

    /// What the change makes of the value in `old`, computed in the ordinary way.
    fn changed_value(&mut self, change: &Change, old: &Place) -> Option<Rvalue> {
        let current = self.load(old);
        Some(match change {
            Change::Nothing => return None,
            Change::Write(value) | Change::Exchange(value) | Change::Compute(value) => {
                self.value(value)
            }
            Change::Operate(operator, operand) => {
                let value = self.value(operand);
                self.updated(current, &old.ty, *operator, value, &operand.ty)
            }
            Change::Min(operand) => {
                self.replaced_if(current, Comparison::Greater, [operand, operand], &old.ty)
            }
            Change::Max(operand) => {
                self.replaced_if(current, Comparison::Less, [operand, operand], &old.ty)
            }
            Change::CompareExchange { expected, desired } => {
                self.replaced_if(current, Comparison::Equal, [expected, desired], &old.ty)
            }
        })
    }

    fn replaced_if(
        &mut self,
        current: Rvalue,
        comparison: Comparison,
        [other, new]: [&Expr; 2],
        ty: &Type,
    ) -> Rvalue {
        let (other, new) = (self.value(other), self.scalar(new));
        let holds = self.compare(comparison, current.clone(), other, ty);
        Rvalue::Scalar(self.select(holds, new, current.scalar()))
    }
}

pub(super) fn ordering(ordering: Ordering) -> ir::Atomic {
    ir::Atomic { order: order(ordering.order), scope: scope(ordering.scope) }
}
