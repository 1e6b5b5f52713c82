//! Runs the lessons of `docs/course`, and the examples of `docs/explain.md`.
//!
//! In a `console` block, each line after `$ ` is a command, and the lines up to the next are all that
//! it prints. `UPDATE_GOLDEN=1` rewrites those. A `c` block must be quoted from a sample or the runtime.

use libtest_mimic::Trial;
use ompcc_tests::{Folder, files_in, repository, test};
use std::fs;
use std::path::Path;

pub fn tests() -> Vec<Trial> {
    let pages = files_in("docs/course").into_iter().chain([repository("docs/explain.md")]);
    let trial = |page: std::path::PathBuf| {
        test(format!("course/{}", page.file_stem().unwrap().display()), move || check(&page))
    };
    pages.map(trial).collect()
}

fn check(page: &Path) {
    let written = fs::read_to_string(page).unwrap();
    let folder = Folder::default();
    std::os::unix::fs::symlink(repository("samples"), folder.path("samples")).unwrap();
    let refresh = |piece: &str| match piece.split_once('\n') {
        Some(("console", block)) => format!("console\n{}", transcript(block, &folder)),
        Some(("c", quotation)) => {
            assert!(is_quoted(quotation), "no sample holds this:\n{quotation}");
            piece.into()
        }
        _ => piece.into(),
    };
    let actual = written.split("```").map(refresh).collect::<Vec<_>>().join("```");
    if std::env::var_os("UPDATE_GOLDEN").is_some() {
        return fs::write(page, actual).unwrap();
    }
    let same = actual.lines().zip(written.lines()).take_while(|(one, other)| one == other).count();
    assert!(
        actual == written,
        "{}:{}\n  shown: {}\nprinted: {}\nIf that is right, run the tests with UPDATE_GOLDEN=1, and see that the lesson still holds.",
        page.display(),
        same + 1,
        written.lines().nth(same).unwrap_or("nothing"),
        actual.lines().nth(same).unwrap_or("nothing"),
    );
}

/// The block's commands, each with what it prints now.
fn transcript(block: &str, folder: &Folder) -> String {
    let run = |command: &str| {
        let shell = folder.shell(&format!("exec 2>&1; {command}"));
        let finished = shell.env("OMPCC_DEVICE", "sim").env("OMPCC_SIM_THREADS", "1").finish();
        let lines = finished.stdout.trim_end().lines();
        lines.fold(format!("$ {command}\n"), |text, line| text + line.trim_end() + "\n")
    };
    block.lines().filter_map(|line| line.strip_prefix("$ ")).map(run).collect()
}

/// Indentation aside.
fn is_quoted(quotation: &str) -> bool {
    let plain = |text: &str| text.lines().map(str::trim).collect::<Vec<_>>().join("\n");
    let files = [files_in("samples"), files_in("runtime/device")].concat();
    let mut texts = files.into_iter().filter_map(|path| fs::read_to_string(path).ok());
    texts.any(|text| plain(&text).contains(&plain(quotation)))
}
