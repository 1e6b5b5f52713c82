//! Runs a program of the user's for a limited time.

use super::interrupt::leftovers;
use rustix::process::Pid;
use std::io;
use std::process::{Child, Command, ExitStatus};
use std::time::{Duration, Instant};

const POLL_INTERVAL: Duration = Duration::from_millis(5);

/// `None` if the program had to be stopped.
pub fn run_for(limit: Duration, command: &mut Command) -> io::Result<Option<ExitStatus>> {
    let mut child = {
        let mut leftovers = leftovers();
        let child = command.spawn()?;
        leftovers.children.push(Pid::from_child(&child));
        child
    };
    let outcome = wait_or_stop(&mut child, limit);
    leftovers().children.retain(|pid| *pid != Pid::from_child(&child));
    outcome
}

fn wait_or_stop(child: &mut Child, limit: Duration) -> io::Result<Option<ExitStatus>> {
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
