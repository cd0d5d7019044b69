//! Scans whose options come in progressions: evenly spaced cells, whose options are evenly spaced too.
//!
//! Such a scan has a quotient or two, or else one variable: a divisor, a multiplier, a division by the row, or a value that seldom changes.
//! A multiplier may come within another, as in `i * y + j * z`.
//! Along a progression every limit is linear, so it is met once for all the cells.

use num_integer::Integer;
use smallvec::SmallVec;

use super::form::{Form, Names, Slots, Span};
use super::multiples::Multiples;
use super::patterns::{CELL, LARGEST_MULTIPLIER, Linear, MOST_LIMITS, Point, Row, VAR};
use super::scan::{Code, Scan, Scope};
use super::scanner::Scanner;
use super::taker::Taker;
use crate::formula::Binary;
use crate::shape::patches::{Call, Function, Nest};
use crate::shape::{Affine, Term};

/// With factors no larger than this, and multipliers and numbers that are not large either, no limit overflows.
const LARGEST_FACTOR: i64 = 1 << 5;
/// Fewer cells than this are not worth the search for where a value changes.
const LEAST_LEVEL: usize = 128;

/// The `count` cells from `cell` on that are a `gap` apart, and their options from `address` on.
/// With no gap, all are options of one cell.
#[derive(Clone, Copy)]
pub(super) struct Progression {
    pub cell: i64,
    pub gap: i64,
    pub address: i64,
    pub step: i64,
    pub count: usize,
    /// Whether each option also serves the cells within the gap. They then lie side by side.
    pub is_stair: bool,
}

impl Progression {
    /// Options that lie side by side from `address` on, one for each of `cells`.
    #[inline(always)]
    pub fn run(cells: Span, address: i64) -> Self {
        Self {
            cell: cells.first,
            gap: 1,
            address,
            step: 1,
            count: cells.len(),
            is_stair: false,
        }
    }

    /// The least span that holds its cells.
    #[inline(always)]
    pub fn cells(self) -> Span {
        let last = self.cell + self.gap * (self.count as i64 - 1);
        Span::new(self.cell, last + (self.gap - 1) * i64::from(self.is_stair))
    }
}

/// A form, as its factors of a [`Point`] and the rest.
struct Split {
    factors: Point,
    rest: Form,
}

enum Pattern {
    /// Each variable is a form over a number, rounded down.
    Quotients(Vec<(Split, i64)>),
    /// The second divides the first, which goes up or down by one with the cell.
    Divisors([Split; 2]),
    /// The same, but the second does not depend on the cell, and also divides some numbers that do not.
    CommonDivisors([Split; 2], Vec<Form>),
    /// The product is of these. The first does not depend on the cell, nor the second on the variable.
    Multiples([Split; 2]),
    /// The variable is the first over the second, or the remainder. The first goes up by one with the cell, and the second stays.
    Division([Split; 2], Binary),
    /// The variable is the value of this scope, which moves one way with the cell.
    Levels(usize),
}

pub(super) struct Progressions {
    /// The slot in which the cells differ.
    pub axis: usize,
    /// Whether the scan begins with another multiplier, each turn of which has progressions of its own.
    has_outer: bool,
    var: usize,
    pattern: Pattern,
    limits: Vec<Split>,
    address: Split,
    /// Whether each multiplier must serve a run of cells, however many there are.
    is_wide: bool,
}

