//! The variables and heap blocks whose bounds the checker knows.

use std::collections::BTreeMap;
use std::sync::atomic::{AtomicU64, Ordering::SeqCst};
use std::sync::{Mutex, MutexGuard};

use crate::device::lock;
use crate::machine::lanes::Mask;
use crate::memory::address::allocation_index;

#[derive(Clone, Copy, PartialEq, Eq)]
pub struct Object {
    pub start: u64,
    pub bytes: u64,
    /// Unused bytes on each side. A pointer into them still belongs to the object.
    pub margin: u64,
    /// The device address of its name, or null.
    pub name: u64,
}

/// Objects that several threads can reach, by their generic address.
#[derive(Default)]
pub struct Objects(BTreeMap<u64, Object>);

/// The objects in global memory, which all host threads share.
#[derive(Default)]
pub struct HeapObjects {
    objects: Mutex<Objects>,
    /// A filter on the allocations that have any, which saves most accesses the lock.
    allocations: AtomicU64,
}

/// Objects on a warp's stacks, by their offset there, each with the lanes that have it.
#[derive(Default)]
pub struct LocalObjects(Vec<(Object, Mask)>);

impl Object {
    pub fn holds(&self, address: u64, bytes: u64) -> bool {
        address.wrapping_sub(self.start).checked_add(bytes).is_some_and(|end| end <= self.bytes)
    }

    /// Whether a pointer is into the object, its margins, or just past it.
    pub fn owns(&self, pointer: u64) -> bool {
        pointer.wrapping_add(self.margin).wrapping_sub(self.start)
            < self.bytes + (2 * self.margin).max(1)
    }

    fn overlaps(&self, other: &Self) -> bool {
        self.start < other.start + other.bytes && other.start < self.start + self.bytes
    }
}

impl Objects {
    /// It replaces whatever was there before.
    pub fn insert(&mut self, object: Object) {
        while let Some((&start, _)) = self
            .0
            .range(..object.start + object.bytes)
            .next_back()
            .filter(|it| it.1.overlaps(&object))
        {
            self.0.remove(&start);
        }
        self.0.insert(object.start, object);
    }

    pub fn remove(&mut self, start: u64) {
        self.0.remove(&start);
    }

    /// There are two if the pointer is at the start of one object and just past another.
    pub fn owners(&self, pointer: u64) -> impl Iterator<Item = Object> {
        self.0
            .range(..=pointer)
            .rev()
            .take(2)
            .map(|entry| *entry.1)
            .filter(move |object| object.owns(pointer))
    }
}

impl HeapObjects {
    pub fn insert(&self, object: Object) {
        self.allocations.fetch_or(filter_bit(object.start), SeqCst);
        lock(&self.objects).insert(object);
    }

    pub fn remove(&self, start: u64) {
        self.around(start).into_iter().for_each(|mut objects| objects.remove(start));
    }

    /// `None` if there is none near the address.
    #[inline]
    pub fn around(&self, address: u64) -> Option<MutexGuard<'_, Objects>> {
        (self.allocations.load(SeqCst) & filter_bit(address) != 0).then(|| lock(&self.objects))
    }
}

fn filter_bit(address: u64) -> u64 {
    1 << (allocation_index(address) % 64)
}

impl LocalObjects {
    pub fn clear(&mut self) {
        self.0.clear();
    }

    pub fn insert(&mut self, object: Object, lanes: Mask) {
        self.remove_if(lanes, |other| other.overlaps(&object));
        match self.0.iter_mut().find(|entry| entry.0 == object) {
            Some(entry) => entry.1 |= lanes,
            None => self.0.push((object, lanes)),
        }
    }

    pub fn remove_if(&mut self, lanes: Mask, is_gone: impl Fn(&Object) -> bool) {
        self.0.iter_mut().filter(|entry| is_gone(&entry.0)).for_each(|entry| entry.1 &= !lanes);
        self.0.retain(|entry| entry.1 != 0);
    }

    /// With all the lanes that have it.
    pub fn owner(&self, lane: usize, offset: u64) -> Option<(Object, Mask)> {
        self.0
            .iter()
            .rev()
            .find(|(object, lanes)| lanes >> lane & 1 == 1 && object.owns(offset))
            .copied()
    }
}
