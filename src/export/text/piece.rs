//! Numbers as text, quickly.

/// Up to 16 bytes of text in a register, the first lowest. Several times as fast as `write!`.
#[derive(Clone, Copy, Default)]
pub(super) struct Piece {
    bytes: u128,
    pub len: usize,
}

impl Piece {
    pub fn of(text: &str) -> Self {
        text.bytes().fold(Self::default(), Self::then)
    }

    /// No coordinate or value has more than 15 digits.
    #[inline(always)]
    pub fn decimal(mut number: u64) -> Self {
        let mut low = Self::default();
        while number >= 10_000 {
            low = Self::four_digits(number % 10_000).before(low);
            number /= 10_000;
        }
        // No branch depends on the length, which for Grundy values is hard to predict.
        let len: usize = [0, 9, 99, 999]
            .map(|below| usize::from(number.max(1) > below))
            .iter()
            .sum();
        let bytes = (Self::four_digits(number).bytes as u32 >> (32 - 8 * len)).into();
        let high = Self { bytes, len };
        if low.len == 0 { high } else { high.before(low) }
    }

    #[inline(always)]
    fn four_digits(number: u64) -> Self {
        // Split into pairs, then both pairs into digits at once: `* 103 >> 10` divides by ten.
        let pairs = (number / 100) | ((number % 100) << 16);
        let tens = ((pairs * 103) >> 10) & 0x000f_000f;
        Self {
            bytes: (tens | ((pairs - 10 * tens) << 8) | 0x3030_3030).into(),
            len: 4,
        }
    }

    #[inline(always)]
    pub fn before(self, next: Self) -> Self {
        Self {
            bytes: self.bytes | (next.bytes << (8 * self.len)),
            len: self.len + next.len,
        }
    }

    #[inline(always)]
    pub fn then(self, byte: u8) -> Self {
        self.before(Self {
            bytes: byte.into(),
            len: 1,
        })
    }

    /// With spaces in front, up to a `width` of at most 16.
    #[inline(always)]
    pub fn right(self, width: usize) -> Self {
        let len = width.saturating_sub(self.len);
        let spaces = u128::from_le_bytes([b' '; 16]).unbounded_shr(128 - 8 * len as u32);
        Self { bytes: spaces, len }.before(self)
    }

    #[inline(always)]
    pub fn push_to(self, out: &mut Vec<u8>) {
        let end = out.len() + self.len;
        // A copy of fixed length needs no call.
        out.extend_from_slice(&self.bytes.to_le_bytes());
        out.truncate(end);
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn numbers_of_every_length_are_written_in_full() {
        let powers = (4..15)
            .map(|power| 10_u64.pow(power))
            .flat_map(|it| [it - 1, it, it + 907]);
        for number in (0..20_000).chain(powers).chain([1 << 48]) {
            let mut text = Vec::new();
            Piece::decimal(number).then(b',').push_to(&mut text);
            Piece::decimal(number).right(16).push_to(&mut text);
            Piece::decimal(number).right(3).push_to(&mut text);
            assert_eq!(text, format!("{number},{number:16}{number:3}").as_bytes());
        }
    }
}
