//! A module in the form that runs: what `decode` makes and `machine` steps through.
//!
//! One PTX instruction becomes one or more steps. Operands are rows of 64-bit cells, one cell for
//! each lane, so a step is a short loop that the host's vector unit can run.

use std::ops::Range;

use crate::Location;
use crate::formula::{Formula, Scalar};
use crate::ptx::{Space, Type};

/// An index into [`Program::steps`].
pub type Pc = u32;
pub const NOWHERE: Pc = Pc::MAX;

#[derive(Default)]
pub struct Program {
    pub warp_size: usize,
    /// As on AMD: lanes never run independently, and a barrier counts waves.
    pub is_lock_step: bool,
    pub steps: Vec<Step>,
    /// One for each step.
    pub origins: Vec<Origin>,
    /// Rows that hold the same value in every lane.
    pub constants: Vec<u64>,
    pub functions: Vec<Function>,
    pub shared_variables: Vec<SharedVariable>,
    pub files: Vec<String>,
}

pub struct Function {
    pub name: String,
    pub steps: Range<Pc>,
    /// A frame holds the result rows, then the parameter rows, then the other registers.
    pub result_rows: usize,
    pub parameter_rows: usize,
    pub frame_cells: usize,
    pub local_bytes: u64,
}

pub struct SharedVariable {
    pub name: String,
    /// `None` where the launch gives the size.
    pub bytes: Option<u64>,
    pub alignment: u64,
}

#[derive(Clone, Copy, Default)]
pub struct Origin {
    pub function: u32,
    pub ptx_line: u32,
    /// The file and line of the user's source that was named last.
    pub source: Option<(u32, u32)>,
}

pub struct Step {
    pub operation: Operation,
    pub results: Box<[Row]>,
    pub sources: Box<[Row]>,
    /// How many PTX instructions it stands for in the count.
    pub instructions: u32,
}

/// Where a row's first cell is, in the current frame or among the constants.
///
/// Until registers are allocated, a row of the frame holds the number of a virtual register.
#[derive(Clone, Copy, PartialEq, Eq)]
pub struct Row {
    pub start: u32,
    pub is_constant: bool,
}

pub enum Operation {
    /// Has three sources and one result.
    Compute(Formula),
    Read(Special),
    /// From the address in the source, one element for each result.
    Load(Access),
    /// To the address in the first source, one element for each further source.
    Store(Access),
    /// Replaces the value at the first source by a function of it and two more sources.
    Atomic(Access, Update),
    /// Sources: address, then the expected value if any, then the new one, in 64-bit halves.
    WideAtomic(Access),
    Fence(Ordering, Scope),
    /// Takes the source's bytes from the thread's stack.
    Allocate {
        alignment: u64,
    },
    RestoreStack,
    Jump(Pc),
    /// Lanes whose source equals `when` go to `target`; all meet again at `rejoin`.
    Branch {
        when: bool,
        target: Pc,
        rejoin: Pc,
    },
    Switch {
        targets: Box<[Pc]>,
        rejoin: Pc,
    },
    /// The first source is the function's address, the rest are its arguments.
    Call,
    Return,
    Exit,
    Trap,
    Sleep,
    /// Sources: barrier number, thread count (0 for all), predicate.
    Barrier(Barrier),
    /// Sources: member mask, value, lane, clamp. Results: value, predicate.
    Exchange(Exchange),
    Service(Service),
    Marker(Marker),
}

pub struct Update {
    pub apply: Scalar,
    /// False where the old value is only handed back or compared.
    pub computes: bool,
}

/// A call that the compiler's instrumentation added for the checker, with its arguments.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Marker {
    /// Name, address, the pointer that the address was derived from, bytes.
    Read,
    /// As `Read`, for bytes that are only moved.
    Copy,
    Write,
    /// Name, offset of an access in a member that is an array, its bytes, the member's bytes.
    Member,
    /// Name, address, bytes and margin of a variable that comes to life.
    Object,
    /// Address and bytes of a block from the heap, and whether it has no value yet.
    Block,
    /// Address of a block or variable that is about to be freed.
    Release,
    /// A value that was loaded and is not used.
    Keep,
    /// Name of a variable that has no value yet. Gives that value.
    Undefined,
    /// Team number, thread number.
    Identity,
    /// The number of one of the program's barriers, and the threads in the team.
    Arrive,
    /// The barrier's number.
    Depart,
}

