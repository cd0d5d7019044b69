//! Picks the turns of a loop that pass its tests, from the factors of a number where those tell.

use super::form::{Form, SLOTS, Span};
use super::scan::{Code, Compiled, Scope};
use super::scanner::{BATCH, Scanner};
use super::vectors::low_bits;
use crate::compile::batch::{Feed, LANES, Mask};
use crate::shape::patches::Call;

/// Fewer turns than this are tested one by one.
const LEAST_BATCH: usize = 32;
/// With more turns than this, the runs between divisors are long enough to take whole.
const LEAST_GAPPED: usize = 128;
const MOST_GAPS: usize = 1 << 15;

impl<'a> Scanner<'a> {
    /// The runs of `span` between divisors or a few multiples, or around the 1 that is coprime to 0, if the scope asks only for other turns.
    #[inline(always)]
    pub fn gaps(&mut self, scope: &Scope, span: Span) -> Option<Vec<Span>> {
        let ([test], slot) = (&scope.tests[..], scope.slot % SLOTS) else {
            return None;
        };
        let is_denial = matches!(test.code, Code::Divides(false) | Code::Coprime(false));
        (is_denial && span.len() > LEAST_GAPPED).then_some(())?;
        self.slots[slot] = span.first;
        let mut ends = if matches!(test.code, Code::Coprime(_)) {
            // Inputs are never negative, so only 1 is coprime to 0.
            let is_zero = |it: &Form| it.factor(slot) == 0 && it.at(&self.slots) == 0;
            let other = &test.inputs[1 - test.inputs.iter().position(is_zero)?];
            let sign = Some(other.factor(slot)).filter(|it| it.abs() == 1)?;
            let turn = span.first + (1 - other.at(&self.slots)) * sign;
            Vec::from_iter(Some(turn).filter(|&it| span.holds(it)))
        } else if let Some((start, sign, divisor)) = self.counted(test, 0, slot) {
            (divisor as usize >= LEAST_GAPPED.max(span.len() / MOST_GAPS)).then_some(())?;
            let first = span.first + (-start * sign).rem_euclid(divisor as i64);
            Vec::from_iter((first..=span.last).step_by(divisor as usize))
        } else {
            let (start, sign, number) = self.counted(test, 1, slot)?;
            let turn = |&divisor: &u64| span.first + (divisor as i64 - start) * sign;
            let turns = self.divisors(number).iter().map(turn);
            Vec::from_iter(turns.filter(|&it| span.holds(it)))
        };
        ends.extend([span.first - 1, span.last + 1]);
        ends.sort_unstable();
        Some(
            ends.windows(2)
                .map(|it| Span::new(it[0] + 1, it[1] - 1))
                .collect(),
        )
    }

    /// The same number is often asked for all along a row.
    pub fn divisors(&mut self, number: u64) -> &[u64] {
        if self.divisors.last() != Some(&number) {
            self.factors.divisors(number, &mut self.divisors);
        }
        &self.divisors
    }

    /// If the input `counter` of `test` goes up or down by one with `slot`, and the other is a positive
    /// number that does not: its value now, its sign, and that number.
    fn counted(&self, test: &Compiled, counter: usize, slot: usize) -> Option<(i64, i64, u64)> {
        let (counter, number) = (test.inputs.get(counter)?, test.inputs.get(1 - counter)?);
        let (sign, value) = (counter.factor(slot), number.at(&self.slots));
        (sign.abs() == 1 && number.factor(slot) == 0 && value > 0)
            .then(|| (counter.at(&self.slots), sign, value as u64))
    }

