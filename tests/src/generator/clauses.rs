//! The clauses of a construct: who may do what to each variable, and the shape of its teams.

use super::Generator;
use super::variables::{Context, Right, Variable};

/// The first three are exact in every type.
const OPERATORS: [&str; 10] = ["+", "min", "max", "+", "*", "&", "|", "^", "&&", "||"];

pub fn has(directive: &str, word: &str) -> bool {
    directive.split(' ').any(|it| it == word)
}

impl Generator {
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
                variable.right = match self.random.u32(..6) {
                    0 if can_reduce => Right::AddAtomically,
                    2.. if can_reduce && !variable.is_member() => {
                        self.start_reduction(directive, variable)
                    }
                    _ => Right::Read,
                };
            } else if variable.right == Right::Read
                && directive.starts_with("parallel for")
                && variable.name.starts_with('v')
                && self.one_in(4)
            {
                clauses.push(format!("firstprivate({})", variable.name));
            }
            if let (Right::Accumulate(operator), true) = (variable.right, can_reduce) {
                let length_end = self.pick(&["]", "]", "]", " + in[0] * 0]"]);
                let item = variable.item().replace(']', length_end);
                clauses.push(format!("reduction({operator}: {item})"));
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
        let is_users = variable.ty == "unsigned" && self.one_in(6);
        let operator = if is_users { "blend" } else { self.pick(choices) };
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
