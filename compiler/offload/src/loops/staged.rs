//! Moves a stream's elements between memory and a slot, 16 bytes at a time.

use super::streams::Stream;
use ompcc_ir::*;

/// The bytes of one access.
pub const WIDE: u64 = 16;

/// One group's elements of a stream, in a slot.
pub struct Staged<'a> {
    pub stream: &'a Stream,
    memory: Operand,
    pub slot: Operand,
    size: u64,
    element: Element,
}

impl<'a> Staged<'a> {
    pub fn new(
        builder: &mut Builder,
        stream: &'a Stream,
        first_group: Operand,
        group: u64,
        groups_on: u64,
    ) -> Self {
        let size = group * stream.stride;
        let element = match stream.ty {
            Some(Type::F32) => Element::F32,
            Some(Type::F64) => Element::F64,
            Some(Type::I64 | Type::Pointer) => Element::I64,
            _ => Element::I32,
        };
        let staged = Staged {
            stream,
            memory: builder.offset_bytes(first_group, groups_on * size),
            slot: builder.slot(None, size, WIDE as u32),
            size,
            element,
        };
        for offset in staged.offsets().filter(|_| stream.is_loaded) {
            let address = builder.offset_bytes(staged.memory, offset);
            let span = builder.span;
            builder.span = stream.spans[0].unwrap_or(span);
            let wide = builder.load(Type::Wide(element), address);
            builder.span = span;
            for (place, index) in staged.places(builder, offset).into_iter().zip(0..) {
                let part = builder.value(element.ty(), OpKind::Extract(wide, index));
                builder.store(place, part);
            }
        }
        staged
    }

    fn offsets(&self) -> impl Iterator<Item = u64> + use<> {
        (0..self.size).step_by(WIDE as usize)
    }

    /// Where the slot keeps the parts of the wide value at `offset`.
    fn places(&self, builder: &mut Builder, offset: u64) -> Vec<Operand> {
        (offset..offset + WIDE)
            .step_by(self.element.ty().size() as usize)
            .map(|at| builder.offset_bytes(self.slot, at))
            .collect()
    }

    pub fn write_back(&self, builder: &mut Builder) {
        for offset in self.offsets().filter(|_| self.stream.is_stored) {
            let parts = self
                .places(builder, offset)
                .into_iter()
                .map(|place| builder.load(self.element.ty(), place))
                .collect();
            let wide = builder.value(Type::Wide(self.element), OpKind::Pack(parts));
            let address = builder.offset_bytes(self.memory, offset);
            let span = builder.span;
            builder.span = self.stream.spans[1].unwrap_or(span);
            builder.store(address, wide);
            builder.span = span;
        }
    }
}
