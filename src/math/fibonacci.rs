//! Fibonacci numbers and Zeckendorf forms.

use num_bigint::BigInt;

/// The Fibonacci numbers that fit in an `i64`, by index.
pub(crate) const SMALL_FIBS: [i64; 93] = {
    let mut fibs = [1; 93];
    fibs[0] = 0;
    let mut index = 2;
    while index < fibs.len() {
        fibs[index] = fibs[index - 1] + fibs[index - 2];
        index += 1;
    }
    fibs
};

/// The Fibonacci number with this index; `fib(1)` and `fib(2)` are 1.
pub(crate) fn fib(index: u64) -> BigInt {
    let (mut this, mut next) = (BigInt::ZERO, BigInt::from(1));
    for _ in 0..index {
        this += &next;
        std::mem::swap(&mut this, &mut next);
    }
    this
}

/// The non-consecutive Fibonacci numbers that sum to `value`, smallest first.
pub(crate) fn zeckendorf(value: &BigInt) -> Vec<BigInt> {
    let (mut term, mut above) = (BigInt::from(1), BigInt::from(2));
    while above <= *value {
        term += &above;
        std::mem::swap(&mut term, &mut above);
    }
    let (mut rest, mut terms) = (value.clone(), Vec::new());
    while rest > BigInt::ZERO {
        if term <= rest {
            rest -= &term;
            terms.push(term.clone());
        }
        above -= &term;
        std::mem::swap(&mut term, &mut above);
    }
    terms.reverse();
    terms
}

/// The `place`-th smallest Zeckendorf term of `value`, counted from 1, or 0 if it has fewer.
pub(crate) fn small_zeckendorf(mut value: i64, place: usize) -> i64 {
    let (mut terms, mut count) = ([0; SMALL_FIBS.len() / 2], 0);
    let below = SMALL_FIBS.partition_point(|&term| term <= value).max(2);
    for &term in SMALL_FIBS[2..below].iter().rev() {
        if term <= value {
            (terms[count], value, count) = (term, value - term, count + 1);
        }
    }
    count
        .checked_sub(place)
        .map_or(0, |from_largest| terms[from_largest])
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn zeckendorf_terms_are_fibonacci_numbers_that_are_not_neighbours() {
        let fibs: Vec<_> = (2..20).map(fib).collect();
        for value in (0..2000).map(BigInt::from) {
            let terms = zeckendorf(&value);
            assert_eq!(terms.iter().sum::<BigInt>(), value);
            for place in 1..10 {
                let small = small_zeckendorf((&value).try_into().unwrap(), place);
                assert_eq!(
                    BigInt::from(small),
                    terms.get(place - 1).cloned().unwrap_or_default()
                );
            }
            let places: Vec<_> = terms
                .iter()
                .map(|term| fibs.binary_search(term).unwrap())
                .collect();
            assert!(places.windows(2).all(|pair| pair[0] + 1 < pair[1]));
        }
        assert_eq!(fib(90), BigInt::from(2_880_067_194_370_816_120_i64));
    }
}
