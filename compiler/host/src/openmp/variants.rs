//! `declare variant` and `dispatch`: a call names the function that suits the host.

use crate::codes::UNSUPPORTED_ON_HOST;
use crate::rewriter::Rewriter;
use crate::tree::{argument, items, name_of};
use ompcc_sema::openmp::{rank, selector_of};
use ompcc_source::Symbol;
use ompcc_syntax::ast::{
    ClauseKind, Declarator, Derived, Directive, DirectiveArgument, DirectiveKind, Expr, ExprKind,
    FunctionDefinition, Keyword, Node, Stmt, TraitSelector, TraitSet,
};
use std::collections::HashMap;
use std::ops::Range;

/// The variants that the file has declared so far.
#[derive(Default)]
pub struct Variants<'a> {
    by_base: HashMap<Symbol, Vec<Variant<'a>>>,
    /// Those that wait for the declaration of their base function.
    announced: Vec<Variant<'a>>,
    /// Each open `begin declare variant`; `None` if the host can never match it.
    regions: Vec<Option<(&'a Directive, usize)>>,
}

#[derive(Clone)]
struct Variant<'a> {
    function: Symbol,
    directive: &'a Directive,
    /// Where the directive's token ranges count from.
    origin: usize,
    /// The base function's parameters.
    parameters: Vec<Option<Symbol>>,
}

impl<'a> Variants<'a> {
    pub fn is_empty(&self) -> bool {
        self.by_base.is_empty()
    }

    pub fn is_eliding(&self) -> bool {
        self.regions.iter().any(Option::is_none)
    }

    pub fn end(&mut self) {
        self.regions.pop();
    }

    fn announce(&mut self, directive: &'a Directive, origin: usize) {
        let Some(DirectiveArgument::List(names)) = &directive.argument else { return };
        let variant = |function| Variant { function, directive, origin, parameters: Vec::new() };
        match names.iter().filter_map(name_of).collect::<Vec<_>>()[..] {
            [function] => self.announced.push(variant(function)),
            [base, function] => self.by_base.entry(base).or_default().push(variant(function)),
            _ => {}
        }
    }

    /// Gives the announced variants to the function that follows them.
    pub fn declare(&mut self, declarator: Option<&Declarator>) {
        let Some(Declarator { name: Some(base), derived, .. }) = declarator else { return };
        let Some(Derived::Function(parameters)) = derived.first() else { return };
        for variant in self.announced.drain(..) {
            let names = parameters.list.iter().map(|it| it.declarator.name.map(|name| name.symbol));
            let variant = Variant { parameters: names.collect(), ..variant };
            self.by_base.entry(base.symbol).or_default().push(variant);
        }
    }
}

impl<'a> Rewriter<'a> {
    pub(super) fn declare_variant(&mut self, directive: &'a Directive) {
        self.variants.announce(directive, self.origin);
        // The directive is a use of the variant, even if the host never calls it.
        if let Some(DirectiveArgument::List(names)) = &directive.argument
            && let Some(name) = names.last().and_then(name_of)
        {
            let user = self.fresh_name("use");
            self.emit(
                directive.span,
                &format!("static __inline__ void {user}(void) {{ (void){name}; }}"),
            );
        }
    }

    pub(super) fn begin_variants(&mut self, directive: &'a Directive) {
        let selector = selector(directive);
        let named = selector.iter().filter(|it| it.set == TraitSet::Construct);
        let constructs: Vec<_> =
            named.filter_map(|it| DirectiveKind::from_spelling(it.name.symbol.as_str())).collect();
        let may_match =
            rank([(selector, true)].into_iter(), false, self.setting(&constructs))[0].choice;
        self.variants.regions.push(may_match.then_some((directive, self.origin)));
    }

    /// Writes a function's head. Within `begin declare variant` it gets a name of its own.
    pub fn function_head(&mut self, tokens: Range<usize>, function: &FunctionDefinition) {
        let base = function.name.symbol;
        let is_name = |index: &usize| {
            let token = self.input.tokens[*index];
            token.identifier() == Some(base) && token.span == function.name.span
        };
        let (Some(&Some((directive, origin))), Some(name)) =
            (self.variants.regions.last(), tokens.clone().find(is_name))
        else {
            return self.copy(tokens);
        };
        let own_name =
            format!("{}_{base}_{:x}", self.fresh_name("variant"), self.input.unit_id).into();
        self.respelled.insert(name, own_name);
        // No call may choose it, which is no reason for a warning.
        self.emit(function.span, "__attribute__((__unused__))");
        self.copy(tokens);
        let variant = Variant { function: own_name, directive, origin, parameters: Vec::new() };
        self.variants.by_base.entry(base).or_default().insert(0, variant);
    }

    pub fn must_rewrite_call(&self, callee: &Expr) -> bool {
        let is_in_region = self.constructs.contains(&DirectiveKind::Target);
        name_of(callee).is_some_and(|name| {
            self.variants.by_base.contains_key(&name)
                || is_in_region && name.as_str().starts_with("omp_")
        })
    }

