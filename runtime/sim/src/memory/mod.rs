//! A device's global memory: allocations, and the translation of an address to host storage.

pub mod address;
mod heap;
pub mod raw;

use std::collections::{BTreeMap, VecDeque};

use crate::Error;
use address::{MAX_ALLOCATION_BYTES, MAX_ALLOCATIONS, Window};
pub use heap::Heap;
pub use raw::{Pointer, Storage};

/// Junk stops here, so that the host need not back a huge allocation before it is used.
const MAX_JUNK_BYTES: u64 = 256 << 20;
/// A freed address comes back only after this many others, so that a stale pointer faults.
const QUARANTINE: usize = 4096;
/// No process has memory below this address.
const NULL_PAGES: u64 = 1 << 16;

pub struct Memory {
    device: u32,
    allocations: Vec<Option<Allocation>>,
    freed: VecDeque<usize>,
    pinned: BTreeMap<u64, Allocation>,
    pub reaches_pageable: bool,
    pub free_bytes: u64,
    pub junk: u64,
}

pub struct Allocation {
    pub start: u64,
    pub bytes: u64,
    pub is_constant: bool,
    /// What reports call it.
    pub name: Option<String>,
    /// The offsets at which a variable's initialiser puts an address.
    pub addresses: Vec<u64>,
    storage: Storage,
}

impl Memory {
    pub fn new(device: u32, bytes: u64, seed: u64) -> Self {
        // As `float` or `double` this is enormous, so it shows in a sum and in a maximum or minimum.
        let word = 0x7f55_a5a5 ^ (seed << 31 & 0x8000_0000) ^ (seed & 0xfffe);
        Self {
            device,
            allocations: Vec::new(),
            freed: VecDeque::new(),
            pinned: BTreeMap::new(),
            reaches_pageable: false,
            free_bytes: bytes,
            junk: word << 32 | word,
        }
    }

    pub fn allocate(&mut self, bytes: u64) -> Result<&mut Allocation, Error> {
        let junk = self.junk;
        let allocation = self.allocate_zeroed(bytes)?;
        allocation.storage.fill(0..bytes.min(MAX_JUNK_BYTES) as usize, junk);
        Ok(allocation)
    }

    pub fn allocate_zeroed(&mut self, bytes: u64) -> Result<&mut Allocation, Error> {
        let exhausted = Error::OutOfMemory { bytes };
        if bytes > self.free_bytes.min(MAX_ALLOCATION_BYTES) {
            return Err(exhausted);
        }
        let storage = Storage::zeroed(bytes as usize).ok_or(exhausted.clone())?;
        let index = self.unused_index().ok_or(exhausted)?;
        self.free_bytes -= bytes;
        let start = address::allocation_start(self.device, index);
        let allocation = Allocation::new(start, bytes, storage);
        Ok(self.allocations[index].insert(allocation))
    }

    pub fn allocate_pinned(&mut self, bytes: u64) -> Result<u64, Error> {
        let mut storage = Storage::zeroed(bytes as usize).ok_or(Error::OutOfMemory { bytes })?;
        storage.fill(0..bytes.min(MAX_JUNK_BYTES) as usize, self.junk);
        let start = storage.at(0).address();
        self.pinned.insert(start, Allocation::new(start, bytes, storage));
        Ok(start)
    }

    /// Returns its size.
    pub fn free(&mut self, address: u64) -> Result<u64, Error> {
        let found = self.find(address).filter(|allocation| allocation.start == address);
        let bytes = found.ok_or(Error::InvalidAddress { address, bytes: 1 })?.bytes;
        if self.pinned.remove(&address).is_none() {
            let index = address::allocation_index(address);
            self.allocations[index] = None;
            self.freed.push_back(index);
            self.free_bytes += bytes;
        }
        Ok(bytes)
    }

    /// The allocation that an address was derived from; the address may lie outside it.
    #[inline(always)]
    pub fn find(&self, address: u64) -> Option<&Allocation> {
        if Window::of(address) == Window::Host {
            return self.find_pinned(address);
        }
        let allocation = self.allocations.get(address::allocation_index(address))?.as_ref()?;
        address::in_same_allocation(allocation.start, address).then_some(allocation)
    }

    /// The storage of a range that lies wholly in one allocation.
    pub fn range(&self, address: u64, bytes: u64) -> Result<Pointer, Error> {
        match self.find(address) {
            Some(allocation) => allocation.locate(address, bytes),
            None => self.pageable(address),
        }
        .ok_or(Error::InvalidAddress { address, bytes })
    }

    pub fn pageable(&self, address: u64) -> Option<Pointer> {
        let is_reachable =
            self.reaches_pageable && Window::of(address) == Window::Host && address >= NULL_PAGES;
        is_reachable.then(|| Pointer::from_host(address))
    }

    /// Why an address belongs to no allocation, as the end of a sentence about an access.
    pub fn explain_stray(&self, address: u64) -> &'static str {
        let own = address::allocation_start(self.device, address::allocation_index(address));
        match Window::of(address) {
            Window::Host if address < NULL_PAGES => "through a null pointer",
            Window::Host => "through a host pointer, which means nothing on the device",
            Window::Global if address::in_same_allocation(own, address) => "of freed device memory",
            Window::Global => "of another device's memory",
            _ => "through a pointer to no memory of this kind",
        }
    }

    pub fn is_host_pointer(address: u64) -> bool {
        Window::of(address) == Window::Host && address >= NULL_PAGES
    }

    fn find_pinned(&self, address: u64) -> Option<&Allocation> {
        let (start, allocation) = self.pinned.range(..=address).next_back()?;
        (address - start < allocation.bytes.max(1)).then_some(allocation)
    }

    fn unused_index(&mut self) -> Option<usize> {
        if self.freed.len() > QUARANTINE || self.allocations.len() == MAX_ALLOCATIONS {
            return self.freed.pop_front();
        }
        self.allocations.push(None);
        Some(self.allocations.len() - 1)
    }
}

impl Allocation {
    fn new(start: u64, bytes: u64, storage: Storage) -> Self {
        Self { start, bytes, is_constant: false, name: None, addresses: Vec::new(), storage }
    }

    #[inline(always)]
    pub fn locate(&self, address: u64, bytes: u64) -> Option<Pointer> {
        let offset = address.wrapping_sub(self.start);
        (offset.checked_add(bytes)? <= self.bytes).then(|| self.storage.at(offset as usize))
    }
}
