//! Short jumps along a row: each cell hands its value on to the sets that lie a jump ahead.
//!
//! Where values are small that goes a value at a time, with a bit for each cell.

use bytemuck::{cast, cast_slice_mut};

use super::kind::{ABSENT, Kind, ZERO};
use super::row::{HOLE, STOP};
use super::sets::Sets;
use crate::math::ones;
use crate::simd::bytes::Bytes;
use crate::simd::lanes::{LANES, Lanes};
use crate::solve::jumps::Settler;
use crate::table::Cell;

const STRETCH: usize = 64;
const MOST_CELLS: usize = u32::BITS as usize;

#[derive(Default)]
pub(super) struct Near {
    /// A bit for the length of each jump.
    pub jumps: u64,
    settler: Settler,
}

impl Near {
    /// The sets past the last cell that [`Self::hand_on`] may write.
    pub const ROOM: i64 = STRETCH as i64;

    /// Fills `cells` from the first of `sets`, and gives a bound on them, unless one is too large.
    /// A `stop` is the cell of a position where play stops.
    #[inline(always)]
    pub fn solve<V: Lanes, K: Kind>(
        &mut self,
        sets: &Sets<'_, K>,
        (kinds, stop): (&[u8], u32),
        cells: &mut [K::Cell],
    ) -> Option<u32> {
        let most = match K::GRUNDY {
            // Sets of any depth mostly hold larger values, and then all this is in vain.
            true if K::DEEP => u8::BITS,
            true => 8 * size_of::<K::Word>() as u32,
            false => ZERO + 1,
        };
        // The cells of the next stretch that see each value below `held`.
        let (mut seen, mut held, mut top) = ([0; MOST_CELLS], 0, ZERO + 1);
        for (first, cells) in (0..).step_by(STRETCH).zip(cells.chunks_mut(STRETCH)) {
            let (words, mut values) = (&sets.words[first..][..STRETCH], [ABSENT as u8; STRETCH]);
            let mut bytes = [0; STRETCH];
            let (mut open, mut stops) = (!0 >> (STRETCH - cells.len()), 0);
            for (place, &kind) in kinds.iter().skip(first).take(STRETCH).enumerate() {
                open ^= u64::from(kind == HOLE || kind == STOP) << place;
                stops |= u64::from(kind == STOP) << place;
            }
            let before = held;
            for cell in ZERO..most {
                if cell == ZERO || cell % u8::BITS == 0 {
                    for (byte, &word) in bytes.iter_mut().zip(words) {
                        *byte = (K::widened(word) >> (cell & !7)) as u8;
                    }
                }
                let own_stops = if cell == stop { stops } else { 0 };
                let reached = ones(own_stops).fold(0, |all, it| all | u128::from(self.jumps) << it);
                let earlier = if cell < before {
                    seen[cell as usize]
                } else {
                    0
                };
                let barred = V::Bytes::bits(&bytes, 1 << (cell % u8::BITS)) | earlier;
                let [own, later] = self
                    .settler
                    .settle(self.jumps, open & !(barred | reached as u64));
                seen[cell as usize] = later | (reached >> STRETCH) as u64;
                give::<V>(&mut values, own | own_stops, cell);
                (open, held) = (open & !own, cell + 1);
                top = top.max(cell);
                if open == 0 && (stops == 0 || cell >= stop) {
                    break;
                }
            }
            if !K::GRUNDY {
                give::<V>(
                    &mut values,
                    open | if stop > ZERO { stops } else { 0 },
                    ZERO + 1,
                );
            } else if open != 0 {
                return None;
            }
            if size_of::<K::Cell>() == 1 {
                V::Bytes::copy(&values, cast_slice_mut(cells));
            } else {
                (cells.iter_mut().zip(values))
                    .for_each(|(cell, it)| *cell = K::Cell::truncate(it.into()));
            }
        }
        Some(top)
    }

    /// Hands on the Grundy values of the first `len` cells, one by one.
    #[inline(always)]
    pub fn hand_on<K: Kind>(
        &self,
        sets: &mut Sets<'_, K>,
        len: usize,
        (kinds, stop): (&[u8], u32),
    ) {
        let (pitch, words) = (sets.pitch, &mut *sets.words);
        for column in 0..len {
            let (mut place, mut free) = (column, !(K::widened(words[column]) | 1));
            while free == 0 {
                place += pitch;
                free = !K::widened(words[place]);
            }
            let (place, bit) = match kinds.get(column) {
                Some(&HOLE) => continue,
                Some(&STOP) => (column, 1 << stop),
                _ => (place, free & free.wrapping_neg()),
            };
            for ahead in ones(self.jumps).map(|jump| place + jump) {
                words[ahead] = K::union(words[ahead], K::narrowed(bit));
            }
        }
    }
}

/// Gives a `cell` to those of `values` that have a bit in `which`. They have none yet.
#[inline(always)]
fn give<V: Lanes>(values: &mut [u8; STRETCH], which: u64, cell: u32) {
    let [old, which] = [*values, V::Bytes::spread(which)].map(cast::<_, [u32; LANES]>);
    let new = V::from_raw(&which).and(V::splat(cell * 0x0101_0101));
    *values = cast(V::from_raw(&old).or(new).to_raw());
}
