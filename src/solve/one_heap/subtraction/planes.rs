//! Follows small amounts a value at a time, with a bit for each heap.

use super::grundy::BLOCK;
use crate::simd::bytes::Bytes;
use crate::simd::lanes::{Lanes, Vectorised};
use crate::solve::jumps::{Planes, behind, short_jumps};

/// The words of a block.
const WORDS: usize = BLOCK / 64;

/// Adds to `values` those of the next `count` heaps of a block, or of fewer if the values grow large.
/// Each of them must have an option, and `values` must hold all that the amounts reach.
pub(super) struct Block<'a> {
    pub planes: &'a mut Planes,
    /// The amounts below a block, and for each bank the values that the others offer each heap.
    pub amounts: &'a [usize],
    pub offers: &'a [[u8; BLOCK]],
    pub count: usize,
    pub values: &'a mut Vec<u32>,
}

impl Vectorised for Block<'_> {
    type Output = ();

    #[inline(always)]
    fn run<V: Lanes>(self) {
        let (planes, amounts) = (self.planes, self.amounts);
        // For each value, the heaps of the block before and of this one that have it.
        let mut holders = [[0_u64; 2 * WORDS]; Planes::MOST_VALUES];
        let earlier = (self.values.iter().rev()).take(amounts.last().map_or(0, |&it| it));
        for (place, &value) in (0..BLOCK).rev().zip(earlier) {
            if let Some(holders) = holders.get_mut(value as usize) {
                holders[place / 64] |= 1 << (place % 64);
            }
        }
        planes.jumps = short_jumps(amounts.iter().copied());
        let long = &amounts[planes.jumps.count_ones() as usize..];
        planes.begin();
        for word in 0..self.count.div_ceil(64) {
            let len = (self.count - 64 * word).min(64);
            let (found, left) = planes.solve::<V>(
                !0 >> (64 - len),
                Planes::MOST_VALUES,
                #[inline(always)]
                |value| {
                    let mut seen = 0;
                    if let Some(bank) = self.offers.get(value / 8) {
                        seen = V::Bytes::bits(&bank.as_chunks().0[word], 1 << (value % 8));
                    }
                    for &amount in if word == 0 { amounts } else { long } {
                        seen |= behind(&holders[value][..WORDS + word], amount as u64);
                    }
                    seen
                },
            );
            if left != 0 {
                return;
            }
            (holders.iter_mut().zip(planes.holders())).for_each(|(all, it)| all[WORDS + word] = it);
            (self.values).extend(found[..len].iter().map(|&it| u32::from(it) - 1));
        }
    }
}
