//! The process's devices: which there are, and what a device number means.

use crate::device::Device;
use crate::profile::Profile;
use crate::program::{REGISTRY, Registry};
use crate::settings::{Offload, Provider, Settings};
use crate::{Result, checker, lock, simulator};
use ompcc_abi::entry::requires;
use ompcc_provider::{Backend, Vendor};
use std::sync::OnceLock;

/// `omp_initial_device` and `omp_invalid_device` of `omp.h`.
const INITIAL_DEVICE: i64 = -1;
const INVALID_DEVICE: i64 = -4;

pub struct Runtime {
    pub devices: Vec<Device>,
    offload: Offload,
    /// Why there is no device.
    absence: Option<String>,
}

/// What every device consults.
pub struct Shared {
    pub settings: Settings,
    pub profile: Option<Profile>,
    pub device_count: usize,
    pub unified_shared_memory: bool,
    pub unified_address: bool,
}

impl Runtime {
    /// Looks for devices on first use.
    pub fn get() -> Result<&'static Runtime> {
        static RUNTIME: OnceLock<Result<Runtime>> = OnceLock::new();
        Ok(RUNTIME.get_or_init(Runtime::start).as_ref()?)
    }

    /// The device with this number, or `None` for the host (OpenMP 5.2, section 13.2).
    pub fn device(&'static self, number: i64) -> Result<Option<&'static Device>> {
        let count = self.devices.len() as i64;
        match (number, &self.absence) {
            (INITIAL_DEVICE, _) => Ok(None),
            (INVALID_DEVICE, _) => Err("the device number is omp_invalid_device".into()),
            (_, Some(reason)) if self.offload == Offload::Mandatory => {
                Err(format!("OMP_TARGET_OFFLOAD is mandatory, but there is no device: {reason}"))
            }
            _ if count == 0 || number == count => Ok(None),
            _ if (0..count).contains(&number) => Ok(Some(&self.devices[number as usize])),
            _ => Err(format!("there is no device {number}: the last is {}", count - 1)),
        }
    }

    fn start() -> Result<Runtime> {
        let mut settings = Settings::from_environment()?;
        let registry = lock(&REGISTRY);
        if registry.programs().any(|program| program.0.check) {
            checker::turn_on(&mut settings)?;
        }
        let offload = settings.offload;
        let (backends, absence) = match find_backends(&settings, &registry) {
            Ok(backends) => (backends, None),
            Err(reason) if settings.provider.is_some() => {
                return Err(format!("the device that OMPCC_DEVICE names is not usable: {reason}"));
            }
            Err(reason) => (Vec::new(), Some(reason)),
        };
        if let (Some(reason), Offload::Default) = (&absence, offload) {
            eprintln!("ompcc: target regions run on the host, as no GPU is usable ({reason})");
        }
        // Unlike a leaked box, this is no leak to AddressSanitizer when there is no device.
        static SHARED: OnceLock<Shared> = OnceLock::new();
        let profile = settings.profile.as_deref().map(Profile::create).transpose()?;
        let shared = SHARED.get_or_init(|| Shared {
            profile,
            settings,
            device_count: backends.len(),
            unified_shared_memory: registry.requires & requires::UNIFIED_SHARED_MEMORY != 0,
            unified_address: registry.requires & requires::UNIFIED_ADDRESS != 0,
        });
        let device = |(number, backend)| Device::new(number, backend, shared);
        let devices = backends.into_iter().enumerate().map(device).collect::<Result<_>>()?;
        Ok(Runtime { devices, offload, absence })
    }
}

/// The devices that can run the program, or why each provider has none.
fn find_backends(settings: &Settings, registry: &Registry) -> Result<Vec<Box<dyn Backend>>> {
    if settings.offload == Offload::Disabled {
        return Ok(Vec::new());
    }
    let (mut backends, mut reasons) = (Vec::new(), Vec::new());
    let mut ask = |vendor: Vendor| match vendor.devices() {
        Ok(found) => backends.extend(found),
        Err(reason) => reasons.push(format!("{}: {reason}", vendor.provider_name())),
    };
    match settings.provider {
        None => Vendor::ALL.into_iter().for_each(ask),
        Some(Provider::Gpu(vendor)) => ask(vendor),
        Some(Provider::Simulator) => backends = simulator::devices(&settings.simulator),
    }
    backends.retain(|backend| {
        let outcome = check_usable(&**backend, settings, registry);
        let name = &backend.description().name;
        outcome.map_err(|reason| reasons.push(format!("{name}: {reason}"))).is_ok()
    });
    reasons.dedup();
    if backends.is_empty() { Err(reasons.join("; ")) } else { Ok(backends) }
}

fn check_usable(backend: &dyn Backend, settings: &Settings, registry: &Registry) -> Result<()> {
    let required = |requirement| registry.requires & requirement != 0;
    if required(requires::REVERSE_OFFLOAD) {
        return Err("the program requires reverse_offload, which no device offers".into());
    }
    if required(requires::UNIFIED_SHARED_MEMORY) && !backend.description().reaches_pageable_memory {
        let reason = "the program requires unified_shared_memory, \
            but the device cannot reach pageable host memory";
        return Err(reason.into());
    }
    let arch = settings.simulator.arch.as_deref();
    registry.programs().try_for_each(|program| program.image_for(backend, arch).map(drop))
}
