//! Source text goes in; preprocessed tokens and a syntax tree come out.
//!
//! Knows nothing about types beyond which names are typedefs, and reads files only through
//! [`Files`].

pub mod ast;
mod codes;
mod foreign;
mod limits;
mod literal;
mod parse;
mod preprocess;
mod print;
mod token;

pub use parse::{Parsed, parse};
pub use preprocess::{
    Dependency, Files, Options, PREDEFINED_MACROS, Preprocessed, list_macros, preprocess,
};
pub use print::{Printer, quote};
pub use token::{Punctuator, Token, TokenKind};
