//! The lines of one direction that have their P-position.

use std::ops::Range;

use crate::solve::rays::convex::low_bits;

use crate::error::Result;
use crate::table::Tape;

/// A set of numbers that is mostly one run, which grows at both ends.
///
/// The run costs no writes, and a search leaps over it at once. Other members are marked in a bitmap.
pub(super) struct Taken {
    pub start: u64,
    pub end: u64,
    pub marks: Marks,
    /// Every marked number lies in this range.
    marked: Range<u64>,
}

impl Taken {
    /// An empty set of numbers from 1 to `last`, whose run will grow from `origin`.
    pub fn new(last: u64, origin: u64) -> Self {
        Self {
            start: origin,
            end: origin,
            marks: Marks::new(last),
            marked: origin..origin,
        }
    }

    pub fn exchange(&mut self, tape: &mut Tape<'_>) -> Result<()> {
        let Range { start, end } = &mut self.marked;
        for number in [&mut self.start, &mut self.end, start, end] {
            tape.one(number)?;
        }
        tape.slice(&mut self.marks.words)?;
        self.marks
            .levels
            .iter_mut()
            .try_for_each(|it| tape.slice(it))
    }

    #[inline(always)]
    pub fn run_holds(&self, number: u64) -> bool {
        self.start <= number && number < self.end
    }

    /// Which of the 64 numbers from `first` on are members.
    #[inline(always)]
    pub fn window(&self, first: u64) -> u64 {
        let below = |bound: u64| low_bits(bound.saturating_sub(first));
        self.marks.window(first) | below(self.end) & !below(self.start)
    }

    /// The first number from `from` on that is no member. The end of the run is never marked.
    #[inline(always)]
    pub fn next_absent(&self, from: u64) -> u64 {
        if self.run_holds(from) {
            return self.end;
        }
        let clear = self.marks.next_clear(from);
        if self.run_holds(clear) {
            self.end
        } else {
            clear
        }
    }

    /// Whether the run is the whole set.
    pub fn is_run(&self) -> bool {
        self.start <= self.marked.start && self.lies_below(self.end)
    }

    /// Whether every marked number is less than this one.
    pub fn lies_below(&self, number: u64) -> bool {
        self.marked.end <= number
    }

    /// Marks `first + k` for each bit k of `bits`.
    #[inline(always)]
    pub fn mark(&mut self, first: u64, bits: u64) {
        if let Some(highest) = bits.checked_ilog2() {
            self.marks.insert(first, bits);
            let end = first + u64::from(highest) + 1;
            self.marked = self.marked.start.min(first)..self.marked.end.max(end);
        }
    }

    #[inline(always)]
    pub fn insert(&mut self, number: u64) {
        if number == self.end {
            self.end = self.marks.next_clear(number + 1);
        } else if number + 1 == self.start {
            self.start = number;
            while self.marks.holds(self.start - 1) {
                self.start -= 1;
            }
        } else {
            self.mark(number, 1);
        }
    }
}

/// A bitmap under a tree that finds the next clear bit in a few steps, however far it is.
pub(super) struct Marks {
    words: Vec<u64>,
    /// Each level has a bit for each word of the one below, set if that is full.
    levels: Vec<Vec<u64>>,
}

/// The words for bits 0 to `last`, and clear ones after them that end every search.
fn words_for(last: u64) -> u64 {
    last / 64 + 4
}

impl Marks {
    fn new(last: u64) -> Self {
        let mut levels = Vec::new();
        let mut below = last;
        while below > 0 {
            below /= 64;
            levels.push(vec![0; words_for(below) as usize]);
        }
        Self {
            words: vec![0; words_for(last) as usize],
            levels,
        }
    }

    /// Marks all numbers up to `last` but those with this remainder by `classes`, which is 64 at most.
    pub fn but_for(class: u64, classes: u64, last: u64) -> Self {
        let mut marks = Self::new(last);
        let multiples = (0..64)
            .step_by(classes as usize)
            .fold(0_u64, |bits, it| bits | 1 << it);
        for first in (0..=last).step_by(64).take_while(|_| classes > 1) {
            marks.insert(
                first,
                !(multiples << ((class + classes - first % classes) % classes)),
            );
        }
        marks
    }

    pub fn memory(last: u64) -> u64 {
        words_for(last) * 8 / 63 * 64 + 512
    }

    #[inline(always)]
    pub fn holds(&self, bit: u64) -> bool {
        self.words[(bit / 64) as usize] >> (bit % 64) & 1 != 0
    }

    /// The 64 bits from `first` on.
    #[inline(always)]
    pub fn window(&self, first: u64) -> u64 {
        let pair = &self.words[(first / 64) as usize..][..2];
        ((u128::from(pair[1]) << 64 | u128::from(pair[0])) >> (first % 64)) as u64
    }

    #[inline(always)]
    pub fn insert(&mut self, first: u64, bits: u64) {
        let pair = u128::from(bits) << (first % 64);
        for (word, bits) in [
            (first / 64, pair as u64),
            (first / 64 + 1, (pair >> 64) as u64),
        ] {
            self.words[word as usize] |= bits;
            if self.words[word as usize] == !0 {
                self.note_full(word);
            }
        }
    }

    #[cold]
    fn note_full(&mut self, mut word: u64) {
        for level in &mut self.levels {
            let above = &mut level[(word / 64) as usize];
            *above |= 1 << (word % 64);
            if *above != !0 {
                break;
            }
            word /= 64;
        }
    }

    /// The first clear bit from `from` on.
    #[inline(always)]
    pub fn next_clear(&self, from: u64) -> u64 {
        next_clear(&self.words, &self.levels, from)
    }
}

#[inline(always)]
fn next_clear(words: &[u64], levels: &[Vec<u64>], from: u64) -> u64 {
    match !words[(from / 64) as usize] >> (from % 64) {
        0 => first_clear_from_word(words, levels, from / 64 + 1),
        clear => from + u64::from(clear.trailing_zeros()),
    }
}

#[cold]
fn first_clear_from_word(words: &[u64], levels: &[Vec<u64>], mut word: u64) -> u64 {
    if let [above, higher @ ..] = levels {
        word = next_clear(above, higher, word);
    }
    word * 64 + u64::from(words[word as usize].trailing_ones())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn finds_the_next_clear_bit_past_long_runs() {
        let last = 600_000;
        let holes = [0, 63, 64, 4095, 4097, 20_000, 530_000];
        let mut marks = Marks::new(last);
        for bit in (0..=last).filter(|bit| !holes.contains(bit)) {
            marks.insert(bit, 1);
        }
        for from in 0..=last + 1 {
            let hole = holes.into_iter().find(|hole| *hole >= from);
            assert_eq!(marks.next_clear(from), hole.unwrap_or(last + 1));
        }
    }
}
