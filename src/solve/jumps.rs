//! Jumps along a row that has a bit for each cell.

use bytemuck::cast;

use crate::simd::bytes::Bytes;
use crate::simd::lanes::Lanes;

/// Solves a row a word after another, and each word a value at a time.
#[derive(Default)]
pub(super) struct Planes {
    settler: Settler,
    /// A bit for the length of each jump.
    pub jumps: u64,
    /// For each value that the last word `reached`: the cells that have it, and those of the next word that see it.
    last: [[u64; 2]; Self::MOST_VALUES],
    reached: usize,
}

impl Planes {
    /// With more values than this, a cell at a time is as quick.
    pub const MOST_VALUES: usize = 32;

    /// Makes the next word the first of a row.
    #[inline(always)]
    pub fn begin(&mut self) {
        self.reached = 0;
    }

    /// Gives each `open` cell of the next word the least of so many `values` that it has not `seen` and no jump leads to.
    /// The result has a byte for each cell, which is 0 or one more than its value, and the cells that see all those values.
    #[inline(always)]
    pub fn solve<V: Lanes>(
        &mut self,
        mut open: u64,
        values: usize,
        mut seen: impl FnMut(usize) -> u64,
    ) -> ([u8; 64], u64) {
        let (mut cells, mut value) = (V::splat(0), 0);
        loop {
            let passed = V::from_raw(&cast(V::Bytes::spread(open)));
            cells = cells.add(passed.and(V::splat(0x0101_0101)));
            if open == 0 || value == values.min(Self::MOST_VALUES) {
                self.reached = value;
                return (cast(cells.to_raw()), open);
            }
            let last = &mut self.last[value];
            let earlier = if value < self.reached { last[1] } else { 0 };
            *last = (self.settler).settle(self.jumps, open & !(seen(value) | earlier));
            (open, value) = (open & !last[0], value + 1);
        }
    }

    /// The cells of the last word that have each value, up to its greatest.
    #[inline(always)]
    pub fn holders(&self) -> impl ExactSizeIterator<Item = u64> {
        self.last[..self.reached].iter().map(|it| it[0])
    }
}

/// Settles short jumps within a word.
pub(super) struct Settler {
    /// The latest jumps, and how many words in a row have had them.
    jumps: u64,
    words: u32,
    /// Once those are enough: for each byte of free cells, all that see one of them take the value.
    seen: [u64; 256],
    /// Patterns mostly recur, so it remembers the jumps and the free cells, and what they gave.
    known: Vec<[u64; 4]>,
}

impl Settler {
    /// So many words take about as long as the table.
    const WORTH_A_TABLE: u32 = 8;
    const REMEMBERED: usize = 1 << 11;
    pub const BYTES: u64 = (size_of::<Self>() + Self::REMEMBERED * size_of::<[u64; 4]>()) as u64;

    /// Of the cells that are `free` to take a value, those that do, since no jump leads from them to another.
    /// Then the cells of the next word that see it. `jumps` has a bit for each length.
    #[inline(always)]
    pub fn settle(&mut self, jumps: u64, free: u64) -> [u64; 2] {
        if jumps == 1 << 1 {
            // Every other cell of each run takes it. A carry picks out the runs that begin at an even place.
            const EVEN: u64 = u64::MAX / 3;
            let from_even = free & !free.wrapping_add(free & !(free << 1) & EVEN);
            let taken = from_even & EVEN | free & !from_even & !EVEN;
            return [taken, taken >> 63];
        } else if jumps == 0 {
            return [free, 0];
        }
        const ODD: u64 = 0x9e37_79b9_7f4a_7c15;
        let place = (free ^ jumps).wrapping_mul(ODD) >> (64 - Self::REMEMBERED.ilog2());
        if self.known[place as usize][..2] != [jumps, free] {
            let [taken, later] = self.work_out(jumps, free);
            self.known[place as usize] = [jumps, free, taken, later];
            return [taken, later];
        }
        [self.known[place as usize][2], self.known[place as usize][3]]
    }

    #[inline(always)]
    fn work_out(&mut self, jumps: u64, mut free: u64) -> [u64; 2] {
        self.words = if jumps == self.jumps { self.words } else { 0 };
        self.jumps = jumps;
        if self.words < Self::WORTH_A_TABLE {
            // What a byte sees must fit a word.
            self.words += u32::from(jumps.leading_zeros() >= 7);
            if self.words == Self::WORTH_A_TABLE {
                self.tabulate();
            }
            let (mut taken, mut later) = (0, 0);
            while free != 0 {
                let first = free.trailing_zeros();
                (taken, later) = (taken | 1 << first, later | jumps >> 1 >> (63 - first));
                free &= !((jumps | 1) << first);
            }
            return [taken, later];
        }
        let (mut rest, mut later) = (free, 0);
        for first in (0..64).step_by(8) {
            let seen = self.seen[usize::from(rest as u8)];
            rest = (rest & !seen) >> 8;
            (free, later) = (free & !(seen << first), later | seen >> 1 >> (63 - first));
        }
        [free, later]
    }

    #[cold]
    fn tabulate(&mut self) {
        for free in 1..self.seen.len() {
            let seen = self.jumps << free.trailing_zeros();
            self.seen[free] = seen | self.seen[free & (free - 1) & !seen as usize];
        }
    }
}

impl Default for Settler {
    fn default() -> Self {
        Self {
            jumps: 0,
            words: 0,
            seen: [0; _],
            known: vec![[0; 4]; Self::REMEMBERED],
        }
    }
}

/// A bit for each of some rising `lengths` that is below a word's.
pub(super) fn short_jumps(lengths: impl Iterator<Item = usize>) -> u64 {
    (lengths.take_while(|&it| it < 64)).fold(0, |jumps, it| jumps | 1 << it)
}

/// The bits of `done` that lie `distance` before those of the word that follows it.
#[inline(always)]
pub(super) fn behind(done: &[u64], distance: u64) -> u64 {
    let word = |back: u64| {
        *done
            .get(done.len().wrapping_sub(back as usize))
            .unwrap_or(&0)
    };
    let (words, bits) = (distance / 64, distance % 64);
    word(words) << bits | word(words + 1) >> 1 >> (63 - bits)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_cell_takes_a_value_unless_a_jump_leads_to_one_that_did() {
        let (mut rng, mut settler) = (fastrand::Rng::with_seed(1), Settler::default());
        for round in 0..400 {
            let jumps = [
                0,
                2,
                2 << rng.u32(..63) | 2 << rng.u32(..4),
                2 << rng.u32(53..58),
            ][round % 4];
            // The later words have the table.
            for _ in 0..3 * Settler::WORTH_A_TABLE {
                let free = rng.u64(..) | rng.u64(..) | u64::MAX << rng.u32(..64);
                let (mut taken, mut seen) = (0, 0_u128);
                for cell in 0..64 {
                    if (u128::from(free) & !seen) >> cell & 1 == 1 {
                        (taken, seen) = (taken | 1 << cell, seen | u128::from(jumps) << cell);
                    }
                }
                // The second answer is the remembered one.
                for _ in 0..2 {
                    assert_eq!(settler.settle(jumps, free), [taken, (seen >> 64) as u64]);
                }
            }
        }
    }
}
