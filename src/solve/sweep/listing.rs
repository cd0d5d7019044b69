//! Puts the values of listed options into sets.

use bytemuck::Zeroable;

use super::form::{Form, Span};
use super::grid::{OVERRUN, View};
use super::kind::{Kind, ZERO};
use super::layout::Layout;
use super::points::count_up;
use super::rays::Rays;
use super::sample::Sample;
use super::scan::Scan;
use super::scanner::{Scanner, Turns};
use super::sets::{Sets, low_bits};
use super::stack::Stack;
use super::sums::{self, Pairs, SHORT_VALUES};
use super::window::Windows;
use crate::compile::batch::LANES;
use crate::simd::Level;
use crate::table::Cell;

/// How many options of one cell are read at a time. For outcomes, one that is P spares the rest.
const BATCH: usize = 256;
const SCATTERED_BATCH: usize = 32;
/// With fewer options than this for each word of a set, they are inserted one by one.
const WORTH_MARKING: usize = 8;

/// A run of cells that is shorter than this is not worth its set-up.
const FEW_COLUMNS: usize = 16;

/// One thread's means to read options.
pub(super) struct Lister<'a, 'g, K: Kind> {
    pub scanner: &'a mut Scanner<'g>,
    view: &'a View<'g, K::Cell>,
    scratch: &'a mut Scratch<K>,
    /// Whether un-moves have marked the row.
    pub is_marked: bool,
    layout: &'a Layout,
    /// The slot of the column.
    pub column: usize,
    pub level: Level,
}

/// What a thread keeps from one listing to the next.
pub(super) struct Scratch<K: Kind> {
    marks: Marks,
    pairs: Pairs,
    windows: Windows,
    rays: Rays<K>,
    /// Those on a run: the column's factor, the rest, and what a turn adds.
    limits: Vec<[i64; 3]>,
}

impl<K: Kind> Scratch<K> {
    pub fn new(layout: &Layout) -> Self {
        Self {
            marks: Marks::default(),
            pairs: Pairs::new(layout.pair_sums as usize),
            windows: Windows::default(),
            rays: Rays::new(layout.ray_bytes() as usize),
            limits: Vec::new(),
        }
    }
}

/// A byte for each cell that an option of one position holds. Stores of bytes do not wait for one another.
#[derive(Default)]
struct Marks {
    bytes: Vec<u8>,
    /// The column whose options are marked, if any are.
    column: Option<i64>,
}

impl Marks {
    #[inline(always)]
    fn of<K: Kind>(&mut self, column: i64, sets: &mut Sets<'_, K>) -> &mut [u8] {
        if self.column != Some(column) {
            self.flush(sets);
            self.bytes
                .resize((64 * sets.depth).max(ZERO as usize + SHORT_VALUES), 0);
            self.column = Some(column);
        }
        &mut self.bytes
    }

