//! What a sweep keeps of a position, and of a set of them, for each kind of table.

use std::marker::PhantomData;
use std::ops::BitAnd;

use bytemuck::Pod;
use num_traits::PrimInt;

use crate::table::Cell;

/// The cells of a position that does not exist, and of one whose value is 0. Greater values follow.
pub(super) const ABSENT: u32 = 0;
pub(super) const ZERO: u32 = 1;

/// What is kept of a position, and of a set of them.
pub(super) trait Kind: 'static {
    type Cell: Cell + Send + Sync;
    type Word: Pod + Send + Sync + Into<u64> + BitAnd<Output = Self::Word>;
    /// Otherwise a set is one word: of outcomes, as the values 0 and 1, or a rank.
    const GRUNDY: bool;
    const RANKS: bool = false;
    /// Whether a set may have several words.
    const DEEP: bool = Self::GRUNDY && size_of::<Self::Word>() == 8;

    /// The set that holds both.
    fn union(a: Self::Word, b: Self::Word) -> Self::Word;

    /// The bit of `cell` in its word.
    fn bit(cell: Self::Cell) -> Self::Word;

    /// The word in the form that Grundy values have: bit `c` for the cell `c`.
    fn widened(word: Self::Word) -> u64;

    /// The inverse of `widened`.
    fn narrowed(bits: u64) -> Self::Word;

    /// The word of a set that has the bit of `cell`.
    #[inline(always)]
    fn word(cell: Self::Cell) -> usize {
        usize::from(Self::DEEP) * (cell.into() as usize / 64)
    }

    /// The same `words`, if they are sets of outcomes.
    #[inline(always)]
    fn outcomes(words: &[Self::Word]) -> Option<&[u8]> {
        (!Self::GRUNDY && !Self::RANKS).then(|| bytemuck::cast_slice(words))
    }

    /// The least cell of a value that the first word of a set lacks, or 64.
    #[inline(always)]
    fn least_lacking(word: Self::Word) -> u32 {
        (Self::widened(word) | 1).trailing_ones()
    }
}

pub(super) struct Grundy<C>(PhantomData<C>);

/// Grundy values that are known to be small, so that a vector holds more sets.
pub(super) struct Small<Word>(PhantomData<Word>);

/// A cell is its own bit: none, the lowest for P, or the next for N.
pub(super) struct Outcomes;

impl<C: Cell + Send + Sync> Kind for Grundy<C> {
    type Cell = C;
    type Word = u64;
    const GRUNDY: bool = true;

    #[inline(always)]
    fn union(a: u64, b: u64) -> u64 {
        a | b
    }

    #[inline(always)]
    fn bit(cell: C) -> u64 {
        1 << (cell.into() % 64)
    }

    #[inline(always)]
    fn widened(word: u64) -> u64 {
        word
    }

    #[inline(always)]
    fn narrowed(bits: u64) -> u64 {
        bits
    }
}

impl<W> Small<W> {
    pub const LARGEST: i64 = 8 * size_of::<W>() as i64 - 2;
}

impl<W: Cell + PrimInt + Send + Sync + Into<u64>> Kind for Small<W> {
    type Cell = u8;
    type Word = W;
    const GRUNDY: bool = true;

    #[inline(always)]
    fn union(a: W, b: W) -> W {
        a | b
    }

    #[inline(always)]
    fn bit(cell: u8) -> W {
        W::one() << (usize::from(cell) % (8 * size_of::<W>()))
    }

    #[inline(always)]
    fn widened(word: W) -> u64 {
        word.into()
    }

    #[inline(always)]
    fn narrowed(bits: u64) -> W {
        W::truncate(bits as u32)
    }

    #[inline(always)]
    fn least_lacking(word: W) -> u32 {
        (word | W::one()).trailing_ones()
    }
}

impl Kind for Outcomes {
    type Cell = u8;
    type Word = u8;
    const GRUNDY: bool = false;

    #[inline(always)]
    fn union(a: u8, b: u8) -> u8 {
        a | b
    }

    #[inline(always)]
    fn bit(cell: u8) -> u8 {
        cell
    }

    #[inline(always)]
    fn widened(word: u8) -> u64 {
        u64::from(word) << 1
    }

    #[inline(always)]
    fn narrowed(bits: u64) -> u8 {
        (bits >> 1) as u8
    }
}
