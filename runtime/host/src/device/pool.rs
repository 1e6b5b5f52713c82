//! Device memory that is kept for reuse, since a driver takes longer to allocate and free than a
//! small kernel takes to run.

use crate::{Result, lock};
use ompcc_provider::{ALIGNMENT, Backend};
use std::collections::BTreeMap;
use std::sync::Mutex;

/// Idle memory is kept up to this fraction of the device's, which leaves room for libraries.
const IDLE_FRACTION: u64 = 4;

#[derive(Default)]
pub struct Pool(Mutex<Idle>);

#[derive(Default)]
struct Idle {
    by_size: BTreeMap<usize, Vec<u64>>,
    bytes: u64,
}

/// Must go back through [`Pool::release`], once no stream uses it.
#[derive(Debug)]
pub struct Allocation {
    pub address: u64,
    pub bytes: usize,
}

impl Pool {
    pub fn allocate(&self, backend: &dyn Backend, wanted: usize) -> Result<Allocation> {
        let total = backend.description().memory_bytes;
        let exhausted =
            || format!("out of device memory: {wanted} more bytes do not fit the device's {total}");
        if wanted as u64 > total {
            return Err(exhausted());
        }
        let bytes = if is_pooled(backend, wanted) { size_class(wanted) } else { wanted.max(1) };
        let mut address = lock(&self.0).take(bytes);
        if address.is_none() {
            address = backend.allocate(bytes)?;
        }
        if address.is_none() {
            self.trim(backend)?;
            address = backend.allocate(bytes)?;
        }
        address.map(|address| Allocation { address, bytes }).ok_or_else(exhausted)
    }

    pub fn release(&self, backend: &dyn Backend, allocation: Allocation) -> Result<()> {
        let mut idle = lock(&self.0);
        if !is_pooled(backend, idle.bytes as usize + allocation.bytes) {
            return backend.free(allocation.address);
        }
        idle.bytes += allocation.bytes as u64;
        idle.by_size.entry(allocation.bytes).or_default().push(allocation.address);
        Ok(())
    }

    /// Gives all idle memory back to the driver.
    pub fn trim(&self, backend: &dyn Backend) -> Result<()> {
        let idle = std::mem::take(&mut *lock(&self.0));
        idle.by_size.into_values().flatten().try_for_each(|address| backend.free(address))
    }
}

impl Idle {
    fn take(&mut self, bytes: usize) -> Option<u64> {
        let address = self.by_size.get_mut(&bytes)?.pop()?;
        self.bytes -= bytes as u64;
        Some(address)
    }
}

/// The simulator traps on an access past an allocation's end or life, which reuse would hide.
fn is_pooled(backend: &dyn Backend, bytes: usize) -> bool {
    !backend.description().is_simulated
        && bytes as u64 <= backend.description().memory_bytes / IDLE_FRACTION
}

/// Rounds up by at most a sixteenth, so that requests of about the same size share memory.
fn size_class(bytes: usize) -> usize {
    let step = (bytes.next_power_of_two() / 32).max(ALIGNMENT);
    bytes.max(1).next_multiple_of(step)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_size_class_wastes_little_and_is_its_own_class() {
        for bytes in [0, 1, 256, 257, 100_003, (1 << 30) + 1, (5 << 30) + 7] {
            let class = size_class(bytes);
            assert!(bytes <= class && class <= bytes + bytes / 16 + ALIGNMENT, "{bytes}");
            assert_eq!(size_class(class), class);
        }
    }
}
