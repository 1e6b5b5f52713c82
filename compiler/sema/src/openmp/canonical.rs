//! Canonical loop form (OpenMP 5.2 section 4.4.1): a `for` statement goes in, and its counter,
//! start, step and trip count come out.

use super::Item;
use super::build::{self, arithmetic, number};
use super::codes::{LOOP_FORM, MISSING_LOOP};
use crate::check::{Checked, Checker};
use crate::hir::BinaryOperator::{self, Add, Divide, Multiply, Subtract};
use crate::hir::{
    Comparison, Expr, ExprKind, For, Initializer, Node, Stmt, StmtKind, Uses, Variable,
};
use crate::types::Type;
use ompcc_source::{Diagnostic, Span};
use ompcc_syntax::ast::Directive;

#[derive(Clone)]
pub struct Canonical {
    pub counter: Item,
    /// Whether the loop declares its counter, which so has no value afterwards.
    pub is_declared: bool,
    /// In the counter's type.
    pub start: Expr,
    /// In the type that it is compared in.
    pub bound: Expr,
    /// In the counter's promoted type, or a `long` for a pointer.
    pub step: Expr,
    /// An unsigned integer of 4 or 8 bytes.
    pub trip_count: Expr,
    pub may_wrap: bool,
}

/// The loops that a directive applies to.
pub struct Nest {
    /// The outer loops, as far as they are rectangular and have nothing between them.
    pub loops: Vec<Canonical>,
    /// What those loops repeat, any remaining loops included.
    pub body: Stmt,
    /// The counters of the remaining loops.
    pub inner_counters: Vec<Item>,
}

