//! What the code at one point may do to each variable without racing, and expressions over them.

use super::Generator;

/// Each with whether it wraps. The others are given only small whole numbers.
const TYPES: [(&str, bool); 8] = [
    ("unsigned", true),
    ("unsigned", true),
    ("unsigned long", true),
    ("unsigned short", true),
    ("unsigned char", true),
    ("int", false),
    ("float", false),
    ("double", false),
];

#[derive(Clone)]
pub struct Variable {
    pub name: String,
    pub ty: &'static str,
    pub wraps: bool,
    /// Present for an array.
    pub length: Option<u32>,
    pub right: Right,
}

#[derive(Clone, Copy, PartialEq)]
pub enum Right {
    Read,
    /// No other thread is using it.
    Own,
    /// It is a private copy, which may only be updated with this reduction operator.
    Accumulate(&'static str),
    /// Other threads have it too, and all only add to it, atomically.
    AddAtomically,
}

#[derive(Clone)]
pub struct Context {
    pub variables: Vec<Variable>,
    /// Absent in code that every team or thread repeats, which may change nothing but its own variables.
    pub cell: Option<Cell>,
    /// How many iterations the loops in this code may have, multiplied together.
    pub budget: u32,
    /// How many more statements may nest.
    pub depth: u32,
    /// False inside `simd` and `loop`, and directly inside `parallel`.
    pub allows_directives: bool,
    /// False inside `teams` alone, which allows `parallel` but not `atomic`.
    pub allows_atomics: bool,
    pub is_on_device: bool,
    /// An array that outlives the iteration, and that only this thread's team uses.
    pub scratch: Option<String>,
}

/// The element `out[first + index]`, which belongs to one iteration.
#[derive(Clone)]
pub struct Cell {
    pub first: u32,
    pub index: String,
    /// The bound on `index`.
    pub count: u32,
}

impl Context {
    pub fn of_host(first: u32) -> Context {
        let cell = Some(Cell { first, index: "0".into(), count: 1 });
        Context {
            variables: vec![],
            cell,
            budget: 900,
            depth: 4,
            allows_directives: true,
            allows_atomics: true,
            is_on_device: false,
            scratch: None,
        }
    }

    pub fn nested(&self) -> Context {
        Context { depth: self.depth.saturating_sub(1), ..self.clone() }
    }

    pub fn with_right(&self, wanted: impl Fn(Right) -> bool) -> Vec<Variable> {
        self.variables.iter().filter(|variable| wanted(variable.right)).cloned().collect()
    }

    pub fn add_constant(&mut self, name: &str) {
        let variable = Variable::own_unsigned(name.into(), None);
        self.variables.push(Variable { right: Right::Read, ..variable });
    }
}

impl Right {
    pub fn can_read(self) -> bool {
        matches!(self, Right::Read | Right::Own)
    }
}

impl Variable {
    pub fn own_unsigned(name: String, length: Option<u32>) -> Variable {
        Variable { name, ty: "unsigned", wraps: true, length, right: Right::Own }
    }

    /// `value`, cut down to what keeps sums in the variable exact.
    pub fn fit(&self, value: &str) -> String {
        if self.wraps {
            format!("({})({value})", self.ty)
        } else {
            format!("({})({value} % 8)", self.ty)
        }
    }

    /// A member of a struct cannot be named in a data-sharing clause.
    pub fn is_member(&self) -> bool {
        self.name.contains('.')
    }

    /// As a list item of `map` or `reduction`.
    pub fn item(&self) -> String {
        self.length.map_or(self.name.clone(), |length| format!("{}[0:{length}]", self.name))
    }
}

impl Generator {
    pub(super) fn declare(&mut self, context: &mut Context) {
        match self.random.u32(..8) {
            0 if context.is_on_device => self.declare_struct(context),
            1 if context.is_on_device => self.declare_pointer(context),
            _ => self.declare_plain(context),
        }
    }

