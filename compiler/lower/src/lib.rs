//! The typed tree to IR, one function or variable at a time.
//!
//! Each entry point gives a fragment of a module: the definition, with the static locals, strings
//! and helpers that belong to it. Whatever else it names is for the linker to find. The IR is the
//! same for every GPU, and code that no GPU can run becomes a `Refused` operation.

mod arithmetic;
mod atomic;
mod bit_field;
mod builtin;
mod call;
mod codes;
mod complex;
mod condition;
mod context;
mod data;
mod expression;
mod fold;
mod function;
mod fusion;
mod initializer;
mod jump;
mod names;
mod openmp;
mod place;
mod scope;
mod statement;
mod tidy;
mod types;

pub use names::{c_name, symbol};

use context::Lowering;
use ompcc_ir::{Latitude, Module};
use ompcc_sema::{Global, hir};

/// The flags that change what C means.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Options {
    /// `-fwrapv`.
    pub wrapping_overflow: bool,
    /// From `-ffp-contract` and `-ffast-math`.
    pub floats: Latitude,
    /// `--check`: share whatever OpenMP shares, so that a race on it shows.
    pub keeps_races: bool,
}

impl Default for Options {
    fn default() -> Options {
        Options { wrapping_overflow: false, floats: Latitude::Contract, keeps_races: false }
    }
}

/// The device's version of a function that has no errors.
pub fn lower_function(declared: &Global, function: &hir::Function, options: Options) -> Module {
    let mut lowering = Lowering::new(function, options);
    lowering.device_function(declared);
    lowering.module
}

/// A kernel for each target region of a host function.
pub fn lower_kernels(function: &hir::Function, options: Options) -> Module {
    let mut lowering = Lowering::new(function, options);
    lowering.kernels();
    lowering.module
}

/// The device's copy of a global variable.
pub fn lower_variable(declared: &Global, data: &hir::Data) -> Module {
    let mut module = Module::default();
    data::define_global(&mut module, declared, data);
    module
}
