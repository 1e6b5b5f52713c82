//! What the checker knows of each byte of memory.

use std::ops::Range;
use std::sync::{Mutex, MutexGuard};

use rustc_hash::FxHashMap;

use super::races::Accesses;
use super::taint::Origin;
use crate::device::lock;
use crate::machine::lanes::MAX_LANES;

pub const PAGE_BYTES: u64 = 1024;
/// So that host threads seldom want the same lock.
const SHARDS: usize = 256;

/// The pages of global and host memory. One that is absent holds only bytes with a value.
pub struct Pages([Mutex<FxHashMap<u64, Page>>; SHARDS]);

#[derive(Default)]
pub struct Page {
    /// A set bit has never been given a value.
    pub undefined: Plane,
    /// A set byte is as it was when it was last copied to or from its original on the host.
    pub mirrored: Plane,
    /// The launch and the mapping for which the page was last compared with its original.
    pub compared: Option<(u64, u64)>,
    pub is_fresh: bool,
    pub accesses: Accesses,
}

/// One byte for each of a page's, which takes no room while they are all alike.
#[derive(Default)]
pub struct Plane {
    uniform: u8,
    bytes: Vec<u8>,
}

/// The undefined bits of a warp's stacks, by word and then by lane. Past its end all is defined.
#[derive(Default)]
pub struct StackShadow {
    words: Vec<[u64; MAX_LANES]>,
    /// By word and lane, where undefined bits that were copied there came from.
    pub origins: FxHashMap<(u64, usize), Origin>,
}

impl Default for Pages {
    fn default() -> Self {
        Self(std::array::from_fn(|_| Mutex::default()))
    }
}

impl Pages {
    #[inline(always)]
    pub fn shard(&self, page: u64) -> MutexGuard<'_, FxHashMap<u64, Page>> {
        lock(&self.0[page as usize % SHARDS])
    }

    /// Makes memory as it is when just allocated.
    pub fn renew(&self, address: u64, bytes: u64) {
        self.edit(address, bytes, |page, range| {
            page.undefined.fill(range.clone(), u8::MAX);
            page.mirrored.fill(range.clone(), 0);
            page.accesses.forget(range);
        });
    }

    pub fn define(&self, address: u64, bytes: u64) {
        self.edit(address, bytes, |page, range| {
            page.undefined.fill(range.clone(), 0);
            page.mirrored.fill(range, 0);
        });
    }

    pub fn mirror(&self, address: u64, bytes: u64) {
        self.edit(address, bytes, |page, range| page.mirrored.fill(range, u8::MAX));
    }

    pub fn remove(&self, address: u64, bytes: u64) {
        pages(address, bytes).for_each(|page| drop(self.shard(page).remove(&page)));
    }

    fn edit(&self, address: u64, bytes: u64, change: impl Fn(&mut Page, Range<usize>)) {
        for page in pages(address, bytes) {
            let within =
                |address: u64| address.saturating_sub(page * PAGE_BYTES).min(PAGE_BYTES) as usize;
            change(
                self.shard(page).entry(page).or_default(),
                within(address)..within(address + bytes),
            );
        }
    }
}

fn pages(address: u64, bytes: u64) -> Range<u64> {
    address / PAGE_BYTES..(address + bytes).div_ceil(PAGE_BYTES)
}

impl Page {
    pub fn renew(&mut self) {
        self.undefined.fill(0..PAGE_BYTES as usize, u8::MAX);
        self.accesses.clear();
    }
}

impl Plane {
    #[inline(always)]
    pub fn is_clear(&self) -> bool {
        self.bytes.is_empty() && self.uniform == 0
    }

    #[inline(always)]
    pub fn is_clear_in(&self, range: Range<usize>) -> bool {
        self.bytes
            .get(range)
            .map_or(self.uniform, |bytes| bytes.iter().fold(0, |bits, byte| bits | byte))
            == 0
    }

    /// Up to 8 bytes, in the low bits.
    #[inline(always)]
    pub fn get(&self, offset: usize, bytes: u64) -> u64 {
        let word = self.bytes.get(offset..).and_then(<[u8]>::first_chunk).copied();
        u64::from_le_bytes(word.unwrap_or([self.uniform; 8])) & byte_mask(bytes)
    }

    #[inline(always)]
    pub fn set(&mut self, offset: usize, bytes: u64, bits: u64) {
        if self.get(offset, bytes) != bits & byte_mask(bytes) {
            self.spread();
            self.bytes[offset..][..bytes as usize]
                .copy_from_slice(&bits.to_le_bytes()[..bytes as usize]);
        }
    }

    pub fn fill(&mut self, range: Range<usize>, value: u8) {
        if range.len() == PAGE_BYTES as usize {
            self.bytes.clear();
            self.uniform = value;
        } else if !self.bytes.is_empty() || self.uniform != value {
            self.spread();
            self.bytes[range].fill(value);
        }
    }

    /// With room to read a whole word at the last byte.
    fn spread(&mut self) {
        self.bytes.resize(PAGE_BYTES as usize + 7, self.uniform);
    }
}

impl StackShadow {
    pub fn clear(&mut self) {
        self.words.clear();
        self.origins.clear();
    }

    pub fn is_clear(&self) -> bool {
        self.words.is_empty()
    }

    #[inline(always)]
    pub fn get(&self, lane: usize, offset: u64, bytes: u64) -> u64 {
        self.words
            .get(offset as usize / 8)
            .map_or(0, |row| row[lane] >> (offset % 8 * 8) & byte_mask(bytes))
    }

    #[inline(always)]
    pub fn is_clear_in(&self, lane: usize, offset: u64, bytes: u64) -> bool {
        (0..bytes.div_ceil(8)).all(|word| self.get(lane, offset + 8 * word, bytes.min(8)) == 0)
    }

    #[inline(always)]
    pub fn set(&mut self, lane: usize, offset: u64, bytes: u64, bits: u64) {
        let (index, shift) = (offset as usize / 8, offset % 8 * 8);
        if bits != 0 && index >= self.words.len() {
            self.words.resize(index + 1, [0; MAX_LANES]);
        }
        if let Some(row) = self.words.get_mut(index) {
            row[lane] =
                row[lane] & !(byte_mask(bytes) << shift) | (bits & byte_mask(bytes)) << shift;
        }
    }

    /// Makes the words of a new object undefined.
    pub fn renew(&mut self, lane: usize, offset: u64, bytes: u64) {
        for word in offset / 8..(offset + bytes).div_ceil(8) {
            self.set(lane, 8 * word, 8, u64::MAX);
            if !self.origins.is_empty() {
                self.origins.remove(&(word, lane));
            }
        }
    }
}

#[inline(always)]
pub fn byte_mask(bytes: u64) -> u64 {
    u64::MAX >> (64 - 8 * bytes)
}
