//! A C file that is a test, with its settings in `// key: value` comments at the top.

use crate::{Folder, Run, repository};
use std::fs;
use std::path::PathBuf;

#[derive(Clone)]
pub struct Case {
    /// Its path under `tests`.
    pub name: String,
    pub path: PathBuf,
    pub text: String,
}

/// The C files directly in `tests/FOLDER`.
pub fn cases(folder: &str) -> Vec<Case> {
    let paths = files_in(&format!("tests/{folder}")).into_iter();
    let c_files = paths.filter(|path| path.extension().is_some_and(|it| it == "c"));
    c_files
        .map(|path| Case::read(&format!("{folder}/{}", path.file_name().unwrap().display())))
        .collect()
}

/// The entries of one of the repository's folders, sorted.
pub fn files_in(folder: &str) -> Vec<PathBuf> {
    let entries =
        fs::read_dir(repository(folder)).unwrap_or_else(|error| panic!("{folder}: {error}"));
    let mut paths: Vec<_> = entries.map(|entry| entry.unwrap().path()).collect();
    paths.sort();
    paths
}

impl Case {
    pub fn read(name: &str) -> Case {
        let path = repository("tests").join(name);
        let text = String::from_utf8_lossy_owned(fs::read(&path).unwrap());
        Case { name: name.into(), path, text }
    }

    /// The value of each `// key:` line.
    pub fn settings(&self, key: &str) -> Vec<&str> {
        let comments = self.text.lines().map_while(|line| line.strip_prefix("//"));
        comments
            .filter_map(|line| Some(line.trim().strip_prefix(key)?.strip_prefix(':')?.trim()))
            .collect()
    }

    pub fn words(&self, key: &str) -> Vec<&str> {
        self.settings(key).into_iter().flat_map(str::split_whitespace).collect()
    }

    /// `ompcc FILE FLAGS`, in the file's own folder so that no output names the checkout.
    pub fn compile(&self, flags: &str) -> Run {
        let ompcc = Run::ompcc(self.path.parent().unwrap()).arg(self.path.file_name().unwrap());
        ompcc.words(flags).words(&self.words("flags").join(" "))
    }

    /// A new folder, with what `flags` make of this file under the name `output`.
    #[track_caller]
    pub fn build(&self, flags: &str, output: &str) -> Folder {
        let folder = Folder::default();
        self.compile(flags).arg("-o").arg(folder.path(output)).succeeds();
        folder
    }

    /// The architectures that it states, or else `usual`.
    pub fn archs<'a>(&'a self, usual: &[&'a str]) -> Vec<&'a str> {
        let stated = self.words("arch");
        if stated.is_empty() { usual.into() } else { stated }
    }

    /// Gives its program the variables and arguments that it states.
    pub fn prepare(&self, program: Run) -> Run {
        let variables = self.words("env").into_iter().map(|it| it.split_once('=').unwrap());
        let program = variables.fold(program, |program, (name, value)| program.env(name, value));
        program.words(&self.words("args").join(" "))
    }
}
