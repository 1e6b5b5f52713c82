//! Generates the seven functions through which the runtime moves and combines one reduce list.

use super::{HEAP_DESCRIPTOR_SIZE, finish, for_each_pair, helper};
use crate::program::Program;
use crate::runtime;
use crate::trace::Tracer;
use ompcc_abi::trace::Event;
use ompcc_ir::*;
use ompcc_source::Span;

const TRANSFER_STORAGE: &str = "__openmp_nvptx_data_transfer_temporary_storage";
const OWN_BUFFER: &str = "_openmp_teams_reductions_buffer";

/// The most that a warp hands over between two barriers, in bytes.
const TRANSFER_CELL: u64 = 256;
/// The widest alignment that any access needs.
const STORAGE_ALIGN: u32 = 16;

/// The `version` argument of `shuffle_and_reduce`.
const FULL_WARP: i32 = 0;
const LEADING_LANES: i32 = 1;
const SCATTERED_LANES: i32 = 2;

/// The size and alignment of what a list entry points to.
pub fn footprint(copy: &PrivateCopy) -> (u64, u32) {
    copy.length.map_or((HEAP_DESCRIPTOR_SIZE, 8), |length| {
        (length * copy.element_size, copy.element_align)
    })
}

pub fn make_list(builder: &mut Builder, addresses: &[Operand]) -> Operand {
    let list = builder.slot(Some("reduce_list".into()), 8 * addresses.len() as u64, 8);
    for (address, index) in addresses.iter().zip(0..) {
        let entry = builder.offset(list, Operand::size(index), 8);
        builder.store(entry, *address);
    }
    list
}

fn read_list(builder: &mut Builder, list: Operand, count: usize) -> Vec<Operand> {
    let read = |index| {
        let entry = builder.offset(list, Operand::size(index), 8);
        builder.load(Type::Pointer, entry)
    };
    (0..count as u64).map(read).collect()
}

/// Folds the copy at `from` into the elements at `into`, and frees it if it is on the heap.
pub fn fold_into(builder: &mut Builder, copy: &PrivateCopy, into: Operand, from: Operand) {
    if let Some(length) = copy.length {
        return for_each_pair(
            builder,
            copy.combiner,
            [into, from],
            Operand::size(length),
            copy.element_size,
        );
    }
    let (elements, count) = (builder.load(Type::Pointer, from), builder.offset_bytes(from, 8));
    let count = builder.load(Type::I64, count);
    for_each_pair(builder, copy.combiner, [into, elements], count, copy.element_size);
    runtime::call(builder, "free", &[elements]);
}

pub struct Helpers<'a, 'p> {
    program: &'a mut Program<'p>,
    copies: &'a [PrivateCopy],
    /// Whether combining touches memory beyond the two lists, so that no lane may do it in vain.
    follows_pointers: bool,
    reduce: Operand,
    tracer: Tracer<'a>,
    span: Span,
}

pub struct Records {
    pub count: u32,
    /// Of the buffer, in bytes.
    pub size: u64,
    pub own_buffer: Operand,
    /// In the order that the runtime takes them.
    pub helpers: [Operand; 4],
}

impl<'a, 'p> Helpers<'a, 'p> {
    pub fn new(
        program: &'a mut Program<'p>,
        copies: &'a [PrivateCopy],
        follows_pointers: bool,
        span: Span,
    ) -> Self {
        let tracer = Tracer::new(program.options, copies, span);
        let mut helpers =
            Helpers { program, copies, follows_pointers, reduce: Operand::NULL, tracer, span };
        helpers.reduce = helpers.define(
            "reduce",
            [("left", Type::Pointer), ("right", Type::Pointer)],
            |builder, lists| {
                let [left, right] = lists.map(|list| read_list(builder, list, copies.len()));
                for (index, copy) in copies.iter().enumerate() {
                    let into = if copy.length.is_some() {
                        left[index]
                    } else {
                        builder.load(Type::Pointer, left[index])
                    };
                    fold_into(builder, copy, into, right[index]);
                }
            },
        );
        helpers
    }

