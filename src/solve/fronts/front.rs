//! A front: one bit for each falling tuple of the heaps after some one, in table order.
//!
//! A row is whole lines of `W` words, and its bits past the last position are ones. The front whose
//! heaps are at most m is the start of the one whose heaps are at most m + 1.

use crate::shape::Staircase;

pub(super) type Line<const W: usize> = [u64; W];

/// Where things lie in a front. All fronts are laid out alike, from their first heap on.
pub(super) struct Geometry {
    /// For each heap but the first and the last, and each of its sizes: the lines of the tuples
    /// that begin with a smaller one.
    pub lines: Vec<Vec<usize>>,
    /// The same in rows.
    pub rows: Vec<Vec<usize>>,
    most: Vec<usize>,
}

impl Geometry {
    /// Sizes that overflow become `usize::MAX`.
    pub fn new(bites: &Staircase, line_bits: usize) -> Self {
        let most = Vec::from_iter(bites.most.iter().map(|&it| it as usize));
        let last = most.len() - 1;
        let sums = |row: &dyn Fn(usize) -> usize| {
            let mut before = vec![vec![0_usize]; last];
            for heap in (1..last).rev() {
                for size in 0..=most[heap] {
                    let next = size.min(most[heap + 1]);
                    let block = before.get(heap + 1).map_or(row(next), |it| it[next + 1]);
                    let sum = before[heap][size].saturating_add(block);
                    before[heap].push(sum);
                }
            }
            before
        };
        Self {
            lines: sums(&|top| top / line_bits + 1),
            rows: sums(&|_| 1),
            most,
        }
    }

    /// The lines of the front after `heap`, when that has this `size`.
    pub fn len(&self, heap: usize, size: usize) -> usize {
        self.lines[heap + 1][size.min(self.most[heap + 1]) + 1]
    }

    /// The rows of the board in which the first heap has this `size`.
    pub fn rows_in_layer(&self, size: usize) -> usize {
        self.rows[1][size.min(self.most[1]) + 1]
    }

    pub fn rows_in_board(&self) -> u64 {
        let rows = |size| self.rows_in_layer(size) as u64;
        let alike = rows(self.most[1]).saturating_mul((self.most[0] - self.most[1] + 1) as u64);
        (0..self.most[1]).map(rows).fold(alike, u64::saturating_add)
    }

    /// Makes the front after `heap` for a heap of `size` that has no bite.
    pub fn clear<const W: usize>(&self, front: &mut [Line<W>], heap: usize, size: usize) {
        front[0] = [!0; W];
        front[0][0] = !1;
        (0..size.min(self.most[heap + 1])).for_each(|size| self.grow(front, heap, size));
    }

    /// Adds the tuples that fit after `heap` once it is one larger than `size`. Each gets the bit
    /// of the tuple that a bite to `size` leaves of it.
    #[inline]
    pub fn grow<const W: usize>(&self, front: &mut [Line<W>], heap: usize, size: usize) {
        let (last, mut start) = (self.most.len() - 1, 0);
        for heap in heap + 1..last {
            if size >= self.most[heap] {
                return;
            }
            let block = start + self.lines[heap][size]..start + self.lines[heap][size + 1];
            start = block.end;
            front.copy_within(block, start);
        }
        if size < self.most[last] {
            let (row, new) = (front[start..].as_flattened_mut(), size + 1);
            if new.is_multiple_of(64 * W) {
                row[new / 64..][..W].fill(!0);
            }
            row[new / 64] ^= (!row[size / 64] >> (size % 64) & 1) << (new % 64);
        }
    }
}
