//! The parts of the C library that the runtime shares with the program.

#![allow(unsafe_code)]

use std::ffi::{c_int, c_void};

unsafe extern "C" {
    static stdout: *mut c_void;
    fn fwrite(bytes: *const u8, size: usize, count: usize, stream: *mut c_void) -> usize;
    fn fflush(stream: *mut c_void) -> c_int;
    pub safe fn atexit(handler: extern "C" fn()) -> c_int;
    pub safe fn _exit(status: c_int) -> !;
    pub fn malloc(bytes: usize) -> *mut c_void;
    pub fn free(address: *mut c_void);
}

/// Writes through C's buffer, which keeps the device's output in order with the program's.
pub fn print(bytes: &[u8]) {
    // SAFETY: the slice's length is stated, and C streams lock themselves.
    unsafe { fwrite(bytes.as_ptr(), 1, bytes.len(), stdout) };
}

/// Keeps what the program has printed ahead of a message on standard error.
pub fn flush() {
    // SAFETY: null stands for every stream.
    unsafe { fflush(std::ptr::null_mut()) };
}
