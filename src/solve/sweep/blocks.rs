//! Solves a row a block at a time, when its options within it lie at fixed distances.
//!
//! A vector gives a block the options that lie before it, and each cell then hands its value on to
//! those a short jump ahead. Distances that go on evenly are a [`Ray`].

use bytemuck::cast_slice;

use super::form::Span;
use super::grid::{OVERRUN, View};
use super::kind::{ABSENT, Kind, ZERO};
use super::layout::Layout;
use super::lengths;
use super::mex::Mex;
use super::near;
use super::row::{HOLE, Row, STOP, kinds_of};
use super::row_rays::Ray;
use super::series::Series;
use super::sets::Sets;
use super::stack::{HEIGHT, Stack};
use crate::simd::lanes::{Lanes, Vectorised};
use crate::solve::jumps::Planes;
use crate::table::Cell;

/// A shorter jump would make for blocks that are not worth their set-up.
const NEAR: i64 = 64;
/// The sets of a block should stay in cache.
const LONGEST: i64 = 1 << 10;
/// With more jumps than this, a pass for each word of a set loses to marking the values.
const FEW_JUMPS: usize = 8;
/// Fewer jumps are taken sooner than the sets of a ray are kept, unless values are sparse.
const FEWEST_ON_RAY: usize = 3;
/// Once so many blocks of a row have had a value past the first word, the others are likely to.
const MOST_MISSES: usize = 2;
/// If long jumps lie this close together on average, each P-position marks all that can jump to it.
const WIDEST_GAP: usize = 32;

pub(super) struct Blocks<K: Kind> {
    /// The sets of the ray, one for each remainder by its step, and those of the block.
    ray: Vec<K::Word>,
    sets: Vec<K::Word>,
    /// The short jumps that lead to the cells of the block.
    pub near: Planes,
    mex: Mex,
}

/// The series of a row, as jumps and a ray.
pub(super) struct Moves<'a> {
    all: &'a [Series],
    jumps: &'a [Series],
    ray: Option<Ray>,
}

impl<'a> Moves<'a> {
    /// `None` unless blocks suit `series`, which are in the order of their first columns and their distances.
    #[inline(always)]
    pub fn of<K: Kind>(series: &'a [Series], row: Row) -> Option<Self> {
        series.iter().all(|one| one.step == 1).then_some(())?;
        let (jumps, ray) = match Ray::ending(series, row.solved).filter(|it| it.1 >= FEWEST_ON_RAY)
        {
            Some((ray, count)) => (&series[..series.len() - count], Some(ray)),
            None => (series, None),
        };
        Some(Self {
            all: series,
            ray,
            ..Self::of_jumps::<K>(jumps, row.depth)?
        })
    }

    /// The same for `jumps` among which no ray is looked for, if values so far need this `depth`.
    pub fn of_jumps<K: Kind>(jumps: &'a [Series], depth: usize) -> Option<Self> {
        let suit = match K::RANKS {
            true => jumps.iter().all(|one| -one.first >= NEAR),
            false => depth == 1 || jumps.len() <= FEW_JUMPS,
        };
        suit.then_some(Self {
            all: jumps,
            jumps,
            ray: None,
        })
    }

    /// The same as one ray, however few they are.
    fn as_ray(&self, row: Row) -> Option<Self> {
        let ray = match self.jumps {
            [] => self.ray?,
            _ => {
                Ray::ending(self.all, row.solved)
                    .filter(|it| it.1 == self.all.len())?
                    .0
            }
        };
        // A block is no longer than the distance.
        (self.jumps.is_empty() || ray.distance >= ray.step.min(NEAR)).then_some(Self {
            all: self.all,
            jumps: &[],
            ray: Some(ray),
        })
    }

    /// If each column from some first on has all before it as options: that one.
    pub fn plain_ray(&self) -> Option<i64> {
        let ray = self.ray.filter(|it| (it.distance, it.step) == (1, 1))?;
        Some(ray.first)
    }

    pub fn are_few(&self) -> bool {
        self.jumps.len() <= FEW_JUMPS
    }

    /// The words that the sets of `columns` need. No value exceeds the number of options, so greater ones need not be kept.
    #[inline(always)]
    fn depth<K: Kind>(&self, others: &Sets<'_, K>, columns: Span) -> usize {
        if !K::DEEP {
            return 1;
        }
        let on_ray = self.ray.map_or(0, |ray| ray.most(columns));
        1 + (others.most(columns) + self.jumps.len() + on_ray + 1) / 64
    }
}

impl<K: Kind> Blocks<K> {
    pub fn new() -> Self {
        Self {
            ray: Vec::new(),
            sets: Vec::new(),
            near: Planes::default(),
            mex: Mex::default(),
        }
    }

