//! The machine integers that programs run on, and what they do to one lane.
//!
//! Everything wraps and nothing panics, because lanes that do not matter hold garbage. Division and
//! roots start from a floating-point estimate, which vectorises, and correct it in integers.

use num_traits::{AsPrimitive, PrimInt, WrappingAdd, WrappingMul, WrappingShl, WrappingShr};
use num_traits::{WrappingNeg, WrappingSub};

pub(super) trait Lane:
    PrimInt
    + AsPrimitive<i64>
    + AsPrimitive<f64>
    + WrappingAdd
    + WrappingSub
    + WrappingMul
    + WrappingNeg
    + WrappingShl
    + WrappingShr
    + Send
{
    const BITS: u32;

    /// The low bits of `value`.
    fn wrap(value: i128) -> Self;

    #[inline(always)]
    fn of(value: impl Into<i128>) -> Self {
        Self::wrap(value.into())
    }

    #[inline(always)]
    fn low_bits(self) -> i64 {
        self.as_()
    }

    /// The nearest integer to a number below 2^51: adding 1.5 * 2^52 leaves it in the low bits.
    #[inline(always)]
    fn nearest(estimate: f64) -> Self {
        const SHIFTER: f64 = (3_u64 << 51) as f64;
        let bits = (estimate + SHIFTER).to_bits();
        Self::of(bits.wrapping_sub(SHIFTER.to_bits()) as i64)
    }

    #[inline(always)]
    fn real(self) -> f64 {
        self.as_()
    }

    /// The quotient rounded down, and the remainder.
    #[inline(always)]
    fn divide(self, by: Self) -> (Self, Self) {
        // The quotient, or one more.
        let quotient = match () {
            () if Self::BITS == 32 => Self::nearest(self.real() / by.real()),
            () => self.checked_div(&by).unwrap_or(self),
        };
        let rest = self.wrapping_sub(&quotient.wrapping_mul(&by));
        if !rest.is_zero() & ((rest ^ by) < Self::zero()) {
            return (quotient.wrapping_sub(&Self::one()), rest.wrapping_add(&by));
        }
        (quotient, rest)
    }

    #[inline(always)]
    fn floor_sqrt(self) -> Self {
        let root = Self::nearest(self.real().sqrt());
        let excess = root.wrapping_mul(&root).wrapping_sub(&self);
        root.wrapping_sub(&Self::of(excess > Self::zero()))
    }

    /// `floor(self * sqrt(d))`, given `sqrt(d)` in floating point.
    #[inline(always)]
    fn times_root(self, d: Self, sqrt: f64) -> Self {
        let root = Self::nearest(self.real() * sqrt);
        // Both squares may wrap, but their difference is small and so comes out right.
        let square = self.wrapping_mul(&self).wrapping_mul(&d);
        let excess = root.wrapping_mul(&root).wrapping_sub(&square);
        let too_high = !excess.is_zero() & ((excess ^ self) >= Self::zero());
        root.wrapping_sub(&Self::of(too_high))
    }
}

/// Divides each of `numbers` by a positive number, rounding down.
#[inline(always)]
pub(crate) fn divide_each(numbers: &mut [i64], by: i64) {
    let size = |all, it: &i64| all | it ^ it >> 63;
    if by.count_ones() == 1 {
        (numbers.iter_mut()).for_each(|it| *it >>= by.trailing_zeros());
    } else if numbers.iter().fold(by, size) < 1 << 30 {
        (numbers.iter_mut()).for_each(|it| *it = (*it as i32).divide(by as i32).0.into());
    } else {
        numbers.iter_mut().for_each(|it| *it = it.div_euclid(by));
    }
}

/// The greatest common divisor in each lane, by the binary method.
#[inline(always)]
pub(super) fn gcd(mut a: [u32; 64], mut b: [u32; 64]) -> [u32; 64] {
    let odd = |x: u32| x.wrapping_shr(x.trailing_zeros());
    let mut twos = [0; 64];
    for lane in 0..64 {
        let (x, y) = (a[lane], b[lane]);
        twos[lane] = (x | y).trailing_zeros();
        (a[lane], b[lane]) = (odd(x.min(y)), odd(x.max(y)));
    }
    while a.iter().fold(0, |any, it| any | it) != 0 {
        for lane in 0..64 {
            let (x, y) = (a[lane], b[lane]);
            // With 1 the answer is known, though the other may have many bits left.
            a[lane] = if x.min(y) <= 1 { 0 } else { odd(x.abs_diff(y)) };
            b[lane] = if x == 0 { y } else { x.min(y) };
        }
    }
    (b.iter_mut().zip(twos)).for_each(|(odd, twos)| *odd = odd.wrapping_shl(twos));
    b
}

macro_rules! lanes {
    ($($int:ty),*) => {$(
        impl Lane for $int {
            const BITS: u32 = <$int>::BITS;

            #[inline(always)]
            fn wrap(value: i128) -> Self {
                value.as_()
            }
        }
    )*};
}

lanes!(i32, i64, i128);
