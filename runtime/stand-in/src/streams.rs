//! Streams and events. Waiting for any of them finishes all the device's work.

use std::ffi::c_uint;
use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};

use crate::Out;
use crate::gpu::{self, Handle};
use crate::status::Result;

/// Smaller handles name the default streams.
static NEXT_HANDLE: AtomicUsize = AtomicUsize::new(16);

driver_calls! {
    fn cuStreamCreate(stream: Out<Handle>, _: c_uint) {
        create(stream)
    }

    fn cuEventCreate(event: Out<Handle>, _: c_uint) {
        create(event)
    }

    fn cuCtxSynchronize() {
        finish()
    }

    fn cuStreamSynchronize(_: Handle) {
        finish()
    }

    fn cuStreamQuery(_: Handle) {
        finish()
    }

    fn cuEventSynchronize(_: Handle) {
        finish()
    }

    fn cuEventRecord(_: Handle, _: Handle) {
        gpu::current().map(drop)
    }

    fn cuStreamWaitEvent(_: Handle, _: Handle, _: c_uint) {
        gpu::current().map(drop)
    }

    /// The simulator's own time says nothing of a GPU's, so none is reported.
    fn cuEventElapsedTime(milliseconds: Out<f32>, _: Handle, _: Handle) {
        milliseconds.set(0.0)
    }

    fn cuStreamDestroy_v2(_: Handle) {
        gpu::all().map(drop)
    }

    fn cuEventDestroy(_: Handle) {
        gpu::all().map(drop)
    }

    fn cuEventDestroy_v2(_: Handle) {
        gpu::all().map(drop)
    }
}

fn create(handle: Out<Handle>) -> Result {
    gpu::current().and_then(|_| handle.set(NEXT_HANDLE.fetch_add(1, Relaxed)))
}

fn finish() -> Result {
    gpu::current()?.finish().map(drop)
}
