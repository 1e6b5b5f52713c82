//! What a traced build tells the simulator about its reductions, for the page of `ompcc explain`.
//!
//! Device code passes a message to [`CALL`]: the 32-bit words of a [`Note`] in the order of its
//! fields, then the value. The host runtime writes the notes worth keeping as lines of JSON.

use serde::{Deserialize, Serialize};

/// `(const void *message, size_t bytes)`, with a length that is a multiple of 8.
pub const CALL: &str = "__ompcc_check_trace";
/// The environment variable that names the file for the notes.
pub const FILE_VARIABLE: &str = "OMPCC_SIM_TRACE";
pub const HEADER_BYTES: usize = 24;
/// A larger variable is cut short.
pub const MOST_VALUE_BYTES: u64 = 64;

/// What one thread has just done with one reduced variable.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Note {
    /// Tells apart the variables of all the program's reductions.
    pub variable: u32,
    pub event: Event,
    pub arguments: [u32; 2],
    pub block: u32,
    pub thread: u32,
    pub value: Vec<u8>,
}

/// The value is the thread's own copy, unless another is named.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub enum Event {
    StartAmongThreads,
    StartAmongTeams,
    /// With the offset, and whether the lane took the other's value in place of its own.
    ShuffleAndReduce,
    /// With the number of warps.
    InterWarpCopy,
    /// These four come with the record's index. The first two give the record's value.
    ListToGlobalCopy,
    ListToGlobalReduce,
    GlobalToListCopy,
    GlobalToListReduce,
    /// These two give the original's value.
    BeforeFold,
    AfterFold,
}

impl Event {
    const ALL: [Event; 10] = [
        Event::StartAmongThreads,
        Event::StartAmongTeams,
        Event::ShuffleAndReduce,
        Event::InterWarpCopy,
        Event::ListToGlobalCopy,
        Event::ListToGlobalReduce,
        Event::GlobalToListCopy,
        Event::GlobalToListReduce,
        Event::BeforeFold,
        Event::AfterFold,
    ];
}

impl Note {
    pub fn decode(message: &[u8]) -> Option<Note> {
        let (header, value) = message.split_at_checked(HEADER_BYTES)?;
        let words = header.as_chunks().0;
        let [variable, event, first, second, block, thread] =
            std::array::from_fn(|index| u32::from_le_bytes(words[index]));
        let event = Event::ALL.into_iter().find(|it| *it as u32 == event)?;
        let arguments = [first, second];
        Some(Note { variable, event, arguments, block, thread, value: value.into() })
    }
}
