//! Lanes as two AVX2 registers.
//!
//! The first holds the even lanes and the second the odd. So a shift by one lane moves only one of them.

use std::arch::asm;
use std::arch::x86_64::*;

use bytemuck::cast;

use super::{LANES, Lanes, Vectorised};

/// Only [`run`] hands this type out, so wherever one exists the processor has AVX2.
#[derive(Clone, Copy)]
struct Avx2([__m256i; 2]);

#[target_feature(enable = "avx2,fma,bmi1,bmi2,lzcnt,popcnt")]
pub(super) fn run<W: Vectorised>(work: W) -> W::Output {
    work.run::<Avx2>()
}

macro_rules! avx2 {
    ($intrinsics:expr) => {
        // SAFETY: the type proves the features, and no intrinsic used here takes a pointer.
        unsafe { $intrinsics }
    };
}

/// Applies an intrinsic to the low halves of its arguments, and to the high halves.
macro_rules! halves {
    ($intrinsic:ident($($vector:expr),+)) => {
        Avx2([avx2!($intrinsic($($vector.0[0]),+)), avx2!($intrinsic($($vector.0[1]),+))])
    };
}

/// The same vector, of which the compiler knows nothing.
#[target_feature(enable = "avx2")]
#[inline]
fn opaque(mut vector: __m256i) -> __m256i {
    // SAFETY: it is only a comment.
    unsafe {
        asm!("/* {0} */", inout(ymm_reg) vector, options(pure, nomem, nostack, preserves_flags))
    };
    vector
}

/// The same, and for all that the compiler knows it has used any memory.
#[target_feature(enable = "avx2")]
#[inline]
fn settled(mut vector: __m256i) -> __m256i {
    // SAFETY: it is only a comment.
    unsafe { asm!("/* {0} */", inout(ymm_reg) vector, options(nostack, preserves_flags)) };
    vector
}

impl Avx2 {
    /// Transposes the 4 x 4 squares in one register of four vectors, by two perfect shuffles.
    #[inline(always)]
    fn transposed(rows: &[Self], register: usize) -> [__m256i; 4] {
        let mut square = [rows[0].0[register]; 4];
        for i in 1..4 {
            square[i] = rows[i].0[register];
        }
        for _ in 0..2 {
            let [a, b, c, d] = square;
            square = avx2!([
                _mm256_unpacklo_epi32(a, c),
                _mm256_unpackhi_epi32(a, c),
                _mm256_unpacklo_epi32(b, d),
                _mm256_unpackhi_epi32(b, d),
            ]);
        }
        square
    }

    /// The low halves of two registers, and their high halves.
    #[inline(always)]
    fn halves_of(first: __m256i, second: __m256i) -> [__m256i; 2] {
        avx2!([
            _mm256_permute2x128_si256::<0x20>(first, second),
            _mm256_permute2x128_si256::<0x31>(first, second),
        ])
    }
}

impl Lanes for Avx2 {
    type Bytes = crate::simd::bytes::x86::Avx2Bytes;

    const CHAINS: usize = 2;
    const DEALT: usize = 2;

    #[inline(always)]
    fn splat(value: u32) -> Self {
        Self([avx2!(_mm256_set1_epi32(value as i32)); 2])
    }

    #[inline(always)]
    fn load(lanes: &[u32; LANES]) -> Self {
        let [a, b, c, d]: [__m128; 4] = cast(*lanes);
        let [low, high] = avx2!([_mm256_set_m128(c, a), _mm256_set_m128(d, b)]);
        Self(cast(avx2!([
            _mm256_shuffle_ps::<0x88>(low, high),
            _mm256_shuffle_ps::<0xdd>(low, high),
        ])))
    }

    #[inline(always)]
    fn to_array(self) -> [u32; LANES] {
        let [even, odd] = self.0;
        let low = avx2!(_mm256_unpacklo_epi32(even, odd));
        cast(Self::halves_of(
            low,
            avx2!(_mm256_unpackhi_epi32(even, odd)),
        ))
    }

