//! Turns the initialiser of an object with static storage into bytes and addresses (C17 6.6).

use super::{Checked, Checker};
use crate::codes;
use crate::hir::{
    Address, AddressBase, BinaryOperator, Data, Expr, ExprKind, Initializer, Relocation, Variable,
    fold,
};
use crate::types::{BitField, POINTER_SIZE, Type};
use ompcc_source::Span;
use ompcc_syntax::ast;
use std::sync::Arc;

/// How far into an object a byte other than zero may lie.
const MOST_BYTES: u64 = 1 << 28;

impl Checker<'_> {
    pub(super) fn static_initializer(
        &mut self,
        ty: &mut Type,
        written: &ast::Initializer,
    ) -> Checked<Initializer> {
        let outer = std::mem::replace(&mut self.is_in_static_initializer, true);
        let initializer = self.initializer(ty, written);
        self.is_in_static_initializer = outer;
        initializer
    }

    pub(super) fn encode(
        &self,
        ty: &Type,
        initializer: Option<&Initializer>,
        span: Span,
    ) -> Checked<Data> {
        self.require_complete(ty, span)?;
        let varies = || codes::NOT_CONSTANT.at(span, "the size of a static array must be constant");
        let mut data = Data { size: ty.fixed_size().ok_or_else(varies)?, ..Data::default() };
        if let Some(initializer) = initializer {
            self.encode_initializer(initializer, 0, &mut data)?;
        }
        Ok(data)
    }

    fn encode_initializer(
        &self,
        initializer: &Initializer,
        offset: u64,
        data: &mut Data,
    ) -> Checked<()> {
        match initializer {
            Initializer::Value(value) => self.encode_value(value, offset, None, data),
            Initializer::Parts(parts) => parts.iter().try_for_each(|part| {
                data.size = data.size.max(offset + part.end());
                self.encode_value(&part.value, offset + part.offset, part.bits, data)
            }),
        }
    }

    fn encode_value(
        &self,
        value: &Expr,
        offset: u64,
        bits: Option<BitField>,
        data: &mut Data,
    ) -> Checked<()> {
        let size = value.ty.fixed_size().unwrap_or(0);
        let number = match (&value.kind, value.ty.as_float()) {
            (ExprKind::Integer(integer), _) => *integer as u128,
            (ExprKind::Float(real), Some(format)) => real.bits(format),
            (ExprKind::Complex(real, imaginary), _) => {
                self.encode_value(real, offset, None, data)?;
                return self.encode_value(imaginary, offset + size / 2, None, data);
            }
            (ExprKind::Load(place), _) => match &place.kind {
                ExprKind::String(bytes) => return data.write(offset, bytes, value.span),
                ExprKind::CompoundLiteral(_, parts) => {
                    return self.encode_initializer(parts, offset, data);
                }
                _ => return Err(not_constant(value)),
            },
            (ExprKind::Convert(pointer), _)
                if value.ty.is_bool() && self.address(pointer).is_some() =>
            {
                1
            }
            _ => {
                let address = self.address(value).filter(|_| bits.is_none());
                let address = address.ok_or_else(|| not_constant(value))?;
                data.write(offset, &[0; POINTER_SIZE as usize], value.span)?;
                let position = data.relocations.partition_point(|it| it.offset < offset);
                data.relocations.insert(position, Relocation { offset, address });
                return Ok(());
            }
        };
        match bits {
            Some(bits) => data.write_bits(offset, bits, number, value.span),
            None => data.write(offset, &number.to_le_bytes()[..size as usize], value.span),
        }
    }

    /// The distance in bytes between two constant addresses, if they are in one object.
    pub(super) fn constant_distance(&self, left: &Expr, right: &Expr) -> Option<i64> {
        if let Some((left, right)) = left.as_integer().zip(right.as_integer()) {
            return Some((left - right) as i64);
        }
        let (left, right) = (self.address(left)?, self.address(right)?);
        let is_one_object =
            left.base == right.base && matches!(left.base, AddressBase::Variable(_));
        is_one_object.then(|| left.addend.wrapping_sub(right.addend))
    }

    /// The value of an address constant, held in a pointer or an integer as wide.
    fn address(&self, value: &Expr) -> Option<Address> {
        if value.ty.fixed_size() != Some(POINTER_SIZE) || value.ty.float_format().is_some() {
            return None;
        }
        let (base, bytes) = match &value.kind {
            ExprKind::AddressOf(place) => return self.place_address(place),
            ExprKind::Convert(operand) => (operand, 0),
            ExprKind::Offset { pointer, index } => (pointer, fold::bytes(&pointer.ty, index)?),
            ExprKind::Binary(BinaryOperator::Add, base, bytes) => {
                (base, bytes.as_integer()? as i64)
            }
            ExprKind::Binary(BinaryOperator::Subtract, base, bytes) => {
                (base, -bytes.as_integer()? as i64)
            }
            _ => return None,
        };
        Some(self.address(base)?.moved(bytes))
    }

    fn place_address(&self, place: &Expr) -> Option<Address> {
        let base = match &place.kind {
            ExprKind::Variable(Variable::Local(id)) if !self.local(*id).is_static() => return None,
            ExprKind::Variable(variable) => AddressBase::Variable(*variable),
            ExprKind::Function(name) => AddressBase::Function(*name),
            ExprKind::String(bytes) => AddressBase::String(bytes.clone()),
            ExprKind::CompoundLiteral(_, initializer) => {
                let data = self.encode(&place.ty, Some(initializer), place.span).ok()?;
                AddressBase::Literal { data: Arc::new(data), alignment: place.ty.alignment() }
            }
            ExprKind::Dereference(pointer) => return self.address(pointer),
            ExprKind::Member { base, offset, .. } => {
                return Some(self.place_address(base)?.moved(*offset as i64));
            }
            _ => return None,
        };
        Some(Address { base, addend: 0 })
    }
}

