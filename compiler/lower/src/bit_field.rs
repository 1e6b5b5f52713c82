//! Bit-fields. An access touches only the bytes that hold some of the field, in aligned pieces.

use crate::context::{Lowering, Rvalue};
use crate::place::Place;
use crate::types::{integer_type, memory_type};
use ompcc_ir::{self as ir, BinaryOp, Operand, Sign};
use ompcc_sema::types::BitField;

/// Bytes that one instruction loads or stores.
#[derive(Clone, Copy)]
struct Piece {
    offset: u64,
    ty: ir::Type,
    /// How many bits of the piece lie below the field.
    skipped: u32,
    /// How many bits of the field lie below the piece.
    passed: u32,
    /// How many bits of the field it holds.
    width: u32,
}

fn pieces(place: &Place, bits: BitField) -> Vec<Piece> {
    let mut pieces = vec![];
    let (mut offset, mut skipped, mut passed) = (0, u32::from(bits.first), 0);
    while offset < bits.byte_count() {
        let room = (bits.byte_count() - offset).min(place.align_at(offset).into()).min(8);
        let ty = integer_type(1 << room.ilog2());
        let width = (ty.bits() - skipped).min(u32::from(bits.width) - passed);
        pieces.push(Piece { offset, ty, skipped, passed, width });
        (offset, skipped, passed) = (offset + ty.size(), 0, passed + width);
    }
    pieces
}

impl Lowering<'_> {
    pub(crate) fn load_bit_field(&mut self, place: &Place, bits: BitField) -> Operand {
        let ty = memory_type(&place.ty);
        let mut field = Operand::int(ty, 0);
        for piece in pieces(place, bits) {
            let part = self.load_part(place, piece.offset, piece.ty);
            let part = self.shift(BinaryOp::ShiftRightUnsigned, part, piece.skipped);
            let part = self.resize(part, Sign::Unsigned, ty);
            let part = self.shift(BinaryOp::ShiftLeft, part, piece.passed);
            field = self.binary(BinaryOp::Or, part, field);
        }
        self.cut(field, bits, place.ty.is_signed())
    }

    pub(crate) fn store_bit_field(&mut self, place: &Place, bits: BitField, field: Operand) {
        for piece in pieces(place, bits) {
            let part = self.shift(BinaryOp::ShiftRightUnsigned, field, piece.passed);
            let part = self.resize(part, Sign::Unsigned, piece.ty);
            let mut part = self.shift(BinaryOp::ShiftLeft, part, piece.skipped);
            if piece.width < piece.ty.bits() {
                let mask = (((1u64 << piece.width) - 1) << piece.skipped) as i64;
                let others = self.load_part(place, piece.offset, piece.ty);
                let others = self.binary(BinaryOp::And, others, Operand::int(piece.ty, !mask));
                part = self.binary(BinaryOp::And, part, Operand::int(piece.ty, mask));
                part = self.binary(BinaryOp::Or, others, part);
            }
            self.store_part(place, piece.offset, part);
        }
    }

    /// What `place` holds once `value` is stored there.
    pub(crate) fn as_stored(&mut self, place: &Place, value: Rvalue) -> Rvalue {
        match place.bits {
            Some(bits) if !place.ty.is_bool() => {
                Rvalue::Scalar(self.cut(value.scalar(), bits, place.ty.is_signed()))
            }
            _ => value,
        }
    }

    /// Keeps the field's width of `value`, and extends that.
    fn cut(&mut self, value: Operand, bits: BitField, is_signed: bool) -> Operand {
        let unused = self.builder.type_of(value).bits() - u32::from(bits.width);
        let raised = self.shift(BinaryOp::ShiftLeft, value, unused);
        self.shift(
            if is_signed { BinaryOp::ShiftRight } else { BinaryOp::ShiftRightUnsigned },
            raised,
            unused,
        )
    }

    fn shift(&mut self, op: BinaryOp, value: Operand, count: u32) -> Operand {
        self.binary(op, value, Operand::int(self.builder.type_of(value), count.into()))
    }
}
