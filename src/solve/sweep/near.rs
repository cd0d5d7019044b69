//! Short jumps along a row: each cell hands its value on to the sets that lie a jump ahead.
//!
//! That goes cell by cell. But where values are small their patterns recur, so what a stretch of sets
//! gave is remembered.

use bytemuck::{Zeroable, cast};

use super::kind::{Kind, ZERO};
use super::row::{HOLE, STOP};
use super::sets::Sets;

const STRETCH: usize = 64;
/// Fewer cells at the end are not worth making up to a stretch.
const SHORTEST: usize = 12;
/// How many stretches are remembered.
const REMEMBERED: usize = 1 << 10;

#[derive(Default)]
pub(super) struct Near {
    /// The lengths of the jumps, which are below 64.
    pub jumps: Vec<usize>,
    known: Vec<Stretch>,
}

/// Sets of one byte, in the form that [`Kind::widened`] gives.
#[derive(Clone, Copy, Zeroable)]
struct Stretch {
    /// A bit for each jump.
    jumps: u64,
    sets: [u8; STRETCH],
    handed: [u8; STRETCH],
}

impl Near {
    /// The sets past the last cell that values may be handed on to.
    pub const ROOM: i64 = 2 * STRETCH as i64;
    pub const BYTES: u64 = (REMEMBERED * size_of::<Stretch>()) as u64;

    /// Hands on the values of the first `len` cells. A `stop` is the cell of a position where play stops.
    #[inline(always)]
    pub fn hand_on<K: Kind>(
        &mut self,
        sets: &mut Sets<'_, K>,
        len: usize,
        (kinds, stop): (&[u8], u32),
    ) {
        let jumps = self.jumps.iter().fold(0, |all, jump| all | 1 << jump);
        for first in (0..if jumps == 0 { 0 } else { len }).step_by(STRETCH) {
            let columns = first..len.min(first + STRETCH);
            let kinds = kinds.get(columns.clone()).unwrap_or(&[]);
            let is_plain = columns.len() >= SHORTEST && kinds.iter().fold(0, |a, b| a | b) == 0;
            let Some(before) = is_plain.then(|| bytes::<K>(&sets.words[first..])).flatten() else {
                one_by_one(sets, columns, &self.jumps, (kinds, stop));
                continue;
            };
            if self.known.is_empty() {
                self.known = vec![Stretch::zeroed(); REMEMBERED];
            }
            let known = &mut self.known[place(before, jumps)];
            if known.jumps == jumps && known.sets == before {
                for jump in &self.jumps {
                    let words = &mut sets.words[first + jump..][..STRETCH];
                    for (word, &bit) in words.iter_mut().zip(&known.handed) {
                        *word = K::union(*word, K::narrowed(bit.into()));
                    }
                }
                continue;
            }
            one_by_one(sets, first..first + STRETCH, &self.jumps, (&[], stop));
            let after = bytes::<K>(&sets.words[first..]);
            if let Some(after) = after.filter(|it| it.iter().all(|set| set | 1 != u8::MAX)) {
                *known = Stretch {
                    jumps,
                    sets: before,
                    handed: after.map(|set| handed::<K>(!u64::from(set | 1)) as u8),
                };
            }
        }
    }
}

/// The first words of a stretch of sets, if each fits a byte.
#[inline(always)]
fn bytes<K: Kind>(words: &[K::Word]) -> Option<[u8; STRETCH]> {
    let words: &[_; STRETCH] = words.first_chunk()?;
    let mut bytes = [0; STRETCH];
    for (byte, &word) in bytes.iter_mut().zip(words) {
        *byte = K::widened(word) as u8;
    }
    let all = words.iter().fold(words[0], |all, &it| K::union(all, it));
    (K::widened(all) <= u8::MAX.into()).then_some(bytes)
}

#[inline(always)]
fn place(sets: [u8; STRETCH], jumps: u64) -> usize {
    const ODD: u64 = 0x9e37_79b9_7f4a_7c15;
    let words: [u64; STRETCH / 8] = cast(sets);
    let mix = |hash: u64, word: &u64| (hash.rotate_left(29) ^ word).wrapping_mul(ODD);
    let [low, high] = [&words[..4], &words[4..]].map(|half| half.iter().fold(jumps, mix));
    (mix(low, &high) >> (64 - REMEMBERED.ilog2())) as usize
}

/// The bit that a cell hands on, given those that are `free` in its set. Of outcomes only P counts.
#[inline(always)]
fn handed<K: Kind>(free: u64) -> u64 {
    free & if K::GRUNDY {
        free.wrapping_neg()
    } else {
        1 << ZERO
    }
}

#[inline(always)]
fn one_by_one<K: Kind>(
    sets: &mut Sets<'_, K>,
    columns: std::ops::Range<usize>,
    jumps: &[usize],
    (kinds, stop): (&[u8], u32),
) {
    let (pitch, words) = (sets.pitch, &mut *sets.words);
    for (turn, column) in columns.enumerate() {
        let (mut place, mut free) = (column, !(K::widened(words[column]) | 1));
        while free == 0 {
            place += pitch;
            free = !K::widened(words[place]);
        }
        let (place, bit) = match kinds.get(turn) {
            Some(&HOLE) => continue,
            Some(&STOP) => (column, handed::<K>(1 << stop)),
            _ => (place, handed::<K>(free)),
        };
        if K::GRUNDY || bit != 0 {
            for ahead in jumps.iter().map(|jump| place + jump) {
                words[ahead] = K::union(words[ahead], K::narrowed(bit));
            }
        }
    }
}
