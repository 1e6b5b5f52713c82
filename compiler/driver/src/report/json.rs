//! A report as one line of JSON, for editors.

use super::Report;
use ompcc_source::{Label, Level, Span};
use serde_json::{Value, json};

pub(super) fn render(report: &Report) -> String {
    let label = |label: &Label| json!({ "span": span(label.span), "message": label.message });
    let object = json!({
        "level": match report.level {
            Level::Error => "error",
            Level::Warning => "warning",
            Level::Remark => "remark",
        },
        "code": report.code.map(|code| code.to_string()),
        "message": report.message,
        "span": report.span.map(span),
        "labels": report.labels.iter().map(label).collect::<Value>(),
        "notes": report.notes,
        "help": report.help,
    });
    format!("{object}\n")
}

fn span(Span { file, start, end }: Span) -> Value {
    json!({
        "file": file.as_str(),
        "line": start.line,
        "column": start.column,
        "end_line": end.line,
        "end_column": end.column,
    })
}
