//! Takes those turns of a loop that give a divisor.

use std::ops::RangeInclusive;

use smallvec::SmallVec;

use super::{Lockstep, Scratch, is_time_to_look};
use crate::compile::batch::LANES;
use crate::solve::sweep::cells::FEW_COLUMNS;
use crate::solve::sweep::factors::Factors;
use crate::solve::sweep::form::{Form, Span};
use crate::solve::sweep::points::{Points, count_up, pick_natural};

/// A sieve tries each divisor up to the root. With more than this for each number, factoring is quicker.
const MOST_TRIALS: usize = 32;
/// For outcomes the sieve stops after each of these, since the first divisors win most cells.
const FIRST_TRIALS: [usize; 2] = [1, 2];

impl Lockstep<'_, '_> {
    /// Takes only those turns of a loop that give a divisor of the number in its first test.
    pub(super) fn divisors(&mut self, depth: usize, points: &mut Points) {
        let scope = &self.scan.scopes[depth];
        match self.evaluate(&scope.tests[0].inputs[0], points) {
            Some(number @ 1..) => return self.divisors_of(number as u64, depth, points),
            Some(_) => return self.turns(depth, points),
            None => {}
        }
        let mut pairs = self.room.pairs.pop().unwrap_or_default();
        let Scratch { values, picks, .. } = &mut *self.room;
        let (first, last) = (values[0] as usize, values[points.len - 1] as usize);
        let wants_primes = scope.wants_primes();
        let is_sieved =
            !wants_primes && last.isqrt() <= MOST_TRIALS * points.len && count_up(values);
        if wants_primes {
            pairs.primes(values, self.scanner.factors);
        } else if !is_sieved {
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
        if zeros > 0 {
            let own = self.picked(zeros, points);
            self.turns(depth, &own);
            self.room.points.push(own);
        }
        match is_sieved {
            true => self.sieve((first, last.isqrt()), &mut pairs, depth, points),
            false => self.take_pairs(&pairs, depth, points),
        }
        self.room.pairs.push(pairs);
    }

    /// The same, if all points have one `number`.
    fn divisors_of(&mut self, number: u64, depth: usize, points: &mut Points) {
        let (mut divisors, mut fewer) = (Vec::new(), None);
        match self.scan.scopes[depth].wants_primes() {
            true => (self.scanner.factors).primes(number, |prime, _| divisors.push(prime)),
            false => divisors.extend_from_slice(self.scanner.divisors(number)),
        }
        // A vector takes many options that lie side by side, so no cell need drop out.
        let is_last = depth + 1 == self.scan.scopes.len();
        let is_run = is_last && points.len >= FEW_COLUMNS && count_up(points.first()) && {
            self.scanner.slots[self.scan.scopes[depth].slot] = 0;
            self.addresses(points);
            count_up(&self.room.values)
        };
        if is_run && self.shift(&divisors, depth, points).is_some() {
            return;
        }
        let mut first = 0;
        while first < divisors.len() {
            let own = fewer.as_mut().unwrap_or(&mut *points);
            let count = match first {
                0 => own.len,
                _ => self.pick_open(own, |open, all| open <= all - all / 4),
            };
            if count == 0 {
                break;
            } else if count < own.len {
                let open = self.picked(count, own);
                self.room.points.extend(fewer.replace(open));
            }
            let end = (first + 1..divisors.len()).find(|&it| is_time_to_look(it as i64));
            let some = &divisors[first..end.unwrap_or(divisors.len())];
            let own = fewer.as_mut().unwrap_or(&mut *points);
            if self.shift(some, depth, own).is_none() {
                for &divisor in some {
                    self.scanner.slots[self.scan.scopes[depth].slot] = divisor as i64;
                    self.take_turn(depth, own, false);
                }
            }
            first += some.len();
        }
        self.room.points.extend(fewer);
    }

    /// Takes the turns for some `divisors` together, if they are the last loop's, and all points have the same.
    /// Each then only shifts the addresses.
    fn shift(&mut self, divisors: &[u64], depth: usize, points: &Points) -> Option<()> {
        let ([scope], [(address, _)]) = (&self.scan.scopes[depth..], &self.scan.cells[..]) else {
            return None;
        };
        let (turn, 1) = scope.turn_of_divisor.as_ref()? else {
            return None;
        };
        let is_untested = scope.tests.len() == 1 + usize::from(scope.wants_primes());
        let mut forms = scope.limits.iter().chain([turn]);
        (is_untested && !forms.any(|it| points.differ_in(it))).then_some(())?;
        let (slots, mut shifts) = (&mut self.scanner.slots, SmallVec::<[_; 32]>::new());
        let span = scope.bounds.within(Span::ALL, slots);
        for &divisor in divisors {
            slots[scope.slot] = divisor as i64;
            let turn = Some(turn.at(slots)).filter(|&it| span.holds(it));
            shifts.extend(turn.map(|it| it.wrapping_mul(address.factor(scope.slot))));
        }
        slots[scope.slot] = 0;
        if !shifts.is_empty() && self.scanner.budget.spend(points.len * shifts.len()) {
            self.addresses(points);
            (self.taker).take_shifted(points.first(), &mut self.room.values, &shifts);
        }
        Some(())
    }

    /// The same, if their numbers count up from the `first`, and the last has this `root`.
    fn sieve(
        &mut self,
        (first, root): (usize, usize),
        pairs: &mut Divisors,
        depth: usize,
        points: &Points,
    ) {
        let (mut tried, may_win) = (0, self.taker.outcomes().is_some());
        let early = FIRST_TRIALS.into_iter().filter(|&it| may_win && it < root);
        // Small options are the likeliest to be P, so those come first.
        let scope = &self.scan.scopes[depth];
        let sign = |form: &Form| form.factor(scope.slot).signum();
        let greater_first = may_win
            && (self.scan.cells.iter()).any(|it| sign(&it.0) == -sign(&scope.tests[0].inputs[1]));
        for last in early.chain([root]) {
            let trials = std::mem::replace(&mut tried, last) + 1..=last;
            // The greater factors come apart, since they lead to another part of the grid.
            for is_second in [false, true] {
                let won = match self.note_won(points) {
                    0 => return,
                    open => (open < points.len).then_some(&self.room.won[..]),
                };
                self.scanner.level.run(
                    #[inline(always)]
                    || {
                        if !is_second {
                            pairs.sieve((first, points.len), trials.clone(), won);
                        }
                        if is_second || greater_first {
                            pairs.exchange(first);
                        }
                    },
                );
                self.take_pairs(pairs, depth, points);
            }
        }
    }

    /// Takes a turn for each of some pairs.
    fn take_pairs(
        &mut self,
        Divisors { places, divisors }: &Divisors,
        depth: usize,
        points: &Points,
    ) {
        let mut own = self.room.points.pop().unwrap_or_default();
        for (places, divisors) in places.chunks(LANES).zip(divisors.chunks(LANES)) {
            own.copy(points, Some(places));
            own.push(self.scan.scopes[depth].slot)
                .copy_from_slice(divisors);
            self.take_turn(depth, &mut own, true);
        }
        self.room.points.push(own);
    }

    /// Takes the turn that gives the divisor in the scope's slot, which may be the latest column of `points`.
    fn take_turn(&mut self, depth: usize, points: &mut Points, has_column: bool) {
        let scope = &self.scan.scopes[depth];
        let (turn, step) = (scope.turn_of_divisor.as_ref()).expect("the loop asks for divisors");
        let value = self.quotient(turn, *step, points);
        if has_column {
            points.pop();
        }
        if self.scanner.budget.spend(points.len) {
            // A turn that was rounded may give no divisor.
            let known = usize::from(*step == 1) * (1 + usize::from(scope.wants_primes()));
            self.assign(depth, value, &scope.tests[known..], points);
        }
    }
}

/// Divisors of several numbers, each with the place of its number.
#[derive(Default)]
pub(super) struct Divisors {
    places: Vec<u32>,
    divisors: Vec<i64>,
}

impl Divisors {
    fn clear(&mut self) {
        self.places.clear();
        self.divisors.clear();
    }

