//! Translation phases 1 to 4: a file's bytes go in, and its tokens come out with every macro
//! expanded and every `#include` followed.

mod builtin;
mod condition;
mod define;
mod directive;
mod embed;
mod expand;
mod include;
mod lexer;
mod listing;
mod pragma;
mod source;

pub use listing::list_macros;

use crate::{Punctuator, Token, codes, limits};
use define::Macro;
use expand::Expander;
use include::{Includes, OpenFile};
use ompcc_source::{Diagnostic, Span, Symbol};
use rustc_hash::FxHashMap;
use std::rc::Rc;
use std::sync::Arc;

/// `#define` lines for a GNU-like compiler on 64-bit Linux, for use when no host compiler is asked.
pub const PREDEFINED_MACROS: &str = include_str!("predefined.h");

/// The file name in the spans of [`Options::prelude`].
const PRELUDE: &str = "<command line>";

/// Where the preprocessor gets its files.
pub trait Files {
    /// The bytes of the file at `path`, or `None` if no file there can be read.
    fn read(&self, path: &str) -> Option<Arc<[u8]>>;
}

#[derive(Clone, Debug, Default, PartialEq, Eq, Hash)]
pub struct Options {
    /// Searched for `#include "..."` only, after the including file's folder (`-iquote`).
    pub quote_folders: Vec<String>,
    /// Searched next (`-I`).
    pub include_folders: Vec<String>,
    /// Searched last; what is found here is a system header.
    pub system_folders: Vec<String>,
    /// Directives to run before the file: the predefined macros, then `-D`, `-U` and `-include`.
    /// `__DATE__` and `__TIME__` are the start of 1970 unless they are defined here.
    pub prelude: String,
}

#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Preprocessed {
    /// Empty after an error that leaves the rest of the file in doubt, such as a missing header.
    pub tokens: Vec<Token>,
    /// Every file that was read, once each, the main file first.
    pub dependencies: Vec<Dependency>,
    pub diagnostics: Vec<Diagnostic>,
    history: Vec<Expansion>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Dependency {
    pub path: Symbol,
    pub is_system: bool,
}

/// One use of a macro in the user's code, directly or through other macros.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
struct Expansion {
    site: Span,
    name: Symbol,
    definition: Span,
}

/// Preprocesses `text`, the contents of the file named `path`.
pub fn preprocess(path: &str, text: &[u8], options: &Options, files: &dyn Files) -> Preprocessed {
    let mut preprocessor = Preprocessor::new(path, text, options, files);
    preprocessor.run();
    preprocessor.output
}

impl Preprocessed {
    /// Adds the definitions of the macros that produced the code that `diagnostic` points at.
    pub fn with_macro_history(&self, diagnostic: Diagnostic) -> Diagnostic {
        let site = diagnostic.span;
        let mut uses: Vec<_> = self.history.iter().filter(|used| used.site == site).collect();
        uses.retain(|used| used.definition.file.as_str() != PRELUDE);
        uses.dedup();
        uses.into_iter().take(3).fold(diagnostic, |diagnostic, used| {
            diagnostic
                .label(used.definition, format!("from the macro '{}', defined here", used.name))
        })
    }
}

struct Preprocessor<'a> {
    includes: Includes<'a>,
    /// The file being read is last.
    open_files: Vec<OpenFile>,
    macros: FxHashMap<Symbol, Rc<Macro>>,
    /// The stacks of `#pragma push_macro`.
    saved_macros: FxHashMap<Symbol, Vec<Option<Rc<Macro>>>>,
    expander: Expander,
    tokens_processed: usize,
    has_stopped: bool,
    output: Preprocessed,
}

impl<'a> Preprocessor<'a> {
    fn new(path: &str, text: &[u8], options: &'a Options, files: &'a dyn Files) -> Self {
        let mut preprocessor = Preprocessor {
            includes: Includes::new(options, files),
            open_files: vec![],
            macros: builtin::macros(),
            saved_macros: FxHashMap::default(),
            expander: Expander::default(),
            tokens_processed: 0,
            has_stopped: false,
            output: Preprocessed::default(),
        };
        preprocessor.open_main_file(path, text, &options.prelude);
        preprocessor
    }

    fn run(&mut self) {
        // Growing to the size of the usual system headers would copy megabytes. Unused room is never touched.
        self.output.tokens.reserve(1 << 15);
        while let Some(token) = self.next_expanded() {
            self.output.tokens.push(token);
            if self.output.tokens.len() > limits::TOKENS.most {
                self.stop(limits::TOKENS.exceeded(token.span));
            }
        }
        if self.has_stopped {
            self.output.tokens = vec![];
        }
    }

    /// Hands the next token to the expander, or obeys a directive. `None` after the last file.
    fn read_from_file(&mut self) -> Option<()> {
        let file = self.open_files.last_mut()?;
        match file.lexer.next_token() {
            Some(hash) if hash.starts_line && hash.is(Punctuator::Hash) => self.directive(hash),
            Some(token) => {
                file.note_content();
                self.expander.push_back(&[token]);
            }
            None => self.close_file(),
        }
        Some(())
    }

    fn file(&mut self) -> &mut OpenFile {
        self.open_files.last_mut().expect("a directive is read from an open file")
    }

    /// Counts work against the limit that ends runaway inclusion and expansion.
    fn spend(&mut self, tokens: usize, span: Span) {
        self.tokens_processed += tokens;
        if self.tokens_processed > limits::TOKENS_PROCESSED.most {
            self.stop(limits::TOKENS_PROCESSED.exceeded(span));
        }
    }

    fn report(&mut self, diagnostic: Diagnostic) {
        let reported = &mut self.output.diagnostics;
        let alike = reported.iter().filter(|earlier| earlier.is_error() == diagnostic.is_error());
        if alike.count() >= limits::ERRORS.most {
            if diagnostic.is_error() {
                self.stop(limits::ERRORS.exceeded(diagnostic.span));
            }
        } else if !self.has_stopped {
            reported.push(diagnostic);
        }
    }

    fn report_bad_directive(&mut self, span: Span, message: impl Into<String>) {
        self.report(codes::BAD_PREPROCESSOR_DIRECTIVE.at(span, message));
    }

    fn stop(&mut self, diagnostic: Diagnostic) {
        if !std::mem::replace(&mut self.has_stopped, true) {
            self.output.diagnostics.push(diagnostic);
        }
    }
}
