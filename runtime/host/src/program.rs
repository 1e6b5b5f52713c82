//! The device code that the program and its shared libraries have announced.

use crate::{Result, lock};
use ompcc_abi::Vendor;
use ompcc_abi::bundle::{Bundle, Image};
use ompcc_provider::Backend;
use std::collections::BTreeMap;
use std::sync::Mutex;

pub static REGISTRY: Mutex<Registry> =
    Mutex::new(Registry { programs: BTreeMap::new(), symbols: Vec::new(), requires: 0 });

pub struct Registry {
    /// By the address of the bundle's bytes.
    programs: BTreeMap<usize, &'static Program>,
    /// Grows whenever a library is loaded.
    pub symbols: Vec<Symbol>,
    pub requires: u32,
}

/// An executable or a shared library.
pub struct Program(pub Bundle<'static>);

#[derive(Clone, Copy)]
pub struct Unit {
    pub program: &'static Program,
    pub index: usize,
}

/// A variable of the device code, with the host address that it stands for.
#[derive(Clone, Copy)]
pub struct Symbol {
    pub unit: Unit,
    pub kind: u32,
    pub name: &'static str,
    pub address: usize,
}

impl Registry {
    pub fn programs(&self) -> impl Iterator<Item = &'static Program> {
        self.programs.values().copied()
    }
}

impl Unit {
    /// Unit `index` of the bundle in `bytes`, which is registered if it is new.
    pub fn of(bytes: &'static [u8], index: usize) -> Result<Unit> {
        let (mut registry, key) = (lock(&REGISTRY), bytes.as_ptr() as usize);
        if let Some(program) = registry.programs.get(&key) {
            return Ok(Unit { program, index });
        }
        let bundle = Bundle::decode(bytes)
            .ok_or("device code comes from another version of ompcc; build all of it with one")?;
        let program = Box::leak(Box::new(Program(bundle)));
        registry.programs.insert(key, program);
        Ok(Unit { program, index })
    }

    /// What the link step made of one of the unit's names.
    pub fn linked_name(self, name: &'static str) -> &'static str {
        self.program.0.units[self.index].renamed.get(name).map_or(name, String::as_str)
    }
}

impl Program {
    /// Identifies the program among those of the process.
    pub fn key(&'static self) -> usize {
        std::ptr::from_ref(self) as usize
    }

    /// The image that suits a device best, with the code to load.
    pub fn image_for(
        &'static self,
        backend: &dyn Backend,
        simulated_arch: Option<&str>,
    ) -> Result<(&'static Image<'static>, &'static [u8])> {
        let mut images = self.0.images.iter();
        let arch = backend.description().arch.as_str();
        let (wanted, found) = if backend.description().is_simulated {
            let image = images.find(|image| {
                simulated_arch.is_none_or(|wanted| wanted == image.manifest.arch.name())
            });
            (simulated_arch.unwrap_or(arch), image.map(|image| (image, simulated_code(image))))
        } else {
            let usable = images.filter(|image| !image.code.is_empty() && runs_on(image, arch));
            let newest = usable.max_by_key(|image| image.manifest.arch.compute_capability());
            (arch, newest.map(|image| (image, image.code)))
        };
        found.ok_or_else(|| {
            format!("the program has no code for {wanted}; build it with --offload-arch={wanted}")
        })
    }
}

fn simulated_code(image: &Image<'static>) -> &'static [u8] {
    match image.manifest.arch.vendor() {
        Vendor::Nvidia => image.code,
        Vendor::Amd => image.simulator_code,
    }
}

/// NVIDIA's driver compiles PTX for any later GPU; an AMD code object runs on its own alone.
fn runs_on(image: &Image, device: &str) -> bool {
    let capability = device.strip_prefix("sm_").and_then(|number| number.parse::<u32>().ok());
    match (image.manifest.arch.compute_capability(), capability) {
        (Some(needed), Some(offered)) => needed <= offered,
        _ => image.manifest.arch.name() == device,
    }
}
