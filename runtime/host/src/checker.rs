//! In a program built with `--check`, tells the simulator's checker what device memory stands for,
//! and reports what it finds.

#![allow(unsafe_code)]

use crate::device::Device;
use crate::host_memory::HostBytes;
use crate::mapping::Entry;
use crate::settings::{Offload, Provider, Settings};
use crate::{Result, libc, simulator};
use ompcc_abi::entry::map_flags::{FROM, IMPLICIT, TO};
use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};

static FINDINGS: AtomicUsize = AtomicUsize::new(0);

#[derive(Clone, Copy)]
pub struct Checker<'a>(&'a ompcc_sim::Device);

/// Only the simulator can run a checked build.
pub fn turn_on(settings: &mut Settings) -> Result<()> {
    settings.simulator.config.check = true;
    match settings.provider {
        _ if settings.offload == Offload::Disabled => {}
        Some(Provider::Simulator) => {}
        Some(Provider::Gpu(_)) => {
            return Err("this program was built with --check, so it needs OMPCC_DEVICE=sim".into());
        }
        None => {
            eprintln!("ompcc: running on the simulator, since the program was built with --check");
            settings.provider = Some(Provider::Simulator);
        }
    }
    Ok(())
}

impl Device {
    pub fn checker(&self) -> Option<Checker<'_>> {
        let is_on = self.shared.settings.simulator.config.check;
        simulator::behind(&*self.backend).filter(|_| is_on).map(Checker)
    }
}

impl Checker<'_> {
    /// `flags` are those of the item that made the entry, if one did.
    pub fn describe(self, entry: &Entry, flags: Option<u32>) {
        let (name, place) = (entry.origin.name, entry.origin.place);
        let mapping = ompcc_sim::Mapping {
            bytes: entry.host.len() as u64,
            host: entry.host.start as u64,
            name: name.into(),
            clause: flags.map_or(place.into(), |flags| clause(name, flags)),
            place: place.into(),
        };
        // SAFETY: OpenMP requires an original to outlive its mapping.
        unsafe { self.0.describe(entry.device_address(), mapping) }
    }

    pub fn forget(self, entry: &Entry) {
        self.0.forget(entry.device_address());
    }

    /// Repeats part of a copy that went through a buffer. The checker watches an original for
    /// changes only if it has seen the bytes come straight from there.
    pub fn mirror(self, host: HostBytes, device: u64) -> Result<()> {
        self.0.write(device, host.bytes()).map_err(|error| error.to_string())
    }

    /// Prints the new findings, after which the program can no longer end in success. It goes on,
    /// unless the kernel was `stopped` by a fault.
    pub fn report(self, stopped: Option<&str>) {
        let findings = self.0.take_findings().into_iter().map(|finding| finding.to_string());
        for finding in findings.chain(stopped.map(String::from)) {
            eprintln!("{finding}");
            if FINDINGS.fetch_add(1, Relaxed) == 0 {
                libc::atexit(fail);
            }
        }
        if stopped.is_some() {
            fail();
        }
    }
}

fn clause(name: &str, flags: u32) -> String {
    let map_type = match (flags & TO != 0, flags & FROM != 0) {
        (true, true) => "tofrom",
        (true, false) => "to",
        (false, true) => "from",
        (false, false) => "alloc",
    };
    let article = if flags & IMPLICIT == 0 { "" } else { "an implicit " };
    format!("{article}map({map_type}: {name})")
}

extern "C" fn fail() {
    libc::flush();
    match FINDINGS.load(Relaxed) {
        1 => eprintln!("ompcc: the checker found 1 problem"),
        count => eprintln!("ompcc: the checker found {count} problems"),
    }
    libc::_exit(1)
}
