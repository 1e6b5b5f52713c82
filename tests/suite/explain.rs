//! `ompcc explain` as text, and the remarks, which must say what the compiler really did.

use libtest_mimic::Trial;
use ompcc_tests::{Case, Folder, PROGRAM, cases, group, test};
use serde_json::Value;

const DATA: &str = r#"struct S { int a, b; } s;
int table[8], resident;
#pragma omp declare target enter(resident)
void f(float *x, float *y, int n) {
#pragma omp target enter data map(to : x[0 : n]) map(alloc : y[0 : n])
#pragma omp target update from(x[0 : 1])
#pragma omp target map(s.a) map(always, to : x[0 : n])
  y[0] = x[0] + table[n] + s.a + s.b++ + resident;
#pragma omp target exit data map(release : x[0 : n]) map(from : y[0 : n])
}
"#;

pub fn tests() -> Vec<Trial> {
    let truths = cases("programs/kernels").into_iter().map(|case| {
        test(format!("explain/tells the truth of {}", case.name), move || tells_the_truth(&case))
    });
    let others = group(
        "explain",
        &[
            ("gives every map in source order", gives_every_map),
            ("has the same facts as the remark flags", has_the_same_facts_as_the_flags),
            ("claims no sharing in a nested region", claims_no_sharing_when_nested),
            ("reads the kernels of an object", reads_an_object),
            ("says so when there is no construct", says_so_when_there_is_nothing),
        ],
    );
    truths.chain(others).collect()
}

fn tells_the_truth(case: &Case) {
    let finished = case.compile("--emit=ptx -Minfo --diagnostics-format=json").succeeds();
    let (ptx, remarks) = (&finished.stdout, parse(&finished.stderr));
    let count = |code: &str| remarks.iter().filter(|remark| remark["code"] == code).count();
    let says = |text: &str| finished.stderr.contains(text);
    let manifest: Value =
        serde_json::from_str(&case.compile("--emit=manifest").succeeds().stdout).unwrap();
    let kernels = manifest["kernels"].as_array().unwrap();
    let with = |key: &str, value: &str| kernels.iter().filter(|it| it[key] == value).count();

    assert_eq!(count("R0670"), with("exec_mode", "generic"));
    assert_eq!(count("R0660") + count("R0670"), kernels.len());
    assert_eq!(count("R0661"), kernels.len() - with("team_width", "block"));
    let has_wide_access = ptx.split_whitespace().any(|word| {
        word.contains(".global") && [".v2.b64", ".v4.b32"].iter().any(|wide| word.ends_with(wide))
    });
    assert!(count("R0663") == 0 || has_wide_access, "nothing is 16 bytes wide");
    assert!(count("R0703") == 0 || ptx.contains(".local"), "nothing is on the stack");
    assert_eq!(says("by shuffles") || says("leaves a record"), ptx.contains("shfl.sync.down"));
    assert_eq!(says("leaves a record"), kernels.iter().any(|it| it["scratch_bytes"] != 0));
}

fn gives_every_map() {
    let text = unwrapped(&Folder::with("a.c", DATA).ompcc("explain a.c").succeeds().stdout);
    let mut rest = &text[..];
    for fact in [
        "a.c:5: target enter data, in f",
        "map(to: x[0 : n]) copies in, to stay",
        "map(alloc: y[0 : n]) makes room",
        "a.c:6: target update",
        "from(x[0 : 1]) copies the device's values to the host",
        "a.c:7: target, in f",
        "runs on one thread",
        "map(tofrom: s.a) copies in",
        "map(to: x[0 : n]) copies in before the region, every time",
        "implicit map(tofrom: table, s.b)",
        "'y' is a pointer that no clause names",
        "'n' is implicitly firstprivate",
        "'resident' lives in the device's global memory",
        "a.c:9: target exit data",
        "map(release: x[0 : n]) frees",
        "map(from: y[0 : n]) copies back and frees",
    ] {
        rest = rest.split_once(fact).unwrap_or_else(|| panic!("expected \"{fact}\" in\n{rest}")).1;
    }
}

fn has_the_same_facts_as_the_flags() {
    let folder = Folder::with("a.c", [DATA, PROGRAM].concat());
    let remarks = |flags: &str| {
        parse(&folder.ompcc(&format!("a.c {flags} --diagnostics-format=json")).succeeds().stderr)
    };
    let all = remarks("-o a.ptx -Minfo");
    let [done, missed] =
        ["-Rpass", "-Rpass-missed"].map(|it| remarks(&format!("-c {it}=openmp-opt")));
    assert!(!missed.is_empty() && done.len() + missed.len() == all.len());
    assert_eq!(remarks("-o program -Minfo=mp --offload-arch=sm_75"), all);

    assert_eq!(
        parse(&folder.ompcc("explain a.c --diagnostics-format=json").succeeds().stdout),
        all
    );

    let text = folder.ompcc("explain a.c").succeeds().stdout;
    let has_heading = |line: &&str| line.starts_with("  ") && !line.starts_with("   ");
    let facts = text.lines().filter(has_heading).filter(|line| !line.starts_with("  kernel"));
    assert_eq!(facts.count(), all.len());
    for remark in &all {
        let marker = if missed.contains(remark) { "missed: " } else { "" };
        let fact = format!("{marker}{}", remark["message"].as_str().unwrap());
        assert!(unwrapped(&text).contains(&fact), "expected \"{fact}\" in\n{text}");
    }
}

fn claims_no_sharing_when_nested() {
    let source = "void f(int *x) {
#pragma omp target parallel
#pragma omp parallel for
  for (int i = 0; i < 9; i++) x[i] = 0;
}";
    let explained = Folder::with("a.c", source).ompcc("explain a.c").succeeds();
    explained.says("line 3: missed: this parallel region is inside").never_says("shared among");
}

fn reads_an_object() {
    let folder = Folder::with("a.c", PROGRAM);
    folder.ompcc("-c a.c").succeeds();
    folder.ompcc("explain a.o").succeeds().says("a.c:4: target teams").says("'sum' is reduced");
}

fn says_so_when_there_is_nothing() {
    Folder::with("a.c", "int x;").ompcc("explain a.c").succeeds().says("no target construct");
}

fn parse(lines: &str) -> Vec<Value> {
    lines.lines().map(|line| serde_json::from_str(line).unwrap()).collect()
}

fn unwrapped(text: &str) -> String {
    text.split_whitespace().collect::<Vec<_>>().join(" ")
}
