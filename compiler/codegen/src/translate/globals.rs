//! Global variables and their initial values.

use super::Unit;
use crate::{
    Result,
    forward::{self, Cycles},
    llvm::Value,
    target::{GLOBAL_SPACE, SHARED_SPACE},
};
use inkwell::{
    AddressSpace,
    values::{GlobalValue, PointerValue},
};
use ompcc_ir::{Address, Field, Global, Initializer, Operand, Space, Type};
use ompcc_source::Symbol;
use rustc_hash::FxHashMap;

/// Gives the address that an initialiser holds for a symbol.
type Resolve<'a, 'ctx> = &'a dyn Fn(Symbol) -> Result<PointerValue<'ctx>>;

impl<'ctx> Unit<'_, 'ctx> {
    pub(super) fn define_globals(&mut self) -> Result<()> {
        let cycles = Cycles::of(self.source);
        let mut forwards = FxHashMap::default();
        let mut globals = vec![];
        for (index, source) in self.source.globals.values().enumerate() {
            let global = self.declare_global(source)?;
            if cycles.needs_forward(source.name) {
                let declaration = forward::declare(&self.emitter.module, global, index);
                self.set_visibility(global, true);
                forwards.insert(source.name, self.generic(declaration.as_pointer_value()));
            }
            self.addresses.insert(source.name, self.generic(global.as_pointer_value()));
            globals.push(global);
        }
        for (source, global) in self.source.globals.values().zip(globals) {
            if source.initializer.symbols().is_empty() {
                continue;
            }
            global.set_initializer(&self.initial_value(source, &|name| {
                if !cycles.closes(source.name, name) {
                    return self.address(name);
                }
                // LLVM must not read this value, or it would take the declaration for another object.
                global.set_externally_initialized(true);
                Ok(forwards[&name])
            })?);
        }
        Ok(())
    }

    /// For now, the addresses in its value are null.
    fn declare_global(&self, source: &Global) -> Result<GlobalValue<'ctx>> {
        let null = self.emitter.ty(Type::Pointer).into_pointer_type().const_null();
        let value = self.initial_value(source, &|_| Ok(null))?;
        let space = if source.space == Space::Shared { SHARED_SPACE } else { GLOBAL_SPACE };
        let name = source.name.as_str();
        let global =
            self.emitter.module.add_global(value.get_type(), Some(AddressSpace::from(space)), name);
        global.set_initializer(&value);
        global.set_alignment(source.align);
        global.set_constant(source.space == Space::ReadOnly);
        global.set_externally_initialized(source.host_visible && source.space == Space::Global);
        self.set_visibility(global, source.host_visible);
        Ok(global)
    }

    fn initial_value(&self, source: &Global, resolve: Resolve<'_, 'ctx>) -> Result<Value<'ctx>> {
        // PTX has no empty variables.
        let size = source.size.max(1);
        match &source.initializer {
            _ if source.space == Space::Shared => {
                Ok(self.emitter.bytes_type(size).get_undef().into())
            }
            Initializer::Zero => Ok(self.bytes(&[], 0, size)),
            Initializer::Bytes { bytes, addresses } if addresses.is_empty() => {
                Ok(self.bytes(bytes, 0, size))
            }
            Initializer::Bytes { bytes, addresses } => {
                // PTX writes such a variable as an array of addresses.
                let size = size.next_multiple_of(Type::Pointer.size());
                self.bytes_and_addresses(bytes, addresses, size, resolve)
            }
            Initializer::Fields(fields) => self.fields(fields, resolve),
        }
    }

    /// The range `start..end` of `bytes`, which go on as zeros.
    fn bytes(&self, bytes: &[u8], start: u64, end: u64) -> Value<'ctx> {
        let clamp = |at: u64| bytes.len().min(at as usize);
        let given = &bytes[clamp(start)..clamp(end)];
        let leading = || self.emitter.context.const_string(given, false).into();
        let zeros = |count| self.emitter.bytes_type(count).const_zero().into();
        match end - start - given.len() as u64 {
            0 => leading(),
            rest if given.is_empty() => zeros(rest),
            rest => self.emitter.context.const_struct(&[leading(), zeros(rest)], true).into(),
        }
    }

    fn bytes_and_addresses(
        &self,
        bytes: &[u8],
        addresses: &[Address],
        size: u64,
        resolve: Resolve<'_, 'ctx>,
    ) -> Result<Value<'ctx>> {
        let gap = |start, end| (start < end).then(|| self.bytes(bytes, start, end));
        let (mut parts, mut end) = (vec![], 0);
        for address in addresses {
            parts.extend(gap(end, address.offset));
            parts.push(
                self.emitter.constant_offset(resolve(address.symbol)?, address.addend).into(),
            );
            end = address.offset + Type::Pointer.size();
        }
        parts.extend(gap(end, size));
        Ok(self.emitter.context.const_struct(&parts, true).into())
    }

    fn fields(&self, fields: &[Field], resolve: Resolve<'_, 'ctx>) -> Result<Value<'ctx>> {
        let values = fields.iter().map(|field| match field {
            Field::Scalar(Operand::Symbol(name)) => Ok(resolve(*name)?.into()),
            Field::Scalar(operand) => self.constant(*operand),
            Field::Zeros(ty, count) => Ok(self.emitter.array_type(*ty, *count).const_zero().into()),
            Field::Struct(fields) => self.fields(fields, resolve),
        });
        Ok(self.emitter.context.const_struct(&values.collect::<Result<Vec<_>>>()?, false).into())
    }
}
