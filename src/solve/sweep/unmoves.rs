//! Un-moves: each P-position marks the later cells that can move to it, so they list no options.
//!
//! That pays while P-positions are few, which only solving tells. So it has a budget, and once that
//! is spent the options are listed after all. The marks so far stay true, and spare their cells that.
//! Threads share a board only if no option lies ahead of its position in the layer, so no mark lands where another thread has begun.

use std::sync::atomic::AtomicBool;
use std::sync::atomic::Ordering::Relaxed;

use bytemuck::cast_slice;

use super::form::Span;
use super::grid::View;
use super::kind::ZERO;
use super::layout::Layout;
use super::sample::spared_turns;
use super::scanner::Scanner;
use super::vectors::low_bits;
use crate::math::ones;
use crate::table::Cell;

/// The most turns that un-moves may take for each solved cell. Listing a cell's options costs about as much to start.
const TURNS_PER_CELL: u64 = 16;
/// One of their turns costs as much as so many of listing.
const TURN_COST: u64 = 4;
/// The most turns that they may borrow for each cell of the board.
const LARGEST_LOAN: u64 = 32;

/// What the threads share.
pub(super) struct Unmoves {
    /// A thread sets it before it shows the progress of a row whose marks are not all made.
    are_over: AtomicBool,
    /// The turns that they may take for each cell, and those that a thread may borrow, since the first rows have the most marks to make.
    pub allowance: i64,
    loan: i64,
    /// Whether a marked cell needs no more work, since it is sure to be an ordinary position and no line runs through it.
    pub settle_cells: bool,
}

/// One thread's means to mark.
pub(super) struct Marker<'a, 'g, C> {
    pub unmoves: &'a Unmoves,
    pub layout: &'g Layout,
    pub scanner: &'a mut Scanner<'g>,
    pub view: &'a mut View<'g, C>,
    /// The turns that it has taken beyond its allowance.
    pub debt: &'a mut i64,
    /// A resumed run comes to old layers again, so the cells before this address are left alone.
    pub unsolved: i64,
}

impl Unmoves {
    pub fn new(layout: &Layout) -> Self {
        // A ring has no cells for later rows.
        let (turns, cells) = match !layout.is_ring() && layout.unmoves().next().is_some() {
            true => spared_turns(layout),
            false => (0, 0),
        };
        let allowance = TURNS_PER_CELL.min(turns / TURN_COST);
        // One P-position may mark most of the board, and still spare far more than that.
        let sixteenths = (turns / TURN_COST).min(TURNS_PER_CELL * LARGEST_LOAN);
        let loan = (cells / TURNS_PER_CELL).saturating_mul(sixteenths);
        let are_ordinary = layout.holes.is_empty() && layout.stops.is_empty();
        let has_lines = layout.across.iter().any(|it| it.line.is_some());
        Self {
            settle_cells: allowance > 0 && are_ordinary && !has_lines,
            are_over: (allowance == 0).into(),
            allowance: allowance as i64,
            loan: (loan / layout.threads as u64).min(i64::MAX as u64) as i64,
        }
    }

    /// Whether any cell may be marked.
    #[inline]
    pub fn have_begun(&self) -> bool {
        self.allowance > 0
    }

    /// Until they are, each cell that can move to a solved P-position, by a source that is undone, holds P's bit.
    #[inline]
    pub fn are_over(&self) -> bool {
        self.are_over.load(Relaxed)
    }
}

impl<C: Cell> Marker<'_, '_, C> {
    /// Makes the marks of whole `layers`.
    pub fn layers(&mut self, layers: Span) {
        for layer in layers.and(self.layout.span(0, &self.scanner.slots)).each() {
            if self.unmoves.are_over() {
                return;
            }
            self.scanner.slots[0] = layer;
            self.block(1, layer * self.layout.strides[0], Span::ALL);
        }
    }

    /// Makes the marks of the cells from `address` on whose coordinates before `axis` are in the slots.
    /// It takes only these `columns` of each row.
    pub fn block(&mut self, axis: usize, address: i64, columns: Span) {
        let span = self.layout.span(axis, &self.scanner.slots);
        if axis + 1 == self.layout.sides.len() {
            return self.row(address, span.and(columns));
        }
        for x in span.each() {
            self.scanner.slots[axis] = x;
            self.block(axis + 1, address + x * self.layout.strides[axis], columns);
        }
    }

    fn row(&mut self, address: i64, columns: Span) {
        *self.debt -= self.unmoves.allowance * columns.len() as i64;
        for piece in columns.pieces() {
            if self.unmoves.are_over() {
                return;
            }
            let cells = cast_slice(
                self.view
                    .read((address + piece.first) as usize, piece.len()),
            );
            let mut bytes = [0; 64];
            bytes[..cells.len()].copy_from_slice(cells);
            for place in ones(low_bits(&bytes)) {
                *self.debt += self.undo(piece.first + place as i64) as i64;
                if *self.debt > self.unmoves.loan || self.scanner.budget.is_halted {
                    return self.unmoves.are_over.store(true, Relaxed);
                }
            }
        }
    }

    /// Marks all that can move to the cell at `column`, and says how many turns that took.
    fn undo(&mut self, column: i64) -> u64 {
        let Self {
            scanner,
            view,
            unsolved,
            ..
        } = self;
        let (before, mut marks, is_alone) = (scanner.budget.spent, 0, self.layout.threads == 1);
        for scan in self.layout.unmoves() {
            let row = scanner.slots[scan.column - 1];
            if scan.gate.within(Span::ALL, &scanner.slots).holds(row) {
                scanner.scan(scan, Span::new(column, column), &mut |slots, turns| {
                    let first = scan.cells[0].0.at(slots);
                    if is_alone && turns.picks.is_none() && turns.step == 1 && first >= *unsolved {
                        view.write(first as usize, turns.count)
                            .fill(C::truncate(ZERO));
                    } else {
                        turns.each(|turn| {
                            let place = first.wrapping_add(turns.step.wrapping_mul(turn as i64));
                            if place >= *unsolved {
                                view.mark(place as usize);
                            }
                        });
                    }
                    marks += turns.count as u64;
                    true
                });
            }
        }
        scanner.budget.spent - before + marks
    }
}
