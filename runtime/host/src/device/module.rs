//! Loads a program's image onto a device when it is first needed, and finds its kernels and
//! variables.

use super::{Device, Origin, Queue};
use crate::host_memory::HostBytes;
use crate::program::{Program, REGISTRY, Symbol, Unit};
use crate::{Result, libc, lock};
use ompcc_abi::entry::symbol;
use ompcc_abi::launch::{Capacity, DEVICE_ENVIRONMENT, DeviceEnvironment};
use ompcc_abi::manifest::{self, Manifest};
use ompcc_abi::{Vendor, services};
use ompcc_provider::Limit;
use std::collections::{BTreeMap, HashMap};
use std::sync::{Arc, Mutex};

const OUTPUT_BYTES: usize = 8 << 20;

#[derive(Default)]
pub struct Modules {
    by_program: BTreeMap<usize, Arc<LoadedModule>>,
    /// By the program, the unit and the address of the kernel's name.
    kernels: BTreeMap<(usize, usize, usize), Arc<LoadedKernel>>,
    /// How many of the registry's symbols this device has dealt with.
    symbols_entered: usize,
    stack_bytes: u64,
}

struct LoadedModule {
    handle: Box<dyn ompcc_provider::Module>,
    manifest: &'static Manifest,
    kernels: HashMap<&'static str, &'static manifest::Kernel>,
    variable_sizes: HashMap<&'static str, u64>,
    output: Option<Arc<Mutex<Output>>>,
}

pub struct LoadedKernel {
    pub handle: Box<dyn ompcc_provider::Kernel>,
    /// With the limits that the device adds.
    pub manifest: manifest::Kernel,
    pub capacity: Capacity,
    /// Where the kernel prints, unless the driver sees to that. A launch holds the lock.
    pub output: Option<Arc<Mutex<Output>>>,
}

