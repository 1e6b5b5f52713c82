//! Compiles the files of `tests/diagnostics` and the examples of `docs/diagnostics`.
//!
//! In a test, each diagnostic is expected on its own line, as `// error: E0104 part of the text`,
//! or likewise with `warning` or `remark`. A line may hold several, and nothing else may be reported.

use libtest_mimic::Trial;
use ompcc_tests::{Case, Finished, Folder, Run, cases, files_in, test};
use serde_json::Value;

const LEVELS: [&str; 3] = ["error", "warning", "remark"];

/// Between them, these run every stage that reports anything.
const STAGES: [&str; 2] = ["--emit=manifest", "--emit=host"];

struct Reported {
    line: usize,
    level: String,
    code: String,
    /// The message, with its labels, notes and help.
    text: String,
}

pub fn tests() -> Vec<Trial> {
    let files = cases("diagnostics")
        .into_iter()
        .map(|case| test(case.name.clone(), move || check_file(&case)));
    let pages =
        files_in("docs/diagnostics").into_iter().map(|page| std::fs::read_to_string(page).unwrap());
    let sections =
        pages.flat_map(|page| page.split("\n## ").skip(1).map(String::from).collect::<Vec<_>>());
    let explanations = sections.filter_map(|section| {
        let code = section.split_once(':')?.0.to_owned();
        (code.len() == 5).then(|| {
            test(format!("explanations/{code}"), move || check_explanation(&code, &section))
        })
    });
    files
        .chain(explanations)
        .chain([test("explanations/every code has one", every_code_is_explained)])
        .collect()
}

fn check_file(case: &Case) {
    let (mut reported, finished) = compile(|stage| case.compile(stage));
    let mut expected_any = false;
    for (line, level, expectation) in expectations(&case.text) {
        let (code, text) = expectation.split_once(' ').unwrap_or((expectation, ""));
        let matches = |it: &Reported| {
            (it.line, &*it.level, &*it.code) == (line, level, code) && it.text.contains(text)
        };
        let found = reported.iter().position(matches);
        reported.remove(
            found.unwrap_or_else(|| {
                panic!("line {line} expects {level}: {expectation}\n{finished}")
            }),
        );
        expected_any = true;
    }
    assert!(
        reported.is_empty(),
        "line {} did not expect {}\n{finished}",
        reported[0].line,
        reported[0].text
    );
    assert!(
        expected_any || !case.settings("silent").is_empty(),
        "expect something, or give a reason as '// silent: why'"
    );
}

fn expectations(text: &str) -> impl Iterator<Item = (usize, &str, &str)> {
    text.lines().zip(1..).flat_map(|(line, number)| {
        let comments = line.split("// ").skip(1).filter_map(|comment| comment.split_once(": "));
        comments
            .filter(|(level, _)| LEVELS.contains(level))
            .map(move |(level, rest)| (number, level, rest.trim()))
    })
}

/// The first `c` block must get the code and the last must not. Those of the driver have none.
fn check_explanation(code: &str, section: &str) {
    Folder::default()
        .ompcc(&format!("explain {code}"))
        .succeeds()
        .says(section.lines().next().unwrap());
    let examples: Vec<_> =
        section.split("```c\n").skip(1).map(|rest| rest.split("```").next().unwrap()).collect();
    let compile_example = |text: &str| {
        let folder = Folder::with("example.c", text);
        let flags = text.lines().find_map(|line| line.strip_prefix("// flags:")).unwrap_or("");
        let remarks = if code.starts_with('R') { "-Minfo" } else { "" };
        compile(|stage| folder.ompcc(&format!("example.c {stage} {remarks} {flags}")))
    };
    if let Some(failing) = examples.first() {
        let (reported, finished) = compile_example(failing);
        assert!(
            reported.iter().any(|it| it.code == code),
            "the first example should get {code}\n{finished}"
        );
    }
    if let [_, .., repaired] = examples[..] {
        let (reported, finished) = compile_example(repaired);
        let is_harmless = |it: &Reported| it.level == "remark" && it.code != code;
        assert!(
            reported.iter().all(is_harmless),
            "the repaired example should be clean\n{finished}"
        );
    }
}

fn every_code_is_explained() {
    let search = "grep -rhoE 'Code::(error|warning|remark)\\([0-9]+\\)' compiler --include=*.rs";
    let declarations =
        Run::new("sh", &ompcc_tests::repository("")).arg("-c").arg(search).succeeds().stdout;
    let pages: String = files_in("docs/diagnostics")
        .iter()
        .map(|page| std::fs::read_to_string(page).unwrap())
        .collect();
    let code_of = |declaration: &str| {
        let (level, number) =
            declaration["Code::".len()..].trim_end_matches(')').split_once('(').unwrap();
        format!("{}{number:0>4}", level[..1].to_uppercase())
    };
    let unexplained: Vec<_> = declarations
        .lines()
        .map(code_of)
        .filter(|code| !pages.contains(&format!("## {code}: ")))
        .collect();
    assert!(unexplained.is_empty(), "docs/diagnostics lacks {unexplained:?}");
}

/// Runs each stage until one fails, and gives all that they reported.
fn compile(command: impl Fn(&str) -> Run) -> (Vec<Reported>, Finished) {
    let run = |stage| command(stage).words("--diagnostics-format=json -o /dev/null").finish();
    let mut finished = run(STAGES[0]);
    if finished.status == 0 {
        let host = run(STAGES[1]);
        let is_new = |line: &&str| !finished.stderr.contains(line);
        let new_lines: String = host.stderr.split_inclusive('\n').filter(is_new).collect();
        finished.stderr += &new_lines;
        finished.status = host.status;
    }
    let parse =
        |line| serde_json::from_str(line).unwrap_or_else(|_| panic!("expected JSON\n{finished}"));
    let reported: Vec<_> =
        finished.stderr.lines().map(parse).map(|object| Reported::from(&object)).collect();
    assert_eq!(
        finished.status,
        i32::from(reported.iter().any(|it| it.level == "error")),
        "{finished}"
    );
    (reported, finished)
}

impl Reported {
    fn from(object: &Value) -> Reported {
        let text = |value: &Value| value.as_str().unwrap_or_default().to_owned();
        let labels = object["labels"].as_array().unwrap().iter().map(|label| &label["message"]);
        let parts = [&object["message"], &object["help"]]
            .into_iter()
            .chain(labels)
            .chain(object["notes"].as_array().unwrap());
        Reported {
            line: object["span"]["line"].as_u64().unwrap_or(0) as usize,
            level: text(&object["level"]),
            code: text(&object["code"]),
            text: parts.map(text).collect::<Vec<_>>().join(" "),
        }
    }
}
