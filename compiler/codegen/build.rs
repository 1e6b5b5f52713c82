//! Links the parts of LLVM that the two GPU back ends need, statically.

#![expect(clippy::disallowed_methods, clippy::disallowed_types, reason = "this is no stage")]

use std::{env, path::Path, process::Command};

/// Nothing here runs code, but dropping one of inkwell's modules names the execution engine.
const COMPONENTS: [&str; 6] =
    ["nvptx", "amdgpucodegen", "passes", "irreader", "bitwriter", "executionengine"];
/// Each with the Debian package that holds it.
const SYSTEM_LIBRARIES: [(&str, &str); 3] =
    [("z", "zlib1g-dev"), ("zstd", "libzstd-dev"), ("stdc++", "g++")];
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
    for (name, package) in SYSTEM_LIBRARIES {
        if !is_installed(&format!("lib{name}.a"), folder.trim()) {
            println!(
                "cargo::error=LLVM needs lib{name}.a, which was not found. Install {package}."
            );
        }
    }
    println!("cargo::rustc-link-search=native={}", folder.trim());
    let libraries = libraries.split_whitespace().filter_map(|flag| flag.strip_prefix("-l"));
    for library in libraries.chain(SYSTEM_LIBRARIES.map(|(name, _)| name)) {
        println!("cargo::rustc-link-lib=static:-bundle={library}");
    }
}

fn llvm_config(arguments: &[&str]) -> Option<String> {
    let program = match env::var_os(PREFIX_VARIABLE) {
        Some(prefix) => Path::new(&prefix).join("bin/llvm-config"),
        None => "llvm-config-22".into(),
    };
    output_of(Command::new(program).args(arguments))
}

/// `cc` answers with a whole path only for a file that it has found.
fn is_installed(file: &str, llvm_folder: &str) -> bool {
    let answer = output_of(Command::new("cc").arg(format!("-print-file-name={file}")));
    answer.is_some_and(|path| path.starts_with('/')) || Path::new(llvm_folder).join(file).exists()
}

fn output_of(command: &mut Command) -> Option<String> {
    let output = command.output().ok()?;
    output.status.success().then(|| String::from_utf8_lossy_owned(output.stdout))
}
