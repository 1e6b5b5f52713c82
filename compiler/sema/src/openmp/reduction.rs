//! Reduction clauses (OpenMP 5.2 section 5.5): what is reduced, and with which operations.

use super::build::{self, arithmetic};
use super::codes::{self, BAD_REDUCTION};
use super::declarations::{Definition, DefinitionKind};
use super::sharing::{Listed, Sharing};
use super::{HostValue, Item, Reducer, ReductionItem, ReductionOperator, Step, locator};
use crate::check::{Checked, Checker};
use crate::hir::BinaryOperator::{Add, Divide, Multiply, Subtract};
use crate::hir::{Comparison, Expr, ExprKind, Node, Real, Stmt, StmtKind};
use crate::types::{Size, Type};
use ompcc_source::{Span, Symbol};
use ompcc_syntax::ast::{
    self, BinaryOp, Clause, ClauseKind, DeclareReduction, Directive, Keyword, ModifierKind,
    ReductionIdentifier, ReductionInitializer,
};

/// The part of an array that the subscripts so far select, in elements of the innermost type.
struct Run {
    /// The type that the next subscript applies to.
    ty: Type,
    skipped: Expr,
    /// `None` until there is a section, or nothing is left to subscript.
    length: Option<Expr>,
}

impl Checker<'_> {
    /// The items that need private copies. Tasks run at once and scans run in order, so theirs are
    /// only checked.
    pub(super) fn reductions(&mut self, sharing: &Sharing) -> Vec<ReductionItem> {
        use ClauseKind::{InReduction, Reduction, TaskReduction};
        let mut items = vec![];
        for listed in &sharing.listed {
            if matches!(listed.clause.kind, Reduction | InReduction | TaskReduction) {
                let item = self.reduction_item(sharing.directive, listed);
                let is_copied =
                    listed.clause.kind == Reduction && !listed.clause.has(Keyword::Inscan);
                items.extend(self.recover(item).filter(|_| is_copied));
            }
        }
        items
    }

    pub(super) fn reduction_item(
        &mut self,
        directive: &Directive,
        listed: &Listed,
    ) -> Checked<ReductionItem> {
        let run = self.reduced_run(directive, listed.written, listed)?;
        if run.ty.size().is_none() || run.ty.is_const() {
            let message =
                format!("'{}' has to be modifiable and of a complete type", listed.item.name);
            return Err(BAD_REDUCTION.at(listed.written.span, message).into());
        }
        let element = self.complete(run.ty.innermost_element()).unqualified();
        let length = run.length.unwrap_or_else(|| element_count(&run.ty, listed.written.span));
        let reducer = self.reducer(listed, &element)?;
        let is_indirect =
            listed.item.ty.is_pointer() && !matches!(listed.written.kind, ast::ExprKind::Name(_));
        Ok(ReductionItem {
            base: listed.item.clone(),
            is_indirect,
            skipped: run.skipped,
            length,
            element,
            reducer,
        })
    }

    fn reduced_run(
        &mut self,
        directive: &Directive,
        written: &ast::Expr,
        listed: &Listed,
    ) -> Checked<Run> {
        let span = written.span;
        let (base, lower, section) = match &written.kind {
            ast::ExprKind::Name(_) => {
                return Ok(Run {
                    ty: listed.item.ty.clone(),
                    skipped: build::long(0, span),
                    length: None,
                });
            }
            ast::ExprKind::Index { base, index } => (&**base, Some(&**index), None),
            ast::ExprKind::Section(section) => {
                (&section.base, section.lower.as_ref(), Some(&**section))
            }
            _ => {
                let message = "only a variable, an array element or a section can be reduced";
                let help = "reduce a local variable, or a section of a local pointer to this";
                return Err(BAD_REDUCTION.at(span, message).help(help).into());
            }
        };
        let outer = self.reduced_run(directive, base, listed)?;
        if outer.ty.is_pointer() && !matches!(base.kind, ast::ExprKind::Name(_)) {
            return Err(codes::unsupported(span, "a reduction through two pointers").into());
        }
        let element = self.subscripted(&outer.ty, base)?;
        let lower = match lower {
            Some(written) => {
                let lower = self.subscript(written, listed.clause)?;
                self.reachable(directive, "lower", lower, written)
            }
            None => build::long(0, span),
        };
        let count =
            section.map(|it| self.reduced_count(directive, it, &outer, &lower, listed.clause));
        let count = count.transpose()?;
        Ok(outer.narrowed(element, lower, count))
    }

    fn reduced_count(
        &mut self,
        directive: &Directive,
        section: &ast::Section,
        outer: &Run,
        lower: &Expr,
        clause: &Clause,
    ) -> Checked<Expr> {
        let span = section.base.span;
        if let Some((length, written)) =
            self.section_length(section, &outer.ty, clause)?.zip(section.length.as_ref())
        {
            return Ok(self.reachable(directive, "length", length, written));
        }
        let element = outer.ty.element().expect("a section's base has elements");
        let whole =
            arithmetic(Divide, element_count(&outer.ty, span), element_count(element, span));
        Ok(arithmetic(Subtract, whole, lower.clone()))
    }

    /// A bound as the device gets it. One that follows a pointer or makes a call may need the host.
    fn reachable(
        &mut self,
        directive: &Directive,
        name: &str,
        bound: Expr,
        written: &ast::Expr,
    ) -> Expr {
        let is_far = |node: Node| {
            matches!(
                node,
                Node::Expr(Expr { kind: ExprKind::Dereference(_) | ExprKind::Call(_), .. })
            )
        };
        match build::contains(&build::evaluate(bound.clone()), is_far) {
            true => self.clause_value(directive, name, bound, HostValue::Integer(written.tokens)),
            false => bound,
        }
    }

    fn reducer(&mut self, listed: &Listed, element: &Type) -> Checked<Reducer> {
        let Item { name, span, .. } = listed.item;
        let identifier = listed.clause.modifiers.iter().find_map(|modifier| match modifier.kind {
            ModifierKind::Reduction(identifier) => Some(spelling(identifier)),
            _ => None,
        });
        let identifier = identifier
            .ok_or_else(|| BAD_REDUCTION.at(listed.clause.span, "the operator is missing"))?;
        if let Some(definition) = self.definition(DefinitionKind::Reduction, identifier, element) {
            return self.declared_reducer(&definition, element);
        }
        let operator = builtin(identifier).filter(|operator| applies_to(*operator, element));
        let Some(operator) = operator else {
            let message = match element.is_pointer() {
                true => format!(
                    "'{name}' is a pointer, and a pointer cannot be reduced with '{identifier}'"
                ),
                false => {
                    format!("'{name}' of type '{element}' cannot be reduced with '{identifier}'")
                }
            };
            let help = match element.is_pointer() {
                true => {
                    format!("to reduce what it points to, write a section such as '{name}[0:1]'")
                }
                false => "say how with '#pragma omp declare reduction'".to_owned(),
            };
            return Err(BAD_REDUCTION.at(span, message).help(help).into());
        };
        let initializer = self.step(["omp_priv", "omp_orig"], element, span, |_, private, _| {
            Ok(build::assign(private.place(), identity(operator, element, span)))
        })?;
        let combiner = self.step(["omp_out", "omp_in"], element, span, |checker, out, input| {
            Ok(build::assign(out.place(), checker.combined(operator, out.value(), input.value())?))
        })?;
        Ok(Reducer { identifier, operator: Some(operator), initializer, combiner })
    }

    fn combined(&mut self, operator: ReductionOperator, out: Expr, input: Expr) -> Checked<Expr> {
        let operator = match operator {
            ReductionOperator::Min | ReductionOperator::Max => {
                let is_min = operator == ReductionOperator::Min;
                let comparison = if is_min { Comparison::Less } else { Comparison::Greater };
                return Ok(Expr::conditional(
                    Expr::compare(comparison, input.clone(), out.clone()),
                    input,
                    out,
                ));
            }
            ReductionOperator::Add => BinaryOp::Add,
            ReductionOperator::Multiply => BinaryOp::Multiply,
            ReductionOperator::BitAnd => BinaryOp::BitAnd,
            ReductionOperator::BitOr => BinaryOp::BitOr,
            ReductionOperator::BitXor => BinaryOp::BitXor,
            ReductionOperator::LogicalAnd => BinaryOp::LogicalAnd,
            ReductionOperator::LogicalOr => BinaryOp::LogicalOr,
        };
        let span = out.span;
        self.binary(operator, out, input, span)
    }

    fn declared_reducer(&mut self, definition: &Definition, element: &Type) -> Checked<Reducer> {
        let directive = &definition.directive;
        directive.errors.iter().for_each(|error| self.report(error.clone()));
        let Some(ast::DirectiveArgument::Reduction(declared)) = &directive.argument else {
            unreachable!("a reduction's definition has a combiner");
        };
        self.where_defined(definition, |checker| {
            let initializer = checker.step(
                ["omp_priv", "omp_orig"],
                element,
                directive.span,
                |checker, private, _| checker.declared_initializer(declared, private),
            )?;
            let combiner =
                checker.step(["omp_out", "omp_in"], element, directive.span, |checker, _, _| {
                    Ok(build::evaluate(checker.value(&declared.combiner)?))
                })?;
            Ok(Reducer { identifier: definition.name, operator: None, initializer, combiner })
        })
    }

    fn declared_initializer(
        &mut self,
        declared: &DeclareReduction,
        private: &Item,
    ) -> Checked<Stmt> {
        let initializer = match &declared.initializer {
            Some(ReductionInitializer::Call(call)) => {
                return Ok(build::evaluate(self.value(call)?));
            }
            Some(ReductionInitializer::Value(value)) => {
                self.initializer(&mut private.ty.clone(), value)?
            }
            None => crate::hir::Initializer::Parts(vec![]),
        };
        let literal = self.synthetic_local("initial", private.ty.clone(), private.span);
        let literal = ExprKind::CompoundLiteral(literal, Box::new(initializer));
        let value = Expr::new(literal, private.ty.clone(), private.span).loaded();
        Ok(Stmt {
            kind: StmtKind::Block(vec![build::assign(private.place(), value)]),
            span: private.span,
        })
    }

    fn step(
        &mut self,
        names: [&str; 2],
        element: &Type,
        span: Span,
        body: impl FnOnce(&mut Self, &Item, &Item) -> Checked<Stmt>,
    ) -> Checked<Step> {
        self.scoped(|checker| {
            let [target, source] =
                names.map(|name| checker.declare_local(name.into(), element.clone(), span));
            let items = [target, source]
                .map(|local| checker.item(crate::hir::Variable::Local(local), span));
            Ok(Step { target, source, body: body(checker, &items[0], &items[1])? })
        })
    }
}

