//! Jumps within a row whose distances go on evenly, as in each row of Euclid's game.

use super::form::Span;
use super::grid::{OVERRUN, View};
use super::kind::Kind;
use super::series::Series;
use super::sets::Sets;
use super::vectors::bit_in;
use crate::simd::Level;
use crate::table::Cell;

/// Each column from `first` on has the option `distance` before it, and those of the column a `step` before.
#[derive(Clone, Copy)]
pub(super) struct Ray {
    pub first: i64,
    pub distance: i64,
    pub step: i64,
}

impl Ray {
    /// The ray that the last of `series` make, and how many they are.
    pub fn ending(series: &[Series], solved: Span) -> Option<(Self, usize)> {
        let (last, others) = series.split_last()?;
        let step = others.last().map_or(0, |it| it.first) - last.first;
        (step > 0 && last.columns.first + step > solved.last).then_some(())?;
        let is_term = |&(one, back): &(&Series, i64)| {
            let first = solved.first.max(last.columns.first - back * step);
            (one.first, one.columns.first, one.columns.last)
                == (last.first + back * step, first, solved.last)
        };
        let count = series.iter().rev().zip(0..).take_while(is_term).count();
        let span = step * (count as i64 - 1);
        let ray = Self {
            first: last.columns.first - span,
            distance: -last.first - span,
            step,
        };
        (count > 0).then_some((ray, count))
    }

    /// The most options that it gives one of `columns`.
    pub fn most(self, columns: Span) -> usize {
        ((columns.last - self.first + self.step) / self.step).max(0) as usize
    }

    /// Adds to its own `sets` the nearest options of some `columns`, whose row is held from `start` on.
    /// It fills them in from the first word of those and of `others`, and gives a bound on them. With `None` that was too little, and they are wrong.
    #[inline(always)]
    pub fn solve_low<K: Kind>(
        self,
        (columns, start): (Span, i64),
        (sets, others): (&mut Sets<'_, K>, &Sets<'_, K>),
        (view, level): (&mut View<'_, K::Cell>, Level),
    ) -> Option<u32> {
        let (place, len, mut all) = (start + columns.first, columns.len(), 0);
        let (options, own) = (
            view.read((place - self.distance) as usize, len + OVERRUN),
            sets.place(0, columns.first),
        );
        for (set, &cell) in sets.words[own..][..len].iter_mut().zip(options) {
            (*set, all) = (K::union(*set, bit_in::<K>(0, cell)), all | cell.into());
        }
        if all >= 64 {
            sets.insert_each(columns.first, options, len, level);
        }
        let words = (sets.words[own..].iter()).zip(&others.words[others.place(0, columns.first)..]);
        all = 0;
        for (cell, (&own, &other)) in view.write(place as usize, len).iter_mut().zip(words) {
            *cell = K::Cell::truncate(K::least_lacking(K::union(own, other)));
            all |= (*cell).into();
        }
        (all < 64).then_some(all)
    }
}
