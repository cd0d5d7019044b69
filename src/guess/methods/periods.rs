//! A period and a saltus along each axis, or one slanting period.

use super::{enumeration, polyhedra};
use crate::guess::About;
use crate::guess::build::Linear;
use crate::guess::data::{Grid, Symmetry};
use crate::guess::form::Step;
use crate::guess::term::{Op, Term};

/// The longest list of values that a form may hold.
const LONGEST: usize = 2500;
/// More P-positions than this are listed by their places, which is shorter and sooner proved.
const MOST_TUPLES: usize = 48;
/// The terms that are enumerated for the values of one period.
const TERMS: usize = 8000;

/// From `start` on, a step of `period` along an axis adds `saltus` to the value.
#[derive(Clone, Copy, Debug)]
pub(super) struct Period {
    pub start: usize,
    pub period: usize,
    pub saltus: i64,
}

/// The least start and period of a sequence, if the period is seen often enough to believe.
fn repeats(sequence: &[u64]) -> Option<(usize, usize)> {
    let backwards = Vec::from_iter(sequence.iter().rev());
    // Knuth, Morris and Pratt's borders give the least period of each tail.
    let mut borders = vec![0; backwards.len() + 1];
    for length in 2..=backwards.len() {
        let mut border = borders[length - 1];
        while border > 0 && backwards[border] != backwards[length - 1] {
            border = borders[border];
        }
        borders[length] = border + usize::from(backwards[border] == backwards[length - 1]);
    }
    let tails = (sequence.len().div_ceil(2)..=sequence.len()).map(|it| (it, it - borders[it]));
    let believable = tails.filter(|&(length, period)| 2 * length >= 5 * period + 2);
    let found = believable.map(|(length, period)| (sequence.len() - length, period));
    found.min_by_key(|(start, period)| start + period)
}

/// The period along one axis, which is the same for every line.
fn along(grid: &Grid, axis: usize) -> Option<Period> {
    let (size, stride) = (
        grid.sizes[axis],
        grid.sizes[axis + 1..].iter().product::<usize>(),
    );
    // The hashes of the slices are linear, so a saltus is a period of their differences.
    let mut random = fastrand::Rng::with_seed(5);
    let weights = Vec::from_iter((0..grid.cells.len() / size).map(|_| random.u64(..)));
    let mut hashes = vec![0_u64; size];
    for (run, cells) in grid.cells.chunks(stride).enumerate() {
        let terms = cells.iter().zip(&weights[run / size * stride..]);
        let hash = &mut hashes[run % size];
        *hash = terms.fold(*hash, |hash, (&cell, it)| {
            hash.wrapping_add(it.wrapping_mul(cell as u64))
        });
    }
    let steps = Vec::from_iter(hashes.windows(2).map(|pair| pair[1].wrapping_sub(pair[0])));
    let (start, period) = repeats(&steps)?;
    let pairs = grid.cells.chunks(size * stride).flat_map(|block| {
        block[start * stride..]
            .iter()
            .zip(&block[(start + period) * stride..])
    });
    let mut pairs = pairs
        .filter(|&(&a, &b)| a != Grid::ABSENT || b != Grid::ABSENT)
        .peekable();
    let saltus = pairs.peek().map(|&(a, b)| b - a)?;
    let is_sound = saltus == 0 || saltus > 0 && grid.traits.about == About::G;
    (is_sound && pairs.all(|(&a, &b)| a != Grid::ABSENT && b - a == saltus)).then_some(Period {
        start,
        period,
        saltus: saltus.into(),
    })
}

/// The period along each axis, if each has one.
pub(super) fn of_axes(grid: &Grid) -> Option<Vec<Period>> {
    let longest = grid.sizes.iter().copied().max()?;
    let period = |axis: usize| match grid.sizes[axis] {
        // `only` bounds this heap.
        size if size < longest => Some(Period {
            start: 0,
            period: size,
            saltus: 0,
        }),
        _ => along(grid, axis),
    };
    (0..grid.sizes.len()).map(period).collect()
}

/// The periods of the heaps that are not bounded, as steps.
pub(super) fn steps(grid: &Grid, periods: &[Period]) -> Vec<Step> {
    let only = |axis, size| {
        Vec::from_iter((0..periods.len()).map(|at| if at == axis { size as i64 } else { 0 }))
    };
    let axes = periods
        .iter()
        .enumerate()
        .filter(|(axis, it)| it.period < grid.sizes[*axis]);
    let step = |(axis, it): (usize, &Period)| Step {
        by: only(axis, it.period),
        from: only(axis, it.start + it.period),
        saltus: it.saltus,
    };
    axes.map(step).collect()
}

