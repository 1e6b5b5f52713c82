//! Code that one thread runs from top to bottom.

use super::Generator;
use super::variables::{Context, Right, Variable};

impl Generator {
    /// A few statements. What they declare stays in `context`.
    pub(super) fn statements(&mut self, context: &mut Context) {
        for _ in 0..self.random.usize(1..4) {
            self.statement(context);
        }
        for variable in context.with_right(|right| matches!(right, Right::Accumulate(_))) {
            self.accumulate(&variable, context);
        }
        for variable in
            context.with_right(|it| it == Right::AddAtomically && context.allows_atomics)
        {
            let (place, value) = (self.element(&variable, context), self.expression(context));
            self.directive("atomic", &[]);
            self.line(format!("{place} += {};", variable.fit(&value)));
        }
        self.record(context);
    }

    fn statement(&mut self, context: &mut Context) {
        let can_nest = context.depth > 0;
        match self.random.u32(..15) {
            0 | 1 => self.assign(context),
            2 => self.record(context),
            3 if context.allows_atomics && context.cell.is_some() => self.tally(context),
            4 if can_nest => self.branch(context),
            5 if can_nest => self.serial_loop(context),
            6 if can_nest && context.allows_directives => self.call(context),
            7..11 if can_nest && context.allows_directives => {
                self.declare(context);
                self.inner_construct(context);
                self.record_owned(context);
            }
            11 if can_nest => self.jumps(context),
            _ => self.declare(context),
        }
    }

    fn assign(&mut self, context: &Context) {
        let Some(variable) = self.random.choice(context.with_right(|right| right == Right::Own))
        else {
            return;
        };
        let (place, value) = (self.element(&variable, context), self.expression(context));
        if variable.ty == "unsigned" {
            let by_pointer = format!("({} ? stir : fold)", self.condition(context));
            let function = if self.one_in(8) { &by_pointer } else { "stir" };
            self.line(format!("{function}(&{place}, {value});"));
        } else {
            self.line(format!("{place} = {};", variable.fit(&value)));
        }
    }

    fn accumulate(&mut self, variable: &Variable, context: &Context) {
        let Right::Accumulate(operator) = variable.right else { return };
        let (place, value) = (self.element(variable, context), self.expression(context));
        let fitted = variable.fit(&value);
        self.line(match operator {
            "min" => format!("{place} = {fitted} < {place} ? {fitted} : {place};"),
            "max" => format!("if ({fitted} > {place}) {place} = {fitted};"),
            "&&" => format!("{place} = {place} && {value} % 512;"),
            "||" => format!("{place} = {place} || {value} % 512 == 1;"),
            "blend" => format!("{place} += {value} + 2 * {place} * {value};"),
            "*" => format!("{place} *= {value} | 1;"),
            _ => format!("{place} {operator}= {fitted};"),
        });
    }

    fn record(&mut self, context: &Context) {
        let value = self.expression(context);
        self.record_value(context, &value);
    }

    /// Makes the result depend on all of every variable that the code owns.
    pub(super) fn record_owned(&mut self, context: &Context) {
        for Variable { name, length, .. } in context.with_right(|right| right == Right::Own) {
            match length {
                Some(length) => {
                    self.block(&format!("for (int e = 0; e < {length}; e++)"), |generator| {
                        generator.record_value(context, &format!("(unsigned){name}[e]"));
                    })
                }
                None => self.record_value(context, &format!("(unsigned){name}")),
            }
        }
    }

    pub(super) fn record_value(&mut self, context: &Context, value: &str) {
        let Some(cell) = &context.cell else { return };
        let place = format!("out[{} + {}]", cell.first, cell.index);
        self.line(format!("{place} = {place} * 33 + {value};"));
    }

    /// Sums that nothing reads on the device, so their order cannot matter.
    fn tally(&mut self, context: &Context) {
        let (index, value) = (self.expression(context), self.expression(context));
        // A critical section keeps out only the threads of one team.
        if context.cell.as_ref().is_some_and(|cell| cell.count < 100) && self.one_in(3) {
            self.directive("critical", &[]);
        }
        self.block("", |generator| {
            generator.directive("atomic", &[]);
            generator.line(format!("tally[{index} % 8] += {value};"));
        });
    }

    fn branch(&mut self, context: &Context) {
        let head = format!("if ({})", self.condition(context));
        self.block(&head, |generator| generator.statements(&mut context.nested()));
        if self.one_in(2) {
            self.block("else", |generator| generator.statements(&mut context.nested()));
        }
    }

    /// A `switch` that falls through, and a `goto` out of it.
    fn jumps(&mut self, context: &Context) {
        let (label, selector) = (self.fresh_name("after"), self.expression(context));
        self.block(&format!("switch ({selector} % 4)"), |generator| {
            generator.block("case 0:", |it| it.statements(&mut context.nested()));
            let condition = generator.condition(context);
            generator.line(format!("case 1: if ({condition}) goto {label};"));
            generator.block("case 2:", |it| it.statements(&mut context.nested()));
        });
        self.record(context);
        self.line(format!("{label}:;"));
    }

    fn serial_loop(&mut self, context: &Context) {
        let (counter, count) = (self.fresh_name("r"), self.expression(context));
        let mut body = Context { budget: context.budget / 2, ..context.nested() };
        body.add_constant(&counter);
        let head =
            format!("for (unsigned {counter} = 1 + {count} % 2; {counter} > 0; {counter}--)");
        self.block(&head, |generator| generator.statements(&mut body));
    }

    /// Calls a new function that holds a construct, and gives it the address of a new variable.
    fn call(&mut self, context: &mut Context) {
        let (function, result) = (self.fresh_name("@_helper"), self.fresh_name("v"));
        let mut inside =
            Context { variables: vec![], cell: None, scratch: None, ..context.nested() };
        let attribute = self.pick(&["", "__attribute__((noinline)) "]);
        self.function(
            &format!("{attribute}{function}(const unsigned *in, unsigned *result)"),
            |generator| {
                generator.line("unsigned own = *result;");
                inside.add_constant("*result");
                inside.variables.push(Variable::own_unsigned("own".into(), None));
                generator.inner_construct(&mut inside);
                generator.line("*result += own;");
            },
        );
        let value = self.expression(context);
        self.line(format!("unsigned {result} = {value};"));
        self.line(format!("{function}(in, &{result});"));
        context.add_constant(&result);
    }
}
