//! Outside tools. A test that lacks one is skipped aloud, but fails where `CI` is set.

use crate::repository;
use libtest_mimic::{Completion, Trial};
use std::env;
use std::io::Write;
use std::path::PathBuf;

/// Where `scripts/install-test-tools` unpacks NVIDIA's packages.
const NVIDIA_TOOLS: &str = "target/tools/nvidia/cu13/bin";

/// For use inside [`test_needing`] the same name.
pub fn tool(name: &str) -> PathBuf {
    find(name).unwrap_or_else(|| panic!("the test should declare that it needs {name}"))
}

/// A test that fails by panicking. A tool is a program's name or an absolute path.
pub fn test_needing(
    tools: &'static [&str],
    name: impl Into<String>,
    body: impl FnOnce() + Send + 'static,
) -> Trial {
    Trial::ignorable_test(name, move || {
        let Some(missing) = tools.iter().find(|name| find(name).is_none()) else {
            body();
            return Ok(Completion::Completed);
        };
        Ok(Completion::ignored_with(reason_to_skip(missing)))
    })
}

/// For a plain `#[test]`, which should return at once on `None`.
pub fn tool_or_skip(name: &str) -> Option<PathBuf> {
    find(name).or_else(|| {
        // Not `eprintln!`, whose text a passing test would swallow.
        let _ = writeln!(std::io::stderr(), "skipped: {}", reason_to_skip(name));
        None
    })
}

fn reason_to_skip(missing: &str) -> String {
    let reason = format!("{missing} is missing; scripts/install-test-tools installs it");
    assert!(env::var_os("CI").is_none(), "{reason}");
    reason
}

fn find(name: &str) -> Option<PathBuf> {
    let search_path = env::var_os("PATH").unwrap_or_default();
    let folders = [repository(NVIDIA_TOOLS)].into_iter().chain(env::split_paths(&search_path));
    folders.map(|folder| folder.join(name)).find(|path| path.exists())
}
