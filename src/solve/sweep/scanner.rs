//! Runs a [`Scan`] for one row, and gives its options many at a time.

use super::factors::Factors;
use super::form::{SLOTS, Slots, Span};
use super::lockstep;
use super::masks::Masks;
use super::multiples::Multiples;
use super::scan::{Scan, Scope};
use super::searches::Searches;
use crate::compile::batch::{LANES, Program, Runner};
use crate::compile::scalar::Env;
use crate::shape::patches::Call;
use crate::simd::Level;

/// How many turns are tested at a time: few enough to stay in cache, and to stop early for outcomes.
pub(super) const BATCH: i64 = LANES as i64;
/// So many turns take some milliseconds at most.
const ASK_EVERY: u64 = 1 << 17;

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

    /// In a wide scan, where they are columns from the `first` on: whether they may include one of `cells`.
    #[inline(always)]
    pub fn meet(self, first: i64, cells: Span) -> bool {
        first <= cells.last && (self.picks.is_some() || cells.first < first + self.count as i64)
    }

    /// A `for_each` might not be inlined, and would then lack the caller's vectors.
    #[inline(always)]
    pub fn each(self, mut visit: impl FnMut(usize)) {
        match self.picks {
            Some(picks) => {
                for &turn in picks {
                    visit(turn as usize)
                }
            }
            None => {
                for turn in 0..self.count {
                    visit(turn)
                }
            }
        }
    }
}

/// What one thread needs to scan.
pub(super) struct Scanner<'a> {
    pub slots: Slots,
    pub env: Env,
    pub inputs: [u64; Call::MOST_INPUTS],
    pub factors: &'a Factors,
    /// Spare lists of picks.
    spare: Vec<Vec<u32>>,
    pub flags: Vec<u8>,
    pub divisors: Vec<u64>,
    pub level: Level,
    pub lockstep: Option<Box<lockstep::Scratch>>,
    pub masks: Option<Box<Masks>>,
    pub records: lockstep::Records,
    pub searches: Searches,
    pub budget: Budget<'a>,
    pub runners: Vec<(&'a Program, Runner<'a>)>,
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

    /// The same for a scan with a [`Scan::loop_over_runs`], but it shows the turns of that loop.
    /// Such a scan is not masked and does not end in a multiple, so its later scopes can be left off.
    pub fn scan_runs(&mut self, scan: &'a Scan, visit: &mut dyn FnMut(&Slots, Turns<'_>) -> bool) {
        let place = scan.loop_over_runs.expect("the scan loops over runs");
        if scan.tests.iter().all(|test| self.passes(test)) {
            self.scope(&scan.scopes[..=place], scan, Span::NONE, visit);
        }
    }

    /// Runs the first of some `scopes` of `scan`, and the others within it.
    #[inline(always)]
    pub fn scope(
        &mut self,
        mut scopes: &'a [Scope],
        scan: &'a Scan,
        columns: Span,
        visit: &mut dyn FnMut(&Slots, Turns<'_>) -> bool,
    ) -> Next {
        // Values, and a last loop with no test, are taken here, since they come at every turn of the others.
        loop {
            let (scope, is_last) = (&scopes[0], scopes.len() == 1);
            let whole = if scope.slot == scan.column {
                columns
            } else {
                Span::ALL
            };
            let mut span = scope.bounds.within(whole, &self.slots);
            if span.is_empty() {
                return Next::Turn;
            } else if let Some(call) = &scope.value {
                match self.evaluate(call) {
                    value if span.holds(value) => span = Span::new(value, value),
                    value if scope.ends_loop && value > span.last => return Next::EndLoop,
                    _ => return Next::Turn,
                }
            }
            let goes_on = if !scope.tests.is_empty() || !is_last && scope.value.is_none() {
                return self.turns((scopes, span), scan, columns, visit);
            } else if is_last {
                self.show((scope, scan), (span, None), visit)
            } else if self.budget.spend(1) {
                self.slots[scope.slot % SLOTS] = span.first;
                scopes = &scopes[1..];
                continue;
            } else {
                false
            };
            return if goes_on { Next::Turn } else { Next::Stop };
        }
    }

    /// Shows `visit` the turns of a `span` in the last `scope`, or some `picks` of them.
    #[inline(always)]
    fn show(
        &mut self,
        (scope, scan): (&Scope, &Scan),
        (span, picks): (Span, Option<&[u32]>),
        visit: &mut dyn FnMut(&Slots, Turns<'_>) -> bool,
    ) -> bool {
        let count = picks.map_or(span.len(), <[u32]>::len);
        self.slots[scope.slot % SLOTS] = span.first;
        let turns = Turns {
            picks,
            ..Turns::first(count, scan.cells.first().map_or(0, |cell| cell.1))
        };
        let is_outer = scan.loop_over_runs.is_some() && scope.slot != scan.column;
        count == 0 || (!is_outer || self.budget.spend(count)) && visit(&self.slots, turns)
    }

    /// Takes the turns of a `span` in the first of some `scopes`.
    #[inline(never)]
    fn turns(
        &mut self,
        (scopes, mut span): (&'a [Scope], Span),
        scan: &'a Scan,
        columns: Span,
        visit: &mut dyn FnMut(&Slots, Turns<'_>) -> bool,
    ) -> Next {
        let (scope, is_last) = (&scopes[0], scopes.len() == 1);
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
            if is_last {
                return at.show((scope, scan), (span, picks), visit);
            }
            for turn in 0..picks.map_or(span.len(), <[u32]>::len) {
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
}
