//! What the methods learn from: a table's values in memory, whole or in part.
//!
//! Where the subject is P, a P-position has the value 1 and an N-position 0, as a condition does.

use std::ops::Range;

use super::About;
use super::term::Term;
use crate::error::Result;
use crate::formula::Outcome;
use crate::table::{Table, Values};

/// What is known of the values besides themselves.
#[derive(Clone, Debug)]
pub(super) struct Traits {
    pub about: About,
    pub heaps: usize,
    /// The heaps that `sum`, `min` and so on run over: the longest array, or else all.
    pub group: Range<usize>,
    /// The small numbers in the rules.
    pub constants: Vec<i64>,
    pub symmetry: Symmetry,
    /// Positions with no heap above this may be exceptions.
    pub corner: i64,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Symmetry {
    None,
    /// The heaps may be rotated.
    Cyclic,
    /// They may be put in any order.
    Full,
}

/// A value for each position of a board, in table order.
#[derive(Clone)]
pub(super) struct Grid {
    pub traits: Traits,
    /// How many values each heap takes.
    pub sizes: Vec<usize>,
    pub cells: Vec<i32>,
}

/// Some positions with their values, in table order.
#[derive(Clone)]
pub(super) struct Points {
    pub traits: Traits,
    coordinates: Vec<i64>,
    pub values: Vec<i64>,
}

impl Traits {
    /// The traits of values that are made from these, on `heaps` axes of their own.
    pub(super) fn on(&self, heaps: usize) -> Self {
        Self {
            heaps,
            group: 0..heaps,
            symmetry: Symmetry::None,
            ..self.clone()
        }
    }

    /// Whether there are two heaps, which can change places.
    pub(super) fn is_paired(&self) -> bool {
        self.heaps == 2 && self.symmetry == Symmetry::Full
    }

    /// The term that has this value everywhere.
    pub(super) fn constant(&self, value: i64) -> Term {
        match self.about {
            About::G => Term::Int(value),
            About::P => Term::Truth(value == 1),
        }
    }
}

impl Grid {
    /// In place of the value of a position that does not exist.
    pub(super) const ABSENT: i32 = -1;
    /// About how many points stand for a larger grid.
    const MOST_POINTS: usize = 50_000;

    pub(super) fn read(table: &Table, traits: &Traits) -> Result<Self> {
        let (board, mut cells) = (table.board(), Vec::new());
        let mut position = vec![0; board.heaps()];
        loop {
            let value = match traits.about {
                About::G => table.peek_grundy(&position)?.map(|value| value as i32),
                About::P => (table.peek_outcome(&position)?).map(|it| i32::from(it == Outcome::P)),
            };
            cells.push(value.unwrap_or(Self::ABSENT));
            if !board.advance(&mut position) {
                break;
            }
        }
        let sizes = board.max().iter().map(|&max| max as usize + 1).collect();
        table.if_unchanged(Ok(Self::new(traits, sizes, cells)))
    }

    pub(super) fn new(traits: &Traits, sizes: Vec<usize>, cells: Vec<i32>) -> Self {
        let side = sizes.iter().max().map_or(0, |&size| size as i64);
        let traits = Traits {
            corner: (side / 8).clamp(1, 64),
            symmetry: Symmetry::None,
            ..traits.clone()
        };
        let mut grid = Self {
            traits,
            sizes,
            cells,
        };
        let is_cube = grid.sizes.len() > 1 && grid.sizes.iter().all(|&it| it == grid.sizes[0]);
        if is_cube && grid.is_kept_by(|heaps| heaps.rotate_left(1)) {
            grid.traits.symmetry = match grid.is_kept_by(|heaps| heaps.swap(0, 1)) {
                true => Symmetry::Full,
                false => Symmetry::Cyclic,
            };
        }
        grid
    }

    /// The grid that has `value` at each position.
    pub(super) fn of(traits: &Traits, sizes: Vec<usize>, value: impl Fn(&[i64]) -> i32) -> Self {
        let mut cells = Vec::new();
        walk(&sizes, |position| cells.push(value(position)));
        Self::new(traits, sizes, cells)
    }

    fn is_kept_by(&self, change: impl Fn(&mut [i64])) -> bool {
        let mut other = vec![0; self.sizes.len()];
        self.all(|position, value| {
            other.copy_from_slice(position);
            change(&mut other);
            self.at(&other) == value
        })
    }

    pub(super) fn at(&self, position: &[i64]) -> i32 {
        let places = position.iter().zip(&self.sizes);
        self.cells[places.fold(0, |index, (&x, size)| index * size + x as usize)]
    }

    /// Visits every position that exists, with its value.
    pub(super) fn each(&self, mut visit: impl FnMut(&[i64], i32)) {
        let mut cells = self.cells.iter();
        walk(&self.sizes, |position| match cells.next() {
            None | Some(&Self::ABSENT) => {}
            Some(&value) => visit(position, value),
        });
    }

    /// Whether every position that exists passes the test.
    pub(super) fn all(&self, mut test: impl FnMut(&[i64], i32) -> bool) -> bool {
        let mut holds = true;
        self.each(|position, value| holds = holds && test(position, value));
        holds
    }

