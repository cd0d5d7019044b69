//! The table of a game whose options all come from constant sets, as Delete Nim's do.
//!
//! Its moves raise a heap, so it is solved in order of the total, and the table's first row needs the
//! last layer. But a line's set never changes once the line has entered the board. So the sweep holds
//! only a few layers and ends with the last entry, and each row of the table then follows from the sets.

use rayon::prelude::*;

use super::form::{SLOTS, Span};
use super::kind::{ABSENT, Kind};
use super::layout::Layout;
use super::mex::Mex;
use super::sets::Sets;
use super::sources::Kept;
use crate::game::Board;
use crate::table::Cell;

/// A thread takes about so many cells at a time.
const SHARE: usize = 1 << 16;
/// The sets of so many cells stay in the nearest cache.
const PIECE: usize = 1 << 11;

/// The lines of a finished sweep.
pub(super) struct Constants<'a, K: Kind> {
    pub layout: &'a Layout,
    pub board: &'a Board,
    pub lines: &'a [Kept<K>],
    /// A bound on the cells in their sets.
    pub top: u32,
}

impl<K: Kind> Constants<'_, K> {
    /// Fills `cells` with whole rows, from the `first` cell of the table on.
    pub fn read(&self, first: u64, cells: &mut [K::Cell]) {
        let share = SHARE.next_multiple_of(self.board.row_len() as usize);
        let parts = cells.par_chunks_mut(share).enumerate();
        parts.for_each(|(part, cells)| {
            self.layout.level.run(
                #[inline(always)]
                || self.read_share(first + (part * share) as u64, cells),
            )
        });
    }

    #[inline(always)]
    fn read_share(&self, first: u64, cells: &mut [K::Cell]) {
        let (layout, column) = (self.layout, self.board.heaps() - 1);
        let (mut position, mut slots) = (self.board.position(first), [[0; SLOTS]; 2]);
        let (mut store, mut mex) = (Vec::new(), Mex::default());
        for row in cells.chunks_mut(self.board.row_len() as usize) {
            let others = &position[..column];
            for slots in &mut slots {
                (slots.iter_mut().zip(others)).for_each(|(slot, &x)| *slot = x as i64);
            }
            let own = (layout.table_row).within(Span::new(0, row.len() as i64 - 1), &slots[0]);
            if own.len() < row.len() {
                row.fill(K::Cell::truncate(ABSENT));
            }
            for start in own.each().step_by(PIECE) {
                let columns = Span::new(start, start + PIECE as i64 - 1).and(own);
                for (slots, last) in slots.iter_mut().zip(start..) {
                    (slots[0], slots[column]) = (others.iter().sum::<u64>() as i64 + last, last);
                }
                let mut sets = Sets::<K>::whole(&mut store, columns, layout.depth(self.top));
                Kept::recall(self.lines, layout, (columns, &mut slots), &mut sets);
                let cells = &mut row[start as usize..][..columns.len()];
                mex.solve(layout, &mut sets, &[], None, cells);
            }
            self.board.advance(&mut position[..column]);
        }
    }
}
