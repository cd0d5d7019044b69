//! Gathers the fractions of a formula under one number, so that `x / 2 + 0.25 * y` is `(2 * x + y) / 4`.
//!
//! Nothing cancels, so a dividend fails just where its formula does.

use num_integer::Integer;
use num_traits::ToPrimitive;

use crate::formula::{Binary, Expr, Unary};
use crate::math::Number;

/// A dividend, and a positive divisor.
pub(super) type Fraction = (Expr, i64);

/// `expr` as a fraction, if it scales something by one.
pub(super) fn fraction(expr: &Expr) -> Option<Fraction> {
    use Binary::{Add, Div, Max, Min, Mul, Sub};
    match expr {
        Expr::Const(number) if !number.is_integer() => {
            let below = number.to_surd().c.to_i64()?;
            let above = number.times(&below.into()).ok()?.as_i64()?;
            Some((Expr::int(above), below))
        }
        Expr::Unary(op @ (Unary::Neg | Unary::Abs), x) => {
            fraction(x).map(|(x, below)| (Expr::unary(*op, x), below))
        }
        Expr::Binary(Div, x, y) if let Expr::Const(y) = &**y => {
            let inverse = Expr::Const(Number::ONE.over(y).ok()?);
            let product = Expr::binary(Mul, inverse, (**x).clone());
            fraction(&product).or(Some((product, 1)))
        }
        Expr::Binary(Mul, x, y) => {
            let [(x, p), (y, q)] = either([x, y])?;
            Some((Expr::binary(Mul, x, y), p.checked_mul(q)?))
        }
        Expr::Binary(op @ (Add | Sub | Min | Max), x, y) => {
            common([x, y]).map(|([x, y], below)| (Expr::binary(*op, x, y), below))
        }
        _ => None,
    }
}

/// The dividends of two formulas over one divisor, if either is a fraction.
pub(super) fn common(both: [&Expr; 2]) -> Option<([Expr; 2], i64)> {
    let [(x, p), (y, q)] = either(both)?;
    let below = (p / p.gcd(&q)).checked_mul(q)?;
    let scaled = |it, own| Expr::binary(Binary::Mul, Expr::int(below / own), it);
    Some(([scaled(x, p), scaled(y, q)], below))
}

fn either(both: [&Expr; 2]) -> Option<[Fraction; 2]> {
    let whole = |it: &Expr| (it.clone(), 1);
    match both.map(fraction) {
        [None, None] => None,
        [x, y] => Some([
            x.unwrap_or_else(|| whole(both[0])),
            y.unwrap_or_else(|| whole(both[1])),
        ]),
    }
}

/// A fraction that gives `expr` when it is rounded down, provided that its dividend is an integer.
pub(super) fn quotient(expr: &Expr) -> Option<Fraction> {
    match expr {
        Expr::Binary(Binary::FloorDiv, x, y) => {
            Some(((**x).clone(), y.as_i64().filter(|&y| y > 0)?))
        }
        Expr::Binary(Binary::Shr, x, y) => Some((
            (**x).clone(),
            1 << y.as_i64().filter(|y| (0..32).contains(y))?,
        )),
        Expr::Unary(Unary::Floor, x) => fraction(x),
        Expr::Unary(Unary::Ceil, x) => fraction(x)
            .map(|(x, below)| (Expr::binary(Binary::Add, x, Expr::int(below - 1)), below)),
        _ => None,
    }
}
