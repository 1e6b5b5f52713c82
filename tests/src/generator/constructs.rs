//! Directives and their clauses.

use super::Generator;
use super::variables::{Context, Right, Variable};

const TARGET_LOOPS: [&str; 9] = [
    "target teams distribute parallel for",
    "target teams distribute parallel for",
    "target teams distribute parallel for simd",
    "target teams distribute",
    "target teams distribute",
    "target teams distribute simd",
    "target teams loop",
    "target parallel for",
    "target simd",
];

const INNER_LOOPS: [&str; 6] =
    ["parallel for", "parallel for", "parallel for", "parallel for simd", "parallel loop", "simd"];

/// The first three are exact in every type.
const OPERATORS: [&str; 10] = ["+", "min", "max", "+", "*", "&", "|", "^", "&&", "||"];

pub fn has(directive: &str, word: &str) -> bool {
    directive.split(' ').any(|it| it == word)
}

impl Generator {
    pub(super) fn target(&mut self, host: &mut Context) {
        let mut clauses =
            vec!["map(to: in[0:64]) map(tofrom: out[0:CELLS], tally[0:8])".to_owned()];
        let mut device = Context { is_on_device: true, ..host.clone() };
        for variable in &mut device.variables {
            if self.one_in(3) {
                variable.right = Right::Read;
                clauses.extend(self.one_in(3).then(|| format!("map(to: {})", variable.item())));
            } else {
                clauses.push(format!("map(tofrom: {})", variable.item()));
            }
        }
        match self.random.u32(..10) {
            0 | 1 => {
                self.directive("target", &clauses);
                self.block("", |generator| {
                    generator.inner_construct(&mut device);
                    generator.statements(&mut device);
                });
            }
            2 | 3 => self.teams(&device, clauses),
            4 => self.parallel("target parallel", &device, clauses),
            _ => {
                let directive = self.pick(&TARGET_LOOPS);
                self.loop_construct(directive, &device, clauses);
            }
        }
    }

    /// A construct that serial code on the device can start.
    pub(super) fn inner_construct(&mut self, context: &mut Context) {
        // `teams` may not hold `simd` directly.
        let choices = if context.allows_atomics { &INNER_LOOPS[..] } else { &INNER_LOOPS[..5] };
        match self.random.u32(..6) {
            0 | 1 => self.parallel("parallel", context, vec![]),
            2 => self.fill_array(context),
            _ => {
                let directive = self.pick(choices);
                self.loop_construct(directive, context, vec![]);
            }
        }
    }

    fn teams(&mut self, outer: &Context, mut clauses: Vec<String>) {
        let mut team = self.share("target teams", outer, &mut clauses);
        self.directive("target teams", &clauses);
        team.allows_atomics = false;
        self.block("", |generator| {
            let is_on_heap = generator.one_in(2);
            generator.line(if is_on_heap {
                "unsigned *scratch = malloc(256);"
            } else {
                "unsigned scratch[64];"
            });
            team.scratch = Some("scratch".into());
            for _ in 0..generator.random.usize(1..3) {
                generator.repeated_code(&mut team);
                // Without `parallel`, an iteration updates the team's own copy.
                let directive = generator.pick(&["distribute", "distribute parallel for"]);
                generator.loop_construct(directive, &team, vec![]);
            }
            if is_on_heap {
                generator.line("free(scratch);");
            }
        });
    }

    /// Code that every team or thread runs alike. Its variables are constant afterwards.
    fn repeated_code(&mut self, context: &mut Context) {
        let readable = context.with_right(|right| right == Right::Read);
        let known = readable.len();
        let mut repeated = Context {
            variables: readable,
            cell: None,
            budget: 40,
            scratch: None,
            ..context.clone()
        };
        self.statements(&mut repeated);
        let declared = repeated.variables.drain(known..);
        context
            .variables
            .extend(declared.map(|variable| Variable { right: Right::Read, ..variable }));
    }

