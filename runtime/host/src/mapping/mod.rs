//! The device data environment: the rules of OpenMP 5.2, sections 5.8 and 13.9, over the table.
//!
//! The table stays locked until a construct's copies are complete, so another thread never finds an
//! item present before its bytes have arrived.

mod storage;
mod table;

pub use table::{Block, Entry, Lifetime, Table, Variable};

use crate::device::{Origin, Queue};
use crate::host_memory::HostBytes;
use crate::{Result, lock};
use ompcc_abi::entry::map_flags::*;
use std::collections::BTreeMap;
use std::sync::{Arc, MutexGuard};
use table::POINTER_BYTES;

/// A list item of a `map`, `to` or `from` clause.
#[derive(Clone, Copy)]
pub struct Item {
    pub name: &'static str,
    pub flags: u32,
    pub host: HostBytes,
    /// Where the array or structure that holds it starts.
    pub base: usize,
    /// The address of the pointer whose value `base` is.
    pub pointer: Option<usize>,
    /// Where the outermost structure that holds it starts.
    pub structure: Option<usize>,
}

impl Item {
    pub fn has(&self, flags: u32) -> bool {
        self.flags & flags != 0
    }

    /// A base pointer that is mapped in its own right is left alone.
    fn refers_to(&self, entry: &Entry) -> bool {
        entry.is_only_base_pointer || !self.has(BASE_POINTER)
    }
}

/// Bytes that one copy moves.
struct Part {
    name: &'static str,
    host: HostBytes,
    device: u64,
}

pub struct Environment<'q, 'd> {
    table: MutexGuard<'d, Table>,
    queue: &'q mut Queue<'d>,
}

impl<'q, 'd> Environment<'q, 'd> {
    pub fn lock(queue: &'q mut Queue<'d>) -> Self {
        Environment { table: lock(&queue.device.table), queue }
    }

    /// Maps `items` in, and keeps those that are now present. Only a kernel needs the base pointers
    /// of items that come without other members.
    pub fn enter(&mut self, items: &mut Vec<Item>, is_for_kernel: bool) -> Result<()> {
        items.iter().try_for_each(|item| self.check_present(item))?;
        storage::create(&mut self.table, self.queue, items, is_for_kernel)?;
        items.iter().try_for_each(|item| self.check_in_one_piece(item))?;
        for start in self.counted_entries(items).into_keys() {
            self.change_count(start, |count| count + 1);
        }
        let mut unwritten = self.attach_pointers(items);
        for part in self.parts_to_copy(items, TO | BASE_POINTER, Lifetime::Counted(1)) {
            unwritten.extract_if(part.host.range(), |_, _| true).for_each(drop);
            self.copy_to_device(part)?;
        }
        for (name, at, value) in unwritten.into_values() {
            self.queue.write_owned(name, at, value.to_le_bytes().into())?;
        }
        items.retain_mut(|item| {
            item.flags &= !PRESENT;
            self.entries_of(item).next().is_some()
        });
        self.queue.wait()
    }

    /// Maps `items` out, after the queue's earlier work.
    pub fn exit(&mut self, items: &[Item]) -> Result<()> {
        items.iter().try_for_each(|item| self.check_present(item))?;
        let mut unreferenced = self.counted_entries(items);
        unreferenced.retain(|start, is_deleted| {
            let lower = |count: u64| if *is_deleted { 0 } else { count - 1 };
            self.change_count(*start, lower) == Some(0)
        });
        for part in self.parts_to_copy(items, FROM, Lifetime::Counted(0)) {
            self.copy_to_host(part)?;
        }
        self.queue.wait()?;
        unreferenced.into_keys().try_for_each(|start| self.remove(start))
    }

    fn remove(&mut self, start: usize) -> Result<()> {
        let device = self.queue.device;
        if let Some((checker, entry)) = device.checker().zip(self.table.containing(start)) {
            checker.forget(entry);
        }
        self.table.remove(start).map_or(Ok(()), |allocation| device.release(allocation))
    }

