//! Places, and reading and writing them.

use crate::atomic::SEQUENTIAL;
use crate::context::{Lowering, Rvalue, zero};
use crate::names::symbol;
use crate::types::{Shape, shape};
use ompcc_ir::{self as ir, Access, BinaryOp, Comparison, OpKind, Operand, Sign};
use ompcc_sema::hir::{Expr, ExprKind};
use ompcc_sema::types::{BitField, Type};
use ompcc_source::Symbol;

/// An object, or a bit-field of one.
#[derive(Clone, Debug)]
pub(crate) struct Place {
    pub address: Operand,
    /// With its qualifiers.
    pub ty: Type,
    /// What is known of the address.
    pub align: u32,
    pub bits: Option<BitField>,
}

impl Place {
    pub fn new(address: Operand, ty: &Type) -> Place {
        Place { address, ty: ty.clone(), align: ty.alignment() as u32, bits: None }
    }

    /// Whether a plain pointer to its type could stand for it.
    pub fn is_ordinary(&self) -> bool {
        let is_aligned = u64::from(self.align) >= self.ty.unqualified().alignment();
        is_aligned && self.bits.is_none() && self.access() == Access::Plain
    }

    /// What is known of the address `offset` bytes further on.
    pub fn align_at(&self, offset: u64) -> u32 {
        1 << (u64::from(self.align) | offset).trailing_zeros()
    }

    fn access(&self) -> Access {
        match self.ty.qualifiers {
            qualifiers if qualifiers.is_atomic => Access::Atomic(SEQUENTIAL),
            qualifiers if qualifiers.is_volatile => Access::Volatile,
            _ => Access::Plain,
        }
    }
}

