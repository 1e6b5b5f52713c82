//! Runs a program of the user's for a limited time.

use super::interrupt::spawn;
use std::io;
use std::process::{Command, ExitStatus};
use std::time::{Duration, Instant};

const POLL_INTERVAL: Duration = Duration::from_millis(5);

/// `None` if the program had to be stopped.
pub fn run_for(limit: Duration, command: &mut Command) -> io::Result<Option<ExitStatus>> {
    let mut child = spawn(command)?;
    let start = Instant::now();
    while start.elapsed() < limit {
        if let Some(status) = child.try_wait()? {
            return Ok(Some(status));
        }
        std::thread::sleep(POLL_INTERVAL);
    }
    child.kill()?;
    child.wait().map(|_| None)
}
