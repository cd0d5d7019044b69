//! The sets of values that lines have seen.

use std::ops::Range;
use std::ptr;
use std::sync::{Arc, Mutex};

use bytemuck::{cast_slice, cast_slice_mut};

use super::cell::TileCell;
use super::family::Family;
use crate::error::Result;
use crate::machine::Part;
use crate::simd::lanes::{Aligned, LANES, Lanes};
use crate::simd::prefetch;
use crate::solve::pipeline::lock;
use crate::table::Tape;

/// The values that one word of a set stands for.
pub(super) const WORD: usize = 32;
/// The words that one summary stands for.
pub(super) const SPAN: usize = 64;

/// How many words a family's sheets are expected to need. More are found room for, but slowly.
#[derive(Clone, Default)]
pub(super) struct Room {
    pub words: usize,
    /// How many of them lie below the first that is swept.
    pub below: usize,
    pub stock: Arc<Mutex<Part<Aligned>>>,
}

/// Sixteen lines of every phase of one family.
///
/// It holds only a window of words, so a short line far from the origin takes little memory.
#[derive(Default)]
pub(super) struct Sheet {
    /// The plane that the sheet serves, if only one, and its number.
    pub name: Option<(i64, i64)>,
    room: Room,
    /// What a word holds until it is swept: a vector for each phase.
    blank: Vec<Aligned>,
    /// The first word of the window.
    first: usize,
    /// It has `len` vectors, and room for more.
    lines: Part<Aligned>,
    len: usize,
    /// Where word 0 would be. Good only for prefetching.
    origin: usize,
    /// For each span of the window and each summary, the words known to be all ones.
    full: Vec<u64>,
    /// For each summary, how many spans from 0 on are known to be full.
    /// A shallow sheet has one summary, and a deep one has one for each phase.
    low: Vec<usize>,
}

/// One word of every line of a sheet.
pub(super) struct Word<'a> {
    /// A vector for each phase.
    pub lines: &'a mut [Aligned],
    full: &'a mut [u64],
    bit: usize,
}

impl Word<'_> {
    /// Records whether the lines of these summaries were found full.
    #[inline(always)]
    pub fn summarise(&mut self, summaries: Range<usize>, full: bool) {
        for summary in &mut self.full[summaries] {
            *summary |= u64::from(full) << self.bit;
        }
    }
}

/// Several words of every line of a shallow sheet.
pub(super) struct Words<'a, const DEPTH: usize, const N: usize> {
    pub lines: [&'a mut [Aligned; DEPTH]; N],
    full: &'a mut u64,
}

impl<const DEPTH: usize, const N: usize> Words<'_, DEPTH, N> {
    /// Records which of them, the `words`, are full.
    #[inline(always)]
    pub fn summarise<V: Lanes>(&mut self, words: [usize; N]) {
        let mut full = 0;
        for (lines, word) in self.lines.iter().zip(words) {
            full |= u64::from(are_full::<V>(*lines)) << (word % SPAN);
        }
        *self.full |= full;
    }
}

#[inline(always)]
pub(super) fn are_full<V: Lanes>(phases: &[Aligned]) -> bool {
    let mut all = V::splat(!0);
    for lines in phases {
        all = all.and(V::from_raw(&lines.0));
    }
    all.is_full()
}

impl Sheet {
    /// Empties it for other lines. The same number in another plane has the same `blank`.
    pub fn reset(
        &mut self,
        family: &Family,
        name: (i64, i64),
        room: &Room,
        blank: impl Iterator<Item = Aligned>,
    ) {
        let depth = family.depth() as usize;
        if self.name.is_none_or(|(_, number)| number != name.1) {
            self.blank.clear();
            self.blank.extend(blank);
        }
        if self.name.replace(name).is_none() {
            self.room = room.clone();
        }
        self.len = 0;
        self.full.clear();
        self.low.clear();
        (self.low).resize(if family.is_shallow() { 1 } else { depth }, 0);
    }

    pub fn exchange(&mut self, tape: &mut Tape<'_>) -> Result<()> {
        let mut len = self.len;
        tape.one(&mut len)?;
        self.lengthen(len);
        tape.one(&mut self.first)?;
        self.find_origin();
        tape.slice(&mut self.lines[..self.len])?;
        tape.vec(&mut self.full)?;
        tape.slice(&mut self.low)
    }