    /// A region whose constructs each get some of the outer variables to change.
    fn parallel(&mut self, directive: &str, outer: &Context, mut clauses: Vec<String>) {
        self.add_shape(directive, outer, &mut clauses);
        self.directive(directive, &clauses);
        let mut unused = outer.with_right(|right| right != Right::Read);
        let variables = outer.with_right(|right| right == Right::Read);
        let mut threads = Context {
            variables,
            allows_directives: false,
            allows_atomics: true,
            scratch: None,
            ..outer.nested()
        };
        self.block("", |generator| {
            for _ in 0..generator.random.usize(1..4) {
                generator.repeated_code(&mut threads);
                let given = unused.split_off(generator.random.usize(..=unused.len()));
                let variables = [&threads.variables[..], &given].concat();
                generator.worksharing(Context {
                    variables,
                    allows_directives: true,
                    ..threads.clone()
                });
                let settled = given.into_iter().filter(|variable| variable.right == Right::Own);
                threads
                    .variables
                    .extend(settled.map(|variable| Variable { right: Right::Read, ..variable }));
            }
        });
    }

    /// Ends with a barrier.
    fn worksharing(&mut self, mut context: Context) {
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

    /// Adds a construct's clauses, and gives the context of the code inside it.
    pub(super) fn share(
        &mut self,
        directive: &str,
        outer: &Context,
        clauses: &mut Vec<String>,
    ) -> Context {
        self.add_shape(directive, outer, clauses);
        let mut inner = outer.nested();
        let can_reduce = directive != "distribute";
        inner.scratch.take_if(|_| directive != "distribute");
        for variable in &mut inner.variables {
            if variable.right == Right::Own {
                variable.right = if can_reduce && !self.one_in(4) {
                    self.start_reduction(directive, variable)
                } else {
                    Right::Read
                };
            } else if variable.right == Right::Read
                && directive.starts_with("parallel for")
                && variable.name.starts_with('v')
                && self.one_in(4)
            {
                clauses.push(format!("firstprivate({})", variable.name));
            }
            if let (Right::Accumulate(operator), true) = (variable.right, can_reduce) {
                clauses.push(format!("reduction({operator}: {})", variable.item()));
            }
        }
        inner
    }

    fn start_reduction(&mut self, directive: &str, variable: &Variable) -> Right {
        let choices = match variable {
            Variable { wraps: false, .. } => &OPERATORS[..3],
            Variable { length: Some(_), .. } => &OPERATORS[..8],
            // All the threads would run the assignment below.
            _ if directive.starts_with("for") => &OPERATORS[..8],
            _ => &OPERATORS[..],
        };
        let operator = self.pick(choices);
        // A reduction over no iterations would still turn the variable into 0 or 1.
        if let ("&&" | "||", name) = (operator, &variable.name) {
            self.line(format!("{name} = {name} % 4 != 0;"));
        }
        Right::Accumulate(operator)
    }

    /// The clauses that say how many teams and threads there are, and who runs which iteration.
    pub(super) fn add_shape(
        &mut self,
        directive: &str,
        context: &Context,
        clauses: &mut Vec<String>,
    ) {
        let varying = format!("1 + {} % 70", self.expression(context));
        // So many make each team a warp.
        let many_teams = if directive == "target teams distribute" { "1100" } else { "3" };
        let condition = format!("parallel: {}", self.condition(context));
        let options: [(&str, &str, u32, &[&str]); 7] = [
            ("teams", "num_teams", 2, &["1", "2", "5", "33", many_teams]),
            ("teams", "thread_limit", 4, &["1", "7", "32", "96"]),
            ("parallel", "num_threads", 3, &["1", "3", "32", "37", "64", "130", &varying]),
            ("parallel", "if", if has(directive, "loop") { u32::MAX } else { 8 }, &[&condition]),
            ("distribute", "dist_schedule", 4, &["static", "static, 1", "static, 19"]),
            (
                "for",
                "schedule",
                3,
                &["static", "static, 1", "static, 5", "dynamic", "dynamic, 3", "guided", "auto"],
            ),
            ("simd", "safelen", 5, &["4"]),
        ];
        for (word, clause, odds, arguments) in options {
            if has(directive, word) && self.one_in(odds) {
                clauses.push(format!("{clause}({})", self.pick(arguments)));
            }
        }
    }
}
