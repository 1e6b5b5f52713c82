//! A link line goes in; the files that the linker will open come out, found as it finds them.

use crate::cli::Input;
use std::env;
use std::path::{Path, PathBuf};

/// Options of the linker whose next word is a value, and so no input even if it names one.
const WITH_VALUE: [&str; 6] = ["-L", "-l", "-u", "--undefined", "-soname", "-rpath"];

#[derive(Default)]
pub struct LinkLine {
    pub files: Vec<LinkedFile>,
    /// The symbols of `-u`.
    pub required: Vec<String>,
}

pub struct LinkedFile {
    pub path: PathBuf,
    /// If it is an archive, whether every member is taken.
    pub is_whole: bool,
}

impl LinkLine {
    pub fn read(inputs: &[Input]) -> LinkLine {
        let words = linker_words(inputs);
        let folders = library_folders(&words);
        let mut line = LinkLine::default();
        let (mut is_whole, mut is_static) = (false, words.iter().any(|word| word == "-static"));
        for word in &words {
            match word.as_str() {
                "--whole-archive" | "--no-whole-archive" => is_whole = word == "--whole-archive",
                "-Bstatic" | "-Bdynamic" => is_static = word == "-Bstatic",
                _ => {}
            }
            let required = word.strip_prefix("--undefined").or(word.strip_prefix("-u"));
            line.required.extend(required.map(|name| name.trim_start_matches('=').into()));

            let path = match word.strip_prefix("-l") {
                Some(name) => find_library(name, is_static, &folders),
                None => is_input(word, inputs).then(|| word.into()),
            };
            line.files.extend(path.map(|path| LinkedFile { path, is_whole }));
        }
        line
    }
}

/// As the linker gets them: without `-Wl,` and `-Xlinker`, and with values joined to their options.
fn linker_words(inputs: &[Input]) -> Vec<String> {
    let words = inputs.iter().flat_map(|input| match input {
        Input::LinkFlag(flag) if flag.starts_with("-Wl,") => flag.split(',').skip(1).collect(),
        Input::LinkFlag(flag) if flag == "-Xlinker" => vec![],
        Input::LinkFlag(word) | Input::Binary(word) => vec![word.as_str()],
        Input::Source(_) | Input::Assembly { .. } => vec![],
    });
    let mut words = words.map(String::from);
    let mut joined = vec![];
    while let Some(word) = words.next() {
        let value = WITH_VALUE.contains(&word.as_str()).then(|| words.next()).flatten();
        joined.push(word + &value.unwrap_or_default());
    }
    joined
}

/// Among the linker's own words, only the extension tells a file from an option's value.
fn is_input(word: &str, inputs: &[Input]) -> bool {
    let is_object = !word.starts_with('-') && (word.ends_with(".o") || word.ends_with(".a"));
    is_object && Path::new(word).is_file()
        || inputs.iter().any(|input| matches!(input, Input::Binary(path) if path == word))
}

fn find_library(name: &str, is_static: bool, folders: &[PathBuf]) -> Option<PathBuf> {
    let files = match name.strip_prefix(':') {
        Some(exact) => vec![exact.into()],
        None if is_static => vec![format!("lib{name}.a")],
        None => vec![format!("lib{name}.so"), format!("lib{name}.a")],
    };
    let mut paths = folders.iter().flat_map(|folder| files.iter().map(|file| folder.join(file)));
    paths.find(|path| path.is_file())
}

/// Those of `-L` and `LIBRARY_PATH`, then the ones where `make install` puts libraries.
fn library_folders(words: &[String]) -> Vec<PathBuf> {
    let stated = words.iter().filter_map(|word| word.strip_prefix("-L")).map(PathBuf::from);
    let variable = env::var_os("LIBRARY_PATH");
    let debian = format!("/usr/lib/{}-linux-gnu", env::consts::ARCH);
    let usual = ["/usr/local/lib", "/usr/local/lib64", &debian, "/usr/lib64", "/usr/lib"];
    stated
        .chain(variable.iter().flat_map(env::split_paths))
        .chain(usual.map(PathBuf::from))
        .collect()
}
