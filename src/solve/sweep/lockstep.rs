//! Runs a [`Scan`] for many cells in lockstep, so that vectors share the cost of its limits and calls.
//!
//! That suits cells with few options, such as a quotient or the divisors of a heap. A loop takes a
//! turn for all its points at once, and each limit or test leaves fewer of them.
//! A lone cell with a long loop has the turns as its points. For outcomes, the points of a cell drop out once it is won.

use bytemuck::cast_slice;

use super::factors::Divisors;
use super::form::{Form, SLOTS, Span};
use super::kind::ZERO;
use super::points::{Points, count_up, pick_natural};
use super::scan::{Code, Compiled, Scan, Scope};
use super::scanner::{Scanner, TOTAL};
use crate::compile::batch::{Answers, Feed, LANES, divide_each};
use crate::shape::patches::Call;

/// No form reads these, so their columns can count the turns that each point has left, and name its cell.
const TURNS_LEFT: usize = SLOTS;
const CELL: usize = SLOTS + 1;
/// Fewer turns of one cell are not worth taking side by side.
pub(super) const LEAST_SPREAD: usize = 64;
/// So few points are not worth vectors, so they go on one by one if a loop has lasted so many turns.
const STRAGGLERS: usize = 4;
const LONG_LOOP: i64 = 16;
/// A sieve tries each divisor up to the root. With more than this for each number, factoring is quicker.
const MOST_TRIALS: usize = 32;
/// For outcomes the sieve stops after each of these, since the first divisors win most cells.
const FIRST_TRIALS: [usize; 2] = [1, 2];

/// What takes the options that lockstep finds.
pub(super) trait Taker {
    /// Gives each of `cells` the option at one of `addresses`.
    fn take(&mut self, cells: &[i64], addresses: &[i64]);

    /// The sets of outcomes from some cell on, if one with an option that is P needs no other.
    fn outcomes(&self) -> Option<(i64, &[u8])> {
        None
    }
}

