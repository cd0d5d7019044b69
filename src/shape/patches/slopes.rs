//! Replaces an irrational slope, as in `l <= floor(phi * k)`, by a fraction that rounds alike on the board.

use std::cmp::Ordering;

use num_traits::ToPrimitive;

use crate::formula::{Analysis, Binary, Expr, Unary};
use crate::math::Number;
use crate::shape::{Affine, Facts};

/// For larger multiples the fraction would be too large for the limits of a patch.
const LARGEST_MULTIPLE: i64 = 1 << 20;
/// Only a slope that is very near a simple fraction takes more steps to approach.
const MOST_STEPS: usize = 1 << 10;

/// A formula that equals `expr` wherever `facts` hold, if it has such a slope on a loop variable.
pub(super) fn rational(expr: &Expr, facts: &impl Fn() -> Facts) -> Option<Expr> {
    match expr {
        Expr::Unary(Unary::Floor, x) => floor(x, facts),
        Expr::Unary(Unary::Ceil, x) => {
            let negated = floor(&Expr::Unary(Unary::Neg, x.clone()), facts)?;
            Some(Expr::unary(Unary::Neg, negated))
        }
        Expr::Binary(op, x, y) => match (rational(x, facts), rational(y, facts)) {
            (None, None) => None,
            (a, b) => Some(Expr::binary(
                *op,
                a.unwrap_or_else(|| (**x).clone()),
                b.unwrap_or_else(|| (**y).clone()),
            )),
        },
        _ => None,
    }
}

/// The floor of `(whole + sqrt(root) * multiple) / below` depends only on that of `sqrt(root) * multiple`.
fn floor(expr: &Expr, facts: &impl Fn() -> Facts) -> Option<Expr> {
    let (terms, below) = Analysis::default().polynomial(expr).cleared()?;
    let (mut whole, mut multiple, mut root) = (Affine::default(), Affine::default(), 0);
    for (constant, factors) in terms.0 {
        let form = Affine::of(&Expr::joined(Binary::Mul, factors).unwrap_or(Expr::int(1)))?;
        let constant = constant.to_surd();
        (root == 0 || constant.d == 0 || root == constant.d).then_some(())?;
        root = root.max(constant.d);
        whole = whole.plus(constant.a.to_i64()?, &form)?;
        multiple = multiple.plus(constant.b.to_i64()?, &form)?;
    }
    multiple.has_vars().then_some(())?;
    // Multiplying out may have dropped a part that fails.
    Analysis::of_integers(expr.vars())
        .of(expr)
        .is_defined()
        .then_some(())?;
    let (least, most) = facts().bounds(&multiple);
    let largest = Some(most?.max(-least?)).filter(|&it| it <= LARGEST_MULTIPLE)?;
    let (p, q) = fraction_near(
        &Number::from(i64::try_from(root).ok()?).sqrt().ok()?,
        largest,
    )?;
    let dividend = whole.times(q)?.plus(p, &multiple)?.to_expr();
    let divisor = Expr::int(q.checked_mul(below)?);
    Some(Expr::binary(Binary::FloorDiv, dividend, divisor))
}

/// A fraction such that none with a denominator up to `largest` lies between it and `irrational`.
///
/// It is the first one with a larger denominator on the way down the Stern-Brocot tree.
fn fraction_near(irrational: &Number, largest: i64) -> Option<(i64, i64)> {
    let whole = irrational.floor().ok()?.as_i64()?;
    let mut ends = [(whole, 1), (whole + 1, 1)];
    for _ in 0..MOST_STEPS {
        let (p, q) = (ends[0].0 + ends[1].0, ends[0].1 + ends[1].1);
        if q > largest {
            return Some((p, q));
        }
        let order = irrational.times(&q.into()).ok()?.order(&p.into());
        ends[usize::from(order == Ordering::Less)] = (p, q);
    }
    None
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_fraction_rounds_every_multiple_alike() {
        for root in [2_i64, 5, 10, 61, 99] {
            for largest in [0, 1, 7, 300] {
                let (p, q) = fraction_near(&Number::from(root).sqrt().unwrap(), largest).unwrap();
                assert!((0..=largest).all(|k| p * k / q == (root * k * k).isqrt()));
                assert!((1..=largest).all(|k| p * k % q != 0));
            }
        }
    }
}