#[derive(Clone, Copy)]
pub struct Access {
    pub space: Space,
    pub element: Type,
    /// Of all elements together, which is also the alignment.
    pub bytes: u64,
    pub offset: u64,
    /// `None` for a weak access.
    pub strength: Option<(Ordering, Scope)>,
    /// Perhaps part of an 8- or 16-bit atomic that LLVM widened to the aligned word, which may
    /// reach past the end of the object.
    pub is_widened: bool,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub struct Ordering {
    pub acquires: bool,
    pub releases: bool,
}

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Scope {
    Block,
    Device,
}

#[derive(Clone, Copy)]
pub enum Special {
    Thread(usize),
    BlockSize(usize),
    Block(usize),
    GridSize(usize),
    Lane,
    Warp,
    Multiprocessor,
    ActiveMask,
    Clock,
    DynamicSharedBytes,
    SharedBytes,
    SharedVariable(usize),
    SharedWindow,
    LocalWindow,
    StackTop,
    /// A kernel's argument, at an offset in the launch's read-only memory.
    Argument(u32, Type),
}

#[derive(Clone, Copy)]
pub struct Barrier {
    pub is_aligned: bool,
    /// False for `barrier.arrive`.
    pub waits: bool,
    pub reduction: Option<Poll>,
}

/// How the predicates of several threads become one answer.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Poll {
    All,
    Any,
    Uniform,
    Count,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Exchange {
    Synchronise,
    Shuffle(Shuffle),
    Vote(Poll),
    Ballot,
    MatchAny(Type),
    MatchAll(Type),
    Reduce(Fold, Type),
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Shuffle {
    Up,
    Down,
    Butterfly,
    Index,
    /// From any lane of a wave of either size.
    Permute,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Fold {
    Add,
    Min,
    Max,
    And,
    Or,
    Xor,
}

/// A function that the driver provides, or the simulator alone.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Service {
    Print,
    Malloc,
    Free,
    AssertionFailed,
    /// Hands bytes to the device's listener.
    Trace,
}

impl Program {
    /// The first line of the user's source along a chain of calls, innermost first.
    pub fn location(&self, mut chain: impl Iterator<Item = Pc>) -> Option<Location> {
        let (file, line) = chain.find_map(|pc| self.origins[pc as usize].source)?;
        Some(Location { file: self.files[file as usize].clone(), line })
    }

    pub fn steps_of(&self, function: &Function) -> &[Step] {
        &self.steps[function.steps.start as usize..function.steps.end as usize]
    }
}

impl Ordering {
    pub const RELAXED: Self = Self { acquires: false, releases: false };
    pub const BOTH: Self = Self { acquires: true, releases: true };
}

impl Poll {
    pub fn answer(self, in_favour: u32, voters: u32) -> u64 {
        match self {
            Self::All => (in_favour == voters).into(),
            Self::Any => (in_favour > 0).into(),
            Self::Uniform => (in_favour == 0 || in_favour == voters).into(),
            Self::Count => in_favour.into(),
        }
    }
}

impl Fold {
    pub const NAMES: [(&str, Self); 6] = [
        ("add", Self::Add),
        ("min", Self::Min),
        ("max", Self::Max),
        ("and", Self::And),
        ("or", Self::Or),
        ("xor", Self::Xor),
    ];

    #[inline(always)]
    pub fn apply(self, ty: Type, a: u64, b: u64) -> u64 {
        match self {
            Self::Add => a.wrapping_add(b),
            Self::Min => {
                if ty.rank(a) < ty.rank(b) {
                    a
                } else {
                    b
                }
            }
            Self::Max => {
                if ty.rank(a) > ty.rank(b) {
                    a
                } else {
                    b
                }
            }
            Self::And => a & b,
            Self::Or => a | b,
            Self::Xor => a ^ b,
        }
    }
}
