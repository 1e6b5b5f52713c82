//! The program's own memory, which the runtime reads and writes on its behalf.

#![allow(unsafe_code)]

use std::ops::Range;

/// Bytes that the program has named in a clause or passed to a routine.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct HostBytes {
    start: usize,
    len: usize,
}

impl HostBytes {
    /// # Safety
    /// The bytes must be valid whenever the OpenMP specification has them copied.
    pub unsafe fn new(start: usize, len: usize) -> Self {
        HostBytes { start, len: len.min(usize::MAX - start) }
    }

    pub fn start(self) -> usize {
        self.start
    }

    pub fn len(self) -> usize {
        self.len
    }

    pub fn is_empty(self) -> bool {
        self.len == 0
    }

    pub fn range(self) -> Range<usize> {
        self.start..self.start + self.len
    }

    /// The part that lies in `range`, which may be empty.
    pub fn within(self, range: Range<usize>) -> Self {
        let start = self.start.max(range.start);
        HostBytes { start, len: self.range().end.min(range.end).saturating_sub(start) }
    }

    /// Both as one, if `later` starts within these bytes or just after them.
    pub fn joined(self, later: Self) -> Option<Self> {
        let len = self.range().end.max(later.range().end) - self.start;
        (self.start..=self.range().end).contains(&later.start).then_some(HostBytes { len, ..self })
    }

    pub fn bytes<'a>(self) -> &'a [u8] {
        match self.len {
            0 => &[],
            // SAFETY: promised to `new`.
            len => unsafe { std::slice::from_raw_parts(self.start as *const u8, len) },
        }
    }

    pub fn bytes_mut<'a>(self) -> &'a mut [u8] {
        match self.len {
            0 => &mut [],
            // SAFETY: promised to `new`.
            len => unsafe { std::slice::from_raw_parts_mut(self.start as *mut u8, len) },
        }
    }
}

pub fn contains(outer: &Range<usize>, inner: &Range<usize>) -> bool {
    outer.start <= inner.start && inner.end <= outer.end
}

pub fn overlap(a: &Range<usize>, b: &Range<usize>) -> bool {
    a.start < b.end && b.start < a.end
}
