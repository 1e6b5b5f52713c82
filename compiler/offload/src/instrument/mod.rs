//! Tells the simulator's checker what only C knows: names, bounds, teams and the program's barriers.
//!
//! [`Names::of`] reads the program as it was lowered, and [`insert`] adds calls once the constructs
//! are gone, so the checked program has the same modes and storage as the real one. The simulator
//! answers the calls. To LLVM they are opaque, which keeps every marked access in its place.

mod addresses;
mod heap;
mod names;
mod slots;

pub use names::Names;

use crate::clean::needed_values;
use crate::program::Program;
use crate::runtime;
use addresses::Addresses;
use indexmap::IndexMap;
use ompcc_abi::services::CHECK_PREFIX;
use ompcc_ir::*;
use ompcc_source::{Span, Symbol};
use rustc_hash::{FxHashMap, FxHashSet};
use slots::Slots;

/// The calls after which a thread may have another number or team.
const IDENTITY_CHANGES: [&str; 4] =
    ["__kmpc_target_init", "__kmpc_teams_begin", "__kmpc_teams_next", PARALLEL];
const PARALLEL: &str = "__kmpc_parallel_51";

pub fn is_marker(name: Symbol) -> bool {
    name.as_str().starts_with(CHECK_PREFIX)
}

pub fn insert(program: &mut Program, names: &Names) {
    let of_user = program.module.functions.values().filter(|function| !function.span.is_embedded());
    let functions: Vec<_> = of_user.map(|function| function.name).collect();
    let regions = parallel_regions(&program.module);
    let mut shared = Shared { names, texts: FxHashMap::default(), barriers: 0 };
    for name in functions {
        program.edit(name, |program, function| {
            let addresses = Addresses::of(function);
            let slots = Slots::of(function, &addresses, names);
            let (needed, statics) = (needed_values(function), IndexMap::new());
            let mut marker = Instrumenter {
                program,
                shared: &mut shared,
                addresses,
                slots: &slots,
                needed,
                statics,
            };
            marker.function(function, regions.contains(&name));
        });
    }
}

fn parallel_regions(module: &Module) -> FxHashSet<Symbol> {
    let mut regions = FxHashSet::default();
    for function in module.functions.values() {
        function.body.each_op(&mut |op| {
            if runtime::is_call_of(op, PARALLEL) {
                op.each_operand(&mut |operand| regions.extend(operand.as_symbol()));
            }
        });
    }
    regions
}

/// What lasts from one function to the next.
struct Shared<'a> {
    names: &'a Names,
    texts: FxHashMap<Symbol, Operand>,
    barriers: i32,
}

struct Instrumenter<'a, 'n, 'p> {
    program: &'a mut Program<'p>,
    shared: &'a mut Shared<'n>,
    addresses: Addresses,
    slots: &'a Slots,
    /// By value: whether the program does anything with it.
    needed: Vec<bool>,
    /// The variables in shared memory that the function accesses or hands on, with their sizes.
    statics: IndexMap<Symbol, u64>,
}

