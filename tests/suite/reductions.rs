//! A seeded property test: random reductions give what a serial loop gives, and the same bits
//! however the simulator interleaves them.

use fastrand::Rng;
use libtest_mimic::Trial;
use ompcc_tests::{Folder, seeds, test};

const CASES_IN_A_PROGRAM: usize = 10;

/// Each build's flags, with its number of records.
const BUILDS: [(&str, u32); 6] = [
    ("-O2 --offload-arch=sm_90", 1024),
    ("-O2 --offload-arch=sm_90", 5),
    ("-O0 --offload-arch=sm_75", 3),
    ("-O2 --offload-arch=gfx942", 70),
    ("-O2 --offload-arch=gfx1100 --exec-mode=generic", 4),
    ("-O0 --offload-arch=gfx942", 2),
];

const INTEGERS: [&str; 8] = [
    "signed char",
    "unsigned char",
    "short",
    "unsigned short",
    "int",
    "unsigned",
    "long",
    "unsigned long",
];
const REALS: [&str; 2] = ["float", "double"];
const COMPLEX: [&str; 2] = ["float _Complex", "double _Complex"];

/// A name, an update of `x` by `v`, and a value for iteration `i`. Values are chosen so that
/// every order of combining is exact, and so that one lost iteration shows.
const OPERATORS: [(&str, &str, &str); 9] = [
    ("+", "x += v", "(int)(mix(i) % 7) - 2"),
    ("*", "x *= v", "i == n / 2 ? 3 : mix(i) % 2 ? -1 : 1"),
    ("max", "x = v > x ? v : x", "i == n - 1 ? 101 : mix(i) % 100"),
    ("min", "x = v < x ? v : x", "i == n / 3 ? 1 : 2 + mix(i) % 100"),
    ("&&", "x = x && v", "i != n - 1 || n % 2"),
    ("||", "x = x || v", "i == n - 1 && n % 2"),
    ("&", "x &= v", "i == n / 2 || i == n - 1 ? ~(1 << i % 7) : -1"),
    ("|", "x |= v", "i == n / 2 || i == n - 1 ? 1 << i % 7 : 0"),
    ("^", "x ^= v", "mix(i)"),
];

const SCHEDULES: [&str; 6] =
    ["", "", "schedule(static)", "schedule(static, 3)", "schedule(dynamic, 5)", "schedule(guided)"];

/// `TEAMS`, `THREADS` and `REDUCE` stand for clauses, and `BODY` for one iteration.
const NESTINGS: [&str; 7] = [
    "omp(target teams distribute parallel for TEAMS THREADS REDUCE SCHEDULE)\n for (long i = 0; i < n; i++) BODY",
    "omp(target teams distribute parallel for simd TEAMS THREADS REDUCE)\n for (long i = 0; i < n; i++) BODY",
    "omp(target teams distribute TEAMS REDUCE)\n for (long i = 0; i < n; i++) BODY",
    "omp(target teams loop TEAMS REDUCE)\n for (long i = 0; i < n; i++) BODY",
    "omp(target parallel for THREADS REDUCE SCHEDULE)\n for (long i = 0; i < n; i++) BODY",
    "omp(target parallel THREADS map(tofrom : x, real))\n omp(for REDUCE SCHEDULE)\n for (long i = 0; i < n; i++) BODY",
    "omp(target teams distribute TEAMS REDUCE)\n for (long row = 0; row < n; row += 150)\n \
     omp(parallel for THREADS REDUCE SCHEDULE)\n for (long i = row; i < (row + 150 < n ? row + 150 : n); i++) BODY",
];

const PRELUDE: &str = r#"#include <stdio.h>
#define pragma(...) _Pragma(#__VA_ARGS__)
#define omp(...) pragma(omp __VA_ARGS__)
static unsigned long mix(unsigned long i) { return ((i + 1) * 0x9E3779B97F4A7C15ul) >> 29; }
static int failures;
"#;

pub fn tests() -> Vec<Trial> {
    let trial = |((flags, records), seed)| {
        test(format!("reductions/seed {seed} {flags}"), move || check(seed, flags, records))
    };
    BUILDS.into_iter().cycle().zip(seeds(BUILDS.len() as u64)).map(trial).collect()
}

fn check(seed: u64, flags: &str, records: u32) {
    let source = program(&mut Rng::with_seed(seed), records);
    let folder = Folder::with("reductions.c", &source);
    folder
        .ompcc(&format!("reductions.c {flags} -fopenmp-cuda-teams-reduction-recs-num={records}"))
        .succeeds();
    let output = |order| folder.simulate("a.out").env("OMPCC_SIM_SEED", order).prints_ok().stdout;
    assert_eq!(output("1"), output("2"), "floating-point results depend on the order of execution");
}

