//! A register, and the loops over its lanes that the compiler turns into vector instructions.

use super::Feed;
use super::code::Op;
use super::lane::{Lane, gcd};
use super::mask::{LANES, Mask, WORDS};
use crate::formula::{Binary, Unary};

/// An integer for each lane, in words of 64 lanes.
///
/// A value that is the same in all lanes fills only the first word, which then stands for every
/// word. So whatever is constant along a row costs next to nothing, and needs no code of its own.
#[derive(Clone)]
#[repr(C, align(64))]
pub(super) struct Column<T> {
    words: [[T; 64]; WORDS],
    uniform: bool,
}

impl<T: Lane> Column<T> {
    pub(super) fn new() -> Self {
        Self {
            words: [[T::zero(); 64]; WORDS],
            uniform: true,
        }
    }

    #[inline(always)]
    fn word(&self, word: usize) -> &[T; 64] {
        &self.words[if self.uniform { 0 } else { word % WORDS }]
    }

    #[inline(always)]
    pub(super) fn get(&self, lane: usize) -> T {
        self.word(lane / 64)[lane % 64]
    }

    #[inline(always)]
    pub(super) fn splat(&mut self, value: T) {
        (self.words[0], self.uniform) = ([value; 64], true);
    }

    #[inline(always)]
    pub(super) fn load(&mut self, feed: Feed<'_>, len: usize) {
        match feed {
            Feed::Same(value) => self.splat(T::of(value)),
            Feed::Raised(base, factor, steps) => {
                let (base, factor) = (T::of(base), T::of(factor));
                self.convert(steps, len, |step| {
                    base.wrapping_add(&factor.wrapping_mul(&T::of(step)))
                })
            }
            Feed::U8(items) => self.convert(items, len, T::of),
            Feed::U16(items) => self.convert(items, len, T::of),
            Feed::U32(items) => self.convert(items, len, T::of),
            Feed::U64(items) => self.convert(items, len, T::of),
        }
    }

    #[inline(always)]
    fn convert<S: Copy>(&mut self, items: &[S], len: usize, convert: impl Fn(S) -> T) {
        self.uniform = false;
        for (lane, item) in self.words.as_flattened_mut().iter_mut().zip(&items[..len]) {
            *lane = convert(*item);
        }
    }

    #[inline(always)]
    pub(super) fn store(&self, lanes: &Mask, out: &mut [i64; LANES]) {
        for (word, out) in out.as_chunks_mut::<64>().0.iter_mut().enumerate() {
            if lanes.0[word] != 0 {
                for (out, lane) in out.iter_mut().zip(self.word(word)) {
                    *out = lane.low_bits();
                }
            }
        }
    }

    #[inline(always)]
    pub(super) fn map(&mut self, a: &Self, b: &Self, words: usize, op: impl Fn(T, T) -> T) {
        self.uniform = a.uniform && b.uniform;
        if self.uniform {
            return self.splat(op(a.get(0), b.get(0)));
        }
        for (word, out) in self.words.iter_mut().enumerate().take(words) {
            map_word(out, a.word(word), b.word(word), &op);
        }
    }

    #[inline(always)]
    pub(super) fn apply(&mut self, op: Op, x: &Self, y: &Self, words: usize) {
        use {Binary::*, Unary::*};
        let places = |b: T| b.low_bits() as u32;
        match op {
            Op::Binary(Add) => self.map(x, y, words, |a, b| a.wrapping_add(&b)),
            Op::Binary(Sub) => self.map(x, y, words, |a, b| a.wrapping_sub(&b)),
            Op::Binary(Mul) => self.map(x, y, words, |a, b| a.wrapping_mul(&b)),
            Op::Binary(Min) => self.map(x, y, words, T::min),
            Op::Binary(Max) => self.map(x, y, words, T::max),
            Op::Binary(Xor) => self.map(x, y, words, |a, b| a ^ b),
            Op::Binary(Or) => self.map(x, y, words, |a, b| a | b),
            Op::Binary(And) => self.map(x, y, words, |a, b| a & b),
            Op::Binary(Shl) => self.map(x, y, words, |a, b| a.wrapping_shl(places(b))),
            Op::Binary(Shr) => self.map(x, y, words, |a, b| a.wrapping_shr(places(b))),
            Op::Binary(FloorDiv) => self.map(x, y, words, |a, b| a.divide(b).0),
            Op::Binary(Mod) => self.map(x, y, words, |a, b| a.divide(b).1),
            Op::Binary(Gcd) => {
                self.uniform = x.uniform && y.uniform;
                for word in 0..if self.uniform { 1 } else { words } {
                    let [mut a, mut b] = [[0; 64]; 2];
                    for (sizes, column) in [(&mut a, x), (&mut b, y)] {
                        (sizes.iter_mut().zip(column.word(word)))
                            .for_each(|(size, it)| *size = (it.low_bits() as i32).unsigned_abs());
                    }
                    (self.words[word].iter_mut().zip(gcd(a, b)))
                        .for_each(|(lane, divisor)| *lane = T::of(divisor));
                }
            }
            Op::Unary(Abs) => self.map(x, y, words, |a, _| a.max(a.wrapping_neg())),
            Op::Unary(Popcount) => self.map(x, y, words, |a, _| T::of(a.count_ones())),
            Op::Unary(Bits) => self.map(x, y, words, |a, _| T::of(T::BITS - a.leading_zeros())),
            Op::Unary(Isqrt) => self.map(x, y, words, |a, _| a.floor_sqrt()),
            Op::Root(d) => {
                let (d, sqrt) = (T::of(d), (d as f64).sqrt());
                self.map(x, y, words, |a, _| a.times_root(d, sqrt));
            }
            _ => unreachable!("{op:?} is a call"),
        }
    }

