//! Finds the progressions of one row, for each pattern that a scan may have.

use std::array::from_fn;
use std::iter;

use num_integer::Integer;
use smallvec::SmallVec;

use super::form::{Slope, Span};
use super::progressions::Progression;
use crate::formula::Binary;

pub(super) const LARGEST_MULTIPLIER: i64 = 1 << 15;
pub(super) const MOST_LIMITS: usize = 12;
const LARGEST_NUMBER: i64 = 1 << 36;
/// A progression that is shorter than this is not worth its set-up.
const FEW: usize = 16;
pub(super) const WIDEST_STAIR: usize = 8;

/// The cell, the variable, and the product or the second quotient if there is one.
pub(super) type Point = [i64; 3];
pub(super) const CELL: usize = 0;
pub(super) const VAR: usize = 1;
const PRODUCT: usize = 2;

/// A form within one row, as its factors of a [`Point`] and the rest.
#[derive(Clone, Copy, Default)]
pub(super) struct Linear {
    pub factors: Point,
    pub rest: i64,
}

/// The limits and the address in one row.
pub(super) struct Row<'a, F> {
    pub limits: &'a [Linear],
    pub address: Linear,
    pub visit: &'a mut F,
    /// The cells that `visit` last asked for.
    pub wanted: &'a mut Span,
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

    /// The same from a `point` on, where each turn moves that on `by` as much.
    #[inline(always)]
    fn along(self, point: Point, by: Point) -> Slope {
        let (start, gain) = (self.at(point), self.gain(by));
        Slope { start, gain }
    }
}

/// A form with its product multiplied out: what it is and what it gains with the variable, each from cell to cell.
/// Its terms may wrap, since their sum is the form's.
#[derive(Clone, Copy)]
struct Bilinear([Slope; 2]);

impl Bilinear {
    #[inline(always)]
    fn of(form: Linear, [times, unit]: [Linear; 2]) -> Self {
        let part = |start: i64, gain: i64, times: i64| {
            let times = times * form.factors[PRODUCT];
            Slope {
                start: start.wrapping_add(times.wrapping_mul(unit.rest)),
                gain: gain.wrapping_add(times * unit.factors[CELL]),
            }
        };
        Self([
            part(form.rest, form.factors[CELL], times.rest),
            part(form.factors[VAR], 0, times.factors[VAR]),
        ])
    }

    /// The form at one `cell`, as the variable goes up from 0.
    #[inline(always)]
    fn of_cell(self, cell: i64) -> Slope {
        let (start, gain) = (self.0[0].at(cell), self.0[1].at(cell));
        Slope { start, gain }
    }

    /// The form for one value of the variable, from the `first` cell on.
    #[inline(always)]
    fn of_var(self, var: i64, first: i64) -> Slope {
        Slope {
            start: self.of_cell(first).at(var),
            gain: (self.0[0].gain).wrapping_add(self.0[1].gain.wrapping_mul(var)),
        }
    }
}

/// A span outside which no variable meets the `limits` at one of `cells`. Each is linear in the cell, so one that ever does so, does at an end.
#[inline(always)]
fn multipliers(limits: &[Bilinear], cells: Span) -> Span {
    let mut all = Span::ALL;
    for limit in limits {
        let (a, b) = (limit.of_cell(cells.first), limit.of_cell(cells.last));
        all = match a.gain == b.gain {
            true => all.narrowed(a.gain, a.start.max(b.start)),
            false => (all.narrowed(a.gain, a.start)).hull(all.narrowed(b.gain, b.start)),
        };
    }
    all
}

/// Those of some `turns` that meet the `limits`.
#[inline(always)]
fn meeting<T: Copy>(mut turns: Span, limits: &[T], slope: impl Fn(T) -> Slope) -> Span {
    for &limit in limits {
        let Slope { start, gain } = slope(limit);
        turns = turns.narrowed(gain, start);
    }
    turns
}