    /// The words of `span` that are full in all of `summaries`.
    #[inline(always)]
    pub fn full(&self, span: usize, summaries: Range<usize>) -> u64 {
        let Some(index) = span.checked_sub(self.first / SPAN) else {
            return 0;
        };
        let first = index * self.low.len() + summaries.start;
        match self.full.get(first..first + summaries.len()) {
            Some(found) => found.iter().fold(!0, |all, full| all & full),
            None => 0,
        }
    }

    /// The first span that is not full in all of `summaries`.
    #[inline(always)]
    pub fn low(&mut self, summaries: Range<usize>) -> usize {
        let known = self.low[summaries.clone()].iter().copied().min();
        let mut low = known.unwrap_or(0);
        while self.full(low, summaries.clone()) == !0 {
            low += 1;
            self.low[summaries.clone()].fill(low);
        }
        low
    }

    #[inline(always)]
    pub fn word(&mut self, word: usize) -> Word<'_> {
        let (depth, summaries) = (self.blank.len(), self.low.len());
        self.reach(word);
        let span = word / SPAN - self.first / SPAN;
        Word {
            lines: &mut self.lines[(word - self.first) * depth..][..depth],
            full: &mut self.full[span * summaries..][..summaries],
            bit: word % SPAN,
        }
    }

    /// Some rising words of one span, of a shallow sheet whose depth is known.
    #[inline(always)]
    pub fn words<const DEPTH: usize, const N: usize>(
        &mut self,
        words: [usize; N],
    ) -> Words<'_, DEPTH, N> {
        debug_assert!(words.is_sorted_by(|a, b| a < b) && DEPTH == self.blank.len());
        // With the way out in a loop, this one test spares all other checks of the bounds.
        loop {
            let places = words.map(|word| word.wrapping_sub(self.first));
            let span = (words[0] / SPAN).wrapping_sub(self.first / SPAN);
            let held = self.len.min(self.lines.len()) / DEPTH;
            if places.is_sorted_by(|a, b| a < b) && places[N - 1] < held && span < self.full.len() {
                let lines = self.lines.as_chunks_mut().0.get_disjoint_mut(places);
                return Words {
                    lines: lines.expect("the window holds the words"),
                    full: &mut self.full[span],
                };
            }
            self.take_in([words[0], words[N - 1]]);
        }
    }

    #[cold]
    fn take_in(&mut self, words: [usize; 2]) {
        words.into_iter().for_each(|word| self.reach(word));
    }

    #[inline(always)]
    fn reach(&mut self, word: usize) {
        if word.wrapping_sub(self.first).wrapping_mul(self.blank.len()) >= self.len {
            self.widen(word);
        }
    }

    /// Fetches a word that is likely to be swept soon. Any will do.
    #[inline(always)]
    pub fn prefetch<const DEPTH: usize>(&self, word: usize) {
        let origin = ptr::without_provenance::<Aligned>(self.origin);
        (0..DEPTH).for_each(|phase| prefetch(origin.wrapping_add(word * DEPTH + phase)));
    }

    /// Fetches its summaries, so that those of a piece's sheets miss the cache together.
    #[inline(always)]
    pub fn prefetch_summaries(&self) {
        prefetch(self.full.as_ptr());
        prefetch(self.low.as_ptr());
    }

    /// Where one phase of a word is, if the window has it. Good only for prefetching.
    #[inline(always)]
    pub fn address(&self, word: usize, phase: usize) -> *const Aligned {
        ptr::without_provenance::<Aligned>(self.origin)
            .wrapping_add(word * self.blank.len() + phase)
    }

    /// Makes the window take in `word`.
    #[cold]
    fn widen(&mut self, word: usize) {
        let (depth, summaries) = (self.blank.len(), self.low.len());
        if self.len == 0 {
            self.first = word.saturating_sub(self.room.below);
        }
        let (len, old) = (self.len, self.first);
        let added = if word < old {
            self.first = word.saturating_sub(len / depth / 4);
            let (spans, added) = (old / SPAN - self.first / SPAN, (old - self.first) * depth);
            self.full.splice(..0, vec![0; spans * summaries]);
            self.lengthen(len + added);
            self.lines.copy_within(..len, added);
            0..added
        } else {
            // Several at a time, since each call costs the sweep a mispredicted branch.
            let words = word + 1 - old;
            self.lengthen(depth * words.max(self.room.words.min(words + 32 / depth)));
            len..self.len
        };
        match (&mut self.lines[added], &self.blank[..]) {
            (lines, &[blank]) => lines.fill(blank),
            (lines, &[even, odd]) => lines.as_chunks_mut().0.fill([even, odd]),
            (lines, blank) => {
                (lines.chunks_exact_mut(depth)).for_each(|it| it.copy_from_slice(blank))
            }
        }
        let spans = (self.first + self.len / depth).div_ceil(SPAN) - self.first / SPAN;
        self.full.resize(spans * summaries, 0);
        self.find_origin();
    }

    fn find_origin(&mut self) {
        let below = self.first * self.blank.len();
        self.origin = self.lines.as_ptr().wrapping_sub(below).addr();
    }

    /// Makes the window at least `len` vectors long. The new ones hold anything.
    fn lengthen(&mut self, len: usize) {
        if len > self.lines.len() {
            let room = (self.room.words * self.blank.len()).max(2 * self.lines.len());
            let mut lines = lock(&self.room.stock).take(len.max(room));
            lines[..self.len].copy_from_slice(&self.lines[..self.len]);
            self.lines = lines;
        }
        self.len = self.len.max(len);
    }

    /// Replaces `words` by those of the window, and returns the number of the first.
    pub fn read_lines(&self, words: &mut Vec<Aligned>) -> usize {
        self.lines[..self.len].clone_into(words);
        self.first
    }

    /// Overwrites some lines with others of what `read_lines` gave for a sheet as deep. Each pair has their places in a word.
    pub fn write_lines(&mut self, places: &[(usize, usize)], first: usize, words: &[Aligned]) {
        /// So many words of both stay in cache while each line is copied.
        const TOGETHER: usize = 32;
        let depth = self.blank.len();
        if words.is_empty() {
            return;
        }
        self.word(first);
        self.word(first + words.len() / depth - 1);
        let window = self.lines[(first - self.first) * depth..].chunks_mut(TOGETHER * depth);
        for (lines, words) in window.zip(words.chunks(TOGETHER * depth)) {
            let (lines, words): (&mut [u32], &[u32]) = (cast_slice_mut(lines), cast_slice(words));
            for &(from, to) in places {
                assert!(from.max(to) < depth * LANES);
                let pairs = lines
                    .chunks_exact_mut(depth * LANES)
                    .zip(words.chunks_exact(depth * LANES));
                pairs.for_each(|(lines, words)| lines[to] = words[from]);
            }
        }
    }

    /// Adds the value of each cell to its line, which is a phase and a lane.
    #[inline(always)]
    pub fn enter<C: TileCell>(
        &mut self,
        family: &Family,
        cells: &[C],
        lines: impl Iterator<Item = (usize, usize)>,
    ) {
        let entries = cells.iter().map(|&cell| cell.into()).zip(lines);
        if family.jump {
            let last = self.word(0).lines;
            return entries.for_each(|(value, (phase, lane))| last[phase].0[lane] = value);
        }
        let depth = self.blank.len();
        let (mut words, mut first) = (&mut self.lines[..self.len], self.first);
        for (value, (phase, lane)) in entries {
            let word = value as usize / WORD;
            if word.wrapping_sub(first).wrapping_mul(depth) >= words.len() {
                self.widen(word);
                (words, first) = (&mut self.lines[..self.len], self.first);
            }
            words[(word - first) * depth + phase].0[lane % LANES] |= 1 << (value % WORD as u32);
        }
    }

    /// Brings the summaries up to date after lines were written.
    pub fn summarise(&mut self) {
        let (depth, summaries) = (self.blank.len(), self.low.len());
        debug_assert!(self.len.is_multiple_of(depth));
        let each = depth / summaries;
        for (word, lines) in (self.first % SPAN..).zip(self.lines[..self.len].chunks_exact(depth)) {
            for summary in 0..summaries {
                let lines = &lines[summary * each..][..each];
                let full = lines
                    .iter()
                    .all(|lines| lines.0.iter().fold(!0, |a, b| a & b) == !0);
                self.full[word / SPAN * summaries + summary] |= u64::from(full) << (word % SPAN);
            }
        }
    }
}
