//! A GPU of either vendor, driven through [`Driver`].
//!
//! A copy may outlast the borrow of its host bytes. `Queue`, the only caller, waits for its stream
//! before those bytes go back to their owner.

#![allow(unsafe_code)]

use crate::Result;
use crate::driver::{self, Driver, Handle, call};
use crate::vendor::{Context, Vendor, text_before_nul};
use crate::{Backend, Description, Kernel, Launch, Limit, Measurements, Module, Stream};
use std::ffi::{CString, c_int};
use std::sync::OnceLock;
use std::time::Duration;

pub fn devices(vendor: Vendor) -> Result<Vec<Box<dyn Backend>>> {
    let driver = Driver::open(vendor)?;
    // SAFETY: the one pointer is to a local.
    let count = unsafe {
        call!(driver, driver.initialize, (0))?;
        call!(driver, driver.device_count, () => 0)?
    };
    if count == 0 {
        return Err("the driver finds no GPU".into());
    }
    (0..count).map(|ordinal| Ok(Box::new(Gpu::new(driver, ordinal)?) as _)).collect()
}

struct Gpu {
    driver: &'static Driver,
    device: c_int,
    description: Description,
    /// Made on first use, since a context costs time and hundreds of megabytes.
    context: OnceLock<Result<Context>>,
}

impl Gpu {
    fn new(driver: &'static Driver, ordinal: c_int) -> Result<Self> {
        let mut name = [0; 256];
        // SAFETY: the pointers are to locals, and the name's length is stated.
        let (device, memory_bytes) = unsafe {
            let device = call!(driver, driver.device, (ordinal) => 0)?;
            call!(driver, driver.device_name, (name.as_mut_ptr(), name.len() as c_int, device))?;
            (device, call!(driver, driver.device_memory, (device) => 0)?)
        };
        let attribute = |attribute| driver.attribute(device, attribute);
        let vendor = driver.vendor;
        let description = Description {
            name: text_before_nul(&name),
            arch: driver.architecture(device)?,
            memory_bytes: memory_bytes as u64,
            multiprocessors: attribute(vendor.multiprocessor_count_attribute())? as u32,
            reaches_pageable_memory: attribute(vendor.pageable_memory_access_attribute())? != 0,
            is_simulated: false,
        };
        Ok(Gpu { driver, device, description, context: OnceLock::new() })
    }
}

impl Backend for Gpu {
    fn description(&self) -> &Description {
        &self.description
    }

    fn activate(&self) -> Result<()> {
        let context = self.context.get_or_init(|| self.driver.retain_context(self.device));
        self.driver.make_current(context.as_ref()?)
    }

    fn raise_limit(&self, limit: Limit, bytes: u64) -> Result<()> {
        let driver = self.driver;
        let limit = match limit {
            Limit::Stack => 0,
            Limit::Heap => 2,
        };
        // SAFETY: the one pointer is to a local.
        unsafe {
            if call!(driver, driver.limit, (limit) => 0)? >= bytes as usize {
                return Ok(());
            }
            call!(driver, driver.set_limit, (limit, bytes as usize))
        }
    }

    fn allocate(&self, bytes: usize) -> Result<Option<u64>> {
        let (function, mut address) = (&self.driver.allocate, 0);
        // SAFETY: the one pointer is to a local.
        match unsafe { (function.address)(&raw mut address, bytes) } {
            driver::OUT_OF_MEMORY => Ok(None),
            status => self.driver.check(function.name, status).map(|()| Some(address)),
        }
    }

    fn free(&self, address: u64) -> Result<()> {
        // SAFETY: the driver checks the address.
        unsafe { call!(self.driver, self.driver.free, (address)) }
    }

