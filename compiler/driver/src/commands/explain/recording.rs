//! Runs a traced build of the program on the simulator. Whatever goes wrong becomes a sentence on the page.

use crate::cli::{Build, RecordingFlags, Target};
use crate::commands::program::{self, Product};
use crate::compile::Session;
use crate::queries::file_scope;
use crate::report;
use crate::system::{Scratch, run_for};
use ompcc_abi::{Arch, trace};
use ompcc_explain::Recording;
use std::fs::{self, File};
use std::io::{self, Read};
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};
use std::time::Duration;

/// How much of a failed run's standard error the page shows.
const QUOTED_BYTES: u64 = 1000;

/// One for each of `archs`.
pub fn record(session: Session, archs: &[Arch], flags: &RecordingFlags) -> Vec<Recording> {
    let (scratch, program) = match build(session, archs, flags) {
        Ok(built) => built,
        Err(reason) => return vec![with_mishap(String::new(), Some(reason.into())); archs.len()],
    };
    let run_on = |arch: &Arch| {
        report::status(&format!("running on the simulator as {arch}, to record its reductions"));
        let notes = scratch.path("notes");
        let mishap = run(&program, *arch, &notes, &scratch.path("errors"), flags)
            .unwrap_or_else(|error| Some(format!("The program could not be run: {error}.")));
        with_mishap(fs::read_to_string(notes).unwrap_or_default(), mishap)
    };
    archs.iter().map(run_on).collect()
}

fn with_mishap(notes: String, mishap: Option<String>) -> Recording {
    let first_line = mishap.as_ref().and_then(|text| text.lines().next());
    first_line.inspect(|line| report::status(&format!("note: {line}")));
    Recording { notes, mishap }
}

fn build(
    session: Session,
    archs: &[Arch],
    flags: &RecordingFlags,
) -> Result<(Scratch, PathBuf), &'static str> {
    if flags.run_seconds == 0 {
        return Err("No values were recorded, because of --run-seconds=0.");
    } else if !has_main(session) {
        return Err("No values were recorded, because there is no main function to run.");
    }
    let build = traced(session.build, archs);
    let linked = Scratch::new().and_then(|scratch| {
        let session = Session { build: &build, ..session };
        program::link(session, &scratch, Product::Simulated, "traced").map(|path| (scratch, path))
    });
    linked.map_err(|failure| {
        build.report.failure(&failure);
        "No values were recorded, because the program does not build. Name all its files and libraries."
    })
}

fn has_main(session: Session) -> bool {
    let defines_main = |path: &String| {
        let main = |source| file_scope(session.db, source).global("main".into());
        session.source(path, None).ok().and_then(main).is_some_and(|it| it.definition.is_some())
    };
    // An object may hold it.
    session.build.sources().ok().is_none_or(|paths| paths.iter().any(defines_main))
}

/// Its warnings have been shown already, and it leaves no file behind.
fn traced(build: &Build, archs: &[Arch]) -> Build {
    let mut build = Build { report: build.report.errors_only(), ..build.clone() };
    build.cc.host.push("-w".into());
    build.cc.dependencies = Default::default();
    build.device.targets = archs.iter().copied().map(Target::Arch).collect();
    build.device.trace = true;
    build
}

/// Gives the mishap, if there was one.
fn run(
    program: &Path,
    arch: Arch,
    notes: &Path,
    errors: &Path,
    flags: &RecordingFlags,
) -> io::Result<Option<String>> {
    let mut command = Command::new(program);
    command.args(&flags.arguments).stdin(Stdio::null()).stdout(Stdio::null());
    command.stderr(File::create(errors)?).env(trace::FILE_VARIABLE, notes).envs([
        ("OMPCC_DEVICE", "sim"),
        ("OMPCC_SIM_ARCH", arch.name()),
        // With one thread, blocks finish in the same order every time.
        ("OMPCC_SIM_THREADS", "1"),
    ]);
    let seconds = flags.run_seconds;
    let Some(status) = run_for(Duration::from_secs(seconds.into()), &mut command)? else {
        return Ok(Some(format!(
            "The run was stopped after {seconds} s, so later reductions have no picture. \
             Allow more with --run-seconds, or give the program less to do."
        )));
    };
    let mut quoted = vec![];
    File::open(errors)?.take(QUOTED_BYTES).read_to_end(&mut quoted)?;
    let quoted = String::from_utf8_lossy(&quoted);
    Ok((!status.success()).then(|| format!("The run failed ({status}).\n{}", quoted.trim_end())))
}
