//! Where each variable of a kernel lives. The passes have told of those in a team's shared memory.

use crate::codes;
use crate::section::{Compiled, Kernel};
use crate::wording::subject;
use indexmap::{IndexMap, IndexSet};
use ompcc_ir::{self as ir, Construct, Slot};
use ompcc_offload::{Remark, Topic};
use ompcc_sema::hir::{self, Storage, Uses, Variable};
use ompcc_sema::openmp::{self, Capture, Passing, Reason};
use ompcc_source::{Span, Symbol};

/// The verb for one variable and for several, and the rest of the sentence.
type Home = ([&'static str; 2], &'static str);

const IS: [&str; 2] = ["is", "are"];
const LIVES: [&str; 2] = ["lives", "live"];

/// The variables that come from the host.
pub fn captured(kernel: &openmp::Kernel) -> Vec<Remark> {
    let placed = |it: &Capture| Some((home_of(it)?, it.item.name, it.item.span));
    by_home(kernel.captures.iter().filter_map(placed))
}

fn home_of(capture: &Capture) -> Option<Home> {
    Some(match (&capture.passing, capture.reason) {
        (Passing::Computed(_), _) | (_, Reason::HostValue) => return None,
        (Passing::Value, Reason::Scalar) => {
            (IS, "implicitly firstprivate: passed to the kernel by value, and never copied back")
        }
        (Passing::Value, _) => (IS, "passed to the kernel by value, and never copied back"),
        (Passing::Pointer | Passing::PointerCopy, _) => {
            (IS, "translated to point into the device's global memory")
        }
        (Passing::Mapped, _) => (IS, "mapped into global memory, which all teams share"),
        (Passing::PrivateCopy, _) => {
            (IS, "firstprivate: copied to global memory for this launch, and never copied back")
        }
        (Passing::DeviceAddress, _) => (IS, "on the device already, as the clause promises"),
    })
}

/// The `static` locals that are declared inside the region.
pub fn statics(kernel: &openmp::Kernel, uses: &Uses, function: &hir::Function) -> Vec<Remark> {
    let placed = |(variable, usage): (&Variable, &hir::Use)| {
        let Variable::Local(id) = *variable else { return None };
        let local = function.local(id);
        let Storage::Static(storage) = &local.storage else { return None };
        let is_own = kernel.captures.iter().all(|capture| capture.item.variable != *variable);
        is_own.then_some((static_home(storage.is_block_shared), local.name, usage.first))
    };
    by_home(uses.variables.iter().filter_map(placed))
}

/// The device's own copies of the file's variables, which the kernel or a function that it calls uses.
pub fn globals(kernel: &Kernel, module: &ir::Module) -> Vec<Remark> {
    let mut used = vec![];
    for function in reached_from(kernel.lowered, module) {
        function.body.each_operand(&mut |operand| {
            used.extend(operand.as_symbol().and_then(|name| module.globals.get(&name)));
        });
    }
    let home = (LIVES, "in the device's global memory, apart from the host's variable");
    let of_file = used.into_iter().filter(|global| global.host_visible);
    by_home(of_file.map(|global| (home, global.name, global.span)))
}

fn static_home(is_block_shared: bool) -> Home {
    match is_block_shared {
        true => (LIVES, "in each block's shared memory"),
        false => (LIVES, "in global memory for the whole run"),
    }
}

/// The reduced variables that the launcher need not copy.
pub fn pinned(kernel: &Kernel) -> Vec<Remark> {
    let home = (
        ["needs", "need"],
        "no transfer unless mapped already: the final fold writes to pinned host memory",
    );
    let folded = kernel.manifest.parameters.iter().filter(|parameter| parameter.fold_only);
    by_home(folded.map(|parameter| (home, parameter.name.as_str().into(), kernel.report.span)))
}

/// The variables of which each thread has its own.
pub fn private(kernel: &Kernel, compiled: &Compiled) -> Vec<Remark> {
    let functions = reached_from(kernel.lowered, compiled.lowered);
    let frames = compiled.llvm_ir.map(|text| allocas(text, &functions));
    let is_on_stack = |slot: &&Slot| frames.iter().flatten().any(|alloca| alloca.holds(slot));
    let own_slots = |function| private_slots(function, kernel);
    let home = match (compiled.is_optimized, &frames) {
        (false, _) => (IS, "private to each thread, on its stack as nothing is optimised"),
        (true, Some(_)) => (IS, "private to each thread, in registers"),
        (true, None) => (IS, "private to each thread"),
    };
    let slots = own_slots(kernel.lowered);
    let usual = slots.iter().filter(|slot| !compiled.is_optimized || !is_on_stack(slot));
    let mut remarks = by_home(usual.filter_map(|slot| Some((home, slot.name?, slot.span))));
    if compiled.is_optimized {
        let slots: Vec<_> = functions.into_iter().flat_map(own_slots).collect();
        remarks.extend(slots.iter().filter(is_on_stack).filter_map(on_stack));
    }
    remarks
}

fn on_stack(slot: &Slot) -> Option<Remark> {
    let Slot { name, size, span, .. } = *slot;
    let message =
        format!("'{}' takes {size} bytes of each thread's stack, which is slow memory", name?);
    let remark = codes::ON_STACK
        .at(span, message)
        .note(
            "registers have no address, and it is indexed at run time or its address is passed on",
        )
        .help("index it with constants, or in short loops of constant length");
    Some(Topic::Storage.missed(remark))
}

fn by_home(variables: impl Iterator<Item = (Home, Symbol, Span)>) -> Vec<Remark> {
    let mut homes: IndexMap<Home, (Span, IndexSet<Symbol>)> = IndexMap::new();
    for (home, name, span) in variables {
        homes.entry(home).or_insert((span, IndexSet::new())).1.insert(name);
    }
    let remark = |((verbs, rest), (span, names)): (Home, (Span, IndexSet<_>))| {
        let subject = subject(&Vec::from_iter(names), verbs);
        Topic::Storage.done(codes::VARIABLE.at(span, format!("{subject} {rest}")))
    };
    homes.into_iter().map(remark).collect()
}

/// The kernel and the user's functions that it calls.
fn reached_from<'a>(kernel: &'a ir::Function, module: &'a ir::Module) -> Vec<&'a ir::Function> {
    let mut found = IndexMap::from([(kernel.name, kernel)]);
    let mut next = 0;
    while let Some((_, &function)) = found.get_index(next) {
        function.body.each_operand(&mut |operand| {
            let callee = operand.as_symbol().and_then(|name| module.functions.get(&name));
            found.extend(callee.map(|callee| (callee.name, callee)));
        });
        next += 1;
    }
    found.into_values().collect()
}

/// The locals, but for those that another remark places.
fn private_slots(function: &ir::Function, kernel: &Kernel) -> Vec<Slot> {
    let mut slots = vec![];
    function.body.each_region(&mut |region| slots.extend_from_slice(&region.slots));
    let is_parameter =
        |slot: &Slot| function.parameters.iter().any(|it| Some(it.name) == slot.name);
    slots.retain(|slot| function.kernel.is_none() || !is_parameter(slot));
    slots.retain(|slot| !kernel.is_shared(slot.span));
    function.body.each_op(&mut |op| {
        let Some(Construct::Reduction { items, .. }) = op.construct() else { return };
        slots.retain(|slot| items.iter().all(|item| slot.name != Some(item.name)));
    });
    slots
}

struct Alloca<'a> {
    name: &'a str,
    /// Known for arrays and structs.
    bytes: Option<u64>,
}

