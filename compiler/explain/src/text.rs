//! Sections go in; the text of `ompcc explain` comes out.

use crate::Section;
use ompcc_offload::{Remark, Topic};
use ompcc_source::Span;

const WIDTH: usize = 100;
/// The width of the column of headings.
const MARGIN: usize = 13;

pub fn text(sections: &[Section]) -> String {
    if sections.is_empty() {
        return "There is no target construct, so nothing runs on a device.\n".into();
    }
    let text = sections.iter().map(section).collect::<Vec<_>>().join("\n");
    // A file's name or a list item could otherwise steer the terminal.
    text.replace(|character: char| character.is_control() && character != '\n', "?")
}

pub(crate) fn heading(topic: Topic) -> &'static str {
    match topic {
        Topic::ExecutionMode => "mode",
        Topic::Teams => "teams",
        Topic::Loop => "loop",
        Topic::Map => "map",
        Topic::Storage => "variable",
        Topic::Reduction => "reduction",
    }
}

fn section(section: &Section) -> String {
    let Section { span, directive, function, .. } = section;
    let mut text = format!("{}:{}: {directive}, in {function}\n", span.file, span.start.line);
    text.extend(section.kernel.map(|name| format!("{:MARGIN$}{name}\n", "  kernel")));
    text.extend(section.remarks.iter().map(|it| remark(it, *span)));
    text
}

fn remark(Remark { topic, missed, diagnostic }: &Remark, construct: Span) -> String {
    // Maps and variables are known by their names.
    let is_located = *missed || matches!(topic, Topic::Loop | Topic::Reduction);
    let at = if is_located { place(diagnostic.span, construct) } else { String::new() };
    let headline = match missed {
        true => format!("{at}missed: {} [{}]", diagnostic.message, diagnostic.code),
        false => format!("{at}{}", diagnostic.message),
    };
    let labels = diagnostic.labels.iter().map(|label| match place(label.span, construct) {
        at if at.is_empty() => format!("why: {}", label.message),
        at => at + &label.message,
    });
    let notes = diagnostic.notes.iter().map(|note| format!("note: {note}"));
    let help = diagnostic.help.iter().map(|help| format!("try: {help}"));
    let details = labels.chain(notes).chain(help).map(|detail| paragraph("", 2, &detail));
    [paragraph(heading(*topic), 0, &headline)].into_iter().chain(details).collect()
}

/// Empty on the construct's own line.
fn place(span: Span, construct: Span) -> String {
    match span.start.line {
        line if span.file != construct.file => format!("{}:{line}: ", span.file),
        line if line != construct.start.line => format!("line {line}: "),
        _ => String::new(),
    }
}

fn paragraph(heading: &str, indent: usize, text: &str) -> String {
    let first = format!("{:1$}", format!("  {heading}"), MARGIN + indent);
    let rest = " ".repeat(MARGIN + indent);
    let layout = textwrap::Options::new(WIDTH)
        .initial_indent(&first)
        .subsequent_indent(&rest)
        .break_words(false)
        .word_splitter(textwrap::WordSplitter::NoHyphenation);
    textwrap::fill(text, layout) + "\n"
}