    /// Fills in the row, whose options in earlier rows are in `others`, and gives a bound on its cells.
    #[inline(never)]
    pub fn solve(
        &mut self,
        layout: &Layout,
        moves: &Moves<'_>,
        row: Row,
        (others, kinds): (&mut Sets<'_, K>, &mut Vec<u8>),
        view: &mut View<'_, K::Cell>,
    ) -> u32 {
        if layout.misere && !K::RANKS {
            stop_ends(moves.all, row, (others, kinds), view);
        }
        layout.level.vectorise(Work {
            blocks: self,
            layout,
            moves,
            row,
            others,
            kinds,
            view,
        })
    }
}

/// The arguments of [`Blocks::solve`].
struct Work<'a, 's, 'g, K: Kind> {
    blocks: &'a mut Blocks<K>,
    layout: &'a Layout,
    moves: &'a Moves<'a>,
    row: Row,
    others: &'a mut Sets<'s, K>,
    kinds: &'a [u8],
    view: &'a mut View<'g, K::Cell>,
}

impl<K: Kind> Vectorised for Work<'_, '_, '_, K> {
    type Output = u32;

    #[inline(always)]
    fn run<V: Lanes>(self) -> u32 {
        let Self {
            blocks,
            layout,
            moves,
            row,
            others,
            kinds,
            view,
        } = self;
        let (level, start, mut top) = (layout.level, view.place(row.address) as i64, ZERO);
        let place = |column: i64| (start + column) as usize;
        // Where few values are large, a lone ray is first tried with one word of the sets.
        let lone = (K::DEEP && layout.is_sparse && kinds.is_empty())
            .then(|| moves.as_ray(row))
            .flatten();
        let (moves, mut tries) = lone.as_ref().map_or((moves, 0), |it| (it, MOST_MISSES));
        let mut ray = moves.ray.map(|ray| {
            let depth = moves.depth(
                others,
                Span::new(ray.first, row.solved.last).and(row.solved),
            );
            let columns = Span::new(ray.first, row.solved.last.min(ray.first + ray.step - 1));
            (ray, Sets::<K>::whole(&mut blocks.ray, columns, depth))
        });
        let far = moves.jumps.iter().map(|one| -one.first);
        let longest = (far.filter(|&distance| distance >= NEAR))
            .map(|distance| distance - distance % NEAR)
            .chain(moves.ray.map(|ray| ray.distance))
            .fold(LONGEST, i64::min);
        let may_offer = !K::GRUNDY && !K::RANKS && !moves.are_few();
        let (mut jumps, short) = (moves.jumps, &mut Vec::new());
        let offers = may_offer.then(|| offers(jumps, row)).flatten();
        let (mut offered, reach) = (
            row.first,
            offers.as_ref().map_or(0, |it| it.len() - OVERRUN) as i64,
        );
        if offers.is_some() {
            short.extend(jumps.iter().filter(|one| -one.first < NEAR));
            (jumps, offered) = (short, offered.max(row.solved.first - reach));
        }

        let mut first = (row.solved.first).min(moves.ray.map_or(i64::MAX, |ray| ray.first));
        while first <= row.solved.last {
            let mut columns = Span::new(first, row.solved.last.min(first + longest - 1));
            columns.end_at(row.solved.first);
            columns = others.alike(columns);
            blocks.near.jumps = 0;
            for one in jumps.iter().filter(|one| -one.first < NEAR) {
                let last = one.columns.last;
                let options = Span::new(
                    one.columns.first + one.first,
                    last + one.first * i64::from(last < row.solved.last),
                );
                columns.end_at(options.first);
                columns.end_at(options.last + 1);
                blocks.near.jumps |= u64::from(options.holds(first)) << -one.first;
            }
            if let Some((ray, sets)) = &mut ray {
                if first == sets.origin + ray.step {
                    sets.origin = first;
                }
                columns.end_at(sets.origin);
                columns.end_at(sets.origin + ray.step);
                if tries > 0 && first >= ray.first.max(row.solved.first) {
                    if let Some(most) =
                        ray.solve_low((columns, start), (sets, others), (view, level))
                    {
                        (first, top) = (columns.last + 1, top.max(most));
                        continue;
                    }
                    tries -= 1;
                } else if first >= ray.first {
                    let cells = view.read(place(first - ray.distance), columns.len() + OVERRUN);
                    sets.insert_each(first, cells, columns.len(), level);
                }
            }
            first = columns.last + 1;
            if columns.first < row.solved.first {
                continue;
            }
            if let Some(offers) = &offers {
                let cells = view.read(place(offered), (columns.first - offered) as usize);
                for (lost, _) in (offered..).zip(cells).filter(|it| (*it.1).into() == ZERO) {
                    let own = Span::new(columns.first, (lost + reach - 1).min(row.solved.last));
                    if !own.is_empty() {
                        let offers = cast_slice(&offers[(own.first - lost) as usize..]);
                        others.insert_each(own.first, offers, own.len(), level);
                    }
                }
                offered = columns.first;
            }

            // Sets of small values are solved where they lie.
            let depth = moves.depth(others, columns);
            let mut sets = if !K::RANKS && (!K::DEEP || depth == 1 && blocks.near.jumps == 0) {
                others.onward(columns.first)
            } else {
                let room = if blocks.near.jumps == 0 {
                    0
                } else {
                    near::ROOM
                };
                let padded = Span::new(columns.first, columns.last + room);
                let mut sets = Sets::<K>::whole(&mut blocks.sets, padded, depth);
                sets.merge(others, columns);
                sets
            };
            if let Some((_, ray)) = ray.as_ref().filter(|it| columns.first >= it.0.first) {
                sets.merge(ray, columns);
            }
            add_earlier(layout, jumps, (row.address, columns), &mut sets, view);
            let kinds = kinds_of(kinds, row.solved.first, columns);
            let cells = view.write(place(columns.first), columns.len());
            if K::RANKS {
                lengths::fill(layout, &sets, kinds, None, cells);
                continue;
            }
            let stop = ZERO + u32::from(layout.misere);
            if blocks.near.jumps != 0 {
                if let Some(most) =
                    near::solve::<V, K>(&mut blocks.near, &sets, (kinds, stop), cells)
                {
                    top = top.max(most);
                    continue;
                }
                near::hand_on(blocks.near.jumps, &mut sets, cells.len(), (kinds, stop));
            }
            top = top.max(blocks.mex.fill(level, &mut sets, kinds, None, cells));
            for (cell, &kind) in cells.iter_mut().zip(kinds) {
                *cell = [*cell, K::Cell::truncate(stop)][usize::from(kind == STOP)];
            }
        }
        top
    }
}

