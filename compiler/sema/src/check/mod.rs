//! Turns syntax into the typed tree, by the rules of C17 with gcc's extensions.
//!
//! A fault abandons the full expression or the declarator that holds it. The name of a faulty
//! declaration is bound to its fault, which every use raises again. So it is reported, once, if
//! device code depends on it, and otherwise left to the host compiler.

mod attributes;
mod builtins;
mod call;
mod conversion;
mod declarator;
mod enumeration;
mod expr;
mod function;
mod global;
mod initializer;
mod jumps;
mod literal;
mod local;
mod member;
mod operator;
mod packing;
mod record;
pub(crate) mod scope;
mod specifiers;
mod static_data;
mod stmt;
mod vector;
mod wide_bit_field;

pub use function::check_function;
pub use global::{check_file, check_variable};

use crate::hir::{Expr, ExprKind, Local, LocalId};
use crate::types::Type;
use crate::{FileScope, codes, openmp};
use indexmap::IndexSet;
use ompcc_source::{Diagnostic, Span, Symbol};
use ompcc_syntax::ast::TokenRange;
use rustc_hash::{FxBuildHasher, FxHashMap};
use scope::{RecordState, Scope};
use std::borrow::Cow;
use std::fmt::Display;
use std::sync::Arc;

pub(crate) type Checked<T> = Result<T, Fault>;

/// An error that has not been reported yet.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub(crate) struct Fault(Arc<Diagnostic>);

impl From<Diagnostic> for Fault {
    fn from(diagnostic: Diagnostic) -> Fault {
        Fault(Arc::new(diagnostic))
    }
}

pub(crate) struct Checker<'a> {
    /// Owned while the file's scope is being built, and borrowed after that.
    pub file: Cow<'a, FileScope>,
    pub function_name: Option<Symbol>,
    pub locals: Vec<Local>,
    pub openmp: openmp::State,
    /// Whether a fault here is ours to report even if no device code calls this function.
    pub must_report: bool,
    diagnostics: IndexSet<Fault, FxBuildHasher>,
    host_diagnostics: IndexSet<Fault, FxBuildHasher>,
    /// The open block scopes, innermost last.
    blocks: Vec<Scope>,
    /// Those that the file's scope does not have yet; their ids follow on from its.
    records: Vec<RecordState>,
    constants: FxHashMap<LocalId, Expr>,
    /// Synthetic locals, with values to store before the current declaration or expression.
    pending: Vec<(LocalId, Expr)>,
    /// The initialiser just checked to infer its variable's type, and where it was written.
    inferred_value: Option<(TokenRange, Expr)>,
    jumps: jumps::Jumps,
    result_type: Type,
    directives_seen: usize,
    is_in_static_initializer: bool,
}

impl<'a> Checker<'a> {
    fn new(file: Cow<'a, FileScope>) -> Checker<'a> {
        Checker {
            file,
            function_name: None,
            locals: vec![],
            openmp: openmp::State::default(),
            must_report: false,
            diagnostics: IndexSet::default(),
            host_diagnostics: IndexSet::default(),
            blocks: vec![],
            records: vec![],
            constants: FxHashMap::default(),
            pending: vec![],
            inferred_value: None,
            jumps: jumps::Jumps::default(),
            result_type: Type::VOID,
            directives_seen: 0,
            is_in_static_initializer: false,
        }
    }

    pub fn report(&mut self, fault: impl Into<Fault>) {
        let fault = fault.into();
        // The host compiler would miss a jump out of `target data`, which it sees as a plain block.
        let is_ours = self.must_report || fault.0.code == codes::JUMP_ACROSS_REGION;
        if is_ours { &mut self.diagnostics } else { &mut self.host_diagnostics }.insert(fault);
    }

    pub fn recover<T>(&mut self, result: Checked<T>) -> Option<T> {
        result.map_err(|fault| self.report(fault)).ok()
    }

    pub fn reporting<T>(&mut self, must_report: bool, check: impl FnOnce(&mut Self) -> T) -> T {
        let outer = std::mem::replace(&mut self.must_report, must_report);
        let result = check(self);
        self.must_report = outer;
        result
    }

    /// Reports a fault in what `check` checks. That drops any directive in a statement expression
    /// there, so then the fault must be seen.
    fn attempt<T>(&mut self, check: impl FnOnce(&mut Self) -> Checked<T>) -> Option<T> {
        let (directives_before, pending_before) = (self.directives_seen, self.pending.len());
        let result = check(self);
        if result.is_err() {
            self.pending.truncate(pending_before);
        }
        let must_report = self.must_report || self.directives_seen != directives_before;
        self.reporting(must_report, |checker| checker.recover(result))
    }

    /// The faults to report in any case, and the others.
    fn take_diagnostics(&mut self) -> (Vec<Diagnostic>, Vec<Diagnostic>) {
        self.host_diagnostics.retain(|fault| !self.diagnostics.contains(fault));
        let take = |list: &mut IndexSet<Fault, _>| {
            list.sort_by_key(|fault| fault.0.span.start);
            list.drain(..).map(|fault| Arc::unwrap_or_clone(fault.0)).collect()
        };
        (take(&mut self.diagnostics), take(&mut self.host_diagnostics))
    }

    /// An expression that can be evaluated any number of times in place of `value`, which the
    /// enclosing [`Self::with_pending`] evaluates once.
    fn once(&mut self, value: Expr) -> Expr {
        if value.is_constant() {
            return value;
        }
        let local = self.synthetic_local("temporary", value.ty.clone(), value.span);
        let place = Expr::local(local, value.ty.clone(), value.span);
        self.pending.push((local, value));
        place.loaded()
    }

    /// Puts in front of an expression whatever checking it has left pending.
    fn with_pending(&mut self, check: impl FnOnce(&mut Self) -> Checked<Expr>) -> Checked<Expr> {
        let start = self.pending.len();
        let expr = check(self)?;
        if self.pending.len() == start {
            return Ok(expr);
        }
        let is_place = expr.is_place();
        let body = if is_place { expr.address() } else { expr };
        let expr = self.pending.drain(start..).rfold(body, |body, (local, value)| {
            let ty = body.ty.clone();
            body.wrapped(|body| ExprKind::Let { local, value: Box::new(value), body }, ty)
        });
        Ok(if is_place { expr.dereferenced() } else { expr })
    }
}

/// The fault of valid C that we cannot even give a type to.
fn host_only(what: impl Display, span: Span) -> Diagnostic {
    codes::HOST_ONLY.at(span, format!("{what} is not supported on the device"))
}

/// A value that has a type, but that the device cannot compute.
fn unsupported(what: &str, ty: Type, span: Span) -> Expr {
    Expr::new(ExprKind::Unsupported(what.into()), ty, span)
}
