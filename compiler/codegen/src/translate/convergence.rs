//! Finds the functions that can reach a barrier or a shuffle. LLVM must not change which threads
//! call one of them together.

use ompcc_ir::{Class, Module, Op, OpKind};
use ompcc_source::Symbol;
use rustc_hash::{FxHashMap, FxHashSet};

pub fn convergent_functions(module: &Module) -> FxHashSet<Symbol> {
    let mut callers: FxHashMap<Symbol, Vec<Symbol>> = FxHashMap::default();
    let mut pending = vec![];
    for function in module.functions.values() {
        function.body.each_op(&mut |op| match op.callee() {
            Some(callee) => callers.entry(callee).or_default().push(function.name),
            None if is_convergent(op) => pending.push(function.name),
            None => {}
        });
    }
    let mut found = FxHashSet::default();
    while let Some(name) = pending.pop() {
        if found.insert(name) {
            pending.extend(callers.remove(&name).unwrap_or_default());
        }
    }
    found
}

/// A call through a pointer may reach anything.
fn is_convergent(op: &Op) -> bool {
    match &op.kind {
        OpKind::Intrinsic(intrinsic, _) => intrinsic.class() == Class::Collective,
        kind => matches!(kind, OpKind::Call { .. }),
    }
}
