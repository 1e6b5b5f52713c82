//! How the threads of a parallel region share out work. Each way ends with a barrier.

use super::Generator;
use super::clauses::has;
use super::variables::{Cell, Context, Right};

impl Generator {
    pub(super) fn worksharing(&mut self, context: Context) {
        match self.random.u32(..10) {
            0 => self.ordered_loop(context),
            1 | 2 => self.loop_by_thread_number(context),
            _ => self.worksharing_construct(context),
        }
    }

    fn worksharing_construct(&mut self, mut context: Context) {
        let directive =
            self.pick(&["for", "for", "for", "for simd", "single", "master", "sections"]);
        let is_unguarded = directive == "master" || self.one_in(4);
        let clauses =
            Vec::from_iter((is_unguarded && directive != "master").then(|| "nowait".to_owned()));
        if has(directive, "for") {
            self.loop_construct(directive, &context, clauses);
        } else {
            self.directive(directive, &clauses);
            self.block("", |generator| generator.block("", |it| it.statements(&mut context)));
        }
        if is_unguarded {
            self.directive("barrier", &[]);
        }
    }

    /// Each iteration in turn has all the rights of serial code.
    fn ordered_loop(&mut self, context: Context) {
        let (counter, count) = (self.fresh_name("r"), self.pick(&[1, 3, 5]));
        let mut body = Context { allows_directives: false, ..context.nested() };
        body.add_constant(&counter);
        let mut clauses = vec!["ordered".to_owned()];
        self.add_shape("for", &context, &mut clauses);
        self.directive("for", &clauses);
        let head = format!("for (unsigned {counter} = 0; {counter} < {count}; {counter}++)");
        self.block(&head, |generator| {
            generator.directive("ordered", &[]);
            generator.block("", |it| it.statements(&mut body));
        });
    }

    /// As in CUDA, the program deals out the iterations itself.
    fn loop_by_thread_number(&mut self, context: Context) {
        let (counter, count) = (self.fresh_name("k"), context.budget.clamp(2, 40));
        let mut body = Context { budget: context.budget / count, ..context.nested() };
        for variable in &mut body.variables {
            if variable.right == Right::Own {
                variable.right = self.pick(&[Right::Read, Right::AddAtomically]);
            }
        }
        body.variables.retain(|variable| !matches!(variable.right, Right::Accumulate(_)));
        body.add_constant(&counter);
        body.cell = body.cell.map(|cell| Cell {
            first: self.take_cells(cell.count * count),
            index: format!("({} * {count} + {counter})", cell.index),
            count: cell.count * count,
        });
        let head = format!(
            "for (unsigned {counter} = omp_get_thread_num(); {counter} < {count}; {counter} += omp_get_num_threads())"
        );
        self.block(&head, |generator| generator.statements(&mut body));
        self.directive("barrier", &[]);
    }

    /// One thread computes a value that all then have.
    pub(super) fn broadcast(&mut self, threads: &mut Context) {
        let (name, value) = (self.fresh_name("v"), self.expression(threads));
        self.line(format!("unsigned {name};"));
        self.directive("single", &[format!("copyprivate({name})")]);
        self.line(format!("{name} = {value};"));
        threads.add_constant(&name);
    }
}
