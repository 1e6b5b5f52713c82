//! One variable's notes go in; out comes how its values flowed, as steps of cells.
//!
//! The order of the steps and every value are the run's own. Only the meaning of each helper's
//! arguments is known here.

use indexmap::IndexMap;
use ompcc_abi::trace::{Event, Note};
use rustc_hash::FxHashMap;
use serde_json::{Value, json};
use std::collections::BTreeMap;

pub struct Flow<'a> {
    pub steps: Vec<Step<'a>>,
    /// A cell's sources come before it.
    cells: Vec<Cell<'a>>,
    pub warp_size: u32,
}

/// What some threads did side by side.
pub struct Step<'a> {
    pub act: Act,
    pub kind: Kind,
    /// From the lowest thread up.
    pub notes: Vec<&'a Note>,
    /// Those whose values go on into the result.
    pub cells: Vec<usize>,
}

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Act {
    AmongThreads,
    AmongTeamsOfBlock,
    Records,
    LastBlock,
}

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub enum Kind {
    Start,
    Shuffle,
    /// The two halves of the copy between warps.
    Send,
    Receive,
    WriteRecord,
    LoadRecord,
    FoldRecords,
    FoldIntoOriginal,
}

struct Cell<'a> {
    place: String,
    /// Its lane, or its index in shared memory or among the records, counted through all warps.
    position: u32,
    value: &'a [u8],
    sources: Vec<usize>,
    is_needed: bool,
}

/// The act, the copies between warps so far, the kind, and how many of that kind came before.
type Moment = (Act, u32, Kind, u32);

impl<'a> Flow<'a> {
    pub fn of(notes: &[&'a Note], warp_size: u32) -> Flow<'a> {
        let flow = Flow { steps: vec![], cells: vec![], warp_size };
        let mut follower =
            Follower { flow, held: FxHashMap::default(), records: FxHashMap::default() };
        for ((act, _, kind, _), notes) in moments(notes) {
            follower.step(act, kind, &notes);
        }
        let mut flow = follower.flow;
        flow.drop_needless_cells();
        flow
    }

    /// By number, with each value as `read` gives it.
    pub fn cells(&self, read: impl Fn(&[u8]) -> String) -> Value {
        let describe = |(number, cell): (usize, &Cell)| {
            let cell = json!({
                "place": cell.place,
                "warp": cell.position / self.warp_size,
                "column": cell.position % self.warp_size,
                "value": read(cell.value),
                "sources": cell.sources,
            });
            (number.to_string(), cell)
        };
        self.cells.iter().enumerate().filter(|(_, cell)| cell.is_needed).map(describe).collect()
    }

    /// The upper lanes of a warp go on shuffling, but nothing reads what they get.
    fn drop_needless_cells(&mut self) {
        for number in (0..self.cells.len()).rev() {
            if self.cells[number].is_needed {
                for source in self.cells[number].sources.clone() {
                    self.cells[source].is_needed = true;
                }
            }
        }
        for step in &mut self.steps {
            step.cells.retain(|number| self.cells[*number].is_needed);
        }
        self.steps.retain(|step| !step.cells.is_empty());
    }
}

/// Lines up the threads' notes. A team's lowest thread takes part in every step, so it gives their order.
fn moments<'a>(notes: &[&'a Note]) -> IndexMap<Moment, Vec<&'a Note>> {
    let mut moments: IndexMap<Moment, Vec<_>> = IndexMap::new();
    let mut threads: BTreeMap<_, Vec<_>> = BTreeMap::new();
    for note in notes {
        match kind_of(note.event) {
            Kind::WriteRecord => {
                moments.entry((Act::Records, 0, Kind::WriteRecord, 0)).or_default()
            }
            _ => threads.entry(note.thread).or_default(),
        }
        .push(*note);
    }
    for notes in threads.into_values() {
        let mut moment = (Act::AmongThreads, 0, Kind::Start, 0);
        for note in notes {
            moment = next_moment(moment, note.event);
            moments.entry(moment).or_default().push(note);
        }
    }
    moments.sort_by_key(|(act, ..), _| *act);
    moments
}

fn next_moment((act, copies, kind, count): Moment, event: Event) -> Moment {
    match (event, kind_of(event)) {
        (Event::StartAmongThreads, next) => (Act::AmongThreads, 0, next, 0),
        (Event::StartAmongTeams, next) => (Act::AmongTeamsOfBlock, 0, next, 0),
        (_, next @ Kind::LoadRecord) => (Act::LastBlock, 0, next, 0),
        (_, next @ Kind::Receive) => (act, copies + 1, next, 0),
        (_, Kind::Shuffle) if kind == Kind::Shuffle => (act, copies, kind, count + 1),
        (_, next) => (act, copies, next, 0),
    }
}

