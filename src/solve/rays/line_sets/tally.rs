//! Counts the marked options of 64 cells at once. Marking the P-positions solves for outcomes.
//!
//! A ray's count at a cell is its count one step back, plus one if its first option is marked.

use super::LineSets;
use super::chunk::{Chunk, Gate, Segment};
use super::links::Link;
use super::mask::low_bits;
use crate::error::Result;
use crate::table::Tape;

/// A count for each of 64 cells, in binary across the words. The last word stays set once it is.
/// With one word a count is just a flag.
#[derive(Clone, Copy)]
struct Counts<const BITS: usize>([u64; BITS]);

impl<const BITS: usize> Counts<BITS> {
    #[inline(always)]
    fn ones(cells: u64) -> Self {
        Self(std::array::from_fn(|bit| if bit == 0 { cells } else { 0 }))
    }

    #[inline(always)]
    fn map(self, change: impl Fn(u64) -> u64) -> Self {
        Self(std::array::from_fn(|bit| change(self.0[bit])))
    }

    #[inline(always)]
    fn add(&mut self, other: Self) {
        let mut carry = 0;
        for (a, b) in self.0.iter_mut().zip(other.0).take(BITS - 1) {
            (*a, carry) = (*a ^ b ^ carry, *a & b | carry & (*a ^ b));
        }
        self.0[BITS - 1] |= other.0[BITS - 1] | carry;
    }

    /// The cells whose count exceeds `most`, which is below 2^(BITS - 1).
    #[inline(always)]
    fn above(self, most: u64) -> u64 {
        let planes = self.0.iter().enumerate();
        planes.fold(0, |above, (bit, ones)| {
            if most >> bit & 1 == 1 {
                above & ones
            } else {
                above | ones
            }
        })
    }
}

/// One bit for each of the latest cells.
struct RecentMarks(Vec<u64>);

/// The words of a ring that reaches `depth` cells back.
pub(super) fn ring_words(depth: u64) -> u64 {
    (depth / 64 + 3).next_power_of_two()
}

impl RecentMarks {
    fn new(depth: u64) -> Self {
        Self(vec![0; ring_words(depth) as usize])
    }

    #[inline(always)]
    fn word(&self, index: u64) -> usize {
        (index / 64) as usize & (self.0.len() - 1)
    }

    /// The 64 bits from `distance` cells before `index`.
    #[inline(always)]
    fn read(&self, index: u64, distance: u64) -> u64 {
        let index = index.wrapping_sub(distance);
        let pair = u128::from(self.0[self.word(index.wrapping_add(64))]) << 64
            | u128::from(self.0[self.word(index)]);
        (pair >> (index % 64)) as u64
    }

    #[inline(always)]
    fn get(&self, index: u64) -> u64 {
        self.0[self.word(index)] >> (index % 64) & 1
    }

    /// Sets the 64 bits from `index`, and clears some that come later.
    #[inline(always)]
    fn write(&mut self, index: u64, bits: u64) {
        let (low, high, pair) = (
            self.word(index),
            self.word(index + 64),
            u128::from(bits) << (index % 64),
        );
        self.0[low] = self.0[low] & low_bits(index % 64) | pair as u64;
        self.0[high] = (pair >> 64) as u64;
    }
}

/// What is kept for one link.
struct Counted<'a, const BITS: usize> {
    link: &'a Link,
    /// The counts of the latest cells, if it is a ray, and those of the present segment.
    earlier: [RecentMarks; BITS],
    counts: Counts<BITS>,
    /// The cells of its own row that the cell in lane 0 is an option of.
    sees: u64,
}

pub(super) struct Tally<'a, const BITS: usize> {
    marks: RecentMarks,
    tracks: Vec<Counted<'a, BITS>>,
    computed: usize,
    lanes: usize,
    /// A position is P when at most this many options are.
    most: u64,
}

