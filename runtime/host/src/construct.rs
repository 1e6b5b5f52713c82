//! A construct as host code has described it, and the data constructs' actions.

use crate::Result;
use crate::device::Device;
use crate::host_memory::HostBytes;
use crate::mapping::{Environment, Item};
use crate::program::Unit;
use ompcc_abi::launch::Request;

pub struct Construct {
    pub device: &'static Device,
    pub unit: Unit,
    /// Its `file:line`.
    pub place: &'static str,
    pub items: Vec<Item>,
    /// For sections of several dimensions: an item's index, and a dimension along which it repeats.
    pub dimensions: Vec<(usize, Dimension)>,
    pub kernel: &'static str,
    pub captures: Vec<Capture>,
    pub request: Request,
}

#[derive(Clone, Copy)]
pub struct Dimension {
    pub count: usize,
    pub stride: usize,
}

/// A kernel's argument. Values are read when the construct is met, as a deferred task needs.
pub enum Capture {
    Value(Vec<u8>),
    PrivateCopy(Vec<u8>),
    Mapped(HostBytes),
    Pointer { address: usize, value: usize, is_copied: bool },
}

impl Construct {
    pub fn enter_data(&mut self) -> Result<()> {
        self.expand_items();
        Environment::lock(&mut self.device.begin(self.place)?).enter(&mut self.items, false)
    }

    pub fn exit_data(&mut self) -> Result<()> {
        self.expand_items();
        Environment::lock(&mut self.device.begin(self.place)?).exit(&self.items)
    }

    pub fn update(&mut self) -> Result<()> {
        Environment::lock(&mut self.device.begin(self.place)?).update(self.contiguous_items())
    }

    pub fn expand_items(&mut self) {
        if !self.dimensions.is_empty() {
            self.items = self.contiguous_items().collect();
            self.dimensions.clear();
        }
    }

    fn contiguous_items(&self) -> impl Iterator<Item = Item> {
        let mut repeats = self.dimensions.iter().peekable();
        self.items.iter().enumerate().flat_map(move |(index, item)| {
            let own = std::iter::from_fn(|| repeats.next_if(|(owner, _)| *owner == index));
            pieces(*item, own.map(|(_, dimension)| [*dimension]).collect())
        })
    }

    pub fn device_address(&mut self, address: usize) -> Result<u64> {
        let mut queue = self.device.begin(self.place)?;
        Ok(Environment::lock(&mut queue).translate(address, self.items.iter()))
    }
}

/// The contiguous pieces of a strided section.
#[allow(unsafe_code)]
fn pieces(item: Item, dimensions: Vec<[Dimension; 1]>) -> impl Iterator<Item = Item> {
    let (bytes, offsets) = rows(item.host.len(), dimensions);
    offsets.map(move |[offset]| {
        // SAFETY: each piece is part of the section that the program named.
        let host = unsafe { HostBytes::new(item.host.start().wrapping_add(offset), bytes) };
        Item { host, ..item }
    })
}

/// Walks `N` arrays of one shape in step, given their dimensions from the innermost out. Yields
/// the length of the longest rows that are contiguous in all, and each row's offset in each array.
pub fn rows<const N: usize>(
    mut bytes: usize,
    mut dimensions: Vec<[Dimension; N]>,
) -> (usize, impl Iterator<Item = [usize; N]>) {
    while let Some(inner) = dimensions.first()
        && inner.iter().all(|dimension| dimension.stride == bytes || dimension.count == 1)
    {
        bytes = bytes.saturating_mul(dimensions.remove(0)[0].count);
    }
    let count = dimensions.iter().fold(1usize, |count, each| count.saturating_mul(each[0].count));
    let offsets = (0..count).map(move |mut row| {
        let mut offsets = [0usize; N];
        for each in &dimensions {
            let index = row % each[0].count;
            row /= each[0].count;
            for (offset, dimension) in offsets.iter_mut().zip(each) {
                *offset = offset.wrapping_add(index.wrapping_mul(dimension.stride));
            }
        }
        offsets
    });
    (bytes, offsets)
}

#[cfg(test)]
mod tests {
    use super::*;

    fn rows_of(element: usize, dimensions: &[(usize, usize)]) -> (usize, Vec<usize>) {
        let dimensions = dimensions.iter().map(|&(count, stride)| [Dimension { count, stride }]);
        let (bytes, offsets) = rows(element, dimensions.collect());
        (bytes, offsets.flatten().collect())
    }

    #[test]
    fn contiguous_dimensions_become_one_row() {
        assert_eq!(rows_of(4, &[(5, 4), (3, 20)]), (60, vec![0]));
        assert_eq!(rows_of(4, &[(2, 4), (3, 20)]), (8, vec![0, 20, 40]));
        assert_eq!(rows_of(4, &[(2, 8), (2, 40)]), (4, vec![0, 8, 40, 48]));
        assert_eq!(rows_of(4, &[(2, 8), (0, 40)]), (4, vec![]));
    }
}
