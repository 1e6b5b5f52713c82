//! What a stage has to say about the source, as data for the driver to show.

use crate::{Span, Symbol};
use serde::{Deserialize, Serialize};
use std::fmt;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub enum Level {
    Error,
    Warning,
    Remark,
}

/// The stable identity of a diagnostic, such as `E0204`. Each stage declares its own in `codes.rs`,
/// and `docs/diagnostics` explains each one.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub struct Code {
    pub level: Level,
    pub number: u16,
}

impl Code {
    pub const fn error(number: u16) -> Code {
        Code { level: Level::Error, number }
    }

    pub const fn warning(number: u16) -> Code {
        Code { level: Level::Warning, number }
    }

    pub const fn remark(number: u16) -> Code {
        Code { level: Level::Remark, number }
    }

    /// A diagnostic whose headline states the problem at `span`.
    pub fn at(self, span: Span, message: impl Into<String>) -> Diagnostic {
        Diagnostic {
            code: self,
            message: message.into(),
            span,
            labels: vec![],
            notes: vec![],
            help: None,
        }
    }
}

impl fmt::Display for Code {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let letter = match self.level {
            Level::Error => 'E',
            Level::Warning => 'W',
            Level::Remark => 'R',
        };
        write!(f, "{letter}{:04}", self.number)
    }
}

#[derive(Clone, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub struct Diagnostic {
    pub code: Code,
    pub message: String,
    pub span: Span,
    /// The evidence. A label at `span` itself captions the main underline.
    pub labels: Vec<Label>,
    /// The rule that was broken.
    pub notes: Vec<String>,
    /// The repair.
    pub help: Option<String>,
}

#[derive(Clone, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub struct Label {
    pub span: Span,
    pub message: String,
}

impl Diagnostic {
    pub fn label(mut self, span: Span, message: impl Into<String>) -> Self {
        self.labels.push(Label { span, message: message.into() });
        self
    }

    pub fn note(mut self, note: impl Into<String>) -> Self {
        self.notes.push(note.into());
        self
    }

    pub fn help(mut self, help: impl Into<String>) -> Self {
        self.help = Some(help.into());
        self
    }

    /// Offers the candidate that `written` most likely misspells, if there is one.
    pub fn suggest<'a>(self, written: &str, candidates: impl IntoIterator<Item = &'a str>) -> Self {
        match closest_name(written, candidates) {
            Some(name) => self.help(format!("did you mean '{name}'?")),
            None => self,
        }
    }

    pub fn is_error(&self) -> bool {
        self.code.level == Level::Error
    }
}

/// `'a', 'b' and 'c'`
pub fn quoted_list(names: &[Symbol]) -> String {
    let quoted: Vec<_> = names.iter().map(|name| format!("'{name}'")).collect();
    match quoted.split_last() {
        Some((last, others @ [_, ..])) => format!("{} and {last}", others.join(", ")),
        _ => quoted.concat(),
    }
}

/// The candidate nearest to `written`, if a third of its letters or fewer differ.
pub fn closest_name<'a>(
    written: &str,
    candidates: impl IntoIterator<Item = &'a str>,
) -> Option<&'a str> {
    candidates
        .into_iter()
        .filter(|name| *name != written && name.len().abs_diff(written.len()) <= 3)
        .map(|name| (strsim::osa_distance(written, name), name))
        .filter(|(distance, _)| distance * 3 <= written.len())
        .min()
        .map(|(_, name)| name)
}
