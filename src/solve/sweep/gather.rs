//! Reads the rows of the table from a grid in another order, or of another size.

use rayon::prelude::*;

use super::form::Span;
use super::kind::ABSENT;
use super::layout::Layout;
use crate::game::Board;
use crate::shape::patches::First;
use crate::simd::prefetch;
use crate::table::Cell;

/// They are read in tiles, whose lines of the cache each serve several rows.
const TILE_ROWS: usize = 64;
const TILE_COLUMNS: usize = 32;
/// A thread takes about so many cells of shorter rows at a time.
const SHORT_CELLS: usize = 1 << 14;

/// The solved layers of a game of two heaps or more. A lone one is in table order.
pub(super) struct Gatherer<'a, C> {
    layout: &'a Layout,
    board: &'a Board,
    grid: &'a [C],
    /// What each heap adds to an address.
    strides: Vec<i64>,
}

impl<'a, C: Cell + Send + Sync> Gatherer<'a, C> {
    pub fn new(layout: &'a Layout, board: &'a Board, grid: &'a [C]) -> Self {
        let stride = |axis: usize| match layout.first {
            First::Total if axis > 0 => layout.strides[axis] + layout.strides[0],
            first => layout.strides[first.axis(axis, board.heaps())],
        };
        Self {
            layout,
            board,
            grid,
            strides: (0..board.heaps()).map(stride).collect(),
        }
    }

    /// How many cells of the table it has, from the first on, in so many `solved` layers.
    pub fn end(&self, solved: i64) -> u64 {
        let (first, others) = (self.board.max()[0] + 1, self.board.max()[1..].iter().sum());
        match self.layout.first {
            _ if solved == self.layout.sides[0] => self.board.cells(),
            First::Total => {
                (solved as u64).saturating_sub(others).min(first) * (self.board.cells() / first)
            }
            _ => 0,
        }
    }

    /// Fills `cells` with whole rows, from the `first` cell of the table on.
    pub fn read(&self, first: u64, cells: &mut [C]) {
        let len = self.board.row_len() as usize;
        let (rows, read): (_, fn(&Self, u64, &mut [C])) = match len < TILE_COLUMNS {
            true => (SHORT_CELLS / len, Self::read_short),
            false => (TILE_ROWS, Self::read_tiles),
        };
        let parts = cells.par_chunks_mut(rows * len).enumerate();
        parts.for_each(|(part, cells)| read(self, first + (part * rows * len) as u64, cells));
    }

    /// Shows `visit` so many `rows` from the `first` cell on, in runs along the last heap but one.
    /// It gives the position and the address where each run begins, and its rows.
    fn each_run(&self, first: u64, mut rows: usize, mut visit: impl FnMut(&[u64], i64, usize)) {
        let (mut position, axis) = (self.board.position(first), self.board.heaps() - 2);
        while rows > 0 {
            let terms = position.iter().zip(&self.strides);
            let count = rows.min((self.board.max()[axis] + 1 - position[axis]) as usize);
            visit(&position, terms.map(|(&x, it)| x as i64 * it).sum(), count);
            (rows, position[axis]) = (rows - count, position[axis] + count as u64 - 1);
            self.board.advance(&mut position[..=axis]);
        }
    }

    /// What the next row adds to an address, and the next column.
    fn steps(&self) -> [i64; 2] {
        *self.strides.last_chunk().expect("it has two heaps or more")
    }

    /// A short row is read sooner than it is cut down to the domain.
    fn read_short(&self, first: u64, mut cells: &mut [C]) {
        let (len, [down, across]) = (self.board.row_len() as usize, self.steps());
        self.each_run(first, cells.len() / len, |_, address, count| {
            let own = cells.split_off_mut(..count * len).unwrap_or_default();
            // Vectors interleave the two cases of a flag.
            if (len, down) == (2, 1) {
                let [a, b] =
                    [address, address + across].map(|it| &self.grid[it as usize..][..count]);
                let pairs = own.as_chunks_mut().0.iter_mut().zip(a.iter().zip(b));
                return pairs.for_each(|(pair, (&a, &b))| *pair = [a, b]);
            }
            for column in 0..len {
                let start = (address + column as i64 * across) as usize;
                let source = &self.grid[start..][..=(count - 1) * down as usize];
                for (row, &cell) in source.iter().step_by(down as usize).enumerate() {
                    own[row * len + column] = cell;
                }
            }
        });
    }

    fn read_tiles(&self, first: u64, cells: &mut [C]) {
        let (len, [down, across]) = (self.board.row_len() as usize, self.steps());
        // The address of each, and its columns that lie in the domain.
        let (mut rows, mut slots) = (Vec::with_capacity(TILE_ROWS), [0; _]);
        self.each_run(first, cells.len() / len, |position, address, count| {
            (slots.iter_mut().zip(position)).for_each(|(slot, &x)| *slot = x as i64);
            for row in 0..count as i64 {
                let all = Span::new(0, len as i64 - 1);
                rows.push((
                    address + row * down,
                    self.layout.table_row.within(all, &slots),
                ));
                slots[position.len() - 2] += 1;
            }
        });
        let (all, width) = (
            rows.iter().map(|it| it.1).fold(Span::NONE, Span::hull),
            TILE_COLUMNS as i64,
        );
        cells.fill(C::truncate(ABSENT));
        for corner in all.each().step_by(TILE_COLUMNS) {
            let tile =
                |number: i64| Span::new(corner + number * width, corner + (number + 1) * width - 1);
            for (first, own) in rows.iter().step_by(64 / size_of::<C>()).chain(rows.last()) {
                for column in tile(1).and(*own).each() {
                    prefetch(
                        (self.grid.as_ptr()).wrapping_offset((first + column * across) as isize),
                    );
                }
            }
            for (row, (first, own)) in cells.chunks_mut(len).zip(&rows) {
                let own = tile(0).and(*own);
                let cells = row.iter_mut().skip(own.first as usize).take(own.len());
                for (cell, column) in cells.zip(own.first..) {
                    *cell = self.grid[(first + column * across) as usize];
                }
            }
        }
    }
}