fn kind_of(event: Event) -> Kind {
    match event {
        Event::StartAmongThreads | Event::StartAmongTeams => Kind::Start,
        Event::ShuffleAndReduce => Kind::Shuffle,
        Event::InterWarpCopy => Kind::Receive,
        Event::ListToGlobalCopy | Event::ListToGlobalReduce => Kind::WriteRecord,
        Event::GlobalToListCopy => Kind::LoadRecord,
        Event::GlobalToListReduce => Kind::FoldRecords,
        Event::BeforeFold | Event::AfterFold => Kind::FoldIntoOriginal,
    }
}

struct Follower<'a> {
    flow: Flow<'a>,
    /// The cell that each thread's copy holds, by block and thread.
    held: FxHashMap<(u32, u32), usize>,
    records: FxHashMap<u32, usize>,
}

impl<'a> Follower<'a> {
    fn step(&mut self, act: Act, kind: Kind, notes: &[&'a Note]) {
        let by_thread = notes.chunk_by(|one, other| one.thread == other.thread);
        let cells = match kind {
            Kind::Send | Kind::Receive => {
                let sent = self.send(notes[0]);
                self.flow.steps.push(Step {
                    act,
                    kind: Kind::Send,
                    notes: notes.into(),
                    cells: sent.clone(),
                });
                let received = notes.iter().zip(sent).map(|(note, from)| (*note, vec![from]));
                self.hold(received.collect())
            }
            Kind::WriteRecord => notes.iter().map(|note| self.write_record(note)).collect(),
            Kind::FoldIntoOriginal => by_thread.filter_map(|notes| self.fold(notes)).collect(),
            Kind::Start | Kind::Shuffle | Kind::LoadRecord | Kind::FoldRecords => {
                let outcomes = by_thread.map(|notes| (notes[notes.len() - 1], self.sources(notes)));
                self.hold(outcomes.collect())
            }
        };
        self.flow.steps.push(Step { act, kind, notes: notes.into(), cells });
    }

    /// Of one thread's notes in one step.
    fn sources(&self, notes: &[&Note]) -> Vec<usize> {
        let Note { event, arguments: [offset, takes_over], block, thread, .. } = *notes[0];
        let of = |thread| self.held.get(&(block, thread));
        let records = notes.iter().filter_map(|note| self.records.get(&note.arguments[0]));
        match event {
            Event::ShuffleAndReduce => {
                let own = of(thread).filter(|_| takes_over == 0);
                own.into_iter().chain(of(thread + offset)).copied().collect()
            }
            Event::GlobalToListCopy => records.copied().collect(),
            Event::GlobalToListReduce => of(thread).into_iter().chain(records).copied().collect(),
            _ => vec![],
        }
    }

    /// All the threads' copies change at once.
    fn hold(&mut self, outcomes: Vec<(&'a Note, Vec<usize>)>) -> Vec<usize> {
        let change = |(note, sources): (&'a Note, _)| {
            let cell =
                self.add(format!("thread {}", note.thread), note.thread, &note.value, sources);
            self.held.insert((note.block, note.thread), cell);
            cell
        };
        outcomes.into_iter().map(change).collect()
    }

    fn send(&mut self, note: &Note) -> Vec<usize> {
        let send = |warp| {
            let source = *self.held.get(&(note.block, warp * self.flow.warp_size))?;
            let (place, value) = (format!("shared slot {warp}"), self.flow.cells[source].value);
            Some(self.add(place, warp, value, vec![source]))
        };
        (0..note.arguments[0]).map_while(send).collect()
    }

    fn write_record(&mut self, note: &'a Note) -> usize {
        let index = note.arguments[0];
        let cell = self.add(format!("record {index}"), index, &note.value, vec![]);
        self.records.insert(index, cell);
        self.flow.cells[cell].is_needed = true;
        if let Some(&source) = self.held.get(&(note.block, note.thread)) {
            self.flow.cells[source].is_needed = true;
            // After more rounds than the one that was recorded, the record holds more than this.
            self.flow.cells[cell]
                .sources
                .extend((note.event == Event::ListToGlobalCopy).then_some(source));
        }
        cell
    }

    fn fold(&mut self, notes: &[&'a Note]) -> Option<usize> {
        let [before, after] = notes else { return None };
        let result = *self.held.get(&(after.block, after.thread))?;
        let original = self.add("the original before".into(), after.thread, &before.value, vec![]);
        let cell =
            self.add("the original".into(), after.thread, &after.value, vec![original, result]);
        self.flow.cells[cell].is_needed = true;
        Some(cell)
    }

    fn add(&mut self, place: String, position: u32, value: &'a [u8], sources: Vec<usize>) -> usize {
        self.flow.cells.push(Cell { place, position, value, sources, is_needed: false });
        self.flow.cells.len() - 1
    }
}
