//! Prime factors and divisors, for guards that name their solutions.

use std::sync::OnceLock;
use std::sync::atomic::{AtomicU64, Ordering::Relaxed};

use num_integer::Integer;

use crate::math;

/// The table stops here, and larger numbers are factored by trial.
const MOST_SIEVED: i64 = 1 << 28;

/// Numbers below this are asked for in row after row, and have under three prime factors on average.
const LISTED: i64 = 1 << 16;

#[derive(Default)]
pub(super) struct Factors {
    /// The least prime factor of each odd number up to some bound, or 0 for a prime.
    /// It is made once so many `trials` would have paid for it, which for outcomes may be never.
    least: OnceLock<Vec<u16>>,
    trials: AtomicU64,
    most: i64,
    /// The first of those numbers, each with each of its primes.
    listed: OnceLock<Vec<[u16; 2]>>,
}

impl Factors {
    pub fn bytes(most: i64) -> u64 {
        (most.min(MOST_SIEVED) + 24 * most.min(LISTED)) as u64
    }

    pub fn up_to(most: i64) -> Self {
        Self {
            most: most.min(MOST_SIEVED),
            ..Self::default()
        }
    }

    /// The table to look up `number` in, which may be empty as yet.
    #[inline(always)]
    fn least(&self, number: u64) -> &[u16] {
        self.least
            .get()
            .map_or_else(|| self.count_trials(number), |it| &it[..])
    }

    /// Counts those that `number` takes, and gives the table if it is time to make it.
    #[cold]
    fn count_trials(&self, number: u64) -> &[u16] {
        match self.trials.fetch_add(number.isqrt() + 1, Relaxed) < self.most as u64 / 16 {
            true => &[],
            false => self.least.get_or_init(|| Self::sieve(self.most)),
        }
    }

    fn sieve(most: i64) -> Vec<u16> {
        let mut least = vec![0; most as usize / 2 + 1];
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
        least
    }

    /// Each of `count` numbers from the `first` on with each of its primes, unless they are large.
    pub fn listed(&self, first: i64, count: usize) -> Option<&[[u16; 2]]> {
        let (end, most) = (first + count as i64, LISTED.min((self.most | 1) + 1));
        (end <= most).then_some(())?;
        let all = self.listed.get_or_init(|| {
            let mut all = Vec::new();
            for number in 2..most as u64 {
                self.primes(number, |prime, _| all.push([number as u16, prime as u16]));
            }
            all
        });
        let place = |number| all.partition_point(|it| i64::from(it[0]) < number);
        Some(&all[place(first)..place(end)])
    }

    #[inline]
    pub fn is_prime(&self, number: u64) -> bool {
        match self.least(number).get(number as usize / 2) {
            // A branch would mostly be mistaken.
            Some(&least) => (least == 0) & (number % 2 == 1) & (number > 1) | (number == 2),
            None => math::is_prime(number),
        }
    }

    /// Shows `visit` each prime that divides a positive `number`, and how many times.
    #[inline]
    pub fn primes(&self, mut number: u64, mut visit: impl FnMut(u64, u32)) {
        let (least, twos, mut prime) = (self.least(number), number.trailing_zeros(), 3);
        if twos > 0 {
            visit(2, twos);
        }
        number >>= twos;
        while number > 1 {
            prime = match least.get(number as usize / 2) {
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
    fn makes_its_table_only_for_many_numbers() {
        let factors = Factors::up_to(100_000);
        assert!(factors.is_prime(99_991) && factors.least.get().is_none());
        assert_eq!(
            (0..100_000).filter(|&it| factors.is_prime(it)).count(),
            9592
        );
        assert!(factors.least.get().is_some());
    }

    #[test]
    fn lists_the_divisors_within_its_table_and_beyond() {
        let (factors, mut found) = (Factors::up_to(1000), Vec::new());
        for number in 1..3000 {
            factors.divisors(number, &mut found);
            assert_eq!(found.last(), Some(&number));
            found.sort_unstable();
            let primes = found.iter().filter(|&&it| math::is_prime(it));
            let pairs = Vec::from_iter(primes.map(|&it| [number as u16, it as u16]));
            let listed = factors.listed(number as i64, 1);
            assert_eq!(listed, (number <= 1001).then_some(&pairs[..]));
            assert_eq!(factors.is_prime(number), found.len() == 2);
            assert_eq!(
                found,
                Vec::from_iter((1..=number).filter(|it| number % it == 0))
            );
        }
    }
}
