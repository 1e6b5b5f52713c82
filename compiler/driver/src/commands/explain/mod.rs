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
        && let Some(code) = as_code(word)
    {
        return explain_code(&code);
    }
    build.report.remarks = vec![RemarkKind::Done, RemarkKind::Missed];
    super::in_session(&build, |session| explain_files(session, recording))
}

/// `e104` means `E0104`.
fn as_code(word: &str) -> Option<String> {
    let number: u16 = word.strip_prefix(['E', 'W', 'R', 'e', 'w', 'r'])?.parse().ok()?;
    Some(format!("{}{number:04}", word[..1].to_uppercase()))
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
        let sections = session.sections(&program, &session.offload(&program, arch)?);
        let remarks = sections.iter().flat_map(|it| &it.remarks).map(|it| &it.diagnostic);
        session.build.report.as_json(remarks).unwrap_or_else(|| ompcc_explain::text(&sections))
    };
    session.write(output, text.as_bytes(), Permissions::Data)
}
