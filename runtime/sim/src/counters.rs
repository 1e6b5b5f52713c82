//! What a launch did, counted once for each instruction that a warp executes with any lane active.

use std::ops::AddAssign;

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Counters {
    pub warp_instructions: u64,
    pub global_loads: u64,
    pub global_stores: u64,
    pub shared_accesses: u64,
    pub local_accesses: u64,
    pub shuffles: u64,
    pub atomics: u64,
    /// The distinct 32-byte sectors that each global access touches, summed.
    pub global_sectors: u64,
    /// Block-wide barriers completed.
    pub barriers: u64,
}

impl Counters {
    /// Every counter under its name in a profile.
    pub fn named(&self) -> [(&'static str, u64); 9] {
        [
            ("warp_instructions", self.warp_instructions),
            ("global_loads", self.global_loads),
            ("global_stores", self.global_stores),
            ("shared_accesses", self.shared_accesses),
            ("local_accesses", self.local_accesses),
            ("shuffles", self.shuffles),
            ("atomics", self.atomics),
            ("global_sectors", self.global_sectors),
            ("barriers", self.barriers),
        ]
    }
}

impl AddAssign for Counters {
    fn add_assign(&mut self, other: Self) {
        self.warp_instructions += other.warp_instructions;
        self.global_loads += other.global_loads;
        self.global_stores += other.global_stores;
        self.shared_accesses += other.shared_accesses;
        self.local_accesses += other.local_accesses;
        self.shuffles += other.shuffles;
        self.atomics += other.atomics;
        self.global_sectors += other.global_sectors;
        self.barriers += other.barriers;
    }
}
