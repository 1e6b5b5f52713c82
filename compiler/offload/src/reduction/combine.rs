//! Turns a `Combine` into a reduce list, a call of the runtime, and the fold into the originals.

use super::helpers::{Helpers, Records, fold_into, footprint, make_list};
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
    let follows_pointers = copies.iter().any(|copy| follows_pointers(copy, summaries));
    let tracer = Tracer::new(program.options, copies, builder.span);
    tracer.note_start(builder, among);
    let mut helpers = Helpers::new(program, copies, follows_pointers, builder.span);
    let in_block = [helpers.shuffle_and_reduce(), helpers.inter_warp_copy()];
    let (addresses, must_fold) = if among == Group::Teams {
        let records = helpers.records();
        notes.scratch_bytes = notes.scratch_bytes.max(records.size);
        let addresses = values_of_main_threads(builder, copies);
        let must_fold = reduce_teams(builder, &addresses, in_block, &records);
        (addresses, must_fold)
    } else {
        let addresses: Vec<_> = copies.iter().map(|copy| copy.address).collect();
        let must_fold = reduce_threads(builder, &addresses, in_block);
        (addresses, must_fold)
    };
    builder.if_then(must_fold, |builder| {
        tracer.note_originals(builder, Event::BeforeFold);
        for (copy, address) in copies.iter().zip(addresses) {
            fold_into(builder, copy, copy.original, address);
        }
        tracer.note_originals(builder, Event::AfterFold);
        runtime::call(builder, "__kmpc_nvptx_end_reduce_nowait", &[]);
    });
}

fn follows_pointers(copy: &PrivateCopy, summaries: &Summaries) -> bool {
    let combiner = summaries.get(copy.combiner);
    copy.length.is_none()
        || combiner.is_none_or(|it| it.traits.intersects(Traits::READS | Traits::WRITES))
}

/// Gives whether this thread must fold the result into the originals.
fn reduce_threads(
    builder: &mut Builder,
    addresses: &[Operand],
    [shuffle, inter_warp]: [Operand; 2],
) -> Operand {
    let list = make_list(builder, addresses);
    runtime::test(builder, "__kmpc_nvptx_parallel_reduce_nowait_v2", &[list, shuffle, inter_warp])
}

/// Gives the same, for one thread of the whole grid.
fn reduce_teams(
    builder: &mut Builder,
    addresses: &[Operand],
    [shuffle, inter_warp]: [Operand; 2],
    records: &Records,
) -> Operand {
    let list = make_list(builder, addresses);
    let buffer =
        runtime::value(builder, Type::Pointer, "__kmpc_reduction_buffer", &[records.own_buffer]);
    let mut arguments = vec![buffer, Operand::i32(records.count as i32), list, shuffle, inter_warp];
    arguments.extend(records.helpers);
    runtime::test(builder, "__kmpc_nvptx_teams_reduce_nowait_v2", &arguments)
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
