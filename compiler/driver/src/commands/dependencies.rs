//! The rules that tell make which headers an output depends on.

use crate::cli::{Dependencies, STANDARD_INPUT};
use crate::compile::Session;
use crate::failure::Result;
use crate::queries::{Source, preprocessed};
use crate::system::Permissions;
use ompcc_source::Span;
use std::path::Path;

/// Writes the file that `-MD` or `-MMD` asks for, if either does.
pub fn write_beside<'db>(session: Session<'db>, source: Source<'db>, output: &str) -> Result<()> {
    let flags = &session.build.cc.dependencies;
    if !flags.beside_output {
        return Ok(());
    }
    session.write(
        &rules_file(flags, output),
        rule(session, source, output).as_bytes(),
        Permissions::Data,
    )
}

pub fn rule<'db>(session: Session<'db>, source: Source<'db>, output: &str) -> String {
    let flags = &session.build.cc.dependencies;
    let files = preprocessed(session.db, source).dependencies.iter();
    let prerequisites: Vec<_> = files
        .filter(|file| !(file.is_system && flags.omit_system))
        .map(|file| file.path.as_str())
        .filter(|path| !path.starts_with(Span::EMBEDDED_PREFIX) && *path != STANDARD_INPUT)
        .map(quote)
        .collect();
    let headers = prerequisites.iter().skip(1).filter(|_| flags.phony_targets);
    let phony_rules: String = headers.map(|header| format!("{header}:\n")).collect();
    format!("{}: {}\n{phony_rules}", targets(flags, output), prerequisites.join(" \\\n "))
}

/// The flags that have the host compiler write that file instead.
pub fn delegated(flags: &Dependencies, output: &str) -> Vec<String> {
    if !flags.beside_output {
        return vec![];
    }
    let kind = if flags.omit_system { "-MMD" } else { "-MD" };
    let (file, targets) = (rules_file(flags, output), targets(flags, output));
    [kind, "-MF", &file, "-MT", &targets]
        .into_iter()
        .chain(flags.phony_targets.then_some("-MP"))
        .map(String::from)
        .collect()
}

fn rules_file(flags: &Dependencies, output: &str) -> String {
    let beside_output = || Path::new(output).with_extension("d").display().to_string();
    flags.file.clone().unwrap_or_else(beside_output)
}

fn targets(flags: &Dependencies, output: &str) -> String {
    if flags.targets.is_empty() {
        return quote(output);
    }
    let spell =
        |(target, quotes): &(String, bool)| if *quotes { quote(target) } else { target.clone() };
    flags.targets.iter().map(spell).collect::<Vec<_>>().join(" ")
}

fn quote(path: &str) -> String {
    path.replace('$', "$$").replace(' ', "\\ ").replace('\t', "\\\t").replace('#', "\\#")
}
