//! Scans whose options come in progressions: evenly spaced cells, whose options are evenly spaced too.
//!
//! Such a scan has a quotient or two, or else one variable: a divisor, a multiplier, a division by the row, or a value that seldom changes.
//! A multiplier may come within another, as in `i * y + j * z`.
//! Along a progression every limit is linear, so it is met once for all the cells.

use std::array::from_fn;

use num_integer::Integer;

use super::form::{Form, Names, Slots, Span};
use super::multiples::Multiples;
use super::scan::{Code, Scan, Scope};
use super::scanner::Scanner;
use super::taker::Taker;
use crate::formula::Binary;
use crate::shape::patches::{Call, Nest};
use crate::shape::{Affine, Term};

const MOST_LIMITS: usize = 12;
/// With factors, multipliers and numbers no larger than these, no limit overflows.
const LARGEST_FACTOR: i64 = 1 << 5;
const LARGEST_MULTIPLIER: i64 = 1 << 15;
const LARGEST_NUMBER: i64 = 1 << 36;
/// A progression that is shorter than this is not worth its set-up.
const FEW: usize = 16;
/// Fewer cells than this are not worth the search for where a value changes.
const LEAST_LEVEL: usize = 128;
pub(super) const WIDEST_STAIR: usize = 8;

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
}

/// The cell, the variable, and the product or the second quotient if there is one.
type Point = [i64; 3];
const CELL: usize = 0;
const VAR: usize = 1;

/// A form, as its factors of a [`Point`] and the rest.
struct Split {
    factors: Point,
    rest: Form,
}

/// The same within one row.
#[derive(Clone, Copy, Default)]
struct Linear {
    factors: Point,
    rest: i64,
}

