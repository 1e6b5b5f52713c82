//! Moves locals that other threads can reach off the stack, which only its own thread can address.

use crate::analysis::{Pointers, Summaries, Traits, Use, address_taken, is_parallel};
use crate::plan::Notes;
use crate::program::{Program, Symbols};
use crate::report::Topic;
use crate::{codes, runtime};
use ompcc_ir::*;
use ompcc_source::Symbol;
use rustc_hash::FxHashSet;

/// The functions that a kernel may call from outside any parallel region.
pub fn called_from_serial_code(program: &Program) -> Symbols {
    fn add_callees(region: &Region, found: &mut Symbols) {
        for op in region.blocks.iter().flat_map(|block| &block.ops).filter(|op| !is_parallel(op)) {
            found.extend(op.callee());
            op.body().into_iter().for_each(|body| add_callees(body, found));
        }
    }
    let mut found: Symbols =
        program.kernel_names().into_iter().chain(address_taken(&program.module)).collect();
    let mut next = 0;
    while let Some(name) = found.get_index(next).copied() {
        program
            .module
            .functions
            .get(&name)
            .into_iter()
            .for_each(|function| add_callees(&function.body, &mut found));
        next += 1;
    }
    found
}

/// The locals of serial code that the workers of its parallel regions may use.
pub fn reached_by_workers(function: &Function, summaries: &Summaries) -> FxHashSet<Value> {
    let pointers = Pointers::of(function);
    let usage = summaries.region_usage(&function.body, &pointers);
    if !usage.traits.contains(Traits::PARALLEL) {
        return FxHashSet::default();
    }
    let mut reached: FxHashSet<_> = usage.locals(Use::ESCAPE).collect();
    let mut of_regions = vec![];
    function.body.each_op(&mut |op| {
        let usage =
            (op.callee().is_some() || is_parallel(op)).then(|| summaries.usage(op, &pointers));
        if let Some(usage) = usage.filter(|usage| usage.traits.contains(Traits::PARALLEL)) {
            reached.extend(usage.locals(Use::all()));
            op.body()
                .into_iter()
                .for_each(|body| body.each_definition(&mut |value| of_regions.push(value)));
        }
    });
    of_regions.iter().for_each(|value| _ = reached.remove(value));
    reached
}

/// The locals whose address a thread may publish, and then synchronise so that others can use it.
pub fn reached_by_other_threads(
    module: &Module,
    function: &Function,
    summaries: &Summaries,
) -> FxHashSet<Value> {
    let (pointers, lent) = (Pointers::of(function), lent_to_library(module, function));
    let may_be_published = |slot: &&Slot| {
        slot.name.is_some() || !slot.span.is_embedded() && !lent.contains(&slot.address)
    };
    let mut scopes = vec![];
    scopes.extend(function.kernel.is_none().then_some(&function.body));
    function.body.each_op(&mut |op| scopes.extend(op.body().filter(|_| is_parallel(op))));
    let mut reached = FxHashSet::default();
    for scope in scopes.into_iter().filter(|_| !function.span.is_embedded()) {
        let usage = summaries.region_usage(scope, &pointers);
        let escaped: FxHashSet<_> = usage
            .locals(Use::ESCAPE)
            .filter(|_| usage.traits.contains(Traits::SYNCHRONIZES))
            .collect();
        scope.each_region(&mut |region| {
            let slots = region.slots.iter().filter(may_be_published).map(|slot| slot.address);
            reached.extend(slots.filter(|address| escaped.contains(address)));
        });
    }
    reached
}

/// The last arguments of library calls. Those of `printf` and its kin escape, but only within the call.
fn lent_to_library(module: &Module, function: &Function) -> FxHashSet<Value> {
    let mut lent = FxHashSet::default();
    function.body.each_op(&mut |op| {
        let callee = op.callee().and_then(|name| module.functions.get(&name));
        if let OpKind::Call { arguments, .. } = &op.kind
            && callee.is_some_and(|callee| callee.span.is_embedded())
        {
            lent.extend(arguments.last().and_then(|it| it.as_value()));
        }
    });
    lent
}

pub struct Globalizer<'a, 'p> {
    pub program: &'a mut Program<'p>,
    pub notes: &'a mut Notes,
    /// The static shared memory that it has made, each with one team's size.
    pub team_storage: Vec<Symbol>,
    in_kernel: bool,
    has_moved_any: bool,
}

impl<'a, 'p> Globalizer<'a, 'p> {
    pub fn new(program: &'a mut Program<'p>, notes: &'a mut Notes, in_kernel: bool) -> Self {
        Globalizer { program, notes, team_storage: vec![], in_kernel, has_moved_any: false }
    }

    pub fn has_moved_any(&self) -> bool {
        self.has_moved_any
    }

    pub fn run(&mut self, function: &mut Function, slots: &FxHashSet<Value>) {
        if !slots.is_empty() {
            self.has_moved_any = true;
            function.edit(|builder, body| self.region(builder, body, slots, self.in_kernel));
        }
    }

