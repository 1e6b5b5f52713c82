//! Objects with static storage: global variables, static locals, strings and constant tables.

use crate::context::Lowering;
use crate::function::linkage;
use crate::names::{owned, symbol};
use ompcc_ir::{self as ir, Initializer, Linkage, Module, Operand, Space};
use ompcc_sema::Global;
use ompcc_sema::hir::{self, AddressBase, Data, LocalId, Storage, Variable};
use ompcc_sema::types::Type;
use ompcc_source::{Span, Symbol};
use rustc_hash::FxHashMap;

/// Names and defines the static objects that belong to one function or variable.
#[derive(Default)]
pub(crate) struct Statics<'a> {
    locals: FxHashMap<LocalId, (Symbol, &'a hir::Local)>,
    /// How many nameless objects each owner has so far.
    nameless: FxHashMap<Symbol, usize>,
    /// By owner and text.
    strings: FxHashMap<(Symbol, Vec<u8>), Symbol>,
}

pub(crate) fn define_global(module: &mut Module, declared: &Global, data: &Data) {
    let space = space(&declared.ty, declared.attributes.is_block_shared);
    let mut global = internal(symbol(declared.name), space, declared.alignment, declared.span);
    global.linkage = linkage(declared);
    Statics::default().define(module, global, data);
}

impl Lowering<'_> {
    pub(crate) fn static_local(&mut self, local: LocalId) -> Symbol {
        self.statics.local(&mut self.module, local)
    }

    /// The address of a read-only copy of `bytes`.
    pub(crate) fn string(&mut self, bytes: &[u8]) -> Operand {
        let (owner, span) = (self.builder.function.name, self.builder.span);
        Operand::Symbol(self.statics.string(&mut self.module, owner, bytes, span))
    }

    pub(crate) fn constant_table(&mut self, bytes: Vec<u8>, align: u32) -> Operand {
        let name = self.statics.next_name(self.builder.function.name);
        let global = internal(name, Space::ReadOnly, align.into(), self.builder.span);
        self.statics.define(&mut self.module, global, &plain_data(bytes));
        Operand::Symbol(name)
    }
}

impl<'a> Statics<'a> {
    /// A static local has the same symbol in the function's kernels as in its device version.
    pub fn of(function: &'a hir::Function) -> Statics<'a> {
        let mut statics = Statics::default();
        let mut namesakes = FxHashMap::default();
        for (id, local) in (0..).zip(&function.locals).filter(|(_, local)| local.is_static()) {
            let count = namesakes.entry(local.name).or_insert(0);
            let name = owned(symbol(function.name), symbol(local.name).as_str(), *count);
            statics.locals.insert(LocalId(id), (name, local));
            *count += 1;
        }
        statics
    }

    fn local(&mut self, module: &mut Module, id: LocalId) -> Symbol {
        let (name, local) = self.locals[&id];
        if let Storage::Static(storage) = &local.storage
            && !module.defines(name)
        {
            let space = space(&local.ty, storage.is_block_shared);
            self.define(module, internal(name, space, local.alignment, local.span), &storage.data);
        }
        name
    }

    fn string(&mut self, module: &mut Module, owner: Symbol, bytes: &[u8], span: Span) -> Symbol {
        let key = (owner, bytes.to_vec());
        if let Some(name) = self.strings.get(&key) {
            return *name;
        }
        // The bytes may be those of a wide string.
        let align = if bytes.ends_with(&[0, 0]) { 4 } else { 1 };
        let name = self.next_name(owner);
        self.define(
            module,
            internal(name, Space::ReadOnly, align, span),
            &plain_data(bytes.to_vec()),
        );
        self.strings.insert(key, name);
        name
    }

    fn next_name(&mut self, owner: Symbol) -> Symbol {
        let count = self.nameless.entry(owner).or_insert(0);
        *count += 1;
        // No static local can be called `const`.
        owned(owner, "const", *count - 1)
    }

    /// The global is in the module before its initialiser is read, since that may point back to it.
    fn define(&mut self, module: &mut Module, global: ir::Global, data: &Data) {
        let (name, span) = (global.name, global.span);
        module.add_global(ir::Global { size: data.size, ..global });
        let addresses: Vec<_> = (data.relocations.iter())
            .map(|relocation| ir::Address {
                offset: relocation.offset,
                symbol: self.base(module, name, &relocation.address.base, span),
                addend: relocation.address.addend,
            })
            .collect();
        let nonzero_end = data.bytes.iter().rposition(|byte| *byte != 0).map_or(0, |last| last + 1);
        let end = nonzero_end.max(addresses.last().map_or(0, |last| last.offset as usize + 8));
        if end > 0 {
            let mut bytes = data.bytes[..nonzero_end].to_vec();
            bytes.resize(end, 0);
            module.globals[&name].initializer = Initializer::Bytes { bytes, addresses };
        }
    }

    fn base(
        &mut self,
        module: &mut Module,
        owner: Symbol,
        base: &AddressBase,
        span: Span,
    ) -> Symbol {
        match base {
            AddressBase::Variable(Variable::Local(local)) => self.local(module, *local),
            AddressBase::Variable(Variable::Global(name)) | AddressBase::Function(name) => {
                symbol(*name)
            }
            AddressBase::String(bytes) => self.string(module, owner, bytes, span),
            AddressBase::Literal { data, alignment } => {
                let name = self.next_name(owner);
                self.define(module, internal(name, Space::Global, *alignment, span), data);
                name
            }
        }
    }
}

fn internal(name: Symbol, space: Space, alignment: u64, span: Span) -> ir::Global {
    ir::Global {
        name,
        linkage: Linkage::Internal,
        host_visible: false,
        space,
        size: 0,
        align: alignment as u32,
        initializer: Initializer::Zero,
        span,
    }
}

fn plain_data(bytes: Vec<u8>) -> Data {
    Data { size: bytes.len() as u64, bytes, relocations: vec![] }
}

fn space(ty: &Type, is_block_shared: bool) -> Space {
    if is_block_shared {
        Space::Shared
    } else if ty.is_const() && !ty.innermost_element().qualifiers.is_volatile {
        Space::ReadOnly
    } else {
        Space::Global
    }
}
