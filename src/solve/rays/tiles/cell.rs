//! The two widths in which values wait for the sink, and their way from lanes into rows.

use std::ops::Range;

use bytemuck::cast_slice;

use super::family::{Place, STEPS};
use super::sweep::Cells;
use super::tiling::Tiling;
use crate::machine::Part;
use crate::simd::lanes::{LANES, Lanes};
use crate::simd::prefetch;
use crate::table::{self, Slab};

pub(super) trait TileCell: table::Cell + Send + Sync {
    /// How many fill a vector.
    const RUN: usize = 4 * LANES / size_of::<Self>();

    fn slab(cells: &[Self]) -> Slab<'_>;
}

impl TileCell for u16 {
    fn slab(cells: &[Self]) -> Slab<'_> {
        Slab::Grundy16(cells)
    }
}

impl TileCell for u32 {
    fn slab(cells: &[Self]) -> Slab<'_> {
        Slab::Grundy32(cells)
    }
}

/// Consecutive whole rows of consecutive planes.
pub(super) struct BandRows<C> {
    pub planes: Range<i64>,
    /// The one that is being worked on.
    pub plane: i64,
    pub rows: Range<i64>,
    pub width: usize,
    pub cells: Part<C>,
}

impl<C: TileCell> BandRows<C> {
    pub fn new(tiling: &Tiling) -> Self {
        Self {
            planes: 0..0,
            plane: 0,
            rows: 0..0,
            width: tiling.max[2] as usize + 1,
            cells: Part::default(),
        }
    }

    /// Makes these the rows of a band, with any values.
    pub fn begin(&mut self, tiling: &Tiling, band: u64) {
        let (plane, top) = match tiling.has_planes() {
            true => (band as i64 * tiling.depth, 0),
            false => (0, band as i64 * tiling.height),
        };
        self.planes = plane..(plane + tiling.depth).min(tiling.max[0] + 1);
        self.rows = top..(top + tiling.height).min(tiling.max[1] + 1);
        self.plane = plane;
        let rows = (self.planes.end - plane) * (self.rows.end - top);
        let len = rows as usize * self.width;
        if len > self.cells.len() {
            self.cells = Part::stock(len, tiling.is_roomy);
        }
        // Only the last band is shorter.
        self.cells = self.cells.take(len);
    }

    /// Where row `x` begins.
    #[inline(always)]
    pub fn start(&self, x: i64) -> usize {
        let above = (self.plane - self.planes.start) * (self.rows.end - self.rows.start);
        (above + x - self.rows.start) as usize * self.width
    }

    /// Some cells of row `x`.
    #[inline(always)]
    pub fn run(&self, x: i64, columns: Range<i64>) -> &[C] {
        let row = &self.cells[self.start(x)..];
        &row[columns.start as usize..columns.end as usize]
    }

    /// Where `count` cells from (x, y) lie, as far as they are in `columns`, and how many come before.
    #[inline(always)]
    pub fn clip(
        &self,
        (x, y): (i64, i64),
        count: usize,
        columns: &Range<i64>,
    ) -> (Range<usize>, usize) {
        let (from, to) = (y.max(columns.start), (y + count as i64).min(columns.end));
        if x >= self.rows.end || from >= to {
            return (0..0, 0);
        }
        let row = self.start(x);
        (row + from as usize..row + to as usize, (from - y) as usize)
    }

    /// Takes in the `columns` of a solved tile.
    #[inline(always)]
    pub fn unskew<V: Lanes>(&mut self, cells: &Cells, place: Place, columns: &Range<i64>) {
        for first in (0..STEPS).step_by(C::RUN) {
            // Zeros would cost a call to clear the memory.
            let mut square = [cells.values(first); LANES];
            for (i, vector) in square.iter_mut().enumerate() {
                *vector = if C::RUN == LANES {
                    cells.values(first + i)
                } else {
                    cells.pairs(2 * i)
                };
            }
            V::transpose(&mut square);
            let (bottom, left) = place.start(0);
            let (left, width) = (left + first as i64, self.width);
            let right = left + (LANES - 1 + C::RUN) as i64;
            if bottom < self.rows.end && left >= columns.start && right <= columns.end {
                let corner = self.start(bottom) + left as usize;
                let rows = &mut *self.cells;
                for lane in 0..LANES {
                    let vector = square[V::raw_place(lane)];
                    let target = &mut rows[corner - lane * (width - 1)..][..C::RUN];
                    prefetch(target.as_ptr().wrapping_add(C::RUN + STEPS));
                    target.copy_from_slice(cast_slice(&vector.to_raw()));
                }
                continue;
            }
            for lane in 0..LANES {
                let vector = square[V::raw_place(lane)];
                let (x, y) = place.start(lane);
                let (range, skipped) = self.clip((x, y + first as i64), C::RUN, columns);
                let target = &mut self.cells[range];
                target.copy_from_slice(&cast_slice(&vector.to_raw())[skipped..][..target.len()]);
            }
        }
    }
}
