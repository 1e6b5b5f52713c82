//! The parts of the C library that the runtime shares with the program.

#![allow(unsafe_code)]

use std::ffi::c_void;

unsafe extern "C" {
    static stdout: *mut c_void;
    fn fwrite(bytes: *const u8, size: usize, count: usize, stream: *mut c_void) -> usize;
    pub safe fn malloc(bytes: usize) -> *mut c_void;
    pub fn free(address: *mut c_void);
}

/// Writes through C's buffer, which keeps the device's output in order with the program's.
pub fn print(bytes: &[u8]) {
    // SAFETY: the slice's length is stated, and C streams lock themselves.
    unsafe { fwrite(bytes.as_ptr(), 1, bytes.len(), stdout) };
}

