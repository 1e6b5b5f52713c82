//! Functions, regions and blocks, and the walks over them.

use crate::{Linkage, Op, Operand, Type, Value};
use ompcc_source::{Span, Symbol};
use serde::{Deserialize, Serialize};

/// Parameters and results are scalars. An aggregate goes by the address of a copy that the caller
/// makes, and comes back through an address passed first; variadic arguments go in one buffer, passed last.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Function {
    pub name: Symbol,
    pub linkage: Linkage,
    pub parameters: Vec<Parameter>,
    pub result: Option<Type>,
    pub body: Region,
    /// The type of each value, by index.
    pub types: Vec<Type>,
    pub inline: Inline,
    pub kernel: Option<Kernel>,
    pub span: Span,
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Parameter {
    pub value: Value,
    pub name: Symbol,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Inline {
    Auto,
    Always,
    Never,
}

/// Marks the function that a target region became.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Kernel {
    /// The host function that holds the region.
    pub function: Symbol,
    /// The directive's words, such as `target teams distribute`.
    pub directive: Symbol,
    /// What the host evaluates: `num_teams`.
    pub num_teams: Clause,
    /// What the host evaluates: the least of `thread_limit` and a `num_threads` on the target directive.
    pub thread_limit: Clause,
    /// The most threads that a block may have. The offload passes decide it.
    pub max_threads: Option<u32>,
}

/// What is known of a clause's value at compile time.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Clause {
    Absent,
    Constant(u64),
    Variable,
}

/// A graph of blocks that is entered at the first. It may use the values of the regions around it.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Region {
    /// Each thread that enters the region has its own.
    pub slots: Vec<Slot>,
    pub blocks: Vec<Block>,
}

/// Stack storage with no initial value.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Slot {
    pub address: Value,
    pub size: u64,
    pub align: u32,
    /// The variable's name; a temporary has none.
    pub name: Option<Symbol>,
    pub span: Span,
}

/// A block's index in its own region.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
pub struct BlockId(pub u32);

impl BlockId {
    pub const ENTRY: BlockId = BlockId(0);

    pub fn index(self) -> usize {
        self.0 as usize
    }
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Block {
    pub ops: Vec<Op>,
    pub exit: Exit,
    pub exit_span: Span,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub enum Exit {
    Jump(BlockId),
    Branch {
        condition: Operand,
        then: BlockId,
        otherwise: BlockId,
    },
    /// Case values are in the form of [`Operand::Int`].
    Switch {
        value: Operand,
        cases: Vec<(i64, BlockId)>,
        default: BlockId,
    },
    /// Leaves the function; only its outermost region may.
    Return(Option<Operand>),
    /// Leaves a nested region, or one iteration of a loop's.
    Yield,
    Unreachable,
}

impl Function {
    pub fn new(name: Symbol, linkage: Linkage, span: Span) -> Function {
        Function {
            name,
            linkage,
            parameters: vec![],
            result: None,
            body: Region::default(),
            types: vec![],
            inline: Inline::Auto,
            kernel: None,
            span,
        }
    }

    pub fn new_value(&mut self, ty: Type) -> Value {
        self.types.push(ty);
        Value(self.types.len() as u32 - 1)
    }

    pub fn type_of(&self, operand: impl Into<Operand>) -> Type {
        match operand.into() {
            Operand::Value(value) => self.types[value.index()],
            Operand::Int(ty, _) | Operand::Float(ty, _) => ty,
            Operand::Symbol(_) => Type::Pointer,
        }
    }
}

impl Region {
    /// Visits every operation, a construct before those inside it.
    pub fn each_op<'a>(&'a self, visit: &mut dyn FnMut(&'a Op)) {
        for op in self.blocks.iter().flat_map(|block| &block.ops) {
            visit(op);
            if let Some(body) = op.body() {
                body.each_op(visit);
            }
        }
    }

    pub fn each_op_mut(&mut self, visit: &mut dyn FnMut(&mut Op)) {
        for op in self.blocks.iter_mut().flat_map(|block| &mut block.ops) {
            visit(op);
            if let Some(body) = op.body_mut() {
                body.each_op_mut(visit);
            }
        }
    }

    /// Visits this region, then those inside it.
    pub fn each_region<'a>(&'a self, visit: &mut dyn FnMut(&'a Region)) {
        visit(self);
        for body in self.blocks.iter().flat_map(|block| &block.ops).filter_map(Op::body) {
            body.each_region(visit);
        }
    }

    pub fn each_region_mut(&mut self, visit: &mut dyn FnMut(&mut Region)) {
        visit(self);
        for body in self.blocks.iter_mut().flat_map(|block| &mut block.ops).filter_map(Op::body_mut)
        {
            body.each_region_mut(visit);
        }
    }

    pub fn find_op<'a>(&'a self, wanted: &dyn Fn(&Op) -> bool) -> Option<&'a Op> {
        let mut ops = self.blocks.iter().flat_map(|block| &block.ops);
        ops.find_map(|op| if wanted(op) { Some(op) } else { op.body()?.find_op(wanted) })
    }