impl<F: FnMut(Progression) -> Span> Row<'_, F> {
    /// Says whether any cell wants more.
    #[inline(always)]
    fn visit(&mut self, progression: Progression) -> bool {
        *self.wanted = self.wanted.and((self.visit)(progression));
        !self.wanted.is_empty()
    }

    /// Visits those of some `turns` that meet the limits, where each moves the `point` on `by` as much.
    #[inline]
    pub fn show(&mut self, point: Point, by: Point, turns: Span) -> bool {
        let turns = meeting(turns, self.limits, |it| it.along(point, by));
        let address = self.address.along(point, by);
        turns.is_empty() || self.visit_turns((point[CELL], by[CELL]), address, turns)
    }

    /// Visits some `turns`, given the `cell` of turn 0 and the `gap` to the next.
    #[inline(never)]
    fn visit_turns(&mut self, (cell, gap): (i64, i64), address: Slope, turns: Span) -> bool {
        let (first, sign) = match gap {
            ..0 => (turns.last, -1),
            _ => (turns.first, 1),
        };
        self.visit(Progression {
            cell: cell + gap * first,
            gap: gap * sign,
            address: address.at(first),
            step: address.gain.wrapping_mul(sign),
            count: turns.len(),
            is_stair: false,
        })
    }

    /// A stair, or else a progression for each remainder of the cell.
    pub fn quotients(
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
    pub fn division(&mut self, [number, by]: [Linear; 2], op: Binary, cells: Span) -> Span {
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
    pub fn divisors(&mut self, number: Linear, divisor: Linear, cells: Span) -> Span {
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

    /// One for each divisor of a `common` number, with the cells whose own `number` it divides too.
    pub fn common_divisors(
        &mut self,
        common: i64,
        [number, divisor]: [Linear; 2],
        cells: Span,
    ) -> Span {
        if common == 0 {
            return self.divisors(number, divisor, cells);
        }
        let is_large = common.max(number.rest.abs()).max(divisor.rest.abs()) > LARGEST_NUMBER;
        if is_large || common.isqrt() as usize > FEW * cells.len() {
            return cells;
        }
        let smalls = (1..=common.isqrt()).filter(|it| common % it == 0);
        let pair = |small| iter::once(small).chain(Some(common / small).filter(|&it| it > small));
        smalls.flat_map(pair).all(|own| {
            let lacking = -number.factors[CELL] * number.at([cells.first, 0, 0]);
            let cell = cells.first + lacking.rem_euclid(own);
            let point = [cell, divisor.factors[VAR] * (own - divisor.rest), 0];
            let turns = Span::new(0, (cells.last - cell).div_euclid(own));
            self.show(point, [own, 0, 0], turns)
        });
        Span::NONE
    }

    /// One for each cell at the end that has many options, and for the other cells one for each multiplier.
    pub fn multiples(
        &mut self,
        [times, unit]: [Linear; 2],
        mut cells: Span,
        is_wide: bool,
    ) -> Span {
        let is_large = |cell| unit.at([cell, 0, 0]).abs() > LARGEST_NUMBER;
        if times.rest.abs() > LARGEST_MULTIPLIER || is_large(cells.first) || is_large(cells.last) {
            return cells;
        }
        // An array would have to be cleared, and `collect` is not inlined.
        let mut limits = SmallVec::<[_; MOST_LIMITS]>::new();
        for &limit in self.limits {
            limits.push(Bilinear::of(limit, [times, unit]));
        }
        let (limits, address) = (&limits[..], Bilinear::of(self.address, [times, unit]));
        let is_small =
            |all: Span| all.is_empty() || all.first.abs().max(all.last.abs()) <= LARGEST_MULTIPLIER;
        // The smaller the unit, the more options a cell has.
        let (from_last, mut taken) = (
            unit.factors[CELL] * unit.at([cells.first, 0, 0]).signum() < 0,
            0,
        );
        let mut all = multipliers(limits, cells);
        let are_few = |all: Span, cells: Span, taken: usize| {
            all.len() <= cells.len() && (unit.factors[CELL] == 0 || all.len() <= taken.max(FEW))
        };
        while !(is_wide || is_small(all) && are_few(all, cells, taken)) {
            for _ in 0..cells.len().min(FEW.max(taken / 2)) {
                let cell = if from_last { cells.last } else { cells.first };
                cells = Span::new(
                    cells.first + i64::from(!from_last),
                    cells.last - i64::from(from_last),
                );
                taken += 1;
                let turns = meeting(Span::ALL, limits, |it| it.of_cell(cell));
                if !turns.is_empty() {
                    self.visit_turns((cell, 0), address.of_cell(cell), turns);
                }
                cells = cells.and(*self.wanted);
                if cells.is_empty() {
                    return Span::NONE;
                }
            }
            all = multipliers(limits, cells);
        }
        if !is_small(all) {
            return cells;
        }
        for var in all.first..all.last + 1 {
            let Span { first, last } = cells.and(*self.wanted);
            if first > last {
                break;
            }
            let turns = meeting(Span::new(0, last - first), limits, |it| {
                it.of_var(var, first)
            });
            if !turns.is_empty() {
                self.visit_turns((first, 1), address.of_var(var, first), turns);
            }
        }
        Span::NONE
    }
}
