//! The host storage behind simulated memory. All unchecked memory access is in this file.
//!
//! Blocks run on several host threads and a kernel may race, so kernels go through atomics.
//! Acquire and release order is free on x86 and makes every fence of a kernel hold elsewhere.
#![allow(unsafe_code)]

use std::alloc::{self, Layout};
use std::ffi::{c_int, c_void};
use std::ops::Range;
use std::ptr::{self, NonNull};
use std::sync::atomic::Ordering::{Acquire, Release, SeqCst};
use std::sync::atomic::{AtomicU8, AtomicU16, AtomicU32, AtomicU64};

/// What `calloc` gives, which leaves large storage to be backed page by page.
const HOST_ALIGNMENT: usize = 16;
/// What CUDA promises, and so what pinned memory, whose host address kernels see, must have.
const ALIGNMENT: usize = 256;

pub struct Storage {
    memory: NonNull<u8>,
    layout: Layout,
    start: Pointer,
    bytes: usize,
}

// SAFETY: a `Storage` owns its memory, and shared access goes through `Pointer`.
unsafe impl Send for Storage {}
// SAFETY: as for `Send`.
unsafe impl Sync for Storage {}

impl Storage {
    /// The storage reaches past `bytes` to the end of the last word.
    pub fn zeroed(bytes: usize) -> Option<Self> {
        let layout = Layout::from_size_align(bytes.checked_add(ALIGNMENT)?, HOST_ALIGNMENT).ok()?;
        // SAFETY: the layout's size is not zero.
        let memory = NonNull::new(unsafe { alloc::alloc_zeroed(layout) })?;
        let start = Pointer(memory.as_ptr().expose_provenance().next_multiple_of(ALIGNMENT));
        Some(Self { memory, layout, start, bytes })
    }

    /// For the simulator's own small storage. What it held is lost if it has to grow.
    pub fn reserve(&mut self, bytes: usize) {
        if bytes > self.bytes {
            *self = Self::zeroed(bytes).expect("the host is out of memory");
        }
    }

    pub fn bytes(&self) -> usize {
        self.bytes
    }

    #[inline(always)]
    pub fn at(&self, offset: usize) -> Pointer {
        Pointer(self.start.0 + offset)
    }

    /// Fills every word that `range` touches.
    pub fn fill(&mut self, range: Range<usize>, pattern: u64) {
        // SAFETY: the words lie inside the padded storage, which is borrowed exclusively.
        let words =
            unsafe { std::slice::from_raw_parts_mut(self.start.cast(), self.bytes.div_ceil(8)) };
        words[range.start / 8..range.end.div_ceil(8)].fill(pattern);
    }
}

impl Default for Storage {
    fn default() -> Self {
        Self::zeroed(0).expect("the host is out of memory")
    }
}

impl Drop for Storage {
    fn drop(&mut self) {
        // SAFETY: `zeroed` allocated this memory with this layout.
        unsafe { alloc::dealloc(self.memory.as_ptr(), self.layout) }
    }
}

/// A place in storage, for which a lookup has checked range and alignment.
///
/// The crate keeps one rule that makes these methods sound: a pointer is used only for the size it
/// was looked up with, and only while the memory that gave it stays locked or borrowed.
#[derive(Clone, Copy, Default, PartialEq, Eq)]
pub struct Pointer(usize);

impl Pointer {
    pub fn from_host(address: u64) -> Self {
        Self(address as usize)
    }

    pub fn address(self) -> u64 {
        self.0 as u64
    }

    #[inline(always)]
    pub fn plus(self, bytes: u64) -> Self {
        Self(self.0.wrapping_add(bytes as usize))
    }

    #[inline(always)]
    pub fn load(self, bytes: u64) -> u64 {
        // SAFETY: by the rule on the type.
        unsafe {
            match bytes {
                1 => AtomicU8::from_ptr(self.cast()).load(Acquire).into(),
                2 => AtomicU16::from_ptr(self.cast()).load(Acquire).into(),
                4 => AtomicU32::from_ptr(self.cast()).load(Acquire).into(),
                _ => AtomicU64::from_ptr(self.cast()).load(Acquire),
            }
        }
    }

    #[inline(always)]
    pub fn store(self, bytes: u64, value: u64) {
        // SAFETY: by the rule on the type.
        unsafe {
            match bytes {
                1 => AtomicU8::from_ptr(self.cast()).store(value as u8, Release),
                2 => AtomicU16::from_ptr(self.cast()).store(value as u16, Release),
                4 => AtomicU32::from_ptr(self.cast()).store(value as u32, Release),
                _ => AtomicU64::from_ptr(self.cast()).store(value, Release),
            }
        }
    }

    /// Stores `new` if the value is still `old`, and says whether it was.
    #[inline(always)]
    pub fn replace(self, bytes: u64, old: u64, new: u64) -> bool {
        // SAFETY: by the rule on the type.
        unsafe {
            match bytes {
                1 => AtomicU8::from_ptr(self.cast())
                    .compare_exchange(old as u8, new as u8, SeqCst, SeqCst)
                    .is_ok(),
                2 => AtomicU16::from_ptr(self.cast())
                    .compare_exchange(old as u16, new as u16, SeqCst, SeqCst)
                    .is_ok(),
                4 => AtomicU32::from_ptr(self.cast())
                    .compare_exchange(old as u32, new as u32, SeqCst, SeqCst)
                    .is_ok(),
                _ => AtomicU64::from_ptr(self.cast())
                    .compare_exchange(old, new, SeqCst, SeqCst)
                    .is_ok(),
            }
        }
    }

    pub fn read(self, bytes: &mut [u8]) {
        Self(bytes.as_mut_ptr().expose_provenance()).copy_from(self, bytes.len());
    }

    pub fn write(self, bytes: &[u8]) {
        self.copy_from(Self(bytes.as_ptr().expose_provenance()), bytes.len());
    }

    pub fn copy_from(self, from: Self, bytes: usize) {
        // SAFETY: by the rule on the type; the ranges may overlap.
        unsafe { ptr::copy(from.cast::<u8>(), self.cast(), bytes) }
    }

    /// The answer means nothing if another thread writes meanwhile.
    pub fn equals(self, other: Self, bytes: usize) -> bool {
        unsafe extern "C" {
            fn memcmp(left: *const c_void, right: *const c_void, bytes: usize) -> c_int;
        }
        // SAFETY: by the rule on the type.
        unsafe { memcmp(self.cast(), other.cast(), bytes) == 0 }
    }

    /// Whether the process has memory there at all. This one is safe for any address.
    pub fn exists(self, bytes: usize) -> bool {
        unsafe extern "C" {
            safe fn getpagesize() -> c_int;
            fn msync(start: *mut c_void, bytes: usize, flags: c_int) -> c_int;
        }
        const MS_ASYNC: c_int = 1;
        let before = self.0 % getpagesize() as usize;
        // SAFETY: with this flag it only checks the range.
        unsafe { msync(Self(self.0 - before).cast(), before + bytes, MS_ASYNC) == 0 }
    }

    pub fn fill(self, value: u8, bytes: usize) {
        // SAFETY: by the rule on the type.
        unsafe { self.cast::<u8>().write_bytes(value, bytes) }
    }

    #[inline(always)]
    fn cast<T>(self) -> *mut T {
        ptr::with_exposed_provenance_mut(self.0)
    }
}
