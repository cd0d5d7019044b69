//! The two widths in which values wait for the sink, and their way from lanes into rows.

use std::ops::Range;

use bytemuck::cast_slice;

use super::family::{Place, STEPS};
use super::layout::Layout;
use super::sweep::Cells;
use crate::simd::lanes::{LANES, Lanes, Vectorised};
use crate::simd::prefetch;
use crate::table::{self, Slab};

pub(super) trait Cell: table::Cell + Send + Sync {
    /// How many fill a vector.
    const RUN: usize = 4 * LANES / size_of::<Self>();

    fn slab(cells: &[Self]) -> Slab<'_>;
}

impl Cell for u16 {
    fn slab(cells: &[Self]) -> Slab<'_> {
        Slab::Grundy16(cells)
    }
}

impl Cell for u32 {
    fn slab(cells: &[Self]) -> Slab<'_> {
        Slab::Grundy32(cells)
    }
}

/// Consecutive whole rows of one plane.
pub(super) struct Rows<C> {
    pub plane: i64,
    pub rows: Range<i64>,
    pub width: usize,
    pub cells: Vec<C>,
}

impl<C: Cell> Rows<C> {
    pub fn new(layout: &Layout) -> Self {
        Self {
            plane: 0,
            rows: 0..0,
            width: layout.max[2] as usize + 1,
            cells: Vec::new(),
        }
    }

    /// Makes these the rows of a band, with any values.
    pub fn begin(&mut self, layout: &Layout, band: u64) {
        let top;
        (self.plane, top) = match layout.has_planes() {
            true => (band as i64, 0),
            false => (0, band as i64 * layout.height),
        };
        self.rows = top..(top + layout.height).min(layout.max[1] + 1);
        (self.cells).resize((self.rows.end - top) as usize * self.width, C::zeroed());
    }

    /// Some cells of row `x`.
    #[inline(always)]
    pub fn run(&self, x: i64, columns: Range<i64>) -> &[C] {
        let row = &self.cells[(x - self.rows.start) as usize * self.width..];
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
        let row = (x - self.rows.start) as usize * self.width;
        (row + from as usize..row + to as usize, (from - y) as usize)
    }
}

/// Two 16-bit values in each lane, in the order of memory.
#[inline(always)]
pub(super) fn pair<V: Lanes>(first: V, second: V) -> V {
    let (low, high) = if cfg!(target_endian = "little") {
        (first, second)
    } else {
        (second, first)
    };
    low.and(V::splat(0xffff)).or(high.shl(16))
}

/// Copies a solved tile into its rows.
pub(super) struct Unskew<'a, C> {
    pub cells: &'a Cells,
    pub place: Place,
    pub columns: Range<i64>,
    pub rows: &'a mut Rows<C>,
}

impl<C: Cell> Vectorised for Unskew<'_, C> {
    type Output = ();

    #[inline(always)]
    fn run<V: Lanes>(self) {
        for first in (0..STEPS).step_by(C::RUN) {
            let mut square = [V::splat(0); LANES];
            for (i, vector) in square.iter_mut().enumerate() {
                *vector = if C::RUN == LANES {
                    self.cells.values(first + i)
                } else {
                    pair(self.cells.values(2 * i), self.cells.values(2 * i + 1))
                };
            }
            V::transpose(&mut square);
            for (lane, vector) in square.iter().enumerate() {
                let (x, y) = self.place.start(lane);
                let (range, skipped) = self.rows.clip((x, y + first as i64), C::RUN, &self.columns);
                if let Some(ahead) = self.rows.cells.get(range.end + STEPS) {
                    prefetch(ahead);
                }
                let (lanes, target) = (vector.to_array(), &mut self.rows.cells[range]);
                // A copy of known length is one store.
                if target.len() == C::RUN {
                    target.copy_from_slice(cast_slice(&lanes));
                } else {
                    target.copy_from_slice(&cast_slice(&lanes)[skipped..][..target.len()]);
                }
            }
        }
    }
}
