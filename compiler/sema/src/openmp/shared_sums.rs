//! Warns of a loop whose concurrent iterations all fold values into one variable, with no `reduction`.

use super::codes::MISSING_REDUCTION;
use super::sharing::Sharing;
use super::{Construct, Item, Private, selector};
use crate::check::Checker;
use crate::hir::{
    BinaryOperator, Callee, Comparison, Expr, ExprKind, Node, Stmt, StmtKind, UnaryOperator, Uses,
    Variable,
};
use ompcc_source::Span;
use ompcc_syntax::ast::{ClauseKind, Directive, DirectiveKind};

/// `variable = variable operator value`, or the same on one element.
struct Accumulation {
    variable: Variable,
    element: Option<i128>,
    operator: &'static str,
    span: Span,
}

impl Checker<'_> {
    pub(super) fn warn_of_shared_sums(
        &mut self,
        sharing: &Sharing,
        body: &Stmt,
        uses: &Uses,
        privates: &[Private],
    ) {
        let directive = sharing.directive;
        let is_on_device =
            directive.has_leaf(DirectiveKind::Target) || self.openmp.target().is_some();
        if !is_on_device || self.synchronises(directive, body, uses) {
            return;
        }
        for Accumulation { variable, element, operator, span } in accumulations(body) {
            let item = self.item(variable, span);
            let is_own = matches!(variable, Variable::Local(id) if uses.declared.contains(&id))
                || privates.iter().any(|it| it.item.variable == variable)
                || sharing
                    .find(variable, &[ClauseKind::Reduction, ClauseKind::Lastprivate])
                    .is_some();
            if !is_own && self.is_contended(directive, &item) {
                let name = element
                    .map_or(item.name.to_string(), |index| format!("{}[{index}]", item.name));
                let warning = MISSING_REDUCTION
                    .at(
                        span,
                        format!("many threads update '{name}' at once, so updates will be lost"),
                    )
                    .label(directive.name_span, "its iterations run in parallel")
                    .help(format!("add 'reduction({operator}: {name})'"));
                self.report(warning);
            }
        }
    }

    /// Whether several threads or teams run the loop, and all see the same variable.
    fn is_contended(&self, directive: &Directive, item: &Item) -> bool {
        use DirectiveKind::{Distribute, For, Parallel, Teams};
        let enclosing =
            |leaf| self.openmp.device_leaves().find(|(it, _)| *it == leaf).map(|(_, outer)| outer);
        let in_threads = directive.has_leaf(For)
            && enclosing(Parallel).is_some_and(|it| starts_threads(&it.directive))
            && self.is_shared_by_team(item);
        let in_teams = directive.has_leaf(Distribute)
            && enclosing(Teams).is_some_and(|teams| {
                let is_shared = matches!(
                    teams.clause_for(item.variable),
                    None | Some(ClauseKind::Shared | ClauseKind::Map)
                );
                starts_teams(&teams.directive) && is_shared && !teams.declares(item.variable)
            });
        starts_threads(directive) || starts_teams(directive) || in_threads || in_teams
    }
}

fn starts_threads(directive: &Directive) -> bool {
    directive.has_leaf(DirectiveKind::Parallel)
        && !is_one(directive, ClauseKind::NumThreads)
        && !is_one(directive, ClauseKind::ThreadLimit)
}

fn starts_teams(directive: &Directive) -> bool {
    directive.has_leaf(DirectiveKind::Teams) && !is_one(directive, ClauseKind::NumTeams)
}

fn is_one(directive: &Directive, kind: ClauseKind) -> bool {
    let value = directive.clause(kind).and_then(|clause| clause.arguments.first());
    value.and_then(selector::score_of) == Some(1)
}

/// Those that many iterations make, outside any construct that could guard them.
fn accumulations(stmt: &Stmt) -> Vec<Accumulation> {
    match &stmt.kind {
        StmtKind::Expr(expr) => accumulation(expr).into_iter().collect(),
        StmtKind::Block(stmts) => stmts.iter().flat_map(accumulations).collect(),
        StmtKind::For(inner) => accumulations(&inner.body),
        StmtKind::If { condition, then, otherwise } if !may_pick_one(condition) => {
            let arms = std::iter::once(then).chain(otherwise).flat_map(|arm| accumulations(arm));
            arms.chain(record_holder(condition, then)).collect()
        }
        StmtKind::OpenMp(construct) => match &**construct {
            Construct::Parallel { body, .. } => reduced_variables(body),
            _ => vec![],
        },
        _ => vec![],
    }
}

/// What an inner `parallel` reduces, it folds into the variables of the iteration around it.
fn reduced_variables(body: &Stmt) -> Vec<Accumulation> {
    let Some(Construct::Reduction { items, .. }) = Construct::of(Node::Stmt(body)) else {
        return vec![];
    };
    let scalars = items.iter().filter(|item| item.base.ty.is_arithmetic());
    scalars
        .map(|item| Accumulation {
            variable: item.base.variable,
            element: None,
            operator: item.reducer.identifier.as_str(),
            span: item.base.span,
        })
        .collect()
}

