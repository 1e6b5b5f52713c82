//! Links the parts of LLVM that the two GPU back ends need, statically.

use std::{env, path::Path, process::Command};

/// Nothing here runs code, but dropping one of inkwell's modules names the execution engine.
const COMPONENTS: [&str; 6] =
    ["nvptx", "amdgpucodegen", "passes", "irreader", "bitwriter", "executionengine"];
const SYSTEM_LIBRARIES: [&str; 3] = ["z", "zstd", "stdc++"];
const PREFIX_VARIABLE: &str = "LLVM_SYS_221_PREFIX";

fn main() {
    println!("cargo::rerun-if-changed=build.rs");
    println!("cargo::rerun-if-env-changed={PREFIX_VARIABLE}");
    let libraries = llvm_config(&[&["--link-static", "--libs"], &COMPONENTS[..]].concat());
    let (Some(folder), Some(libraries)) = (llvm_config(&["--libdir"]), libraries) else {
        println!(
            "cargo::error=LLVM 22's static libraries were not found. Install llvm-22-dev, \
             zlib1g-dev and libzstd-dev, or set {PREFIX_VARIABLE} to the folder that holds \
             bin/llvm-config."
        );
        return;
    };
    println!("cargo::rustc-link-search=native={}", folder.trim());
    let libraries = libraries.split_whitespace().filter_map(|flag| flag.strip_prefix("-l"));
    for library in libraries.chain(SYSTEM_LIBRARIES) {
        println!("cargo::rustc-link-lib=static:-bundle={library}");
    }
}

fn llvm_config(arguments: &[&str]) -> Option<String> {
    let program = match env::var_os(PREFIX_VARIABLE) {
        Some(prefix) => Path::new(&prefix).join("bin/llvm-config"),
        None => "llvm-config-22".into(),
    };
    let output = Command::new(program).args(arguments).output().ok()?;
    output.status.success().then(|| String::from_utf8_lossy(&output.stdout).into_owned())
}
