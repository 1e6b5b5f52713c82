//! Types, values and operands.

use ompcc_source::Symbol;
use serde::{Deserialize, Serialize};

/// Integers have no sign; operations do. Every pointer is 64 bits wide and generic.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub enum Type {
    /// The result of a comparison. It is never in memory: C's `_Bool` is an `I8` there.
    Bool,
    I8,
    I16,
    I32,
    I64,
    I128,
    F16,
    F32,
    F64,
    Pointer,
    /// Sixteen bytes that one instruction loads or stores.
    Wide(Element),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub enum Element {
    I32,
    I64,
    F32,
    F64,
}

impl Type {
    /// In bytes.
    pub fn size(self) -> u64 {
        match self {
            Type::Bool | Type::I8 => 1,
            Type::I16 | Type::F16 => 2,
            Type::I32 | Type::F32 => 4,
            Type::I64 | Type::F64 | Type::Pointer => 8,
            Type::I128 | Type::Wide(_) => 16,
        }
    }

    pub fn bits(self) -> u32 {
        if self == Type::Bool { 1 } else { self.size() as u32 * 8 }
    }

    pub fn is_integer(self) -> bool {
        matches!(self, Type::Bool | Type::I8 | Type::I16 | Type::I32 | Type::I64 | Type::I128)
    }

    pub fn is_float(self) -> bool {
        matches!(self, Type::F16 | Type::F32 | Type::F64)
    }

    pub fn integer_of_size(bytes: u64) -> Option<Type> {
        [Type::I8, Type::I16, Type::I32, Type::I64, Type::I128]
            .into_iter()
            .find(|ty| ty.size() == bytes)
    }
}

impl Element {
    pub fn ty(self) -> Type {
        match self {
            Element::I32 => Type::I32,
            Element::I64 => Type::I64,
            Element::F32 => Type::F32,
            Element::F64 => Type::F64,
        }
    }
}

/// A parameter, a slot's address, an operation's result or a region's argument.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
pub struct Value(pub u32);

impl Value {
    pub fn index(self) -> usize {
        self.0 as usize
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub enum Operand {
    Value(Value),
    /// An integer or pointer, sign-extended to 64 bits, or 0 or 1 for a `Bool`. [`Operand::int`] keeps that form.
    Int(Type, i64),
    /// The bits of an `f64` whose value the type holds exactly.
    Float(Type, u64),
    /// The address of a function or global.
    Symbol(Symbol),
}

impl Operand {
    pub const NULL: Operand = Operand::Int(Type::Pointer, 0);

    /// `value`, wrapped to the width of `ty`.
    pub fn int(ty: Type, value: i64) -> Operand {
        let unused = 64 - ty.bits().min(64);
        Operand::Int(ty, if ty == Type::Bool { value & 1 } else { value << unused >> unused })
    }

    pub fn bool(value: bool) -> Operand {
        Operand::Int(Type::Bool, value.into())
    }

    pub fn i32(value: i32) -> Operand {
        Operand::Int(Type::I32, value.into())
    }

    /// A size or count, as an `I64`.
    pub fn size(value: u64) -> Operand {
        Operand::Int(Type::I64, value as i64)
    }

    pub fn float(ty: Type, value: f64) -> Operand {
        let value = if ty == Type::F32 { value as f32 as f64 } else { value };
        Operand::Float(ty, value.to_bits())
    }

    pub fn symbol(name: &str) -> Operand {
        Operand::Symbol(name.into())
    }

    pub fn as_value(self) -> Option<Value> {
        if let Operand::Value(value) = self { Some(value) } else { None }
    }

    pub fn as_int(self) -> Option<i64> {
        if let Operand::Int(_, value) = self { Some(value) } else { None }
    }

    pub fn as_symbol(self) -> Option<Symbol> {
        if let Operand::Symbol(name) = self { Some(name) } else { None }
    }
}

impl From<Value> for Operand {
    fn from(value: Value) -> Operand {
        Operand::Value(value)
    }
}
