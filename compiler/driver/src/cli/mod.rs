//! The process's arguments go in; a [`Command`] comes out.
//!
//! Makefiles pass flags in `cc`'s style, which clap cannot parse. [`sorter`] takes those out
//! first, and respells the ones that mean one of our own options.

mod cc_flags;
mod device_flags;
mod flag_kinds;
mod goal;
mod inputs;
mod offload_flags;
mod recording_flags;
mod sorter;

pub use cc_flags::{CcFlags, Dependencies};
pub use device_flags::{DeviceFlags, Mechanism, Target};
pub use goal::{Goal, Stage};
pub use inputs::{Input, STANDARD_INPUT};
pub use recording_flags::RecordingFlags;

use crate::failure::{Failure, Result};
use crate::report::ReportFlags;
use clap::{Args, CommandFactory, Parser, Subcommand};
use ompcc_source::closest_name;
use std::ffi::OsString;

/// Compile C with OpenMP target offload for NVIDIA and AMD GPUs
#[derive(Parser)]
#[command(name = "ompcc", version, disable_version_flag = true)]
#[command(args_conflicts_with_subcommands = true, args_override_self = true)]
#[command(after_help = include_str!("after_help.txt"))]
struct Cli {
    #[command(subcommand)]
    command: Option<Command>,
    #[command(flatten)]
    build: Build,
}

#[derive(Subcommand)]
pub enum Command {
    #[command(skip)]
    Build(Build),
    /// Build a program and run it, on a GPU if there is one and else on the simulator
    Run {
        #[command(flatten)]
        build: Build,
        /// The program's arguments
        #[arg(last = true, value_name = "ARGUMENT")]
        arguments: Vec<OsString>,
    },
    /// Say what became of each construct in FILE, as text or with -o as an .html page; or what a code such as E0104 means
    Explain {
        #[command(flatten)]
        build: Build,
        #[command(flatten, next_help_heading = "The page")]
        recording: RecordingFlags,
    },
    /// List the devices, and why any is not usable
    Devices,
    /// Print a shell's completion script
    Completions { shell: clap_complete::Shell },
    /// Print the manual page
    Manual,
}

/// What to compile, and how.
#[derive(Args, Clone)]
pub struct Build {
    /// C files, objects and libraries; - is standard input
    #[arg(value_name = "FILE", value_hint = clap::ValueHint::FilePath)]
    pub files: Vec<String>,
    /// Where to write; .ptx, .ll, .bc, .s and .hsaco mean device code
    #[arg(short, long, value_name = "FILE", allow_hyphen_values = true, value_hint = clap::ValueHint::FilePath)]
    pub output: Option<String>,
    /// Make an object from each C file, and do not link
    #[arg(short = 'c')]
    pub compile_only: bool,
    /// Write the host's assembly, with the device's IR inside
    #[arg(short = 'S')]
    pub assembly_only: bool,
    /// Preprocess only
    #[arg(short = 'E')]
    pub preprocess_only: bool,
    /// Write one stage, to -o or standard output
    #[arg(long, value_name = "STAGE")]
    pub emit: Option<Stage>,
    /// Link the objects' device code and the runtime into one object, for another compiler to link
    #[arg(long)]
    pub device_link: bool,
    /// Do it again whenever a source file changes
    #[arg(long)]
    pub watch: bool,
    /// The compiler for host code
    #[arg(long, value_name = "PROGRAM", env = "OMPCC_HOST_CC", default_value = "cc")]
    pub host_cc: String,
    /// Print the version, and the host compiler's
    #[arg(short = 'V', long)]
    pub version: bool,
    /// Show the commands that are run, and with --watch the queries
    #[arg(short, long)]
    pub verbose: bool,
    #[command(flatten, next_help_heading = "Device code")]
    pub device: DeviceFlags,
    #[command(flatten, next_help_heading = "Diagnostics")]
    pub report: ReportFlags,
    #[arg(skip)]
    pub cc: CcFlags,
}

/// Leaves the process on `--help`, `--version` and the errors that clap finds.
pub fn parse(arguments: impl Iterator<Item = OsString>) -> Result<Command> {
    let mut arguments: Vec<OsString> = arguments.collect();
    let end = arguments.iter().position(|argument| argument == "--").unwrap_or(arguments.len());
    let for_program = arguments.split_off(end);
    let (own, cc) = sorter::separate(as_text(arguments)?, &definition())?;

    let words = ["ompcc".into()].into_iter().chain(own).map(OsString::from).chain(for_program);
    let cli = Cli::parse_from(words);
    let mut command = cli.command.unwrap_or(Command::Build(cli.build));
    if let Command::Build(build) | Command::Run { build, .. } | Command::Explain { build, .. } =
        &mut command
    {
        build.cc = cc;
    }
    Ok(command)
}

impl Command {
    pub fn build(&self) -> Option<&Build> {
        match self {
            Command::Build(build) | Command::Run { build, .. } | Command::Explain { build, .. } => {
                Some(build)
            }
            Command::Devices | Command::Completions { .. } | Command::Manual => None,
        }
    }
}

pub fn definition() -> clap::Command {
    Cli::command()
}

/// For a word that was taken for a file, and may have been meant as a command.
pub fn hint_at_command(word: &str) -> Option<String> {
    let definition = definition();
    if definition.find_subcommand(word).is_some() {
        return Some(format!("the command '{word}' goes before any option"));
    }
    let names = definition.get_subcommands().map(clap::Command::get_name);
    closest_name(word, names).map(|name| format!("did you mean 'ompcc {name}'?"))
}

fn as_text(arguments: Vec<OsString>) -> Result<Vec<String>> {
    let refuse = |argument: OsString| {
        Failure::usage(format!("the argument '{}' is not valid UTF-8", argument.display()))
    };
    arguments.into_iter().map(|argument| argument.into_string().map_err(refuse)).collect()
}
