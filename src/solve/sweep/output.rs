//! Carries cells from the grid to the table.

use std::ops::Range;

use bytemuck::cast_slice;

use super::gather::Gatherer;
use super::grid::{OVERRUN, View};
use super::kind::{ABSENT, Kind, ZERO};
use super::layout::Layout;
use crate::error::Result;
use crate::game::Board;
use crate::simd::bytes::Bytes;
use crate::simd::lanes::{Lanes, Vectorised};
use crate::solve::Outlet;
use crate::table::{Cell, Dtype, Flow, Slab};

/// About how many values or words are pushed at a time: few enough to stay in cache.
const SLAB: usize = 1 << 15;
/// So many positions that do not exist are a slab of their own, which is narrow and ready made.
const LEAST_APART: usize = 1 << 10;
static NOWHERE: [u8; SLAB] = [u8::MAX; SLAB];
/// About how many cells are gathered at a time from a grid in another order.
pub(super) const GATHERED: u64 = 1 << 20;

pub(super) struct Output<K: Kind> {
    board: Board,
    /// The positions that are pushed, or waiting to be.
    pub done: u64,
    values: Vec<K::Cell>,
    words: Vec<u64>,
}

impl<K: Kind> Output<K> {
    pub fn new(board: &Board) -> Self {
        Self {
            board: board.clone(),
            done: 0,
            values: Vec::new(),
            words: Vec::new(),
        }
    }

    /// Adds `layers` of a grid that is in table order.
    pub fn layers(
        &mut self,
        layout: &Layout,
        layers: Range<i64>,
        view: &View<'_, K::Cell>,
        out: &mut Outlet<'_>,
    ) -> Result<()> {
        if self.board.heaps() == 1 {
            let len = layers.clone().count();
            // Outcomes are packed in whole words, and only the last batch is no whole number of those.
            let padded = len.next_multiple_of(if K::GRUNDY || K::RANKS { 1 } else { 64 });
            return self.add(layout, view.read(layers.start as usize, padded), len, out);
        }
        let cells = layout.sides[1..].iter().product::<i64>();
        for layer in layers {
            layout.each_stretch(layer, &mut |address, len| {
                self.skip_to((address - layer * (layout.strides[0] - cells)) as u64, out)?;
                self.add(
                    layout,
                    view.read(view.place(address), len + OVERRUN),
                    len,
                    out,
                )
            })?;
            self.skip_to(((layer + 1) * cells) as u64, out)?;
        }
        Ok(())
    }

