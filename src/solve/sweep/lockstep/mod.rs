//! Runs a [`Scan`] for many cells in lockstep, so that vectors share the cost of its limits and calls.
//!
//! That suits cells with few options, such as a quotient or the divisors of a heap. A loop takes a
//! turn for all its points at once, and each limit or test leaves fewer of them.
//! A lone cell with a long loop has the turns as its points. For outcomes, the points of a cell drop out once it is won.

mod calls;
mod divisors;
mod loops;
mod replay;

pub(super) use loops::LEAST_SPREAD;
pub(super) use replay::Records;

use super::form::{Form, Span};
use super::kind::ZERO;
use super::points::{Points, count_up, pick_natural};
use super::scan::{Compiled, Scan, Scope};
use super::scanner::Scanner;
use super::taker::Taker;
use crate::compile::batch::{LANES, divide_each};
use crate::shape::patches::Call;
use divisors::Divisors;
use loops::TURNS_LEFT;

/// What a thread keeps from one scan to the next.
#[derive(Default)]
pub(super) struct Scratch {
    points: Vec<Points>,
    pairs: Vec<Divisors>,
    /// Values of forms and calls, and two running results.
    inputs: [Vec<i64>; Call::MOST_INPUTS],
    values: Vec<i64>,
    least: [Vec<i64>; 2],
    picks: Vec<u32>,
    /// For each point, -1 if its cell is won, and else 0.
    won: Vec<i64>,
}

struct Lockstep<'s, 'a> {
    scanner: &'s mut Scanner<'a>,
    scan: &'a Scan,
    axis: usize,
    room: &'s mut Scratch,
    taker: &'s mut dyn Taker,
}

impl<'a> Scanner<'a> {
    /// Shows `taker` some of `cells` at a time, and the address of an option of each.
    /// The cells differ in the slot `axis`, which is the column's or a lone heap's.
    pub fn in_lockstep(
        &mut self,
        scan: &'a Scan,
        (axis, cells): (usize, Span),
        taker: &mut dyn Taker,
    ) {
        let cells = scan.cells_on(axis, cells, &self.slots);
        let mut room = self.lockstep.take().unwrap_or_default();
        let shared = scan.of_any_row.as_ref();
        if shared.is_some_and(|it| self.replay(it, cells, &mut room, taker).is_some()) {
            self.lockstep = Some(room);
            return;
        }
        self.slots[scan.column] = 0;
        let mut points = room.points.pop().unwrap_or_default();
        let mut lockstep = Lockstep {
            scanner: self,
            scan,
            axis,
            room: &mut room,
            taker,
        };
        for first in cells.each().step_by(LANES) {
            points.reset(LANES.min((cells.last - first + 1) as usize));
            lockstep.scanner.level.run(
                #[inline(always)]
                || (points.push(axis).iter_mut().zip(first..)).for_each(|(cell, it)| *cell = it),
            );
            // Cells that count up are much quicker to list, unless few are left.
            let count = lockstep.pick_open(&points, |open, all| open <= all / 4);
            lockstep.keep(count, &scan.tests, 0, &mut points);
        }
        room.points.push(points);
        self.lockstep = Some(room);
    }
}

