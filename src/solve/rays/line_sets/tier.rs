//! Finds the Grundy values that lie in one strip and one tier of words.
//!
//! A cell's value is in the first word that its options leave a hole in, and the holes in a word
//! depend only on earlier cells' values in that word. So a segment is swept word by word, passing
//! over each word that the lines of one ray or another fill for all of its cells; and tiers can be
//! swept by different threads, each taking over the cells that the tier below left open.

use std::collections::VecDeque;
use std::ops::Range;

use bytemuck::{cast, cast_ref};

use super::LineSets;
use super::chunk::{Chunk, Gate, NONE, Segment};
use super::recent::Recent;
use super::sets::{GROUP, Sets};
use super::strips::{Role, Strips};
use crate::error::Result;
use crate::math::ones;
use crate::simd::lanes::Lanes;
use crate::solve::rays::convex::low_bits;
use crate::table::Tape;

/// The most cells in a segment.
pub(super) const LANES: usize = 32;
/// One vain sweep in this many refreshes the summaries.
const REFRESH_ODDS: u32 = 4;

pub(super) struct Tier {
    /// The tier's least value.
    base: u32,
    words: usize,
    strips: Strips,
    strip: u64,
    recent: Recent,
    /// The sets of the rays, the near ones from `far_rays` on.
    rays: Vec<Ray>,
    far_rays: usize,
    /// The links that lead only to earlier segments: those that are rays, and the jumps with the
    /// values that they lead to.
    feeds: Vec<Track>,
    jumps: Vec<(Track, [u32; LANES])>,
    /// The links that must be followed cell by cell, with what each offers in the present word.
    near: Vec<(Track, [u64; LANES])>,
    links: usize,
    computed: usize,
    /// Whether all that is near is the ray to every earlier cell of the row.
    only_row: bool,
    vain_sweeps: u32,
}

/// A link: the number of its gate, the distance to its first option, and the number of its ray.
#[derive(Clone, Copy)]
struct Track {
    gate: usize,
    distance: u64,
    ray: Option<usize>,
}

/// One ray, or several parallel ones with one guard.
struct Ray {
    gate: usize,
    /// The columns that a step crosses.
    columns: u64,
    sets: Sets,
    /// The blocks that hold the present segment's lines.
    blocks: Range<usize>,
}

impl Ray {
    /// The lanes whose next cell on this ray lies in the next strip.
    fn leaving(&self, segment: &Segment) -> Range<u64> {
        segment.rest.saturating_sub(self.columns)..segment.len
    }
}

/// A segment, with all that the chunk holds for it.
struct SegmentView<'a> {
    segment: &'a mut Segment,
    values: &'a mut [u32; LANES],
    gates: &'a [Gate],
    computed: &'a [u64],
}

#[inline(always)]
fn bit_in(word: usize, value: u32) -> u64 {
    u64::from(value >> 6 == word as u32) << (value & 63)
}

/// All ones if `lane` is among `cells`, else 0.
#[inline(always)]
fn spread(cells: u64, lane: usize) -> u64 {
    (cells >> lane & 1).wrapping_neg()
}

#[inline(always)]
fn lanes_where<T>(items: &[T; LANES], test: impl Fn(&T) -> bool) -> u64 {
    items
        .iter()
        .enumerate()
        .fold(0_u32, |bits, (lane, item)| {
            bits | u32::from(test(item)) << lane
        })
        .into()
}

