//! Runs commands. A failed expectation shows the command, ready to paste, and all that it printed.

use std::ffi::OsStr;
use std::fmt;
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};

/// Only a hang takes this long.
const TIME_LIMIT_SECONDS: &str = "300";

pub fn ompcc_path() -> PathBuf {
    let path =
        std::env::var_os("OMPCC").map_or_else(|| crate::built("ompcc", "ompcc"), PathBuf::from);
    path.canonicalize().unwrap_or_else(|_| panic!("{} is missing", path.display()))
}

pub struct Run {
    command: Command,
    variables: String,
}

pub struct Finished {
    command: String,
    /// As a shell reports it.
    pub status: i32,
    pub stdout: String,
    pub stderr: String,
}

impl Run {
    pub fn new(program: impl AsRef<OsStr>, folder: &Path) -> Run {
        let mut command = Command::new("timeout");
        command.arg(TIME_LIMIT_SECONDS).arg(program).current_dir(folder).stdin(Stdio::null());
        let ompcc_folder = ompcc_path().parent().unwrap().display().to_string();
        command
            .env("PATH", format!("{ompcc_folder}:{}", std::env::var("PATH").unwrap_or_default()));
        Run { command, variables: String::new() }
    }

    pub fn ompcc(folder: &Path) -> Run {
        Run::new(ompcc_path(), folder)
    }

    pub fn arg(mut self, argument: impl AsRef<OsStr>) -> Run {
        self.command.arg(argument);
        self
    }

    pub fn words(self, arguments: &str) -> Run {
        arguments.split_whitespace().fold(self, Run::arg)
    }

    pub fn env(mut self, name: &str, value: impl AsRef<OsStr>) -> Run {
        self.variables += &format!("{name}={} ", value.as_ref().display());
        self.command.env(name, value);
        self
    }

    pub fn finish(mut self) -> Finished {
        use std::os::unix::process::ExitStatusExt;
        let output = self.command.output().unwrap();
        let words: Vec<_> = self.command.get_args().skip(1).map(OsStr::to_string_lossy).collect();
        let folder = self.command.get_current_dir().unwrap().display();
        Finished {
            command: format!("cd {folder}; {}{}", self.variables, words.join(" ")),
            status: output.status.code().unwrap_or_else(|| 128 + output.status.signal().unwrap()),
            stdout: String::from_utf8_lossy_owned(output.stdout),
            stderr: String::from_utf8_lossy_owned(output.stderr),
        }
    }

    #[track_caller]
    pub fn exits_with(self, status: i32) -> Finished {
        let finished = self.finish();
        assert!(finished.status == status, "expected status {status}\n{finished}");
        finished
    }

    #[track_caller]
    pub fn succeeds(self) -> Finished {
        self.exits_with(0)
    }

    /// What a self-checking program does when all is well.
    #[track_caller]
    pub fn prints_ok(self) -> Finished {
        let finished = self.succeeds();
        assert!(finished.stdout.lines().last() == Some("ok"), "expected 'ok' last\n{finished}");
        finished
    }
}

impl Finished {
    /// Expects `text` on either stream.
    #[track_caller]
    pub fn says(self, text: &str) -> Finished {
        assert!(
            self.stdout.contains(text) || self.stderr.contains(text),
            "expected \"{text}\"\n{self}"
        );
        self
    }

    #[track_caller]
    pub fn never_says(self, text: &str) -> Finished {
        assert!(
            !self.stdout.contains(text) && !self.stderr.contains(text),
            "did not expect \"{text}\"\n{self}"
        );
        self
    }
}

impl fmt::Display for Finished {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(
            f,
            "{}\nstatus {}\n{:.2000}{:.3000}",
            self.command, self.status, self.stdout, self.stderr
        )
    }
}
