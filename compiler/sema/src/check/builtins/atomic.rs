//! The `__atomic`, `__scoped_atomic` and `__sync` families, reduced to a few operations that each
//! yield the old value.

use super::Invocation;
use super::float::float_bits;
use crate::check::conversion::{require, within};
use crate::check::{Checked, Checker, host_only};
use crate::hir::{
    Atomic, AtomicOperation, BinaryOperator, Comparison, Expr, ExprKind, MemoryOrder, MemoryScope,
    UnaryOperator,
};
use crate::types::{IntegerKind, Type};
use ompcc_source::Span;
use ompcc_syntax::ast;

/// How an operation synchronises, and the call that asks for it.
#[derive(Clone, Copy)]
struct Access<'a> {
    call: Invocation<'a>,
    order: MemoryOrder,
    scope: MemoryScope,
}

impl Access<'_> {
    fn perform(self, operation: AtomicOperation, pointer: Expr, values: Vec<Expr>) -> Expr {
        let object = pointer.ty.pointee().map_or(Type::VOID, Type::unqualified);
        let values = values.into_iter().map(|value| value.converted(&object));
        let operands = [pointer].into_iter().chain(values).collect();
        let atomic = Atomic { operation, operands, order: self.order, scope: self.scope };
        let ty = if operation == AtomicOperation::Store { Type::VOID } else { object };
        Expr::new(ExprKind::Atomic(Box::new(atomic)), ty, self.call.span)
    }
}

impl Expr {
    pub fn fence(order: MemoryOrder, scope: MemoryScope, span: Span) -> Expr {
        let atomic = Atomic { operation: AtomicOperation::Fence, operands: vec![], order, scope };
        Expr::new(ExprKind::Atomic(Box::new(atomic)), Type::VOID, span)
    }
}

