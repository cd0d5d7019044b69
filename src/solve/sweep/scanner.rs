//! Runs a [`Scan`] for one row, and gives its options many at a time.

use num_integer::Integer;

use super::factors::Factors;
use super::form::{SLOTS, Slots, Span};
use super::lockstep;
use super::masks::Masks;
use super::multiples::Multiples;
use super::scan::{Code, Compiled, Scan, Scope};
use super::searches::Searches;
use super::vectors::low_bits;
use crate::compile::batch::{Answers, Batch, Feed, LANES, Mask, NoTable, Program, Runner};
use crate::compile::scalar::Env;
use crate::formula::{Evaluator, Fold, ops};
use crate::shape::patches::Call;
use crate::simd::Level;

/// How many turns are tested at a time: few enough to stay in cache, and to stop early for outcomes.
const BATCH: i64 = LANES as i64;
/// Fewer turns than this are tested one by one.
const LEAST_BATCH: usize = 32;
/// With more turns than this, the runs between divisors are long enough to take whole.
const LEAST_GAPPED: usize = 128;
/// So many turns take some milliseconds at most.
const ASK_EVERY: u64 = 1 << 17;
/// A search counts as so many.
const SEARCH_TURNS: usize = 16;
pub(super) const TOTAL: &str = "a call has a value wherever its needs are met";

/// The turns of the last loop, from the one in the slots: the first `count`, or those of `picks`.
#[derive(Clone, Copy)]
pub(super) struct Turns<'a> {
    pub count: usize,
    pub picks: Option<&'a [u32]>,
    /// If several cells of a masked scan are asked for: 0 for each turn that fails its tests.
    pub mask: Option<&'a [i8]>,
    /// What a turn adds to the cell of the option's first part.
    pub step: i64,
}

impl Turns<'_> {
    #[inline(always)]
    pub fn first(count: usize, step: i64) -> Self {
        Self {
            count,
            picks: None,
            mask: None,
            step,
        }
    }

    #[inline(always)]
    pub fn each(self, mut visit: impl FnMut(usize)) {
        match self.picks {
            Some(picks) => picks.iter().for_each(|&turn| visit(turn as usize)),
            None => (0..self.count).for_each(visit),
        }
    }
}

/// What one thread needs to scan.
pub(super) struct Scanner<'a> {
    pub slots: Slots,
    env: Env,
    pub inputs: [u64; Call::MOST_INPUTS],
    pub factors: &'a Factors,
    /// Spare lists of picks.
    spare: Vec<Vec<u32>>,
    flags: Vec<u8>,
    divisors: Vec<u64>,
    pub level: Level,
    pub lockstep: Option<Box<lockstep::Scratch>>,
    pub masks: Option<Box<Masks>>,
    pub records: lockstep::Records,
    pub searches: Searches,
    pub budget: Budget<'a>,
    runners: Vec<(&'a Program, Runner<'a>)>,
}

/// The turns that were taken.
pub(super) struct Budget<'a> {
    /// It is asked as turns are `spent`. Once it has said no, every scan is cut short.
    may_go_on: &'a dyn Fn() -> bool,
    pub spent: u64,
    pub is_halted: bool,
}

impl Budget<'_> {
    /// Counts some turns, and says whether to go on.
    #[inline(always)]
    pub fn spend(&mut self, turns: usize) -> bool {
        let round = self.spent / ASK_EVERY;
        self.spent += turns as u64;
        if self.spent / ASK_EVERY > round {
            self.is_halted |= !(self.may_go_on)();
        }
        !self.is_halted
    }
}

/// How the loops outside should go on.
#[derive(PartialEq)]
pub(super) enum Next {
    Turn,
    EndLoop,
    Stop,
}

