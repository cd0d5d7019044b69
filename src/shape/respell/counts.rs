//! Counts that only ask whether anything is counted.

use super::Speller;
use crate::formula::{Binary, Compare, Cond, Expr, Fold, Items};
use crate::shape::{Affine, Region};

impl Speller {
    /// `any` or `not any`, for a comparison of a `count` that sets its least value apart from all others.
    pub fn count(&self, op: Compare, count: &Expr, bound: &Expr) -> Option<Cond> {
        let (least, any) = match count {
            Expr::Fold(Fold::Sum, items) if let Items::Each { loops, guard, item } = &**items => {
                let [each] = &loops[..] else { return None };
                let found = (**guard).clone().and(flag(item)?.clone());
                (0, self.divisor(each, &found)?)
            }
            Expr::Binary(Binary::Add, ..) => {
                let mut tests = Vec::new();
                (gather(count, &mut tests)?, Cond::any(tests))
            }
            _ => return None,
        };
        let excess = bound.as_i64()?.checked_sub(least)?;
        let holds = |more: i64| op.holds(more.cmp(&excess));
        ((0..=1).contains(&excess) && holds(0) != holds(1) && holds(1) == holds(2))
            .then(|| if holds(1) { any } else { any.negated() })
    }
}

/// The condition that `item` counts.
fn flag(item: &Expr) -> Option<&Cond> {
    match item {
        Expr::If(test, yes, no) if (yes.as_i64(), no.as_i64()) == (Some(1), Some(0)) => Some(test),
        _ => None,
    }
}

/// How many items of a `sum` count at any position. Its other items must count linear conditions, which go to `tests`.
fn gather(sum: &Expr, tests: &mut Vec<Cond>) -> Option<i64> {
    if let Expr::Binary(Binary::Add, x, y) = sum {
        return gather(x, tests)?.checked_add(gather(y, tests)?);
    }
    match flag(sum) {
        None => sum.as_i64(),
        // In `count(g == h for g in x)`, each heap meets itself.
        Some(Cond::Compare(Compare::Eq, x, y)) if x == y && Affine::of(x).is_some() => Some(1),
        Some(test) => {
            tests.push(test.clone());
            Region::of(test).map(|_| 0)
        }
    }
}
