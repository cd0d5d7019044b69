//! One layer: the rows with one first heap. It goes through the first front piece by piece, so
//! the next layer can follow a piece behind.

use std::ops::Range;
use std::sync::Mutex;

use super::Fronts;
use super::front::Line;
use super::output::Output;
use super::rows::{Lines, Rows};
use crate::error::Result;
use crate::solve::Outlet;
use crate::solve::pipeline::{FINISHED, Stage, lock};

/// The part of the first front in which the second heap has these `sizes`.
pub(super) struct Piece<'a, const W: usize> {
    pub sizes: Range<usize>,
    pub lines: &'a mut [Line<W>],
    /// For each of its rows, how many of the first lines are known to be full.
    pub hints: &'a mut [u16],
}

pub(super) struct Layer<'a, 'p, const W: usize> {
    kernel: &'a Fronts<'a>,
    pieces: &'a [Mutex<Piece<'p, W>>],
    next_piece: usize,
    /// The other fronts, one after another.
    inner: &'a mut [Line<W>],
    /// The last block of the first front, as the layer before left it.
    block: Vec<Line<W>>,
    rows: Rows<W>,
    /// All heaps but the last two, of the next rows. It is `raised` at the first that differs from the rows before.
    prefix: Vec<u64>,
    raised: Option<usize>,
    /// The prefix of the first rows in `found`, and where those of each prefix end.
    unpushed: Vec<u64>,
    ends: Vec<usize>,
    found: Vec<[u32; 2]>,
}

impl<'a, 'p, const W: usize> Layer<'a, 'p, W> {
    pub fn new(
        kernel: &'a Fronts<'a>,
        pieces: &'a [Mutex<Piece<'p, W>>],
        inner: &'a mut [Line<W>],
    ) -> Self {
        Self {
            kernel,
            pieces,
            next_piece: 0,
            inner,
            block: Vec::new(),
            rows: Rows::new(kernel),
            prefix: Vec::new(),
            raised: None,
            unpushed: Vec::new(),
            ends: Vec::new(),
            found: Vec::new(),
        }
    }

    /// The size of the first heap.
    pub fn size(&self) -> usize {
        self.prefix[0] as usize
    }

    /// Hands on the P-positions so far.
    pub fn push(&mut self, output: &mut Output<'_>, out: &mut Outlet<'_>) -> Result<()> {
        let mut start = 0;
        for end in self.ends.drain(..) {
            output.add(&self.unpushed, &self.found[start..end], out)?;
            self.kernel.raise(&mut self.unpushed);
            start = end;
        }
        self.found.clear();
        Ok(())
    }

    /// Gives the first front the block in which the second heap is as large as the first.
    fn grow(&mut self, piece: &mut Piece<'_, W>) {
        let (
            Fronts {
                bites, geometry, ..
            },
            size,
        ) = (self.kernel, self.size());
        if !(bites.least[0] + 1..=bites.most[1]).contains(&(size as u64)) {
            return;
        }
        let start = |size: usize| geometry.lines[1][size] - geometry.lines[1][piece.sizes.start];
        if piece.sizes.contains(&(size - 1)) {
            piece.lines[start(size - 1)..start(size)].clone_into(&mut self.block);
        }
        if piece.sizes.contains(&size) {
            let block = &mut piece.lines[start(size)..];
            block[..self.block.len()].copy_from_slice(&self.block);
            geometry.grow(block, 1, size - 1);
        }
    }
}

impl<const W: usize> Stage for Layer<'_, '_, W> {
    fn begin(&mut self, index: u64) {
        self.prefix = self.kernel.bites.least[..self.kernel.outer()].into();
        self.prefix[0] = index;
        self.unpushed.clone_from(&self.prefix);
        (self.next_piece, self.raised) = (0, Some(1));
    }

    fn needs(&self) -> i64 {
        self.next_piece as i64 + 1
    }

    fn advance(&mut self) -> Result<i64> {
        let (kernel, outer) = (self.kernel, self.kernel.outer());
        let (least, geometry) = (&kernel.bites.least, &kernel.geometry);
        let piece = &mut *lock(&self.pieces[self.next_piece]);
        self.grow(piece);
        let (sizes, mut bases) = (piece.sizes.clone(), vec![0; outer]);
        let is_in_piece = |prefix: &[u64]| prefix.get(1).is_none_or(|&it| it < sizes.end as u64);
        while let Some(first) = self.raised.filter(|_| is_in_piece(&self.prefix)) {
            kernel.task.context.proceed()?;
            for (heap, &size) in self.prefix.iter().enumerate().skip(first) {
                let front = &mut self.inner[kernel.starts[heap]..];
                match size == least[heap] {
                    true => geometry.clear(front, heap, size as usize),
                    false => geometry.grow(front, heap, size as usize - 1),
                }
            }
            let (mut line, mut row) = (0, 0);
            for heap in (1..outer).rev() {
                bases[heap] = kernel.starts[heap] + line;
                line += geometry.lines[heap][self.prefix[heap] as usize];
                row += geometry.rows[heap][self.prefix[heap] as usize];
            }
            let lines = Lines {
                first: piece.lines,
                line: line.wrapping_sub(geometry.lines[1][sizes.start]),
                hints: piece.hints,
                row: row.wrapping_sub(geometry.rows[1][sizes.start]),
                inner: self.inner,
                bases: &bases[1..],
            };
            // On three heaps there is one prefix, and the pieces cut its rows.
            let rows = if outer == 1 {
                sizes.clone()
            } else {
                0..usize::MAX
            };
            (self.rows).solve(kernel, &self.prefix, rows, lines, &mut self.found);
            self.ends.push(self.found.len());
            if outer == 1 {
                break;
            }
            self.raised = kernel.raise(&mut self.prefix);
        }
        self.next_piece += 1;
        let is_last = sizes.end > self.size() || self.next_piece == self.pieces.len();
        Ok(if is_last {
            FINISHED
        } else {
            self.next_piece as i64
        })
    }
}
