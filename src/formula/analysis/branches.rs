//! What the test of an `if` tells of the branch that is taken, as in `0 if y == 0 else x // y`.
//!
//! Only those who ask get this, since code that works out both branches must not rely on it.

use std::cmp::Ordering;

use super::{Analysis, Known};
use crate::formula::{Cond, Expr};

impl Analysis {
    /// The same, but it judges each `if` of `expr` a branch at a time.
    pub(crate) fn by_branches(self, expr: &Expr) -> Self {
        match expr {
            Expr::Unary(_, x) => self.by_branches(x),
            Expr::Binary(_, x, y) => self.by_branches(x).by_branches(y),
            Expr::If(test, yes, no) => {
                let all = self.by_branches_of(test);
                let branch = |truth, it| all.clone().given(test, truth).by_branches(it).of(it);
                let known = branch(true, yes).or(&branch(false, no));
                let known = known.needing(&all.truth(test));
                all.with(expr.clone(), known)
            }
            _ => self,
        }
    }

    /// The same for the formulas that `cond` compares.
    pub(crate) fn by_branches_of(self, cond: &Cond) -> Self {
        match cond {
            Cond::Compare(_, x, y) => self.by_branches(x).by_branches(y),
            Cond::Not(a) => self.by_branches_of(a),
            Cond::And(a, b) | Cond::Or(a, b) => self.by_branches_of(a).by_branches_of(b),
            _ => self,
        }
    }

    /// For where `cond` has the value `truth`.
    fn given(self, cond: &Cond, truth: bool) -> Self {
        let (op, part, bound) = match cond {
            Cond::Not(a) => return self.given(a, !truth),
            Cond::And(a, b) | Cond::Or(a, b) if matches!(cond, Cond::And(..)) == truth => {
                return self.given(a, truth).given(b, truth);
            }
            Cond::Compare(op, x, y) if let Some(bound) = y.as_i64() => (*op, x, bound),
            Cond::Compare(op, x, y) if let Some(bound) = x.as_i64() => (op.mirrored(), y, bound),
            _ => return self,
        };
        let known = self.of(part);
        if !known.is_integer() || matches!(part, Expr::Const(_)) {
            return self;
        }
        let may = |order| op.holds(order) == truth;
        let gap = i64::from(!may(Ordering::Equal));
        let is_least = !may(Ordering::Less) || known.at_least(bound);
        let is_most = !may(Ordering::Greater) || known.at_most(bound);
        let ends = Known::integers(
            bound.checked_add(gap).filter(|_| is_least),
            bound.checked_sub(gap).filter(|_| is_most),
        );
        self.with(part.clone(), known.within(&ends))
    }
}
