//! The table of a game whose options all come from constant sets, as Delete Nim's do.
//!
//! Its moves raise a heap, so it is solved in order of the total, and the table's first row needs the
//! last layer. But a line's set never changes once the line has entered the board. So the sweep holds
//! only a few layers and ends with the last entry, and each row of the table then follows from the sets.
//! So does most of each layer, which lets threads share those too.

use std::convert::Infallible;
use std::ops::Range;

use rayon::prelude::*;

use super::form::{SLOTS, Slots, Span};
use super::grid::{OVERRUN, View};
use super::kind::{ABSENT, Kind};
use super::layout::Layout;
use super::mex::Mex;
use super::output::{GATHERED, Output};
use super::sets::Sets;
use super::sources::Kept;
use crate::error::Result;
use crate::game::Board;
use crate::solve::Outlet;
use crate::solve::pipeline::{self, FINISHED, Stage};
use crate::table::Cell;

/// A thread takes about so many cells at a time.
const SHARE: u64 = 1 << 17;
/// The sets of so many cells stay in the nearest cache.
const PIECE: usize = 1 << 11;

/// The lines of a sweep.
pub(super) struct Constants<'a, K: Kind> {
    pub layout: &'a Layout,
    pub lines: &'a [Kept<K>],
    /// A bound on the cells in their sets.
    pub top: u32,
}

impl<K: Kind> Constants<'_, K> {
    /// Adds the rest of the table to `output`, once the sweep has ended, unless it is told to pause.
    pub fn push(&self, board: &Board, output: &mut Output<K>, out: &mut Outlet<'_>) -> Result<()> {
        let (first, end) = (output.done, board.cells());
        let share = SHARE.next_multiple_of(board.row_len());
        let in_flight = match rayon::current_num_threads() as u64 {
            1 => 1,
            threads => (2 * GATHERED / share).clamp(2, 4 * threads),
        };
        let slab = |_| Slab {
            constants: self,
            board,
            first,
            share,
            own: 0..0,
            cells: Vec::new(),
            room: Room::default(),
        };
        let slabs = &mut Vec::from_iter((0..in_flight).map(slab));
        let emit = |slab: &mut Slab<'_, K>| {
            // Finding the sets counts as a third of the work.
            out.meter.count_from(end / 2 + slab.own.end, end / 2 + end);
            output.add(self.layout, &slab.cells, slab.own.clone().count(), out)?;
            Ok(out.flow())
        };
        pipeline::run(slabs, 0..(end - first).div_ceil(share), emit).map(drop)
    }

    /// Fills `cells` with whole rows, from the `first` cell of the table on.
    #[inline(always)]
    fn read(&self, board: &Board, first: u64, cells: &mut [K::Cell], room: &mut Room<K::Word>) {
        let column = board.heaps() - 1;
        let (mut position, mut slots) = (board.position(first), [0; SLOTS]);
        for row in cells.chunks_mut(board.row_len() as usize) {
            let others = &position[..column];
            (slots.iter_mut().zip(others)).for_each(|(slot, &x)| *slot = x as i64);
            let own = (self.layout.table_row).within(Span::new(0, row.len() as i64 - 1), &slots);
            if own.len() < row.len() {
                row.fill(K::Cell::truncate(ABSENT));
            }
            slots[0] = others.iter().sum::<u64>() as i64;
            self.solve((&slots, 1), own, row, room);
            board.advance(&mut position[..column]);
        }
    }

    /// Clears the places of some `layers`, and solves those of their cells that are [`settled`] by the layers before.
    /// It gives a bound on them.
    pub fn prepare(&self, layers: Range<i64>, view: &mut View<'_, K::Cell>) -> u32 {
        let (layout, mut first, mut top) = (self.layout, layers.start, self.top);
        let stride = layout.strides[0];
        while first < layers.end {
            let count = (layers.end - first).min(layout.held - first % layout.held);
            view.seek(first * stride);
            let cells = view.write(view.place(first * stride), (count * stride) as usize);
            let parts = cells.par_chunks_mut(stride as usize).enumerate();
            let tops = parts.map_init(Room::default, |room, (place, cells)| {
                let layer = first + place as i64;
                let clear = |address, len| {
                    cells[(address % stride) as usize..][..len].fill(K::Cell::truncate(ABSENT));
                    Ok::<_, Infallible>(())
                };
                if layer >= layout.held {
                    let Ok(()) = layout.each_stretch(layer - layout.held, &mut { clear });
                }
                self.solve_block((0, &mut [layer; _]), layers.start - 1, cells, room)
            });
            (top, first) = (tops.reduce(|| top, u32::max), first + count);
        }
        top
    }

    /// Solves what the layer `known` settles of the `cells` whose coordinates up to `axis` are in the `slots`.
    fn solve_block(
        &self,
        (axis, slots): (usize, &mut Slots),
        known: i64,
        cells: &mut [K::Cell],
        room: &mut Room<K::Word>,
    ) -> u32 {
        let (layout, span) = (self.layout, self.layout.span(axis + 1, slots));
        if !layout.span(axis, slots).holds(slots[axis]) {
            return ABSENT;
        } else if axis + 2 == layout.sides.len() {
            let columns = settled(layout, known, slots).and(span);
            return layout.level.run(
                #[inline(always)]
                || self.solve((slots, 0), columns, cells, room),
            );
        }
        span.each().fold(ABSENT, |top, x| {
            slots[axis + 1] = x;
            let cells = &mut cells[(x * layout.strides[axis + 1]) as usize..];
            top.max(self.solve_block((axis + 1, slots), known, cells, room))
        })
    }

    /// Fills in some `columns` of a `row`, and gives a bound on them. Column 0 is in the `slots`, and each lies so many layers after the last.
    #[inline(always)]
    fn solve(
        &self,
        (slots, rise): (&Slots, i64),
        columns: Span,
        row: &mut [K::Cell],
        Room { store, mex, cells }: &mut Room<K::Word>,
    ) -> u32 {
        let (layout, column, mut top) = (self.layout, self.layout.sides.len() - 1, ABSENT);
        for start in columns.each().step_by(PIECE) {
            let columns = Span::new(start, start + PIECE as i64 - 1).and(columns);
            for (cell, last) in cells.iter_mut().zip(start..) {
                cell[..column].copy_from_slice(&slots[..column]);
                (cell[0], cell[column]) = (slots[0] + rise * last, last);
            }
            let mut sets = Sets::<K>::whole(store, columns, layout.depth(self.top));
            Kept::recall(self.lines, layout, (columns, cells), &mut sets);
            let cells = &mut row[start as usize..][..columns.len()];
            top = top.max(mex.solve(layout, &mut sets, &[], None, cells));
        }
        top
    }
}

