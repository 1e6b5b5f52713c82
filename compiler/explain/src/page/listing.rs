//! Generated code goes in; its lines come out, each with the source line that it came from.
//!
//! The marks that say so, `!dbg` and `.loc`, are read and then left out.

use indexmap::IndexSet;
use ompcc_ir::Module;
use ompcc_source::{Span, Symbol};
use rustc_hash::FxHashMap;
use serde::Serialize;

/// An index into [`Files`] and a line, which is 0 for code that LLVM merged from several.
type Place = (usize, u32);

/// A declaration or a directive for the assembler has no place.
#[derive(Serialize)]
pub struct Line(String, Option<Place>);

/// The files that the page refers to.
pub struct Files(IndexSet<String>);

impl Files {
    pub fn starting_with(names: &[String]) -> Files {
        Files(names.iter().cloned().collect())
    }

    pub fn names(&self) -> impl Iterator<Item = &str> {
        self.0.iter().map(String::as_str)
    }

    pub fn place(&mut self, span: Span) -> Place {
        (self.index(span.file.as_str()), span.start.line)
    }

    /// In generated code, a name's quotation marks have become apostrophes.
    fn index(&mut self, name: &str) -> usize {
        let respelled = || self.0.iter().position(|known| known.replace('"', "'") == name);
        let known = self.0.get_index_of(name).or_else(respelled);
        known.unwrap_or_else(|| self.0.insert_full(name.into()).0)
    }
}

pub fn of_ir(module: &Module, files: &mut Files) -> Vec<Line> {
    // Regions nest deeply, and a pane is narrow.
    let with_half_indent = |(text, span): (String, Span)| {
        let indent = text.len() - text.trim_start().len();
        Line(text[indent.div_ceil(2)..].into(), Some(files.place(span)))
    };
    with_labels_attached(module.lines().into_iter().map(with_half_indent).collect())
}

pub fn of_llvm(text: &str, files: &mut Files) -> Vec<Line> {
    let metadata = Metadata(text.lines().filter_map(|line| line.split_once(" = ")).collect());
    let (mut function, mut current, mut lines) = (None, None, vec![]);
    for line in text.lines().filter(|line| !line.starts_with('!')) {
        let is_header = line.starts_with("define ");
        let (text, node) = match line.rsplit_once(" !dbg ") {
            Some((text, node)) if is_header => (format!("{text} {{"), node.trim_suffix(" {")),
            Some((text, node)) if line.starts_with(' ') => {
                (text.trim_end_matches(',').into(), node)
            }
            _ => (line.split("  ; preds").next().unwrap_or(line).trim_end().into(), ""),
        };
        current = metadata.place(node, files).or(current);
        if is_header {
            function = current;
        } else if line == "}" {
            lines.push(Line(text, function));
            current = None;
            continue;
        }
        lines.push(Line(text, current));
    }
    with_labels_attached(lines)
}

/// The definition of each node, by its name, such as `!7`.
struct Metadata<'a>(FxHashMap<&'a str, &'a str>);

impl Metadata<'_> {
    /// Of a location or a function.
    fn place(&self, attachments: &str, files: &mut Files) -> Option<Place> {
        let node = attachments.split(',').next()?;
        let file =
            self.field(node, "file").or_else(|| self.field(self.field(node, "scope")?, "file"))?;
        let name = self.0.get(file)?.split('"').nth(1)?;
        let line = self.field(node, "line")?.parse().ok()?;
        Some((files.index(&unescape(name, 2, 16)), line))
    }

    fn field(&self, node: &str, name: &str) -> Option<&str> {
        let fields = self.0.get(node)?.split_once('(')?.1.trim_end_matches(')');
        fields.split(", ").find_map(|field| field.strip_prefix(name)?.strip_prefix(": "))
    }
}

/// PTX or AMDGCN.
pub fn of_assembly(text: &str, module: &Module, files: &mut Files) -> Vec<Line> {
    let numbered: FxHashMap<_, _> = text.lines().filter_map(file_directive).collect();
    let (mut current, mut lines) = (None, vec![]);
    for line in text.lines() {
        match line.split_whitespace().collect::<Vec<_>>()[..] {
            [".loc", file, number, ..] => {
                let file = numbered.get(file).map(|name| files.index(name));
                current = file.zip(number.parse().ok());
                continue;
            }
            [first, ..] if is_for_debuggers(first) => continue,
            [".section" | ".text", ..] => current = None,
            _ => current = function_begun(line, module).map(|it| files.place(it)).or(current),
        }
        lines.push(Line(
            line.replacen('\t', "  ", 1).replace(" \t", " ").replace('\t', " "),
            current,
        ));
        // The end of a PTX function or prototype.
        current = current.filter(|_| !matches!(line, "}" | ";"));
    }
    with_labels_attached(lines)
}

/// `.file 2 "name"`, perhaps with the folder as a string before the name.
fn file_directive(line: &str) -> Option<(&str, String)> {
    let (number, strings) = line.trim().strip_prefix(".file")?.trim_start().split_once(' ')?;
    let path = strings.strip_circumfix('"', '"')?.replacen("\" \"", "/", 1);
    Some((number, unescape(&path, 3, 8)))
}

fn is_for_debuggers(word: &str) -> bool {
    const PREFIXES: [&str; 6] = [".file", ".cfi_", ".Ltmp", ".Lfunc_", "$L__tmp", "$L__func_"];
    PREFIXES.iter().any(|prefix| word.starts_with(prefix))
}

/// From `.entry name(`, `.func (result) name(` or `name:`.
fn function_begun(line: &str, module: &Module) -> Option<Span> {
    let header = line.strip_suffix(':').or(line.trim_end_matches(')').strip_suffix('('))?;
    let name = header.rsplit(' ').next().filter(|_| !line.starts_with('\t'))?;
    Some(module.functions.get(&Symbol::from(name))?.span)
}

/// A backslash comes before a byte's `digits` in `radix`, or before the character itself.
fn unescape(text: &str, digits: usize, radix: u32) -> String {
    let (mut bytes, mut rest) = (vec![], text);
    while let Some((plain, escape)) = rest.split_once('\\') {
        bytes.extend(plain.as_bytes());
        let coded = escape.get(..digits).and_then(|code| u8::from_str_radix(code, radix).ok());
        bytes.extend(coded.or(escape.bytes().next()));
        rest = escape.get(if coded.is_some() { digits } else { 1 }..).unwrap_or_default();
    }
    bytes.extend(rest.as_bytes());
    String::from_utf8_lossy_owned(bytes)
}

/// A label or a blank line belongs with what follows, and is shown or folded with that.
fn with_labels_attached(mut lines: Vec<Line>) -> Vec<Line> {
    lines.retain(|Line(text, _)| !text.starts_with("; Function Attrs"));
    let mut next = None;
    for Line(text, place) in lines.iter_mut().rev() {
        if text.trim().is_empty() || text.ends_with(':') && place.is_some() {
            *place = next;
        }
        next = *place;
    }
    lines
}
