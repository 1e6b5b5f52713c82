//! Gathers what the page shows: the code for a GPU of each warp size, and a run on each.

use super::recording::record;
use crate::cli::RecordingFlags;
use crate::compile::{DeviceProgram, Session};
use crate::failure::Result;
use crate::report;
use ompcc_abi::Arch;
use ompcc_codegen::Output;
use ompcc_explain::{Recording, Target};
use ompcc_offload::Offloaded;

struct Generated {
    offloaded: Offloaded,
    llvm_ir: String,
    assembly: String,
}

pub fn make(
    session: Session,
    mut program: DeviceProgram,
    arch: Arch,
    flags: &RecordingFlags,
) -> Result<String> {
    program.flags.lines = true;
    let mut generated = vec![generate(session, &program, arch)?];
    let other = with_other_warp_size(arch);
    match generate(session, &program, other) {
        Ok(code) => generated.push(code),
        Err(_) => {
            report::status(&format!("the page leaves out {other}, for which compiling failed"))
        }
    }

    let archs: Vec<_> = generated.iter().map(|code| code.offloaded.manifest.arch).collect();
    let recordings = if ompcc_explain::has_reduction(&generated[0].offloaded) {
        record(session, &archs, flags)
    } else {
        vec![Recording::default(); archs.len()]
    };
    let targets = generated.iter().zip(&recordings).map(|(code, recording)| Target {
        compiled: program.compiled(&code.offloaded, Some(&code.llvm_ir)),
        assembly: &code.assembly,
        recording,
    });
    let sources = session.build.sources().unwrap_or_default();
    Ok(ompcc_explain::page(&sources, &targets.collect::<Vec<_>>(), session.db))
}

/// The default if that will do, and else the latest.
fn with_other_warp_size(arch: Arch) -> Arch {
    let others = Arch::all().filter(|other| other.grid().warp_size != arch.grid().warp_size);
    others.max_by_key(|other| *other == Arch::DEFAULT).expect("there are two warp sizes")
}

fn generate(session: Session, program: &DeviceProgram, arch: Arch) -> Result<Generated> {
    let offloaded = session.offload(program, arch)?;
    let outputs = session.generate(program, &offloaded, &[Output::LlvmIr, Output::Assembly])?;
    let [llvm_ir, assembly] = [0, 1].map(|index| String::from_utf8_lossy(&outputs[index]).into());
    Ok(Generated { offloaded, llvm_ir, assembly })
}
