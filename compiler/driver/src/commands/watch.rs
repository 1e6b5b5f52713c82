//! `--watch`: repeats a command after each edit, with the database kept between runs.

use crate::cli::Build;
use crate::compile::Session;
use crate::failure::{Failure, Result};
use crate::queries::Database;
use crate::report;
use std::time::Duration;

/// Comparing contents works on every file system and with every editor's way of saving.
const POLL_INTERVAL: Duration = Duration::from_millis(150);

pub fn repeat(db: &mut Database, build: &Build, work: impl Fn(Session) -> Result<()>) -> Result<!> {
    loop {
        match work(Session { db, build }) {
            Ok(()) => report::status("done; watching for changes"),
            Err(failure @ Failure::Usage(_)) => return Err(failure),
            Err(failure) => {
                build.report.failure(&failure);
                report::status("failed; watching for changes");
            }
        }
        while !db.refresh() {
            std::thread::sleep(POLL_INTERVAL);
        }
    }
}