/// Adds to the `sets` of a block of `columns` the options that jumps give them before it. Column 0 has the `address`.
#[inline(always)]
fn add_earlier<K: Kind>(
    layout: &Layout,
    jumps: &[Series],
    (address, columns): (i64, Span),
    sets: &mut Sets<'_, K>,
    view: &mut View<'_, K::Cell>,
) {
    // A cell that is absent adds nothing, so short jumps may read on into the block, and are then all of one length.
    let is_cleared = !K::DEEP && !K::RANKS;
    if is_cleared {
        let first = view.place(address + columns.first);
        let cells = view.write(first, columns.len().min(NEAR as usize));
        match cells.first_chunk_mut::<{ NEAR as usize }>() {
            Some(whole) => *whole = [K::Cell::truncate(ABSENT); _],
            None => cells.fill(K::Cell::truncate(ABSENT)),
        }
    }
    let mut stack = Stack::new(layout, view);
    for (number, one) in jumps.iter().enumerate() {
        // The more jumps there are, the sooner every outcome is won.
        if number % HEIGHT == HEIGHT - 1 && sets.open(columns).is_empty() {
            return;
        }
        let len = (-one.first).max(NEAR * i64::from(is_cleared));
        let known = Span::new(columns.first, columns.first + len - 1);
        let own = one.columns.and(columns).and(known);
        if !own.is_empty() {
            stack.push(own, [address + own.first + one.first], sets);
        }
    }
    stack.flush(sets);
}

/// What a P-position offers the cells at each distance after it by long `jumps`, if those are many and each serves all the row that it can.
fn offers(jumps: &[Series], row: Row) -> Option<Vec<u8>> {
    let far = || jumps.iter().filter(|one| -one.first >= NEAR);
    let (count, longest) = (far().count(), far().map(|one| -one.first).max()? as usize);
    let is_whole = |one: &Series| {
        let all = Span::new(row.first - one.first, row.solved.last).and(row.solved);
        one.columns.and(all) == all
    };
    (count > FEW_JUMPS && longest <= WIDEST_GAP * count && far().all(is_whole)).then(|| {
        let mut offers = vec![ABSENT as u8; longest + 1 + OVERRUN];
        far().for_each(|one| offers[-one.first as usize] = ZERO as u8);
        offers
    })
}

/// Under misère play a position with no option has the value of one where play stops.
fn stop_ends<K: Kind>(
    series: &[Series],
    row: Row,
    (others, kinds): (&mut Sets<'_, K>, &mut Vec<u8>),
    view: &View<'_, K::Cell>,
) {
    others.sort_strays();
    for piece in row.solved.pieces().filter(|&it| others.may_be_empty(it)) {
        for column in piece.each() {
            let exists = |column: i64| match usize::try_from(column - row.solved.first) {
                Ok(place) => kinds.get(place) != Some(&HOLE),
                Err(_) => view.get(row.address + column).into() != ABSENT,
            };
            let mut begun = series.iter().take_while(|one| one.columns.first <= column);
            let jumps = |one: &Series| column <= one.columns.last && exists(column + one.first);
            if others.word(0, column) <= 1
                && !begun.any(jumps)
                && exists(column)
                && others.is_empty(column)
            {
                kinds.resize(row.solved.len(), 0);
                kinds[(column - row.solved.first) as usize] = STOP;
            }
        }
    }
}
