//! Our IR to LLVM's, one operation at a time and with no optimisation.

mod atomics;
mod convergence;
mod function;
mod globals;
mod intrinsics;
mod ops;

use crate::{
    Failure, Result,
    llvm::{Emitter, Lines, Machine, Value},
    target::Target,
};
use inkwell::{
    GlobalVisibility,
    attributes::AttributeLoc,
    module::{Linkage, Module},
    values::{FunctionValue, GlobalValue, PointerValue},
};
use ompcc_abi::{Vendor, services::CHECK_PREFIX};
use ompcc_ir::{Function, Inline, OpKind, Operand, Type};
use ompcc_source::Symbol;
use rustc_hash::FxHashMap;

pub fn module<'ctx>(
    source: &ompcc_ir::Module,
    machine: &Machine<'ctx>,
    target: &dyn Target,
    with_lines: bool,
) -> Result<Module<'ctx>> {
    let emitter = Emitter::new(machine.context(), machine.new_module());
    target.configure_module(&emitter);
    let mut unit = Unit { source, emitter: &emitter, target, addresses: FxHashMap::default() };
    unit.declare_driver_functions();
    let functions = unit.declare_functions();
    unit.define_globals()?;
    let first = source.kernels().next().filter(|_| with_lines);
    let mut lines = first.map(|kernel| Lines::new(&emitter, kernel.span.file));
    for (source, function) in source.functions.values().zip(functions) {
        function::define(&unit, source, function, lines.as_mut())?;
    }
    drop(lines);
    Ok(emitter.module)
}

/// What the functions of a module share.
struct Unit<'a, 'ctx> {
    source: &'a ompcc_ir::Module,
    emitter: &'a Emitter<'ctx>,
    target: &'a dyn Target,
    /// The generic address of each function and global.
    addresses: FxHashMap<Symbol, PointerValue<'ctx>>,
}

impl<'ctx> Unit<'_, 'ctx> {
    /// These come first, so that it is libc's `malloc` that LLVM renames and not the driver's.
    fn declare_driver_functions(&mut self) {
        for caller in self.source.functions.values() {
            caller.body.each_op(&mut |op| {
                if let OpKind::Call { callee: Operand::Symbol(symbol), arguments } = &op.kind
                    && let Some(name) = self.external_name(*symbol)
                {
                    let result = op.result.map(|value| caller.type_of(value));
                    let types = arguments.iter().map(|it| self.emitter.ty(caller.type_of(*it)));
                    let ty = self.emitter.function_type(result, types);
                    self.addresses.entry(*symbol).or_insert_with(|| {
                        let function = self.emitter.module.add_function(name, ty, None);
                        // Merging two calls would merge the lines that reports give.
                        function.add_attribute(
                            AttributeLoc::Function,
                            self.emitter.attribute("nomerge"),
                        );
                        address_of(function)
                    });
                }
            });
        }
    }

    /// What NVIDIA's driver or the simulator's checker calls a function that it defines.
    fn external_name(&self, symbol: Symbol) -> Option<&'static str> {
        let has_driver = self.target.arch().vendor() == Vendor::Nvidia;
        let of_driver =
            symbol.as_str().strip_prefix(ompcc_ir::DRIVER_PREFIX).filter(|_| has_driver);
        of_driver.or(symbol.as_str().starts_with(CHECK_PREFIX).then_some(symbol.as_str()))
    }

    fn declare_functions(&mut self) -> Vec<FunctionValue<'ctx>> {
        let convergent = convergence::convergent_functions(self.source);
        let sources = self.source.functions.values();
        sources.map(|source| self.declare(source, convergent.contains(&source.name))).collect()
    }

    fn declare(&mut self, source: &Function, is_convergent: bool) -> FunctionValue<'ctx> {
        let (emitter, arch) = (self.emitter, self.target.arch());
        let parameters = source.parameters.iter().map(|it| emitter.ty(source.type_of(it.value)));
        let ty = emitter.function_type(source.result, parameters);
        let function = emitter.module.add_function(source.name.as_str(), ty, None);
        let inline = match source.inline {
            Inline::Auto => None,
            Inline::Always => Some("alwaysinline"),
            Inline::Never => Some("noinline"),
        };
        // A load that LLVM made speculatively would look like a race to the checker.
        let is_checked =
            self.addresses.contains_key(&Symbol::from(format!("{CHECK_PREFIX}identity")));
        let [convergent, watched] =
            [is_convergent.then_some("convergent"), is_checked.then_some("sanitize_thread")];
        for name in [Some("nounwind"), convergent, watched, inline].iter().flatten() {
            function.add_attribute(AttributeLoc::Function, emitter.attribute(name));
        }
        // Otherwise LLVM assumes things of `malloc`, `__kmpc_alloc_shared` and others by name.
        emitter.set_option(function, "no-builtins", "");
        emitter.set_option(function, "target-cpu", arch.name());
        self.target.configure_function(emitter, function);
        if let Some(kernel) = &source.kernel {
            let max_threads = kernel.max_threads.unwrap_or(arch.grid().max_block_size);
            self.target.configure_kernel(emitter, function, max_threads);
        }
        self.set_visibility(function.as_global_value(), source.kernel.is_some());
        self.addresses.insert(source.name, address_of(function));
        function
    }

    fn set_visibility(&self, global: GlobalValue<'ctx>, is_exported: bool) {
        match (is_exported, self.target.arch().vendor()) {
            (false, _) => global.set_linkage(Linkage::Internal),
            (true, Vendor::Amd) => global.set_visibility(GlobalVisibility::Protected),
            (true, Vendor::Nvidia) => {}
        }
    }

    fn address(&self, name: Symbol) -> Result<PointerValue<'ctx>> {
        let undefined = || Failure::new(format!("'{name}' is not defined for the device"));
        self.addresses.get(&name).copied().ok_or_else(undefined)
    }

    /// Any operand but an [`Operand::Value`].
    fn constant(&self, operand: Operand) -> Result<Value<'ctx>> {
        match operand {
            Operand::Int(ty, value) => Ok(self.emitter.int(ty, value)),
            Operand::Float(ty, bits) => Ok(self.emitter.float(ty, f64::from_bits(bits))),
            Operand::Symbol(name) => Ok(self.address(name)?.into()),
            Operand::Value(_) => Err(Failure::new("a value is used before its definition")),
        }
    }

    fn generic(&self, pointer: PointerValue<'ctx>) -> PointerValue<'ctx> {
        pointer.const_address_space_cast(self.emitter.ty(Type::Pointer).into_pointer_type())
    }
}

fn address_of(function: FunctionValue) -> PointerValue {
    function.as_global_value().as_pointer_value()
}