impl<F: FnMut(&[i64], &[i64])> Taker for F {
    fn take(&mut self, cells: &[i64], addresses: &[i64]) {
        self(cells, addresses);
    }
}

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
        self.slots[scan.column] = 0;
        let mut room = self.lockstep.take().unwrap_or_default();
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
            if let Some((cell, _)) = self.scan.cells.first()
                && let Some(address) = self.evaluate(cell, points)
            {
                self.room.values.clear();
                self.room.values.resize(points.len, address);
            }
            return self.taker.take(points.first(), &self.room.values);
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
        } else if let Some(turn) = &scope.turn_of_divisor {
            self.divisors(depth, turn, points);
        } else {
            self.turns(depth, points);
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
        let is_won = |set: &u8| -i64::from(set & ZERO as u8);
        self.scanner.level.run(
            #[inline(always)]
            || {
                won.resize(cells.len(), 0);
                if count_up(cells) {
                    let sets = &sets[(cells[0] - first) as usize..];
                    (won.iter_mut().zip(sets)).for_each(|(won, set)| *won = is_won(set));
                } else {
                    let pairs = won.iter_mut().zip(cells);
                    pairs.for_each(|(won, cell)| *won = is_won(&sets[(cell - first) as usize]));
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

    /// Takes the turns of a loop for all points at once, each from its own first.
    fn turns(&mut self, depth: usize, points: &Points) {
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
            self.taker.take(&least[0], addresses);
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

    /// Takes only those turns of a loop that give a divisor of the number in its first test.
    fn divisors(&mut self, depth: usize, (turn, step): &(Form, i64), points: &mut Points) {
        let scope = &self.scan.scopes[depth];
        // A turn that was rounded may give no divisor.
        let tests = &scope.tests[usize::from(*step == 1)..];
        let take_turn = |at: &mut Self, points: &mut Points, has_column: bool| {
            let value = at.quotient(turn, *step, points);
            if has_column {
                points.pop();
            }
            if at.scanner.budget.spend(points.len) {
                at.assign(depth, value, tests, points);
            }
        };
        match self.evaluate(&scope.tests[0].inputs[0], points) {
            Some(number @ 1..) => {
                let (divisors, mut fewer) = (self.scanner.divisors(number as u64).to_vec(), None);
                for (turn, divisor) in (0..).zip(divisors) {
                    let own = fewer.as_mut().unwrap_or(&mut *points);
                    let count = match is_time_to_look(turn) {
                        true => self.pick_open(own, |open, all| open <= all - all / 4),
                        false => own.len,
                    };
                    if count == 0 {
                        break;
                    } else if count < own.len {
                        let open = self.picked(count, own);
                        self.room.points.extend(fewer.replace(open));
                    }
                    self.scanner.slots[scope.slot] = divisor as i64;
                    take_turn(self, fewer.as_mut().unwrap_or(&mut *points), false);
                }
                return self.room.points.extend(fewer);
            }
            Some(_) => return self.turns(depth, points),
            None => {}
        }
        let mut pairs = self.room.pairs.pop().unwrap_or_default();
        let Scratch { values, picks, .. } = &mut *self.room;
        let (first, root) = (
            values[0] as usize,
            (values[points.len - 1] as usize).isqrt(),
        );
        let is_sieved = root <= MOST_TRIALS * points.len && count_up(values);
        if !is_sieved {
            pairs.clear();
            for (place, &number) in (0..).zip(&*values).filter(|it| *it.1 > 0) {
                pairs.extend(place, self.scanner.divisors(number as u64));
            }
        }
        // Every turn divides 0.
        let zeros = self.scanner.level.run(
            #[inline(always)]
            || {
                values.iter_mut().for_each(|number| *number = -*number);
                pick_natural(values, picks)
            },
        );
        let mut own = self.picked(zeros, points);
        if zeros > 0 {
            self.turns(depth, &own);
        }
        let mut tried = 0;
        let first_trials = FIRST_TRIALS.iter().filter(|_| is_sieved);
        let rounds = first_trials.take_while(|&&it| it < root).count();
        let rounds = rounds * usize::from(self.taker.outcomes().is_some());
        for &last in FIRST_TRIALS[..rounds].iter().chain([&root]) {
            let mut done = 0;
            if is_sieved {
                let won = match self.note_won(points) {
                    0 => break,
                    open => (open < points.len).then_some(&self.room.won[..]),
                };
                let trials = if last < root {
                    tried + 1..=last
                } else {
                    1..=root
                };
                self.scanner.level.run(
                    #[inline(always)]
                    || {
                        pairs.sieve((first, points.len), trials, won);
                        done = pairs.divisors.partition_point(|&it| it <= tried as i64);
                        if last == root {
                            pairs.add_greater(first);
                        }
                    },
                );
                tried = last;
            }
            let (places, divisors) = (&pairs.places[done..], &pairs.divisors[done..]);
            for (places, divisors) in places.chunks(LANES).zip(divisors.chunks(LANES)) {
                own.copy(points, Some(places));
                own.push(scope.slot).copy_from_slice(divisors);
                take_turn(self, &mut own, true);
            }
        }
        self.room.points.push(own);
        self.room.pairs.push(pairs);
    }

    /// The value of `call` if it is the same at all points. Otherwise they become the latest values.
    fn value(&mut self, call: &'a Compiled, points: &Points) -> Option<i64> {
        let Some(same) = self.inputs(call, points) else {
            return Some(self.scanner.evaluate(call));
        };
        let Scratch { inputs, values, .. } = &mut *self.room;
        let numbers = &answers(self.scanner, call, (&same, inputs), points.len).values[0];
        values.clear();
        match numbers.integers() {
            Some(all) => values.extend_from_slice(&all[..points.len]),
            None => values.extend((0..points.len).map(|it| numbers.get(it).as_i64().expect(TOTAL))),
        }
        None
    }

    /// Picks the points that pass `test`.
    fn test(&mut self, test: &'a Compiled, points: &Points) -> usize {
        let Some(same) = self.inputs(test, points) else {
            return points.len * self.scanner.evaluate(test) as usize;
        };
        let Scratch { inputs, picks, .. } = &mut *self.room;
        picks.clear();
        match (&test.code, same[1]) {
            (Code::Divides(true), Some(divisor)) if count_up(&inputs[0]) => {
                let multiples = (-inputs[0][0]).rem_euclid(divisor)..points.len as i64;
                picks.extend(multiples.step_by(divisor as usize).map(|it| it as u32));
            }
            (Code::Prime(truth), _) => {
                for number in &mut inputs[0] {
                    *number = -i64::from(self.scanner.factors.is_prime(*number as u64) != *truth);
                }
                return pick_natural(&inputs[0], picks);
            }
            _ => match answers(self.scanner, test, (&same, inputs), points.len).chosen {
                all if all.count() == points.len as u64 => return points.len,
                some => some.list(picks),
            },
        }
        picks.len()
    }

    /// Evaluates the inputs of `call`, and gives those that are the same at all points, unless all are.
    fn inputs(&mut self, call: &Compiled, points: &Points) -> Option<Same> {
        let (Scanner { slots, level, .. }, mut same) = (&*self.scanner, [Some(0); _]);
        for ((input, each), same) in call.inputs.iter().zip(&mut self.room.inputs).zip(&mut same) {
            *same = points.evaluate(input, slots, *level, each);
        }
        same.contains(&None).then_some(same)
    }
}

/// Looking for cells that are won costs about as much as a turn, so it is done after 2, 8, 32 and so on.
fn is_time_to_look(turns: i64) -> bool {
    turns.count_ones() == 1 && turns.trailing_zeros() % 2 == 1
}

type Same = [Option<i64>; Call::MOST_INPUTS];

fn answers<'s, 'a>(
    scanner: &'s mut Scanner<'a>,
    call: &'a Compiled,
    (same, each): (&Same, &[Vec<i64>]),
    len: usize,
) -> &'s Answers {
    let feeds: [_; Call::MOST_INPUTS] = std::array::from_fn(|input| match same[input] {
        Some(value) => Feed::Same(value as u64),
        None => Feed::U64(cast_slice(&each[input])),
    });
    scanner.answers(call, len, &feeds)
}

/// Lowers each of `least` to its own of `values`. If there are none yet, it takes those.
#[inline(always)]
fn lower(least: &mut Vec<i64>, values: &mut Vec<i64>) {
    if least.is_empty() {
        return std::mem::swap(least, values);
    }
    (least.iter_mut().zip(values)).for_each(|(least, value)| *least = (*least).min(*value));
}
