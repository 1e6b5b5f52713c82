//! The state of one warp: its paths, its registers and its threads' stacks.

use super::Grid;
use super::lanes::{self, Lanes, MAX_LANES};
use super::paths::{Frame, Paths};
use crate::check::WarpState;
use crate::memory::{Pointer, Storage};
use crate::program::{Program, Row};

const CACHE_LINE: usize = 64;

#[derive(Default)]
pub struct Warp {
    pub first_thread: u32,
    pub paths: Paths,
    pub registers: Registers,
    pub stack: Stack,
    /// Digests of what the latest strong reads found, and where.
    pub latest_reads: [u64; 8],
    /// Steps run since the warp last had no lane parked.
    pub parked_steps: u64,
    pub check: WarpState,
}

/// The frames of all running functions, one after another. A lane only touches its own cells, so
/// the frames of different paths may overlap.
#[derive(Default)]
pub struct Registers {
    cells: Vec<u64>,
    width: usize,
}

pub struct Stack {
    storage: Storage,
    /// From one lane's stack to the next.
    pub stride: usize,
    pub tops: [u64; MAX_LANES],
    /// Every lane's stack has been filled with junk up to here.
    prepared: usize,
}

impl Warp {
    pub fn start(&mut self, grid: &Grid, block: u64, first_thread: u32) {
        let (kernel, width) =
            (&grid.program.functions[grid.entry.function], grid.program.warp_size);
        let threads = width.min((grid.launch.threads() - first_thread) as usize);
        self.registers.reserve(kernel.frame_cells + CACHE_LINE / 8, grid.memory.junk);
        let start = self.registers.cells.as_ptr().align_offset(CACHE_LINE);
        let frame = Frame { start, end: start + kernel.frame_cells, depth: 0 };
        self.paths.start(kernel.steps.start, lanes::first_n(threads), frame);
        self.registers.width = width;
        self.stack.clear(width);
        if grid.check.is_some() {
            let number = (block as u32)
                .wrapping_mul(grid.warps_per_block)
                .wrapping_add(first_thread / width as u32);
            self.check.start(number, width, block, first_thread);
        }
        (self.first_thread, self.latest_reads, self.parked_steps) = (first_thread, [0; 8], 0);
    }
}

impl Registers {
    pub fn reserve(&mut self, cells: usize, junk: u64) {
        if self.cells.len() < cells {
            self.cells.resize(cells, junk);
        }
    }

    #[inline(always)]
    pub fn row<'a>(&'a self, program: &'a Program, frame: usize, row: Row) -> &'a [u64] {
        let (cells, start) =
            if row.is_constant { (&program.constants, 0) } else { (&self.cells, frame) };
        let start = start + row.start as usize;
        &cells[start..start + self.width]
    }

    #[inline(always)]
    pub fn row_mut(&mut self, frame: usize, row: Row) -> &mut [u64] {
        let start = frame + row.start as usize;
        &mut self.cells[start..start + self.width]
    }

    #[inline(always)]
    pub fn frame_mut(&mut self, frame: Frame) -> &mut [u64] {
        &mut self.cells[frame.start..]
    }

    /// The row at a fixed position in a frame, where a parameter or a result is.
    pub fn nth_row(&self, position: usize) -> Row {
        Row { start: (position * self.width) as u32, is_constant: false }
    }

    /// Copies between two frames, each given with a row in it.
    pub fn copy(&mut self, program: &Program, lanes: Lanes, to: (usize, Row), from: (usize, Row)) {
        if from.1.is_constant {
            return lanes
                .copy(self.row_mut(to.0, to.1), &program.constants[from.1.start as usize..]);
        }
        let rows =
            [to, from].map(|(frame, row)| frame + row.start as usize).map(|it| it..it + self.width);
        let [to, from] = self.cells.get_disjoint_mut(rows).expect("frames do not overlap");
        lanes.copy(to, from);
    }
}

impl Default for Stack {
    fn default() -> Self {
        Self { storage: Storage::default(), stride: 0, tops: [0; MAX_LANES], prepared: 0 }
    }
}

impl Stack {
    #[inline(always)]
    pub fn locate(&self, lane: usize, offset: u64, bytes: u64) -> Option<Pointer> {
        let is_inside = offset.checked_add(bytes)? <= self.tops[lane];
        is_inside.then(|| self.storage.at(lane * self.stride + offset as usize))
    }

    /// Whether `top` is one that a stack has had room for.
    pub fn has_reached(&self, top: u64) -> bool {
        top <= self.prepared as u64
    }

    /// Makes every lane's stack reach at least `top`.
    pub fn prepare(&mut self, top: usize, width: usize, junk: u64) {
        if top <= self.prepared {
            return;
        }
        let top = top.next_multiple_of(CACHE_LINE);
        if top > self.stride {
            self.grow(top, width);
        }
        for start in (0..width).map(|lane| lane * self.stride) {
            self.storage.fill(start + self.prepared..start + top, junk);
        }
        self.prepared = top;
    }

    fn grow(&mut self, top: usize, width: usize) {
        // An odd number of lines, so that the lanes' stacks fall in different sets of the cache.
        let stride = (2 * top) | CACHE_LINE;
        let mut storage = Storage::default();
        storage.reserve(stride * width);
        for lane in 0..width {
            storage.at(lane * stride).copy_from(self.storage.at(lane * self.stride), self.prepared);
        }
        (self.storage, self.stride) = (storage, stride);
    }

    fn clear(&mut self, width: usize) {
        if self.prepared > 0 {
            (self.tops, self.prepared) = ([0; MAX_LANES], 0);
        }
        if self.stride * width > self.storage.bytes() {
            self.stride = 0;
        }
    }
}