impl Tier {
    /// The length of `words` is a multiple of [`GROUP`].
    pub(super) fn new(kernel: &LineSets<'_>, words: Range<usize>, strip: u64) -> Self {
        let (mut rays, mut feeds, mut jumps, mut near) =
            (Vec::<Ray>::new(), Vec::new(), Vec::new(), Vec::new());
        for (gate, link) in kernel.links.iter().enumerate() {
            if let Some(step) = link.step.as_ref().filter(|_| link.joins.is_none()) {
                rays.push(Ray {
                    gate,
                    columns: step.columns.unsigned_abs(),
                    sets: Sets::new(kernel.strips.lines(step) as usize, words.len()),
                    blocks: 0..0,
                });
            }
            let ray = rays
                .iter()
                .position(|ray| ray.gate == link.joins.unwrap_or(gate));
            let track = Track {
                gate,
                distance: link.first.distance,
                ray,
            };
            match ray {
                _ if link.is_near(LANES as u64) => near.push((track, [0; LANES])),
                Some(_) => feeds.push(track),
                None => jumps.push((track, [NONE; LANES])),
            }
        }
        let is_row = |track: &Track| {
            track.distance == 1 && track.ray.is_some_and(|ray| rays[ray].sets.lines == 1)
        };
        let only_row =
            kernel.computed.is_empty() && matches!(&near[..], [(track, _)] if is_row(track));
        Self {
            base: 64 * words.start as u32,
            words: words.len(),
            strips: kernel.strips,
            strip,
            recent: Recent::new(kernel.depth),
            far_rays: rays.len() - near.iter().filter(|(track, _)| track.ray.is_some()).count(),
            rays,
            feeds,
            jumps,
            near,
            links: kernel.links.len(),
            computed: kernel.computed.len(),
            only_row,
            vain_sweeps: 0,
        }
    }

    pub(super) fn exchange(&mut self, tape: &mut Tape<'_>) -> Result<()> {
        self.recent.exchange(tape)?;
        (self.rays.iter_mut()).try_for_each(|ray| ray.sets.exchange(tape))
    }

    /// Gives each open cell its value, if that is in the tier, and closes it.
    #[inline(always)]
    pub(super) fn solve<V: Lanes>(&mut self, chunk: &mut Chunk) {
        let (links, computed) = (self.links, self.computed * LANES);
        let segments = chunk
            .segments
            .iter_mut()
            .zip(chunk.values.as_chunks_mut().0);
        for (number, (segment, values)) in segments.enumerate() {
            let (gates, computed) = (
                &chunk.gates[number * links..][..links],
                &chunk.computed[number * computed..][..computed],
            );
            let cells = &mut SegmentView {
                segment,
                values,
                gates,
                computed,
            };
            let role = self.strips.role(self.strip, cells.segment);
            match role {
                Role::Own | Role::Edge => self.segment::<V>(cells),
                Role::Halo => self.take_in(cells, &mut chunk.handed),
                Role::Other => {}
            }
            if role == Role::Edge {
                self.hand_on(cells, &mut chunk.handed);
            }
        }
    }

    /// Leaves for the next strip the lines that go there from these cells.
    fn hand_on(&self, cells: &SegmentView<'_>, handed: &mut VecDeque<u64>) {
        for ray in &self.rays {
            for lane in ray.leaving(cells.segment) {
                let line = ray.sets.after(cells.gates[ray.gate].line, lane as usize);
                ray.sets.hand_on(line, handed);
            }
        }
    }

    #[inline(always)]
    fn take_in(&mut self, cells: &SegmentView<'_>, handed: &mut VecDeque<u64>) {
        let Segment { index, rest, .. } = *cells.segment;
        self.recent.write(index, *cells.values);
        for ray in &mut self.rays {
            for lane in ray.leaving(cells.segment) {
                let number = self.strips.number_in_halo(index, rest - lane);
                ray.sets.take_in(number as usize % ray.sets.lines, handed);
            }
        }
    }

