//! Joins runs of cells into sets by looking up their bits, where vectors are slow to shift them into place.
//!
//! A *bank* is one byte of the sets of many cells. All runs are joined in banks, which are then turned into words.

use bytemuck::{Zeroable, cast_slice_mut};

use super::form::Span;
use super::kind::Kind;
use super::sets::Sets;
use super::vectors::{VECTOR, join_each};
use crate::math::ones;
use crate::simd::Level;
use crate::simd::bytes::{Bytes, PAIR_OF_BANKS};
use crate::simd::lanes::{Lanes, Vectorised};
use crate::table::Cell;

/// With fewer runs than this, turning the banks takes all that they save.
const FEWEST_RUNS: usize = 3;
/// A pass for one word takes as long as so many cells one by one: for each run, and once.
const PASS: [usize; 2] = [3, 20];
/// From so many words on, the runs are [`Split`] first. That takes as long as a pass, and halves each.
const LEAST_SPLIT: usize = 3;

/// A vector of cells: the word of each, and its bit there.
#[derive(Clone, Copy, Zeroable)]
#[repr(align(64))]
struct Split {
    words: [u8; VECTOR],
    banks: [[u8; VECTOR]; 8],
}

/// The arguments of [`Sets::insert_runs`], whose sets have all their words.
pub(super) struct Banks<'a, 's, K: Kind> {
    pub sets: &'a mut Sets<'s, K>,
    pub columns: Span,
    pub runs: &'a [&'a [K::Cell]],
    pub level: Level,
}

/// Whether banks suit so many `runs`, and sets of this `depth`.
#[inline(always)]
pub(super) fn suit<K: Kind>(runs: usize, depth: usize, level: Level) -> bool {
    K::GRUNDY
        && match level {
            Level::Portable => false,
            _ if !K::DEEP => size_of::<K::Word>() > 1,
            Level::Avx512 => false,
            Level::Avx2 | Level::Neon => runs >= FEWEST_RUNS && depth <= 64,
        }
}

impl<K: Kind> Vectorised for Banks<'_, '_, K> {
    type Output = ();

    #[inline(always)]
    fn run<V: Lanes>(self) {
        let (sets, runs, len) = (self.sets, self.runs, self.columns.len());
        let mut splits = Vec::new();
        for first in (0..len).step_by(V::Bytes::LANES) {
            let column = self.columns.first + first as i64;
            let (count, mut words) = (V::Bytes::LANES.min(len - first), 1);
            let mut is_split = false;
            if K::DEEP && sets.depth > 1 {
                words = occupied::<V::Bytes, _>((runs, first), sets.depth);
                let (passes, each) = (words.count_ones() as usize, PASS[0] * runs.len());
                is_split = passes >= LEAST_SPLIT;
                let shared = if is_split {
                    each + passes * each / 2
                } else {
                    passes * each
                };
                if shared + passes * PASS[1] > count * runs.len() {
                    for run in runs {
                        sets.insert_each(column, &run[first..], count, self.level);
                    }
                    continue;
                } else if is_split {
                    splits.resize(runs.len(), Split::zeroed());
                    for (split, run) in splits.iter_mut().zip(runs) {
                        split.read::<V::Bytes, _>(&run[first..]);
                    }
                }
            }
            for word in ones(words) {
                let (size, least) = (size_of::<K::Word>(), 64 * word as u32);
                let banks = match is_split {
                    true => Split::join(&splits, word as u8),
                    false => join::<V::Bytes, _>(
                        (runs, first),
                        size,
                        #[inline(always)]
                        |cell| cell.raised(least.wrapping_neg()),
                    ),
                };
                let mut bits = [K::Word::zeroed(); VECTOR];
                turn(banks, size, cast_slice_mut(&mut bits));
                let place = sets.place(word, column);
                join_each::<K, _>(&mut sets.words[place..], &bits, count, |it| it);
            }
        }
    }
}

impl Split {
    #[inline(always)]
    fn read<B: Bytes, C: Cell>(&mut self, cells: &[C]) {
        let banks = join::<B, C>(
            (&[cells], 0),
            8,
            #[inline(always)]
            |cell| C::truncate(cell.into() % 64),
        );
        for (bank, own) in banks.iter().zip(&mut self.banks) {
            bank.store(own);
        }
        let (cells, mut words) = (&cells[..B::LANES], [0; VECTOR]);
        for lane in 0..B::LANES {
            words[lane] = C::truncate(cells[lane].into() / 64)
                .min(C::truncate(255))
                .into() as u8;
        }
        B::load(&words).store(&mut self.words);
    }

    /// The banks of one `word`.
    #[inline(always)]
    fn join<B: Bytes>(all: &[Self], word: u8) -> [B; 8] {
        let mut banks = [B::splat(0); 8];
        for split in all {
            for (bank, own) in banks.iter_mut().zip(&split.banks) {
                let mut bits = [0; VECTOR];
                for lane in 0..B::LANES {
                    bits[lane] = own[lane] & u8::from(split.words[lane] == word).wrapping_neg();
                }
                *bank = bank.or(B::load(&bits));
            }
        }
        banks
    }
}

