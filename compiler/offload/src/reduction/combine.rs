//! Turns a `Combine` into a reduce list, a call of the runtime, and the fold into the originals.

use super::helpers::{Helpers, fold_into, footprint, make_list};
use crate::analysis::{Summaries, Traits};
use crate::plan::Notes;
use crate::program::Program;
use crate::runtime;
use crate::trace::Tracer;
use ompcc_abi::trace::Event;
use ompcc_ir::*;

pub fn expand_combine(
    program: &mut Program,
    summaries: &Summaries,
    builder: &mut Builder,
    among: Group,
    copies: &[PrivateCopy],
    notes: &mut Notes,
) {
    let follows_pointers = |copy: &PrivateCopy| {
        copy.length.is_none()
            || summaries
                .get(copy.combiner)
                .is_none_or(|it| it.traits.intersects(Traits::READS | Traits::WRITES))
    };
    let tracer = Tracer::new(program.options, copies, builder.span);
    tracer.note_start(builder, among);
    let mut helpers =
        Helpers::new(program, copies, copies.iter().any(follows_pointers), builder.span);
    let [shuffle, inter_warp] = [helpers.shuffle_and_reduce(), helpers.inter_warp_copy()];
    let (addresses, must_fold);
    if among == Group::Teams {
        let records = helpers.records();
        notes.scratch_bytes = notes.scratch_bytes.max(records.size);
        addresses = values_of_main_threads(builder, copies);
        let list = make_list(builder, &addresses);
        let buffer = runtime::value(
            builder,
            Type::Pointer,
            "__kmpc_reduction_buffer",
            &[records.own_buffer],
        );
        let arguments = [
            &[buffer, Operand::i32(records.count as i32), list, shuffle, inter_warp][..],
            &records.helpers,
        ]
        .concat();
        must_fold = runtime::test(builder, "__kmpc_nvptx_teams_reduce_nowait_v2", &arguments);
    } else {
        addresses = copies.iter().map(|copy| copy.address).collect();
        let list = make_list(builder, &addresses);
        must_fold = runtime::test(
            builder,
            "__kmpc_nvptx_parallel_reduce_nowait_v2",
            &[list, shuffle, inter_warp],
        );
    }
    builder.if_then(must_fold, |builder| {
        tracer.note_originals(builder, Event::BeforeFold);
        copies
            .iter()
            .zip(addresses)
            .for_each(|(copy, address)| fold_into(builder, copy, copy.original, address));
        tracer.note_originals(builder, Event::AfterFold);
        runtime::call(builder, "__kmpc_nvptx_end_reduce_nowait", &[]);
    });
}

/// A team's copy may be shared, but the runtime works in each thread's list, so each gets one of its own.
fn values_of_main_threads(builder: &mut Builder, copies: &[PrivateCopy]) -> Vec<Operand> {
    let mut addresses = vec![];
    for copy in copies {
        if builder.region().slots.iter().any(|slot| copy.address == slot.address.into()) {
            addresses.push(copy.address);
            continue;
        }
        let (size, align) = footprint(copy);
        let own = builder.slot(None, size, align);
        let is_main = runtime::test(builder, runtime::IS_MAIN_THREAD, &[]);
        builder.if_then(is_main, |builder| builder.copy(own, copy.address, size, align));
        addresses.push(own);
    }
    addresses
}
