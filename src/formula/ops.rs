//! What each operator and function means, on exact numbers and on machine integers.

use num_bigint::BigInt;
use num_integer::Integer;
use num_traits::{Signed, ToPrimitive, Zero};

use super::{Binary, Factoring, Predicate, Unary};
use crate::automata::Automaton;
use crate::math::{self, Exact, Number, Undefined};

pub(crate) fn unary(op: Unary, x: &Number) -> Exact {
    let small = x.as_i64().and_then(|x| small_unary(op, x));
    small.map_or_else(|| any_unary(op, x), |result| Ok(result.into()))
}

pub(crate) fn binary(op: Binary, x: &Number, y: &Number) -> Exact {
    let small = x
        .as_i64()
        .zip(y.as_i64())
        .and_then(|(x, y)| small_binary(op, x, y));
    small.map_or_else(|| any_binary(op, x, y), |result| Ok(result.into()))
}

/// `op x`, if that is defined and a machine integer.
#[inline(always)]
pub(crate) fn checked_unary(op: Unary, x: i64) -> Option<i64> {
    small_unary(op, x).or_else(|| any_unary(op, &x.into()).ok()?.as_i64())
}

/// `x op y`, if that is defined and a machine integer.
#[inline(always)]
pub(crate) fn checked_binary(op: Binary, x: i64, y: i64) -> Option<i64> {
    small_binary(op, x, y).or_else(move || rare_binary(op, x, y))
}

/// Apart, so that the code for the usual case stays short.
#[cold]
fn rare_binary(op: Binary, x: i64, y: i64) -> Option<i64> {
    any_binary(op, &x.into(), &y.into()).ok()?.as_i64()
}

fn any_unary(op: Unary, x: &Number) -> Exact {
    match op {
        Unary::Neg => x.negated(),
        Unary::Abs if x.sign().is_lt() => x.negated(),
        Unary::Abs => Ok(x.clone()),
        Unary::Floor => x.floor(),
        Unary::Ceil => x.negated()?.floor()?.negated(),
        Unary::Sqrt => x.sqrt(),
        Unary::Isqrt => {
            Number::integer(natural(&x.floor()?, "`isqrt` of a negative number")?.sqrt())
        }
        Unary::Popcount => {
            let x = natural(x, "`popcount` needs an integer that is not negative")?;
            Ok(x.magnitude().count_ones().into())
        }
        Unary::Bits => Ok(natural(x, "`bits` needs an integer that is not negative")?
            .bits()
            .into()),
        Unary::Fib => {
            let index = natural(x, "`fib` needs an integer that is not negative")?.to_u64();
            let index = index.filter(|&index| index < 2 * Number::MAX_BITS);
            Number::integer(math::fib(index.ok_or(Undefined::TOO_LARGE)?))
        }
    }
}

fn any_binary(op: Binary, x: &Number, y: &Number) -> Exact {
    let integers = |why| Ok((integer(x, why)?, integer(y, why)?));
    match op {
        Binary::Add => x.plus(y),
        Binary::Sub => x.minus(y),
        Binary::Mul => x.times(y),
        Binary::Div => x.over(y),
        Binary::FloorDiv => x.over(y)?.floor(),
        Binary::Mod => x.minus(&x.over(y)?.floor()?.times(y)?),
        Binary::Pow => x.power(&integer(y, "an exponent must be an integer")?),
        Binary::Xor => integers("`xor` needs integers").and_then(|(x, y)| Number::integer(x ^ y)),
        Binary::Or => integers("`bitor` needs integers").and_then(|(x, y)| Number::integer(x | y)),
        Binary::And => integers("`&` needs integers").and_then(|(x, y)| Number::integer(x & y)),
        Binary::Gcd => {
            integers("`gcd` needs integers").and_then(|(x, y)| Number::integer(x.gcd(&y)))
        }
        Binary::Min => Ok(if x.compare(y)?.is_le() { x } else { y }.clone()),
        Binary::Max => Ok(if x.compare(y)?.is_ge() { x } else { y }.clone()),
        Binary::Shl | Binary::Shr | Binary::Bit => {
            let x = integer(x, "only an integer has bits to shift or read")?;
            let places = natural(
                y,
                "a shift or a bit's place must be an integer that is not negative",
            )?;
            // No number is longer, so a greater distance gives the same result.
            let places = places
                .to_u64()
                .unwrap_or(u64::MAX)
                .min(Number::MAX_BITS + 1);
            Number::integer(match op {
                Binary::Shl => x << places,
                Binary::Shr => x >> places,
                _ => x.bit(places).into(),
            })
        }
        Binary::Valuation => {
            integers("`valuation` needs integers").and_then(|(x, p)| valuation(x, &p))
        }
        Binary::Binomial => integers("`binomial` needs integers").and_then(|(n, k)| binomial(n, k)),
        Binary::Zeckendorf => {
            let why = "`zeckendorf(v, i)` needs integers with v >= 0 and i >= 1";
            let terms = math::zeckendorf(&natural(x, why)?);
            let place = natural(&y.minus(&Number::ONE)?, why)?.to_usize();
            let term = place.and_then(|place| terms.into_iter().nth(place));
            Number::integer(term.unwrap_or_default())
        }
    }
}

