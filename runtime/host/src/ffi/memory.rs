//! The routines of `omp.h` that allocate and copy device memory (OpenMP 5.2, section 18.8).
//!
//! SAFETY, for the whole file: the specification has the caller pass valid addresses, and arrays of
//! as many elements as there are dimensions.

use super::or_stop;
use super::routines::{FAILURE, SUCCESS, begin};
use crate::construct::{Dimension, rows};
use crate::device::{Queue, UserMemory};
use crate::host_memory::HostBytes;
use crate::runtime::Runtime;
use crate::{Result, libc, lock};
use std::ffi::c_int;

/// Between two devices, data passes through the host this much at a time.
const RELAY_BYTES: usize = 64 << 20;

#[unsafe(no_mangle)]
extern "C" fn omp_target_alloc(bytes: usize, device: c_int) -> usize {
    if bytes == 0 {
        return 0;
    }
    let Some((Queue { device, .. }, is_pinned)) = &supplier("omp_target_alloc", device) else {
        // SAFETY: any size may be asked for.
        return unsafe { libc::malloc(bytes) } as usize;
    };
    let allocated = if *is_pinned {
        device
            .backend
            .allocate_pinned(bytes)
            .map(|it| (it.as_ptr() as usize, UserMemory::Pinned(it)))
    } else {
        device.allocate(bytes).map(|it| (it.address as usize, UserMemory::Device(it)))
    };
    let Ok((address, memory)) = allocated else { return 0 };
    lock(&device.user_memory).insert(address, memory);
    address
}

#[unsafe(no_mangle)]
unsafe extern "C" fn omp_target_free(address: usize, number: c_int) {
    let place = "omp_target_free";
    if address == 0 {
        return;
    }
    let Some((Queue { device, .. }, _)) = &supplier(place, number) else {
        return unsafe { libc::free(address as _) };
    };
    let memory = lock(&device.user_memory).remove(&address);
    let outcome = match memory {
        Some(UserMemory::Device(allocation)) => device.release(allocation),
        Some(UserMemory::Pinned(memory)) => device.backend.free_pinned(memory),
        None => Err(format!("{address:#x} is not in use from omp_target_alloc on device {number}")),
    };
    or_stop(place, outcome);
}

#[unsafe(no_mangle)]
unsafe extern "C" fn omp_target_memset(
    to: usize,
    byte: c_int,
    bytes: usize,
    device: c_int,
) -> usize {
    let place = "omp_target_memset";
    match holder(place, device, to) {
        _ if bytes == 0 => {}
        Some(mut queue) => {
            or_stop(place, queue.fill(to as u64, byte as u8, bytes).and_then(|()| queue.wait()));
        }
        None => unsafe { HostBytes::new(to, bytes) }.bytes_mut().fill(byte as u8),
    }
    to
}

#[unsafe(no_mangle)]
unsafe extern "C" fn omp_target_memcpy(
    to: usize,
    from: usize,
    bytes: usize,
    to_offset: usize,
    from_offset: usize,
    to_device: c_int,
    from_device: c_int,
) -> c_int {
    if bytes > 0 && (to == 0 || from == 0) {
        return FAILURE;
    }
    let row = [to.wrapping_add(to_offset), from.wrapping_add(from_offset)];
    unsafe { copy("omp_target_memcpy", [to_device, from_device], bytes, [row].into_iter()) }
}

