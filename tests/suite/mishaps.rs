//! Whatever goes wrong, an old output stays whole and no temporary file is left.

use fastrand::Rng;
use libtest_mimic::Trial;
use object::{Object, ObjectSection};
use ompcc_tests::{Finished, Folder, PROGRAM, Run, group, seeds, test_needing, tool};
use std::ops::Range;

pub fn tests() -> Vec<Trial> {
    let mut tests = group(
        "mishaps",
        &[
            ("an error in the source", error_in_source),
            ("a failing host compiler", failing_host_compiler),
            ("a full disk", full_disk),
            ("a closed pipe", closed_pipe),
            ("an interrupt", interrupt),
            ("outputs that are not plain files", special_outputs),
            ("an object from another version", other_version),
            ("a corrupt object", corrupt_object),
        ],
    );
    tests.push(test_needing(&["ptxas"], "mishaps/odd names", odd_names));
    tests
}

/// Runs a line that should fail, in a folder with an old `out` that is also its `TMPDIR`.
fn leaves_no_trace(source: &str, line: &str, status: i32) -> Finished {
    let folder = Folder::with("a.c", source);
    folder.write("out", "old");
    let finished = folder.shell(line).env("TMPDIR", folder.root()).exits_with(status);
    assert_eq!(
        (folder.listing(), folder.text("out")),
        (vec!["a.c".into(), "out".into()], "old".into()),
        "{finished}"
    );
    finished
}

fn error_in_source() {
    for flags in ["--emit=ptx", "-c", ""] {
        leaves_no_trace(&PROGRAM.replace("i++", "i++ +"), &format!("ompcc a.c -o out {flags}"), 1)
            .says("a.c:5:");
    }
}

fn failing_host_compiler() {
    leaves_no_trace(
        &format!("{PROGRAM}int f(void) {{ return nothing; }}"),
        "ompcc -c a.c -o out",
        1,
    )
    .says("a.c:9:")
    .says("E0804");
    leaves_no_trace(PROGRAM, "ompcc a.c -lnothing -o out", 1).says("could not link");
}

fn full_disk() {
    leaves_no_trace(PROGRAM, "ulimit -f 1; ompcc a.c -O0 --emit=ptx -o out", 1)
        .says("cannot write 'out'");
    leaves_no_trace(PROGRAM, "ulimit -f 1; ompcc a.c -o out", 1).says("E0801");
    leaves_no_trace(PROGRAM, "ompcc a.c --emit=ptx >/dev/full", 1).says("No space left");
    leaves_no_trace(PROGRAM, "ompcc a.c --emit=ptx -o missing/out", 1).says("no such folder");
}

fn closed_pipe() {
    let far_more_than_a_pipe_holds = "int x;\n".repeat(100_000);
    assert_eq!(leaves_no_trace(&far_more_than_a_pipe_holds, "ompcc -E a.c | true", 0).stderr, "");
}

fn interrupt() {
    // A host compiler that, asked to compile, signals the ompcc that started it.
    let script = "#!/bin/sh\ncase \"$*\" in *cpp-output*) kill -TERM $PPID; exec sleep 60;; esac\nexec cc \"$@\"\n";
    let tools = Folder::with("cc.txt", script);
    tools.shell("install cc.txt interrupting").succeeds();
    leaves_no_trace(
        PROGRAM,
        &format!("ompcc a.c -o out --host-cc={}", tools.path("interrupting").display()),
        128 + 15,
    );
}

fn special_outputs() {
    let folder = Folder::with("a.c", PROGRAM);
    folder.write("real.ptx", "old");
    folder
        .shell("ln -s real.ptx link.ptx; ompcc a.c -o link.ptx; test -L link.ptx; cat real.ptx")
        .succeeds()
        .says(".entry");
    folder
        .shell("mkfifo pipe.ptx; cat pipe.ptx & ompcc a.c -o pipe.ptx; wait; test -p pipe.ptx")
        .succeeds()
        .says(".entry");
}

fn odd_names() {
    let name = "dossier é/a \"b\" $(c) %s \n \\.c";
    let source = PROGRAM.replace("sum", "somme_é$").replace("main", "größe");
    let folder = Folder::with(name, source + "int main(void) { größe(); }");
    folder.ompcc("-g -c -o").arg("x y.o").arg(name).succeeds();
    folder.ompcc("-o -program").arg("x y.o").succeeds();
    folder.simulate("-program").prints_ok();
    folder.ompcc("run").arg(name).prints_ok();
    folder.ompcc("-g -O0 -o k.ptx").arg(name).succeeds();
    Run::new(tool("ptxas"), folder.root()).arg("k.ptx").succeeds();
}

/// An object, and where its IR lies in it.
fn object() -> (Folder, Vec<u8>, Range<usize>) {
    let folder = Folder::with("a.c", PROGRAM);
    folder.ompcc("-c a.c").succeeds();
    let bytes = folder.read("a.o");
    let (start, size) = object::File::parse(&*bytes)
        .unwrap()
        .section_by_name(".ompcc.ir")
        .unwrap()
        .file_range()
        .unwrap();
    (folder, bytes, start as usize..(start + size) as usize)
}

fn other_version() {
    let (folder, mut bytes, section) = object();
    bytes[section.start + "ompcc ".len()] = b'9';
    folder.write("a.o", bytes);
    folder
        .shell("ar rc liba.a a.o; ompcc liba.a")
        .exits_with(1)
        .says("'liba.a(a.o)' was made by ompcc 9")
        .says("compile its source again");
}

fn corrupt_object() {
    let (folder, bytes, section) = object();
    folder.write("a.o", &bytes[..bytes.len() / 2]);
    folder.ompcc("a.o").exits_with(1).says("'a.o' is corrupt").says("compile its source again");

    for seed in seeds(60) {
        let mut random = Rng::with_seed(seed);
        // In turn: the IR, the ELF header, and the tables at the end.
        let places =
            [section.clone(), 4..64, bytes.len() - 1500..bytes.len()][seed as usize % 3].clone();
        let mut damaged = bytes.clone();
        damaged[random.usize(places.clone())] ^= random.u8(1..);
        folder.write("a.o", damaged);
        let finished = folder.ompcc("a.o --emit=regions").finish();
        let is_refused = finished.status == 1 && finished.stderr.contains("E0805");
        assert!(is_refused || places != section && finished.status <= 2, "seed {seed}: {finished}");
    }
}
