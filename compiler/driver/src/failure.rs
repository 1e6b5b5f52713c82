//! Why a command stopped, and the exit status that says so.

use crate::{cli, codes};
use ompcc_source::Code;
use std::io::ErrorKind;
use std::process::ExitCode;

pub type Result<T, E = Failure> = std::result::Result<T, E>;

#[derive(Debug)]
pub enum Failure {
    /// The command line is wrong.
    Usage(String),
    /// A fault that has no place in the source.
    Problem { code: Code, message: String, help: Option<String> },
    /// There is nothing more to say: the errors were shown, or nobody is reading.
    Quiet,
}

impl Failure {
    pub fn usage(message: impl Into<String>) -> Failure {
        Failure::Usage(message.into())
    }

    pub fn new(code: Code, message: impl Into<String>) -> Failure {
        Failure::Problem { code, message: message.into(), help: None }
    }

    pub fn with_help(code: Code, message: impl Into<String>, help: impl Into<String>) -> Failure {
        Failure::Problem { code, message: message.into(), help: Some(help.into()) }
    }

    pub fn unreadable(path: &str, kind: ErrorKind) -> Failure {
        let reason = match kind {
            ErrorKind::NotFound => "there is no such file".into(),
            _ => kind.to_string(),
        };
        Failure::Problem {
            code: codes::UNREADABLE_INPUT,
            message: format!("cannot read '{path}': {reason}"),
            help: cli::hint_at_command(path),
        }
    }

    pub fn status(&self) -> ExitCode {
        match self {
            Failure::Usage(_) => ExitCode::from(2),
            Failure::Problem { .. } | Failure::Quiet => ExitCode::FAILURE,
        }
    }
}
