//! The simulated GPUs of this process, and the one that each thread has made current.

use std::cell::Cell;
use std::collections::{BTreeMap, VecDeque};
use std::ffi::c_int;
use std::str::FromStr;
use std::sync::{Mutex, MutexGuard, OnceLock, PoisonError};

use ompcc_sim::{Config, Device, Kernel, MAX_DEVICES, Module};

use crate::status::{self, Result, Status};

/// A context, module or function: its place in a table, plus one so that it is never null.
pub type Handle = usize;

type Work = Box<dyn FnOnce(&Device) -> Result + Send>;

static GPUS: OnceLock<Vec<Gpu>> = OnceLock::new();

thread_local! {
    pub static CURRENT: Cell<Handle> = const { Cell::new(0) };
}

pub struct Gpu {
    pub device: Device,
    /// All its streams share one queue, which is an order that they might have run in.
    queue: Mutex<Queue>,
    objects: Mutex<Objects>,
}

#[derive(Default)]
struct Queue {
    pending: VecDeque<Work>,
    failure: Option<Status>,
}

#[derive(Default)]
pub struct Objects {
    pub modules: Vec<Option<Module>>,
    pub kernels: Vec<Kernel>,
    /// From the start of each pinned allocation to its end.
    pub pinned: BTreeMap<u64, u64>,
    pub context_users: u32,
}

pub fn initialise() -> Result {
    let (seed, workers) = (setting("OMPCC_SIM_SEED")?, setting("OMPCC_SIM_THREADS")?);
    let count = setting("OMPCC_SIM_DEVICES")?.unwrap_or(1).min(MAX_DEVICES);
    let config = Config {
        seed: seed.unwrap_or(0),
        starts_blocks_in_order: seed.is_none(),
        workers,
        ..Config::default()
    };
    let gpu = |ordinal| Gpu {
        device: Device::new(Config { ordinal, ..config.clone() }),
        queue: Mutex::default(),
        objects: Mutex::default(),
    };
    GPUS.get_or_init(|| (0..count).map(gpu).collect());
    Ok(())
}

pub fn all() -> Result<&'static [Gpu]> {
    GPUS.get().map(Vec::as_slice).ok_or(status::NOT_INITIALIZED)
}

pub fn numbered(ordinal: c_int) -> Result<&'static Gpu> {
    all()?.get(ordinal as usize).ok_or(status::INVALID_DEVICE)
}

pub fn current() -> Result<&'static Gpu> {
    all()?.get(CURRENT.get().wrapping_sub(1)).ok_or(status::INVALID_CONTEXT)
}

impl Gpu {
    pub fn objects(&self) -> MutexGuard<'_, Objects> {
        self.objects.lock().unwrap_or_else(PoisonError::into_inner)
    }

    pub fn enqueue(&self, work: impl FnOnce(&Device) -> Result + Send + 'static) -> Result {
        let mut queue = self.queue.lock().unwrap_or_else(PoisonError::into_inner);
        queue.pending.push_back(Box::new(work));
        queue.failure.map_or(Ok(()), Err)
    }

    /// Does all the work that has been asked for.
    pub fn finish(&self) -> Result<&Device> {
        let mut queue = self.queue.lock().unwrap_or_else(PoisonError::into_inner);
        while let Some(work) = queue.pending.pop_front() {
            queue.failure = queue.failure.or_else(|| work(&self.device).err());
        }
        queue.failure.map_or(Ok(&self.device), Err)
    }

    pub fn is_pinned(&self, address: u64) -> bool {
        self.objects().pinned.range(..=address).next_back().is_some_and(|(_, &end)| address < end)
    }
}

fn setting<T: FromStr>(name: &str) -> Result<Option<T>> {
    let Ok(text) = std::env::var(name) else { return Ok(None) };
    text.parse().map(Some).map_err(|_| {
        crate::log::complain(&format!("{name} is '{text}', but must be a number"));
        status::INVALID_VALUE
    })
}
