//! Turns rows of cells into columns.

use bytemuck::{cast_slice, pod_read_unaligned};

use super::cell::{Cell, pair};
use crate::simd::lanes::{LANES, Lanes, Vectorised};

/// Gives `target[y][x]` the value of `source[x][y]`, for every x below `rows` and y below `columns`.
pub(super) struct Transpose<'a, C> {
    /// Each with the distance from one of its rows to the next.
    pub source: (&'a [C], usize),
    pub target: (&'a mut [C], usize),
    /// A multiple of 32.
    pub rows: usize,
    pub columns: usize,
}

impl<C: Cell> Transpose<'_, C> {
    #[inline(always)]
    fn load<V: Lanes>(&self, x: usize, y: usize) -> V {
        let (source, stride) = self.source;
        V::load(&pod_read_unaligned(cast_slice(
            &source[x * stride + y..][..C::RUN],
        )))
    }
}

impl<C: Cell> Vectorised for Transpose<'_, C> {
    type Output = ();

    #[inline(always)]
    fn run<V: Lanes>(self) {
        let (per_lane, whole) = (C::RUN / LANES, self.columns - self.columns % C::RUN);
        for x in (0..self.rows).step_by(C::RUN) {
            for y in (0..whole).step_by(C::RUN) {
                // Narrow cells go in two turns, the even columns and the odd, two rows to a lane.
                for turn in 0..per_lane {
                    let half = 16 * (turn as u32 ^ u32::from(cfg!(target_endian = "big")));
                    let mut square = [V::splat(0); LANES];
                    for (i, vector) in square.iter_mut().enumerate() {
                        *vector = self.load(x + per_lane * i, y);
                        if per_lane == 2 {
                            let below: V = self.load(x + 2 * i + 1, y);
                            *vector = pair(vector.shr(half), below.shr(half));
                        }
                    }
                    V::transpose(&mut square);
                    for (i, vector) in square.iter().enumerate() {
                        let start = (y + per_lane * i + turn) * self.target.1 + x;
                        let target = &mut self.target.0[start..][..C::RUN];
                        target.copy_from_slice(cast_slice(&vector.to_array()));
                    }
                }
            }
        }
        for y in whole..self.columns {
            for x in 0..self.rows {
                self.target.0[y * self.target.1 + x] = self.source.0[x * self.source.1 + y];
            }
        }
    }
}
