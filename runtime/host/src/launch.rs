//! Carries out `target`: maps in, launches, waits and maps out.
//!
//! A region whose arrays are present costs one launch and one wait. Its scratch lasts from launch to
//! launch, and a variable that it only reduces into travels in pinned memory instead of by copies.

use crate::construct::{Capture, Construct};
use crate::device::{Allocation, LoadedKernel, Queue};
use crate::host_memory::{HostBytes, overlap};
use crate::mapping::{Environment, Item, Variable};
use crate::{Result, lock};
use ompcc_abi::entry::map_flags::{FROM, PRESENT, TO};
use ompcc_abi::launch::{Grid, Request, plan};
use ompcc_abi::manifest;
use ompcc_provider::Launch;

const CHECKER_HINT: &str = "'ompcc run --check' says more";

/// Suits any scalar, and keeps reduced variables on cache lines of their own.
const PINNED_ALIGNMENT: usize = 64;

/// A reduced variable's stand-in in the queue's pinned page.
struct Pinned {
    host: HostBytes,
    offset: usize,
    is_copied_back: bool,
}

impl Construct {
    pub fn launch(&mut self) -> Result<()> {
        let queue = &mut self.device.begin(self.place)?;
        let kernel = self.device.kernel(queue, self.unit, self.kernel)?;
        let parameters = &kernel.manifest.parameters[manifest::Kernel::LAUNCH_PARAMETERS..];
        if parameters.len() != self.captures.len() {
            return Err("the host and device code disagree on the kernel's parameters".into());
        }
        self.expand_items();
        let pinned = self.pin_reduced_variables(queue, parameters)?;
        self.enter(queue)?;
        let private_copies = self.make_private_copies(queue, parameters)?;
        let unified = share_variables(queue)?;
        self.run(queue, &kernel)?;
        unshare_variables(queue, unified)?;

        for Pinned { host, offset, .. } in pinned.into_iter().filter(|it| it.is_copied_back) {
            host.bytes_mut().copy_from_slice(&queue.pinned_page()?[offset..][..host.len()]);
        }
        private_copies.into_iter().try_for_each(|copy| self.device.release(copy))?;
        Environment::lock(queue).exit(&self.items)
    }

    /// Takes the variables that only the final fold touches out of the maps.
    fn pin_reduced_variables(
        &mut self,
        queue: &mut Queue,
        parameters: &[manifest::Parameter],
    ) -> Result<Vec<Pinned>> {
        let (mut pinned, mut offset) = (Vec::new(), 0);
        for (index, _) in parameters.iter().enumerate().filter(|(_, it)| it.fold_only) {
            let Capture::Mapped(host) = self.captures[index] else { continue };
            let Some(flags) = self.flags_if_unshared(host) else { continue };
            let Some(slot) = queue.pinned_page()?.get_mut(offset..offset + host.len()) else {
                continue;
            };
            slot.copy_from_slice(host.bytes());
            self.captures[index] = Capture::address(slot.as_ptr() as u64);
            self.items.retain(|item| item.host != host);
            pinned.push(Pinned { host, offset, is_copied_back: flags & FROM != 0 });
            offset += host.len().next_multiple_of(PINNED_ALIGNMENT);
        }
        Ok(pinned)
    }

    /// How a variable is mapped, if the construct copies all of it in and nothing else, here or on
    /// the device, refers to it.
    fn flags_if_unshared(&self, host: HostBytes) -> Option<u32> {
        let range = host.range();
        let touches =
            |item: &&Item| overlap(&item.host.range(), &range) || item.base == range.start;
        let flags = self.items.iter().filter(touches).try_fold(0, |flags, item| {
            (item.host == host && item.pointer.is_none()).then_some(flags | item.flags)
        })?;
        let is_pointed_to = self.captures.iter().any(
            |capture| matches!(capture, Capture::Pointer { value, .. } if range.contains(value)),
        );
        let table = lock(&self.device.table);
        let has_storage = table.overlapping(range.clone()).next().is_some()
            || table.block_around(&range).is_some()
            || self.device.shared.unified_shared_memory
            || self.device.checker().is_some();
        (flags & (TO | PRESENT) == TO && !is_pointed_to && !has_storage).then_some(flags)
    }

