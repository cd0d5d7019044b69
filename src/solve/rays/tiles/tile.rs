//! Solves one tile, sweeping only the words that its values can lie in.

use std::ops::Range;

use super::buffered::Buffered;
use super::carried::{Carried, DIAGONALS};
use super::cell::{BandRows, TileCell};
use super::family::{Place, STEPS, STRIP};
use super::ring::Held;
use super::sheet::SPAN;
use super::sweep::Cells;
use super::tiling::Tiling;
use crate::simd::lanes::{Lanes, Vectorised};

/// A tile to solve. Its values are left in `cells`.
pub(super) struct Tile<'a, 'b> {
    pub tiling: &'a Tiling,
    pub place: Place,
    /// The columns to solve.
    pub columns: Range<i64>,
    pub held: &'a mut [Held<'b>],
    pub cells: &'a mut Cells,
    pub buffered: &'a mut Buffered,
}

/// A tile and those after it, up to the step `end`, to solve and to copy into their rows.
///
/// They are one piece of work, since handing over a tile would wait for the stores of the one before.
pub(super) struct Strip<'a, 'b, C> {
    pub tile: Tile<'a, 'b>,
    pub end: i64,
    pub rows: &'a mut BandRows<C>,
}

impl<C: TileCell> Vectorised for Strip<'_, '_, C> {
    type Output = ();

    #[inline(always)]
    fn run<V: Lanes>(self) {
        let mut tile = self.tile;
        while tile.place.step < self.end {
            tile.solve::<V>();
            (self.rows).unskew::<V>(tile.cells, tile.place, &tile.columns);
            tile.place = tile.place.after(STEPS);
        }
    }
}

impl Tile<'_, '_> {
    #[inline(always)]
    fn solve<V: Lanes>(&mut self) {
        debug_assert!(self.place.top % STRIP == 0 && self.place.step % STEPS as i64 == 0);
        let (tiling, place) = (self.tiling, self.place);
        let is_queen = (tiling.carried, tiling.families.len()) == (3, 3)
            && tiling.families[2].is_ray(DIAGONALS);
        self.open_cells::<V>(is_queen && V::CHAINS > 1);
        let (cells, buffered) = (&mut *self.cells, &mut *self.buffered);
        let (carried, held) = self.held.split_at_mut(tiling.carried);
        let mut carried = Carried::new(carried, place);
        buffered.find(held, place);
        let mut span = carried.low().max(buffered.low(held));
        'solved: loop {
            let mut words = !(carried.barred(span) | buffered.barred(held, span));
            while words != 0 {
                let (has_several, mut take) = (
                    !cells.is_half_solved && words.count_ones() as usize >= V::CHAINS,
                    || {
                        let word = span * SPAN + words.trailing_zeros() as usize;
                        words &= words - 1;
                        (word, words)
                    },
                );
                let (word, later) = take();
                let terminal =
                    word == 0 && tiling.misere && buffered.buffer_terminal_cells(tiling, place);
                if !is_queen || terminal {
                    let next = (later != 0).then(|| span * SPAN + later.trailing_zeros() as usize);
                    buffered.fill::<V>(held, word);
                    carried.sweep::<V>(word, next, cells, buffered);
                    buffered.drain::<V>(held, word);
                    if terminal {
                        buffered.buffers.pop();
                    }
                } else if V::CHAINS == 3 && has_several {
                    carried.sweep_queen::<V, 3>([word, take().0, take().0], cells);
                } else if V::CHAINS == 2 && has_several {
                    carried.sweep_queen::<V, 2>([word, take().0], cells);
                } else {
                    carried.sweep_queen::<V, 1>([word], cells);
                }
                if cells.are_solved::<V>() {
                    break 'solved;
                }
            }
            span += 1;
        }
        buffered.record_jumps::<V>(held, cells);
    }

    /// Opens the cells to be solved, and closes the others so that sweeps pass them by.
    /// They may be `left_fresh` for a sweep of several words.
    #[inline(always)]
    fn open_cells<V: Lanes>(&mut self, left_fresh: bool) {
        self.cells.is_half_solved = false;
        let (bottom, y) = self.place.start(0);
        let (first, end) = (self.columns.start - y, self.columns.end - y);
        if first <= 0 && end >= STEPS as i64 + STRIP && bottom <= self.tiling.max[1] {
            self.cells.inside = V::splat(!0).stored();
            self.cells.are_fresh = left_fresh;
            if left_fresh {
                return;
            }
            // A plain fill becomes a call to clear the memory, which is slower for so little.
            for bits in &mut self.cells.bits {
                bits.0 = V::splat(0).settled().to_raw();
            }
            return;
        }
        let before = |step: i64| !u32::MAX.unbounded_shl(step.clamp(0, STEPS as i64) as u32);
        for (lane, inside) in (0..).zip(&mut self.cells.inside.0) {
            let steps = before(end - lane) & !before(first - lane);
            *inside = if bottom - lane > self.tiling.max[1] {
                0
            } else {
                steps
            };
        }
        for step in 0..STEPS {
            self.cells.bits[step].0 = V::splat(1).without(self.cells.inside(step)).to_raw();
        }
    }
}