    #[inline(always)]
    fn flush<K: Kind>(&mut self, sets: &mut Sets<'_, K>) {
        if let Some(column) = self.column.take() {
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

impl<'a, 'g, K: Kind> Lister<'a, 'g, K> {
    #[inline(always)]
    pub fn new(
        layout: &'a Layout,
        scanner: &'a mut Scanner<'g>,
        view: &'a View<'g, K::Cell>,
        scratch: &'a mut Scratch<K>,
        is_marked: bool,
    ) -> Self {
        Self {
            scanner,
            view,
            scratch,
            is_marked,
            layout,
            column: layout.sides.len() - 1,
            level: layout.level,
        }
    }

    #[inline(always)]
    pub fn stack(&self) -> Stack<'a, 'g, K> {
        Stack::new(self.layout, self.view)
    }

    /// Adds to `sets`, or to the `stack` for them, the options that `scan` has for `columns`, which it has narrowed down.
    #[inline(always)]
    pub fn list(
        &mut self,
        scan: &'g Scan,
        columns: Span,
        sets: &mut Sets<'_, K>,
        stack: &mut Stack<'a, 'g, K>,
    ) {
        if !scan.is_plain {
            // For outcomes, a cell that is won needs no more options.
            if !scan.is_wide {
                stack.flush(sets);
            }
            return self.list_each(scan, columns, sets, stack);
        }
        self.scanner.slots[self.column] = columns.first;
        let cells = Cells {
            view: self.view,
            first: scan.cells[0].0.at(&self.scanner.slots),
            step: scan.cells[0].1,
        };
        run(
            cells,
            (columns, self.layout),
            sets,
            stack,
            scan.is_in_one_row,
        );
    }

    /// All that is left to do for a scan whose un-moves have marked the row: misère play must know which cells have no option.
    pub fn find_options(&mut self, scan: &'g Scan, columns: Span, sets: &mut Sets<'_, K>) {
        for column in (if self.layout.misere {
            columns
        } else {
            Span::NONE
        })
        .each()
        {
            if sets.word(0, column) == 0 {
                self.list_all(scan, Span::new(column, column), sets);
            }
        }
    }

    /// Lists the cells' options in progressions or in lockstep, if they are few.
    #[inline(never)]
    fn list_each(
        &mut self,
        scan: &'g Scan,
        columns: Span,
        sets: &mut Sets<'_, K>,
        stack: &mut Stack<'a, 'g, K>,
    ) {
        if scan.loops_over_runs {
            return self.list_runs(scan, columns, sets, stack);
        }
        let are_few = !(scan.multiples().is_some()
            || scan.is_wide
            || scan.cells.len() > 1
            || columns.len() < self.layout.fewest_in_lockstep)
            && Sample::of_row(&[scan], columns, self.scanner)
                .suits_lockstep(!K::GRUNDY && !K::RANKS);
        let (view, layout, level) = (self.view, self.layout, self.level);
        let rays = &mut self.scratch.rays;
        if !are_few && scan.multiples().is_none() {
            return self.list_all(scan, columns, sets);
        }
        let columns = self
            .scanner
            .progressions(scan, (self.column, columns), |it| {
                let cells = Cells {
                    view,
                    first: it.address,
                    step: it.step,
                };
                let is_p = |turn| cells.get(turn).into() == ZERO;
                match it.gap {
                    gap if it.is_stair => sets.insert_stair(
                        (it.cell, gap),
                        view.read(view.place(it.address), it.count),
                        level,
                    ),
                    0 if !K::GRUNDY && !K::RANKS && (0..it.count.min(FEW_COLUMNS)).any(is_p) => {
                        sets.insert(it.cell, K::Cell::truncate(ZERO))
                    }
                    0 if let Some(set) = rays.set(cells, it.count) => (set.iter().enumerate())
                        .for_each(|(word, &bits)| sets.join(word, it.cell, bits)),
                    1 if it.count >= FEW_COLUMNS || it.step == 1 => {
                        let columns = Span::new(it.cell, it.cell + it.count as i64 - 1);
                        run(cells, (columns, layout), sets, stack, scan.is_in_one_row)
                    }
                    gap => {
                        sets.insert_apart((it.cell, gap), (0..it.count).map(|turn| cells.get(turn)))
                    }
                }
            });
        if columns.is_empty() {
            return;
        } else if !are_few {
            return self.list_all(scan, columns, sets);
        }
        let mut batch = [K::Cell::zeroed(); LANES + OVERRUN];
        (self.scanner).in_lockstep(scan, (self.column, columns), &mut |columns, addresses| {
            level.run(
                #[inline(always)]
                || {
                    (batch.iter_mut().zip(addresses)).for_each(|(cell, &it)| *cell = view.get(it));
                    if columns.len() >= FEW_COLUMNS && count_up(columns) {
                        return sets.insert_each(columns[0], &batch, columns.len(), level);
                    }
                    (columns.iter().zip(&batch)).for_each(|(&it, &cell)| sets.insert(it, cell));
                },
            )
        });
    }

    /// Takes the last loop here, since a run may be only a vector or two long.
    fn list_runs(
        &mut self,
        scan: &'g Scan,
        columns: Span,
        sets: &mut Sets<'_, K>,
        stack: &mut Stack<'a, 'g, K>,
    ) {
        let [.., outer, inner] = &scan.scopes[..] else {
            unreachable!("the scan loops over runs")
        };
        let ((cell, step), limits) = (&scan.cells[0], &mut self.scratch.limits);
        let (view, layout, step) = (self.view, self.layout, *step);
        self.scanner.slots[inner.slot] = 0;
        self.scanner.scan_runs(scan, &mut |slots, turns| {
            let limit =
                |(factor, rest): &(i64, Form)| [*factor, rest.at(slots), rest.factor(outer.slot)];
            limits.clear();
            limits.extend(inner.bounds.0.iter().map(limit));
            let (origin, gain) = (cell.at(slots), cell.factor(outer.slot));
            let own = |turn: i64| {
                let limit = |own: Span, [factor, rest, gain]: &[i64; 3]| {
                    own.limited(*factor, rest + gain * turn)
                };
                limits.iter().fold(columns, limit)
            };
            let first = |turn: i64, own: Span| {
                (origin.wrapping_add(gain.wrapping_mul(turn)))
                    .wrapping_add(step.wrapping_mul(own.first))
            };
            if step == 1
                && scan.is_in_one_row
                && turns.picks.is_none()
                && limits.iter().all(|it| it[2] == 0)
            {
                let own = own(0);
                let turns = 0..if own.is_empty() {
                    0
                } else {
                    turns.count as i64
                };
                stack.push(own, turns.map(|turn| first(turn, own)), sets);
                return true;
            }
            turns.each(|turn| {
                let own = own(turn as i64);
                if !own.is_empty() {
                    let first = first(turn as i64, own);
                    run(
                        Cells { view, first, step },
                        (own, layout),
                        sets,
                        stack,
                        scan.is_in_one_row,
                    );
                }
            });
            true
        });
    }

    #[inline(never)]
    fn list_all(&mut self, scan: &'g Scan, columns: Span, sets: &mut Sets<'_, K>) {
        let is_won =
            |sets: &Sets<'_, K>, column| !K::GRUNDY && sets.word(0, column) >> ZERO & 1 == 1;
        // A cell that has an option that is P needs no others.
        if !K::GRUNDY && !scan.is_wide && columns.len() > 1 {
            return columns
                .each()
                .for_each(|column| self.list_all(scan, Span::new(column, column), sets));
        } else if columns.len() == 1 && is_won(sets, columns.first) {
            return;
        }
        let Self {
            view,
            column,
            level,
            ..
        } = self;
        let Scratch {
            marks,
            pairs,
            windows,
            rays,
            ..
        } = &mut *self.scratch;
        self.scanner.scan(scan, columns, &mut |slots, turns| {
            let column = slots[*column % slots.len()];
            let part = |part: usize| Cells {
                view,
                first: scan.cells[part].0.at(slots),
                step: if part == 0 {
                    turns.step
                } else {
                    scan.cells[part].1
                },
            };
            match scan.cells.len() {
                1 if scan.is_wide => wide(part(0), turns, column, sets, *level),
                1 if scan.ends_in_multiple
                    && let Some(set) = rays.set(part(0), turns.count) =>
                {
                    for (word, &bits) in set.iter().enumerate() {
                        sets.join(word, column, bits);
                    }
                }
                1 => level.run(
                    #[inline(always)]
                    || deep(part(0), turns, column, sets, marks, (windows, scan)),
                ),
                parts => level.run(
                    #[inline(always)]
                    || sums::mark(parts, part, turns, marks.of(column, sets), pairs),
                ),
            }
            columns.len() > 1 || !is_won(sets, column)
        });
        marks.flush(sets);
    }
}

/// Evenly spaced cells of the grid.
#[derive(Clone, Copy)]
pub(super) struct Cells<'a, 'g, C> {
    view: &'a View<'g, C>,
    pub first: i64,
    pub step: i64,
}

impl<'a, C: Cell> Cells<'a, '_, C> {
    #[inline(always)]
    pub fn get(self, turn: usize) -> C {
        self.view
            .get(self.first.wrapping_add(self.step.wrapping_mul(turn as i64)))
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
fn run<K: Kind>(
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
fn wide<K: Kind>(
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
fn wide_in_vectors<K: Kind>(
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
        (None, _) if turns.count >= FEW_COLUMNS => {
            // A loop that only loads has many misses of the cache under way at once.
            let mut batch = [K::Cell::zeroed(); BATCH];
            for first in (0..turns.count).step_by(BATCH) {
                let len = BATCH.min(turns.count - first);
                for (cell, turn) in batch[..len].iter_mut().zip(first..) {
                    *cell = cells.get(turn);
                }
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
fn deep<K: Kind>(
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
        let marks = marks.of(column, sets);
        match adjacent {
            Some(cells) => cells
                .iter()
                .for_each(|&cell| marks[cell.into() as usize] = 1),
            None => cells.each(turns, |_, cell| marks[cell.into() as usize] = 1),
        }
    }
}
