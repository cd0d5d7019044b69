//! Lanes as four NEON registers, in order.

use std::arch::aarch64::*;

use bytemuck::cast;

use super::{LANES, Lanes, Vectorised};

#[derive(Clone, Copy)]
struct Neon([uint32x4_t; 4]);

#[inline(never)]
pub(super) fn run<W: Vectorised>(work: W) -> W::Output {
    work.run::<Neon>()
}

macro_rules! neon {
    ($intrinsics:expr) => {
        // SAFETY: the whole build assumes NEON, and no intrinsic used here takes a pointer.
        unsafe { $intrinsics }
    };
}

/// Applies an intrinsic to each quarter of its arguments.
macro_rules! quarters {
    ($intrinsic:ident($($vector:expr),+)) => {
        Neon(neon!([
            $intrinsic($($vector.0[0]),+),
            $intrinsic($($vector.0[1]),+),
            $intrinsic($($vector.0[2]),+),
            $intrinsic($($vector.0[3]),+),
        ]))
    };
}

/// Shifts left by the low byte of `bits`, or right if that is negative.
#[target_feature(enable = "neon")]
#[inline]
fn shifted(lanes: uint32x4_t, bits: uint32x4_t) -> uint32x4_t {
    vshlq_u32(lanes, vreinterpretq_s32_u32(bits))
}

#[target_feature(enable = "neon")]
#[inline]
fn as_floats(lanes: uint32x4_t) -> uint32x4_t {
    vreinterpretq_u32_f32(vcvtq_f32_s32(vreinterpretq_s32_u32(lanes)))
}

impl Neon {
    /// Transposes the 4 x 4 square in one register of four vectors, by two perfect shuffles.
    #[inline(always)]
    fn transposed(rows: &[Self], register: usize) -> [uint32x4_t; 4] {
        let mut square = [rows[0].0[register]; 4];
        for i in 1..4 {
            square[i] = rows[i].0[register];
        }
        for _ in 0..2 {
            let [a, b, c, d] = square;
            square = neon!([
                vzip1q_u32(a, c),
                vzip2q_u32(a, c),
                vzip1q_u32(b, d),
                vzip2q_u32(b, d),
            ]);
        }
        square
    }
}

impl Lanes for Neon {
    type Bytes = crate::simd::bytes::neon::NeonBytes;

    #[inline(always)]
    fn splat(value: u32) -> Self {
        Self([neon!(vdupq_n_u32(value)); 4])
    }

    #[inline(always)]
    fn load(lanes: &[u32; LANES]) -> Self {
        Self(cast(*lanes))
    }

    #[inline(always)]
    fn to_array(self) -> [u32; LANES] {
        cast(self.0)
    }

    #[inline(always)]
    fn increment(self, which: Self) -> Self {
        self.sub(which)
    }

    #[inline(always)]
    fn and(self, other: Self) -> Self {
        quarters!(vandq_u32(self, other))
    }

    #[inline(always)]
    fn or(self, other: Self) -> Self {
        quarters!(vorrq_u32(self, other))
    }

    #[inline(always)]
    fn without(self, other: Self) -> Self {
        quarters!(vbicq_u32(self, other))
    }

    #[inline(always)]
    fn add(self, other: Self) -> Self {
        quarters!(vaddq_u32(self, other))
    }

    #[inline(always)]
    fn sub(self, other: Self) -> Self {
        quarters!(vsubq_u32(self, other))
    }

    #[inline(always)]
    fn max(self, other: Self) -> Self {
        quarters!(vmaxq_u32(self, other))
    }

    #[inline(always)]
    fn shl(self, bits: u32) -> Self {
        let bits = Self::splat(bits);
        quarters!(shifted(self, bits))
    }

    #[inline(always)]
    fn shr(self, bits: u32) -> Self {
        let bits = Self::splat(bits.wrapping_neg());
        quarters!(shifted(self, bits))
    }

    #[inline(always)]
    fn equals(self, other: Self) -> Self {
        quarters!(vceqq_u32(self, other))
    }

    #[inline(always)]
    fn select(self, yes: Self, no: Self) -> Self {
        quarters!(vbslq_u32(self, yes, no))
    }

    #[inline(always)]
    fn is_full(self) -> bool {
        let [a, b, c, d] = self.0;
        neon!(vminvq_u32(vandq_u32(vandq_u32(a, b), vandq_u32(c, d)))) == !0
    }

    #[inline(always)]
    fn exp2(self) -> Self {
        let (one, most) = (Self::splat(1), Self::splat(32));
        let bits = quarters!(vminq_u32(self, most));
        quarters!(shifted(one, bits))
    }

    #[inline(always)]
    fn float_bits(self) -> Self {
        quarters!(as_floats(self))
    }

    #[inline(always)]
    fn first(self) -> u32 {
        neon!(vgetq_lane_u32::<0>(self.0[0]))
    }

    #[inline(always)]
    fn shift_in(self, last: u32) -> Self {
        let [a, b, c, d] = self.0;
        Self(neon!([
            vextq_u32::<1>(a, b),
            vextq_u32::<1>(b, c),
            vextq_u32::<1>(c, d),
            vextq_u32::<1>(d, vdupq_n_u32(last)),
        ]))
    }

    #[inline(always)]
    fn transpose(square: &mut [Self; LANES]) {
        let before = *square;
        for from in 0..4 {
            for to in 0..4 {
                let columns = Self::transposed(&before[4 * to..], from);
                for i in 0..4 {
                    square[4 * from + i].0[to] = columns[i];
                }
            }
        }
    }
}
