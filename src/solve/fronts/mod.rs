//! Outcomes of games whose moves are bites, as in Chomp, with no table behind them.
//!
//! The bites of one heap from a position are the bite by 1, and the bites of that heap from there.
//! So each heap keeps a [`front`]: for each tuple of the later heaps, whether such a bite reaches a
//! P-position. A row's one P-position, if it has any, is at the first bit that is clear in all.
//!
//! Time: a few steps for each row. Threads take a layer each, one behind another.
//! Memory: a bit for each position of one layer, and each thread's P-positions in its own.

mod front;
mod layer;
mod output;
mod rows;
#[cfg(test)]
mod tests;

use std::sync::Mutex;

use bytemuck::cast_slice_mut;
use memmap2::MmapMut;

use crate::error::{Error, Result};
use crate::game::Board;
use crate::machine;
use crate::shape::{Cause, Shape, Staircase};
use crate::solve::pipeline::{self, FINISHED, Stage};
use crate::solve::{Candidate, Kernel, Outlet, Run, Task};
use crate::table::{Flow, Index, Tape, Values};
use front::{Geometry, Line};
use layer::{Layer, Piece};
use output::Output;

/// The front of a larger second heap takes a terabyte, unless the others are tiny.
const LARGEST_SECOND: u64 = 1 << 22;
/// Rows with this many positions are laid out in whole cache lines, and shorter ones in words.
const LONG_ROW: u64 = 256;
const CACHE_LINE: usize = 8;
/// About the nanoseconds for one row and one front.
const ROW_WORK: f64 = 8.0;
/// The rows in a piece of the first front: enough to outweigh handing it on.
const PIECE_ROWS: usize = 1 << 11;
/// A layer of fewer pieces is not worth sharing out.
const FEWEST_PIECES: usize = 4;
/// What a layer holds at most for a row until it is pushed, in vectors that may be half empty.
const FOUND_BYTES: u64 = 32;

pub(super) fn plan<'a>(task: Task<'a>, shape: &Shape<'_>) -> Candidate<'a> {
    plan_on(task, shape, None)
}

/// With an `index`, outcomes come packed.
pub(super) fn plan_on<'a>(
    task: Task<'a>,
    shape: &Shape<'_>,
    index: Option<&'a Index>,
) -> Candidate<'a> {
    plan_in_pieces(task, shape, index, PIECE_ROWS)
}

fn plan_in_pieces<'a>(
    task: Task<'a>,
    shape: &Shape<'_>,
    index: Option<&'a Index>,
    piece_rows: usize,
) -> Candidate<'a> {
    Cause::Family.unless(GIVES.contains(&task.values), "a table of outcomes")?;
    let bites = shape.bites(task.board)?;
    Cause::Board.unless(bites.most[1] < LARGEST_SECOND, "its fronts are too large")?;
    let is_long = bites.most[task.rules.heaps - 1] >= LONG_ROW;
    let words = if is_long { CACHE_LINE } else { 1 };
    let geometry = Geometry::new(&bites, 64 * words);
    let mut starts = vec![0_usize; 2];
    for heap in 1..task.rules.heaps - 2 {
        starts.push(starts[heap].saturating_add(geometry.len(heap, usize::MAX)));
    }
    let (pieces, threads) = (
        geometry.rows_in_layer(usize::MAX) / piece_rows,
        task.context.threads(),
    );
    let mut kernel = Fronts {
        task,
        index,
        bites,
        words,
        geometry,
        starts,
        piece_rows,
        in_flight: if threads > 1 && pieces >= FEWEST_PIECES {
            pieces.min(threads + 1)
        } else {
            1
        },
    };
    while kernel.in_flight > 1 && kernel.memory() > task.context.memory() {
        kernel.in_flight -= 1;
    }
    Ok(Box::new(kernel))
}

/// The most P-positions that the board can have, if its rules are bites: one for each row.
pub(crate) fn most_listed(shape: &Shape<'_>, board: &Board) -> Option<u64> {
    let bites = shape.bites(board).ok();
    bites.map(|it| match it.most[1] < LARGEST_SECOND {
        true => Geometry::new(&it, 64).rows_in_board(),
        false => board.rows(),
    })
}

const GIVES: &[Values] = &[Values::Outcome, Values::PList];

struct Fronts<'a> {
    task: Task<'a>,
    index: Option<&'a Index>,
    bites: Staircase,
    /// The words of a line.
    words: usize,
    geometry: Geometry,
    /// For each heap but the first, the line at which its front begins among the others.
    starts: Vec<usize>,
    piece_rows: usize,
    /// The layers that are being solved or pushed at one time.
    in_flight: usize,
}

impl Fronts<'_> {
    /// The heaps with a front of many rows: all but the last two.
    fn outer(&self) -> usize {
        self.task.rules.heaps - 2
    }

    fn bytes(&self, lines: usize) -> u64 {
        (lines as u64).saturating_mul(8 * self.words as u64)
    }

    /// The lines of the first front, and of the others together.
    fn lines(&self) -> [usize; 2] {
        [self.geometry.len(0, usize::MAX), self.starts[self.outer()]]
    }

    /// Moves to the next `prefix` of its layer, and gives the heap that it raised.
    fn raise(&self, prefix: &mut [u64]) -> Option<usize> {
        let (Staircase { least, most, .. }, len) = (&self.bites, prefix.len());
        let heap = (1..len).rfind(|&heap| prefix[heap] < prefix[heap - 1].min(most[heap]))?;
        prefix[heap] += 1;
        prefix[heap + 1..].copy_from_slice(&least[heap + 1..len]);
        Some(heap)
    }

    /// Cuts the first front and its hints.
    fn pieces<'p, const W: usize>(
        &self,
        mut lines: &'p mut [Line<W>],
        mut hints: &'p mut [u16],
    ) -> Vec<Mutex<Piece<'p, W>>> {
        let (before, rows) = (&self.geometry.lines[1], &self.geometry.rows[1]);
        let (mut pieces, mut first) = (Vec::new(), 0);
        for end in 1..rows.len() {
            if rows[end] - rows[first] >= self.piece_rows || end + 1 == rows.len() {
                let (own_lines, own_hints);
                (own_lines, lines) = lines.split_at_mut(before[end] - before[first]);
                (own_hints, hints) = hints.split_at_mut(rows[end] - rows[first]);
                pieces.push(Mutex::new(Piece {
                    sizes: std::mem::replace(&mut first, end)..end,
                    lines: own_lines,
                    hints: own_hints,
                }));
            }
        }
        pieces
    }
}

