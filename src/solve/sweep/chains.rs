//! Options that lie multiples of the column apart within a plane, as in `move y -= k * z` on three heaps.
//!
//! A cell has its nearest one, and all that the cell a multiple above it has. So each cell of the plane keeps its set.

use bytemuck::{Zeroable, bytes_of_mut};

use super::cells::Cells;
use super::form::{Bounds, Form, Names, Slope, Slots, Span};
use super::grid::View;
use super::kind::Kind;
use super::layout::Layout;
use super::scan::Scan;
use super::sets::Sets;
use crate::shape::patches::Nest;
use crate::shape::{Affine, Facts, Term};
use crate::table::Cell;

/// No form of the position overflows if its numbers are below this.
const LARGEST: u64 = 1 << 20;
/// A deep set has bits for the cells below this, and above those the number of one other, since chains seldom have two.
const SMALL: u32 = 52;
/// So many sets at a time are looked through for one that has more than bits.
const PIECE: usize = 16;

/// A scan of that kind.
pub(super) struct Chain {
    /// The columns that the proof holds for, those with an option, and those with two or more.
    proved: Bounds,
    having: [Bounds; 2],
    /// The address of the nearest option, and how many rows lie from each to the next.
    nearest: Form,
    apart: Form,
}

impl Chain {
    /// Proves it of a `nest`, in a grid with these `strides`.
    pub fn of(nest: &Nest, strides: &[i64]) -> Option<Self> {
        let ([first, turn, product], [_, _, _, ..]) = (&nest.scopes[..], strides) else {
            return None;
        };
        let column = strides.len() - 1;
        let (row, [var, value]) = (Term::Heap(column - 1), [turn.term, product.term]);
        let [a, b] = product.value.as_ref()?.factors()?;
        let (times, unit) = if a.has_vars() { (a, b) } else { (b, a) };
        let is_untested = nest.tests.is_empty() && nest.scopes.iter().all(|it| it.tests.is_empty());
        (is_untested && first.term == Term::Heap(column) && turn.value.is_none()).then_some(())?;
        (nest.targets.len() == strides.len()).then_some(())?;
        (!unit.has_vars() && unit.coefficient(row) == 0 && unit.coefficient(first.term) != 0)
            .then_some(())?;
        let offset = times.plus(-1, &Affine::term(var))?.as_constant()?;

        // One turn more and so many units further down, these forms are as they were.
        let units = -nest.targets[column - 1].coefficient(value);
        let is_kept = |it: &Affine| {
            let down = it.coefficient(row).checked_mul(units);
            it.coefficient(var) == 0 && down == Some(-it.coefficient(value))
        };
        (units > 0 && nest.targets.iter().all(is_kept)).then_some(())?;
        let limits = turn.limits.iter().chain(&product.limits);
        let (kept, others): (Vec<_>, Vec<_>) =
            limits.partition(|it| is_kept(it) && it.coefficient(value) <= 0);
        let lowest = |it: &&Affine| it.plus(-1, &Affine::term(var))?.as_constant();
        let least = offset.checked_sub(others.iter().filter_map(lowest).min()?)?;

        // Any other limit must follow from those, since neither factor of the product is below its least.
        let least_unit = nest.facts.bounds(unit).0.filter(|&it| it > 0)?;
        let (more_times, more_unit) = (times.shifted(-least)?, unit.shifted(-least_unit)?);
        let lemma = (Affine::term(value).plus(-least_unit, &more_times)?).plus(-least, unit)?;
        let known = (kept.iter().copied()).chain(first.limits.iter().chain(&nest.gate));
        let facts =
            Facts(vec![more_times, more_unit.clone(), lemma]).with(&Vec::from_iter(known.cloned()));
        others.iter().all(|it| facts.ensures(it)).then_some(())?;

        let at =
            |form: &Affine, times: i64| form.replaced(value, &unit.times(times)?).filter(is_small);
        let having = |times| {
            let limits: Option<Vec<_>> = kept.iter().map(|it| at(it, times)).collect();
            Bounds::on_axis(&limits?, column)
        };
        let targets: Option<Vec<_>> = nest.targets.iter().map(|it| at(it, least)).collect();
        Some(Self {
            proved: Bounds::on_axis(&[Some(more_unit).filter(is_small)?], column)?,
            having: [having(least)?, having(least.checked_add(1)?)?],
            nearest: Names::default().address(&targets?, strides)?,
            apart: Names::default().form(&unit.times(units).filter(is_small)?, None)?,
        })
    }
}

fn is_small(form: &Affine) -> bool {
    let mut numbers = form.terms().map(|it| it.1).chain([form.constant]);
    numbers.all(|it| it.unsigned_abs() < LARGEST)
}

/// What a thread keeps for each scan, by its address.
pub(super) struct Chains<K: Kind>(Vec<(usize, Plane<K>)>);

struct Plane<K: Kind> {
    /// The set of each cell, in one word.
    sets: Vec<K::Word>,
    /// The nearest options of a row.
    nearest: Vec<K::Cell>,
    /// The address of the plane, and how many of its rows have their sets, or else that they are unknown.
    address: i64,
    rows: usize,
}

/// What a thread keeps for all the scans of a `layout`, if it has room.
pub(super) fn bytes(layout: &Layout) -> u64 {
    let count = layout.scans().iter().flat_map(|it| &it.chain).count() as u64;
    let word = if layout.dtype.is_some() { 8 } else { 1 };
    let rows = layout.sides[layout.sides.len() - 2] as u64 + 1;
    let bytes = (count * word * layout.row_len()).saturating_mul(rows);
    bytes * u64::from(bytes <= layout.most_kept)
}

impl<K: Kind> Chains<K> {
    /// `None` if there is no use or no room for them.
    pub fn new(layout: &Layout) -> Option<Self> {
        (bytes(layout) > 0).then(|| Self(Vec::new()))
    }

