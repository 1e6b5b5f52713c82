//! `ompcc run`: builds a program, says where it will run, and becomes it.

use super::program::{self, Product};
use crate::cli::{Build, Goal, Target};
use crate::compile::{Session, native_archs};
use crate::failure::{Failure, Result};
use crate::queries::Database;
use crate::system::Scratch;
use crate::{codes, report};
use ompcc_abi::Arch;
use std::ffi::OsString;
use std::fs::File;
use std::os::fd::AsRawFd;
use std::os::unix::process::CommandExt;
use std::path::Path;
use std::process::Command;

const DEVICE_VARIABLE: &str = "OMPCC_DEVICE";

pub fn run(mut build: Build, arguments: &[OsString]) -> Result<!> {
    if build.goal()? != Goal::Program || build.output.is_some() || build.watch {
        return Err(Failure::usage("'run' builds a program, runs it once and keeps no file"));
    }
    let place = choose_place(&mut build);
    let name =
        build.files.first().map(|path| Path::new(path).with_extension("")).unwrap_or_default();
    let cannot_run = |error| {
        Failure::new(codes::CANNOT_RUN, format!("cannot run '{}': {error}", name.display()))
    };

    // The open file outlives its folder, so that nothing is left to remove once we are gone.
    let program = {
        let (db, scratch) = (Database::default(), Scratch::new()?);
        let product = if place.is_simulator { Product::Simulated } else { Product::Program };
        let path = program::link(
            Session { db: &db, build: &build },
            &scratch,
            product,
            &name.to_string_lossy(),
        )?;
        File::open(path).map_err(cannot_run)?
    };
    report::status(&format!("running on {}", place.description));
    let mut command = Command::new(format!("/proc/self/fd/{}", program.as_raw_fd()));
    command
        .arg0(&name)
        .args(arguments)
        .envs(place.is_simulator.then_some((DEVICE_VARIABLE, "sim")));
    Err(cannot_run(command.exec()))
}

struct Place {
    is_simulator: bool,
    description: String,
}

/// If it is a GPU and no architecture was named, `build` gets that GPU's.
fn choose_place(build: &mut Build) -> Place {
    let simulator =
        |reason: &str| Place { is_simulator: true, description: format!("the simulator{reason}") };
    let elsewhere = |description: String| Place { is_simulator: false, description };
    let variable = |name| std::env::var(name).unwrap_or_default();
    let targets = &mut build.device.targets;
    if build.device.check {
        return simulator(", with its checker");
    } else if variable("OMP_TARGET_OFFLOAD").eq_ignore_ascii_case("disabled")
        || targets.contains(&Target::None)
    {
        return elsewhere("the host, since offloading is disabled".into());
    }
    match variable(DEVICE_VARIABLE).as_str() {
        "" => {}
        "sim" => return simulator(""),
        provider => {
            return elsewhere(format!("the device that {DEVICE_VARIABLE}={provider} names"));
        }
    }
    let gpus = native_archs();
    if targets.is_empty() {
        targets.extend(gpus.iter().copied().map(Target::Arch));
    }
    match gpus.iter().find(|gpu| targets.iter().any(|target| suits(*target, **gpu))) {
        Some(gpu) => elsewhere(format!("the GPU ({gpu})")),
        None if gpus.is_empty() => simulator(", since no GPU was found"),
        None => simulator(", since no GPU here suits --offload-arch"),
    }
}

/// PTX also runs on every later GPU.
fn suits(target: Target, gpu: Arch) -> bool {
    match target {
        Target::Arch(arch) => {
            arch == gpu
                || arch
                    .compute_capability()
                    .zip(gpu.compute_capability())
                    .is_some_and(|(ours, its)| ours <= its)
        }
        Target::Native => true,
        Target::None => false,
    }
}
