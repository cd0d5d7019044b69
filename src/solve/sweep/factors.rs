//! Prime factors and divisors, for guards that name their solutions.

use num_integer::Integer;

use crate::math;

/// The table stops here, and larger numbers are factored by trial.
const MOST_SIEVED: i64 = 1 << 28;

/// The least prime factor of each odd number up to some bound, or 0 for a prime.
#[derive(Default)]
pub(super) struct Factors(Vec<u16>);

impl Factors {
    pub fn bytes(most: i64) -> u64 {
        most.min(MOST_SIEVED) as u64
    }

    pub fn up_to(most: i64) -> Self {
        let mut least = vec![0; Self::bytes(most) as usize / 2 + 1];
        let is_prime = |&odd: &usize| (3..=odd.isqrt()).all(|it| !odd.is_multiple_of(it));
        // The smaller primes come last, and so stay.
        for prime in (1..=least.len().isqrt())
            .rev()
            .map(|half| 2 * half + 1)
            .filter(is_prime)
        {
            least
                .iter_mut()
                .skip(prime * prime / 2)
                .step_by(prime)
                .for_each(|it| *it = prime as u16);
        }
        Self(least)
    }

    #[inline]
    pub fn is_prime(&self, number: u64) -> bool {
        match self.0.get(number as usize / 2) {
            Some(&least) if number % 2 == 1 => least == 0 && number > 1,
            _ => math::is_prime(number),
        }
    }

    /// Shows `visit` each prime that divides a positive `number`, and how many times.
    #[inline]
    pub fn primes(&self, mut number: u64, mut visit: impl FnMut(u64, u32)) {
        let (twos, mut prime) = (number.trailing_zeros(), 3);
        if twos > 0 {
            visit(2, twos);
        }
        number >>= twos;
        while number > 1 {
            prime = match self.0.get(number as usize / 2) {
                Some(0) => return visit(number, 1),
                Some(&least) => least.into(),
                None => (prime..=number.isqrt())
                    .step_by(2)
                    .find(|&it| number.is_multiple_of(it))
                    .unwrap_or(number),
            };
            let mut times = 0;
            while let (quotient, 0) = number.div_rem(&prime) {
                (number, times) = (quotient, times + 1);
            }
            visit(prime, times);
        }
    }

    /// Lists the divisors of a positive `number`, in no order but that it comes last.
    #[inline]
    pub fn divisors(&self, number: u64, divisors: &mut Vec<u64>) {
        divisors.clear();
        divisors.push(1);
        self.primes(number, |prime, times| {
            for place in 0..divisors.len() * times as usize {
                divisors.push(divisors[place] * prime);
            }
        });
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn lists_the_divisors_within_its_table_and_beyond() {
        let (factors, mut found) = (Factors::up_to(1000), Vec::new());
        for number in 1..3000 {
            factors.divisors(number, &mut found);
            assert_eq!(found.last(), Some(&number));
            found.sort_unstable();
            assert_eq!(factors.is_prime(number), found.len() == 2);
            assert_eq!(
                found,
                Vec::from_iter((1..=number).filter(|it| number % it == 0))
            );
        }
    }
}
