//! Runs of the host compiler that go on in the background, one for each core.

use super::Scratch;
use super::host_compiler::{cannot_start, failed};
use super::interrupt::{ListedChild, spawn, yield_to_signal};
use crate::failure::{Failure, Result};
use crate::report;
use std::collections::VecDeque;
use std::process::{Command, Stdio};

pub struct Jobs<'a> {
    scratch: &'a Scratch,
    running: VecDeque<Job>,
}

struct Job {
    child: ListedChild,
    failure: Failure,
}

impl<'a> Jobs<'a> {
    pub fn new(scratch: &'a Scratch) -> Self {
        Jobs { scratch, running: VecDeque::new() }
    }

    /// `task` completes "could not".
    pub fn start(&mut self, mut command: Command, task: &str) -> Result<()> {
        if self.running.len() >= std::thread::available_parallelism().map_or(1, usize::from) {
            self.finish_oldest()?;
        }
        let program = command.get_program().to_string_lossy().into_owned();
        if command.get_args().any(|argument| argument == "-v") {
            report::status(&format!("running {program} to {task}"));
        }
        let child = spawn(command.env("TMPDIR", self.scratch.folder()).stdin(Stdio::null()));
        let child = child.map_err(|error| cannot_start(&program, &error))?;
        self.running
            .push_back(Job { child, failure: failed(&program, &format!("could not {task}")) });
        Ok(())
    }

    pub fn finish(&mut self) -> Result<()> {
        while !self.running.is_empty() {
            self.finish_oldest()?;
        }
        Ok(())
    }

    fn finish_oldest(&mut self) -> Result<()> {
        let Some(Job { mut child, failure }) = self.running.pop_front() else { return Ok(()) };
        let succeeded = child.wait().is_ok_and(|status| status.success());
        drop(child);
        yield_to_signal();
        if succeeded { Ok(()) } else { Err(failure) }
    }
}

impl Drop for Jobs<'_> {
    /// Nothing may still be writing when the scratch folder goes.
    fn drop(&mut self) {
        while self.finish().is_err() {}
    }
}
