//! The checker: watches a launch, and reports what the program got wrong in the program's terms.
//!
//! It keeps a shadow of memory (`shadow`), who has synchronised with whom (`order`, `clock`), and
//! which register bits nothing wrote (`taint`). The host runtime describes what it has mapped, and
//! the compiler's instrumentation names accesses, objects, teams and barriers (`markers`). Without
//! either it still checks any PTX, with fewer names.

mod access;
mod clock;
mod markers;
mod objects;
mod order;
mod races;
mod report;
mod shadow;
mod step;
mod taint;
mod values;

use std::collections::BTreeMap;
use std::sync::{Arc, Mutex};

use rustc_hash::FxHashMap;

use crate::device::lock;
use crate::memory::{Allocation, Pointer};
use crate::{Fault, Identity};
use markers::{Mark, Rendezvous};
use objects::{HeapObjects, LocalObjects, Objects};
use order::{Releases, WarpOrder};
pub use order::{synchronise_block, synchronise_lanes};
use report::Findings;
use shadow::{Page, Pages, StackShadow};
use taint::Taints;

/// A piece of device memory that stands for a piece of the host's.
#[derive(Clone, Debug)]
pub struct Mapping {
    pub bytes: u64,
    /// The address of the original.
    pub host: u64,
    /// As the program wrote it, such as `a[0:n]`.
    pub name: String,
    /// What caused it, such as `map(to: a[0:n])`.
    pub clause: String,
    /// The `file:line` of that clause, or the clause again where it has none.
    pub place: String,
}

/// A mapping, with its device address.
type Mapped<'a> = (u64, &'a Mapping);

/// What lasts as long as a device.
#[derive(Default)]
pub struct Checker {
    pages: Pages,
    mappings: Mutex<Arc<BTreeMap<u64, Mapping>>>,
    /// What `malloc` has handed out.
    heap: HeapObjects,
    findings: Mutex<Findings>,
}

/// What lasts as long as a launch.
pub struct LaunchState<'a> {
    checker: &'a Checker,
    number: u64,
    mappings: Arc<BTreeMap<u64, Mapping>>,
    /// By a mapping's address, once it has been asked: whether its original still exists.
    originals: Mutex<FxHashMap<u64, bool>>,
    releases: Releases,
    /// They take turns, so that the shadow sees them in the order that memory does.
    strong_accesses: Mutex<()>,
}

#[derive(Default)]
pub struct BlockState {
    shared: Vec<Page>,
    objects: Objects,
    rendezvous: Vec<Rendezvous>,
}

#[derive(Default)]
pub struct WarpState {
    order: WarpOrder,
    taints: Taints,
    stack: StackShadow,
    objects: LocalObjects,
    /// For each lane.
    pub identities: Vec<Identity>,
    /// The latest read and the latest write that the program's own code announced.
    marks: [Mark; 2],
    /// The generic address of each lane's current access.
    addresses: Vec<u64>,
}

impl Checker {
    pub fn start_launch(&self, number: u64) -> LaunchState<'_> {
        let mappings = lock(&self.mappings).clone();
        LaunchState {
            checker: self,
            number,
            mappings,
            originals: Mutex::default(),
            releases: Releases::default(),
            strong_accesses: Mutex::default(),
        }
    }

    pub fn take_findings(&self) -> Vec<Fault> {
        lock(&self.findings).take()
    }

    pub fn allocated(&self, address: u64, bytes: u64) {
        self.pages.renew(address, bytes);
    }

    pub fn freed(&self, address: u64, bytes: u64) {
        self.pages.remove(address, bytes);
        let mut mappings = lock(&self.mappings);
        Arc::make_mut(&mut mappings)
            .extract_if(address..=address + bytes, |_, _| true)
            .for_each(drop);
    }

    /// A module's variable starts as its original does, except for any addresses in it.
    pub fn initialised(&self, variable: &Allocation) {
        self.pages.mirror(variable.start, variable.bytes);
        variable.addresses.iter().for_each(|&offset| self.pages.define(variable.start + offset, 8));
    }

    pub fn describe(&self, address: u64, mapping: Mapping) {
        Arc::make_mut(&mut lock(&self.mappings)).insert(address, mapping);
    }

    pub fn forget(&self, address: u64) {
        Arc::make_mut(&mut lock(&self.mappings)).remove(&address);
    }

    /// The host has given these bytes a value.
    pub fn written(&self, address: u64, bytes: u64) {
        self.pages.define(address, bytes);
    }

    /// The device's bytes have been copied to or from `host`. If that is their original, they mirror it.
    pub fn transferred(&self, address: u64, bytes: u64, host: u64) {
        let mappings = lock(&self.mappings).clone();
        if containing(&mappings, address)
            .is_some_and(|(start, mapping)| mapping.host + (address - start) == host)
        {
            self.pages.mirror(address, bytes);
        }
    }
}

impl LaunchState<'_> {
    /// A program may free an original and go on using the copy.
    fn has_original(&self, (start, mapping): Mapped) -> bool {
        let exists = || Pointer::from_host(mapping.host).exists(mapping.bytes as usize);
        *lock(&self.originals).entry(start).or_insert_with(exists)
    }
}

impl BlockState {
    pub fn start(&mut self, shared_end: u64) {
        self.shared.resize_with(shared_end.div_ceil(shadow::PAGE_BYTES) as usize, Page::default);
        self.shared.iter_mut().for_each(Page::renew);
        self.objects = Objects::default();
        self.rendezvous.clear();
    }

    /// For a barrier that orders all the block's accesses so far before all to come.
    pub fn forget_accesses(&mut self) {
        self.shared.iter_mut().for_each(|page| page.accesses.clear());
    }
}

impl WarpState {
    /// `number` tells the warp from all others of the launch.
    pub fn start(&mut self, number: u32, width: usize, block: u64, first_thread: u32) {
        self.order.start(number, width);
        self.taints.clear();
        self.stack.clear();
        self.objects.clear();
        self.identities.clear();
        self.identities.extend(
            (first_thread..).take(width).map(|thread| Identity { team: block as u32, thread }),
        );
        self.marks.iter_mut().for_each(|mark| mark.start(width));
        self.addresses.resize(width, 0);
    }
}

fn containing(mappings: &BTreeMap<u64, Mapping>, address: u64) -> Option<Mapped<'_>> {
    let (&start, mapping) = mappings.range(..=address).next_back()?;
    (address - start < mapping.bytes).then_some((start, mapping))
}

impl Mapping {
    /// The original's value, `offset` bytes into it.
    fn original(&self, offset: u64, bytes: u64) -> u64 {
        let pointer = Pointer::from_host(self.host + offset);
        if pointer.address().is_multiple_of(bytes) {
            return pointer.load(bytes);
        }
        (0..bytes).rev().fold(0, |value, index| value << 8 | pointer.plus(index).load(1))
    }
}
