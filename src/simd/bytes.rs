//! Vectors of bytes, for the table look-ups that compilers do not vectorise by themselves.

/// Tables that give each number below 16 a bit of its own, in one of two bytes.
pub(crate) const PAIR_OF_BANKS: [u128; 2] = [0x8040_2010_0804_0201, 0x8040_2010_0804_0201 << 64];

/// A vector of bytes. Only `Level::vectorise` hands one out, and it checks the processor first.
pub(crate) trait Bytes: Copy {
    /// How many bytes it holds: 16, 32 or 64.
    const LANES: usize;

    /// The first `LANES` of `bytes`.
    fn load(bytes: &[u8]) -> Self;

    /// Fills the first `LANES` of `bytes`.
    fn store(self, bytes: &mut [u8]);

    /// The sixteen bytes of `table`, lowest first, over and over.
    fn repeat(table: u128) -> Self;

    fn or(self, other: Self) -> Self;

    fn xor(self, other: Self) -> Self;

    fn saturating_add(self, other: Self) -> Self;

    /// For a table made by `repeat`: its byte number `index % 16`, or 0 where `index >= 128`.
    fn look_up(self, index: Self) -> Self;

    /// Within each sixteen bytes, the items of both in turn: those of the low halves, and those of the high.
    /// An item has one byte, two or four.
    fn zip(self, other: Self, bytes: usize) -> [Self; 2];

    /// One bit a lane, lowest first: whether the two bytes have a bit in common.
    fn meets(self, other: Self) -> u64;

    /// Does what `zip` does for 2, 4 or 8 `vectors`, by perfect shuffles.
    #[inline(always)]
    fn interleave(vectors: &mut [Self], bytes: usize) {
        let (half, mut before) = (vectors.len() / 2, [Self::splat(0); 8]);
        for _ in 0..vectors.len().ilog2() {
            before[..vectors.len()].copy_from_slice(vectors);
            for i in 0..half {
                [vectors[2 * i], vectors[2 * i + 1]] = before[i].zip(before[i + half], bytes);
            }
        }
    }

    /// [`Self::meets`] for 64 `bytes`, and one that is the same for all.
    #[inline(always)]
    fn bits(bytes: &[u8; 64], wanted: u8) -> u64 {
        let mut bits = 0;
        for first in (0..bytes.len()).step_by(Self::LANES) {
            bits |= Self::load(&bytes[first..]).meets(Self::splat(wanted)) << first;
        }
        bits
    }

    /// The byte of `table` for each of 64 `bytes`, or 0 from 16 on.
    #[inline(always)]
    fn translate(mut bytes: [u8; 64], table: u128) -> [u8; 64] {
        for first in (0..bytes.len()).step_by(Self::LANES) {
            let index = Self::load(&bytes[first..]).saturating_add(Self::splat(128 - 16));
            (Self::repeat(table).look_up(index)).store(&mut bytes[first..]);
        }
        bytes
    }

    /// All ones or all zeros for each of `bits`.
    #[inline(always)]
    fn spread(bits: u64) -> [u8; 64] {
        const EIGHTHS: [u8; 64] = {
            let (mut all, mut place) = ([0; 64], 0);
            while place < 64 {
                (all[place], place) = (place as u8 / 8, place + 1);
            }
            all
        };
        let mut bytes = [0; 64];
        for first in (0..bytes.len()).step_by(Self::LANES) {
            let own = Self::repeat(bits.into()).look_up(Self::load(&EIGHTHS[first..]));
            own.store(&mut bytes[first..]);
        }
        for (place, byte) in bytes.iter_mut().enumerate() {
            *byte = if *byte & 1 << (place % 8) == 0 { 0 } else { !0 };
        }
        bytes
    }

    /// Fills `target`, which is no longer, from the first of `bytes`.
    #[inline(always)]
    fn copy(bytes: &[u8; 64], target: &mut [u8]) {
        match target.first_chunk_mut() {
            Some(whole) => *whole = *bytes,
            None => target.copy_from_slice(&bytes[..target.len()]),
        }
    }

    #[inline(always)]
    fn splat(byte: u8) -> Self {
        Self::repeat(u128::from_le_bytes([byte; 16]))
    }
}

