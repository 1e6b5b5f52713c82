//! A loop nest to a `Loop` region that holds one iteration.

use crate::context::Lowering;
use crate::place::Place;
use crate::types::{memory_type, sign};
use ompcc_ir::{self as ir, BinaryOp, Comparison, Operand};
use ompcc_sema::openmp::{Dimension, Item, Loop, Private, Schedule, ScheduleKind};
use ompcc_source::Span;

impl Lowering<'_> {
    pub(super) fn shared_loop(&mut self, nest: &Loop, span: Span) {
        let header = ir::Loop {
            dimensions: nest.dimensions.iter().map(|it| self.dimension(it)).collect(),
            teams: nest.teams.as_ref().map(|it| self.schedule(it)),
            threads: nest.threads.as_ref().map(|it| self.schedule(it)),
            ordered: nest.is_ordered,
            simd: nest.is_simd,
        };
        let counters = nest.dimensions.iter().filter(|it| it.is_last).map(|it| &it.counter);
        let results =
            nest.privates.iter().filter(|it| it.is_last).map(|it| &it.item).chain(counters);
        let results: Vec<_> = results.map(|item| (item, self.place_of(item))).collect();
        self.start_serial_counter(nest, &header);

        // Each lane of a `simd` loop needs its own copies; a thread keeps its copies between iterations.
        let is_serial = nest.teams.is_none() && nest.threads.is_none();
        let is_per_iteration = |private: &&Private| is_serial && nest.is_simd && !private.is_first;
        nest.privates.iter().filter(|it| !is_per_iteration(it)).for_each(|it| self.privatise(it));
        if nest.threads.is_some() && nest.privates.iter().any(|it| it.is_first && it.is_last) {
            // Every thread has to read the original before one of them writes it.
            self.barrier();
        }
        self.construct(span, |lowering| {
            nest.privates.iter().filter(is_per_iteration).for_each(|it| lowering.privatise(it));
            for (Dimension { counter, .. }, dimension) in
                nest.dimensions.iter().zip(&header.dimensions)
            {
                let slot =
                    lowering.at(counter.span, |it| it.allocate(Some(counter.name), &counter.ty));
                lowering.builder.store(slot.address, dimension.counter.into());
                lowering.bind(counter.variable, slot.address);
            }
            lowering.iteration(&nest.body);
            lowering.copy_out(nest, &header, &results);
            ir::Construct::Loop(header)
        });
    }

    fn dimension(&mut self, dimension: &Dimension) -> ir::Dimension {
        let ty = memory_type(&dimension.counter.ty);
        ir::Dimension {
            start: self.scalar(&dimension.start),
            step: self.scalar(&dimension.step),
            trip_count: self.scalar(&dimension.trip_count),
            index: self.builder.function.new_value(ty),
            counter: self.builder.function.new_value(ty),
            range: (!dimension.may_wrap).then(|| sign(&dimension.counter.ty)),
            name: dimension.counter.name,
        }
    }

    fn schedule(&mut self, schedule: &Schedule) -> ir::Schedule {
        let kind = match schedule.kind {
            ScheduleKind::Any => ir::ScheduleKind::Any,
            ScheduleKind::Static => ir::ScheduleKind::Static,
            ScheduleKind::Dynamic => ir::ScheduleKind::Dynamic,
            ScheduleKind::Guided => ir::ScheduleKind::Guided,
            ScheduleKind::Runtime => ir::ScheduleKind::Runtime,
        };
        ir::Schedule { kind, chunk: schedule.chunk.as_ref().map(|chunk| self.scalar(chunk)) }
    }

    /// A loop of one thread leaves its counter at the start if it has no iteration, as in C.
    fn start_serial_counter(&mut self, nest: &Loop, header: &ir::Loop) {
        let outermost = &nest.dimensions[0];
        if outermost.is_last && nest.teams.is_none() && nest.threads.is_none() {
            let original = self.place_of(&outermost.counter);
            self.builder.store(original.address, header.dimensions[0].start);
        }
    }

    /// Ends the last iteration by giving each lastprivate variable's value to its original.
    fn copy_out(&mut self, nest: &Loop, header: &ir::Loop, results: &[(&Item, Place)]) {
        if results.is_empty() {
            return;
        }
        let mut is_last = Operand::bool(true);
        for dimension in &header.dimensions {
            let one = Operand::int(self.builder.type_of(dimension.trip_count), 1);
            let last = self.binary(BinaryOp::Subtract, dimension.trip_count, one);
            let is_at_end = self.test(Comparison::Equal, dimension.index.into(), last);
            is_last = self.binary(BinaryOp::And, is_at_end, is_last);
        }
        self.only_if(is_last, |lowering| {
            nest.epilogue.iter().for_each(|statement| lowering.statement(statement));
            for (Dimension { counter, .. }, dimension) in
                nest.dimensions.iter().zip(&header.dimensions).filter(|(it, _)| it.is_last)
            {
                let next = lowering.binary(BinaryOp::Add, dimension.counter.into(), dimension.step);
                let slot = lowering.place_of(counter);
                lowering.builder.store(slot.address, next);
            }
            for (item, original) in results {
                let copy = lowering.place_of(item);
                lowering.copy_object(original, &copy);
            }
        });
    }
}