#[unsafe(no_mangle)]
unsafe extern "C" fn omp_target_memcpy_rect(
    to: usize,
    from: usize,
    element: usize,
    rank: c_int,
    volume: *const usize,
    to_offsets: *const usize,
    from_offsets: *const usize,
    to_extents: *const usize,
    from_extents: *const usize,
    to_device: c_int,
    from_device: c_int,
) -> c_int {
    match (to, from) {
        // Asks how many dimensions are supported.
        (0, 0) => return c_int::MAX,
        (0, _) | (_, 0) => return FAILURE,
        _ if rank < 1 => return FAILURE,
        _ => {}
    }
    let (mut starts, mut strides, mut dimensions) = ([to, from], [element; 2], Vec::new());
    for index in (0..rank as usize).rev() {
        let [count, to_offset, from_offset, to_extent, from_extent] =
            [volume, to_offsets, from_offsets, to_extents, from_extents]
                .map(|array| unsafe { *array.add(index) });
        dimensions.push(strides.map(|stride| Dimension { count, stride }));
        let sides = [(to_offset, to_extent), (from_offset, from_extent)];
        for (side, (offset, extent)) in sides.into_iter().enumerate() {
            starts[side] = starts[side].wrapping_add(offset.wrapping_mul(strides[side]));
            strides[side] = strides[side].wrapping_mul(extent);
        }
    }
    let (bytes, offsets) = rows(element, dimensions);
    let rows = offsets.map(|offsets| [0, 1].map(|side| starts[side].wrapping_add(offsets[side])));
    unsafe { copy("omp_target_memcpy_rect", [to_device, from_device], bytes, rows) }
}

/// Copies `bytes` between each pair of addresses. In each pair the destination comes first.
unsafe fn copy(
    routine: &'static str,
    devices: [c_int; 2],
    bytes: usize,
    rows: impl Iterator<Item = [usize; 2]>,
) -> c_int {
    let mut rows = rows.peekable();
    let Some(&first) = rows.peek().filter(|_| bytes > 0) else { return SUCCESS };
    let host = |address| unsafe { HostBytes::new(address, bytes) };
    let outcome = match [0, 1].map(|side| holder(routine, devices[side], first[side])) {
        [None, None] => {
            rows.for_each(|[to, from]| unsafe { (to as *mut u8).copy_from(from as _, bytes) });
            Ok(())
        }
        [Some(mut queue), None] => rows
            .try_for_each(|[to, from]| queue.write(routine, to as u64, host(from).bytes()))
            .and_then(|()| queue.wait()),
        [None, Some(mut queue)] => rows
            .try_for_each(|[to, from]| queue.read(routine, host(to).bytes_mut(), from as u64))
            .and_then(|()| queue.wait()),
        [Some(mut queue), Some(_)] if devices[0] == devices[1] => rows
            .try_for_each(|[to, from]| queue.copy(routine, to as u64, from as u64, bytes))
            .and_then(|()| queue.wait()),
        [Some(mut destination), Some(mut source)] => {
            rows.try_for_each(|row| relay(&mut destination, &mut source, row, bytes))
        }
    };
    or_stop(routine, outcome);
    SUCCESS
}

/// The device that allocates for a device number, and whether it gives pinned host memory; or `None`
/// for `malloc`. Programs that require `unified_address` hand kernels what they get for the host.
fn supplier(routine: &'static str, device: c_int) -> Option<(Queue<'static>, bool)> {
    if let Some(queue) = begin(routine, device) {
        return has_own_memory(&queue).then_some((queue, false));
    }
    let first = or_stop(routine, Runtime::get()).devices.first()?;
    let is_pinned = first.shared.unified_address && !first.shared.unified_shared_memory;
    is_pinned.then(|| (or_stop(routine, first.begin(routine)), true))
}

/// With unified shared memory the host must be able to use what `omp_target_alloc` gives.
fn has_own_memory(queue: &Queue) -> bool {
    !queue.device.shared.unified_shared_memory
}

/// A queue on the device whose memory holds `address`, or `None` if the host's does.
fn holder(routine: &'static str, device: c_int, address: usize) -> Option<Queue<'static>> {
    begin(routine, device).filter(|queue| {
        has_own_memory(queue) || lock(&queue.device.table).has_device_address(address as u64)
    })
}

fn relay(
    destination: &mut Queue,
    source: &mut Queue,
    [to, from]: [usize; 2],
    bytes: usize,
) -> Result<()> {
    for offset in (0..bytes).step_by(RELAY_BYTES) {
        let length = RELAY_BYTES.min(bytes - offset);
        source.device.backend.activate()?;
        let part = source.fetch(source.place, (from + offset) as u64, length)?;
        destination.device.backend.activate()?;
        destination.write(destination.place, (to + offset) as u64, &part)?;
        destination.wait()?;
    }
    Ok(())
}
