//! Cuts a table into batches.
//!
//! A batch of a dense table is as many whole *blocks* as fit, a block being all positions that
//! share their coordinates up to the *split* axis. So short rows fill the lanes as well as long
//! ones do, and the coordinates after the split repeat one pattern in every batch.

use std::ops::Range;

use bitvec::field::BitField;
use bitvec::prelude::{BitSlice, Lsb0};

use super::{List, Slice, needs, packed};
use crate::compile::batch::{Batch, Feed, LANES, Mask};
use crate::error::Result;
use crate::table::{Index, Positions, Span, Table, Values};

/// Takes a batch and the place in the table of its first position.
pub(super) type Visit<'a> = dyn FnMut(&Batch<'_>, u64) -> Result<()> + 'a;

pub(super) struct Batches<'a> {
    table: &'a Table,
    /// Whether the positions are those of a P-list, and not the whole board's.
    is_list: bool,
    /// If they are just those that exist, their index.
    index: Option<&'a Index>,
    /// The values taken by each coordinate up to the split axis.
    ranges: Vec<Range<u64>>,
    block: u64,
    /// The coordinates from the split axis on, for each lane of a batch that starts at zeros.
    patterns: Vec<Vec<u32>>,
    follows: Mask,
}

impl<'a> Batches<'a> {
    pub(super) fn new(table: &'a Table, slice: &Slice, is_list: bool) -> Result<Self> {
        let sparse = || needs::sparse_cells(table.values(), table.game().rules(), table.board());
        let index = match !is_list && sparse().is_some() {
            true => Some(table.index()?),
            false => table.packed()?,
        };
        let sizes: Vec<u64> = table.max().iter().map(|max| max + 1).collect();
        let (mut split, mut block) = (sizes.len() - 1, 1);
        while split > 0 && block * sizes[split] <= LANES as u64 {
            (block, split) = (block * sizes[split], split - 1);
        }
        let range = |axis| {
            slice
                .fixed(axis)
                .map_or(0..sizes[axis], |value| value..value + 1)
        };
        let pattern = |axis: usize| {
            let stride: u64 = sizes[axis + 1..].iter().product();
            (0..LANES as u64)
                .map(|lane| (lane / stride % sizes[axis]) as u32)
                .collect()
        };
        let patterns: Vec<Vec<u32>> = (split..sizes.len()).map(pattern).collect();
        let columns = &patterns[patterns.len() - 1];
        let follows = (0..LANES)
            .filter(|&lane| !is_list && index.is_none() && columns[lane] > 0)
            .collect();
        Ok(Self {
            table,
            is_list,
            index,
            ranges: (0..=split).map(range).collect(),
            block,
            patterns,
            follows,
        })
    }

    /// Whether its batches are runs of positions that exist, and not blocks of the box.
    pub(super) fn all_exist(&self) -> bool {
        self.is_list || self.index.is_some()
    }

    /// The lanes that are next in the row of the lane below, in every batch.
    pub(super) fn follows(&self) -> &Mask {
        &self.follows
    }

    /// The step of each coordinate up to the split axis, from one batch to the next.
    fn step(&self, axis: usize) -> u64 {
        if axis + 1 == self.ranges.len() {
            LANES as u64 / self.block
        } else {
            1
        }
    }

    fn steps(&self, axis: usize) -> u64 {
        (self.ranges[axis].end - self.ranges[axis].start).div_ceil(self.step(axis))
    }

    pub(super) fn count(&self) -> u64 {
        match self.all_exist() {
            true => self.positions().div_ceil(LANES as u64),
            false => (0..self.ranges.len())
                .map(|axis| self.steps(axis))
                .product(),
        }
    }

    pub(super) fn positions(&self) -> u64 {
        match self.all_exist() {
            true => self.index.map_or(self.table.listed(), Index::len),
            false => {
                self.ranges
                    .iter()
                    .map(|it| it.end - it.start)
                    .product::<u64>()
                    * self.block
            }
        }
    }

