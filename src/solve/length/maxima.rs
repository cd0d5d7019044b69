//! Lengths of play for plain rays and jumps, and for subtraction sets.
//!
//! Each ray keeps, for every cell, the greatest rank on the line up to it. A move to an earlier row
//! is then one vector maximum for many cells, and so is a long move within the row.
//!
//! Time: for each position, a lane for each ray and jump.
//! Memory: four bytes for each position of the rows that a move reaches back over, and again for each ray.
//! Of a lone row, only the part that a move reaches back over.

use std::ops::Range;

use super::block::{self, BLOCK, Chain};
use super::{LONGEST, Ranks};
use crate::error::Result;
use crate::shape::{Cause, Shape};
use crate::simd::lanes::{Lanes, Vectorised};
use crate::solve::reference::derive_as;
use crate::solve::{Candidate, Kernel, Outlet, Run, Task};
use crate::table::{Flow, Slab, Stored, Values};

/// The most cells of a row that are solved together, few enough for the nearest cache.
const STRETCH: usize = 1 << 12;
/// A lone row keeps this many cells more than its moves reach, in which to look for a period.
const HISTORY: usize = 1 << 14;
/// About how many values are pushed at a time.
const SLAB: usize = 1 << 12;

pub(in crate::solve) fn plan<'a>(task: Task<'a>, shape: &Shape<'_>) -> Candidate<'a> {
    let ranks = Ranks::of(task).ok_or(Cause::Values.because("maxima give only lengths"))?;
    let (max, heaps) = (task.board.max(), task.board.heaps());
    let mut kernel = Maxima {
        task,
        ranks,
        across: Vec::new(),
        along: Vec::new(),
        has_ray: false,
        settled: 0,
    };
    match shape.lines() {
        Ok(lines) => {
            lines.rays.iter().for_each(|ray| kernel.add(ray, true));
            lines.jumps.iter().for_each(|jump| kernel.add(jump, false));
        }
        Err(declined) if heaps > 1 => return Err(declined),
        Err(_) => {
            let set = shape.one_heap(max[0], task.context)?;
            let end = max[0] as usize + 1;
            kernel.along =
                Vec::from_iter(set.takes.iter().map(|run| (run.start..run.end.min(end), 1)));
            kernel.settled = set.settled;
        }
    }
    if kernel.has_ray {
        kernel.along.clear();
    }
    // Every move takes something.
    Cause::Board.unless(
        max.iter().sum::<u64>() <= LONGEST.into(),
        "play may last too long",
    )?;
    Ok(Box::new(kernel))
}

struct Maxima<'a> {
    task: Task<'a>,
    ranks: Ranks,
    across: Vec<Across>,
    /// What may be taken from the last heap alone, as ranges with their steps.
    along: Vec<(Range<usize>, usize)>,
    /// Whether any amount may.
    has_ray: bool,
    /// The first heaps of a one-heap game, which are solved from the rules as written.
    settled: usize,
}

/// A move to an earlier row.
struct Across {
    /// What it takes from each heap but the last.
    takes: Vec<u64>,
    rows: u64,
    columns: usize,
    is_ray: bool,
}

impl Maxima<'_> {
    fn add(&mut self, take: &[u64], is_ray: bool) {
        let board = self.task.board;
        if !board.contains(take) {
            return;
        }
        let (takes, columns) = (
            take[..take.len() - 1].to_vec(),
            take[take.len() - 1] as usize,
        );
        match (board.index(&takes), is_ray) {
            (0, true) if columns == 1 => self.has_ray = true,
            (0, true) => self
                .along
                .push((columns..board.row_len() as usize, columns)),
            (0, false) => self.along.push((columns..columns + 1, 1)),
            (rows, _) => self.across.push(Across {
                takes,
                rows,
                columns,
                is_ray,
            }),
        }
    }

    fn amounts(&self) -> impl Iterator<Item = impl ExactSizeIterator<Item = usize>> {
        self.along
            .iter()
            .map(|(run, step)| run.clone().step_by(*step))
    }

    /// How many cells of a row are kept, behind those that are being solved.
    fn history(&self) -> usize {
        let (board, ends) = (self.task.board, self.along.iter().map(|(run, _)| run.end));
        match board.rows() {
            1 => (ends.fold(self.settled, usize::max) + HISTORY).min(board.row_len() as usize),
            _ => board.row_len() as usize,
        }
    }

    /// The cells that a row has room for.
    fn width(&self) -> usize {
        (4 * self.history()).min(self.task.board.row_len() as usize)
    }

    /// How many rows are kept: of the ranks, and then for each ray.
    fn depths(&self) -> impl Iterator<Item = u64> {
        let jumps = self.across.iter().filter(|it| !it.is_ray);
        let rays = self.across.iter().filter(|it| it.is_ray);
        let own = jumps.map(|it| it.rows).max().unwrap_or(0);
        [own]
            .into_iter()
            .chain(rays.map(|it| it.rows))
            .map(|rows| rows + 1)
    }
}

