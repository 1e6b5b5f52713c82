//! Declarations of automatic variables, and their initialisers.

use crate::context::Lowering;
use crate::place::Place;
use crate::types::is_supported;
use ompcc_ir::Operand;
use ompcc_sema::hir::{ExprKind, Initializer, LocalId, Part};

/// From this many constants on, one copy from a table is shorter than their stores.
const TABLE_THRESHOLD: usize = 17;

impl Lowering<'_> {
    pub(crate) fn declaration(&mut self, local: LocalId, initializer: Option<&Initializer>) {
        if !self.function.local(local).is_static() {
            let place = self.declare(local);
            initializer.into_iter().for_each(|initializer| self.initialize(&place, initializer));
        }
    }

    /// Initialisation is never atomic (C17 7.17.2.1).
    pub(crate) fn initialize(&mut self, place: &Place, initializer: &Initializer) {
        let mut place = place.clone();
        place.ty.qualifiers.is_atomic = false;
        match initializer {
            Initializer::Value(value) => self.evaluate_into(&place, value),
            Initializer::Parts(parts) => match table(parts) {
                Some(bytes) => self.copy_table(&place, bytes),
                None => self.store_parts(&place, parts),
            },
        }
    }

    fn copy_table(&mut self, place: &Place, bytes: Vec<u8>) {
        let length = bytes.len() as u64;
        let table = self.constant_table(bytes, place.align);
        self.builder.copy(place.address, table, length, place.align);
        let rest = self.builder.offset_bytes(place.address, length);
        let size = place.ty.fixed_size().unwrap_or(length) - length;
        self.zero_bytes(rest, Operand::size(size), place.align_at(length));
    }

    fn store_parts(&mut self, whole: &Place, parts: &[Part]) {
        let is_covered =
            covered_size(parts).is_some_and(|size| whole.ty.fixed_size() == Some(size));
        if !is_covered {
            self.zero(whole);
        }
        for Part { offset, bits, value } in parts {
            let address = self.builder.offset_bytes(whole.address, *offset);
            let place = Place {
                address,
                ty: value.ty.clone(),
                align: whole.align_at(*offset),
                bits: *bits,
            };
            self.evaluate_into(&place, value);
        }
    }
}

/// How many leading bytes the parts fill, if they follow each other without a gap.
fn covered_size(parts: &[Part]) -> Option<u64> {
    parts.iter().try_fold(0, |end, part| {
        (part.offset == end && part.bits.is_none()).then_some(end + part.value.ty.fixed_size()?)
    })
}

/// The object's leading bytes, if the parts are many constants that fill most of those.
fn table(parts: &[Part]) -> Option<Vec<u8>> {
    if parts.len() < TABLE_THRESHOLD {
        return None;
    }
    let mut bytes = vec![];
    for Part { offset, bits, value } in parts {
        let encoding = match value.kind {
            _ if bits.is_some()
                || !is_supported(&value.ty)
                || *offset > 16 * parts.len() as u64 =>
            {
                return None;
            }
            ExprKind::Integer(number) => number as u128,
            ExprKind::Float(number) => number.bits(value.ty.as_float()?),
            _ => return None,
        };
        let (start, size) = (*offset as usize, value.ty.fixed_size()? as usize);
        bytes.resize(bytes.len().max(start + size), 0);
        bytes[start..start + size].copy_from_slice(&encoding.to_le_bytes()[..size]);
    }
    Some(bytes)
}