    /// Adds the rest of the board from a grid in another order or of another size, as far as so many `solved` layers hold it.
    pub fn gather(
        &mut self,
        layout: &Layout,
        (view, solved): (&View<'_, K::Cell>, i64),
        out: &mut Outlet<'_>,
    ) -> Result<()> {
        let (board, grid) = (
            self.board.clone(),
            view.read(0, (solved * layout.strides[0]) as usize),
        );
        let gatherer = Gatherer::new(layout, &board, grid);
        let (end, len) = (gatherer.end(solved), board.row_len());
        // Each slab is pushed while the next is read.
        let (mut slab, mut ready, mut waiting) = (Vec::new(), Vec::new(), 0);
        while self.done + (waiting as u64) < end {
            let next = self.done + waiting as u64;
            let count = ((GATHERED / len).max(1) * len).min(end - next) as usize;
            slab.resize(count + OVERRUN, K::Cell::truncate(ABSENT));
            let (pushed, ()) = rayon::join(
                || self.add(layout, &ready, waiting, out),
                || gatherer.read(next, &mut slab[..count]),
            );
            pushed?;
            (ready, slab, waiting) = (slab, ready, count);
        }
        self.add(layout, &ready, waiting, out)
    }

    /// Adds the first `len` of `cells`, which are whole rows, or whole words of a lone row.
    pub fn add(
        &mut self,
        layout: &Layout,
        cells: &[K::Cell],
        len: usize,
        out: &mut Outlet<'_>,
    ) -> Result<()> {
        let row = len.clamp(1, self.board.row_len() as usize);
        let most = if K::GRUNDY || K::RANKS {
            SLAB
        } else {
            (SLAB / row.div_ceil(64)).max(1) * row
        };
        for first in (0..len).step_by(most) {
            let end = len.min(first + most);
            match layout.ranks {
                _ if !K::GRUNDY && !K::RANKS => layout.level.vectorise(Pack {
                    cells: cast_slice(&cells[first..]),
                    shape: ((end - first).div_ceil(row), row),
                    words: &mut self.words,
                }),
                ranks => layout.level.run(
                    #[inline(always)]
                    || {
                        let value = |cell: u32| match ranks.filter(|_| K::RANKS) {
                            Some(ranks) if cell != ABSENT => ranks.length(cell),
                            _ => cell.wrapping_sub(1),
                        };
                        let values = cells[first..end].iter().map(|&it| value(it.into()));
                        self.values.extend(values.map(K::Cell::truncate));
                    },
                ),
            }
            self.count(end - first, out)?;
        }
        Ok(())
    }

    /// Adds rows in which no position exists.
    fn skip_to(&mut self, end: u64, out: &mut Outlet<'_>) -> Result<()> {
        let row = self.board.row_len() as usize;
        while self.done < end {
            let count = ((end - self.done) as usize).min((SLAB / row).max(1) * row);
            match K::GRUNDY || K::RANKS {
                true if (LEAST_APART..=SLAB).contains(&count) => {
                    self.flush(out)?;
                    out.push(Slab::Grundy8(&NOWHERE[..count]))?;
                }
                true => self
                    .values
                    .resize(self.values.len() + count, K::Cell::truncate(u32::MAX)),
                false => self
                    .words
                    .resize(self.words.len() + count / row * row.div_ceil(64), 0),
            }
            self.count(count, out)?;
        }
        Ok(())
    }

    fn count(&mut self, added: usize, out: &mut Outlet<'_>) -> Result<()> {
        self.done += added as u64;
        if self.values.len() + self.words.len() >= SLAB {
            self.flush(out)?;
        }
        Ok(())
    }

    /// Pushes what is waiting, and says whether the board is done.
    pub fn flush(&mut self, out: &mut Outlet<'_>) -> Result<Flow> {
        if self.values.len() + self.words.len() > 0 {
            out.push(match K::Cell::DTYPE {
                _ if !K::GRUNDY && !K::RANKS => Slab::Outcomes(&self.words),
                Dtype::Uint8 => Slab::Grundy8(cast_slice(&self.values)),
                Dtype::Uint16 => Slab::Grundy16(cast_slice(&self.values)),
                _ => Slab::Grundy32(cast_slice(&self.values)),
            })?;
        }
        self.values.clear();
        self.words.clear();
        Ok(Flow::stop_if(self.done == self.board.cells()))
    }
}

/// Adds to `words` the outcomes of so many rows of so many `cells`, which run on to a whole word.
struct Pack<'a> {
    cells: &'a [u8],
    shape: (usize, usize),
    words: &'a mut Vec<u64>,
}

impl Vectorised for Pack<'_> {
    type Output = ();

    #[inline(always)]
    fn run<V: Lanes>(self) {
        let ((rows, len), known) = (self.shape, self.words.len());
        let width = len.div_ceil(64);
        self.words.resize(known + rows * width, 0);
        if len <= 8 {
            // Several rows share a word of bits, since their padding may hold any.
            let parts = self.words[known..].chunks_mut(64 / len);
            for (words, first) in parts.zip((0..).step_by(64 / len * len)) {
                let cells = &self.cells[first..][..64].as_chunks().0[0];
                let bits = V::Bytes::bits(cells, ZERO as u8);
                (words.iter_mut().zip(0..)).for_each(|(word, row)| *word = bits >> (row * len));
            }
            return;
        }
        for (row, words) in self.words[known..].chunks_exact_mut(width).enumerate() {
            let cells = self.cells[row * len..][..64 * width].as_chunks().0;
            for (word, cells) in words.iter_mut().zip(cells) {
                *word = V::Bytes::bits(cells, ZERO as u8);
            }
        }
    }
}
