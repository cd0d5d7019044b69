//! Many points of a scan at once, with a column of numbers for each slot in which they differ.

use super::form::{Form, Slots};
use crate::compile::batch::{LANES, Mask};
use crate::simd::Level;

/// Columns that lay whole pages apart would compete for one line of the cache.
const PITCH: usize = LANES + 8;

/// Up to [`LANES`] points. Any other slot is the same for all, and has its value in the scanner.
#[derive(Default)]
pub(super) struct Points {
    pub len: usize,
    slots: Vec<usize>,
    columns: Vec<[i64; PITCH]>,
}

impl Points {
    /// Makes them `len` points that differ in no slot.
    pub fn reset(&mut self, len: usize) {
        self.slots.clear();
        self.len = len;
    }

    /// The column of a new slot, to be filled in.
    #[inline(always)]
    pub fn push(&mut self, slot: usize) -> &mut [i64] {
        self.slots.push(slot);
        if self.columns.len() < self.slots.len() {
            self.columns.push([0; PITCH]);
        }
        self.last(0)
    }

    pub fn pop(&mut self) {
        self.slots.pop();
    }

    pub fn first(&self) -> &[i64] {
        &self.columns[0][..self.len]
    }

    /// The column that was pushed `back` before the latest.
    #[inline(always)]
    pub fn last(&mut self, back: usize) -> &mut [i64] {
        &mut self.columns[self.slots.len() - 1 - back][..self.len]
    }

    /// The slot of that column.
    pub fn slot(&self, back: usize) -> usize {
        self.slots[self.slots.len() - 1 - back]
    }

    /// Makes them those of `other` that `picks` names, or all of them.
    pub fn copy(&mut self, other: &Self, picks: Option<&[u32]>) {
        self.reset(picks.map_or(other.len, <[u32]>::len));
        for (&slot, from) in other.slots.iter().zip(&other.columns) {
            let to = self.push(slot);
            match picks {
                Some(picks) => (to.iter_mut().zip(picks))
                    .for_each(|(to, &pick)| *to = from[pick as usize % LANES]),
                None => to.copy_from_slice(&from[..other.len]),
            }
        }
    }

    /// Gives `slots` the values of one `point`.
    pub fn load(&self, point: usize, slots: &mut Slots) {
        for (&slot, column) in self.slots.iter().zip(&self.columns) {
            if let Some(value) = slots.get_mut(slot) {
                *value = column[point];
            }
        }
    }

    /// Whether `form` reads a slot in which they differ.
    pub fn differ_in(&self, form: &Form) -> bool {
        self.slots.iter().any(|&slot| form.factor(slot) != 0)
    }

    /// The value of `form` if it is the same at all points. Otherwise `each` gets its values.
    pub fn evaluate(
        &self,
        form: &Form,
        slots: &Slots,
        level: Level,
        each: &mut Vec<i64>,
    ) -> Option<i64> {
        let terms = || {
            let terms = self.slots.iter().zip(&self.columns);
            terms.filter_map(|(&slot, column)| match form.factor(slot) {
                0 => None,
                factor => Some((slot, factor, column)),
            })
        };
        let base = terms().fold(form.at(slots), |sum, (slot, factor, _)| {
            sum.wrapping_sub(factor.wrapping_mul(slots[slot]))
        });
        if terms().next().is_none() {
            return Some(base);
        }
        level.run(
            #[inline(always)]
            || {
                each.resize(self.len, 0);
                for (place, (_, factor, column)) in terms().enumerate() {
                    let sum = |sum: i64| if place == 0 { base } else { sum };
                    let pairs = each.iter_mut().zip(column);
                    match factor {
                        1 => pairs.for_each(|(it, x)| *it = sum(*it).wrapping_add(*x)),
                        -1 => pairs.for_each(|(it, x)| *it = sum(*it).wrapping_sub(*x)),
                        // Without AVX-512, vectors multiply only halves.
                        _ if let Ok(factor) = u32::try_from(factor.wrapping_neg()) => pairs
                            .for_each(|(it, x)| {
                                *it = sum(*it).wrapping_sub(x.wrapping_mul(factor.into()))
                            }),
                        _ => pairs.for_each(|(it, x)| {
                            *it = sum(*it).wrapping_add(x.wrapping_mul(factor))
                        }),
                    }
                }
            },
        );
        None
    }
}

/// How many of up to [`LANES`] `numbers` are at least 0. Unless that is all, `picks` gets their places.
#[inline(always)]
pub(super) fn pick_natural(numbers: &[i64], picks: &mut Vec<u32>) -> usize {
    let (any, all) = (numbers.iter()).fold((0, -1), |(any, all), it| (any | it, all & it));
    if any >= 0 {
        return numbers.len();
    }
    picks.clear();
    if all >= 0 {
        // Were each to say where the next is stored, the loads would wait for the stores.
        let mut natural = Mask::NONE;
        for (bits, numbers) in natural.0.iter_mut().zip(numbers.chunks(64)) {
            let signs = (0..)
                .zip(numbers)
                .map(|(place, it): (u64, _)| (!it as u64 >> 63) << place);
            *bits = signs.fold(0, |all, it| all | it);
        }
        natural.list(picks);
    }
    picks.len()
}

/// Whether each number is one more than the one before.
#[inline(always)]
pub(super) fn count_up(numbers: &[i64]) -> bool {
    let steps = numbers.iter().zip(&numbers[1..]);
    numbers[numbers.len() - 1].wrapping_sub(numbers[0]) == numbers.len() as i64 - 1
        && steps.fold(0, |stray, (a, b)| stray | (b - a - 1)) == 0
}
