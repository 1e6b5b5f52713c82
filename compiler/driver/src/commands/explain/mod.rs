//! `ompcc explain`: of a diagnostic's code, or of what became of a file's constructs.

mod page;
mod recording;

use super::stage::device_program;
use crate::cli::{Build, RecordingFlags};
use crate::compile::{Session, one_arch};
use crate::failure::{Failure, Result};
use crate::report::RemarkKind;
use crate::system::{Permissions, print};

/// Every page of `docs/diagnostics`.
const PAGES: &str = include_str!(concat!(env!("OUT_DIR"), "/diagnostics.md"));

pub fn explain(mut build: Build, recording: &RecordingFlags) -> Result<()> {
    if let [word] = &build.files[..]
        && is_code(word)
    {
        return explain_code(&word.to_uppercase());
    }
    build.report.remarks = vec![RemarkKind::Done, RemarkKind::Missed];
    super::in_session(&build, |session| explain_files(session, recording))
}

fn is_code(word: &str) -> bool {
    let number = word.strip_prefix(['E', 'W', 'R', 'e', 'w', 'r']);
    number
        .is_some_and(|number| number.len() == 4 && number.bytes().all(|byte| byte.is_ascii_digit()))
}

fn explain_code(code: &str) -> Result<()> {
    let section = PAGES.split("\n## ").find(|section| section.starts_with(code));
    let section =
        section.ok_or_else(|| Failure::usage(format!("no diagnostic has the code {code}")))?;
    print(format!("{}\n", section.trim_end()).as_bytes())
}

fn explain_files(session: Session, recording: &RecordingFlags) -> Result<()> {
    let output = session.build.output.as_deref().unwrap_or("-");
    let program = device_program(session)?;
    let arch = one_arch(&program.flags, None)?;
    let text = if [".html", ".htm"].iter().any(|it| output.to_ascii_lowercase().ends_with(it)) {
        page::make(session, program, arch, recording)?
    } else {
        ompcc_explain::text(&session.sections(&program, &session.offload(&program, arch)?))
    };
    session.write(output, text.as_bytes(), Permissions::Data)
}
