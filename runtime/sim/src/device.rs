//! One simulated GPU, with the calls that a driver offers. Each call finishes before it returns.

use std::sync::atomic::{AtomicU64, Ordering::Relaxed};
use std::sync::{Arc, Mutex, MutexGuard, PoisonError, RwLock, RwLockReadGuard, RwLockWriteGuard};

use crate::check::Checker;
use crate::machine::{self, Block, Grid};
use crate::memory::{Heap, Memory};
use crate::{Counters, Error, Fault, Kernel, Mapping, Module};

/// CUDA's defaults.
const STACK_BYTES: u64 = 1024;
const HEAP_BYTES: u64 = 8 << 20;
const PATIENCE: u64 = 1 << 24;

pub struct Shape {
    pub name: &'static str,
    pub compute_capability: (u32, u32),
    pub warp_size: u32,
    pub multiprocessors: u32,
    pub threads_per_multiprocessor: u32,
    pub blocks_per_multiprocessor: u32,
    pub threads_per_block: u32,
    pub shared_bytes_per_block: u32,
    pub shared_bytes_per_multiprocessor: u32,
    pub local_bytes_per_thread: u64,
    pub max_grid: [u32; 3],
    pub max_block: [u32; 3],
    pub memory_bytes: u64,
}

/// That of an H100.
pub const SHAPE: Shape = Shape {
    name: "ompcc simulator",
    compute_capability: (9, 0),
    warp_size: 32,
    multiprocessors: 132,
    threads_per_multiprocessor: 2048,
    blocks_per_multiprocessor: 32,
    threads_per_block: 1024,
    shared_bytes_per_block: 227 << 10,
    shared_bytes_per_multiprocessor: 228 << 10,
    local_bytes_per_thread: 512 << 10,
    max_grid: [i32::MAX as u32, 65535, 65535],
    max_block: [1024, 1024, 64],
    memory_bytes: 80 << 30,
};

#[derive(Clone, Debug, Default)]
pub struct Config {
    /// Which of the process's devices this is, below [`crate::MAX_DEVICES`].
    pub ordinal: u32,
    /// Sets the order of blocks and warps, and the junk in fresh memory.
    pub seed: u64,
    /// Start blocks in rising order whatever the seed. GPUs do so without promising it, and the
    /// reductions that clang compiles rely on it.
    pub starts_blocks_in_order: bool,
    /// Host threads that run blocks: one for each core unless given. With one, a run repeats exactly.
    pub workers: Option<usize>,
    /// An H100's unless given.
    pub memory_bytes: Option<u64>,
    /// Run the checker.
    pub check: bool,
}

#[derive(Clone, Copy, Debug)]
pub enum Limit {
    /// For each thread, beyond what a kernel needs without recursion or `alloca`.
    StackBytes,
    /// For `malloc`. It is fixed once a kernel that calls `malloc` has run.
    HeapBytes,
    /// How often threads may look at unchanged memory, with nothing else going on, before that
    /// counts as a deadlock.
    Patience,
}

#[derive(Clone, Copy, Debug)]
pub struct Launch<'a> {
    pub grid: [u32; 3],
    pub block: [u32; 3],
    pub dynamic_shared_bytes: u32,
    /// Laid out as [`Kernel::parameters`] says.
    pub arguments: &'a [u8],
}

pub struct Device {
    seed: u64,
    starts_blocks_in_order: bool,
    workers: usize,
    memory: SharedMemory,
    heap: Mutex<Option<Heap>>,
    limits: [AtomicU64; 3],
    launches: AtomicU64,
    /// Kept between launches, so that a small launch allocates nothing.
    spare_blocks: Mutex<Vec<Block>>,
    checker: Option<Box<Checker>>,
    listener: Option<Listener>,
}

/// Gets each message that a traced kernel sends.
pub(crate) type Listener = Box<dyn Fn(&[u8]) + Send + Sync>;

/// Launches and copies share the lock; only allocating and freeing need it alone.
#[derive(Clone)]
pub(crate) struct SharedMemory(Arc<RwLock<Memory>>);

