//! Gives each reduced variable its private copies: on the stack, on the heap, or none if atomics serve.

use super::{HEAP_DESCRIPTOR_SIZE, atomic, block_copy, finish, for_each_pair, helper};
use crate::analysis::{Summaries, Use};
use crate::plan::Notes;
use crate::program::Program;
use crate::report::Topic;
use crate::{codes, runtime};
use ompcc_ir::*;

/// A larger copy goes on the heap.
const LARGEST_STACK_COPY: u64 = 2048;

/// Also confines each team's work to the threads that have a team in the current round.
pub fn privatize(
    program: &mut Program,
    summaries: &mut Summaries,
    function: &mut Function,
    notes: &mut Notes,
) {
    let mut privatizer = Privatizer { program, summaries, notes, has_teams_reduction: false };
    function.rebuild(|builder, op| match op.kind {
        OpKind::Construct(construct, body) => privatizer.construct(builder, *construct, body),
        _ => builder.push(op),
    });
}

struct Privatizer<'a, 'p> {
    program: &'a mut Program<'p>,
    summaries: &'a mut Summaries,
    notes: &'a mut Notes,
    has_teams_reduction: bool,
}

impl Privatizer<'_, '_> {
    fn construct(&mut self, builder: &mut Builder, construct: Construct, mut body: Region) {
        match construct {
            Construct::Reduction { among: Group::Lanes, items } => {
                items.iter().for_each(|item| body.substitute(&[(item.private, item.original)]));
                builder.splice(body);
            }
            Construct::Reduction { among, items } => self.reduction(builder, among, items, body),
            Construct::Teams if !std::mem::take(&mut self.has_teams_reduction) => {
                let body =
                    builder.nested(|builder| if_in_team(builder, |builder| builder.splice(body)));
                builder.construct(Construct::Teams, body);
            }
            _ => builder.construct(construct, body),
        }
    }

    fn reduction(
        &mut self,
        builder: &mut Builder,
        among: Group,
        items: Vec<ReductionItem>,
        mut body: Region,
    ) {
        let (mut private, mut block_copies) = (vec![], vec![]);
        for item in items {
            let in_shared = among == Group::Teams
                && self.notes.fits_shared(
                    block_copy::capacity(&item),
                    self.program.options.arch.grid().shared_memory,
                );
            let scope = if in_shared && item.length.as_int().is_some() {
                Scope::Block
            } else {
                Scope::Device
            };
            if !atomic::convert_updates(builder, &mut body, &item, scope) {
                private.push(item);
            } else if in_shared {
                self.notes.shared_bytes += block_copy::capacity(&item);
                self.remark(&item, "each block updates one copy in shared memory with atomics, then adds it to the original");
                block_copies.push(item);
            } else {
                body.substitute(&[(item.private, item.original)]);
                self.remark_on_direct_updates(&item, among);
            }
        }
        self.has_teams_reduction |= among == Group::Teams;
        if block_copies.is_empty() {
            return self.with_private_copies(builder, among, &private, body);
        }
        let body =
            builder.nested(|builder| self.with_private_copies(builder, among, &private, body));
        builder.construct(Construct::Reduction { among: Group::Block, items: block_copies }, body);
    }

    fn with_private_copies(
        &mut self,
        builder: &mut Builder,
        among: Group,
        items: &[ReductionItem],
        mut body: Region,
    ) {
        let span = builder.span;
        let copies: Vec<_> = items.iter().map(|item| self.reserve(builder, among, item)).collect();
        let work = |builder: &mut Builder| {
            let privates: Vec<_> = items
                .iter()
                .zip(&copies)
                .map(|(item, copy)| (item.private, self.initialize(builder, item, copy)))
                .collect();
            body.substitute(&privates);
            builder.splice(body);
        };
        if among == Group::Teams {
            if_in_team(builder, work)
        } else {
            ({ work })(builder)
        }
        if !copies.is_empty() {
            builder.span = span;
            let empty = builder.nested(|_| {});
            builder.construct(Construct::Combine { among, copies }, empty);
        }
    }

