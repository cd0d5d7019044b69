//! Linear conditions on the position, as intervals and bits of a row.

use std::ops::Range;

use crate::shape::{Affine, Term};

/// The lowest `count` bits.
#[inline(always)]
pub(super) fn low_bits(count: u64) -> u64 {
    if count >= 64 { !0 } else { (1 << count) - 1 }
}

/// The bits of the columns in `columns`, where bit 0 is the column `first`.
#[inline(always)]
pub(super) fn bits_of(columns: &Range<i64>, first: i64) -> u64 {
    let below = |column: i64| low_bits(column.saturating_sub(first).max(0) as u64);
    below(columns.end) & !below(columns.start)
}

pub(super) fn unit(axis: usize, heaps: usize) -> Vec<i64> {
    (0..heaps).map(|heap| i64::from(heap == axis)).collect()
}

/// An intersection of half-spaces, which meets each row in an interval.
pub(super) struct Convex(Vec<Half>);

struct Half {
    terms: Vec<(usize, i128)>,
    constant: i128,
    /// What the next cell of a row adds.
    slope: i128,
}

impl Convex {
    /// Where all `faces` are at least 0, for rows that run `along` a vector.
    pub(super) fn new(faces: &[Affine], along: &[i64]) -> Self {
        let half = |face: &Affine| {
            let weights =
                (0..along.len()).map(|heap| (heap, i128::from(face.coefficient(Term::Heap(heap)))));
            let terms: Vec<_> = weights.filter(|&(_, weight)| weight != 0).collect();
            let slope = terms
                .iter()
                .map(|&(heap, weight)| weight * i128::from(along[heap]))
                .sum();
            Half {
                terms,
                constant: face.constant.into(),
                slope,
            }
        };
        Self(faces.iter().map(half).collect())
    }

    /// Which of the first `len` cells from `start` it holds.
    #[inline]
    pub(super) fn columns(&self, start: &[i64], len: i64) -> Range<i64> {
        let (mut first, mut end) = (0, i128::from(len));
        for Half {
            terms,
            constant,
            slope,
        } in &self.0
        {
            let value = terms.iter().fold(*constant, |sum, &(heap, weight)| {
                sum + weight * i128::from(start[heap])
            });
            let room = || {
                if slope.abs() == 1 {
                    value
                } else {
                    value.div_euclid(slope.abs())
                }
            };
            match slope {
                0 if value < 0 => return 0..0,
                0 => {}
                1.. => first = first.max(-room()),
                _ => end = end.min(room() + 1),
            }
        }
        if first < end {
            first as i64..end as i64
        } else {
            0..0
        }
    }
}
