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
}

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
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
        write!(
            f,
            "{message} (block {block}, thread {thread}, in {function} at PTX line {ptx_line})"
        )
    }
}

impl fmt::Display for Location {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        write!(f, "{}:{}", self.file, self.line)
    }
}
