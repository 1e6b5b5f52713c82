//! Marks where the blocks of the device library's allocator begin and end their lives.

use super::mark;
use crate::runtime;
use ompcc_ir::*;

pub fn before(builder: &mut Builder, op: &Op) {
    if let Some(("free" | "realloc" | runtime::FREE_SHARED, &[block, ..])) = call(op)
        && builder.type_of(block) == Type::Pointer
    {
        mark(builder, "release", &[block]);
    }
}

pub fn after(builder: &mut Builder, op: &Op) {
    let Some((call, block)) = call(op).zip(op.result.map(Operand::from)) else { return };
    let are_sizes =
        |sizes: &[Operand]| sizes.iter().all(|&size| builder.type_of(size) == Type::I64);
    let (size, is_unwritten) = match call {
        _ if builder.type_of(block) != Type::Pointer => return,
        ("malloc", &[size]) | ("aligned_alloc", &[_, size]) if are_sizes(&[size]) => (size, true),
        ("realloc", &[_, size]) if are_sizes(&[size]) => (size, false),
        ("calloc", &[count, size]) if are_sizes(&[count, size]) => {
            (builder.binary(BinaryOp::Multiply, count, size), false)
        }
        _ => return,
    };
    mark(builder, "block", &[block, size, Operand::i32(is_unwritten.into())]);
}

fn call(op: &Op) -> Option<(&str, &[Operand])> {
    let OpKind::Call { arguments, .. } = &op.kind else { return None };
    Some((op.callee()?.as_str(), arguments))
}
