//! Code that runs under a lock. It goes in an `Exclusive` region, or a lane that waits for the lock
//! could keep its owner, another lane of the same warp, from ever running.

use crate::context::Lowering;
use crate::names::symbol;
use ompcc_ir::{self as ir, Global, Initializer, Linkage, Operand, Space};
use ompcc_sema::hir::{Callee, Expr, ExprKind, Node, Stmt, StmtKind, Uses, Variable};
use ompcc_sema::openmp::Construct;

impl Lowering<'_> {
    /// Runs `body` under the device's one lock of this name.
    pub(super) fn critical(&mut self, name: &str, body: impl FnOnce(&mut Self)) {
        let (name, span) = (symbol(format!("_gomp_critical_{name}").into()), self.builder.span);
        self.module.add_global(Global {
            name,
            linkage: Linkage::Weak,
            host_visible: false,
            space: Space::Global,
            size: 4,
            align: 4,
            initializer: Initializer::Zero,
            span,
        });
        self.construct(span, |lowering| {
            lowering.builder.call(Operand::symbol("__kmpc_critical"), &[Operand::Symbol(name)]);
            body(lowering);
            lowering.builder.call(Operand::symbol("__kmpc_end_critical"), &[Operand::Symbol(name)]);
            ir::Construct::Exclusive
        });
    }

    /// The statements of a block, with each run from taking a lock to releasing it in a region.
    pub(crate) fn statement_sequence(&mut self, mut statements: &[Stmt]) {
        while let Some(first) = statements.first() {
            let length = locked_run(statements);
            match length {
                None => self.statement(first),
                Some(length) => self.construct(first.span, |lowering| {
                    statements[..length].iter().for_each(|statement| lowering.statement(statement));
                    ir::Construct::Exclusive
                }),
            }
            statements = &statements[length.unwrap_or(1)..];
        }
    }
}

/// How many statements it takes to release the lock that the first one sets, if they can be a region.
fn locked_run(statements: &[Stmt]) -> Option<usize> {
    if locks_taken(&statements[0]) <= 0 {
        return None;
    }
    let mut held = 0;
    let last = statements.iter().position(|statement| {
        held += locks_taken(statement);
        held == 0
    })?;
    let (run, rest) = statements.split_at(last + 1);
    let later = Uses::of(rest.iter().map(Node::Stmt));
    let is_used_later = |statement: &Stmt| {
        let declared = Uses::of_stmt(statement).declared;
        declared.iter().any(|local| later.variables.contains_key(&Variable::Local(*local)))
    };
    run.iter().all(|it| is_closed(Node::Stmt(it), false) && !is_used_later(it)).then_some(run.len())
}

/// 1 for a statement that sets a lock or spins until it has one, and -1 for one that unsets a lock.
fn locks_taken(statement: &Stmt) -> i32 {
    let spins = |condition: &Expr| {
        let functions = Uses::of_expr(condition).functions;
        functions.keys().any(|name| matches!(name.as_str(), "omp_test_lock" | "omp_test_nest_lock"))
    };
    match &statement.kind {
        StmtKind::Expr(Expr { kind: ExprKind::Call(call), .. })
            if let Callee::Direct(name) = call.callee =>
        {
            match name.as_str() {
                "omp_set_lock" | "omp_set_nest_lock" => 1,
                "omp_unset_lock" | "omp_unset_nest_lock" => -1,
                _ => 0,
            }
        }
        StmtKind::For(it) if it.step.is_none() => it.condition.as_ref().is_some_and(spins).into(),
        _ => 0,
    }
}

/// Whether no jump enters or leaves the node, and no thread waits in it for its team.
fn is_closed(node: Node, mut is_in_loop: bool) -> bool {
    if let Node::Stmt(statement) = node {
        match &statement.kind {
            StmtKind::Label(_)
            | StmtKind::Goto(_)
            | StmtKind::ComputedGoto(_)
            | StmtKind::Return(_) => return false,
            StmtKind::Break | StmtKind::Continue => return is_in_loop,
            StmtKind::For(_) | StmtKind::DoWhile { .. } => is_in_loop = true,
            StmtKind::OpenMp(construct) => {
                let is_own = matches!(
                    **construct,
                    Construct::Atomic(_)
                        | Construct::Flush(_)
                        | Construct::Critical { .. }
                        | Construct::Private(..)
                );
                if !is_own {
                    return false;
                }
            }
            _ => {}
        }
    }
    let mut is_all_closed = true;
    node.for_each_child(&mut |child| is_all_closed &= is_closed(child, is_in_loop));
    is_all_closed
}
