//! A stream with the memory that lasts from one construct to the next. A host thread leases one for
//! each construct, so that constructs of different threads overlap.

use super::{Allocation, Device, LoadedKernel, staging};
use crate::profile::Event;
use crate::{Result, lock};
use ompcc_provider::{Launch, Stream};
use serde_json::json;
use std::time::{Duration, Instant};

const PINNED_PAGE_BYTES: usize = 4096;

#[derive(Default)]
pub struct Queues {
    idle: Vec<Resources>,
    count: usize,
}

#[derive(Default)]
pub(super) struct Resources {
    number: usize,
    pub(super) stream: Stream,
    scratch: Option<Allocation>,
    pinned_page: &'static mut [u8],
    pub(super) staging_buffer: &'static mut [u8],
}

/// Its user must [`Queue::wait`] before the program gets back any bytes given to a copy.
pub struct Queue<'a> {
    pub device: &'a Device,
    /// The `file:line` of the construct, or the name of the routine.
    pub place: &'static str,
    pub(super) resources: Resources,
    is_busy: bool,
    /// The sources of unfinished copies.
    retained: Vec<Vec<u8>>,
}

/// Where a mapping comes from, for messages.
#[derive(Clone, Copy)]
pub struct Origin {
    pub name: &'static str,
    pub place: &'static str,
}

impl<'a> Queue<'a> {
    pub(super) fn lease(device: &'a Device, place: &'static str) -> Result<Self> {
        device.backend.activate()?;
        let mut queues = lock(&device.queues);
        let resources = match queues.idle.pop() {
            Some(resources) => resources,
            None => {
                queues.count += 1;
                let stream = device.backend.create_stream()?;
                Resources { number: queues.count, stream, ..Default::default() }
            }
        };
        Ok(Queue { device, place, resources, is_busy: false, retained: Vec::new() })
    }

    pub fn write(&mut self, name: &str, to: u64, from: &[u8]) -> Result<()> {
        self.transfer(name, "to device", from.len(), |queue| match staging::pays(queue, from) {
            true => staging::write(queue, to, from),
            false => queue.device.backend.write(queue.stream_for_work(), to, from),
        })
    }

    /// Like [`Queue::write`], for bytes that the runtime has made up.
    pub fn write_owned(&mut self, name: &str, to: u64, from: Vec<u8>) -> Result<()> {
        self.write(name, to, &from)?;
        self.retained.push(from);
        Ok(())
    }

    pub fn read(&mut self, name: &str, to: &mut [u8], from: u64) -> Result<()> {
        self.transfer(name, "to host", to.len(), |queue| match staging::pays(queue, to) {
            true => staging::read(queue, to, from),
            false => queue.device.backend.read(queue.stream_for_work(), to, from),
        })
    }

    /// Reads device memory into a new buffer, and waits for it.
    pub fn fetch(&mut self, name: &str, from: u64, bytes: usize) -> Result<Vec<u8>> {
        let mut buffer = vec![0; bytes];
        self.read(name, &mut buffer, from)?;
        self.wait()?;
        Ok(buffer)
    }

    pub fn copy(&mut self, name: &str, to: u64, from: u64, bytes: usize) -> Result<()> {
        self.transfer(name, "within device", bytes, |queue| {
            queue.device.backend.copy(queue.stream_for_work(), to, from, bytes)
        })
    }

    pub fn fill(&mut self, to: u64, value: u8, bytes: usize) -> Result<()> {
        self.device.backend.fill(self.stream_for_work(), to, value, bytes)
    }

    pub fn launch(&mut self, kernel: &LoadedKernel, launch: Launch) -> Result<()> {
        let start = Instant::now();
        let measured = kernel.handle.launch(self.stream_for_work(), &launch)?;
        if !launch.timed {
            return Ok(());
        }
        let mut arguments = json!({
            "blocks": launch.blocks,
            "threads_per_block": launch.threads,
            "warp_size": kernel.capacity.warp_size,
        });
        for (name, count) in measured.counters {
            arguments[name] = count.into();
        }
        let duration = measured.duration.unwrap_or_else(|| start.elapsed());
        self.record("kernel", &kernel.manifest.name, start, duration, arguments)
    }

    pub fn wait(&mut self) -> Result<()> {
        if std::mem::take(&mut self.is_busy) {
            self.device.backend.wait(self.resources.stream)?;
        }
        self.retained.clear();
        Ok(())
    }

    /// Zeroed device memory. Kernels leave it ready for the next, so it is cleared only once.
    pub fn scratch(&mut self, bytes: usize) -> Result<u64> {
        match self.resources.scratch.take_if(|scratch| scratch.bytes < bytes) {
            Some(too_small) => self.device.release(too_small)?,
            None if bytes == 0 => return Ok(0),
            None => {}
        }
        if let Some(scratch) = &self.resources.scratch {
            return Ok(scratch.address);
        }
        let scratch = self.device.allocate(bytes)?;
        self.fill(scratch.address, 0, scratch.bytes)?;
        Ok(self.resources.scratch.insert(scratch).address)
    }

    /// Host memory that kernels reach at the same address.
    pub fn pinned_page(&mut self) -> Result<&mut [u8]> {
        if self.resources.pinned_page.is_empty() {
            self.resources.pinned_page = self.device.backend.allocate_pinned(PINNED_PAGE_BYTES)?;
        }
        Ok(self.resources.pinned_page)
    }

    fn stream_for_work(&mut self) -> Stream {
        self.is_busy = true;
        self.resources.stream
    }

    fn transfer(
        &mut self,
        name: &str,
        direction: &str,
        bytes: usize,
        start_copy: impl FnOnce(&mut Self) -> Result<()>,
    ) -> Result<()> {
        if bytes == 0 {
            return Ok(());
        }
        let start = self.device.shared.profile.is_some().then(Instant::now);
        start_copy(self).map_err(|cause| format!("cannot copy '{name}' {direction}: {cause}"))?;
        let Some(start) = start else { return Ok(()) };
        self.wait()?;
        let arguments = json!({ "direction": direction, "bytes": bytes });
        self.record("transfer", name, start, start.elapsed(), arguments)
    }

    fn record(
        &self,
        category: &str,
        name: &str,
        start: Instant,
        duration: Duration,
        mut arguments: serde_json::Value,
    ) -> Result<()> {
        let Some(profile) = &self.device.shared.profile else { return Ok(()) };
        let (device, queue) = (self.device.number, self.resources.number);
        arguments["source"] = self.place.into();
        profile.record(Event { category, name, device, queue, start, duration, arguments })
    }
}

impl Drop for Queue<'_> {
    fn drop(&mut self) {
        lock(&self.device.queues).idle.push(std::mem::take(&mut self.resources));
    }
}
