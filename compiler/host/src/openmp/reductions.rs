//! Reductions in forms that gcc compiles rightly: `declare reduction` with its combiner inside the
//! parentheses, and sections kept away from `simd`.

use crate::rewriter::{Rename, Rewriter};
use crate::tree::{items, leaf_of};
use ompcc_source::Span;
use ompcc_syntax::Punctuator;
use ompcc_syntax::ast::{
    Clause, ClauseKind, DeclareReduction, Directive, DirectiveKind, Expr, ExprKind, Initializer,
    Node, ReductionIdentifier, ReductionInitializer,
};
use std::borrow::Cow;

impl Rewriter<'_> {
    /// Under `simd` or `loop`, gcc reduces the wrong elements of a section that starts late. Such a
    /// directive is restated with neither.
    pub fn with_safe_reductions<'d>(&self, directive: &'d Directive) -> Cow<'d, Directive> {
        use DirectiveKind::{Distribute, For, Loop, Parallel, Simd, Target, Teams};
        if !self.input.is_for_gcc || !items(directive, ClauseKind::Reduction).any(starts_late) {
            return Cow::Borrowed(directive);
        }
        let mut restated = directive.clone();
        let is_bound = directive.clause(ClauseKind::Bind).is_some();
        match (&mut restated.leaves[..], self.constructs.last()) {
            ([.., Teams, last @ Loop], _) => *last = Distribute,
            ([.., Parallel, last @ Loop], _) => *last = For,
            ([last @ Loop], Some(Parallel)) if !is_bound => *last = For,
            ([Loop], outer) if is_bound || outer == Some(&Teams) => {
                return Cow::Borrowed(directive);
            }
            // One thread runs these, so it can reduce into the original.
            ([Simd | Loop] | [Target, Simd | Loop], _) => {
                restated.clauses.retain(|clause| clause.kind != ClauseKind::Reduction)
            }
            ([.., Simd], _) => _ = restated.leaves.pop(),
            _ => return Cow::Borrowed(directive),
        }
        if restated.leaves != directive.leaves {
            restated.clauses.retain(|clause| !is_for_lanes(clause));
        }
        Cow::Owned(restated)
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

/// Whether a list item may begin past its array's first element.
fn starts_late(item: &Expr) -> bool {
    let is_zero = |bound: &Expr| matches!(&bound.kind, ExprKind::Integer(it) if it.value == 0);
    match &item.kind {
        ExprKind::Index { base, index } => !is_zero(index) || starts_late(base),
        ExprKind::Section(it) => !it.lower.iter().all(is_zero) || starts_late(&it.base),
        _ => false,
    }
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
