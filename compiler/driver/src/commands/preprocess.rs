//! `-E`, `-M` and `-MM`.

use super::dependencies;
use crate::compile::{Session, file_name};
use crate::failure::Result;
use crate::queries::preprocessed;
use crate::system::{HostCompiler, Permissions};
use ompcc_syntax::Printer;

pub fn write(session: Session) -> Result<()> {
    let Session { db, build } = session;
    let paths = build.sources()?;
    let host = HostCompiler::find(build)?;
    let wants_rules = build.cc.dependencies.instead_of_output;
    let mut text = String::new();
    for path in &paths {
        let source = session.source(path, Some(&host))?;
        let file = preprocessed(db, source);
        session.report(&file.diagnostics)?;
        let object = file_name(path, "o");
        if wants_rules {
            text += &dependencies::rule(session, source, &object);
        } else {
            let mut printer = if build.cc.no_line_markers {
                Printer::without_markers()
            } else {
                Printer::default()
            };
            printer.tokens(&file.tokens);
            text += &printer.finish();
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
