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

#[derive(Default)]
pub(super) struct Near {
    /// A bit for the length of each jump.
    pub jumps: u64,
    settler: Settler,
}

impl Near {
    /// The sets past the last cell that [`Self::hand_on`] may write.
    pub const ROOM: i64 = STRETCH as i64;

    /// Fills `cells` from the first of `sets`, unless a value is too large for a byte.
    /// A `stop` is the cell of a position where play stops.
    #[inline(always)]
    pub fn solve<V: Lanes, K: Kind>(
        &mut self,
        sets: &Sets<'_, K>,
        (kinds, stop): (&[u8], u32),
        cells: &mut [K::Cell],
    ) -> bool {
        let mut seen = [0; u8::BITS as usize];
        for (first, cells) in (0..).step_by(STRETCH).zip(cells.chunks_mut(STRETCH)) {
            let (mut bytes, mut values) = ([0; STRETCH], [ABSENT as u8; STRETCH]);
            for (byte, &word) in bytes.iter_mut().zip(&sets.words[first..][..STRETCH]) {
                *byte = K::widened(word) as u8;
            }
            let (mut open, mut stops) = (!0 >> (STRETCH - cells.len()), 0);
            for (place, &kind) in kinds.iter().skip(first).take(STRETCH).enumerate() {
                open ^= u64::from(kind == HOLE || kind == STOP) << place;
                stops |= u64::from(kind == STOP) << place;
            }
            let before = std::mem::take(&mut seen);
            for cell in ZERO..if K::GRUNDY { u8::BITS } else { ZERO + 1 } {
                let own_stops = if cell == stop { stops } else { 0 };
                let reached = ones(own_stops).fold(0, |all, it| all | u128::from(self.jumps) << it);
                let barred = V::Bytes::bits(&bytes, 1 << cell) | before[cell as usize];
                let [own, later] = self.settler.settle(self.jumps, open & !(barred | reached as u64));
                seen[cell as usize] = later | (reached >> STRETCH) as u64;
                give::<V>(&mut values, own | own_stops, cell);
                open &= !own;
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
                return false;
            }
            if size_of::<K::Cell>() == 1 {
                V::Bytes::copy(&values, cast_slice_mut(cells));
            } else {
                (cells.iter_mut().zip(values))
                    .for_each(|(cell, it)| *cell = K::Cell::truncate(it.into()));
            }
        }
        true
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
