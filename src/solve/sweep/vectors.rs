//! Loops over the words of many sets, in the shapes that compilers turn into vector code.

use std::array::from_fn;
use std::ops::Range;
use std::sync::LazyLock;

use bytemuck::{Zeroable, cast_slice_mut};

use super::form::Span;
use super::kind::{Kind, ZERO};
use super::patterns::WIDEST_STAIR;
use crate::shape::patches::LONGEST_LIFE;
use crate::simd::Level;
use crate::simd::bytes::Bytes;
use crate::simd::lanes::{Lanes, Vectorised};

/// The bytes of a vector.
pub(super) const VECTOR: usize = 64;

/// A vector of ones and then one of zeros, from which any mask of first lanes can be read.
static MASKS: [[u8; VECTOR]; 2] = [[!0; VECTOR], [0; VECTOR]];

/// A mask of the first `bytes` of a vector, which are at most all.
#[inline(always)]
fn first_bytes(bytes: usize) -> &'static [u8] {
    &MASKS.as_flattened()[VECTOR - bytes..][..VECTOR]
}

/// A pass for each word beats a step for each cell, while words are fewer than about a vector's lanes.
#[inline(always)]
pub(super) fn most_passes(level: Level) -> usize {
    match level {
        Level::Avx512 => 6,
        Level::Avx2 => 3,
        Level::Neon | Level::Portable => 1,
    }
}

/// What `cell` adds to one `word` of a set.
#[inline(always)]
pub(super) fn bit_in<K: Kind>(word: usize, cell: K::Cell) -> K::Word {
    match u64::from(cell.into()).wrapping_sub(64 * word as u64) {
        _ if !K::DEEP => K::bit(cell),
        place => K::narrowed(if place < 64 { 1 << place } else { 0 }),
    }
}

/// Joins the `bits` of each of the first `len` of `items` into `words`. Both run on for a vector.
#[inline(always)]
pub(super) fn join_each<K: Kind, T: Copy>(
    words: &mut [K::Word],
    items: &[T],
    len: usize,
    bits: impl Fn(T) -> K::Word,
) {
    #[inline(always)]
    fn in_lanes<const LANES: usize, K: Kind, T: Copy>(
        words: &mut [K::Word],
        items: &[T],
        len: usize,
        bits: impl Fn(T) -> K::Word,
    ) {
        let count = len.div_ceil(LANES);
        let (words, items) = (
            words[..count * LANES].as_chunks_mut::<LANES>().0,
            items[..count * LANES].as_chunks::<LANES>().0,
        );
        for (vector, (words, &items)) in words.iter_mut().zip(items).enumerate() {
            let wanted = (len - vector * LANES).min(LANES) * size_of::<K::Word>();
            let mut mask = [K::Word::zeroed(); LANES];
            cast_slice_mut(&mut mask).copy_from_slice(first_bytes(wanted));
            let mut joined = *words;
            for lane in 0..LANES {
                joined[lane] = K::union(joined[lane], bits(items[lane]) & mask[lane]);
            }
            *words = joined;
        }
    }
    match size_of::<K::Word>() {
        1 => in_lanes::<VECTOR, K, T>(words, items, len, bits),
        4 => in_lanes::<{ VECTOR / 4 }, K, T>(words, items, len, bits),
        _ => in_lanes::<{ VECTOR / 8 }, K, T>(words, items, len, bits),
    }
}

/// The same for some `places` of several `runs` of cells, so many `LANES` of which are joined in registers.
#[inline(always)]
pub(super) fn join_all<const LANES: usize, K: Kind>(
    words: &mut [K::Word],
    runs: &[&[K::Cell]],
    places: Range<usize>,
    bits: impl Fn(K::Cell) -> K::Word,
) {
    for first in places.clone().step_by(LANES) {
        let mut all = [K::Word::zeroed(); LANES];
        for run in runs {
            let cells = &run[first..first + LANES];
            for lane in 0..LANES {
                all[lane] = K::union(all[lane], bits(cells[lane]));
            }
        }
        join_each::<K, _>(
            &mut words[first..],
            &all,
            LANES.min(places.end - first),
            |it| it,
        );
    }
}