/// The commonest cases without big integers; `None` leaves the case to them.
#[inline(always)]
fn small_unary(op: Unary, x: i64) -> Option<i64> {
    match op {
        Unary::Neg => x.checked_neg(),
        Unary::Abs => x.checked_abs(),
        Unary::Isqrt => math::floor_sqrt(x),
        Unary::Popcount if x >= 0 => Some(x.count_ones().into()),
        Unary::Bits if x >= 0 => Some((i64::BITS - x.leading_zeros()).into()),
        Unary::Fib => math::SMALL_FIBS.get(usize::try_from(x).ok()?).copied(),
        _ => None,
    }
}

#[inline(always)]
fn small_binary(op: Binary, x: i64, y: i64) -> Option<i64> {
    // A 32-bit division is several times quicker on many processors.
    let narrow = y != 0 && (x | y) as u64 >> 32 == 0;
    match op {
        Binary::Add => x.checked_add(y),
        Binary::Sub => x.checked_sub(y),
        Binary::Mul => x.checked_mul(y),
        Binary::Min => Some(x.min(y)),
        Binary::Max => Some(x.max(y)),
        Binary::FloorDiv if narrow => Some((x as u32 / y as u32).into()),
        Binary::Mod if narrow => Some((x as u32 % y as u32).into()),
        Binary::FloorDiv if y > 0 => Some(x.div_euclid(y)),
        Binary::Mod if y > 0 => Some(x.rem_euclid(y)),
        Binary::Pow => x.checked_pow(y.try_into().ok()?),
        Binary::Gcd => math::gcd(x.unsigned_abs(), y.unsigned_abs())
            .try_into()
            .ok(),
        Binary::Shl if (0..63).contains(&y) => x.checked_mul(1 << y),
        Binary::Shr if y >= 0 => Some(x >> y.min(63)),
        Binary::Valuation if x != 0 && y >= 2 => {
            let quotients = std::iter::successors(Some(x), |x| (x % y == 0).then(|| x / y));
            Some(quotients.count() as i64 - 1)
        }
        Binary::Zeckendorf if x >= 0 && y >= 1 => Some(math::small_zeckendorf(x, y as usize)),
        Binary::Xor => Some(x ^ y),
        Binary::Or => Some(x | y),
        Binary::And => Some(x & y),
        Binary::Binomial if x >= 0 && !(0..=x).contains(&y) => Some(0),
        Binary::Binomial if x >= 0 => (0..y.min(x - y)).try_fold(1_i64, |so_far, i| {
            Some(so_far.checked_mul(x - i)? / (i + 1))
        }),
        Binary::Bit if y >= 0 => Some(x >> y.min(63) & 1),
        _ => None,
    }
}

/// Only integers are primes, squares or Fibonacci numbers.
pub(crate) fn test(predicate: Predicate, x: &Number) -> Exact<bool> {
    if !x.is_integer() || x.sign().is_lt() {
        return Ok(false);
    }
    let is_square = |n: BigInt| !n.is_negative() && n.sqrt().pow(2) == n;
    Ok(match predicate {
        Predicate::Prime => math::is_prime(
            x.as_u64()
                .ok_or(Undefined("`is_prime` takes numbers below 2^64"))?,
        ),
        Predicate::Square if let Some(x) = x.as_i64() => {
            math::floor_sqrt(x).is_some_and(|root| root * root == x)
        }
        Predicate::Fib if let Some(x) = x.as_i64() => math::SMALL_FIBS.binary_search(&x).is_ok(),
        Predicate::Square => is_square(x.to_surd().a),
        Predicate::Fib => {
            let five_squares: BigInt = x.to_surd().a.pow(2) * 5;
            is_square(&five_squares + 4) || is_square(five_squares - 4)
        }
    })
}