impl Device {
    pub fn new(config: Config) -> Self {
        let cores = || std::thread::available_parallelism().map_or(1, usize::from);
        let memory = Memory::new(
            config.ordinal,
            config.memory_bytes.unwrap_or(SHAPE.memory_bytes),
            config.seed,
        );
        Self {
            seed: config.seed,
            starts_blocks_in_order: config.starts_blocks_in_order,
            workers: config.workers.unwrap_or_else(cores),
            memory: SharedMemory(Arc::new(RwLock::new(memory))),
            heap: Mutex::default(),
            limits: [STACK_BYTES, HEAP_BYTES, PATIENCE].map(AtomicU64::new),
            launches: AtomicU64::new(0),
            spare_blocks: Mutex::default(),
            checker: config.check.then(Box::default),
            listener: None,
        }
    }

    /// `listener` gets the bytes of each `__ompcc_check_trace(message, length)`.
    pub fn listen(&mut self, listener: impl Fn(&[u8]) + Send + Sync + 'static) {
        self.listener = Some(Box::new(listener));
    }

    pub fn load_module(&self, ptx: &str) -> Result<Module, Error> {
        Module::load(ptx, self.memory.clone())
    }

    /// Runs a kernel to its end. `print` gets the output of each `printf`.
    pub fn launch(
        &self,
        kernel: &Kernel,
        launch: &Launch,
        print: &(dyn Fn(&[u8]) + Sync),
    ) -> Result<Counters, Error> {
        kernel.admit(launch, &self.memory)?;
        let entry = kernel.entry();
        if entry.uses_heap {
            self.create_heap()?;
        }
        let stack_bytes = entry.stack_bytes.saturating_add(self.limit(Limit::StackBytes));
        let number = self.launches.fetch_add(1, Relaxed);
        let grid = Grid {
            program: kernel.program(),
            entry,
            launch,
            arguments: machine::arguments::segment(launch),
            memory: &self.memory.read(),
            heap: &self.heap,
            print,
            listener: self.listener.as_ref(),
            seed: self.seed.rotate_left(32) ^ number,
            starts_blocks_in_order: self.starts_blocks_in_order,
            stack_bytes: stack_bytes.min(SHAPE.local_bytes_per_thread),
            warps_per_block: launch.threads().div_ceil(kernel.program().warp_size as u32),
            resident_blocks: kernel.resident_blocks(launch.threads(), launch.dynamic_shared_bytes)
                * SHAPE.multiprocessors,
            patience: self.limit(Limit::Patience),
            check: self.checker.as_ref().map(|checker| checker.start_launch(number)),
        };
        machine::run(&grid, self.workers, &self.spare_blocks).map_err(Error::Fault)
    }

    /// Filled with junk, and aligned to 256 bytes.
    pub fn allocate(&self, bytes: u64) -> Result<u64, Error> {
        let address = self.memory.write().allocate(bytes)?.start;
        self.tell(|checker| checker.allocated(address, bytes));
        Ok(address)
    }

    /// Host memory that kernels reach at the same address.
    pub fn allocate_pinned(&self, bytes: u64) -> Result<u64, Error> {
        self.memory.write().allocate_pinned(bytes)
    }

    /// Frees memory of either kind.
    pub fn free(&self, address: u64) -> Result<(), Error> {
        let mut memory = self.memory.write();
        let bytes = memory.free(address)?;
        self.tell(|checker| checker.freed(address, bytes));
        Ok(())
    }

    pub fn free_bytes(&self) -> u64 {
        self.memory.read().free_bytes
    }

    /// Lets kernels and copies reach any host address, as with unified shared memory.
    ///
    /// # Safety
    /// Every host address that they use from now on must be valid for that use.
    #[allow(unsafe_code)]
    pub unsafe fn allow_pageable_access(&self) {
        self.memory.write().reaches_pageable = true;
    }