/// What is left on the stack of these functions, and of the regions outlined from them.
fn allocas<'a>(llvm_ir: &'a str, functions: &[&ir::Function]) -> Vec<Alloca<'a>> {
    let is_wanted = |definition: &&str| {
        let name = definition.split(['@', '(']).nth(1).unwrap_or_default().trim_matches('"');
        let parent = name.split("_omp_outlined").next();
        functions.iter().any(|function| parent == Some(function.name.as_str()))
    };
    let definitions = llvm_ir.split("\ndefine ").skip(1).filter(is_wanted);
    definitions.flat_map(str::lines).filter_map(Alloca::parse).collect()
}

impl<'a> Alloca<'a> {
    fn parse(line: &'a str) -> Option<Self> {
        let (name, ty) = line.trim_start().strip_prefix('%')?.split_once(" = alloca ")?;
        let bytes = ty.strip_prefix('[').and_then(|ty| ty.split_once(" x i8]")?.0.parse().ok());
        Some(Alloca { name: name.split('.').next()?, bytes })
    }

    /// LLVM numbers the names that repeat.
    fn holds(&self, slot: &Slot) -> bool {
        let suffix = slot.name.and_then(|name| self.name.strip_prefix(name.as_str()));
        suffix.is_some_and(|suffix| suffix.bytes().all(|byte| byte.is_ascii_digit()))
            && self.bytes.map_or(slot.size <= 8, |bytes| bytes == slot.size)
    }
}