/// Terms for values that have these periods. Some hold only past the periods' starts.
pub(super) fn terms(grid: &Grid, periods: &[Period]) -> Vec<Term> {
    let mut terms = pure(grid, periods);
    if periods.iter().any(|it| it.start > 0) {
        terms.extend(with_starts(grid, periods));
    }
    terms
}

/// The terms that the values would have if each period began at 0.
fn pure(grid: &Grid, periods: &[Period]) -> Vec<Term> {
    let sizes = Vec::from_iter(periods.iter().map(|it| it.period));
    if sizes
        .iter()
        .fold(1, |cells: usize, &it| cells.saturating_mul(it))
        > 8 * LONGEST
    {
        return Vec::new();
    }
    // A saltus that is a multiple of its period is written as a slope.
    let rises = periods
        .iter()
        .enumerate()
        .map(|(heap, it)| match it.period as i64 {
            period if it.saltus % period == 0 => (it.saltus / period, Term::Heap(heap)),
            period => (it.saltus, Term::Heap(heap).by(Op::Div, period)),
        });
    let rise = rises
        .fold(Linear::default(), |sum, (factor, it)| sum.plus(factor, it))
        .term();
    let far = |residues: &[i64]| {
        let lifted = residues.iter().zip(periods).map(|(&residue, it)| {
            let (start, period) = (it.start as i64, it.period as i64);
            start + (residue - start).rem_euclid(period)
        });
        Vec::from_iter(lifted)
    };
    let mut block = Grid::of(&grid.traits, sizes, |residues| grid.at(&far(residues))).points();
    block = block.mapped(|residues, value| Some(value - rise.at(&far(residues))?));
    let residues =
        periods
            .iter()
            .enumerate()
            .map(|(heap, it)| match it.period == grid.sizes[heap] {
                true => Term::Heap(heap),
                false => Term::Heap(heap).by(Op::Mod, it.period as i64),
            });
    let residues = Vec::from_iter(residues);
    let axes = Vec::from_iter(
        residues
            .iter()
            .cloned()
            .zip(periods.iter().map(|it| it.period)),
    );
    let index = index(&axes);
    let mut list = vec![0; periods.iter().map(|it| it.period).product()];
    for (residues, value) in block.iter() {
        list[index.at(residues).unwrap_or(0) as usize] = value;
    }

    let mut terms = Vec::new();
    if periods.len() > 1 {
        terms.extend(enumeration::terms(&block, TERMS).into_iter().take(1));
    }
    if grid.traits.about == About::P {
        terms.extend(polyhedra::cover(&block, 16));
    }
    let mut terms = Vec::from_iter(terms.iter().map(|term| term.on(&residues)));
    terms.extend(looked_up(grid, &axes, list.clone()));
    if grid.traits.about == About::P {
        return terms;
    }
    let risen = |term: Term| rise.clone().op(Op::Add, term);
    let mut terms = Vec::from_iter(terms.into_iter().map(risen));
    // As in Lasker's Nim, a line may be right but for a residue or two.
    let odd = Vec::from_iter((0..).zip(&list).filter(|(_, offset)| **offset != 0));
    if rise != Term::Int(0) && odd.len() <= 2 && list.len() > odd.len() {
        terms.clear();
        terms.push(
            odd.into_iter()
                .fold(rise.clone(), |rest, (residue, &offset)| {
                    index
                        .clone()
                        .by(Op::Eq, residue)
                        .choose(risen(Term::Int(offset)), rest)
                }),
        );
    }
    terms
}

/// A look-up among the values up to the end of the first period.
fn with_starts(grid: &Grid, periods: &[Period]) -> Option<Term> {
    let sizes = Vec::from_iter(periods.iter().map(|it| it.start + it.period));
    if sizes
        .iter()
        .fold(1, |cells: usize, &it| cells.saturating_mul(it))
        > LONGEST
    {
        return None;
    }
    let (mut places, mut rise) = (Vec::new(), Linear::default());
    for (heap, it) in periods.iter().enumerate() {
        let (x, start, period) = (Term::Heap(heap), it.start as i64, it.period as i64);
        let past = x.clone().by(Op::Sub, start);
        let place = past.clone().by(Op::Mod, period).by(Op::Add, start);
        let (place, past) = match start {
            0 => (place, past),
            _ => (x.op(Op::Min, place), past.by(Op::Max, 0)),
        };
        places.push((place, sizes[heap]));
        rise = rise.plus(it.saltus, past.by(Op::Div, period));
    }
    let first = Grid::of(&grid.traits, sizes, |at| grid.at(at).max(0));
    let term = looked_up(
        grid,
        &places,
        first.cells.into_iter().map(i64::from).collect(),
    )?;
    Some(match grid.traits.about {
        About::G => rise.plus(1, term).term(),
        About::P => term,
    })
}

