//! Amounts that may be huge, and searches for the end of a range.

use super::Patch;
use super::read::{Reader, factors};
use crate::formula::{Binary, Expr, Fold, Items};
use crate::shape::{Affine, Region, Term, region};

impl Reader<'_> {
    /// The form of a `target` whose amount may not fit a machine integer, as with `2 ** j * y`.
    ///
    /// Any factor that is larger than the heap makes no move, so the least of those stands for all.
    pub fn capped(&mut self, mut patch: Patch, target: &Expr) -> Option<(Patch, Affine)> {
        let Expr::Binary(Binary::Sub, from, amount) = target else {
            return None;
        };
        let (from, facts) = (Affine::of(from)?, patch.facts(self.domain));
        let too_much = Expr::int(facts.bounds(&from).1?.checked_add(1)?.max(1));
        let capped = |factor: Expr| {
            let known = facts.analysis(&factor).of(&factor);
            (known.is_integer() && known.at_least(0)).then(|| match Affine::of(&factor) {
                Some(_) => factor,
                None => Expr::binary(Binary::Min, factor, too_much.clone()),
            })
        };
        facts.analysis(amount).of(amount).is_total().then_some(())?;
        let factors = factors(amount).into_iter().map(capped);
        let amount = Expr::joined(Binary::Mul, factors.collect::<Option<Vec<_>>>()?)?;
        let amount = Affine::of(&self.call(&mut patch, &amount)?)?;
        Some((patch, from.plus(-1, &amount)?))
    }

    /// `min(y, x // 4)` for `max(v for v in 0..y if 4 * v <= x)`, and the like, if there is sure to be such a number.
    pub fn extreme(&self, patch: &Patch, fold: Fold, items: &Items) -> Option<Expr> {
        let (Fold::Min | Fold::Max, Items::Each { loops, guard, item }) = (fold, items) else {
            return None;
        };
        let [each] = &loops[..] else { return None };
        let is_range = matches!(each.items, Items::Range(..));
        (is_range && *item == Expr::Var(each.var)).then_some(())?;
        let (mut limits, mut unions) = (Vec::new(), Vec::new());
        Region::All(vec![region::Reader::new().turns(each)?, Region::of(guard)?])
            .split(&mut limits, &mut unions);

        // The least is the greatest, with the sign turned.
        let (var, sign) = (Term::Var(each.var), if fold == Fold::Max { 1 } else { -1 });
        let factor = |limit: &Affine| sign * limit.coefficient(var);
        let (ends, others): (Vec<_>, Vec<_>) = limits.iter().partition(|it| factor(it) < 0);
        let facts = patch.facts(self.domain);
        let is_met = |other: &&Affine| match factor(other) {
            0 => facts.ensures(other),
            1 => (ends.iter()).all(|end| {
                let room = end.plus(-factor(end), other);
                room.is_some_and(|it| facts.ensures(&it))
            }),
            _ => false,
        };
        (unions.is_empty() && others.iter().all(is_met)).then_some(())?;
        let end = |end: &Affine| {
            let rest = end.replaced(var, &Affine::default())?.to_expr();
            Some(match -factor(end) {
                1 => rest,
                by => Expr::binary(Binary::FloorDiv, rest, Expr::int(by)),
            })
        };
        let ends = ends.into_iter().map(end).collect::<Option<Vec<_>>>()?;
        Some(Expr::binary(
            Binary::Mul,
            Expr::int(sign),
            Expr::joined(Binary::Min, ends)?,
        ))
    }
}