    /// `once_per_team` tells whether a slot of the region exists at most once for each team.
    fn region(
        &mut self,
        builder: &mut Builder,
        region: Region,
        slots: &FxHashSet<Value>,
        once_per_team: bool,
    ) -> Region {
        let mut region = builder.rebuild(region, &mut |builder, mut op| {
            let once_per_team = once_per_team && !is_parallel(&op);
            if let Some(body) = op.body_mut() {
                *body = self.region(builder, std::mem::take(body), slots, once_per_team);
            }
            builder.push(op);
        });
        let moved: Vec<_> =
            region.slots.extract_if(.., |slot| slots.contains(&slot.address)).collect();
        if moved.is_empty() {
            return region;
        }
        builder.nested(|builder| {
            let frees: Vec<_> =
                moved.iter().filter_map(|slot| self.place(builder, slot, once_per_team)).collect();
            for block in region
                .blocks
                .iter_mut()
                .filter(|block| matches!(block.exit, Exit::Yield | Exit::Return(_)))
            {
                block.ops.extend(frees.iter().rev().cloned());
            }
            builder.splice(region);
        })
    }

    /// Defines the slot's address, and returns the operation that frees it.
    fn place(&mut self, builder: &mut Builder, slot: &Slot, once_per_team: bool) -> Option<Op> {
        builder.span = slot.span;
        let size = slot.size.max(1).next_multiple_of(slot.align.into());
        let options = self.program.options;
        if !(options.optimize
            && once_per_team
            && self.notes.fits_shared(size, options.arch.grid().shared_memory))
        {
            self.remark_on_allocation(slot, once_per_team);
            return Some(allocate(builder, slot));
        }
        let name = format!(
            "{}_{}_shared",
            builder.function.name,
            slot.name.map_or("temporary", |name| name.as_str())
        );
        let name: String =
            name.chars().map(|it| if it.is_ascii_alphanumeric() { it } else { '_' }).collect();
        let storage = self.program.add_storage(&name, Space::Shared, size, slot.align, slot.span);
        self.team_storage.push(storage);
        self.notes.shared_bytes += size;
        let part = runtime::team_storage(builder, storage, size);
        builder.push(Op::new(Some(slot.address), part, slot.span));
        if let Some(name) = slot.name {
            let message = format!(
                "'{name}' takes {size} bytes of shared memory for each team, since its threads share it"
            );
            self.notes
                .remarks
                .push(Topic::Storage.done(codes::TEAM_STORAGE.at(slot.span, message)));
        }
        None
    }

    fn remark_on_allocation(&mut self, slot: &Slot, once_per_team: bool) {
        let Some(name) = slot.name else { return };
        let (cause, help) = match (self.program.options.optimize, once_per_team) {
            (false, _) => ("it is not optimised", "compile with -O2"),
            (true, true) => (
                "it does not fit in shared memory",
                "make it smaller, or map an array that has a part for each team",
            ),
            (true, false) => (
                "several threads or calls may each have one",
                "keep its address from other threads, or declare it in the team's own code",
            ),
        };
        let message = format!(
            "'{name}' is allocated at run time, {} bytes each time, because other threads can reach it (globalization)",
            slot.size
        );
        let cost = format!(
            "each allocation is a call of __kmpc_alloc_shared, which uses global memory once its small shared stack is full; it stays because {cause}"
        );
        self.notes.remarks.push(
            Topic::Storage.missed(codes::GLOBALIZED.at(slot.span, message).note(cost).help(help)),
        );
    }
}

fn allocate(builder: &mut Builder, slot: &Slot) -> Op {
    let padding = u64::from(slot.align.saturating_sub(runtime::ALLOCATION_ALIGN));
    let size = Operand::size(slot.size + padding);
    let call = |name, arguments| OpKind::Call { callee: Operand::symbol(name), arguments };
    let mut definition = call(runtime::ALLOC_SHARED, vec![size]);
    let mut memory = slot.address.into();
    if padding > 0 {
        memory = builder.value(Type::Pointer, definition);
        definition = OpKind::Offset {
            base: memory,
            index: bytes_to_alignment(builder, memory, slot.align.into()),
            scale: 1,
        };
    }
    builder.push(Op::new(Some(slot.address), definition, slot.span));
    Op::new(None, call(runtime::FREE_SHARED, vec![memory, size]), slot.span)
}

/// How far `pointer` is from the next multiple of `align`, as an `I64`.
pub fn bytes_to_alignment(builder: &mut Builder, pointer: Operand, align: u64) -> Operand {
    let address = builder.cast(Cast::Bits, pointer, Type::I64);
    let negated = builder.binary(BinaryOp::Subtract, Operand::size(0), address);
    builder.binary(BinaryOp::And, negated, Operand::size(align - 1))
}

/// Reports the variable-length arrays, which lowering has already given to `__kmpc_alloc_shared`.
pub fn remark_on_variable_lengths(function: &Function, notes: &mut Notes) {
    function.body.each_op(&mut |op| {
        if runtime::is_call_of(op, runtime::ALLOC_SHARED) && !op.span.is_embedded() {
            let remark = codes::GLOBALIZED.at(op.span, "this array is allocated at run time, because its size is not a constant (globalization)");
            let cost = "each allocation is a call of __kmpc_alloc_shared, which uses global memory inside parallel regions";
            notes.remarks.push(Topic::Storage.missed(remark.note(cost).help("give it a constant size")));
        }
    });
}
