//! Visits the children of any node of the typed tree, in source order.

use super::{Callee, Expr, ExprKind, Initializer, Stmt, StmtKind};

#[derive(Clone, Copy, Debug)]
pub enum Node<'a> {
    Stmt(&'a Stmt),
    Expr(&'a Expr),
}

impl<'a> Node<'a> {
    /// Visits this node and then all below it.
    pub fn walk(self, visit: &mut dyn FnMut(Node<'a>)) {
        visit(self);
        self.for_each_child(&mut |child| child.walk(visit));
    }

    pub fn for_each_child(self, visit: &mut dyn FnMut(Node<'a>)) {
        match self {
            Node::Stmt(stmt) => stmt_children(stmt, visit),
            Node::Expr(expr) => expr_children(expr, visit),
        }
    }
}

impl Initializer {
    pub fn values(&self) -> impl Iterator<Item = &Expr> {
        let (value, parts) = match self {
            Initializer::Value(value) => (Some(value), &[][..]),
            Initializer::Parts(parts) => (None, &parts[..]),
        };
        value.into_iter().chain(parts.iter().map(|part| &part.value))
    }
}

fn stmt_children<'a>(stmt: &'a Stmt, visit: &mut dyn FnMut(Node<'a>)) {
    match &stmt.kind {
        StmtKind::Expr(value) | StmtKind::ComputedGoto(value) => visit(Node::Expr(value)),
        StmtKind::Return(value) => value.iter().map(Node::Expr).for_each(visit),
        StmtKind::Declare(_, initializer) => {
            initializer.iter().flat_map(Initializer::values).map(Node::Expr).for_each(visit);
        }
        StmtKind::Block(stmts) => stmts.iter().map(Node::Stmt).for_each(visit),
        StmtKind::If { condition, then, otherwise } => {
            visit(Node::Expr(condition));
            visit(Node::Stmt(then));
            otherwise.as_deref().map(Node::Stmt).into_iter().for_each(visit);
        }
        StmtKind::For(it) => {
            let header = it.condition.iter().chain(&it.step).map(Node::Expr);
            it.init.iter().map(Node::Stmt).chain(header).for_each(&mut *visit);
            visit(Node::Stmt(&it.body));
        }
        StmtKind::DoWhile { body, condition } => {
            visit(Node::Stmt(body));
            visit(Node::Expr(condition));
        }
        StmtKind::Switch(switch) => {
            visit(Node::Expr(&switch.value));
            visit(Node::Stmt(&switch.body));
        }
        StmtKind::OpenMp(construct) => construct.for_each_child(visit),
        StmtKind::Label(_) | StmtKind::Goto(_) | StmtKind::Break | StmtKind::Continue => {}
    }
}

fn expr_children<'a>(expr: &'a Expr, visit: &mut dyn FnMut(Node<'a>)) {
    if let ExprKind::Statements(stmts, _) = &expr.kind {
        stmts.iter().map(Node::Stmt).for_each(&mut *visit);
    }
    let mut visit = |operand: &'a Expr| visit(Node::Expr(operand));
    match &expr.kind {
        ExprKind::Dereference(operand)
        | ExprKind::Member { base: operand, .. }
        | ExprKind::Temporary(operand)
        | ExprKind::Load(operand)
        | ExprKind::AddressOf(operand)
        | ExprKind::Convert(operand)
        | ExprKind::Unary(_, operand) => visit(operand),
        ExprKind::Complex(first, second)
        | ExprKind::Binary(_, first, second)
        | ExprKind::Compare(_, first, second)
        | ExprKind::Logical(_, first, second)
        | ExprKind::Offset { pointer: first, index: second }
        | ExprKind::Difference(first, second)
        | ExprKind::Assign { place: first, value: second }
        | ExprKind::Comma(first, second)
        | ExprKind::Let { value: first, body: second, .. } => {
            [first, second].into_iter().for_each(|operand| visit(operand));
        }
        ExprKind::Conditional { condition, then, otherwise } => {
            [condition, then, otherwise].into_iter().for_each(|operand| visit(operand));
        }
        ExprKind::Update(update) => [&update.place, &update.operand].into_iter().for_each(visit),
        ExprKind::CompoundLiteral(_, initializer) => initializer.values().for_each(visit),
        ExprKind::Statements(_, value) => value.as_deref().into_iter().for_each(visit),
        ExprKind::Call(call) => {
            if let Callee::Indirect(pointer) = &call.callee {
                visit(pointer);
            }
            call.arguments.iter().for_each(visit);
        }
        ExprKind::Builtin(_, operands) => operands.iter().for_each(visit),
        ExprKind::Atomic(atomic) => atomic.operands.iter().for_each(visit),
        ExprKind::Variable(_)
        | ExprKind::Function(_)
        | ExprKind::String(_)
        | ExprKind::Integer(_)
        | ExprKind::Float(_)
        | ExprKind::Unsupported(_)
        | ExprKind::Invalid => {}
    }
}