    fn define<const N: usize>(
        &mut self,
        name: &str,
        parameters: [(&str, Type); N],
        body: impl FnOnce(&mut Builder, [Operand; N]),
    ) -> Operand {
        let mut builder = helper(&format!("_omp_reduction_{name}_func"), self.span);
        let parameters = parameters.map(|(name, ty)| builder.parameter(name, ty));
        body(&mut builder, parameters);
        self.program.add_function(finish(builder))
    }

    pub fn shuffle_and_reduce(&mut self) -> Operand {
        let Helpers { copies, follows_pointers, reduce, tracer, .. } = *self;
        let parameters = [
            ("list", Type::Pointer),
            ("lane", Type::I32),
            ("offset", Type::I32),
            ("version", Type::I32),
        ];
        self.define("shuffle_and_reduce", parameters, |builder, [list, lane, offset, version]| {
            if follows_pointers {
                runtime::call(builder, "__kmpc_shuffle_sync", &[]);
            }
            let own = read_list(builder, list, copies.len());
            let remote: Vec<_> = copies
                .iter()
                .zip(&own)
                .map(|(copy, own)| shuffle(builder, copy, *own, offset))
                .collect();
            let remote_list = make_list(builder, &remote);
            let (combines, takes_over) =
                lane_roles(builder, [lane, offset, version], follows_pointers);
            builder.if_then(combines, |builder| builder.call(reduce, &[list, remote_list]));
            builder.if_then(takes_over, |builder| copy_all(builder, copies, &own, &remote));
            tracer.note(builder, Event::ShuffleAndReduce, &[offset, takes_over], &own);
        })
    }

    pub fn inter_warp_copy(&mut self) -> Operand {
        let (copies, tracer, grid) = (self.copies, self.tracer, self.program.options.arch.grid());
        let passes = transfer_passes(copies);
        let ends = passes.iter().flatten().map(|part| part.cell_offset + part.size);
        let align =
            copies.iter().map(|copy| footprint(copy).1.min(STORAGE_ALIGN)).max().unwrap_or(1);
        let cell = ends.max().unwrap_or(0).max(1).next_multiple_of(align.into());
        let storage = self.program.grow_storage(
            TRANSFER_STORAGE,
            Space::Shared,
            cell * u64::from(grid.max_block_size / grid.warp_size),
            Initializer::Zero,
            self.span,
        );
        self.define(
            "inter_warp_copy",
            [("list", Type::Pointer), ("warps", Type::I32)],
            |builder, [list, warps]| {
                let own = read_list(builder, list, copies.len());
                let [sender, receiver] =
                    transfer_ends(builder, warps, grid.warp_size, storage, cell);
                for (number, parts) in passes.iter().enumerate() {
                    if number > 0 {
                        runtime::call(builder, "__kmpc_reduction_barrier", &[]);
                    }
                    builder.if_then(sender.0, |builder| {
                        parts.iter().for_each(|part| part.copy(builder, &own, sender.1, true))
                    });
                    runtime::call(builder, "__kmpc_reduction_barrier", &[]);
                    builder.if_then(receiver.0, |builder| {
                        parts.iter().for_each(|part| part.copy(builder, &own, receiver.1, false))
                    });
                }
                tracer.note(builder, Event::InterWarpCopy, &[warps], &own);
            },
        )
    }

