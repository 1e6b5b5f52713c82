//! Prepares what the one binary carries: the host runtime, and the device's C with its index.

mod host_runtime;
mod library;

use std::hash::{DefaultHasher, Hash, Hasher};
use std::path::{Path, PathBuf};
use std::{env, fs};

/// The sources that decide what an object's IR section means.
const OBJECT_FORMAT: [&str; 4] = [
    "compiler/ir/src",
    "compiler/source/src",
    "runtime/abi/src",
    "compiler/driver/src/cli/device_flags.rs",
];

fn main() {
    let root = Path::new(&variable("CARGO_MANIFEST_DIR")).join("../..").canonicalize().unwrap();
    let output = PathBuf::from(variable("OUT_DIR"));
    host_runtime::build(&root, &output);
    library::embed(&root, &output);
    join_explanations(&root, &output);
    name_object_format(&root);
    // Relocating LLVM's tables would take longer than the rest of the start-up.
    println!("cargo::rustc-link-arg-bins=-no-pie");
}

/// Each page's title becomes a section too, so that it ends the last section of the page before.
fn join_explanations(root: &Path, output: &Path) {
    let pages = watched_files(&root.join("docs/diagnostics")).into_iter();
    let text: String =
        pages.map(|page| format!("\n#{}", fs::read_to_string(page).unwrap())).collect();
    fs::write(output.join("diagnostics.md"), text).unwrap();
}

fn name_object_format(root: &Path) {
    let mut hasher = DefaultHasher::new();
    for path in OBJECT_FORMAT.iter().flat_map(|path| watched_files(&root.join(path))) {
        fs::read(path).unwrap().hash(&mut hasher);
    }
    println!("cargo::rustc-env=OMPCC_OBJECT_FORMAT={:08x}", hasher.finish() as u32);
}

fn variable(name: &str) -> String {
    env::var(name).unwrap_or_else(|_| panic!("cargo sets {name}"))
}

/// The files at or under `path`, in a fixed order. A change to any runs this script again.
fn watched_files(path: &Path) -> Vec<PathBuf> {
    println!("cargo::rerun-if-changed={}", path.display());
    let entries = walkdir::WalkDir::new(path).sort_by_file_name().into_iter().map(Result::unwrap);
    entries.filter(|entry| entry.file_type().is_file()).map(|entry| entry.into_path()).collect()
}
