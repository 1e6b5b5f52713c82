//! The files of a command line by kind, in order with the linker's flags.

use super::Build;
use crate::codes;
use crate::failure::{Failure, Result};
use std::path::Path;

/// The name that diagnostics give to the file `-`.
pub const STANDARD_INPUT: &str = "<stdin>";

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Input {
    Source(String),
    /// For the host compiler alone, with its name for the language.
    Assembly {
        path: String,
        language: &'static str,
    },
    /// An object, a library, or whatever else the linker may understand.
    Binary(String),
    LinkFlag(String),
}

impl Build {
    pub fn inputs(&self) -> Result<Vec<Input>> {
        if self.files.is_empty() && self.cc.link.is_empty() {
            return Err(Failure::usage("no input files"));
        }
        let link_flags_before = |index: usize| {
            let flags = self.cc.link.iter().filter(move |(files_before, _)| *files_before == index);
            flags.map(|(_, flag)| Input::LinkFlag(flag.clone()))
        };
        let mut inputs = vec![];
        for (index, path) in self.files.iter().enumerate() {
            let stated = self.cc.languages.iter().rfind(|(files_before, _)| *files_before <= index);
            inputs.extend(link_flags_before(index));
            inputs.push(classify(path, stated.map_or("none", |(_, language)| language))?);
        }
        inputs.extend(link_flags_before(self.files.len()));
        Ok(inputs)
    }

    /// The C and assembly files, for a goal that links nothing.
    pub fn files_to_compile(&self) -> Result<Vec<Input>> {
        self.files_that(|input| !matches!(input, Input::Binary(_)))
    }

    /// The C files, for a goal that can use nothing else.
    pub fn sources(&self) -> Result<Vec<String>> {
        let sources = self.files_that(|input| matches!(input, Input::Source(_)))?;
        Ok(sources.iter().map(|source| source.word().into()).collect())
    }

    fn files_that(&self, is_usable: fn(&Input) -> bool) -> Result<Vec<Input>> {
        let mut files = self.inputs()?;
        files.retain(|input| !matches!(input, Input::LinkFlag(_)));
        match files.iter().find(|file| !is_usable(file)).map(Input::word) {
            Some(path) => Err(Failure::usage(format!(
                "'{path}' is not named like a C file; if it is one, put -x c before it"
            ))),
            None if files.is_empty() => Err(Failure::usage("no input files")),
            None => Ok(files),
        }
    }
}

impl Input {
    /// Its path, or the flag.
    pub fn word(&self) -> &str {
        match self {
            Input::Source(word)
            | Input::Assembly { path: word, .. }
            | Input::Binary(word)
            | Input::LinkFlag(word) => word,
        }
    }
}

fn classify(path: &str, stated_language: &str) -> Result<Input> {
    let language = if stated_language == "none" { language_of(path) } else { stated_language };
    let assembly = |language| Input::Assembly { path: path.into(), language };
    match language {
        "c" | "c-header" | "cpp-output" if path == "-" => Ok(Input::Source(STANDARD_INPUT.into())),
        "c" | "c-header" | "cpp-output" => Ok(Input::Source(path.into())),
        "assembler" => Ok(assembly("assembler")),
        "assembler-with-cpp" => Ok(assembly("assembler-with-cpp")),
        "none" => Ok(Input::Binary(path.into())),
        other => Err(Failure::with_help(
            codes::OTHER_LANGUAGE,
            format!("'{path}' is {}, and ompcc compiles only C", other.replace("c++", "C++")),
            "compile it with its own compiler and give ompcc the object, or put -x c before it if it is C",
        )),
    }
}

fn language_of(path: &str) -> &'static str {
    match Path::new(path).extension().and_then(|extension| extension.to_str()).unwrap_or("") {
        _ if path == "-" => "c",
        "c" | "h" | "i" => "c",
        "s" => "assembler",
        "S" | "sx" => "assembler-with-cpp",
        "cc" | "cp" | "cpp" | "cxx" | "c++" | "C" | "CPP" | "ii" | "hpp" | "hh" | "hxx" => "C++",
        "f" | "for" | "ftn" | "f77" | "f90" | "f95" | "f03" | "f08" => "Fortran",
        "F" | "FOR" | "FTN" | "F77" | "F90" | "F95" | "F03" | "F08" => "Fortran",
        "cu" => "CUDA",
        "hip" => "HIP",
        _ => "none",
    }
}