    #[inline(always)]
    fn to_raw(self) -> [u32; LANES] {
        cast(self.0)
    }

    #[inline(always)]
    fn from_raw(raw: &[u32; LANES]) -> Self {
        Self(cast(*raw))
    }

    #[inline(always)]
    fn increment(self, which: Self) -> Self {
        self.sub(which)
    }

    #[inline(always)]
    fn and(self, other: Self) -> Self {
        halves!(_mm256_and_si256(self, other))
    }

    #[inline(always)]
    fn or(self, other: Self) -> Self {
        halves!(_mm256_or_si256(self, other))
    }

    #[inline(always)]
    fn or_last(self, other: Self) -> Self {
        halves!(opaque(self)).or(other)
    }

    #[inline(always)]
    fn settled(self) -> Self {
        halves!(settled(self))
    }

    #[inline(always)]
    fn without(self, other: Self) -> Self {
        halves!(_mm256_andnot_si256(other, self))
    }

    #[inline(always)]
    fn add(self, other: Self) -> Self {
        halves!(_mm256_add_epi32(self, other))
    }

    #[inline(always)]
    fn sub(self, other: Self) -> Self {
        halves!(_mm256_sub_epi32(self, other))
    }

    #[inline(always)]
    fn max(self, other: Self) -> Self {
        halves!(_mm256_max_epu32(self, other))
    }

    #[inline(always)]
    fn shl(self, bits: u32) -> Self {
        halves!(_mm256_sllv_epi32(self, Self::splat(bits)))
    }

    #[inline(always)]
    fn shr(self, bits: u32) -> Self {
        halves!(_mm256_srlv_epi32(self, Self::splat(bits)))
    }

    #[inline(always)]
    fn equals(self, other: Self) -> Self {
        // A mask that the compiler can see turns a `select` into masked stores, which are slow on AMD.
        let mask = halves!(_mm256_cmpeq_epi32(self, other));
        halves!(opaque(mask))
    }

    #[inline(always)]
    fn select(self, yes: Self, no: Self) -> Self {
        halves!(_mm256_blendv_epi8(no, yes, self))
    }

    #[inline(always)]
    fn is_full(self) -> bool {
        let both = avx2!(_mm256_and_si256(self.0[0], self.0[1]));
        avx2!(_mm256_testc_si256(both, _mm256_set1_epi32(-1))) != 0
    }

    #[inline(always)]
    fn exp2(self) -> Self {
        halves!(_mm256_sllv_epi32(Self::splat(1), self))
    }

    #[inline(always)]
    fn float_bits(self) -> Self {
        let [low, high] = self.0;
        Self(cast(avx2!([
            _mm256_cvtepi32_ps(low),
            _mm256_cvtepi32_ps(high)
        ])))
    }

    #[inline(always)]
    fn first(self) -> u32 {
        avx2!(_mm256_cvtsi256_si32(self.0[0])) as u32
    }

    #[inline(always)]
    fn shift_in(self, last: u32) -> Self {
        // A compiler that sees the lanes permutes whole registers, which is slower still.
        let [even, odd] = self.0;
        let last = avx2!(opaque(_mm256_set1_epi32(last as i32)));
        let next = avx2!(opaque(_mm256_permute2x128_si256::<0x21>(even, last)));
        Self([odd, avx2!(_mm256_alignr_epi8::<4>(next, even))])
    }

    #[inline(always)]
    fn transpose(square: &mut [Self; LANES]) {
        let before = *square;
        for from in 0..2 {
            for to in 0..2 {
                let low = Self::transposed(&before[8 * to..], from);
                let high = Self::transposed(&before[8 * to + 4..], from);
                for i in 0..4 {
                    let row = 8 * from + i;
                    [square[row].0[to], square[row + 4].0[to]] = Self::halves_of(low[i], high[i]);
                }
            }
        }
    }
}
