//! `--watch` repeats only the work that an edit affects.
//!
//! Being here, this test also makes `cargo test` build the binary that the end-to-end tests drive.

use std::fs;
use std::io::{BufRead, BufReader, Lines};
use std::process::{Child, ChildStderr, Command, Stdio};

const SOURCE: &str = r#"#include "offset.h"
static int twice(int x) { return 2 * x; }
static int thrice(int x) { return 3 * x + OFFSET; }
static int on_host_only(int x) { return 4 * x; }
int compute(int x) {
#pragma omp target map(tofrom : x)
  x = twice(x) + thrice(x);
  return x;
}
"#;

struct Watcher {
    folder: tempfile::TempDir,
    child: Child,
    lines: Lines<BufReader<ChildStderr>>,
}

#[test]
fn an_edit_repeats_only_its_own_queries() {
    let mut watcher = Watcher::start(&["a.c", "-o", "a.ptx"]);
    let first_run = watcher.queries();
    assert!(
        first_run.contains(&"checked(twice)".into())
            && !first_run.contains(&"checked(on_host_only)".into())
    );

    let source = SOURCE.replace("2 * x", "2 * x + 12345");
    watcher.save("a.c", &source);
    watcher.repeats(&["checked(twice)", "definition(twice)"]);
    assert!(watcher.read("a.ptx").contains("12345"));

    watcher.save("offset.h", "#define OFFSET 7\n");
    watcher.repeats(&["checked(thrice)", "definition(thrice)"]);

    watcher.save("a.c", &source.replace("4 * x", "5 * x"));
    watcher.repeats(&[]);
}

#[test]
fn an_explanation_follows_edits_and_outlasts_errors() {
    let mut watcher = Watcher::start(&["explain", "a.c", "-o", "a.txt"]);
    watcher.queries();
    assert!(watcher.read("a.txt").contains("map(tofrom: x)"));

    let source = SOURCE.replace("tofrom", "from");
    watcher.save("a.c", &source);
    watcher.repeats(&["checked(compute)", "kernels(compute)"]);
    assert!(watcher.read("a.txt").contains("map(from: x)"));

    watcher.save("a.c", &source.replace("2 * x", "2 * y"));
    assert!(watcher.queries().iter().any(|line| line.starts_with("error")));
    assert!(watcher.read("a.txt").contains("map(from: x)"));

    watcher.save("a.c", SOURCE);
    assert!(!watcher.queries().contains(&"checked(thrice)".into()));
    assert!(watcher.read("a.txt").contains("map(tofrom: x)"));
}

impl Watcher {
    fn start(arguments: &[&str]) -> Watcher {
        let folder = tempfile::tempdir().unwrap();
        fs::write(folder.path().join("a.c"), SOURCE).unwrap();
        fs::write(folder.path().join("offset.h"), "#define OFFSET 0\n").unwrap();
        let mut command = Command::new(env!("CARGO_BIN_EXE_ompcc"));
        command.args(arguments).args(["--watch", "-v"]).current_dir(&folder);
        let mut child = command.stderr(Stdio::piped()).spawn().unwrap();
        let lines = BufReader::new(child.stderr.take().unwrap()).lines();
        Watcher { folder, child, lines }
    }

    fn read(&self, name: &str) -> String {
        fs::read_to_string(self.folder.path().join(name)).unwrap()
    }

    /// In one step, so that the watcher never sees half a file.
    fn save(&self, name: &str, text: &str) {
        let unfinished = self.folder.path().join("unfinished");
        fs::write(&unfinished, text).unwrap();
        fs::rename(unfinished, self.folder.path().join(name)).unwrap();
    }

    /// Expects the next run to do the work for the whole file, and these queries alone besides.
    #[track_caller]
    fn repeats(&mut self, by_function: &[&str]) {
        let by_file = ["preprocessed(a.c)", "parsed(a.c)", "file_scope(a.c)"];
        let (mut expected, mut actual) = ([&by_file, by_function].concat(), self.queries());
        expected.sort();
        actual.sort();
        assert_eq!(actual, expected);
    }

    /// Those of the next run, with whatever else it printed.
    fn queries(&mut self) -> Vec<String> {
        let lines = self
            .lines
            .by_ref()
            .map(Result::unwrap)
            .take_while(|line| !line.ends_with("watching for changes"));
        lines.map(|line| line.trim_prefix("ompcc: query ").into()).collect()
    }
}

impl Drop for Watcher {
    fn drop(&mut self) {
        let _ = self.child.kill();
        let _ = self.child.wait();
    }
}
