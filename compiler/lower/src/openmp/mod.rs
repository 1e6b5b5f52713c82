//! OpenMP constructs to IR. Those that the offload passes decide about stay regions; data sharing
//! becomes slots, and the rest becomes calls of the device runtime.

mod atomic;
mod exclusion;
mod kernel;
mod loops;
mod reduction;

use crate::context::Lowering;
use crate::place::Place;
use ompcc_ir::{self as ir, Intrinsic, OpKind, Operand};
use ompcc_sema::hir::{Expr, Stmt};
use ompcc_sema::openmp::{Construct, Item, Offload, Private};
use ompcc_source::Span;

impl Lowering<'_> {
    pub(crate) fn openmp(&mut self, construct: &Construct, span: Span) {
        match construct {
            Construct::Offload(offload, body) => self.offload_on_device(offload, body.is_some()),
            Construct::Teams(body) => self.region(ir::Construct::Teams, body, span),
            Construct::Parallel { condition, num_threads, body } => {
                let condition = condition.as_ref().map(|it| self.condition(it));
                let num_threads = num_threads.as_ref().map(|it| self.scalar(it));
                self.region(ir::Construct::Parallel { condition, num_threads }, body, span);
            }
            Construct::Private(privates, body) => self.scoped(|lowering| {
                privates.iter().for_each(|private| lowering.privatise(private));
                lowering.structured_block(body);
            }),
            Construct::Reduction { among, items, body } => {
                self.reduction(*among, items, body, span)
            }
            Construct::Loop(nest) => self.scoped(|lowering| lowering.shared_loop(nest, span)),
            Construct::Single { body, copyprivate } => self.single(body, copyprivate),
            Construct::Masked { filter, body } => self.masked(filter, body),
            Construct::Critical { name, body } => {
                let name = name.map_or("", |name| name.as_str());
                self.critical(&format!("user_{name}"), |lowering| lowering.structured_block(body));
            }
            Construct::Atomic(atomic) => self.atomic_construct(atomic),
            Construct::Barrier => self.barrier(),
            Construct::Flush(ordering) => {
                self.builder.effect(OpKind::Fence(atomic::ordering(*ordering)))
            }
        }
    }

    fn offload_on_device(&mut self, offload: &Offload, has_body: bool) {
        let is_reverse = offload.directive.as_str() == "target" && !has_body;
        if is_reverse {
            // It needs `requires reverse_offload`, under which no kernel is ever launched.
            self.builder.effect(OpKind::Intrinsic(Intrinsic::Trap, vec![]));
        } else {
            self.refuse_feature(format_args!("'{}' in a called function", offload.directive));
        }
    }

    fn region(&mut self, construct: ir::Construct, body: &Stmt, span: Span) {
        self.construct(span, |lowering| {
            lowering.statement(body);
            construct
        });
    }

    /// Makes the variable name a new object for the rest of the scope.
    fn privatise(&mut self, Private { item, is_first, is_optional, allocation, .. }: &Private) {
        if *is_optional && self.options.keeps_races {
            return;
        }
        let align = allocation.alignment.unwrap_or(1).max(item.ty.alignment()) as u32;
        self.at(item.span, |lowering| {
            let copy = match &allocation.allocator {
                Some(allocator) => lowering.storage_from(allocator, &item.ty, align),
                None => lowering.storage(Some(item.name), &item.ty, align),
            };
            if *is_first {
                let original = lowering.place_of(item);
                lowering.copy_object(&Place::new(copy, &item.ty), &original);
            }
            lowering.bind(item.variable, copy);
        });
    }

    fn place_of(&mut self, item: &Item) -> Place {
        self.variable(item.variable, &item.ty)
    }

    fn copy_object(&mut self, to: &Place, from: &Place) {
        let value = self.load(from);
        self.store(to, value);
    }

    fn single(&mut self, body: &Stmt, copyprivate: &[Item]) {
        let is_chosen = self.block_for_chosen("__kmpc_single", &[], body);
        for item in copyprivate {
            let arguments = [self.place_of(item).address, self.size_of(&item.ty), is_chosen];
            self.builder.call(Operand::symbol("__kmpc_copyprivate"), &arguments);
        }
    }

    fn masked(&mut self, filter: &Expr, body: &Stmt) {
        let filter = self.scalar(filter);
        self.block_for_chosen("__kmpc_masked", &[filter], body);
    }

    /// Runs `body` in the threads for which the runtime's `chooser` gives other than 0. Returns that.
    fn block_for_chosen(&mut self, chooser: &str, arguments: &[Operand], body: &Stmt) -> Operand {
        let answer = self.builder.call_for(ir::Type::I32, Operand::symbol(chooser), arguments);
        let is_chosen = self.builder.is_set(answer);
        self.only_if(is_chosen, |lowering| lowering.structured_block(body));
        answer
    }

    fn only_if(&mut self, condition: Operand, then: impl FnOnce(&mut Self)) {
        let after = self.builder.branch_if(condition);
        then(self);
        self.builder.continue_in(after);
    }

    fn barrier(&mut self) {
        self.builder.call(Operand::symbol("__kmpc_barrier"), &[]);
    }
}