    pub fn write(&self, address: u64, bytes: &[u8]) -> Result<(), Error> {
        let memory = self.memory.read();
        memory.range(address, bytes.len() as u64)?.write(bytes);
        self.tell(|checker| checker.written(address, bytes.len() as u64));
        self.tell(|checker| {
            checker.transferred(address, bytes.len() as u64, bytes.as_ptr() as u64)
        });
        Ok(())
    }

    pub fn read(&self, address: u64, bytes: &mut [u8]) -> Result<(), Error> {
        let memory = self.memory.read();
        memory.range(address, bytes.len() as u64)?.read(bytes);
        self.tell(|checker| {
            checker.transferred(address, bytes.len() as u64, bytes.as_ptr() as u64)
        });
        Ok(())
    }

    pub fn copy(&self, to: u64, from: u64, bytes: u64) -> Result<(), Error> {
        let memory = self.memory.read();
        memory.range(to, bytes)?.copy_from(memory.range(from, bytes)?, bytes as usize);
        self.tell(|checker| checker.written(to, bytes));
        Ok(())
    }

    pub fn fill(&self, address: u64, value: u8, bytes: u64) -> Result<(), Error> {
        let memory = self.memory.read();
        memory.range(address, bytes)?.fill(value, bytes as usize);
        self.tell(|checker| checker.written(address, bytes));
        Ok(())
    }

    pub fn limit(&self, limit: Limit) -> u64 {
        self.limits[limit as usize].load(Relaxed)
    }

    pub fn set_limit(&self, limit: Limit, value: u64) {
        self.limits[limit as usize].store(value, Relaxed);
    }

    /// Tells the checker what the memory at `address` stands for, before anything is copied there.
    ///
    /// # Safety
    /// While a kernel runs, the original must stay readable, unless it was gone before.
    #[allow(unsafe_code)]
    pub unsafe fn describe(&self, address: u64, mapping: Mapping) {
        self.tell(|checker| {
            let memory = self.memory.read();
            memory
                .find(address)
                .filter(|it| it.name.is_some())
                .inspect(|variable| checker.initialised(variable));
            checker.describe(address, mapping);
        });
    }

    /// Ends a mapping. Freeing its memory does so too.
    pub fn forget(&self, address: u64) {
        self.tell(|checker| checker.forget(address));
    }

    /// What the checker has found since the last call, leaving out repeats of what it found before.
    pub fn take_findings(&self) -> Vec<Fault> {
        self.checker.as_ref().map_or_else(Vec::new, |checker| checker.take_findings())
    }

    fn tell(&self, news: impl FnOnce(&Checker)) {
        self.checker.as_deref().map(news);
    }

    fn create_heap(&self) -> Result<(), Error> {
        if lock(&self.heap).is_some() {
            return Ok(());
        }
        // A running kernel takes the heap's lock while it holds the memory's, so keep that order.
        let mut memory = self.memory.write();
        let mut heap = lock(&self.heap);
        if heap.is_none() {
            let allocation = memory.allocate(self.limit(Limit::HeapBytes))?;
            allocation.name = Some("the device's heap".into());
            *heap = Some(Heap::new(allocation.start, allocation.bytes));
        }
        Ok(())
    }
}

impl<'a> Launch<'a> {
    pub fn linear(blocks: u32, threads: u32, arguments: &'a [u8]) -> Self {
        Self { grid: [blocks, 1, 1], block: [threads, 1, 1], dynamic_shared_bytes: 0, arguments }
    }

    pub fn threads(&self) -> u32 {
        self.block.into_iter().fold(1, u32::saturating_mul)
    }

    pub fn blocks(&self) -> u64 {
        self.grid.into_iter().map(u64::from).fold(1, u64::saturating_mul)
    }
}

impl SharedMemory {
    pub fn read(&self) -> RwLockReadGuard<'_, Memory> {
        self.0.read().unwrap_or_else(PoisonError::into_inner)
    }

    pub fn write(&self) -> RwLockWriteGuard<'_, Memory> {
        self.0.write().unwrap_or_else(PoisonError::into_inner)
    }

    pub fn is(&self, other: &Self) -> bool {
        Arc::ptr_eq(&self.0, &other.0)
    }
}

pub(crate) fn lock<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}