/// Whether a test is like `i == 0`, `!i` or `i < 1`, which may well hold in a single iteration.
fn may_pick_one(condition: &Expr) -> bool {
    let is_plain = |it: &Expr| it.as_variable().is_some() || matches!(it.kind, ExprKind::Call(_));
    let mut found = false;
    Node::Expr(condition).walk(&mut |node| {
        let Node::Expr(expr) = node else { return };
        found |= match &expr.kind {
            ExprKind::Compare(Comparison::Equal, left, _) => is_plain(left),
            ExprKind::Compare(Comparison::Less | Comparison::LessEqual, left, right) => {
                is_plain(left) && right.as_integer().is_some()
            }
            ExprKind::Unary(UnaryOperator::Not, operand) => is_plain(operand.without_conversions()),
            _ => false,
        };
    });
    found
}

fn accumulation(expr: &Expr) -> Option<Accumulation> {
    match &expr.without_conversions().kind {
        ExprKind::Update(update) => {
            Accumulation::on(&update.place, sign(update.operator)?, expr.span)
        }
        ExprKind::Assign { place, value } => {
            Accumulation::on(place, folding(place, value)?, expr.span)
        }
        _ => None,
    }
}

/// The operator with which `value` folds something into what `place` holds.
fn folding(place: &Expr, value: &Expr) -> Option<&'static str> {
    match &value.without_conversions().kind {
        ExprKind::Binary(operator, left, right) if loads(left, place) || loads(right, place) => {
            sign(*operator)
        }
        ExprKind::Call(call) if call.arguments.iter().any(|it| loads(it, place)) => {
            let Callee::Direct(name) = call.callee else { return None };
            ["max", "min"].into_iter().find(|it| name.as_str().contains(it))
        }
        ExprKind::Conditional { condition, then, otherwise } if loads(otherwise, place) => {
            extreme(condition, place, false).filter(|_| !loads(then, place))
        }
        ExprKind::Conditional { condition, then, .. } if loads(then, place) => {
            extreme(condition, place, true)
        }
        _ => None,
    }
}

/// `if (value > best) best = value;`
fn record_holder(condition: &Expr, then: &Stmt) -> Option<Accumulation> {
    match &then.kind {
        StmtKind::Block(stmts) => stmts.iter().find_map(|it| record_holder(condition, it)),
        StmtKind::Expr(Expr { kind: ExprKind::Assign { place, .. }, span, .. }) => {
            Accumulation::on(place, extreme(condition, place, false)?, *span)
        }
        _ => None,
    }
}

/// Which extreme `place` ends up with, if it stays as it is or else changes when the comparison holds.
fn extreme(condition: &Expr, place: &Expr, stays: bool) -> Option<&'static str> {
    let (greater, lesser) = match &condition.without_conversions().kind {
        ExprKind::Compare(Comparison::Greater | Comparison::GreaterEqual, left, right) => {
            (left, right)
        }
        ExprKind::Compare(Comparison::Less | Comparison::LessEqual, left, right) => (right, left),
        _ => return None,
    };
    let is_greater = loads(greater, place);
    (is_greater || loads(lesser, place)).then_some(if is_greater == stays { "max" } else { "min" })
}

fn sign(operator: BinaryOperator) -> Option<&'static str> {
    use BinaryOperator::*;
    match operator {
        Add | Subtract => Some("+"),
        Multiply => Some("*"),
        Xor => Some("^"),
        // Setting a flag with `|=` or `&=` mostly stores one value, and loses nothing.
        And | Or | Divide | Remainder | ShiftLeft | ShiftRight => None,
    }
}

fn loads(value: &Expr, place: &Expr) -> bool {
    matches!(&value.without_conversions().kind, ExprKind::Load(loaded) if location(loaded).is_some_and(|it| Some(it) == location(place)))
}

/// A variable, or an element of one that is the same in every iteration.
fn location(place: &Expr) -> Option<(Variable, Option<i128>)> {
    let pointer = match &place.kind {
        ExprKind::Variable(variable) => return Some((*variable, None)),
        ExprKind::Dereference(pointer) => pointer,
        _ => return None,
    };
    let (base, index) = match &pointer.kind {
        ExprKind::Offset { pointer, index } => (pointer, index.as_integer()?),
        _ => (pointer, 0),
    };
    let base = if let ExprKind::AddressOf(array) = &base.kind { array } else { base };
    Some((base.as_variable()?, Some(index)))
}

impl Accumulation {
    fn on(place: &Expr, operator: &'static str, span: Span) -> Option<Accumulation> {
        let (variable, element) = location(place).filter(|_| !place.ty.qualifiers.is_atomic)?;
        Some(Accumulation { variable, element, operator, span })
    }
}