pub(crate) fn factoring(kind: Factoring, x: &Number) -> Exact<Vec<u64>> {
    let size = match x.is_integer() {
        true => unary(Unary::Abs, x)?.as_u64(),
        false => Some(0),
    };
    let size = size.ok_or(Undefined(
        "`divisors` and `factors` take numbers below 2^64",
    ))?;
    Ok(match kind {
        Factoring::Divisors => math::divisors(size),
        Factoring::Primes => math::prime_factors(size),
    })
}

/// `n (n - 1) ... (n - k + 1) / k!`, and 0 for a negative `k`.
fn binomial(n: BigInt, k: BigInt) -> Exact {
    if n.is_negative() && !k.is_negative() {
        let size = binomial(&k - n - 1, k.clone())?;
        return if k.is_odd() { size.negated() } else { Ok(size) };
    }
    if k.is_negative() || k > n {
        return Ok(Number::ZERO);
    }
    // Each step up to the middle at least doubles a bound from below, so the limit ends a long loop.
    let steps = (&n - &k).min(k).to_u64().ok_or(Undefined::TOO_LARGE)?;
    let mut so_far = BigInt::from(1);
    for i in 0..steps {
        so_far = so_far * (&n - i) / (i + 1);
        if so_far.bits() > Number::MAX_BITS {
            return Err(Undefined::TOO_LARGE);
        }
    }
    Number::integer(so_far)
}

fn valuation(mut x: BigInt, p: &BigInt) -> Exact {
    if x.is_zero() {
        return Err(Undefined("`valuation` of 0 is infinite"));
    }
    if *p < BigInt::from(2) {
        return Err(Undefined("`valuation(v, p)` needs p >= 2"));
    }
    let mut count = 0_i64;
    while x.is_multiple_of(p) {
        (x, count) = (x / p, count + 1);
    }
    Ok(count.into())
}

fn integer(x: &Number, why: &'static str) -> Exact<BigInt> {
    x.to_integer().ok_or(Undefined(why))
}

fn natural(x: &Number, why: &'static str) -> Exact<BigInt> {
    x.to_integer()
        .filter(|x| !x.is_negative())
        .ok_or(Undefined(why))
}

/// Every evaluator takes the short cuts, so none of them could show a fault in one.
#[test]
fn machine_integers_give_what_big_ones_do() {
    use {Binary::*, Unary::*};
    let sizes = [
        0,
        1,
        2,
        3,
        12,
        62,
        63,
        64,
        92,
        93,
        (1 << 32) - 1,
        1 << 32,
        i64::MAX,
    ];
    let numbers = [&sizes[..], &sizes.map(|x| -x), &[i64::MIN]].concat();
    for &x in &numbers {
        for op in [Neg, Abs, Isqrt, Popcount, Bits, Fib] {
            assert_eq!(unary(op, &x.into()), any_unary(op, &x.into()), "{op:?} {x}");
        }
        #[rustfmt::skip]
        let ops = [Add, Sub, Mul, FloorDiv, Mod, Pow, Xor, Or, And, Shl, Shr, Min, Max, Gcd, Bit, Valuation, Zeckendorf, Binomial];
        for (op, &y) in ops
            .into_iter()
            .flat_map(|op| numbers.iter().map(move |y| (op, y)))
        {
            if let Some(small) = small_binary(op, x, y) {
                assert_eq!(
                    Ok(small.into()),
                    any_binary(op, &x.into(), &y.into()),
                    "{x} {op:?} {y}"
                );
            }
        }
    }
}

pub(crate) fn run(automaton: &Automaton, arguments: &[Number]) -> Exact {
    let naturals = arguments.iter().map(|it| it.to_integer()?.to_biguint());
    let naturals = naturals.collect::<Option<Vec<_>>>();
    let naturals = naturals.ok_or(Undefined("an automaton reads only integers from 0"))?;
    Ok(i64::from(automaton.run_exactly(&naturals)).into())
}