    /// Maps the items in, and turns host addresses among the captures into the device's.
    fn enter(&mut self, queue: &mut Queue) -> Result<()> {
        let mut environment = Environment::lock(queue);
        environment.enter(&mut self.items, true)?;
        for capture in &mut self.captures {
            let (host, pointer, is_copied) = match *capture {
                Capture::Mapped(variable) => (variable.start(), None, false),
                Capture::Pointer { address, value, is_copied } => (value, Some(address), is_copied),
                Capture::Value(_) | Capture::PrivateCopy(_) => continue,
            };
            let own_items = self.items.iter().filter(|item| item.pointer == pointer);
            let bytes = environment.translate(host, own_items).to_le_bytes().into();
            *capture = if is_copied { Capture::PrivateCopy(bytes) } else { Capture::Value(bytes) };
        }
        Ok(())
    }

    fn make_private_copies(
        &mut self,
        queue: &mut Queue,
        parameters: &[manifest::Parameter],
    ) -> Result<Vec<Allocation>> {
        let mut copies = Vec::new();
        for (capture, parameter) in self.captures.iter_mut().zip(parameters) {
            let Capture::PrivateCopy(bytes) = capture else { continue };
            let copy = self.device.allocate(bytes.len())?;
            queue.write_owned(&parameter.name, copy.address, std::mem::take(bytes))?;
            *capture = Capture::address(copy.address);
            copies.push(copy);
        }
        Ok(copies)
    }

    fn run(&mut self, queue: &mut Queue, kernel: &LoadedKernel) -> Result<()> {
        let Grid { blocks, threads_per_block: threads, team_count, thread_limit } =
            plan(&kernel.manifest, self.request_with_settings(kernel), kernel.capacity);
        let scratch = queue.scratch(kernel.manifest.scratch_bytes as usize)?;
        let leading = [scratch, team_count.into(), thread_limit.into()].map(Capture::address);
        let captures = leading.into_iter().chain(self.captures.drain(..));
        let arguments = &captures.map(Capture::into_argument).collect::<Vec<_>>();

        let mut output = kernel.output.as_deref().map(lock);
        let timed = self.device.shared.profile.is_some();
        let launched = queue.launch(kernel, Launch { blocks, threads, arguments, timed });
        let outcome = launched.and_then(|()| queue.wait());
        if let Some(output) = &mut output {
            output.drain();
        }
        if let Some(checker) = self.device.checker() {
            checker.report(outcome.as_ref().err().map(String::as_str));
        }
        outcome.map_err(|cause| format!("the target region failed: {cause}; {CHECKER_HINT}"))
    }

    /// A clause overrides the setting that it stands for, but no team exceeds the device's limit.
    fn request_with_settings(&self, kernel: &LoadedKernel) -> Request {
        let (request, settings) = (self.request, self.device.settings);
        let for_teams = |setting: Option<u32>| setting.filter(|_| kernel.manifest.has_teams);
        let asked = request.thread_limit.or(for_teams(settings.teams_thread_limit));
        let limits = [asked.or(settings.threads), settings.thread_limit];
        Request {
            num_teams: request.num_teams.or(for_teams(settings.teams)),
            thread_limit: limits.into_iter().flatten().min(),
            ..request
        }
    }
}

impl Capture {
    fn address(address: u64) -> Capture {
        Capture::Value(address.to_le_bytes().into())
    }

    fn into_argument(self) -> Vec<u8> {
        let Capture::Value(mut bytes) = self else { unreachable!("captures are resolved first") };
        bytes.resize(bytes.len().max(size_of::<u64>()), 0);
        bytes
    }
}

/// A variable of the device code, and what the host's copy held when the kernel started.
struct SharedVariable {
    name: &'static str,
    host: HostBytes,
    device: u64,
    before: Vec<u8>,
}

/// Under unified shared memory, host and device have one of each global. Device code names its own
/// copy, so that is refreshed before each kernel, and what the kernel changed is merged back.
fn share_variables(queue: &mut Queue) -> Result<Vec<SharedVariable>> {
    if !queue.device.shared.unified_shared_memory {
        return Ok(Vec::new());
    }
    let variables: Vec<_> = lock(&queue.device.table).variables().cloned().collect();
    let share = |variable: Variable| {
        let (name, host, device) = (variable.name, variable.host, variable.block.device);
        let before = host.bytes().to_vec();
        if queue.fetch(name, device, host.len())? != before {
            queue.write(name, device, host.bytes())?;
        }
        Ok(SharedVariable { name, host, device, before })
    };
    variables.into_iter().map(share).collect()
}

fn unshare_variables(queue: &mut Queue, variables: Vec<SharedVariable>) -> Result<()> {
    for SharedVariable { name, host, device, before } in variables {
        let after = queue.fetch(name, device, host.len())?;
        for (index, byte) in after.into_iter().enumerate().filter(|(at, it)| *it != before[*at]) {
            host.bytes_mut()[index] = byte;
        }
    }
    Ok(())
}
