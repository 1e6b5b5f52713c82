//! The database itself, and its inputs: files, read when first asked for.

use super::library;
use crate::cli::STANDARD_INPUT;
use ompcc_source::Span;
use rustc_hash::FxHashMap;
use salsa::Setter;
use std::io::{self, Read};
use std::sync::{Arc, Mutex};

/// A larger input is no C file, and may be a device that never ends.
const LARGEST_FILE: u64 = 256 << 20;

/// A file's bytes, or why there are none.
type Contents = Result<Arc<[u8]>, io::ErrorKind>;

/// A path that was looked at. A missing file counts, since making it may change an `#include`.
#[salsa::input]
struct File {
    #[returns(clone)]
    contents: Contents,
}

#[salsa::db]
pub trait Db: salsa::Database {
    fn contents(&self, path: &str) -> Contents;

    /// Called by each query that really runs.
    fn note_query(&self, query: &str, subject: &str);
}

#[salsa::db]
#[derive(Default)]
pub struct Database {
    storage: salsa::Storage<Self>,
    files: Mutex<FxHashMap<String, File>>,
    shows_queries: bool,
}

#[salsa::db]
impl salsa::Database for Database {}

#[salsa::db]
impl Db for Database {
    fn contents(&self, path: &str) -> Contents {
        if path.starts_with(Span::EMBEDDED_PREFIX) {
            return library::embedded_file(path).map(Arc::from).ok_or(io::ErrorKind::NotFound);
        }
        let mut files = self.files.lock().expect("reading a file does not panic");
        files.entry(path.into()).or_insert_with(|| File::new(self, read(path))).contents(self)
    }

    fn note_query(&self, query: &str, subject: &str) {
        if self.shows_queries {
            crate::report::status(&format!("query {query}({subject})"));
        }
    }
}

impl ompcc_syntax::Files for Database {
    fn read(&self, path: &str) -> Option<Arc<[u8]>> {
        self.contents(path).ok()
    }
}

impl Database {
    pub fn new(shows_queries: bool) -> Database {
        Database { shows_queries, ..Database::default() }
    }

    /// Reads every file again, and says whether any had changed.
    pub fn refresh(&mut self) -> bool {
        let files = self.files.get_mut().expect("reading a file does not panic").clone();
        let mut has_changed = false;
        for (path, file) in files.into_iter().filter(|(path, _)| path != STANDARD_INPUT) {
            let contents = read(&path);
            if contents != file.contents(self) {
                let _previous = file.set_contents(self).to(contents);
                has_changed = true;
            }
        }
        has_changed
    }
}

fn read(path: &str) -> Contents {
    let mut bytes = vec![];
    let read = if path == STANDARD_INPUT {
        io::stdin().take(LARGEST_FILE).read_to_end(&mut bytes)
    } else {
        std::fs::File::open(path).and_then(|file| {
            bytes.reserve(file.metadata()?.len().min(LARGEST_FILE) as usize);
            file.take(LARGEST_FILE).read_to_end(&mut bytes)
        })
    };
    match read {
        Ok(length) if length as u64 == LARGEST_FILE => Err(io::ErrorKind::FileTooLarge),
        Ok(_) => Ok(bytes.into()),
        Err(error) => Err(error.kind()),
    }
}
