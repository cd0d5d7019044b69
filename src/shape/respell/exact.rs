//! Formulas with a division that their move shows to be exact, such as `n * (d - 1) / d` for a divisor `d`.

use super::remainder;
use crate::formula::{Analysis, Binary, Compare, Cond, Expr, Items};
use crate::shape::parts::clauses;
use crate::shape::{Affine, Move};

impl Move {
    /// The same moves, with such divisions cancelled or else rounded, so that they are plainly integers.
    pub(super) fn cancelled(mut self) -> Self {
        let mut all = Vec::new();
        for each in &self.loops {
            match &each.items {
                Items::Factoring(_, number) => {
                    all.push((number.clone(), Expr::Var(each.var), true))
                }
                Items::Range(..) | Items::Open { .. } => {}
                // Its variable may be no integer.
                _ => return self,
            }
        }
        for clause in clauses(self.guard.clone()) {
            if let Cond::Compare(Compare::Eq, Expr::Binary(Binary::Mod, x, y), rest) = clause {
                all.extend((rest.as_i64() == Some(0)).then_some((*x, *y, false)));
            }
        }
        for (number, divisor, mut is_known) in all {
            if Affine::of(&number).and(Affine::of(&divisor)).is_some() {
                let exact = Exact { number, divisor };
                (self.targets.iter_mut()).for_each(|it| *it = exact.expr(it));
                self.guard = exact.guard(&self.guard, &mut is_known);
            }
        }
        self
    }
}

/// Two affine formulas, of which the second divides the first and is not 0.
struct Exact {
    number: Expr,
    divisor: Expr,
}

impl Exact {
    fn expr(&self, expr: &Expr) -> Expr {
        let Expr::Binary(op, x, y) = expr else {
            return expr.clone();
        };
        let (x, y) = (self.expr(x), self.expr(y));
        let cancelled = match op {
            Binary::Div | Binary::FloorDiv if y == self.divisor => self.over(&x),
            Binary::Mul if x == self.divisor => self.times(&y),
            Binary::Mul if y == self.divisor => self.times(&x),
            _ => None,
        };
        cancelled.unwrap_or_else(|| Expr::binary(*op, x, y))
    }

    /// Cancels in the comparisons of a `guard` that are reached only once the division `is_known` to be exact.
    fn guard(&self, guard: &Cond, is_known: &mut bool) -> Cond {
        match guard {
            Cond::And(a, b) => self.guard(a, is_known).and(self.guard(b, is_known)),
            Cond::Compare(op, x, y) if *is_known => Cond::Compare(*op, self.expr(x), self.expr(y)),
            _ => {
                *is_known |= *guard == remainder(Compare::Eq, &self.number, &self.divisor);
                guard.clone()
            }
        }
    }

    fn quotient(&self) -> Expr {
        Expr::binary(Binary::FloorDiv, self.number.clone(), self.divisor.clone())
    }

    /// `x` over the divisor, if that is an integer.
    fn over(&self, x: &Expr) -> Option<Expr> {
        if *x == self.number {
            return Some(self.quotient());
        } else if let (Some(form), Some(by)) =
            (Affine::of(x), self.divisor.as_i64().filter(|&it| it > 0))
        {
            let rest = form.plus(-1, &Affine::of(&self.number)?)?;
            let is_even = rest.terms().all(|it| it.1 % by == 0) && rest.constant % by == 0;
            return is_even.then(|| Expr::binary(Binary::FloorDiv, x.clone(), Expr::int(by)));
        }
        is_polynomial(x).then_some(())?;
        let mut sum = Analysis::default().polynomial(x);
        for (_, factors) in &mut sum.0 {
            match factors.iter().position(|it| *it == self.divisor) {
                Some(place) => drop(factors.remove(place)),
                None => *factors.iter_mut().find(|it| **it == self.number)? = self.quotient(),
            }
        }
        Some(sum.to_expr())
    }

    /// `x` times the divisor, if it is the quotient plus or minus a number.
    fn times(&self, x: &Expr) -> Option<Expr> {
        match x {
            Expr::Binary(op @ (Binary::Add | Binary::Sub), x, y) if y.as_i64().is_some() => {
                let more = Expr::binary(Binary::Mul, (**y).clone(), self.divisor.clone());
                Some(Expr::binary(*op, self.times(x)?, more))
            }
            _ => (*x == self.quotient()).then(|| self.number.clone()),
        }
    }
}

/// Whether it only adds and multiplies affine formulas, and so is an integer and cannot fail.
pub(super) fn is_polynomial(expr: &Expr) -> bool {
    match expr {
        Expr::Binary(Binary::Pow, x, y) if matches!(y.as_i64(), Some(2 | 3)) => {
            Affine::of(x).is_some()
        }
        Expr::Binary(Binary::Add | Binary::Sub | Binary::Mul, x, y) => {
            is_polynomial(x) && is_polynomial(y)
        }
        _ => Affine::of(expr).is_some(),
    }
}
