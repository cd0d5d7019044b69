//! Sixteen lanes of 32 bits, the same at every level, so that a kernel is written once.

#[cfg(all(target_arch = "x86_64", not(portable)))]
mod avx2;
#[cfg(all(target_arch = "x86_64", not(portable)))]
mod avx512;
#[cfg(all(target_arch = "aarch64", target_feature = "neon", not(portable)))]
mod neon;
mod portable;

use bytemuck::{Pod, Zeroable};

use super::Level;
use super::bytes::Bytes;

/// The lanes of a vector.
pub(crate) const LANES: usize = 16;

/// A vector at rest: one cache line.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Pod, Zeroable)]
#[repr(C, align(64))]
pub(crate) struct Aligned(pub [u32; LANES]);

/// A vector in registers. A *mask* is a vector whose lanes are each all ones or all zeros.
pub(crate) trait Lanes: Copy {
    /// The widest vector of bytes at the same level.
    type Bytes: Bytes;

    /// How many registers the lanes are dealt to, in turn.
    const DEALT: usize = 1;

    /// How many chains of work, on a few vectors each, the registers can hold side by side.
    const CHAINS: usize = 1;

    fn splat(value: u32) -> Self;
    fn load(lanes: &[u32; LANES]) -> Self;
    fn to_array(self) -> [u32; LANES];

    fn and(self, other: Self) -> Self;
    fn or(self, other: Self) -> Self;
    /// The bits of `self` that `other` lacks.
    fn without(self, other: Self) -> Self;
    /// Wraps around.
    fn add(self, other: Self) -> Self;
    /// Wraps around.
    fn sub(self, other: Self) -> Self;
    fn max(self, other: Self) -> Self;
    /// `bits` is below 32.
    fn shl(self, bits: u32) -> Self;
    /// `bits` is below 32.
    fn shr(self, bits: u32) -> Self;

    /// The mask of the lanes that are equal.
    fn equals(self, other: Self) -> Self;
    /// Whether every bit is set.
    fn is_full(self) -> bool;
    /// Two to the power of each lane, or 0 from 32 on.
    fn exp2(self) -> Self;
    /// The bits of each lane, taken as signed, once converted to a float.
    fn float_bits(self) -> Self;

    /// Lane 0.
    fn first(self) -> u32;
    /// Moves every lane down by one, and puts `last` in the top one.
    fn shift_in(self, last: u32) -> Self;
    /// Swaps place `j` of vector `i` with place `i` of vector `j`, in raw order.
    fn transpose(square: &mut [Self; LANES]);

    /// `yes` where the mask `self` is set, and `no` elsewhere.
    #[inline(always)]
    fn select(self, yes: Self, no: Self) -> Self {
        yes.and(self).or(no.without(self))
    }

    /// Adds one where the mask `which` is set. Elsewhere the result has no bit that `self` lacks.
    #[inline(always)]
    fn increment(self, which: Self) -> Self {
        which.and(self.add(Self::splat(1)))
    }

    /// Adds the bits of `other` that `except` lacks.
    #[inline(always)]
    fn or_without(self, other: Self, except: Self) -> Self {
        self.or(other.without(except))
    }

    /// [`Self::or`], for an `other` that is ready last, so that the compiler must not take it first.
    #[inline(always)]
    fn or_last(self, other: Self) -> Self {
        self.or(other)
    }

    /// The same vector, but the compiler moves no work on it and no access to memory past this point.
    /// Where registers are few, it would run out of them by starting later work early.
    #[inline(always)]
    fn settled(self) -> Self {
        self
    }

    /// The place of each lane's only set bit.
    #[inline(always)]
    fn log2(self) -> Self {
        self.float_bits().shl(1).shr(24).sub(Self::splat(127))
    }

    #[inline(always)]
    fn stored(self) -> Aligned {
        Aligned(self.to_array())
    }

    /// The lanes in *raw order*, as they lie in the registers, which is quicker to store.
    #[inline(always)]
    fn to_raw(self) -> [u32; LANES] {
        self.to_array()
    }

    /// Where `to_raw` puts a lane.
    #[inline(always)]
    fn raw_place(lane: usize) -> usize {
        lane % Self::DEALT * (LANES / Self::DEALT) + lane / Self::DEALT
    }

    /// Undoes `to_raw`, and `to_raw` undoes it, so work that treats all lanes alike may use the pair.
    #[inline(always)]
    fn from_raw(raw: &[u32; LANES]) -> Self {
        Self::load(raw)
    }
}

/// Work written for any kind of vector.
pub(crate) trait Vectorised {
    type Output;

    /// Mark it `#[inline(always)]`, with all it calls on vectors, and keep vectors out of closures.
    fn run<V: Lanes>(self) -> Self::Output;
}

impl Level {
    /// Does `work` with this level's instructions and vectors. There is no other way to name their types.
    #[inline]
    pub(crate) fn vectorise<W: Vectorised>(self, work: W) -> W::Output {
        match self.min(Self::detect()) {
            // SAFETY: `detect` found every feature that the function enables.
            #[cfg(all(target_arch = "x86_64", not(portable)))]
            Self::Avx512 => unsafe { avx512::run(work) },
            // SAFETY: as above.
            #[cfg(all(target_arch = "x86_64", not(portable)))]
            Self::Avx2 => unsafe { avx2::run(work) },
            #[cfg(all(target_arch = "aarch64", target_feature = "neon", not(portable)))]
            Self::Neon => neon::run(work),
            _ => portable::run(work),
        }
    }

