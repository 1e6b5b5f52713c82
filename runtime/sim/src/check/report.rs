//! Words each finding in the program's terms, and merges repeats.

use std::fmt;

use rustc_hash::{FxHashMap, FxHashSet};

use super::markers::{READ, Rendezvous, WRITE};
use super::objects::Object;
use super::races::Stamp;
use super::taint::Origin;
use super::{BlockState, LaunchState, Mapping, containing};
use crate::device::lock;
use crate::machine::executor::Executor;
use crate::machine::lanes::{self, Mask};
use crate::memory::Memory;
use crate::memory::address::{self, Window};
use crate::program::{NOWHERE, Pc, Program};
use crate::{Fault, FaultKind, Location};

/// Findings with the same kind, lines and subject are repeats of one another.
type Theme = (FaultKind, [Option<Location>; 2], String);

#[derive(Default)]
pub struct Findings {
    pending: Vec<(Theme, Fault)>,
    /// From a launch, a kind and two steps to a pending finding, so that a repeat costs no words.
    by_steps: FxHashMap<(u64, FaultKind, [Pc; 2]), usize>,
    reported: FxHashSet<Theme>,
}

impl Findings {
    pub fn take(&mut self) -> Vec<Fault> {
        self.by_steps.clear();
        self.pending
            .drain(..)
            .filter(|(theme, _)| self.reported.insert(theme.clone()))
            .map(|it| it.1)
            .collect()
    }
}

