//! Programs, shared libraries and `--device-link`. Device code is compiled while the host's is.

use super::host_build::HostBuild;
use crate::cli::Input;
use crate::compile::{Images, Session};
use crate::failure::Result;
use crate::link::{Members, RUNTIME};
use crate::system::{HostCompiler, Permissions, Scratch};
use std::path::PathBuf;
use std::process::Command;

#[derive(Clone, Copy, PartialEq)]
pub enum Product {
    /// Also a shared library, if the flags say so.
    Program,
    /// A program that is run once, on the simulator.
    Simulated,
    DeviceLinkedObject,
}

pub fn write(session: Session, product: Product) -> Result<()> {
    let (default_name, permissions) = match product {
        Product::Program | Product::Simulated => ("a.out", Permissions::Executable),
        Product::DeviceLinkedObject => ("device-link.o", Permissions::Data),
    };
    let output = session.build.output.as_deref().unwrap_or(default_name);
    let scratch = Scratch::new()?;
    let linked = link(session, &scratch, product, output)?;
    session.write(output, &scratch.read(&linked)?, permissions)
}

/// Builds in `scratch` what is to be called `output`, and gives its path there.
pub fn link(
    session: Session,
    scratch: &Scratch,
    product: Product,
    output: &str,
) -> Result<PathBuf> {
    let inputs = session.build.inputs()?;
    let is_device_link = product == Product::DeviceLinkedObject;
    let mut members = Members::read(&inputs, is_device_link)?;
    let host = HostCompiler::find(session.build)?;

    // A partial link keeps the IR, for the real one to compile.
    let is_partial = inputs.contains(&Input::LinkFlag("-r".into()));
    let mut host_build = HostBuild::new(session, &host, scratch, is_partial);
    let is_relocatable = is_device_link || is_partial;
    let mut linker = if is_relocatable { host.partial_link() } else { host.command() };

    let mut compiled = vec![];
    for input in &inputs {
        match input {
            Input::Binary(_) | Input::LinkFlag(_) if is_device_link => {}
            Input::Binary(word) | Input::LinkFlag(word) => drop(linker.arg(word)),
            Input::Source(_) | Input::Assembly { .. } => {
                let (object, unit) = host_build.start(input, output)?;
                linker.arg(&object);
                compiled.push(object);
                unit.into_iter().for_each(|unit| members.add_unit(unit));
            }
        }
    }
    if !is_partial {
        linker.args(device_objects(&mut host_build, &mut members, compiled, product)?);
    }
    if !is_relocatable {
        add_runtime_flags(&mut linker, &inputs);
    }

    let linked = scratch.path("linked");
    linker.arg("-o").arg(&linked);
    host_build.jobs.finish()?;
    host_build.jobs.start(linker, &format!("link '{output}'"))?;
    host_build.jobs.finish().map_err(|failure| host.blame(failure, scratch))?;
    Ok(linked)
}

/// The device link: the object that holds all device code, and the runtime if anything calls it.
fn device_objects(
    host_build: &mut HostBuild,
    members: &mut Members,
    mut compiled: Vec<PathBuf>,
    product: Product,
) -> Result<Vec<PathBuf>> {
    let (session, scratch) = (host_build.session, host_build.scratch);
    let mut await_objects = |members: &mut Members| {
        host_build.jobs.finish()?;
        compiled.drain(..).try_for_each(|object| members.add_object(&object))
    };
    // Assembly from `-S` has device code inside, which shows only once it is assembled.
    let has_assembly =
        session.build.inputs()?.iter().any(|it| matches!(it, Input::Assembly { .. }));
    if has_assembly || members.has_optional_units() {
        await_objects(members)?;
    }
    let units = members.units();
    let mut objects = vec![];
    if !units.is_empty() {
        let images =
            if product == Product::Simulated { Images::ForSimulator } else { Images::Complete };
        objects.push(scratch.write("device-code.o", &session.bundle(units, images)?)?);
    }
    await_objects(members)?;
    if members.need(RUNTIME) {
        objects.push(scratch.write("ompcc-runtime.o", RUNTIME)?);
    }
    Ok(objects)
}

/// One process has one table of mapped data, so a program and its libraries must share one runtime.
fn add_runtime_flags(linker: &mut Command, inputs: &[Input]) {
    let has = |flag: &str| inputs.contains(&Input::LinkFlag(flag.into()));

    if has("-shared") {
        linker.arg("-Wl,-z,nodelete");
    } else if has("-static") || has("-static-pie") {
        // The host's OpenMP library has device routines too. Ours come first, and so are kept.
        linker.arg("-Wl,--allow-multiple-definition");
    } else {
        linker.arg("-Wl,--export-dynamic-symbol=__ompcc_*,--export-dynamic-symbol=omp_*");
    }
    linker.args(["-lm", "-ldl", "-pthread", "-Wl,--as-needed", "-latomic"]);
}