    /// The place of each lane in this level's raw order.
    pub(crate) fn raw_places(self) -> [usize; LANES] {
        struct RawOrder;

        impl Vectorised for RawOrder {
            type Output = [usize; LANES];

            fn run<V: Lanes>(self) -> Self::Output {
                std::array::from_fn(V::raw_place)
            }
        }

        self.vectorise(RawOrder)
    }
}

#[cfg(test)]
mod tests {
    use std::array::from_fn;

    use super::*;

    struct Laws(fastrand::Rng);

    impl Vectorised for Laws {
        type Output = ();

        fn run<V: Lanes>(mut self) {
            let square: [[u32; LANES]; LANES] =
                from_fn(|_| from_fn(|_| self.0.u32(..).checked_shr(self.0.u32(..40)).unwrap_or(0)));
            let [a, b, ..] = square;
            let (x, y) = (V::load(&a), V::load(&b));
            let is = |found: V, lane: fn(u32, u32) -> u32| {
                assert_eq!(found.to_array(), from_fn(|j| lane(a[j], b[j])));
            };
            is(x.and(y), |a, b| a & b);
            is(x.or(y), |a, b| a | b);
            is(x.or_last(y), |a, b| a | b);
            is(x.settled(), |a, _| a);
            is(x.without(y), |a, b| a & !b);
            is(x.add(y), u32::wrapping_add);
            is(x.sub(y), u32::wrapping_sub);
            is(x.max(y), u32::max);
            is(x.shl(7), |a, _| a << 7);
            is(x.shr(7), |a, _| a >> 7);
            is(x.or_without(y, x.shl(1)), |a, b| a | b & !(a << 1));
            let zeros = x.equals(V::splat(0));
            is(zeros.select(y, x), |a, b| if a == 0 { b } else { a });
            let mex = y.increment(zeros).without(y);
            is(mex, |a, b| if a == 0 { b.wrapping_add(1) & !b } else { 0 });
            is(x.exp2(), |a, _| 1u32.checked_shl(a).unwrap_or(0));
            is(x.and(V::splat(31)).exp2().log2(), |a, _| a & 31);

            assert_eq!(V::from_raw(&x.to_raw()).to_array(), a);
            assert_eq!(from_fn(|lane| x.to_raw()[V::raw_place(lane)]), a);
            assert_eq!(x.first(), a[0]);
            let shifted = from_fn(|j| *a.get(j + 1).unwrap_or(&b[0]));
            assert_eq!(x.shift_in(b[0]).to_array(), shifted);

            let mut nearly = [!0; LANES];
            assert!(V::load(&nearly).is_full());
            nearly[self.0.usize(..LANES)] ^= 1 << self.0.u32(..32);
            assert!(!V::load(&nearly).is_full());

            let mut vectors = square.map(|row| V::from_raw(&row));
            V::transpose(&mut vectors);
            let expected = from_fn(|i| from_fn(|j| square[j][i]));
            assert_eq!(vectors.map(V::to_raw), expected);
            byte_laws::<V::Bytes>(&mut self.0);
        }
    }

    fn byte_laws<B: Bytes>(rng: &mut fastrand::Rng) {
        let [a, b]: [[u8; 64]; 2] = from_fn(|_| from_fn(|_| rng.u8(..)));
        let (x, y, table) = (B::load(&a), B::load(&b), rng.u128(..));
        let is = |found: B, lane: &dyn Fn(u8, u8) -> u8| {
            for bit in 0..8 {
                let bits = (0..B::LANES).map(|j| u64::from(lane(a[j], b[j]) >> bit & 1) << j);
                assert_eq!(found.meets(B::splat(1 << bit)), bits.sum::<u64>());
            }
        };
        is(x.or(y), &|a, b| a | b);
        is(x.xor(y), &|a, b| a ^ b);
        is(x.saturating_add(y), &u8::saturating_add);
        let entry = |a: u8, _| table.to_le_bytes()[usize::from(a % 16)] * u8::from(a < 128);
        is(B::repeat(table).look_up(x), &entry);
        for (size, half) in [(1, 0), (1, 1), (2, 0), (2, 1), (4, 0), (4, 1)] {
            let mut bytes = [0; 64];
            x.zip(y, size)[half].store(&mut bytes);
            let from = |it: usize| it / 16 * 16 + 8 * half + it % 16 / size / 2 * size + it % size;
            let expected: [u8; 64] = from_fn(|it| [a, b][it / size % 2][from(it)]);
            assert_eq!(bytes[..B::LANES], expected[..B::LANES]);
        }
        let small = a.map(|it| it >> (it % 8));
        let entry = |it: u8| *table.to_le_bytes().get(usize::from(it)).unwrap_or(&0);
        let bits = rng.u64(..);
        assert_eq!(B::spread(bits), from_fn(|it| (bits >> it & 1) as u8 * 255));
        assert_eq!(B::translate(small, table), small.map(entry));
    }

    #[test]
    fn every_level_does_what_scalars_do() {
        for level in Level::available() {
            for seed in 0..200 {
                level.vectorise(Laws(fastrand::Rng::with_seed(seed)));
            }
        }
    }
}
