//! Lets a kernel that solves the whole box fill a packed table.

use std::ops::Range;
use std::sync::Arc;

use bitvec::prelude::{BitSlice, BitVec, Lsb0};
use bytemuck::cast_slice_mut;

use super::{Dtype, Flow, Index, Layout, Sink, Slab, State, Stored, Values, Way};
use crate::error::Result;

/// A sink for the slabs of a whole board, which hands on the positions that exist.
pub(crate) struct Packer<'a> {
    index: &'a Arc<Index>,
    sink: &'a mut dyn Sink,
    /// How many cells have come, with the padding of rows of outcomes, and how many places are filled.
    come: u64,
    filled: u64,
    /// Outcomes that do not yet make a word.
    bits: BitVec<u64, Lsb0>,
}

impl<'a> Packer<'a> {
    pub(crate) fn new(index: &'a Arc<Index>, sink: &'a mut dyn Sink) -> Self {
        Self {
            index,
            sink,
            come: 0,
            filled: 0,
            bits: BitVec::new(),
        }
    }

    /// Shows `keep` each stretch of the next `len` cells that exists, if a row has `width` cells.
    fn sift(&mut self, len: usize, width: u64, mut keep: impl FnMut(Range<usize>)) {
        let cells = self.come..self.come + len as u64;
        self.come = cells.end;
        for (place, run) in runs(self.index, self.filled, cells, width) {
            self.filled = place + run.len() as u64;
            keep(run);
        }
    }

    fn kept<T: Copy>(&mut self, cells: &[T]) -> Vec<T> {
        let (mut kept, width) = (Vec::new(), self.index.board().row_len());
        self.sift(cells.len(), width, |run| {
            kept.extend_from_slice(&cells[run])
        });
        kept
    }

    /// The whole words of outcomes that exist, and at the end of the board the rest.
    fn kept_outcomes(&mut self, words: &[u64]) -> Vec<u64> {
        let (all, mut bits) = (
            BitSlice::<_, Lsb0>::from_slice(words),
            std::mem::take(&mut self.bits),
        );
        let width = self.index.board().row_len().next_multiple_of(64);
        self.sift(all.len(), width, |run| bits.extend_from_bitslice(&all[run]));
        if self.filled < self.index.len() {
            let whole = bits.len() / 64 * 64;
            self.bits.extend_from_bitslice(&bits[whole..]);
            bits.truncate(whole);
        }
        bits.into_vec()
    }
}

/// The stretches of `cells` that exist, from `place` on, each with its place. A row has `width` cells.
fn runs(
    index: &Index,
    place: u64,
    cells: Range<u64>,
    width: u64,
) -> impl Iterator<Item = (u64, Range<usize>)> {
    let mut walk = index.walk(place);
    std::iter::from_fn(move || {
        let (column, row) = walk.position().split_last().filter(|_| !walk.is_over())?;
        let cell = Some(index.board().index(row) * width + column).filter(|&it| it < cells.end)?;
        let (place, start, run) = (walk.place(), cell - cells.start, walk.run(cells.end - cell));
        walk.skip(run);
        Some((place, start as usize..(start + run) as usize))
    })
}

impl Sink for Packer<'_> {
    fn push(&mut self, slab: Slab<'_>) -> Result<Flow> {
        match slab {
            Slab::Grundy8(cells) => {
                let kept = self.kept(cells);
                self.sink.push(Slab::Grundy8(&kept))
            }
            Slab::Grundy16(cells) => {
                let kept = self.kept(cells);
                self.sink.push(Slab::Grundy16(&kept))
            }
            Slab::Grundy32(cells) => {
                let kept = self.kept(cells);
                self.sink.push(Slab::Grundy32(&kept))
            }
            Slab::Outcomes(words) => {
                let kept = self.kept_outcomes(words);
                self.sink.push(Slab::Outcomes(&kept))
            }
            Slab::Positions(_) => self.sink.push(slab),
        }
    }

    fn extent(&self) -> (u64, u64) {
        self.sink.extent()
    }

    /// The kernel goes back to a whole step, and what it pushes again is passed over.
    fn stored(&mut self, kind: Values, step: u64) -> Result<Option<Stored>> {
        let is_bits = kind == Values::Outcome;
        let Some(packed) = self.sink.stored(kind, if is_bits { 64 } else { 1 })? else {
            return Ok(None);
        };
        let (index, board) = (Arc::clone(self.index), self.index.board());
        self.filled = packed.positions();
        // With every place filled, the kernel still has the last step to push.
        let next = index.position(self.filled.min(index.len() - 1));
        let cells = board.index(&next) / step * step;
        let mut layout = Layout::narrowest(kind, board);
        let (width, padded) = match is_bits {
            true => (8 * layout.row_bytes(), board.row_len().next_multiple_of(64)),
            false => (board.row_len(), board.row_len()),
        };
        self.come = cells / board.row_len() * padded + cells % board.row_len();
        layout.dtype = if is_bits { Dtype::Uint8 } else { Dtype::Uint32 };
        let (bytes, context) = (layout.bytes_for(cells), packed.context().clone());
        let read = move |start: u64, bytes: &mut [u8]| {
            let cells = |bytes: u64| if is_bits { 8 * bytes } else { bytes / 4 };
            let (board, first) = (index.board(), cells(start));
            let position = board.position(first / width * board.row_len() + first % width);
            let wanted = first..first + cells(bytes.len() as u64);
            bytes.fill(if is_bits { 0 } else { !0 });
            runs(&index, index.places_before(&position), wanted, width).try_for_each(
                |(place, run)| match is_bits {
                    true => packed.read_outcomes(place, &mut BitSlice::from_slice_mut(bytes)[run]),
                    false => packed.read::<u32>(place, &mut cast_slice_mut(bytes)[run]),
                },
            )
        };
        Stored::new((layout, bytes), (kind, step), Box::new(read), &context).map(Some)
    }

    fn wants_state(&mut self) -> bool {
        self.sink.wants_state()
    }

    fn exchange(&mut self, way: Way, form: &str, state: &mut State<'_>) -> Result<bool> {
        self.sink
            .exchange(way, &format!("whole {form}"), &mut |tape| {
                let word = self.bits.as_raw_slice().first().copied().unwrap_or(0);
                let mut own = [self.come, self.filled, self.bits.len() as u64, word];
                tape.slice(&mut own)?;
                (self.come, self.filled, self.bits) =
                    (own[0], own[1], BitVec::from_element(own[3]));
                self.bits.truncate(own[2] as usize);
                state(tape)
            })
    }
}