    /// Visits every operand of operations and exits, nested ones too.
    pub fn each_operand(&self, visit: &mut dyn FnMut(Operand)) {
        self.each_region(&mut |region| {
            for block in &region.blocks {
                block.ops.iter().for_each(|op| op.each_operand(visit));
                block.exit.operand().into_iter().for_each(&mut *visit);
            }
        });
    }

    pub fn each_operand_mut(&mut self, visit: &mut dyn FnMut(&mut Operand)) {
        self.each_region_mut(&mut |region| {
            for block in &mut region.blocks {
                block.ops.iter_mut().for_each(|op| op.each_operand_mut(visit));
                block.exit.operand_mut().into_iter().for_each(&mut *visit);
            }
        });
    }

    /// Replaces every use of each value by its operand.
    pub fn substitute(&mut self, replacements: &[(Value, Operand)]) {
        self.each_operand_mut(&mut |operand| {
            if let Some((_, replacement)) =
                replacements.iter().find(|(value, _)| *operand == Operand::Value(*value))
            {
                *operand = *replacement;
            }
        });
    }

    /// Visits every value that the region defines, nested ones too.
    pub fn each_definition(&self, visit: &mut dyn FnMut(Value)) {
        self.each_region(&mut |region| region.slots.iter().for_each(|slot| visit(slot.address)));
        self.each_op(&mut |op| op.result.into_iter().chain(op.arguments()).for_each(&mut *visit));
    }

    pub fn each_definition_mut(&mut self, visit: &mut dyn FnMut(&mut Value)) {
        self.each_region_mut(&mut |region| {
            region.slots.iter_mut().for_each(|slot| visit(&mut slot.address))
        });
        self.each_op_mut(&mut |op| op.each_definition_mut(visit));
    }
}

impl Exit {
    pub fn successors(&self) -> impl Iterator<Item = BlockId> {
        let (cases, first, second): (&[_], _, _) = match self {
            Exit::Jump(target) => (&[], Some(*target), None),
            Exit::Branch { then, otherwise, .. } => (&[], Some(*then), Some(*otherwise)),
            Exit::Switch { cases, default, .. } => (cases, Some(*default), None),
            Exit::Return(_) | Exit::Yield | Exit::Unreachable => (&[], None, None),
        };
        cases.iter().map(|(_, target)| *target).chain(first).chain(second)
    }

    pub fn retarget(&mut self, new_target: impl Fn(BlockId) -> BlockId) {
        match self {
            Exit::Jump(target) => *target = new_target(*target),
            Exit::Branch { then, otherwise, .. } => {
                (*then, *otherwise) = (new_target(*then), new_target(*otherwise))
            }
            Exit::Switch { cases, default, .. } => {
                cases.iter_mut().for_each(|(_, target)| *target = new_target(*target));
                *default = new_target(*default);
            }
            Exit::Return(_) | Exit::Yield | Exit::Unreachable => {}
        }
    }

    pub fn operand(&self) -> Option<Operand> {
        match self {
            Exit::Branch { condition: operand, .. } | Exit::Switch { value: operand, .. } => {
                Some(*operand)
            }
            Exit::Return(operand) => *operand,
            Exit::Jump(_) | Exit::Yield | Exit::Unreachable => None,
        }
    }

    pub fn operand_mut(&mut self) -> Option<&mut Operand> {
        match self {
            Exit::Branch { condition: operand, .. } | Exit::Switch { value: operand, .. } => {
                Some(operand)
            }
            Exit::Return(operand) => operand.as_mut(),
            Exit::Jump(_) | Exit::Yield | Exit::Unreachable => None,
        }
    }
}
