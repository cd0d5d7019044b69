//! Exact arithmetic.

mod factor;
mod fibonacci;
mod number;

use bitvec::vec::BitVec;

pub(crate) use factor::{divisors, prime_factors};
pub(crate) use fibonacci::{SMALL_FIBS, fib, small_zeckendorf, zeckendorf};
pub(crate) use number::{Exact, Number, Surd, Undefined};
pub(crate) use primal_check::miller_rabin as is_prime;

/// The places of the ones in `bits`, from the lowest.
#[inline(always)]
pub(crate) fn ones(mut bits: u64) -> impl Iterator<Item = usize> {
    std::iter::from_fn(move || {
        let place = (bits != 0).then_some(bits.trailing_zeros() as usize);
        bits &= bits.wrapping_sub(1);
        place
    })
}

/// The least number that is not among `values`.
pub(crate) fn mex(values: &[u32]) -> u32 {
    let mut seen: BitVec = BitVec::repeat(false, values.len());
    for &value in values
        .iter()
        .filter(|&&value| (value as usize) < values.len())
    {
        seen.set(value as usize, true);
    }
    seen.leading_ones() as u32
}

/// The greatest common divisor, by the binary method with no branch but its end. A guard may ask for one at every turn.
#[inline]
pub(crate) fn gcd(x: u64, y: u64) -> u64 {
    if x == 0 || y == 0 {
        return x | y;
    }
    let (mut a, mut b) = (x >> x.trailing_zeros(), y >> y.trailing_zeros());
    while a != b && b != 1 {
        // The difference has as many twos whichever its sign, so their count need not wait for that.
        (a, b) = (
            a.abs_diff(b) >> a.wrapping_sub(b).trailing_zeros(),
            a.min(b),
        );
    }
    b << (x | y).trailing_zeros()
}

/// The root of `x` rounded down, unless `x` is negative. Floating point is several times faster than `isqrt`.
#[inline(always)]
pub(crate) fn floor_sqrt(x: i64) -> Option<i64> {
    /// Below this, no root that is not whole rounds up to one that is.
    const EXACT: i64 = 1 << 52;
    match x {
        0..EXACT => Some((x as f64).sqrt() as i64),
        _ => x.checked_isqrt(),
    }
}

/// Larger integers are serialised as strings, since many readers of JSON would round them.
pub(crate) const MOST_IN_JSON: u64 = 1 << 53;

#[cfg(test)]
mod tests {
    use num_integer::Integer;

    use super::{floor_sqrt, gcd, is_prime};

    #[test]
    fn gcds_are_those_of_the_library() {
        let mut rng = fastrand::Rng::with_seed(1);
        for _ in 0..20_000 {
            let [x, y, common] = [0; 3].map(|_| rng.u64(..).unbounded_shr(rng.u32(..66)));
            for (x, y) in [(x, y), (x.wrapping_mul(common), y.wrapping_mul(common))] {
                assert_eq!(gcd(x, y), x.gcd(&y));
            }
        }
    }

    #[test]
    fn roots_are_exact_on_either_side_of_a_square() {
        for root in (0..32).flat_map(|bits| (-99..99).map(move |it| (1_i64 << bits) + it)) {
            for x in [-1, 0, 1].map(|it| root * root + it) {
                assert_eq!(floor_sqrt(x), x.checked_isqrt());
            }
        }
    }

    #[test]
    fn the_test_for_primes_is_exact() {
        for n in 0..20_000_u64 {
            assert_eq!(is_prime(n), n > 1 && (2..=n.isqrt()).all(|d| n % d != 0));
        }
        assert!(!is_prime(3_215_031_751) && !is_prime(3_825_123_056_546_413_051));
        assert!(is_prime((1 << 61) - 1) && is_prime(u64::MAX - 58));
    }
}
