//! Affine forms and their limits, compiled.

use std::ops::RangeInclusive;

use crate::shape::{Affine, Term};

/// The coordinates of the position, and then a variable for each loop.
pub(super) type Slots = [i64; SLOTS];
pub(super) const SLOTS: usize = 64;

/// The integers from `first` to `last`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(super) struct Span {
    pub first: i64,
    pub last: i64,
}

impl Span {
    pub const ALL: Self = Self::new(i64::MIN / 4, i64::MAX / 4);
    pub const NONE: Self = Self::new(0, -1);

    pub const fn new(first: i64, last: i64) -> Self {
        Self { first, last }
    }

    pub fn is_empty(self) -> bool {
        self.first > self.last
    }

    pub fn holds(self, value: i64) -> bool {
        self.first <= value && value <= self.last
    }

    pub fn len(self) -> usize {
        (self.last - self.first + 1).max(0) as usize
    }

    /// Those that `other` holds too.
    #[inline(always)]
    pub fn and(self, other: Self) -> Self {
        Self::new(self.first.max(other.first), self.last.min(other.last))
    }

    /// The least span that holds both.
    pub fn hull(self, other: Self) -> Self {
        match (self.is_empty(), other.is_empty()) {
            (true, _) => other,
            (_, true) => self,
            _ => Self::new(self.first.min(other.first), self.last.max(other.last)),
        }
    }

    /// Ends it before `edge`, if that lies after its first.
    #[inline(always)]
    pub fn end_at(&mut self, edge: i64) {
        if edge > self.first {
            self.last = self.last.min(edge - 1);
        }
    }

    /// Those `x` for which `factor * x + rest` is at least 0.
    #[inline(always)]
    pub fn limited(self, factor: i64, rest: i64) -> Self {
        match factor {
            1 => Self::new(self.first.max(-rest), self.last),
            -1 => Self::new(self.first, self.last.min(rest)),
            0 => {
                if rest < 0 {
                    Self::NONE
                } else {
                    self
                }
            }
            2.. => Self::new(self.first.max(-floored(rest, factor)), self.last),
            _ => Self::new(self.first, self.last.min(floored(rest, -factor))),
        }
    }

    /// The same, but it spares the division where the limit holds throughout.
    #[inline(always)]
    pub fn narrowed(self, factor: i64, rest: i64) -> Self {
        let worst = if factor < 0 { self.last } else { self.first };
        match factor.checked_mul(worst) {
            Some(term) if term >= -rest => self,
            _ => self.limited(factor, rest),
        }
    }

    /// Its parts of about a vector's worth of cells.
    pub fn pieces(self) -> impl Iterator<Item = Self> {
        const PIECE: i64 = 64;
        let firsts = (self.first..self.last + 1).step_by(PIECE as usize);
        firsts.map(move |first| Self::new(first, first + PIECE - 1).and(self))
    }

    pub fn each(self) -> RangeInclusive<i64> {
        self.first..=self.last
    }
}

/// `number` over a positive `divisor`, rounded down. Most divisors in rules are powers of two.
#[inline(always)]
fn floored(number: i64, divisor: i64) -> i64 {
    match divisor & (divisor - 1) {
        0 => number >> divisor.trailing_zeros(),
        _ => number.div_euclid(divisor),
    }
}

/// An affine form of the slots.
#[derive(Clone, Default, PartialEq)]
pub(super) struct Form {
    pub constant: i64,
    /// Its first terms, or zeros. Most forms have no others, and so are evaluated with no loop.
    first: [(u8, i64); 4],
    others: Vec<(u8, i64)>,
}

impl Form {
    pub fn add(&mut self, slot: usize, factor: i64) {
        let sum = (slot as u8, self.factor(slot).wrapping_add(factor));
        let others = self.terms().filter(|&(other, _)| other != sum.0);
        let mut terms = Vec::from_iter(others.chain([sum]).filter(|&(_, factor)| factor != 0));
        self.first = std::array::from_fn(|_| terms.pop().unwrap_or_default());
        self.others = terms;
    }

    /// The same, less its terms in `slots`.
    pub fn without(&self, slots: impl Iterator<Item = usize>) -> Self {
        let mut form = self.clone();
        slots.for_each(|slot| form.add(slot, self.factor(slot).wrapping_neg()));
        form
    }

    pub fn shift(&mut self, amount: i64) {
        self.constant = self.constant.wrapping_add(amount);
    }

    pub fn terms(&self) -> impl Iterator<Item = (u8, i64)> {
        self.first.iter().chain(&self.others).copied()
    }

    #[inline(always)]
    pub fn factor(&self, slot: usize) -> i64 {
        let own = |&(known, factor): &(u8, i64)| {
            if usize::from(known) == slot {
                factor
            } else {
                0
            }
        };
        self.first.iter().map(own).sum::<i64>()
            + self.others.iter().find(|it| own(it) != 0).map_or(0, own)
    }

