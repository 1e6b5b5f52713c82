//! What this machine offers, for `ompcc devices` and `--offload-arch=native`.

use crate::{Backend, Description, Vendor};
use std::fmt;

pub struct Finding {
    pub provider: &'static str,
    /// At least one device, or why there is none.
    pub devices: Result<Vec<Description>, String>,
}

pub fn survey() -> Vec<Finding> {
    Vendor::ALL.map(examine).into()
}

/// The architectures of this machine's GPUs, each once.
pub fn native_architectures() -> Vec<String> {
    let devices = survey().into_iter().flat_map(|finding| finding.devices).flatten();
    let mut names: Vec<_> = devices.map(|device| device.arch).collect();
    names.sort();
    names.dedup();
    names
}

fn examine(vendor: Vendor) -> Finding {
    let describe =
        |all: Vec<Box<dyn Backend>>| all.iter().map(|it| it.description().clone()).collect();
    Finding { provider: vendor.provider_name(), devices: vendor.devices().map(describe) }
}

/// One line for each device, or one for the reason.
impl fmt::Display for Finding {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        let provider = self.provider;
        let devices = match &self.devices {
            Ok(devices) => devices,
            Err(reason) => return writeln!(f, "{provider}: not usable: {reason}"),
        };
        for (number, device) in devices.iter().enumerate() {
            let Description { name, arch, multiprocessors, .. } = device;
            let memory = device.memory_bytes as f64 / f64::from(1 << 30);
            write!(f, "{provider} {number}: {name}, {arch}, ")?;
            write!(f, "{multiprocessors} multiprocessors, {memory:.0} GiB")?;
            let unified = device.reaches_pageable_memory;
            writeln!(f, "{}", if unified { ", unified shared memory" } else { "" })?;
        }
        Ok(())
    }
}
