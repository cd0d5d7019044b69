//! Turns stored bytes back into slabs, for a kernel to rebuild its state from.

use std::ops::Range;

use bytemuck::{cast_slice, cast_slice_mut};

use super::Writer;
use super::blocks::offset;
use crate::error::Result;
use crate::table::{Cell, Dtype, Layout, Replay, Slab, Values};

/// About how many bytes of the file are replayed at a time.
const REPLAY_BYTES: u64 = 1 << 17;

impl Writer<'_> {
    /// Replays the stored `positions`, in multiples of `step`.
    pub(super) fn replay(
        &self,
        layout: &Layout,
        positions: Range<u64>,
        step: u64,
        replay: &mut Replay<'_>,
    ) -> Result<()> {
        let count = positions.end;
        let batch = (layout.positions_in(REPLAY_BYTES) / step).max(1) * step;
        let (mut buffer, mut cells, mut words) = (Vec::<u64>::new(), Vec::new(), Vec::new());
        for first in positions.step_by(batch as usize) {
            self.context.proceed()?;
            self.context.progress("resuming", first, count);
            let [start, end] = [first, count.min(first + batch)].map(|it| layout.bytes_for(it));
            buffer.resize((end - start).div_ceil(8) as usize, 0);
            let bytes = &mut cast_slice_mut(&mut buffer)[..(end - start) as usize];
            self.blocks.disk().read(offset(0) + start, bytes)?;
            replay(decode(layout, bytes, &mut cells, &mut words))?;
        }
        Ok(())
    }

    /// Shows `visit` the place on the board of each of these `entries` of a stored P-list.
    pub(super) fn replay_places(
        &self,
        layout: &Layout,
        entries: Range<u64>,
        mut visit: impl FnMut(u64) -> Result<()>,
    ) -> Result<()> {
        let board = &layout.board;
        self.replay(layout, entries, 1, &mut |slab| match slab {
            Slab::Positions(all) => {
                (all.chunks(board.heaps())).try_for_each(|it| visit(board.index(it)))
            }
            _ => Ok(()),
        })
    }

    /// Replays the outcomes of the board's first `count` positions from a P-list of `entries`
    /// entries, and returns how many of those lie among them.
    pub(super) fn replay_as_outcomes(
        &self,
        layout: &Layout,
        entries: u64,
        (count, step): (u64, u64),
        replay: &mut Replay<'_>,
    ) -> Result<u64> {
        let row_len = layout.board.row_len();
        let bit = |place: u64| place / row_len * row_len.next_multiple_of(64) + place % row_len;
        let batch = (REPLAY_BYTES / step).max(1) * step;
        let (mut words, mut span, mut within) = (Vec::<u64>::new(), 0..0, 0);
        let mut mark = |place: u64| {
            while place >= span.end && span.start < count {
                if !words.is_empty() {
                    self.context.proceed()?;
                    replay(Slab::Outcomes(&words))?;
                }
                span = span.end..count.min(span.end + batch);
                words.clear();
                words.resize(((bit(span.end) - bit(span.start)) / 64) as usize, 0);
            }
            if place < count {
                let at = (bit(place) - bit(span.start)) as usize;
                words[at / 64] |= 1 << (at % 64);
                within += 1;
            }
            Ok(())
        };
        self.replay_places(layout, 0..entries, &mut mark)?;
        mark(count)?;
        Ok(within)
    }
}

/// The slab that `bytes` of the array store, made in `cells` or `words` if it must be converted.
fn decode<'a>(
    layout: &Layout,
    bytes: &'a [u8],
    cells: &'a mut Vec<u32>,
    words: &'a mut Vec<u64>,
) -> Slab<'a> {
    fn widened<'a, T: Cell>(stored: &[T], cells: &'a mut Vec<u32>) -> Slab<'a> {
        cells.clear();
        cells.extend(stored.iter().map(|cell| cell.resize::<u32>()));
        Slab::Grundy32(cells)
    }
    words.clear();
    match (layout.values, layout.dtype) {
        (Values::Grundy, Dtype::Uint8) => widened(bytes, cells),
        (Values::Grundy, Dtype::Uint16) => widened::<u16>(cast_slice(bytes), cells),
        (Values::Grundy, _) => Slab::Grundy32(cast_slice(bytes)),
        (Values::Outcome, _) => {
            for row in bytes.chunks(layout.row_bytes() as usize) {
                let start = words.len();
                words.resize(start + row.len().div_ceil(8), 0);
                cast_slice_mut(&mut words[start..])[..row.len()].copy_from_slice(row);
            }
            Slab::Outcomes(words)
        }
        (Values::PList, Dtype::Uint64) => Slab::Positions(cast_slice(bytes)),
        (Values::PList, _) => {
            words.extend(cast_slice::<u8, u32>(bytes).iter().map(|&x| u64::from(x)));
            Slab::Positions(words)
        }
    }
}