impl<'a> Scanner<'a> {
    pub fn new(factors: &'a Factors, level: Level, may_go_on: &'a dyn Fn() -> bool) -> Self {
        Self {
            slots: [0; SLOTS],
            env: Env::new(),
            inputs: [0; _],
            factors,
            spare: Vec::new(),
            flags: Vec::new(),
            divisors: Vec::new(),
            level,
            lockstep: None,
            masks: None,
            records: lockstep::Records::default(),
            searches: Searches::default(),
            budget: Budget {
                may_go_on,
                spent: 0,
                is_halted: false,
            },
            runners: Vec::new(),
        }
    }

    /// Shows `visit` the options of `columns` in the row that the slots hold, until it returns false.
    #[inline]
    pub fn scan(
        &mut self,
        scan: &'a Scan,
        columns: Span,
        visit: &mut dyn FnMut(&Slots, Turns<'_>) -> bool,
    ) {
        if let ([column, last], 1) = (&scan.scopes[..], columns.len())
            && scan.is_one_loop
        {
            let is_inside = !column.bounds.within(columns, &self.slots).is_empty();
            self.slots[column.slot % SLOTS] = columns.first;
            let span = last.bounds.within(Span::ALL, &self.slots);
            if is_inside && !span.is_empty() && self.budget.spend(1) {
                self.slots[last.slot % SLOTS] = span.first;
                visit(&self.slots, Turns::first(span.len(), scan.cells[0].1));
            }
        } else if scan.tests.iter().all(|test| self.passes(test)) {
            self.scope(&scan.scopes, scan, columns, visit);
        }
    }

    /// The same for a scan that [`Scan::loops_over_runs`], but it shows the turns of that loop.
    /// Such a scan is not masked and does not end in a multiple, so its last scope can be left off.
    pub fn scan_runs(&mut self, scan: &'a Scan, visit: &mut dyn FnMut(&Slots, Turns<'_>) -> bool) {
        if scan.tests.iter().all(|test| self.passes(test)) {
            self.scope(
                &scan.scopes[..scan.scopes.len() - 1],
                scan,
                Span::NONE,
                visit,
            );
        }
    }

