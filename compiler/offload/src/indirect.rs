//! Lets device code call a `declare target indirect` function through the address that the host has for it.

use crate::program::Program;
use ompcc_abi::entry::symbol::host_address_of;
use ompcc_ir::*;
use ompcc_source::Symbol;

/// Each such function has a global, into which the host runtime writes that address.
pub fn translate_host_addresses(program: &mut Program) {
    let module = &mut program.module;
    let with_global = |name: &Symbol| {
        Some((*name, Symbol::from(host_address_of(name.as_str()))))
            .filter(|it| module.defines(it.1))
    };
    let prefix = host_address_of("");
    if !module.globals.keys().any(|name| name.as_str().starts_with(&prefix)) {
        return;
    }
    let indirect: Vec<_> = module.functions.keys().filter_map(with_global).collect();
    for function in module.functions.values_mut() {
        function.rebuild(|builder, mut op| {
            if let OpKind::Call { callee: callee @ Operand::Value(_), .. } = &mut op.kind {
                let given = *callee;
                for (function, host_address) in &indirect {
                    let host_address = builder.load(Type::Pointer, Operand::Symbol(*host_address));
                    let is_it = builder.compare(Comparison::Equal, given, host_address);
                    *callee = builder.select(is_it, Operand::Symbol(*function), *callee);
                }
            }
            builder.push(op);
        });
    }
}
