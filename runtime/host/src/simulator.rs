//! The simulator as a device. Every call is complete when it returns, so streams mean nothing.

use crate::settings::SimulatorSettings;
use crate::trace::Trace;
use crate::{Result, libc};
use ompcc_provider::{Backend, Description, Kernel, Launch, Limit, Measurements, Module, Stream};
use ompcc_sim as sim;
use std::any::Any;
use std::sync::Arc;

pub fn devices(settings: &SimulatorSettings) -> Vec<Box<dyn Backend>> {
    let trace = settings.trace.clone().map(|path| Arc::new(Trace::new(path)));
    let device = |ordinal| {
        let config = sim::Config { ordinal, ..settings.config.clone() };
        let (major, minor) = sim::SHAPE.compute_capability;
        let description = Description {
            name: sim::SHAPE.name.into(),
            arch: format!("sm_{major}{minor}"),
            memory_bytes: config.memory_bytes.unwrap_or(sim::SHAPE.memory_bytes),
            multiprocessors: sim::SHAPE.multiprocessors,
            reaches_pageable_memory: true,
            is_simulated: true,
        };
        let mut device = sim::Device::new(config);
        if let Some(trace) = trace.clone() {
            device.listen(move |message| trace.hear(message));
        }
        Box::new(Simulator { device: Arc::new(device), trace: trace.clone(), description }) as _
    };
    (0..settings.devices).map(device).collect()
}

/// The simulated device that `backend` is, if it is one.
pub fn behind(backend: &dyn Backend) -> Option<&sim::Device> {
    (backend as &dyn Any).downcast_ref::<Simulator>().map(|simulator| &*simulator.device)
}

struct Simulator {
    device: Arc<sim::Device>,
    trace: Option<Arc<Trace>>,
    description: Description,
}

fn explained<T>(outcome: Result<T, sim::Error>) -> Result<T> {
    outcome.map_err(|error| error.to_string())
}

impl Backend for Simulator {
    fn description(&self) -> &Description {
        &self.description
    }

    fn activate(&self) -> Result<()> {
        Ok(())
    }

    fn raise_limit(&self, limit: Limit, bytes: u64) -> Result<()> {
        let limit = match limit {
            Limit::Stack => sim::Limit::StackBytes,
            Limit::Heap => sim::Limit::HeapBytes,
        };
        self.device.set_limit(limit, bytes);
        Ok(())
    }

    #[allow(unsafe_code)]
    fn allow_pageable_access(&self) {
        // SAFETY: the program has asked for its kernels to be as free with memory as its host code.
        unsafe { self.device.allow_pageable_access() }
    }

    fn allocate(&self, bytes: usize) -> Result<Option<u64>> {
        match self.device.allocate(bytes as u64) {
            Err(sim::Error::OutOfMemory { .. }) => Ok(None),
            outcome => explained(outcome).map(Some),
        }
    }

    fn free(&self, address: u64) -> Result<()> {
        explained(self.device.free(address))
    }

    #[allow(unsafe_code)]
    fn allocate_pinned(&self, bytes: usize) -> Result<&'static mut [u8]> {
        let address = explained(self.device.allocate_pinned(bytes as u64))?;
        // SAFETY: the memory is fresh, and freeing it takes this reference back.
        Ok(unsafe { std::slice::from_raw_parts_mut(address as *mut u8, bytes) })
    }

    fn free_pinned(&self, memory: &'static mut [u8]) -> Result<()> {
        self.free(memory.as_ptr() as u64)
    }

    fn gains_from_staging(&self, _: &[u8]) -> bool {
        false
    }

    fn create_stream(&self) -> Result<Stream> {
        Ok(Stream::default())
    }

    fn write(&self, _: Stream, to: u64, from: &[u8]) -> Result<()> {
        explained(self.device.write(to, from))
    }

    fn read(&self, _: Stream, to: &mut [u8], from: u64) -> Result<()> {
        explained(self.device.read(from, to))
    }

    fn copy(&self, _: Stream, to: u64, from: u64, bytes: usize) -> Result<()> {
        explained(self.device.copy(to, from, bytes as u64))
    }

    fn fill(&self, _: Stream, to: u64, value: u8, bytes: usize) -> Result<()> {
        explained(self.device.fill(to, value, bytes as u64))
    }

    fn wait(&self, _: Stream) -> Result<()> {
        Ok(())
    }

    fn load(&self, code: &[u8]) -> Result<Box<dyn Module>> {
        let module = explained(self.device.load_module(&String::from_utf8_lossy(code)))?;
        Ok(Box::new(Loaded {
            device: self.device.clone(),
            trace: self.trace.clone(),
            part: module,
        }))
    }
}

/// A module or a kernel, with the device that holds it.
struct Loaded<T> {
    device: Arc<sim::Device>,
    trace: Option<Arc<Trace>>,
    part: T,
}

impl Module for Loaded<sim::Module> {
    fn kernel(&self, name: &str) -> Result<Box<dyn Kernel>> {
        let kernel = self.part.kernel(name).ok_or_else(|| format!("no kernel is named {name}"))?;
        Ok(Box::new(Loaded {
            device: self.device.clone(),
            trace: self.trace.clone(),
            part: kernel,
        }))
    }

    fn global(&self, name: &str) -> Result<u64> {
        Ok(self.part.global(name).ok_or_else(|| format!("no variable is named {name}"))?.address)
    }
}

impl Kernel for Loaded<sim::Kernel> {
    fn max_threads(&self) -> u32 {
        self.part.max_threads()
    }

    fn resident_blocks(&self, threads: u32) -> Result<u32> {
        Ok(self.part.resident_blocks(threads, 0))
    }

    fn launch(&self, _: Stream, launch: &Launch) -> Result<Measurements> {
        let mut packed = Vec::new();
        for (parameter, value) in self.part.parameters().iter().zip(launch.arguments) {
            packed.resize(parameter.offset, 0);
            packed.extend(value.iter().take(parameter.bytes));
        }
        let launch = sim::Launch::linear(launch.blocks, launch.threads, &packed);
        let counters = explained(self.device.launch(&self.part, &launch, &libc::print))?;
        self.trace.as_deref().map_or(Ok(()), Trace::end_launch)?;
        Ok(Measurements { duration: None, counters: counters.named().into() })
    }
}