impl<'a, const BITS: usize> Tally<'a, BITS> {
    pub(super) fn new(kernel: &'a LineSets<'_>, most: u64) -> Self {
        let track = |link: &'a Link| {
            let step = link.step.as_ref();
            let apart = step
                .filter(|step| step.in_row)
                .map_or(64, |step| step.distance);
            let near = (link.first.distance..64)
                .step_by(apart as usize)
                .filter(|_| link.first.in_row);
            Counted {
                link,
                earlier: std::array::from_fn(|_| {
                    RecentMarks::new(step.map_or(0, |step| step.distance))
                }),
                counts: Counts::ones(0),
                sees: near.fold(0, |sees, lane| sees | 1 << lane),
            }
        };
        let (marks, tracks) = (
            RecentMarks::new(kernel.depth),
            kernel.links.iter().map(track).collect(),
        );
        Self {
            marks,
            tracks,
            computed: kernel.computed.len(),
            lanes: kernel.lanes as usize,
            most,
        }
    }

    pub(super) fn exchange(&mut self, tape: &mut Tape<'_>) -> Result<()> {
        tape.slice(&mut self.marks.0)?;
        let mut rings = self.tracks.iter_mut().flat_map(|track| &mut track.earlier);
        rings.try_for_each(|ring| tape.slice(&mut ring.0))
    }

    /// Decides which of the open cells are P.
    pub(super) fn solve(&mut self, chunk: &mut Chunk) {
        let in_row = self.tracks.iter().any(|track| track.sees != 0);
        self.each_segment(chunk, |tally, segment, gates, computed| {
            let mut total = tally.count(segment, gates, segment.is_p);
            let (won, near) = tally.hops(segment, computed);
            let mut hopeful = segment.open & !total.above(tally.most) & !won;
            if !in_row && near == 0 {
                segment.is_p |= std::mem::take(&mut hopeful);
            }
            // A cell that is P may be an option of later ones in the segment.
            while hopeful != 0 {
                let lane = hopeful.trailing_zeros() as usize;
                hopeful &= hopeful - 1;
                let is_p = |own: &[u64]| {
                    segment
                        .is_p
                        .unbounded_shr((lane as u64).wrapping_sub(own[lane]).min(64) as u32)
                        & 1
                        == 1
                };
                if near >> lane & 1 == 1 && computed.chunks(tally.lanes).any(is_p) {
                    continue;
                }
                segment.is_p |= 1 << lane;
                for (track, gate) in tally.tracks.iter_mut().zip(gates).filter(|(track, gate)| {
                    track.sees != 0 && gate.lands >> track.link.first.distance >> lane & 1 == 1
                }) {
                    track.counts.add(Counts::ones(track.sees << lane));
                    total.add(Counts::ones(track.sees << lane & gate.allowed));
                }
                hopeful &= !total.above(tally.most);
            }
            tally.marks.write(segment.index, segment.is_p);
        });
    }

    /// Applies misère play: a cell with no option is closed, and no closed cell is P.
    pub(super) fn close_terminal_cells(&mut self, chunk: &mut Chunk) {
        self.each_segment(chunk, |tally, segment, gates, computed| {
            let stuck = segment.open & !tally.count(segment, gates, segment.exists).above(0);
            segment.open ^= stuck & !tally.hops(segment, computed).0;
            segment.is_p = 0;
        });
    }

    #[inline(always)]
    fn each_segment(
        &mut self,
        chunk: &mut Chunk,
        mut work: impl FnMut(&mut Self, &mut Segment, &[Gate], &[u64]),
    ) {
        let (links, computed) = (self.tracks.len(), self.computed * self.lanes);
        for (number, segment) in chunk.segments.iter_mut().enumerate() {
            work(
                self,
                segment,
                &chunk.gates[number * links..][..links],
                &chunk.computed[number * computed..][..computed],
            );
            for track in self
                .tracks
                .iter_mut()
                .filter(|track| track.link.step.is_some())
            {
                for (ring, bits) in track.earlier.iter_mut().zip(track.counts.0) {
                    ring.write(segment.index, bits);
                }
            }
        }
    }

    /// How many options of each cell are marked, given the segment's own `marks` so far.
    #[inline(always)]
    fn count(&mut self, segment: &Segment, gates: &[Gate], marks: u64) -> Counts<BITS> {
        self.marks.write(segment.index, marks);
        let mut total = Counts::ones(0);
        for (track, gate) in self.tracks.iter_mut().zip(gates) {
            let mut counts = Counts::ones(
                self.marks.read(segment.index, track.link.first.distance) & gate.lands,
            );
            if let Some(step) = &track.link.step {
                let continued = gate.continues & low_bits(step.distance);
                counts.add(Counts(std::array::from_fn(|bit| {
                    track.earlier[bit].read(segment.index, step.distance) & continued
                })));
                let mut shift = if step.in_row && counts.above(0) != 0 {
                    step.distance
                } else {
                    64
                };
                while shift < 64 {
                    counts.add(counts.map(|bits| bits << shift));
                    shift *= 2;
                }
            }
            track.counts = counts;
            total.add(counts.map(|bits| bits & gate.allowed));
        }
        total
    }

    /// The cells with a computed move to one that is marked, and those with one within the segment.
    #[inline(always)]
    fn hops(&self, segment: &Segment, computed: &[u64]) -> (u64, u64) {
        let (mut marked, mut near) = (0, 0);
        for distances in computed.chunks(self.lanes) {
            for (lane, &distance) in (0..).zip(distances) {
                let mark = self
                    .marks
                    .get((segment.index + lane).wrapping_sub(distance));
                marked |= (mark & u64::from(distance != 0)) << lane;
                near |= u64::from(distance.wrapping_sub(1) < lane) << lane;
            }
        }
        (marked, near)
    }
}