    /// Runs the first of some `scopes` of `scan`, and the others within it.
    pub fn scope(
        &mut self,
        scopes: &'a [Scope],
        scan: &'a Scan,
        columns: Span,
        visit: &mut dyn FnMut(&Slots, Turns<'_>) -> bool,
    ) -> Next {
        let (scope, is_last) = (&scopes[0], scopes.len() == 1);
        let whole = if scope.slot == scan.column {
            columns
        } else {
            Span::ALL
        };
        let mut span = scope.bounds.within(whole, &self.slots);
        if let Some(call) = &scope.value {
            match self.evaluate(call) {
                value if span.holds(value) => span = Span::new(value, value),
                value if scope.ends_loop && value > span.last && !span.is_empty() => {
                    return Next::EndLoop;
                }
                _ => return Next::Turn,
            }
        }
        if scope.is_multiplier && (scopes.len() > 2 || scan.ends_in_multiple) {
            let Some(all) = Multiples::of(scopes, span, &mut self.slots) else {
                return Next::Turn;
            };
            let goes_on = if scopes.len() == 2 {
                all.enter(0, &mut self.slots);
                visit(
                    &self.slots,
                    Turns::first(all.count, all.step(&scan.cells[0].0)),
                )
            } else {
                (0..all.count).all(|turn| {
                    all.enter(turn, &mut self.slots);
                    self.budget.spend(1)
                        && self.scope(&scopes[2..], scan, columns, visit) != Next::Stop
                })
            };
            return if goes_on { Next::Turn } else { Next::Stop };
        }
        if scan.is_masked && is_last && span.len() > 1 {
            let mut masks = self.masks.take().unwrap_or_default();
            let turns = Turns {
                mask: Some(masks.of(scope, span, self)),
                ..Turns::first(span.len(), 1)
            };
            self.slots[scope.slot % SLOTS] = span.first;
            let goes_on = self.budget.spend(span.len()) && visit(&self.slots, turns);
            self.masks = Some(masks);
            return if goes_on { Next::Turn } else { Next::Stop };
        }
        let mut turns = |at: &mut Self, span: Span, picks: Option<&[u32]>| {
            let count = picks.map_or(span.len(), <[u32]>::len);
            if is_last {
                at.slots[scope.slot % SLOTS] = span.first;
                let turns = Turns {
                    picks,
                    ..Turns::first(count, scan.cells.first().map_or(0, |cell| cell.1))
                };
                let is_outer = scan.loops_over_runs && scope.slot != scan.column;
                return count == 0
                    || (!is_outer || at.budget.spend(count)) && visit(&at.slots, turns);
            }
            for turn in 0..count {
                if !at.budget.spend(1) {
                    return false;
                }
                at.slots[scope.slot % SLOTS] =
                    span.first + picks.map_or(turn as i64, |picks| picks[turn].into());
                match at.scope(&scopes[1..], scan, columns, visit) {
                    Next::Turn => {}
                    next => return next == Next::EndLoop,
                }
            }
            true
        };
        if is_last && let Some(gaps) = self.gaps(scope, span) {
            let goes_on =
                self.budget.spend(span.len()) && gaps.into_iter().all(|it| turns(self, it, None));
            return if goes_on { Next::Turn } else { Next::Stop };
        }
        let goes_on = scope.tests.is_empty() && turns(self, span, None)
            || !scope.tests.is_empty() && {
                let (mut picks, mut goes_on) = (self.spare.pop().unwrap_or_default(), true);
                let mut batches = 0;
                while goes_on && !span.is_empty() {
                    // An option that is P often lies at one end, so the last batch comes second.
                    let batch = if is_last && batches == 1 && span.len() > LANES {
                        span.last -= BATCH;
                        self.pick(
                            scope,
                            Span::new(span.last + 1, span.last + BATCH),
                            &mut picks,
                        )
                    } else {
                        let batch = self.pick(scope, span, &mut picks);
                        span.first = batch.last + 1;
                        batch
                    };
                    batches += 1;
                    goes_on = self.budget.spend(batch.len().min(LANES))
                        && turns(self, batch, Some(&picks));
                }
                self.spare.push(picks);
                goes_on
            };
        if goes_on { Next::Turn } else { Next::Stop }
    }

    /// The runs of `span` between divisors, if the scope asks only for turns that are none.
    #[inline(always)]
    fn gaps(&mut self, scope: &Scope, span: Span) -> Option<Vec<Span>> {
        let ([test], slot) = (&scope.tests[..], scope.slot % SLOTS) else {
            return None;
        };
        (matches!(test.code, Code::Divides(false)) && span.len() > LEAST_GAPPED).then_some(())?;
        self.slots[slot] = span.first;
        let (start, sign, number) = self.counted(test, 1, slot)?;
        let turn = |&divisor: &u64| span.first + (divisor as i64 - start) * sign;
        let turns = self.divisors(number).iter().map(turn);
        let mut ends = Vec::from_iter(turns.filter(|&it| span.holds(it)));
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
            Code::Coprime(false) if self.sieve(first, (slot, batch.len()), true) => {
                list(&self.flags, batch.len(), true, picks)
            }
            _ => {
                let is_sieved = |(place, test): &(usize, &Compiled)| {
                    !matches!(test.code, Code::Coprime(false))
                        && self.sieve(test, (slot, batch.len()), *place == 0)
                };
                let sieved = scope.tests.iter().enumerate().take_while(is_sieved).count();
                match sieved {
                    0 => picks.extend(0..batch.len() as u32),
                    _ => list(&self.flags, batch.len(), false, picks),
                }
                tests = &scope.tests[sieved..];
            }
        }
        tests
            .iter()
            .for_each(|test| self.sift(test, (slot, span.first), picks));
        batch
    }

