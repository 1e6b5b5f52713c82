//! Translation phases 1 and 2: bytes as saved go in, and logical lines come out.

use std::borrow::Cow;

pub struct Source {
    /// With no byte-order mark, carriage return or line splice, and ending in a newline.
    pub text: Vec<u8>,
    /// The offsets in `text` at which a spliced line began.
    pub splices: Vec<usize>,
}

impl Source {
    pub fn new(saved: &[u8]) -> Source {
        let mut rest = saved.trim_prefix("\u{feff}".as_bytes());
        let mut text = Vec::with_capacity(rest.len() + 1);
        let mut splices = vec![];
        while let Some(at) = memchr::memchr2(b'\\', b'\r', rest) {
            text.extend_from_slice(&rest[..at]);
            rest = &rest[at..];
            if let Some(next_line) = strip_line_end(rest) {
                text.push(b'\n');
                rest = next_line;
            } else if let Some(next_line) = strip_splice(rest) {
                splices.push(text.len());
                rest = next_line;
            } else {
                text.push(b'\\');
                rest = &rest[1..];
            }
        }
        text.extend_from_slice(rest);
        text.push(b'\n');
        Source { text, splices }
    }
}

fn strip_line_end(text: &[u8]) -> Option<&[u8]> {
    match text {
        [b'\r', b'\n', rest @ ..] | [b'\r' | b'\n', rest @ ..] => Some(rest),
        _ => None,
    }
}

/// Like gcc and clang, allows blanks between the backslash and the end of the line.
fn strip_splice(text: &[u8]) -> Option<&[u8]> {
    let blanks = text[1..].iter().take_while(|byte| matches!(byte, b' ' | b'\t')).count();
    strip_line_end(&text[1 + blanks..])
}

/// A token's bytes as text. A byte that is not UTF-8 becomes the escape that means the same byte.
pub fn spelling(bytes: &[u8]) -> Cow<'_, str> {
    if let Ok(text) = str::from_utf8(bytes) {
        return text.into();
    }
    let mut text = String::new();
    for chunk in bytes.utf8_chunks() {
        text += chunk.valid();
        text.extend(chunk.invalid().iter().map(|byte| format!("\\{byte:03o}")));
    }
    text.into()
}

/// What the file is, if it is plainly not text in an 8-bit encoding.
pub fn foreign_encoding(saved: &[u8]) -> Option<&'static str> {
    match saved {
        [0xff, 0xfe, 0, 0, ..] | [0, 0, 0xfe, 0xff, ..] => Some("UTF-32 text"),
        [0xff, 0xfe, ..]
        | [0xfe, 0xff, ..]
        | [1..=127, 0, 1..=127, 0, ..]
        | [0, 1..=127, 0, 1..=127, ..] => Some("UTF-16 text"),
        _ if saved.iter().take(16).any(|&byte| byte == 0) => Some("binary data"),
        _ => None,
    }
}
