//! Modules and their global variables.

use crate::{Function, Operand, Type};
use indexmap::IndexMap;
use ompcc_source::{Span, Symbol};
use serde::{Deserialize, Serialize};

/// How the names of the functions that the GPU's driver supplies begin. No module defines them.
pub const DRIVER_PREFIX: &str = "__driver_";

/// Definitions only: whatever else is named is looked for when the device program is linked.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Module {
    pub functions: IndexMap<Symbol, Function>,
    pub globals: IndexMap<Symbol, Global>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Linkage {
    /// Other units cannot name it; linking renames it if its name repeats.
    Internal,
    External,
    /// External, but any other definition may take its place.
    Weak,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Global {
    pub name: Symbol,
    pub linkage: Linkage,
    /// The host finds it by name, so it stays in the output and the host may change it.
    pub host_visible: bool,
    pub space: Space,
    pub size: u64,
    pub align: u32,
    pub initializer: Initializer,
    pub span: Span,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Space {
    Global,
    /// Global memory that nothing writes.
    ReadOnly,
    /// One copy for each block, with no initial value.
    Shared,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub enum Initializer {
    Zero,
    /// The leading bytes; the rest are zero. Addresses are in order of offset and replace eight bytes each.
    Bytes {
        bytes: Vec<u8>,
        addresses: Vec<Address>,
    },
    /// Naturally aligned fields, for data whose shape a reader of the output should see.
    Fields(Vec<Field>),
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Address {
    pub offset: u64,
    pub symbol: Symbol,
    pub addend: i64,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub enum Field {
    /// Never an [`Operand::Value`].
    Scalar(Operand),
    Struct(Vec<Field>),
    /// An array of this many zeros.
    Zeros(Type, u64),
}

impl Module {
    pub fn add_function(&mut self, function: Function) {
        self.functions.insert(function.name, function);
    }

    pub fn add_global(&mut self, global: Global) {
        self.globals.insert(global.name, global);
    }

    pub fn defines(&self, name: Symbol) -> bool {
        self.functions.contains_key(&name) || self.globals.contains_key(&name)
    }

    pub fn kernels(&self) -> impl Iterator<Item = &Function> {
        self.functions.values().filter(|function| function.kernel.is_some())
    }

    /// `wanted`, or the first of `wanted_1`, `wanted_2`, … that is free.
    pub fn unused_name(&self, wanted: &str) -> Symbol {
        let suffixed = (1..).map(|number| Symbol::from(format!("{wanted}_{number}")));
        let mut names = std::iter::once(Symbol::from(wanted)).chain(suffixed);
        names.find(|name| !self.defines(*name)).expect("the names are endless")
    }

    /// Renames definitions and every use of them.
    pub fn rename(&mut self, new_name: impl Fn(Symbol) -> Symbol) {
        let Module { functions, globals } = std::mem::take(self);
        for mut function in functions.into_values() {
            function.name = new_name(function.name);
            function.body.each_operand_mut(&mut |operand| {
                if let Operand::Symbol(name) = operand {
                    *name = new_name(*name);
                }
            });
            self.add_function(function);
        }
        for mut global in globals.into_values() {
            global.name = new_name(global.name);
            global.initializer.each_symbol_mut(&mut |name| *name = new_name(*name));
            self.add_global(global);
        }
    }
}

impl Initializer {
    /// The functions and globals whose addresses it holds.
    pub fn symbols(&self) -> Vec<Symbol> {
        match self {
            Initializer::Zero => vec![],
            Initializer::Bytes { addresses, .. } => {
                addresses.iter().map(|address| address.symbol).collect()
            }
            Initializer::Fields(fields) => {
                fields.iter().flat_map(Field::scalars).filter_map(Operand::as_symbol).collect()
            }
        }
    }

    fn each_symbol_mut(&mut self, visit: &mut dyn FnMut(&mut Symbol)) {
        match self {
            Initializer::Zero => {}
            Initializer::Bytes { addresses, .. } => {
                addresses.iter_mut().for_each(|address| visit(&mut address.symbol))
            }
            Initializer::Fields(fields) => {
                fields.iter_mut().for_each(|field| field.each_symbol_mut(visit))
            }
        }
    }
}

impl Field {
    fn scalars(&self) -> Vec<Operand> {
        match self {
            Field::Scalar(operand) => vec![*operand],
            Field::Zeros(..) => vec![],
            Field::Struct(fields) => fields.iter().flat_map(Field::scalars).collect(),
        }
    }

    fn each_symbol_mut(&mut self, visit: &mut dyn FnMut(&mut Symbol)) {
        match self {
            Field::Scalar(Operand::Symbol(name)) => visit(name),
            Field::Scalar(_) | Field::Zeros(..) => {}
            Field::Struct(fields) => {
                fields.iter_mut().for_each(|field| field.each_symbol_mut(visit))
            }
        }
    }
}
