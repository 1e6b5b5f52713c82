//! Sorts arguments into our own, for clap, and those in `cc`'s style.

use super::CcFlags;
use super::flag_kinds::{FOR_HOST, FOR_LINKER, QUESTIONS, REFUSED, WITH_VALUE};
use super::offload_flags::{self, OffloadFlags};
use crate::failure::{Failure, Result};
use std::collections::VecDeque;

/// Response files may name others, but not without end.
const MOST_RESPONSE_FILES: usize = 1000;

/// Gives the arguments for `own_options` to parse, and the rest.
pub fn separate(
    arguments: Vec<String>,
    own_options: &clap::Command,
) -> Result<(Vec<String>, CcFlags)> {
    let mut sorter = Sorter { pending: arguments.into(), ..Sorter::default() };
    if sorter.pending.front().is_some_and(|word| own_options.find_subcommand(word).is_some()) {
        sorter.own.extend(sorter.pending.pop_front());
    }
    while let Some(argument) = sorter.pending.pop_front() {
        sorter.sort(argument, own_options)?;
    }
    sorter.own.extend(sorter.offload.finish());
    sorter.cc.notes.extend(sorter.offload.notes);
    if sorter.fast_math {
        sorter.own.push("--fast-math".into());
    }
    Ok((sorter.own, sorter.cc))
}

#[derive(Default)]
struct Sorter {
    pending: VecDeque<String>,
    own: Vec<String>,
    cc: CcFlags,
    offload: OffloadFlags,
    fast_math: bool,
    file_count: usize,
    response_file_count: usize,
}

impl Sorter {
    fn sort(&mut self, argument: String, own_options: &clap::Command) -> Result<()> {
        let begins = |prefixes: &[&str]| prefixes.iter().any(|it| argument.starts_with(it));
        if let Some(path) = argument.strip_prefix('@') {
            self.read_response_file(path)?;
        } else if argument == "-" || !argument.starts_with('-') {
            self.file_count += 1;
            self.own.push(argument);
        } else if REFUSED.contains(&argument.split('=').next().unwrap_or(&argument)) {
            return Err(offload_flags::unsupported(&argument));
        } else if self.offload.take(&argument)? || self.plain_flag(&argument) {
            // Dealt with.
        } else if let Some(flag) = WITH_VALUE.iter().find(|flag| argument.starts_with(**flag)) {
            let value = self.value_of(flag, &argument[flag.len()..])?;
            self.flag_with_value(flag, value)?;
        } else if let Some(flags) = argument.strip_prefix("-Wp,") {
            self.read_next(preprocessor_flags(flags));
        } else if begins(QUESTIONS) {
            self.cc.questions.push(argument);
        } else if begins(FOR_LINKER) || argument == "-s" || argument == "-r" {
            self.cc.link.push((self.file_count, argument));
        } else if begins(FOR_HOST) || argument == "-w" {
            self.note_host_flag(&argument);
            self.cc.host.push(argument);
        } else {
            self.own_option(argument, own_options)?;
        }
        Ok(())
    }

    fn own_option(&mut self, argument: String, own_options: &clap::Command) -> Result<()> {
        let spells = |option: &&clap::Arg| match argument.strip_prefix("--") {
            Some(long) => option.get_long() == Some(long),
            None => option.get_short().is_some_and(|short| argument[1..].chars().eq([short])),
        };
        let option = own_options.get_arguments().find(spells);
        // Clap would read `-cfoo` as four flags, and complain of `-f`.
        if option.is_none() && !argument.starts_with("--") && !argument.starts_with("-o") {
            return Err(Failure::usage(format!("unknown option '{argument}'")));
        }
        self.own.push(argument);
        if option.is_some_and(|option| option.get_action().takes_values()) {
            self.own.extend(self.pending.pop_front());
        }
        Ok(())
    }

    fn plain_flag(&mut self, flag: &str) -> bool {
        let dependencies = &mut self.cc.dependencies;
        match flag {
            "-M" | "-MM" => dependencies.instead_of_output = true,
            "-MD" | "-MMD" => dependencies.beside_output = true,
            "-MP" => dependencies.phony_targets = true,
            "-P" => self.cc.no_line_markers = true,
            "-dM" => self.cc.lists_macros = true,
            "-nostdinc" => self.cc.no_standard_folders = true,
            "-fsyntax-only" => self.cc.syntax_only = true,
            "-fdiagnostics-format=json" => self.own.push("--diagnostics-format=json".into()),
            "-fcolor-diagnostics" => self.read_next(vec!["-fdiagnostics-color=always".into()]),
            "-fno-color-diagnostics" => self.read_next(vec!["-fdiagnostics-color=never".into()]),
            "-fast" => self.read_next(vec!["-O3".into()]),
            "-Mfma" => self.read_next(vec!["-ffp-contract=fast".into()]),
            "-Mnofma" => self.read_next(vec!["-ffp-contract=off".into()]),
            "-save-temps" | "--save-temps" => {
                self.cc.notes.push(format!("ignoring '{flag}'; --emit writes each stage"))
            }
            // An object of the host compiler's own IR could not carry ours.
            _ if flag == "-flto" || flag.starts_with("-flto=") => {}
            _ => return false,
        }
        self.cc.dependencies.omit_system |= flag.starts_with("-MM");
        true
    }

