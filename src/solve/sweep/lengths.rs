//! The sweep for remoteness and suspense. A cell is the rank of a length, and all that is kept of a
//! set is its greatest rank.

use super::form::Span;
use super::grid::View;
use super::kind::{ABSENT, Kind, ZERO};
use super::layout::Layout;
use super::row::{HOLE, Row, STOP};
use super::scanner::Scanner;
use super::series::{Deep, Series};
use super::sets::Sets;
use crate::solve::length::Ranks;
use crate::table::Cell;

pub(super) struct Lengths;

impl Kind for Lengths {
    type Cell = u32;
    type Word = u32;
    const GRUNDY: bool = false;
    const RANKS: bool = true;

    #[inline(always)]
    fn union(a: u32, b: u32) -> u32 {
        a.max(b)
    }

    #[inline(always)]
    fn bit(cell: u32) -> u32 {
        cell
    }

    /// A rank has no bit for P, so no option spares looking at the others.
    #[inline(always)]
    fn widened(_: u32) -> u64 {
        0
    }

    #[inline(always)]
    fn narrowed(_: u64) -> u32 {
        ABSENT
    }
}

pub(super) fn ranks(layout: &Layout) -> Ranks {
    layout.ranks.expect("a sweep for lengths has ranks")
}

/// Fills `cells` from the first of `sets`. With the greatest rank `before` them in the row, each
/// cell also has all earlier ones as options. Like a mex it gives a bound, which keeps the sets at one word.
#[inline(always)]
pub(super) fn fill<K: Kind>(
    layout: &Layout,
    sets: &Sets<'_, K>,
    kinds: &[u8],
    mut before: Option<u32>,
    cells: &mut [K::Cell],
) -> u32 {
    let ranks = ranks(layout);
    layout.level.run(
        #[inline(always)]
        || {
            let pairs = cells
                .iter_mut()
                .zip(sets.words.iter().map(|&word| word.into() as u32));
            if kinds.is_empty() && before.is_none() {
                return pairs.for_each(|(cell, best)| *cell = K::Cell::truncate(ranks.after(best)));
            }
            for (place, (cell, best)) in pairs.enumerate() {
                let rank = rank_of(kinds.get(place), best.max(before.unwrap_or(ABSENT)), ranks);
                (*cell, before) = (K::Cell::truncate(rank), before.map(|it| it.max(rank)));
            }
        },
    );
    ZERO
}

/// The cell of a position of this `kind`, whose best option has the rank `best`.
#[inline(always)]
pub(super) fn rank_of(kind: Option<&u8>, best: u32, ranks: Ranks) -> u32 {
    match kind {
        Some(&HOLE) => ABSENT,
        Some(&STOP) => ranks.after(ABSENT),
        _ => ranks.after(best),
    }
}

/// The options that lie within a row, as [`Within`](super::within::Within) has sorted them.
pub(super) struct Along<'a, 'g> {
    pub series: &'a [Series],
    /// The first column of each jump, and what it adds to a column.
    pub starts: &'a [i64],
    pub jumps: &'a [i64],
    pub deep: &'a [Deep<'g>],
    /// For each line, the greatest rank at each remainder by its step.
    pub lines: Vec<Vec<u32>>,
}

impl<'g> Along<'_, 'g> {
    /// Solves the row cell by cell.
    pub fn solve<K: Kind>(
        mut self,
        layout: &Layout,
        row: Row,
        (sets, kinds): (&Sets<'_, K>, &[u8]),
        scanner: &mut Scanner<'g>,
        view: &mut View<'_, K::Cell>,
    ) -> u32 {
        let start = view.place(row.address);
        let (ranks, mut begun, mut jumping) = (ranks(layout), 0, 0);
        for (place, now) in row.solved.each().enumerate() {
            begun += self.series[begun..]
                .iter()
                .take_while(|one| one.columns.first <= now)
                .count();
            jumping += self.starts[jumping..]
                .iter()
                .take_while(|&&start| start <= now)
                .count();
            let cells = view.read(start, now as usize);
            let cell = |column: i64| -> u32 { cells[column as usize].into() };
            let across = sets.words[sets.place(0, now)].into() as u32;
            let mut best = self.jumps[..jumping]
                .iter()
                .fold(across, |best, jump| best.max(cell(now + jump)));
            let mut join = |line: Option<usize>, rank: u32| {
                let line = line.map(|line| &mut self.lines[line]);
                let kept = line.map_or(&mut best, |line| {
                    let remainder = place % line.len();
                    &mut line[remainder]
                });
                *kept = rank.max(*kept);
            };
            for one in self.series[..begun]
                .iter()
                .filter(|one| now <= one.columns.last)
            {
                join(one.line, cell(one.first + one.step * now));
            }
            for &(scan, line, _) in self
                .deep
                .iter()
                .filter(|(_, _, columns)| columns.holds(now))
            {
                scanner.scan(scan, Span::new(now, now), &mut |slots, turns| {
                    let (first, mut best) = (scan.cells[0].0.at(slots) - row.address, ABSENT);
                    if turns.picks.is_none() && turns.step.abs() == 1 {
                        let least = first.min(first + turns.step * (turns.count as i64 - 1));
                        let adjacent = &cells[least as usize..][..turns.count];
                        best = layout.level.run(
                            #[inline(always)]
                            || {
                                adjacent
                                    .iter()
                                    .fold(ABSENT, |best, &it| best.max(it.into()))
                            },
                        );
                    } else {
                        turns.each(|turn| best = best.max(cell(first + turns.step * turn as i64)));
                    }
                    join(line, best);
                    true
                });
            }
            let best = self
                .lines
                .iter()
                .fold(best, |best, line| best.max(line[place % line.len()]));
            view.write(start + now as usize, 1)[0] =
                K::Cell::truncate(rank_of(kinds.get(place), best, ranks));
        }
        ZERO
    }
}
