//! Code generation: a verified module goes in; LLVM IR, PTX, AMDGCN or an AMD code object comes out.
//!
//! This is the only crate that knows LLVM. It makes no OpenMP decision and does no I/O.

mod code_object;
mod forward;
mod llvm;
mod pipeline;
mod retarget;
mod target;
mod translate;

use inkwell::{module::Module, targets::FileType};
use llvm::{Machine, Session};
use ompcc_abi::{Arch, Vendor};
use ompcc_ir::Verified;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Options {
    pub arch: Arch,
    pub optimize: bool,
    /// Whether instructions carry their source lines.
    pub lines: bool,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Output {
    LlvmIr,
    Bitcode,
    /// PTX or AMDGCN, as text.
    Assembly,
    /// What AMD's driver loads.
    CodeObject,
    /// The PTX itself on NVIDIA; on AMD, the same LLVM IR compiled to PTX.
    SimulatorPtx,
}

/// Optimises once, and gives each of `outputs` in turn.
pub fn generate(module: &Verified, options: &Options, outputs: &[Output]) -> Result<Vec<Vec<u8>>> {
    let is_read = outputs.iter().any(|output| matches!(output, Output::LlvmIr | Output::Bitcode));
    Session::run(is_read, |session| {
        let target = target::of(options.arch);
        let machine = session.machine(target.as_ref(), module, options.optimize)?;
        let translated = translate::module(module, &machine, target.as_ref(), options.lines)?;
        if cfg!(debug_assertions) {
            translated.verify()?;
        }
        if options.optimize {
            pipeline::optimize(&machine, &translated)?;
        }
        let emit = |translated, output| emit(module, translated, &machine, options, output);
        // A back end changes the module that it compiles.
        let Some((last, others)) = outputs.split_last() else { return Ok(vec![]) };
        let mut results: Vec<_> =
            others.iter().map(|output| emit(translated.clone(), *output)).collect();
        results.push(emit(translated, *last));
        results.into_iter().collect()
    })
}

fn emit<'ctx>(
    source: &Verified,
    module: Module<'ctx>,
    machine: &Machine<'ctx>,
    options: &Options,
    output: Output,
) -> Result<Vec<u8>> {
    match (output, options.arch.vendor()) {
        (Output::LlvmIr, _) => Ok(forward::resolved(&module).to_string().into()),
        (Output::Bitcode, _) => Ok(llvm::bitcode(forward::resolved(&module))),
        (Output::Assembly | Output::SimulatorPtx, Vendor::Nvidia) => forward::ptx(machine, &module),
        (Output::CodeObject, Vendor::Nvidia) => {
            Err(Failure::new(format!("code objects are for AMD GPUs, not {}", options.arch)))
        }
        (Output::Assembly, Vendor::Amd) => {
            machine.compile(forward::resolved(&module), FileType::Assembly)
        }
        (Output::CodeObject, Vendor::Amd) => {
            code_object::link(&machine.compile(forward::resolved(&module), FileType::Object)?)
        }
        (Output::SimulatorPtx, Vendor::Amd) => retarget::ptx(source, &module.to_string(), options),
    }
}

/// Why no code came out.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Failure {
    pub message: String,
}

type Result<T> = std::result::Result<T, Failure>;

impl Failure {
    fn new(message: impl Into<String>) -> Failure {
        Failure { message: message.into() }
    }
}

impl<E: std::error::Error> From<E> for Failure {
    fn from(error: E) -> Failure {
        Failure::new(error.to_string())
    }
}
