//! The order of the passes.

use crate::analysis::{Summaries, Traits, recursive_functions};
use crate::clean::{inline_calls, op_count, simplify, split_slots};
use crate::globalize::{self, Globalizer};
use crate::plan::{Notes, Plan};
use crate::program::{Program, Symbols};
use crate::*;
use indexmap::IndexMap;
use ompcc_ir::{Function, Inline, verify};
use ompcc_source::Diagnostic;

/// A function this small is inlined early, so that the analyses see what it does.
const SMALL_FUNCTION: usize = 192;
/// Small functions that each call the next twice would otherwise grow a kernel without bound.
const SMALL_WITH_CALLEES: usize = 2048;

pub fn offload(
    program: Module,
    library: &dyn Library,
    options: &Options,
) -> Result<Offloaded, Vec<Diagnostic>> {
    let names = options.check.then(|| instrument::Names::of(&program));
    let mut program = Program::new(program, library, options);
    indirect::translate_host_addresses(&mut program);
    program.link();
    stop_on(program.faults())?;
    if options.optimize {
        inline_early(&mut program);
    }
    let mut summaries = Summaries::of(&program);
    stop_on(
        program
            .module
            .kernels()
            .filter_map(|kernel| mode::check_teams_stands_alone(kernel, &summaries))
            .collect(),
    )?;
    let kernels = remove_constructs(&mut program, &mut summaries);
    if let Some(names) = &names {
        instrument::insert(&mut program, names);
    }
    if options.optimize {
        inline_runtime(&mut program, &summaries, &kernels);
    }
    program.link();
    stop_on(program.faults())?;
    let environments: Vec<_> =
        kernels.iter().map(|kernel| (kernel.name, kernel.environment)).collect();
    thread_state::place_thread_state(&mut program, &environments);
    if options.optimize && !options.check {
        for kernel in &kernels {
            program.edit(kernel.name, |program, function| {
                split_slots(function);
                simplify(function, &program.facts());
            });
        }
        program.link();
    }
    finish(program, kernels)
}

fn stop_on(errors: Vec<Diagnostic>) -> Result<(), Vec<Diagnostic>> {
    if errors.is_empty() { Ok(()) } else { Err(errors) }
}

struct Kernel {
    name: Symbol,
    environment: Symbol,
    plan: Plan,
    /// With those of the functions that it reaches.
    notes: Notes,
}

/// Brings parallel regions into their kernels, which SPMD mode needs, and small functions into loops.
fn inline_early(program: &mut Program) {
    let (summaries, recursive) = (Summaries::of(program), recursive_functions(&program.module));
    let mut wanted = |program: &Program, callee: &Function| {
        // The checker knows what a call of the library does, and not what its body does.
        let is_small = size_with_callees(program, callee, SMALL_WITH_CALLEES).is_some()
            && op_count(&callee.body) <= SMALL_FUNCTION
            && !(program.options.check && callee.span.is_embedded())
            && !runtime::holds(callee)
            && !summaries.traits(callee.name).contains(Traits::WRITES);
        let has_constructs = summaries.traits(callee.name).contains(Traits::PARALLEL)
            || callee.body.find_op(&|op| op.body().is_some()).is_some();
        !recursive.contains(&callee.name) && (is_small || has_constructs)
    };
    for kernel in program.kernel_names() {
        program.edit(kernel, |program, kernel| inline_calls(program, kernel, None, &mut wanted));
    }
    program.link();
}

/// The operations of `function` and of the small ones that it calls, unless they are more than `room`.
fn size_with_callees(program: &Program, function: &Function, room: usize) -> Option<usize> {
    let mut size = Some(op_count(&function.body)).filter(|size| *size <= room);
    function.body.each_op(&mut |op| {
        let callee = op.callee().and_then(|name| program.module.functions.get(&name));
        if let Some(callee) = callee.filter(|it| op_count(&it.body) <= SMALL_FUNCTION) {
            size =
                size.and_then(|size| Some(size + size_with_callees(program, callee, room - size)?));
        }
    });
    size
}

