//! The GPUs that ompcc compiles for, and the one table of their grid values.

use serde::{Deserialize, Serialize};
use std::{fmt, str::FromStr};

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(into = "String", try_from = "String")]
pub struct Arch(usize);

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Vendor {
    Nvidia,
    Amd,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct GridValues {
    pub warp_size: u32,
    /// Whether a warp's lanes share one program counter.
    pub lock_step: bool,
    pub max_block_size: u32,
    /// The block size where no clause asks for another.
    pub default_block_size: u32,
    /// The static shared memory that one block may have, in bytes.
    pub shared_memory: u32,
    /// The stack that one thread may have, in bytes.
    pub stack: u32,
}

const NVIDIA: GridValues = GridValues {
    warp_size: 32,
    lock_step: false,
    max_block_size: 1024,
    default_block_size: 256,
    shared_memory: 48 << 10,
    stack: 512 << 10,
};
const CDNA: GridValues = GridValues {
    warp_size: 64,
    lock_step: true,
    shared_memory: 64 << 10,
    stack: 128 << 10,
    ..NVIDIA
};
const RDNA: GridValues = GridValues { warp_size: 32, stack: 256 << 10, ..CDNA };

const ARCHS: [(&str, GridValues); 13] = [
    ("sm_75", NVIDIA),
    ("sm_80", NVIDIA),
    ("sm_86", NVIDIA),
    ("sm_87", NVIDIA),
    ("sm_89", NVIDIA),
    ("sm_90", NVIDIA),
    ("sm_100", NVIDIA),
    ("sm_103", NVIDIA),
    ("sm_110", NVIDIA),
    ("sm_120", NVIDIA),
    ("gfx90a", CDNA),
    ("gfx942", CDNA),
    ("gfx1100", RDNA),
];

impl Arch {
    pub const DEFAULT: Arch = Arch(0);

    pub fn all() -> impl Iterator<Item = Arch> {
        (0..ARCHS.len()).map(Arch)
    }

    pub fn name(self) -> &'static str {
        ARCHS[self.0].0
    }

    pub fn grid(self) -> GridValues {
        ARCHS[self.0].1
    }

    /// The 90 of `sm_90`; none on AMD.
    pub fn compute_capability(self) -> Option<u32> {
        self.name().strip_prefix("sm_")?.parse().ok()
    }

    pub fn vendor(self) -> Vendor {
        if self.compute_capability().is_some() { Vendor::Nvidia } else { Vendor::Amd }
    }
}

impl FromStr for Arch {
    type Err = String;

    fn from_str(name: &str) -> Result<Arch, String> {
        Arch::all().find(|arch| arch.name() == name).ok_or_else(|| {
            let known: Vec<_> = Arch::all().map(Arch::name).collect();
            format!("unknown GPU architecture '{name}'; the known ones are {}", known.join(", "))
        })
    }
}

impl fmt::Display for Arch {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(self.name())
    }
}

impl From<Arch> for String {
    fn from(arch: Arch) -> String {
        arch.name().into()
    }
}

impl TryFrom<String> for Arch {
    type Error = String;

    fn try_from(name: String) -> Result<Arch, String> {
        name.parse()
    }
}