fn program(random: &mut Rng, records: u32) -> String {
    let first_nesting = random.usize(..NESTINGS.len());
    let case = |index| {
        function(index, NESTINGS[(first_nesting + index) % NESTINGS.len()], random, records)
    };
    let functions: String = (0..CASES_IN_A_PROGRAM).map(case).collect();
    let calls: String =
        (0..CASES_IN_A_PROGRAM).map(|index| format!("  try_{index}();\n")).collect();
    format!("{PRELUDE}{functions}int main(void) {{\n{calls}  if (!failures) puts(\"ok\");\n}}\n")
}

/// One construct, launched in several shapes. Beside the exact `x`, it sums a `real` that rounds.
fn function(index: usize, nesting: &str, random: &mut Rng, records: u32) -> String {
    let operation @ (operator, ..) = random.choice(OPERATORS).unwrap();
    let ty = random.choice(types_for(operator)).unwrap();
    let real = random.choice(REALS).unwrap();
    let schedule = random.choice(SCHEDULES).unwrap();
    let is_repeatable = !nesting.contains("SCHEDULE")
        || !schedule.contains("dynamic") && !schedule.contains("guided");
    let (start, body) = (start_for(operator), iteration(operation, ty, real));
    let construct = nesting
        .replace("TEAMS", "num_teams(teams)")
        .replace("THREADS", "num_threads(threads)")
        .replace("REDUCE", &format!("reduction({operator} : x) reduction(+ : real)"))
        .replace("SCHEDULE", schedule);
    let shapes: String = (0..4)
        .map(|shape| format!("  case_{index}({});\n", launch_shape(random, records, shape)))
        .collect();
    format!(
        "static void case_{index}(long n, int teams, int threads) {{
  {ty} x = {start};
  {real} real = 0;
  for (long i = 0; i < n; i++) {body}
  {ty} wanted = x;
  {real} wanted_real = real;
  x = {start}, real = 0;
  {}
  if (x != wanted || !(real >= wanted_real * 0.999 && real <= wanted_real * 1.001))
    failures++, printf(\"wrong: %s on {ty}, n=%ld teams=%d threads=%d\\n\", {construct:?}, n, teams, threads);
  if ({}) printf(\"%a\\n\", real);
}}
static void try_{index}(void) {{\n{shapes}}}\n",
        construct.replace("BODY", &body),
        i32::from(is_repeatable),
    )
}

fn start_for(operator: &str) -> u32 {
    match operator {
        "||" | "|" => 0,
        "&" | "min" => 127,
        _ => 1,
    }
}

fn iteration((operator, update, value): (&str, &str, &str), ty: &str, real: &str) -> String {
    let imaginary = if COMPLEX.contains(&ty) && operator == "+" {
        " + __builtin_complex(0.0, (double)(i % 3))"
    } else {
        ""
    };
    format!("{{ {ty} v = ({value}){imaginary}; {update}; real += 1 / ({real})(i + 3); }}")
}

fn types_for(operator: &str) -> Vec<&'static str> {
    match operator {
        "+" | "*" => [&INTEGERS[..], &REALS, &REALS, &COMPLEX, &COMPLEX].concat(),
        "max" | "min" => [&INTEGERS[..], &REALS, &REALS].concat(),
        "&&" | "||" => [&INTEGERS[..], &REALS, &["_Bool"]].concat(),
        _ => INTEGERS.to_vec(),
    }
}

/// Iterations, teams and threads: an empty loop, teams around the record count, and any block size.
fn launch_shape(random: &mut Rng, records: u32, shape: u32) -> String {
    let near_warp = random.choice([1, 2, 31, 32, 33, 63, 64, 65]).unwrap();
    let (iterations, teams, threads) = match shape {
        0 => (0, random.u32(1..4), near_warp),
        1 => (random.u32(1..3000), records + random.u32(0..3) - 1, near_warp),
        2 => {
            (random.u32(1..3000), records + random.u32(1..=records.min(40) * 2), random.u32(1..=40))
        }
        _ => {
            let any_size = random.u32(1..=1024);
            (
                random.u32(1..3000),
                random.u32(1..4),
                random.choice([any_size, any_size, 1024]).unwrap(),
            )
        }
    };
    format!("{iterations}, {teams}, {threads}")
}
