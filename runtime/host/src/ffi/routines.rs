//! The routines of `omp.h` that ask about devices and their tables (OpenMP 5.2, sections 18.7, 18.8).
//!
//! The host's OpenMP library knows no devices, so these take the place of its functions.

use super::or_stop;
use crate::device::{Origin, Queue};
use crate::mapping::{Block, Entry, Lifetime, Table};
use crate::runtime::Runtime;
use crate::{Result, lock};
use std::ffi::c_int;
use std::sync::Arc;

pub const SUCCESS: c_int = 0;
pub const FAILURE: c_int = -1;

#[unsafe(no_mangle)]
extern "C" fn omp_get_num_devices() -> c_int {
    or_stop("omp_get_num_devices", Runtime::get()).devices.len() as c_int
}

#[unsafe(no_mangle)]
extern "C" fn omp_get_initial_device() -> c_int {
    omp_get_num_devices()
}

#[unsafe(no_mangle)]
extern "C" fn omp_get_device_num() -> c_int {
    omp_get_initial_device()
}

#[unsafe(no_mangle)]
extern "C" fn omp_target_is_present(address: usize, device: c_int) -> c_int {
    let is_present =
        |table: &mut Table, is_shared| is_shared || table.containing(address).is_some();
    with_table("omp_target_is_present", device, is_present).unwrap_or(true).into()
}

#[unsafe(no_mangle)]
extern "C" fn omp_target_is_accessible(_address: usize, _bytes: usize, device: c_int) -> c_int {
    with_table("omp_target_is_accessible", device, |_, is_shared| is_shared).unwrap_or(true).into()
}

#[unsafe(no_mangle)]
extern "C" fn omp_get_mapped_ptr(address: usize, device: c_int) -> usize {
    let translate = |table: &mut Table, is_shared| match table.containing(address) {
        Some(entry) => entry.block.translate(address) as usize,
        None if is_shared => address,
        None => 0,
    };
    with_table("omp_get_mapped_ptr", device, translate).unwrap_or(address)
}

#[unsafe(no_mangle)]
extern "C" fn omp_target_associate_ptr(
    host: usize,
    memory: u64,
    bytes: usize,
    offset: usize,
    device: c_int,
) -> c_int {
    let place = "omp_target_associate_ptr";
    let (range, address) = (host..host.saturating_add(bytes), memory.wrapping_add(offset as u64));
    let associate = |table: &mut Table, _| {
        if let Some(entry) = table.overlapping(range.clone()).next() {
            return entry.host.start == host && entry.block.translate(host) == address;
        }
        if range.is_empty() || memory == 0 {
            return false;
        }
        let block = Arc::new(Block { host: range, device: address, allocation: None });
        let origin = Origin { name: "associated memory", place };
        table.insert(Entry::whole(block, Lifetime::Associated, origin));
        true
    };
    status(with_table(place, device, associate).unwrap_or(false))
}

#[unsafe(no_mangle)]
extern "C" fn omp_target_disassociate_ptr(host: usize, device: c_int) -> c_int {
    let disassociate = |table: &mut Table, _| {
        let found = table.starting_at(host).is_some_and(|it| it.lifetime == Lifetime::Associated);
        found && table.remove(host).is_none()
    };
    status(with_table("omp_target_disassociate_ptr", device, disassociate).unwrap_or(false))
}

/// Idle memory goes back to the driver. Mapped data stays, which even a hard pause allows.
#[unsafe(no_mangle)]
extern "C" fn omp_pause_resource(_kind: c_int, device: c_int) -> c_int {
    let place = "omp_pause_resource";
    let released = begin(place, device).map(|queue| queue.device.release_idle_memory());
    or_stop(place, released.unwrap_or(Ok(())));
    SUCCESS
}

/// No tool can be attached, which `omp_control_tool_notool` says.
#[unsafe(no_mangle)]
extern "C" fn omp_control_tool(_command: c_int, _modifier: c_int, _argument: usize) -> c_int {
    -2
}

/// A queue on the device, or `None` for the host.
pub fn begin(routine: &'static str, device: c_int) -> Option<Queue<'static>> {
    let begin = || -> Result<_> {
        Runtime::get()?.device(device.into())?.map(|device| device.begin(routine)).transpose()
    };
    or_stop(routine, begin())
}

/// `action` is also told whether the device shares the host's memory.
fn with_table<T>(
    routine: &'static str,
    device: c_int,
    action: impl FnOnce(&mut Table, bool) -> T,
) -> Option<T> {
    let device = begin(routine, device)?.device;
    Some(action(&mut lock(&device.table), device.shared.unified_shared_memory))
}

pub fn status(succeeded: bool) -> c_int {
    if succeeded { SUCCESS } else { FAILURE }
}
