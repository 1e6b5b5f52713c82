//! The passes that turn OpenMP regions into GPU kernels.
//!
//! In goes the linked IR of a program, with its constructs nested. Out comes a module with none,
//! which holds the parts of the device runtime that it uses, with a manifest and a report on each
//! kernel. `pipeline.rs` gives the order of the passes. Nothing here knows C or LLVM.

mod analysis;
mod clean;
mod codes;
mod entry;
mod expand;
mod globalize;
mod indirect;
mod instrument;
mod loops;
mod manifest;
mod mode;
mod pipeline;
mod plan;
mod program;
mod reduction;
mod report;
mod runtime;
mod thread_state;
mod trace;

pub use pipeline::offload;
pub use report::{KernelReport, Remark, Topic};
pub use trace::traced_variable;

use ompcc_abi::{Arch, manifest::Manifest};
use ompcc_ir::{Module, Verified};
use ompcc_source::Symbol;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Options {
    pub arch: Arch,
    /// Off at `-O0`, which keeps every access, helper and runtime call.
    pub optimize: bool,
    pub force_generic_mode: bool,
    pub force_generic_state_machine: bool,
    /// Records in the teams reduction buffer; at least 1.
    pub reduction_records: u32,
    /// Instruments the program for the simulator's checker.
    pub check: bool,
    /// Makes reductions tell the simulator their values.
    pub trace: bool,
}

/// The device runtime, libc and libm.
pub trait Library {
    /// The function or global of this name, with whatever belongs to it alone.
    fn definition(&self, name: Symbol) -> Option<Module>;

    /// Whether something that is linked later may supply this symbol.
    fn provides(&self, name: Symbol) -> bool;

    /// All that it defines, for spelling suggestions.
    fn names(&self) -> Vec<&'static str>;
}

#[derive(Clone, Debug, PartialEq)]
pub struct Offloaded {
    pub module: Verified,
    pub manifest: Manifest,
    pub reports: Vec<KernelReport>,
}
