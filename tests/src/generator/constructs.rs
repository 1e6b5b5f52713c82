//! The constructs that start a kernel, teams or threads.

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
                let context = Context { variables, allows_directives: true, ..threads.clone() };
                generator.worksharing(context);
                if generator.one_in(6) {
                    generator.broadcast(&mut threads);
                }
                let settled = given.into_iter().filter(|variable| variable.right == Right::Own);
                threads
                    .variables
                    .extend(settled.map(|variable| Variable { right: Right::Read, ..variable }));
            }
        });
    }
}
