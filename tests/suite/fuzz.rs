//! Damages the test programs at random, a few words at a time. Most of the result is still C, so
//! it gets far into the compiler, which may accept or refuse it but must never crash.

use crate::programs::all_programs;
use fastrand::Rng;
use libtest_mimic::Trial;
use ompcc_tests::{Case, Run, cases, repository, seeds, test};
use std::fs;
use std::sync::Arc;

const USUAL_ROUNDS: u64 = 60;
const OUTPUTS: [&str; 5] = [
    "--emit=ptx",
    "--emit=ptx -O0 --exec-mode=generic",
    "--emit=llvm --offload-arch=gfx942",
    "--emit=manifest --check",
    "--emit=host",
];

/// Words that can take one another's place and often leave a valid program.
const FAMILIES: [&str; 7] = [
    "char short int long unsigned float double _Bool __int128 _Complex void const volatile _Atomic static",
    "0 1 2 3 33 64 1000 -1 2147483647 4294967296 18446744073709551615u 0.5",
    "+ - * / % & | ^ < > = ,",
    "target teams distribute parallel for simd loop single masked critical task taskloop sections",
    "map private firstprivate lastprivate shared linear is_device_ptr has_device_addr",
    "num_teams num_threads thread_limit collapse if device simdlen safelen",
    "to from tofrom alloc delete static dynamic guided max min",
];

pub fn tests() -> Vec<Trial> {
    let originals = Arc::new([all_programs(), cases("diagnostics"), cases("checker")].concat());
    let trial = |seed| {
        let originals = Arc::clone(&originals);
        test(format!("fuzz/{seed}"), move || survives(seed, &originals))
    };
    seeds(USUAL_ROUNDS).map(trial).collect()
}

fn survives(seed: u64, originals: &[Case]) {
    let mut random = Rng::with_seed(seed);
    let original = random.choice(originals).unwrap();
    // The source outlives a test that fails.
    let path = repository("target/tmp").join(format!("fuzz_{seed}.c"));
    fs::create_dir_all(path.parent().unwrap()).unwrap();
    fs::write(&path, mutant(&original.text, &mut random)).unwrap();

    let ompcc = Run::ompcc(original.path.parent().unwrap()).arg(&path);
    let finished = ompcc.words(random.choice(OUTPUTS).unwrap()).words("-I. -o /dev/null").finish();
    assert!(finished.status <= 1 && !finished.stderr.contains("E0810"), "{finished}");
    fs::remove_file(path).unwrap();
}

fn mutant(text: &str, random: &mut Rng) -> String {
    let originals = words(text);
    let mut words = originals.clone();
    for _ in 0..random.usize(1..4) {
        let place = loop {
            let place = random.usize(..words.len());
            if kin(words[place], &originals).len() > 1 || random.u8(..50) == 0 {
                break place;
            }
        };
        words[place] = match random.u8(..20) {
            0 => "",
            1 => random.choice(&originals).unwrap(),
            _ => random.choice(kin(words[place], &originals)).unwrap_or(""),
        };
    }
    words.concat()
}

/// Names and numbers stay whole, and every other character is a word. Comments are left out.
fn words(text: &str) -> Vec<&str> {
    let mut words = vec![];
    for line in text.split_inclusive('\n').filter(|line| !line.trim_start().starts_with("//")) {
        for piece in line.split_inclusive(|it| !is_in_name(it)) {
            let (name, rest) = piece.split_at(piece.trim_end_matches(|it| !is_in_name(it)).len());
            words.extend([name, rest].into_iter().filter(|word| !word.is_empty()));
        }
    }
    words
}

/// The words of its family, or for a short name, those of the program.
fn kin<'a>(word: &str, program: &[&'a str]) -> Vec<&'a str> {
    let is_variable = |word: &str| word.len() == 1 && word.starts_with(char::is_alphabetic);
    if is_variable(word) {
        return program.iter().copied().filter(|other| is_variable(other)).collect();
    }
    let families = FAMILIES.iter().map(|family| family.split(' '));
    families.filter(|family| family.clone().any(|member| member == word)).flatten().collect()
}

fn is_in_name(character: char) -> bool {
    character.is_alphanumeric() || character == '_'
}
