//! What a command line asks to have made.

use super::Build;
use crate::failure::{Failure, Result};
use clap::ValueEnum;
use std::path::Path;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Goal {
    Preprocessed,
    Stage(Stage),
    /// From each source: an object, host assembly with `-S`, or nothing with `-fsyntax-only`.
    Objects,
    DeviceLinkedObject,
    /// A program or a shared library.
    Program,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, ValueEnum)]
pub enum Stage {
    /// The syntax tree
    Ast,
    /// Our IR, with OpenMP regions still nested
    Regions,
    /// Our IR, after the offload passes
    Ir,
    /// Linked LLVM IR
    Llvm,
    /// Linked LLVM bitcode
    Bitcode,
    /// PTX
    Ptx,
    /// PTX or AMDGCN assembly, by architecture
    Asm,
    /// An AMD code object
    Hsaco,
    /// The C that the host compiler gets
    Host,
    /// JSON: each kernel's name, parameters and launch needs
    Manifest,
}

impl Build {
    pub fn goal(&self) -> Result<Goal> {
        // As in `cc`, the earliest stop wins.
        let makes_objects = self.compile_only || self.assembly_only || self.cc.syntax_only;
        if self.preprocess_only || self.cc.dependencies.instead_of_output {
            Ok(Goal::Preprocessed)
        } else if let Some(stage) = self.emit {
            Ok(Goal::Stage(stage))
        } else if self.device_link && makes_objects {
            Err(Failure::usage("--device-link is a step of its own, after -c"))
        } else if self.device_link {
            Ok(Goal::DeviceLinkedObject)
        } else {
            Ok(match self.output.as_deref().and_then(stage_of_extension) {
                Some(Stage::Asm) if self.assembly_only => Goal::Objects,
                Some(stage) => Goal::Stage(stage),
                None if makes_objects => Goal::Objects,
                None => Goal::Program,
            })
        }
    }
}

fn stage_of_extension(path: &str) -> Option<Stage> {
    match Path::new(path).extension()?.to_str()? {
        "ptx" => Some(Stage::Ptx),
        "ll" => Some(Stage::Llvm),
        "bc" => Some(Stage::Bitcode),
        "s" => Some(Stage::Asm),
        "hsaco" => Some(Stage::Hsaco),
        _ => None,
    }
}
