//! The rules that tell make which headers an output depends on.

use crate::cli::STANDARD_INPUT;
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
    let path = flags
        .file
        .clone()
        .unwrap_or_else(|| Path::new(output).with_extension("d").display().to_string());
    session.write(&path, rule(session, source, output).as_bytes(), Permissions::Data)
}

pub fn rule<'db>(session: Session<'db>, source: Source<'db>, output: &str) -> String {
    let flags = &session.build.cc.dependencies;
    let stated = flags
        .targets
        .iter()
        .map(|(target, quotes)| if *quotes { quote(target) } else { target.clone() });
    let targets =
        if flags.targets.is_empty() { quote(output) } else { stated.collect::<Vec<_>>().join(" ") };

    let files = preprocessed(session.db, source).dependencies.iter();
    let prerequisites: Vec<_> = files
        .filter(|file| !(file.is_system && flags.omit_system))
        .map(|file| file.path.as_str())
        .filter(|path| !path.starts_with(Span::EMBEDDED_PREFIX) && *path != STANDARD_INPUT)
        .map(quote)
        .collect();
    let headers = prerequisites.iter().skip(1).filter(|_| flags.phony_targets);
    let phony_rules: String = headers.map(|header| format!("{header}:\n")).collect();
    format!("{targets}: {}\n{phony_rules}", prerequisites.join(" \\\n "))
}

fn quote(path: &str) -> String {
    path.replace('$', "$$").replace(' ', "\\ ").replace('\t', "\\\t").replace('#', "\\#")
}