    #[inline(always)]
    pub(super) fn select(&mut self, mask: &Mask, yes: &Self, no: &Self, words: usize) {
        if *mask == Mask::ALL || mask.is_empty() {
            let chosen = if mask.has(0) { yes } else { no };
            return self.map(chosen, chosen, words, |a, _| a);
        }
        self.uniform = false;
        for (word, out) in self.words.iter_mut().enumerate().take(words) {
            select_word(out, mask.0[word], yes.word(word), no.word(word));
        }
    }

    #[inline(always)]
    pub(super) fn compare(&self, other: &Self, words: usize, test: impl Fn(T, T) -> bool) -> Mask {
        if self.uniform && other.uniform {
            return if test(self.get(0), other.get(0)) {
                Mask::ALL
            } else {
                Mask::NONE
            };
        }
        let mut mask = Mask::NONE;
        for (word, bits) in mask.0.iter_mut().enumerate().take(words) {
            *bits = compare_word(self.word(word), other.word(word), &test);
        }
        mask
    }

    /// The entries of a table that begins at `first`, or 0 for an index outside it.
    #[inline(always)]
    pub(super) fn pick(&mut self, table: &[i32], index: &Self, first: T, words: usize) {
        let place = |index: T| index.wrapping_sub(&first).low_bits() as usize;
        let entry = |index: T| T::of(table.get(place(index)).copied().unwrap_or(0));
        if index.uniform {
            return self.splat(entry(index.get(0)));
        }
        let indices = index.words[..words].as_flattened();
        let (start, step) = (indices[0], indices[1].wrapping_sub(&indices[0]));
        let mut stray = T::zero();
        for (index, next) in indices.iter().zip(&indices[1..]) {
            stray = stray | next.wrapping_sub(index) ^ step;
        }
        let (start, len) = (place(start), indices.len());
        let stretch = |start: usize| {
            table
                .get(start..start.wrapping_add(len))
                .filter(|_| stray.is_zero())
        };
        self.uniform = false;
        let lanes = self.words[..words].as_flattened_mut().iter_mut();
        match step.to_i64() {
            Some(1) if let Some(entries) = stretch(start) => {
                lanes
                    .zip(entries)
                    .for_each(|(lane, entry)| *lane = T::of(*entry));
            }
            Some(-1) if let Some(entries) = stretch(start.wrapping_sub(len - 1)) => {
                lanes
                    .zip(entries.iter().rev())
                    .for_each(|(lane, entry)| *lane = T::of(*entry));
            }
            _ => lanes
                .zip(indices)
                .for_each(|(lane, index)| *lane = entry(*index)),
        }
    }

    /// The lanes that hold `step` more than the lane below.
    pub(super) fn steps_by(&self, step: T) -> Mask {
        if self.uniform {
            return if step.is_zero() {
                Mask::ALL
            } else {
                Mask::NONE
            };
        }
        let mut expected = Self::new();
        expected.uniform = false;
        let after = expected.words.as_flattened_mut()[1..].iter_mut();
        for (lane, below) in after.zip(self.words.as_flattened()) {
            *lane = below.wrapping_add(&step);
        }
        self.compare(&expected, WORDS, |a, b| a == b)
    }

    /// Applies `op` to these lanes one by one, and returns those where it had no result.
    pub(super) fn each(
        &mut self,
        a: &Self,
        b: &Self,
        lanes: Mask,
        mut op: impl FnMut(T, T) -> Option<T>,
    ) -> Mask {
        if a.uniform && b.uniform {
            let result = op(a.get(0), b.get(0));
            self.splat(result.unwrap_or(T::zero()));
            return if result.is_some() { Mask::NONE } else { lanes };
        }
        self.uniform = false;
        let mut failed = Mask::NONE;
        for lane in lanes.lanes() {
            match op(a.get(lane), b.get(lane)) {
                Some(result) => self.words[lane / 64][lane % 64] = result,
                None => failed.insert(lane),
            }
        }
        failed
    }
}

#[inline(always)]
fn map_word<T: Lane>(out: &mut [T; 64], a: &[T; 64], b: &[T; 64], op: impl Fn(T, T) -> T) {
    for lane in 0..64 {
        out[lane] = op(a[lane], b[lane]);
    }
}

#[inline(always)]
fn select_word<T: Lane>(out: &mut [T; 64], bits: u64, yes: &[T; 64], no: &[T; 64]) {
    for half in [0, 32] {
        let bits = (bits >> half) as u32;
        for lane in 0..32 {
            let chosen = T::of(-i32::from(bits & 1 << lane != 0));
            out[half + lane] = yes[half + lane] & chosen | no[half + lane] & !chosen;
        }
    }
}

#[inline(always)]
fn compare_word<T: Lane>(a: &[T; 64], b: &[T; 64], test: impl Fn(T, T) -> bool) -> u64 {
    let (mut low, mut high) = (0, 0);
    for lane in 0..32 {
        low |= u32::from(test(a[lane], b[lane])) << lane;
        high |= u32::from(test(a[32 + lane], b[32 + lane])) << lane;
    }
    u64::from(high) << 32 | u64::from(low)
}