    /// All the positions, or of a large grid the corner, the rarer outcome and some of the others.
    pub(super) fn points(&self) -> Points {
        let count = |value| self.cells.iter().filter(|&&cell| cell == value).count();
        let (ones, present) = (count(1), self.cells.len() - count(Self::ABSENT));
        let (mut points, mut random) = (Points::none(&self.traits), fastrand::Rng::with_seed(1));
        let mut is_beside = false;
        self.each(|position, value| {
            let is_p = self.traits.about == About::P && value == 1;
            let (among, share) = match is_p {
                true => (ones, Self::MOST_POINTS / 4),
                false => (present, Self::MOST_POINTS),
            };
            let is_near = position.iter().all(|&x| x <= self.traits.corner);
            let is_drawn = present <= Self::MOST_POINTS || random.usize(..among) < share;
            if is_near || is_drawn || is_beside {
                points.push(position, value.into());
            }
            is_beside = is_p && is_drawn;
        });
        points
    }

    /// The positions whose value is not 0, unless there are more than `most`.
    pub(super) fn marks(&self, most: usize) -> Option<Points> {
        let mut marks = Points::none(&self.traits);
        (self.cells.iter().filter(|&&cell| cell > 0).count() <= most).then(|| {
            self.each(|position, value| {
                if value > 0 {
                    marks.push(position, value.into());
                }
            });
            marks
        })
    }
}

/// Visits each position of a box in table order.
fn walk(sizes: &[usize], mut visit: impl FnMut(&[i64])) {
    let mut position = vec![0; sizes.len()];
    for _ in 0..sizes.iter().product() {
        visit(&position);
        for (x, &size) in position.iter_mut().zip(sizes).rev() {
            *x += 1;
            if *x < size as i64 {
                break;
            }
            *x = 0;
        }
    }
}

impl Points {
    pub(super) fn none(traits: &Traits) -> Self {
        Self {
            traits: traits.clone(),
            coordinates: Vec::new(),
            values: Vec::new(),
        }
    }

    /// The P-positions of a P-list.
    pub(super) fn listed(table: &Table, traits: &Traits) -> Result<Self> {
        debug_assert_eq!(table.values(), Values::PList);
        let mut points = Self::none(traits);
        for place in 0..table.listed() {
            let position = table.entry(place)?.into_iter().map(|x| x as i64);
            points.coordinates.extend(position);
            points.values.push(1);
        }
        table.if_unchanged(Ok(points))
    }

    pub(super) fn push(&mut self, position: &[i64], value: i64) {
        self.coordinates.extend(position);
        self.values.push(value);
    }

    pub(super) fn len(&self) -> usize {
        self.values.len()
    }

    pub(super) fn is_empty(&self) -> bool {
        self.values.is_empty()
    }

    pub(super) fn position(&self, place: usize) -> &[i64] {
        &self.coordinates[place * self.traits.heaps..][..self.traits.heaps]
    }

    pub(super) fn iter(&self) -> impl Iterator<Item = (&[i64], i64)> {
        let positions = self.coordinates.chunks_exact(self.traits.heaps);
        positions.zip(self.values.iter().copied())
    }

    /// The points to which `value` gives a new value.
    pub(super) fn mapped(&self, mut value: impl FnMut(&[i64], i64) -> Option<i64>) -> Self {
        let mut points = Self::none(&self.traits);
        for (position, old) in self.iter() {
            if let Some(value) = value(position, old) {
                points.push(position, value);
            }
        }
        points
    }

    pub(super) fn filtered(&self, mut keep: impl FnMut(&[i64], i64) -> bool) -> Self {
        self.mapped(|position, value| keep(position, value).then_some(value))
    }

    /// About `count` of them, at random.
    pub(super) fn thinned(&self, count: usize) -> Self {
        let mut random = fastrand::Rng::with_seed(2);
        self.filtered(|_, _| random.usize(..self.len()) < count)
    }

    /// The points at which `term` has another value, or none.
    pub(super) fn missed_by(&self, term: &Term) -> Self {
        self.filtered(|position, value| term.at(position) != Some(value))
    }

    pub(super) fn obey(&self, term: &Term) -> bool {
        // From the far end, where a false term fails soonest.
        (0..self.len())
            .rev()
            .all(|place| term.at(self.position(place)) == Some(self.values[place]))
    }

    /// The one value that they all have, as a term.
    pub(super) fn constant(&self) -> Option<Term> {
        let first = self.values.first().copied().unwrap_or(0);
        let is_constant = self.values.iter().all(|&value| value == first);
        is_constant.then(|| self.traits.constant(first))
    }

    /// The least and the largest value of a term.
    pub(super) fn span(&self, term: &Term) -> (i64, i64) {
        let values = self.iter().filter_map(|(position, _)| term.at(position));
        values.fold((i64::MAX, i64::MIN), |(least, most), it| {
            (least.min(it), most.max(it))
        })
    }

    /// The points past the corner and, if that leaves something to learn, `margin` from each face.
    pub(super) fn interior(&self, margin: i64) -> Self {
        let far = self.filtered(|position, _| position.iter().any(|&x| x > self.traits.corner));
        let limits = (0..self.traits.heaps).map(|heap| match self.span(&Term::Heap(heap)) {
            (least, most) if most > least + 3 * margin => least + margin,
            _ => 0,
        });
        let limits = Vec::from_iter(limits);
        let inner = far.filtered(|position, _| position.iter().zip(&limits).all(|(x, it)| x >= it));
        if inner.constant().is_some() {
            far
        } else {
            inner
        }
    }
}
