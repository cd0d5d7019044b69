//! Sets of lanes.

use std::array;
use std::ops::{BitAnd, BitOr, BitXor, Not, Range};

/// The most positions in a batch: enough to hide the cost of decoding an instruction, and few
/// enough that a formula's registers stay in the nearest cache.
pub(crate) const LANES: usize = 1024;
pub(crate) const WORDS: usize = LANES / 64;

/// One bit for each lane of a batch.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) struct Mask(pub [u64; WORDS]);

impl Mask {
    pub(crate) const NONE: Self = Self([0; WORDS]);
    pub(crate) const ALL: Self = Self([!0; WORDS]);

    /// The lanes below `count`.
    #[inline(always)]
    pub(crate) fn first(count: usize) -> Self {
        if count == LANES {
            return Self::ALL;
        }
        Self(array::from_fn(|word| {
            match count.saturating_sub(word * 64) {
                bits @ 0..64 => (1 << bits) - 1,
                _ => !0,
            }
        }))
    }

    #[inline(always)]
    pub(crate) fn is_empty(&self) -> bool {
        self.0.iter().fold(0, |any, word| any | word) == 0
    }

    #[inline(always)]
    pub(crate) fn count(&self) -> u64 {
        self.0.iter().map(|word| u64::from(word.count_ones())).sum()
    }

    #[inline(always)]
    pub(crate) fn has(&self, lane: usize) -> bool {
        self.0[lane / 64] >> (lane % 64) & 1 == 1
    }

    #[inline(always)]
    pub(crate) fn insert(&mut self, lane: usize) {
        self.0[lane / 64] |= 1 << (lane % 64);
    }

    /// The lanes in rising order.
    #[inline(always)]
    pub(crate) fn lanes(self) -> impl Iterator<Item = usize> {
        let (mut word, mut bits) = (0, self.0[0]);
        std::iter::from_fn(move || {
            while bits == 0 {
                word += 1;
                bits = *self.0.get(word)?;
            }
            let lane = word * 64 + bits.trailing_zeros() as usize;
            bits &= bits - 1;
            Some(lane)
        })
    }

    /// Adds the lanes to `list`, with no branch for each.
    #[inline(always)]
    pub(crate) fn list(self, list: &mut Vec<u32>) {
        for (first, mut bits) in (0..).step_by(64).zip(self.0) {
            list.extend((0..bits.count_ones()).map(|_| {
                let lane = first + bits.trailing_zeros();
                bits &= bits - 1;
                lane
            }));
        }
    }

    /// Each lane's upper neighbour.
    pub(crate) fn shifted_up(self) -> Self {
        let carry = |word: usize| word.checked_sub(1).map_or(0, |below| self.0[below] >> 63);
        Self(array::from_fn(|word| self.0[word] << 1 | carry(word)))
    }

    /// The lanes in runs, where those of `follows` carry on the run of the lane below.
    pub(crate) fn runs(self, follows: Self) -> impl Iterator<Item = Range<usize>> {
        let ends = (self.shifted_up() & !follows).lanes().chain([LANES]);
        (self & !follows)
            .lanes()
            .zip(ends)
            .map(|(start, end)| start..end)
    }
}

impl FromIterator<usize> for Mask {
    fn from_iter<I: IntoIterator<Item = usize>>(lanes: I) -> Self {
        let mut mask = Self::NONE;
        lanes.into_iter().for_each(|lane| mask.insert(lane));
        mask
    }
}

macro_rules! word_by_word {
    ($operator:ident, $method:ident) => {
        impl $operator for Mask {
            type Output = Self;

            #[inline(always)]
            fn $method(mut self, other: Self) -> Self {
                for (word, other) in self.0.iter_mut().zip(other.0) {
                    *word = word.$method(other);
                }
                self
            }
        }
    };
}

word_by_word!(BitAnd, bitand);
word_by_word!(BitOr, bitor);
word_by_word!(BitXor, bitxor);

impl Not for Mask {
    type Output = Self;

    #[inline(always)]
    fn not(self) -> Self {
        self ^ Self::ALL
    }
}