impl Executor<'_> {
    /// The innermost step on the path's chain of calls that has a line of the user's.
    #[inline]
    pub fn user_pc(&self) -> Pc {
        let has_line = |pc: &Pc| self.program.origins[*pc as usize].source.is_some();
        self.warp.paths.call_chain(&self.path).find(has_line).unwrap_or(self.path.pc)
    }

    pub fn report_race(
        &self,
        launch: &LaunchState,
        racing: Mask,
        lane: usize,
        writes: bool,
        rival: Stamp,
    ) {
        self.report(FaultKind::Race, racing, [self.user_pc(), rival.pc], |fault| {
            let address = self.warp.check.addresses[lane];
            let name = self.warp.check.marks[usize::from(writes)].name_of(lane, address);
            let subject = self.subject(launch, lane, name.unwrap_or(0), address);
            fault.message = format!("data race on {subject}");
            fault.notes = vec![
                format!(
                    "this thread {} it at {}",
                    if writes { "writes" } else { "reads" },
                    self.place(self.user_pc())
                ),
                format!(
                    "{} {} it at {}",
                    rival.identity(),
                    if rival.writes { "wrote" } else { "read" },
                    self.place(rival.pc)
                ),
                "no barrier, lock, or atomic with a fence orders the two".into(),
            ];
            fault.notes.extend(mapping_note(launch, address));
            subject
        });
    }

    pub fn report_undefined(&self, lanes: Mask, origin: Origin) {
        let launch = self.grid.check.as_ref().expect("the checker is on");
        self.report(FaultKind::Undefined, lanes, [origin.read_at; 2], |fault| {
            let subject = self.subject(launch, lanes::lowest(lanes), origin.name, origin.address);
            let used_at =
                if origin.computed_at == NOWHERE { self.user_pc() } else { origin.computed_at };
            fault.location = self.program.location([used_at].into_iter());
            fault.message = format!("{subject} is used, but nothing has written it");
            let how = if origin.address == 0 { "is declared without a value" } else { "is read" };
            fault.notes.push(format!("it {how} at {}", self.place(origin.read_at)));
            let explain = |note| format!("{note}, which gives it no value on the device");
            fault.notes.extend(mapping_note(launch, origin.address).map(explain));
            subject
        });
    }

    pub fn report_stale(&self, launch: &LaunchState, stale: Mask) {
        let (addresses, mark) = (&self.warp.check.addresses, &self.warp.check.marks[READ]);
        self.report(FaultKind::Stale, stale, [self.user_pc(); 2], |fault| {
            let (lane, address) = (lanes::lowest(stale), addresses[lanes::lowest(stale)]);
            let subject =
                self.subject(launch, lane, mark.name_of(lane, address).unwrap_or(0), address);
            fault.message = format!(
                "the device's copy of {subject} is stale: the host has changed the original"
            );
            fault.notes.extend(mapping_note(launch, address));
            fault.notes.push(
                "a map does not copy what is already present; 'target update to' or 'always' does"
                    .into(),
            );
            subject
        });
    }

    /// `describe` fills in a new finding, and returns its subject.
    fn report(
        &self,
        kind: FaultKind,
        lanes: Mask,
        steps: [Pc; 2],
        describe: impl FnOnce(&mut Fault) -> String,
    ) {
        let launch = self.grid.check.as_ref().expect("the checker is on");
        let mut findings = lock(&launch.checker.findings);
        let Findings { pending, by_steps, .. } = &mut *findings;
        let index = *by_steps.entry((launch.number, kind, steps)).or_insert_with(|| {
            let mut fault = *self.fault(kind, lanes, String::new());
            fault.count = 0;
            let mut lines = steps.map(|pc| self.program.location([pc].into_iter()));
            lines.sort();
            let theme = (kind, lines, describe(&mut fault));
            pending.iter().position(|it| it.0 == theme).unwrap_or_else(|| {
                pending.push((theme, fault));
                pending.len() - 1
            })
        });
        pending[index].1.count += u64::from(lanes.count_ones());
    }

    /// Rewords the fault of a load, store or atomic.
    pub fn name_access(
        &self,
        launch: &LaunchState,
        mut fault: Box<Fault>,
        writes: bool,
    ) -> Box<Fault> {
        let lane = (fault.thread - self.warp.first_thread) as usize;
        let address = self.warp.check.addresses[lane];
        let mark = &self.warp.check.marks[if writes { WRITE } else { READ }];
        let text = mark.name_of(lane, address).unwrap_or(0);
        let (name, action) = (self.text(text), action(writes));
        if fault.kind == FaultKind::OutOfRange
            && let Some((start, mapping)) = nearest_mapping(launch, address)
        {
            let Mapping { name: section, bytes, .. } = mapping;
            let subject = name.map_or(String::new(), |name| format!(" of '{name}'"));
            fault.message = format!("{action}{subject} outside the mapped section '{section}'");
            fault.notes.push(overrun(address.wrapping_sub(start), *bytes));
            fault.notes.push(mapping.to_string());
        } else if let Some((name, memory)) = name.as_ref().zip(self.grid.memory.find(address))
            && address.wrapping_sub(memory.start) >= memory.bytes
        {
            fault.message = format!("{action} outside '{name}'");
            fault.notes.push(overrun(address.wrapping_sub(memory.start), memory.bytes));
        } else if let Some(name) = name {
            let pointer = self.line_of(text, 1).unwrap_or_else(|| name.clone());
            name_pointer(&mut fault, &name, &pointer, address);
        }
        fault
    }

    pub fn out_of_bounds(
        &self,
        lane: usize,
        writes: bool,
        name: u64,
        object: Object,
        offset: u64,
    ) -> Box<Fault> {
        let unnamed = match Window::of(object.start) {
            Window::Global => "a block from malloc",
            Window::Shared => "the team's copy",
            _ => "a temporary",
        };
        let subject = self.text(object.name).map_or(unnamed.into(), |name| format!("'{name}'"));
        let name = self.text(name).filter(|name| Some(name) != self.text(object.name).as_ref());
        let through = name.map_or(String::new(), |name| format!(" of '{name}'"));
        self.outside(lane, format!("{}{through} outside {subject}", action(writes)), object, offset)
    }

    pub fn outside_member(&self, lane: usize, member: Object, offset: u64) -> Box<Fault> {
        let name = self.text(member.name).unwrap_or_default();
        self.outside(lane, format!("access outside the member '{name}'"), member, offset)
    }

    fn outside(&self, lane: usize, message: String, object: Object, offset: u64) -> Box<Fault> {
        let mut fault = self.fault(FaultKind::OutOfRange, 1 << lane, message);
        fault.notes.push(overrun(offset, object.bytes));
        fault
    }

    /// What to call the memory at an address: as the program wrote it, or else by what holds it.
    fn subject(&self, launch: &LaunchState, lane: usize, name: u64, address: u64) -> String {
        let name = (self.text(name))
            .or_else(|| self.text(self.object_at(launch, lane, address)?.name))
            .or_else(|| Some(containing(&launch.mappings, address)?.1.name.clone()))
            .or_else(|| self.grid.memory.find(address)?.name.clone())
            .or_else(|| self.shared_variable(address));
        name.map_or(format!("the memory at {address:#x}"), |name| format!("'{name}'"))
    }

    fn shared_variable(&self, address: u64) -> Option<String> {
        let offset = address
            .checked_sub(self.shared_window())
            .filter(|&offset| offset < self.block.shared_end)?;
        let before = self.grid.entry.shared_addresses.iter().filter(|entry| *entry.1 <= offset);
        Some(self.program.shared_variables[*before.max_by_key(|entry| entry.1)?.0].name.clone())
    }

    fn text(&self, address: u64) -> Option<String> {
        self.line_of(address, 0)
    }

    fn line_of(&self, address: u64, line: usize) -> Option<String> {
        let byte =
            |address| Some(self.grid.memory.find(address)?.locate(address, 1)?.load(1) as u8);
        let bytes: Vec<_> = (address..).map_while(byte).take_while(|&byte| byte != 0).collect();
        String::from_utf8_lossy(&bytes)
            .lines()
            .nth(line)
            .filter(|it| !it.is_empty())
            .map(str::to_owned)
    }

    fn place(&self, pc: Pc) -> String {
        place(self.program, pc)
    }
}