/// Some rows of the table, which need no others.
struct Slab<'a, K: Kind> {
    constants: &'a Constants<'a, K>,
    board: &'a Board,
    /// The cell that slab 0 begins with, how many each has, and those of this one.
    first: u64,
    share: u64,
    own: Range<u64>,
    cells: Vec<K::Cell>,
    room: Room<K::Word>,
}

impl<K: Kind> Stage for Slab<'_, K> {
    fn begin(&mut self, index: u64) {
        let first = self.first + index * self.share;
        self.own = first..self.board.cells().min(first + self.share);
    }

    fn needs(&self) -> i64 {
        i64::MIN
    }

    fn advance(&mut self) -> Result<i64> {
        let len = self.own.clone().count();
        self.cells.resize(len + OVERRUN, K::Cell::truncate(ABSENT));
        let (constants, cells) = (self.constants, &mut self.cells[..len]);
        constants.layout.level.run(
            #[inline(always)]
            || constants.read(self.board, self.own.start, cells, &mut self.room),
        );
        Ok(FINISHED)
    }
}

/// What a thread keeps from row to row.
struct Room<Word> {
    store: Vec<Word>,
    mex: Mex,
    cells: [Slots; 2],
}

impl<Word> Default for Room<Word> {
    fn default() -> Self {
        Self {
            store: Vec::new(),
            mex: Mex::default(),
            cells: [[0; _]; _],
        }
    }
}

/// The columns of the row in the `slots` whose lines all pass through the domain in the layer `known`, so that their sets are final.
pub(super) fn settled(layout: &Layout, known: i64, slots: &Slots) -> Span {
    let (back, column, mut there) = (slots[0] - known, layout.sides.len() - 1, *slots);
    let mut columns = Span::ALL;
    for line in layout.across.iter().flat_map(|it| &it.line) {
        for axis in 0..column {
            there[axis] = slots[axis] - back * line.steps[axis];
            if !layout.span(axis, &there).holds(there[axis]) {
                return Span::NONE;
            }
        }
        let (span, shift) = (layout.span(column, &there), back * line.steps[column]);
        columns = columns.and(Span::new(span.first + shift, span.last + shift));
    }
    columns
}
