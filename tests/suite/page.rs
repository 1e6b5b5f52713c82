//! The page of `ompcc explain`: the data that it holds, and what a browser makes of it.

use libtest_mimic::Trial;
use ompcc_tests::{Folder, PROGRAM, Run, group, repository, test, test_needing, tool};
use serde_json::Value;

const SUM: &str = "for (int i = 0; i < 5000; i++) sum += i;";
const TOTAL: i64 = 7 + 5000 * 4999 / 2;

/// A name, the flags, the directive over [`SUM`], and the stages that the picture should have.
const SHAPES: [(&str, &str, &str, &str); 6] = [
    ("part of a warp", "", "parallel for num_threads(37)", "Lanes, Warps"),
    ("blocks", "", "teams distribute parallel for", "Lanes, Warps, Team records, Last team"),
    (
        "more records than threads",
        "",
        "teams distribute parallel for num_teams(90) thread_limit(40)",
        "Team records",
    ),
    ("lane teams", "", "teams distribute", "Teams of a warp, Teams of a block, Team records"),
    (
        "generic mode",
        "--exec-mode=generic",
        "teams distribute parallel for num_teams(3)",
        "Last team",
    ),
    (
        "rounds",
        "-O0 --reduction-records=2",
        "teams distribute parallel for num_teams(5)",
        "Last team",
    ),
];

/// `tests/page/checks.js` knows its lines and its result.
const DIGITS: &str = "int main(void) {
  int sum = 0;
#pragma omp target teams distribute parallel for reduction(+ : sum)
  for (int i = 0; i < 1000; i++)
    sum += i % 10;
}";

/// Each part would break out of its place, if it were taken for markup or for a placeholder.
const HOSTILE_NAME: &str = "<img src=x onerror=alert(1)>\"é\\.c";
const HOSTILE_LINE: &str =
    "// </script><script>document.title = 'broken'</script><!-- /* data */ &lt;";

pub fn tests() -> Vec<Trial> {
    let shapes = SHAPES.map(|(name, flags, directive, stages)| {
        test(format!("page/pictures {name}"), move || adds_up(flags, directive, stages))
    });
    let others = group(
        "page",
        &[
            ("pictures teams that are warps", pictures_warp_teams),
            ("shows values by their types", shows_values_by_type),
            ("survives its program", survives_its_program),
            ("is the same every time", is_the_same_every_time),
        ],
    );
    let browser = test_needing(&["chromium"], "page/works in a browser", works_in_a_browser);
    shapes.into_iter().chain(others).chain([browser]).collect()
}

fn adds_up(flags: &str, directive: &str, stages: &str) {
    let source = format!(
        "int main(void) {{ long sum = 7;\n#pragma omp target {directive} reduction(+ : sum)\n{SUM} }}"
    );
    let targets = targets_of(&source, flags);
    assert_eq!(targets.iter().map(|target| &target["lanes"]).collect::<Vec<_>>(), [32, 64]);
    for picture in targets.iter().map(|target| &target["pictures"][0]) {
        let titles: Vec<_> = each(&picture["stages"]).map(|it| text(&it["title"])).collect();
        assert!(titles.join(", ").contains(stages), "{titles:?}");
        assert_eq!(results_of_sum(picture), [TOTAL]);
    }
}

fn pictures_warp_teams() {
    let source = "int rows[2000];
int main(void) {
#pragma omp target teams distribute
  for (int row = 0; row < 2000; row++) {
    int sum = 0;
#pragma omp parallel for reduction(+ : sum)
    for (int i = 0; i < 70; i++) sum += row;
    rows[row] = sum;
  }
}";
    for target in targets_of(source, "") {
        let results = results_of_sum(&target["pictures"][0]);
        assert!(results.len() > 1 && results.iter().zip(0..).all(|(sum, row)| *sum == 70 * row));
    }
}

/// The values of the last step, once every cell has proved to be the sum of its sources.
fn results_of_sum(picture: &Value) -> Vec<i64> {
    let cell = |id: &Value| &picture["cells"][id.to_string()];
    let number = |id: &Value| text(&cell(id)["value"]).parse::<i64>().unwrap();
    let steps: Vec<_> = each(&picture["stages"]).flat_map(|it| each(&it["steps"])).collect();
    for id in steps.iter().flat_map(|step| each(&step["cells"])) {
        let sum = each(&cell(id)["sources"]).map(number).reduce(|one, other| one + other);
        assert!(sum.is_none_or(|sum| sum == number(id)), "{} is not {sum:?}", cell(id));
    }
    each(&steps.last().unwrap()["cells"]).map(number).collect()
}

