//! Devices and their primary contexts.

use std::ffi::{c_int, c_uint};

use ompcc_sim::{Limit, SHAPE};

use crate::Out;
use crate::gpu::{self, CURRENT, Handle};
use crate::status::{self, Result};

const DRIVER_VERSION: c_int = 13_000;

driver_calls! {
    fn cuInit(_: c_uint) {
        gpu::initialise()
    }

    fn cuDriverGetVersion(version: Out<c_int>) {
        version.set(DRIVER_VERSION)
    }

    fn cuDeviceGetCount(count: Out<c_int>) {
        count.set(gpu::all()?.len() as c_int)
    }

    fn cuDeviceGet(device: Out<c_int>, ordinal: c_int) {
        gpu::numbered(ordinal).and_then(|_| device.set(ordinal))
    }

    fn cuDeviceGetName(name: *mut u8, room: c_int, device: c_int) {
        gpu::numbered(device)?;
        let room = usize::try_from(room).ok().filter(|&room| room > 0).ok_or(status::INVALID_VALUE)?;
        let bytes = SHAPE.name.bytes().take(room - 1).chain([0]);
        bytes.enumerate().try_for_each(|(index, byte)| Out(name.wrapping_add(index)).set(byte))
    }

    fn cuDeviceTotalMem_v2(bytes: Out<u64>, device: c_int) {
        gpu::numbered(device).and_then(|_| bytes.set(SHAPE.memory_bytes))
    }

    fn cuDeviceGetAttribute(value: Out<u32>, which: c_int, device: c_int) {
        gpu::numbered(device).and_then(|_| value.set(attribute(which)?))
    }

    fn cuDeviceCanAccessPeer(can: Out<c_int>, _: c_int, _: c_int) {
        can.set(0)
    }

    fn cuCtxEnablePeerAccess(_: Handle, _: c_uint) {
        Err(status::NOT_SUPPORTED)
    }

    fn cuDevicePrimaryCtxRetain(context: Out<Handle>, device: c_int) {
        gpu::numbered(device)?.objects().context_users += 1;
        context.set(device as Handle + 1)
    }

    fn cuDevicePrimaryCtxRelease_v2(device: c_int) {
        let mut objects = gpu::numbered(device)?.objects();
        objects.context_users = objects.context_users.checked_sub(1).ok_or(status::INVALID_CONTEXT)?;
        Ok(())
    }

    fn cuDevicePrimaryCtxGetState(device: c_int, flags: Out<c_uint>, is_active: Out<c_int>) {
        is_active.set((gpu::numbered(device)?.objects().context_users > 0).into())?;
        flags.set(0)
    }

    /// The flags only say how a thread should wait.
    fn cuDevicePrimaryCtxSetFlags_v2(device: c_int, _: c_uint) {
        gpu::numbered(device).map(drop)
    }

    fn cuCtxSetCurrent(context: Handle) {
        if context > gpu::all()?.len() {
            return Err(status::INVALID_CONTEXT);
        }
        CURRENT.set(context);
        Ok(())
    }

    fn cuCtxGetDevice(device: Out<c_int>) {
        gpu::current().and_then(|_| device.set(CURRENT.get() as c_int - 1))
    }

    fn cuCtxGetLimit(value: Out<u64>, which: c_int) {
        value.set(gpu::current()?.device.limit(limit(which)?))
    }

    fn cuCtxSetLimit(which: c_int, value: u64) {
        let limit = limit(which)?;
        if matches!(limit, Limit::StackBytes) && value > SHAPE.local_bytes_per_thread {
            return Err(status::INVALID_VALUE);
        }
        gpu::current()?.finish()?.set_limit(limit, value);
        Ok(())
    }
}

/// By `CUlimit`.
fn limit(which: c_int) -> Result<Limit> {
    match which {
        0 => Ok(Limit::StackBytes),
        2 => Ok(Limit::HeapBytes),
        _ => Err(status::NOT_SUPPORTED),
    }
}

/// By `CUdevice_attribute`. What is not listed is a feature that the simulator does not have.
fn attribute(which: c_int) -> Result<u32> {
    const WARP_SIZE: c_int = 10;
    const UNIFIED_ADDRESSING: c_int = 41;
    Ok(match which {
        ..=0 => return Err(status::INVALID_VALUE),
        1 => SHAPE.threads_per_block,
        2..=4 => SHAPE.max_block[which as usize - 2],
        5..=7 => SHAPE.max_grid[which as usize - 5],
        8 | 97 => SHAPE.shared_bytes_per_block,
        WARP_SIZE => SHAPE.warp_size,
        16 => SHAPE.multiprocessors,
        39 => SHAPE.threads_per_multiprocessor,
        UNIFIED_ADDRESSING => 1,
        75 => SHAPE.compute_capability.0,
        76 => SHAPE.compute_capability.1,
        81 => SHAPE.shared_bytes_per_multiprocessor,
        106 => SHAPE.blocks_per_multiprocessor,
        _ => 0,
    })
}