/// The place in table order, from each axis's coordinate and size.
fn index(axes: &[(Term, usize)]) -> Term {
    let stride = |axis: usize| {
        axes[axis + 1..]
            .iter()
            .map(|(_, size)| *size as i64)
            .product()
    };
    let parts = axes.iter().enumerate();
    parts
        .fold(Linear::default(), |sum, (axis, it)| {
            sum.plus(stride(axis), it.0.clone())
        })
        .term()
}

/// The term that gives `list`, which has a value for each point of the axes.
fn looked_up(grid: &Grid, axes: &[(Term, usize)], list: Vec<i64>) -> Option<Term> {
    (list.len() <= LONGEST).then_some(())?;
    if grid.traits.about == About::G {
        return Some(index(axes).picks(list));
    }
    let (terms, sizes) = axes.iter().cloned().unzip();
    let cells = list.iter().map(|&value| value as i32).collect();
    let marks = Grid::new(&grid.traits.on(axes.len()), sizes, cells).marks(MOST_TUPLES);
    Some(match marks {
        Some(marks) => Term::among(
            terms,
            marks.iter().flat_map(|(at, _)| at.to_vec()).collect(),
        ),
        None => {
            let places = (0..).zip(list).filter(|it| it.1 == 1).map(|it| it.0);
            Term::among(vec![index(axes)], places.collect())
        }
    })
}

/// Values of two heaps that repeat along a slanting step. Steps back lead to a strip along the two
/// edges of the board, whose values `learn` finds a term for.
pub(super) fn slanting(grid: &Grid, learn: impl Fn(&Grid) -> Option<Term>) -> Option<(Step, Term)> {
    const LONGEST_STEP: i64 = 48;
    let [side, other] = grid.sizes[..] else {
        return None;
    };
    let side = side.min(other) as i64;
    let reach = (side / 6).min(LONGEST_STEP);
    let steps = (2..=2 * reach).flat_map(|sum| (1..sum).map(move |a| (a, sum - a)));
    let (a, b, saltus, margin) = steps
        .filter(|&(a, b)| a.max(b) <= reach)
        .find_map(|(a, b)| {
            let rise = |x: i64, y: i64| grid.at(&[x + a, y + b]) - grid.at(&[x, y]);
            let saltus = rise(side / 2, side / 2);
            let ring_holds = |margin: i64| {
                (margin..side - a).all(|x| rise(x, margin) == saltus)
                    && (margin..side - b).all(|y| rise(margin, y) == saltus)
            };
            let rings = (side / 4..side - reach).chain((0..side / 4).rev());
            let failed = rings.into_iter().find(|&margin| !ring_holds(margin));
            let margin = failed.map_or(0, |failed| failed + 1);
            (margin <= side / 4 && saltus >= 0).then_some((a, b, i64::from(saltus), margin))
        })?;
    let mut strip = Grid::of(&grid.traits, grid.sizes.clone(), |at| {
        match at[0] < margin + a || at[1] < margin + b {
            true => grid.at(at),
            false => Grid::ABSENT,
        }
    });
    strip.traits.symmetry = Symmetry::None;
    let steps_in = |heap, step| Term::Heap(heap).by(Op::Sub, margin).by(Op::Div, step);
    let mut steps = steps_in(0, a).op(Op::Min, steps_in(1, b));
    if margin > 0 {
        steps = steps.by(Op::Max, 0);
    }
    let steps = steps.named("k");
    let back = |heap, step| Term::Heap(heap).op(Op::Sub, steps.clone().by(Op::Mul, step));
    let term = learn(&strip)?.on(&[back(0, a).named("u"), back(1, b).named("v")]);
    let step = Step {
        by: vec![a, b],
        from: vec![margin + a, margin + b],
        saltus,
    };
    Some(match saltus {
        0 => (step, term),
        _ => (step, term.op(Op::Add, steps.by(Op::Mul, saltus))),
    })
}
