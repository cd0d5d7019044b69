//! Carries cells from the grid to the table.

use std::ops::Range;

use bytemuck::cast_slice;
use rayon::prelude::*;

use super::grid::{OVERRUN, View};
use super::kind::{ABSENT, Kind};
use super::layout::Layout;
use super::sets::low_bits;
use crate::error::Result;
use crate::game::Board;
use crate::shape::patches::First;
use crate::simd::prefetch;
use crate::solve::Outlet;
use crate::table::{Cell, Dtype, Flow, Slab};

/// About how many values or words are pushed at a time: few enough to stay in cache.
const SLAB: usize = 1 << 15;
/// About how many cells are gathered at a time from a grid in another order, and in how many rows at most.
pub(super) const GATHERED: u64 = 1 << 20;
const MOST_ROWS: u64 = 1 << 10;
/// They are read in tiles, whose lines of the cache each serve several rows.
const TILE_ROWS: usize = 64;
const TILE_COLUMNS: usize = 32;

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
            // Outcomes are packed in eights, and only the last batch is no whole number of those.
            let len = layers.clone().count();
            let padded = len.next_multiple_of(if K::GRUNDY || K::RANKS { 1 } else { 8 });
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

    /// Adds the whole board from a grid in another order or of another size.
    pub fn gather(
        &mut self,
        layout: &Layout,
        view: &View<'_, K::Cell>,
        out: &mut Outlet<'_>,
    ) -> Result<()> {
        let heaps = self.board.heaps();
        let stride = |axis: usize| match layout.first {
            First::Total if axis > 0 => layout.strides[axis] + layout.strides[0],
            first => layout.strides[first.axis(axis, heaps)],
        };
        let (len, step) = (self.board.row_len(), stride(heaps - 1));
        let strides = Vec::from_iter((0..heaps).map(stride));
        let mut slab = Vec::new();
        while self.done < self.board.cells() {
            let rows = (GATHERED / len).clamp(1, MOST_ROWS);
            let mut position = self.board.position(self.done);
            let first = |_| -> i64 {
                let first = (position.iter().zip(&strides))
                    .map(|(&x, it)| x as i64 * it)
                    .sum();
                self.board.advance(&mut position[..heaps - 1]);
                first
            };
            let rows = rows.min((self.board.cells() - self.done) / len);
            let firsts = Vec::from_iter((0..rows).map(first));
            let (len, count) = (len as usize, firsts.len() * len as usize);
            let grid = view.read(0, (layout.held * layout.strides[0]) as usize);
            slab.resize(count + OVERRUN, K::Cell::truncate(0));
            let height = TILE_ROWS * TILE_COLUMNS.div_ceil(len);
            let tiles = slab[..count].par_chunks_mut(height * len);
            (tiles.zip(firsts.par_chunks(height))).for_each(|(rows, firsts)| {
                for corner in (0..len).step_by(TILE_COLUMNS) {
                    let ahead = corner + TILE_COLUMNS..len.min(corner + 2 * TILE_COLUMNS);
                    for start in ahead.map(|column| {
                        grid.as_ptr()
                            .wrapping_offset(column as isize * step as isize)
                    }) {
                        for &first in firsts
                            .iter()
                            .step_by(64 / size_of::<K::Cell>())
                            .chain(firsts.last())
                        {
                            prefetch(start.wrapping_offset(first as isize));
                        }
                    }
                    for (row, first) in rows.chunks_mut(len).zip(firsts) {
                        let cells = row[corner..len.min(corner + TILE_COLUMNS)].iter_mut();
                        for (cell, column) in cells.zip(corner as i64..) {
                            *cell = grid[(first + column * step) as usize];
                        }
                    }
                }
            });
            self.add(layout, &slab, count, out)?;
        }
        Ok(())
    }

    /// Adds the first `len` of `cells`, which are whole rows, or whole words of a lone row.
    fn add(
        &mut self,
        layout: &Layout,
        cells: &[K::Cell],
        len: usize,
        out: &mut Outlet<'_>,
    ) -> Result<()> {
        let row = len.min(self.board.row_len() as usize);
        let most = if K::GRUNDY || K::RANKS {
            SLAB
        } else {
            (SLAB / row.div_ceil(64)).max(1) * row
        };
        for first in (0..len).step_by(most) {
            let end = len.min(first + most);
            layout.level.run(
                #[inline(always)]
                || {
                    if let Some(ranks) = layout.ranks.filter(|_| K::RANKS) {
                        let length = |cell: u32| {
                            if cell == ABSENT {
                                u32::MAX
                            } else {
                                ranks.length(cell)
                            }
                        };
                        return (self.values).extend(
                            cells[first..end]
                                .iter()
                                .map(|&it| K::Cell::truncate(length(it.into()))),
                        );
                    } else if K::GRUNDY {
                        return self.values.extend(
                            cells[first..end]
                                .iter()
                                .map(|&cell| K::Cell::truncate(cell.into().wrapping_sub(1))),
                        );
                    }
                    let (bytes, padded) = (cast_slice::<_, u8>(cells), row.next_multiple_of(8));
                    for row in (first..end)
                        .step_by(row)
                        .map(|start| &bytes[start..][..padded])
                    {
                        let (whole, rest) = row.as_chunks::<64>();
                        self.words.extend(whole.iter().map(|bytes| low_bits(bytes)));
                        self.words
                            .extend((!rest.is_empty()).then(|| low_bits(rest)));
                    }
                },
            );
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
