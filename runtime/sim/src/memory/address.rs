//! The generic address space. The top four bits of an address say what it points to.
//!
//! | top | window    | the other bits                            |
//! |-----|-----------|-------------------------------------------|
//! | 0   | host      | a real host address                       |
//! | 1   | global    | device (4), allocation (19), offset (37)  |
//! | 2   | shared    | block (28), offset (32)                   |
//! | 3   | local     | thread (28), offset (32)                  |
//! | 4   | function  | its number                                |
//! | 5   | arguments | offset                                    |
//!
//! No device address is valid on the host, and each names its owner, so a pointer that reaches
//! another device, block or thread faults there.

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Window {
    Host,
    Global,
    Shared,
    Local,
    Function,
    Arguments,
    Unmapped,
}

pub const MAX_DEVICES: u32 = 16;
pub const MAX_ALLOCATIONS: usize = 1 << 19;
const WINDOW_SHIFT: u32 = 60;
const DEVICE_SHIFT: u32 = 56;
const ALLOCATION_SHIFT: u32 = 37;
const OWNER_SHIFT: u32 = 32;
/// Room before each allocation, so that a negative index is blamed on the right one.
const LEAD: u64 = 1 << 34;
pub const MAX_ALLOCATION_BYTES: u64 = (1 << ALLOCATION_SHIFT) - LEAD;

impl Window {
    #[inline(always)]
    pub fn of(address: u64) -> Self {
        match address >> WINDOW_SHIFT {
            0 => Self::Host,
            1 => Self::Global,
            2 => Self::Shared,
            3 => Self::Local,
            4 => Self::Function,
            5 => Self::Arguments,
            _ => Self::Unmapped,
        }
    }

    pub const fn start(self) -> u64 {
        (self as u64) << WINDOW_SHIFT
    }

    /// Where the memory of one block or thread starts.
    #[inline(always)]
    pub fn start_for(self, owner: u64) -> u64 {
        self.start() | (owner << OWNER_SHIFT) & ((1 << WINDOW_SHIFT) - 1)
    }
}

pub fn allocation_start(device: u32, index: usize) -> u64 {
    let device = u64::from(device % MAX_DEVICES) << DEVICE_SHIFT;
    Window::Global.start() | device | (index as u64) << ALLOCATION_SHIFT | LEAD
}

#[inline(always)]
pub fn allocation_index(address: u64) -> usize {
    (address >> ALLOCATION_SHIFT) as usize % MAX_ALLOCATIONS
}

/// All the addresses that belong with the same allocation.
pub fn allocation_range(address: u64) -> std::ops::RangeInclusive<u64> {
    let offsets = (1 << ALLOCATION_SHIFT) - 1;
    address & !offsets..=address | offsets
}

#[inline(always)]
pub fn in_same_allocation(left: u64, right: u64) -> bool {
    (left ^ right) >> ALLOCATION_SHIFT == 0
}
