//! The state that every part of lowering shares.

use crate::Options;
use crate::data::Statics;
use crate::jump::Jumps;
use crate::place::Place;
use crate::scope::Scopes;
use crate::tidy::tidy;
use crate::types::{Shape, shape, value_type};
use ompcc_ir::{self as ir, Builder, Construct, Exit, Linkage, Module, OpKind, Operand};
use ompcc_sema::hir;
use ompcc_sema::types::Type;
use ompcc_source::{Diagnostic, Span, Symbol};
use rustc_hash::FxHashSet;
use std::mem::{replace, take};

/// Lowers the code of one C function, which may give several functions in the IR.
pub(crate) struct Lowering<'a> {
    pub function: &'a hir::Function,
    pub options: Options,
    pub module: Module,
    pub builder: Builder,
    pub statics: Statics<'a>,
    pub uses_alloca: bool,
    pub stepped_variables: FxHashSet<hir::Variable>,
    pub scopes: Scopes,
    pub jumps: Jumps,
    /// Where the function being built leaves a result that goes by address.
    pub result: Option<Place>,
    /// The buffer that holds its variadic arguments.
    pub variadic_arguments: Option<Operand>,
}

/// The value of an expression.
#[derive(Clone, Debug)]
pub(crate) enum Rvalue {
    Void,
    Scalar(Operand),
    Complex(Operand, Operand),
    /// Where it lies for now: copy it before evaluating anything else.
    Aggregate(Place),
}

impl Rvalue {
    pub fn scalar(&self) -> Operand {
        match self {
            Rvalue::Scalar(operand) => *operand,
            _ => unreachable!("checking allows only a scalar here"),
        }
    }
}

impl<'a> Lowering<'a> {
    pub fn new(function: &'a hir::Function, options: Options) -> Lowering<'a> {
        let outside = ir::Function::new(function.name, Linkage::Internal, function.span);
        Lowering {
            function,
            options,
            module: Module::default(),
            builder: Builder::new(outside),
            statics: Statics::of(function),
            uses_alloca: crate::scope::uses_alloca(function),
            stepped_variables: crate::fusion::stepped_variables(function),
            scopes: Scopes::default(),
            jumps: Jumps::default(),
            result: None,
            variadic_arguments: None,
        }
    }

    /// Adds a function to the module. `body` starts with no variable bound.
    pub fn define(&mut self, function: ir::Function, body: impl FnOnce(&mut Self)) -> Symbol {
        let outer_builder = replace(&mut self.builder, Builder::new(function));
        let outer = (take(&mut self.scopes), self.result.take(), self.variadic_arguments.take());
        self.region_contents(body);
        // Running off the end is allowed as long as the caller ignores the result.
        self.builder.exit(Exit::Return(self.builder.function.result.map(zero)));
        (self.scopes, self.result, self.variadic_arguments) = outer;

        let mut function = replace(&mut self.builder, outer_builder).finish();
        tidy(&mut function);
        if cfg!(debug_assertions)
            && let Err(violation) = ir::verify_function(&function)
        {
            panic!("lowering made faulty IR {violation}");
        }
        let name = function.name;
        self.module.add_function(function);
        name
    }

    /// Adds the construct that `body` returns, with what `body` lowers as its region.
    pub fn construct(&mut self, span: Span, body: impl FnOnce(&mut Self) -> Construct) {
        self.builder.open_region();
        let construct = self.region_contents(body);
        self.builder.close_construct(construct, span);
    }

    fn region_contents<T>(&mut self, body: impl FnOnce(&mut Self) -> T) -> T {
        self.in_region_scope(|lowering| lowering.with_own_labels(body))
    }

    /// Gives `span` to what `body` adds.
    pub fn at<T>(&mut self, span: Span, body: impl FnOnce(&mut Self) -> T) -> T {
        let outer = replace(&mut self.builder.span, span);
        let result = body(self);
        self.builder.span = outer;
        result
    }

    pub fn refuse(&mut self, diagnostic: Diagnostic) {
        self.builder.effect(OpKind::Refused(Box::new(diagnostic)));
    }

    /// Refuses `what`, which completes "... is not supported on the device".
    pub fn refuse_feature(&mut self, what: impl std::fmt::Display) {
        let message = format!("{what} is not supported on the device");
        self.refuse(crate::codes::NOT_ON_DEVICE.at(self.builder.span, message));
    }
}

/// Stands for the value of refused code.
pub(crate) fn placeholder(ty: &Type) -> Rvalue {
    match shape(ty) {
        Shape::Void => Rvalue::Void,
        Shape::Scalar(_) => Rvalue::Scalar(zero(value_type(ty))),
        Shape::Complex(part) => Rvalue::Complex(zero(part), zero(part)),
        Shape::Aggregate => Rvalue::Aggregate(Place::new(Operand::NULL, ty)),
    }
}

pub(crate) fn zero(ty: ir::Type) -> Operand {
    if ty.is_float() { Operand::float(ty, 0.0) } else { Operand::int(ty, 0) }
}
