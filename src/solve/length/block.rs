//! Ranks a block of cells in a row, given the best of each one's options outside the block.
//!
//! Going cell by cell, each would wait for the one before. So the block is guessed, and then every
//! cell is checked against its options at once. If all agree they are right, by induction.

use bytemuck::{cast, cast_ref};

use super::Ranks;
use crate::simd::lanes::{LANES, Lanes};

/// The cells that share the work on amounts at least this large. Their maxima stay in registers.
pub(super) const BLOCK: usize = 2 * LANES;
type Block = [u32; BLOCK];

/// Raises `best` by the options that `amounts` give the block at `place` of the `row`.
#[inline(always)]
pub(super) fn raised<V: Lanes>(
    best: &Block,
    row: &[u32],
    place: usize,
    amounts: &[usize],
) -> Block {
    let [low, high] = cast_ref::<_, [[u32; LANES]; 2]>(best);
    let (mut low, mut high) = (V::from_raw(low), V::from_raw(high));
    for amount in amounts {
        let options = row[place - amount..][..BLOCK].as_chunks().0;
        (low, high) = (
            low.max(V::from_raw(&options[0])),
            high.max(V::from_raw(&options[1])),
        );
    }
    cast([low.to_raw(), high.to_raw()])
}

/// Ranks `cells` that have no short move along their row, but perhaps a `ray`, whose best it updates.
///
/// The guess is that no cell of the block is a better option than each has already.
#[inline(always)]
pub(super) fn alone(ranks: Ranks, best: &Block, ray: Option<&mut u32>, cells: &mut [u32]) {
    let mut none = 0;
    let (has_ray, ray) = (ray.is_some(), ray.unwrap_or(&mut none));
    if let Ok(cells) = <&mut Block>::try_from(&mut *cells) {
        let (before, mut least, mut most) = (*ray, u32::MAX, 0);
        for lane in 0..BLOCK {
            cells[lane] = ranks.after(best[lane].max(before));
            (least, most) = (least.min(best[lane]), most.max(cells[lane]));
        }
        if !has_ray || most <= before.max(least) {
            return *ray = before.max(most);
        }
    }
    for (cell, &best) in cells.iter_mut().zip(best) {
        *cell = ranks.after(best.max(*ray));
        *ray = if has_ray { (*cell).max(*ray) } else { 0 };
    }
}

/// Ranks cells that have short moves along their row.
///
/// The guess is that each rises over a period by as much as it did over the period before.
#[derive(Default)]
pub(super) struct Chain {
    /// At least a block, or 0 if none is known.
    period: usize,
    /// The blocks since a guess was last right.
    misses: usize,
}

impl Chain {
    /// Ranks the last `len` cells of `row`, which begins with a block of no options.
    #[inline(always)]
    pub fn solve<V: Lanes>(
        &mut self,
        ranks: Ranks,
        best: &Block,
        short: &[usize],
        row: &mut [u32],
        len: usize,
    ) {
        let (first, period) = (row.len() - len, self.period);
        if len == BLOCK && period > 0 && 2 * period <= first {
            let (before, block) = row.split_at_mut(first);
            let near = &before[first - period..][..BLOCK];
            let far = &before[first - 2 * period..][..BLOCK];
            let mut guesses = [0; BLOCK];
            for lane in 0..BLOCK {
                guesses[lane] = onward(far[lane], near[lane]);
            }
            block.copy_from_slice(&guesses);
            let best = raised::<V>(best, row, first, short);
            let faults = (best.iter().zip(&row[first..])).fold(0, |faults, (&best, guess)| {
                faults | ranks.after(best) ^ guess
            });
            if faults == 0 {
                return self.misses = 0;
            }
        }
        for (place, &best) in (first..row.len()).zip(best) {
            // The nearest option comes last, since the others need not wait for it.
            let best = (short.iter()).rfold(best, |best, amount| best.max(row[place - amount]));
            row[place] = ranks.after(best);
        }
        self.misses += 1;
        self.period = match self.misses.is_power_of_two() {
            // The search costs less than the blocks that it has waited for.
            true => find_period(row, 2 * BLOCK * self.misses).unwrap_or(0),
            false => 0,
        };
    }
}

#[inline(always)]
fn onward(far: u32, near: u32) -> u32 {
    near.wrapping_mul(2).wrapping_sub(far)
}

/// A period from a block up to `most` that would have given the last block of `row`.
fn find_period(row: &[u32], most: usize) -> Option<usize> {
    let first = row.len() - BLOCK;
    let fits = |&period: &usize| {
        (first..row.len()).all(|at| row[at] == onward(row[at - 2 * period], row[at - period]))
    };
    (BLOCK..=most.min(first / 2)).find(fits)
}
