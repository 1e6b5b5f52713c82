//! A temporary folder that is removed however the build ends.

use super::interrupt::leftovers;
use super::output::cannot_write;
use crate::codes;
use crate::failure::{Failure, Result};
use std::cell::Cell;
use std::path::{Path, PathBuf};
use tempfile::TempDir;

pub struct Scratch {
    folder: TempDir,
    file_count: Cell<usize>,
}

impl Scratch {
    pub fn new() -> Result<Scratch> {
        let mut leftovers = leftovers();
        let folder = TempDir::with_prefix("ompcc-")
            .map_err(|error| cannot_write(&std::env::temp_dir(), &error))?;
        leftovers.paths.push(folder.path().into());
        Ok(Scratch { folder, file_count: Cell::new(0) })
    }

    pub fn folder(&self) -> &Path {
        self.folder.path()
    }

    /// A new path that ends like `name`, so that the messages of other tools mean something.
    pub fn path(&self, name: &str) -> PathBuf {
        let number = self.file_count.replace(self.file_count.get() + 1);
        // gcc keeps lists of paths, one on each line.
        self.folder().join(format!("{number}-{}", name.replace('\n', " ")))
    }

    pub fn write(&self, name: &str, bytes: &[u8]) -> Result<PathBuf> {
        let path = self.path(name);
        std::fs::write(&path, bytes).map_err(|error| cannot_write(&path, &error))?;
        Ok(path)
    }

    /// What the host compiler wrote at `path`.
    pub fn read(&self, path: &Path) -> Result<Vec<u8>> {
        std::fs::read(path).map_err(|error| {
            Failure::new(
                codes::HOST_COMPILER_FAILED,
                format!("the host compiler left no output: {error}"),
            )
        })
    }
}

impl Drop for Scratch {
    fn drop(&mut self) {
        let mut leftovers = leftovers();
        let _ = std::fs::remove_dir_all(self.folder());
        leftovers.paths.retain(|path| path != self.folder());
    }
}