    #[inline(always)]
    fn segment<V: Lanes>(&mut self, cells: &mut SegmentView<'_>) {
        debug_assert_eq!(cells.segment.open & !cells.segment.exists, 0);
        let by_row = self.enter(cells);
        let gates = cells.gates;
        // Only a ray that every open cell may use can rule a word out.
        let rules_out = |ray: &Ray, open: u64| open & !gates[ray.gate].allowed == 0;
        let usable = self
            .rays
            .iter()
            .filter(|ray| rules_out(ray, cells.segment.open));
        let mut first = usable.fold(0, |floor, ray| {
            ray.sets.floor(ray.blocks.clone()).max(floor)
        }) / GROUP
            * GROUP;
        while cells.segment.open != 0 && first < self.words {
            let mut taken = [0; GROUP];
            for ray in &self.rays {
                if rules_out(ray, cells.segment.open) {
                    let common = ray.sets.common(ray.blocks.clone(), first);
                    taken
                        .iter_mut()
                        .zip(common)
                        .for_each(|(taken, common)| *taken |= common);
                }
            }
            let holes = taken.iter().enumerate().fold(0, |holes, (word, &taken)| {
                holes | u64::from(taken != !0) << word
            });
            for word in ones(holes) {
                if cells.segment.open != 0 {
                    self.sweep::<V>(first + word, cells, by_row);
                }
            }
            first += GROUP;
        }
        if !by_row {
            self.feed_near_rays(cells, !0);
        }
    }

    /// Starts the lines that begin here and takes in the options that earlier segments hold.
    /// Gives whether [`Self::sweep_row`] will do.
    #[inline(always)]
    fn enter(&mut self, cells: &SegmentView<'_>) -> bool {
        let (index, len, gates) = (cells.segment.index, cells.segment.len, cells.gates);
        let mut given = *cells.values;
        for value in &mut given {
            let above_base = value.wrapping_sub(self.base);
            *value = if above_base < 64 * self.words as u32 {
                above_base
            } else {
                NONE
            };
        }
        self.recent.write(index, given);
        for ray in &mut self.rays {
            let gate = &gates[ray.gate];
            ray.blocks = ray.sets.blocks(gate.line, len as usize);
            for lane in ones(low_bits(len) & !gate.continues) {
                ray.sets.clear(ray.sets.after(gate.line, lane));
            }
        }
        for track in &self.feeds {
            let gate = &gates[track.gate];
            let options = self.recent.read(index, track.distance, gate.lands);
            if let Some(ray) = track.ray {
                self.rays[ray].sets.extend(
                    gate.line,
                    &options,
                    lanes_where(&options, |&value| value != NONE),
                );
            }
        }
        for (track, options) in &mut self.jumps {
            let gate = &gates[track.gate];
            *options = self
                .recent
                .read(index, track.distance, gate.lands & gate.allowed);
        }
        let by_row = self.only_row && given.iter().fold(NONE, |all, value| all & value) == NONE;
        if by_row {
            self.feed_near_rays(cells, 1);
        }
        by_row
    }

    /// Adds the first options of the cells in `wanted` to their lines.
    #[inline(always)]
    fn feed_near_rays(&mut self, cells: &SegmentView<'_>, wanted: u64) {
        for (track, _) in &self.near {
            let Some(ray) = track.ray else { continue };
            let (sets, gate) = (&mut self.rays[ray].sets, &cells.gates[track.gate]);
            for lane in ones(gate.lands & wanted) {
                let value = self
                    .recent
                    .get(cells.segment.index + lane as u64, track.distance);
                if value != NONE {
                    sets.insert(
                        value as usize / 64,
                        sets.after(gate.line, lane),
                        1 << (value % 64),
                    );
                }
            }
        }
    }

