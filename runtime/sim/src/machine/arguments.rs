//! The read-only memory of a launch: what AMD's runtime tells a kernel, then the arguments.

use crate::Launch;
use crate::memory::Storage;
use crate::memory::address::Window;

pub const DISPATCH_PACKET: u64 = Window::Arguments.start();
pub const IMPLICIT_ARGUMENTS: u64 = DISPATCH_PACKET + 64;
pub const FIRST_ARGUMENT: u64 = DISPATCH_PACKET + 512;

pub fn segment(launch: &Launch) -> Storage {
    let offset = |address| (address - Window::Arguments.start()) as usize;
    let mut storage = Storage::default();
    storage.reserve(offset(FIRST_ARGUMENT) + launch.arguments.len());
    let put = |address, bytes: &[u8]| storage.at(offset(address)).write(bytes);
    for (axis, (blocks, threads)) in (0..).zip(launch.grid.into_iter().zip(launch.block)) {
        // The layouts of `hsa_kernel_dispatch_packet_t`, and of code object version 5.
        put(DISPATCH_PACKET + 4 + 2 * axis, &(threads as u16).to_le_bytes());
        put(DISPATCH_PACKET + 12 + 4 * axis, &blocks.wrapping_mul(threads).to_le_bytes());
        put(IMPLICIT_ARGUMENTS + 4 * axis, &blocks.to_le_bytes());
        put(IMPLICIT_ARGUMENTS + 12 + 2 * axis, &(threads as u16).to_le_bytes());
    }
    put(FIRST_ARGUMENT, launch.arguments);
    storage
}
