//! A reduction clause to a `Reduction` region, with a function that starts an element and one that
//! folds two.

use crate::context::Lowering;
use crate::names::{owned, symbol};
use crate::types::{memory_type, sign};
use ompcc_ir::{self as ir, BinaryOp, BuiltinReduction, Linkage, Operand, ReductionOp};
use ompcc_sema::hir::{Stmt, Variable};
use ompcc_sema::openmp::{Group, ReductionItem, ReductionOperator, Step};
use ompcc_source::{Span, Symbol};

impl Lowering<'_> {
    pub(super) fn reduction(
        &mut self,
        among: Group,
        items: &[ReductionItem],
        body: &Stmt,
        span: Span,
    ) {
        let among = match among {
            Group::Teams => ir::Group::Teams,
            Group::Threads => ir::Group::Threads,
            Group::Lanes => ir::Group::Lanes,
        };
        let (lowered, skipped): (Vec<_>, Vec<_>) =
            items.iter().map(|item| self.reduction_item(item)).unzip();
        self.construct(span, |lowering| {
            for ((item, lowered), skipped) in items.iter().zip(&lowered).zip(skipped) {
                lowering.bind_private_copy(item, lowered, skipped);
            }
            lowering.statement(body);
            ir::Construct::Reduction { among, items: lowered }
        });
    }

    /// The item, and the number of elements before it.
    fn reduction_item(&mut self, item: &ReductionItem) -> (ir::ReductionItem, Operand) {
        let ReductionItem { base, element, reducer, .. } = item;
        let variable = self.place_of(base);
        let start = if item.is_indirect { self.load(&variable).scalar() } else { variable.address };
        let skipped = self.scalar(&item.skipped);
        let element_size = element.fixed_size().expect("an element has a fixed size");
        let is_plain = element.is_real() && !element.is_bool();
        let lowered = ir::ReductionItem {
            name: base.name,
            span: base.span,
            original: self.builder.offset(start, skipped, element_size),
            private: self.builder.function.new_value(ir::Type::Pointer),
            length: self.scalar(&item.length),
            element_size,
            element_align: element.alignment() as u32,
            initializer: self.step_function("initializer", item, &reducer.initializer),
            combiner: self.step_function("combiner", item, &reducer.combiner),
            identifier: reducer.identifier,
            builtin: reducer.operator.filter(|_| is_plain).map(|operator| BuiltinReduction {
                op: spelled(operator).0,
                ty: memory_type(element),
                sign: sign(element),
            }),
        };
        (lowered, skipped)
    }

    /// Places the variable so that the subscripts of its section reach the private copy.
    fn bind_private_copy(
        &mut self,
        item: &ReductionItem,
        lowered: &ir::ReductionItem,
        skipped: Operand,
    ) {
        let back = self.binary(BinaryOp::Subtract, Operand::size(0), skipped);
        let mut start = self.builder.offset(lowered.private.into(), back, lowered.element_size);
        if item.is_indirect {
            let pointer = self.allocate(Some(item.base.name), &item.base.ty).address;
            self.builder.store(pointer, start);
            start = pointer;
        }
        self.bind(item.base.variable, start);
    }

    fn step_function(&mut self, role: &str, item: &ReductionItem, step: &Step) -> Operand {
        let name: Symbol = match item.reducer.operator {
            Some(operator) => {
                let ty = item.element.to_string().replace('_', "").replace(' ', "_");
                format!("_omp_{role}_{}_{ty}", spelled(operator).1).into()
            }
            None => owned(
                symbol(self.function.name),
                &format!("{}_{role}", symbol(item.base.name)),
                step.target.0 as usize,
            ),
        };
        if !self.module.defines(name) {
            self.define(ir::Function::new(name, Linkage::Internal, item.base.span), |lowering| {
                for local in [step.target, step.source] {
                    let address = lowering
                        .builder
                        .parameter(lowering.function.local(local).name, ir::Type::Pointer);
                    lowering.bind(Variable::Local(local), address);
                }
                lowering.statement(&step.body);
            });
        }
        Operand::Symbol(name)
    }
}

/// The IR's operator, and a word for it.
fn spelled(operator: ReductionOperator) -> (ReductionOp, &'static str) {
    match operator {
        ReductionOperator::Add => (ReductionOp::Add, "add"),
        ReductionOperator::Multiply => (ReductionOp::Multiply, "multiply"),
        ReductionOperator::BitAnd => (ReductionOp::BitAnd, "bit_and"),
        ReductionOperator::BitOr => (ReductionOp::BitOr, "bit_or"),
        ReductionOperator::BitXor => (ReductionOp::BitXor, "bit_xor"),
        ReductionOperator::LogicalAnd => (ReductionOp::LogicalAnd, "and"),
        ReductionOperator::LogicalOr => (ReductionOp::LogicalOr, "or"),
        ReductionOperator::Min => (ReductionOp::Min, "min"),
        ReductionOperator::Max => (ReductionOp::Max, "max"),
    }
}
