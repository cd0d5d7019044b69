//! Prime factors and divisors of one machine integer.

use std::sync::LazyLock;

use num_integer::Integer;

use super::is_prime;

/// Factors up to here are found sooner by trial.
const MOST_TRIED: u64 = 1 << 11;

/// Each odd prime up to there, its inverse modulo 2⁶⁴, and the greatest quotient by it.
/// A number times the inverse is such a quotient just if the prime divides it.
static TRIALS: LazyLock<Vec<[u64; 3]>> = LazyLock::new(|| {
    // Each step of Newton's method doubles the bits that are right.
    let inverse = |odd: u64| {
        (0..5).fold(odd, |it, _| {
            it.wrapping_mul(2_u64.wrapping_sub(odd.wrapping_mul(it)))
        })
    };
    let primes = (3..MOST_TRIED).filter(|&it| is_prime(it));
    primes.map(|it| [it, inverse(it), u64::MAX / it]).collect()
});

/// The primes whose product is `number`, rising. 0 has none.
pub(crate) fn prime_factors(mut number: u64) -> Vec<u64> {
    let twos = if number == 0 {
        0
    } else {
        number.trailing_zeros()
    };
    let mut primes = Vec::with_capacity(8);
    primes.resize(twos as usize, 2);
    number >>= twos;
    for &[trial, inverse, most] in TRIALS.iter() {
        if trial * trial > number {
            primes.extend((number > 1).then_some(number));
            return primes;
        }
        while number.wrapping_mul(inverse) <= most {
            primes.push(trial);
            number = number.wrapping_mul(inverse);
        }
    }
    let mut parts = vec![number];
    while let Some(part) = parts.pop() {
        if is_prime(part) {
            primes.push(part);
        } else if part > 1 {
            let factor = (1..).find_map(|step| rho(part, step)).unwrap_or(part);
            parts.extend([factor, part / factor]);
        }
    }
    primes.sort_unstable();
    primes
}

/// The divisors of `number`, rising. 0 has none.
pub(crate) fn divisors(number: u64) -> Vec<u64> {
    let mut divisors = Vec::from_iter((number > 0).then_some(1));
    for run in prime_factors(number).chunk_by(|a, b| a == b) {
        for place in 0..divisors.len() * run.len() {
            divisors.push(divisors[place] * run[0]);
        }
    }
    divisors.sort_unstable();
    divisors
}

/// A proper factor of a composite, if Pollard's walk by `x * x + step` meets one.
fn rho(composite: u64, step: u128) -> Option<u64> {
    let next = |x: u64| ((u128::from(x).pow(2) + step) % u128::from(composite)) as u64;
    let (mut slow, mut fast, mut common) = (2, 2, 1);
    while common == 1 {
        (slow, fast) = (next(slow), next(next(fast)));
        common = slow.abs_diff(fast).gcd(&composite);
    }
    (common != composite).then_some(common)
}

#[test]
fn factors_are_primes_that_multiply_to_the_number() {
    let hard = [
        257 * 257,
        257_u64.pow(7),
        2039 * 2053,
        2053 * 2053,
        2053_u64.pow(5),
        4_294_967_291 * 4_294_967_279,
        u64::MAX,
    ];
    for number in (1..2000)
        .chain(66_000..69_000)
        .chain(4_156_000..4_159_000)
        .chain(hard)
    {
        let primes = prime_factors(number);
        assert!(primes.is_sorted() && primes.iter().all(|&it| is_prime(it)));
        assert_eq!(primes.iter().product::<u64>(), number);
    }
    for number in 0..500 {
        let tried = (1..=number).filter(|it| number % it == 0);
        assert_eq!(divisors(number), Vec::from_iter(tried));
    }
}
