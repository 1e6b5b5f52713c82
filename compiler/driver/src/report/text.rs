//! A report for people, drawn by codespan-reporting.

use super::Report;
use super::excerpt::{Excerpts, Sources};
use codespan_reporting::diagnostic::{Diagnostic, Label, LabelStyle, Severity};
use codespan_reporting::term::{self, termcolor::Buffer};
use ompcc_source::{Level, Span};

/// In characters. A message is longer only if it quotes something enormous.
const LONGEST_MESSAGE: usize = 600;

pub(super) fn render(report: &Report, sources: Option<&mut Sources>, colour: bool) -> String {
    let marks = marks(report);
    let spans: Vec<Span> = marks.iter().map(|(span, ..)| *span).collect();
    let excerpts = sources.map(|sources| Excerpts::around(&spans, sources)).unwrap_or_default();

    let mut diagnostic = Diagnostic::new(severity(report.level)).with_message(tidy(report.message));
    diagnostic.code = report.code.map(|code| code.to_string());
    for (span, style, message) in marks {
        match excerpts.locate(span) {
            Some((file, range)) => {
                diagnostic.labels.push(Label::new(style, file, range).with_message(tidy(message)))
            }
            None => diagnostic.notes.push(tidy(format!("at {span} {message}").trim_end())),
        }
    }
    diagnostic.notes.extend(report.notes.iter().map(|note| format!("note: {}", tidy(note))));
    diagnostic.notes.extend(report.help.map(|help| format!("help: {}", tidy(help))));

    let mut buffer = if colour { Buffer::ansi() } else { Buffer::no_color() };
    term::emit_to_write_style(&mut buffer, &term::Config::default(), &excerpts, &diagnostic)
        .expect("every label lies in an excerpt");
    let text = String::from_utf8_lossy(buffer.as_slice());
    // codespan-reporting has no such severity.
    text.replacen("note", "remark", usize::from(report.level == Level::Remark))
}

/// What to underline, the report's own span first.
fn marks<'a>(report: &Report<'a>) -> Vec<(Span, LabelStyle, &'a str)> {
    let (captions, others): (Vec<_>, Vec<_>) =
        report.labels.iter().partition(|label| Some(label.span) == report.span);
    let caption = captions.first().map_or("", |label| &label.message);
    let primary = report.span.map(|span| (span, LabelStyle::Primary, caption));
    let secondary = captions.into_iter().skip(1).chain(others);
    primary
        .into_iter()
        .chain(secondary.map(|label| (label.span, LabelStyle::Secondary, &*label.message)))
        .collect()
}

fn severity(level: Level) -> Severity {
    match level {
        Level::Error => Severity::Error,
        Level::Warning => Severity::Warning,
        Level::Remark => Severity::Note,
    }
}

/// Clips a message, and keeps the text that it quotes from steering the terminal.
fn tidy(message: &str) -> String {
    let visible =
        |character: char| if character.is_control() && character != '\n' { '?' } else { character };
    let mut characters = message.chars().map(visible);
    let mut text: String = characters.by_ref().take(LONGEST_MESSAGE).collect();
    text.extend(characters.next().map(|_| '…'));
    text
}
