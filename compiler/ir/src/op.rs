//! Operations. The type of a result is that of its value, in [`crate::Function::types`].

use crate::{Construct, Intrinsic, Operand, Region, Value};
use ompcc_source::{Diagnostic, Span, Symbol};
use serde::{Deserialize, Serialize};

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Op {
    pub result: Option<Value>,
    pub kind: OpKind,
    pub latitude: Latitude,
    pub span: Span,
}

/// What optimisation may assume of an operation.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub enum Latitude {
    Exact,
    /// Signed integer arithmetic that does not overflow.
    NoWrap,
    /// Floating-point arithmetic that may fuse into a multiply-add.
    Contract,
    /// Floating-point arithmetic under `-ffast-math`.
    Fast,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub enum OpKind {
    /// Both operands have the result's type, in shifts too.
    Binary(BinaryOp, Operand, Operand),
    /// Of a floating-point value.
    Negate(Operand),
    Compare(Comparison, Operand, Operand),
    Cast(Cast, Operand),
    Select {
        condition: Operand,
        then: Operand,
        otherwise: Operand,
    },
    /// `base + index * scale`, with an `I64` index. It may lie outside `base`'s object, but can only access that one.
    Offset {
        base: Operand,
        index: Operand,
        scale: u64,
    },
    /// `base + offset`: the address of a member, which keeps its name and size for reports.
    Member {
        base: Operand,
        offset: u64,
        size: u64,
        name: Option<Symbol>,
    },
    Load {
        address: Operand,
        align: u32,
        access: Access,
    },
    Store {
        address: Operand,
        value: Operand,
        align: u32,
        access: Access,
    },
    /// `size` bytes, an `I64`. The two places are the same or do not overlap.
    Copy {
        to: Operand,
        from: Operand,
        size: Operand,
        align: u32,
    },
    /// Sets `size` bytes to an `I8`.
    Fill {
        to: Operand,
        byte: Operand,
        size: Operand,
        align: u32,
    },
    /// Gives the old value. The value has at most eight bytes and is naturally aligned.
    AtomicUpdate {
        op: AtomicOp,
        address: Operand,
        value: Operand,
        atomic: Atomic,
    },
    /// Strong, on an integer or pointer. Gives the old value.
    CompareExchange {
        address: Operand,
        expected: Operand,
        new: Operand,
        atomic: Atomic,
    },
    Fence(Atomic),
    /// Direct if the callee is an [`Operand::Symbol`].
    Call {
        callee: Operand,
        arguments: Vec<Operand>,
    },
    Intrinsic(Intrinsic, Vec<Operand>),
    /// One element of a wide value.
    Extract(Operand, u32),
    /// A wide value from all its elements.
    Pack(Vec<Operand>),
    Construct(Box<Construct>, Region),
    /// Stands for code that no GPU can run. It is an error if a kernel can reach it.
    Refused(Box<Diagnostic>),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub enum BinaryOp {
    /// These four take integers, which `Divide` reads as signed, or floating-point values.
    Add,
    Subtract,
    Multiply,
    Divide,
    DivideUnsigned,
    Remainder,
    RemainderUnsigned,
    And,
    Or,
    Xor,
    ShiftLeft,
    ShiftRight,
    ShiftRightUnsigned,
}

/// Integers are signed unless the name says otherwise. With a NaN, only `NotEqual` and `Unordered` hold.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub enum Comparison {
    Equal,
    NotEqual,
    Less,
    LessOrEqual,
    LessUnsigned,
    LessOrEqualUnsigned,
    Unordered,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub enum Cast {
    Truncate,
    SignExtend,
    ZeroExtend,
    /// Between floating-point types.
    Float,
    SignedToFloat,
    UnsignedToFloat,
    FloatToSigned,
    FloatToUnsigned,
    /// The same bits in another type of the same size, pointers included.
    Bits,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub enum Access {
    Plain,
    Volatile,
    Atomic(Atomic),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub struct Atomic {
    pub order: Order,
    pub scope: Scope,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub enum Order {
    Relaxed,
    Acquire,
    Release,
    AcquireRelease,
    Sequential,
}

/// The threads for which an operation is atomic and ordered.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub enum Scope {
    Warp,
    Block,
    Device,
    System,
}

/// `Exchange`, `Add` and `Subtract` also take `F32` and `F64`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub enum AtomicOp {
    Exchange,
    Add,
    Subtract,
    And,
    Or,
    Xor,
    Min,
    Max,
    MinUnsigned,
    MaxUnsigned,
}

/// One list of each operation's operands serves shared and mutable walks alike.
macro_rules! each_operand {
    ($kind:expr, $visit:ident, $of_construct:ident) => {
        match $kind {
            OpKind::Negate(a) | OpKind::Cast(_, a) | OpKind::Extract(a, _) => $visit(a),
            OpKind::Member { base: a, .. } | OpKind::Load { address: a, .. } => $visit(a),
            OpKind::Binary(_, a, b)
            | OpKind::Compare(_, a, b)
            | OpKind::Offset { base: a, index: b, .. }
            | OpKind::Store { address: a, value: b, .. }
            | OpKind::AtomicUpdate { address: a, value: b, .. } => {
                [a, b].into_iter().for_each($visit)
            }
            OpKind::Select { condition: a, then: b, otherwise: c }
            | OpKind::Copy { to: a, from: b, size: c, .. }
            | OpKind::Fill { to: a, byte: b, size: c, .. }
            | OpKind::CompareExchange { address: a, expected: b, new: c, .. } => {
                [a, b, c].into_iter().for_each($visit)
            }
            OpKind::Call { callee, arguments } => {
                [callee].into_iter().chain(arguments).for_each($visit)
            }
            OpKind::Intrinsic(_, operands) | OpKind::Pack(operands) => {
                for operand in operands {
                    $visit(operand);
                }
            }
            OpKind::Construct(construct, _) => {
                construct.$of_construct().into_iter().for_each($visit)
            }
            OpKind::Fence(_) | OpKind::Refused(_) => {}
        }
    };
}

impl Op {
    pub fn new(result: Option<Value>, kind: OpKind, span: Span) -> Op {
        Op { result, kind, latitude: Latitude::Exact, span }
    }

    /// Visits its own operands, not those in its region.
    pub fn each_operand(&self, visit: &mut dyn FnMut(Operand)) {
        let mut visit = |operand: &Operand| visit(*operand);
        each_operand!(&self.kind, visit, operands)
    }

    pub fn each_operand_mut(&mut self, visit: &mut dyn FnMut(&mut Operand)) {
        each_operand!(&mut self.kind, visit, operands_mut)
    }

    pub fn construct(&self) -> Option<&Construct> {
        if let OpKind::Construct(construct, _) = &self.kind { Some(construct) } else { None }
    }

    pub fn body(&self) -> Option<&Region> {
        if let OpKind::Construct(_, body) = &self.kind { Some(body) } else { None }
    }

    pub fn body_mut(&mut self) -> Option<&mut Region> {
        if let OpKind::Construct(_, body) = &mut self.kind { Some(body) } else { None }
    }

    /// The values that it gives to its region.
    pub fn arguments(&self) -> Vec<Value> {
        self.construct().map(Construct::arguments).unwrap_or_default()
    }

    pub(crate) fn each_definition_mut(&mut self, visit: &mut dyn FnMut(&mut Value)) {
        self.result.iter_mut().for_each(&mut *visit);
        if let OpKind::Construct(construct, _) = &mut self.kind {
            construct.arguments_mut().into_iter().for_each(visit);
        }
    }

    /// The function that it calls directly.
    pub fn callee(&self) -> Option<Symbol> {
        if let OpKind::Call { callee, .. } = &self.kind { callee.as_symbol() } else { None }
    }

    /// Whether its result follows from its operands alone, and it does nothing else.
    pub fn is_pure(&self) -> bool {
        match &self.kind {
            OpKind::Binary(..)
            | OpKind::Negate(_)
            | OpKind::Compare(..)
            | OpKind::Cast(..)
            | OpKind::Select { .. }
            | OpKind::Offset { .. }
            | OpKind::Member { .. }
            | OpKind::Extract(..)
            | OpKind::Pack(_) => true,
            OpKind::Intrinsic(intrinsic, _) => intrinsic.is_pure(),
            OpKind::Load { .. }
            | OpKind::Store { .. }
            | OpKind::Copy { .. }
            | OpKind::Fill { .. }
            | OpKind::AtomicUpdate { .. }
            | OpKind::CompareExchange { .. }
            | OpKind::Fence(_)
            | OpKind::Call { .. }
            | OpKind::Construct(..)
            | OpKind::Refused(_) => false,
        }
    }
}
