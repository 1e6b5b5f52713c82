//! Gives the runtime's per-thread state a home: a slot of the kernel.
//!
//! Code that was inlined into the kernel uses the slot directly, so the state ends up in registers.
//! Other functions find it through a table in shared memory, with a pointer for each thread.

use crate::program::Program;
use ompcc_ir::*;
use ompcc_source::Symbol;
use rustc_hash::FxHashSet;

/// Room for the runtime's `ThreadState`.
const STATE_SIZE: u64 = 96;
const TABLE: &str = "__omp_thread_states";

pub fn place_thread_state(program: &mut Program, environments: &[(Symbol, Symbol)]) {
    let is_user =
        |it: &&Function| it.kernel.is_none() && it.body.find_op(&asks_for_state).is_some();
    let users: Vec<_> =
        program.module.functions.values().filter(is_user).map(|it| it.name).collect();
    let with_table = add_table(program, &users, environments.iter().map(|(kernel, _)| *kernel));
    for (kernel, environment) in environments {
        resolve(&mut program.module.functions[kernel], |builder| {
            let state = builder.slot(Some("thread_state".into()), STATE_SIZE, 8);
            if with_table.contains(kernel) {
                let entry = table_entry(builder);
                builder.store(entry, state);
                builder.store(state, Operand::Symbol(*environment));
            }
            [state, Operand::Symbol(*environment)]
        });
    }
    for user in &users {
        resolve(&mut program.module.functions[user], |builder| {
            let entry = table_entry(builder);
            let state = builder.load(Type::Pointer, entry);
            [state, builder.load(Type::Pointer, state)]
        });
    }
}

/// Gives the kernels that can reach one of its `users`, and so must fill it.
fn add_table(
    program: &mut Program,
    users: &[Symbol],
    kernels: impl Iterator<Item = Symbol>,
) -> FxHashSet<Symbol> {
    let Some(first_user) = users.first() else { return FxHashSet::default() };
    let reaches_user = |kernel: &Symbol| {
        program.reachable_with_pointers(*kernel).iter().any(|name| users.contains(name))
    };
    let with_table: FxHashSet<_> = kernels.filter(reaches_user).collect();
    let functions = &program.module.functions;
    let threads = with_table.iter().filter_map(|name| functions[name].kernel.as_ref()?.max_threads);
    let (size, span) = (8 * u64::from(threads.max().unwrap_or(1)), functions[first_user].span);
    program.add_storage(TABLE, Space::Shared, size, 8, span);
    with_table
}

fn asks_for_state(op: &Op) -> bool {
    matches!(op.kind, OpKind::Intrinsic(Intrinsic::ThreadState | Intrinsic::Environment, _))
}

fn table_entry(builder: &mut Builder) -> Operand {
    let thread = builder.intrinsic(Type::I32, Intrinsic::ThreadId, &[]);
    let thread = builder.cast(Cast::ZeroExtend, thread, Type::I64);
    builder.offset(Operand::symbol(TABLE), thread, 8)
}

/// Starts the function with `prologue`, which gives the state and the environment.
fn resolve(function: &mut Function, prologue: impl FnOnce(&mut Builder) -> [Operand; 2]) {
    function.edit(|builder, mut body| {
        builder.open_region();
        let [state, environment] = prologue(builder);
        let mut replacements = vec![None; builder.function.types.len()];
        for op in body
            .blocks
            .iter_mut()
            .flat_map(|block| block.ops.extract_if(.., |op| asks_for_state(op)))
        {
            let is_state = matches!(op.kind, OpKind::Intrinsic(Intrinsic::ThreadState, _));
            op.result.into_iter().for_each(|result| {
                replacements[result.index()] = Some(if is_state { state } else { environment })
            });
        }
        body.each_operand_mut(&mut |operand| {
            *operand =
                operand.as_value().and_then(|value| replacements[value.index()]).unwrap_or(*operand)
        });
        builder.splice(body);
        let mut body = builder.close_region();
        body.tidy();
        body
    });
}