impl Checker<'_> {
    /// Takes `depth` loops from `stmt`, and looks for `extra` more inside them.
    pub(super) fn nest(
        &mut self,
        directive: &Directive,
        stmt: &Stmt,
        depth: u64,
        extra: u64,
    ) -> Checked<Nest> {
        let mut stmt = self.generated_loop(build::unbraced(stmt));
        let mut nest =
            Nest { loops: vec![], body: build::nothing(stmt.span), inner_counters: vec![] };
        let mut body = stmt;
        for level in 0..depth.saturating_add(extra) {
            let is_perfect = matches!(stmt.kind, StmtKind::For(_));
            let found = if is_perfect || level == 0 { Some(stmt) } else { only_loop_in(stmt) };
            let Some(Stmt { kind: StmtKind::For(header), span }) = found.filter(|it| !is_while(it))
            else {
                return Err(missing_loop(directive, stmt.span, level).into());
            };
            let canonical = self.canonical(header, *span)?;
            let is_outer = level < depth && nest.inner_counters.is_empty();
            if is_outer && is_perfect && !nest.loops.iter().any(|it| canonical.uses(&it.counter)) {
                nest.loops.push(canonical);
                body = &header.body;
            } else {
                nest.inner_counters.push(canonical.counter);
            }
            stmt = build::unbraced(&header.body);
            if let Some(exit) = break_in(stmt) {
                return Err(LOOP_FORM.at(exit, "'break' cannot leave an OpenMP loop").into());
            }
        }
        nest.body = body.clone();
        Ok(nest)
    }

    /// gcc crashes on such a counter, and it has to compile the host version of the loop.
    pub(super) fn refuse_enumerations(&self, nest: &Nest) -> Checked<()> {
        let mut counters = nest.loops.iter().map(|it| &it.counter).chain(&nest.inner_counters);
        match counters.find(|it| it.ty.enumeration.is_some() && !self.file.dialect.is_clang) {
            Some(counter) => Err(LOOP_FORM
                .at(counter.span, "gcc cannot compile an OpenMP loop whose counter is an 'enum'")
                .help("count with an 'int', and convert it inside the loop")
                .into()),
            None => Ok(()),
        }
    }

    /// A transformed loop is followed by the final values of its counters, which an enclosing
    /// directive has no use for.
    fn generated_loop<'a>(&self, stmt: &'a Stmt) -> &'a Stmt {
        if let StmtKind::Block(stmts) = &stmt.kind
            && let Some(first @ Stmt { kind: StmtKind::For(header), .. }) = stmts.first()
            && let [Stmt { kind: StmtKind::Declare(local, _), .. }] = header.init[..]
            && self.is_synthetic(Variable::Local(local))
        {
            return first;
        }
        stmt
    }

    pub(super) fn canonical(&mut self, header: &For, span: Span) -> Checked<Canonical> {
        let (counter, start, is_declared) = self.loop_start(header, span)?;
        let (comparison, bound) = loop_test(&counter, header.condition.as_ref(), span)?;
        let step = loop_step(&counter, header.step.as_ref(), span)?;
        let is_ascending = is_ascending(&counter, comparison, &step)?;
        let trip_count = trip_count(&start, comparison, bound, &step, is_ascending);
        if is_backward(&step, is_ascending) && trip_count.as_integer() != Some(0) {
            return Err(bad_step(&counter, &step, "has to step towards its bound").into());
        }
        let may_wrap =
            !step.ty.is_signed() && (comparison == Comparison::NotEqual || !is_ascending);
        let canonical = Canonical {
            counter,
            is_declared,
            start,
            bound: bound.clone(),
            step,
            trip_count,
            may_wrap,
        };
        if canonical.uses(&canonical.counter) {
            let message =
                format!("the bounds and step of '{}' cannot depend on it", canonical.counter.name);
            return Err(LOOP_FORM.at(canonical.counter.span, message).into());
        }
        Ok(canonical)
    }

    fn loop_start(&self, header: &For, span: Span) -> Result<(Item, Expr, bool), Diagnostic> {
        let (variable, start, span, is_declared) = match &header.init[..] {
            [Stmt { kind: StmtKind::Declare(local, Some(Initializer::Value(start))), .. }] => {
                (Variable::Local(*local), start, self.local(*local).span, true)
            }
            [
                Stmt {
                    kind: StmtKind::Expr(Expr { kind: ExprKind::Assign { place, value }, .. }),
                    ..
                },
            ] if let ExprKind::Variable(variable) = place.kind => {
                (variable, &**value, place.span, false)
            }
            init => {
                let message = "an OpenMP loop has to start by setting one counter";
                let error = LOOP_FORM.at(init.first().map_or(span, |it| it.span), message);
                return Err(error.help("write it as 'for (int i = start; i < end; i++)'"));
            }
        };
        let counter = self.item(variable, span);
        if counter.ty.is_pointer() || (counter.ty.is_integer() && !counter.ty.is_bool()) {
            return Ok((counter, start.clone(), is_declared));
        }
        let message =
            format!("the loop counter '{}' has to be an integer or a pointer", counter.name);
        Err(LOOP_FORM.at(span, message))
    }
}

impl Nest {
    /// Outermost first.
    pub fn counters(&self) -> impl Iterator<Item = &Item> {
        self.loops.iter().map(|it| &it.counter).chain(&self.inner_counters)
    }
}

impl Canonical {
    /// A loop of our own, whose unsigned counter goes from zero up to `trip_count`.
    pub fn counting(counter: Item, trip_count: Expr) -> Canonical {
        let (start, step) = (number(0, &trip_count), number(1, &trip_count));
        Canonical {
            counter,
            is_declared: true,
            start,
            bound: trip_count.clone(),
            step,
            trip_count,
            may_wrap: false,
        }
    }

    /// The counter's value in the iteration with this number.
    pub fn value_at(&self, index: Expr) -> Expr {
        advanced(self.start.clone(), self.step.clone(), index)
    }

    pub fn uses(&self, counter: &Item) -> bool {
        let uses = Uses::of([&self.start, &self.step, &self.trip_count].map(Node::Expr));
        uses.variables.contains_key(&counter.variable)
    }
}