/// The memory of [`services::OUTPUT`].
pub struct Output(&'static mut [u8]);

impl Device {
    pub fn kernel(
        &self,
        queue: &mut Queue,
        unit: Unit,
        name: &'static str,
    ) -> Result<Arc<LoadedKernel>> {
        let mut modules = lock(&self.modules);
        let key = (unit.program.key(), unit.index, name.as_ptr() as usize);
        if let Some(kernel) = modules.kernels.get(&key) {
            return Ok(kernel.clone());
        }
        let module = modules.module(queue, unit.program)?;
        let kernel = Arc::new(module.kernel(self, unit.linked_name(name))?);
        modules.kernels.insert(key, kernel.clone());
        Ok(kernel)
    }

    /// Makes `declare target` variables present, before any construct could map them anew.
    pub(super) fn enter_new_symbols(&self, queue: &mut Queue) -> Result<()> {
        let mut modules = lock(&self.modules);
        let symbols = lock(&REGISTRY).symbols[modules.symbols_entered..].to_vec();
        modules.symbols_entered += symbols.len();
        for symbol in symbols {
            modules.module(queue, symbol.unit.program)?.enter_symbol(queue, symbol)?;
        }
        queue.wait()
    }
}

impl Modules {
    fn module(
        &mut self,
        queue: &mut Queue,
        program: &'static Program,
    ) -> Result<Arc<LoadedModule>> {
        if let Some(module) = self.by_program.get(&program.key()) {
            return Ok(module.clone());
        }
        let device = queue.device;
        let simulated_arch = device.shared.settings.simulator.arch.as_deref();
        let (image, code) = program.image_for(&*device.backend, simulated_arch)?;
        self.raise_limits(device, &image.manifest)?;
        let module = LoadedModule::load(queue, &image.manifest, code).map_err(|cause| {
            format!("cannot load the code for {}: {cause}", image.manifest.arch)
        })?;
        Ok(self.by_program.entry(program.key()).or_insert(module.into()).clone())
    }

    fn raise_limits(&mut self, device: &Device, manifest: &Manifest) -> Result<()> {
        let needs = manifest.kernels.iter().filter_map(|kernel| kernel.stack_bytes);
        let stack_bytes = device.settings.stack_bytes.or(needs.max()).unwrap_or(0);
        if stack_bytes > self.stack_bytes {
            device.backend.raise_limit(Limit::Stack, stack_bytes)?;
            self.stack_bytes = stack_bytes;
        }
        let uses_heap = manifest.kernels.iter().any(|kernel| kernel.uses_heap);
        if uses_heap && manifest.arch.vendor() == Vendor::Nvidia {
            device.backend.raise_limit(Limit::Heap, device.heap_bytes())?;
        }
        Ok(())
    }
}

impl LoadedModule {
    fn load(queue: &mut Queue, manifest: &'static Manifest, code: &[u8]) -> Result<Self> {
        let device = queue.device;
        let handle = device.backend.load(code)?;
        let kernels = manifest.kernels.iter().map(|kernel| (&*kernel.name, kernel)).collect();
        let variable_sizes = manifest.variables.iter().map(|v| (&*v.name, v.size)).collect();
        let mut module = LoadedModule { handle, manifest, kernels, variable_sizes, output: None };
        let span = |start: u64, bytes: u64| [start, bytes].map(u64::to_le_bytes).concat();

        if let Some((address, _)) = module.variable(DEVICE_ENVIRONMENT)? {
            let DeviceEnvironment { device_num, num_devices, max_teams, teams_thread_limit } =
                device.environment();
            let fields = [device_num, num_devices, max_teams, teams_thread_limit];
            queue.write_owned(
                DEVICE_ENVIRONMENT,
                address,
                fields.map(i32::to_le_bytes).concat(),
            )?;
        }
        if let Some((address, _)) = module.variable(services::HEAP)? {
            let heap = device.allocate(device.heap_bytes() as usize)?;
            queue.write_owned(services::HEAP, address, span(heap.address, heap.bytes as u64))?;
        }
        if let Some((address, _)) = module.variable(services::OUTPUT)? {
            let memory = device.backend.allocate_pinned(OUTPUT_BYTES)?;
            let start = memory.as_ptr() as u64;
            memory[..size_of::<u64>()].fill(0);
            queue.write_owned(services::OUTPUT, address, span(start, OUTPUT_BYTES as u64))?;
            module.output = Some(Arc::new(Output(memory).into()));
        }
        queue.wait()?;
        Ok(module)
    }

    /// A variable's address and size, if the module has kept it.
    fn variable(&self, name: &str) -> Result<Option<(u64, usize)>> {
        let Some(size) = self.variable_sizes.get(name) else { return Ok(None) };
        Ok(Some((self.handle.global(name)?, *size as usize)))
    }

    fn kernel(&self, device: &Device, name: &str) -> Result<LoadedKernel> {
        let listed = self.kernels.get(name).ok_or(format!("the device code lacks {name}"))?;
        let (handle, mut manifest) = (self.handle.kernel(name)?, (*listed).clone());
        manifest.max_threads = manifest.max_threads.min(handle.max_threads());
        let team = manifest.preferred_threads.min(manifest.max_threads - manifest.reserved_threads);
        manifest.preferred_threads = team;
        let threads = team + manifest.reserved_threads;
        let capacity = Capacity {
            warp_size: self.manifest.warp_size,
            multiprocessors: device.backend.description().multiprocessors,
            resident_threads: handle.resident_blocks(threads)?.max(1) * threads,
            heap_bytes: device.heap_bytes(),
        };
        let output = self.output.clone().filter(|_| manifest.uses_printf);
        Ok(LoadedKernel { handle, manifest, capacity, output })
    }

    #[allow(unsafe_code)]
    fn enter_symbol(&self, queue: &mut Queue, symbol: Symbol) -> Result<()> {
        let Symbol { unit, kind, name, address: host } = symbol;
        let Some((device, size)) = self.variable(unit.linked_name(name))? else { return Ok(()) };
        if kind == symbol::HOST_ADDRESS {
            return queue.write_owned(name, device, host.to_le_bytes().into());
        }
        // SAFETY: the host's variable has the same definition as the device's.
        let host = unsafe { HostBytes::new(host, size) };
        let is_linked = kind == symbol::LINK && !queue.device.shared.unified_shared_memory;
        let origin = Origin { name, place: "declare target" };
        let mut table = lock(&queue.device.table);
        table.declare(origin, host, device, is_linked);
        if let Some((checker, entry)) = queue.device.checker().zip(table.containing(host.start())) {
            checker.describe(entry, None);
        }
        Ok(())
    }
}

impl Output {
    /// Prints what kernels have written, and makes room again.
    pub fn drain(&mut self) {
        let Some((count, text)) = self.0.split_first_chunk_mut() else { return };
        let written = u64::from_le_bytes(std::mem::take(count)) as usize;
        libc::print(&text[..written.min(text.len())]);
        if written > text.len() {
            eprintln!("ompcc: a kernel printed {written} bytes; only {} were kept", text.len());
        }
    }
}
