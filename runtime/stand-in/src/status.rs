//! The values of `CUresult` that the stand-in returns.

use std::ffi::{CStr, c_char, c_int};

use ompcc_sim::{Error, FaultKind};

use crate::Out;

pub type Result<T = ()> = std::result::Result<T, Status>;

#[derive(Clone, Copy, PartialEq, Eq)]
pub struct Status(c_int, &'static CStr);

pub const INVALID_VALUE: Status = Status(1, c"invalid argument");
pub const OUT_OF_MEMORY: Status = Status(2, c"out of memory");
pub const NOT_INITIALIZED: Status = Status(3, c"initialization error");
pub const INVALID_DEVICE: Status = Status(101, c"invalid device ordinal");
pub const INVALID_CONTEXT: Status = Status(201, c"invalid device context");
pub const NO_BINARY: Status =
    Status(209, c"no kernel image is available for execution on the device");
pub const INVALID_PTX: Status = Status(218, c"a PTX JIT compilation failed");
pub const INVALID_HANDLE: Status = Status(400, c"invalid resource handle");
pub const NOT_FOUND: Status = Status(500, c"named symbol not found");
pub const ILLEGAL_ADDRESS: Status = Status(700, c"an illegal memory access was encountered");
pub const ASSERT: Status = Status(710, c"device-side assert triggered");
pub const MISALIGNED_ADDRESS: Status = Status(716, c"misaligned address");
pub const LAUNCH_FAILED: Status = Status(719, c"unspecified launch failure");
pub const NOT_SUPPORTED: Status = Status(801, c"operation not supported");

const ALL: [Status; 15] = [
    Status(0, c"no error"),
    INVALID_VALUE,
    OUT_OF_MEMORY,
    NOT_INITIALIZED,
    INVALID_DEVICE,
    INVALID_CONTEXT,
    NO_BINARY,
    INVALID_PTX,
    INVALID_HANDLE,
    NOT_FOUND,
    ILLEGAL_ADDRESS,
    ASSERT,
    MISALIGNED_ADDRESS,
    LAUNCH_FAILED,
    NOT_SUPPORTED,
];

driver_calls! {
    fn cuGetErrorString(code: c_int, text: Out<*const c_char>) {
        let known = ALL.iter().find(|status| status.0 == code);
        text.set(known.map_or(std::ptr::null(), |status| status.1.as_ptr()))?;
        known.map(drop).ok_or(INVALID_VALUE)
    }
}

pub fn of_call(call: impl FnOnce() -> Result) -> c_int {
    call().err().map_or(0, |status| status.0)
}

/// A code cannot carry the simulator's explanation, so that goes to standard error.
impl From<Error> for Status {
    fn from(error: Error) -> Self {
        let status = match &error {
            Error::OutOfMemory { .. } => return OUT_OF_MEMORY,
            Error::InvalidAddress { .. } | Error::InvalidLaunch(_) => INVALID_VALUE,
            Error::InvalidPtx { .. } | Error::Unsupported { .. } => INVALID_PTX,
            Error::Fault(fault) => match fault.kind {
                FaultKind::HostPointer | FaultKind::OutOfRange | FaultKind::StackOverflow => {
                    ILLEGAL_ADDRESS
                }
                FaultKind::Misaligned => MISALIGNED_ADDRESS,
                FaultKind::Assertion => ASSERT,
                _ => LAUNCH_FAILED,
            },
        };
        crate::log::complain(&error);
        status
    }
}