impl Address {
    fn moved(self, bytes: i64) -> Address {
        Address { addend: self.addend.wrapping_add(bytes), ..self }
    }
}

impl Data {
    /// Replaces whatever was there, an address included.
    fn write(&mut self, offset: u64, bytes: &[u8], span: Span) -> Checked<()> {
        let end = offset + bytes.len() as u64;
        let first = self.relocations.partition_point(|it| it.offset + POINTER_SIZE <= offset);
        self.relocations
            .drain(first..self.relocations.partition_point(|it| it.offset < end).max(first));
        if offset >= self.bytes.len() as u64 && bytes.iter().all(|byte| *byte == 0) {
            return Ok(());
        }
        if end > MOST_BYTES {
            let message = "this value lies more than 256 MiB into its object";
            return Err(codes::TOO_LARGE.at(span, message).into());
        }
        self.bytes.resize(self.bytes.len().max(end as usize), 0);
        self.bytes[offset as usize..end as usize].copy_from_slice(bytes);
        Ok(())
    }

    fn write_bits(&mut self, offset: u64, bits: BitField, value: u128, span: Span) -> Checked<()> {
        let old = |index| self.bytes.get((offset + index) as usize).copied().unwrap_or(0);
        let mut bytes: Vec<u8> = (0..bits.byte_count()).map(old).collect();
        for bit in 0..bits.width {
            let position = usize::from(bits.first + bit);
            let byte = &mut bytes[position / 8];
            *byte = *byte & !(1 << (position % 8)) | ((value >> bit) as u8 & 1) << (position % 8);
        }
        self.write(offset, &bytes, span)
    }
}

fn not_constant(value: &Expr) -> super::Fault {
    codes::NOT_CONSTANT
        .at(value.span, "this initialiser is not constant")
        .note("an object with static storage gets its value before the program starts")
        .into()
}