impl Checker<'_> {
    pub(super) fn atomic_builtin(
        &mut self,
        name: &str,
        call: Invocation,
        is_scoped: bool,
    ) -> Checked<Expr> {
        if name.ends_with("_lock_free") {
            let size = self.integer_constant(&call.exactly::<2>()?[0])?;
            return Ok(call.int(matches!(size, 1 | 2 | 4 | 8).into()).converted(&Type::BOOL));
        }
        let access = self.access(name, call, is_scoped)?;
        match name {
            "thread_fence" => Ok(Expr::fence(access.order, access.scope, call.span)),
            "signal_fence" => Ok(Expr::fence(access.order, MemoryScope::Thread, call.span)),
            "load_n" => self.plain_access(AtomicOperation::Load, access),
            "store_n" => self.plain_access(AtomicOperation::Store, access),
            "exchange_n" => self.plain_access(AtomicOperation::Exchange, access),
            "load" | "store" | "exchange" => self.access_through_pointers(name, access),
            "compare_exchange" | "compare_exchange_n" => {
                self.compare_exchange(name.ends_with("_n"), access)
            }
            "test_and_set" | "clear" => {
                let byte = Type::integer(IntegerKind::UnsignedChar).pointer_to();
                let flag = self.argument(&call.arguments[0], &byte)?;
                Ok(match name {
                    "clear" => access.perform(AtomicOperation::Store, flag, vec![call.int(0)]),
                    _ => access
                        .perform(AtomicOperation::Exchange, flag, vec![call.int(1)])
                        .converted(&Type::BOOL),
                })
            }
            _ => self.fetch_and_modify(
                name.strip_prefix("fetch_"),
                name.strip_suffix("_fetch"),
                access,
            ),
        }
    }

    /// Checks the number of arguments, and reads the orders and the scope from the last ones.
    fn access<'a>(
        &mut self,
        name: &str,
        call: Invocation<'a>,
        is_scoped: bool,
    ) -> Checked<Access<'a>> {
        let (operands, orders) = match name {
            "thread_fence" | "signal_fence" => (0, 1),
            "load_n" | "test_and_set" | "clear" => (1, 1),
            "exchange" => (3, 1),
            "compare_exchange" | "compare_exchange_n" => (4, 2),
            _ => (2, 1),
        };
        let count = operands + orders + usize::from(is_scoped);
        super::check_argument_count(
            Some(call.name),
            count..=count,
            call.arguments.len(),
            call.span,
        )?;
        let mut settings = vec![];
        for written in &call.arguments[operands..] {
            let setting = self.integer_expr(written)?;
            settings.push(setting.as_integer());
            self.keep_side_effects(setting);
        }
        let order = settings[..orders].iter().map(|it| memory_order(*it)).reduce(strongest);
        let scope = if is_scoped { memory_scope(settings[orders]) } else { MemoryScope::System };
        Ok(Access { call, order: order.unwrap_or(MemoryOrder::SequentiallyConsistent), scope })
    }

    pub(super) fn sync_builtin(&mut self, name: &str, call: Invocation) -> Checked<Expr> {
        let ordered = |order| Access { call, order, scope: MemoryScope::System };
        let access = ordered(MemoryOrder::SequentiallyConsistent);
        match name {
            "synchronize" => Ok(Expr::fence(access.order, access.scope, call.span)),
            "lock_test_and_set" => {
                self.plain_access(AtomicOperation::Exchange, ordered(MemoryOrder::Acquire))
            }
            "lock_release" => {
                let lock = self.atomic_object(call)?;
                Ok(ordered(MemoryOrder::Release).perform(
                    AtomicOperation::Store,
                    lock,
                    vec![call.int(0)],
                ))
            }
            "val_compare_and_swap" | "bool_compare_and_swap" => {
                let [_, expected, desired] = call.between(usize::MAX)?;
                let is_whole = |ty: &Type| ty.pointee().is_some_and(|it| it.as_float().is_none());
                let pointer =
                    require(self.atomic_object(call)?, is_whole, "a pointer to an integer")?;
                let (expected, desired) =
                    (self.value_for(expected, &pointer)?, self.value_for(desired, &pointer)?);
                let expected = self.once(expected);
                let old = access.perform(
                    AtomicOperation::CompareExchange,
                    pointer,
                    vec![expected.clone(), desired],
                );
                Ok(if name.starts_with("val") {
                    old
                } else {
                    Expr::compare(Comparison::Equal, old, expected)
                })
            }
            _ => self.fetch_and_modify(
                name.strip_prefix("fetch_and_"),
                name.strip_suffix("_and_fetch"),
                access,
            ),
        }
    }

    /// The first argument: a pointer to a real number or a pointer.
    fn atomic_object(&mut self, call: Invocation) -> Checked<Expr> {
        let pointer = self.value(&call.between::<1>(usize::MAX)?[0])?;
        let is_suitable =
            |ty: &Type| ty.pointee().is_some_and(|it| it.is_real() || it.is_pointer());
        let pointer = require(pointer, is_suitable, "a pointer to a number or to a pointer")?;
        bits_type(&pointer, call).map(|_| pointer)
    }

    fn value_for(&mut self, written: &ast::Expr, pointer: &Expr) -> Checked<Expr> {
        self.argument(written, pointer.ty.pointee().unwrap_or(&Type::VOID))
    }

    fn plain_access(&mut self, operation: AtomicOperation, access: Access) -> Checked<Expr> {
        let pointer = self.atomic_object(access.call)?;
        let values = match operation {
            AtomicOperation::Load => vec![],
            _ => vec![self.value_for(&access.call.between::<2>(usize::MAX)?[1], &pointer)?],
        };
        Ok(access.perform(operation, pointer, values))
    }

    /// The forms for objects of any type, whose values are passed by address.
    fn access_through_pointers(&mut self, name: &str, access: Access) -> Checked<Expr> {
        let arguments = access.call.arguments;
        let object = require(self.value(&arguments[0])?, Type::is_pointer, "a pointer")?;
        let bits = bits_type(&object, access.call)?;
        let pointer = object.converted(&bits.clone().pointer_to());
        let mut place =
            |index: usize| Checked::Ok(self.bits_at(&arguments[index], &bits)?.dereferenced());
        let result = match name {
            "load" => {
                Expr::assignment(place(1)?, access.perform(AtomicOperation::Load, pointer, vec![]))
            }
            "store" => access.perform(AtomicOperation::Store, pointer, vec![place(1)?.loaded()]),
            _ => {
                let old =
                    access.perform(AtomicOperation::Exchange, pointer, vec![place(1)?.loaded()]);
                Expr::assignment(place(2)?, old)
            }
        };
        Ok(result.converted(&Type::VOID))
    }

    /// A pointer to an ordinary copy of the object, which may be less aligned than an atomic one.
    fn bits_at(&mut self, written: &ast::Expr, bits: &Type) -> Checked<Expr> {
        let pointer = require(self.value(written)?, Type::is_pointer, "a pointer")?;
        let alignment = pointer.ty.pointee().map_or(1, Type::alignment);
        Ok(pointer.converted(&within(bits.clone(), alignment).pointer_to()))
    }

    fn compare_exchange(&mut self, takes_value: bool, access: Access) -> Checked<Expr> {
        let call = access.call;
        let [_, expected, desired] = call.between(usize::MAX)?;
        let object = require(self.value(&call.arguments[0])?, Type::is_pointer, "a pointer")?;
        let bits = bits_type(&object, call)?;
        let desired = match takes_value {
            true => require(
                self.value_for(desired, &object)?,
                Type::is_scalar,
                "a number or a pointer",
            )?,
            false => self.bits_at(desired, &bits)?.dereferenced().loaded(),
        };
        let desired = if desired.ty.as_float().is_some() { float_bits(desired) } else { desired };
        let expected = self.bits_at(expected, &bits)?;
        let expected = self.once(expected).dereferenced();
        let before = self.once(expected.clone().loaded());
        let pointer = object.converted(&bits.pointer_to());
        let old = self.once(access.perform(
            AtomicOperation::CompareExchange,
            pointer,
            vec![before.clone(), desired],
        ));
        let truth = |value| call.int(value).converted(&Type::BOOL);
        let failure = Expr::assignment(expected, old.clone()).followed_by(truth(0));
        Ok(Expr::conditional(Expr::compare(Comparison::Equal, old, before), truth(1), failure))
    }

    /// The operation is named by `before` if the old value is wanted, or by `after` if the new.
    fn fetch_and_modify(
        &mut self,
        before: Option<&str>,
        after: Option<&str>,
        access: Access,
    ) -> Checked<Expr> {
        let call = access.call;
        let operation = before.or(after).and_then(modification).ok_or_else(|| call.unknown())?;
        let pointer = self.atomic_object(call)?;
        let ty = pointer.ty.pointee().map_or(Type::VOID, Type::unqualified);
        let is_bitwise = !matches!(
            operation,
            AtomicOperation::Add
                | AtomicOperation::Subtract
                | AtomicOperation::Min
                | AtomicOperation::Max
        );
        let is_suitable = |_: &Type| !(ty.is_bool() || is_bitwise && ty.as_float().is_some());
        let pointer = require(pointer, is_suitable, "a pointer to an integer")?;
        // These builtins do not scale what they add to a pointer.
        let pointer =
            if ty.is_pointer() { pointer.converted(&Type::SIZE.pointer_to()) } else { pointer };
        let value = self.value_for(&call.between::<2>(usize::MAX)?[1], &pointer)?;
        if before.is_some() {
            return Ok(access.perform(operation, pointer, vec![value]).converted(&ty));
        }
        let value = self.once(value);
        let old = self.once(access.perform(operation, pointer, vec![value.clone()]));
        Ok(modified(operation, old, value).converted(&ty))
    }
}