impl Kernel for Fronts<'_> {
    fn name(&self) -> &'static str {
        "fronts"
    }

    fn gives(&self) -> &'static [Values] {
        GIVES
    }

    fn memory(&self) -> u64 {
        let (rows, [first, inner]) = (self.geometry.rows_in_layer(usize::MAX) as u64, self.lines());
        // A lone layer pushes each piece as it is done. A block has no more lines than the inner fronts.
        let waiting = if self.in_flight > 1 {
            rows
        } else {
            self.piece_rows.saturating_add(inner) as u64
        };
        let layer = (self.bytes(inner).saturating_mul(2))
            .saturating_add(waiting.saturating_mul(FOUND_BYTES));
        [
            rows.saturating_mul(2),
            self.bytes(first),
            layer.saturating_mul(self.in_flight as u64),
        ]
        .into_iter()
        .fold(0, u64::saturating_add)
    }

    fn state(&self) -> u64 {
        self.bytes(self.lines()[0])
    }

    fn work(&self) -> f64 {
        self.geometry.rows_in_board() as f64 * ROW_WORK * self.outer() as f64
    }

    fn start(&self) -> Box<dyn Run + '_> {
        match self.words {
            1 => Box::new(Layers::<1>::new(self)),
            _ => Box::new(Layers::<CACHE_LINE>::new(self)),
        }
    }
}

struct Layers<'a, const W: usize> {
    kernel: &'a Fronts<'a>,
    /// The first front, and then the others of each layer in flight.
    map: Result<MmapMut>,
    hints: Vec<u16>,
    /// The size of the first heap in the next layer.
    layer: u64,
    /// The rows that are solved.
    done: u64,
    output: Output<'a>,
}

impl<'a, const W: usize> Layers<'a, W> {
    fn new(kernel: &'a Fronts<'a>) -> Self {
        let [first, inner] = kernel.lines();
        let map = machine::zeros((first + kernel.in_flight * inner) * size_of::<Line<W>>())
            .map_err(|cause| Error::limit(format!("cannot allocate the fronts: {cause}")));
        Self {
            kernel,
            map,
            hints: vec![0; kernel.geometry.rows_in_layer(usize::MAX)],
            layer: kernel.bites.least[0],
            done: 0,
            output: Output::new(kernel.task, kernel.index),
        }
    }
}

impl<const W: usize> Run for Layers<'_, W> {
    fn advance(&mut self, out: &mut Outlet<'_>) -> Result<Flow> {
        let (kernel, [first, inner]) = (self.kernel, self.kernel.lines());
        let (Staircase { least, most, .. }, geometry) = (&kernel.bites, &kernel.geometry);
        let words: &mut [u64] = cast_slice_mut(self.map.as_mut().map_err(|it| it.clone())?);
        let (front, mut others) = words.as_chunks_mut::<W>().0.split_at_mut(first);
        if self.layer == least[0] {
            geometry.clear(front, 0, least[0] as usize);
        }
        let pieces = kernel.pieces(front, &mut self.hints);
        let mut layers = Vec::from_iter(
            (0..kernel.in_flight)
                .filter_map(|_| Some(Layer::new(kernel, &pieces, others.split_off_mut(..inner)?))),
        );
        let (total, end) = (geometry.rows_in_board(), most[0] + 1);
        let mut push = |layer: &mut Layer<'_, '_, W>, is_whole: bool| {
            layer.push(&mut self.output, out)?;
            if is_whole {
                self.done += geometry.rows_in_layer(layer.size()) as u64;
                out.meter.count_from(self.done, total);
                self.output.flush(layer.size() as u64 == most[0], out)?;
            }
            Ok(Flow::stop_if(is_whole && out.flow() == Flow::Stop))
        };
        if let [layer] = &mut layers[..] {
            let mut flow = Flow::Continue;
            while self.layer < end && flow == Flow::Continue {
                layer.begin(self.layer);
                while layer.advance()? != FINISHED {
                    push(layer, false)?;
                }
                (flow, self.layer) = (push(layer, true)?, self.layer + 1);
            }
        } else {
            self.layer = pipeline::run(&mut layers, self.layer..end, |it| push(it, true))?;
        }
        Ok(Flow::stop_if(self.layer == end))
    }

    fn state(&mut self, tape: &mut Tape<'_>) -> Result<()> {
        tape.one(&mut self.layer)?;
        tape.one(&mut self.done)?;
        self.output.exchange(tape)?;
        let len = (self.kernel.geometry).len(0, self.layer.saturating_sub(1) as usize);
        let bytes = self.map.as_mut().map_err(|it| it.clone())?;
        tape.slice(&mut bytes[..len * size_of::<Line<W>>()])
    }
}
