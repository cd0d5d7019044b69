//! Short jumps along a row: each cell hands its value on to the sets that lie a jump ahead.
//!
//! Where values are small that goes a value at a time, with a bit for each cell.

use bytemuck::cast_slice_mut;

use super::kind::{Kind, ZERO};
use super::row::{HOLE, STOP};
use super::sets::Sets;
use crate::math::ones;
use crate::simd::bytes::Bytes;
use crate::simd::lanes::Lanes;
use crate::solve::jumps::Planes;
use crate::table::Cell;

const STRETCH: usize = 64;
/// The sets past the last cell that [`hand_on`] may write.
pub(super) const ROOM: i64 = STRETCH as i64;

/// Fills `cells` from the first of `sets`, and gives a bound on them, unless one is too large.
/// A `stop` is the cell of a position where play stops.
#[inline(always)]
pub(super) fn solve<V: Lanes, K: Kind>(
    planes: &mut Planes,
    sets: &Sets<'_, K>,
    (kinds, stop): (&[u8], u32),
    cells: &mut [K::Cell],
) -> Option<u32> {
    let values = match K::GRUNDY {
        // Sets of any depth mostly hold larger values, and then all this is in vain.
        true if K::DEEP => 7,
        true => 8 * size_of::<K::Word>() - 1,
        false => 1,
    };
    let (mut see_stops, mut top) = (0, ZERO + 1);
    planes.begin();
    for (first, cells) in (0..).step_by(STRETCH).zip(cells.chunks_mut(STRETCH)) {
        let (words, mut bank) = (&sets.words[first..][..STRETCH], [0; STRETCH]);
        let (mut open, mut stops) = (!0 >> (STRETCH - cells.len()), 0);
        for (place, &kind) in kinds.iter().skip(first).take(STRETCH).enumerate() {
            open ^= u64::from(kind == HOLE || kind == STOP) << place;
            stops |= u64::from(kind == STOP) << place;
        }
        let jumps = u128::from(planes.jumps);
        see_stops = ones(stops).fold(see_stops >> STRETCH, |all, it| all | jumps << it);
        let (found, left) = planes.solve::<V>(
            open,
            values,
            #[inline(always)]
            |value| {
                let cell = ZERO + value as u32;
                if cell == ZERO || cell.is_multiple_of(u8::BITS) {
                    // Where there is one bank, a shift that is known lets vectors work on bytes.
                    let first = if values < 8 { 0 } else { cell & !7 };
                    for (byte, &word) in bank.iter_mut().zip(words) {
                        *byte = (K::widened(word) >> first) as u8;
                    }
                }
                let stops = if cell == stop { see_stops as u64 } else { 0 };
                V::Bytes::bits(&bank, 1 << (cell % u8::BITS)) | stops
            },
        );
        if K::GRUNDY && left != 0 {
            return None;
        }
        top = top.max(planes.holders().len() as u32);
        if size_of::<K::Cell>() == 1 {
            V::Bytes::copy(&found, cast_slice_mut(cells));
        } else {
            (cells.iter_mut().zip(found))
                .for_each(|(cell, it)| *cell = K::Cell::truncate(it.into()));
        }
        ones(stops).for_each(|it| cells[it] = K::Cell::truncate(stop));
    }
    Some(top)
}

/// Hands on the Grundy values of the first `len` cells, one by one.
#[inline(always)]
pub(super) fn hand_on<K: Kind>(
    jumps: u64,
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
        for ahead in ones(jumps).map(|jump| place + jump) {
            words[ahead] = K::union(words[ahead], K::narrowed(bit));
        }
    }
}
