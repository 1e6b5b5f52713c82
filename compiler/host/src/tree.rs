//! Small questions about the syntax tree.

use ompcc_source::Symbol;
use ompcc_syntax::ast::{
    Clause, ClauseKind, Declaration, Directive, DirectiveKind, Expr, ExprKind, ModifierKind, Node,
    Stmt, StmtKind, TokenRange,
};

pub fn argument(directive: &Directive, clause: ClauseKind) -> Option<&Expr> {
    directive.clause(clause)?.arguments.first()
}

/// The items of every clause of one kind.
pub fn items(directive: &Directive, clause: ClauseKind) -> impl Iterator<Item = &Expr> {
    directive.clauses_of(clause).flat_map(|clause| &clause.arguments)
}

pub fn lists(directive: &Directive, clause: ClauseKind, name: Symbol) -> bool {
    items(directive, clause).any(|item| name_of(item) == Some(name))
}

/// The leaf that a clause says it is for.
pub fn leaf_of(clause: &Clause) -> Option<DirectiveKind> {
    clause.modifiers.iter().find_map(|modifier| match modifier.kind {
        ModifierKind::Directive(leaf) => Some(leaf),
        _ => None,
    })
}

pub fn name_of(expr: &Expr) -> Option<Symbol> {
    if let ExprKind::Name(name) = expr.kind { Some(name) } else { None }
}

pub fn declares(stmt: &Stmt, name: Symbol) -> bool {
    matches!(&stmt.kind, StmtKind::Declaration(declaration) if has_declarator(declaration, name))
}

pub fn has_declarator(declaration: &Declaration, name: Symbol) -> bool {
    let mut names = declaration.declarators.iter().filter_map(|it| it.declarator.name);
    names.any(|declared| declared.symbol == name)
}

/// The one statement inside any braces that hold nothing else.
pub fn unbraced(stmt: &Stmt) -> &Stmt {
    let StmtKind::Block(stmts) = &stmt.kind else { return stmt };
    let mut filled = stmts.iter().filter(|it| it.kind != StmtKind::Empty);
    filled.next().filter(|_| filled.next().is_none()).map_or(stmt, unbraced)
}

pub fn mentions(node: Node, name: Symbol) -> bool {
    let mut found = false;
    node.walk(&mut |node| {
        found |= matches!(node, Node::Expr(it) if name_of(it) == Some(name));
        !found
    });
    found
}

/// Whether a list item may begin past its array's first element.
pub fn starts_late(item: &Expr) -> bool {
    let is_zero = |bound: &Expr| matches!(&bound.kind, ExprKind::Integer(it) if it.value == 0);
    match &item.kind {
        ExprKind::Index { base, index } => !is_zero(index) || starts_late(base),
        ExprKind::Section(it) => !it.lower.iter().all(is_zero) || starts_late(&it.base),
        _ => false,
    }
}

/// The subscripts in a directive's `reduction` clauses that gcc must see as variables, in order: those
/// that are more than a name or a number, and all of an item that starts late.
pub fn reduced_bounds(directive: &Directive) -> Vec<TokenRange> {
    fn bounds(item: &Expr) -> Vec<&Expr> {
        match &item.kind {
            ExprKind::Index { base, index } => [bounds(base), vec![index]].concat(),
            ExprKind::Section(it) => {
                bounds(&it.base).into_iter().chain(&it.lower).chain(&it.length).collect()
            }
            _ => vec![],
        }
    }
    let is_plain = |bound: &Expr| matches!(bound.kind, ExprKind::Name(_) | ExprKind::Integer(_));
    items(directive, ClauseKind::Reduction)
        .flat_map(|item| bounds(item).into_iter().filter(|it| starts_late(item) || !is_plain(it)))
        .map(|it| it.tokens)
        .collect()
}
