//! Finds the functions that may call themselves.

use crate::program::each_reference;
use ompcc_ir::Module;
use ompcc_source::Symbol;
use rustc_hash::FxHashSet;

/// Those on a cycle of references, or between two: what is left after peeling off callers and callees.
pub fn recursive_functions(module: &Module) -> FxHashSet<Symbol> {
    let mut edges = vec![];
    for function in module.functions.values() {
        each_reference(function, &mut |callee, _| edges.push((function.name, callee)));
    }
    loop {
        let (callers, callees): (FxHashSet<_>, FxHashSet<_>) = edges.iter().copied().unzip();
        let count = edges.len();
        edges.retain(|(caller, callee)| callees.contains(caller) && callers.contains(callee));
        if edges.len() == count {
            return callers;
        }
    }
}