/// `start + count * step` for an integer or a pointer, with no overflow on the way.
pub fn advanced(start: Expr, step: Expr, count: Expr) -> Expr {
    let ty = start.ty.clone();
    let wide = unsigned(&ty);
    let distance = arithmetic(Multiply, count.converted(&wide), step);
    match ty.is_pointer() {
        true => build::offset(start, distance),
        false => arithmetic(Add, start.converted(&wide), distance).converted(&ty),
    }
}

/// The comparison with the counter on its left, and the bound in the type that they are compared in.
fn loop_test<'a>(
    counter: &Item,
    condition: Option<&'a Expr>,
    span: Span,
) -> Result<(Comparison, &'a Expr), Diagnostic> {
    let is_counter = |operand: &Expr| operand.as_variable() == Some(counter.variable);
    if let Some(ExprKind::Compare(comparison, left, right)) =
        condition.map(|it| &it.without_conversions().kind)
        && *comparison != Comparison::Equal
        && (left.ty.is_integer() || left.ty.is_pointer())
    {
        if is_counter(left) {
            return Ok((*comparison, right));
        }
        if is_counter(right) {
            return Ok((mirrored(*comparison), left));
        }
    }
    let message = format!(
        "the loop condition has to be a single comparison of '{}' with a bound",
        counter.name
    );
    Err(LOOP_FORM
        .at(condition.map_or(span, |it| it.span), message)
        .note("the iterations are counted before the first one runs, so the bound must be an integer or a pointer"))
}

fn mirrored(comparison: Comparison) -> Comparison {
    match comparison {
        Comparison::Less => Comparison::Greater,
        Comparison::LessEqual => Comparison::GreaterEqual,
        Comparison::Greater => Comparison::Less,
        Comparison::GreaterEqual => Comparison::LessEqual,
        Comparison::Equal | Comparison::NotEqual => comparison,
    }
}

fn loop_step(counter: &Item, step: Option<&Expr>, span: Span) -> Result<Expr, Diagnostic> {
    let Some((operator, amount)) = step.and_then(|step| increment(counter.variable, step)) else {
        let message =
            format!("the loop's last part has to add to or subtract from '{}'", counter.name);
        return Err(LOOP_FORM.at(step.map_or(span, |it| it.span), message));
    };
    let ty = counter.ty.as_integer().map_or(Type::LONG, |kind| Type::integer(kind.promoted()));
    let amount = amount.clone().converted(&unsigned(&ty));
    Ok(arithmetic(operator, number(0, &amount), amount).converted(&ty))
}

fn increment(counter: Variable, step: &Expr) -> Option<(BinaryOperator, &Expr)> {
    let is_counter = |operand: &Expr| operand.as_variable() == Some(counter);
    let (operator, amount) = match &step.without_conversions().kind {
        ExprKind::Update(update) if is_counter(&update.place) => (update.operator, &update.operand),
        ExprKind::Assign { place, value } if is_counter(place) => match &value
            .without_conversions()
            .kind
        {
            ExprKind::Binary(operator, left, right) if is_counter(left) => (*operator, &**right),
            ExprKind::Binary(Add, left, right) if is_counter(right) => (Add, &**left),
            ExprKind::Offset { pointer, index } if is_counter(pointer) => (Add, &**index),
            _ => return None,
        },
        _ => return None,
    };
    (matches!(operator, Add | Subtract) && amount.ty.is_integer()).then_some((operator, amount))
}

fn is_ascending(counter: &Item, comparison: Comparison, step: &Expr) -> Result<bool, Diagnostic> {
    let constant = step.as_integer();
    let is_minus_one = constant == step.ty.as_integer().map(|kind| kind.wrap(-1));
    match comparison {
        Comparison::NotEqual if constant == Some(1) || is_minus_one => Ok(!is_minus_one),
        Comparison::NotEqual => {
            Err(bad_step(counter, step, "has to step by 1 or -1 if it is compared with '!='"))
        }
        _ => Ok(matches!(comparison, Comparison::Less | Comparison::LessEqual)),
    }
}

