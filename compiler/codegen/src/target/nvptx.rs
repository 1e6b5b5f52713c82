//! NVIDIA GPUs, through PTX.

use super::{Target, Update};
use crate::{
    Result,
    llvm::{Emitter, Value},
};
use inkwell::llvm_sys::LLVMCallConv;
use inkwell::values::FunctionValue;
use ompcc_abi::Arch;
use ompcc_ir::{AtomicOp, Initializer, Intrinsic, Module, Scope, Type};

/// The first PTX version to know each compute capability. An older version suits more drivers.
const FIRST_VERSIONS: [(u32, u32); 9] =
    [(75, 63), (80, 70), (86, 71), (87, 74), (89, 78), (100, 86), (103, 88), (110, 90), (120, 87)];

/// The first version in which an initialiser may hold a misaligned address.
const PACKED_ADDRESS_VERSION: u32 = 71;

const PAUSE_NANOSECONDS: i64 = 32;

pub struct Nvptx(pub Arch);

impl Target for Nvptx {
    fn arch(&self) -> Arch {
        self.0
    }

    fn triple(&self) -> &'static str {
        "nvptx64-nvidia-cuda"
    }

    fn features(&self, module: &Module) -> String {
        let known = FIRST_VERSIONS.iter().rfind(|it| Some(it.0) <= self.0.compute_capability());
        let packed = has_packed_address(module).then_some(PACKED_ADDRESS_VERSION);
        format!("+ptx{}", known.map(|it| it.1).max(packed).unwrap_or_default())
    }

    fn scope(&self, scope: Scope) -> &'static str {
        match scope {
            Scope::Warp | Scope::Block => "block",
            Scope::Device => "device",
            Scope::System => "",
        }
    }

    fn is_on_stack(&self) -> &'static str {
        "llvm.nvvm.isspacep.local"
    }

    fn configure_module(&self, _: &Emitter) {}

    fn configure_function<'ctx>(&self, _: &Emitter<'ctx>, _: FunctionValue<'ctx>) {}

    fn configure_kernel<'ctx>(
        &self,
        emitter: &Emitter<'ctx>,
        kernel: FunctionValue<'ctx>,
        max_threads: u32,
    ) {
        kernel.set_call_conventions(LLVMCallConv::LLVMPTXKernelCallConv as u32);
        emitter.set_option(kernel, "nvvm.maxntid", &max_threads.to_string());
    }

    fn evaluate<'ctx>(
        &self,
        emitter: &Emitter<'ctx>,
        intrinsic: Intrinsic,
        ty: Type,
        arguments: &[Value<'ctx>],
    ) -> Option<Result<Value<'ctx>>> {
        let name = match (intrinsic, ty) {
            (Intrinsic::ThreadId, _) => "read.ptx.sreg.tid.x",
            (Intrinsic::LaneId, _) => "read.ptx.sreg.laneid",
            (Intrinsic::BlockId, _) => "read.ptx.sreg.ctaid.x",
            (Intrinsic::BlockSize, _) => "read.ptx.sreg.ntid.x",
            (Intrinsic::GridSize, _) => "read.ptx.sreg.nctaid.x",
            (Intrinsic::Nanoseconds, _) => "read.ptx.sreg.globaltimer",
            (Intrinsic::DotBytes, _) => "idp4a.u.u",
            (Intrinsic::DotSignedBytes, _) => "idp4a.s.s",
            (Intrinsic::Rsqrt, Type::F32) => "rsqrt.approx.f",
            (Intrinsic::Rsqrt, _) => "rsqrt.approx.d",
            (Intrinsic::RoughExp2, _) => "ex2.approx.ftz.f32",
            (Intrinsic::RoughLog2, _) => "lg2.approx.ftz.f",
            (Intrinsic::RoughSin, _) => "sin.approx.ftz.f",
            (Intrinsic::RoughCos, _) => "cos.approx.ftz.f",
            (Intrinsic::RoughReciprocal, Type::F32) => "rcp.approx.ftz.f",
            (Intrinsic::RoughReciprocal, _) => "rcp.approx.ftz.d",
            (Intrinsic::RoughRsqrt, Type::F32) => "rsqrt.approx.ftz.f",
            (Intrinsic::RoughRsqrt, _) => "rsqrt.approx.ftz.d",
            (Intrinsic::ActiveLanes, _) => {
                let lanes = emitter.call("llvm.nvvm.activemask", Type::I32, &[]);
                return Some(lanes.and_then(|lanes| emitter.resize(lanes, ty)));
            }
            (Intrinsic::JoinWords, _) => {
                return Some(emitter.assembly("mov.b64 $0, {$1, $2};", "=l,r,r", ty, arguments));
            }
            (Intrinsic::ShuffleDown, _) => return Some(self.shuffle(emitter, "down", arguments)),
            (Intrinsic::Shuffle, _) => return Some(self.shuffle(emitter, "idx", arguments)),
            _ => return None,
        };
        Some(emitter.call(&format!("llvm.nvvm.{name}"), ty, arguments))
    }

    fn perform<'ctx>(
        &self,
        emitter: &Emitter<'ctx>,
        intrinsic: Intrinsic,
        arguments: &[Value<'ctx>],
    ) -> Option<Result<()>> {
        let constant = |value| Ok(emitter.int(Type::I32, value));
        let (name, argument) = match intrinsic {
            Intrinsic::BarrierAligned => ("llvm.nvvm.barrier.cta.sync.aligned.all", constant(0)),
            Intrinsic::Barrier => ("llvm.nvvm.barrier.cta.sync.all", constant(0)),
            Intrinsic::SyncWarp => {
                ("llvm.nvvm.bar.warp.sync", emitter.resize(arguments[0], Type::I32))
            }
            Intrinsic::Pause => ("llvm.nvvm.nanosleep", constant(PAUSE_NANOSECONDS)),
            Intrinsic::Trap => return Some(emitter.perform("llvm.trap", &[])),
            _ => return None,
        };
        Some(argument.and_then(|argument| emitter.perform(name, &[argument])))
    }

    fn atomic_add_flushes(&self) -> bool {
        true
    }

    /// LLVM gives every `atomicrmw` the device's scope, which only the system's exceeds.
    fn scoped_update<'ctx>(
        &self,
        emitter: &Emitter<'ctx>,
        update: &Update<'ctx>,
    ) -> Option<Result<Value<'ctx>>> {
        (update.scope == Scope::System).then(|| system_update(emitter, update))
    }
}

