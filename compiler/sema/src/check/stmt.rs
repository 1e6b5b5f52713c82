//! Statements. A fault in one is reported there, and checking goes on with the next.

use super::jumps::{BreakTarget, OpenSwitch, ZoneKind};
use super::{Checked, Checker, host_only, unsupported};
use crate::codes;
use crate::hir::{
    Case, Expr, ExprKind, For, LabelId, MemoryOrder, MemoryScope, Stmt, StmtKind, Switch,
};
use crate::types::{IntegerKind, Type};
use ompcc_source::Span;
use ompcc_syntax::ast;
use std::mem::replace;

const EMPTY: StmtKind = StmtKind::Block(vec![]);

impl Checker<'_> {
    pub fn stmt(&mut self, stmt: &ast::Stmt) -> Stmt {
        let kind = self.attempt(|checker| checker.stmt_kind(stmt)).unwrap_or(EMPTY);
        Stmt { kind, span: stmt.span }
    }

    /// The body of an OpenMP construct, which no jump may enter or leave. With `is_loop` it is a
    /// `for` that belongs to the directive.
    pub fn structured_block(&mut self, stmt: &ast::Stmt, is_loop: bool) -> Stmt {
        self.scoped(|checker| {
            checker.jumps.enter(ZoneKind::StructuredBlock);
            checker.jumps.is_loop_associated =
                is_loop && matches!(stmt.kind, ast::StmtKind::For(_));
            checker.stmt(stmt)
        })
    }

    fn stmt_kind(&mut self, stmt: &ast::Stmt) -> Checked<StmtKind> {
        use ast::StmtKind as Written;
        let span = stmt.span;
        Ok(match &stmt.kind {
            Written::Empty | Written::Error => EMPTY,
            Written::Expr(expr) => StmtKind::Expr(self.value(expr)?),
            Written::Block(_) | Written::Declaration(_) => self.block(stmt),
            Written::StaticAssert(assertion) => self.static_assertion(assertion).map(|()| EMPTY)?,
            Written::NestedFunction(function) => self.nested_function(function),
            Written::LocalLabels(names) => self.local_labels(names),
            Written::Label(label) => StmtKind::Label(self.label(label, span)?),
            Written::If { condition, then, otherwise } => self.scoped(|checker| StmtKind::If {
                condition: checker.full_condition(condition),
                then: Box::new(checker.stmt(then)),
                otherwise: otherwise.as_ref().map(|it| Box::new(checker.stmt(it))),
            }),
            Written::Switch { value, body } => self.scoped(|checker| checker.switch(value, body)),
            Written::While { condition, body } => self.while_loop(condition, body),
            Written::DoWhile { body, condition } => self.scoped(|checker| StmtKind::DoWhile {
                body: Box::new(checker.loop_body(body, false)),
                condition: checker.full_condition(condition),
            }),
            Written::For(written) => self.scoped(|checker| checker.for_loop(written)),
            Written::Goto(name) => StmtKind::Goto(self.refer_to_label(*name, true)),
            Written::ComputedGoto(address) => {
                StmtKind::ComputedGoto(self.cast(address, &Type::SIZE, span)?)
            }
            Written::Continue => self.jumps.check_continue(span).map(|()| StmtKind::Continue)?,
            Written::Break => self.jumps.check_break(span).map(|()| StmtKind::Break)?,
            Written::Return(value) => self.return_stmt(value.as_ref(), span)?,
            Written::Assembly { is_blank } => StmtKind::Expr(assembly(*is_blank, span)),
            Written::Directive { directive, body } => {
                self.directives_seen += 1;
                self.reporting(true, |checker| checker.openmp_statement(directive, body.as_deref()))
                    .kind
            }
        })
    }

    fn block(&mut self, block: &ast::Stmt) -> StmtKind {
        let mut stmts = vec![];
        self.scoped(|checker| checker.block_items(block, &mut stmts));
        StmtKind::Block(stmts)
    }

    /// Checks the contents of a block, or a lone statement, in the current scope.
    pub fn block_items(&mut self, block: &ast::Stmt, out: &mut Vec<Stmt>) {
        items_of(block).iter().for_each(|item| self.block_item(item, out));
    }

    pub fn block_item(&mut self, item: &ast::Stmt, out: &mut Vec<Stmt>) {
        match &item.kind {
            ast::StmtKind::Declaration(declaration) => self.local_declaration(declaration, out),
            ast::StmtKind::Empty => {}
            _ => out.push(self.stmt(item)),
        }
    }

    pub(super) fn statement_expression(&mut self, block: &ast::Stmt, span: Span) -> Checked<Expr> {
        let items = items_of(block);
        let (items, last) = match items.split_last() {
            Some((ast::Stmt { kind: ast::StmtKind::Expr(last), .. }, items)) => (items, Some(last)),
            _ => (items, None),
        };
        self.scoped(|checker| {
            checker.jumps.enter(ZoneKind::StatementExpression);
            let mut stmts = vec![];
            items.iter().for_each(|item| checker.block_item(item, &mut stmts));
            let value = last.map(|last| checker.value(last)).transpose()?;
            let ty = value.as_ref().map_or(Type::VOID, |value| value.ty.clone());
            Ok(Expr::new(ExprKind::Statements(stmts, value.map(Box::new)), ty, span))
        })
    }

    /// A fault here must not hide the directives in the statements that it controls.
    fn full_expr(
        &mut self,
        span: Span,
        ty: Type,
        check: impl FnOnce(&mut Self) -> Checked<Expr>,
    ) -> Expr {
        self.attempt(check).unwrap_or(Expr::new(ExprKind::Invalid, ty, span))
    }

    fn full_condition(&mut self, written: &ast::Expr) -> Expr {
        self.full_expr(written.span, Type::BOOL, |checker| checker.condition(written))
    }

    fn while_loop(&mut self, condition: &ast::Expr, body: &ast::Stmt) -> StmtKind {
        self.scoped(|checker| {
            let condition = Some(checker.full_condition(condition));
            let body = checker.loop_body(body, false);
            StmtKind::For(Box::new(For { init: vec![], condition, step: None, body }))
        })
    }

    fn for_loop(&mut self, written: &ast::For) -> StmtKind {
        let is_associated = std::mem::take(&mut self.jumps.is_loop_associated);
        let mut init = vec![];
        self.block_item(&written.init, &mut init);
        let condition = written.condition.as_ref().map(|it| self.full_condition(it));
        let step = written.step.as_ref();
        let step = step.map(|it| self.full_expr(it.span, Type::VOID, |checker| checker.value(it)));
        let body = self.loop_body(&written.body, is_associated);
        StmtKind::For(Box::new(For { init, condition, step, body }))
    }

    fn loop_body(&mut self, body: &ast::Stmt, is_associated: bool) -> Stmt {
        let zone = self.jumps.zone;
        let target =
            if is_associated { BreakTarget::AssociatedLoop } else { BreakTarget::In(zone) };
        let outer =
            (self.jumps.innermost_loop.replace(zone), self.jumps.break_target.replace(target));
        let body = self.stmt(body);
        (self.jumps.innermost_loop, self.jumps.break_target) = outer;
        body
    }

    fn switch(&mut self, value: &ast::Expr, body: &ast::Stmt) -> StmtKind {
        let value = self.full_expr(value.span, Type::LONG, |checker| checker.integer_expr(value));
        let kind = value.ty.as_integer().map_or(IntegerKind::Long, IntegerKind::promoted);
        let zone = self.jumps.zone;
        let outer_switch =
            self.jumps.switch.replace(OpenSwitch { zone, kind, cases: vec![], default: None });
        let outer_target = self.jumps.break_target.replace(BreakTarget::In(zone));
        let body = self.stmt(body);
        self.jumps.break_target = outer_target;
        let Some(switch) = replace(&mut self.jumps.switch, outer_switch) else { return EMPTY };
        self.recover(check_distinct(&switch.cases));
        let cases = switch.cases.into_iter().map(|(case, _)| case).collect();
        let value = value.converted(&Type::integer(kind));
        StmtKind::Switch(Box::new(Switch { value, cases, default: switch.default, body }))
    }

    fn label(&mut self, written: &ast::Label, span: Span) -> Checked<LabelId> {
        let range = match written {
            ast::Label::Named(name) => return self.define_label(*name),
            ast::Label::Default => None,
            ast::Label::Case { value, last } => Some((
                self.integer_constant(value)?,
                self.integer_constant(last.as_deref().unwrap_or(value))?,
            )),
        };
        let (label, zone) = (self.jumps.new_label(), self.jumps.zone);
        let outside = || codes::INVALID_JUMP.at(span, "this label is not inside a switch");
        let switch = self.jumps.switch.as_mut().ok_or_else(outside)?;
        match range.map(|(low, high)| (switch.kind.wrap(low), switch.kind.wrap(high))) {
            Some((low, high)) if low > high => {}
            Some((low, high)) => switch.cases.push((Case { low, high, label }, span)),
            None if switch.default.is_some() => {
                return Err(codes::INVALID_JUMP
                    .at(span, "this switch already has a 'default'")
                    .into());
            }
            None => switch.default = Some(label),
        }
        let from = switch.zone;
        self.jumps.check("the jump to this label", from, zone, span).map(|()| label)
    }

    fn local_labels(&mut self, names: &[ast::Name]) -> StmtKind {
        for name in names {
            let label = self.jumps.new_label();
            self.innermost_scope().labels.insert(name.symbol, label);
        }
        EMPTY
    }

    fn nested_function(&mut self, function: &ast::FunctionDefinition) -> StmtKind {
        let fault = host_only("a nested function", function.name.span).into();
        self.reporting(self.must_report || function.has_directives, |checker| {
            checker.mark_if_faulty(function.name.symbol, Err(fault));
        });
        EMPTY
    }

    /// Like gcc, accepts a value where none is returned, and none where one is.
    fn return_stmt(&mut self, value: Option<&ast::Expr>, span: Span) -> Checked<StmtKind> {
        self.jumps.check("'return'", self.jumps.zone, None, span)?;
        let Some(value) = value else { return Ok(StmtKind::Return(None)) };
        let value = self.value(value)?;
        if self.result_type.is_void() {
            let kinds = [StmtKind::Expr(value), StmtKind::Return(None)];
            return Ok(StmtKind::Block(kinds.map(|kind| Stmt { kind, span }).into()));
        }
        Ok(StmtKind::Return(Some(self.convert_as_assigned(value, &self.result_type)?)))
    }
}

fn items_of(block: &ast::Stmt) -> &[ast::Stmt] {
    if let ast::StmtKind::Block(items) = &block.kind { items } else { std::slice::from_ref(block) }
}

/// Blank assembly only keeps the compiler from moving accesses across it.
fn assembly(is_blank: bool, span: Span) -> Expr {
    if is_blank {
        Expr::fence(MemoryOrder::SequentiallyConsistent, MemoryScope::Thread, span)
    } else {
        unsupported("inline assembly", Type::VOID, span)
    }
}

fn check_distinct(cases: &[(Case, Span)]) -> Checked<()> {
    let mut sorted: Vec<_> = cases.iter().collect();
    sorted.sort_by_key(|(case, _)| case.low);
    match sorted.windows(2).find(|pair| pair[0].0.high >= pair[1].0.low) {
        Some([(_, first), (case, second)]) => Err(codes::INVALID_JUMP
            .at(*second, format!("this switch already has a case for {}", case.low))
            .label(*first, "the other case")
            .into()),
        _ => Ok(()),
    }
}
