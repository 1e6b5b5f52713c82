//! Recognises the statements that `atomic` takes (OpenMP 5.2 section 4.3.1.3), by syntax alone.

use ompcc_syntax::ast::{BinaryOp, Expr, ExprKind, Stmt, StmtKind, UnaryOp};

/// An access to `place`, and where its results go.
pub struct Form<'a> {
    pub place: &'a Expr,
    pub change: Rewrite<'a>,
    pub capture: Option<(&'a Expr, Moment)>,
    /// The `r` of `r = x == e`.
    pub outcome: Option<&'a Expr>,
}

pub enum Rewrite<'a> {
    Nothing,
    /// `x op= operand`, where no operand means 1.
    Operate(BinaryOp, Option<&'a Expr>),
    Assign(&'a Expr),
    /// `if (condition) x = value;`
    Conditional {
        condition: &'a Expr,
        value: &'a Expr,
    },
}

/// Which value of the place is captured.
#[derive(Clone, Copy, PartialEq)]
pub enum Moment {
    Before,
    After,
    /// The value before, and only if the condition failed.
    OnFailure,
}

/// `v = x;`
pub fn read(stmt: &Stmt) -> Option<Form<'_>> {
    let (target, place) = assignment(expression(stmt)?)?;
    Some(Form { capture: Some((target, Moment::Before)), ..Form::new(place, Rewrite::Nothing) })
}

/// `x = expression;`
pub fn write(stmt: &Stmt) -> Option<Form<'_>> {
    assignment(expression(stmt)?).map(|(place, value)| Form::new(place, Rewrite::Assign(value)))
}

pub fn update(stmt: &Stmt) -> Option<Form<'_>> {
    let StmtKind::If { condition, then, otherwise } = &unbraced(stmt).kind else {
        return update_expression(expression(stmt)?);
    };
    let (place, value) = assignment(expression(then)?)?;
    let mut form = Form::new(place, Rewrite::Conditional { condition, value });
    if let Some(otherwise) = otherwise {
        form.capture = Some((copy_of(place, otherwise)?, Moment::OnFailure));
    }
    Some(form)
}

pub fn capture(stmt: &Stmt) -> Option<Form<'_>> {
    if let StmtKind::Block(stmts) = &stmt.kind
        && let [first, second] = &stmts[..]
    {
        let captured = |changing, copying, moment| {
            let form = update(changing)?;
            Some(Form { capture: Some((copy_of(form.place, copying)?, moment)), ..form })
        };
        return captured(second, first, Moment::Before)
            .or_else(|| captured(first, second, Moment::After))
            .or_else(|| with_outcome(first, second));
    }
    let Some((target, value)) = expression(stmt).and_then(assignment) else {
        return update(stmt).filter(|form| form.capture.is_some());
    };
    let is_postfix =
        matches!(value.kind, ExprKind::Unary(UnaryOp::PostIncrement | UnaryOp::PostDecrement, _));
    let moment = if is_postfix { Moment::Before } else { Moment::After };
    Some(Form { capture: Some((target, moment)), ..update_expression(value)? })
}

/// `{ r = x == e; if (r) { x = d; } }`, with or without an `else`.
fn with_outcome<'a>(first: &'a Stmt, second: &'a Stmt) -> Option<Form<'a>> {
    let (outcome, condition) = assignment(expression(first)?)?;
    let form = update(second)?;
    let Rewrite::Conditional { condition: tested, value } = form.change else { return None };
    let change = Rewrite::Conditional { condition, value };
    is_same(tested, outcome).then_some(Form { change, outcome: Some(outcome), ..form })
}

