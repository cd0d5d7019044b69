//! Solves a row cell by cell, when some of its options lie within it.

use super::blocks::{Blocks, Moves};
use super::distances::Distances;
use super::form::Span;
use super::grid::View;
use super::kind::{ABSENT, Kind, ZERO};
use super::layout::Layout;
use super::lengths::Along;
use super::matrix::Matrix;
use super::mex::least_lacking;
use super::pending::{Pending, Stretch};
use super::readings::{Key, Reading, Readings};
use super::row::{HOLE, Row, STOP, open};
use super::sample::Sample;
use super::scanner::Scanner;
use super::series::{Deep, Latest, Series};
use super::sets::Sets;
use super::sources::Kept;
use super::stretches::SHORTEST;
use super::window::Windows;
use crate::table::Cell;

/// Fewer cells than this are not worth solving apart from those before them.
const LEAST_TAIL: usize = 32;

/// The outcomes of so many cells go quicker by blocks than by a matrix, however many jumps they have.
const LEAST_IN_BLOCKS: usize = 128;

/// A line along the row, which has a set for each remainder by its step.
pub(super) struct Line {
    pub sets: Vec<Vec<u64>>,
    /// The remainder of the current column.
    now: usize,
}

pub(super) struct Within<K: Kind> {
    pub series: Vec<Series>,
    pub latest: Latest,
    pub lines: Vec<Line>,
    /// `marks[cell] == stamp` if a listed option of the current cell holds `cell`.
    marks: Vec<u64>,
    stamp: u64,
    /// The windows of listed runs, and what they hold for the current cell.
    windows: Windows,
    slid: Vec<u64>,
    pub readings: Readings,
    holders: Vec<u64>,
    pub blocks: Blocks<K>,
    pub pending: Pending<K>,
}

impl<K: Kind> Within<K> {
    pub fn new(layout: &Layout) -> Self {
        Self {
            series: Vec::new(),
            latest: Box::new([0; _]),
            lines: Vec::new(),
            marks: Vec::new(),
            stamp: 0,
            windows: Windows::default(),
            slid: Vec::new(),
            readings: Readings::new(layout.reading_bytes() as usize),
            holders: Vec::new(),
            blocks: Blocks::new(),
            pending: Pending::new(),
        }
    }

