//! Counts the marked options of 64 cells at once. Marking the P-positions solves for outcomes.
//!
//! A ray's count at a cell is its count one step back, plus one if its first option is marked.

use std::array::from_fn;
use std::collections::VecDeque;

use super::LineSets;
use super::chunk::{Chunk, Gate, Segment};
use super::links::Link;
use super::strips::{HANDED, Role, Strips};
use crate::error::Result;
use crate::simd::Level;
use crate::solve::rays::convex::low_bits;
use crate::table::Tape;

/// A count for each of 64 cells, in binary across the words. The last word stays set once it is.
/// With one word a count is just a flag.
#[derive(Clone, Copy)]
struct Counts<const BITS: usize>([u64; BITS]);

impl<const BITS: usize> Counts<BITS> {
    #[inline(always)]
    fn ones(cells: u64) -> Self {
        Self(from_fn(|bit| if bit == 0 { cells } else { 0 }))
    }

    #[inline(always)]
    fn map(self, change: impl Fn(u64) -> u64) -> Self {
        Self(from_fn(|bit| change(self.0[bit])))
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

/// A count for each of the latest cells.
struct Recent<const BITS: usize>(Vec<[u64; BITS]>);

/// The words of a ring that reaches `depth` cells back.
pub(super) fn ring_words(depth: u64) -> u64 {
    (depth / 64 + 3).next_power_of_two()
}

impl<const BITS: usize> Recent<BITS> {
    fn new(depth: u64) -> Self {
        Self(vec![[0; BITS]; ring_words(depth) as usize])
    }

    #[inline(always)]
    fn word(&self, index: u64) -> usize {
        (index / 64) as usize & (self.0.len() - 1)
    }

    /// Those of the 64 cells from `distance` before `index`.
    #[inline(always)]
    fn read(&self, index: u64, distance: u64) -> Counts<BITS> {
        let index = index.wrapping_sub(distance);
        let (low, high) = (
            self.0[self.word(index)],
            self.0[self.word(index.wrapping_add(64))],
        );
        let shift = index % 64;
        Counts(from_fn(|bit| {
            low[bit] >> shift | high[bit] << 1 << (63 - shift)
        }))
    }

    /// Sets those of the 64 cells from `index`, and clears some that come later.
    #[inline(always)]
    fn write(&mut self, index: u64, counts: Counts<BITS>) {
        let (low, high, shift) = (self.word(index), self.word(index + 64), index % 64);
        let before = self.0[low];
        self.0[low] = from_fn(|bit| before[bit] & low_bits(shift) | counts.0[bit] << shift);
        self.0[high] = counts.map(|bits| bits >> 1 >> (63 - shift)).0;
    }

    fn exchange(&mut self, tape: &mut Tape<'_>) -> Result<()> {
        tape.slice(self.0.as_flattened_mut())
    }
}

/// What is kept for one link.
struct Counted<'a, const BITS: usize> {
    link: &'a Link,
    /// The counts of the latest cells, if it is a ray, and those of the present segment.
    earlier: Recent<BITS>,
    counts: Counts<BITS>,
    /// The cells of its own row that the cell in lane 0 is an option of.
    sees: u64,
    /// The lanes on the line of lane 0, if the ray runs along the row.
    line: u64,
}

pub(super) struct Tally<'a, const BITS: usize> {
    marks: Recent<1>,
    tracks: Vec<Counted<'a, BITS>>,
    computed: usize,
    lanes: usize,
    /// A position is P when at most this many options are.
    most: u64,
    level: Level,
    strips: Strips,
    strip: u64,
}

