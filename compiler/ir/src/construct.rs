//! The OpenMP constructs that hold a region. None is left once the offload passes have run.
//!
//! Lowering has already turned data-sharing clauses into slots of the right region, and the simpler
//! directives into calls of the device runtime. Apart from the end of `Parallel`, no construct
//! implies a barrier: one that OpenMP asks for is a call of `__kmpc_barrier`.

use crate::{Operand, Type, Value};
use ompcc_source::{Span, Symbol};
use serde::{Deserialize, Serialize};

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub enum Construct {
    /// Only in a kernel's outermost region, with nothing around it that has an effect beyond slots.
    Teams,
    /// `condition` is a `Bool` and `num_threads` an `I32`.
    Parallel { condition: Option<Operand>, num_threads: Option<Operand> },
    /// Its region is one iteration.
    Loop(Loop),
    /// Every member of the group gets private copies for the region, which are then folded into the originals.
    /// It stands directly in the `Teams` or `Parallel` that has the clause, or directly around a worksharing loop.
    Reduction { among: Group, items: Vec<ReductionItem> },
    /// The lanes of a warp that runs in lock step pass through one at a time, so the region may wait for a lock.
    Exclusive,
    /// Serial code with side effects, which one thread runs in a kernel turned SPMD.
    Guard,
    /// What is left of a `Reduction` once its private copies exist: folds them into the originals. Its region is empty.
    Combine { among: Group, copies: Vec<PrivateCopy> },
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Group {
    Teams,
    Threads,
    /// Directly around a `simd` loop: the thread that meets it, unless the passes spread the loop.
    Lanes,
    /// Made by the passes: the teams of a block share one copy, and only update it, with atomics.
    Block,
}

/// A rectangular nest whose iterations are shared out. With neither `teams` nor `threads`, the
/// thread that meets it runs every iteration in order.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Loop {
    /// Outermost first.
    pub dimensions: Vec<Dimension>,
    /// `distribute`, with its `dist_schedule`.
    pub teams: Option<Schedule>,
    /// `for`, with its `schedule`.
    pub threads: Option<Schedule>,
    /// Iterations run one after another, in order, whichever thread has them.
    pub ordered: bool,
    /// A `simd` loop with no `safelen`.
    pub simd: bool,
}

/// All its operands and values have one type, `I32` or `I64`.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Dimension {
    /// Given to the region: the iteration's number, from 0.
    pub index: Value,
    /// Given to the region: `start + index * step`.
    pub counter: Value,
    pub start: Operand,
    pub step: Operand,
    /// Unsigned.
    pub trip_count: Operand,
    /// The reading under which the counter never wraps, if there is one.
    pub range: Option<Sign>,
    pub name: Symbol,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub enum Sign {
    Signed,
    Unsigned,
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Schedule {
    pub kind: ScheduleKind,
    /// An `I64`.
    pub chunk: Option<Operand>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum ScheduleKind {
    /// No clause, or `auto`: the compiler may choose.
    Any,
    Static,
    Dynamic,
    Guided,
    Runtime,
}

impl Schedule {
    pub const ANY: Schedule = Schedule { kind: ScheduleKind::Any, chunk: None };
}

/// One variable or array section of a `reduction` clause.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct ReductionItem {
    pub name: Symbol,
    pub span: Span,
    /// The address of the original's first element.
    pub original: Operand,
    /// Given to the region: the address of the private copy's first element.
    pub private: Value,
    /// Elements, as an `I64`; 1 for a scalar, complex number or struct.
    pub length: Operand,
    pub element_size: u64,
    pub element_align: u32,
    /// The function `(private, original)` that starts one element.
    pub initializer: Operand,
    /// The function `(out, in)` that folds one element into another.
    pub combiner: Operand,
    /// The operator as the clause spells it.
    pub identifier: Symbol,
    /// Set where the operator is OpenMP's own and an element is one scalar other than `_Bool`.
    pub builtin: Option<BuiltinReduction>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct PrivateCopy {
    pub name: Symbol,
    pub original: Operand,
    /// Of the elements, or of their address and count if they are on the heap.
    pub address: Operand,
    /// None if the elements are on the heap.
    pub length: Option<u64>,
    pub element_size: u64,
    pub element_align: u32,
    pub element_type: Option<Type>,
    pub combiner: Operand,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct BuiltinReduction {
    pub op: ReductionOp,
    pub ty: Type,
    pub sign: Sign,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum ReductionOp {
    Add,
    Multiply,
    BitAnd,
    BitOr,
    BitXor,
    LogicalAnd,
    LogicalOr,
    Min,
    Max,
}

/// One list of each construct's operands serves shared and mutable walks alike.
macro_rules! operands {
    ($construct:expr, $iter:ident) => {
        match $construct {
            Construct::Parallel { condition, num_threads } => {
                condition.$iter().chain(num_threads).collect()
            }
            Construct::Loop(Loop { dimensions, teams, threads, .. }) => {
                let bounds =
                    dimensions.$iter().flat_map(|Dimension { start, step, trip_count, .. }| {
                        [start, step, trip_count]
                    });
                bounds
                    .chain(teams.$iter().chain(threads).flat_map(|Schedule { chunk, .. }| chunk))
                    .collect()
            }
            Construct::Reduction { items, .. } => items
                .$iter()
                .flat_map(|ReductionItem { original, length, initializer, combiner, .. }| {
                    [original, length, initializer, combiner]
                })
                .collect(),
            Construct::Combine { copies, .. } => copies
                .$iter()
                .flat_map(|PrivateCopy { original, address, combiner, .. }| {
                    [original, address, combiner]
                })
                .collect(),
            Construct::Teams | Construct::Exclusive | Construct::Guard => vec![],
        }
    };
}

impl Construct {
    pub(crate) fn operands(&self) -> Vec<&Operand> {
        operands!(self, iter)
    }

    pub(crate) fn operands_mut(&mut self) -> Vec<&mut Operand> {
        operands!(self, iter_mut)
    }

    pub(crate) fn arguments(&self) -> Vec<Value> {
        match self {
            Construct::Loop(nest) => {
                nest.dimensions.iter().flat_map(|it| [it.index, it.counter]).collect()
            }
            Construct::Reduction { items, .. } => items.iter().map(|item| item.private).collect(),
            Construct::Teams
            | Construct::Parallel { .. }
            | Construct::Exclusive
            | Construct::Guard
            | Construct::Combine { .. } => vec![],
        }
    }

    pub(crate) fn arguments_mut(&mut self) -> Vec<&mut Value> {
        match self {
            Construct::Loop(nest) => {
                nest.dimensions.iter_mut().flat_map(|it| [&mut it.index, &mut it.counter]).collect()
            }
            Construct::Reduction { items, .. } => {
                items.iter_mut().map(|item| &mut item.private).collect()
            }
            Construct::Teams
            | Construct::Parallel { .. }
            | Construct::Exclusive
            | Construct::Guard
            | Construct::Combine { .. } => vec![],
        }
    }
}