    /// Visits the batches of these numbers that begin within `window`.
    pub(super) fn each(
        &self,
        numbers: Range<u64>,
        window: &Range<u64>,
        visit: &mut Visit<'_>,
    ) -> Result<()> {
        if self.all_exist() {
            let firsts = numbers.map(|number| number * LANES as u64);
            let mut firsts = firsts.filter(|first| window.contains(first));
            if let Some(index) = self.index {
                return packed::each(self.table, index, firsts, visit);
            }
            let heaps = self.table.max().len();
            return firsts.try_for_each(|first| {
                match self
                    .table
                    .positions(first..self.table.listed().min(first + LANES as u64))?
                {
                    Positions::U32(items) => each_listed(items, heaps, first, visit),
                    Positions::U64(items) => each_listed(items, heaps, first, visit),
                }
            });
        }
        let (board, split) = (self.table.board(), self.ranges.len() - 1);
        let mut corner = vec![0; board.heaps()];
        let mut rest = numbers.start;
        for axis in (0..=split).rev() {
            corner[axis] = self.ranges[axis].start + rest % self.steps(axis) * self.step(axis);
            rest /= self.steps(axis);
        }
        let (mut heaps, step) = (Vec::new(), self.step(split));
        for _ in numbers {
            let first = board.index(&corner);
            if window.contains(&first) {
                heaps.clear();
                heaps.extend(corner[..split].iter().map(|&x| Feed::Same(x)));
                heaps.extend(
                    corner[split..]
                        .iter()
                        .zip(&self.patterns)
                        .map(|(&x, steps)| Feed::Raised(x, 1, steps)),
                );
                let len = step.min(self.ranges[split].end - corner[split]) * self.block;
                visit(&self.dense(&heaps, first, len)?, first)?;
            }
            for axis in (0..=split).rev() {
                corner[axis] += if axis == split { step } else { 1 };
                if corner[axis] < self.ranges[axis].end {
                    break;
                }
                corner[axis] = self.ranges[axis].start;
            }
        }
        Ok(())
    }

    fn dense<'b>(&'b self, heaps: &'b [Feed<'b>], first: u64, len: u64) -> Result<Batch<'b>> {
        if self.table.values() == Values::PList {
            let (len, grundy) = (len as usize, Feed::Same(0));
            let is_p = List::new(self.table)?.mask(self.table.board(), first, len);
            return Ok(Batch {
                len,
                heaps,
                grundy,
                is_p,
            });
        }
        stored(self.table, heaps, first, len)
    }
}

/// The batch of `len` places of the table's array from `first` on, which are whole rows or lie in one.
pub(super) fn stored<'b>(
    table: &'b Table,
    heaps: &'b [Feed<'b>],
    first: u64,
    len: u64,
) -> Result<Batch<'b>> {
    let row_len = table.grid().row_len();
    let (row, column) = (first / row_len, first % row_len);
    let span = match len <= row_len {
        true => table.span(row, column..column + len)?,
        false => table.rows(row..row + len / row_len)?,
    };
    let (grundy, is_p) = match span {
        Span::Grundy8(values) => (Feed::U8(values), Mask::NONE),
        Span::Grundy16(values) => (Feed::U16(values), Mask::NONE),
        Span::Grundy32(values) => (Feed::U32(values), Mask::NONE),
        Span::Outcomes(bits) => (Feed::Same(0), unpadded(bits, len.min(row_len) as usize)),
    };
    Ok(Batch {
        len: len as usize,
        heaps,
        grundy,
        is_p,
    })
}

/// Visits the P-positions with these `coordinates`, which begin at the place `first`.
pub(super) fn each_listed<T: Copy + Into<u64>>(
    coordinates: &[T],
    heaps: usize,
    first: u64,
    visit: &mut Visit<'_>,
) -> Result<()> {
    let mut columns = vec![[0; LANES]; heaps];
    for (first, items) in (first..)
        .step_by(LANES)
        .zip(coordinates.chunks(LANES * heaps))
    {
        transpose(items, &mut columns);
        let feeds: Vec<_> = columns.iter().map(|column| Feed::U64(column)).collect();
        let batch = Batch::of_heaps(items.len() / heaps, &feeds);
        visit(
            &Batch {
                is_p: Mask::ALL,
                ..batch
            },
            first,
        )?;
    }
    Ok(())
}

fn transpose<T: Copy + Into<u64>>(positions: &[T], columns: &mut [[u64; LANES]]) {
    let heaps = columns.len();
    for (heap, column) in columns.iter_mut().enumerate() {
        for (x, position) in column.iter_mut().zip(positions.chunks_exact(heaps)) {
            *x = position[heap].into();
        }
    }
}

/// The bits of rows that are each padded with zeros to whole bytes, closed up.
fn unpadded(bits: &BitSlice<u8, Lsb0>, row_len: usize) -> Mask {
    let mut mask = Mask::NONE;
    let Some((None, bytes, tail)) = bits.domain().region() else {
        return bits.iter_ones().collect();
    };
    if bits.len() == row_len || row_len.is_multiple_of(8) {
        let out: &mut [u8] = bytemuck::cast_slice_mut(&mut mask.0);
        out[..bytes.len()].copy_from_slice(bytes);
        if tail.is_some() {
            out[bytes.len()] = bits[8 * bytes.len()..].load_le();
        }
        return mask;
    }
    for (row, bytes) in bytes.chunks(row_len.div_ceil(8)).enumerate() {
        for (place, &byte) in bytes.iter().enumerate().filter(|(_, byte)| **byte != 0) {
            let lane = row * row_len + 8 * place;
            let spread = u128::from(byte) << (lane % 64);
            for (word, part) in mask.0[lane / 64..]
                .iter_mut()
                .zip([spread as u64, (spread >> 64) as u64])
            {
                *word |= part;
            }
        }
    }
    mask
}
