//! The embedded C of the device runtime, libc and libm, lowered one symbol at a time.

use super::database::Db;
use super::stages::definition;
use super::{Source, embedded_path, file_scope, syntax_diagnostics};
use ompcc_ir::Module;
use ompcc_sema::Linkage;
use ompcc_source::{Diagnostic, Symbol};
use rustc_hash::FxHashMap;
use std::cell::RefCell;

// FILES and SYMBOLS, both sorted by name.
include!(concat!(env!("OUT_DIR"), "/library.rs"));

pub struct DeviceLibrary<'db> {
    db: &'db dyn Db,
    fast_math: bool,
    /// For a file on its own, whose calls another file may yet answer.
    pub trusts_other_files: bool,
    sources: RefCell<FxHashMap<&'static str, Source<'db>>>,
    /// The file and C name behind each static symbol that a definition has named so far.
    statics: RefCell<FxHashMap<Symbol, (&'static str, Symbol)>>,
}

impl<'db> DeviceLibrary<'db> {
    pub fn new(db: &'db dyn Db, fast_math: bool) -> Self {
        DeviceLibrary {
            db,
            fast_math,
            trusts_other_files: false,
            sources: RefCell::default(),
            statics: RefCell::default(),
        }
    }

    fn source(&self, path: &'static str) -> Source<'db> {
        *self.sources.borrow_mut().entry(path).or_insert_with(|| {
            let source = Source::embedded(self.db, path, self.fast_math);
            expect_faultless(&syntax_diagnostics(self.db, source));
            source
        })
    }

    /// Puts the file's name in front of a static symbol, which then clashes with no other.
    fn qualify(&self, symbol: Symbol, path: &'static str) -> Symbol {
        let (owner, _) = symbol.as_str().split_once('$').unwrap_or((symbol.as_str(), ""));
        let owner = ompcc_lower::c_name(owner.into());
        let global = file_scope(self.db, self.source(path)).global(owner);
        if global.is_none_or(|global| global.linkage == Linkage::External) {
            return symbol;
        }
        let stem = path.rsplit('/').next().unwrap_or(path).trim_suffix(".c");
        let mut statics = self.statics.borrow_mut();
        let mut names =
            (2..).map(|length| Symbol::from(format!("{}{stem}_{symbol}", "_".repeat(length))));
        let qualified =
            names.find(|name| *statics.entry(*name).or_insert((path, owner)) == (path, owner));
        qualified.expect("the names are endless")
    }
}

impl ompcc_offload::Library for DeviceLibrary<'_> {
    fn definition(&self, symbol: Symbol) -> Option<Module> {
        let name = ompcc_lower::c_name(symbol);
        let known_static = self.statics.borrow().get(&symbol).copied();
        let (path, name) = known_static.or_else(|| Some((find(SYMBOLS, name.as_str())?, name)))?;
        let fragment = definition(self.db, self.source(path), name).as_ref()?;
        expect_faultless(&fragment.diagnostics);
        let mut module = fragment.module.clone();
        module.rename(|symbol| self.qualify(symbol, path));
        Some(module)
    }

    fn provides(&self, _: Symbol) -> bool {
        self.trusts_other_files
    }

    fn names(&self) -> Vec<&'static str> {
        SYMBOLS.iter().map(|(name, _)| *name).collect()
    }
}

pub fn library_defines(name: Symbol) -> bool {
    find(SYMBOLS, name.as_str()).is_some()
}

pub(super) fn embedded_file(path: &str) -> Option<&'static [u8]> {
    find(FILES, &embedded_path::normalise(path))
}

fn find<T: Copy>(table: &[(&str, T)], name: &str) -> Option<T> {
    table.binary_search_by_key(&name, |(key, _)| key).ok().map(|index| table[index].1)
}

fn expect_faultless(diagnostics: &[Diagnostic]) {
    if let Some(error) = diagnostics.iter().find(|diagnostic| diagnostic.is_error()) {
        panic!("the device library does not compile: {}: {}", error.span, error.message);
    }
}