impl Instrumenter<'_, '_, '_> {
    fn function(&mut self, function: &mut Function, is_parallel_region: bool) {
        function.edit(|builder, body| {
            let mut body = builder.rebuild(body, &mut |builder, op| self.op(builder, op));
            let slots = std::mem::take(&mut body.slots);
            builder.open_region();
            if is_parallel_region {
                identify(builder);
            }
            self.declare_statics(builder);
            slots.iter().for_each(|slot| self.slot(builder, *slot));
            self.release_on_return(&mut body, &slots);
            builder.splice(body);
            builder.close_region()
        });
        function.body.tidy();
    }

    fn note_static(&mut self, pointer: Operand) {
        let global = pointer.as_symbol().and_then(|name| self.program.module.globals.get(&name));
        self.statics
            .extend(global.filter(|it| it.space == Space::Shared).map(|it| (it.name, it.size)));
    }

    fn declare_statics(&self, builder: &mut Builder) {
        for (&variable, &size) in &self.statics {
            let [size, margin] = [size, 0].map(Operand::size);
            mark(builder, "object", &[Operand::NULL, Operand::Symbol(variable), size, margin]);
        }
    }

    /// Once the function is inlined, LLVM may give its slots' room to others.
    fn release_on_return(&self, body: &mut Region, slots: &[Slot]) {
        let callee = Operand::symbol(&format!("{CHECK_PREFIX}release"));
        for block in body.blocks.iter_mut().filter(|it| matches!(it.exit, Exit::Return(_))) {
            for slot in slots.iter().filter(|slot| self.slots.is_watched(slot.address)) {
                let release = OpKind::Call { callee, arguments: vec![slot.address.into()] };
                block.ops.push(Op::new(None, release, block.exit_span));
            }
        }
    }

    fn op(&mut self, builder: &mut Builder, op: Op) {
        if runtime::is_call_of(&op, runtime::BARRIER) {
            return self.barrier(builder, op);
        }
        if let OpKind::Store { value, .. } | OpKind::Select { then: value, .. } = op.kind {
            self.note_static(value);
        }
        let is_marked = self.mark_accesses(builder, &op);
        heap::before(builder, &op);
        builder.push(op.clone());
        heap::after(builder, &op);
        if let Some(unused) =
            addresses::loaded(&op).filter(|it| is_marked && !self.needed[it.index()])
        {
            keep(builder, unused.into());
        }
        if let Some((address, size)) = op.result.zip(self.addresses.object_size(&op)) {
            let name = self.text(self.shared.names.of_variable(op.span), op.span);
            mark(builder, "object", &[name, address.into(), size, Operand::size(0)]);
        } else if IDENTITY_CHANGES.iter().any(|name| runtime::is_call_of(&op, name)) {
            identify(builder);
        }
    }

    /// Returns whether it made any mark.
    fn mark_accesses(&mut self, builder: &mut Builder, op: &Op) -> bool {
        let mut is_marked = false;
        for (address, size, usage) in addresses::accesses(op, &builder.function) {
            let name = self.shared.names.of_access(op.span, usage);
            let Some(name) = name.filter(|_| self.needs_mark(address)) else { continue };
            let marker = match (usage, addresses::loaded(op)) {
                (Usage::Write, _) => "write",
                (Usage::Read, Some(value)) if !self.addresses.is_bit_field_word(value, address) => {
                    "read"
                }
                (Usage::Read, _) => "copy",
            };
            self.access(builder, marker, name, address, size);
            is_marked = true;
        }
        is_marked
    }

    /// A slot that is not watched can go to registers, which a mark would prevent.
    fn needs_mark(&self, address: Operand) -> bool {
        self.addresses.base(address).as_value().is_none_or(|base| !self.slots.is_private(base))
    }

    fn access(
        &mut self,
        builder: &mut Builder,
        marker: &str,
        name: Option<Symbol>,
        address: Operand,
        size: Operand,
    ) {
        let name = self.text(name, builder.span);
        let base = self.addresses.base(address);
        mark(builder, marker, &[name, address, base, size]);
        self.note_static(base);
        for (member, limit, member_name) in self.addresses.indexed_members(address) {
            let [address, start] =
                [address, member].map(|pointer| builder.cast(Cast::Bits, pointer, Type::I64));
            let offset = builder.binary(BinaryOp::Subtract, address, start);
            let member_name = self.text(member_name, builder.span);
            mark(builder, "member", &[member_name, offset, size, Operand::size(limit)]);
        }
    }

    fn barrier(&mut self, builder: &mut Builder, op: Op) {
        self.shared.barriers += 1;
        let site = Operand::i32(self.shared.barriers);
        let threads = runtime::value(builder, Type::I32, "omp_get_num_threads", &[]);
        mark(builder, "arrive", &[site, threads]);
        builder.push(op);
        mark(builder, "depart", &[site]);
    }

    fn slot(&mut self, builder: &mut Builder, slot: Slot) {
        builder.span = slot.span;
        if !self.slots.is_watched(slot.address) {
            builder.region().slots.push(slot);
            for &(offset, ty) in self.slots.perhaps_unwritten(slot.address) {
                let name = self.text(slot.name, slot.span);
                let address = builder.offset_bytes(slot.address.into(), offset);
                let value = undefined(builder, name, ty);
                let align = 1 << (offset | u64::from(slot.align)).trailing_zeros();
                builder.effect(OpKind::Store { address, value, align, access: Access::Plain });
            }
            return;
        }
        let margin = Operand::size(slots::margin(&slot));
        let base = builder.slot(
            slot.name,
            slot.size.next_multiple_of(8) + 2 * slots::margin(&slot),
            slot.align.max(8),
        );
        builder.push(Op::new(
            Some(slot.address),
            OpKind::Offset { base, index: margin, scale: 1 },
            slot.span,
        ));
        let name = self.text(slot.name, slot.span);
        mark(builder, "object", &[name, slot.address.into(), Operand::size(slot.size), margin]);
    }

    /// The address of a string in the module, or null.
    fn text(&mut self, text: Option<Symbol>, span: Span) -> Operand {
        let Some(text) = text else { return Operand::NULL };
        let name = Symbol::from(format!("{CHECK_PREFIX}name_{}", self.shared.texts.len()));
        *self.shared.texts.entry(text).or_insert_with(|| {
            let bytes = text.as_str().as_bytes().to_vec();
            let name = self.program.add_storage(
                name.as_str(),
                Space::ReadOnly,
                bytes.len() as u64 + 1,
                1,
                span,
            );
            self.program.module.globals[&name].initializer =
                Initializer::Bytes { bytes, addresses: vec![] };
            Operand::Symbol(name)
        })
    }
}

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub enum Usage {
    Read,
    Write,
}

fn mark(builder: &mut Builder, marker: &str, arguments: &[Operand]) {
    runtime::call(builder, &format!("{CHECK_PREFIX}{marker}"), arguments);
}

fn identify(builder: &mut Builder) {
    let identity = ["omp_get_team_num", "omp_get_thread_num"]
        .map(|query| runtime::value(builder, Type::I32, query, &[]));
    mark(builder, "identity", &identity);
}

/// Stops LLVM from dropping a load whose value nothing uses.
fn keep(builder: &mut Builder, value: Operand) {
    let ty = builder.type_of(value);
    if let Some(integer) =
        Type::integer_of_size(ty.size()).filter(|_| !matches!(ty, Type::Wide(_) | Type::Bool))
    {
        let bits = builder.cast(Cast::Bits, value, integer);
        let word = builder.resize(bits, Sign::Unsigned, Type::I64);
        mark(builder, "keep", &[word]);
    }
}

/// A value whose use the checker reports.
fn undefined(builder: &mut Builder, name: Operand, ty: Type) -> Operand {
    let word = runtime::value(builder, Type::I64, &format!("{CHECK_PREFIX}undefined"), &[name]);
    let bits =
        builder.cast(Cast::Truncate, word, Type::integer_of_size(ty.size()).unwrap_or(Type::I64));
    builder.cast(Cast::Bits, bits, ty)
}