    /// Takes all of `span` or its first [`BATCH`], and lists its turns that pass the scope's tests.
    pub fn pick(&mut self, scope: &'a Scope, span: Span, picks: &mut Vec<u32>) -> Span {
        let slot = scope.slot % SLOTS;
        let mut batch = Span::new(span.first, span.last.min(span.first + BATCH - 1));
        self.slots[slot] = span.first;
        picks.clear();
        let Some(first) = scope.tests.first() else {
            picks.extend(0..batch.len() as u32);
            return batch;
        };
        let about = |counter| self.counted(first, counter, slot);
        let mut tests = &scope.tests[1..];
        match first.code {
            Code::Divides(true)
                if let Some((_, step)) = scope.turn_of_divisor
                    && let number @ 1.. = first.inputs[0].at(&self.slots)
                    && span.len() <= u32::MAX as usize =>
            {
                let (start, sign) = (
                    first.inputs[1].at(&self.slots),
                    first.inputs[1].factor(slot).signum(),
                );
                let gaps = self
                    .divisors(number as u64)
                    .iter()
                    .map(|&it| (it as i64 - start) * sign);
                let turns = gaps.filter_map(|gap| match step {
                    ..=1 => Some(gap as usize),
                    _ => (gap % step == 0).then(|| (gap / step) as usize),
                });
                picks.extend(
                    turns
                        .filter(|&turn| turn < span.len())
                        .map(|turn| turn as u32),
                );
                batch = span;
            }
            Code::Divides(true)
                if let Some((start, sign, divisor)) = about(0)
                    && let Ok(len) = u32::try_from(span.len()) =>
            {
                let first = (-start * sign).rem_euclid(divisor as i64);
                picks.extend(
                    (first..len.into())
                        .step_by(divisor as usize)
                        .map(|it| it as u32),
                );
                batch = span;
            }
            _ => {
                let is_sieved = |&(place, test): &(usize, &Compiled)| {
                    self.sieve(test, (slot, batch.len()), place == 0)
                };
                let sieved = scope.tests.iter().enumerate().take_while(is_sieved).count();
                match sieved {
                    0 => picks.extend(0..batch.len() as u32),
                    _ => list(&self.flags, batch.len(), picks),
                }
                tests = &scope.tests[sieved..];
            }
        }
        tests
            .iter()
            .for_each(|test| self.sift(test, (slot, span.first), picks));
        batch
    }

    /// Flags those of `len` turns of `slot` that fail `test`, if the factors of a number tell.
    /// The flags of earlier tests stay, unless it `is_first`.
    fn sieve(&mut self, test: &Compiled, (slot, len): (usize, usize), is_first: bool) -> bool {
        let found = match test.code {
            Code::Coprime(false) if !is_first => None,
            Code::Divides(false) | Code::Coprime(_) => {
                (0..2).find_map(|it| Some((it, self.counted(test, it, slot)?)))
            }
            _ => None,
        };
        let Some((counter, (start, sign, number))) = found else {
            return false;
        };
        if is_first {
            self.flags.clear();
            self.flags.resize(len.next_multiple_of(64), 0);
        }
        match test.code {
            Code::Coprime(_) => (self.factors).primes(number, |prime, _| {
                flag_multiples(&mut self.flags, start * sign, prime)
            }),
            _ if counter == 0 => flag_multiples(&mut self.flags, start * sign, number),
            _ => {
                self.divisors(number);
                let turns = self
                    .divisors
                    .iter()
                    .map(|&it| ((it as i64 - start) * sign) as usize);
                (turns.filter(|&turn| turn < len)).for_each(|turn| self.flags[turn] = 1);
            }
        }
        if matches!(test.code, Code::Coprime(false)) {
            self.flags.iter_mut().for_each(|flag| *flag ^= 1);
        }
        true
    }

    /// Keeps the turns of `slot`, counted from `first`, that pass `test`.
    fn sift(&mut self, test: &'a Compiled, (slot, first): (usize, i64), picks: &mut Vec<u32>) {
        let (Code::Test(..), None, LEAST_BATCH..=LANES) = (&test.code, &test.searched, picks.len())
        else {
            return picks.retain(|&pick| {
                self.slots[slot] = first + i64::from(pick);
                self.passes(test)
            });
        };
        self.slots[slot] = first;
        let mut feeds = [Feed::Same(0); Call::MOST_INPUTS];
        for (feed, input) in feeds.iter_mut().zip(&test.inputs) {
            *feed = match (input.at(&self.slots) as u64, input.factor(slot)) {
                (start, 0) => Feed::Same(start),
                (start, step) => Feed::Raised(start, step, picks),
            };
        }
        let (chosen, mut count) = (self.answers(test, picks.len(), &feeds).chosen, 0);
        // Guards mostly hold in long runs.
        for run in chosen.runs(chosen & chosen.shifted_up()) {
            match run.len() {
                1 => picks[count] = picks[run.start],
                _ => picks.copy_within(run.clone(), count),
            }
            count += run.len();
        }
        picks.truncate(count);
    }
}

/// Flags the multiples of `divisor` among the numbers from `first` on.
fn flag_multiples(flags: &mut [u8], first: i64, divisor: u64) {
    let mut multiple = (-first).rem_euclid(divisor as i64) as usize;
    while let Some(flag) = flags.get_mut(multiple) {
        (*flag, multiple) = (1, multiple + divisor as usize);
    }
}

/// Lists those of the first `len` places that are not flagged.
fn list(flags: &[u8], len: usize, picks: &mut Vec<u32>) {
    let mut flagged = Mask::NONE;
    (flagged.0.iter_mut().zip(flags.as_chunks::<64>().0))
        .for_each(|(bits, flags)| *bits = low_bits(flags));
    (!flagged & Mask::first(len)).list(picks);
}