    pub fn records(&mut self) -> Records {
        let Helpers { copies, reduce, tracer, .. } = *self;
        let count = self.program.options.reduction_records;
        let (fields, offsets, size) = lay_out_records(copies, count);
        let own_buffer =
            self.program.grow_storage(OWN_BUFFER, Space::Global, size, fields, self.span);
        let kinds = [
            ("list_to_global_copy", true, false, Event::ListToGlobalCopy),
            ("list_to_global_reduce", true, true, Event::ListToGlobalReduce),
            ("global_to_list_copy", false, false, Event::GlobalToListCopy),
            ("global_to_list_reduce", false, true, Event::GlobalToListReduce),
        ];
        let helpers = kinds.map(|(name, to_global, reduces, event)| {
            self.define(
                name,
                [("buffer", Type::Pointer), ("index", Type::I32), ("list", Type::Pointer)],
                |builder, [buffer, index, list]| {
                    let record = record_addresses(builder, copies, buffer, &offsets, index);
                    let own = read_list(builder, list, copies.len());
                    let (to, from) = if to_global { (&record, &own) } else { (&own, &record) };
                    if reduces {
                        let record = make_list(builder, &record);
                        let lists = if to_global { [record, list] } else { [list, record] };
                        builder.call(reduce, &lists);
                    } else {
                        copy_all(builder, copies, to, from);
                    }
                    tracer.note(builder, event, &[index], to);
                },
            )
        });
        Records { count, size, own_buffer, helpers }
    }
}

/// The buffer holds a counter, then one array of `count` records for each variable.
/// Gives its form, the arrays' offsets and its size.
fn lay_out_records(copies: &[PrivateCopy], count: u32) -> (Initializer, Vec<u64>, u64) {
    let (mut fields, mut offsets, mut size) = (vec![Field::Scalar(Operand::i32(0))], vec![], 4u64);
    for copy in copies {
        let (bytes, align) = footprint(copy);
        let element = copy.element_type.filter(|_| copy.length.is_some());
        let ty = element.unwrap_or(piece_type(align, STORAGE_ALIGN));
        fields.push(Field::Zeros(ty, u64::from(count) * bytes / ty.size()));
        offsets.push(size.next_multiple_of(ty.size()));
        size = size.next_multiple_of(ty.size()) + u64::from(count) * bytes;
    }
    (Initializer::Fields(fields), offsets, size)
}

fn record_addresses(
    builder: &mut Builder,
    copies: &[PrivateCopy],
    buffer: Operand,
    offsets: &[u64],
    index: Operand,
) -> Vec<Operand> {
    let index = builder.cast(Cast::ZeroExtend, index, Type::I64);
    let address = |(copy, offset): (_, &u64)| {
        let array = builder.offset_bytes(buffer, *offset);
        builder.offset(array, index, footprint(copy).0)
    };
    copies.iter().zip(offsets).map(address).collect()
}

fn copy_all(builder: &mut Builder, copies: &[PrivateCopy], to: &[Operand], from: &[Operand]) {
    for (index, (size, align)) in copies.iter().map(footprint).enumerate() {
        builder.copy(to[index], from[index], size, align.min(STORAGE_ALIGN));
    }
}

fn piece_type(align: u32, widest: u32) -> Type {
    Type::integer_of_size(align.min(widest).into()).expect("an alignment is a power of two")
}

/// Returns a slot that holds what the lane `offset` places on has at `own`.
fn shuffle(builder: &mut Builder, copy: &PrivateCopy, own: Operand, offset: Operand) -> Operand {
    const MOST_UNROLLED: u64 = 32;
    let (size, align) = footprint(copy);
    let (remote, ty) = (builder.slot(Some("remote".into()), size, align), piece_type(align, 8));
    let (word, function) = if ty == Type::I64 {
        (Type::I64, "__kmpc_shuffle_int64")
    } else {
        (Type::I32, "__kmpc_shuffle_int32")
    };
    let move_piece = |builder: &mut Builder, index| {
        let [from, to] = [own, remote].map(|base| builder.offset(base, index, ty.size()));
        let piece = builder.load(ty, from);
        let piece = builder.resize(piece, Sign::Unsigned, word);
        let piece = runtime::value(builder, word, function, &[piece, offset]);
        let piece = builder.resize(piece, Sign::Unsigned, ty);
        builder.store(to, piece);
    };
    match size / ty.size() {
        pieces @ ..=MOST_UNROLLED => {
            (0..pieces).for_each(|index| move_piece(builder, Operand::size(index)))
        }
        pieces => builder.counted_loop(Operand::size(pieces), move_piece),
    }
    remote
}

