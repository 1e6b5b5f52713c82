//! What the tests share: test files, scratch folders, commands and outside tools.

mod case;
mod folder;
pub mod generator;
mod process;
mod tools;

pub use case::{Case, cases, files_in};
pub use folder::Folder;
pub use process::{Finished, Run, ompcc_path};
pub use tools::{test_needing, tool, tool_or_skip};

use libtest_mimic::Trial;
use std::ops::Range;
use std::path::{Path, PathBuf};

/// A path in the repository.
pub fn repository(path: &str) -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).parent().unwrap().join(path)
}

/// The latest build of a package's product. Cargo keeps each, as it does this test, in `build/PACKAGE/HASH/out`.
fn built(package: &str, file: &str) -> PathBuf {
    let folder = std::env::current_exe().unwrap().ancestors().nth(4).unwrap().join(package);
    let files =
        folder.read_dir().into_iter().flatten().map(|it| it.unwrap().path().join("out").join(file));
    let dated = files.filter_map(|file| Some((file.metadata().ok()?.modified().ok()?, file)));
    dated.max().unwrap_or_else(|| panic!("{file} is missing; run 'cargo test --workspace'")).1
}

/// A test that fails by panicking.
pub fn test(name: impl Into<String>, body: impl FnOnce() + Send + 'static) -> Trial {
    test_needing(&[], name, body)
}

/// Names a group of tests, each a function that needs no outside tool.
pub fn group(name: &str, tests: &[(&str, fn())]) -> Vec<Trial> {
    tests.iter().map(|(claim, body)| test(format!("{name}/{claim}"), *body)).collect()
}

/// The seeds of a random test. `TEST_SEED` picks another first one, and `TEST_ROUNDS` how many.
pub fn seeds(usual_count: u64) -> Range<u64> {
    let number = |name| std::env::var(name).ok().map(|text| text.parse().expect(name));
    let first = number("TEST_SEED").unwrap_or(0);
    first..first + number("TEST_ROUNDS").unwrap_or(usual_count)
}

/// A small program with one kernel. It prints `ok` only if that ran on a device.
pub const PROGRAM: &str = r#"int puts(const char *), omp_is_initial_device(void);
int main(void) {
  int sum = 0;
#pragma omp target teams distribute parallel for reduction(+ : sum)
  for (int i = 0; i < 100; i++)
    sum += i + omp_is_initial_device();
  puts(sum == 4950 ? "ok" : "wrong");
}
"#;
