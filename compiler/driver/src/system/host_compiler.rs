//! The system's C compiler, which compiles host code and links.

use super::Scratch;
use crate::cli::Build;
use crate::codes;
use crate::failure::{Failure, Result};
use std::io::{self, Write};
use std::path::Path;
use std::process::Command;

/// Set for the host compiler, in case that is ompcc again under another name.
const IS_HOST_VARIABLE: &str = "OMPCC_IS_HOST_COMPILER";

/// Both compilers keep quiet about these only while they can see comments, layout, macros and includes.
const MISLED_GCC: [&str; 3] =
    ["-Wno-implicit-fallthrough", "-Wno-misleading-indentation", "-Wno-tautological-compare"];
const MISLED_CLANG: [&str; 7] = [
    "-Wno-gnu-line-marker",
    "-Wno-unused-function",
    "-Wno-unused-const-variable",
    "-Wno-parentheses-equality",
    "-Wno-self-assign",
    "-Wno-unused-value",
    "-Wno-constant-logical-operand",
];

const WITH_SIDE_FILES: [&str; 5] =
    ["--coverage", "-ftest-coverage", "-fprofile-", "-fstack-usage", "-gsplit-dwarf"];

#[derive(Clone, Copy, PartialEq)]
enum Family {
    Gcc,
    Clang,
}

pub struct HostCompiler {
    program: String,
    flags: Vec<String>,
    verbose: bool,
    family: Family,
    /// Its predefined macros under these flags, as directives.
    pub macros: String,
    pub include_folders: Vec<String>,
}

impl HostCompiler {
    pub fn is_gcc(&self) -> bool {
        self.family == Family::Gcc
    }

    /// Asks for its macros and folders: system headers only work when read as it would read them.
    pub fn find(build: &Build) -> Result<HostCompiler> {
        let program = build.host_cc.clone();
        let level = format!("-O{}", build.device.level());
        let flags: Vec<_> =
            [level, "-fopenmp".into()].into_iter().chain(build.cc.host.clone()).collect();
        let mut probe = question(&program)?;
        probe
            .args(&flags)
            .args(["-w", "-E", "-dM", "-Wp,-v", "-x", "c", "/dev/null"])
            .env("LC_ALL", "C");
        let answer = probe.output().map_err(|error| cannot_start(&program, &error))?;
        if build.verbose || !answer.status.success() {
            let _ = io::stderr().write_all(&answer.stderr);
        }
        if !answer.status.success() {
            return Err(failed(&program, "refused these flags"));
        }
        let macros = String::from_utf8_lossy_owned(answer.stdout);
        let family =
            if macros.contains("#define __clang__ ") { Family::Clang } else { Family::Gcc };
        let include_folders = search_list(&String::from_utf8_lossy(&answer.stderr));
        Ok(HostCompiler { program, flags, verbose: build.verbose, family, macros, include_folders })
    }

    pub fn compile(&self, language: &str, input: &Path) -> Command {
        let mut command = self.command();
        command.args(MISLED_GCC);
        if self.family == Family::Clang {
            command.args(MISLED_CLANG);
        }
        command.args(["-x", language]).arg(input);
        command
    }

    /// Has gcc put files such as coverage notes beside the real `output`, not the temporary one.
    pub fn keep_side_files(&self, command: &mut Command, output: &str) {
        let makes_side_files =
            |flag: &String| WITH_SIDE_FILES.iter().any(|it| flag.starts_with(it));
        if self.family == Family::Gcc && self.flags.iter().any(makes_side_files) {
            command.arg("-dumpbase").arg(Path::new(".").join(output).with_extension(""));
        }
    }

    /// Without the flags: under `-fopenmp`, gcc would copy its OpenMP library into the result.
    pub fn partial_link(&self) -> Command {
        let mut command = Command::new(&self.program);
        command.args(["-r", "-nostdlib", "-fno-lto"]);
        command
    }

    /// Even with offloading disabled, gcc leaves its own device IR in an object, and a later link
    /// by `gcc -fopenmp` would try to compile that.
    pub fn remove_own_device_code(&self, object: &Path) -> Option<Command> {
        let mut command = Command::new("objcopy");
        command.arg("--remove-section=.gnu.offload_*").arg(object);
        (self.family == Family::Gcc).then_some(command)
    }

    /// After a link has failed, tells a fault in the program from one in what is installed.
    pub fn blame(&self, failure: Failure, scratch: &Scratch) -> Failure {
        let Ok(empty) = scratch.write("empty.c", b"int main(void) { return 0; }") else {
            return failure;
        };
        let mut trial = self.command();
        trial
            .arg("-w")
            .arg(empty)
            .arg("-o")
            .arg(scratch.path("empty"))
            .env("TMPDIR", scratch.folder());
        if trial.output().is_ok_and(|it| it.status.success()) {
            return failure;
        }
        Failure::with_help(
            codes::HOST_COMPILER_MISSING,
            format!("the host compiler '{}' cannot link even an empty program", self.program),
            "install what it lacks: its linker (binutils), the C library (libc6-dev), \
             and for clang, the OpenMP library (libomp-dev)",
        )
    }

    pub fn command(&self) -> Command {
        let mut command = Command::new(&self.program);
        command.args(&self.flags).args(self.verbose.then_some("-v"));
        command.arg(match self.family {
            Family::Gcc => "-foffload=disable",
            Family::Clang => "-Qunused-arguments",
        });
        command
    }
}

/// Runs the host compiler with `arguments` alone, as for `-dumpmachine`.
pub fn ask_host_compiler(build: &Build, arguments: &[String]) -> Result<()> {
    let status = question(&build.host_cc)?.args(arguments).status();
    let succeeded = status.map_err(|error| cannot_start(&build.host_cc, &error))?.success();
    if succeeded { Ok(()) } else { Err(Failure::Quiet) }
}

fn question(program: &str) -> Result<Command> {
    if std::env::var_os(IS_HOST_VARIABLE).is_some() {
        return Err(Failure::with_help(
            codes::HOST_COMPILER_MISSING,
            "the host compiler is ompcc itself",
            "name gcc or clang with --host-cc or OMPCC_HOST_CC",
        ));
    }
    let mut command = Command::new(program);
    command.env(IS_HOST_VARIABLE, "1");
    Ok(command)
}

fn search_list(verbose_output: &str) -> Vec<String> {
    let lines =
        verbose_output.lines().skip_while(|line| !line.starts_with("#include <...>")).skip(1);
    lines.map_while(|line| line.strip_prefix(' ')).map(String::from).collect()
}

pub(super) fn cannot_start(program: &str, error: &io::Error) -> Failure {
    Failure::with_help(
        codes::HOST_COMPILER_MISSING,
        format!("cannot start '{program}', which host code needs: {error}"),
        "install it, as with 'apt install gcc libc6-dev binutils', or name another compiler with --host-cc",
    )
}

pub(super) fn failed(program: &str, what: &str) -> Failure {
    Failure::new(codes::HOST_COMPILER_FAILED, format!("the host compiler '{program}' {what}"))
}
