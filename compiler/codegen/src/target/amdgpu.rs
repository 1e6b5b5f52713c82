//! AMD GPUs, with version 5 of the code object format.

use super::{Target, Update, suffix};
use crate::{
    Result,
    llvm::{Emitter, Value},
};
use inkwell::llvm_sys::LLVMCallConv;
use inkwell::{
    AddressSpace,
    attributes::AttributeLoc,
    module::{FlagBehavior, Linkage},
    values::{BasicValue, FunctionValue, InstructionOpcode},
};
use ompcc_abi::Arch;
use ompcc_ir::{Intrinsic, Module, Scope, Type};

const CODE_OBJECT_VERSION: i64 = 500;
const CONSTANT_SPACE: u16 = 4;

/// Where the hidden arguments of a kernel hold the size of the grid and of a block.
const GRID_SIZE: (i64, Type) = (0, Type::I32);
const BLOCK_SIZE: (i64, Type) = (12, Type::I16);

/// Inputs that no code of ours reads. Each would cost registers, or work at every launch.
const UNUSED_INPUTS: [&str; 12] = [
    "amdgpu-no-completion-action",
    "amdgpu-no-default-queue",
    "amdgpu-no-dispatch-id",
    "amdgpu-no-dispatch-ptr",
    "amdgpu-no-heap-ptr",
    "amdgpu-no-hostcall-ptr",
    "amdgpu-no-multigrid-sync-arg",
    "amdgpu-no-queue-ptr",
    "amdgpu-no-workgroup-id-y",
    "amdgpu-no-workgroup-id-z",
    "amdgpu-no-workitem-id-y",
    "amdgpu-no-workitem-id-z",
];

pub struct Amdgpu(pub Arch);

impl Target for Amdgpu {
    fn arch(&self) -> Arch {
        self.0
    }

