//! Hands files to the host compiler, which works on while the caller does.

use super::dependencies;
use crate::cli::Input;
use crate::compile::{Session, file_name};
use crate::failure::Result;
use crate::link::{Unit, embedded_in_c};
use crate::system::{HostCompiler, Jobs, Scratch};
use ompcc_syntax::quote;
use std::path::{Path, PathBuf};
use std::process::Command;

pub struct HostBuild<'a> {
    pub session: Session<'a>,
    pub scratch: &'a Scratch,
    pub jobs: Jobs<'a>,
    host: &'a HostCompiler,
    /// Whether a later run links what is made, and so must find the device's IR in it.
    carries_ir: bool,
}

impl<'a> HostBuild<'a> {
    pub fn new(
        session: Session<'a>,
        host: &'a HostCompiler,
        scratch: &'a Scratch,
        carries_ir: bool,
    ) -> Self {
        HostBuild { session, scratch, jobs: Jobs::new(scratch), host, carries_ir }
    }

    /// Starts on a C or assembly file that is to end up in `output`. Gives the path that the host
    /// compiler will write, and the file's device code.
    pub fn start(&mut self, input: &Input, output: &str) -> Result<(PathBuf, Option<Unit>)> {
        let path = input.word();
        let (mut command, unit) = match input {
            Input::Assembly { language, .. } => (self.assemble(path, language, output), None),
            _ => self.compile(path, output)?,
        };
        let made = self.scratch.path(&file_name(path, "o"));
        command
            .arg(if self.session.build.assembly_only { "-S" } else { "-c" })
            .arg("-o")
            .arg(&made);
        self.jobs.start(command, &format!("compile '{path}'"))?;
        Ok((made, unit))
    }

    fn assemble(&self, path: &str, language: &str, output: &str) -> Command {
        let flags = &self.session.build.cc;
        let mut command = self.host.compile(language, Path::new(path));
        command
            .args(&flags.preprocessing)
            .args(dependencies::delegated(&flags.dependencies, output));
        command
    }

    fn compile(&self, path: &str, output: &str) -> Result<(Command, Option<Unit>)> {
        let source = self.session.source(path, Some(self.host))?;
        let split = self.session.split(source, output, self.host)?;
        dependencies::write_beside(self.session, source, output)?;

        let section = split.unit.as_ref().filter(|_| self.carries_ir).map(embedded_in_c);
        // Without the marker, debug information would name the temporary file.
        let text =
            format!("# 1 {}\n{}{}", quote(path), split.host_code, section.unwrap_or_default());
        let preprocessed = self.scratch.write(&file_name(path, "i"), text.as_bytes())?;
        let mut command = self.host.compile("cpp-output", &preprocessed);
        // As gcc names them: `a.gcno` for the object `a.o`, and `program-a.gcno` for a program.
        let name = if self.carries_ir {
            output.into()
        } else {
            format!("{output}-{}", file_name(path, "o"))
        };
        self.host.keep_side_files(&mut command, &name);
        Ok((command, split.unit))
    }
}