impl Kernel for Maxima<'_> {
    fn name(&self) -> &'static str {
        "maxima"
    }

    fn gives(&self) -> &'static [Values] {
        &[Values::Remoteness, Values::Suspense]
    }

    fn memory(&self) -> u64 {
        let rows = self.depths().fold(0, u64::saturating_add);
        let amounts: usize = self.amounts().map(|it| it.len()).sum();
        (rows.saturating_mul(4 * (self.width() + 2 * BLOCK) as u64))
            .saturating_add(8 * (amounts + 2 * STRETCH) as u64)
    }

    fn state(&self) -> u64 {
        0
    }

    fn work(&self) -> f64 {
        let board = self.task.board;
        let amounts: usize = self.amounts().map(|it| it.len()).sum();
        let moves = self.across.len() as f64;
        board.cells() as f64 * (3.0 + 0.3 * moves + 0.08 * amounts as f64)
            + board.rows() as f64 * 20.0 * moves
    }

    fn start(&self) -> Box<dyn Run + '_> {
        let board = self.task.board;
        let mut amounts = Vec::from_iter(self.amounts().flatten());
        amounts.sort_unstable();
        let mut rings = self.depths().map(|depth| Ring::new(self.width(), depth));
        Box::new(Solver {
            kernel: self,
            short: amounts.partition_point(|&it| it < BLOCK),
            amounts,
            ranks: rings.next().unwrap_or_default(),
            lines: rings.collect(),
            row: 0,
            prefix: vec![0; board.heaps() - 1],
            column: 0,
            dropped: 0,
            in_row: 0,
            chain: Chain::default(),
            best: vec![0; STRETCH],
            lengths: Vec::new(),
        })
    }
}

/// The latest rows of some ranks. Each row has a block of no options on either side.
#[derive(Default)]
struct Ring {
    cells: Vec<u32>,
    depth: u64,
    pitch: usize,
}

impl Ring {
    fn new(width: usize, depth: u64) -> Self {
        let pitch = width + 2 * BLOCK;
        Self {
            cells: vec![0; depth as usize * pitch],
            depth,
            pitch,
        }
    }

    /// Where column 0 of a row is.
    #[inline(always)]
    fn place(&self, row: u64) -> usize {
        (row % self.depth) as usize * self.pitch + BLOCK
    }
}

struct Solver<'a> {
    kernel: &'a Maxima<'a>,
    /// The amounts within a row, rising, and how many of them are less than a block.
    amounts: Vec<usize>,
    short: usize,
    ranks: Ring,
    /// For each ray across rows, the greatest rank at a cell or before it on its line.
    lines: Vec<Ring>,
    /// The next cell.
    row: u64,
    prefix: Vec<u64>,
    column: usize,
    /// The cells that a lone row has dropped from its front. Its columns count from there.
    dropped: usize,
    /// The greatest rank in the row so far, if a ray runs along it.
    in_row: u32,
    chain: Chain,
    /// For each cell of a stretch, the greatest rank among the options seen so far.
    best: Vec<u32>,
    lengths: Vec<u32>,
}

#[inline(always)]
fn raise(best: &mut [u32], ranks: &[u32]) {
    for (best, &rank) in best.iter_mut().zip(ranks) {
        *best = rank.max(*best);
    }
}

impl Across {
    /// The columns among `cells` that have this move, in the row that begins with `prefix`.
    #[inline(always)]
    fn within(&self, prefix: &[u64], cells: &Range<usize>) -> Option<Range<usize>> {
        let fits = prefix
            .iter()
            .zip(&self.takes)
            .all(|(heap, take)| heap >= take);
        Some(cells.start.max(self.columns)..cells.end).filter(|it| fits && !it.is_empty())
    }
}

