//! Builds the host runtime and boils it down to one object, `runtime.o`, that links quickly.

use crate::{variable, watched_files};
use std::fs;
use std::path::{Path, PathBuf};
use std::process::Command;

/// Everything else becomes local, so that it cannot clash with a program's own Rust libraries.
const EXPORTED_PREFIXES: [&str; 2] = ["__ompcc_", "omp_"];

pub fn build(root: &Path, output: &Path) {
    for path in [
        "runtime/abi",
        "runtime/host",
        "runtime/provider",
        "runtime/sim",
        "compiler/driver/build/runtime.ld",
    ] {
        watched_files(&root.join(path));
    }
    let archive = static_library(root, output);
    let object = output.join("runtime.o");
    let modified = |path: &Path| fs::metadata(path).and_then(|file| file.modified()).ok();
    if modified(&object) < modified(&archive) {
        let unfinished = output.join("unfinished.o");
        prelink(&archive, &root.join("compiler/driver/build/runtime.ld"), &unfinished);
        fs::rename(unfinished, object).unwrap();
    }
}

/// The runtime needs a profile of its own, and so a cargo of its own.
fn static_library(root: &Path, output: &Path) -> PathBuf {
    let profile = if variable("PROFILE") == "release" { "runtime" } else { "runtime-dev" };
    let target = variable("TARGET");
    // Above OUT_DIR, so that `cargo build`, `test` and `clippy` share it.
    let folder = output.ancestors().nth(2).unwrap().join("ompcc-runtime");
    let mut cargo = Command::new(variable("CARGO"));
    cargo
        .current_dir(root)
        .env_remove("RUSTC_WORKSPACE_WRAPPER")
        .env_remove("CARGO_BUILD_BUILD_DIR");
    cargo.args([
        "rustc",
        "--quiet",
        "--package",
        "ompcc-runtime",
        "--lib",
        "--crate-type",
        "staticlib",
    ]);
    cargo.args(["--profile", profile, "--target", &target, "--target-dir"]).arg(&folder);
    run(&mut cargo);
    folder.join(target).join(profile).join("libompcc_runtime.a")
}

fn prelink(archive: &Path, script: &Path, object: &Path) {
    let index = run(Command::new("readelf").arg("--archive-index").arg(archive));
    let is_exported = |name: &&str| EXPORTED_PREFIXES.iter().any(|prefix| name.starts_with(prefix));
    let exported: Vec<&str> = index.lines().map(str::trim).filter(is_exported).collect();

    let mut ld = Command::new("ld");
    ld.args(["-r", "--gc-sections", "--strip-debug", "--force-group-allocation", "-T"]).arg(script);
    ld.args(exported.iter().flat_map(|name| ["-u", name])).arg(archive).arg("-o").arg(object);
    run(&mut ld);
    let mut objcopy = Command::new("objcopy");
    run(objcopy.args(exported.iter().flat_map(|name| ["--keep-global-symbol", name])).arg(object));
    run(Command::new("objcopy").arg("--strip-unneeded").arg(object));
}

fn run(command: &mut Command) -> String {
    let program = command.get_program().display().to_string();
    let result = command
        .output()
        .unwrap_or_else(|error| panic!("cannot start {program} ({error}); install binutils"));
    assert!(
        result.status.success(),
        "{program} failed:\n{}",
        String::from_utf8_lossy(&result.stderr)
    );
    String::from_utf8_lossy_owned(result.stdout)
}
