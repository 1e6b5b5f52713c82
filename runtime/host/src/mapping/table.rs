//! Which host bytes are present on a device, and where. It moves no data.

use crate::device::{Allocation, Origin};
use crate::host_memory::{HostBytes, contains};
use std::collections::BTreeMap;
use std::ops::Range;
use std::sync::{Arc, Weak};

pub const POINTER_BYTES: usize = size_of::<usize>();

#[derive(Default)]
pub struct Table {
    /// By first host address. No two overlap.
    entries: BTreeMap<usize, Entry>,
    /// By the pointer's host address.
    attached: BTreeMap<usize, Attachment>,
    /// The `declare target` variables, by host address. One with `link` has no entry until mapped.
    variables: BTreeMap<usize, Variable>,
}

/// A pointer whose copy on the device points to mapped storage, or did.
struct Attachment {
    value: u64,
    pointee: Weak<Block>,
}

#[derive(Clone)]
pub struct Variable {
    pub name: &'static str,
    pub host: HostBytes,
    pub block: Arc<Block>,
}

/// A present list item.
pub struct Entry {
    pub host: Range<usize>,
    pub block: Arc<Block>,
    pub lifetime: Lifetime,
    /// Where the array or structure that holds the item starts.
    pub base: usize,
    /// Whether this is a base pointer that no clause has mapped in its own right.
    pub is_only_base_pointer: bool,
    /// The first addresses of the members of its structure that one construct mapped. Their counts
    /// rise and fall as one (OpenMP 5.2, section 5.8.3).
    pub siblings: Arc<[usize]>,
    pub origin: Origin,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Lifetime {
    Counted(u64),
    /// A `declare target` variable.
    Program,
    /// From `omp_target_associate_ptr` until its counterpart.
    Associated,
}

/// Device memory that mirrors a stretch of host addresses. Members of a structure that are mapped
/// together share one, which keeps their distances.
pub struct Block {
    pub host: Range<usize>,
    /// What corresponds to the start of `host`.
    pub device: u64,
    /// `None` if the memory is the program's or a module's.
    pub allocation: Option<Allocation>,
}

impl Entry {
    /// An entry that fills its block.
    pub fn whole(block: Arc<Block>, lifetime: Lifetime, origin: Origin) -> Entry {
        let host = block.host.clone();
        let (base, siblings) = (host.start, Arc::default());
        Entry { host, block, lifetime, base, is_only_base_pointer: false, siblings, origin }
    }

    pub fn device_address(&self) -> u64 {
        self.block.translate(self.host.start)
    }
}

impl Block {
    /// Works for an address outside the block too, such as the base of a section.
    pub fn translate(&self, host: usize) -> u64 {
        self.device.wrapping_add(host.wrapping_sub(self.host.start) as u64)
    }
}

impl Table {
    pub fn overlapping(&self, range: Range<usize>) -> impl Iterator<Item = &Entry> + Clone {
        let first = self.containing(range.start).filter(|_| !range.is_empty());
        let start = first.map_or(range.start, |first| first.host.start);
        self.entries.range(start..range.end).map(|(_, entry)| entry)
    }

    pub fn starting_at(&mut self, start: usize) -> Option<&mut Entry> {
        self.entries.get_mut(&start)
    }

    pub fn containing(&self, address: usize) -> Option<&Entry> {
        self.at_or_before(address).filter(|entry| address < entry.host.end)
    }

    fn at_or_before(&self, address: usize) -> Option<&Entry> {
        self.entries.range(..=address).next_back().map(|(_, entry)| entry)
    }

    fn after(&self, address: usize) -> Option<&Entry> {
        self.entries.range(address.checked_add(1)?..).next().map(|(_, entry)| entry)
    }

    /// The item that a pointer with this value refers to: one that holds the address, or else one
    /// whose extended range does, from its base to just past its end (OpenMP 5.2, section 5.8.6).
    pub fn matching(&self, address: usize) -> Option<&Entry> {
        self.containing(address)
            .or_else(|| self.after(address).filter(|entry| entry.base <= address))
            .or_else(|| self.at_or_before(address).filter(|entry| entry.host.end == address))
            .filter(|_| address != 0)
    }

    /// Storage that already exists for `range`: a `link` variable's, or a gap between two members.
    pub fn block_around(&self, range: &Range<usize>) -> Option<Arc<Block>> {
        let variable = self.variables.range(..=range.start).next_back();
        let neighbours = [self.at_or_before(range.start), self.after(range.start)];
        let blocks = neighbours.into_iter().flatten().map(|entry| &entry.block);
        let mut blocks = blocks.chain(variable.map(|(_, variable)| &variable.block));
        blocks.find(|block| contains(&block.host, range)).cloned()
    }

    /// Records a variable of the device code. Several units may name one, and the first counts.
    pub fn declare(&mut self, origin: Origin, host: HostBytes, device: u64, is_linked: bool) {
        if host.is_empty() || self.variables.contains_key(&host.start()) {
            return;
        }
        let block = Arc::new(Block { host: host.range(), device, allocation: None });
        let variable = Variable { name: origin.name, host, block: block.clone() };
        self.variables.insert(host.start(), variable);
        if !is_linked && self.overlapping(host.range()).next().is_none() {
            self.insert(Entry::whole(block, Lifetime::Program, origin));
        }
    }

    pub fn has_device_address(&self, address: u64) -> bool {
        let holds =
            |entry: &Entry| address.wrapping_sub(entry.device_address()) < entry.host.len() as u64;
        self.entries.values().any(holds)
    }

    pub fn variables(&self) -> impl Iterator<Item = &Variable> {
        self.variables.values()
    }

    pub fn insert(&mut self, entry: Entry) {
        self.entries.insert(entry.host.start, entry);
    }

    /// Removes the entry that starts at `start`, and yields the memory that no other entry needs.
    pub fn remove(&mut self, start: usize) -> Option<Allocation> {
        let entry = self.entries.remove(&start)?;
        self.attached.extract_if(entry.host, |_, _| true).for_each(drop);
        Arc::into_inner(entry.block)?.allocation
    }

    /// Records a pointer's value on the device, and says whether that is news.
    pub fn attach(&mut self, pointer: usize, value: u64, pointee: Weak<Block>) -> bool {
        let earlier = self.attached.insert(pointer, Attachment { value, pointee });
        earlier.is_none_or(|earlier| earlier.value != value)
    }

    /// Makes plain data again of the pointers in `range` whose pointees have left the device.
    pub fn detach_dangling(&mut self, range: Range<usize>) {
        let starts = range.start..range.end.saturating_sub(POINTER_BYTES - 1).max(range.start);
        self.attached.extract_if(starts, |_, it| it.pointee.strong_count() == 0).for_each(drop);
    }

    /// The attached pointers that lie wholly in `range`, with their values on the device.
    pub fn attached_in(&self, range: Range<usize>) -> impl Iterator<Item = (usize, u64)> {
        let end = range.end;
        let pointers = self.attached.range(range).map(|(pointer, it)| (*pointer, it.value));
        pointers.filter(move |(pointer, _)| pointer + POINTER_BYTES <= end)
    }
}
