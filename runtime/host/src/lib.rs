//! The host runtime, linked into every program: data mapping, launches and GPU drivers.
//!
//! Calls from rewritten host code and from `omp.h` come in through [`ffi`]. Calls to a provider go
//! out: CUDA's driver, HIP or the [`simulator`].

mod checker;
mod construct;
mod device;
mod ffi;
mod host_memory;
mod launch;
mod libc;
mod mapping;
mod profile;
mod program;
mod runtime;
mod settings;
mod simulator;
mod trace;

use ompcc_provider::Result;
use std::sync::{Mutex, MutexGuard, PoisonError};

/// A panic aborts the program, so a poisoned lock is never seen.
fn lock<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}
