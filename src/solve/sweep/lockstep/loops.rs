//! Takes the turns of a loop: one for all points at once, or all for one point.

use super::{Lockstep, Scratch, is_time_to_look, lower};
use crate::compile::batch::LANES;
use crate::solve::sweep::form::{SLOTS, Span};
use crate::solve::sweep::points::{Points, pick_natural};

/// No form reads these, so their columns can count the turns that each point has left, and name its cell.
pub(super) const TURNS_LEFT: usize = SLOTS;
const CELL: usize = SLOTS + 1;
/// Fewer turns of one cell are not worth taking side by side.
pub(in crate::solve::sweep) const LEAST_SPREAD: usize = 64;
/// So few points are not worth vectors, so they go on one by one if a loop has lasted so many turns.
const STRAGGLERS: usize = 4;
const LONG_LOOP: i64 = 16;

impl Lockstep<'_, '_> {
    /// Takes the turns of a loop for all points at once, each from its own first.
    pub(super) fn turns(&mut self, depth: usize, points: &Points) {
        let (scope, level) = (&self.scan.scopes[depth], self.scanner.level);
        if points.len == 1 && self.scan.computing_loop == Some(depth) {
            return self.spread(depth, points, 0);
        }
        let mut span = Span::ALL;
        self.room.least.iter_mut().for_each(Vec::clear);
        for (factor, rest) in &scope.bounds.0 {
            match self.quotient(rest, factor.abs(), points) {
                Some(most) => span = span.limited(factor.signum(), most),
                None => level.run(
                    #[inline(always)]
                    || {
                        lower(
                            &mut self.room.least[usize::from(*factor < 0)],
                            &mut self.room.values,
                        )
                    },
                ),
            }
        }
        let mut own = self.picked(points.len, points);
        let [negated_firsts, lasts] = &mut self.room.least;
        let differ = !negated_firsts.is_empty();
        level.run(
            #[inline(always)]
            || {
                lasts.resize(own.len, span.last);
                negated_firsts.resize(own.len, -span.first);
                for (first, last) in negated_firsts.iter_mut().zip(&mut *lasts) {
                    *first = span.first.max(-*first);
                    *last = span.last.min(*last) - *first;
                }
            },
        );
        if differ {
            own.push(scope.slot).copy_from_slice(negated_firsts);
        }
        own.push(TURNS_LEFT).copy_from_slice(lasts);
        for turn in span.first.. {
            if is_time_to_look(turn - span.first) && self.note_won(&own) < own.len {
                (own.last(0).iter_mut().zip(&self.room.won)).for_each(|(left, won)| *left |= won);
            }
            let count = level.run(
                #[inline(always)]
                || pick_natural(own.last(0), &mut self.room.picks),
            );
            if count == 0 || !self.scanner.budget.spend(count) {
                break;
            } else if count < own.len {
                let fewer = self.picked(count, &own);
                self.room.points.push(std::mem::replace(&mut own, fewer));
            }
            if count <= STRAGGLERS && turn - span.first >= LONG_LOOP {
                (0..count).for_each(|point| self.alone(depth, &own, point));
                break;
            }
            self.scanner.slots[scope.slot] = turn;
            self.sift(&scope.tests, depth + 1, &mut own);
            level.run(
                #[inline(always)]
                || {
                    own.last(0).iter_mut().for_each(|left| *left -= 1);
                    if differ {
                        own.last(1).iter_mut().for_each(|turn| *turn += 1);
                    }
                },
            );
        }
        self.room.points.push(own);
    }

    /// Runs the scope at `depth` for one of `points`, from its first turn again.
    fn alone(&mut self, depth: usize, points: &Points, point: usize) {
        let (scan, cell) = (self.scan, points.first()[point]);
        if scan.computing_loop == Some(depth) {
            return self.spread(depth, points, point);
        }
        points.load(point, &mut self.scanner.slots);
        let column = self.scanner.slots[scan.column];
        let Scratch { values, least, .. } = &mut *self.room;
        let mut flush = |addresses: &mut Vec<i64>| {
            least[0].clear();
            least[0].resize(addresses.len(), cell);
            self.taker.take_each(&least[0], addresses);
            addresses.clear();
        };
        values.clear();
        (self.scanner).scope(
            &scan.scopes[depth..],
            scan,
            Span::new(column, column),
            &mut |slots, turns| {
                let first = scan.cells.first().map_or(0, |cell| cell.0.at(slots));
                turns.each(|turn| {
                    if values.len() == LANES {
                        flush(values);
                    }
                    values.push(first.wrapping_add(turns.step.wrapping_mul(turn as i64)));
                });
                true
            },
        );
        if !values.is_empty() {
            flush(values);
        }
    }

    /// The same, with the turns of the loop as points.
    fn spread(&mut self, depth: usize, points: &Points, point: usize) {
        let (scope, cell) = (&self.scan.scopes[depth], points.first()[point]);
        points.load(point, &mut self.scanner.slots);
        let mut span = scope.bounds.within(Span::ALL, &self.scanner.slots);
        let (mut own, mut picks) = (self.room.points.pop().unwrap_or_default(), Vec::new());
        // The first turns may win the cell, or pass the end of a loop whose bounds are loose.
        let mut most = LEAST_SPREAD;
        while !span.is_empty() && self.scanner.budget.spend(span.len().min(most)) {
            let first = span.first;
            let turns = Span::new(first, first + most as i64 - 1).and(span);
            self.scanner.pick(scope, turns, &mut picks);
            (span.first, most) = (turns.last + 1, LANES.min(2 * most));
            if picks.is_empty() {
                continue;
            }
            own.reset(picks.len());
            own.push(CELL).fill(cell);
            let turns = own.push(scope.slot).iter_mut().zip(&picks);
            turns.for_each(|(turn, &pick)| *turn = first + i64::from(pick));
            own.push(TURNS_LEFT).fill(0);
            self.scope(depth + 1, &mut own);
            if own.last(0).last() < Some(&0) || self.note_won(&own) == 0 {
                break;
            }
        }
        self.room.points.push(own);
    }
}
