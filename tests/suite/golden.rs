//! Compares our IR and the LLVM IR of each `tests/golden/NAME.c` with `NAME.ARCH.ir` and `.ll`.
//!
//! The files hold the generated code alone, without the runtime's. `UPDATE_GOLDEN=1` rewrites them.

use libtest_mimic::Trial;
use ompcc_tests::{Case, cases, test};
use std::collections::HashSet;
use std::fs;

pub fn tests() -> Vec<Trial> {
    let both_targets = |case: Case| {
        ["sm_90", "gfx942"].map(|arch| {
            let case = case.clone();
            test(format!("{} {arch}", case.name), move || check(&case, arch))
        })
    };
    cases("golden").into_iter().flat_map(both_targets).collect()
}

fn check(case: &Case, arch: &str) {
    let emit =
        |stage| case.compile(&format!("--emit={stage} --offload-arch={arch}")).succeeds().stdout;
    let ir = emit("ir");
    compare(case, &format!("{arch}.ir"), &ir);
    compare(case, &format!("{arch}.ll"), &generated_part(&emit("llvm"), &ir));
}

fn compare(case: &Case, extension: &str, actual: &str) {
    let path = case.path.with_extension(extension);
    if std::env::var_os("UPDATE_GOLDEN").is_some() {
        return fs::write(path, actual).unwrap();
    }
    let expected = fs::read_to_string(&path).unwrap_or_default();
    let line =
        actual.lines().zip(expected.lines()).take_while(|(left, right)| left == right).count();
    assert!(
        actual == expected,
        "{}:{}\nexpected: {}\n  actual: {}\nIf that is right, run the tests with UPDATE_GOLDEN=1 and read the difference.",
        path.display(),
        line + 1,
        expected.lines().nth(line).unwrap_or("nothing"),
        actual.lines().nth(line).unwrap_or("nothing"),
    );
}

/// The definitions in `llvm` that `ir` has too, with their attributes written in place.
fn generated_part(llvm: &str, ir: &str) -> String {
    let heads = ir.lines().filter(|line| !line.starts_with(' '));
    let ours: HashSet<_> = heads.filter_map(first_symbol).collect();
    let is_ours = |line| first_symbol(line).is_some_and(|name| ours.contains(name));
    let mut text = String::new();
    let mut is_inside = false;
    for line in llvm.lines() {
        if line.starts_with("define ") && is_ours(line) {
            is_inside = true;
            text.push('\n');
        }
        if is_inside || line.starts_with('@') && is_ours(line) {
            text += &with_attributes(line.split("  ; preds").next().unwrap().trim_end(), llvm);
            text.push('\n');
        }
        is_inside &= line != "}";
    }
    text
}

fn first_symbol(line: &str) -> Option<&str> {
    line.split_once('@')?.1.trim_start_matches('"').split([' ', '(', '"']).next()
}

/// A group's number depends on the rest of the module; what it stands for does not.
fn with_attributes(line: &str, llvm: &str) -> String {
    let group = |word: &str| {
        let head = format!("attributes {word} = {{ ");
        llvm.lines().find_map(|line| line.strip_circumfix(&head, " }"))
    };
    let words = line
        .split(' ')
        .map(|word| if word.starts_with('#') { group(word).unwrap_or(word) } else { word });
    words.collect::<Vec<_>>().join(" ")
}
