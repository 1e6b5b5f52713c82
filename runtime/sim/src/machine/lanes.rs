//! Sets of lanes.

use std::ops::Range;

pub const MAX_LANES: usize = 64;

/// Bit `n` stands for lane `n`.
pub type Mask = u64;

/// A mask that is not empty, with the facts about it that loops need.
#[derive(Clone, Copy)]
pub struct Lanes {
    pub mask: Mask,
    pub first: usize,
    pub end: usize,
    /// No lane between the first and the last is missing.
    pub is_dense: bool,
}

impl Lanes {
    #[inline(always)]
    pub fn new(mask: Mask) -> Self {
        let (first, end) = (lowest(mask), mask.bit_width() as usize);
        let packed = mask >> first;
        Self { mask, first, end, is_dense: packed & packed.wrapping_add(1) == 0 }
    }

    #[inline(always)]
    pub fn span(self) -> Range<usize> {
        self.first..self.end
    }

    /// Calls `visit` with the two elements of each lane.
    #[inline(always)]
    pub fn zip<A, B: Copy>(self, left: &mut [A], right: &[B], mut visit: impl FnMut(&mut A, B)) {
        if self.is_dense {
            left[self.span()].iter_mut().zip(&right[self.span()]).for_each(|(a, &b)| visit(a, b));
        } else {
            each(self.mask).for_each(|lane| visit(&mut left[lane], right[lane]));
        }
    }

    #[inline(always)]
    pub fn copy(self, to: &mut [u64], from: &[u64]) {
        if self.first + 1 == self.end {
            to[self.first] = from[self.first];
        } else if self.is_dense {
            to[self.span()].copy_from_slice(&from[self.span()]);
        } else {
            each(self.mask).for_each(|lane| to[lane] = from[lane]);
        }
    }

    /// The step from each lane's value to the next, if no lane is missing and it is always the same.
    #[inline(always)]
    pub fn stride(self, row: &[u64]) -> Option<u64> {
        let values = &row[self.span()];
        let stride = values.get(1).map_or(0, |second| second.wrapping_sub(values[0]));
        let steps =
            values[1..].iter().zip(values).map(|(next, previous)| next.wrapping_sub(*previous));
        (self.is_dense && steps.fold(0, |differences, step| differences | step ^ stride) == 0)
            .then_some(stride)
    }

    /// The lanes whose predicate holds.
    #[inline(always)]
    pub fn select(self, predicates: &[u64]) -> Mask {
        let predicates = &predicates[self.span()];
        let (all, any) = predicates.iter().fold((1, 0), |(all, any), it| (all & it, any | it));
        match (all & 1, any & 1) {
            (1, _) => self.mask,
            (_, 0) => 0,
            _ => {
                predicates.iter().rfold(0, |mask, it| mask << 1 | it & 1) << self.first & self.mask
            }
        }
    }
}

#[inline(always)]
pub fn each(mut mask: Mask) -> impl Iterator<Item = usize> {
    std::iter::from_fn(move || {
        let lane = (mask != 0).then(|| lowest(mask))?;
        mask &= mask - 1;
        Some(lane)
    })
}

#[inline(always)]
pub fn lowest(mask: Mask) -> usize {
    mask.trailing_zeros() as usize % MAX_LANES
}

pub fn first_n(count: usize) -> Mask {
    !Mask::MAX.unbounded_shl(count as u32)
}

pub fn those(mask: Mask, holds: impl Fn(usize) -> bool) -> Mask {
    each(mask).fold(0, |chosen, lane| chosen | Mask::from(holds(lane)) << lane)
}

/// Splits lanes into the sets that share a key.
pub fn group_by(mut mask: Mask, key: impl Fn(usize) -> u64) -> impl Iterator<Item = (u64, Mask)> {
    std::iter::from_fn(move || {
        let value = (mask != 0).then(|| key(lowest(mask)))?;
        let group = those(mask, |lane| key(lane) == value);
        mask &= !group;
        Some((value, group))
    })
}
