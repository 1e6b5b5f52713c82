//! In a traced build, makes a reduction's helpers tell the simulator each value that they produce.

use crate::{Options, runtime};
use ompcc_abi::trace::{CALL, Event, HEADER_BYTES, MOST_VALUE_BYTES};
use ompcc_ir::*;
use ompcc_source::{Span, Symbol};
use rustc_hash::FxBuildHasher;
use std::hash::BuildHasher;

/// What the notes call the variable `name` in the reduction of the directive at `directive`.
pub fn traced_variable(directive: Span, name: Symbol) -> u32 {
    FxBuildHasher.hash_one((directive.file.as_str(), directive.start, name.as_str())) as u32
}

/// Adds nothing to an ordinary build.
#[derive(Clone, Copy)]
pub struct Tracer<'a> {
    copies: &'a [PrivateCopy],
    directive: Span,
}

impl<'a> Tracer<'a> {
    pub fn new(options: &Options, copies: &'a [PrivateCopy], directive: Span) -> Self {
        Tracer { copies: if options.trace { copies } else { &[] }, directive }
    }

    pub fn note_start(self, builder: &mut Builder, among: Group) {
        let event =
            if among == Group::Teams { Event::StartAmongTeams } else { Event::StartAmongThreads };
        let addresses: Vec<_> = self.copies.iter().map(|copy| copy.address).collect();
        self.note(builder, event, &[], &addresses);
    }

    pub fn note_originals(self, builder: &mut Builder, event: Event) {
        let addresses: Vec<_> = self.copies.iter().map(|copy| copy.original).collect();
        self.note(builder, event, &[], &addresses);
    }

    /// Notes the value at each variable's address. One on the heap may be gone by now, and is left out.
    pub fn note(
        self,
        builder: &mut Builder,
        event: Event,
        arguments: &[Operand],
        addresses: &[Operand],
    ) {
        for (copy, address) in self.copies.iter().zip(addresses) {
            let Some(length) = copy.length else { continue };
            let bytes = (length * copy.element_size).min(MOST_VALUE_BYTES);
            let size = HEADER_BYTES as u64 + bytes.next_multiple_of(8);
            let message = builder.slot(None, size, 8);
            for (word, index) in self.header(builder, copy, event, arguments).into_iter().zip(0..) {
                let place = builder.offset_bytes(message, 4 * index);
                builder.store(place, word);
            }
            let value = builder.offset_bytes(message, HEADER_BYTES as u64);
            builder.copy(value, *address, bytes, copy.element_align.min(8));
            runtime::call(builder, CALL, &[message, Operand::size(size)]);
        }
    }

    fn header(
        self,
        builder: &mut Builder,
        copy: &PrivateCopy,
        event: Event,
        arguments: &[Operand],
    ) -> [Operand; HEADER_BYTES / 4] {
        let variable = Operand::i32(traced_variable(self.directive, copy.name) as i32);
        let [first, second] = [0, 1].map(|index| {
            let argument = arguments.get(index).copied().unwrap_or(Operand::i32(0));
            builder.resize(argument, Sign::Unsigned, Type::I32)
        });
        let [block, thread] = [Intrinsic::BlockId, Intrinsic::ThreadId]
            .map(|query| builder.intrinsic(Type::I32, query, &[]));
        [variable, Operand::i32(event as i32), first, second, block, thread]
    }
}