/// Whether this lane combines the remote list into its own, and whether it takes it in place of its own.
fn lane_roles(
    builder: &mut Builder,
    [lane, offset, version]: [Operand; 3],
    only_where_needed: bool,
) -> (Operand, Operand) {
    let [full, leading, scattered] = [FULL_WARP, LEADING_LANES, SCATTERED_LANES]
        .map(|it| builder.compare(Comparison::Equal, version, Operand::i32(it)));
    let is_low = builder.compare(Comparison::LessUnsigned, lane, offset);
    let is_high = builder.compare(Comparison::LessOrEqualUnsigned, offset, lane);
    let parity = builder.binary(BinaryOp::And, lane, Operand::i32(1));
    let is_even = builder.compare(Comparison::Equal, parity, Operand::i32(0));
    let has_partner = builder.is_set(offset);
    let pairs_up = builder.binary(BinaryOp::And, is_even, has_partner);
    let of_part = builder.select(scattered, pairs_up, is_low);
    let combines = if only_where_needed {
        of_part
    } else {
        builder.select(full, Operand::bool(true), of_part)
    };
    (combines, builder.binary(BinaryOp::And, leading, is_high))
}

/// Whether this thread sends, and to which cell; whether it receives, and from which.
fn transfer_ends(
    builder: &mut Builder,
    warps: Operand,
    warp_size: u32,
    storage: Operand,
    cell: u64,
) -> [(Operand, Operand); 2] {
    let thread = builder.intrinsic(Type::I32, Intrinsic::ThreadId, &[]);
    let [warp, lane] = [BinaryOp::DivideUnsigned, BinaryOp::RemainderUnsigned]
        .map(|op| builder.binary(op, thread, Operand::i32(warp_size as i32)));
    let [sender, receiver] = [warp, thread].map(|index| {
        let position = builder.cast(Cast::ZeroExtend, index, Type::I64);
        (
            builder.compare(Comparison::LessUnsigned, index, warps),
            builder.offset(storage, position, cell),
        )
    });
    let is_first_lane = builder.compare(Comparison::Equal, lane, Operand::i32(0));
    [(builder.binary(BinaryOp::And, is_first_lane, sender.0), sender.1), receiver]
}

/// Some bytes of one list entry, and their place in a warp's cell.
struct Part {
    entry: usize,
    entry_offset: u64,
    cell_offset: u64,
    size: u64,
    align: u32,
}

impl Part {
    fn copy(&self, builder: &mut Builder, entries: &[Operand], cell: Operand, into_cell: bool) {
        let own = builder.offset_bytes(entries[self.entry], self.entry_offset);
        let shared = builder.offset_bytes(cell, self.cell_offset);
        let (to, from) = if into_cell { (shared, own) } else { (own, shared) };
        builder.copy(to, from, self.size, self.align);
    }
}

/// Packs the list into as few cells as it takes; one, unless it holds a large array.
fn transfer_passes(copies: &[PrivateCopy]) -> Vec<Vec<Part>> {
    let (mut passes, mut current, mut used) = (vec![], vec![], 0u64);
    for (entry, (total, align)) in copies.iter().map(footprint).enumerate() {
        let (align, mut entry_offset) = (align.min(STORAGE_ALIGN), 0);
        while entry_offset < total {
            let size = (total - entry_offset).min(TRANSFER_CELL);
            used = used.next_multiple_of(align.into());
            if used + size > TRANSFER_CELL {
                passes.push(std::mem::take(&mut current));
                used = 0;
            }
            current.push(Part { entry, entry_offset, cell_offset: used, size, align });
            (used, entry_offset) = (used + size, entry_offset + size);
        }
    }
    passes.push(current);
    passes
}
