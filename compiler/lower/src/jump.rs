//! Labels and every kind of jump: `goto`, `switch`, `break` and `continue`.
//!
//! What a jump must free depends on where its label stands, which may be further on. So each
//! jump goes through a block of its own, which is filled in once all the labels are known.

use crate::context::Lowering;
use crate::scope::Position;
use ompcc_ir::{self as ir, BinaryOp, BlockId, Comparison, Exit, Operand};
use ompcc_sema::hir::{Case, Expr, LabelId, Switch};
use ompcc_source::Span;
use rustc_hash::FxHashMap;
use std::mem::take;

/// The jumps of a function or of a structured block, which none may enter or leave.
#[derive(Default)]
pub(crate) struct Jumps {
    pub on_break: Option<Target>,
    pub on_continue: Option<Target>,
    labels: FxHashMap<LabelId, Target>,
    pending: Vec<Jump>,
}

#[derive(Clone, Copy)]
pub(crate) struct Target {
    pub block: BlockId,
    position: Position,
}

struct Jump {
    from: Target,
    to: Destination,
    span: Span,
}

enum Destination {
    Label(LabelId),
    Computed(Operand),
}

impl Lowering<'_> {
    pub(crate) fn with_own_labels<T>(&mut self, body: impl FnOnce(&mut Self) -> T) -> T {
        let outer = take(&mut self.jumps);
        let result = body(self);
        let end = self.builder.current_block();
        for jump in take(&mut self.jumps.pending) {
            self.at(jump.span, |lowering| lowering.complete(&jump));
        }
        self.builder.switch_to(end);
        self.jumps = outer;
        result
    }

    /// A new block, for code in the present scope.
    pub(crate) fn new_target(&mut self) -> Target {
        Target { block: self.builder.new_block(), position: self.scopes.position() }
    }

    /// Ends the current block. What follows is unreachable, up to the next label.
    pub(crate) fn leave_block(&mut self, exit: Exit) {
        self.builder.exit(exit);
        let next = self.builder.new_block();
        self.builder.switch_to(next);
    }

    pub(crate) fn label(&mut self, label: LabelId) {
        let target = self.new_target();
        self.builder.continue_in(target.block);
        self.jumps.labels.insert(label, target);
    }

    pub(crate) fn goto(&mut self, label: LabelId) {
        let block = self.defer(Destination::Label(label));
        self.leave_block(Exit::Jump(block));
    }

    pub(crate) fn computed_goto(&mut self, address: &Expr) {
        let address = self.scalar(address);
        let block = self.defer(Destination::Computed(address));
        self.leave_block(Exit::Jump(block));
    }

    /// `break` or `continue`.
    pub(crate) fn jump_out(&mut self, target: Option<Target>) {
        let exit = self.exit_to(self.scopes.position(), target);
        self.leave_block(exit);
    }

    pub(crate) fn switch(&mut self, switch: &Switch) {
        let value = self.scalar(&switch.value);
        let after = self.new_target();
        let mut cases = vec![];
        for case in &switch.cases {
            let block = self.defer(Destination::Label(case.label));
            match self.builder.type_of(value) {
                ty if case.low == case.high && ty != ir::Type::I128 => {
                    cases.extend(Operand::int(ty, case.low as i64).as_int().map(|it| (it, block)));
                }
                _ => self.branch_on_range(value, case, block),
            }
        }
        let default = switch.default.map_or(after.block, |it| self.defer(Destination::Label(it)));
        self.leave_block(switch_exit(value, cases, default));

        let outer = self.jumps.on_break.replace(after);
        self.statement(&switch.body);
        self.jumps.on_break = outer;
        self.builder.continue_in(after.block);
    }

    fn branch_on_range(&mut self, value: Operand, case: &Case, then: BlockId) {
        let ty = self.builder.type_of(value);
        let low = self.integer(ty, case.low);
        let width = self.integer(ty, case.high.wrapping_sub(case.low));
        let distance = self.binary(BinaryOp::Subtract, value, low);
        let is_inside = self.test(Comparison::LessOrEqualUnsigned, distance, width);
        let otherwise = self.builder.new_block();
        self.branch_on(is_inside, then, otherwise);
        self.builder.switch_to(otherwise);
    }

    fn defer(&mut self, to: Destination) -> BlockId {
        let from = self.new_target();
        self.jumps.pending.push(Jump { from, to, span: self.builder.span });
        from.block
    }

    fn complete(&mut self, jump: &Jump) {
        let exit = match jump.to {
            Destination::Label(label) => {
                self.builder.switch_to(jump.from.block);
                self.exit_to(jump.from.position, self.jumps.labels.get(&label).copied())
            }
            Destination::Computed(address) => self.dispatch(jump.from.position, address),
        };
        self.builder.switch_to(jump.from.block);
        self.builder.exit(exit);
    }

    /// Chooses among the labels whose address is taken and that a jump may reach.
    fn dispatch(&mut self, from: Position, address: Operand) -> Exit {
        let mut cases = vec![];
        for label in &self.function.addressed_labels {
            let target = self.jumps.labels.get(label).copied();
            if target.is_some_and(|target| self.scopes.can_jump(from, target.position)) {
                let block = self.builder.new_block();
                self.builder.switch_to(block);
                let exit = self.exit_to(from, target);
                self.builder.exit(exit);
                cases.push((label.address() as i64, block));
            }
        }
        switch_exit(address, cases, self.builder.new_block())
    }

    /// Checking has ruled out the jumps that C and OpenMP forbid. That leaves those across the edge
    /// of a region that lowering itself adds.
    fn exit_to(&mut self, from: Position, target: Option<Target>) -> Exit {
        let Some(target) = target.filter(|target| self.scopes.can_jump(from, target.position))
        else {
            self.refuse_feature("this jump");
            return Exit::Unreachable;
        };
        self.release(from, target.position);
        Exit::Jump(target.block)
    }
}

fn switch_exit(value: Operand, cases: Vec<(i64, BlockId)>, default: BlockId) -> Exit {
    match value.as_int() {
        None if cases.is_empty() => Exit::Jump(default),
        None => Exit::Switch { value, cases, default },
        Some(known) => Exit::Jump(cases.iter().find(|it| it.0 == known).map_or(default, |it| it.1)),
    }
}
