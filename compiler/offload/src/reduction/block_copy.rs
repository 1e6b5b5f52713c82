//! The one copy of a reduced array that a block keeps in shared memory and updates with atomics.

use super::atomic::atomic_op;
use crate::program::Program;
use crate::runtime;
use ompcc_ir::*;

/// The room for a section whose length is known only at run time. A longer one is updated in place.
const VARIABLE_CAPACITY: u64 = 16 << 10;

pub fn capacity(item: &ReductionItem) -> u64 {
    item.length.as_int().map_or(VARIABLE_CAPACITY, |length| {
        (length as u64).saturating_mul(item.element_size).max(1)
    })
}

pub fn expand_block_copies(
    program: &mut Program,
    builder: &mut Builder,
    items: &[ReductionItem],
    mut body: Region,
) {
    let span = builder.span;
    let [rank, threads] = ["__kmpc_block_rank", "__kmpc_block_threads"]
        .map(|query| runtime::value(builder, Type::I32, query, &[]));
    let copies: Vec<_> = items.iter().map(|item| BlockCopy::new(program, builder, item)).collect();
    for copy in &copies {
        copy.each_element(builder, rank, threads, |builder, element, original| {
            builder.call(copy.item.initializer, &[element, original])
        });
        body.substitute(&[(copy.item.private, copy.updated)]);
    }
    runtime::call(builder, "__kmpc_barrier_block", &[]);
    builder.splice(body);
    builder.span = span;
    runtime::call(builder, "__kmpc_barrier_block", &[]);
    for copy in &copies {
        copy.each_element(builder, rank, threads, |builder, element, original| {
            fold_atomically(builder, copy.item, element, original)
        });
    }
}

struct BlockCopy<'a> {
    item: &'a ReductionItem,
    storage: Operand,
    /// The storage, or the original if that does not fit.
    updated: Operand,
    /// The elements in the storage, as an `I32`.
    length: Operand,
}

impl<'a> BlockCopy<'a> {
    fn new(program: &mut Program, builder: &mut Builder, item: &'a ReductionItem) -> Self {
        let name = format!("{}_block_copy", builder.function.name);
        // The hardware updates a narrower element through the whole word around it.
        let (size, align) = (capacity(item).next_multiple_of(4), item.element_align.max(4));
        let storage =
            Operand::Symbol(program.add_storage(&name, Space::Shared, size, align, item.span));
        let fits = builder.compare(
            Comparison::LessOrEqualUnsigned,
            item.length,
            Operand::size(size / item.element_size),
        );
        let length = builder.cast(Cast::Truncate, item.length, Type::I32);
        BlockCopy {
            item,
            storage,
            updated: builder.select(fits, storage, item.original),
            length: builder.select(fits, length, Operand::i32(0)),
        }
    }

    /// A thread has the same elements each time, so one round's fold needs no barrier before the next one's start.
    fn each_element(
        &self,
        builder: &mut Builder,
        rank: Operand,
        threads: Operand,
        visit: impl FnOnce(&mut Builder, Operand, Operand),
    ) {
        builder.strided_loop([rank, self.length, threads], |builder, index| {
            let index = builder.cast(Cast::ZeroExtend, index, Type::I64);
            let [element, original] = [self.storage, self.item.original]
                .map(|base| builder.offset(base, index, self.item.element_size));
            visit(builder, element, original);
        });
    }
}

fn fold_atomically(
    builder: &mut Builder,
    item: &ReductionItem,
    element: Operand,
    original: Operand,
) {
    let builtin = item.builtin.expect("only built-in operators have atomics");
    let op = atomic_op(builtin).expect("its updates were made atomic");
    let value = builder.load(builtin.ty, element);
    let identity = match op {
        _ if builtin.ty.is_float() => Operand::float(builtin.ty, 0.0),
        AtomicOp::And => Operand::int(builtin.ty, -1),
        _ => Operand::int(builtin.ty, 0),
    };
    let has_changed = builder.compare(Comparison::NotEqual, value, identity);
    builder.if_then(has_changed, |builder| {
        let atomic = Atomic { order: Order::Relaxed, scope: Scope::Device };
        builder.value(builtin.ty, OpKind::AtomicUpdate { op, address: original, value, atomic });
    });
}