fn update_expression(expr: &Expr) -> Option<Form<'_>> {
    use UnaryOp::*;
    let (place, change) = match &expr.kind {
        ExprKind::Unary(PreIncrement | PostIncrement, place) => {
            (place, Rewrite::Operate(BinaryOp::Add, None))
        }
        ExprKind::Unary(PreDecrement | PostDecrement, place) => {
            (place, Rewrite::Operate(BinaryOp::Subtract, None))
        }
        ExprKind::Assign { op: Some(op), target, value } => {
            (target, Rewrite::Operate(*op, Some(value)))
        }
        ExprKind::Assign { op: None, target, value } => (target, rewrite_of(target, value)),
        _ => return None,
    };
    Some(Form::new(place, change))
}

/// What `place = value` does.
fn rewrite_of<'a>(place: &Expr, value: &'a Expr) -> Rewrite<'a> {
    use BinaryOp::*;
    match &value.kind {
        ExprKind::Binary(op, left, right) if is_same(left, place) && !mentions(right, place) => {
            Rewrite::Operate(*op, Some(right))
        }
        ExprKind::Binary(op @ (Add | Multiply | BitAnd | BitOr | BitXor), left, right)
            if is_same(right, place) && !mentions(left, place) =>
        {
            Rewrite::Operate(*op, Some(left))
        }
        ExprKind::Conditional { condition, then: Some(then), otherwise }
            if is_same(otherwise, place) =>
        {
            Rewrite::Conditional { condition, value: then }
        }
        _ => Rewrite::Assign(value),
    }
}

impl<'a> Form<'a> {
    fn new(place: &'a Expr, change: Rewrite<'a>) -> Form<'a> {
        Form { place, change, capture: None, outcome: None }
    }
}

/// The `v` of `v = place;`.
fn copy_of<'a>(place: &Expr, stmt: &'a Stmt) -> Option<&'a Expr> {
    assignment(expression(stmt)?)
        .filter(|(_, value)| is_same(value, place))
        .map(|(target, _)| target)
}

fn assignment(expr: &Expr) -> Option<(&Expr, &Expr)> {
    if let ExprKind::Assign { op: None, target, value } = &expr.kind {
        Some((target, value))
    } else {
        None
    }
}

fn expression(stmt: &Stmt) -> Option<&Expr> {
    if let StmtKind::Expr(expr) = &unbraced(stmt).kind { Some(expr) } else { None }
}

fn unbraced(stmt: &Stmt) -> &Stmt {
    match &stmt.kind {
        StmtKind::Block(stmts) if stmts.len() == 1 => unbraced(&stmts[0]),
        _ => stmt,
    }
}

pub fn mentions(expr: &Expr, place: &Expr) -> bool {
    let mut found = false;
    ompcc_syntax::ast::Node::Expr(expr).walk(&mut |node| {
        found |= matches!(node, ompcc_syntax::ast::Node::Expr(part) if is_same(part, place));
        !found
    });
    found
}

/// Whether two expressions are written alike, but for the types that they name.
pub fn is_same(left: &Expr, right: &Expr) -> bool {
    use ExprKind::*;
    match (&left.kind, &right.kind) {
        (Unary(a, x), Unary(b, y)) => a == b && is_same(x, y),
        (Binary(a, w, x), Binary(b, y, z)) => a == b && is_same(w, y) && is_same(x, z),
        (Index { base: w, index: x }, Index { base: y, index: z }) => {
            is_same(w, y) && is_same(x, z)
        }
        (Member { base: x, member: a, .. }, Member { base: y, member: b, .. }) => {
            a.symbol == b.symbol && is_same(x, y)
        }
        (Cast(_, x), Cast(_, y)) => is_same(x, y),
        (Sizeof(_), Sizeof(_)) => true,
        (Call { callee: f, arguments: a }, Call { callee: g, arguments: b }) => {
            is_same(f, g) && a.len() == b.len() && a.iter().zip(b).all(|(x, y)| is_same(x, y))
        }
        (
            Conditional { condition: a, then: Some(b), otherwise: c },
            Conditional { condition: x, then: Some(y), otherwise: z },
        ) => is_same(a, x) && is_same(b, y) && is_same(c, z),
        (a, b) => a == b,
    }
}