fn shows_values_by_type() {
    let source = "typedef struct { char tag; float x[2]; } P;
#pragma omp declare reduction(both : P : omp_out.tag |= omp_in.tag, omp_out.x[1] += omp_in.x[1])
int main(void) {
  P p = {0}; _Complex double z = 0; signed char low = 0; unsigned top = 0;
#pragma omp target parallel for reduction(both : p) reduction(+ : z) reduction(min : low) reduction(max : top)
  for (int i = 0; i < 4; i++)
    p.tag |= i, p.x[1] += 0.125f, z += 1 - 2.0i, low = -i < low ? -i : low, top = -1;
}";
    let result = |picture: &Value| {
        let cells = picture["cells"].as_object().unwrap().values();
        cells.filter(|cell| cell["place"] == "the original").map(|it| text(&it["value"])).collect()
    };
    let results: Vec<String> = each(&targets_of(source, "")[0]["pictures"]).map(result).collect();
    assert_eq!(results, ["{3, {0, 0.5}}", "4-8i", "-3", "4294967295"]);
}

fn survives_its_program() {
    let ending = |code: &str| PROGRAM.replace("  puts(", &format!("{code} puts("));
    for (source, flags, mishap, pictures) in [
        (PROGRAM.replace("main", "other"), "", "no main", 0),
        (PROGRAM.into(), "--run-seconds=0", "--run-seconds=0", 0),
        (ending("void missing(void); missing();"), "", "does not build", 0),
        (ending("void perror(const char *); perror(\"oh dear\"); return 3;"), "", "oh dear", 1),
        (ending("__builtin_trap();"), "", "The run failed (signal", 1),
    ] {
        let target = &targets_of(&source, flags)[0];
        assert!(text(&target["mishap"]).contains(mishap), "{}", target["mishap"]);
        assert_eq!(each(&target["pictures"]).count(), pictures, "{mishap}");
    }
    let endless = &targets_of(&ending("int pause(void); pause();"), "--run-seconds=1")[0];
    assert!(text(&endless["mishap"]).contains("stopped after 1 s"));
}

fn is_the_same_every_time() {
    let folder = Folder::with(
        "a.c",
        PROGRAM
            .replace("100", "3000")
            .replace("(void) {", "(int n, char **v) { if (n != 2) return 1;"),
    );
    let [one, other] = ["one.html", "other.html"].map(|page| {
        folder.ompcc(&format!("explain a.c -o {page} -- argument")).succeeds().never_says("failed");
        folder.read(page)
    });
    assert!(one == other);
}

/// `tests/page/checks.js` works the page as a reader would, and leaves its verdict in the title.
fn works_in_a_browser() {
    let folder = Folder::with(HOSTILE_NAME, format!("{DIGITS}\n{HOSTILE_LINE}\n"));
    folder.ompcc("explain -o page.html").arg(HOSTILE_NAME).succeeds();
    let checks = std::fs::read_to_string(repository("tests/page/checks.js")).unwrap();
    let expected =
        serde_json::json!([HOSTILE_NAME, HOSTILE_LINE]).to_string().replace('<', "\\x3c");
    let script = format!("<script>{checks}\nverdict(...{expected});</script>");
    folder.write("page.html", folder.text("page.html") + &script);

    let is_root = folder.shell("id -u").succeeds().stdout == "0\n";
    let browser = Run::new(tool("chromium"), folder.root())
        .words("--headless --disable-gpu --no-first-run --user-data-dir=profile --window-size=1400,900")
        .words("--disable-background-networking --disable-component-update --disable-sync --disable-quic")
        .words(if is_root { "--no-sandbox" } else { "" });
    let document = browser.arg("--dump-dom").arg(folder.path("page.html")).succeeds().stdout;
    let title = document.split_once("<title>").and_then(|(_, rest)| rest.split("</title>").next());
    assert_eq!(title, Some("ok"));
}

fn targets_of(source: &str, flags: &str) -> Vec<Value> {
    let folder = Folder::with("a.c", source);
    // However busy the machine is, only a test of the limit should meet it.
    folder.ompcc(&format!("explain a.c -o a.html --run-seconds=200 {flags}")).succeeds();
    let page = folder.text("a.html");
    let data = page.split_once("id=\"data\">").unwrap().1.split_once("</script>").unwrap().0;
    each(&serde_json::from_str::<Value>(data).unwrap()["targets"]).cloned().collect()
}

fn each(array: &Value) -> impl Iterator<Item = &Value> {
    array.as_array().into_iter().flatten()
}

fn text(string: &Value) -> &str {
    string.as_str().unwrap_or_default()
}
