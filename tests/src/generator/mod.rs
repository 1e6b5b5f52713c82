//! Makes a valid OpenMP program from a seed: random nestings, clauses, reductions and maps.
//!
//! A program has no race and does exact arithmetic, so its result cannot depend on how its work is
//! shared out. It holds each region twice, with its directives and without them, and prints `ok`
//! if the two agree.

mod clauses;
mod constructs;
mod loops;
mod statements;
mod sweeps;
mod variables;
mod worksharing;

use variables::Context;

const REGIONS: usize = 6;

const PRELUDE: &str = r#"#include <omp.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static void stir(unsigned *into, unsigned value) { *into = *into * 31 + value; }

static void fold(unsigned *into, unsigned value) { *into = *into >> 3 ^ value; }

static unsigned clamp(unsigned value, const unsigned *limit) {
  if (value % 16 > *limit % 16)
    return *limit % 16;
  return value % 16;
}

#pragma omp declare reduction(blend : unsigned : omp_out += omp_in + 2 * omp_out * omp_in)

static unsigned digest(const void *object, size_t size) {
  unsigned result = 0;
  while (size--)
    stir(&result, ((const unsigned char *)object)[size]);
  return result;
}
"#;

const CHECKER: &str = r#"
typedef void region(const unsigned *in, unsigned *out, unsigned *tally);

static int differ(int number, region *serial, region *offloaded) {
  static unsigned in[64], results[2][8 + CELLS];
  for (unsigned i = 0; i < 64; i++)
    in[i] = (i + 1) * 2654435761u >> 7;
  memset(results, 0, sizeof results);
  serial(in, results[0] + 8, results[0]);
  offloaded(in, results[1] + 8, results[1]);
  for (int i = 0; i < 8 + CELLS; i++)
    if (results[0][i] != results[1][i])
      return printf("region %d, cell %d: %u, not %u\n", number, i - 8, results[1][i], results[0][i]);
  return 0;
}
"#;

/// The text of a program that checks itself.
pub fn program(seed: u64) -> String {
    let mut generator = Generator::new(seed);
    let (mut cells, mut checks) = (0, String::new());
    for number in 0..REGIONS {
        generator.cells = 0;
        generator.region(number);
        cells = cells.max(generator.cells);
        checks += &format!("  failed |= differ({number}, serial_{number}, offloaded_{number});\n");
    }
    let offloaded = generator.functions.replace('@', "offloaded");
    let serial = generator.functions.replace('@', "serial");
    let serial: Vec<_> = serial.lines().filter(|line| !line.starts_with("#pragma")).collect();
    format!(
        "// Seed {seed}.\n{PRELUDE}\nenum {{ CELLS = {cells} }};\n{offloaded}{}\n{CHECKER}\n\
         int main(void) {{\n  int failed = 0;\n{checks}  \
         if (!failed)\n    puts(\"ok\");\n  return failed != 0;\n}}\n",
        serial.join("\n")
    )
}

struct Generator {
    random: fastrand::Rng,
    /// The finished functions, in which `@` stands for the version.
    functions: String,
    /// The function being written.
    text: String,
    indent: usize,
    names: u32,
    /// How many elements of `out` the region has given out.
    cells: u32,
}

impl Generator {
    fn new(seed: u64) -> Generator {
        let random = fastrand::Rng::with_seed(seed);
        Generator {
            random,
            functions: String::new(),
            text: String::new(),
            indent: 0,
            names: 0,
            cells: 0,
        }
    }

    fn region(&mut self, number: usize) {
        let parameters = "const unsigned *in, unsigned *out, unsigned *tally";
        self.function(&format!("@_{number}({parameters})"), |generator| {
            if number.is_multiple_of(2) {
                generator.nested_region()
            } else {
                generator.sweep_region()
            }
        });
    }

    fn nested_region(&mut self) {
        let mut host = Context::of_host(self.take_cells(1));
        for _ in 0..self.random.usize(2..6) {
            self.declare(&mut host);
        }
        self.target(&mut host);
        self.record_owned(&host);
    }

    /// Adds a function ahead of the one being written.
    fn function(&mut self, declarator: &str, body: impl FnOnce(&mut Generator)) {
        let outer = (std::mem::take(&mut self.text), std::mem::take(&mut self.indent));
        self.block(&format!("\nstatic void {declarator}"), body);
        self.functions += &self.text;
        (self.text, self.indent) = outer;
    }

    fn block(&mut self, head: &str, body: impl FnOnce(&mut Generator)) {
        self.line(format!("{head} {{").trim_start_matches(' '));
        self.indent += 2;
        body(self);
        self.indent -= 2;
        self.line("}");
    }

    fn line(&mut self, line: impl AsRef<str>) {
        self.text += &format!("{:1$}{2}\n", "", self.indent, line.as_ref());
    }

    fn directive(&mut self, words: &str, clauses: &[String]) {
        self.text += format!("#pragma omp {words} {}", clauses.join(" ")).trim_end();
        self.text += "\n";
    }

    fn fresh_name(&mut self, prefix: &str) -> String {
        self.names += 1;
        format!("{prefix}{}", self.names)
    }

    /// The index of the first of `count` unused elements of `out`.
    fn take_cells(&mut self, count: u32) -> u32 {
        self.cells += count;
        self.cells - count
    }

    fn pick<T: Clone>(&mut self, choices: &[T]) -> T {
        choices[self.random.usize(..choices.len())].clone()
    }

    fn one_in(&mut self, odds: u32) -> bool {
        self.random.u32(..odds) == 0
    }
}