fn is_backward(step: &Expr, is_ascending: bool) -> bool {
    step.ty.is_signed() && step.as_integer().is_some_and(|it| it == 0 || (it > 0) != is_ascending)
}

fn bad_step(counter: &Item, step: &Expr, problem: &str) -> Diagnostic {
    LOOP_FORM.at(step.span, format!("the loop counter '{}' {problem}", counter.name))
}

fn trip_count(
    start: &Expr,
    comparison: Comparison,
    bound: &Expr,
    step: &Expr,
    is_ascending: bool,
) -> Expr {
    let ty = if step.ty.fixed_size() == Some(4) { Type::UNSIGNED } else { Type::SIZE };
    let (first, last) = comparable_ends(start, bound);
    let (low, high) = if is_ascending { (first, last) } else { (last, first) };
    let wide = unsigned(&low.ty);
    let distance = arithmetic(Subtract, high.clone().converted(&wide), low.clone());
    let test = match comparison {
        Comparison::NotEqual if start.ty.is_integer() && !start.ty.is_signed() => {
            return distance.converted(&start.ty).converted(&ty);
        }
        Comparison::LessEqual | Comparison::GreaterEqual => Comparison::LessEqual,
        _ => Comparison::Less,
    };
    let step = step.clone().converted(&unsigned(&step.ty));
    let stride = if is_ascending { step } else { arithmetic(Subtract, number(0, &step), step) };
    let one = number(1, &distance);
    let count = match (test, stride.as_integer()) {
        (Comparison::Less, Some(1)) => distance,
        _ => {
            let excluded = number((test == Comparison::Less).into(), &distance);
            arithmetic(
                Add,
                arithmetic(Divide, arithmetic(Subtract, distance, excluded), stride),
                one,
            )
        }
    };
    // A product, since a branch would keep the passes from seeing one straight computation.
    arithmetic(Multiply, Expr::compare(test, low, high).converted(&ty), count)
}

/// The start and the bound as integers of one type.
fn comparable_ends(start: &Expr, bound: &Expr) -> (Expr, Expr) {
    if !start.ty.is_pointer() {
        return (start.clone().converted(&bound.ty), bound.clone());
    }
    let ends = [bound.clone().converted(&start.ty), start.clone()].map(Box::new);
    let [end, begin] = ends;
    (
        build::long(0, start.span),
        Expr::new(ExprKind::Difference(end, begin), Type::LONG, bound.span),
    )
}

/// The unsigned type in which arithmetic on `ty` wraps.
fn unsigned(ty: &Type) -> Type {
    ty.as_integer().map_or(Type::SIZE, |kind| Type::integer(kind.promoted().to_unsigned()))
}

fn is_while(stmt: &Stmt) -> bool {
    matches!(&stmt.kind, StmtKind::For(header) if header.init.is_empty() && header.step.is_none())
}

/// The loop among a block's statements, if there is exactly one.
fn only_loop_in(stmt: &Stmt) -> Option<&Stmt> {
    match &stmt.kind {
        StmtKind::For(_) => Some(stmt),
        StmtKind::Block(stmts) => {
            let mut loops = stmts.iter().filter_map(only_loop_in);
            loops.next().filter(|_| loops.next().is_none())
        }
        _ => None,
    }
}

/// A `break` that leaves the loop whose body this is.
fn break_in(stmt: &Stmt) -> Option<Span> {
    match &stmt.kind {
        StmtKind::Break => Some(stmt.span),
        StmtKind::Block(stmts) => stmts.iter().find_map(break_in),
        StmtKind::If { then, otherwise, .. } => {
            break_in(then).or_else(|| break_in(otherwise.as_ref()?))
        }
        _ => None,
    }
}

fn missing_loop(directive: &Directive, span: Span, found: u64) -> Diagnostic {
    let name = directive.name();
    let message = match found {
        0 => format!("a 'for' loop has to follow '{name}'"),
        _ => format!("'{name}' needs more nested 'for' loops than the {found} here"),
    };
    MISSING_LOOP.at(span, message).label(directive.name_span, "this directive applies to a loop")
}