impl Run {
    /// The run after one more subscript, which is a section if it has a `count`.
    fn narrowed(self, element: Type, lower: Expr, count: Option<Expr>) -> Run {
        let (per_step, span) = (element_count(&element, lower.span), lower.span);
        let skipped = arithmetic(Add, self.skipped, arithmetic(Multiply, lower, per_step.clone()));
        // The section is contiguous, so this dimension is whole or the outer ones have one element.
        let rows =
            self.length.map(|length| arithmetic(Divide, length, element_count(&self.ty, span)));
        let steps = rows.into_iter().chain(count).reduce(|a, b| arithmetic(Multiply, a, b));
        Run {
            ty: element,
            skipped,
            length: steps.map(|steps| arithmetic(Multiply, steps, per_step)),
        }
    }
}

/// How many elements of its innermost type an object has, as a `long`.
fn element_count(ty: &Type, span: Span) -> Expr {
    if !ty.is_array() {
        return build::long(1, span);
    }
    let bytes = match ty.size() {
        Some(Size::Variable(local)) => {
            Expr::local(local, Type::SIZE, span).loaded().converted(&Type::LONG)
        }
        _ => build::long(ty.fixed_size().unwrap_or(0), span),
    };
    arithmetic(Divide, bytes, build::long(locator::element_size(ty), span))
}

