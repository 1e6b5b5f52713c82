//! Finds, opens and closes files, and remembers which need not be read again.

use super::directive::Conditional;
use super::lexer::Lexer;
use super::source::{Source, foreign_encoding};
use super::{Dependency, Files, Options, PRELUDE, Preprocessor};
use crate::{Printer, Punctuator, Token, TokenKind, codes, foreign, limits};
use ompcc_source::{Diagnostic, Position, Span, Symbol};
use rustc_hash::FxHashMap;
use std::rc::Rc;
use std::sync::Arc;

pub struct Includes<'a> {
    files: &'a dyn Files,
    /// The quote folders, then the `-I` folders, then the system folders.
    folders: Vec<&'a str>,
    first_angled: usize,
    first_system: usize,
    /// Every path tried so far.
    tried: FxHashMap<Symbol, Option<Rc<Source>>>,
    /// The files opened so far, each with the macro of its include guard if it has one.
    guards: FxHashMap<Symbol, Option<Symbol>>,
    /// Files with `#pragma once`. They are compared by content, since one file has many paths.
    once: Vec<Rc<Source>>,
}

pub struct OpenFile {
    pub lexer: Lexer,
    pub conditionals: Vec<Conditional>,
    pub guard: Guard,
    found: Found,
}

/// How far a file looks like `#ifndef X ... #endif` with nothing outside.
#[derive(Clone, Copy, PartialEq)]
pub enum Guard {
    NothingRead,
    Macro(Symbol),
    Unguarded,
}

pub struct HeaderName {
    pub name: String,
    pub is_angled: bool,
    pub span: Span,
}

struct Found {
    path: Symbol,
    source: Rc<Source>,
    /// Its index in `Includes::folders`, from which `#include_next` goes on.
    folder: Option<usize>,
}

impl<'a> Includes<'a> {
    pub fn new(options: &'a Options, files: &'a dyn Files) -> Self {
        let mut folders: Vec<&str> = options.quote_folders.iter().map(String::as_str).collect();
        let first_angled = folders.len();
        // As in gcc, `-I` does not move a system folder, whose order `#include_next` relies on.
        let user_folders = options.include_folders.iter();
        folders.extend(
            user_folders.filter(|it| !options.system_folders.contains(it)).map(String::as_str),
        );
        let first_system = folders.len();
        folders.extend(options.system_folders.iter().map(String::as_str));
        let (tried, guards) = Default::default();
        Includes { files, folders, first_angled, first_system, tried, guards, once: vec![] }
    }
}

impl OpenFile {
    /// Notes a token or directive, which outside every conditional rules out an include guard.
    pub fn note_content(&mut self) {
        if self.conditionals.is_empty() {
            self.guard = Guard::Unguarded;
        }
    }
}

impl HeaderName {
    /// Reads `"name"` or `< name >`, and gives the tokens that are left.
    pub fn split(tokens: &[Token]) -> Option<(HeaderName, &[Token])> {
        let (first, rest) = tokens.split_first()?;
        if let TokenKind::String(text) = first.kind {
            let name = text.as_str().strip_circumfix('"', '"')?.to_owned();
            return Some((HeaderName { name, is_angled: false, span: first.span }, rest));
        }
        let close = rest.iter().position(|token| token.is(Punctuator::Greater))?;
        let name = rest[..close].iter().map(|token| Printer::spell(&[*token])).collect();
        let span = first.span.to(rest[close].span);
        let header = HeaderName { name, is_angled: true, span };
        first.is(Punctuator::Less).then_some((header, &rest[close + 1..]))
    }

    fn within(&self, folder: &str) -> Symbol {
        let separator = if folder.is_empty() || folder.ends_with('/') { "" } else { "/" };
        Symbol::new([folder, separator, &self.name].concat())
    }
}

