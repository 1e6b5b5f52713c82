//! The variables and heap blocks whose bounds the checker knows.

use std::collections::BTreeMap;

use crate::machine::lanes::Mask;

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
