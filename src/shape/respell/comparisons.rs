//! Comparisons that speak of a divisor or of a ratio.

use super::{Speller, remainder};
use crate::formula::{Binary, Compare, Cond, Expr, Unary, ops};
use crate::shape::{Affine, Region};

impl Speller {
    pub fn equation(&self, op: Compare, x: &Expr, y: &Expr) -> Option<Cond> {
        // Only a whole quotient rounds the same way up and down.
        if let Expr::Unary(Unary::Ceil, ratio) = x
            && let Expr::Binary(Binary::Div, a, b) = &**ratio
            && x != y
            && is_quotient(y, a, b)
        {
            return self.equation(op, ratio, y);
        }
        let (Compare::Eq | Compare::Ne, Expr::Binary(operator, a, b)) = (op, x) else {
            return None;
        };
        let mut orders = [(&**a, &**b), (&**b, &**a)].into_iter();
        let (number, divisor) = match operator {
            Binary::Mul => (y, orders.find(|(d, it)| is_quotient(it, y, d))?.0),
            Binary::Div if is_quotient(y, a, b) => (&**a, &**b),
            // The divisors of each number are the same for a whole row or column.
            Binary::Mod if let (Expr::Binary(Binary::Gcd, m, n), Some(0)) = (&**a, y.as_i64()) => {
                let is_plain = [m, n, b].iter().all(|it| Affine::of(it).is_some());
                let both = remainder(Compare::Eq, m, b).and(remainder(Compare::Eq, n, b));
                return (is_plain && op == Compare::Eq && self.is_positive(b)).then_some(both);
            }
            Binary::Mod if op == Compare::Eq && y.as_i64().is_some_and(|it| it > 0) => {
                let is_plain = Affine::of(a).is_some() && Affine::of(b)?.has_vars();
                (is_plain && self.is_natural(a) && self.is_positive(b)).then_some(())?;
                let [is_reached, is_passed] = [(Compare::Ge, a), (Compare::Gt, b)]
                    .map(|(op, side)| Cond::Compare(op, (**side).clone(), y.clone()));
                let less = Expr::binary(Binary::Sub, (**a).clone(), y.clone());
                return Some(is_reached.and(is_passed).and(remainder(op, &less, b)));
            }
            // Otherwise its opposite would have a case for a gcd of 0, which no factors name.
            Binary::Gcd if y.as_i64() == Some(1) => {
                let op = if op == Compare::Eq {
                    Compare::Le
                } else {
                    Compare::Gt
                };
                let is_never_zero = orders.any(|it| self.is_positive(it.0));
                return is_never_zero.then(|| Cond::Compare(op, x.clone(), y.clone()));
            }
            Binary::Gcd => orders.find(|(_, d)| *d == y)?,
            _ => return None,
        };
        (Affine::of(number).and(Affine::of(divisor)).is_some() && self.is_positive(divisor))
            .then(|| remainder(op, number, divisor))
    }

    /// The comparison of a `ratio` whose divisor is no constant, with both sides times that.
    pub fn multiplied_out(&self, op: Compare, ratio: &Expr, other: &Expr) -> Option<Cond> {
        let (a, b, is_rounded) = match ratio {
            Expr::Unary(Unary::Abs, x) if let Expr::Const(bound) = other => {
                let negated = Expr::Const(ops::unary(Unary::Neg, bound).ok()?);
                let above = self.multiplied_out(op, x, other)?;
                let below = self.multiplied_out(op.mirrored(), x, &negated)?;
                return match op {
                    Compare::Lt | Compare::Le => Some(above.and(below)),
                    Compare::Gt | Compare::Ge => Some(above.or(below)),
                    Compare::Eq | Compare::Ne => None,
                };
            }
            Expr::Binary(Binary::Sub, x, y)
                if let (Expr::Const(less), Expr::Const(bound)) = (&**y, other) =>
            {
                let bound = ops::binary(Binary::Add, bound, less).ok()?;
                return self.multiplied_out(op, x, &Expr::Const(bound));
            }
            Expr::Binary(Binary::Div, a, b) => (a, b, false),
            Expr::Binary(Binary::FloorDiv, a, b) => (a, b, true),
            Expr::Unary(Unary::Floor, x) if let Expr::Binary(Binary::Div, a, b) = &**x => {
                (a, b, true)
            }
            _ => return None,
        };
        let is_linear = |it: &Expr| {
            matches!(it, Expr::Const(_))
                || Region::of(&Cond::Compare(op, it.clone(), Expr::int(0))).is_some()
        };
        (is_linear(a) && is_linear(other) && !matches!(**b, Expr::Const(_)) && self.is_positive(b))
            .then_some(())?;
        let with = |op, factor| {
            Cond::Compare(
                op,
                (**a).clone(),
                Expr::binary(Binary::Mul, factor, (**b).clone()),
            )
        };
        if !is_rounded {
            return Some(with(op, other.clone()));
        }
        let quotient = other.as_i64()?;
        let reaches = with(Compare::Ge, Expr::int(quotient));
        let passes = with(Compare::Ge, Expr::int(quotient.checked_add(1)?));
        Some(match op {
            Compare::Ge => reaches,
            Compare::Gt => passes,
            Compare::Lt => reaches.negated(),
            Compare::Le => passes.negated(),
            Compare::Eq => reaches.and(passes.negated()),
            Compare::Ne => reaches.negated().or(passes),
        })
    }
}

/// Whether `expr` is the `number` over the `divisor`, rounded either way.
fn is_quotient(expr: &Expr, number: &Expr, divisor: &Expr) -> bool {
    let over = |op| Expr::binary(op, number.clone(), divisor.clone());
    *expr == over(Binary::FloorDiv)
        || [Unary::Floor, Unary::Ceil]
            .into_iter()
            .any(|rounding| *expr == Expr::unary(rounding, over(Binary::Div)))
}