    /// The terms of an address may wrap, since their sum lies in the grid.
    #[inline(always)]
    pub fn at(&self, slots: &Slots) -> i64 {
        let add = |sum: i64, &(slot, factor): &(u8, i64)| {
            sum.wrapping_add(slots[usize::from(slot) % SLOTS].wrapping_mul(factor))
        };
        let mut sum = self.first.iter().fold(self.constant, add);
        for term in &self.others {
            // Vector code for so short a loop would only be slower.
            sum = std::hint::black_box(add(sum, term));
        }
        sum
    }
}

/// Limits on one slot, each as that slot's factor and the rest of the form.
pub(super) struct Bounds(pub Vec<(i64, Form)>);

impl Bounds {
    /// The limits of a position on its coordinate `axis`.
    pub fn on_axis(limits: &[Affine], axis: usize) -> Option<Self> {
        Names::default().bounds(limits, Term::Heap(axis))
    }

    /// The part of `span` that the limits allow.
    #[inline(always)]
    pub fn within(&self, mut span: Span, slots: &Slots) -> Span {
        for (factor, rest) in &self.0 {
            span = span.limited(*factor, rest.at(slots));
        }
        span
    }
}

/// A form as only one slot changes: its value where that is 0, and what it gains with each step.
#[derive(Clone, Copy, Default, PartialEq)]
pub(super) struct Slope {
    pub start: i64,
    pub gain: i64,
}

impl Slope {
    /// That of `form` along `slot`, with the other `slots` as they are.
    #[inline(always)]
    pub fn of(form: &Form, slot: usize, slots: &Slots) -> Self {
        let gain = form.factor(slot);
        let start = form
            .at(slots)
            .wrapping_sub(gain.wrapping_mul(slots[slot % SLOTS]));
        Self { start, gain }
    }

    #[inline(always)]
    pub fn at(self, value: i64) -> i64 {
        self.start.wrapping_add(self.gain.wrapping_mul(value))
    }

    /// The part of `span` that some `limits` allow at this `value`. Each has the span's factor, and the rest.
    #[inline(always)]
    pub fn within(limits: &[(i64, Self)], span: Span, value: i64) -> Span {
        (limits.iter()).fold(span, |own, (factor, rest)| {
            own.limited(*factor, rest.at(value))
        })
    }
}

/// A form as two slots move on from where they are.
#[derive(Clone, Copy)]
pub(super) struct Plane {
    start: i64,
    gains: [i64; 2],
}

impl Plane {
    #[inline(always)]
    pub fn of(form: &Form, moving: [usize; 2], slots: &Slots) -> Self {
        let (start, gains) = (form.at(slots), moving.map(|slot| form.factor(slot)));
        Self { start, gains }
    }

    #[inline(always)]
    pub fn at(self, [a, b]: [i64; 2]) -> i64 {
        let gain = (self.gains[0].wrapping_mul(a)).wrapping_add(self.gains[1].wrapping_mul(b));
        self.start.wrapping_add(gain)
    }

    /// As [`Slope::within`], unless nothing is left. A later limit might then overflow.
    #[inline(always)]
    pub fn within(limits: &[(i64, Self)], mut span: Span, point: [i64; 2]) -> Option<Span> {
        for (factor, rest) in limits {
            span = Some(span.narrowed(*factor, rest.at(point))).filter(|it| !it.is_empty())?;
        }
        Some(span).filter(|it| !it.is_empty())
    }
}

/// The variables that have slots, from the last slot down.
#[derive(Default)]
pub(super) struct Names(pub Vec<Term>);

impl Names {
    pub fn slot(&self, term: Term) -> Option<usize> {
        match term {
            Term::Heap(heap) => Some(heap),
            Term::Var(_) => Some(SLOTS - 1 - self.0.iter().position(|&it| it == term)?),
        }
    }

    pub fn form(&self, form: &Affine, without: Option<Term>) -> Option<Form> {
        let mut compiled = Form::default();
        compiled.shift(form.constant);
        for (term, factor) in form.terms().filter(|&(term, _)| Some(term) != without) {
            compiled.add(self.slot(term)?, factor);
        }
        Some(compiled)
    }

    /// The cell with these `coordinates`, in a grid with these `strides`.
    pub fn address(&self, coordinates: &[Affine], strides: &[i64]) -> Option<Form> {
        let mut cell = Form::default();
        for (coordinate, stride) in coordinates.iter().zip(strides) {
            let form = self.form(coordinate, None)?;
            cell.shift(form.constant.wrapping_mul(*stride));
            (form.terms()).for_each(|(slot, it)| cell.add(slot.into(), it.wrapping_mul(*stride)));
        }
        Some(cell)
    }

    pub fn bounds(&self, limits: &[Affine], term: Term) -> Option<Bounds> {
        let bound = |limit: &Affine| Some((limit.coefficient(term), self.form(limit, Some(term))?));
        limits.iter().map(bound).collect::<Option<_>>().map(Bounds)
    }
}
