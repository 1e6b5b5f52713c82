//! `-E`, `-dM`, `-M` and `-MM`.

use super::dependencies;
use crate::compile::{Session, file_name};
use crate::failure::Result;
use crate::queries::{Source, preprocessed};
use crate::system::{HostCompiler, Permissions};
use ompcc_syntax::{Files, Printer, list_macros};

pub fn write(session: Session) -> Result<()> {
    let Session { db, build } = session;
    let paths = build.sources()?;
    let host = HostCompiler::find(build)?;
    let wants_rules = build.cc.dependencies.instead_of_output;
    let mut text = String::new();
    for path in &paths {
        let source = session.source(path, Some(&host))?;
        session.report(&preprocessed(db, source).diagnostics)?;
        let object = file_name(path, "o");
        if wants_rules {
            text += &dependencies::rule(session, source, &object);
        } else {
            text += &expansion(session, source);
            dependencies::write_beside(
                session,
                source,
                build.output.as_deref().unwrap_or(&object),
            )?;
        }
    }
    let rules_file = build.cc.dependencies.file.as_deref().filter(|_| wants_rules);
    session.write(
        rules_file.or(build.output.as_deref()).unwrap_or("-"),
        text.as_bytes(),
        Permissions::Data,
    )
}

fn expansion<'db>(Session { db, build }: Session<'db>, source: Source<'db>) -> String {
    if build.cc.lists_macros {
        let text = db.read(source.path(db)).unwrap_or_default();
        return list_macros(source.path(db), &text, source.preprocessing(db), db);
    }
    let mut printer =
        if build.cc.no_line_markers { Printer::without_markers() } else { Printer::default() };
    printer.tokens(&preprocessed(db, source).tokens);
    printer.finish()
}