impl Progressions {
    /// Those of a `nest` with these compiled `scopes`, whose options lie at `address`.
    pub fn of(
        nest: &Nest,
        (scopes, names): (&[Scope], &Names),
        address: &Form,
        axis: usize,
    ) -> Option<Self> {
        // After an outer multiplier and its product come the column, a multiplier and its product.
        let has_outer = axis > 0 && matches!(scopes, [outer, _, _, _, _] if outer.is_multiplier);
        let first = if has_outer { 2 } else { 0 };
        let own = &nest.scopes[first..];
        let pairs = own.iter().zip(&scopes[first..]);
        let vars = Vec::from_iter(pairs.filter(|(it, _)| matches!(it.term, Term::Var(_))));
        let (&(written, scope), later) = vars.split_first()?;
        let tests: usize = scopes.iter().map(|it| it.tests.len()).sum();
        (nest.tests.is_empty() && tests == scope.tests.len()).then_some(())?;
        let slots = [
            Some(axis),
            Some(scope.slot),
            later.first().map(|it| it.1.slot),
        ];
        let split = |form: &Form| {
            let factors = slots.map(|slot| slot.map_or(0, |it| form.factor(it)));
            Split {
                factors,
                rest: form.without(slots.into_iter().flatten()),
            }
        };
        let within = |most: Point, form: &Affine| {
            let split = split(&names.form(form, None)?);
            (split
                .factors
                .iter()
                .zip(most)
                .all(|(it, most)| it.abs() <= most))
            .then_some(split)
        };
        let small = |form: &Affine| within([LARGEST_FACTOR; 3], form);
        let inputs =
            |call: &Call| Some([small(call.inputs.first()?)?, small(call.inputs.get(1)?)?]);
        let pattern = match (later, tests) {
            ([], 0)
                if let Some(Code::Operator(op @ (Binary::FloorDiv | Binary::Mod))) =
                    scope.value.as_ref().map(|it| &it.code)
                    && let Some(inputs) = written.value.as_ref().and_then(inputs)
                    && [1, 0] == inputs.each_ref().map(|it| it.factors[CELL]) =>
            {
                Pattern::Division(inputs, *op)
            }
            _ if let Some(call) = &written.value => {
                let is_level = later.is_empty() && tests == 0 && call.moves_with(Term::Heap(axis));
                let place = scopes.iter().position(|it| it.slot == scope.slot);
                Pattern::Levels(place.filter(|_| is_level)?)
            }
            ([] | [_], 0) if vars.iter().all(|it| it.1.pinned_by.is_some()) => {
                let quotient = |(_, scope): &(_, &Scope)| {
                    let (factor, rest) = &scope.bounds.0[scope.pinned_by?];
                    Some((split(rest), -factor))
                };
                Pattern::Quotients(vars.iter().map(quotient).collect::<Option<_>>()?)
            }
            ([], 1) if matches!(scope.turn_of_divisor, Some((_, 1))) => {
                let inputs = inputs(&written.tests[0])?;
                (inputs[0].factors[CELL].abs() == 1).then_some(Pattern::Divisors(inputs))?
            }
            ([], 2..) => {
                let divides =
                    |it: &Call| inputs(it).filter(|_| it.function == Function::Divides(true));
                let mut all: Vec<_> = written.tests.iter().map(divides).collect::<Option<_>>()?;
                all.sort_by_key(|[number, _]| number.factors != [0; 3]);
                let own = all.pop()?;
                let is_alike = |it: &Call| it.inputs[1] == written.tests[0].inputs[1];
                let sizes = own.each_ref().map(|it| it.factors.map(i64::abs));
                let suits = sizes == [[1, 0, 0], [0, 1, 0]]
                    && all.iter().all(|[number, _]| number.factors == [0; 3])
                    && written.tests.iter().all(is_alike);
                let others = all.into_iter().map(|[number, _]| number.rest);
                suits.then(|| Pattern::CommonDivisors(own, others.collect()))?
            }
            ([(product, _)], 0) => {
                let mut inputs =
                    inputs(product.value.as_ref().filter(|it| it.factors().is_some())?)?;
                inputs.sort_by_key(|it| it.factors[VAR] == 0);
                (inputs[0].factors[CELL] == 0 && inputs[1].factors[VAR] == 0)
                    .then_some(Pattern::Multiples(inputs))?
            }
            _ => return None,
        };
        let most = match pattern {
            Pattern::Quotients(_) | Pattern::Division(..) | Pattern::Levels(_) => {
                [LARGEST_FACTOR; 3]
            }
            _ => [LARGEST_MULTIPLIER, LARGEST_MULTIPLIER, LARGEST_FACTOR],
        };
        // The cells that it is asked about meet the limits of a first loop over them.
        let is_met = own[0].term == Term::Heap(axis);
        let limits = own[usize::from(is_met)..].iter().flat_map(|it| &it.limits);
        let limits: Vec<_> = limits.map(|it| within(most, it)).collect::<Option<_>>()?;
        let suits = !has_outer || matches!(pattern, Pattern::Multiples(_));
        (suits && limits.len() <= MOST_LIMITS).then(|| Self {
            axis,
            has_outer,
            var: scope.slot,
            pattern,
            limits,
            address: split(address),
            is_wide: nest.is_wide(),
        })
    }

    pub fn are_multiples(&self) -> bool {
        matches!(self.pattern, Pattern::Multiples(_))
    }

    pub fn are_of_common_divisors(&self) -> bool {
        matches!(self.pattern, Pattern::CommonDivisors(..))
    }

    /// The scope whose value seldom changes, if that is the pattern.
    pub fn level(&self) -> Option<usize> {
        match self.pattern {
            Pattern::Levels(scope) => Some(scope),
            _ => None,
        }
    }