impl Nvptx {
    fn shuffle<'ctx>(
        &self,
        emitter: &Emitter<'ctx>,
        mode: &str,
        arguments: &[Value<'ctx>],
    ) -> Result<Value<'ctx>> {
        let lanes = emitter.resize(arguments[0], Type::I32)?;
        let last_lane = emitter.int(Type::I32, i64::from(self.0.grid().warp_size) - 1);
        let name = format!("llvm.nvvm.shfl.sync.{mode}.i32");
        emitter.call(&name, Type::I32, &[lanes, arguments[1], arguments[2], last_lane])
    }
}

fn system_update<'ctx>(emitter: &Emitter<'ctx>, update: &Update<'ctx>) -> Result<Value<'ctx>> {
    let Update { op, address, value, ty, .. } = *update;
    let operation = match op {
        AtomicOp::Exchange => "exch.b",
        AtomicOp::Add | AtomicOp::Subtract if ty.is_float() => "add.f",
        AtomicOp::Add | AtomicOp::Subtract => "add.u",
        AtomicOp::And => "and.b",
        AtomicOp::Or => "or.b",
        AtomicOp::Xor => "xor.b",
        AtomicOp::Min => "min.s",
        AtomicOp::Max => "max.s",
        AtomicOp::MinUnsigned => "min.u",
        AtomicOp::MaxUnsigned => "max.u",
    };
    let text = format!("atom.sys.{operation}{} $0, [$1], $2;", ty.bits());
    let register = if ty.size() == 4 { 'r' } else { 'l' };
    let constraints = format!("={register},l,{register},~{{memory}}");
    emitter.assembly(&text, &constraints, ty, &[address.into(), value])
}

fn has_packed_address(module: &Module) -> bool {
    module.globals.values().any(|global| match &global.initializer {
        Initializer::Bytes { addresses, .. } => {
            addresses.iter().any(|address| address.offset % Type::Pointer.size() != 0)
        }
        Initializer::Zero | Initializer::Fields(_) => false,
    })
}
