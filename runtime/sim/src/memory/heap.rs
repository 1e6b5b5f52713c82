//! The heap behind the device's `malloc`: first fit in one allocation of fixed size.

use std::collections::BTreeMap;

const ALIGNMENT: u64 = 16;

#[derive(Default)]
pub struct Heap {
    /// From address to bytes, as is `live`.
    gaps: BTreeMap<u64, u64>,
    live: BTreeMap<u64, u64>,
}

impl Heap {
    pub fn new(start: u64, bytes: u64) -> Self {
        Self { gaps: BTreeMap::from([(start, bytes)]), live: BTreeMap::new() }
    }

    pub fn allocate(&mut self, bytes: u64) -> Option<u64> {
        let needed = footprint(bytes)?;
        let (&start, &room) = self.gaps.iter().find(|&(_, &room)| room >= needed)?;
        self.gaps.remove(&start);
        if room > needed {
            self.gaps.insert(start + needed, room - needed);
        }
        self.live.insert(start, bytes);
        Some(start)
    }

    /// Gives `None` for an address that `allocate` did not return, or that is already free.
    pub fn free(&mut self, address: u64) -> Option<()> {
        let end = address + footprint(self.live.remove(&address)?)?;
        let end = end + self.gaps.remove(&end).unwrap_or(0);
        let before = self.gaps.range(..address).next_back();
        let start =
            before.filter(|&(start, room)| start + room == address).map_or(address, |it| *it.0);
        self.gaps.insert(start, end - start);
        Some(())
    }
}

fn footprint(bytes: u64) -> Option<u64> {
    bytes.max(1).checked_next_multiple_of(ALIGNMENT)
}
