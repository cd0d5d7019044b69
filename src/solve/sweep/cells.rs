//! Reads evenly spaced cells of the grid into sets: one for each of many, or many for one.

use bytemuck::Zeroable;

use super::form::Span;
use super::grid::{OVERRUN, View};
use super::kind::{Kind, ZERO};
use super::layout::Layout;
use super::scan::Scan;
use super::scanner::Turns;
use super::sets::Sets;
use super::stack::Stack;
use super::sums::{Classes, SHORT_VALUES};
use super::vectors::low_bits;
use super::window::Windows;
use crate::simd::Level;
use crate::table::Cell;

/// How many options of one cell are read at a time. For outcomes, one that is P spares the rest.
const BATCH: usize = 256;
const SCATTERED_BATCH: usize = 32;
/// With fewer options than this for each word of a set, they are inserted one by one.
const WORTH_MARKING: usize = 8;

/// A run of cells that is shorter than this is not worth its set-up.
pub(super) const FEW_COLUMNS: usize = 16;

/// A byte for each cell that an option of one position holds. Stores of bytes do not wait for one another.
#[derive(Default)]
pub(super) struct Marks {
    bytes: Vec<u8>,
    /// The column whose options are marked, if any are.
    column: Option<i64>,
    /// Its options of three parts or more, which are not marked yet.
    classes: Classes,
}

impl Marks {
    #[inline(always)]
    pub fn of<K: Kind>(
        &mut self,
        column: i64,
        sets: &mut Sets<'_, K>,
    ) -> (&mut [u8], &mut Classes) {
        if self.column != Some(column) {
            self.flush(sets);
            self.bytes
                .resize((64 * sets.depth).max(ZERO as usize + SHORT_VALUES), 0);
            self.column = Some(column);
        }
        (&mut self.bytes, &mut self.classes)
    }

    #[inline(always)]
    pub fn flush<K: Kind>(&mut self, sets: &mut Sets<'_, K>) {
        if let Some(column) = self.column.take() {
            self.classes.drain(&mut self.bytes[ZERO as usize..]);
            for (word, bytes) in self.bytes.chunks_exact_mut(64).take(sets.depth).enumerate() {
                let bits = low_bits(bytes);
                if bits != 0 {
                    sets.join(word, column, K::narrowed(bits));
                    bytes.fill(0);
                }
            }
        }
    }
}

/// Evenly spaced cells of the grid.
#[derive(Clone, Copy)]
pub(super) struct Cells<'a, 'g, C> {
    pub view: &'a View<'g, C>,
    pub first: i64,
    pub step: i64,
}

impl<'a, C: Cell> Cells<'a, '_, C> {
    #[inline(always)]
    pub fn get(self, turn: usize) -> C {
        self.view
            .get(self.first.wrapping_add(self.step.wrapping_mul(turn as i64)))
    }

    /// The first `count` of them, unless they must be found one by one.
    #[inline(always)]
    pub fn all(self, count: usize) -> Option<impl Iterator<Item = C> + Clone> {
        self.view.spaced(self.first, self.step, count)
    }

    /// Fills `items` with what the first of them `give`.
    #[inline(always)]
    pub fn fill<T>(self, items: &mut [T], give: impl Fn(C) -> T) {
        match self.all(items.len()) {
            Some(all) => (items.iter_mut().zip(all)).for_each(|(to, cell)| *to = give(cell)),
            None => (items.iter_mut().zip(0..)).for_each(|(to, turn)| *to = give(self.get(turn))),
        }
    }

    #[inline(always)]
    pub fn moved_to(self, first: i64) -> Self {
        Self { first, ..self }
    }

    /// The first `count` of them, from the lowest address up.
    #[inline(always)]
    pub fn rising(self, count: usize) -> Self {
        Self {
            first: self.first + self.step.min(0) * (count as i64 - 1),
            step: self.step.abs(),
            ..self
        }
    }

    /// Those of the first `count` turns and `more` after them, in the grid's order, if they lie side by side.
    #[inline(always)]
    pub fn adjacent(self, count: usize, more: usize) -> Option<&'a [C]> {
        let Self {
            first: low, step, ..
        } = self.rising(count);
        (step == 1).then_some(())?;
        let place = self.view.place(low);
        (self.view.place(low + count as i64 - 1) == place + count - 1)
            .then(|| self.view.read(place, count + more))
    }

    #[inline(always)]
    fn each(self, turns: Turns<'_>, mut visit: impl FnMut(usize, C)) {
        turns.each(
            #[inline(always)]
            |turn| visit(turn, self.get(turn)),
        );
    }
}

/// An option for each of some `columns`.
#[inline(always)]
pub(super) fn run<K: Kind>(
    cells: Cells<'_, '_, K::Cell>,
    (columns, layout): (Span, &Layout),
    sets: &mut Sets<'_, K>,
    stack: &mut Stack<'_, '_, K>,
    is_in_one_row: bool,
) {
    match cells.step {
        _ if columns.len() == 1 => sets.insert(columns.first, cells.get(0)),
        // Under normal play, only an option that is P says anything of an outcome.
        0 if !K::GRUNDY && !K::RANKS && !layout.misere && cells.get(0).into() != ZERO => {}
        1 if is_in_one_row => stack.push(columns, [cells.first], sets),
        step => wide(
            cells,
            Turns::first(columns.len(), step),
            columns.first,
            sets,
            layout.level,
        ),
    }
}

