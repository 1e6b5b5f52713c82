//! The few calls that CUDA's driver, HIP and the simulator have in common.
//!
//! The runtime is written once above these traits, so a test without a GPU runs the code that a GPU
//! runs. Nothing here knows about OpenMP. The two GPU providers are here too, apart from the
//! runtime and its simulator, because the compiler also asks them what the machine has.

mod driver;
mod gpu;
mod survey;
mod vendor;

pub use survey::{Finding, native_architectures, survey};
pub use vendor::Vendor;

use std::any::Any;
use std::time::Duration;

/// Nothing recovers from a failure here, so an error is just its cause in words.
pub type Result<T, E = String> = std::result::Result<T, E>;

#[derive(Clone, Debug)]
pub struct Description {
    pub name: String,
    /// As `--offload-arch` spells it.
    pub arch: String,
    pub memory_bytes: u64,
    pub multiprocessors: u32,
    /// Whether kernels can reach all of the host's memory, as unified shared memory needs.
    pub reaches_pageable_memory: bool,
    pub is_simulated: bool,
}

/// One device. Calls that take a stream may return early, and are complete after [`Self::wait`].
pub trait Backend: Any + Send + Sync {
    fn description(&self) -> &Description;
    /// Directs this thread's later calls to the device.
    fn activate(&self) -> Result<()>;
    fn raise_limit(&self, limit: Limit, bytes: u64) -> Result<()>;
    /// Lets kernels use host addresses. A GPU that can do so needs no telling.
    fn allow_pageable_access(&self) {}

    /// Memory aligned to [`ALIGNMENT`], or `None` if there is not enough.
    fn allocate(&self, bytes: usize) -> Result<Option<u64>>;
    fn free(&self, address: u64) -> Result<()>;
    /// Host memory that kernels and copies reach at the same address.
    fn allocate_pinned(&self, bytes: usize) -> Result<&'static mut [u8]>;
    fn free_pinned(&self, memory: &'static mut [u8]) -> Result<()>;
    /// Whether a large copy of `host` goes faster through pinned buffers.
    fn gains_from_staging(&self, host: &[u8]) -> bool;

    fn create_stream(&self) -> Result<Stream>;
    fn write(&self, stream: Stream, to: u64, from: &[u8]) -> Result<()>;
    fn read(&self, stream: Stream, to: &mut [u8], from: u64) -> Result<()>;
    fn copy(&self, stream: Stream, to: u64, from: u64, bytes: usize) -> Result<()>;
    fn fill(&self, stream: Stream, to: u64, value: u8, bytes: usize) -> Result<()>;
    fn wait(&self, stream: Stream) -> Result<()>;

    fn load(&self, code: &[u8]) -> Result<Box<dyn Module>>;
}

pub trait Module: Send + Sync {
    fn kernel(&self, name: &str) -> Result<Box<dyn Kernel>>;
    fn global(&self, name: &str) -> Result<u64>;
}

pub trait Kernel: Send + Sync {
    /// The largest block that the kernel's registers allow.
    fn max_threads(&self) -> u32;
    /// How many blocks fit one multiprocessor at a time.
    fn resident_blocks(&self, threads: u32) -> Result<u32>;
    fn launch(&self, stream: Stream, launch: &Launch) -> Result<Measurements>;
}

pub const ALIGNMENT: usize = 256;

#[derive(Clone, Copy, Debug, Default)]
pub struct Stream(pub(crate) usize);

#[derive(Clone, Copy, Debug)]
pub enum Limit {
    /// For each thread.
    Stack,
    Heap,
}

pub struct Launch<'a> {
    pub blocks: u32,
    pub threads: u32,
    /// The little-endian value of each parameter, at least as long as the parameter.
    pub arguments: &'a [Vec<u8>],
    /// Whether to wait for the kernel and time it on the device.
    pub timed: bool,
}

#[derive(Default)]
pub struct Measurements {
    pub duration: Option<Duration>,
    pub counters: Vec<(&'static str, u64)>,
}
