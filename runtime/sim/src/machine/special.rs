//! The special registers (PTX ISA, chapter 10).

use std::sync::LazyLock;
use std::time::Instant;

use super::executor::Executor;
use super::lanes;
use crate::SHAPE;
use crate::decode::Entry;
use crate::program::{Row, Special};

/// Every clock counts nanoseconds from here.
static EPOCH: LazyLock<Instant> = LazyLock::new(Instant::now);

impl Executor<'_> {
    #[inline(never)]
    pub fn read_special(&mut self, special: Special, result: Row) {
        let (launch, first_thread) = (self.grid.launch, u64::from(self.warp.first_thread));
        let (first, step) = match special {
            Special::Thread(0) if launch.block[1..] == [1, 1] => (first_thread, 1),
            Special::Thread(axis) => {
                return self.write_each(result, |_, lane| {
                    coordinate(first_thread + lane as u64, launch.block, axis)
                });
            }
            Special::StackTop => {
                return self.write_each(result, |this, lane| this.warp.stack.tops[lane]);
            }
            Special::Argument(offset, ty) => {
                (ty.extend(self.grid.arguments.at(offset as usize).load(ty.bytes())), 0)
            }
            Special::Lane => (0, 1),
            Special::LocalWindow => {
                (self.local_window(0), self.local_window(1) - self.local_window(0))
            }
            Special::BlockSize(axis) => (launch.block[axis].into(), 0),
            Special::Block(axis) => (coordinate(self.block.index, launch.grid, axis), 0),
            Special::GridSize(axis) => (launch.grid[axis].into(), 0),
            Special::Warp => (first_thread / self.program.warp_size as u64, 0),
            Special::Multiprocessor => (self.block.index % u64::from(SHAPE.multiprocessors), 0),
            Special::ActiveMask => (self.lanes.mask, 0),
            Special::Clock => (self.clock(), 0),
            Special::DynamicSharedBytes => (launch.dynamic_shared_bytes.into(), 0),
            Special::SharedBytes => (self.block.shared_end - Entry::SHARED_START, 0),
            Special::SharedVariable(index) => {
                (self.grid.entry.shared_addresses.get(&index).copied().unwrap_or(0), 0)
            }
            Special::SharedWindow => (self.shared_window(), 0),
        };
        self.write_series(result, first, step);
    }

    /// Lane `n` gets `first + n * step`.
    fn write_series(&mut self, result: Row, first: u64, step: u64) {
        let row = self.warp.registers.row_mut(self.frame.start, result);
        if self.lanes.is_dense {
            let mut value = first.wrapping_add(step * self.lanes.first as u64);
            for cell in &mut row[self.lanes.span()] {
                *cell = value;
                value = value.wrapping_add(step);
            }
        } else {
            lanes::each(self.lanes.mask).for_each(|lane| row[lane] = first + step * lane as u64);
        }
    }

    fn write_each(&mut self, result: Row, value: impl Fn(&Self, usize) -> u64) {
        for lane in self.lanes.span() {
            self.workspace.values[lane] = value(self, lane);
        }
        self.write_values(result);
    }

    /// A thread that waits for the time is not deadlocked.
    fn clock(&mut self) -> u64 {
        self.progress();
        EPOCH.elapsed().as_nanos() as u64
    }
}

fn coordinate(index: u64, sizes: [u32; 3], axis: usize) -> u64 {
    if sizes[1] == 1 && sizes[2] == 1 {
        return if axis == 0 { index } else { 0 };
    }
    let below: u64 = sizes[..axis].iter().map(|&size| u64::from(size)).product();
    index / below % u64::from(sizes[axis])
}
