//! Calls and variadic arguments, by the convention that `ompcc_ir::Function` describes.
//!
//! Variadic arguments lie in order in one buffer. As on the host, each takes at least eight bytes,
//! which programs lean on when they print a `size_t` with `%d`. The first eight bytes of a `va_list`
//! point to the next one.

use crate::context::{Lowering, Rvalue};
use crate::names::symbol;
use crate::place::Place;
use crate::types::{Shape, shape};
use ompcc_ir::{self as ir, Intrinsic, OpKind, Operand};
use ompcc_sema::hir::{Call, Callee, Expr, ExprKind};
use ompcc_sema::types::Type;

const VARIADIC_SLOT: u64 = 8;

impl Lowering<'_> {
    /// A result that goes by address is left in `destination`, if there is one.
    pub(crate) fn call(&mut self, call: &Call, ty: &Type, destination: Option<&Place>) -> Rvalue {
        if let Some(result) = self.inline_memory_function(call) {
            return Rvalue::Scalar(result);
        }
        match shape(ty) {
            Shape::Void => {
                let operation = self.call_operation(call, None);
                self.builder.effect(operation);
                Rvalue::Void
            }
            Shape::Scalar(held) => {
                let operation = self.call_operation(call, None);
                let result = self.builder.value(held, operation);
                self.value_form(result, ty)
            }
            Shape::Complex(_) | Shape::Aggregate => {
                let result = destination.cloned().unwrap_or_else(|| self.allocate(None, ty));
                let operation = self.call_operation(call, Some(result.address));
                self.builder.effect(operation);
                self.load(&result)
            }
        }
    }

    fn call_operation(&mut self, call: &Call, result: Option<Operand>) -> OpKind {
        let callee = match &call.callee {
            Callee::Direct(name) => Operand::Symbol(symbol(*name)),
            Callee::Indirect(pointer) => self.scalar(pointer),
        };
        let (named, variadic) = call.arguments.split_at(call.signature.parameters.len());
        let mut arguments: Vec<_> =
            result.into_iter().chain(named.iter().map(|it| self.argument(it))).collect();
        if call.signature.is_variadic {
            arguments.push(self.variadic_buffer(variadic));
        }
        match callee.as_symbol().and_then(|name| Intrinsic::from_name(name.as_str())) {
            Some(intrinsic) => OpKind::Intrinsic(intrinsic, arguments),
            None => OpKind::Call { callee, arguments },
        }
    }

    fn argument(&mut self, argument: &Expr) -> Operand {
        if let Shape::Scalar(_) = shape(&argument.ty) {
            let value = self.scalar(argument);
            self.stored_form(value)
        } else {
            self.fresh_copy(argument).address
        }
    }

    fn variadic_buffer(&mut self, arguments: &[Expr]) -> Operand {
        let Some(align) = arguments.iter().map(|it| variadic_alignment(&it.ty)).max() else {
            return Operand::NULL;
        };
        let mut end = 0u64;
        let place_next = |argument: &Expr| {
            let offset = end.next_multiple_of(variadic_alignment(&argument.ty));
            end = offset + argument.ty.fixed_size().unwrap_or(0);
            offset
        };
        let offsets: Vec<_> = arguments.iter().map(place_next).collect();
        let buffer = self.builder.slot(None, end.next_multiple_of(VARIADIC_SLOT), align as u32);
        for (argument, offset) in arguments.iter().zip(offsets) {
            let address = self.builder.offset_bytes(buffer, offset);
            if let Shape::Scalar(ir::Type::I32) = shape(&argument.ty) {
                let value = self.scalar(argument);
                let value = self.resize(value, ir::Sign::Unsigned, ir::Type::I64);
                self.builder.store(address, value);
            } else {
                self.evaluate_into(&Place::new(address, &argument.ty), argument);
            }
        }
        buffer
    }

    pub(crate) fn start_variadic(&mut self, list: Operand) {
        match self.variadic_arguments {
            Some(buffer) => self.builder.store(list, buffer),
            None => self.refuse_feature("reading the variadic arguments of a host function"),
        }
    }

    pub(crate) fn next_variadic(&mut self, list: Operand, ty: &Type) -> Rvalue {
        let cursor = self.builder.load(ir::Type::Pointer, list);
        let address = self.align_up(cursor, variadic_alignment(ty) as u32);
        let size = self.size_of(ty);
        let next = self.builder.offset(address, size, 1);
        self.builder.store(list, next);
        self.load(&Place::new(address, ty))
    }

    /// `memcpy` and `memset` of a constant size, which programs use to reinterpret and clear
    /// variables that should stay in registers.
    fn inline_memory_function(&mut self, call: &Call) -> Option<Operand> {
        let (Callee::Direct(name), [to, from, size]) = (&call.callee, &call.arguments[..]) else {
            return None;
        };
        let size = Operand::size(size.as_integer()?.try_into().ok()?);
        let align = known_alignment(to);
        let (address, operation) = match name.as_str() {
            _ if !to.ty.is_pointer() || !call.signature.result.is_pointer() => return None,
            "memcpy" if from.ty.is_pointer() => {
                let align = align.min(known_alignment(from));
                let (to, from) = (self.scalar(to), self.scalar(from));
                (to, OpKind::Copy { to, from, size, align })
            }
            "memset" if from.ty.is_integer() => {
                let (to, byte) = (self.scalar(to), self.scalar(from));
                (
                    to,
                    OpKind::Fill {
                        to,
                        byte: self.resize(byte, ir::Sign::Unsigned, ir::Type::I8),
                        size,
                        align,
                    },
                )
            }
            _ => return None,
        };
        self.builder.effect(operation);
        Some(address)
    }
}

fn variadic_alignment(ty: &Type) -> u64 {
    ty.alignment().max(VARIADIC_SLOT)
}

/// A pointer's type proves nothing here, since `memcpy` is the way to read unaligned data.
fn known_alignment(pointer: &Expr) -> u32 {
    match &pointer.kind {
        ExprKind::Convert(operand) if operand.ty.is_pointer() => known_alignment(operand),
        ExprKind::AddressOf(place) if place.as_variable().is_some() => place.ty.alignment() as u32,
        _ => 1,
    }
}