    fn declare_struct(&mut self, context: &mut Context) {
        let (name, length) = (self.fresh_name("s"), self.pick(&[2, 30]));
        let [one, many] = [("one", None), ("many", Some(length))].map(|(member, length)| {
            let (ty, wraps) = self.pick(&TYPES);
            Variable { name: format!("{name}.{member}"), ty, wraps, length, right: Right::Own }
        });
        let [first, second] = [&one, &many].map(|it| it.fit(&self.expression(context)));
        self.line(format!(
            "struct {{ {} one; {} many[{length}]; }} {name}_start = {{{first}, {{{second}}}}}, {name} = {name}_start;",
            one.ty, many.ty
        ));
        context.variables.extend([one, many]);
    }

    /// It leads to one of two arrays, which nothing else names.
    fn declare_pointer(&mut self, context: &mut Context) {
        let (name, length) = (self.fresh_name("v"), self.pick(&[1, 3, 20]));
        let (value, condition) = (self.expression(context), self.condition(context));
        self.line(format!(
            "unsigned {name}_a[{length}] = {{{value}}}, {name}_b[{length}] = {{1}};"
        ));
        self.line(format!("unsigned *{name} = {condition} ? {name}_a : {name}_b;"));
        context.variables.push(Variable::own_unsigned(name, Some(length)));
    }

    fn declare_plain(&mut self, context: &mut Context) {
        let (ty, wraps) = self.pick(&TYPES);
        let length = self.one_in(4).then(|| self.pick(&[1, 3, 8, 40]));
        let variable =
            Variable { name: self.fresh_name("v"), ty, wraps, length, right: Right::Own };
        let (name, value) = (&variable.name, variable.fit(&self.expression(context)));
        let is_variable_length = context.is_on_device && self.one_in(4);
        self.line(match length {
            Some(length) if is_variable_length => format!(
                "{ty} {name}[{length} + in[0] * 0]; for (int e = 0; e < {length}; e++) {name}[e] = {value};"
            ),
            Some(length) => format!("{ty} {name}[{length}] = {{{value}}};"),
            None => format!("{ty} {name} = {value};"),
        });
        context.variables.push(variable);
    }

    /// An expression of type `unsigned`, in brackets if it needs them.
    pub(super) fn expression(&mut self, context: &Context) -> String {
        self.expression_of_depth(context, 2)
    }

    pub(super) fn condition(&mut self, context: &Context) -> String {
        format!("{} % 3 != 0", self.expression(context))
    }

    /// The variable, or one of its elements.
    pub(super) fn element(&mut self, variable: &Variable, context: &Context) -> String {
        match variable.length {
            Some(length) => format!("{}[{} % {length}]", variable.name, self.scalar(context)),
            None => variable.name.clone(),
        }
    }

    fn expression_of_depth(&mut self, context: &Context, depth: u32) -> String {
        let readable = context.with_right(Right::can_read);
        match self.random.u32(if depth == 0 { 0..3 } else { 0..7 }) {
            0 if !readable.is_empty() => {
                let variable = self.pick(&readable);
                format!("(unsigned){}", self.element(&variable, context))
            }
            0..3 => self.scalar(context),
            3 => format!("in[{} % 64]", self.expression_of_depth(context, depth - 1)),
            _ => {
                let [left, right] = [(); 2].map(|()| self.expression_of_depth(context, depth - 1));
                format!("({left} {} {right})", self.pick(&["+", "+", "-", "*", "^"]))
            }
        }
    }

    /// A constant or a scalar variable, most often the newest.
    fn scalar(&mut self, context: &Context) -> String {
        let mut scalars = context.with_right(Right::can_read);
        scalars.retain(|variable| variable.length.is_none());
        match scalars.last() {
            Some(newest) if self.one_in(3) => format!("(unsigned){}", newest.name),
            Some(_) if !self.one_in(5) => format!("(unsigned){}", self.pick(&scalars).name),
            _ => format!("{}u", self.random.u32(..100)),
        }
    }
}
