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
    let mut watcher = Watcher::start();
    let first_run = watcher.queries();
    assert!(
        first_run.contains(&"checked(twice)".into())
            && !first_run.contains(&"checked(on_host_only)".into())
    );

    let by_file = ["preprocessed(a.c)", "parsed(a.c)", "file_scope(a.c)"];
    let source = SOURCE.replace("2 * x", "2 * x + 12345");
    watcher.save("a.c", &source);
    assert_eq!(
        watcher.queries(),
        [&by_file[..], &["checked(twice)", "definition(twice)"]].concat()
    );
    assert!(fs::read_to_string(watcher.folder.path().join("a.ptx")).unwrap().contains("12345"));

    watcher.save("offset.h", "#define OFFSET 7\n");
    assert_eq!(
        watcher.queries(),
        [&by_file[..], &["checked(thrice)", "definition(thrice)"]].concat()
    );

    watcher.save("a.c", &source.replace("4 * x", "5 * x"));
    assert_eq!(watcher.queries(), by_file);
}

impl Watcher {
    fn start() -> Watcher {
        let folder = tempfile::tempdir().unwrap();
        fs::write(folder.path().join("a.c"), SOURCE).unwrap();
        fs::write(folder.path().join("offset.h"), "#define OFFSET 0\n").unwrap();
        let mut command = Command::new(env!("CARGO_BIN_EXE_ompcc"));
        command.args(["a.c", "-o", "a.ptx", "--watch", "-v"]).current_dir(&folder);
        let mut child = command.stderr(Stdio::piped()).spawn().unwrap();
        let lines = BufReader::new(child.stderr.take().unwrap()).lines();
        Watcher { folder, child, lines }
    }

    /// In one step, so that the watcher never sees half a file.
    fn save(&self, name: &str, text: &str) {
        let unfinished = self.folder.path().join("unfinished");
        fs::write(&unfinished, text).unwrap();
        fs::rename(unfinished, self.folder.path().join(name)).unwrap();
    }

    /// Those of the next run.
    fn queries(&mut self) -> Vec<String> {
        let lines = self
            .lines
            .by_ref()
            .map(Result::unwrap)
            .take_while(|line| !line.ends_with("watching for changes"));
        lines.map(|line| line.trim_start_matches("ompcc: query ").into()).collect()
    }
}

impl Drop for Watcher {
    fn drop(&mut self) {
        let _ = self.child.kill();
        let _ = self.child.wait();
    }
}