    /// Does what [`Solver::solve`](super::row::Solver::solve) does, given the row's sets and kinds.
    /// If it `may_be_ray` and each cell has all that exist before it, the row is left to the caller.
    #[inline(always)]
    pub fn solve<'a>(
        &mut self,
        along @ (layout, kept): (&'a Layout, &[Kept<K>]),
        (row, may_be_ray): (Row, bool),
        (sets, kinds): (&mut Sets<'_, K>, &mut Vec<u8>),
        scanner: &mut Scanner<'a>,
        view: &mut View<'_, K::Cell>,
    ) -> Option<u32> {
        let key = self.readings.key(layout, kept, row, &scanner.slots);
        if !K::GRUNDY
            && !K::RANKS
            && key.is_none()
            && kinds.is_empty()
            && let Some(distances) = Distances::of(along, row, scanner)
        {
            distances.solve(row, sets, view);
            return Some(ZERO + 1);
        }
        let (deep, was_met) = match key.and_then(|key| self.readings.get(key)) {
            Some(Reading::Matrix(matrix)) => {
                return Some(matrix.solve(
                    (row, layout.misere),
                    (sets, kinds),
                    &mut self.holders,
                    view,
                ));
            }
            Some(Reading::Series(series)) => {
                if let Some(moves) = Moves::of::<K>(series, row) {
                    return Some(self.blocks.solve(layout, &moves, row, (sets, kinds), view));
                }
                self.series.clone_from(series);
                self.lines.clear();
                return Some(self.solve_as_read(along, (row, &[]), (sets, kinds), scanner, view));
            }
            known => {
                let was_met = known.is_some();
                (self.read(along, row, scanner), was_met)
            }
        };
        if may_be_ray && self.is_ray(row, kinds) {
            return None;
        } else if let Some(key) = key {
            self.remember((key, was_met), (row, &deep), scanner);
        }
        Some(self.solve_as_read(along, (row, &deep), (sets, kinds), scanner, view))
    }

    /// Keeps what was read for later rows.
    fn remember<'a>(
        &mut self,
        (key, was_met): (Key, bool),
        (row, deep): (Row, &[Deep<'a>]),
        scanner: &mut Scanner<'a>,
    ) {
        let (series, is_plain) = (&self.series[..], deep.is_empty() && self.lines.is_empty());
        let is_long = !K::GRUNDY && row.solved.len() >= LEAST_IN_BLOCKS;
        let suits_blocks =
            is_plain && Moves::of::<K>(series, row).is_some_and(|it| is_long || it.are_few());
        let suits_lines = K::GRUNDY && !self.lines.is_empty();
        match Matrix::bytes::<K>(row).filter(|_| !suits_blocks && !suits_lines) {
            Some(bytes) if was_met => self.readings.keep(key, bytes, || {
                let steps = Vec::from_iter(self.lines.iter().map(|line| line.sets.len()));
                Reading::Matrix(Matrix::new(row, (series, deep), &steps, scanner))
            }),
            Some(_) => self.readings.keep(key, 0, || Reading::Met),
            None if is_plain => (self.readings).keep(key, size_of_val(series), || {
                Reading::Series(series.to_vec())
            }),
            None => {}
        }
    }

    fn solve_as_read<'a>(
        &mut self,
        (layout, kept): (&'a Layout, &[Kept<K>]),
        (row, deep): (Row, &[Deep<'a>]),
        (sets, kinds): (&mut Sets<'_, K>, &mut Vec<u8>),
        scanner: &mut Scanner<'a>,
        view: &mut View<'_, K::Cell>,
    ) -> u32 {
        let column = layout.sides.len() - 1;
        let now = scanner.slots[column - 1];
        // Where many cells have one option, as when a move clears the heap, that need only be solved first.
        let is_shared = |one: &Series| one.step == 0 && one.line.is_none();
        self.series.retain(|one| {
            let is_solved = is_shared(one) && one.first < row.solved.first;
            let option = is_solved.then(|| view.get(row.address + one.first));
            let option = option.filter(|&it| K::word(it) < sets.depth);
            option.inspect(|&it| sets.insert_all(one.columns.first, it, one.columns.len()));
            option.is_none()
        });
        // Often only the first cells of a row lack some of its jumps, and have other options instead.
        let uneven = (self.series.iter().filter(|one| one.step != 1)).map(|one| {
            match is_shared(one) && one.first >= row.solved.first {
                true => Span::new(one.first, one.first),
                false => one.columns,
            }
        });
        let head = uneven
            .chain(deep.iter().map(|it| it.2))
            .fold(Span::NONE, Span::hull);
        let tail = Span::new(head.last + 1, row.solved.last);
        if !head.is_empty() && tail.len() >= LEAST_TAIL && self.lines.is_empty() {
            let head = Span::new(row.solved.first, head.last);
            let mut later = kinds.split_off(head.len().min(kinds.len()));
            let parts = [(head, kinds), (tail, &mut later)].into_iter();
            return parts.fold(ZERO, |top, (solved, kinds)| {
                let row = Row {
                    solved,
                    depth: row.depth.max(layout.depth(top)),
                    ..row
                };
                let own = self.solve((layout, kept), (row, false), (sets, kinds), scanner, view);
                own.map_or(top, |own| own.max(top))
            });
        }
        if deep.is_empty()
            && self.lines.is_empty()
            && let Some(moves) = Moves::of::<K>(&self.series, row)
        {
            return self.blocks.solve(layout, &moves, row, (sets, kinds), view);
        }
        // Most series are jumps that go on to the end of the row, and these need no test for each cell.
        let is_jump =
            |one: &Series| (one.step, one.columns.last, one.line) == (1, row.solved.last, None);
        let has_others = !(deep.is_empty() && self.series.iter().all(is_jump));
        if self.lines.is_empty() && has_others && row.solved.len() >= layout.fewest_in_lockstep {
            // Any line that is open has no option in this row.
            let lists = open(kept, &layout.along, now).filter(|it| it.line.is_none());
            let mut scans = Vec::from_iter(lists.map(|it| &it.scan));
            scans.sort_by_key(|it| it.is_jump(column));
            let scans = &scans;
            if Sample::of_row(scans, row.solved, scanner).suits_lockstep(!K::GRUNDY && !K::RANKS) {
                let stretch = Stretch {
                    axis: column,
                    cells: row.solved,
                    address: row.address,
                    scans,
                    others: Some(sets),
                    kinds,
                };
                if row.depth == 1 && row.solved.len() >= 2 * SHORTEST as usize {
                    return self.solve_in_stretches(layout, (row, stretch), scanner, view);
                }
                let depth = match layout.misere {
                    true => row.depth,
                    false => 1 + usize::from(K::DEEP) * sets.most(row.solved) / 64,
                };
                return self.pending.solve(layout, &stretch, depth, scanner, view);
            }
        }
        sets.settle();
        // Each cell of the row is at most one more than the greatest before it.
        self.marks.resize(
            self.marks.len().max(64 * row.depth + row.solved.len() + 64),
            0,
        );

        let (starts, jumps): (Vec<_>, Vec<_>) = self
            .series
            .extract_if(.., |one| is_jump(one))
            .map(|one| (one.columns.first, one.first))
            .unzip();

        if K::RANKS {
            let lines = self
                .lines
                .iter()
                .map(|line| vec![ABSENT; line.sets.len()])
                .collect();
            let along = Along {
                series: &self.series,
                starts: &starts,
                jumps: &jumps,
                deep,
                lines,
            };
            return along.solve(layout, row, (sets, kinds), scanner, view);
        }
        let (start, mut begun, mut jumping, mut top) = (view.place(row.address), 0, 0, ZERO);
        for (place, now) in row.solved.each().enumerate() {
            self.stamp += 1;
            let (marks, stamp, lines) = (&mut self.marks[..], self.stamp, &mut self.lines[..]);
            begun += self.series[begun..]
                .iter()
                .take_while(|one| one.columns.first <= now)
                .count();
            jumping += starts[jumping..]
                .iter()
                .take_while(|&&start| start <= now)
                .count();
            let cells = view.read(start, now as usize);
            let cell = |column: i64| cells[column as usize].into() as usize;
            if !K::GRUNDY && sets.word(0, now) >> ZERO & 1 == 1 {
                marks[ZERO as usize] = stamp;
            }
            if jumping > 0 {
                mark_jumps::<K>(marks, stamp, cells, &jumps[..jumping]);
            }
            for one in self.series[..begun]
                .iter()
                .filter(|one| now <= one.columns.last)
            {
                match (one.line, cell(one.first + one.step * now)) {
                    (Some(line), cell) => lines[line].insert(cell),
                    (None, cell) => marks[cell] = stamp,
                }
            }
            let (windows, slid) = (&mut self.windows, &mut self.slid);
            slid.clear();
            for &(scan, line, _) in deep.iter().filter(|(_, _, columns)| columns.holds(now)) {
                if !K::GRUNDY && line.is_none() && marks[ZERO as usize] == stamp {
                    continue;
                }
                scanner.scan(scan, Span::new(now, now), &mut |slots, turns| {
                    let first = scan.cells[0].0.at(slots) - row.address;
                    let option = |turn: usize| cell(first + turns.step * turn as i64);
                    match (line, turns.picks) {
                        (Some(line), _) => turns.each(|turn| lines[line].insert(option(turn))),
                        (None, Some(picks)) => mark::<K>(
                            marks,
                            stamp,
                            picks.iter().map(|&turn| option(turn as usize)),
                        ),
                        _ if turns.step.abs() == 1 => {
                            let start = first + turns.step.min(0) * (turns.count as i64 - 1);
                            let run = &cells[start as usize..][..turns.count];
                            if let Some(set) = windows.slide(scan, row.address + start, run) {
                                // So few words are not worth a call to clear them.
                                for (word, &bits) in set.iter().enumerate() {
                                    match slid.get_mut(word) {
                                        Some(all) => *all |= bits,
                                        None => slid.push(bits),
                                    }
                                }
                            } else {
                                mark::<K>(
                                    marks,
                                    stamp,
                                    run.iter().rev().map(|&it| it.into() as usize),
                                );
                            }
                        }
                        _ => mark::<K>(marks, stamp, (0..turns.count).map(option)),
                    }
                    line.is_some() || K::GRUNDY || marks[ZERO as usize] != stamp
                });
            }
            let seen = |word: usize| {
                let own = sets.word(word, now) | slid.get(word).unwrap_or(&0);
                lines.iter().fold(own | u64::from(word == 0), |bits, line| {
                    bits | line.word(word)
                })
            };
            let is_empty = |(word, marks): (usize, &[u64])| {
                seen(word) == u64::from(word == 0)
                    && !marks[usize::from(word == 0)..].contains(&stamp)
            };
            let is_end = || marks.chunks(64).enumerate().all(is_empty);
            let cell = match kinds.get(place) {
                Some(&HOLE) => ABSENT,
                Some(&STOP) => ZERO + u32::from(layout.misere),
                _ if !K::GRUNDY => {
                    ZERO + u32::from(seen(0) >> ZERO & 1 == 1 || marks[ZERO as usize] == stamp)
                }
                _ => least_lacking(seen, |it| marks[it as usize] == stamp),
            };
            let cell = cell + u32::from(layout.misere && cell == ZERO && is_end());
            view.write(start + now as usize, 1)[0] = K::Cell::truncate(cell);
            top = top.max(cell);
            for line in lines {
                line.now = if line.now + 1 == line.sets.len() {
                    0
                } else {
                    line.now + 1
                };
            }
        }
        top
    }
}

impl Line {
    pub fn new(step: usize) -> Self {
        Self {
            sets: vec![Vec::new(); step],
            now: 0,
        }
    }

    #[inline(always)]
    fn insert(&mut self, cell: usize) {
        let set = &mut self.sets[self.now];
        if set.len() <= cell / 64 {
            set.resize(cell / 64 + 1, 0);
        }
        set[cell / 64] |= 1 << (cell % 64);
    }

    #[inline(always)]
    fn word(&self, word: usize) -> u64 {
        self.sets[self.now].get(word).copied().unwrap_or(0)
    }
}

/// Stamps the marks of `cells`. For outcomes, one that is P is enough.
#[inline(always)]
fn mark<K: Kind>(marks: &mut [u64], stamp: u64, cells: impl Iterator<Item = usize>) {
    if K::GRUNDY {
        cells.for_each(|cell| marks[cell] = stamp);
    } else if marks[ZERO as usize] != stamp {
        let mut best = ABSENT as usize;
        for cell in cells {
            best |= cell;
            if cell == ZERO as usize {
                return marks[cell] = stamp;
            }
        }
        marks[best] = stamp;
    }
}

/// The same for the options of the cell after `cells`. It stands apart so that its loop has the registers.
#[inline(never)]
fn mark_jumps<K: Kind>(marks: &mut [u64], stamp: u64, cells: &[K::Cell], jumps: &[i64]) {
    let option = |&jump: &i64| cells[cells.len().wrapping_add_signed(jump as isize)];
    mark::<K>(
        marks,
        stamp,
        jumps.iter().map(|it| option(it).into() as usize),
    );
}
