//! `OMPCC_SIM_TRACE`: the notes of a traced build go in; those that tell one whole reduction of
//! each variable come out, as lines of JSON.
//!
//! That is the variable's first launch, and of it the first pass of the lowest block, every
//! block's record, and the work of the block that finished last.

use crate::{Result, lock};
use ompcc_abi::trace::{Event, Note};
use std::collections::{BTreeMap, HashMap, HashSet};
use std::fs::OpenOptions;
use std::io::Write;
use std::path::PathBuf;
use std::sync::Mutex;

pub struct Trace {
    path: PathBuf,
    /// `None` for a variable whose story has been written.
    stories: Mutex<BTreeMap<u32, Option<Story>>>,
}

#[derive(Default)]
struct Story {
    lowest_block: Option<Pass>,
    /// By index, each with the number of writes to any record before its last.
    records: HashMap<u32, (u64, Note)>,
    writes: u64,
    /// The blocks and threads that have begun to read records.
    finishers: HashSet<(u32, u32)>,
    finish: Vec<Note>,
}

/// A block's first time through a reduction.
#[derive(Default)]
struct Pass {
    block: u32,
    notes: Vec<Note>,
    starts: HashSet<(u32, Event)>,
    /// The threads whose latest start was not their first of that kind.
    repeating: HashSet<u32>,
}

impl Trace {
    pub fn new(path: PathBuf) -> Trace {
        Trace { path, stories: Mutex::default() }
    }

    pub fn hear(&self, message: &[u8]) {
        let Some(note) = Note::decode(message) else { return };
        let mut stories = lock(&self.stories);
        if let Some(story) = stories.entry(note.variable).or_insert_with(|| Some(Story::default()))
        {
            story.add(note);
        }
    }

    /// Writes at once, since the program may be stopped at any time.
    pub fn end_launch(&self) -> Result<()> {
        let mut stories = lock(&self.stories);
        let notes = stories.values_mut().filter_map(Option::take).flat_map(Story::into_notes);
        let text: String = notes.map(|note| format!("{}\n", serde_json::json!(note))).collect();
        let file = OpenOptions::new().create(true).append(true).open(&self.path);
        file.and_then(|mut file| file.write_all(text.as_bytes()))
            .map_err(|cause| format!("cannot write the trace '{}': {cause}", self.path.display()))
    }
}

impl Story {
    fn add(&mut self, note: Note) {
        let thread = (note.block, note.thread);
        if note.event == Event::GlobalToListCopy {
            self.finishers.insert(thread);
        }
        if matches!(note.event, Event::ListToGlobalCopy | Event::ListToGlobalReduce) {
            self.writes += 1;
            self.records.insert(note.arguments[0], (self.writes, note));
        } else if self.finishers.contains(&thread) {
            self.finish.push(note);
        } else {
            self.lowest_block.take_if(|pass| note.block < pass.block);
            let first = || Pass { block: note.block, ..Pass::default() };
            self.lowest_block.get_or_insert_with(first).add(note);
        }
    }

    /// The records come in the order in which their blocks finished.
    fn into_notes(self) -> impl Iterator<Item = Note> {
        let mut records: Vec<_> = self.records.into_values().collect();
        records.sort_by_key(|(time, _)| *time);
        let records = records.into_iter().map(|(_, note)| note);
        self.lowest_block.into_iter().flat_map(|pass| pass.notes).chain(records).chain(self.finish)
    }
}

impl Pass {
    fn add(&mut self, note: Note) {
        if note.block != self.block {
            return;
        }
        if matches!(note.event, Event::StartAmongThreads | Event::StartAmongTeams) {
            if self.starts.insert((note.thread, note.event)) {
                self.repeating.remove(&note.thread);
            } else {
                self.repeating.insert(note.thread);
            }
        }
        if !self.repeating.contains(&note.thread) {
            self.notes.push(note);
        }
    }
}