impl Solver<'_> {
    /// The next cells of the row, at most so many.
    fn stretch(&mut self, most: usize) -> Range<usize> {
        let width = self.ranks.pitch - 2 * BLOCK;
        if self.column == width {
            let dropped = width - self.kernel.history();
            (self.ranks.cells).copy_within(BLOCK + dropped..BLOCK + width, BLOCK);
            (self.column, self.dropped) = (width - dropped, self.dropped + dropped);
        }
        let end = self.kernel.task.board.row_len() as usize - self.dropped;
        self.column..end.min(width).min(self.column + most)
    }

    /// Starts `best` with the options in earlier rows.
    #[inline(always)]
    fn look_across(&mut self, cells: &Range<usize>) {
        self.best[..cells.len().next_multiple_of(BLOCK)].fill(0);
        let mut lines = self.lines.iter();
        for step in &self.kernel.across {
            let line = if step.is_ray { lines.next() } else { None };
            if let Some(columns) = step.within(&self.prefix, cells) {
                let ring = line.unwrap_or(&self.ranks);
                let first = ring.place(self.row - step.rows) + columns.start - step.columns;
                raise(
                    &mut self.best[columns.start - cells.start..],
                    &ring.cells[first..][..columns.len()],
                );
            }
        }
    }

    #[inline(always)]
    fn solve<V: Lanes>(&mut self, cells: &Range<usize>) {
        let (ranks, origin) = (self.kernel.ranks, self.ranks.place(self.row));
        let (short, long) = self.amounts.split_at(self.short);
        let (row, has_ray) = (&mut self.ranks.cells[..], self.kernel.has_ray);
        for (first, best) in (cells.clone().step_by(BLOCK)).zip(self.best.as_chunks::<BLOCK>().0) {
            let (place, fitting) = (
                origin + first,
                long.partition_point(|&it| it < first + BLOCK),
            );
            let best = block::raised::<V>(best, row, place, &long[..fitting]);
            let len = (cells.end - first).min(BLOCK);
            if short.is_empty() {
                let ray = has_ray.then_some(&mut self.in_row);
                block::alone(ranks, &best, ray, &mut row[place..][..len]);
            } else {
                let row = &mut row[origin - BLOCK..place + len];
                self.chain.solve::<V>(ranks, &best, short, row, len);
            }
        }
    }

    /// Takes the next `lengths` of the row as they are given.
    fn enter(&mut self, lengths: &[u32]) {
        let first = self.ranks.place(self.row) + self.column;
        for (cell, &length) in self.ranks.cells[first..].iter_mut().zip(lengths) {
            *cell = self.kernel.ranks.rank(length);
            self.in_row = self.in_row.max(if self.kernel.has_ray { *cell } else { 0 });
        }
        self.pass(&(self.column..self.column + lengths.len()));
    }

    /// Extends the lines over `cells`, which have their ranks, and moves past them.
    #[inline(always)]
    fn pass(&mut self, cells: &Range<usize>) {
        let ranks = &self.ranks.cells[self.ranks.place(self.row)..];
        let rays = self.kernel.across.iter().filter(|it| it.is_ray);
        for (step, line) in rays.zip(&mut self.lines) {
            let here = line.place(self.row);
            line.cells[here..][cells.clone()].copy_from_slice(&ranks[cells.clone()]);
            if let Some(Range { start, end }) = step.within(&self.prefix, cells) {
                let before = line.place(self.row - step.rows) + start - step.columns;
                let rows = [here + start..here + end, before..before + end - start];
                if let Ok([here, before]) = line.cells.get_disjoint_mut(rows) {
                    raise(here, before);
                }
            }
        }
        self.column = cells.end;
        if (self.dropped + cells.end) as u64 == self.kernel.task.board.row_len() {
            (self.row, self.column, self.in_row) = (self.row + 1, 0, 0);
            self.kernel.task.board.advance(&mut self.prefix);
        }
    }
}

/// Solves the next stretch.
impl Vectorised for &mut Solver<'_> {
    type Output = ();

    #[inline(always)]
    fn run<V: Lanes>(self) {
        let (cells, ranks) = (self.stretch(STRETCH), self.kernel.ranks);
        self.look_across(&cells);
        self.solve::<V>(&cells);
        let solved = &self.ranks.cells[self.ranks.place(self.row)..][cells.clone()];
        (self.lengths).extend(solved.iter().map(|&rank| ranks.length(rank)));
        self.pass(&cells);
    }
}

impl Run for Solver<'_> {
    fn advance(&mut self, out: &mut Outlet<'_>) -> Result<Flow> {
        let Maxima {
            task,
            ranks,
            settled,
            ..
        } = *self.kernel;
        self.lengths.clear();
        while self.row < task.board.rows() && self.lengths.len() < SLAB {
            if self.column < settled {
                let known = |heap: &[u64]| {
                    Ok(Some(
                        ranks.length(self.ranks.cells[BLOCK + heap[0] as usize]),
                    ))
                };
                let length = derive_as(task.values, task.rules, &[self.column as u64], known)?;
                self.enter(length.as_slice());
                self.lengths.extend(length);
                continue;
            }
            task.context.level().vectorise(&mut *self);
        }
        out.push(Slab::Grundy32(&self.lengths))?;
        Ok(Flow::stop_if(self.row == task.board.rows()))
    }

    fn rebuilds_from(&self) -> Option<(Values, u64)> {
        Some((self.kernel.task.values, 1))
    }

    fn rebuild(&mut self, stored: &Stored) -> Result<()> {
        stored.each_grundy(|mut lengths| {
            while !lengths.is_empty() {
                let (some, rest) = lengths.split_at(self.stretch(lengths.len()).len());
                self.enter(some);
                lengths = rest;
            }
            Ok(())
        })
    }
}