    fn value_of(&mut self, flag: &str, joined: &str) -> Result<String> {
        match joined {
            "" => self
                .pending
                .pop_front()
                .ok_or_else(|| Failure::usage(format!("'{flag}' needs a value"))),
            _ if flag.len() > 2 => Ok(joined.trim_prefix('=').into()),
            _ => Ok(joined.into()),
        }
    }

    fn flag_with_value(&mut self, flag: &str, value: String) -> Result<()> {
        let cc = &mut self.cc;
        if flag.starts_with("-i") || matches!(flag, "-I" | "-D" | "-U") {
            cc.preprocessing.extend([flag.into(), value.clone()]);
        }
        match flag {
            "-I" => cc.include_folders.push(value),
            "-iquote" => cc.quote_folders.push(value),
            "-isystem" => cc.system_folders.push(value),
            "-idirafter" => cc.last_folders.push(value),
            "-D" => cc.macros += &definition(&value),
            "-U" => cc.macros += &format!("#undef {}\n", first_line(&value)),
            "-include" | "-imacros" => cc.forced_includes.push(value),
            "-MF" => cc.dependencies.file = Some(value),
            "-MT" | "-MQ" => cc.dependencies.targets.push((value, flag == "-MQ")),
            "-x" => cc.languages.push((self.file_count, value)),
            "-l" | "-L" | "-u" => cc.link.push((self.file_count, format!("{flag}{value}"))),
            "-Xlinker" | "-z" | "-T" => {
                cc.link.extend([flag.into(), value].map(|it| (self.file_count, it)))
            }
            "-Xpreprocessor" | "-Xarch_host" => self.read_next(vec![value]),
            "--offload-arch" => self.read_next(vec![format!("{flag}={value}")]),
            "-ccbin" => self.own.push(format!("--host-cc={value}")),
            "-target" | "--target" => return expect_this_machine(&value),
            "-tp" | "-Xarch_device" | "-Xcuda-ptxas" | "-Xoffload-linker" => {
                cc.notes.push(format!("ignoring '{flag} {value}', which is for another compiler"))
            }
            _ => cc.host.extend([flag.into(), value]),
        }
        Ok(())
    }

    /// Follows the host's flags that bear on device code or on our diagnostics too.
    fn note_host_flag(&mut self, flag: &str) {
        match flag {
            "-w" => self.own.push("--warnings=hide".into()),
            "-Werror" => self.own.push("--warnings=deny".into()),
            "-Wno-error" => self.own.push("--warnings=show".into()),
            "-ffast-math" | "-fno-fast-math" => self.fast_math = flag == "-ffast-math",
            "-fwrapv" | "-fno-strict-overflow" => self.cc.wrapping = true,
            "-fno-wrapv" | "-fstrict-overflow" => self.cc.wrapping = false,
            "-ffp-contract=off" => self.cc.no_contraction = true,
            "-ffp-contract=on" | "-ffp-contract=fast" => self.cc.no_contraction = false,
            "-fdiagnostics-color" => self.own.push("--color=always".into()),
            "-fno-diagnostics-color" => self.own.push("--color=never".into()),
            "-O" | "-Og" | "-Os" | "-Oz" => self.own.push("-O1".into()),
            "-Ofast" => {
                self.own.push("-O3".into());
                self.fast_math = true;
            }
            _ if flag.starts_with("-g") && flag != "-g0" => self.own.push("--lines".into()),
            _ if flag.starts_with("-O") => self.own.push(flag.into()),
            _ if flag.starts_with("-fdiagnostics-color=") => {
                self.own.push(flag.replace("fdiagnostics", ""))
            }
            _ => {}
        }
    }

    fn read_response_file(&mut self, path: &str) -> Result<()> {
        let refuse = |reason: &str| {
            Failure::usage(format!("cannot use the response file '{path}': {reason}"))
        };
        self.response_file_count += 1;
        if self.response_file_count > MOST_RESPONSE_FILES {
            return Err(refuse("it includes itself"));
        }
        let text = std::fs::read_to_string(path).map_err(|error| refuse(&error.to_string()))?;
        self.read_next(shlex::split(&text).ok_or_else(|| refuse("a quote is not closed"))?);
        Ok(())
    }

    fn read_next(&mut self, arguments: Vec<String>) {
        arguments.into_iter().rev().for_each(|argument| self.pending.push_front(argument));
    }
}

/// Makefiles for clang name the host's triple, and those for nvc say `-target=gpu`.
fn expect_this_machine(target: &str) -> Result<()> {
    if target == "gpu" || target.starts_with(std::env::consts::ARCH) && target.contains("linux") {
        return Ok(());
    }
    Err(Failure::usage(format!("cannot compile for '{target}'; the host must be this machine")))
}

/// What follows `-Wp,`, where `-MD` takes its file directly.
fn preprocessor_flags(flags: &str) -> Vec<String> {
    let spell = |flag| if matches!(flag, "-MD" | "-MMD") { vec![flag, "-MF"] } else { vec![flag] };
    flags.split(',').flat_map(spell).map(String::from).collect()
}

fn definition(text: &str) -> String {
    let line = first_line(text);
    let (name, value) = line.split_once('=').unwrap_or((line, "1"));
    // The empty line ends a value whose last character is a backslash.
    format!("#define {name} {value}\n\n")
}

fn first_line(text: &str) -> &str {
    text.lines().next().unwrap_or_default()
}
