//! The boundary with LLVM: its set-up, its passes and back ends, and its errors as ours.

#![allow(unsafe_code)]

mod emitter;
mod lines;

pub use emitter::{Emitter, Value};
pub use lines::Lines;

use crate::{Failure, Result, target::Target};
use inkwell::llvm_sys::{
    LLVMDiagnosticSeverity, core::*, error::*, prelude::*, support::*, target::*,
    target_machine::*, transforms::pass_builder::*,
};
use inkwell::{
    OptimizationLevel,
    context::Context,
    memory_buffer::MemoryBuffer,
    module::Module,
    targets::{self, CodeModel, FileType, RelocMode, TargetMachine, TargetTriple},
    values::{AsValueRef, FunctionValue, GlobalValue},
};
use ompcc_abi::Vendor;
use std::{
    cell::RefCell,
    ffi::{CStr, CString, c_char, c_void},
    mem::ManuallyDrop,
    panic::{self, AssertUnwindSafe},
    ptr,
    sync::Once,
};

/// What LLVM offers only as command-line options.
const OPTIONS: &[&CStr] = &[
    c"ompcc",
    // There is no library to call for conversions between 128-bit integers and floating point.
    c"-expand-fp-convert-bits=64",
    // These take over a third of the back end's time. `pipeline` runs the first where it pays.
    c"-disable-lsr",
    c"-opt-disable=nary-reassociate,slsr",
    c"-unroll-max-count=4",
    c"-unroll-partial-threshold=150",
];

// Declared again because `on_fatal_error` unwinds through them.
unsafe extern "C-unwind" {
    fn LLVMInstallFatalErrorHandler(handler: unsafe extern "C-unwind" fn(*const c_char));
    fn LLVMRunPasses(
        module: LLVMModuleRef,
        passes: *const c_char,
        machine: LLVMTargetMachineRef,
        options: LLVMPassBuilderOptionsRef,
    ) -> LLVMErrorRef;
    fn LLVMRunPassesOnFunction(
        function: LLVMValueRef,
        passes: *const c_char,
        machine: LLVMTargetMachineRef,
        options: LLVMPassBuilderOptionsRef,
    ) -> LLVMErrorRef;
    fn LLVMTargetMachineEmitToMemoryBuffer(
        machine: LLVMTargetMachineRef,
        module: LLVMModuleRef,
        kind: LLVMCodeGenFileType,
        message: *mut *mut c_char,
        buffer: *mut LLVMMemoryBufferRef,
    ) -> LLVMBool;
}

/// One LLVM context, and the first error reported in it.
pub struct Session {
    context: Context,
    error: RefCell<Option<Failure>>,
}

/// A back end set up for one GPU.
pub struct Machine<'ctx> {
    session: &'ctx Session,
    machine: TargetMachine,
}

impl Session {
    /// Values lose their names unless `keep_names`, which saves time.
    pub fn run<T>(keep_names: bool, work: impl FnOnce(&Session) -> Result<T>) -> Result<T> {
        set_up_process();
        let session = ManuallyDrop::new(Session { context: Context::create(), error: None.into() });
        let (context, error) = (session.context.raw(), &raw const session.error);
        // SAFETY: the session does not move while its context is in use.
        unsafe {
            LLVMContextSetDiscardValueNames(context, (!keep_names).into());
            LLVMContextSetDiagnosticHandler(context, Some(on_diagnostic), error.cast_mut().cast());
        }
        match panic::catch_unwind(AssertUnwindSafe(|| work(&session))) {
            Ok(result) => {
                drop(ManuallyDrop::into_inner(session));
                result
            }
            // LLVM stopped halfway through its work, so its context is not safe to destroy.
            Err(cause) => Err(*cause.downcast().unwrap_or_else(|bug| panic::resume_unwind(bug))),
        }
    }

    pub fn machine(
        &self,
        target: &dyn Target,
        module: &ompcc_ir::Module,
        optimize: bool,
    ) -> Result<Machine<'_>> {
        register(target.arch().vendor());
        let triple = TargetTriple::create(target.triple());
        let (name, features) = (target.arch().name(), target.features(module));
        let level = if optimize { OptimizationLevel::Default } else { OptimizationLevel::None };
        let machine = targets::Target::from_triple(&triple)?
            .create_target_machine(
                &triple,
                name,
                &features,
                level,
                RelocMode::PIC,
                CodeModel::Default,
            )
            .ok_or_else(|| Failure::new(format!("LLVM has no back end for {name}")))?;
        Ok(Machine { session: self, machine })
    }
}