/// The unsigned integer as large as what `pointer` points to.
fn bits_type(pointer: &Expr, call: Invocation) -> Checked<Type> {
    let object = pointer.ty.pointee().cloned().unwrap_or(Type::VOID);
    let size = object.fixed_size().filter(|size| *size <= 8);
    let kind = size.and_then(|size| IntegerKind::with_size(size, false));
    Ok(Type::integer(
        kind.ok_or_else(|| host_only(format!("an atomic access to '{object}'"), call.span))?,
    ))
}

fn modification(name: &str) -> Option<AtomicOperation> {
    Some(match name {
        "add" => AtomicOperation::Add,
        "sub" => AtomicOperation::Subtract,
        "and" => AtomicOperation::And,
        "or" => AtomicOperation::Or,
        "xor" => AtomicOperation::Xor,
        "nand" => AtomicOperation::Nand,
        "min" => AtomicOperation::Min,
        "max" => AtomicOperation::Max,
        _ => return None,
    })
}

/// What the operation stored. It wraps, so it is computed unsigned.
fn modified(operation: AtomicOperation, old: Expr, value: Expr) -> Expr {
    let wrapping = old.ty.as_integer().map(|kind| Type::integer(kind.promoted().to_unsigned()));
    let ty = wrapping.unwrap_or(old.ty.clone());
    let apply =
        |operator| Expr::binary(operator, old.clone().converted(&ty), value.clone().converted(&ty));
    let choose = |comparison| {
        Expr::conditional(
            Expr::compare(comparison, value.clone(), old.clone()),
            value.clone(),
            old.clone(),
        )
    };
    match operation {
        AtomicOperation::Subtract => apply(BinaryOperator::Subtract),
        AtomicOperation::And => apply(BinaryOperator::And),
        AtomicOperation::Or => apply(BinaryOperator::Or),
        AtomicOperation::Xor => apply(BinaryOperator::Xor),
        AtomicOperation::Nand => Expr::unary(UnaryOperator::Not, apply(BinaryOperator::And)),
        AtomicOperation::Min => choose(Comparison::Less),
        AtomicOperation::Max => choose(Comparison::Greater),
        _ => apply(BinaryOperator::Add),
    }
}

/// From the value of `__ATOMIC_RELAXED` and its kin. An order known only at run time is taken as
/// the strongest.
fn memory_order(value: Option<i128>) -> MemoryOrder {
    match value {
        Some(0) => MemoryOrder::Relaxed,
        Some(1 | 2) => MemoryOrder::Acquire,
        Some(3) => MemoryOrder::Release,
        Some(4) => MemoryOrder::AcquireRelease,
        _ => MemoryOrder::SequentiallyConsistent,
    }
}

/// One order for a compare-and-exchange, whether it succeeds or fails.
fn strongest(a: MemoryOrder, b: MemoryOrder) -> MemoryOrder {
    use MemoryOrder::*;
    match (a, b) {
        (SequentiallyConsistent, _) | (_, SequentiallyConsistent) => SequentiallyConsistent,
        (order, Relaxed) | (Relaxed, order) => order,
        _ if a == b => a,
        _ => AcquireRelease,
    }
}

/// From the value of `__MEMORY_SCOPE_SYSTEM` and its kin.
fn memory_scope(value: Option<i128>) -> MemoryScope {
    match value {
        Some(1) => MemoryScope::Device,
        Some(2) => MemoryScope::Block,
        Some(3) => MemoryScope::Warp,
        Some(4) => MemoryScope::Thread,
        _ => MemoryScope::System,
    }
}
