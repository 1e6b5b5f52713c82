//! One device and what the runtime keeps for it: memory, queues, modules and the mapping table.
//!
//! Locks are taken in this order: modules, table, then any one of the others.

mod module;
mod pool;
mod queue;
mod staging;

pub use module::LoadedKernel;
pub use pool::Allocation;
pub use queue::{Origin, Queue};

use crate::Result;
use crate::mapping::Table;
use crate::runtime::Shared;
use crate::settings::DeviceSettings;
use ompcc_abi::launch::DeviceEnvironment;
use ompcc_provider::Backend;
use std::collections::BTreeMap;
use std::sync::Mutex;

/// What `malloc` on the device may take, unless `OMPCC_HEAP_SIZE` says otherwise.
const DEFAULT_HEAP_BYTES: u64 = 128 << 20;

pub struct Device {
    pub number: usize,
    pub backend: Box<dyn Backend>,
    pub settings: DeviceSettings,
    pub shared: &'static Shared,
    pub table: Mutex<Table>,
    /// What `omp_target_alloc` has handed out, by address.
    pub user_memory: Mutex<BTreeMap<usize, UserMemory>>,
    modules: Mutex<module::Modules>,
    queues: Mutex<queue::Queues>,
    pool: pool::Pool,
}

pub enum UserMemory {
    Device(Allocation),
    Pinned(&'static mut [u8]),
}

impl Device {
    pub fn new(number: usize, backend: Box<dyn Backend>, shared: &'static Shared) -> Result<Self> {
        if shared.unified_shared_memory {
            backend.allow_pageable_access();
        }
        Ok(Device {
            number,
            backend,
            settings: DeviceSettings::from_environment(number)?,
            shared,
            table: Mutex::default(),
            user_memory: Mutex::default(),
            modules: Mutex::default(),
            queues: Mutex::default(),
            pool: pool::Pool::default(),
        })
    }

    /// Readies the device for work from this thread. All work on it starts here.
    pub fn begin(&self, place: &'static str) -> Result<Queue<'_>> {
        let mut queue = Queue::lease(self, place)?;
        self.enter_new_symbols(&mut queue)?;
        Ok(queue)
    }

    pub fn allocate(&self, bytes: usize) -> Result<Allocation> {
        self.pool.allocate(&*self.backend, bytes)
    }

    pub fn release(&self, allocation: Allocation) -> Result<()> {
        self.pool.release(&*self.backend, allocation)
    }

    pub fn release_idle_memory(&self) -> Result<()> {
        self.pool.trim(&*self.backend)
    }

    fn environment(&self) -> DeviceEnvironment {
        DeviceEnvironment {
            device_num: self.number as i32,
            num_devices: self.shared.device_count as i32,
            max_teams: self.settings.teams.unwrap_or(0) as i32,
            teams_thread_limit: self.settings.teams_thread_limit.unwrap_or(0) as i32,
        }
    }

    fn heap_bytes(&self) -> u64 {
        let default = DEFAULT_HEAP_BYTES.min(self.backend.description().memory_bytes / 8);
        self.shared.settings.heap_bytes.unwrap_or(default)
    }
}
