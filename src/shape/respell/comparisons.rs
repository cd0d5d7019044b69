//! Comparisons that speak of a divisor or of a ratio.

use super::exact::is_polynomial;
use super::{Speller, of_gcd, remainder};
use crate::formula::simplify::Simplifier;
use crate::formula::{Analysis, Binary, Compare, Cond, Expr, Unary, ops};
use crate::shape::fractions::fraction;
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
            Binary::Mod
                if let (Expr::Binary(Binary::Div, a, by), Some(1), Some(0)) =
                    (&**a, b.as_i64(), y.as_i64()) =>
            {
                (&**a, &**by)
            }
            // The divisors of each number are the same for a whole row or column.
            Binary::Mod if let (numbers @ [_, _, ..], Some(0)) = (&of_gcd(a)[..], y.as_i64()) => {
                let is_plain = numbers
                    .iter()
                    .chain([&&**b])
                    .all(|it| Affine::of(it).is_some());
                let each = numbers.iter().map(|it| remainder(Compare::Eq, it, b));
                let all = each.reduce(Cond::and);
                return all.filter(|_| is_plain && op == Compare::Eq && self.is_positive(b));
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
            Binary::Gcd => match orders.find(|(_, d)| *d == y)? {
                (both @ Expr::Binary(Binary::Gcd, ..), divisor) => {
                    let rest = Expr::binary(Binary::Mod, both.clone(), divisor.clone());
                    return self.equation(op, &rest, &Expr::int(0));
                }
                pair => pair,
            },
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
            Expr::Binary(extreme @ (Binary::Min | Binary::Max), x, y)
                if is_ratio(x) && is_ratio(y) =>
            {
                let is_above = match op {
                    Compare::Lt | Compare::Le => false,
                    Compare::Gt | Compare::Ge => true,
                    Compare::Eq | Compare::Ne => return None,
                };
                let (x, y) = (
                    self.multiplied_out(op, x, other)?,
                    self.multiplied_out(op, y, other)?,
                );
                return Some(match is_above == (*extreme == Binary::Min) {
                    true => x.and(y),
                    false => x.or(y),
                });
            }
            Expr::Binary(sign @ (Binary::Add | Binary::Sub), x, y) => {
                let joined = |op, x: &Expr, y: &Expr| {
                    Simplifier::default().expr(&Expr::binary(op, x.clone(), y.clone()))
                };
                let (op, ratio, other) = match (sign, is_linear(x), is_linear(y)) {
                    (Binary::Add, false, true) => (op, x, joined(Binary::Sub, other, y)),
                    (Binary::Add, true, false) => (op, y, joined(Binary::Sub, other, x)),
                    (_, false, true) => (op, x, joined(Binary::Add, other, y)),
                    (_, true, false) => (op.mirrored(), y, joined(Binary::Sub, x, other)),
                    _ => return None,
                };
                // Two different roots fail where they meet, so a root must not pass another.
                let is_root = |it: &Expr| matches!(it, Expr::Const(it) if it.to_surd().d != 0);
                (is_ratio(ratio) || !is_root(x) && !is_root(y)).then_some(())?;
                return self.multiplied_out(op, ratio, &other);
            }
            Expr::Binary(Binary::Div, a, b) => (a, b, false),
            Expr::Binary(Binary::FloorDiv, a, b) => (a, b, true),
            Expr::Unary(Unary::Floor, x) if let Expr::Binary(Binary::Div, a, b) = &**x => {
                (a, b, true)
            }
            _ => return None,
        };
        let is_whole = is_linear(a) || !is_rounded && is_polynomial(a);
        (is_whole && is_linear(other) && !matches!(**b, Expr::Const(_)) && self.is_positive(b))
            .then_some(())?;
        let with = |op, factor| {
            let product = Expr::binary(Binary::Mul, factor, (**b).clone());
            with_one_product(op, a, &product).unwrap_or(Cond::Compare(op, (**a).clone(), product))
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

/// An inequality such as `x >= (k + 1 / 3) * y`, in integers and with the one product `k * y`, which its move is likely to have too.
pub(super) fn with_one_product(op: Compare, x: &Expr, y: &Expr) -> Option<Cond> {
    let gap = Expr::binary(Binary::Sub, x.clone(), y.clone());
    let whole = fraction(&gap).map_or(gap, |(dividend, _)| dividend);
    (!matches!(op, Compare::Eq | Compare::Ne) && is_polynomial(&whole) && !is_linear(&whole))
        .then_some(())?;
    let mut sum = Analysis::default().polynomial(&whole);
    let others = Vec::from_iter(sum.0.extract_if(.., |(_, factors)| factors.len() > 1));
    let [(times, factors)] = &others[..] else {
        return None;
    };
    let ([var @ Expr::Var(_), heap @ Expr::Heap(_)] | [heap @ Expr::Heap(_), var @ Expr::Var(_)]) =
        &factors[..]
    else {
        return None;
    };
    let product = Expr::binary(Binary::Mul, var.clone(), heap.clone());
    let product = Expr::binary(Binary::Mul, Expr::Const(times.clone()), product);
    let rest = Affine::of(&sum.to_expr())?.times(-1)?;
    Some(Cond::Compare(op, product, rest.to_expr()))
}

fn is_ratio(expr: &Expr) -> bool {
    matches!(expr, Expr::Binary(Binary::Div, ..))
}

fn is_linear(expr: &Expr) -> bool {
    let is_natural = || Cond::Compare(Compare::Ge, expr.clone(), Expr::int(0));
    matches!(expr, Expr::Const(_)) || Region::of(&is_natural()).is_some()
}

/// Whether `expr` is the `number` over the `divisor`, rounded either way.
fn is_quotient(expr: &Expr, number: &Expr, divisor: &Expr) -> bool {
    let over = |op| Expr::binary(op, number.clone(), divisor.clone());
    *expr == over(Binary::FloorDiv)
        || [Unary::Floor, Unary::Ceil]
            .into_iter()
            .any(|rounding| *expr == Expr::unary(rounding, over(Binary::Div)))
}