    /// Adds to `sets` what `scan` has for `columns` of the row in the `slots`, and gives those that it leaves out.
    pub fn add(
        &mut self,
        (scan, layout): (&Scan, &Layout),
        (columns, slots): (Span, &Slots),
        view: &View<'_, K::Cell>,
        sets: &mut Sets<'_, K>,
    ) -> Span {
        let is_proved = |it: &&Chain| it.proved.within(columns, slots) == columns;
        let Some(chain) = scan.chain.as_ref().filter(is_proved) else {
            return columns;
        };
        let key = std::ptr::from_ref(scan).addr();
        let place = self.0.iter().position(|it| it.0 == key).unwrap_or_else(|| {
            let (rows, width) = (
                layout.sides[scan.column - 1] as usize,
                layout.row_len() as usize,
            );
            let plane = Plane {
                sets: vec![K::Word::zeroed(); rows * width],
                nearest: vec![K::Cell::zeroed(); width],
                address: 0,
                rows: 0,
            };
            self.0.push((key, plane));
            self.0.len() - 1
        });
        let plane = &mut self.0[place].1;
        layout.level.run(
            #[inline(always)]
            || plane.add((chain, layout), (columns, slots), view, sets),
        )
    }
}

impl<K: Kind> Plane<K> {
    #[inline(always)]
    fn add(
        &mut self,
        (chain, layout): (&Chain, &Layout),
        (columns, slots): (Span, &Slots),
        view: &View<'_, K::Cell>,
        sets: &mut Sets<'_, K>,
    ) -> Span {
        let (axis, width) = (layout.sides.len() - 1, layout.row_len() as usize);
        let terms = slots[..axis - 1].iter().zip(&layout.strides);
        let (row, address) = (slots[axis - 1] as usize, terms.map(|(x, it)| x * it).sum());
        if std::mem::replace(&mut self.address, address) != address || row < self.rows {
            self.rows = 0;
        }
        let (above, own) = self.sets.split_at_mut(row * width);
        above[std::mem::replace(&mut self.rows, row + 1) * width..].fill(Self::unknown());
        let all = chain.having[0].within(Span::new(0, width as i64 - 1), slots);
        let columns = columns.and(all);
        let gaps = match columns.is_empty() {
            true => [all, Span::NONE],
            false => [
                Span::new(all.first, columns.first - 1),
                Span::new(columns.last + 1, all.last),
            ],
        };
        for gap in gaps.into_iter().filter(|it| !it.is_empty()) {
            own[gap.first as usize..][..gap.len()].fill(Self::unknown());
        }
        if columns.is_empty() {
            return columns;
        }
        let own = &mut own[columns.first as usize..][..columns.len()];
        let [nearest, apart] = [&chain.nearest, &chain.apart].map(|it| Slope::of(it, axis, slots));
        let cells = Cells {
            view,
            first: nearest.at(columns.first),
            step: nearest.gain,
        };
        // Apart from the loads, the work is done by vectors.
        cells.fill(&mut self.nearest[..own.len()], |cell| cell);
        (own.iter_mut().zip(&self.nearest)).for_each(|(set, &cell)| *set = Self::set_of(cell));
        let longer = chain.having[1].within(columns, slots);
        if !longer.is_empty() {
            let mut place = (row as i64 - apart.at(longer.first)) * width as i64 + longer.first;
            for set in &mut own[(longer.first - columns.first) as usize..][..longer.len()] {
                let other = above.get(place as usize).copied();
                *set = Self::union(*set, other.unwrap_or_else(Self::unknown));
                place += 1 - apart.gain * width as i64;
            }
        }

        let mut left = Span::NONE;
        let is_unknown = |set: K::Word| set.into() == Self::unknown().into();
        let is_odd = |set: K::Word| is_unknown(set) || Self::large(set) > 0;
        for (first, own) in (columns.first..).step_by(PIECE).zip(own.chunks(PIECE)) {
            let (place, mut any) = (sets.place(0, first), false);
            for (word, &set) in sets.words[place..].iter_mut().zip(own) {
                *word = K::union(*word, if is_odd(set) { K::Word::zeroed() } else { set });
                any |= is_odd(set);
            }
            for (column, &set) in (first..)
                .zip(own)
                .take_while(|_| any)
                .filter(|it| is_odd(*it.1))
            {
                if is_unknown(set) {
                    left = left.hull(Span::new(column, column));
                } else {
                    sets.join(0, column, set & K::narrowed((1 << SMALL) - 1));
                    sets.insert(column, K::Cell::truncate(Self::large(set)));
                }
            }
        }
        left
    }

    /// The word of a set that was not kept, or that does not fit.
    #[inline(always)]
    fn unknown() -> K::Word {
        let mut word = K::Word::zeroed();
        bytes_of_mut(&mut word).fill(!0);
        word
    }

    /// Its cell that is not small, or 0.
    #[inline(always)]
    fn large(set: K::Word) -> u32 {
        u32::from(K::DEEP) * (K::widened(set) >> SMALL) as u32
    }

    #[inline(always)]
    fn set_of(cell: K::Cell) -> K::Word {
        let number: u32 = cell.into();
        let large = match number < Self::large(Self::unknown()) {
            true => K::narrowed(u64::from(number) << SMALL),
            false => Self::unknown(),
        };
        if !K::DEEP || number < SMALL {
            K::bit(cell)
        } else {
            large
        }
    }

    #[inline(always)]
    fn union(a: K::Word, b: K::Word) -> K::Word {
        match [a, b].map(Self::large) {
            [x, y] if x > 0 && y > 0 && x != y => Self::unknown(),
            _ => K::union(a, b),
        }
    }
}