#[derive(Clone, Copy)]
pub(super) struct PortableBytes([u8; 16]);

impl Bytes for PortableBytes {
    const LANES: usize = 16;

    #[inline(always)]
    fn load(bytes: &[u8]) -> Self {
        let bytes = &bytes[..Self::LANES];
        Self(std::array::from_fn(|lane| bytes[lane]))
    }

    #[inline(always)]
    fn store(self, bytes: &mut [u8]) {
        bytes[..Self::LANES].copy_from_slice(&self.0);
    }

    #[inline(always)]
    fn repeat(table: u128) -> Self {
        Self(table.to_le_bytes())
    }

    #[inline(always)]
    fn or(self, other: Self) -> Self {
        Self(std::array::from_fn(|lane| self.0[lane] | other.0[lane]))
    }

    #[inline(always)]
    fn xor(self, other: Self) -> Self {
        Self(std::array::from_fn(|lane| self.0[lane] ^ other.0[lane]))
    }

    #[inline(always)]
    fn saturating_add(self, other: Self) -> Self {
        Self(std::array::from_fn(|lane| {
            self.0[lane].saturating_add(other.0[lane])
        }))
    }

    #[inline(always)]
    fn look_up(self, index: Self) -> Self {
        let byte = |index: u8| self.0[usize::from(index % 16)] * u8::from(index < 128);
        Self(index.0.map(byte))
    }

    #[inline(always)]
    fn zip(self, other: Self, bytes: usize) -> [Self; 2] {
        let byte =
            |it: usize| [self.0, other.0][it / bytes % 2][it / bytes / 2 * bytes + it % bytes];
        [0, 16].map(|first| Self(std::array::from_fn(|it| byte(first + it))))
    }

    #[inline(always)]
    fn meets(self, other: Self) -> u64 {
        (0..Self::LANES).fold(0, |bits, lane| {
            bits | u64::from(self.0[lane] & other.0[lane] != 0) << lane
        })
    }
}

/// Implements [`Bytes`] from one intrinsic or expression for each operation.
#[allow(unused_macros, reason = "a portable build has no registers")]
macro_rules! vector {
    ($name:ident($register:ty), $load:ident, $repeat:ident, $or:ident, $xor:ident, $add:ident,
     $look_up:ident, [$($zip_1:ident),+], [$($zip_2:ident),+], [$($zip_4:ident),+],
     |$left:ident, $right:ident| $meets:expr $(, $more:item)*) => {
        #[derive(Clone, Copy)]
        pub(in crate::simd) struct $name($register);

        impl Bytes for $name {
            const LANES: usize = size_of::<$register>();

            #[inline(always)]
            fn load(bytes: &[u8]) -> Self {
                let bytes = &bytes[..Self::LANES];
                // SAFETY: `vectorise` found the instructions, and the slice fills a register.
                Self(unsafe { $load(bytes.as_ptr().cast()) })
            }

            #[inline(always)]
            fn store(self, bytes: &mut [u8]) {
                bytes[..Self::LANES].copy_from_slice(bytemuck::bytes_of(&self.0));
            }

            #[inline(always)]
            fn repeat(table: u128) -> Self {
                // SAFETY: `vectorise` found the instructions.
                Self(unsafe { $repeat(bytemuck::cast(table)) })
            }

            #[inline(always)]
            fn or(self, other: Self) -> Self {
                // SAFETY: as above.
                Self(unsafe { $or(self.0, other.0) })
            }

            #[inline(always)]
            fn xor(self, other: Self) -> Self {
                // SAFETY: as above.
                Self(unsafe { $xor(self.0, other.0) })
            }

            #[inline(always)]
            fn saturating_add(self, other: Self) -> Self {
                // SAFETY: as above.
                Self(unsafe { $add(self.0, other.0) })
            }

            #[inline(always)]
            fn look_up(self, index: Self) -> Self {
                // SAFETY: as above.
                Self(unsafe { $look_up(self.0, index.0) })
            }

            #[inline(always)]
            fn zip(self, other: Self, bytes: usize) -> [Self; 2] {
                use bytemuck::cast;
                let (a, b) = (self.0, other.0);
                // SAFETY: as above.
                unsafe {
                    match bytes {
                        1 => [$(Self($zip_1(a, b))),+],
                        2 => [$(Self(cast($zip_2(cast(a), cast(b))))),+],
                        _ => [$(Self(cast($zip_4(cast(a), cast(b))))),+],
                    }
                }
            }

            #[inline(always)]
            fn meets(self, other: Self) -> u64 {
                let ($left, $right) = (self.0, other.0);
                // SAFETY: as above.
                unsafe { $meets }
            }

            $($more)*
        }
    };
}

