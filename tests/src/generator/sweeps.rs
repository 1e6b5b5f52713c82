//! Regions that sweep over arrays, as the loop optimisations like them: long loops over elements of
//! every size, through pointers that are misaligned or the same.
//!
//! An iteration changes only element `e` of each array, which no other iteration reads.

use super::Generator;
use super::clauses::has;

const ELEMENTS: [&str; 9] = [
    "unsigned char",
    "signed char",
    "unsigned char",
    "unsigned short",
    "unsigned",
    "unsigned",
    "unsigned long",
    "float",
    "double",
];
const COUNTERS: [&str; 6] = ["int", "int", "int", "unsigned", "long", "unsigned long"];
const STARTS: [u32; 8] = [0, 0, 0, 1, 2, 3, 4, 13];
const BINS: [u32; 3] = [3, 17, 300];

const FLAT_LOOPS: [&str; 8] = [
    "teams distribute parallel for",
    "teams distribute parallel for",
    "teams distribute parallel for",
    "teams distribute parallel for simd",
    "teams distribute",
    "teams loop",
    "parallel for",
    "simd",
];

#[derive(Clone)]
struct Pointer {
    name: String,
    ty: &'static str,
    /// How many of the array's elements each iteration has.
    width: u32,
}

struct Sweep {
    /// These may be equal, but overlap in no other way.
    outputs: Vec<Pointer>,
    /// These may overlap each other in any way.
    inputs: Vec<Pointer>,
    bins: u32,
    /// The number of the iteration's element.
    element: String,
}

impl Generator {
    pub(super) fn sweep_region(&mut self) {
        let (rows, columns) = self.pick(&[
            (1, 4100),
            (1, 2500),
            (1, 700),
            (3, 1030),
            (9, 257),
            (20, 100),
            (70, 37),
            (1100, 5),
        ]);
        self.line(format!(
            "int rows = {rows} + in[0] * 0, columns = {columns} - in[1] % 3, key = in[2] % 5;"
        ));
        let mut arrays = vec![];
        let [outputs, inputs] =
            [true, false].map(|is_output| self.pointers(is_output, rows * columns, &mut arrays));
        let mut sweep = Sweep { outputs, inputs, bins: self.pick(&BINS), element: String::new() };
        let [sum, bin] =
            [&["unsigned", "unsigned long"][..], &ELEMENTS[2..]].map(|types| self.pick(types));
        self.line(format!("{sum} sum = 5, count = 0;\n  {bin} bins[{}] = {{1}};", sweep.bins));
        let maps = format!("map(sum, count, bins, {})", arrays.join(", "));
        match (rows, self.one_in(3)) {
            (1, _) => self.flat_sweep(&mut sweep, maps),
            (_, true) => self.collapsed_sweep(&mut sweep, maps),
            (_, false) => self.row_sweep(&mut sweep, maps),
        }
        for name in arrays.iter().map(String::as_str).chain(["bins", "sum", "count"]) {
            let cell = self.take_cells(1);
            self.line(format!("out[{cell}] = digest(&{name}, sizeof {name});"));
        }
    }

    fn pointers(
        &mut self,
        is_output: bool,
        elements: u32,
        arrays: &mut Vec<String>,
    ) -> Vec<Pointer> {
        let mut pointers: Vec<Pointer> = vec![];
        let common_start = self.pick(&STARTS);
        for _ in 0..self.random.usize(usize::from(!is_output)..3) {
            let name = self.fresh_name("p");
            let (pointer, address) = match pointers.last().filter(|_| self.one_in(3)) {
                Some(other) if is_output => (other.clone(), other.name.clone()),
                Some(other) => (other.clone(), format!("{} + {}", other.name, self.pick(&STARTS))),
                None => {
                    let (ty, width) = (self.pick(&ELEMENTS), self.pick(&[1, 1, 1, 1, 1, 2, 3]));
                    let start = if self.one_in(4) { self.pick(&STARTS) } else { common_start };
                    let array = self.filled_array(ty, elements * width + 64);
                    arrays.push(array.clone());
                    (Pointer { name: String::new(), ty, width }, format!("{array} + {start}"))
                }
            };
            self.line(format!("{} *{name} = {address};", pointer.ty));
            pointers.push(Pointer { name, ..pointer });
        }
        pointers
    }

