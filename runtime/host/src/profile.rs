//! `OMPCC_PROFILE`: transfers and launches as a Chrome trace, with a process for each device and a
//! thread for each queue.

use crate::Result;
use serde_json::{Value, json};
use std::fs::File;
use std::io::Write;
use std::os::unix::fs::FileExt;
use std::path::{Path, PathBuf};
use std::sync::Mutex;
use std::time::{Duration, Instant};

const OPENING: &str = "{\"traceEvents\": [";
const CLOSING: &str = "\n]}\n";

/// Each event overwrites the closing brackets and restores them, so the file is whole however the
/// program ends, and a long run holds nothing in memory.
pub struct Profile {
    path: PathBuf,
    file: File,
    /// Where the closing brackets start.
    end: Mutex<usize>,
    epoch: Instant,
}

pub struct Event<'a> {
    pub category: &'a str,
    pub name: &'a str,
    pub device: usize,
    pub queue: usize,
    pub start: Instant,
    pub duration: Duration,
    pub arguments: Value,
}

impl Profile {
    pub fn create(path: &Path) -> Result<Self> {
        let created = File::create(path).and_then(|mut file| {
            write!(file, "{OPENING}{CLOSING}")?;
            Ok(file)
        });
        let file = created.map_err(|cause| unwritable(path, cause))?;
        Ok(Profile { path: path.into(), file, end: OPENING.len().into(), epoch: Instant::now() })
    }

    pub fn record(&self, event: Event) -> Result<()> {
        let microseconds = |duration: Duration| duration.as_nanos() as f64 / 1e3;
        let event = json!({
            "cat": event.category,
            "name": event.name,
            "ph": "X",
            "pid": event.device,
            "tid": event.queue,
            "ts": microseconds(event.start - self.epoch),
            "dur": microseconds(event.duration),
            "args": event.arguments,
        });
        let mut end = crate::lock(&self.end);
        let separator = if *end == OPENING.len() { "" } else { "," };
        let text = format!("{separator}\n{event}{CLOSING}");
        let written = self.file.write_all_at(text.as_bytes(), *end as u64);
        *end += text.len() - CLOSING.len();
        written.map_err(|cause| unwritable(&self.path, cause))
    }
}

fn unwritable(path: &Path, cause: std::io::Error) -> String {
    format!("cannot write the profile '{}': {cause}", path.display())
}