impl<'a> Lockstep<'_, 'a> {
    fn scope(&mut self, depth: usize, points: &mut Points) {
        let Some(scope) = self.scan.scopes.get(depth) else {
            self.addresses(points);
            return self.taker.take_each(points.first(), &self.room.values);
        };
        if let Some(call) = &scope.value {
            let value = self.value(call, points);
            self.assign(depth, value, &scope.tests, points);
        } else if scope.slot == self.scan.column {
            // The first scope's limits were met from the start.
            let count = match depth {
                0 if self.axis == scope.slot => points.len,
                _ => self.limit(scope, points, None),
            };
            self.keep(count, &scope.tests, depth + 1, points);
        } else if let Some((factor, rest)) = scope.pinned_by.map(|it| &scope.bounds.0[it]) {
            let same = self.quotient(rest, -factor, points);
            self.assign(depth, same, &scope.tests, points);
        } else if scope.turn_of_divisor.is_some() {
            self.divisors(depth, points);
        } else {
            self.turns(depth, points);
        }
    }

    /// Makes the latest values the addresses of the options.
    fn addresses(&mut self, points: &Points) {
        let cell = self.scan.cells.first();
        if let Some(address) = cell.map_or(Some(0), |cell| self.evaluate(&cell.0, points)) {
            self.room.values.clear();
            self.room.values.resize(points.len, address);
        }
    }

    /// Gives the scope's slot this `value`, or else the latest values, and goes on where it is in bounds.
    fn assign(
        &mut self,
        depth: usize,
        value: Option<i64>,
        tests: &'a [Compiled],
        points: &mut Points,
    ) {
        let scope = &self.scan.scopes[depth];
        let most = scope.too_large();
        let held = |value: i64| value.min(most).max(-most);
        match value {
            Some(value) => self.scanner.slots[scope.slot] = held(value),
            None => self.scanner.level.run(
                #[inline(always)]
                || {
                    let column = points.push(scope.slot).iter_mut();
                    (column.zip(&self.room.values)).for_each(|(to, &value)| *to = held(value));
                },
            ),
        }
        let ends = scope.ends_loop && self.scan.scopes[depth - 1].pinned_by.is_none();
        let count = self.limit(scope, points, ends.then_some(value.is_none()));
        self.keep(count, tests, depth + 1, points);
        if value.is_none() {
            points.pop();
        }
    }

    /// Goes on to the scope at `depth` with the points that pass `tests`.
    fn sift(&mut self, tests: &'a [Compiled], depth: usize, points: &mut Points) {
        let Some((test, others)) = tests.split_first() else {
            return self.scope(depth, points);
        };
        let count = self.test(test, points);
        self.keep(count, others, depth, points);
    }

    /// The same for the `count` points that were just picked.
    fn keep(&mut self, count: usize, tests: &'a [Compiled], depth: usize, points: &mut Points) {
        if count == points.len {
            self.sift(tests, depth, points);
        } else if count > 0 {
            let mut kept = self.picked(count, points);
            self.sift(tests, depth, &mut kept);
            self.room.points.push(kept);
        }
    }

    /// Notes which points are of cells that are won, and gives the number of the others.
    fn note_won(&mut self, points: &Points) -> usize {
        let Some((first, sets)) = self.taker.outcomes() else {
            return points.len;
        };
        let (cells, won) = (points.first(), &mut self.room.won);
        self.scanner.level.run(
            #[inline(always)]
            || {
                won.resize(cells.len(), 0);
                if count_up(cells) {
                    let sets = &sets[(cells[0] - first) as usize..];
                    (won.iter_mut().zip(sets)).for_each(|(won, set)| *won = if_won(set));
                } else {
                    let pairs = won.iter_mut().zip(cells);
                    pairs.for_each(|(won, cell)| *won = if_won(&sets[(cell - first) as usize]));
                }
                (cells.len()).wrapping_add_signed(won.iter().sum::<i64>() as isize)
            },
        )
    }

    /// Picks the points of cells that are not won, if so many of all are `worth` it, and else all.
    fn pick_open(&mut self, points: &Points, worth: fn(usize, usize) -> bool) -> usize {
        match self.note_won(points) {
            open if open < points.len && worth(open, points.len) => {
                pick_natural(&self.room.won, &mut self.room.picks)
            }
            _ => points.len,
        }
    }

    fn picked(&mut self, count: usize, points: &Points) -> Points {
        let mut kept = self.room.points.pop().unwrap_or_default();
        kept.copy(points, (count < points.len).then_some(&self.room.picks));
        kept
    }

    fn evaluate(&mut self, form: &Form, points: &Points) -> Option<i64> {
        let Scanner { slots, level, .. } = &*self.scanner;
        points.evaluate(form, slots, *level, &mut self.room.values)
    }

    /// The same for a form over a positive number, rounded down.
    fn quotient(&mut self, form: &Form, by: i64, points: &Points) -> Option<i64> {
        let same = self.evaluate(form, points);
        if same.is_none() && by > 1 {
            self.scanner.level.run(
                #[inline(always)]
                || divide_each(&mut self.room.values, by),
            );
        }
        same.map(|it| it.div_euclid(by))
    }

    /// Picks the points that meet the scope's limits. If a value that is too large `ends` the loop
    /// outside, that says whether the value has a column, which then follows the loop's.
    fn limit(&mut self, scope: &Scope, points: &mut Points, ends: Option<bool>) -> usize {
        let level = self.scanner.level;
        debug_assert!(ends.is_none_or(|back| points.slot(back.into()) == TURNS_LEFT));
        self.room.least[0].clear();
        for limit in &scope.limits {
            let same = self.evaluate(limit, points);
            let ends = ends.filter(|_| limit.factor(scope.slot) < 0);
            let left = ends.map_or(&mut [][..], |back| points.last(back.into()));
            let Scratch { values, least, .. } = &mut *self.room;
            match same {
                Some(0..) => {}
                Some(_) => {
                    left.fill(-1);
                    return 0;
                }
                None => level.run(
                    #[inline(always)]
                    || {
                        (left.iter_mut().zip(&*values)).for_each(|(left, it)| *left |= it >> 63);
                        lower(&mut least[0], values);
                    },
                ),
            }
        }
        let Scratch { least, picks, .. } = &mut *self.room;
        match least[0].is_empty() {
            true => points.len,
            false => level.run(
                #[inline(always)]
                || pick_natural(&least[0], picks),
            ),
        }
    }
}

/// -1 if a `set` of outcomes has one that is P, and else 0.
#[inline(always)]
fn if_won(set: &u8) -> i64 {
    -i64::from(set & ZERO as u8)
}

/// Looking for cells that are won costs about as much as a turn, so it is done after 2, 8, 32 and so on.
fn is_time_to_look(turns: i64) -> bool {
    turns.count_ones() == 1 && turns.trailing_zeros() % 2 == 1
}

/// Lowers each of `least` to its own of `values`. If there are none yet, it takes those.
#[inline(always)]
fn lower(least: &mut Vec<i64>, values: &mut Vec<i64>) {
    if least.is_empty() {
        return std::mem::swap(least, values);
    }
    // A `min` in place would become masked stores, which are slow on AMD.
    (values.iter_mut().zip(&*least)).for_each(|(value, least)| *value -= least);
    (least.iter_mut().zip(values)).for_each(|(least, gap)| *least += (*gap).min(0));
}
