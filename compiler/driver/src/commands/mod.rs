//! One module for each thing that a command line can ask for.

mod dependencies;
mod devices;
mod explain;
mod host_build;
mod manual;
mod objects;
mod preprocess;
mod program;
mod run;
mod stage;
mod watch;

use crate::cli::{self, Build, Command, Goal};
use crate::compile::Session;
use crate::failure::Result;
use crate::queries::Database;
use crate::report;
use crate::system::{ask_host_compiler, print};

pub fn execute(command: Command) -> Result<()> {
    command.build().iter().flat_map(|build| &build.cc.notes).for_each(|note| report::status(note));
    match command {
        Command::Build(build) if !build.cc.questions.is_empty() => {
            ask_host_compiler(&build, &build.cc.questions)
        }
        Command::Build(build) if build.version => versions(&build, "--version"),
        Command::Build(build) if build.verbose && build.files.is_empty() => versions(&build, "-v"),
        Command::Build(build) => in_session(&build, make_goal),
        Command::Run { build, arguments } => run::run(build, &arguments)?,
        Command::Explain { build, recording } => explain::explain(build, &recording),
        Command::Devices => devices::list(),
        Command::Completions { shell } => completions(shell),
        Command::Manual => manual::write(),
    }
}

/// Does `work` once, or under `--watch` for as long as the user likes.
fn in_session(build: &Build, work: impl Fn(Session) -> Result<()>) -> Result<()> {
    let mut db = Database::new(build.watch && build.verbose);
    if build.watch {
        watch::repeat(&mut db, build, work)?;
    }
    let outcome = work(Session { db: &db, build });
    // The process is about to end, and freeing every tree would only delay that.
    std::mem::forget(db);
    outcome
}

fn make_goal(session: Session) -> Result<()> {
    match session.build.goal()? {
        Goal::Preprocessed => preprocess::write(session),
        Goal::Stage(stage) => stage::write(session, stage),
        Goal::Objects => objects::write(session),
        Goal::DeviceLinkedObject => program::write(session, program::Product::DeviceLinkedObject),
        Goal::Program => program::write(session, program::Product::Program),
    }
}

/// Build systems read the host compiler's answer to learn which flags they may pass.
fn versions(build: &Build, question: &str) -> Result<()> {
    print(concat!("ompcc ", env!("CARGO_PKG_VERSION"), "\n").as_bytes())?;
    // Having none is no fault: device code needs no host compiler.
    let _ = ask_host_compiler(build, &[question.into()]);
    Ok(())
}

fn completions(shell: clap_complete::Shell) -> Result<()> {
    let mut script = vec![];
    clap_complete::generate(shell, &mut cli::definition(), "ompcc", &mut script);
    print(&script)
}
