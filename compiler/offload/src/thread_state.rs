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
    let outside_kernels = program
        .module
        .functions
        .values()
        .filter(|it| it.kernel.is_none() && it.body.find_op(&asks_for_state).is_some());
    let users: FxHashSet<_> = outside_kernels.map(|function| function.name).collect();
    let needs_table = |kernel: Symbol| {
        !users.is_empty()
            && program.reachable_with_pointers(kernel).iter().any(|name| users.contains(name))
    };
    let with_table: FxHashSet<_> = environments
        .iter()
        .map(|(kernel, _)| *kernel)
        .filter(|kernel| needs_table(*kernel))
        .collect();
    if let Some(user) =
        program.module.functions.values().find(|function| users.contains(&function.name))
    {
        let threads = with_table
            .iter()
            .filter_map(|name| program.module.functions[name].kernel.as_ref()?.max_threads)
            .max();
        program.add_storage(
            TABLE,
            Space::Shared,
            8 * u64::from(threads.unwrap_or(1)),
            8,
            user.span,
        );
    }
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
    for function in
        program.module.functions.values_mut().filter(|function| users.contains(&function.name))
    {
        resolve(function, |builder| {
            let entry = table_entry(builder);
            let state = builder.load(Type::Pointer, entry);
            [state, builder.load(Type::Pointer, state)]
        });
    }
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
