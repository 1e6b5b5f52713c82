//! The PTX reader: text goes in, a syntax tree that borrows from it comes out.
//!
//! It knows the shape of statements and nothing about what an opcode means.

mod lexer;
mod operands;
mod parser;
mod types;

pub use parser::parse;
pub use types::{Kind, Type};

#[derive(Default)]
pub struct Module<'a> {
    pub variables: Vec<Variable<'a>>,
    pub functions: Vec<Function<'a>>,
    pub files: Vec<(u64, String)>,
    /// Each `.alias`, with the function it stands for.
    pub aliases: Vec<(&'a str, &'a str)>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Space {
    Generic,
    Global,
    Constant,
    Shared,
    Local,
    Parameter,
    Register,
}

pub struct Variable<'a> {
    pub name: &'a str,
    pub space: Space,
    pub element: Type,
    pub bytes: u64,
    pub alignment: u64,
    pub is_external: bool,
    /// The `N` of `%r<N>`, which declares the registers `%r0` to `%r(N-1)`.
    pub family_size: Option<u64>,
    pub initial: Vec<Initial<'a>>,
    pub line: u32,
}

/// One element of an initialiser.
pub struct Initial<'a> {
    pub value: Operand<'a>,
    /// Selects one byte of an address, as in `0xFF00(symbol)`.
    pub byte_mask: Option<u64>,
}

pub struct Function<'a> {
    pub name: &'a str,
    pub is_kernel: bool,
    pub results: Vec<Variable<'a>>,
    pub parameters: Vec<Variable<'a>>,
    pub max_threads: Option<u64>,
    pub required_threads: Option<u64>,
    pub body: Option<Vec<Statement<'a>>>,
    pub line: u32,
}

pub enum Statement<'a> {
    Block(Vec<Statement<'a>>),
    Variable(Variable<'a>),
    Label(&'a str),
    BranchTargets { name: &'a str, labels: Vec<&'a str> },
    SourceLine { file: u64, line: u32 },
    Instruction(Instruction<'a>),
}

pub struct Instruction<'a> {
    pub guard: Option<Operand<'a>>,
    /// With all its modifiers, such as `ld.global.f32`.
    pub opcode: &'a str,
    pub operands: Vec<Operand<'a>>,
    pub line: u32,
}

#[derive(Clone, PartialEq, Eq, Hash)]
pub enum Operand<'a> {
    Name(&'a str),
    Negated(&'a str),
    /// `name+4`
    Offset(&'a str, u64),
    Integer(u64),
    Single(u32),
    Double(u64),
    /// `[name+4]`
    Address(Option<&'a str>, u64),
    /// `{a, b}`, or a call's `(a, b)`.
    List(Vec<Operand<'a>>),
    /// `value|predicate`
    Pair(&'a str, &'a str),
}

impl Space {
    pub fn from_name(name: &str) -> Option<Self> {
        Some(match name {
            "global" => Self::Global,
            "const" => Self::Constant,
            "shared" | "shared::cta" => Self::Shared,
            "local" => Self::Local,
            "param" | "param::entry" | "param::func" => Self::Parameter,
            "reg" => Self::Register,
            _ => return None,
        })
    }
}

impl<'a> Operand<'a> {
    /// The elements of a list, or else the operand alone.
    pub fn elements(&self) -> &[Operand<'a>] {
        match self {
            Self::List(elements) => elements,
            single => std::slice::from_ref(single),
        }
    }

    /// The bits of a literal when it is read as `ty`.
    pub fn literal(&self, ty: Type) -> Option<u64> {
        Some(match (self, ty) {
            (&Self::Integer(value), Type::F32) => (value as i64 as f32).to_bits().into(),
            (&Self::Integer(value), Type::F64) => (value as i64 as f64).to_bits(),
            (&Self::Single(bits), Type::F64) => f64::from(f32::from_bits(bits)).to_bits(),
            (&Self::Double(bits), Type::F32) => (f64::from_bits(bits) as f32).to_bits().into(),
            (&Self::Single(bits), _) => bits.into(),
            (&Self::Integer(bits) | &Self::Double(bits), _) => bits,
            _ => return None,
        })
    }
}
