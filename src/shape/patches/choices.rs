//! Cuts a formula in two at an `if`, a `min`, a `max` or an `abs`.

use crate::formula::{Binary, Cond, Expr, Unary};
use crate::shape::{Affine, Region};

/// A linear test, and what `expr` is where that holds and where it does not, by its first `if`.
pub(super) fn branches(expr: &Expr) -> Cases<Cond> {
    in_two(expr, &|part| match part {
        Expr::If(test, yes, no) if Region::of(test).is_some() => {
            Some(((**test).clone(), [(**yes).clone(), (**no).clone()]))
        }
        _ => None,
    })
}

/// A form, and what `expr` is where that is at least 0 and where it is not, by one `min`, `max` or `abs` of affine forms.
pub(super) fn choice(expr: &Expr) -> Cases<Affine> {
    in_two(expr, &|part| {
        if let Expr::Unary(Unary::Abs, x) = part {
            let form = Affine::of(x)?;
            return Some((form.clone(), [form.to_expr(), form.times(-1)?.to_expr()]));
        }
        let Expr::Binary(op @ (Binary::Min | Binary::Max), x, y) = part else {
            return None;
        };
        let gap = Affine::of(y)?.plus(-1, &Affine::of(x)?)?;
        let wins = gap.times(if *op == Binary::Min { 1 } else { -1 })?;
        Some((wins, [(**x).clone(), (**y).clone()]))
    })
}

/// The same within a division by a number, which is then linear in each case.
pub(super) fn divided_choice(expr: &Expr) -> Cases<Affine> {
    in_two(expr, &|part| match part {
        Expr::Binary(Binary::Mod | Binary::FloorDiv, _, by) if by.as_i64().is_some() => {
            choice(part)
        }
        _ => None,
    })
}

/// What tells some cases apart, and a formula for each.
type Cases<T> = Option<(T, [Expr; 2])>;

/// `expr` in both cases of its first operand that can be `cut` in two.
fn in_two<T>(expr: &Expr, cut: &dyn Fn(&Expr) -> Cases<T>) -> Cases<T> {
    let within = |operand, whole: &dyn Fn(Expr) -> Expr| {
        in_two(operand, cut).map(|(test, cases)| (test, cases.map(whole)))
    };
    cut(expr).or_else(|| match expr {
        Expr::Unary(op, x) => within(x, &|x| Expr::unary(*op, x)),
        Expr::Binary(op, x, y) => within(x, &|x| Expr::binary(*op, x, (**y).clone()))
            .or_else(|| within(y, &|y| Expr::binary(*op, (**x).clone(), y))),
        _ => None,
    })
}
