//! Loop constructs over canonical loops of every form.

use super::Generator;
use super::clauses::has;
use super::variables::{Cell, Context, Variable};

/// On both sides of the sizes of warps and blocks.
const TRIP_COUNTS: [u32; 13] = [1, 2, 3, 5, 8, 17, 31, 33, 64, 65, 130, 257, 700];

struct Loop {
    header: String,
    /// The number of the iteration, from 0.
    number: String,
    /// The most iterations that it can have.
    count: u32,
    may_be_empty: bool,
}

impl Generator {
    pub(super) fn loop_construct(
        &mut self,
        directive: &str,
        outer: &Context,
        mut clauses: Vec<String>,
    ) {
        let mut body = self.share(directive, outer, &mut clauses);
        let nest = self.nest(&mut body);
        clauses.extend((nest.len() > 1).then(|| format!("collapse({})", nest.len())));
        let is_leaf = has(directive, "simd") || has(directive, "loop");
        (body.allows_directives, body.allows_atomics) = (!is_leaf, !is_leaf);
        let keeps_last =
            directive.starts_with("parallel for") && nest.iter().all(|it| !it.may_be_empty);
        let last = (keeps_last && self.one_in(3)).then(|| self.fresh_name("last"));
        if let Some(last) = &last {
            self.line(format!("unsigned {last} = 0;"));
            clauses.push(format!("lastprivate({last})"));
        }
        self.directive(directive, &clauses);
        let headers: Vec<_> = nest.iter().map(|it| it.header.as_str()).collect();
        self.block(&headers.join(" "), |generator| {
            generator.iteration(&nest, body, last.as_deref())
        });
        if let Some(last) = last {
            self.record_value(outer, &last);
        }
    }

    /// Declares an array that all the threads fill, and that later code reads.
    pub(super) fn fill_array(&mut self, context: &mut Context) {
        let (name, length) = (self.fresh_name("v"), self.pick(&TRIP_COUNTS[..9]));
        self.line(match context.scratch.take() {
            Some(scratch) => format!("unsigned *{name} = {scratch};"),
            None => format!("unsigned {name}[{length}];"),
        });
        let (mut clauses, mut body) = (vec![], context.clone());
        self.add_shape("parallel for", context, &mut clauses);
        self.directive("parallel for", &clauses);
        body.add_constant("e");
        let value = self.expression(&body);
        self.line(format!("for (int e = 0; e < {length}; e++) {name}[e] = {value};"));
        context.variables.push(Variable::own_unsigned(name, Some(length)));
    }

    fn iteration(&mut self, nest: &[Loop], mut body: Context, last: Option<&str>) {
        for it in nest {
            let name = self.fresh_name("k");
            self.line(format!("unsigned {name} = {};", it.number));
            body.add_constant(&name);
            if let Some(cell) = &mut body.cell {
                cell.index = format!("({} * {} + {name})", cell.index, it.count);
                cell.count *= it.count;
            }
        }
        body.cell = body.cell.map(|cell| Cell { first: self.take_cells(cell.count), ..cell });
        if let Some(last) = last {
            let value = self.expression(&body);
            self.line(format!("{last} = {value};"));
        }
        if self.one_in(6) {
            let condition = self.condition(&body);
            self.line(format!("if (!({condition})) continue;"));
        }
        self.statements(&mut body);
    }

    fn nest(&mut self, body: &mut Context) -> Vec<Loop> {
        let depth = self.pick(&[1, 1, 1, 1, 2, 2, 3]);
        (0..depth).map(|_| self.canonical_loop(body)).collect()
    }

    fn canonical_loop(&mut self, body: &mut Context) -> Loop {
        let affordable = TRIP_COUNTS.iter().filter(|count| **count <= body.budget).count().max(2);
        let count = self.pick(&TRIP_COUNTS[..affordable]);
        body.budget /= count;
        let may_be_empty = self.one_in(3);
        let trips = if may_be_empty {
            // gcc rejects a loop that it can see to be empty.
            format!("(int)(({} + in[3]) % {})", self.expression(body), count + 1)
        } else {
            count.to_string()
        };
        let (i, ty) = (
            self.fresh_name("i"),
            self.pick(&["int", "int", "int", "unsigned", "long", "unsigned long", "short"]),
        );
        let (low, step) = (self.pick(&[3, 4, 50]), self.pick(&[1, 1, 2, 3]));
        let high = format!("{low} + {step} * {trips}");
        let (rest, number) = match self.random.u32(..6) {
            0 => (format!("{low}; {i} < {high}; {i} += {step}"), format!("({i} - {low}) / {step}")),
            1 => (
                format!("{low}; {i} <= {high} - 1; {i} = {i} + {step}"),
                format!("({i} - {low}) / {step}"),
            ),
            2 => (
                format!("{high}; {i} > {low}; {i} -= {step}"),
                format!("({i} - {low}) / {step} - 1"),
            ),
            3 => (format!("{trips}; {i} != 0; --{i}"), format!("{i} - 1")),
            _ => (format!("0; {i} < {trips}; {i}++"), i.clone()),
        };
        Loop { header: format!("for ({ty} {i} = {rest})"), number, count, may_be_empty }
    }
}