impl Lowering<'_> {
    pub(crate) fn place(&mut self, expr: &Expr) -> Place {
        let place = self.aligned_place(expr);
        let is_doubtful = self.function.has_unaligned_pointers
            && !expr.ty.qualifiers.is_atomic
            && is_through_pointer(expr);
        if is_doubtful { Place { align: 1, ..place } } else { place }
    }

    /// Takes pointers to be aligned, as every atomic access to one object has to.
    pub(crate) fn aligned_place(&mut self, expr: &Expr) -> Place {
        let ty = &expr.ty;
        self.at(expr.span, |lowering| match &expr.kind {
            ExprKind::Variable(variable) => lowering.variable(*variable, ty),
            ExprKind::Function(name) => Place::new(Operand::Symbol(symbol(*name)), ty),
            ExprKind::String(bytes) => Place::new(lowering.string(bytes), ty),
            ExprKind::Dereference(pointer) => Place::new(lowering.scalar(pointer), ty),
            ExprKind::Member { base, name, offset, bits } => {
                let base = lowering.aligned_place(base);
                lowering.member(
                    &base,
                    *name,
                    Place { bits: *bits, ..Place::new(base.address, ty) },
                    *offset,
                )
            }
            ExprKind::CompoundLiteral(local, initializer) => {
                let place = lowering.declare(*local);
                lowering.initialize(&place, initializer);
                place
            }
            ExprKind::Temporary(value) => lowering.fresh_copy(value),
            _ => lowering.fresh_copy(expr),
        })
    }

    fn member(
        &mut self,
        record: &Place,
        name: Option<Symbol>,
        member: Place,
        offset: u64,
    ) -> Place {
        let base = record.address;
        let size = member.bits.map(BitField::byte_count).or(member.ty.fixed_size()).unwrap_or(0);
        let address = match name {
            Some(_) => {
                self.builder.value(ir::Type::Pointer, OpKind::Member { base, offset, size, name })
            }
            None => self.builder.offset_bytes(base, offset),
        };
        Place { address, align: record.align_at(offset), ..member }
    }

    pub(crate) fn load(&mut self, place: &Place) -> Rvalue {
        match (shape(&place.ty), place.bits) {
            _ if place.ty.qualifiers.is_atomic => self.atomic_load(place, SEQUENTIAL),
            (Shape::Void, _) => Rvalue::Void,
            (Shape::Scalar(ty), None) => {
                let stored = self.load_part(place, 0, ty);
                self.value_form(stored, &place.ty)
            }
            (Shape::Scalar(_), Some(bits)) => {
                let stored = self.load_bit_field(place, bits);
                self.value_form(stored, &place.ty)
            }
            (Shape::Complex(ty), _) => {
                Rvalue::Complex(self.load_part(place, 0, ty), self.load_part(place, ty.size(), ty))
            }
            (Shape::Aggregate, _) => Rvalue::Aggregate(place.clone()),
        }
    }

    pub(crate) fn store(&mut self, place: &Place, value: Rvalue) {
        match value {
            _ if place.ty.qualifiers.is_atomic => self.atomic_store(place, value, SEQUENTIAL),
            Rvalue::Void => {}
            Rvalue::Scalar(scalar) => {
                let stored = self.stored_form(scalar);
                match place.bits {
                    Some(bits) => self.store_bit_field(place, bits, stored),
                    None => self.store_part(place, 0, stored),
                }
            }
            Rvalue::Complex(real, imaginary) => {
                self.store_part(place, 0, real);
                self.store_part(place, self.builder.type_of(real).size(), imaginary);
            }
            Rvalue::Aggregate(source) => self.copy(place, &source),
        }
    }

    fn copy(&mut self, to: &Place, from: &Place) {
        let (size, align) = (self.size_of(&to.ty), to.align.min(from.align));
        if size.as_int() != Some(0) && to.address != from.address {
            self.builder.effect(OpKind::Copy { to: to.address, from: from.address, size, align });
        }
    }

    /// Sets every byte of an object to zero.
    pub(crate) fn zero(&mut self, place: &Place) {
        let size = self.size_of(&place.ty);
        self.zero_bytes(place.address, size, place.align);
    }

    pub(crate) fn zero_bytes(&mut self, to: Operand, size: Operand, align: u32) {
        if size.as_int() != Some(0) {
            self.builder.effect(OpKind::Fill { to, byte: zero(ir::Type::I8), size, align });
        }
    }

    pub(crate) fn load_part(&mut self, place: &Place, offset: u64, ty: ir::Type) -> Operand {
        let address = self.builder.offset_bytes(place.address, offset);
        let (align, access) = (place.align_at(offset), place.access());
        self.builder.value(ty, OpKind::Load { address, align, access })
    }

    pub(crate) fn store_part(&mut self, place: &Place, offset: u64, value: Operand) {
        let address = self.builder.offset_bytes(place.address, offset);
        let (align, access) = (place.align_at(offset), place.access());
        self.builder.effect(OpKind::Store { address, value, align, access });
    }

    /// A scalar as memory and calls hold it: a `_Bool` is a byte there.
    pub(crate) fn stored_form(&mut self, scalar: Operand) -> Operand {
        match self.builder.type_of(scalar) {
            ir::Type::Bool => self.resize(scalar, Sign::Unsigned, ir::Type::I8),
            _ => scalar,
        }
    }

    /// The inverse of [`Lowering::stored_form`].
    pub(crate) fn value_form(&mut self, stored: Operand, ty: &Type) -> Rvalue {
        Rvalue::Scalar(if ty.is_bool() {
            self.test(Comparison::NotEqual, stored, zero(ir::Type::I8))
        } else {
            stored
        })
    }

    /// The first multiple of `align` from `address` on.
    pub(crate) fn align_up(&mut self, address: Operand, align: u32) -> Operand {
        let bits = self.reinterpret(address, ir::Type::I64);
        let negated = self.binary(BinaryOp::Subtract, Operand::size(0), bits);
        let gap = self.binary(BinaryOp::And, negated, Operand::size(u64::from(align) - 1));
        self.builder.offset(address, gap, 1)
    }
}

fn is_through_pointer(place: &Expr) -> bool {
    match &place.kind {
        ExprKind::Member { base, .. } => is_through_pointer(base),
        kind => matches!(kind, ExprKind::Dereference(_)),
    }
}