    fn extend(&mut self, place: u32, divisors: &[u64]) {
        self.divisors
            .extend_from_slice(bytemuck::cast_slice(divisors));
        self.places.resize(self.divisors.len(), place);
    }

    /// Makes them the prime factors of the positive `numbers`.
    fn primes(&mut self, numbers: &[i64], factors: &Factors) {
        self.clear();
        let first = numbers[0];
        if let Some(pairs) = count_up(numbers)
            .then(|| factors.listed(first, numbers.len()))
            .flatten()
        {
            (self.places).extend(pairs.iter().map(|it| (i64::from(it[0]) - first) as u32));
            return (self.divisors).extend(pairs.iter().map(|it| i64::from(it[1])));
        }
        for (place, &number) in (0..).zip(numbers).filter(|it| *it.1 > 0) {
            factors.primes(number as u64, |prime, _| {
                self.places.push(place);
                self.divisors.push(prime as i64);
            });
        }
    }

    /// Makes them the `trials` that are the lesser factor of one of `len` numbers from `first` on.
    /// It leaves out the places where `skipped` has -1.
    #[inline(always)]
    fn sieve(
        &mut self,
        (first, len): (usize, usize),
        trials: RangeInclusive<usize>,
        skipped: Option<&[i64]>,
    ) {
        self.clear();
        let Self { places, divisors } = self;
        for small in trials {
            let mut place = first.div_ceil(small).max(small) * small - first;
            let mut count = places.len();
            places.resize(count + len / small + 1, 0);
            let room = &mut places[..];
            while place < len {
                room[count] = place as u32;
                count += skipped.map_or(1, |it| (it[place] + 1) as usize);
                place += small;
            }
            places.truncate(count);
            divisors.resize(count, small as i64);
        }
    }

    /// Replaces each by the factor that goes with it.
    #[inline(always)]
    fn exchange(&mut self, first: usize) {
        for (divisor, &place) in self.divisors.iter_mut().zip(&self.places) {
            // A quotient that is whole comes out exactly, and the sum has it in its low bits.
            const SHIFT: f64 = (1_u64 << 52) as f64;
            let quotient = (first as f64 + f64::from(place))
                / (f64::from_bits(*divisor as u64 | SHIFT.to_bits()) - SHIFT);
            *divisor = ((quotient + SHIFT).to_bits() - SHIFT.to_bits()) as i64;
        }
    }
}
