//! Lanes as a plain array, for the compiler to vectorise as the target allows.

use super::{LANES, Lanes, Vectorised};

#[derive(Clone, Copy)]
struct Portable([u32; LANES]);

#[inline(never)]
pub(super) fn run<W: Vectorised>(work: W) -> W::Output {
    work.run::<Portable>()
}

impl Portable {
    #[inline(always)]
    fn zip(mut self, other: Self, operation: impl Fn(u32, u32) -> u32) -> Self {
        for j in 0..LANES {
            self.0[j] = operation(self.0[j], other.0[j]);
        }
        self
    }

    #[inline(always)]
    fn map(self, operation: impl Fn(u32) -> u32) -> Self {
        self.zip(self, |lane, _| operation(lane))
    }
}

impl Lanes for Portable {
    type Bytes = crate::simd::bytes::PortableBytes;

    #[inline(always)]
    fn splat(value: u32) -> Self {
        Self([value; LANES])
    }

    #[inline(always)]
    fn load(lanes: &[u32; LANES]) -> Self {
        Self(*lanes)
    }

    #[inline(always)]
    fn to_array(self) -> [u32; LANES] {
        self.0
    }

    #[inline(always)]
    fn and(self, other: Self) -> Self {
        self.zip(other, |a, b| a & b)
    }

    #[inline(always)]
    fn or(self, other: Self) -> Self {
        self.zip(other, |a, b| a | b)
    }

    #[inline(always)]
    fn without(self, other: Self) -> Self {
        self.zip(other, |a, b| a & !b)
    }

    #[inline(always)]
    fn add(self, other: Self) -> Self {
        self.zip(other, u32::wrapping_add)
    }

    #[inline(always)]
    fn sub(self, other: Self) -> Self {
        self.zip(other, u32::wrapping_sub)
    }

    #[inline(always)]
    fn max(self, other: Self) -> Self {
        self.zip(other, u32::max)
    }

    #[inline(always)]
    fn shl(self, bits: u32) -> Self {
        self.map(|lane| lane << bits)
    }

    #[inline(always)]
    fn shr(self, bits: u32) -> Self {
        self.map(|lane| lane >> bits)
    }

    #[inline(always)]
    fn equals(self, other: Self) -> Self {
        self.zip(other, |a, b| if a == b { !0 } else { 0 })
    }

    #[inline(always)]
    fn is_full(self) -> bool {
        self.0.iter().fold(!0, |all, lane| all & lane) == !0
    }

    #[inline(always)]
    fn exp2(self) -> Self {
        self.map(|lane| 1u32.unbounded_shl(lane))
    }

    #[inline(always)]
    fn float_bits(self) -> Self {
        self.map(|lane| (lane as i32 as f32).to_bits())
    }

    #[inline(always)]
    fn first(self) -> u32 {
        self.0[0]
    }

    #[inline(always)]
    fn shift_in(self, last: u32) -> Self {
        // A compiler that sees the lanes move gives up vectorising all that leads to them.
        let mut lanes = [last; LANES + 1];
        lanes[..LANES].copy_from_slice(&self.0);
        let [_, shifted @ ..] = *std::hint::black_box(&lanes);
        Self(shifted)
    }

    #[inline(always)]
    fn transpose(square: &mut [Self; LANES]) {
        let before = *square;
        for (i, row) in square.iter_mut().enumerate() {
            for (lane, column) in row.0.iter_mut().zip(&before) {
                *lane = column.0[i];
            }
        }
    }
}