pub fn spelling(identifier: ReductionIdentifier) -> Symbol {
    match identifier {
        ReductionIdentifier::Named(name) => name.symbol,
        ReductionIdentifier::Operator(operator) => operator_spelling(operator).into(),
    }
}

fn operator_spelling(operator: BinaryOp) -> &'static str {
    match operator {
        BinaryOp::Add => "+",
        BinaryOp::Subtract => "-",
        BinaryOp::Multiply => "*",
        BinaryOp::BitAnd => "&",
        BinaryOp::BitOr => "|",
        BinaryOp::BitXor => "^",
        BinaryOp::LogicalAnd => "&&",
        BinaryOp::LogicalOr => "||",
        _ => "this operator",
    }
}

fn builtin(identifier: Symbol) -> Option<ReductionOperator> {
    Some(match identifier.as_str() {
        // The partial results of a subtraction are added.
        "+" | "-" => ReductionOperator::Add,
        "*" => ReductionOperator::Multiply,
        "&" => ReductionOperator::BitAnd,
        "|" => ReductionOperator::BitOr,
        "^" => ReductionOperator::BitXor,
        "&&" => ReductionOperator::LogicalAnd,
        "||" => ReductionOperator::LogicalOr,
        "min" => ReductionOperator::Min,
        "max" => ReductionOperator::Max,
        _ => return None,
    })
}

fn applies_to(operator: ReductionOperator, ty: &Type) -> bool {
    use ReductionOperator::*;
    match operator {
        Add | Multiply | LogicalAnd | LogicalOr => ty.is_arithmetic(),
        BitAnd | BitOr | BitXor => ty.is_integer(),
        Min | Max => ty.is_real(),
    }
}

/// The value that changes nothing under the operator.
fn identity(operator: ReductionOperator, ty: &Type, span: Span) -> Expr {
    use ReductionOperator::*;
    let small = |value| Expr::integer(value, Type::INT, span);
    match (operator, ty.as_integer()) {
        (Add | BitOr | BitXor | LogicalOr, _) => small(0),
        (Multiply | LogicalAnd, _) => small(1),
        (BitAnd, _) => small(-1),
        (Min | Max, Some(kind)) => {
            let least = if kind.is_signed() { -1 << (kind.width() - 1) } else { 0 };
            Expr::integer(kind.wrap(if operator == Max { least } else { !least }), ty.clone(), span)
        }
        (Min | Max, None) => {
            let infinity = if operator == Max { f64::NEG_INFINITY } else { f64::INFINITY };
            Expr::float(Real::from_f64(infinity), Type::DOUBLE, span)
        }
    }
}
