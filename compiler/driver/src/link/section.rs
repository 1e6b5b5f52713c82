//! The section in which an object carries its device code.
//!
//! It is a run of records, since `ld -r` joins sections end to end:
//! a line `ompcc VERSION`, the payload's length and checksum as two `u64`, then the payload.

use crate::cli::DeviceFlags;
use crate::codes;
use crate::failure::{Failure, Result};
use ompcc_explain::Outline;
use ompcc_ir::Module;
use serde::{Deserialize, Serialize};
use std::fmt::Write;
use std::hash::{DefaultHasher, Hasher};

pub const NAME: &str = ".ompcc.ir";
const MAGIC: &str = "ompcc ";
const VERSION: &str = concat!(env!("CARGO_PKG_VERSION"), "+", env!("OMPCC_OBJECT_FORMAT"));

/// The device code of one source file.
#[derive(Clone, Serialize, Deserialize)]
pub struct Unit {
    /// How the file's host code asks for its device code.
    pub id: u64,
    pub module: Module,
    pub flags: DeviceFlags,
    /// Empty unless remarks are wanted.
    #[serde(skip)]
    pub outline: Outline,
}

impl Unit {
    /// `identity` tells this unit from another with the same device code.
    pub fn new(module: Module, flags: DeviceFlags, identity: &[&[u8]]) -> Unit {
        let mut unit = Unit { id: 0, module, flags, outline: Outline::default() };
        unit.id = checksum(&[&unit.payload()[..], &identity.concat()].concat());
        unit
    }

    fn payload(&self) -> Vec<u8> {
        postcard::to_vec(self).expect("a unit is plain data")
    }

    fn record(&self) -> Vec<u8> {
        let payload = self.payload();
        let words = [payload.len() as u64, checksum(&payload)].map(u64::to_le_bytes);
        [format!("{MAGIC}{VERSION}\n").as_bytes(), words.as_flattened(), &payload].concat()
    }
}

/// Preprocessed C that puts `unit` in the section. The flag `e` keeps it out of the final program.
pub fn embedded_in_c(unit: &Unit) -> String {
    let mut text = format!("# 1 \"<ompcc>\" 3\n__asm__(\".pushsection {NAME},\\\"e\\\"\\n\"\n");
    for chunk in unit.record().chunks(1024) {
        text += "\".ascii \\\"";
        for byte in chunk {
            if byte.is_ascii_alphanumeric() || b"_./ ".contains(byte) {
                text.push(char::from(*byte));
            } else {
                let _ = write!(text, "\\\\{byte:03o}");
            }
        }
        text += "\\\"\\n\"\n";
    }
    text + "\".popsection\");\n"
}

/// The units in the section of the object called `object`.
pub fn read(mut section: &[u8], object: &str) -> Result<Vec<Unit>> {
    let mut units = vec![];
    while !section.is_empty() {
        let version = take_version(&mut section).ok_or_else(|| corrupt(object))?;
        if version != VERSION {
            let version = version.escape_debug();
            return Err(unusable(format!(
                "'{object}' was made by ompcc {version}, and this is ompcc {VERSION}"
            )));
        }
        units.push(take_unit(&mut section).ok_or_else(|| corrupt(object))?);
    }
    Ok(units)
}

fn take_version<'a>(section: &mut &'a [u8]) -> Option<&'a str> {
    let length = section.iter().take(64).position(|byte| *byte == b'\n')?;
    str::from_utf8(section.split_off(..=length)?).ok()?.trim_end().strip_prefix(MAGIC)
}

fn take_unit(section: &mut &[u8]) -> Option<Unit> {
    let mut word = || Some(u64::from_le_bytes(section.split_off(..8)?.try_into().ok()?));
    let (length, sum) = (word()?, word()?);
    let payload = section.split_off(..usize::try_from(length).ok()?)?;
    if checksum(payload) == sum { postcard::from_bytes(payload).ok() } else { None }
}

fn checksum(bytes: &[u8]) -> u64 {
    let mut hasher = DefaultHasher::new();
    hasher.write(bytes);
    hasher.finish()
}

pub fn corrupt(object: &str) -> Failure {
    unusable(format!("'{object}' is corrupt"))
}

fn unusable(message: String) -> Failure {
    Failure::with_help(codes::UNUSABLE_OBJECT, message, "delete it and compile its source again")
}
