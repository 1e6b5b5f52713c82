//! The file named by `OMPCC_STAND_IN_LOG`: a line of JSON for each driver call and each kernel run.

use std::fmt::Display;
use std::fs::File;
use std::io::Write;
use std::sync::LazyLock;

use ompcc_sim::{Counters, Kernel, Launch};

static LOG: LazyLock<Option<File>> = LazyLock::new(|| {
    let path = std::env::var_os("OMPCC_STAND_IN_LOG")?;
    File::create(&path).inspect_err(|error| complain(&format!("{}: {error}", path.display()))).ok()
});

pub fn call(name: &str) {
    append(|| format!(r#"{{"call": "{name}"}}"#));
}

/// A PTX name has no character that JSON would need escaped.
pub fn kernel(kernel: &Kernel, launch: &Launch, counters: &Counters) {
    append(|| {
        let shape = [("blocks", launch.blocks()), ("threads_per_block", launch.threads().into())];
        let members = shape
            .into_iter()
            .chain(counters.named())
            .map(|(name, value)| format!(r#", "{name}": {value}"#));
        format!(r#"{{"kernel": "{}"{}}}"#, kernel.name(), members.collect::<String>())
    });
}

pub fn complain(problem: &dyn Display) {
    writeln!(std::io::stderr(), "ompcc simulator: {problem}").ok();
}

fn append(line: impl FnOnce() -> String) {
    if let Some(mut file) = LOG.as_ref() {
        file.write_all((line() + "\n").as_bytes()).unwrap_or_else(|error| complain(&error));
    }
}