impl<'ctx> Machine<'ctx> {
    pub fn context(&self) -> &'ctx Context {
        &self.session.context
    }

    pub fn new_module(&self) -> Module<'ctx> {
        self.adopt(self.context().create_module("ompcc"))
    }

    pub fn parse(&self, text: &str) -> Result<Module<'ctx>> {
        let buffer = MemoryBuffer::create_from_memory_range_copy(text.as_bytes(), "ompcc");
        Ok(self.adopt(self.context().create_module_from_ir(buffer)?))
    }

    fn adopt(&self, module: Module<'ctx>) -> Module<'ctx> {
        module.set_triple(&self.machine.get_triple());
        module.set_data_layout(&self.machine.get_target_data().get_data_layout());
        module
    }

    /// Runs them on `function`, or on the whole module. White space in `passes` is ignored.
    pub fn run_passes(
        &self,
        module: &Module<'ctx>,
        function: Option<FunctionValue<'ctx>>,
        passes: &str,
    ) -> Result<()> {
        let passes = CString::new(passes.split_whitespace().collect::<String>())?;
        let (passes, machine) = (passes.as_ptr(), self.machine.as_mut_ptr());
        // SAFETY: every handle is alive, and an error is read once.
        self.watch(|| unsafe {
            let options = LLVMCreatePassBuilderOptions();
            let error = match function {
                Some(function) => {
                    LLVMRunPassesOnFunction(function.as_value_ref(), passes, machine, options)
                }
                None => LLVMRunPasses(module.as_mut_ptr(), passes, machine, options),
            };
            LLVMDisposePassBuilderOptions(options);
            if error.is_null() { Ok(()) } else { Err(failure(LLVMGetErrorMessage(error))) }
        })
    }

    pub fn compile(&self, module: &Module<'ctx>, kind: FileType) -> Result<Vec<u8>> {
        let kind = match kind {
            FileType::Assembly => LLVMCodeGenFileType::LLVMAssemblyFile,
            FileType::Object => LLVMCodeGenFileType::LLVMObjectFile,
        };
        let (machine, raw) = (self.machine.as_mut_ptr(), module.as_mut_ptr());
        let (mut message, mut buffer) = (ptr::null_mut(), ptr::null_mut());
        // SAFETY: every handle is alive, and LLVM sets `message` if it fails and `buffer` if not.
        self.watch(|| unsafe {
            match LLVMTargetMachineEmitToMemoryBuffer(machine, raw, kind, &mut message, &mut buffer)
            {
                0 => Ok(contents(MemoryBuffer::new(buffer))),
                _ => Err(failure(message)),
            }
        })
    }

    /// Runs `work`, and fails if LLVM reported an error meanwhile.
    fn watch<T>(&self, work: impl FnOnce() -> Result<T>) -> Result<T> {
        let result = work();
        self.session.error.take().map_or(result, Err)
    }
}

pub fn bitcode(module: &Module) -> Vec<u8> {
    contents(module.write_bitcode_to_memory())
}

/// Makes every use of `old` a use of `new`, and deletes it.
pub fn replace_global<'ctx>(old: GlobalValue<'ctx>, new: GlobalValue<'ctx>) {
    old.as_pointer_value().replace_all_uses_with(new.as_pointer_value());
    // SAFETY: nothing uses it now.
    unsafe { old.delete() }
}

fn contents(buffer: MemoryBuffer) -> Vec<u8> {
    // SAFETY: the buffer is alive. Its size is asked of LLVM since inkwell counts a terminator too.
    let size = unsafe { LLVMGetBufferSize(buffer.as_mut_ptr()) };
    buffer.as_slice()[..size].to_vec()
}

fn set_up_process() {
    static ONCE: Once = Once::new();
    let options: Vec<_> = OPTIONS.iter().map(|option| option.as_ptr()).collect();
    // SAFETY: this runs before any other use of LLVM.
    ONCE.call_once(|| unsafe {
        LLVMInstallFatalErrorHandler(on_fatal_error);
        LLVMParseCommandLineOptions(options.len() as i32, options.as_ptr(), ptr::null());
    });
}

fn register(vendor: Vendor) {
    static NVIDIA: Once = Once::new();
    static AMD: Once = Once::new();
    // SAFETY: each back end is registered once, before it is looked up.
    match vendor {
        Vendor::Nvidia => NVIDIA.call_once(|| unsafe {
            LLVMInitializeNVPTXTargetInfo();
            LLVMInitializeNVPTXTarget();
            LLVMInitializeNVPTXTargetMC();
            LLVMInitializeNVPTXAsmPrinter();
        }),
        Vendor::Amd => AMD.call_once(|| unsafe {
            LLVMInitializeAMDGPUTargetInfo();
            LLVMInitializeAMDGPUTarget();
            LLVMInitializeAMDGPUTargetMC();
            LLVMInitializeAMDGPUAsmPrinter();
        }),
    }
}

/// `message` must be a C string.
unsafe fn failure(message: *const c_char) -> Failure {
    // SAFETY: the caller's promise.
    Failure::new(unsafe { CStr::from_ptr(message) }.to_string_lossy())
}

/// LLVM would end the process if this returned, so it unwinds to [`Session::run`].
unsafe extern "C-unwind" fn on_fatal_error(reason: *const c_char) {
    // SAFETY: LLVM passes a C string.
    panic::resume_unwind(Box::new(unsafe { failure(reason) }))
}

extern "C" fn on_diagnostic(diagnostic: LLVMDiagnosticInfoRef, error: *mut c_void) {
    // SAFETY: `error` is the session's, and the description is ours to free.
    unsafe {
        if let LLVMDiagnosticSeverity::LLVMDSError = LLVMGetDiagInfoSeverity(diagnostic) {
            let description = LLVMGetDiagInfoDescription(diagnostic);
            let error = &*error.cast::<RefCell<Option<Failure>>>();
            error.borrow_mut().get_or_insert(failure(description));
            LLVMDisposeMessage(description);
        }
    }
}
