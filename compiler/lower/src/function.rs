//! A function's parameters and result, by the convention that `ompcc_ir::Function` describes.

use crate::context::{Lowering, Rvalue};
use crate::names::symbol;
use crate::place::Place;
use crate::types::{Shape, memory_type, shape};
use ompcc_ir::{self as ir, Exit, Inline};
use ompcc_sema::hir::{Expr, LocalId, Variable};
use ompcc_sema::{Global, GlobalAttributes, Linkage};

impl Lowering<'_> {
    pub(crate) fn device_function(&mut self, declared: &Global) {
        let source = self.function;
        let mut function = ir::Function::new(symbol(source.name), linkage(declared), source.span);
        function.inline = inline(&declared.attributes);
        self.define(function, |lowering| {
            lowering.receive_arguments();
            lowering.statement(&source.body);
        });
    }

    fn receive_arguments(&mut self) {
        let signature = &self.function.signature;
        match shape(&signature.result) {
            Shape::Void => {}
            Shape::Scalar(ty) => self.builder.function.result = Some(ty),
            Shape::Complex(_) | Shape::Aggregate => {
                let address = self.builder.parameter("result", ir::Type::Pointer);
                self.result = Some(Place::new(address, &signature.result.unqualified()));
            }
        }
        for parameter in &self.function.parameters {
            self.at(self.function.local(*parameter).span, |lowering| lowering.receive(*parameter));
        }
        if signature.is_variadic {
            self.variadic_arguments = Some(self.builder.parameter("variadic", ir::Type::Pointer));
        }
    }

    fn receive(&mut self, parameter: LocalId) {
        let local = self.function.local(parameter);
        if let Shape::Scalar(_) = shape(&local.ty) {
            let argument = self.builder.parameter(local.name, memory_type(&local.ty));
            let place = self.declare(parameter);
            self.builder.store(place.address, argument);
        } else {
            let copy = self.builder.parameter(local.name, ir::Type::Pointer);
            self.bind(Variable::Local(parameter), copy);
        }
    }

    pub(crate) fn return_statement(&mut self, value: Option<&Expr>) {
        let mut returned = self.builder.function.result.map(crate::context::zero);
        match (value, self.result.clone()) {
            (None, _) => {}
            (Some(value), Some(result)) => self.evaluate_into(&result, value),
            (Some(value), None) => {
                if let Rvalue::Scalar(scalar) = self.value(value) {
                    returned = Some(self.stored_form(scalar));
                }
            }
        }
        self.release_all();
        self.leave_block(Exit::Return(returned));
    }
}

pub(crate) fn linkage(declared: &Global) -> ir::Linkage {
    match declared.linkage {
        Linkage::External if declared.attributes.is_weak => ir::Linkage::Weak,
        Linkage::External => ir::Linkage::External,
        Linkage::Internal | Linkage::Inline => ir::Linkage::Internal,
    }
}

fn inline(attributes: &GlobalAttributes) -> Inline {
    if attributes.is_noinline {
        Inline::Never
    } else if attributes.is_always_inline {
        Inline::Always
    } else {
        Inline::Auto
    }
}
