//! Diagnostics go in; text or JSON goes to standard error.

mod excerpt;
mod json;
mod text;

use crate::failure::{Failure, Result};
use clap::{Args, ColorChoice, ValueEnum};
use indexmap::IndexSet;
use ompcc_source::{Code, Diagnostic, Label, Level, Span};
use ompcc_syntax::Files;
use std::io::{IsTerminal, Write};

/// Past this many, errors are only counted.
const MOST_ERRORS: usize = 50;

#[derive(Args, Clone, Debug, Default)]
pub struct ReportFlags {
    /// What to do with warnings; also -w and -Werror
    #[arg(long, value_name = "ACTION", default_value = "show")]
    warnings: Warnings,
    /// Say what the optimiser did or missed; also -Rpass=, -Rpass-missed= and -Minfo
    #[arg(long, value_name = "KIND", value_delimiter = ',')]
    pub remarks: Vec<RemarkKind>,
    /// JSON is one object on each line
    #[arg(long, value_name = "FORMAT", default_value = "text")]
    diagnostics_format: Format,
    /// Colour in diagnostics; auto means on a terminal, unless NO_COLOR is set
    #[arg(long, value_name = "WHEN", default_value = "auto")]
    color: ColorChoice,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, ValueEnum)]
enum Warnings {
    #[default]
    Show,
    Hide,
    Deny,
}

#[derive(Clone, Copy, Debug, PartialEq, ValueEnum)]
pub enum RemarkKind {
    Done,
    Missed,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, ValueEnum)]
enum Format {
    #[default]
    Text,
    Json,
}

/// What either format shows: a diagnostic, or a failure that has no place in the source.
struct Report<'a> {
    level: Level,
    code: Option<Code>,
    message: &'a str,
    span: Option<Span>,
    labels: &'a [Label],
    notes: &'a [String],
    help: Option<&'a str>,
}

impl ReportFlags {
    /// Shows each diagnostic once, and fails if any is an error.
    pub fn diagnostics(&self, diagnostics: &[Diagnostic], files: &dyn Files) -> Result<()> {
        let mut sources = excerpt::Sources::new(files);
        let mut error_count = 0;
        for diagnostic in diagnostics.iter().collect::<IndexSet<_>>() {
            let Some(level) = self.level_of(diagnostic) else { continue };
            error_count += usize::from(level == Level::Error);
            if error_count <= MOST_ERRORS {
                self.show(&Report::of(diagnostic, level), Some(&mut sources));
            }
        }
        if error_count > MOST_ERRORS {
            let message = format!("{} more errors are not shown", error_count - MOST_ERRORS);
            self.show(&Report::error(None, &message, None), None);
        }
        if error_count == 0 { Ok(()) } else { Err(Failure::Quiet) }
    }

    pub fn failure(&self, failure: &Failure) {
        let report = match failure {
            Failure::Usage(message) => Report::error(None, message, Some("try 'ompcc --help'")),
            Failure::Problem { code, message, help } => {
                Report::error(Some(*code), message, help.as_deref())
            }
            Failure::Quiet => return,
        };
        self.show(&report, None);
    }

    /// `None` unless JSON was asked for.
    pub fn as_json<'a>(&self, diagnostics: impl Iterator<Item = &'a Diagnostic>) -> Option<String> {
        let lines = diagnostics.map(|it| json::render(&Report::of(it, it.code.level)));
        (self.diagnostics_format == Format::Json).then(|| lines.collect())
    }

    pub fn errors_only(&self) -> ReportFlags {
        ReportFlags { warnings: Warnings::Hide, remarks: vec![], ..self.clone() }
    }

    fn level_of(&self, diagnostic: &Diagnostic) -> Option<Level> {
        match (diagnostic.code.level, self.warnings) {
            (Level::Warning, Warnings::Hide) => None,
            (Level::Warning, Warnings::Deny) => Some(Level::Error),
            (level, _) => Some(level),
        }
    }

    fn show(&self, report: &Report, sources: Option<&mut excerpt::Sources>) {
        let text = match self.diagnostics_format {
            Format::Text => text::render(report, sources, self.uses_colour()),
            Format::Json => json::render(report),
        };
        // If standard error is gone, the exit status is all that is left to say.
        let _ = std::io::stderr().write_all(text.as_bytes());
    }

    fn uses_colour(&self) -> bool {
        let is_declined = std::env::var_os("NO_COLOR").is_some_and(|value| !value.is_empty());
        match self.color {
            ColorChoice::Always => true,
            ColorChoice::Never => false,
            ColorChoice::Auto => std::io::stderr().is_terminal() && !is_declined,
        }
    }
}

/// A line about progress, on standard error.
pub fn status(message: &str) {
    let _ = std::io::stderr().write_all(format!("ompcc: {message}\n").as_bytes());
}

impl<'a> Report<'a> {
    fn of(diagnostic: &'a Diagnostic, level: Level) -> Self {
        let Diagnostic { code, message, span, labels, notes, help } = diagnostic;
        Report {
            level,
            code: Some(*code),
            message,
            span: Some(*span),
            labels,
            notes,
            help: help.as_deref(),
        }
    }

    fn error(code: Option<Code>, message: &'a str, help: Option<&'a str>) -> Self {
        Report { level: Level::Error, code, message, span: None, labels: &[], notes: &[], help }
    }
}
