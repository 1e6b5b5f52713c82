//! The links between the project's own pages lead somewhere.

use libtest_mimic::Trial;
use ompcc_tests::{files_in, repository, test};
use std::fs;
use std::path::{Path, PathBuf};

pub fn tests() -> Vec<Trial> {
    vec![test("documents/links", links)]
}

fn links() {
    let pages = [files_in(""), under(&repository("docs")), under(&repository("samples"))].concat();
    let mut broken = vec![];
    for page in pages.iter().filter(|path| path.extension().is_some_and(|it| it == "md")) {
        let text = fs::read_to_string(page).unwrap();
        let prose: String = text.split('`').step_by(2).collect();
        let targets = prose.split("](").skip(1).filter_map(|rest| Some(rest.split_once(')')?.0));
        let dead =
            targets.filter(|target| !target.contains("://") && !leads_somewhere(page, target));
        broken.extend(dead.map(|target| format!("{}: {target}", page.display())));
    }
    assert!(broken.is_empty(), "{}", broken.join("\n"));
}

fn under(path: &Path) -> Vec<PathBuf> {
    if !path.is_dir() {
        return vec![path.into()];
    }
    files_in(path.to_str().unwrap()).iter().flat_map(|entry| under(entry)).collect()
}

fn leads_somewhere(page: &Path, target: &str) -> bool {
    let (file, section) = target.split_once('#').unwrap_or((target, ""));
    let path = if file.is_empty() { page.into() } else { page.with_file_name(file) };
    let has_section = |text: String| {
        text.lines().filter(|line| line.starts_with('#')).any(|line| anchor(line) == section)
    };
    if section.is_empty() { path.exists() } else { fs::read_to_string(path).is_ok_and(has_section) }
}

/// As GitHub names a heading.
fn anchor(heading: &str) -> String {
    let words = heading.trim_start_matches('#').trim().to_lowercase().replace(' ', "-");
    words.replace(|it: char| !it.is_alphanumeric() && it != '-' && it != '_', "")
}