    /// Copies whatever part of each item is present.
    pub fn update(&mut self, items: impl Iterator<Item = Item>) -> Result<()> {
        for item in items {
            self.check_present(&item)?;
            let item = Item { flags: item.flags | ALWAYS, ..item };
            for part in self.parts_to_copy(&[item], TO | FROM, Lifetime::Program) {
                if item.has(TO) { self.copy_to_device(part) } else { self.copy_to_host(part) }?;
            }
        }
        self.queue.wait()
    }

    /// The device's value for a host address, by the item that has it for a base or else by the
    /// table. An address that nothing maps stays as it is.
    pub fn translate<'i>(&self, address: usize, items: impl Iterator<Item = &'i Item>) -> u64 {
        let based_here = items.filter(|item| item.base == address);
        let entry = based_here.flat_map(|item| self.entries_of(item)).next();
        // Where host addresses work as they are, one next to an item is not taken to belong to it.
        let entry = entry.or_else(|| match self.queue.device.shared.unified_shared_memory {
            true => self.table.containing(address),
            false => self.table.matching(address),
        });
        entry.map_or(address as u64, |entry| entry.block.translate(address))
    }

    /// A section of no length stands for the item that it points into.
    fn entries_of(&self, item: &Item) -> impl Iterator<Item = &Entry> + Clone + use<'_> {
        let start = item.host.start();
        self.table.overlapping(start..start.saturating_add(item.host.len().max(1)))
    }

    /// The entries whose counts a construct changes, each once, and whether it deletes them.
    fn counted_entries(&self, items: &[Item]) -> BTreeMap<usize, bool> {
        let mut entries = BTreeMap::new();
        for item in items {
            let is_deleted = item.has(DELETE);
            for entry in self.entries_of(item).filter(|entry| item.refers_to(entry)) {
                if entries.get(&entry.host.start).is_none_or(|known| is_deleted && !known) {
                    let starts = entry.siblings.iter().chain([&entry.host.start]);
                    entries.extend(starts.map(|start| (*start, is_deleted)));
                }
            }
        }
        entries
    }

    fn change_count(&mut self, start: usize, change: impl Fn(u64) -> u64) -> Option<u64> {
        let Lifetime::Counted(count) = &mut self.table.starting_at(start)?.lifetime else {
            return None;
        };
        *count = change(*count);
        Some(*count)
    }

    /// The present parts of the items with any of `flags`, where those are `always` copied or the
    /// entry's lifetime is `when`. Neighbours in one block are joined, to save calls.
    fn parts_to_copy(&self, items: &[Item], flags: u32, when: Lifetime) -> Vec<Part> {
        let mut parts = Vec::new();
        for item in items.iter().filter(|item| item.has(flags)) {
            let is_due = |entry: &&Entry| {
                (item.has(ALWAYS) || entry.lifetime == when) && item.refers_to(entry)
            };
            for entry in self.table.overlapping(item.host.range()).filter(is_due) {
                let host = item.host.within(entry.host.clone());
                let part =
                    Part { name: item.name, host, device: entry.block.translate(host.start()) };
                parts.push((Arc::as_ptr(&entry.block), part));
            }
        }
        parts.sort_by_key(|(_, part)| part.host.start());
        parts.dedup_by(|(block, part), (earlier_block, earlier)| {
            let joined = earlier.host.joined(part.host).filter(|_| block == earlier_block);
            joined.inspect(|host| earlier.host = *host).is_some()
        });
        parts.into_iter().map(|(_, part)| part).collect()
    }

    /// Attaches each base pointer that is itself present. Yields, by host address, those whose
    /// device copies must change: the item's name, the copy's address and its new value.
    fn attach_pointers(&mut self, items: &[Item]) -> BTreeMap<usize, (&'static str, u64, u64)> {
        let mut changed = BTreeMap::new();
        for item in items {
            let Some(pointer) = item.pointer else { continue };
            let Some(holder) = self.table.containing(pointer) else { continue };
            let Some(pointee) = self.entries_of(item).next() else { continue };
            let (at, value) = (holder.block.translate(pointer), pointee.block.translate(item.base));
            let is_new = pointee.lifetime == Lifetime::Counted(1) && !item.host.is_empty();
            let pointee = Arc::downgrade(&pointee.block);
            // Device code may have changed the copy since it was last attached to the same address.
            if self.table.attach(pointer, value, pointee) || is_new {
                changed.insert(pointer, (item.name, at, value));
            }
        }
        changed
    }

    /// An attached pointer keeps its value on each side, whatever is copied over it.
    fn copy_to_device(&mut self, Part { name, host, device }: Part) -> Result<()> {
        self.table.detach_dangling(host.range());
        let mut attached = self.table.attached_in(host.range()).peekable();
        if attached.peek().is_none() {
            return self.queue.write(name, device, host.bytes());
        }
        let mut bytes = host.bytes().to_vec();
        for (pointer, value) in attached {
            bytes[pointer - host.start()..][..POINTER_BYTES].copy_from_slice(&value.to_le_bytes());
        }
        self.queue.write_owned(name, device, bytes)?;
        let Some(checker) = self.queue.device.checker() else { return Ok(()) };
        let offset = |piece: HostBytes| (piece.start() - host.start()) as u64;
        self.around_pointers(host).try_for_each(|it| checker.mirror(it, device + offset(it)))
    }

    fn copy_to_host(&mut self, Part { name, host, device }: Part) -> Result<()> {
        if self.table.attached_in(host.range()).next().is_none() {
            return self.queue.read(name, host.bytes_mut(), device);
        }
        let bytes = self.queue.fetch(name, device, host.len())?;
        for piece in self.around_pointers(host) {
            piece
                .bytes_mut()
                .copy_from_slice(&bytes[piece.start() - host.start()..][..piece.len()]);
        }
        Ok(())
    }

    /// The pieces of `host` between its attached pointers.
    fn around_pointers(&self, host: HostBytes) -> impl Iterator<Item = HostBytes> {
        let pointers = self.table.attached_in(host.range()).map(|(pointer, _)| pointer);
        let mut start = host.start();
        let pieces = pointers
            .chain([host.range().end])
            .map(move |end| host.within(std::mem::replace(&mut start, end + POINTER_BYTES)..end));
        pieces.filter(|piece| !piece.is_empty())
    }

    fn check_present(&self, item: &Item) -> Result<()> {
        let is_shared = self.queue.device.shared.unified_shared_memory;
        if !item.has(PRESENT) || is_shared || self.entries_of(item).next().is_some() {
            return Ok(());
        }
        Err(format!("'{}' has the 'present' modifier, but is not mapped", item.name))
    }

    /// An item must be wholly present, unless no clause names it, and in one block either way.
    fn check_in_one_piece(&self, item: &Item) -> Result<()> {
        let entries = self.table.overlapping(item.host.range());
        let Some(first) = entries.clone().next() else { return Ok(()) };
        let (name, bytes) = (item.name, item.host.len());
        let describe = |Origin { name, place }| format!("'{name}' ({place})");
        if let Some(other) = entries.clone().find(|it| !Arc::ptr_eq(&it.block, &first.block)) {
            let (first, other) = (describe(first.origin), describe(other.origin));
            return Err(format!("'{name}' spans {first} and {other}, which were mapped apart"));
        }
        let present: usize = entries.map(|entry| item.host.within(entry.host.clone()).len()).sum();
        if present == bytes || item.has(IMPLICIT) {
            return Ok(());
        }
        Err(format!(
            "only {present} of the {bytes} bytes of '{name}' are mapped, as part of {}; \
             a mapping cannot be extended",
            describe(first.origin)
        ))
    }
}
