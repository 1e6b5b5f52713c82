//! The ways a request can fail. A fault of the program and a gap in the simulator are kept apart.

use std::fmt;

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Error {
    OutOfMemory {
        bytes: u64,
    },
    /// A copy or a free named memory that the device does not own.
    InvalidAddress {
        address: u64,
        bytes: u64,
    },
    InvalidPtx {
        line: u32,
        message: String,
    },
    /// Valid PTX, perhaps, but the simulator lacks the instruction.
    Unsupported {
        line: u32,
        instruction: String,
    },
    InvalidLaunch(String),
    Fault(Box<Fault>),
}

/// What a running kernel did wrong, and where.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Fault {
    pub kind: FaultKind,
    pub message: String,
    pub kernel: String,
    pub block: u64,
    pub thread: u32,
    /// The innermost line of the user's own source, when the PTX has `.loc` directives.
    pub location: Option<Location>,
    pub function: String,
    pub ptx_line: u32,
    /// Known under the checker.
    pub team: Option<Identity>,
    pub notes: Vec<String>,
    /// How often the checker saw it, counting each thread.
    pub count: u64,
}

/// What OpenMP calls a thread.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Identity {
    pub team: u32,
    pub thread: u32,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum FaultKind {
    HostPointer,
    OutOfRange,
    Misaligned,
    StackOverflow,
    InvalidCall,
    /// A barrier or a warp-wide operation was used against its rules.
    Divergence,
    Deadlock,
    Assertion,
    Trap,
    /// Only the checker finds this and the next two, and the kernel goes on.
    Race,
    /// The use of memory that nothing wrote.
    Undefined,
    /// A read of a mapped copy whose original has changed.
    Stale,
}

#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Location {
    pub file: String,
    pub line: u32,
}

impl fmt::Display for Error {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        match self {
            Self::OutOfMemory { bytes } => write!(f, "out of device memory for {bytes} bytes"),
            Self::InvalidAddress { address, bytes } => {
                write!(f, "the {bytes} bytes at {address:#x} are not device memory")
            }
            Self::InvalidPtx { line, message } => write!(f, "PTX line {line}: {message}"),
            Self::Unsupported { line, instruction } => {
                write!(f, "PTX line {line}: the simulator lacks the instruction '{instruction}'")
            }
            Self::InvalidLaunch(message) => write!(f, "invalid launch: {message}"),
            Self::Fault(fault) => fault.fmt(f),
        }
    }
}

impl std::error::Error for Error {}

impl fmt::Display for Fault {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        if let Some(location) = &self.location {
            write!(f, "{location}: ")?;
        }
        let Self { message, block, thread, function, ptx_line, .. } = self;
        match self.team {
            Some(identity) => write!(f, "error: {message}\n  in {identity}")?,
            None => write!(
                f,
                "{message} (block {block}, thread {thread}, in {function} at PTX line {ptx_line})"
            )?,
        }
        match self.count {
            0 | 1 => {}
            2 => write!(f, ", and once more")?,
            count => write!(f, ", and {} more times", count - 1)?,
        }
        self.notes.iter().try_for_each(|note| write!(f, "\n  {note}"))
    }
}

impl fmt::Display for Identity {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        write!(f, "team {}, thread {}", self.team, self.thread)
    }
}

impl fmt::Display for Location {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        write!(f, "{}:{}", self.file, self.line)
    }
}
