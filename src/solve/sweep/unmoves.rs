//! Un-moves: each P-position marks the later cells that can move to it, so they list no options.
//!
//! That pays while P-positions are few, which only solving tells. So it has a budget, and once that
//! is spent the options are listed after all. The marks so far stay true.
//! A mark may land in any later row, so until then one thread works alone.

use super::form::Span;
use super::grid::View;
use super::kind::ZERO;
use super::layout::Layout;
use super::sample::spared_turns;
use super::scanner::Scanner;
use crate::table::Cell;

/// The most turns that un-moves may take for each solved cell. Listing a cell's options costs about as much to start.
const TURNS_PER_CELL: u64 = 16;
/// One of their turns costs as much as so many of listing.
const TURN_COST: u64 = 4;

/// The first row whose P-positions have not made their marks, unless the budget is spent.
pub(super) struct Unmoves {
    next: Option<i64>,
    turns: u64,
    /// The turns that they may take for each solved cell.
    allowance: u64,
}

impl Unmoves {
    /// Only the first thread makes them.
    pub fn new(layout: &Layout, is_first: bool) -> Self {
        // A ring has no cells for later rows.
        let has_some = is_first && !layout.is_ring() && layout.unmoves().next().is_some();
        let allowance = if has_some {
            TURNS_PER_CELL.min(spared_turns(layout) / TURN_COST)
        } else {
            0
        };
        Self {
            next: (allowance > 0).then_some(0),
            allowance,
            turns: 0,
        }
    }

    pub fn are_over(&self) -> bool {
        self.next.is_none()
    }

    /// Whether each cell of the current row that can move to a P-position, by a source that is undone, now holds P's bit.
    #[inline(never)]
    pub fn mark<'g, C: Cell>(
        &mut self,
        layout: &'g Layout,
        scanner: &mut Scanner<'g>,
        view: &mut View<'_, C>,
    ) -> bool {
        let Some(first) = self.next else {
            return false;
        };
        let (now, width, stride) = (scanner.slots[0], layout.sides[1], layout.strides[0]);
        // The first rows have the most marks to make, so they may borrow from the others.
        let rows = now as u64 + (layout.sides[0] as u64).div_ceil(TURNS_PER_CELL);
        let budget = width as u64 * self.allowance * rows;
        let mut cells = (first..now).flat_map(|row| (0..width).map(move |column| (row, column)));
        let is_done = cells.all(|(row, column)| {
            view.get(row * stride + column).into() != ZERO || {
                self.turns += undo(layout, (row, column), now * stride, scanner, view);
                self.turns <= budget
            }
        });
        (scanner.slots[0], self.next) = (now, is_done.then_some(now));
        is_done
    }
}

/// Marks all that can move to this cell, and says how many turns that took. A resumed run
/// comes to old rows again, so the cells before `unsolved` are left alone.
#[inline(never)]
fn undo<'g, C: Cell>(
    layout: &'g Layout,
    (row, column): (i64, i64),
    unsolved: i64,
    scanner: &mut Scanner<'g>,
    view: &mut View<'_, C>,
) -> u64 {
    let (before, mut marks) = (scanner.budget.spent, 0);
    scanner.slots[0] = row;
    for scan in layout.unmoves() {
        if scan.gate.within(Span::ALL, &scanner.slots).holds(row) {
            scanner.scan(scan, Span::new(column, column), &mut |slots, turns| {
                let first = scan.cells[0].0.at(slots);
                turns.each(|turn| {
                    let place = first.wrapping_add(turns.step.wrapping_mul(turn as i64));
                    if place >= unsolved {
                        view.write(place as usize, 1)[0] = C::truncate(ZERO);
                    }
                });
                marks += turns.count as u64;
                true
            });
        }
    }
    scanner.budget.spent - before + marks
}
