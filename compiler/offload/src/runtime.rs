//! Calls into the device runtime, whose C is in `runtime/device`.

use ompcc_ir::*;
use ompcc_source::{Span, Symbol};

pub const BARRIER: &str = "__kmpc_barrier";
pub const TEAM_BARRIER: &str = "__kmpc_barrier_simple_spmd";
pub const PARALLEL: &str = "__kmpc_parallel_51";
pub const ALLOC_SHARED: &str = "__kmpc_alloc_shared";
pub const FREE_SHARED: &str = "__kmpc_free_shared";
pub const HAS_TEAM: &str = "__kmpc_has_team";
pub const IS_MAIN_THREAD: &str = "__kmpc_is_main_thread";
pub const TEAM_STORAGE_INDEX: &str = "__kmpc_team_storage_index";

/// What `__kmpc_alloc_shared` and the heap promise.
pub const ALLOCATION_ALIGN: u32 = 16;

pub fn call(builder: &mut Builder, name: &str, arguments: &[Operand]) {
    builder.call(Operand::symbol(name), arguments);
}

pub fn value(builder: &mut Builder, ty: Type, name: &str, arguments: &[Operand]) -> Operand {
    builder.call_for(ty, Operand::symbol(name), arguments)
}

/// Calls a function that returns a C truth value, and gives a `Bool`.
pub fn test(builder: &mut Builder, name: &str, arguments: &[Operand]) -> Operand {
    let answer = value(builder, Type::I32, name, arguments);
    builder.is_set(answer)
}

pub fn is_call_of(op: &Op, name: &str) -> bool {
    op.callee().is_some_and(|callee| callee.as_str() == name)
}

/// This team's part of the shared global `storage`, which holds `size` bytes for each team of a block.
pub fn team_storage(builder: &mut Builder, storage: Symbol, size: u64) -> OpKind {
    OpKind::Offset {
        base: Operand::Symbol(storage),
        index: value(builder, Type::I64, TEAM_STORAGE_INDEX, &[]),
        scale: size,
    }
}

/// Whether a function is part of the device runtime, rather than of the user's program or of libc.
pub fn holds(function: &Function) -> bool {
    function
        .span
        .file
        .as_str()
        .strip_prefix(Span::EMBEDDED_PREFIX)
        .is_some_and(|path| path.starts_with("runtime/"))
}
