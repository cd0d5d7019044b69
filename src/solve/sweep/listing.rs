//! Lists a scan's options for a row, in the way that suits it.

use bytemuck::Zeroable;

use super::cells::{Cells, FEW_COLUMNS, Marks, deep, run, wide};
use super::form::{Form, Span};
use super::grid::{OVERRUN, View};
use super::kind::{Kind, ZERO};
use super::layout::Layout;
use super::lockstep::Taker;
use super::points::count_up;
use super::rays::{LEAST_RUN, Rays};
use super::sample::Sample;
use super::scan::Scan;
use super::scanner::Scanner;
use super::sets::Sets;
use super::stack::Stack;
use super::sums::{self, Pairs};
use super::window::Windows;
use crate::compile::batch::LANES;
use crate::simd::Level;
use crate::table::Cell;

/// Fewer scattered options than this go straight to their sets.
const LEAST_BATCH: usize = 96;
/// The processor itself fetches a run ahead, once it has seen so many cells.
const FORESEEN: usize = 512;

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
        for column in columns.each().take_while(|_| self.layout.misere) {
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
        mut columns: Span,
        sets: &mut Sets<'_, K>,
        stack: &mut Stack<'a, 'g, K>,
    ) {
        if scan.loops_over_runs {
            return self.list_runs(scan, columns, sets, stack);
        }
        let is_short = columns.len() < self.layout.fewest_in_lockstep;
        // With two products, lockstep would take each turn that comes before the first multiple within the limits.
        let are_few = !(scan.multiples().is_some()
            || scan.is_wide
            || scan.cells.len() > 1
            || is_short
            || scan.has_two_products)
            && Sample::of_row(&[scan], columns, self.scanner)
                .suits_lockstep(!K::GRUNDY && !K::RANKS);
        let (view, layout, level) = (self.view, self.layout, self.level);
        let rays = &mut self.scratch.rays;
        if are_few || scan.multiples().is_some() || is_short && !scan.is_wide && scan.is_single() {
            columns = self.scanner.progressions(
                scan,
                (self.column, columns),
                #[inline(always)]
                |it| {
                    let cells = Cells {
                        view,
                        first: it.address,
                        step: it.step,
                    };
                    let is_won = |sets: &Sets<'_, K>| {
                        let mut first = cells.all(LEAST_RUN).into_iter().flatten();
                        sets.word(0, it.cell) >> ZERO & 1 == 1 || first.any(|it| it.into() == ZERO)
                    };
                    match it.gap {
                        gap if it.is_stair => sets.insert_stair(
                            (it.cell, gap),
                            view.read(view.place(it.address), it.count),
                            level,
                        ),
                        0 if !K::GRUNDY && !K::RANKS && it.count >= LEAST_RUN && is_won(sets) => {
                            sets.insert(it.cell, K::Cell::truncate(ZERO))
                        }
                        0 if rays.add((cells, it.count), it.cell, sets) => {}
                        1 if it.count >= LEAST_BATCH || (0..=1).contains(&it.step) => {
                            let columns = Span::new(it.cell, it.cell + it.count as i64 - 1);
                            // A quotient or a divisor changes with the cell, and may take the row with it.
                            let is_in_one_row = scan.is_in_one_row && scan.multiples().is_some();
                            if is_in_one_row && it.step == 1 {
                                // The stack does not foresee these rows, and has time to fetch them.
                                view.prefetch_all(view.place(it.address), it.count.min(FORESEEN));
                            }
                            run(cells, (columns, layout), sets, stack, is_in_one_row)
                        }
                        gap if let Some(cells) = cells.all(it.count) => {
                            sets.insert_apart((it.cell, gap), cells)
                        }
                        gap => (0..it.count).for_each(|turn| {
                            sets.insert(it.cell + gap * turn as i64, cells.get(turn))
                        }),
                    }
                },
            );
        }
        if columns.is_empty() {
            return;
        }
        // For outcomes, a cell that is won needs no more options.
        if !scan.is_wide {
            stack.flush(sets);
        }
        match are_few {
            true => self.list_in_lockstep(scan, columns, sets),
            false => self.list_all(scan, columns, sets),
        }
    }

    fn list_in_lockstep(&mut self, scan: &'g Scan, columns: Span, sets: &mut Sets<'_, K>) {
        let mut reader = Reader {
            view: self.view,
            sets,
            batch: [K::Cell::zeroed(); _],
            level: self.level,
        };
        (self.scanner).in_lockstep(scan, (self.column, columns), &mut reader);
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
        if (!K::GRUNDY && !scan.is_wide || scan.computing_loop.is_some()) && columns.len() > 1 {
            return columns
                .each()
                .for_each(|column| self.list_all(scan, Span::new(column, column), sets));
        } else if columns.len() == 1 && is_won(sets, columns.first) {
            return;
        }
        self.scanner.slots[self.column] = columns.first;
        if scan.has_long_loop(&self.scanner.slots) {
            return self.list_in_lockstep(scan, columns, sets);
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
                1 if scan.ends_in_multiple && rays.add((part(0), turns.count), column, sets) => {}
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

/// Reads the options that lockstep finds into the sets of a row.
struct Reader<'a, 'g, 's, K: Kind> {
    view: &'a View<'g, K::Cell>,
    sets: &'a mut Sets<'s, K>,
    batch: [K::Cell; LANES + OVERRUN],
    level: Level,
}

impl<K: Kind> Taker for Reader<'_, '_, '_, K> {
    fn take(&mut self, columns: &[i64], addresses: &[i64]) {
        let Self {
            view,
            sets,
            batch,
            level,
        } = self;
        level.run(
            #[inline(always)]
            || {
                view.get_each(addresses, batch);
                if columns.len() >= FEW_COLUMNS && count_up(columns) {
                    return sets.insert_each(columns[0], batch, columns.len(), *level);
                }
                sets.insert_at(columns, batch);
            },
        );
    }

    fn outcomes(&self) -> Option<(i64, &[u8])> {
        Some((self.sets.origin, K::outcomes(self.sets.words)?))
    }
}
