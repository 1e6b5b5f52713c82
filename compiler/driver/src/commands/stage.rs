//! `--emit`, and outputs such as `k.ptx`: one stage of the pipeline. Only `host` starts another program.

use super::dependencies;
use crate::cli::{Input, Stage};
use crate::compile::{DeviceProgram, Session, one_arch};
use crate::failure::{Failure, Result};
use crate::link::Members;
use crate::queries::{parsed, preprocessed, syntax_diagnostics};
use crate::system::{HostCompiler, Permissions};
use ompcc_abi::Vendor;
use ompcc_codegen::Output;
use ompcc_ir::Module;
use ompcc_offload::Offloaded;
use std::io::IsTerminal;

pub fn write(session: Session, stage: Stage) -> Result<()> {
    let output = session.build.output.as_deref().unwrap_or("-");
    if matches!(stage, Stage::Bitcode | Stage::Hsaco)
        && output == "-"
        && std::io::stdout().is_terminal()
    {
        return Err(Failure::usage("this output is binary; name a file with -o"));
    }
    let bytes = match stage {
        Stage::Ast => syntax_tree(session)?.into(),
        Stage::Host => host_code(session)?.into(),
        Stage::Regions => device_program(session)?.module.to_string().into(),
        Stage::Ir => users_part(&offloaded(session, None)?.1.module).to_string().into(),
        Stage::Manifest => manifest(&offloaded(session, None)?.1).into(),
        Stage::Llvm => code(session, Output::LlvmIr, None)?,
        Stage::Bitcode => code(session, Output::Bitcode, None)?,
        Stage::Asm => code(session, Output::Assembly, None)?,
        Stage::Ptx => code(session, Output::Assembly, Some(Vendor::Nvidia))?,
        Stage::Hsaco => code(session, Output::CodeObject, Some(Vendor::Amd))?,
    };
    session.write(output, &bytes, Permissions::Data)
}

/// The items of the user's own files: the system's headers would bury them.
fn syntax_tree(session: Session) -> Result<String> {
    let mut text = String::new();
    for path in session.build.sources()? {
        let source = session.source(&path, None)?;
        session.report(&syntax_diagnostics(session.db, source))?;
        let tokens = &preprocessed(session.db, source).tokens;
        let items = parsed(session.db, source).unit.items.iter();
        let own =
            items.filter(|item| !tokens[item.tokens.clone()].iter().all(|token| token.is_system));
        text.extend(own.map(|item| format!("{:#?}\n", item.kind)));
    }
    Ok(text)
}

fn host_code(session: Session) -> Result<String> {
    let paths = session.build.sources()?;
    let host = HostCompiler::find(session.build)?;
    let rewritten =
        |path: &String| Ok(session.split(session.source(path, Some(&host))?, "", &host)?.host_code);
    paths.iter().map(rewritten).collect()
}

/// The device code of all the sources and objects, linked.
pub fn device_program(session: Session) -> Result<DeviceProgram> {
    let inputs = session.build.inputs()?;
    let mut units = vec![];
    for input in &inputs {
        if let Input::Source(path) = input {
            let source = session.source(path, None)?;
            units.push(session.unit(source, "")?);
            dependencies::write_beside(
                session,
                source,
                session.build.output.as_deref().unwrap_or(path),
            )?;
        }
    }
    let binaries: Vec<_> =
        inputs.into_iter().filter(|input| matches!(input, Input::Binary(_))).collect();
    units.extend(Members::read(&binaries, true)?.units());
    if units.is_empty() {
        // Says which file is not C.
        session.build.sources()?;
    }
    session.link(units)
}

fn offloaded(session: Session, vendor: Option<Vendor>) -> Result<(DeviceProgram, Offloaded)> {
    let program = device_program(session)?;
    let offloaded = session.offload(&program, one_arch(&program.flags, vendor)?)?;
    session.report_remarks(&program, &offloaded)?;
    Ok((program, offloaded))
}

fn code(session: Session, output: Output, vendor: Option<Vendor>) -> Result<Vec<u8>> {
    let (program, offloaded) = offloaded(session, vendor)?;
    Ok(session.generate(&program, &offloaded, &[output])?.remove(0))
}

fn users_part(module: &Module) -> Module {
    let mut module = module.clone();
    module.functions.retain(|_, function| !function.span.is_embedded());
    module.globals.retain(|_, global| !global.span.is_embedded());
    module
}

fn manifest(offloaded: &Offloaded) -> String {
    serde_json::to_string_pretty(&offloaded.manifest).expect("a manifest is plain data") + "\n"
}
