//! Turns rows of cells into columns.

use bytemuck::{cast_slice, cast_slice_mut};

use super::cell::TileCell;
use crate::simd::bytes::Bytes;
use crate::simd::lanes::{Lanes, Vectorised};

/// Gives `target[y][x]` the value of `source[x][y]`, for every x below `rows` and y below `columns`.
pub(super) struct Transpose<'a, C> {
    /// Each with the distance from one of its rows to the next.
    pub source: (&'a [C], usize),
    pub target: (&'a mut [C], usize),
    /// A multiple of 8.
    pub rows: usize,
    pub columns: usize,
}

impl<C: TileCell> Vectorised for Transpose<'_, C> {
    type Output = ();

    #[inline(always)]
    fn run<V: Lanes>(self) {
        let ((source, down), (target, across)) = (self.source, self.target);
        // So few rows are read together, since more would crowd one another out of the cache.
        let (side, run) = (16 / size_of::<C>(), V::Bytes::LANES / size_of::<C>());
        debug_assert!(self.rows.is_multiple_of(side));
        let whole = self.columns - self.columns % run;
        for x in (0..self.rows).step_by(side) {
            for y in (0..whole).step_by(run) {
                // A square in each sixteen bytes, which a few perfect shuffles turn.
                let mut squares = [V::Bytes::splat(0); 8];
                for (row, vector) in squares[..side].iter_mut().enumerate() {
                    *vector = V::Bytes::load(cast_slice(&source[(x + row) * down + y..][..run]));
                }
                V::Bytes::interleave(&mut squares[..side], size_of::<C>());
                let target = &mut target[y * across + x..][..(run - 1) * across + side];
                for (column, vector) in squares[..side].iter().enumerate() {
                    let mut bytes = [0; 64];
                    vector.store(&mut bytes);
                    for (square, cells) in bytes[..V::Bytes::LANES].chunks_exact(16).enumerate() {
                        let first = (square * side + column) * across;
                        cast_slice_mut(&mut target[first..first + side]).copy_from_slice(cells);
                    }
                }
            }
            for y in whole..self.columns {
                for x in x..x + side {
                    target[y * across + x] = source[x * down + y];
                }
            }
        }
    }
}
