//! Short ways to write the statements and expressions that a directive stands for.

use super::Item;
use crate::check::Checker;
use crate::hir::{
    BinaryOperator, Call, Callee, Expr, ExprKind, Initializer, LocalId, Node, Stmt, StmtKind,
    Variable,
};
use crate::types::{Signature, Type};
use ompcc_source::Span;
use std::sync::Arc;

pub fn nothing(span: Span) -> Stmt {
    block(vec![], span)
}

pub fn block(stmts: Vec<Stmt>, span: Span) -> Stmt {
    Stmt { kind: StmtKind::Block(stmts), span }
}

/// `body`, after `prefix` if there is any.
pub fn prefixed(mut prefix: Vec<Stmt>, body: Stmt) -> Stmt {
    if prefix.is_empty() {
        return body;
    }
    let span = body.span;
    prefix.push(body);
    block(prefix, span)
}

pub fn evaluate(value: Expr) -> Stmt {
    Stmt { span: value.span, kind: StmtKind::Expr(value) }
}

pub fn assign(place: Expr, value: Expr) -> Stmt {
    let (ty, span) = (place.ty.unqualified(), value.span);
    let value = Box::new(if ty.is_scalar() { value.converted(&ty) } else { value });
    evaluate(Expr::new(ExprKind::Assign { place: Box::new(place), value }, ty, span))
}

pub fn if_then(condition: Expr, then: Stmt, otherwise: Option<Stmt>) -> Stmt {
    let span = then.span;
    let (then, otherwise) = (Box::new(then), otherwise.map(Box::new));
    Stmt { kind: StmtKind::If { condition, then, otherwise }, span }
}

/// Calls a function of the device's runtime or library, which the file need not declare.
pub fn call(name: &str, result: Type, arguments: Vec<Expr>, span: Span) -> Expr {
    let parameters = arguments.iter().map(|argument| argument.ty.clone()).collect();
    let signature =
        Signature { result: result.clone(), parameters, is_variadic: false, has_prototype: true };
    let call =
        Call { callee: Callee::Direct(name.into()), signature: Arc::new(signature), arguments };
    Expr::new(ExprKind::Call(Box::new(call)), result, span)
}

pub fn long(value: u64, span: Span) -> Expr {
    Expr::integer(value.into(), Type::LONG, span)
}

/// A constant of the same type as `like`.
pub fn number(value: i128, like: &Expr) -> Expr {
    Expr::integer(value, like.ty.clone(), like.span)
}

/// Integer arithmetic in the left operand's type, leaving out a right operand that changes nothing.
pub fn arithmetic(operator: BinaryOperator, left: Expr, right: Expr) -> Expr {
    use BinaryOperator::*;
    let right = right.converted(&left.ty);
    match (operator, left.as_integer(), right.as_integer()) {
        (Add | Subtract, _, Some(0)) | (Multiply | Divide, _, Some(1)) => left,
        (Add, Some(0), _) | (Multiply, Some(1), _) => right,
        _ => Expr::binary(operator, left, right),
    }
}

pub fn offset(pointer: Expr, index: Expr) -> Expr {
    let (ty, span) = (pointer.ty.clone(), pointer.span);
    let index = Box::new(index.converted(&Type::LONG));
    Expr::new(ExprKind::Offset { pointer: Box::new(pointer), index }, ty, span)
}

/// The one statement inside any braces that hold nothing else.
pub fn unbraced(stmt: &Stmt) -> &Stmt {
    let StmtKind::Block(stmts) = &stmt.kind else { return stmt };
    let mut filled = stmts.iter().filter(|it| it.kind != StmtKind::Block(vec![]));
    match (filled.next(), filled.next()) {
        (Some(only), None) => unbraced(only),
        _ => stmt,
    }
}

/// The first node at or below `stmt` for which `pick` gives something.
pub fn find<'a, T>(stmt: &'a Stmt, mut pick: impl FnMut(Node<'a>) -> Option<T>) -> Option<T> {
    let mut found = None;
    Node::Stmt(stmt).walk(&mut |node| {
        if found.is_none() {
            found = pick(node);
        }
    });
    found
}

/// How many nodes there are, at and below this one.
pub fn size(node: Node) -> u64 {
    let mut nodes = 0;
    node.walk(&mut |_| nodes += 1);
    nodes
}

pub fn contains<'a>(stmt: &'a Stmt, mut is_wanted: impl FnMut(Node<'a>) -> bool) -> bool {
    find(stmt, |node| is_wanted(node).then_some(())).is_some()
}

impl Item {
    pub(super) fn place(&self) -> Expr {
        Expr::new(ExprKind::Variable(self.variable), self.ty.clone(), self.span)
    }

    pub(super) fn value(&self) -> Expr {
        self.place().loaded()
    }

    pub(super) fn local(&self) -> Option<LocalId> {
        if let Variable::Local(local) = self.variable { Some(local) } else { None }
    }

    /// Begins the life of a local.
    pub(super) fn declaration(&self, value: Option<Expr>) -> Stmt {
        let local = self.local().expect("only locals are declared");
        Stmt { kind: StmtKind::Declare(local, value.map(Initializer::Value)), span: self.span }
    }
}

impl Checker<'_> {
    pub(super) fn item(&self, variable: Variable, span: Span) -> Item {
        let (name, ty) = match variable {
            Variable::Local(id) => (self.local(id).name, self.local(id).ty.clone()),
            Variable::Global(name) => {
                let declared = self.file.global(name).map(|global| &global.ty);
                (
                    name,
                    declared
                        .or(self.openmp.block_externs.get(&name))
                        .map_or(Type::VOID, Type::clone),
                )
            }
        };
        Item { variable, name, ty: self.complete(&ty), span }
    }

    pub(super) fn synthetic_item(&mut self, name: &str, ty: Type, span: Span) -> Item {
        let local = self.synthetic_local(name, ty.clone(), span);
        Item { variable: Variable::Local(local), name: name.into(), ty, span }
    }
}