enum Pattern {
    /// Each variable is a form over a number, rounded down.
    Quotients(Vec<(Split, i64)>),
    /// The second divides the first, which goes up or down by one with the cell.
    Divisors([Split; 2]),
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

/// The limits and the address in one row.
struct Row<'a, F> {
    limits: &'a [Linear],
    address: Linear,
    visit: &'a mut F,
    /// The cells that `visit` last asked for.
    wanted: &'a mut Span,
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
        let (at, mut limits) = (
            |it: &Split| Linear {
                factors: it.factors,
                rest: it.rest.at(slots),
            },
            [Linear::default(); MOST_LIMITS],
        );
        (limits.iter_mut().zip(&self.limits)).for_each(|(limit, split)| *limit = at(split));
        let mut row = Row {
            limits: &limits[..self.limits.len()],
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

impl Linear {
    /// The terms of an address may wrap, since their sum lies in the grid.
    #[inline(always)]
    fn gain(self, by: Point) -> i64 {
        (0..by.len()).fold(0, |sum: i64, it| {
            sum.wrapping_add(self.factors[it].wrapping_mul(by[it]))
        })
    }

    #[inline(always)]
    fn at(self, point: Point) -> i64 {
        self.rest.wrapping_add(self.gain(point))
    }
}

impl<F: FnMut(Progression) -> Span> Row<'_, F> {
    /// Says whether any cell wants more.
    #[inline(always)]
    fn visit(&mut self, progression: Progression) -> bool {
        *self.wanted = self.wanted.and((self.visit)(progression));
        !self.wanted.is_empty()
    }

    /// Visits those of some `turns` that meet the limits, where each moves the `point` on `by` as much.
    #[inline(never)]
    fn show(&mut self, point: Point, by: Point, mut turns: Span) -> bool {
        for limit in self.limits {
            turns = turns.narrowed(limit.gain(by), limit.at(point));
        }
        let (first, sign) = if by[CELL] < 0 {
            (turns.last, -1)
        } else {
            (turns.first, 1)
        };
        let step = self.address.gain(by);
        turns.is_empty()
            || self.visit(Progression {
                cell: point[CELL] + by[CELL] * first,
                gap: by[CELL] * sign,
                address: self
                    .address
                    .at(point)
                    .wrapping_add(step.wrapping_mul(first)),
                step: step.wrapping_mul(sign),
                count: turns.len(),
                is_stair: false,
            })
    }

    /// A stair, or else a progression for each remainder of the cell.
    fn quotients(
        &mut self,
        [(form, by), (second, second_by)]: [(Linear, i64); 2],
        cells: Span,
    ) -> Span {
        let period = by * second_by;
        let are_long = cells.len() / FEW >= period as usize;
        // A few cells are not worth lockstep either.
        if !are_long && cells.len() > FEW {
            return cells;
        }
        let point = |cell| {
            let var = form.at([cell, 0, 0]).div_euclid(by);
            [cell, var, second.at([cell, var, 0]).div_euclid(second_by)]
        };
        // Its only limits are then those of the quotient, and they leave out no cell.
        if are_long
            && form.factors[CELL] == 1
            && self.address.factors == [0, 1, 0]
            && matches!(self.limits, [a, b] if a.rest + b.rest == by - 1)
            && period == by
            && by as usize <= WIDEST_STAIR
        {
            let first = cells.first + (-form.at([cells.first, 0, 0])).rem_euclid(by);
            let count = (cells.last + 1 - first) / by;
            self.visit(Progression {
                cell: first,
                gap: by,
                address: self.address.at(point(first)),
                step: 1,
                count: count as usize,
                is_stair: true,
            });
            for (cell, last) in [(cells.first, first - 1), (first + count * by, cells.last)] {
                self.show(point(cell), [1, 0, 0], Span::new(0, last - cell));
            }
        } else {
            let (first, next) = (point(cells.first), point(cells.first + period));
            for cell in cells.each().take(period as usize) {
                let turns = Span::new(0, (cells.last - cell) / period);
                self.show(point(cell), from_fn(|it| next[it] - first[it]), turns);
            }
        }
        Span::NONE
    }

    /// One for each quotient or one for each remainder, whichever are fewer.
    fn division(&mut self, [number, by]: [Linear; 2], op: Binary, cells: Span) -> Span {
        let (len, by) = (cells.len() as i64, by.rest);
        if !(1..=LARGEST_NUMBER).contains(&by) || number.rest.abs() > LARGEST_NUMBER {
            return cells;
        }
        let (is_remainder, is_wide) = (op == Binary::Mod, by >= len / by);
        let step = [
            if is_wide { 1 } else { by },
            (is_wide == is_remainder).into(),
            0,
        ];
        let mut cell = cells.first;
        while cell <= cells.last && (is_wide || cell < cells.first + by) {
            let (quotient, rest) = (number.rest + cell).div_mod_floor(&by);
            let (last, next) = match is_wide {
                true => ((by - 1 - rest).min(cells.last - cell), cell + by - rest),
                false => ((cells.last - cell) / by, cell + 1),
            };
            let var = if is_remainder { rest } else { quotient };
            if !self.show([cell, var, 0], step, Span::new(0, last)) {
                break;
            }
            cell = next;
        }
        Span::NONE
    }

    /// Two for each divisor up to the root: its own, and that of the divisors that go with it.
    fn divisors(&mut self, number: Linear, divisor: Linear, cells: Span) -> Span {
        let (rise, [by_cell, sign, _], rest) =
            (number.factors[CELL], divisor.factors, divisor.rest);
        let own = cells.limited(rise, number.rest - 1);
        let [first, last] = [own.first, own.last].map(|cell| number.at([cell, 0, 0]));
        let (least, most) = (first.min(last), first.max(last));
        if own.is_empty() || most.max(rest.abs()) > LARGEST_NUMBER {
            return cells;
        }
        // Where the cells are too few for all divisors, the first pair may still win them.
        let are_all = most.isqrt() <= own.len() as i64;
        (1..=if are_all { most.isqrt() } else { 1 }).all(|small| {
            let large = small.max((least - 1) / small + 1);
            let (cell, gap) = ((small * large - number.rest) * rise, small * rise);
            let turns = Span::new(0, most / small - large);
            [(small, 0), (large, 1)].into_iter().all(|(divisor, gain)| {
                let point = [cell, sign * (divisor - rest - by_cell * cell), 0];
                self.show(point, [gap, sign * (gain - by_cell * gap), 0], turns)
            })
        });
        // Every turn divides 0.
        match are_all {
            true => cells.limited(-rise, -number.rest),
            false => cells,
        }
    }

    /// One for each cell at the end that has many options, and for the other cells one for each multiplier.
    fn multiples(&mut self, [times, unit]: [Linear; 2], mut cells: Span, is_wide: bool) -> Span {
        let is_large = |cell| unit.at([cell, 0, 0]).abs() > LARGEST_NUMBER;
        if times.rest.abs() > LARGEST_MULTIPLIER || is_large(cells.first) || is_large(cells.last) {
            return cells;
        }
        // The point where the variable is 0, and what that gains with it.
        let ray = |cell: i64| {
            let unit = unit.at([cell, 0, 0]);
            (
                [cell, 0, times.rest * unit],
                [0, 1, times.factors[VAR] * unit],
            )
        };
        // A limit is linear in the cell, so a multiplier that ever meets it does so at one end.
        let limits = self.limits;
        let multipliers = |cells: Span| {
            let rays = [cells.first, cells.last].map(ray);
            limits.iter().fold(Span::ALL, |all, limit| {
                let own = |(point, by)| all.narrowed(limit.gain(by), limit.at(point));
                own(rays[0]).hull(own(rays[1]))
            })
        };
        let is_small =
            |all: Span| all.is_empty() || all.first.abs().max(all.last.abs()) <= LARGEST_MULTIPLIER;
        // The smaller the unit, the more options a cell has.
        let (from_last, mut taken) = (
            unit.factors[CELL] * unit.at([cells.first, 0, 0]).signum() < 0,
            0,
        );
        let mut all = multipliers(cells);
        let are_few = |all: Span, cells: Span, taken: usize| {
            all.len() <= cells.len() && (unit.factors[CELL] == 0 || all.len() <= taken.max(FEW))
        };
        while !(is_wide || is_small(all) && are_few(all, cells, taken)) {
            for _ in 0..cells.len().min(FEW.max(taken / 2)) {
                let (point, by) = ray(if from_last { cells.last } else { cells.first });
                cells = Span::new(
                    cells.first + i64::from(!from_last),
                    cells.last - i64::from(from_last),
                );
                taken += 1;
                self.show(point, by, Span::ALL);
                cells = cells.and(*self.wanted);
                if cells.is_empty() {
                    return Span::NONE;
                }
            }
            all = multipliers(cells);
        }
        if !is_small(all) {
            return cells;
        }
        all.each().all(|var| {
            let (times, cells) = (times.at([0, var, 0]), cells.and(*self.wanted));
            !cells.is_empty()
                && self.show(
                    [cells.first, var, times * unit.at([cells.first, 0, 0])],
                    [1, 0, times * unit.factors[CELL]],
                    Span::new(0, cells.last - cells.first),
                )
        });
        Span::NONE
    }
}
