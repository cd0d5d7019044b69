//! The values seen so far on each line of one ray.

use std::collections::VecDeque;

use super::strips::HANDED;
use super::tier::LANES;
use crate::error::Result;
use crate::math::ones;
use crate::table::Tape;

/// The lines that one summary covers.
const BLOCK: usize = 16;
/// The words that a summary is read in.
pub(super) const GROUP: usize = 8;

/// A set of values for each line. When a line leaves the frame, the next to enter takes its place.
pub(super) struct Sets {
    pub lines: usize,
    words: usize,
    /// The words from here on are empty in every line.
    used: usize,
    /// `[word][line]`, so that a segment's lines lie side by side. A row has room to be read past its end.
    bits: Vec<u64>,
    /// `[block][word]`: values that every line of the block holds. It may lag behind them.
    common: Vec<u64>,
    /// For each block, the number of leading words of `common` that are full.
    floors: Vec<usize>,
}

impl Sets {
    /// `words` is a multiple of [`GROUP`].
    pub(super) fn new(lines: usize, words: usize) -> Self {
        debug_assert!(words.is_multiple_of(GROUP));
        let blocks = lines.div_ceil(BLOCK);
        let (bits, common) = (vec![0; lines * words + LANES], vec![0; blocks * words]);
        Self {
            lines,
            words,
            used: 0,
            bits,
            common,
            floors: vec![0; blocks],
        }
    }

    pub(super) fn bytes(lines: u64, words: u64) -> u64 {
        (lines + lines.div_ceil(BLOCK as u64)).saturating_mul(8 * (words + 1))
    }

    pub(super) fn exchange(&mut self, tape: &mut Tape<'_>) -> Result<()> {
        tape.one(&mut self.used)?;
        tape.slice(&mut self.bits[..self.used * self.lines])?;
        tape.slice(&mut self.common)?;
        tape.slice(&mut self.floors)
    }

    #[inline(always)]
    pub(super) fn get(&self, word: usize, line: usize) -> u64 {
        self.bits[word * self.lines + line]
    }

    /// One word of each of the lines from `line` on.
    #[inline(always)]
    pub(super) fn run(&self, word: usize, line: usize) -> &[u64; LANES] {
        self.bits[word * self.lines + line..]
            .first_chunk()
            .expect("the sets end in padding")
    }

    #[inline(always)]
    pub(super) fn insert(&mut self, word: usize, line: usize, values: u64) {
        debug_assert!(word < self.words && line < self.lines);
        self.bits[word * self.lines + line] |= values;
        self.used = self.used.max(word + 1);
    }

    /// Adds the values in the lanes of `cells` to the lines from `line` on, which do not wrap round.
    #[inline(always)]
    pub(super) fn extend(&mut self, line: usize, values: &[u32; LANES], cells: u64) {
        let (bits, lines) = (&mut self.bits[line..], self.lines);
        for lane in ones(cells) {
            let value = values[lane % LANES];
            bits[value as usize / 64 * lines + lane] |= 1 << (value % 64);
        }
        let end = values
            .iter()
            .fold(0, |end, value| value.wrapping_add(1).max(end));
        self.used = self.used.max(end.div_ceil(64) as usize);
    }

    /// The line that is `lane` after `line`.
    #[inline(always)]
    pub(super) fn after(&self, line: usize, lane: usize) -> usize {
        match line + lane {
            sum if sum < self.lines => sum,
            _ if self.lines == 1 => 0,
            sum => sum % self.lines,
        }
    }

    pub(super) fn clear(&mut self, line: usize) {
        (0..self.used).for_each(|word| self.bits[word * self.lines + line] = 0);
        self.common[line / BLOCK * self.words..][..self.used].fill(0);
        self.floors[line / BLOCK] = 0;
    }

    /// Leaves the set of a line for the next strip.
    pub(super) fn hand_on(&self, line: usize, handed: &mut VecDeque<u64>) {
        handed.push_back(self.used as u64);
        handed.extend((0..self.used).map(|word| self.get(word, line)));
    }

    /// Makes the set that was left first that of `line`.
    #[inline(always)]
    pub(super) fn take_in(&mut self, line: usize, handed: &mut VecDeque<u64>) {
        self.clear(line);
        let words = handed.pop_front().expect(HANDED) as usize;
        for (word, values) in handed.drain(..words).enumerate() {
            self.insert(word, line, values);
            self.summarise(self.blocks(line, 1), word);
        }
    }

    /// The blocks that hold `len` lines from `line` on, or all of them if those wrap round.
    #[inline(always)]
    pub(super) fn blocks(&self, line: usize, len: usize) -> std::ops::Range<usize> {
        if line + len > self.lines {
            0..self.floors.len()
        } else {
            line / BLOCK..(line + len).div_ceil(BLOCK)
        }
    }

    /// A word below which every line of the blocks is full.
    #[inline(always)]
    pub(super) fn floor(&self, blocks: std::ops::Range<usize>) -> usize {
        self.floors[blocks].iter().copied().min().unwrap_or(0)
    }

    /// Values that every line of the blocks holds, in the words from `first` on.
    #[inline(always)]
    pub(super) fn common(&self, blocks: std::ops::Range<usize>, first: usize) -> [u64; GROUP] {
        let mut all = [!0; GROUP];
        for block in blocks {
            let words = &self.common[block * self.words + first..][..GROUP];
            all.iter_mut()
                .zip(words)
                .for_each(|(all, word)| *all &= word);
        }
        all
    }

    /// Brings one word of the blocks' summaries up to date.
    #[inline(always)]
    pub(super) fn summarise(&mut self, blocks: std::ops::Range<usize>, word: usize) {
        for block in blocks {
            let lines = &self.bits[word * self.lines..][block * BLOCK..self.lines];
            let common = &mut self.common[block * self.words..][..self.words];
            common[word] = match lines.first_chunk::<BLOCK>() {
                Some(lines) => lines.iter().fold(!0, |all, line| all & line),
                None => lines.iter().fold(!0, |all, line| all & line),
            };
            while common.get(self.floors[block]) == Some(&!0) {
                self.floors[block] += 1;
            }
        }
    }
}
