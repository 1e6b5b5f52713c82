//! Which variables and functions a piece of the tree mentions, and what it does to each variable.

use super::{Callee, Expr, ExprKind, LocalId, Node, Stmt, StmtKind, Variable};
use crate::types::Type;
use indexmap::{IndexMap, IndexSet};
use ompcc_source::{Span, Symbol};
use rustc_hash::FxBuildHasher;

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Uses {
    /// In order of first use. The hidden sizes of variable-length arrays are among them.
    pub variables: IndexMap<Variable, Use, FxBuildHasher>,
    /// The locals whose life begins inside.
    pub declared: IndexSet<LocalId, FxBuildHasher>,
    /// The functions called by name or whose address is taken, with the first mention of each.
    pub functions: IndexMap<Symbol, Span, FxBuildHasher>,
}

/// What happens to a variable's own storage: `a[i] = 0` writes an array `a`, but reads a
/// pointer `a`.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Use {
    pub first: Span,
    pub is_read: bool,
    pub first_write: Option<Span>,
    /// Anything may then happen to it. Indexing an array does not count.
    pub is_address_taken: bool,
}

#[derive(Clone, Copy, PartialEq)]
enum Access {
    Read,
    Write,
    Update,
    Address,
    /// A clause names the place.
    Mention,
}

impl Uses {
    pub fn of_stmt(stmt: &Stmt) -> Uses {
        Uses::of([Node::Stmt(stmt)])
    }

    pub fn of_expr(expr: &Expr) -> Uses {
        Uses::of([Node::Expr(expr)])
    }

    pub fn of<'a>(nodes: impl IntoIterator<Item = Node<'a>>) -> Uses {
        let mut uses = Uses::default();
        nodes.into_iter().for_each(|node| uses.add(node));
        uses
    }

    /// The variables that are used inside but declared outside.
    pub fn free(&self) -> impl Iterator<Item = (Variable, &Use)> {
        self.variables.iter().map(|(variable, usage)| (*variable, usage)).filter(|(variable, _)| {
            !matches!(variable, Variable::Local(local) if self.declared.contains(local))
        })
    }

    pub fn add(&mut self, node: Node) {
        match node {
            Node::Expr(expr) if expr.is_place() => self.add_place(expr, Access::Mention),
            Node::Expr(expr) => self.add_value(expr),
            Node::Stmt(Stmt { kind: StmtKind::OpenMp(construct), .. }) => construct.add_uses(self),
            Node::Stmt(stmt) => {
                if let StmtKind::Declare(local, _) = stmt.kind {
                    self.declared.insert(local);
                }
                self.add_children(node);
            }
        }
    }

    fn add_children(&mut self, node: Node) {
        node.for_each_child(&mut |child| self.add(child));
    }

    fn add_value(&mut self, expr: &Expr) {
        match &expr.kind {
            ExprKind::Load(place) => return self.add_place(place, Access::Read),
            ExprKind::AddressOf(place) => return self.add_place(place, Access::Address),
            ExprKind::Assign { place, value } => {
                self.add_place(place, Access::Write);
                return self.add_value(value);
            }
            ExprKind::Update(update) => {
                self.add_place(&update.place, Access::Update);
                return self.add_value(&update.operand);
            }
            ExprKind::Let { local, .. } => _ = self.declared.insert(*local),
            ExprKind::Offset { pointer, .. } | ExprKind::Difference(pointer, _) => {
                self.add_sizes(&pointer.ty, expr.span);
            }
            ExprKind::Call(call) => {
                if let Callee::Direct(name) = call.callee {
                    self.functions.entry(name).or_insert(expr.span);
                }
            }
            _ => {}
        }
        self.add_children(Node::Expr(expr));
    }

    fn add_place(&mut self, place: &Expr, access: Access) {
        self.add_sizes(&place.ty, place.span);
        match &place.kind {
            ExprKind::Variable(variable) => self.record(*variable, access, place.span),
            ExprKind::Function(name) => _ = self.functions.entry(*name).or_insert(place.span),
            ExprKind::Member { base, .. } => self.add_place(base, access),
            ExprKind::Dereference(pointer) => self.add_pointee(pointer, access),
            ExprKind::CompoundLiteral(local, _) => {
                self.declared.insert(*local);
                self.add_children(Node::Expr(place));
                self.record(Variable::Local(*local), access, place.span);
            }
            _ => self.add_children(Node::Expr(place)),
        }
    }

    fn add_pointee(&mut self, pointer: &Expr, access: Access) {
        match &pointer.kind {
            ExprKind::AddressOf(place) => self.add_place(place, access),
            ExprKind::Offset { pointer, index } => {
                self.add_pointee(pointer, access);
                self.add_value(index);
            }
            _ => self.add_value(pointer),
        }
    }

    fn add_sizes(&mut self, ty: &Type, span: Span) {
        ty.size_locals().for_each(|size| self.record(Variable::Local(size), Access::Read, span));
    }

    fn record(&mut self, variable: Variable, access: Access, span: Span) {
        let unused =
            Use { first: span, is_read: false, first_write: None, is_address_taken: false };
        let usage = self.variables.entry(variable).or_insert(unused);
        usage.is_read |= matches!(access, Access::Read | Access::Update);
        usage.is_address_taken |= access == Access::Address;
        if matches!(access, Access::Write | Access::Update) {
            usage.first_write.get_or_insert(span);
        }
    }
}
