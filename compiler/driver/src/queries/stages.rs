//! One query for each stage of the front end.

use super::Source;
use super::database::Db;
use crate::codes;
use ompcc_ir::Module;
use ompcc_sema::{FileScope, hir};
use ompcc_source::{Diagnostic, Symbol};
use ompcc_syntax::ast::{FunctionDefinition, ItemKind};
use ompcc_syntax::{Files, Parsed, Preprocessed};
use std::sync::Arc;

/// Some IR, and what was wrong with its source. After an error the IR is incomplete.
#[derive(Clone, Default, PartialEq)]
pub struct Fragment {
    pub module: Module,
    pub diagnostics: Vec<Diagnostic>,
}

/// Makes each file that the preprocessor reads a dependency of the running query.
struct Tracked<'db>(&'db dyn Db);

impl Files for Tracked<'_> {
    fn read(&self, path: &str) -> Option<Arc<[u8]>> {
        self.0.contents(path).ok()
    }
}

#[salsa::tracked(no_eq)]
pub fn preprocessed<'db>(db: &'db dyn Db, source: Source<'db>) -> Preprocessed {
    let path = source.path(db);
    db.note_query("preprocessed", path);
    let text = db.contents(path).unwrap_or_default();
    ompcc_syntax::preprocess(path, &text, source.preprocessing(db), &Tracked(db))
}

#[salsa::tracked]
pub fn parsed<'db>(db: &'db dyn Db, source: Source<'db>) -> Parsed {
    db.note_query("parsed", source.path(db));
    ompcc_syntax::parse(&preprocessed(db, source).tokens)
}

#[salsa::tracked]
pub fn file_scope<'db>(db: &'db dyn Db, source: Source<'db>) -> FileScope {
    db.note_query("file_scope", source.path(db));
    ompcc_sema::check_file(&parsed(db, source).unit, source.dialect(db))
}

/// Any edit runs this again, but the queries after it stay valid if it gives the same tree.
#[salsa::tracked]
fn item<'db>(db: &'db dyn Db, source: Source<'db>, index: usize) -> Option<ItemKind> {
    Some(parsed(db, source).unit.items.get(index)?.kind.clone())
}

fn function_at<'db>(
    db: &'db dyn Db,
    source: Source<'db>,
    index: usize,
) -> Option<&'db FunctionDefinition> {
    if let Some(ItemKind::Function(function)) = item(db, source, index) {
        Some(function)
    } else {
        None
    }
}

/// The function that is item `index` of its file.
#[salsa::tracked]
pub fn checked<'db>(db: &'db dyn Db, source: Source<'db>, index: usize) -> Option<hir::Function> {
    let function = function_at(db, source, index)?;
    db.note_query("checked", function.name.symbol.as_str());
    Some(ompcc_sema::check_function(file_scope(db, source), function, index))
}

/// A kernel for each target region in the host function that is item `index`.
#[salsa::tracked]
pub fn kernels<'db>(db: &'db dyn Db, source: Source<'db>, index: usize) -> Fragment {
    let Some(function) = checked(db, source, index) else { return Fragment::default() };
    db.note_query("kernels", function.name.as_str());
    Fragment::unless_faulty(function.diagnostics.clone(), || {
        ompcc_lower::lower_kernels(function, source.lowering(db))
    })
}

/// The device's version of the function or variable `name`, if the file defines it.
#[salsa::tracked]
pub fn definition<'db>(db: &'db dyn Db, source: Source<'db>, name: Symbol) -> Option<Fragment> {
    let file = file_scope(db, source);
    let global = file.global(name)?;
    let index = global.definition?;
    db.note_query("definition", name.as_str());
    if let Some(ItemKind::Declaration(declaration)) = item(db, source, index) {
        let mut variable = ompcc_sema::check_variable(file, name, declaration);
        variable.diagnostics.extend(global.attributes.is_thread_local.then(|| {
            let message = format!("device code uses the thread-local variable '{name}'");
            codes::THREAD_LOCAL_ON_DEVICE
                .at(global.span, message)
                .help("pass its value to the device code instead")
        }));
        return Some(Fragment::unless_faulty(variable.diagnostics.clone(), || {
            ompcc_lower::lower_variable(global, &variable.data)
        }));
    }
    let function = checked(db, source, index).as_ref()?;
    let diagnostics = [&function.diagnostics[..], &function.host_diagnostics].concat();
    Some(Fragment::unless_faulty(diagnostics, || {
        ompcc_lower::lower_function(global, function, source.lowering(db))
    }))
}

impl Fragment {
    fn unless_faulty(diagnostics: Vec<Diagnostic>, lower: impl FnOnce() -> Module) -> Fragment {
        let module =
            if diagnostics.iter().any(Diagnostic::is_error) { Module::default() } else { lower() };
        Fragment { module, diagnostics }
    }
}
