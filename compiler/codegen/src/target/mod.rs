//! What differs between the two kinds of GPU.

mod amdgpu;
mod nvptx;

use crate::{
    Result,
    llvm::{Emitter, Value},
};
use inkwell::values::{FunctionValue, PointerValue};
use ompcc_abi::{Arch, Vendor};
use ompcc_ir::{AtomicOp, Intrinsic, Module, Scope, Type};

/// LLVM numbers these two address spaces alike on both targets.
pub const GLOBAL_SPACE: u16 = 1;
pub const SHARED_SPACE: u16 = 3;

pub trait Target {
    fn arch(&self) -> Arch;

    fn triple(&self) -> &'static str;

    fn features(&self, module: &Module) -> String;

    /// LLVM's name for a synchronisation scope.
    fn scope(&self, scope: Scope) -> &'static str;

    /// The intrinsic that tells whether a pointer points into the thread's stack.
    fn is_on_stack(&self) -> &'static str;

    fn configure_module(&self, emitter: &Emitter);

    fn configure_function<'ctx>(&self, emitter: &Emitter<'ctx>, function: FunctionValue<'ctx>);

    fn configure_kernel<'ctx>(
        &self,
        emitter: &Emitter<'ctx>,
        kernel: FunctionValue<'ctx>,
        max_threads: u32,
    );

    /// An intrinsic of the hardware that gives a `ty`; none if it is not one.
    fn evaluate<'ctx>(
        &self,
        emitter: &Emitter<'ctx>,
        intrinsic: Intrinsic,
        ty: Type,
        arguments: &[Value<'ctx>],
    ) -> Option<Result<Value<'ctx>>>;

    /// An intrinsic of the hardware that has no result; none if it is not one.
    fn perform<'ctx>(
        &self,
        emitter: &Emitter<'ctx>,
        intrinsic: Intrinsic,
        arguments: &[Value<'ctx>],
    ) -> Option<Result<()>>;

    /// Whether an atomic addition of floats reads and writes subnormals as zero.
    fn atomic_add_flushes(&self) -> bool;

    /// A relaxed update, where `atomicrmw` would not keep its scope.
    fn scoped_update<'ctx>(
        &self,
        emitter: &Emitter<'ctx>,
        update: &Update<'ctx>,
    ) -> Option<Result<Value<'ctx>>>;
}

/// An atomic read, change and write, without its order.
#[derive(Clone, Copy)]
pub struct Update<'ctx> {
    pub op: AtomicOp,
    pub address: PointerValue<'ctx>,
    pub value: Value<'ctx>,
    pub ty: Type,
    pub scope: Scope,
}

pub fn of(arch: Arch) -> Box<dyn Target> {
    match arch.vendor() {
        Vendor::Nvidia => Box::new(nvptx::Nvptx(arch)),
        Vendor::Amd => Box::new(amdgpu::Amdgpu(arch)),
    }
}

/// How the name of an overloaded LLVM intrinsic ends for `ty`.
pub fn suffix(ty: Type) -> String {
    format!("{}{}", if ty.is_float() { 'f' } else { 'i' }, ty.bits())
}