    fn triple(&self) -> &'static str {
        "amdgcn-amd-amdhsa"
    }

    fn features(&self, _: &Module) -> String {
        format!("+wavefrontsize{}", self.warp_size())
    }

    fn scope(&self, scope: Scope) -> &'static str {
        match scope {
            Scope::Warp => "wavefront",
            Scope::Block => "workgroup",
            Scope::Device => "agent",
            Scope::System => "",
        }
    }

    fn is_on_stack(&self) -> &'static str {
        "llvm.amdgcn.is.private"
    }

    fn configure_module(&self, emitter: &Emitter) {
        let (key, version) =
            ("amdhsa_code_object_version", emitter.int(Type::I32, CODE_OBJECT_VERSION));
        emitter.module.add_basic_value_flag(key, FlagBehavior::Error, version);
    }

    fn configure_function<'ctx>(&self, emitter: &Emitter<'ctx>, function: FunctionValue<'ctx>) {
        UNUSED_INPUTS.iter().for_each(|input| emitter.set_option(function, input, ""));
    }

    fn configure_kernel<'ctx>(
        &self,
        emitter: &Emitter<'ctx>,
        kernel: FunctionValue<'ctx>,
        max_threads: u32,
    ) {
        kernel.set_call_conventions(LLVMCallConv::LLVMAMDGPUKERNELCallConv as u32);
        emitter.set_option(kernel, "amdgpu-flat-work-group-size", &format!("1,{max_threads}"));
        emitter.set_option(kernel, "uniform-work-group-size", "true");
    }

    fn evaluate<'ctx>(
        &self,
        emitter: &Emitter<'ctx>,
        intrinsic: Intrinsic,
        ty: Type,
        arguments: &[Value<'ctx>],
    ) -> Option<Result<Value<'ctx>>> {
        let approximate = |name: &str, arguments: &[_]| {
            emitter.call(&format!("llvm.amdgcn.{name}.{}", suffix(ty)), ty, arguments)
        };
        let dot =
            |name| emitter.call(name, ty, &[arguments, &[emitter.int(Type::Bool, 0)]].concat());
        Some(match intrinsic {
            Intrinsic::ThreadId => emitter.call("llvm.amdgcn.workitem.id.x", ty, &[]),
            Intrinsic::BlockId => emitter.call("llvm.amdgcn.workgroup.id.x", ty, &[]),
            Intrinsic::LaneId => self.lane_id(emitter),
            Intrinsic::BlockSize => hidden_argument(emitter, BLOCK_SIZE),
            Intrinsic::GridSize => hidden_argument(emitter, GRID_SIZE),
            Intrinsic::Nanoseconds => self.nanoseconds(emitter),
            Intrinsic::DotBytes => dot("llvm.amdgcn.udot4"),
            Intrinsic::DotSignedBytes => dot("llvm.amdgcn.sdot4"),
            Intrinsic::JoinWords => join_words(emitter, arguments[0], arguments[1]),
            Intrinsic::RoughExp2 => approximate("exp2", arguments),
            Intrinsic::RoughLog2 => approximate("log", arguments),
            Intrinsic::RoughSin => {
                turns(emitter, arguments[0]).and_then(|x| approximate("sin", &[x]))
            }
            Intrinsic::RoughCos => {
                turns(emitter, arguments[0]).and_then(|x| approximate("cos", &[x]))
            }
            Intrinsic::RoughReciprocal => approximate("rcp", arguments),
            Intrinsic::RoughRsqrt => approximate("rsq", arguments),
            Intrinsic::ActiveLanes => self.active_lanes(emitter),
            Intrinsic::Shuffle => shuffle(emitter, arguments[1], arguments[2]),
            Intrinsic::ShuffleDown => self.shuffle_down(emitter, arguments[1], arguments[2]),
            _ => return None,
        })
    }

    fn perform<'ctx>(
        &self,
        emitter: &Emitter<'ctx>,
        intrinsic: Intrinsic,
        _: &[Value<'ctx>],
    ) -> Option<Result<()>> {
        Some(match intrinsic {
            Intrinsic::BarrierAligned | Intrinsic::Barrier => {
                emitter.perform("llvm.amdgcn.s.barrier", &[])
            }
            Intrinsic::SyncWarp => emitter.perform("llvm.amdgcn.wave.barrier", &[]),
            Intrinsic::Pause => {
                emitter.perform("llvm.amdgcn.s.sleep", &[emitter.int(Type::I32, 1)])
            }
            Intrinsic::Trap if self.arch().name().starts_with("gfx11") => trap_in_a_call(emitter),
            Intrinsic::Trap => emitter.perform("llvm.trap", &[]),
            _ => return None,
        })
    }

    /// We promise LLVM nothing about the memory, so it takes the hardware's instruction only
    /// where that is right for subnormals and for fine-grained memory.
    fn atomic_add_flushes(&self) -> bool {
        false
    }

    fn scoped_update<'ctx>(
        &self,
        _: &Emitter<'ctx>,
        _: &Update<'ctx>,
    ) -> Option<Result<Value<'ctx>>> {
        None
    }
}

impl Amdgpu {
    fn warp_size(&self) -> u32 {
        self.0.grid().warp_size
    }

    /// Counts the lanes below this one, 32 at a time.
    fn lane_id<'ctx>(&self, emitter: &Emitter<'ctx>) -> Result<Value<'ctx>> {
        let halves = ["llvm.amdgcn.mbcnt.lo", "llvm.amdgcn.mbcnt.hi"];
        let mut halves = halves.iter().take((self.warp_size() / u32::BITS) as usize);
        halves.try_fold(emitter.int(Type::I32, 0), |count, half| {
            emitter.call(half, Type::I32, &[emitter.int(Type::I32, -1), count])
        })
    }

    fn active_lanes<'ctx>(&self, emitter: &Emitter<'ctx>) -> Result<Value<'ctx>> {
        let ty = if self.warp_size() == u32::BITS { Type::I32 } else { Type::I64 };
        let name = format!("llvm.amdgcn.ballot.{}", suffix(ty));
        emitter.resize(emitter.call(&name, ty, &[emitter.int(Type::Bool, 1)])?, Type::I64)
    }

    fn shuffle_down<'ctx>(
        &self,
        emitter: &Emitter<'ctx>,
        value: Value<'ctx>,
        offset: Value<'ctx>,
    ) -> Result<Value<'ctx>> {
        let own = self.lane_id(emitter)?;
        shuffle(
            emitter,
            value,
            emitter.builder.build_binop(InstructionOpcode::Add, own, offset, "")?,
        )
    }

    fn nanoseconds<'ctx>(&self, emitter: &Emitter<'ctx>) -> Result<Value<'ctx>> {
        let period = emitter.int(Type::I64, if self.0.name() == "gfx90a" { 40 } else { 10 });
        let ticks = emitter.call("llvm.readsteadycounter", Type::I64, &[])?;
        Ok(emitter.builder.build_binop(InstructionOpcode::Mul, ticks, period, "")?)
    }
}

