//! Lists a scan's options for a row, in the way that suits it.

use bytemuck::Zeroable;

use super::calls::TOTAL;
use super::cells::{Cells, Marks, deep, run, wide, wide_in_vectors};
use super::chains::Chains;
use super::form::{Form, Plane, Slope, Span};
use super::grid::View;
use super::kind::Kind;
use super::layout::Layout;
use super::rays::Rays;
use super::reader::{Batch, Reader};
use super::sample::Sample;
use super::scan::{Code, Compiled, Scan};
use super::scanner::{Scanner, Turns};
use super::sets::Sets;
use super::stack::Stack;
use super::sums::{self, Pairs};
use super::window::Windows;
use crate::formula::ops;
use crate::simd::Level;

/// Scattered options of up to so many cells are fetched a row ahead.
const SHORT_ROW: usize = 64;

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
    chains: Option<Chains<K>>,
    batch: Box<Batch<K>>,
    /// Those on a run, from turn to turn.
    limits: Vec<(i64, Slope)>,
    /// The same if each turn has a value too.
    planes: Vec<(i64, Plane)>,
}

impl<K: Kind> Scratch<K> {
    pub fn new(layout: &Layout) -> Self {
        Self {
            marks: Marks::default(),
            pairs: Pairs::new(layout.pair_sums as usize),
            windows: Windows::default(),
            rays: Rays::new(layout.ray_bytes() as usize),
            chains: Chains::new(layout),
            batch: Box::new([K::Cell::zeroed(); _]),
            limits: Vec::new(),
            planes: Vec::new(),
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

    /// Adds to `sets`, or to the `stack` for them, what a plain `scan` has for `columns` of a `row`, given the `option` of column 0.
    #[inline(always)]
    pub fn list_plain(
        &self,
        scan: &Scan,
        (columns, row): (Span, i64),
        option: Slope,
        sets: &mut Sets<'_, K>,
        stack: &mut Stack<'a, 'g, K>,
    ) {
        let (view, step, gain) = (self.view, scan.cells[0].1, option.gain);
        let first = option
            .at(row)
            .wrapping_add(step.wrapping_mul(columns.first));
        let is_far = |distance: i64| distance.unsigned_abs() >= 32;
        // A short row ends before the processor has seen where its options lead.
        if is_far(gain) && columns.len() <= SHORT_ROW && (is_far(step) || step == 0) {
            let next = view.place(first).wrapping_add_signed(gain as isize);
            let cells = if step == 0 { 1 } else { columns.len() };
            (0..cells)
                .for_each(|it| view.prefetch(next.wrapping_add((step as usize).wrapping_mul(it))));
        }
        run(
            Cells { view, first, step },
            (columns, self.layout),
            sets,
            stack,
            scan.is_in_one_row,
        );
    }

    /// Adds to `sets`, or to the `stack` for them, the options that `scan` has for `columns`, which it has narrowed down.
    /// If they are few, they come in progressions or in lockstep.
    #[inline(never)]
    pub fn list(
        &mut self,
        scan: &'g Scan,
        mut columns: Span,
        sets: &mut Sets<'_, K>,
        stack: &mut Stack<'a, 'g, K>,
    ) {
        if let Some(chains) = self.scratch.chains.as_mut() {
            let row = (columns, &self.scanner.slots);
            columns = chains.add((scan, self.layout), row, self.view, sets);
        }
        columns = sets.open(columns);
        if columns.is_empty() {
            return;
        } else if let Some(place) = scan.loop_over_runs {
            return match &scan.scopes[place + 1].value {
                None => self.list_runs(scan, columns, sets, stack),
                Some(call) => self.list_computed_runs((scan, call), columns, sets),
            };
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
        // For outcomes, a cell that is won needs no more options.
        if are_few {
            stack.flush(sets);
        }
        let (cells, (scanner, mut reader)) =
            ((self.column, columns), self.reader(scan, sets, stack));
        if are_few {
            return scanner.list(scan, cells, &mut reader);
        } else if scan.multiples().is_some()
            || is_short && (scan.has_common_divisors() || !scan.is_wide && scan.is_single())
        {
            columns = scanner.progressions(scan, cells, &mut reader);
        }
        if !columns.is_empty() {
            if !scan.is_wide {
                stack.flush(sets);
            }
            self.list_all(scan, columns, sets);
        }
    }

    /// All that is left to do for a scan whose un-moves have marked the row: misère play must know which cells have no option.
    pub fn find_options(&mut self, scan: &'g Scan, columns: Span, sets: &mut Sets<'_, K>) {
        for column in columns.each().take_while(|_| self.layout.misere) {
            if sets.word(0, column) == 0 {
                self.list_all(scan, Span::new(column, column), sets);
            }
        }
    }

    #[inline(always)]
    fn reader<'r, 's>(
        &'r mut self,
        scan: &'r Scan,
        sets: &'r mut Sets<'s, K>,
        stack: &'r mut Stack<'a, 'g, K>,
    ) -> (&'r mut Scanner<'g>, Reader<'r, 'a, 'g, 's, K>) {
        let reader = Reader {
            layout: self.layout,
            view: self.view,
            // A quotient or a divisor changes with the cell, and may take the row with it.
            is_in_one_row: scan.is_in_one_row && scan.multiples().is_some(),
            sets,
            stack,
            rays: &mut self.scratch.rays,
            batch: &mut self.scratch.batch,
        };
        (self.scanner, reader)
    }

    /// Takes the last loop here, since a run may be only a vector or two long.
    fn list_runs(
        &mut self,
        scan: &'g Scan,
        mut columns: Span,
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
            columns = sets.open(columns);
            if columns.is_empty() {
                return false;
            }
            let along = |form: &Form| Slope {
                start: form.at(slots),
                gain: form.factor(outer.slot),
            };
            limits.clear();
            limits.extend((inner.bounds.0.iter()).map(|(factor, rest)| (*factor, along(rest))));
            let (own, option) = (
                |turn: i64| Slope::within(limits, columns, turn),
                along(cell),
            );
            let first =
                |turn: i64, own: Span| option.at(turn).wrapping_add(step.wrapping_mul(own.first));
            if step == 1
                && scan.is_in_one_row
                && turns.picks.is_none()
                && limits.iter().all(|it| it.1.gain == 0)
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

    /// The same, where each turn first makes the `call` of an operator, as in `i xor j`.
    fn list_computed_runs(
        &mut self,
        (scan, call): (&'g Scan, &Compiled),
        mut columns: Span,
        sets: &mut Sets<'_, K>,
    ) {
        let ([.., outer, middle, inner], &Code::Operator(op)) = (&scan.scopes[..], &call.code)
        else {
            unreachable!("the scan loops over runs, with an operator")
        };
        let (&(ref cell, step), limits) = (&scan.cells[0], &mut self.scratch.planes);
        let (view, level, most) = (self.view, self.level, middle.too_large());
        self.scanner.slots[middle.slot] = 0;
        self.scanner.slots[inner.slot] = 0;
        self.scanner.scan_runs(scan, &mut |slots, turns| {
            columns = sets.open(columns);
            let plane = |form: &Form| Plane::of(form, [outer.slot, middle.slot], slots);
            limits.clear();
            limits.extend(middle.limits.iter().map(|it| (0, plane(it))));
            limits.extend((inner.bounds.0.iter()).map(|(factor, rest)| (*factor, plane(rest))));
            let [x, y, option] = [&call.inputs[0], &call.inputs[1], cell].map(plane);
            level.run(
                #[inline(always)]
                || {
                    turns.each(
                        #[inline(always)]
                        |turn| {
                            let turn = turn as i64;
                            let value = ops::checked_binary(op, x.at([turn, 0]), y.at([turn, 0]));
                            let point = [turn, value.expect(TOTAL).clamp(-most, most)];
                            if let Some(own) = Plane::within(limits, columns, point) {
                                let first =
                                    option.at(point).wrapping_add(step.wrapping_mul(own.first));
                                let cells = Cells { view, first, step };
                                let turns = Turns::first(own.len(), step);
                                wide_in_vectors(cells, turns, own.first, sets, level);
                            }
                        },
                    )
                },
            );
            !columns.is_empty()
        });
    }

    #[inline(never)]
    fn list_all(&mut self, scan: &'g Scan, columns: Span, sets: &mut Sets<'_, K>) {
        // A cell that has an option that is P needs no others.
        if (!K::GRUNDY && !scan.is_wide || scan.computing_loop.is_some()) && columns.len() > 1 {
            return columns
                .each()
                .for_each(|column| self.list_all(scan, Span::new(column, column), sets));
        } else if sets.open(columns).is_empty() {
            return;
        }
        self.scanner.slots[self.column] = columns.first;
        if scan.has_long_loop(&self.scanner.slots) {
            let (cells, stack) = ((self.column, columns), &mut self.stack());
            let (scanner, mut reader) = self.reader(scan, sets, stack);
            return scanner.in_lockstep(scan, cells, &mut reader);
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
        let mut open = columns;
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
                1 if scan.is_wide && !turns.meet(column, open) => {}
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
            open = sets.open(open);
            !open.is_empty()
        });
        marks.flush(sets);
    }
}
