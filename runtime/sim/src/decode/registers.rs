//! Gives each virtual register a row of the frame.
//!
//! PTX names a new register for every value, and a row takes 256 bytes or more. Most registers live
//! within one basic block, and sharing rows among those keeps a frame in the host's nearest cache.

use crate::program::{Row, Step};

pub struct Frame {
    pub virtual_registers: usize,
    /// The first registers, which calls reach by position.
    pub fixed_rows: usize,
    pub row_cells: usize,
}

#[derive(Clone, Copy)]
enum Life {
    Unused,
    /// Written and then read within one block, up to this step.
    Short {
        last: usize,
    },
    Long,
}

/// Rewrites the steps' rows, and returns the cells in a frame.
pub fn allocate(steps: &mut [Step], block_of: &[usize], frame: Frame) -> usize {
    let lives = lives(steps, block_of, &frame);
    let mut row_of: Vec<_> = Vec::from_fn(lives.len(), |it| (it < frame.fixed_rows).then_some(it));
    let (mut row_count, mut free, mut ended) = (frame.fixed_rows, Vec::new(), Vec::new());
    for (index, step) in steps.iter_mut().enumerate() {
        for row in step.sources.iter_mut().chain(&mut step.results).filter(|row| !row.is_constant) {
            let register = row.start as usize;
            let last = if let Life::Short { last } = lives[register] { Some(last) } else { None };
            let number = *row_of[register].get_or_insert_with(|| {
                last.and_then(|_| free.pop()).unwrap_or_else(|| {
                    row_count += 1;
                    row_count - 1
                })
            });
            ended.extend((last == Some(index)).then_some(number));
            row.start = (number * frame.row_cells) as u32;
        }
        ended.sort_unstable();
        ended.dedup();
        free.append(&mut ended);
    }
    row_count * frame.row_cells
}

fn lives(steps: &[Step], block_of: &[usize], frame: &Frame) -> Vec<Life> {
    let mut lives = vec![Life::Unused; frame.virtual_registers];
    lives[..frame.fixed_rows].fill(Life::Long);
    for (index, step) in steps.iter().enumerate() {
        let mut note = |rows: &[Row], is_write: bool| {
            for row in rows.iter().filter(|row| !row.is_constant) {
                let life = &mut lives[row.start as usize];
                *life = match *life {
                    Life::Unused if is_write => Life::Short { last: index },
                    Life::Short { last } if block_of[last] == block_of[index] => {
                        Life::Short { last: index }
                    }
                    Life::Unused | Life::Short { .. } | Life::Long => Life::Long,
                };
            }
        };
        note(&step.sources, false);
        note(&step.results, true);
    }
    lives
}