/// The hardware addresses lanes in bytes, four for each.
fn shuffle<'ctx>(
    emitter: &Emitter<'ctx>,
    value: Value<'ctx>,
    lane: Value<'ctx>,
) -> Result<Value<'ctx>> {
    let four = emitter.int(Type::I32, 4);
    let address = emitter.builder.build_binop(InstructionOpcode::Mul, lane, four, "")?;
    emitter.call("llvm.amdgcn.ds.bpermute", Type::I32, &[address, value])
}

/// The back end sees that this only pairs two registers.
fn join_words<'ctx>(
    emitter: &Emitter<'ctx>,
    low: Value<'ctx>,
    high: Value<'ctx>,
) -> Result<Value<'ctx>> {
    let (low, high) = (emitter.resize(low, Type::I64)?, emitter.resize(high, Type::I64)?);
    let width = emitter.int(Type::I64, u32::BITS.into());
    let high = emitter.builder.build_binop(InstructionOpcode::Shl, high, width, "")?;
    Ok(emitter.builder.build_binop(InstructionOpcode::Or, high, low, "")?)
}

/// The hardware measures angles in whole turns.
fn turns<'ctx>(emitter: &Emitter<'ctx>, radians: Value<'ctx>) -> Result<Value<'ctx>> {
    let scale = emitter.float(Type::F32, std::f64::consts::TAU.recip());
    Ok(emitter.builder.build_binop(InstructionOpcode::FMul, radians, scale, "")?)
}

fn hidden_argument<'ctx>(
    emitter: &Emitter<'ctx>,
    (offset, ty): (i64, Type),
) -> Result<Value<'ctx>> {
    let signature =
        emitter.context.ptr_type(AddressSpace::from(CONSTANT_SPACE)).fn_type(&[], false);
    let base = emitter.call_as("llvm.amdgcn.implicitarg.ptr", signature, &[])?;
    let base = base.try_as_basic_value().unwrap_basic().into_pointer_value();
    let address = emitter.offset(base, emitter.int(Type::I64, offset).into_int_value(), 1, "")?;
    let value = emitter.builder.build_load(emitter.ty(ty), address.into_pointer_value(), "")?;
    if let Some(load) = value.as_instruction_value() {
        let invariant = emitter.context.get_kind_id("invariant.load");
        load.set_metadata(emitter.context.metadata_node(&[]), invariant)?;
    }
    emitter.resize(value, Type::I32)
}

/// For gfx11, LLVM 22 expands a trap into blocks of its own, and then fails to finish the rest of
/// the function. This one has no rest.
fn trap_in_a_call(emitter: &Emitter) -> Result<()> {
    const NAME: &str = "__ompcc_trap";
    if emitter.module.get_function(NAME).is_none() {
        let ty = emitter.function_type(None, [].into_iter());
        let function = emitter.module.add_function(NAME, ty, Some(Linkage::Internal));
        for name in ["noinline", "noreturn", "nounwind"] {
            function.add_attribute(AttributeLoc::Function, emitter.attribute(name));
        }
        let builder = emitter.context.create_builder();
        let trap = emitter.module.add_function("llvm.trap", ty, None);
        builder.position_at_end(emitter.context.append_basic_block(function, ""));
        builder.build_call(trap, &[], "")?;
        builder.build_unreachable()?;
    }
    emitter.perform(NAME, &[])
}