    fn filled_array(&mut self, ty: &str, length: u32) -> String {
        let (name, factor) = (self.fresh_name("a"), self.random.u32(1..1000));
        self.line(format!("static {ty} {name}[{length}];"));
        self.line(format!("for (int e = 0; e < {length}; e++) {name}[e] = (signed char)(in[e % 61] * {factor} + e) % (e % 3 ? 5 : 128){};", if is_real(ty) { " & 7" } else { "" }));
        name
    }

    fn flat_sweep(&mut self, sweep: &mut Sweep, maps: String) {
        let directive = format!("target {}", self.pick(&FLAT_LOOPS));
        let (header, index) = self.sweep_loop("i", "columns");
        sweep.element = index;
        self.sweep_construct(&directive, vec![maps], &header, sweep);
    }

    fn collapsed_sweep(&mut self, sweep: &mut Sweep, maps: String) {
        let directive = format!("target {}", self.pick(&FLAT_LOOPS));
        let [(outer, row), (inner, column)] =
            [self.sweep_loop("r", "rows"), self.sweep_loop("c", "columns")];
        sweep.element = format!("({row} * columns + {column})");
        self.sweep_construct(
            &directive,
            vec![maps, "collapse(2)".into()],
            &format!("{outer} {inner}"),
            sweep,
        );
    }

    fn row_sweep(&mut self, sweep: &mut Sweep, maps: String) {
        let [(outer, row), (inner, column)] =
            [self.sweep_loop("r", "rows"), self.sweep_loop("c", "columns")];
        sweep.element = format!("({row} * columns + {column})");
        let reduces_bins = self.one_in(2);
        let mut clauses = vec![maps, self.reductions(sweep, reduces_bins)];
        clauses.extend(self.one_in(2).then(|| format!("num_teams({})", self.pick(&[2, 7, 1100]))));
        self.directive("target teams distribute", &clauses);
        self.block(&outer, |generator| {
            for _ in 0..generator.random.usize(1..3) {
                let directive = generator.pick(&["parallel for", "parallel for simd", "simd"]);
                let clauses = [generator.reductions(sweep, reduces_bins)];
                generator.directive(directive, &clauses);
                generator.block(&inner, |generator| generator.sweep_body(sweep, reduces_bins));
                generator.touch_row(sweep, &row);
            }
        });
    }

    /// Serial code that must wait for the threads' stores, and come before their next loads.
    fn touch_row(&mut self, sweep: &Sweep, row: &str) {
        if let Some(Pointer { name, width, .. }) = sweep.outputs.first().filter(|_| self.one_in(2))
        {
            let [first, last] = [format!("{row} * columns"), format!("({row} + 1) * columns - 1")];
            self.line(format!("{name}[({first}) * {width}] = {name}[({last}) * {width}];"));
        }
    }

    fn sweep_construct(
        &mut self,
        directive: &str,
        mut clauses: Vec<String>,
        header: &str,
        sweep: &Sweep,
    ) {
        let reduces_bins = self.one_in(3);
        clauses.push(self.reductions(sweep, reduces_bins));
        // With few threads, each has enough iterations for batches and tiles.
        for (word, clause, omitted, arguments) in [
            ("teams", "num_teams", 4, [1, 2, 5]),
            ("teams", "thread_limit", 2, [32, 40, 64]),
            ("parallel", "num_threads", 2, [32, 50, 64]),
        ] {
            if has(directive, word) && !self.one_in(omitted) {
                clauses.push(format!("{clause}({})", self.pick(&arguments)));
            }
        }
        self.directive(directive, &clauses);
        self.block(header, |generator| generator.sweep_body(sweep, reduces_bins));
    }

    fn reductions(&mut self, sweep: &Sweep, reduces_bins: bool) -> String {
        let bins = self.pick(&[", bins".into(), format!(", bins[0:{} + key * 0]", sweep.bins)]);
        format!("reduction(+: sum, count{})", if reduces_bins { &bins } else { "" })
    }

