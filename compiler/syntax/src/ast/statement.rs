//! Statements.

use super::{
    Declaration, Directive, Expr, ExprKind, FunctionDefinition, Name, StaticAssert, TokenRange,
};
use ompcc_source::{Span, Symbol};

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Stmt {
    pub kind: StmtKind,
    pub span: Span,
    pub tokens: TokenRange,
}

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum StmtKind {
    Empty,
    Expr(Expr),
    Declaration(Box<Declaration>),
    StaticAssert(Box<StaticAssert>),
    /// GNU's function within a function.
    NestedFunction(Box<FunctionDefinition>),
    /// GNU's `__label__ a, b;`, which makes those labels local to the block.
    LocalLabels(Vec<Name>),
    Block(Vec<Stmt>),
    /// A label marks a place in a block and has no statement of its own. In `if (c) here: f();`
    /// the label and the call are put in a block.
    Label(Label),
    If {
        condition: Expr,
        then: Box<Stmt>,
        otherwise: Option<Box<Stmt>>,
    },
    Switch {
        value: Expr,
        body: Box<Stmt>,
    },
    While {
        condition: Expr,
        body: Box<Stmt>,
    },
    DoWhile {
        body: Box<Stmt>,
        condition: Expr,
    },
    For(Box<For>),
    Goto(Name),
    /// GNU's `goto *address;`.
    ComputedGoto(Expr),
    Continue,
    Break,
    Return(Option<Expr>),
    /// Inline assembly. `is_blank` if it has no instruction and changes nothing, as in a compiler fence.
    Assembly {
        is_blank: bool,
    },
    /// Stand-alone directives have no body, nor have the separators `section` and `scan`.
    Directive {
        directive: Box<Directive>,
        body: Option<Box<Stmt>>,
    },
    /// A syntax error that has been reported.
    Error,
}

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct For {
    /// An empty, expression or declaration statement.
    pub init: Stmt,
    pub condition: Option<Expr>,
    pub step: Option<Expr>,
    pub body: Stmt,
}

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum Label {
    Named(Name),
    /// `last` is the end of GNU's `case value ... last:`.
    Case {
        value: Expr,
        last: Option<Box<Expr>>,
    },
    Default,
}

impl Stmt {
    /// The `for` loop that the statement is, or the first that its blocks hold.
    pub fn first_loop(&self) -> Option<&For> {
        match &self.kind {
            StmtKind::For(it) => Some(it),
            StmtKind::Block(stmts) => stmts.iter().find_map(Stmt::first_loop),
            _ => None,
        }
    }
}

impl For {
    /// The variable that the loop starts by declaring or assigning.
    pub fn counter(&self) -> Option<Symbol> {
        match &self.init.kind {
            StmtKind::Declaration(it) => Some(it.declarators.first()?.declarator.name?.symbol),
            _ => self.assigned_variable(),
        }
    }

    /// The variable of a loop that does not declare its own.
    pub fn assigned_variable(&self) -> Option<Symbol> {
        match &self.init.kind {
            StmtKind::Expr(Expr { kind: ExprKind::Assign { target, .. }, .. })
                if let ExprKind::Name(name) = target.kind =>
            {
                Some(name)
            }
            _ => None,
        }
    }
}
