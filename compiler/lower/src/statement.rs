//! Statements to blocks. Unreachable code is lowered like any other, since it may hold a label.

use crate::context::Lowering;
use crate::jump::Target;
use ompcc_ir::Exit;
use ompcc_sema::hir::{Expr, For, Node, Stmt, StmtKind};

impl Lowering<'_> {
    pub(crate) fn statement(&mut self, statement: &Stmt) {
        self.at(statement.span, |lowering| match &statement.kind {
            StmtKind::Expr(expr) => lowering.effect(expr),
            StmtKind::Declare(local, initializer) => lowering
                .fusing(Node::Stmt(statement), |it| it.declaration(*local, initializer.as_ref())),
            StmtKind::Block(statements) => {
                lowering.scoped(|lowering| lowering.statement_sequence(statements))
            }
            StmtKind::If { condition, then, otherwise } => {
                lowering.if_statement(condition, then, otherwise.as_deref());
            }
            StmtKind::For(it) => lowering.scoped(|lowering| lowering.for_loop(it)),
            StmtKind::DoWhile { body, condition } => lowering.do_while(body, condition),
            StmtKind::Switch(switch) => lowering.switch(switch),
            StmtKind::Label(label) => lowering.label(*label),
            StmtKind::Goto(label) => lowering.goto(*label),
            StmtKind::ComputedGoto(address) => lowering.computed_goto(address),
            StmtKind::Break => lowering.jump_out(lowering.jumps.on_break),
            StmtKind::Continue => lowering.jump_out(lowering.jumps.on_continue),
            StmtKind::Return(value) => lowering.return_statement(value.as_ref()),
            StmtKind::OpenMp(construct) => lowering.openmp(construct, statement.span),
        });
    }

    /// A statement that no jump enters or leaves. It may be lowered more than once.
    pub(crate) fn structured_block(&mut self, body: &Stmt) {
        self.with_own_labels(|lowering| lowering.scoped(|lowering| lowering.statement(body)));
    }

    /// The structured block of an OpenMP loop, which `continue` ends.
    pub(crate) fn iteration(&mut self, body: &Stmt) {
        self.with_own_labels(|lowering| lowering.loop_body(body, None));
    }

    fn if_statement(&mut self, condition: &Expr, then: &Stmt, otherwise: Option<&Stmt>) {
        self.either(condition, [Some(then), otherwise], |lowering, arm| {
            arm.into_iter().for_each(|arm| lowering.substatement(arm));
        });
    }

    fn for_loop(&mut self, it: &For) {
        it.init.iter().for_each(|statement| self.statement(statement));
        let (head, body) = (self.builder.new_block(), self.builder.new_block());
        let after = self.new_target();
        self.builder.continue_in(head);
        match &it.condition {
            Some(condition) => self.branch(condition, body, after.block),
            None => self.builder.exit(Exit::Jump(body)),
        }
        self.builder.switch_to(body);
        self.loop_body(&it.body, Some(after));
        it.step.iter().for_each(|step| self.effect(step));
        self.builder.exit(Exit::Jump(head));
        self.builder.switch_to(after.block);
    }

    fn do_while(&mut self, body: &Stmt, condition: &Expr) {
        let (head, after) = (self.builder.new_block(), self.new_target());
        self.builder.continue_in(head);
        self.loop_body(body, Some(after));
        self.branch(condition, head, after.block);
        self.builder.switch_to(after.block);
    }

    fn loop_body(&mut self, body: &Stmt, after: Option<Target>) {
        let end = self.new_target();
        let outer = (self.jumps.on_break, self.jumps.on_continue);
        (self.jumps.on_break, self.jumps.on_continue) = (after, Some(end));
        self.substatement(body);
        (self.jumps.on_break, self.jumps.on_continue) = outer;
        self.builder.continue_in(end.block);
    }

    /// It is a block of its own, with or without braces (C17 6.8.4, 6.8.5).
    fn substatement(&mut self, statement: &Stmt) {
        self.scoped(|lowering| lowering.statement(statement));
    }
}
