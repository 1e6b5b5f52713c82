//! Allocation and copies. As in CUDA, only pinned host memory is touched after a call returns.

use std::ffi::c_uint;
use std::slice::{from_raw_parts, from_raw_parts_mut};

use crate::Out;
use crate::gpu::{self, Handle};
use crate::status::{self, Result};

driver_calls! {
    fn cuMemAlloc_v2(address: Out<u64>, bytes: u64) {
        address.set(allocate(bytes)?)
    }

    fn cuMemAllocAsync(address: Out<u64>, bytes: u64, _: Handle) {
        address.set(allocate(bytes)?)
    }

    fn cuMemAllocManaged(_: Out<u64>, _: u64, _: c_uint) {
        Err(status::NOT_SUPPORTED)
    }

    fn cuMemFree_v2(address: u64) {
        Ok(gpu::current()?.finish()?.free(address)?)
    }

    fn cuMemFreeAsync(address: u64, _: Handle) {
        gpu::current()?.enqueue(move |device| Ok(device.free(address)?))
    }

    fn cuMemAllocHost_v2(address: Out<u64>, bytes: u64) {
        address.set(allocate_pinned(bytes)?)
    }

    fn cuMemHostAlloc(address: Out<u64>, bytes: u64, _: c_uint) {
        address.set(allocate_pinned(bytes)?)
    }

    fn cuMemFreeHost(address: u64) {
        let gpu = gpu::current()?;
        gpu.objects().pinned.remove(&address).ok_or(status::INVALID_VALUE)?;
        Ok(gpu.finish()?.free(address)?)
    }

    fn cuMemHostGetFlags(flags: Out<c_uint>, address: u64) {
        if gpu::current()?.is_pinned(address) { flags.set(0) } else { Err(status::INVALID_VALUE) }
    }

    fn cuMemcpyHtoD_v2(to: u64, from: *const u8, bytes: usize) {
        // SAFETY: the caller names its own memory.
        Ok(gpu::current()?.finish()?.write(to, unsafe { from_raw_parts(from, bytes) })?)
    }

    fn cuMemcpyDtoH_v2(to: *mut u8, from: u64, bytes: usize) {
        // SAFETY: the caller names its own memory.
        Ok(gpu::current()?.finish()?.read(from, unsafe { from_raw_parts_mut(to, bytes) })?)
    }

    fn cuMemcpyHtoDAsync_v2(to: u64, from: *const u8, bytes: usize, _: Handle) {
        if gpu::current()?.is_pinned(from as u64) {
            return copy(to, from as u64, bytes);
        }
        // SAFETY: the caller names its own memory.
        Ok(gpu::current()?.finish()?.write(to, unsafe { from_raw_parts(from, bytes) })?)
    }

    fn cuMemcpyDtoHAsync_v2(to: *mut u8, from: u64, bytes: usize, _: Handle) {
        if gpu::current()?.is_pinned(to as u64) {
            return copy(to as u64, from, bytes);
        }
        // SAFETY: the caller names its own memory.
        Ok(gpu::current()?.finish()?.read(from, unsafe { from_raw_parts_mut(to, bytes) })?)
    }

    fn cuMemcpyDtoDAsync_v2(to: u64, from: u64, bytes: usize, _: Handle) {
        copy(to, from, bytes)
    }

    fn cuMemcpyPeerAsync(_: u64, _: Handle, _: u64, _: Handle, _: usize, _: Handle) {
        Err(status::NOT_SUPPORTED)
    }

    fn cuMemsetD8_v2(address: u64, value: u8, bytes: u64) {
        Ok(gpu::current()?.finish()?.fill(address, value, bytes)?)
    }

    fn cuMemsetD8Async(address: u64, value: u8, bytes: u64, _: Handle) {
        gpu::current()?.enqueue(move |device| Ok(device.fill(address, value, bytes)?))
    }
}

fn allocate(bytes: u64) -> Result<u64> {
    if bytes == 0 {
        Err(status::INVALID_VALUE)
    } else {
        Ok(gpu::current()?.device.allocate(bytes)?)
    }
}

fn allocate_pinned(bytes: u64) -> Result<u64> {
    let gpu = gpu::current()?;
    let address = gpu.device.allocate_pinned(bytes)?;
    gpu.objects().pinned.insert(address, address + bytes);
    Ok(address)
}

fn copy(to: u64, from: u64, bytes: usize) -> Result {
    gpu::current()?.enqueue(move |device| Ok(device.copy(to, from, bytes as u64)?))
}