    fn reserve(
        &mut self,
        builder: &mut Builder,
        among: Group,
        item: &ReductionItem,
    ) -> PrivateCopy {
        let length = item
            .length
            .as_int()
            .map(|it| it as u64)
            .filter(|it| it.saturating_mul(item.element_size) <= LARGEST_STACK_COPY);
        let address = match length {
            Some(length) => {
                builder.slot(Some(item.name), length * item.element_size, item.element_align)
            }
            None => builder.slot(None, HEAP_DESCRIPTOR_SIZE, 8),
        };
        self.remark_on_copies(item, among, length.is_some());
        let ReductionItem { name, original, element_size, element_align, combiner, .. } = *item;
        PrivateCopy {
            name,
            original,
            address,
            length,
            element_size,
            element_align,
            element_type: item.builtin.map(|it| it.ty),
            combiner,
        }
    }

    /// Returns the address of the copy's elements.
    fn initialize(
        &mut self,
        builder: &mut Builder,
        item: &ReductionItem,
        copy: &PrivateCopy,
    ) -> Operand {
        let reads_original = self
            .summaries
            .get(item.initializer)
            .is_none_or(|it| it.parameters.get(1) != Some(&Use::empty()));
        let original = if reads_original { item.original } else { Operand::NULL };
        if copy.length.is_some() {
            for_each_pair(
                builder,
                item.initializer,
                [copy.address, original],
                item.length,
                item.element_size,
            );
            return copy.address;
        }
        self.notes.reduces_on_heap = true;
        let allocator = heap_allocator(item, reads_original);
        let allocator = self.program.add_function(allocator);
        self.summaries.refresh(
            &self.program.module.functions[&allocator.as_symbol().expect("it is a function")],
        );
        builder.call(allocator, &[copy.address, original, item.length]);
        builder.load(Type::Pointer, copy.address)
    }

    fn remark(&mut self, item: &ReductionItem, method: &str) {
        let remark = codes::REDUCTION_METHOD.at(
            item.span,
            format!("'{}' is reduced with '{}': {method}", item.name, item.identifier),
        );
        self.notes.remarks.push(Topic::Reduction.done(remark));
    }

    fn remark_on_direct_updates(&mut self, item: &ReductionItem, among: Group) {
        self.remark(item, match among {
            Group::Teams => "it is too large for shared memory, so teams update the original with atomics",
            Group::Threads | Group::Lanes | Group::Block => "threads need no copies, since they only update elements, which they do with atomics",
        });
    }

    fn remark_on_copies(&mut self, item: &ReductionItem, among: Group, on_stack: bool) {
        if on_stack {
            return self.remark(item, match among {
                Group::Teams => "each block leaves a record, and the last to finish combines the records",
                Group::Threads | Group::Lanes | Group::Block => "each thread has a copy; lanes combine theirs by shuffles, and the warps of a team through shared memory",
            });
        }
        let message = format!(
            "'{}' has a copy on the heap for each {}, which is slow",
            item.name,
            if among == Group::Teams { "team" } else { "thread" }
        );
        let cause = "it is large or of variable length, and is used other than by updating an element with the clause's operator";
        let remark = codes::HEAP_COPIES
            .at(item.span, message)
            .note(cause)
            .help("use it only in updates such as 'a[i] += x'");
        self.notes.remarks.push(Topic::Reduction.missed(remark));
    }
}

fn if_in_team(builder: &mut Builder, work: impl FnOnce(&mut Builder)) {
    let has_team = runtime::test(builder, runtime::HAS_TEAM, &[]);
    builder.if_then(has_team, work);
}

/// `(descriptor, original, length)`: makes and starts one copy. Combining it into another frees it.
fn heap_allocator(item: &ReductionItem, reads_original: bool) -> Function {
    let mut builder = helper("_omp_reduction_allocate_func", item.span);
    let [descriptor, original] =
        ["descriptor", "original"].map(|name| builder.parameter(name, Type::Pointer));
    let length = builder.parameter("length", Type::I64);
    let size = builder.binary(BinaryOp::Multiply, length, Operand::size(item.element_size));
    let elements = runtime::value(&mut builder, Type::Pointer, "__kmpc_alloc_heap", &[size]);
    let original = if reads_original { original } else { Operand::NULL };
    for_each_pair(&mut builder, item.initializer, [elements, original], length, item.element_size);
    builder.store(descriptor, elements);
    let count = builder.offset_bytes(descriptor, 8);
    builder.store(count, length);
    finish(builder)
}
