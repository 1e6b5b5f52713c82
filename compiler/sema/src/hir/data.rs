//! The first contents of an object with static storage.

use super::Variable;
use ompcc_source::Symbol;
use std::sync::Arc;

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Data {
    /// More than the type's size if a flexible array member is initialised.
    pub size: u64,
    /// Little-endian. Whatever lies past the end of these is zero.
    pub bytes: Vec<u8>,
    /// In order of offset. The bytes under each are zero.
    pub relocations: Vec<Relocation>,
}

/// A pointer whose value only the loader knows.
#[derive(Clone, Debug, PartialEq)]
pub struct Relocation {
    pub offset: u64,
    pub address: Address,
}

#[derive(Clone, Debug, PartialEq)]
pub struct Address {
    pub base: AddressBase,
    /// In bytes.
    pub addend: i64,
}

#[derive(Clone, Debug, PartialEq)]
pub enum AddressBase {
    /// A global, or a static local of the same function.
    Variable(Variable),
    Function(Symbol),
    String(Arc<[u8]>),
    /// A compound literal, which has no other name.
    Literal {
        data: Arc<Data>,
        alignment: u64,
    },
}