/// A bit for each word below `depth` that a vector of the cells of `runs` lies in, from a first on.
#[inline(always)]
fn occupied<B: Bytes, C: Cell>(runs: (&[&[C]], usize), depth: usize) -> u64 {
    let mut words = 0;
    for least in (0..depth as u32).step_by(16) {
        let banks = join::<B, C>(
            runs,
            2,
            #[inline(always)]
            |cell| C::truncate(cell.into() / 64).raised(least.wrapping_neg()),
        );
        for (bank, first) in banks[..2].iter().zip([least, least + 8]) {
            let mut eights = [0_u64; VECTOR / 8];
            bank.store(cast_slice_mut(&mut eights));
            let bytes = eights.iter().fold(0, |all, it| all | it).to_le_bytes();
            words |= u64::from(bytes.iter().fold(0, |all, it| all | it)) << first;
        }
    }
    words & u64::MAX >> (64 - depth)
}

/// The first `count` banks of the `number`s of a vector of the cells of `runs`, from a `first` on.
#[inline(always)]
fn join<B: Bytes, C: Cell>(
    (runs, first): (&[&[C]], usize),
    count: usize,
    number: impl Fn(C) -> C,
) -> [B; 8] {
    let mut banks = [B::splat(0); 8];
    for run in runs {
        let (cells, mut bytes) = (&run[first..first + B::LANES], [0; VECTOR]);
        for lane in 0..B::LANES {
            bytes[lane] = number(cells[lane]).min(C::truncate(255)).into() as u8;
        }
        let numbers = B::load(&bytes);
        for pair in 0..count / 2 {
            let index = (numbers.xor(B::splat(16 * pair as u8))).saturating_add(B::splat(128 - 16));
            for (bank, table) in banks[2 * pair..].iter_mut().zip(PAIR_OF_BANKS) {
                *bank = bank.or(B::repeat(table).look_up(index));
            }
        }
    }
    banks
}

/// Begins `words` with the bytes of each cell, from the first `count` of some `banks`.
#[inline(always)]
fn turn<B: Bytes>(mut banks: [B; 8], count: usize, words: &mut [u8]) {
    B::interleave(&mut banks[..count], 1);
    for (place, bank) in banks[..count].iter().enumerate() {
        let mut bytes = [0; VECTOR];
        bank.store(&mut bytes);
        for (part, bytes) in bytes[..B::LANES].chunks_exact(16).enumerate() {
            words[16 * (part * count + place)..][..16].copy_from_slice(bytes);
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::solve::sweep::grid::OVERRUN;
    use crate::solve::sweep::kind::{Grundy, Small};

    /// Runs of cells below `end` that lie in a few clusters, for sets of this `depth`.
    fn agree<K: Kind>(rng: &mut fastrand::Rng, end: u32, depth: usize) {
        let (len, width) = (rng.usize(1..150), rng.choice([1, 9, 70, end]).unwrap());
        let clusters = [rng.u32(..end), rng.u32(..end)];
        let mut cell = |_| K::Cell::truncate((clusters[rng.usize(..2)] + rng.u32(..width)) % end);
        let mut run = |_| Vec::from_iter((0..len + OVERRUN).map(&mut cell));
        let runs = Vec::from_iter((0..1 + len % 16).map(&mut run));
        let (all, columns) = (Span::new(3, 160), Span::new(5, 4 + len as i64));
        for level in Level::available() {
            let [mut first, mut second] = [Vec::new(), Vec::new()];
            let mut found = Sets::<K>::whole(&mut first, all, depth);
            let mut expected = Sets::<K>::whole(&mut second, all, depth);
            level.vectorise(Banks {
                sets: &mut found,
                columns,
                runs: &Vec::from_iter(runs.iter().map(|it| &it[..])),
                level,
            });
            for (column, &cell) in runs.iter().flat_map(|run| columns.each().zip(run)) {
                if K::word(cell) < depth {
                    expected.insert(column, cell);
                }
            }
            for (word, column) in (0..depth).flat_map(|word| all.each().map(move |it| (word, it))) {
                assert_eq!(found.word(word, column), expected.word(word, column));
            }
        }
    }

    #[test]
    fn they_give_what_one_cell_at_a_time_does() {
        let rng = &mut fastrand::Rng::with_seed(1);
        for depth in (1..=64).chain([1, 2, 3, 4].repeat(10)) {
            agree::<Small<u32>>(rng, 32, 1);
            agree::<Grundy<u8>>(rng, 256, depth);
            agree::<Grundy<u16>>(rng, 70 * depth as u32, depth);
            agree::<Grundy<u32>>(rng, [70 * depth as u32, 1 << 20][depth % 2], depth);
        }
    }
}
