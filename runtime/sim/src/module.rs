//! A loaded module and its kernels. Its variables live until the last handle to it is dropped.

use std::sync::Arc;

use crate::decode::{self, Decoded, Entry};
use crate::device::SharedMemory;
use crate::program::Program;
use crate::{Error, Launch, SHAPE, ptx};

#[derive(Clone)]
pub struct Module(Arc<Loaded>);

#[derive(Clone)]
pub struct Kernel {
    module: Module,
    index: usize,
}

#[derive(Clone, Copy, Debug)]
pub struct Global {
    pub address: u64,
    pub bytes: u64,
}

/// Where one of a kernel's parameters lies among a launch's arguments.
#[derive(Clone, Copy, Debug)]
pub struct Parameter {
    pub offset: usize,
    pub bytes: usize,
}

struct Loaded {
    decoded: Decoded,
    memory: SharedMemory,
}

impl Module {
    pub(crate) fn load(text: &str, memory: SharedMemory) -> Result<Self, Error> {
        let syntax = ptx::parse(text)?;
        let mut loaded = Loaded { decoded: Decoded::default(), memory };
        let outcome = decode::decode(&syntax, &mut loaded.memory.write(), &mut loaded.decoded);
        outcome.map(|()| Self(Arc::new(loaded)))
    }

    pub fn kernel(&self, name: &str) -> Option<Kernel> {
        let Decoded { program, entries, .. } = &self.0.decoded;
        let index =
            entries.iter().position(|entry| program.functions[entry.function].name == name)?;
        Some(Kernel { module: self.clone(), index })
    }

    pub fn global(&self, name: &str) -> Option<Global> {
        self.0.decoded.globals.get(name).copied()
    }
}

impl Kernel {
    pub fn name(&self) -> &str {
        &self.program().functions[self.entry().function].name
    }

    pub fn parameters(&self) -> &[Parameter] {
        &self.entry().parameters
    }

    pub fn argument_bytes(&self) -> usize {
        self.entry().argument_bytes()
    }

    pub fn warp_size(&self) -> u32 {
        self.program().warp_size as u32
    }

    pub fn max_threads(&self) -> u32 {
        self.entry().max_threads
    }

    /// Without those that a launch adds.
    pub fn shared_bytes(&self) -> u32 {
        self.entry().shared_bytes().try_into().unwrap_or(u32::MAX)
    }

    /// How many such blocks one multiprocessor holds. PTX does not say how many registers they use.
    pub fn resident_blocks(&self, threads: u32, dynamic_shared_bytes: u32) -> u32 {
        let warps = threads.max(1).div_ceil(self.warp_size());
        let by_threads = SHAPE.threads_per_multiprocessor / self.warp_size() / warps;
        let shared_bytes = self.entry().shared_end + u64::from(dynamic_shared_bytes);
        let by_memory = u64::from(SHAPE.shared_bytes_per_multiprocessor) / shared_bytes;
        by_threads.min(by_memory as u32).min(SHAPE.blocks_per_multiprocessor)
    }

    pub(crate) fn program(&self) -> &Program {
        &self.module.0.decoded.program
    }

    pub(crate) fn entry(&self) -> &Entry {
        &self.module.0.decoded.entries[self.index]
    }

    /// Refuses a launch that a driver would.
    pub(crate) fn admit(&self, launch: &Launch, memory: &SharedMemory) -> Result<(), Error> {
        let fits = |sizes: [u32; 3], limits: [u32; 3]| {
            (0..3).all(|it| (1..=limits[it]).contains(&sizes[it]))
        };
        let (threads, entry) = (launch.threads(), self.entry());
        let shared_bytes = self.shared_bytes().saturating_add(launch.dynamic_shared_bytes);
        let problem = if !memory.is(&self.module.0.memory) {
            "was loaded on another device".into()
        } else if !fits(launch.grid, SHAPE.max_grid) || !fits(launch.block, SHAPE.max_block) {
            format!(
                "cannot run as a grid of {:?} blocks of {:?} threads",
                launch.grid, launch.block
            )
        } else if threads > entry.max_threads {
            format!("allows {} threads in a block, not {threads}", entry.max_threads)
        } else if let Some(required) = entry.required_threads.filter(|&it| it != threads.into()) {
            format!("needs {required} threads in a block, not {threads}")
        } else if shared_bytes > SHAPE.shared_bytes_per_block {
            format!(
                "needs {shared_bytes} bytes of shared memory, of {}",
                SHAPE.shared_bytes_per_block
            )
        } else if launch.arguments.len() < self.argument_bytes() {
            format!(
                "takes {} bytes of arguments, not {}",
                self.argument_bytes(),
                launch.arguments.len()
            )
        } else {
            return Ok(());
        };
        Err(Error::InvalidLaunch(format!("'{}' {problem}", self.name())))
    }
}

impl Drop for Loaded {
    fn drop(&mut self) {
        let mut memory = self.memory.write();
        for global in self.decoded.globals.values() {
            // It fails only if the program has freed a variable itself.
            memory.free(global.address).ok();
        }
    }
}