    pub fn call(&mut self, call: &'a Expr, callee: &Expr, arguments: &'a [Expr]) {
        let Some(base) = name_of(callee) else { return };
        let Some(variants) = self.variants.by_base.get(&base).cloned() else {
            // gcc refuses most routines within `teams` and `loop`, unless it cannot see which.
            let hidden = format!("({{ __auto_type __ompcc_routine = {base}; __ompcc_routine; }})");
            return self.plain_call(call, &hidden, arguments, &[]);
        };
        let dispatch = self.dispatch.filter(|(_, it)| std::ptr::eq(*it, call)).map(|(it, _)| it);
        let mut constructs = self.constructs.clone();
        self.emit(call.span, "(");
        if let Some(directive) = dispatch {
            for (clause, variants) in
                [(ClauseKind::Novariants, &[][..]), (ClauseKind::Nocontext, &variants)]
            {
                let Some(condition) = argument(directive, clause) else { continue };
                self.emit(call.span, &format!("{} ?", self.operand(condition.tokens)));
                self.choice_of_calls(call, base, variants, &constructs, None);
                self.emit(call.span, ":");
            }
            constructs.push(DirectiveKind::Dispatch);
        }
        self.choice_of_calls(call, base, &variants, &constructs, dispatch);
        self.emit(call.span, ")");
    }

    /// A conditional expression that makes the call with the best variant whose conditions hold.
    fn choice_of_calls(
        &mut self,
        call: &'a Expr,
        base: Symbol,
        variants: &[Variant<'a>],
        constructs: &[DirectiveKind],
        dispatch: Option<&Directive>,
    ) {
        let ExprKind::Call { arguments, .. } = &call.kind else { return };
        let choices = variants.iter().map(|variant| (selector(variant.directive), Some(variant)));
        for candidate in rank(choices, None, self.setting(constructs)) {
            let Some(variant) = candidate.choice else {
                return self.plain_call(call, base.as_str(), arguments, &[]);
            };
            let origin = std::mem::replace(&mut self.origin, variant.origin);
            let test = self.test(&candidate.conditions);
            self.origin = origin;
            let adjusted = dispatch.map(|it| self.adjusted_arguments(variant, it, arguments));
            let callee = if test.is_empty() { String::new() } else { format!("{test} ? ") };
            let callee = callee + variant.function.as_str();
            self.plain_call(call, &callee, arguments, &adjusted.unwrap_or_default());
            self.emit(call.span, if test.is_empty() { "" } else { ":" });
        }
    }

    /// The positions of the arguments that `adjust_args` wants as device pointers.
    fn adjusted_arguments(
        &mut self,
        variant: &Variant,
        dispatch: &Directive,
        arguments: &[Expr],
    ) -> Vec<usize> {
        if let Some(clause) = variant.directive.clause(ClauseKind::AppendArgs) {
            let message = "'append_args' is not supported, as it needs 'interop'";
            self.diagnostics.push(UNSUPPORTED_ON_HOST.at(clause.span, message));
        }
        let clauses = variant.directive.clauses_of(ClauseKind::AdjustArgs);
        let wanted =
            clauses.filter(|it| it.has(Keyword::NeedDevicePtr)).flat_map(|it| &it.arguments);
        let position = |it: &Expr| variant.parameters.iter().position(|name| *name == name_of(it));
        let is_on_device = |position: &usize| {
            let mut known = items(dispatch, ClauseKind::IsDevicePtr);
            arguments.get(*position).is_some_and(|given| known.any(|it| it.kind == given.kind))
        };
        wanted.filter_map(position).filter(|position| !is_on_device(position)).collect()
    }

    fn plain_call(&mut self, call: &Expr, callee: &str, arguments: &'a [Expr], adjusted: &[usize]) {
        self.emit(call.span, &format!("{callee}("));
        for (position, argument) in arguments.iter().enumerate() {
            let (before, after) = match adjusted.contains(&position) {
                true => ("__ompcc_mapped_pointer(", ", __ompcc_default_device())"),
                false => ("", ""),
            };
            self.printer.text(&format!("{}{before}", if position == 0 { "" } else { "," }));
            self.expression(argument);
            self.printer.text(after);
        }
        self.printer.text(")");
    }

    pub(super) fn dispatch(&mut self, directive: &'a Directive, body: Option<&'a Stmt>) {
        let (Some(body), span) = (body, directive.span) else { return };
        self.printer.text("{");
        self.await_dependences(directive);
        let device = argument(directive, ClauseKind::Device).map(|it| self.operand(it.tokens));
        if let Some(device) = &device {
            let saved = "int __ompcc_outer_device = __ompcc_default_device();";
            self.emit(span, &format!("{saved} __ompcc_set_default_device({device});"));
        }
        let outer =
            std::mem::replace(&mut self.dispatch, outermost_call(body).map(|it| (directive, it)));
        self.statement(body);
        self.dispatch = outer;
        if device.is_some() {
            self.emit(span, "__ompcc_set_default_device(__ompcc_outer_device);");
        }
        self.printer.text("}");
    }
}

fn selector(directive: &Directive) -> &[TraitSelector] {
    directive.clause(ClauseKind::Match).map(selector_of).unwrap_or_default()
}

/// The call of `f(...);` or `x = f(...);`.
fn outermost_call(stmt: &Stmt) -> Option<&Expr> {
    let mut last = None;
    Node::Stmt(stmt).walk(&mut |node| match node {
        Node::Expr(call @ Expr { kind: ExprKind::Call { .. }, .. }) => {
            last = Some(call);
            false
        }
        _ => true,
    });
    last
}
