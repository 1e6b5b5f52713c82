//! Reductions in forms that gcc compiles rightly: `declare reduction` with its combiner inside the
//! parentheses, and sections kept away from `simd`.

use crate::rewriter::{Rename, Rewriter};
use crate::tree::{items, leaf_of, starts_late};
use ompcc_source::Span;
use ompcc_syntax::Punctuator;
use ompcc_syntax::ast::{
    Clause, ClauseKind, DeclareReduction, Directive, DirectiveKind, Expr, ExprKind,
    FunctionDefinition, Initializer, Keyword, Node, ReductionIdentifier, ReductionInitializer,
    Stmt, TokenRange,
};
use std::borrow::Cow;

impl<'a> Rewriter<'a> {
    /// Under `simd` or `loop`, gcc reduces the wrong elements of a section that starts late. Such a
    /// directive is restated with neither.
    pub fn with_safe_reductions<'d>(&self, directive: &'d Directive) -> Cow<'d, Directive> {
        use DirectiveKind::{Distribute, For, Loop, Parallel, Simd, Target, Teams};
        if !self.input.is_for_gcc || !items(directive, ClauseKind::Reduction).any(starts_late) {
            return Cow::Borrowed(directive);
        }
        let mut restated = directive.clone();
        let binding = self.binding(directive);
        match &mut restated.leaves[..] {
            // Each thread runs every iteration, under a `loop` that `restated_body` writes.
            [.., Teams | Parallel, Loop]
                if directive.clause(ClauseKind::Bind).is_some() && binding == Keyword::Thread =>
            {
                restated.leaves.pop();
                restated.clauses.retain(|clause| !is_for_iterations(clause));
            }
            [.., Teams, last @ Loop] => *last = Distribute,
            [.., Parallel, last @ Loop] => *last = For,
            [last @ Loop] if binding == Keyword::Parallel => *last = For,
            // One thread runs these, so it can reduce into the original. gcc's teams take turns.
            leaves @ ([Simd | Loop] | [Target, Simd | Loop]) => {
                if *leaves == [Loop] && binding == Keyword::Teams {
                    leaves[0] = Distribute;
                }
                restated.clauses.retain(|clause| clause.kind != ClauseKind::Reduction)
            }
            [.., Simd] => _ = restated.leaves.pop(),
            _ => return Cow::Borrowed(directive),
        }
        if restated.leaves != directive.leaves {
            restated.clauses.retain(|clause| !is_for_lanes(clause));
        }
        Cow::Owned(restated)
    }

    /// gcc crashes on a computed length where `target` or `teams` is combined with more.
    pub(super) fn can_hide_lengths(&self, directive: &Directive) -> bool {
        use DirectiveKind::{Target, Teams};
        self.input.is_for_gcc && !matches!(directive.leaves[..], [Target | Teams, _, ..])
    }

    /// Whether a late section's length stays in gcc's sight, so that only unoptimised code is right.
    pub fn has_fragile_reduction(&self, function: &FunctionDefinition) -> bool {
        if !self.input.is_for_gcc || !function.has_directives {
            return false;
        }
        let mut found = false;
        Node::Stmt(&function.body).walk(&mut |node| {
            found |= matches!(node, Node::Directive(directive)
                if matches!(directive.leaves[..], [DirectiveKind::Teams, _, ..])
                    && items(directive, ClauseKind::Reduction).any(starts_late));
            !found
        });
        found
    }

    /// A `reduction` clause. gcc optimises away stores to a late section if it knows the length.
    pub(super) fn with_hidden_lengths(&self, clause: &Clause) -> String {
        let (mut text, mut rest) = (String::new(), clause.tokens);
        for item in clause.arguments.iter().filter(|item| starts_late(item)) {
            let (bound, length) = match &item.kind {
                ExprKind::Index { index, .. } => (&**index, ": 1"),
                ExprKind::Section(it) if let Some(length) = &it.length => (length, ""),
                _ => continue,
            };
            let before = self.spell(TokenRange { end: bound.tokens.start, ..rest });
            text +=
                &format!("{before} {}{length} + (volatile char){{0}}", self.operand(bound.tokens));
            rest.start = bound.tokens.end;
        }
        text + &self.spell(rest)
    }

    /// The body of the directive `written`, which has been restated with `leaves`.
    pub fn restated_body(
        &mut self,
        written: &Directive,
        leaves: &[DirectiveKind],
        body: Option<&'a Stmt>,
    ) {
        use DirectiveKind::{Loop, Parallel, Teams};
        if !written.has_leaf(Loop) || !matches!(leaves, [.., Teams | Parallel]) {
            return self.body_within(leaves, body);
        }
        let collapse = self.collapse(written, body);
        let last = self.clauses_as_written(written, ClauseKind::Lastprivate);
        self.pragma(written.span, &format!("loop bind(thread) {collapse} {last}"));
        self.body_within(&[leaves, &[Loop]].concat(), body);
    }

    /// What shares the iterations of a `loop` on the host (OpenMP 5.2 section 11.7.1).
    fn binding(&self, directive: &Directive) -> Keyword {
        let written = directive.clause(ClauseKind::Bind).and_then(|it| it.keywords().next());
        match (written, self.constructs.last()) {
            (Some(Keyword::Parallel), _) if self.is_in_initial_thread(directive) => Keyword::Thread,
            (Some(binding), _) => binding,
            (None, Some(DirectiveKind::Teams)) => Keyword::Teams,
            (None, Some(DirectiveKind::Parallel)) => Keyword::Parallel,
            (None, _) => Keyword::Thread,
        }
    }

    pub(super) fn declare_reduction(
        &mut self,
        directive: &Directive,
        reduction: &DeclareReduction,
        is_at_file_scope: bool,
    ) {
        let identifier = match reduction.identifier {
            ReductionIdentifier::Named(name) => name.symbol.as_str(),
            ReductionIdentifier::Operator(_) => {
                let tokens = &self.input.tokens[self.locate(directive.tokens)];
                let mut inside = tokens.iter().skip_while(|it| !it.is(Punctuator::LeftParen));
                inside.nth(1).map_or("", |token| token.text())
            }
        };
        let initializer = reduction.initializer.as_ref().map(|it| self.initializer(it));
        let initializer = initializer.unwrap_or_default();
        for ty in &reduction.types {
            let (ty, combiner, span) = (self.spell(ty.tokens), &reduction.combiner, directive.span);
            let combiner = if self.input.is_for_gcc && has_compound_literal(combiner) {
                self.outlined_combiner(span, &ty, combiner, is_at_file_scope)
            } else {
                self.spell(combiner.tokens)
            };
            let argument = format!("{identifier} : {ty} : {combiner}");
            self.pragma(span, &format!("declare reduction({argument}) {initializer}"));
        }
    }

    fn initializer(&self, initializer: &ReductionInitializer) -> String {
        let (assignment, tokens) = match initializer {
            ReductionInitializer::Call(call) => ("", call.tokens),
            ReductionInitializer::Value(Initializer::Expr(expr)) => ("omp_priv = ", expr.tokens),
            ReductionInitializer::Value(Initializer::List(list)) => ("omp_priv = ", list.tokens),
        };
        format!("initializer({assignment}{})", self.spell(tokens))
    }

    /// gcc 12 crashes on a compound literal in a combiner, but not in a function that it calls.
    fn outlined_combiner(
        &mut self,
        span: Span,
        ty: &str,
        combiner: &Expr,
        is_at_file_scope: bool,
    ) -> String {
        let (function, depth) = (self.fresh_name("combine"), self.renames.len());
        let through_pointer = |name: &str| Rename::everywhere(name.into(), format!("(*{name})"));
        self.renames.extend(["omp_out", "omp_in"].map(through_pointer));
        let body = self.spell(combiner.tokens);
        self.renames.truncate(depth);
        let storage = if is_at_file_scope { "static" } else { "" };
        let parameters = format!("__typeof__({ty}) *omp_out, __typeof__({ty}) *omp_in");
        self.emit(
            span,
            &format!("{storage} __inline__ void {function}({parameters}) {{ {body}; }}"),
        );
        format!("{function}(&omp_out, &omp_in)")
    }
}

fn is_for_iterations(clause: &Clause) -> bool {
    matches!(clause.kind, ClauseKind::Collapse | ClauseKind::Lastprivate | ClauseKind::Order)
}

fn is_for_lanes(clause: &Clause) -> bool {
    use ClauseKind::{Aligned, Bind, Nontemporal, Safelen, Simdlen};
    matches!(clause.kind, Aligned | Bind | Nontemporal | Safelen | Simdlen)
        || leaf_of(clause) == Some(DirectiveKind::Simd)
}

fn has_compound_literal(expr: &Expr) -> bool {
    let mut found = false;
    Node::Expr(expr).walk(&mut |node| {
        found |= matches!(node, Node::Expr(Expr { kind: ExprKind::CompoundLiteral(..), .. }));
        !found
    });
    found
}
