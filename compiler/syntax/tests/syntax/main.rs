//! Tests of the preprocessor and the parser, on files held in memory.

mod directives;
mod fuzz;
mod limits;
mod parse;
mod preprocess;
mod saved_files;

use ompcc_source::Diagnostic;
use ompcc_syntax::ast::{ItemKind, Stmt, StmtKind, TranslationUnit};
use ompcc_syntax::{Files, Options, Preprocessed};
use std::sync::Arc;

struct Headers<'a>(&'a [(&'a str, &'a str)]);

impl Files for Headers<'_> {
    fn read(&self, path: &str) -> Option<Arc<[u8]>> {
        self.0.iter().find(|(name, _)| *name == path).map(|(_, text)| text.as_bytes().into())
    }
}

fn preprocess_with(headers: &[(&str, &str)], text: impl AsRef<[u8]>) -> Preprocessed {
    let options = Options {
        include_folders: vec!["user".into()],
        system_folders: vec!["system".into()],
        ..Options::default()
    };
    ompcc_syntax::preprocess("main.c", text.as_ref(), &options, &Headers(headers))
}

fn diagnostics(text: impl AsRef<[u8]>) -> Vec<Diagnostic> {
    let preprocessed = preprocess_with(&[], text);
    [ompcc_syntax::parse(&preprocessed.tokens).diagnostics, preprocessed.diagnostics].concat()
}

/// Each as `line: code message`.
fn messages(text: impl AsRef<[u8]>) -> Vec<String> {
    diagnostics(text)
        .iter()
        .map(|it| format!("{}: {} {}", it.span.start.line, it.code, it.message))
        .collect()
}

fn tree(text: &str) -> TranslationUnit {
    assert_eq!(messages(text), [""; 0], "in {text}");
    ompcc_syntax::parse(&preprocess_with(&[], text).tokens).unit
}

/// The statements of the function that ends `text`.
fn body(text: &str) -> Vec<Stmt> {
    let Some(ItemKind::Function(function)) = tree(text).items.pop().map(|item| item.kind) else {
        panic!()
    };
    let StmtKind::Block(statements) = function.body.kind.clone() else { panic!() };
    statements
}