    /// Flags those of `len` turns of `slot` at which the numbers of `test` have a factor in common, or one divides
    /// the other where it must not. It says whether it could tell. The flags of earlier tests stay, unless it `is_first`.
    fn sieve(&mut self, test: &Compiled, (slot, len): (usize, usize), is_first: bool) -> bool {
        let found = match test.code {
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

    /// What `call` gives for `len` sets of inputs.
    pub fn answers(&mut self, call: &'a Compiled, len: usize, feeds: &[Feed<'_>]) -> &Answers {
        let program: &Program = &call.program;
        let known = (self.runners.iter()).position(|(known, _)| std::ptr::eq(*known, program));
        let place = known.unwrap_or_else(|| {
            self.runners
                .push((program, program.runner(self.level, &|| Ok(()))));
            self.runners.len() - 1
        });
        let batch = Batch::of_heaps(len, &feeds[..call.inputs.len()]);
        self.runners[place].1.run(&batch, &NoTable).expect(TOTAL)
    }

    fn passes(&mut self, test: &Compiled) -> bool {
        self.evaluate(test) != 0
    }

    /// A value, or 1 for a test that passes and 0 for one that fails.
    #[inline]
    pub fn evaluate(&mut self, call: &Compiled) -> i64 {
        for (input, form) in self.inputs.iter_mut().zip(&call.inputs) {
            *input = form.at(&self.slots) as u64;
        }
        match call.searched {
            None => self.work_out(call),
            Some(_) => self.search(call),
        }
    }

    /// The same for the `inputs` in hand, and a call with loops of its own.
    pub fn search(&mut self, call: &Compiled) -> i64 {
        if let Some(&mut known @ 1..) = self.searches.place(call, &self.inputs) {
            return i64::from(known) - 1;
        }
        self.budget.spend(SEARCH_TURNS);
        let value = self.work_out(call);
        if let Some(known) = self.searches.place(call, &self.inputs) {
            *known = value.wrapping_add(1).try_into().unwrap_or(0);
        }
        value
    }

    #[inline]
    fn work_out(&mut self, call: &Compiled) -> i64 {
        let inputs = &self.inputs[..call.inputs.len()];
        let input = |place: usize| inputs[place];
        // The compiled code gives up if a number on the way is too large for it.
        let value = match &call.code {
            Code::Value(code, formula) => (self.env.at(inputs, |env| code.get(env)))
                .or_else(|| Evaluator::new(inputs).number(formula).ok()?.as_i64()),
            Code::Test(code, test) => (self.env.at(inputs, |env| code.holds(env)))
                .or_else(|| Evaluator::new(inputs).truth(test).ok())
                .map(i64::from),
            Code::Operator(op) => ops::checked_binary(*op, input(0) as i64, input(1) as i64),
            Code::Factor(fold) => {
                let mut found = None;
                self.factors.primes(input(0), |prime, _| {
                    found = found.filter(|_| *fold == Fold::Min).or(Some(prime as i64))
                });
                found
            }
            Code::Divides(truth) => Some(i64::from(input(0).is_multiple_of(input(1)) == *truth)),
            Code::Prime(truth) => Some(i64::from(self.factors.is_prime(input(0)) == *truth)),
            Code::Coprime(truth) => Some(i64::from((input(0).gcd(&input(1)) == 1) == *truth)),
        };
        value.expect(TOTAL)
    }
}

/// Flags the multiples of `divisor` among the numbers from `first` on.
fn flag_multiples(flags: &mut [u8], first: i64, divisor: u64) {
    let mut multiple = (-first).rem_euclid(divisor as i64) as usize;
    while let Some(flag) = flags.get_mut(multiple) {
        (*flag, multiple) = (1, multiple + divisor as usize);
    }
}

/// Lists those of the first `len` places whose flag is `wanted`.
fn list(flags: &[u8], len: usize, wanted: bool, picks: &mut Vec<u32>) {
    let mut flagged = Mask::NONE;
    (flagged.0.iter_mut().zip(flags.as_chunks::<64>().0))
        .for_each(|(bits, flags)| *bits = low_bits(flags));
    (if wanted { flagged } else { !flagged } & Mask::first(len)).list(picks);
}