    /// The header of a loop, and its iteration's number.
    fn sweep_loop(&mut self, name: &str, count: &str) -> (String, String) {
        let (rest, number) = match self.random.u32(..8) {
            0 => (format!("5; {name} < {count} + 5; {name}++"), format!("({name} - 5)")),
            1 => (format!("{count}; {name} > 0; {name}--"), format!("({name} - 1)")),
            2 => (format!("0; {name} < 2 * {count}; {name} += 2"), format!("({name} / 2)")),
            _ => (format!("0; {name} < {count}; {name}++"), name.into()),
        };
        (format!("for ({} {name} = {rest})", self.pick(&COUNTERS)), number)
    }

    fn sweep_body(&mut self, sweep: &Sweep, reduces_bins: bool) {
        for _ in 0..self.random.usize(1..4) {
            let [a, b] = [(); 2].map(|()| self.sweep_operand(sweep));
            match self.random.u32(..10) {
                0 => self.line(format!("sum += {a};")),
                1 => self.line(format!("sum += {a} * {b};")),
                2 => self.line(format!("count += {a} == key;")),
                3 => self.line(format!("if ({a} != key - 2) count++;")),
                4 if self.one_in(3) => self.line(format!("if ({a} % 7 == 0) continue;")),
                5 => self.sum_through_locals([a, b]),
                _ => self.sweep_store(sweep),
            }
        }
        if reduces_bins {
            let [a, b] = [(); 2].map(|()| self.sweep_operand(sweep));
            self.line(format!("bins[(unsigned){a} % {}] += {b} & 3;", sweep.bins));
        }
    }

    /// Values that pass through a small array, a branch and a call.
    fn sum_through_locals(&mut self, [a, b]: [String; 2]) {
        let pair = self.fresh_name("pair");
        self.line(format!("unsigned {pair}[2] = {{{a}, {b}}};"));
        let index = self.pick(&["0", "1", "key & 1"]);
        self.line(format!("if ({pair}[0] > {pair}[1]) {pair}[{index}] += 3;"));
        self.line(format!("sum += clamp({pair}[0], &{pair}[1]);"));
    }

    fn sweep_store(&mut self, sweep: &Sweep) {
        let Some(pointer) = self.random.choice(&sweep.outputs) else { return };
        let condition = if self.one_in(6) {
            format!("if ({} & 1) ", self.sweep_operand(sweep))
        } else {
            String::new()
        };
        for part in 0..pointer.width - u32::from(self.one_in(12)) {
            let [a, b] = [(); 2].map(|()| self.sweep_operand(sweep));
            let (operator, limit) =
                (self.pick(&["=", "=", "+="]), if is_real(pointer.ty) { " & 7" } else { "" });
            self.line(format!(
                "{condition}{} {operator} ((unsigned){a} * 3 + {b}){limit};",
                pointer.part(&sweep.element, part)
            ));
        }
    }

    /// An integer.
    fn sweep_operand(&mut self, sweep: &Sweep) -> String {
        let (element, input) = (&sweep.element, self.pick(&sweep.inputs));
        let (pointer, element) = match self.random.u32(..16) {
            0 => return format!("(unsigned){element}"),
            1 => (input, format!("({element} + 1)")),
            2 => (input, format!("(unsigned){element} * 7 % columns")),
            3 => (input, "key".into()),
            9 => {
                let index = self.sweep_operand(sweep);
                (input, format!("(unsigned){index} % columns"))
            }
            4..9 if !sweep.outputs.is_empty() => (self.pick(&sweep.outputs), element.clone()),
            _ => (input, element.clone()),
        };
        let place = pointer.part(&element, self.random.u32(..pointer.width));
        // The product of two promoted shorts could overflow.
        if is_real(pointer.ty) || pointer.ty == "unsigned short" {
            format!("(unsigned){place}")
        } else {
            place
        }
    }
}

impl Pointer {
    fn part(&self, element: &str, part: u32) -> String {
        match self.width {
            1 => format!("{}[{element}]", self.name),
            width => format!("{}[{element} * {width} + {part}]", self.name),
        }
    }
}

fn is_real(ty: &str) -> bool {
    matches!(ty, "float" | "double")
}
