//! Carries values from the order of solving to table order, and stored values back.

use bytemuck::Pod;

use super::chunk::{Chunk, NONE, Segment};
use super::closure::dot;
use super::tier::LANES;
use crate::error::Result;
use crate::game::Board;
use crate::math::ones;
use crate::solve::Outlet;
use crate::table::{Slab, Stored, Tape, Values};

/// The most items in a slab: they are still in cache when the sink takes them.
const SLAB: u64 = 1 << 14;
/// How many items the pending stretch grows by, so that it does not at each.
const GROWTH: usize = 1024;

/// Where positions lie in the table. For outcomes a row is padded to whole words.
pub(super) struct Places {
    max: Vec<u64>,
    strides: Vec<i64>,
    /// What the next cell of a segment adds to the place, modulo 2^64.
    pub step: u64,
    pub places: u64,
}

impl Places {
    pub(super) fn new(board: &Board, along: &[i64], per_item: u64) -> Option<Self> {
        let mut strides = vec![1; board.heaps()];
        let mut places = board.row_len().next_multiple_of(per_item) as i64;
        for (stride, &max) in strides.iter_mut().zip(board.max()).rev().skip(1) {
            (*stride, places) = (places, places.checked_mul(max as i64 + 1)?);
        }
        Some(Self {
            max: board.max().to_vec(),
            step: dot(&strides, along) as u64,
            strides,
            places: places as u64,
        })
    }

    /// The place of a position, and the first place that agrees with it on the `aligned` leading axes.
    #[inline]
    pub(super) fn locate(&self, position: &[i64], aligned: usize) -> (u64, u64) {
        let mut settled = 0;
        for ((&x, &max), &stride) in position
            .iter()
            .zip(&self.max)
            .zip(&self.strides)
            .take(aligned)
        {
            settled += (x as u64).min(max + 1) * stride as u64;
            if x as u64 > max {
                break;
            }
        }
        (dot(&self.strides, position) as u64, settled)
    }

    /// How many places agree on the `aligned` leading axes, and so may be solved out of order.
    pub(super) fn unordered(&self, aligned: usize) -> u64 {
        aligned
            .checked_sub(1)
            .map_or(self.places, |axis| self.strides[axis] as u64)
    }

    #[inline(always)]
    fn place(&self, segment: &Segment, lane: usize) -> u64 {
        segment
            .place
            .wrapping_add(self.step.wrapping_mul(lane as u64))
    }
}

/// What a table is made of: a Grundy value, or a word of outcomes.
pub(super) trait Item: Pod + Send {
    const KIND: Values;
    /// The places in an item.
    const PLACES: u64;
    /// An item with no position that exists.
    const BLANK: Self;
    fn slab(items: &[Self]) -> Slab<'_>;
    fn each(stored: &Stored, visit: impl FnMut(&[Self]) -> Result<()>) -> Result<()>;
    /// Copies a segment's cells on the board to what is pending.
    fn store(pending: &mut Pending<'_, Self>, chunk: &Chunk, number: usize);
    /// Takes a cell's value from the item that holds its place. The `values` begin with its segment's.
    fn load(self, place: u64, lane: usize, segment: &mut Segment, values: &mut [u32]);
}

/// A stretch of the table, which moves on as its start is done with.
pub(super) struct Pending<'a, T> {
    layout: &'a Places,
    /// The number of the first item.
    first: u64,
    items: Vec<T>,
}

impl<'a, T: Item> Pending<'a, T> {
    pub(super) fn new(layout: &'a Places, first: u64) -> Self {
        Self {
            layout,
            first,
            items: Vec::new(),
        }
    }

    /// The number of the item after the last.
    fn end(&self) -> u64 {
        self.first + self.items.len() as u64
    }

    /// Moves on past all that it holds.
    pub(super) fn forget(&mut self) {
        (self.first, self.items) = (self.end(), Vec::new());
    }

    pub(super) fn exchange(&mut self, tape: &mut Tape<'_>) -> Result<()> {
        tape.one(&mut self.first)?;
        tape.vec(&mut self.items)
    }

    /// Takes a solved chunk, and pushes what it completes.
    pub(super) fn store(&mut self, chunk: &Chunk, out: &mut Outlet<'_>) -> Result<()> {
        for (number, segment) in chunk
            .segments
            .iter()
            .enumerate()
            .filter(|(_, segment)| segment.on_board != 0)
        {
            if segment.settled / T::PLACES >= self.first + SLAB {
                self.push_before(segment.settled, out)?;
            }
            T::store(self, chunk, number);
        }
        Ok(())
    }

