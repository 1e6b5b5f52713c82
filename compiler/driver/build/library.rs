//! Lists the C that is embedded, and which file defines each symbol, so that a compile parses only
//! the files that it needs. The real parser makes the index, since macros define many of the names.

use crate::watched_files;
use ompcc_source::Span;
use ompcc_syntax::ast::{ItemKind, Storage, TranslationUnit};
use ompcc_syntax::{Files, Options, PREDEFINED_MACROS, parse, preprocess};
use std::collections::BTreeMap;
use std::fs;
use std::path::Path;
use std::sync::Arc;

#[path = "../src/queries/embedded_path.rs"]
mod embedded_path;

/// By embedded name.
struct Library(BTreeMap<String, Arc<[u8]>>);

impl Files for Library {
    fn read(&self, path: &str) -> Option<Arc<[u8]>> {
        self.0.get(&embedded_path::normalise(path)).cloned()
    }
}

/// Writes `library.rs`, with both tables sorted by name.
pub fn embed(root: &Path, output: &Path) {
    let paths =
        ["runtime/device", "stdlib"].iter().flat_map(|folder| watched_files(&root.join(folder)));
    let name = |path: &Path| {
        format!("{}{}", Span::EMBEDDED_PREFIX, path.strip_prefix(root).unwrap().display())
    };
    let is_c = |path: &std::path::PathBuf| {
        path.extension().is_some_and(|it| it == "c" || it == "h" || it == "inc")
    };
    let library = Library(
        paths.filter(is_c).map(|path| (name(&path), fs::read(&path).unwrap().into())).collect(),
    );

    let file_row = |name: &String| {
        format!(
            "({name:?}, include_bytes!({:?})),\n",
            root.join(&name[Span::EMBEDDED_PREFIX.len()..])
        )
    };
    let files: String = library.0.keys().map(file_row).collect();
    let symbols: String = index(&library).iter().map(|row| format!("{row:?},\n")).collect();
    let tables = format!(
        "static FILES: &[(&str, &[u8])] = &[{files}];\nstatic SYMBOLS: &[(&str, &str)] = &[{symbols}];"
    );
    fs::write(output.join("library.rs"), tables).unwrap();
}

fn index(library: &Library) -> BTreeMap<&'static str, &str> {
    let options = Options {
        system_folders: vec![embedded_path::INCLUDE_FOLDER.into()],
        prelude: format!("{PREDEFINED_MACROS}{}", embedded_path::OPENMP_MACROS),
        ..Options::default()
    };
    let sources = library.0.iter().filter(|(name, _)| name.ends_with(".c"));
    let units: Vec<_> =
        sources.map(|(name, text)| (name, preprocess(name, text, &options, library))).collect();
    let included: Vec<_> = units
        .iter()
        .flat_map(|(_, unit)| &unit.dependencies[1..])
        .map(|it| it.path.as_str())
        .collect();
    let mut index = BTreeMap::new();
    for (name, preprocessed) in units.iter().filter(|(name, _)| !included.contains(&name.as_str()))
    {
        let parsed = parse(&preprocessed.tokens);
        for diagnostic in preprocessed.diagnostics.iter().chain(&parsed.diagnostics) {
            println!("cargo::warning={}: {}", diagnostic.span, diagnostic.message);
        }
        for symbol in exported(&parsed.unit) {
            match index.insert(symbol, name.as_str()) {
                Some(other) if other != *name => {
                    println!("cargo::warning='{symbol}' is defined in {other} and {name}")
                }
                _ => {}
            }
        }
    }
    index
}

fn exported(unit: &TranslationUnit) -> Vec<&'static str> {
    let mut names = vec![];
    for item in &unit.items {
        match &item.kind {
            ItemKind::Function(function)
                if function.specifiers.storage != Some(Storage::Static) =>
            {
                names.push(function.name.symbol.as_str());
            }
            ItemKind::Declaration(declaration) if declaration.specifiers.storage.is_none() => {
                let declarators = declaration.declarators.iter().map(|it| &it.declarator);
                let variables = declarators.filter(|it| {
                    !matches!(it.derived.first(), Some(ompcc_syntax::ast::Derived::Function(_)))
                });
                names.extend(variables.filter_map(|it| it.name).map(|name| name.symbol.as_str()));
            }
            _ => {}
        }
    }
    names
}
