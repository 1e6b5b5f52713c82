//! Which object each pointer points into.

use ompcc_ir::*;
use ompcc_source::Symbol;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Root {
    /// A slot, or a reduction's private copy.
    Local(Value),
    /// The copy of a reduced array that a block shares. Nothing else points into it.
    BlockCopy(Value),
    Parameter(usize),
    Global(Symbol),
    /// The runtime's thread state or the kernel environment, which no other thread changes.
    State,
    Unknown,
}

pub struct Pointers {
    /// By value: its own root, or the pointer that it is an offset from.
    origins: Vec<Result<Root, Operand>>,
}

impl Pointers {
    pub fn of(function: &Function) -> Pointers {
        Pointers::in_body(function, &function.body)
    }

    /// For a function whose body is held apart from it.
    pub fn in_body(function: &Function, body: &Region) -> Pointers {
        let mut origins = vec![Ok(Root::Unknown); function.types.len()];
        for (index, parameter) in function
            .parameters
            .iter()
            .enumerate()
            .filter(|(_, it)| function.type_of(it.value) == Type::Pointer)
        {
            origins[parameter.value.index()] = Ok(Root::Parameter(index));
        }
        body.each_region(&mut |region| {
            region
                .slots
                .iter()
                .for_each(|slot| origins[slot.address.index()] = Ok(Root::Local(slot.address)));
        });
        body.each_op(&mut |op| match (&op.kind, op.result) {
            (OpKind::Offset { base, .. } | OpKind::Member { base, .. }, Some(result)) => {
                origins[result.index()] = Err(*base)
            }
            (
                OpKind::Intrinsic(Intrinsic::ThreadState | Intrinsic::Environment, _),
                Some(result),
            ) => {
                origins[result.index()] = Ok(Root::State);
            }
            _ => {
                if let Some(Construct::Reduction { among, items }) = op.construct() {
                    let root = if *among == Group::Block { Root::BlockCopy } else { Root::Local };
                    items
                        .iter()
                        .for_each(|item| origins[item.private.index()] = Ok(root(item.private)));
                }
            }
        });
        Pointers { origins }
    }

    /// Takes `value`, which is defined outside the body, as an object of its own.
    pub fn with_local(mut self, value: Value) -> Pointers {
        self.origins[value.index()] = Ok(Root::Local(value));
        self
    }

    pub fn root(&self, mut pointer: Operand) -> Root {
        loop {
            match pointer {
                Operand::Value(value) => {
                    match self.origins.get(value.index()).copied().unwrap_or(Ok(Root::Unknown)) {
                        Ok(root) => return root,
                        Err(base) => pointer = base,
                    }
                }
                Operand::Symbol(name) => return Root::Global(name),
                Operand::Int(..) | Operand::Float(..) => return Root::Unknown,
            }
        }
    }

    pub fn local(&self, pointer: Operand) -> Option<Value> {
        if let Root::Local(value) = self.root(pointer) { Some(value) } else { None }
    }
}