impl BlockState {
    /// Whatever went wrong with a barrier, the cause is one of the program's that lacks threads.
    pub fn blame_barrier(&self, program: &Program, mut fault: Box<Fault>) -> Box<Fault> {
        let mut incomplete: Vec<_> = self.rendezvous.iter().filter(|it| it.waiting > 0).collect();
        // An implicit barrier has the line of its construct, which starts before any barrier inside it.
        incomplete
            .sort_by_key(|it| (it.team, std::cmp::Reverse(program.origins[it.pc as usize].source)));
        let is_about_barriers = matches!(fault.kind, FaultKind::Divergence | FaultKind::Deadlock);
        let Some((first, rest)) = incomplete.split_first().filter(|_| is_about_barriers) else {
            return fault;
        };
        fault.kind = FaultKind::Divergence;
        fault.message = format!(
            "only {} of the team's {} threads reach this barrier",
            first.waiting, first.expected
        );
        fault.location = program.location([first.pc].into_iter());
        fault.team = Some(first.first_waiting);
        let describe = |it: &&Rendezvous| {
            format!("{} wait at the barrier at {}", it.waiting, place(program, it.pc))
        };
        fault.notes.extend(rest.iter().filter(|it| it.team == first.team).map(describe));
        fault
    }
}

/// For an access of `name`, through `pointer`, that is near no memory of the device.
fn name_pointer(fault: &mut Fault, name: &str, pointer: &str, address: u64) {
    fault.message = match fault.kind {
        FaultKind::HostPointer => {
            format!("'{pointer}' is a host pointer, which means nothing on the device")
        }
        _ => format!("'{name}': {}", fault.message),
    };
    if Memory::is_host_pointer(address) {
        let base = pointer.replace("[]", "[i]");
        fault.notes.push(format!("map what it points to, as in map({base}[0:n])"));
    }
}

/// Where an access is that does not fit in something of `size` bytes. Its `offset` may have wrapped.
fn overrun(offset: u64, size: u64) -> String {
    let bytes = |count: u64| format!("{count} byte{}", if count == 1 { "" } else { "s" });
    let position = match offset.checked_sub(size) {
        None => format!("at byte {offset}, and runs past the end"),
        Some(0) => "just past the end".into(),
        Some(_) if offset.cast_signed() < 0 => {
            format!("{} before the start", bytes(offset.wrapping_neg()))
        }
        Some(distance) => format!("{} past the end", bytes(distance)),
    };
    format!("it is {position} of the {}", bytes(size))
}

fn place(program: &Program, pc: Pc) -> String {
    let ptx_line = || format!("PTX line {}", program.origins[pc as usize].ptx_line);
    program.location([pc].into_iter()).map_or_else(ptx_line, |location| location.to_string())
}

fn action(writes: bool) -> &'static str {
    if writes { "write" } else { "read" }
}

fn mapping_note(launch: &LaunchState, address: u64) -> Option<String> {
    containing(&launch.mappings, address).map(|(_, mapping)| mapping.to_string())
}

/// Among those in the allocation that the address was derived from.
fn nearest_mapping<'a>(launch: &'a LaunchState, address: u64) -> Option<(u64, &'a Mapping)> {
    let mappings = launch
        .mappings
        .range(address::allocation_range(address))
        .map(|(&start, mapping)| (start, mapping));
    mappings.min_by_key(|&(start, mapping)| {
        start.saturating_sub(address).max(address.saturating_sub(start + mapping.bytes))
    })
}

impl fmt::Display for Mapping {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        write!(f, "'{}' was mapped by {}", self.name, self.clause)?;
        if self.place == self.clause { Ok(()) } else { write!(f, " at {}", self.place) }
    }
}
