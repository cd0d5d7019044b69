//! Follows small amounts a value at a time, with a bit for each heap.

use bytemuck::cast;

use super::grundy::BLOCK;
use crate::simd::Level;
use crate::simd::bytes::Bytes;
use crate::simd::lanes::{Lanes, Vectorised};
use crate::solve::jumps::{Settler, behind};

/// The words of a block.
const WORDS: usize = BLOCK / 64;
/// With more values than this, a heap at a time is as quick.
const MOST_VALUES: usize = 32;

#[derive(Default)]
pub(super) struct Planes(Settler);

/// The amounts below a block, and for each bank the values that the other amounts offer each heap.
type Options<'a> = (&'a [usize], &'a [[u8; BLOCK]]);

impl Planes {
    /// Adds to `values` those of the next `count` heaps of a block, or of fewer if the values grow large.
    /// Each of them must have an option, and `values` must hold all that the amounts reach.
    pub fn solve(
        &mut self,
        options: Options<'_>,
        count: usize,
        values: &mut Vec<u32>,
        level: Level,
    ) {
        level.vectorise((&mut self.0, options, count, values));
    }
}

impl Vectorised for (&mut Settler, Options<'_>, usize, &mut Vec<u32>) {
    type Output = ();

    #[inline(always)]
    fn run<V: Lanes>(self) {
        let (settler, (amounts, offers), count, values) = self;
        // For each value, the heaps of the block before and of this one that have it.
        let mut planes = [[0_u64; 2 * WORDS]; MOST_VALUES];
        let earlier = values.iter().rev().take(amounts.last().map_or(0, |&it| it));
        for (place, &value) in (0..BLOCK).rev().zip(earlier) {
            if let Some(plane) = planes.get_mut(value as usize) {
                plane[place / 64] |= 1 << (place % 64);
            }
        }
        let (short, long) = amounts.split_at(amounts.partition_point(|&amount| amount < 64));
        let jumps = short.iter().fold(0, |jumps, amount| jumps | 1 << amount);
        let mut carried = [0; MOST_VALUES];
        for word in 0..count.div_ceil(64) {
            let (len, before) = ((count - 64 * word).min(64), std::mem::take(&mut carried));
            // A byte for each heap counts the values that it has passed.
            let (mut open, mut found) = (!0 >> (64 - len), V::splat(0));
            for (value, plane) in planes.iter_mut().enumerate() {
                let mut seen = before[value];
                if let Some(bank) = offers.get(value / 8) {
                    seen |= V::Bytes::bits(&bank.as_chunks().0[word], 1 << (value % 8));
                }
                for &amount in if word == 0 { amounts } else { long } {
                    seen |= behind(&plane[..WORDS + word], amount as u64);
                }
                [plane[WORDS + word], carried[value]] = settler.settle(jumps, open & !seen);
                open &= !plane[WORDS + word];
                if open == 0 {
                    break;
                }
                let passed = V::from_raw(&cast(V::Bytes::spread(open)));
                found = found.add(passed.and(V::splat(0x0101_0101)));
            }
            if open != 0 {
                return;
            }
            let found: [u8; 64] = cast(found.to_raw());
            values.extend(found[..len].iter().map(|&it| u32::from(it)));
        }
    }
}