    fn allocate_pinned(&self, bytes: usize) -> Result<&'static mut [u8]> {
        let (driver, flags) = (self.driver, self.driver.vendor.pinned_memory_flags());
        // SAFETY: the memory is fresh, and freeing it takes this reference back.
        unsafe {
            let address = call!(driver, driver.allocate_pinned, (bytes, flags) => 0)?;
            Ok(std::slice::from_raw_parts_mut(address as *mut u8, bytes))
        }
    }

    fn free_pinned(&self, memory: &'static mut [u8]) -> Result<()> {
        // SAFETY: the driver checks the address, and this was the only reference.
        unsafe { call!(self.driver, self.driver.free_pinned, (memory.as_mut_ptr())) }
    }

    fn gains_from_staging(&self, host: &[u8]) -> bool {
        // SAFETY: the driver only looks the address up, and fails unless it pinned that memory.
        unsafe { (self.driver.pinned_flags.address)(&mut 0, host.as_ptr()) != driver::SUCCESS }
    }

    fn create_stream(&self) -> Result<Stream> {
        // With no flags the stream waits for the default one, where cuBLAS and the like work.
        // SAFETY: the one pointer is to a local.
        unsafe { call!(self.driver, self.driver.create_stream, (0) => 0) }.map(Stream)
    }

    fn write(&self, stream: Stream, to: u64, from: &[u8]) -> Result<()> {
        // SAFETY: see the top of the file.
        unsafe { call!(self.driver, self.driver.write, (to, from.as_ptr(), from.len(), stream.0)) }
    }

    fn read(&self, stream: Stream, to: &mut [u8], from: u64) -> Result<()> {
        // SAFETY: see the top of the file.
        unsafe { call!(self.driver, self.driver.read, (to.as_mut_ptr(), from, to.len(), stream.0)) }
    }

    fn copy(&self, stream: Stream, to: u64, from: u64, bytes: usize) -> Result<()> {
        // SAFETY: only device memory is involved.
        unsafe { call!(self.driver, self.driver.copy, (to, from, bytes, stream.0)) }
    }

    fn fill(&self, stream: Stream, to: u64, value: u8, bytes: usize) -> Result<()> {
        // SAFETY: only device memory is involved.
        unsafe { call!(self.driver, self.driver.fill, (to, value, bytes, stream.0)) }
    }

    fn wait(&self, stream: Stream) -> Result<()> {
        // SAFETY: a stream is never destroyed.
        unsafe { call!(self.driver, self.driver.wait, (stream.0)) }
    }

    fn load(&self, code: &[u8]) -> Result<Box<dyn Module>> {
        const ERROR_LOG_BUFFER: c_int = 5;
        const ERROR_LOG_BUFFER_SIZE: c_int = 6;
        let driver = self.driver;
        // PTX must end in a zero byte, and HIP may go on reading a code object after the call.
        let image = [code, &[0]].concat();
        let mut log = vec![0u8; 8192];
        let mut options = [ERROR_LOG_BUFFER, ERROR_LOG_BUFFER_SIZE];
        let mut values = [log.as_mut_ptr() as usize, log.len()];
        let count = driver.vendor.pick(options.len() as u32, 0);
        let (options, values) = (options.as_mut_ptr(), values.as_mut_ptr());
        // SAFETY: the arrays have `count` elements, and the log's length is stated.
        match unsafe { call!(driver, driver.load, (image.as_ptr(), count, options, values) => 0) } {
            Ok(handle) => Ok(Box::new(GpuModule { driver, handle, _image: image })),
            Err(cause) => Err(format!("{cause}\n{}", text_before_nul(&log)).trim_end().into()),
        }
    }
}

struct GpuModule {
    driver: &'static Driver,
    handle: Handle,
    _image: Vec<u8>,
}

fn c_name(name: &str) -> Result<CString> {
    CString::new(name).map_err(|error| error.to_string())
}

impl Module for GpuModule {
    fn kernel(&self, name: &str) -> Result<Box<dyn Kernel>> {
        const MAX_THREADS_PER_BLOCK: c_int = 0;
        let (driver, name) = (self.driver, c_name(name)?);
        // SAFETY: the pointers are to locals, and a module is never unloaded.
        unsafe {
            let handle = call!(driver, driver.function, (self.handle, name.as_ptr()) => 0)?;
            let threads =
                call!(driver, driver.function_attribute, (MAX_THREADS_PER_BLOCK, handle) => 0)?;
            Ok(Box::new(GpuKernel { driver, handle, max_threads: threads as u32 }))
        }
    }

    fn global(&self, name: &str) -> Result<u64> {
        let (driver, name) = (self.driver, c_name(name)?);
        // SAFETY: the pointers are to locals, and a module is never unloaded.
        unsafe { call!(driver, driver.global, (&mut 0, self.handle, name.as_ptr()) => 0) }
    }
}

struct GpuKernel {
    driver: &'static Driver,
    handle: Handle,
    max_threads: u32,
}

impl Kernel for GpuKernel {
    fn max_threads(&self) -> u32 {
        self.max_threads
    }

    fn resident_blocks(&self, threads: u32) -> Result<u32> {
        let (driver, threads) = (self.driver, threads as c_int);
        // SAFETY: the one pointer is to a local.
        Ok(unsafe { call!(driver, driver.occupancy, (self.handle, threads, 0) => 0) }? as u32)
    }

    fn launch(&self, stream: Stream, launch: &Launch) -> Result<Measurements> {
        if !launch.timed {
            return self.start(stream, launch).map(|()| Measurements::default());
        }
        let driver = self.driver;
        // SAFETY: the pointers are to locals, and the events outlive their uses.
        let milliseconds = unsafe {
            let before = call!(driver, driver.create_event, (0) => 0)?;
            let after = call!(driver, driver.create_event, (0) => 0)?;
            call!(driver, driver.record_event, (before, stream.0))?;
            self.start(stream, launch)?;
            call!(driver, driver.record_event, (after, stream.0))?;
            call!(driver, driver.wait, (stream.0))?;
            let elapsed = call!(driver, driver.elapsed_time, (before, after) => 0.0)?;
            call!(driver, driver.destroy_event, (before))?;
            call!(driver, driver.destroy_event, (after))?;
            elapsed
        };
        let duration = Duration::try_from_secs_f32(milliseconds / 1e3).ok();
        Ok(Measurements { duration, counters: Vec::new() })
    }
}

impl GpuKernel {
    fn start(&self, Stream(stream): Stream, launch: &Launch) -> Result<()> {
        let Launch { blocks, threads, .. } = *launch;
        let mut values: Vec<_> = launch.arguments.iter().map(|value| value.as_ptr()).collect();
        let (values, extra) = (values.as_mut_ptr(), std::ptr::null_mut());
        // SAFETY: each parameter has a value that is long enough, which the call copies.
        unsafe {
            call!(
                self.driver,
                self.driver.launch,
                (self.handle, blocks, 1, 1, threads, 1, 1, 0, stream, values, extra)
            )
        }
    }
}