/// Takes a step along `len` lines of outcomes, and wins the `sets` of those with an option that is P. Both run on for a vector.
/// Above its two bits, each of the `lines` counts the steps that its last such option has left, of a whole `life`.
#[inline(always)]
pub(super) fn fade(sets: &mut [u8], lines: &mut [u8], len: usize, life: u8) {
    const STEP: u8 = u8::MAX / LONGEST_LIFE;
    let vectors = sets.as_chunks_mut::<VECTOR>().0.iter_mut();
    let vectors = vectors.zip(lines.as_chunks_mut::<VECTOR>().0);
    for ((sets, lines), first) in vectors.zip((0..len).step_by(VECTOR)) {
        let mask = first_bytes((len - first).min(VECTOR));
        let (mut won, mut later) = (*sets, *lines);
        for lane in 0..VECTOR {
            let renewed = (later[lane] & ZERO as u8).wrapping_neg() & (life * STEP);
            let left = (later[lane] & !(STEP - 1))
                .saturating_sub(STEP)
                .max(renewed);
            won[lane] |= left.min(ZERO as u8) & mask[lane];
            later[lane] ^= (later[lane] ^ left) & mask[lane];
        }
        (*sets, *lines) = (won, later);
    }
}

/// Begins `target`, which runs on for a vector, with each of `cells` as many times as the `gap` says.
pub(super) struct Stair<'a> {
    pub cells: &'a [u8],
    pub gap: usize,
    pub target: &'a mut [u8],
}

impl Vectorised for Stair<'_> {
    type Output = ();

    #[inline(always)]
    fn run<V: Lanes>(self) {
        /// For each gap, the cell of sixteen that each place has.
        static STEPS: LazyLock<[[u8; 16 * WIDEST_STAIR]; WIDEST_STAIR]> =
            LazyLock::new(|| from_fn(|gap| from_fn(|place| (place / (gap + 1)) as u8)));
        let (steps, (whole, rest)) = (&STEPS[self.gap - 1], self.cells.as_chunks());
        let mut last = [0; 16];
        last[..rest.len()].copy_from_slice(rest);
        let all = whole.iter().chain((!rest.is_empty()).then_some(&last));
        for (cells, start) in all.zip((0..).step_by(16 * self.gap)) {
            let cells = V::Bytes::repeat(u128::from_le_bytes(*cells));
            for first in (0..16 * self.gap).step_by(V::Bytes::LANES) {
                let stair = cells.look_up(V::Bytes::load(&steps[first..]));
                stair.store(&mut self.target[start + first..]);
            }
        }
    }
}

/// The least part of some `cells` outside which all are won, by their `sets` of outcomes from a `first` cell on.
#[inline(always)]
pub(super) fn open_part((first, sets): (i64, &[u8]), cells: Span) -> Span {
    #[inline(never)]
    fn trim(sets: &[u8], first: i64) -> Span {
        let is_won = |set: &&u8| **set & ZERO as u8 != 0;
        let are_won = |sets: &&[u8; 16]| {
            let all = u128::from_ne_bytes([ZERO as u8; 16]);
            u128::from_ne_bytes(**sets) & all == all
        };
        let start = 16 * sets.as_chunks().0.iter().take_while(are_won).count();
        let start = start + sets[start..].iter().take_while(is_won).count();
        let sets = &sets[start..];
        let end = sets.len() - 16 * sets.as_rchunks().1.iter().rev().take_while(are_won).count();
        let end = end - sets[..end].iter().rev().take_while(is_won).count();
        Span::new(first + start as i64, first + (start + end) as i64 - 1)
    }
    let own = sets.get((cells.first - first) as usize..);
    match own.and_then(|it| it.get(..cells.len())) {
        Some(own @ [a, .., b]) if (a | b) & ZERO as u8 != 0 => trim(own, cells.first),
        Some([only]) if only & ZERO as u8 != 0 => Span::NONE,
        _ => cells,
    }
}

/// The lowest bit of each of up to 64 bytes, which come in eights.
#[inline(always)]
pub(super) fn low_bits(bytes: &[u8]) -> u64 {
    // The product gathers them in its top byte.
    let gather = |eight| {
        (u64::from_le_bytes(eight) & 0x0101_0101_0101_0101).wrapping_mul(0x0102_0408_1020_4080)
            >> 56
    };
    (bytes.as_chunks().0.iter().rev()).fold(0, |bits, &eight| bits << 8 | gather(eight))
}