#[cfg(all(target_arch = "aarch64", target_feature = "neon", not(portable)))]
pub(super) mod neon {
    use std::arch::aarch64::*;

    use super::Bytes;

    #[target_feature(enable = "neon")]
    #[inline]
    fn repeat(table: [u8; 16]) -> uint8x16_t {
        bytemuck::cast(table)
    }

    /// The instruction gives 0 for every index from 16 on.
    #[target_feature(enable = "neon")]
    #[inline]
    fn look_up(table: uint8x16_t, index: uint8x16_t) -> uint8x16_t {
        vqtbl1q_u8(table, vandq_u8(index, vdupq_n_u8(0x8f)))
    }

    vector!(
        NeonBytes(uint8x16_t),
        vld1q_u8,
        repeat,
        vorrq_u8,
        veorq_u8,
        vqaddq_u8,
        look_up,
        [vzip1q_u8, vzip2q_u8],
        [vzip1q_u16, vzip2q_u16],
        [vzip1q_u32, vzip2q_u32],
        |left, right| {
            // No instruction gathers a bit from each lane, so each half adds up its lanes' weights.
            let weights = bytemuck::cast([0x8040_2010_0804_0201_u64; 2]);
            let bits = vandq_u8(vtstq_u8(left, right), weights);
            u64::from(vaddv_u8(vget_low_u8(bits))) | u64::from(vaddv_u8(vget_high_u8(bits))) << 8
        }
    );
}

#[cfg(all(target_arch = "x86_64", not(portable)))]
pub(super) mod x86 {
    use std::arch::x86_64::*;

    use super::Bytes;

    vector!(
        Avx2Bytes(__m256i),
        _mm256_loadu_si256,
        _mm256_broadcastsi128_si256,
        _mm256_or_si256,
        _mm256_xor_si256,
        _mm256_adds_epu8,
        _mm256_shuffle_epi8,
        [_mm256_unpacklo_epi8, _mm256_unpackhi_epi8],
        [_mm256_unpacklo_epi16, _mm256_unpackhi_epi16],
        [_mm256_unpacklo_epi32, _mm256_unpackhi_epi32],
        |left, right| {
            let apart = _mm256_cmpeq_epi8(_mm256_and_si256(left, right), _mm256_setzero_si256());
            u64::from(!_mm256_movemask_epi8(apart).cast_unsigned())
        }
    );

    vector!(
        Avx512Bytes(__m512i),
        _mm512_loadu_si512,
        _mm512_broadcast_i32x4,
        _mm512_or_si512,
        _mm512_xor_si512,
        _mm512_adds_epu8,
        _mm512_shuffle_epi8,
        [_mm512_unpacklo_epi8, _mm512_unpackhi_epi8],
        [_mm512_unpacklo_epi16, _mm512_unpackhi_epi16],
        [_mm512_unpacklo_epi32, _mm512_unpackhi_epi32],
        |left, right| _mm512_test_epi8_mask(left, right),
        #[inline(always)]
        fn spread(bits: u64) -> [u8; 64] {
            // SAFETY: `vectorise` found the instructions.
            bytemuck::cast(unsafe { _mm512_movm_epi8(bits) })
        },
        #[inline(always)]
        fn copy(bytes: &[u8; 64], target: &mut [u8]) {
            let mask = !u64::MAX.unbounded_shl(target.len().min(64) as u32);
            // SAFETY: as above, and the mask has no lane past the target.
            unsafe {
                _mm512_mask_storeu_epi8(target.as_mut_ptr().cast(), mask, bytemuck::cast(*bytes))
            }
        }
    );
}