    /// Looks for the open cells' values in one word.
    #[inline(always)]
    fn sweep<V: Lanes>(&mut self, word: usize, cells: &mut SegmentView<'_>, by_row: bool) {
        // The compiler would take the words of a plain array one by one.
        let mut vectors = [V::splat(0); 4];
        for ray in &self.rays[..self.far_rays] {
            let gate = &cells.gates[ray.gate];
            let lines = ray.sets.run(word, gate.line);
            let lines = match cells.segment.open & !gate.allowed {
                0 => lines,
                _ => &std::array::from_fn(|lane| lines[lane] & spread(gate.allowed, lane)),
            };
            for (seen, lines) in vectors.iter_mut().zip(cast_ref::<_, [_; 4]>(lines)) {
                *seen = seen.or(V::from_raw(lines));
            }
        }
        let [a, b, c, d] = vectors;
        let mut seen: [u64; LANES] = cast([a.to_raw(), b.to_raw(), c.to_raw(), d.to_raw()]);
        for (_, options) in &self.jumps {
            for (seen, &value) in seen.iter_mut().zip(options) {
                *seen |= bit_in(word, value);
            }
        }
        let open = cells.segment.open;
        if by_row {
            self.sweep_row(word, cells, &seen);
        } else {
            self.sweep_cells(word, cells, &seen);
        }
        if cells.segment.open != open {
            return;
        }
        // Fresh summaries may spare later segments a vain sweep, but cost more than one, so draw lots.
        self.vain_sweeps = self.vain_sweeps.wrapping_add(0x9e37_79b9);
        if self.vain_sweeps <= u32::MAX / REFRESH_ODDS {
            for ray in &mut self.rays {
                ray.sets.summarise(ray.blocks.clone(), word);
            }
        }
    }

    /// The common case, where the row's own values are all that passes from cell to cell.
    #[inline(always)]
    fn sweep_row(&mut self, word: usize, cells: &mut SegmentView<'_>, seen: &[u64; LANES]) {
        let ray = &mut self.rays[self.far_rays];
        let (gate, mut open, mut in_row) = (
            cells.gates[ray.gate],
            cells.segment.open,
            ray.sets.get(word, 0),
        );
        let hopeful = open & (lanes_where(seen, |&seen| seen | in_row != !0) | !gate.allowed);
        if hopeful == 0 {
            return;
        }
        for lane in ones(hopeful) {
            let taken = seen[lane % LANES] | in_row & spread(gate.allowed, lane);
            let hole = !taken & taken.wrapping_add(1);
            in_row |= hole & spread(gate.lands >> 1, lane);
            open ^= u64::from(hole != 0) << lane;
            let (value, none) = (
                64 * word as u32 + hole.trailing_zeros(),
                u32::from(hole != 0).wrapping_sub(1),
            );
            self.recent
                .set(cells.segment.index + lane as u64, value | none);
            cells.values[lane % LANES] = (self.base + value) | none;
        }
        cells.segment.open = open;
        ray.sets.insert(word, 0, in_row);
        if in_row == !0 {
            ray.sets.summarise(0..1, word);
        }
    }

    #[inline(always)]
    fn sweep_cells(&mut self, word: usize, cells: &mut SegmentView<'_>, seen: &[u64; LANES]) {
        let hopeful = cells.segment.open & lanes_where(seen, |&seen| seen != !0);
        for (lane, &seen) in seen
            .iter()
            .enumerate()
            .take(64 - hopeful.leading_zeros() as usize)
        {
            let (index, mut taken) = (cells.segment.index + lane as u64, seen);
            let option = |distance| bit_in(word, self.recent.get(index, distance));
            for (track, offered) in &mut self.near {
                let gate = &cells.gates[track.gate];
                let mut bits = option(track.distance) & spread(gate.lands, lane);
                if let Some(ray) = track.ray {
                    let sets = &self.rays[ray].sets;
                    bits |= match lane.checked_sub(sets.lines) {
                        Some(earlier) => offered[earlier],
                        None => sets.get(word, sets.after(gate.line, lane)),
                    };
                    offered[lane] = bits;
                }
                taken |= bits & spread(gate.allowed, lane);
            }
            // A computed move that is not possible has the distance 0, and an open cell has no value.
            for distances in cells.computed.as_chunks::<LANES>().0 {
                taken |= option(distances[lane]);
            }
            if taken != !0 && hopeful >> lane & 1 == 1 {
                let value = 64 * word as u32 + taken.trailing_ones();
                cells.segment.open ^= 1 << lane;
                cells.values[lane] = self.base + value;
                self.recent.set(index, value);
            }
        }
    }
}
