//! Files as editors save them, and files that are not C.

use crate::{messages, preprocess_with};

const CLEAN: &str = "// note\n#define n \\\n  4\n#pragma omp declare \\\n target\nint a = n;\n";

fn tokens(text: impl AsRef<[u8]>) -> Vec<(&'static str, u32)> {
    let output = preprocess_with(&[], text);
    assert_eq!(output.diagnostics, []);
    output.tokens.iter().map(|token| (token.text(), token.span.start.line)).collect()
}

#[test]
fn the_way_a_file_is_saved_changes_no_token_and_no_line() {
    for saved in [
        CLEAN.replace('\n', "\r\n").into_bytes(),
        CLEAN.replace('\n', "\r").into(),
        format!("\u{feff}{CLEAN}").into(),
        CLEAN.trim_end().into(),
        format!("{CLEAN}\x1a").into(),
        CLEAN.replace("\\\n", "\\ \t\r\n").into(),
        CLEAN.replace('#', " \x0c# /* */\t").into(),
        [b"/* caf\xe9 */", CLEAN.as_bytes()].concat(),
    ] {
        assert_eq!(tokens(&saved), tokens(CLEAN), "{}", saved.escape_ascii());
    }
}

#[test]
fn a_latin_1_string_keeps_its_bytes() {
    assert_eq!(tokens(b"\"\xe91\""), [("\"\\3511\"", 1)]);
}

#[test]
fn a_file_that_is_not_c_gets_one_message() {
    let utf16: Vec<u8> = CLEAN.encode_utf16().flat_map(u16::to_le_bytes).collect();
    for (text, cause) in [
        (&utf16[..], "UTF-16"),
        (&[b"\xff\xfe", &utf16[..]].concat(), "UTF-16"),
        (b"\x7fELF\x02\x01\x01\0\0", "binary"),
        (b"#include <vector>", "C++"),
        (b"void f(int &a) {}\ntemplate <class T> T g();", "C++"),
        (b"! it's a sum\nPROGRAM sum\n  IMPLICIT NONE\nEND", "Fortran"),
    ] {
        let messages = messages(text);
        assert!(
            matches!(&messages[..], [only] if only.contains("E0009") && only.contains(cause)),
            "{messages:?}"
        );
    }
}