    /// Shows `visit` the options that `scan` has for some of `cells`, and gives the cells that it leaves out.
    /// It may skip any cell outside those that `visit` returns.
    /// A [`Self::level`] must be in the slots, and the same for all.
    #[inline(always)]
    pub fn each(
        &self,
        (scan, cells): (&Scan, Span),
        slots: &mut Slots,
        mut visit: impl FnMut(Progression) -> Span,
    ) -> Span {
        let (scopes, mut wanted, mut left) = (&scan.scopes[..], cells, Span::NONE);
        if !self.has_outer {
            left = self.each_inner(cells, slots, (&mut visit, &mut wanted));
        } else if let turns = scopes[0].bounds.within(Span::ALL, slots)
            && let Some(outer) = Multiples::of(scopes, turns, slots)
        {
            for turn in 0..outer.count {
                outer.enter(turn, slots);
                let own = match scopes[2].slot == self.axis {
                    _ if wanted.is_empty() => break,
                    true => scopes[2].bounds.within(wanted, slots),
                    false => wanted,
                };
                left = left.hull(self.each_inner(own, slots, (&mut visit, &mut wanted)));
            }
        }
        left.and(wanted)
    }

    #[inline(always)]
    fn each_inner(
        &self,
        cells: Span,
        slots: &Slots,
        (visit, wanted): (&mut impl FnMut(Progression) -> Span, &mut Span),
    ) -> Span {
        let at = |it: &Split| Linear {
            factors: it.factors,
            rest: it.rest.at(slots),
        };
        // An array would have to be cleared, and `collect` is not inlined.
        let mut limits = SmallVec::<[_; MOST_LIMITS]>::new();
        for limit in &self.limits {
            limits.push(at(limit));
        }
        let mut row = Row {
            limits: &limits,
            address: at(&self.address),
            visit,
            wanted,
        };
        match &self.pattern {
            _ if cells.is_empty() => cells,
            Pattern::Levels(_) => {
                row.show(
                    [cells.first, slots[self.var], 0],
                    [1, 0, 0],
                    Span::new(0, cells.last - cells.first),
                );
                Span::NONE
            }
            Pattern::Quotients(all) => {
                let one = |place: usize| {
                    all.get(place)
                        .map_or((Linear::default(), 1), |it| (at(&it.0), it.1))
                };
                row.quotients([one(0), one(1)], cells)
            }
            Pattern::Division([number, by], op) => row.division([at(number), at(by)], *op, cells),
            Pattern::Divisors([number, divisor]) => row.divisors(at(number), at(divisor), cells),
            Pattern::CommonDivisors([number, divisor], others) => {
                let common = others.iter().fold(0, |all, it| it.at(slots).gcd(&all));
                row.common_divisors(common, [at(number), at(divisor)], cells)
            }
            Pattern::Multiples([times, unit]) => {
                row.multiples([at(times), at(unit)], cells, self.is_wide)
            }
        }
    }
}

impl Scanner<'_> {
    /// Shows `taker` the progressions that `scan` has for some of `cells`, which differ in `axis`, and gives the other cells.
    #[inline(always)]
    pub fn progressions(
        &mut self,
        scan: &Scan,
        (axis, mut cells): (usize, Span),
        taker: &mut impl Taker,
    ) -> Span {
        cells = taker.open(cells);
        let Some(progressions) = scan.progressions(axis) else {
            return cells;
        };
        loop {
            let own = match scan.level(axis) {
                Some(scope) => self.level_part(scope, (axis, cells)),
                None => cells,
            };
            let mut open = own;
            let left = progressions.each(
                (scan, own),
                &mut self.slots,
                #[inline(always)]
                |it| {
                    taker.take(it);
                    open = match self.budget.spend(it.count) {
                        true => taker.open(open),
                        false => Span::NONE,
                    };
                    open
                },
            );
            if own.is_empty() {
                return cells;
            } else if own == cells {
                return left;
            }
            cells.first = own.last + 1;
        }
    }

    /// Whether `scan` has a value that stays the same for many of `columns` from the first on.
    pub fn is_level(&mut self, scan: &Scan, columns: Span) -> bool {
        let level = scan.level(scan.column);
        level.is_some_and(|it| !self.level_part(it, (scan.column, columns)).is_empty())
    }

    /// The first of `cells` at which `scope` has one value, unless they are few. It puts that in the slots.
    fn level_part(&mut self, scope: &Scope, (axis, cells): (usize, Span)) -> Span {
        let (Some(call), LEAST_LEVEL..) = (&scope.value, cells.len()) else {
            return Span::NONE;
        };
        let mut at = |cell: i64| {
            self.slots[axis] = cell;
            self.evaluate(call)
        };
        let (value, mut same) = (at(cells.first), cells.first + LEAST_LEVEL as i64 - 1);
        if at(same) != value {
            return Span::NONE;
        }
        let (mut next, mut other) = (cells.last, cells.last + 1);
        while same + 1 < other {
            *(if at(next) == value {
                &mut same
            } else {
                &mut other
            }) = next;
            next = same.midpoint(other);
        }
        self.slots[scope.slot] = value.clamp(-scope.too_large(), scope.too_large());
        Span::new(cells.first, same)
    }
}