impl Preprocessor<'_> {
    pub(super) fn open_main_file(&mut self, path: &str, text: &[u8], prelude: &str) {
        let path = Symbol::new(path);
        let source = self.decode(path, text);
        self.open(Found { path, source, folder: None }, false);
        let source = Rc::new(Source::new(prelude.as_bytes()));
        self.push_file(Found { path: PRELUDE.into(), source, folder: None }, false);
    }

    pub(super) fn include(&mut self, directive: Token, is_next: bool) {
        let Some((header, _)) = self.header_name(directive) else { return };
        let Some(found) = self.find(&header, is_next) else {
            return self.stop(missing_header(&header));
        };
        if self.open_files.len() > limits::INCLUDE_DEPTH.most {
            let help = "if a header includes itself, give it an include guard or '#pragma once'";
            return self.stop(limits::INCLUDE_DEPTH.exceeded(header.span).help(help));
        }
        if !self.would_add_nothing(&found) {
            // Opening a file costs about as much as a hundred tokens.
            self.spend(100 + found.source.text.len() / 4, header.span);
            let in_system_folder = found.folder.is_some_and(|it| it >= self.includes.first_system);
            let is_system = in_system_folder || self.file().lexer.is_system;
            self.open(found, is_system);
        }
    }

    /// Reads a directive's line: the name of a file, and the tokens after it.
    pub(super) fn header_name(&mut self, directive: Token) -> Option<(HeaderName, Vec<Token>)> {
        let angled = self.file().lexer.angled_name();
        let rest = self.file().lexer.rest_of_line();
        let rest = self.expand_alone(&rest);
        if let Some((name, span)) = angled {
            return Some((HeaderName { name, is_angled: true, span }, rest));
        }
        let Some((header, after)) = HeaderName::split(&rest) else {
            let message = format!("'#{}' needs \"file\" or <file>", directive.text());
            self.report_bad_directive(directive.span, message);
            return None;
        };
        Some((header, after.to_vec()))
    }

    /// The bytes of a file that `#embed` names. It is looked for like a header.
    pub(super) fn resource(&mut self, header: &HeaderName) -> Option<Arc<[u8]>> {
        let read = |this: &mut Self, path: Symbol, _| {
            Some((path, this.includes.files.read(path.as_str())?))
        };
        let Some((path, bytes)) = self.search(header, false, read) else {
            let message = format!("cannot find the file '{}'", header.name);
            self.stop(codes::MISSING_HEADER.at(header.span, message));
            return None;
        };
        self.note_dependency(path, false);
        Some(bytes)
    }

    pub(super) fn has_header(&mut self, header: &HeaderName, is_next: bool) -> bool {
        self.find(header, is_next).is_some()
    }

    pub(super) fn include_only_once(&mut self) {
        let source = self.open_files.last().map(|file| file.found.source.clone());
        self.includes.once.extend(source);
    }

    pub(super) fn close_file(&mut self) {
        let Some(file) = self.open_files.pop() else { return };
        if let Some(span) = file.lexer.open_comment {
            self.stop(codes::BAD_TOKEN.at(span, "this comment has no closing '*/'"));
        } else if let Some(conditional) = file.conditionals.last() {
            let message = "this conditional has no '#endif'";
            self.stop(codes::UNBALANCED_CONDITIONAL.at(conditional.span, message));
        } else if let Guard::Macro(name) = file.guard {
            self.includes.guards.insert(file.found.path, Some(name));
        }
    }

    fn would_add_nothing(&self, found: &Found) -> bool {
        let guard = self.includes.guards.get(&found.path).copied().flatten();
        guard.is_some_and(|name| self.macros.contains_key(&name))
            || self.includes.once.iter().any(|source| source.text == found.source.text)
    }

    fn open(&mut self, found: Found, is_system: bool) {
        self.note_dependency(found.path, is_system);
        self.push_file(found, is_system);
    }

    fn note_dependency(&mut self, path: Symbol, is_system: bool) {
        if self.includes.guards.insert(path, None).is_none() {
            self.output.dependencies.push(Dependency { path, is_system });
        }
    }

    fn push_file(&mut self, found: Found, is_system: bool) {
        let lexer = Lexer::new(found.source.clone(), found.path, is_system);
        self.open_files.push(OpenFile {
            lexer,
            conditionals: vec![],
            guard: Guard::NothingRead,
            found,
        });
    }

    fn find(&mut self, header: &HeaderName, is_next: bool) -> Option<Found> {
        self.search(header, is_next, Self::load)
    }

    /// Tries `load` on each path that the name may stand for, with the index of its folder.
    fn search<T>(
        &mut self,
        header: &HeaderName,
        is_next: bool,
        load: impl Fn(&mut Self, Symbol, Option<usize>) -> Option<T>,
    ) -> Option<T> {
        if header.name.starts_with('/') {
            return load(self, header.within(""), None);
        }
        let &Found { path: current, folder: current_folder, .. } = &self.open_files.last()?.found;
        let first = match current_folder {
            Some(index) if is_next => index + 1,
            _ if header.is_angled => self.includes.first_angled,
            _ => 0,
        };
        if !header.is_angled && !is_next {
            let beside = &current.as_str()[..current.as_str().rfind('/').map_or(0, |at| at + 1)];
            if let Some(found) = load(self, header.within(beside), current_folder) {
                return Some(found);
            }
        }
        (first..self.includes.folders.len())
            .find_map(|index| load(self, header.within(self.includes.folders[index]), Some(index)))
    }

    fn load(&mut self, path: Symbol, folder: Option<usize>) -> Option<Found> {
        if !self.includes.tried.contains_key(&path) {
            let source =
                self.includes.files.read(path.as_str()).map(|text| self.decode(path, &text));
            self.includes.tried.insert(path, source);
        }
        Some(Found { path, source: self.includes.tried[&path].clone()?, folder })
    }

    fn decode(&mut self, path: Symbol, saved: &[u8]) -> Rc<Source> {
        if let Some(content) = foreign_encoding(saved) {
            let start = Position { line: 1, column: 1 };
            let span = Span { file: path, start, end: start };
            let error = codes::NOT_C
                .at(span, format!("'{path}' holds {content}, which cannot be read as C"));
            self.stop(error.help("C source must be saved as UTF-8 or another 8-bit encoding"));
        }
        Rc::new(Source::new(saved))
    }
}

fn missing_header(header: &HeaderName) -> Diagnostic {
    let HeaderName { name, span, .. } = header;
    if foreign::is_cpp_header(name) {
        return foreign::cpp(*span, &format!("the header '{name}'"));
    }
    codes::MISSING_HEADER
        .at(*span, format!("cannot find the header '{name}'"))
        .help("name its folder with '-I', or install the package that provides it")
}