/// An option for each of some cells, from `column` on.
#[inline(never)]
pub(super) fn wide<K: Kind>(
    cells: Cells<'_, '_, K::Cell>,
    turns: Turns<'_>,
    column: i64,
    sets: &mut Sets<'_, K>,
    level: Level,
) {
    level.run(
        #[inline(always)]
        || wide_in_vectors(cells, turns, column, sets, level),
    );
}

#[inline(always)]
pub(super) fn wide_in_vectors<K: Kind>(
    cells: Cells<'_, '_, K::Cell>,
    turns: Turns<'_>,
    column: i64,
    sets: &mut Sets<'_, K>,
    level: Level,
) {
    match (turns.picks, cells.step) {
        _ if let Some(mask) = turns.mask => {
            let mut batch = [K::Cell::zeroed(); BATCH];
            let cells = cells.view.read(cells.view.place(cells.first), turns.count);
            let batches = cells.chunks(BATCH).zip(mask.chunks(BATCH));
            for (column, (cells, mask)) in (column..).step_by(BATCH).zip(batches) {
                for ((kept, &cell), &mask) in batch.iter_mut().zip(cells).zip(mask) {
                    *kept = K::Cell::truncate(cell.into() & mask as u32);
                }
                sets.insert_each(column, &batch, cells.len(), level);
            }
        }
        (None, 0) if turns.count > 1 => sets.insert_all(column, cells.get(0), turns.count),
        (None, 1)
            if turns.count > 1
                && let Some(cells) = cells.adjacent(turns.count, OVERRUN) =>
        {
            sets.insert_each(column, cells, turns.count, level)
        }
        (None, step) if turns.count >= FEW_COLUMNS => {
            // A loop that only loads has many misses of the cache under way at once.
            let mut batch = [K::Cell::zeroed(); BATCH];
            for first in (0..turns.count).step_by(BATCH) {
                let len = BATCH.min(turns.count - first);
                let cells = cells.moved_to(cells.first + step * first as i64);
                cells.fill(&mut batch[..len], |cell| cell);
                sets.insert_each(column + first as i64, &batch, len, level);
            }
        }
        _ => cells.each(
            turns,
            #[inline(always)]
            |turn, cell| sets.insert(column + turn as i64, cell),
        ),
    }
}

/// Some options of the cell at `column`.
#[inline(always)]
pub(super) fn deep<K: Kind>(
    cells: Cells<'_, '_, K::Cell>,
    turns: Turns<'_>,
    column: i64,
    sets: &mut Sets<'_, K>,
    marks: &mut Marks,
    (windows, scan): (&mut Windows, &Scan),
) {
    let adjacent = turns
        .picks
        .map_or_else(|| cells.adjacent(turns.count, 0), |_| None);
    if let Some(set) = adjacent
        .filter(|_| !K::RANKS)
        .and_then(|run| windows.slide(scan, cells.rising(turns.count).first, run))
    {
        for (word, &bits) in set.iter().enumerate().take(sets.depth) {
            sets.join(word, column, K::narrowed(bits));
        }
    } else if sets.depth == 1 {
        let is_won = |bits| !K::GRUNDY && K::widened(bits) >> ZERO & 1 == 1;
        let mut bits = sets.words[sets.place(0, column)];
        let size = if adjacent.is_some() {
            BATCH
        } else {
            SCATTERED_BATCH
        };
        for first in (0..turns.count).step_by(size) {
            if is_won(bits) {
                break;
            }
            let batch = first..turns.count.min(first + size);
            bits = match (adjacent, turns.picks) {
                (Some(cells), _) => cells[batch]
                    .iter()
                    .fold(bits, |bits, &cell| K::union(bits, K::bit(cell))),
                (_, Some(picks)) => picks[batch].iter().fold(bits, |bits, &turn| {
                    K::union(bits, K::bit(cells.get(turn as usize)))
                }),
                _ => batch.fold(bits, |bits, turn| K::union(bits, K::bit(cells.get(turn)))),
            };
        }
        sets.join(0, column, bits);
    } else if turns.count < WORTH_MARKING * sets.depth {
        cells.each(turns, |_, cell| sets.insert(column, cell));
    } else {
        let (marks, _) = marks.of(column, sets);
        match adjacent {
            Some(cells) => cells
                .iter()
                .for_each(|&cell| marks[cell.into() as usize] = 1),
            // A store whose place is not known yet would hold up the loads after it.
            None if let Some(picks) = turns.picks => {
                let mut batch = [K::Cell::zeroed(); BATCH];
                for picks in picks.chunks(BATCH) {
                    (batch.iter_mut().zip(picks))
                        .for_each(|(to, &turn)| *to = cells.get(turn as usize));
                    (batch[..picks.len()].iter()).for_each(|&cell| marks[cell.into() as usize] = 1);
                }
            }
            None => cells.each(turns, |_, cell| marks[cell.into() as usize] = 1),
        }
    }
}
