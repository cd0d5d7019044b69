//! Lanes as one AVX-512 register.

use std::arch::x86_64::*;

use bytemuck::cast;

use super::{LANES, Lanes, Vectorised};

/// Only [`run`] hands this type out, so wherever one exists the processor has AVX-512.
#[derive(Clone, Copy)]
struct Avx512(__m512i);

#[target_feature(enable = "avx2,fma,bmi1,bmi2,lzcnt,popcnt")]
#[target_feature(enable = "avx512f,avx512cd,avx512vl,avx512bw,avx512dq")]
pub(super) fn run<W: Vectorised>(work: W) -> W::Output {
    work.run::<Avx512>()
}

macro_rules! avx512 {
    ($intrinsics:expr) => {
        // SAFETY: the type proves the features, and no intrinsic used here takes a pointer.
        unsafe { $intrinsics }
    };
}

impl Lanes for Avx512 {
    type Bytes = crate::simd::bytes::x86::Avx512Bytes;

    const CHAINS: usize = 3;

    #[inline(always)]
    fn splat(value: u32) -> Self {
        Self(avx512!(_mm512_set1_epi32(value as i32)))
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
    fn and(self, other: Self) -> Self {
        Self(avx512!(_mm512_and_epi32(self.0, other.0)))
    }

    #[inline(always)]
    fn or(self, other: Self) -> Self {
        Self(avx512!(_mm512_or_epi32(self.0, other.0)))
    }

    #[inline(always)]
    fn without(self, other: Self) -> Self {
        Self(avx512!(_mm512_andnot_epi32(other.0, self.0)))
    }

    #[inline(always)]
    fn add(self, other: Self) -> Self {
        Self(avx512!(_mm512_add_epi32(self.0, other.0)))
    }

    #[inline(always)]
    fn sub(self, other: Self) -> Self {
        Self(avx512!(_mm512_sub_epi32(self.0, other.0)))
    }

    #[inline(always)]
    fn max(self, other: Self) -> Self {
        Self(avx512!(_mm512_max_epu32(self.0, other.0)))
    }

    #[inline(always)]
    fn shl(self, bits: u32) -> Self {
        Self(avx512!(_mm512_sllv_epi32(self.0, Self::splat(bits).0)))
    }

    #[inline(always)]
    fn shr(self, bits: u32) -> Self {
        Self(avx512!(_mm512_srlv_epi32(self.0, Self::splat(bits).0)))
    }

    #[inline(always)]
    fn equals(self, other: Self) -> Self {
        let equal = avx512!(_mm512_cmpeq_epi32_mask(self.0, other.0));
        Self(avx512!(_mm512_movm_epi32(equal)))
    }

    #[inline(always)]
    fn or_without(self, other: Self, except: Self) -> Self {
        // The compiler would share the `without` among several of these, and lengthen their chain.
        const TABLE: i32 = 0xf0 | 0xcc & !0xaa;
        Self(avx512!(_mm512_ternarylogic_epi32::<TABLE>(
            self.0, other.0, except.0
        )))
    }

    #[inline(always)]
    fn is_full(self) -> bool {
        avx512!(_mm512_cmpneq_epi32_mask(self.0, Self::splat(!0).0)) == 0
    }

    #[inline(always)]
    fn exp2(self) -> Self {
        Self(avx512!(_mm512_sllv_epi32(Self::splat(1).0, self.0)))
    }

    #[inline(always)]
    fn float_bits(self) -> Self {
        Self(avx512!(_mm512_castps_si512(_mm512_cvtepi32_ps(self.0))))
    }

    #[inline(always)]
    fn first(self) -> u32 {
        avx512!(_mm512_cvtsi512_si32(self.0)) as u32
    }

    #[inline(always)]
    fn shift_in(self, last: u32) -> Self {
        let last = Self::splat(last);
        Self(avx512!(_mm512_alignr_epi32::<1>(last.0, self.0)))
    }

    #[inline(always)]
    fn transpose(square: &mut [Self; LANES]) {
        // Four perfect shuffles turn the eight bits of (vector, lane) half way round.
        let low = Self::load(&[0, 16, 1, 17, 2, 18, 3, 19, 4, 20, 5, 21, 6, 22, 7, 23]);
        let high = low.add(Self::splat(8));
        for _ in 0..4 {
            let before = *square;
            for i in 0..LANES / 2 {
                let (a, b) = (before[i].0, before[i + LANES / 2].0);
                square[2 * i] = Self(avx512!(_mm512_permutex2var_epi32(a, low.0, b)));
                square[2 * i + 1] = Self(avx512!(_mm512_permutex2var_epi32(a, high.0, b)));
            }
        }
    }
}
