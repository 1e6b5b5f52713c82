//! `target` and the data directives, as calls of the host runtime.

mod capture;
mod device_address;
mod host_version;
mod mapper_scope;
mod maps;

pub use host_version::is_atomic;
pub use mapper_scope::MapperScope;

use crate::codes::UNSUPPORTED_ON_HOST;
use crate::rewriter::Rewriter;
use crate::tree::{argument, leaf_of, reduced_bounds};
use ompcc_sema::openmp::{Kernel, Offload};
use ompcc_syntax::ast::{ClauseKind, Directive, DirectiveKind, Stmt, TokenRange};
use ompcc_syntax::quote;

/// A construct that is being written.
#[derive(Clone, Copy)]
pub struct Site<'a, 'h> {
    pub directive: &'a Directive,
    pub offload: &'a Offload,
    /// The variable that holds the runtime's handle.
    pub handle: &'h str,
}

impl<'a> Rewriter<'a> {
    pub fn offload(&mut self, directive: &'a Directive, body: Option<&'a Stmt>) {
        let found =
            self.offloads.binary_search_by_key(&directive.tokens.start, |it| it.tokens.start);
        let Ok(index) = found else {
            let message = format!("'{}' is not supported in this place", directive.name());
            return self.diagnostics.push(UNSUPPORTED_ON_HOST.at(directive.name_span, message));
        };
        let handle = &self.fresh_name("construct");
        let site = Site { directive, offload: self.offloads[index], handle };
        let evaluated = self.evaluated.len();
        self.emit(directive.span, "{");
        match (directive.leaves[0], &site.offload.kernel) {
            (DirectiveKind::Target, Some(kernel)) => self.target(site, kernel, body),
            // With `device(ancestor: 1)`, the enclosing region is on the host already.
            (DirectiveKind::Target, None) => self.optional_statement(body),
            (DirectiveKind::TargetData, _) => self.target_data(site, body),
            (DirectiveKind::TargetEnterData, _) => self.stand_alone(site, "__ompcc_enter_data"),
            (DirectiveKind::TargetExitData, _) => self.stand_alone(site, "__ompcc_exit_data"),
            _ => self.stand_alone(site, "__ompcc_update"),
        }
        self.printer.text("}");
        self.evaluated.truncate(evaluated);
    }

    fn target(&mut self, site: Site<'a, '_>, kernel: &'a Kernel, body: Option<&'a Stmt>) {
        let Site { directive, handle, .. } = site;
        // The variables of `in_reduction` are a task's private copies, so they are mapped within it.
        let is_reducing = directive.clause(ClauseKind::InReduction).is_some();
        if is_reducing {
            let reductions = self.clauses_as_written(directive, ClauseKind::InReduction);
            let dependences = self.dependences(directive);
            let task = format!("task if(0) default(shared) {reductions} {dependences}");
            self.pragma(directive.span, &task);
            self.printer.text("{");
        }
        for bound in reduced_bounds(directive) {
            self.evaluate_once(site, bound, "");
        }
        self.open(site);
        self.emit(directive.span, &format!("if ({handle}) {{"));
        self.maps(site);
        self.kernel(site, kernel);
        if !is_reducing {
            self.task(site);
        }
        self.emit(directive.span, &format!("__ompcc_launch({handle}); }} else {{"));
        self.host_version(directive, kernel, body);
        self.printer.text(if is_reducing { "} }" } else { "}" });
    }

    fn target_data(&mut self, site: Site<'a, '_>, body: Option<&'a Stmt>) {
        let (Site { directive, handle, .. }, span) = (site, site.directive.span);
        self.await_dependences(directive);
        self.open(site);
        self.emit(span, &format!("if ({handle}) {{"));
        self.maps(site);
        self.emit(span, &format!("__ompcc_begin_data({handle}); }}"));
        self.with_device_addresses(site, body);
        self.emit(span, &format!("if ({handle}) __ompcc_exit_data({handle});"));
    }

    fn stand_alone(&mut self, site: Site<'a, '_>, action: &str) {
        let (handle, span) = (site.handle, site.directive.span);
        self.open(site);
        self.emit(span, &format!("if ({handle}) {{"));
        self.maps(site);
        self.emit(span, "}");
        // Dependences order tasks even when there is nothing to move.
        self.task(site);
        self.emit(span, &format!("if ({handle}) {action}({handle});"));
    }

    /// Declares the handle, which is null if the construct is to run on the host.
    fn open(&mut self, site: Site<'a, '_>) {
        let Site { directive, handle, .. } = site;
        let place = quote(&format!("{}:{}", directive.span.file, directive.span.start.line));
        let device = argument(directive, ClauseKind::Device).map(|it| self.operand(it.tokens));
        let device = device.as_deref().unwrap_or("__ompcc_default_device()");
        let mut open = format!("__ompcc_open(__ompcc_unit, {place}, {device})");
        let mut conditions = directive.clauses_of(ClauseKind::If);
        let own = conditions.find(|it| leaf_of(it).is_none_or(|leaf| leaf == directive.leaves[0]));
        if let Some(condition) = own.and_then(|clause| clause.arguments.first()) {
            open = format!("{} ? {open} : 0", self.evaluate_once(site, condition.tokens, "!!"));
        }
        self.emit(directive.span, &format!("void *{handle} = {open};"));
    }

    /// Makes the next statement the target task. Addresses and values were taken before it, so the
    /// task needs only the handle, and privatises nothing of the program's.
    fn task(&mut self, site: Site<'a, '_>) {
        let Site { directive, handle, .. } = site;
        let nowait = directive.clause(ClauseKind::Nowait);
        if nowait.is_none() && directive.clause(ClauseKind::Depend).is_none() {
            return;
        }
        let may_defer = match nowait.filter(|_| !self.awaits_all_memory(directive)) {
            Some(nowait) => nowait.arguments.first().map_or("1".into(), |it| self.spell(it.tokens)),
            None => "0".into(),
        };
        let dependences = self.dependences(directive);
        let priority = self.clauses_as_written(directive, ClauseKind::Priority);
        let task = format!("task if({may_defer}) firstprivate({handle}) {dependences} {priority}");
        self.pragma(directive.span, &task);
    }

    /// A variable with the value of a clause's expression, which may have side effects.
    fn evaluate_once(&mut self, site: Site, tokens: TokenRange, conversion: &str) -> String {
        if let Some(name) = self.value_of(tokens) {
            return name.to_owned();
        }
        let (name, value) = (self.fresh_name("value"), self.operand(tokens));
        self.emit(site.directive.span, &format!("long {name} = {conversion}{value};"));
        self.evaluated.push((tokens, name.clone()));
        name
    }

    /// The variable that holds an expression's value, if it has been evaluated.
    pub fn value_of(&self, tokens: TokenRange) -> Option<&str> {
        self.evaluated.iter().find(|(range, _)| *range == tokens).map(|(_, name)| name.as_str())
    }
}