    /// Pushes every whole item before `place`.
    pub(super) fn push_before(&mut self, place: u64, out: &mut Outlet<'_>) -> Result<()> {
        let mut count = (place / T::PLACES).saturating_sub(self.first);
        self.first += count;
        let held = self.items.len().min(count as usize);
        self.items[..held]
            .chunks(SLAB as usize)
            .try_for_each(|items| out.push(T::slab(items)))?;
        self.items.drain(..held);
        count -= held as u64;
        let blanks = vec![T::BLANK; count.min(SLAB) as usize];
        (0..count)
            .step_by(SLAB as usize)
            .try_for_each(|done| out.push(T::slab(&blanks[..SLAB.min(count - done) as usize])))
    }

    pub(super) fn replay(&mut self, items: &[T]) {
        self.items.extend(items);
    }

    /// Whether every cell of the chunk has been replayed.
    pub(super) fn covers(&self, chunk: &Chunk) -> bool {
        let stored = |segment, lane| self.layout.place(segment, lane) / T::PLACES < self.end();
        chunk.segments.iter().all(|segment| {
            stored(segment, 0) && stored(segment, 64 * segment.repeats + segment.len as usize - 1)
        })
    }

    /// Closes the chunk's cells with the replayed values, and forgets those before it.
    pub(super) fn load(&mut self, chunk: &mut Chunk) {
        for number in 0..chunk.segments.len() {
            for repeat in 0..=chunk.segments[number].repeats {
                let mut segment = chunk.segment((number, repeat), self.layout.step);
                let values = chunk.values.get_mut(number * LANES..).unwrap_or_default();
                for lane in ones(std::mem::take(&mut segment.open)) {
                    let place = self.layout.place(&segment, lane);
                    let item = self.items[(place / T::PLACES - self.first) as usize];
                    item.load(place, lane, &mut segment, values);
                }
                chunk.keep((number, repeat), &segment);
            }
        }
        let done = chunk.segments.last().map_or(0, |last| {
            (last.settled / T::PLACES).saturating_sub(self.first)
        });
        if done as usize > self.items.len() / 2 {
            self.items.drain(..done as usize);
            self.first += done;
        }
    }

    /// The item with this number, unless it has been pushed already.
    #[inline(always)]
    fn item(&mut self, number: u64) -> Option<&mut T> {
        let place = number.checked_sub(self.first)? as usize;
        if place >= self.items.len() {
            self.items.resize(place + GROWTH, T::BLANK);
        }
        Some(&mut self.items[place])
    }
}

impl Item for u32 {
    const KIND: Values = Values::Grundy;
    const PLACES: u64 = 1;
    const BLANK: Self = NONE;

    fn slab(items: &[Self]) -> Slab<'_> {
        Slab::Grundy32(items)
    }

    fn each(stored: &Stored, visit: impl FnMut(&[Self]) -> Result<()>) -> Result<()> {
        stored.each_grundy(visit)
    }

    #[inline]
    fn store(pending: &mut Pending<'_, Self>, chunk: &Chunk, number: usize) {
        let (segment, values) = (
            &chunk.segments[number],
            &chunk.values[number * LANES..][..LANES],
        );
        let whole = pending.layout.step == 1
            && segment.on_board == u64::from(u32::MAX)
            && segment.place >= pending.first;
        if whole && pending.item(segment.place + LANES as u64).is_some() {
            return pending.items[(segment.place - pending.first) as usize..][..LANES]
                .copy_from_slice(values);
        }
        for lane in ones(segment.on_board) {
            if let Some(item) = pending.item(pending.layout.place(segment, lane)) {
                *item = values[lane];
            }
        }
    }

    fn load(self, _: u64, lane: usize, _: &mut Segment, values: &mut [u32]) {
        values[lane] = self;
    }
}

impl Item for u64 {
    const KIND: Values = Values::Outcome;
    const PLACES: u64 = 64;
    const BLANK: Self = 0;

    fn slab(items: &[Self]) -> Slab<'_> {
        Slab::Outcomes(items)
    }

    fn each(stored: &Stored, visit: impl FnMut(&[Self]) -> Result<()>) -> Result<()> {
        stored.each_outcome(visit)
    }

    #[inline]
    fn store(pending: &mut Pending<'_, Self>, chunk: &Chunk, number: usize) {
        for repeat in 0..chunk.segments[number].repeats + 1 {
            let segment = &chunk.segment((number, repeat), pending.layout.step);
            for lane in ones(segment.is_p & segment.on_board) {
                let place = pending.layout.place(segment, lane);
                if let Some(word) = pending.item(place / 64) {
                    *word |= 1 << (place % 64);
                }
            }
        }
    }

    fn load(self, place: u64, lane: usize, segment: &mut Segment, _: &mut [u32]) {
        segment.is_p |= (self >> (place % 64) & 1) << lane;
    }
}
