//! The source lines that a report points at, clipped and made printable.

use codespan_reporting::files::{self, Error};
use indexmap::IndexMap;
use ompcc_source::{Span, Symbol};
use ompcc_syntax::Files;
use rustc_hash::FxHashMap;
use std::ops::Range;
use std::sync::Arc;

/// The bytes of a line that are shown.
const WIDTH: usize = 160;
const ELLIPSIS: &str = "...";

/// Files split into lines, once for any number of reports.
pub(super) struct Sources<'a> {
    files: &'a dyn Files,
    split: FxHashMap<Symbol, Option<Lines>>,
}

struct Lines {
    bytes: Arc<[u8]>,
    ranges: Vec<Range<usize>>,
}

#[derive(Default)]
pub(super) struct Excerpts(IndexMap<Symbol, Excerpt>);

#[derive(Default)]
struct Excerpt {
    text: String,
    windows: Vec<Window>,
}

/// A part of one line.
struct Window {
    line: u32,
    /// Its bytes within the line in the file.
    columns: Range<usize>,
    /// Where the first of them is in the excerpt.
    offset: usize,
    /// Where it lies in the excerpt, with ellipses and newline.
    extent: Range<usize>,
}

impl<'a> Sources<'a> {
    pub fn new(files: &'a dyn Files) -> Self {
        Sources { files, split: FxHashMap::default() }
    }

    fn line(&mut self, span: Span) -> Option<&[u8]> {
        let read = || self.files.read(span.file.as_str()).map(Lines::split);
        let lines = self.split.entry(span.file).or_insert_with(read).as_ref()?;
        let range = lines.ranges.get((span.start.line as usize).checked_sub(1)?)?;
        Some(lines.bytes[range.clone()].trim_ascii_end())
    }
}

impl Lines {
    fn split(bytes: Arc<[u8]>) -> Lines {
        let text = bytes.trim_prefix("\u{feff}".as_bytes());
        let mut next = bytes.len() - text.len();
        let range_of = |line: &[u8]| {
            let start = next;
            next += line.len() + 1;
            start..start + line.len()
        };
        let ranges = text.split(|byte| *byte == b'\n').map(range_of).collect();
        Lines { bytes, ranges }
    }
}

impl Excerpts {
    pub fn around(spans: &[Span], sources: &mut Sources) -> Excerpts {
        let mut spans = spans.to_vec();
        spans.sort_by_key(|span| span.start);
        let mut excerpts = Excerpts::default();
        for span in spans {
            if let (None, Some(line)) = (excerpts.locate(span), sources.line(span)) {
                excerpts.0.entry(span.file).or_default().add_window(span, line);
            }
        }
        excerpts
    }

    /// The file and bytes to underline for `span`: as much of its first line as is shown.
    pub fn locate(&self, span: Span) -> Option<(usize, Range<usize>)> {
        let (file, _, excerpt) = self.0.get_full(&span.file)?;
        let start = column_index(span.start.column);
        let shows = |window: &&Window| {
            window.line == span.start.line
                && (window.columns.start..=window.columns.end).contains(&start)
        };
        let Window { columns, offset, .. } = excerpt.windows.iter().find(shows)?;
        let end = if span.end.line == span.start.line {
            column_index(span.end.column)
        } else {
            usize::MAX
        };
        let place =
            |column: usize| excerpt.text.floor_char_boundary(offset + column - columns.start);
        Some((file, place(start)..place(end.clamp(start, columns.end))))
    }

    fn window(&self, file: usize, index: usize) -> Result<&Window, Error> {
        self.0[file].windows.get(index).ok_or(Error::FileMissing)
    }
}

impl Excerpt {
    fn add_window(&mut self, span: Span, line: &[u8]) {
        let column = column_index(span.start.column).min(line.len());
        let first =
            if column < WIDTH * 3 / 4 || line.len() <= WIDTH { 0 } else { column - WIDTH / 3 };
        let columns = first..line.len().min(first + WIDTH);

        let start = self.text.len();
        self.text += if first > 0 { ELLIPSIS } else { "" };
        let offset = self.text.len();
        self.text += &printable(&line[columns.clone()]);
        self.text += if columns.end < line.len() { ELLIPSIS } else { "" };
        self.text.push('\n');
        self.windows.push(Window {
            line: span.start.line,
            columns,
            offset,
            extent: start..self.text.len(),
        });
    }
}

impl<'a> files::Files<'a> for Excerpts {
    type FileId = usize;
    type Name = String;
    type Source = &'a str;

    fn name(&'a self, file: usize) -> Result<String, Error> {
        let (name, _) = self.0.get_index(file).ok_or(Error::FileMissing)?;
        Ok(printable(name.as_str().as_bytes()))
    }

    fn source(&'a self, file: usize) -> Result<&'a str, Error> {
        Ok(&self.0[file].text)
    }

    fn line_index(&'a self, file: usize, byte: usize) -> Result<usize, Error> {
        Ok(self.0[file].windows.partition_point(|window| window.extent.end <= byte))
    }

    fn line_number(&'a self, file: usize, index: usize) -> Result<usize, Error> {
        Ok(self.window(file, index)?.line as usize)
    }

    fn column_number(&'a self, file: usize, index: usize, byte: usize) -> Result<usize, Error> {
        let window = self.window(file, index)?;
        Ok(window.columns.start + byte.saturating_sub(window.offset) + 1)
    }

    fn line_range(&'a self, file: usize, index: usize) -> Result<Range<usize>, Error> {
        Ok(self.window(file, index)?.extent.clone())
    }
}

fn column_index(column: u32) -> usize {
    column.saturating_sub(1) as usize
}

/// Text of the same length in bytes, so that columns still hold.
fn printable(bytes: &[u8]) -> String {
    let mut text = String::new();
    for chunk in bytes.utf8_chunks() {
        for character in chunk.valid().chars() {
            if character.is_control() && character != '\t' {
                text += &"?".repeat(character.len_utf8());
            } else {
                text.push(character);
            }
        }
        text += &"?".repeat(chunk.invalid().len());
    }
    text
}
