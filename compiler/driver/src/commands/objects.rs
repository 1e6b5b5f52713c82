//! `-c` and `-S`: the host compiler's output for each file, with the device's IR inside.

use super::dependencies;
use crate::cli::Input;
use crate::compile::{Session, file_name};
use crate::failure::{Failure, Result};
use crate::link::{Unit, embedded_in_c};
use crate::system::{HostCompiler, Jobs, Permissions, Scratch};
use std::path::{Path, PathBuf};

/// Hands files to the host compiler, which works on while the caller does.
pub struct HostBuild<'a> {
    pub session: Session<'a>,
    pub host: &'a HostCompiler,
    pub scratch: &'a Scratch,
    pub jobs: Jobs<'a>,
    /// `-c` or `-S`.
    stop: &'static str,
}

pub fn write(session: Session) -> Result<()> {
    let build = session.build;
    let (stop, extension) = if build.assembly_only { ("-S", "s") } else { ("-c", "o") };
    let files = build.files_to_compile()?;
    if files.len() > 1 && build.output.is_some() {
        return Err(Failure::usage(format!(
            "{stop} makes a file for each source, so -o cannot name them"
        )));
    }

    let (host, scratch) = (HostCompiler::find(build)?, Scratch::new()?);
    let mut host_build = HostBuild::new(session, &host, &scratch, stop);
    let (mut made, mut last_steps) = (vec![], vec![]);
    for input in &files {
        let output = build.output.clone().unwrap_or_else(|| file_name(input.word(), extension));
        let (temporary, unit) = host_build.start(input, &output, true)?;
        if let Some(unit) = unit {
            session.remark_on(unit)?;
            last_steps
                .extend(host.remove_own_device_code(&temporary).filter(|_| !build.assembly_only));
        }
        made.push((temporary, output));
    }
    host_build.jobs.finish()?;
    last_steps.into_iter().try_for_each(|step| host_build.jobs.start(step, "tidy an object"))?;
    host_build.jobs.finish()?;
    made.retain(|_| !build.cc.syntax_only);
    made.iter().try_for_each(|(temporary, output)| {
        session.write(output, &scratch.read(temporary)?, Permissions::Data)
    })
}

impl<'a> HostBuild<'a> {
    pub fn new(
        session: Session<'a>,
        host: &'a HostCompiler,
        scratch: &'a Scratch,
        stop: &'static str,
    ) -> Self {
        HostBuild { session, host, scratch, jobs: Jobs::new(scratch), stop }
    }

    /// Starts on a C or assembly file that is to end up in `output`. Gives the path that the host
    /// compiler will write, and the file's device code, which that holds too if `carries_ir`.
    pub fn start(
        &mut self,
        input: &Input,
        output: &str,
        carries_ir: bool,
    ) -> Result<(PathBuf, Option<Unit>)> {
        let path = input.word();
        let made = self.scratch.path(&file_name(path, "o"));
        let (command, unit) = if let Input::Assembly { language, .. } = input {
            let mut command = self.host.compile(self.stop, language, Path::new(path), &made);
            command.args(
                self.session.build.cc.include_folders.iter().map(|folder| format!("-I{folder}")),
            );
            (command, None)
        } else {
            let (text, unit) = self.host_code(path, output, carries_ir)?;
            let preprocessed = self.scratch.write(&file_name(path, "i"), text.as_bytes())?;
            let mut command = self.host.compile(self.stop, "cpp-output", &preprocessed, &made);
            self.host.keep_side_files(&mut command, output);
            (command, unit)
        };
        self.jobs.start(command, &format!("compile '{path}'"))?;
        Ok((made, unit))
    }

    fn host_code(
        &self,
        path: &str,
        output: &str,
        carries_ir: bool,
    ) -> Result<(String, Option<Unit>)> {
        let source = self.session.source(path, Some(self.host))?;
        let split = self.session.split(source, output, self.host)?;
        dependencies::write_beside(self.session, source, output)?;
        let section =
            split.unit.as_ref().filter(|_| carries_ir).map(embedded_in_c).unwrap_or_default();
        Ok((split.host_code + &section, split.unit))
    }
}
