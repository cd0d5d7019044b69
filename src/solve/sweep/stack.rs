//! Runs of options for much the same cells, which wait so that each set is read and written once for all of them.

use smallvec::SmallVec;

use super::form::Span;
use super::grid::{OVERRUN, View};
use super::kind::Kind;
use super::layout::Layout;
use super::sets::Sets;
use crate::simd::Level;

/// More runs at once would be more streams than the processor can follow.
pub(super) const HEIGHT: usize = 16;
/// Runs for different cells wait together if they share so many. Their ends are then taken one by one.
const LEAST_COMMON: usize = 96;

pub(super) struct Stack<'a, 'g, K: Kind> {
    view: &'a View<'g, K::Cell>,
    level: Level,
    /// From a row to the next, which mostly has the next of each run.
    stride: usize,
    /// The columns that all runs have, and whether any has more.
    columns: Span,
    is_ragged: bool,
    /// Where each run begins, and its own columns.
    runs: SmallVec<[(usize, Span); HEIGHT]>,
}

impl<'a, 'g, K: Kind> Stack<'a, 'g, K> {
    #[inline(always)]
    pub fn new(layout: &Layout, view: &'a View<'g, K::Cell>) -> Self {
        Self {
            view,
            level: layout.level,
            stride: layout.row_len() as usize,
            columns: Span::NONE,
            is_ragged: false,
            runs: SmallVec::new(),
        }
    }

    /// Gives `columns` the options that lie side by side in one row from each of `addresses` on, by the time that it is flushed.
    #[inline(always)]
    pub fn push(
        &mut self,
        columns: Span,
        addresses: impl IntoIterator<Item = i64>,
        sets: &mut Sets<'_, K>,
    ) {
        if columns != self.columns {
            let common = columns.and(self.columns);
            if !self.runs.is_empty() && common.len() >= LEAST_COMMON {
                (self.columns, self.is_ragged) = (common, true);
            } else {
                self.finish(sets);
                self.columns = columns;
            }
        }
        let line = 64 / size_of::<K::Cell>();
        for address in addresses {
            if self.runs.len() == HEIGHT {
                self.insert(sets);
                self.columns = columns;
            }
            let place = self.view.place(address);
            self.view.prefetch(place + self.stride);
            self.view.prefetch(place + self.stride + line);
            if columns.len() > line {
                self.view.prefetch(place + self.stride + 2 * line);
                self.view.prefetch(place + self.stride + 3 * line);
            }
            self.runs.push((place, columns));
        }
    }

    #[inline(always)]
    pub fn flush(&mut self, sets: &mut Sets<'_, K>) {
        if !self.runs.is_empty() {
            self.insert(sets);
        }
    }

    /// The same with no set-up for a lone run. That is quickest in a caller that has the level's vectors.
    #[inline(always)]
    pub fn finish(&mut self, sets: &mut Sets<'_, K>) {
        if K::DEEP || self.runs.len() != 1 {
            return self.flush(sets);
        }
        let (place, own) = self.runs[0];
        self.runs.clear();
        let cells = self.view.read(place, own.len() + OVERRUN);
        sets.insert_each(own.first, cells, own.len(), self.level);
    }

    #[inline(never)]
    fn insert(&mut self, sets: &mut Sets<'_, K>) {
        let (len, columns, level) = (self.runs.len(), self.columns, self.level);
        let mut runs = [&[][..]; HEIGHT];
        for (run, (place, own)) in runs.iter_mut().zip(&self.runs[..len]) {
            let place = place + (columns.first - own.first) as usize;
            *run = self.view.read(place, columns.len() + OVERRUN);
        }
        let ragged = &self.runs[..len * usize::from(std::mem::take(&mut self.is_ragged))];
        level.run(
            #[inline(always)]
            || {
                sets.insert_runs(columns, &runs[..len], level);
                for &(place, own) in ragged {
                    let cells = self.view.read(place, own.len() + OVERRUN);
                    for end in [
                        Span::new(own.first, columns.first - 1),
                        Span::new(columns.last + 1, own.last),
                    ] {
                        if !end.is_empty() {
                            let cells = &cells[(end.first - own.first) as usize..];
                            sets.insert_each(end.first, cells, end.len(), level);
                        }
                    }
                }
            },
        );
        self.runs.clear();
    }
}
