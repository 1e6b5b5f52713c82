//! Describes the finished kernels to whoever launches them.

use crate::codes;
use crate::entry::{block_size, file_name, max_blocks};
use crate::plan::{Notes, Plan};
use crate::program::{Program, Symbols};
use ompcc_abi::manifest::{self, ExecMode, Parameter, ParameterType, Variable};
use ompcc_abi::{launch, services};
use ompcc_ir::*;
use ompcc_source::{Diagnostic, Symbol};
use rustc_hash::FxHashSet;

/// The stack for calls whose depth is not known: this much, and room for this many of the largest frame.
const OPEN_STACK_BYTES: u64 = 8 << 10;
const OPEN_STACK_FRAMES: u64 = 8;

pub fn describe_kernel(
    program: &Program,
    name: Symbol,
    plan: &Plan,
    notes: &Notes,
    recursive: &FxHashSet<Symbol>,
) -> Result<manifest::Kernel, Diagnostic> {
    let (kernel, arch) = (&program.module.functions[&name], program.options.arch);
    let reached = program.reachable_with_pointers(name);
    let reaches = |names: &[&str]| names.iter().any(|name| reached.contains(&Symbol::from(*name)));
    let reserved_threads = if plan.mode == ExecMode::Generic { arch.grid().warp_size } else { 0 };
    let threads_multiple =
        if plan.has_whole_warps || reserved_threads > 0 { arch.grid().warp_size } else { 1 };

    let is_open =
        program.calls_pointer(&reached) || reached.iter().any(|name| recursive.contains(name));
    check_stack(program, kernel, &reached)?;
    Ok(manifest::Kernel {
        name: name.to_string(),
        file: file_name(kernel).into(),
        line: kernel.span.start.line,
        exec_mode: plan.mode,
        parameters: parameters(kernel, plan),
        has_teams: plan.has_teams,
        team_width: plan.width,
        min_threads: reserved_threads + threads_multiple,
        max_threads: block_size(plan, plan.max_team_threads, arch),
        threads_multiple,
        preferred_threads: if reserved_threads > 0 {
            plan.preferred_threads
        } else {
            block_size(plan, plan.preferred_threads, arch)
        },
        reserved_threads,
        max_blocks: max_blocks(program, plan, notes),
        teams_loop: notes.teams_loop,
        scratch_bytes: notes.scratch_bytes,
        scratch_may_be_null: true,
        shared_bytes: shared_bytes(program, kernel, &reached)?,
        stack_bytes: is_open.then(|| open_stack_bytes(program, &reached)),
        uses_heap: reaches(&[services::HEAP, "__driver_malloc"]),
        reduces_on_heap: notes.reduces_on_heap,
        uses_printf: reaches(&[services::OUTPUT, "__driver_vprintf"]),
    })
}

fn parameters(kernel: &Function, plan: &Plan) -> Vec<Parameter> {
    let fold_only =
        std::iter::repeat_n(&false, manifest::Kernel::LAUNCH_PARAMETERS).chain(&plan.fold_only);
    let describe = |(parameter, fold_only): (&ompcc_ir::Parameter, &bool)| {
        let ty = match kernel.type_of(parameter.value) {
            Type::Bool | Type::I8 => ParameterType::I8,
            Type::I16 | Type::F16 => ParameterType::I16,
            Type::I32 => ParameterType::I32,
            Type::I64 => ParameterType::I64,
            Type::F32 => ParameterType::F32,
            Type::F64 => ParameterType::F64,
            Type::Pointer => ParameterType::Pointer,
            Type::I128 | Type::Wide(_) => unreachable!("a larger capture goes by address"),
        };
        Parameter { name: parameter.name.to_string(), ty, fold_only: *fold_only }
    };
    kernel.parameters.iter().zip(fold_only).map(describe).collect()
}

fn shared_bytes(
    program: &Program,
    kernel: &Function,
    reached: &Symbols,
) -> Result<u64, Diagnostic> {
    let shared: Vec<_> = reached
        .iter()
        .filter_map(|name| program.module.globals.get(name))
        .filter(|it| it.space == Space::Shared)
        .collect();
    let bytes = shared.iter().fold(0u64, |bytes, global| {
        bytes.next_multiple_of(global.align.into()).saturating_add(global.size)
    });
    let capacity = program.options.arch.grid().shared_memory;
    match shared.iter().max_by_key(|global| global.size) {
        Some(largest) if bytes > capacity.into() => Err(codes::TOO_MUCH_SHARED_MEMORY
            .at(
                kernel.span,
                format!(
                    "this region needs {bytes} bytes of shared memory, and a block has {capacity}"
                ),
            )
            .label(largest.span, format!("this takes {} bytes", largest.size))
            .help("make it smaller, or leave it in ordinary memory")),
        _ => Ok(bytes),
    }
}

/// Variables may share stack space, so only one that is too large alone is sure not to fit.
fn check_stack(program: &Program, kernel: &Function, reached: &Symbols) -> Result<(), Diagnostic> {
    let capacity = program.options.arch.grid().stack;
    let functions = reached.iter().filter_map(|name| program.module.functions.get(name));
    let mut slots = functions.flat_map(|function| &function.body.slots);
    let Some(slot) = slots.find(|slot| slot.size > capacity.into()) else { return Ok(()) };
    let message =
        format!("this region needs {} bytes of stack, and a thread has {capacity}", slot.size);
    Err(codes::TOO_MUCH_STACK
        .at(kernel.span, message)
        .label(slot.span, "each thread has its own copy of this")
        .help("make it smaller, or map an array that the threads share"))
}

fn open_stack_bytes(program: &Program, reached: &Symbols) -> u64 {
    let functions = reached.iter().filter_map(|name| program.module.functions.get(name));
    let frames: Vec<u64> = functions
        .map(|function| function.body.slots.iter().map(|slot| slot.size.next_multiple_of(8)).sum())
        .collect();
    let largest = frames[1..].iter().max().copied().unwrap_or(0);
    OPEN_STACK_BYTES
        + frames.iter().sum::<u64>()
        + (OPEN_STACK_FRAMES * largest).min(OPEN_STACK_BYTES * OPEN_STACK_FRAMES)
}

/// The host fills these in, in the modules that have turned out to use them.
pub fn expose_runtime_variables(module: &mut Module) {
    for name in [launch::DEVICE_ENVIRONMENT, services::HEAP, services::OUTPUT] {
        module.globals.entry(name.into()).and_modify(|global| global.host_visible = true);
    }
}

pub fn variables(module: &Module) -> Vec<Variable> {
    module
        .globals
        .values()
        .filter(|global| global.host_visible)
        .map(|global| Variable { name: global.name.to_string(), size: global.size })
        .collect()
}