fn remove_constructs(program: &mut Program, summaries: &mut Summaries) -> Vec<Kernel> {
    let reached: IndexMap<_, _> = program
        .kernel_names()
        .into_iter()
        .map(|name| (name, program.reachable_with_pointers(name)))
        .collect();
    let in_serial_code = globalize::called_from_serial_code(program);
    let others = program
        .module
        .functions
        .values()
        .filter(|it| it.kernel.is_none() && !it.span.is_embedded());
    let mut functions = IndexMap::new();
    for name in others.map(|function| function.name).collect::<Vec<_>>() {
        let is_serial = in_serial_code.contains(&name);
        functions.insert(
            name,
            program.edit(name, |program, function| {
                plain_function(program, summaries, function, is_serial)
            }),
        );
    }
    let each = |(name, reached): (Symbol, Symbols)| {
        let callees: Vec<_> = reached.iter().filter_map(|name| functions.get(name)).collect();
        program.edit(name, |program, function| kernel(program, summaries, function, &callees))
    };
    reached.into_iter().map(each).collect()
}

fn plain_function(
    program: &mut Program,
    summaries: &mut Summaries,
    function: &mut Function,
    in_serial_code: bool,
) -> Notes {
    let mut notes = Notes::default();
    globalize::remark_on_variable_lengths(function, &mut notes);
    if summaries.traits(function.name).intersects(Traits::USES_STATE | Traits::SYNCHRONIZES) {
        reduction::privatize(program, summaries, function, &mut notes);
        let mut slots = globalize::reached_by_other_threads(&program.module, function, summaries);
        slots.extend(
            globalize::reached_by_workers(function, summaries)
                .into_iter()
                .filter(|_| in_serial_code),
        );
        Globalizer::new(program, &mut notes, false).run(function, &slots);
        expand::expand_constructs(program, summaries, function, &mut notes);
        simplify(function, &program.facts());
    }
    notes
}

fn kernel(
    program: &mut Program,
    summaries: &mut Summaries,
    function: &mut Function,
    callees: &[&Notes],
) -> Kernel {
    let mut notes = Notes::default();
    globalize::remark_on_variable_lengths(function, &mut notes);
    if program.options.optimize && !program.options.force_generic_mode {
        loops::spread_simd_loops(program, summaries, function, &mut notes);
    }
    let anonymity = if program.options.optimize {
        mode::anonymity(function, summaries)
    } else {
        Default::default()
    };
    reduction::privatize(program, summaries, function, &mut notes);
    simplify(function, &program.facts());
    let plan = mode::decide(program, summaries, function, anonymity, &mut notes);
    expand::expand_constructs(program, summaries, function, &mut notes);
    callees.iter().for_each(|callee| notes.include(callee));
    let environment = entry::add_entry(program, function, &plan, &mut notes);
    Kernel { name: function.name, environment, plan, notes }
}

/// Specialises the runtime for each kernel: its branches on the environment fold, and its state stays in registers.
fn inline_runtime(program: &mut Program, summaries: &Summaries, kernels: &[Kernel]) {
    let recursive = recursive_functions(&program.module);
    let mut wanted = |_: &Program, callee: &Function| {
        let is_part_of_runtime =
            runtime::holds(callee) || callee.inline == Inline::Always && !callee.span.is_embedded();
        !recursive.contains(&callee.name)
            && (is_part_of_runtime || summaries.traits(callee.name).contains(Traits::USES_STATE))
    };
    for kernel in kernels {
        program.edit(kernel.name, |program, function| {
            inline_calls(program, function, Some(kernel.environment), &mut wanted)
        });
    }
}

fn finish(mut program: Program, kernels: Vec<Kernel>) -> Result<Offloaded, Vec<Diagnostic>> {
    manifest::expose_runtime_variables(&mut program.module);
    let recursive = recursive_functions(&program.module);
    let describe = |kernel: &Kernel| {
        manifest::describe_kernel(&program, kernel.name, &kernel.plan, &kernel.notes, &recursive)
    };
    let described: Vec<_> = kernels.iter().map(describe).collect();
    stop_on(described.iter().filter_map(|it| it.as_ref().err().cloned()).collect())?;
    let arch = program.options.arch;
    let variables = manifest::variables(&program.module);
    let manifest = Manifest {
        arch,
        warp_size: arch.grid().warp_size,
        kernels: described.into_iter().flatten().collect(),
        variables,
    };
    let reports = kernels
        .into_iter()
        .map(|it| KernelReport::new(&program.module.functions[&it.name], it.notes.remarks))
        .collect();
    // Readers meet the user's code first.
    program
        .module
        .functions
        .sort_by_cached_key(|_, function| (function.kernel.is_none(), function.span.is_embedded()));
    let module =
        verify(program.module).unwrap_or_else(|violation| panic!("invalid IR {violation}"));
    Ok(Offloaded { module, manifest, reports })
}