impl<'a, const BITS: usize> Tally<'a, BITS> {
    pub(super) fn new(kernel: &'a LineSets<'_>, most: u64, strip: u64) -> Self {
        let track = |link: &'a Link| {
            let step = link.step.as_ref();
            let apart = step
                .filter(|step| step.in_row)
                .map_or(64, |step| step.distance);
            let line = (0..64)
                .step_by(apart as usize)
                .fold(0_u64, |line, lane| line | 1 << lane);
            let near = if link.first.in_row {
                link.first.distance.min(64)
            } else {
                64
            };
            Counted {
                link,
                earlier: Recent::new(step.map_or(0, |step| step.distance)),
                counts: Counts::ones(0),
                sees: line.unbounded_shl(near as u32),
                line,
            }
        };
        let (marks, tracks) = (
            Recent::new(kernel.depth),
            kernel.links.iter().map(track).collect(),
        );
        Self {
            marks,
            tracks,
            computed: kernel.computed.len(),
            lanes: kernel.lanes as usize,
            most,
            level: kernel.task.context.level(),
            strips: kernel.strips,
            strip,
        }
    }

    pub(super) fn exchange(&mut self, tape: &mut Tape<'_>) -> Result<()> {
        self.marks.exchange(tape)?;
        (self.tracks.iter_mut()).try_for_each(|track| track.earlier.exchange(tape))
    }

    /// Decides which of the open cells are P.
    pub(super) fn solve(&mut self, chunk: &mut Chunk) {
        let in_row = self.tracks.iter().any(|track| track.sees != 0);
        self.each_segment(
            chunk,
            #[inline(always)]
            |tally, segment, gates, computed| {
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
                    for (track, gate) in
                        tally.tracks.iter_mut().zip(gates).filter(|(track, gate)| {
                            track.sees != 0
                                && gate.lands >> track.link.first.distance >> lane & 1 == 1
                        })
                    {
                        track.counts.add(Counts::ones(track.sees << lane));
                        total.add(Counts::ones(track.sees << lane & gate.allowed));
                    }
                    hopeful &= !total.above(tally.most);
                }
                tally.marks.write(segment.index, Counts([segment.is_p]));
            },
        );
    }

    /// Applies misère play: a cell with no option is closed, and no closed cell is P.
    pub(super) fn close_terminal_cells(&mut self, chunk: &mut Chunk) {
        self.each_segment(
            chunk,
            #[inline(always)]
            |tally, segment, gates, computed| {
                let stuck = segment.open & !tally.count(segment, gates, segment.exists).above(0);
                segment.open ^= stuck & !tally.hops(segment, computed).0;
                segment.is_p = 0;
            },
        );
    }

    #[inline(always)]
    fn each_segment(
        &mut self,
        chunk: &mut Chunk,
        mut work: impl FnMut(&mut Self, &mut Segment, &[Gate], &[u64]),
    ) {
        let (links, computed) = (self.tracks.len(), self.computed * self.lanes);
        self.level.run(
            #[inline(always)]
            || {
                for number in 0..chunk.segments.len() {
                    let role = self.strips.role(self.strip, &chunk.segments[number]);
                    if role == Role::Other {
                        continue;
                    }
                    for repeat in 0..chunk.segments[number].repeats + 1 {
                        let segment = &mut chunk.segment((number, repeat), 0);
                        if role == Role::Halo {
                            self.take_in(segment, &mut chunk.handed);
                        } else {
                            let gates = &chunk.gates[number * links..][..links];
                            let computed = &chunk.computed[number * computed..][..computed];
                            work(self, segment, gates, computed);
                            chunk.keep((number, repeat), segment);
                        }
                        for track in self.tracks.iter_mut().filter(|it| it.link.step.is_some()) {
                            track.earlier.write(segment.index, track.counts);
                        }
                        if role == Role::Edge {
                            self.hand_on(segment, &mut chunk.handed);
                        }
                    }
                }
            },
        );
    }

    fn hand_on(&self, segment: &Segment, handed: &mut VecDeque<u64>) {
        handed.extend(self.marks.read(segment.index, 0).0);
        handed.extend(self.tracks.iter().flat_map(|track| track.counts.0));
    }

    fn take_in(&mut self, segment: &Segment, handed: &mut VecDeque<u64>) {
        let mut next = |_| handed.pop_front().expect(HANDED);
        self.marks.write(segment.index, Counts(from_fn(&mut next)));
        for track in &mut self.tracks {
            track.counts = Counts(from_fn(&mut next));
        }
    }

    /// How many options of each cell are marked, given the segment's own `marks` so far.
    #[inline(always)]
    fn count(&mut self, segment: &Segment, gates: &[Gate], marks: u64) -> Counts<BITS> {
        self.marks.write(segment.index, Counts([marks]));
        let mut total = Counts::ones(0);
        for (track, gate) in self.tracks.iter_mut().zip(gates) {
            let Counts([firsts]) = self.marks.read(segment.index, track.link.first.distance);
            let mut counts = Counts::ones(firsts & gate.lands);
            if let Some(step) = &track.link.step {
                let own = low_bits(step.distance);
                let earlier = track.earlier.read(segment.index, step.distance);
                counts.add(earlier.map(|bits| bits & gate.continues & own));
                let mut shift = if step.in_row { step.distance } else { 64 };
                if shift < 64 && firsts & gate.lands & !own == 0 {
                    // Each line has one count so far, and a product copies that to its other cells.
                    (counts, shift) = (counts.map(|bits| bits.wrapping_mul(track.line)), 64);
                }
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
                let option = (segment.index + lane).wrapping_sub(distance);
                let mark = self.marks.0[self.marks.word(option)][0] >> (option % 64);
                marked |= (mark & u64::from(distance != 0)) << lane;
                near |= u64::from(distance.wrapping_sub(1) < lane) << lane;
            }
        }
        (marked, near)
    }
}
