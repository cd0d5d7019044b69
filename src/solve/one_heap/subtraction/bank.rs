//! A byte for each heap, with a bit for each of eight values.

use std::ops::Range;

use super::grundy::BLOCK;
use crate::simd::Level;

/// A longer amount is gathered for so many heaps at once, since a block has little of it in cache.
const STRETCH: usize = 1 << 14;
/// So many of those go through a stretch together. Near ones mostly read the same bytes.
const TOGETHER: usize = 16;

pub(super) struct Bank {
    /// No lesser heap has one of its values.
    since: usize,
    /// A block of zeros, then a byte for each heap that is held.
    bytes: Vec<u8>,
    /// What the longer amounts offer to the heaps of a stretch.
    stretch: Range<usize>,
    distant: Vec<[u8; BLOCK]>,
}

impl Bank {
    /// Its size, if so many heaps are `held`.
    pub fn bytes(held: usize) -> usize {
        held + BLOCK + STRETCH
    }

    pub fn new(since: usize, held: usize) -> Self {
        Self {
            since,
            bytes: Vec::with_capacity(held + BLOCK),
            stretch: 0..0,
            distant: Vec::new(),
        }
    }

    pub fn grow(&mut self, held: usize) {
        self.bytes.resize(BLOCK + held, 0);
    }

    pub fn set(&mut self, place: usize, value: u32) {
        self.bytes[BLOCK + place] = 1 << value;
    }

    pub fn forget(&mut self, heaps: usize) {
        self.bytes.drain(BLOCK..BLOCK + heaps);
    }

    /// How many blocks [`Self::offers`] would read.
    pub fn work(&self, amounts: &[usize], heaps: &Range<usize>) -> usize {
        let (near, distant) = split(self.reaching(amounts, heaps.end));
        near.len() + usize::from(heaps.end > self.stretch.end) * distant.len() * (STRETCH / BLOCK)
    }

    /// For the next `heaps`, which are a block at most, the OR of the bytes that `amounts` lead to.
    /// The board ends with the `last`.
    pub fn offers(
        &mut self,
        amounts: &[usize],
        heaps: Range<usize>,
        last: usize,
        level: Level,
    ) -> [u8; BLOCK] {
        let ((near, distant), mut sum) = (split(amounts), [0; BLOCK]);
        level.run(
            #[inline(always)]
            || {
                if !distant.is_empty() {
                    if heaps.end > self.stretch.end {
                        self.stretch = heaps.start..(heaps.start + STRETCH).min(last + 1);
                        self.gather_distant(distant);
                    }
                    let known = &self.distant.as_flattened()[heaps.start - self.stretch.start..];
                    sum[..heaps.len()].copy_from_slice(&known[..heaps.len()]);
                }
                self.gather(sum, 0, self.reaching(near, heaps.end))
            },
        )
    }

    #[inline(always)]
    fn gather_distant(&mut self, amounts: &[usize]) {
        let mut sums = std::mem::take(&mut self.distant);
        sums.clear();
        sums.resize(self.stretch.len().div_ceil(BLOCK), [0; BLOCK]);
        for amounts in self.reaching(amounts, self.stretch.end).chunks(TOGETHER) {
            for (sum, ahead) in sums.iter_mut().zip((0..).step_by(BLOCK)) {
                let end = self.stretch.start + ahead + BLOCK;
                *sum = self.gather(*sum, ahead, self.reaching(amounts, end));
            }
        }
        self.distant = sums;
    }

    /// Those of `amounts` that can lead to one of its values from a heap below `end`.
    #[inline(always)]
    fn reaching<'a>(&self, amounts: &'a [usize], end: usize) -> &'a [usize] {
        match amounts.last() {
            Some(last) if self.since + last < end => amounts,
            _ => &amounts[..amounts.partition_point(|it| self.since + it < end)],
        }
    }

    /// Adds to `sum` the bytes that `amounts` lead to, from the block that lies so far `ahead` of the heaps that are held.
    #[inline(always)]
    fn gather(&self, mut sum: [u8; BLOCK], ahead: usize, amounts: &[usize]) -> [u8; BLOCK] {
        for amount in amounts {
            let bytes = &self.bytes[self.bytes.len() + ahead - amount..][..BLOCK];
            for (sum, byte) in sum.iter_mut().zip(bytes) {
                *sum |= byte;
            }
        }
        sum
    }
}

/// The amounts that are gathered for each block, and those for each stretch.
fn split(amounts: &[usize]) -> (&[usize], &[usize]) {
    amounts.split_at(amounts.partition_point(|&it| it < STRETCH))
}
