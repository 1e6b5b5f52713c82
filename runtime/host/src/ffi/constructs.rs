//! The functions of [`ompcc_abi::entry`], which documents them.
//!
//! SAFETY, for the whole file: only rewritten host code calls these. Its strings are UTF-8 literals,
//! its unit is a record that the link step wrote, each handle is live and has one user at a time,
//! and each address and size is that of a variable or list item of the construct.

use super::or_stop;
use crate::construct::{Capture, Construct, Dimension};
use crate::host_memory::HostBytes;
use crate::mapping::Item;
use crate::program::{REGISTRY, Symbol, Unit};
use crate::runtime::Runtime;
use crate::{Result, lock};
use ompcc_abi::bundle;
use ompcc_abi::entry::{Address, EntryPoints, Handle, Text, UnitRecord, capture};
use ompcc_abi::launch::Request;
use std::ffi::CStr;

const _: EntryPoints = EntryPoints {
    __ompcc_register_unit,
    __ompcc_register_symbol,
    __ompcc_open,
    __ompcc_map,
    __ompcc_member_of,
    __ompcc_repeat,
    __ompcc_capture,
    __ompcc_kernel,
    __ompcc_launch,
    __ompcc_enter_data,
    __ompcc_exit_data,
    __ompcc_update,
    __ompcc_begin_data,
    __ompcc_device_address,
};

#[unsafe(no_mangle)]
unsafe extern "C" fn __ompcc_register_unit(record: UnitRecord, requires: u32) {
    unsafe { unit(record) };
    lock(&REGISTRY).requires |= requires;
}

#[unsafe(no_mangle)]
unsafe extern "C" fn __ompcc_register_symbol(
    record: UnitRecord,
    kind: u32,
    name: Text,
    address: Address,
) {
    let (unit, name) = unsafe { (unit(record), text(name)) };
    lock(&REGISTRY).symbols.push(Symbol { unit, kind, name, address: address as usize });
}

#[unsafe(no_mangle)]
unsafe extern "C" fn __ompcc_open(record: UnitRecord, place: Text, device: i64) -> Handle {
    let (unit, place) = unsafe { (unit(record), text(place)) };
    let Some(device) = or_stop(place, Runtime::get().and_then(|it| it.device(device))) else {
        return std::ptr::null_mut();
    };
    Box::into_raw(Box::new(Construct {
        device,
        unit,
        place,
        items: Vec::new(),
        dimensions: Vec::new(),
        kernel: "",
        captures: Vec::new(),
        request: Request::default(),
    }))
    .cast()
}

#[unsafe(no_mangle)]
unsafe extern "C" fn __ompcc_map(
    handle: Handle,
    name: Text,
    flags: u32,
    begin: Address,
    size: usize,
    base: Address,
    pointer: Address,
) {
    let (construct, name) = unsafe { (construct(handle), text(name)) };
    if size.cast_signed() < 0 {
        or_stop(construct.place, Err(format!("'{name}' has a negative length")))
    }
    if begin.is_null() && size > 0 {
        or_stop(construct.place, Err(format!("'{name}' is a section of a null pointer")))
    }
    let host = unsafe { HostBytes::new(begin as usize, size) };
    let pointer = (!pointer.is_null()).then_some(pointer as usize);
    construct.items.push(Item { name, flags, host, base: base as usize, pointer, structure: None });
}

#[unsafe(no_mangle)]
unsafe extern "C" fn __ompcc_member_of(handle: Handle, structure: Address) {
    let item = unsafe { construct(handle) }.items.last_mut().expect("an item comes first");
    item.structure = Some(structure as usize);
}

#[unsafe(no_mangle)]
unsafe extern "C" fn __ompcc_repeat(handle: Handle, count: usize, stride: usize) {
    let construct = unsafe { construct(handle) };
    let item = construct.items.len() - 1;
    if count.cast_signed() < 0 {
        let name = construct.items[item].name;
        or_stop(construct.place, Err(format!("'{name}' has a negative length")))
    }
    construct.dimensions.push((item, Dimension { count, stride }));
}

#[unsafe(no_mangle)]
unsafe extern "C" fn __ompcc_capture(handle: Handle, kind: u32, address: Address, size: usize) {
    let (construct, host) = unsafe { (construct(handle), HostBytes::new(address as usize, size)) };
    construct.captures.push(match kind {
        capture::POINTER | capture::POINTER_COPY => {
            let value = unsafe { address.cast::<usize>().read_unaligned() };
            Capture::Pointer {
                address: host.start(),
                value,
                is_copied: kind == capture::POINTER_COPY,
            }
        }
        capture::MAPPED => Capture::Mapped(host),
        capture::PRIVATE_COPY => Capture::PrivateCopy(host.bytes().into()),
        _ => Capture::Value(host.bytes().into()),
    });
}

#[unsafe(no_mangle)]
unsafe extern "C" fn __ompcc_kernel(
    handle: Handle,
    name: Text,
    teams: i64,
    thread_limit: i64,
    trip_count: i64,
    reduced_bytes: usize,
) {
    let (construct, name) = unsafe { (construct(handle), text(name)) };
    let stated = |value: i64| (value > 0).then(|| value.min(i32::MAX.into()) as u32);
    construct.kernel = name;
    construct.request = Request {
        num_teams: stated(teams),
        thread_limit: stated(thread_limit),
        trip_count: trip_count.try_into().ok(),
        reduced_bytes: reduced_bytes as u64,
    };
}

#[unsafe(no_mangle)]
unsafe extern "C" fn __ompcc_launch(handle: Handle) {
    unsafe { finish(handle, Construct::launch) }
}

#[unsafe(no_mangle)]
unsafe extern "C" fn __ompcc_enter_data(handle: Handle) {
    unsafe { finish(handle, Construct::enter_data) }
}

#[unsafe(no_mangle)]
unsafe extern "C" fn __ompcc_exit_data(handle: Handle) {
    unsafe { finish(handle, Construct::exit_data) }
}

#[unsafe(no_mangle)]
unsafe extern "C" fn __ompcc_update(handle: Handle) {
    unsafe { finish(handle, Construct::update) }
}

#[unsafe(no_mangle)]
unsafe extern "C" fn __ompcc_begin_data(handle: Handle) {
    let construct = unsafe { construct(handle) };
    or_stop(construct.place, construct.enter_data());
}

#[unsafe(no_mangle)]
unsafe extern "C" fn __ompcc_device_address(handle: Handle, address: Address) -> Handle {
    if handle.is_null() {
        return address.cast_mut();
    }
    let construct = unsafe { construct(handle) };
    or_stop(construct.place, construct.device_address(address as usize)) as Handle
}

unsafe fn finish(handle: Handle, action: fn(&mut Construct) -> Result<()>) {
    let mut construct = unsafe { Box::<Construct>::from_raw(handle.cast()) };
    or_stop(construct.place, action(&mut construct));
}

unsafe fn construct<'a>(handle: Handle) -> &'a mut Construct {
    unsafe { &mut *handle.cast() }
}

unsafe fn text(text: Text) -> &'static str {
    unsafe { CStr::from_ptr(text) }.to_str().unwrap_or_default()
}

unsafe fn unit(record: UnitRecord) -> Unit {
    let word = |at: *const u8| unsafe { at.cast::<[u8; bundle::WORD]>().read() };
    let (index, distance) = bundle::read_record(word(record));
    let bytes = unsafe {
        let length = record.add(distance);
        std::slice::from_raw_parts(length.add(bundle::WORD), usize::from_le_bytes(word(length)))
    };
    or_stop("ompcc", Unit::of(bytes, index))
}
