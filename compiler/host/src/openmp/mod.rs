//! The OpenMP that stays on the host, brought down to what gcc 12 knows.
//!
//! gcc rejects some newer forms and silently ignores others, so each is restated in older terms
//! here, or dropped where it is only a hint.

mod allocate;
mod clauses;
mod collapse;
mod loops;
mod metadirective;
mod reductions;
mod variants;

pub use variants::Variants;

use crate::codes::UNSUPPORTED_ON_HOST;
use crate::rewriter::Rewriter;
use crate::tree::items;
use ompcc_syntax::TokenKind;
use ompcc_syntax::ast::{ClauseKind, Directive, DirectiveArgument, DirectiveKind, Stmt};

impl<'a> Rewriter<'a> {
    /// A directive within a function.
    pub fn directive(&mut self, directive: &'a Directive, body: Option<&'a Stmt>) {
        use DirectiveKind::*;
        if let Some(DirectiveArgument::Reduction(reduction)) = &directive.argument {
            return self.declare_reduction(directive, reduction, false);
        }
        match directive.leaves.first() {
            Some(Target | TargetData | TargetEnterData | TargetExitData | TargetUpdate) => {
                self.offload(directive, body)
            }
            Some(Metadirective) => self.metadirective(directive, body),
            Some(Dispatch) => self.dispatch(directive, body),
            Some(Tile | Stripe | Reverse | Interchange) => self.transformed_loops(directive, body),
            // These promise something or ask for speed, and change no result.
            Some(Assume | Nothing | Unroll | Split | Fuse | Taskgraph) => {
                self.optional_statement(body)
            }
            Some(Allocate) if self.has_own_allocator(directive) => {
                self.kept_directive(directive, body)
            }
            Some(Allocate | DeclareMapper | DeclareTarget | Groupprivate) => {
                self.optional_statement(body)
            }
            // gcc allows these there only with a `parallel` between.
            Some(Atomic | Critical | For | Masked | Master | Simd | Single)
                if matches!(
                    (self.constructs.last(), directive.leaves[0]),
                    (Some(Teams), _) | (Some(Loop), Atomic | Critical)
                ) =>
            {
                self.pragma(directive.span, "parallel if(0)");
                self.kept_directive(directive, body);
            }
            Some(Scope) => self.scope(directive, body),
            Some(Interop) => {
                let message = "'interop' is not supported";
                self.diagnostics.push(UNSUPPORTED_ON_HOST.at(directive.name_span, message));
            }
            Some(Task | Taskwait) if self.awaits_all_memory(directive) => {
                self.printer.text("{");
                self.kept_directive(directive, body);
                self.pragma(directive.span, "taskwait");
                self.printer.text("}");
            }
            _ => self.kept_directive(directive, body),
        }
    }

    /// A directive at file scope.
    pub fn declarative_directive(&mut self, directive: &'a Directive) {
        use DirectiveKind::*;
        match directive.leaves.first() {
            Some(BeginDeclareVariant) => self.begin_variants(directive),
            Some(EndDeclareVariant) => self.variants.end(),
            _ if self.variants.is_eliding() => {}
            Some(DeclareVariant) => self.declare_variant(directive),
            Some(DeclareReduction)
                if let Some(DirectiveArgument::Reduction(it)) = &directive.argument =>
            {
                self.declare_reduction(directive, it, true)
            }
            Some(Requires) => {
                let order = self.clauses_as_written(directive, ClauseKind::AtomicDefaultMemOrder);
                if !order.is_empty() {
                    // gcc knows neither one-sided order, and `acq_rel` is at least as strong.
                    let order = order.replace("acquire", "acq_rel").replace("release", "acq_rel");
                    self.pragma(directive.span, &format!("requires {order}"));
                }
            }
            Some(DeclareMapper) => self.declare_mapper(directive),
            Some(DeclareTarget | BeginDeclareTarget | EndDeclareTarget) => {}
            Some(Allocate | Assumes | BeginAssumes | EndAssumes | Groupprivate | Nothing) => {}
            _ => self.kept_directive(directive, None),
        }
    }

    fn kept_directive(&mut self, directive: &'a Directive, body: Option<&'a Stmt>) {
        let restated = self.with_safe_reductions(directive);
        self.kept_pragma(&restated, body);
        self.restated_body(directive, &restated.leaves, body);
    }

    fn kept_pragma(&mut self, directive: &Directive, body: Option<&Stmt>) {
        let tokens = self.locate(directive.tokens);
        let is_understood = !directive.leaves.is_empty() && directive.errors.is_empty();
        if !is_understood && self.input.tokens[tokens.start].kind == TokenKind::PragmaStart {
            return self.copy(tokens);
        }
        let clauses = directive.clauses.iter().filter_map(|it| self.clause(directive, it));
        let clauses = clauses.collect::<Vec<_>>().join(" ");
        let (argument, dependences) = (self.argument(directive), self.dependences(directive));
        let (name, collapse) = (directive.name(), self.collapse(directive, body));
        self.pragma(
            directive.span,
            &format!("{name}{argument} {clauses} {collapse} {dependences}"),
        );
    }

    /// gcc's `scope` has only `private`, so each thread carries the values in by hand.
    fn scope(&mut self, directive: &'a Directive, body: Option<&'a Stmt>) {
        let (mut save, mut restore) = (String::new(), String::new());
        for item in items(directive, ClauseKind::Firstprivate) {
            let (variable, saved) = (self.spell(item.tokens), self.fresh_name("saved"));
            let copy = |to: &str, from: &str| {
                format!("__builtin_memcpy((void *)&{to}, (void *)&{from}, sizeof {saved});")
            };
            save += &format!("char {saved}[sizeof {variable}]; {}", copy(&saved, &variable));
            restore += &copy(&variable, &saved);
        }
        self.emit(directive.span, &format!("{{ {save}"));
        self.kept_pragma(directive, body);
        self.emit(directive.span, &format!("{{ {restore}"));
        self.body_within(&directive.leaves, body);
        self.printer.text("} }");
    }

    /// The list in parentheses after a directive's name.
    fn argument(&self, directive: &Directive) -> String {
        match &directive.argument {
            Some(DirectiveArgument::List(list)) => format!("({})", self.list(list)),
            _ => String::new(),
        }
    }
}
