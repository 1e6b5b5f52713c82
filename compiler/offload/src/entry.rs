//! Gives a kernel its launch parameters, its environment, and the entry that sorts its threads.

use crate::analysis::Traits;
use crate::plan::{Notes, Plan};
use crate::program::Program;
use crate::report::{Remark, Topic};
use crate::{codes, runtime};
use ompcc_abi::Arch;
use ompcc_abi::manifest::{ExecMode, TeamWidth};
use ompcc_ir::*;
use ompcc_source::Symbol;

/// Returns the environment's name.
pub fn add_entry(
    program: &mut Program,
    kernel: &mut Function,
    plan: &Plan,
    notes: &mut Notes,
) -> Symbol {
    let is_generic = plan.mode == ExecMode::Generic;
    let knows_regions = !program.options.force_generic_state_machine
        && !plan.traits.contains(Traits::CALLS_POINTER);
    let environment = add_environment(program, kernel, plan, notes, is_generic && !knows_regions);
    notes.remarks.extend(is_generic.then(|| state_machine_remark(kernel, knows_regions)));
    let dispatch = (is_generic && knows_regions)
        .then(|| program.add_function(dispatcher(kernel, &notes.regions)));
    let captures = std::mem::take(&mut kernel.parameters);
    kernel.edit(|builder, body| sort_threads(builder, body, environment, dispatch));
    kernel.parameters.extend(captures);
    let max_threads = block_size(plan, plan.max_team_threads, program.options.arch);
    kernel.kernel.iter_mut().for_each(|kernel| kernel.max_threads = Some(max_threads));
    environment
}

/// Some threads run `body`. The others serve the custom state machine, if `dispatch` gives one.
fn sort_threads(
    builder: &mut Builder,
    mut body: Region,
    environment: Symbol,
    dispatch: Option<Operand>,
) -> Region {
    for block in body.blocks.iter_mut().filter(|block| block.exit == Exit::Return(None)) {
        block.exit = Exit::Yield;
    }
    builder.open_region();
    let launch =
        [("scratch", Type::Pointer), ("team_count", Type::I32), ("thread_limit", Type::I32)]
            .map(|(name, ty)| builder.parameter(name, ty));
    runtime::call(builder, "__kmpc_target_launch", &launch);
    let role =
        runtime::value(builder, Type::I32, "__kmpc_target_init", &[Operand::Symbol(environment)]);
    let runs_user_code = builder.compare(Comparison::Equal, role, Operand::i32(-1));
    let others = builder.branch_if(runs_user_code);
    builder.splice(body);
    runtime::call(builder, "__kmpc_target_deinit", &[]);
    builder.exit(Exit::Return(None));
    builder.switch_to(others);
    if let Some(dispatch) = dispatch {
        runtime::call(builder, "__kmpc_worker_state_machine", &[dispatch]);
    }
    builder.exit(Exit::Return(None));
    builder.close_region()
}

fn state_machine_remark(kernel: &Function, knows_regions: bool) -> Remark {
    let message = if knows_regions {
        "the waiting threads call each parallel region directly (a custom state machine)"
    } else {
        "the waiting threads call each parallel region through a pointer (the general state machine)"
    };
    Topic::ExecutionMode.done(codes::STATE_MACHINE.at(kernel.span, message))
}

/// The threads of a block whose teams have `team_threads`.
pub fn block_size(plan: &Plan, team_threads: u32, arch: Arch) -> u32 {
    let grid = arch.grid();
    match (plan.mode, plan.width) {
        (ExecMode::Generic, _) => team_threads.next_multiple_of(grid.warp_size) + grid.warp_size,
        (_, TeamWidth::Lane) => grid.default_block_size,
        _ => team_threads,
    }
}

/// The blocks that work. Their threads can always be counted in an `int`.
pub fn max_blocks(program: &Program, plan: &Plan, notes: &Notes) -> u32 {
    let countable = i32::MAX as u32 / program.options.arch.grid().max_block_size;
    match (plan.has_teams, notes.scratch_bytes) {
        (false, _) => 1,
        (true, 0) => countable,
        (true, _) => program.options.reduction_records.min(countable),
    }
}

/// The runtime's `KernelEnvironment`.
fn add_environment(
    program: &mut Program,
    kernel: &Function,
    plan: &Plan,
    notes: &Notes,
    use_generic_state_machine: bool,
) -> Symbol {
    const SIZE: u64 = 32;
    let byte = |value: u8| Field::Scalar(Operand::int(Type::I8, value.into()));
    let configuration = vec![
        byte(use_generic_state_machine.into()),
        byte(plan.traits.contains(Traits::NESTED_PARALLEL).into()),
        byte(plan.mode as u8),
        byte(plan.width as u8),
        byte(plan.traits.intersects(Traits::PARTIAL_REGION | Traits::SETS_CONTROLS).into()),
        byte(plan.has_whole_warps.into()),
        byte(plan.team_count as u8),
        Field::Scalar(Operand::int(Type::I32, max_blocks(program, plan, notes).into())),
    ];
    let ident = add_ident(program, kernel);
    let name = format!("{}_kernel_environment", kernel.name);
    let environment = program.add_storage(&name, Space::ReadOnly, SIZE, 8, kernel.span);
    let global = &mut program.module.globals[&environment];
    global.initializer = Initializer::Fields(vec![
        Field::Struct(configuration),
        Field::Scalar(Operand::Symbol(ident)),
        Field::Scalar(Operand::NULL),
    ]);
    global.host_visible = true;
    environment
}

/// The string that says where the kernel is in the source.
fn add_ident(program: &mut Program, kernel: &Function) -> Symbol {
    let function = kernel.kernel.as_ref().map_or(kernel.name, |it| it.function);
    let bytes =
        format!(";{};{function};{};;", file_name(kernel), kernel.span.start.line).into_bytes();
    let (name, size) = (format!("{}_ident", kernel.name), bytes.len() as u64 + 1);
    let ident = program.add_storage(&name, Space::ReadOnly, size, 1, kernel.span);
    program.module.globals[&ident].initializer = Initializer::Bytes { bytes, addresses: vec![] };
    ident
}

/// Without its folder, on which device output must not depend.
pub fn file_name(kernel: &Function) -> &'static str {
    let path = kernel.span.file.as_str();
    path.rsplit_once('/').map_or(path, |(_, name)| name)
}

/// The custom state machine's step: calls whichever of the known regions it is given.
fn dispatcher(kernel: &Function, regions: &[Symbol]) -> Function {
    let name = format!("{}_dispatch", kernel.name);
    let mut builder = Builder::new(Function {
        inline: Inline::Always,
        ..Function::new(name.into(), Linkage::Internal, kernel.span)
    });
    let [wanted, captures] =
        ["region", "captures"].map(|name| builder.parameter(name, Type::Pointer));
    for (index, region) in regions.iter().map(|name| Operand::Symbol(*name)).enumerate() {
        let is_wanted = if index + 1 == regions.len() {
            Operand::bool(true)
        } else {
            builder.compare(Comparison::Equal, wanted, region)
        };
        let otherwise = builder.branch_if(is_wanted);
        builder.call(region, &[captures]);
        builder.exit(Exit::Return(None));
        builder.switch_to(otherwise);
    }
    builder.exit(Exit::Return(None));
    builder.finish()
}
