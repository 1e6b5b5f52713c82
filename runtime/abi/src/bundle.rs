//! The device code of one program or shared library, as the link step embeds it.
//!
//! A bundle is one run of read-only bytes with no relocations:
//!
//! | bytes | content |
//! |---|---|
//! | 8 for each unit | the unit's index and the number of units, as two `u32` |
//! | 8 | the length of the rest |
//! | 8 | the length of the directory |
//! | | the directory, as JSON |
//! | | each image's code, then its code for the simulator |
//!
//! Each unit's host code names its own record through [`unit_symbol`], and the runtime finds the
//! rest from there. An object linked without the device-link step fails on that symbol.

use crate::manifest::Manifest;
use serde::{Deserialize, Serialize};
use std::collections::BTreeMap;

/// The size of a unit's record, and of each length.
pub const WORD: usize = 8;

#[derive(Clone, Debug, PartialEq)]
pub struct Bundle<'a> {
    pub units: Vec<Unit>,
    /// One for each architecture. The simulator takes the first unless told otherwise.
    pub images: Vec<Image<'a>>,
    /// Whether the program was built with `--check`.
    pub check: bool,
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Unit {
    /// The names in the images of this unit's kernels, variables and functions, where the link
    /// step changed them.
    pub renamed: BTreeMap<String, String>,
}

#[derive(Clone, Debug, PartialEq)]
pub struct Image<'a> {
    pub manifest: Manifest,
    /// PTX, or an AMD code object. Empty if the image is for the simulator alone.
    pub code: &'a [u8],
    /// What the simulator runs, where that is not `code`.
    pub simulator_code: &'a [u8],
}

#[derive(Serialize, Deserialize)]
struct Directory {
    units: Vec<Unit>,
    /// Each manifest, with the lengths of its two codes.
    images: Vec<(Manifest, usize, usize)>,
    check: bool,
}

/// The hidden symbol that the link step defines at [`record_offset`] for the unit `id`.
pub fn unit_symbol(id: u64) -> String {
    format!("__ompcc_device_link_is_needed_for_{id:016x}")
}

pub fn record_offset(unit_index: usize) -> usize {
    unit_index * WORD
}

/// From a unit's record: its index, and the distance to the word that holds the bundle's length.
pub fn read_record(record: [u8; WORD]) -> (usize, usize) {
    let word = u64::from_le_bytes(record);
    let (index, count) = (word as u32 as usize, (word >> 32) as usize);
    (index, record_offset(count - index))
}

impl<'a> Bundle<'a> {
    pub fn encode(&self) -> Vec<u8> {
        let describe =
            |image: &Image| (image.manifest.clone(), image.code.len(), image.simulator_code.len());
        let directory = Directory {
            units: self.units.clone(),
            images: self.images.iter().map(describe).collect(),
            check: self.check,
        };
        let directory = serde_json::to_vec(&directory).expect("a directory is plain data");
        let codes = || self.images.iter().flat_map(|image| [image.code, image.simulator_code]);
        let rest = WORD + directory.len() + codes().map(<[u8]>::len).sum::<usize>();

        let count = self.units.len() as u64;
        let records = (0..count).map(|index| count << 32 | index);
        let words = records.chain([rest as u64, directory.len() as u64]);
        let mut bytes: Vec<u8> = words.flat_map(u64::to_le_bytes).collect();
        bytes.extend(directory);
        codes().for_each(|code| bytes.extend(code));
        bytes
    }

    /// Reads what follows the word that holds the bundle's length.
    pub fn decode(rest: &'a [u8]) -> Option<Self> {
        let (length, mut rest) = rest.split_first_chunk()?;
        let mut take = |length: usize| rest.split_off(..length);
        let Directory { units, images, check } =
            serde_json::from_slice(take(u64::from_le_bytes(*length) as usize)?).ok()?;
        let image = |(manifest, code, simulator_code)| {
            Some(Image { manifest, code: take(code)?, simulator_code: take(simulator_code)? })
        };
        Some(Bundle { units, images: images.into_iter().map(image).collect::<Option<_>>()?, check })
    }
}
