//! Guards in the one spelling that is read best: `n % d == 0` for each way to say that `d` divides
//! `n`, and `k <= 2 * l` for `k / l <= 2`.
//!
//! Only polynomials and piecewise linear formulas of integers are touched, and only where the divisor is proved
//! positive. So nothing that is dropped or added can fail.

mod comparisons;
mod comprehensions;
mod counts;
mod exact;
mod searches;

pub(super) use self::comprehensions::flattened;

use self::comparisons::with_one_product;
use self::searches::written_out;
use super::{Affine, Facts, Move, Region, conjuncts};
use crate::formula::simplify::Simplifier;
use crate::formula::{
    Analysis, Binary, Compare, Cond, Expr, Factoring, Items, Loop, Predicate, Unary,
};
use crate::game::Rules;

impl Move {
    /// The same moves from the positions that exist under `rules`.
    pub(super) fn respelled(self, rules: &Rules) -> Self {
        let moves = self.by_takes().unwrap_or(self);
        moves.with_plain_guard(rules).cancelled()
    }

    fn with_plain_guard(mut self, rules: &Rules) -> Self {
        let is_range = |each: &Loop| matches!(each.items, Items::Range(..) | Items::Open { .. });
        if self.guard == Cond::TRUE || !self.loops.iter().all(is_range) {
            return self;
        }
        self.guard = Speller::inside(&self.loops, rules).cond(&self.guard);

        // In `for a in 2..n, b in 2..n if a * b == n`, the last loop has one turn at most.
        let guard = conjuncts(&self.guard);
        let place = guard.iter().position(|it| Region::of(it).is_none());
        // That loop goes, so nothing may be proved from its having a turn.
        if let Some((place, (last, outer))) = place.zip(self.loops.split_last())
            && let Some((has_turn, turn)) =
                Speller::inside(outer, rules).cofactor(last, guard[place])
        {
            let mut known = Simplifier::default().with(last.var, turn);
            let others =
                (guard[..place].iter().chain(&guard[place + 1..])).map(|it| known.cond(it));
            self.guard = has_turn.and(Cond::all(others.collect()));
            (self.targets.iter_mut()).for_each(|it| *it = known.expr(it));
            self.loops.pop();
        }
        self
    }

    /// Turns `x % y + q * y for q in 0..x // y - 1` into `x - k * y for k in 1..x // y`.
    fn by_takes(&self) -> Option<Self> {
        let each = self.loops.last()?;
        let (turn, Items::Range(first, last)) = (Expr::Var(each.var), &each.items) else {
            return None;
        };
        let (heap, x, y) = self.targets.iter().enumerate().find_map(|(heap, target)| {
            let Expr::Binary(Binary::Add, a, b) = target else {
                return None;
            };
            [(&**a, &**b), (&**b, &**a)]
                .into_iter()
                .find_map(|it| match it {
                    (Expr::Binary(Binary::Mod, x, y), Expr::Binary(Binary::Mul, a, b))
                        if [(&**a, b), (&**b, a)].contains(&(&turn, y)) =>
                    {
                        Some((heap, (**x).clone(), (**y).clone()))
                    }
                    _ => None,
                })
        })?;
        let quotient = Expr::binary(Binary::FloorDiv, x.clone(), y.clone());
        let least = match last {
            Expr::Binary(Binary::Sub, whole, less) if **whole == quotient => less.as_i64()?,
            _ => (*last == quotient).then_some(0)?,
        };
        (Affine::of(&x).and(Affine::of(&y)).is_some()).then_some(())?;
        let less = |amount| Expr::binary(Binary::Sub, quotient.clone(), amount);
        // The range still divides by `y`, so it fails where it did.
        let items = Items::Range(Expr::int(least), less(Expr::int(first.as_i64()?)));
        let mut old = Simplifier::default().with(each.var, less(turn.clone()));
        let mut taken = Self {
            loops: self.loops.clone(),
            guard: old.cond(&self.guard),
            targets: self.targets.iter().map(|it| old.expr(it)).collect(),
        };
        taken.loops.last_mut()?.items = Simplifier::default().items(&items);
        taken.targets[heap] = Expr::binary(Binary::Sub, x, Expr::binary(Binary::Mul, turn, y));
        Some(taken)
    }

    /// The same moves, with the loop at `place` over all the numbers that might divide the integer `x`.
    pub(super) fn by_trial(&self, place: usize, kind: Factoring, x: &Expr) -> Self {
        let mut trial = self.clone();
        let analysis = Analysis::default().inside(&self.loops[..place]);
        let is_natural = |it: &Expr| analysis.of(it).at_least(0);
        let size = match is_natural(x) {
            true => x.clone(),
            false => Expr::unary(Unary::Abs, x.clone()),
        };
        trial.guard = is_factor(kind, &size, &Expr::Var(self.loops[place].var)).and(trial.guard);
        // A sum bounds the divisors of a gcd too, and takes no call.
        let operands = of_gcd(x);
        let is_plain =
            |it: &&Expr| Affine::of(it).is_some() && is_natural(it) && analysis.of(it).is_integer();
        let sum = || Expr::joined(Binary::Add, operands.iter().copied().cloned());
        let last = operands
            .iter()
            .all(is_plain)
            .then(sum)
            .flatten()
            .unwrap_or(size);
        trial.loops[place].items = Items::Range(Expr::int(1), last);
        trial
    }
}

/// A condition on any position of so many `heaps`, simplified and respelled.
pub(super) fn cond(cond: &Cond, heaps: usize) -> Cond {
    let known = Cond::TRUE;
    Speller { known, heaps }.cond(&Simplifier::default().cond(cond))
}

/// The numbers that `expr` is the gcd of, or else itself.
pub(super) fn of_gcd(expr: &Expr) -> Vec<&Expr> {
    match expr {
        Expr::Binary(Binary::Gcd, a, b) => [of_gcd(a), of_gcd(b)].concat(),
        _ => vec![expr],
    }
}

/// That a positive `factor` is one of this `kind` of a `number`.
pub(super) fn is_factor(kind: Factoring, number: &Expr, factor: &Expr) -> Cond {
    let divides = remainder(Compare::Eq, number, factor);
    match kind {
        Factoring::Primes => divides.and(Cond::Test(Predicate::Prime, factor.clone())),
        Factoring::Divisors => divides,
    }
}

struct Speller {
    /// What holds wherever a condition is reached.
    known: Cond,
    heaps: usize,
}

impl Speller {
    fn inside(loops: &[Loop], rules: &Rules) -> Self {
        let turns = |each: &Loop| {
            let is = |op, end: &Expr| Cond::Compare(op, Expr::Var(each.var), end.clone());
            match &each.items {
                Items::Range(first, last) => is(Compare::Ge, first).and(is(Compare::Le, last)),
                Items::Open { start, .. } => is(Compare::Ge, start),
                _ => Cond::TRUE,
            }
        };
        Self {
            known: Cond::all(
                loops
                    .iter()
                    .map(turns)
                    .chain([rules.only.clone()])
                    .collect(),
            ),
            heaps: rules.heaps,
        }
    }

    fn given(&self, cond: Cond) -> Self {
        Self {
            known: self.known.clone().and(cond),
            ..*self
        }
    }

    fn cond(&self, cond: &Cond) -> Cond {
        let respelled = match cond {
            Cond::Not(a) if let Cond::Compare(Compare::Ne, x, y) = &**a => {
                Some(self.cond(&Cond::Compare(Compare::Eq, x.clone(), y.clone())))
            }
            Cond::Not(a) => Some(self.cond(a).negated()),
            Cond::And(a, b) => Some(self.cond(a).and(self.given((**a).clone()).cond(b))),
            Cond::Or(a, b) => Some(self.cond(a).or(self.given((**a).clone().negated()).cond(b))),
            Cond::Compare(op, x, y) => (self.equation(*op, x, y))
                .or_else(|| self.equation(*op, y, x))
                .or_else(|| self.count(*op, x, y))
                .or_else(|| self.count(op.mirrored(), y, x))
                .or_else(|| self.multiplied_out(*op, x, y))
                .or_else(|| self.multiplied_out(op.mirrored(), y, x))
                .or_else(|| with_one_product(*op, x, y)),
            Cond::In(x, Items::Heaps(heaps)) => {
                let list = heaps.clone().map(Expr::Heap).collect();
                Some(Cond::In(x.clone(), Items::List(list)))
            }
            Cond::In(divisor, Items::Factoring(kind, number)) => {
                let has_some = Cond::Compare(Compare::Gt, number.clone(), Expr::int(0));
                let is_plain = Affine::of(number).and(Affine::of(divisor)).is_some();
                (is_plain && self.is_natural(number) && self.is_positive(divisor))
                    .then(|| has_some.and(is_factor(*kind, number, divisor)))
            }
            Cond::In(x, Items::Each { loops, guard, item }) if **guard == Cond::TRUE => {
                let is_it = Cond::Compare(Compare::Eq, item.clone(), x.clone());
                match &loops[..] {
                    [each] => self.cofactor(each, &is_it).map(|it| it.0),
                    _ => None,
                }
            }
            Cond::Any(loops, a) if let Some(cases) = written_out(loops, a) => {
                Some(self.cond(&cases))
            }
            Cond::Any(loops, a) if let [each] = &loops[..] => {
                (self.cofactor(each, a).map(|it| it.0)).or_else(|| self.divisor(each, a))
            }
            _ => None,
        };
        respelled.unwrap_or_else(|| cond.clone())
    }

    fn is_positive(&self, expr: &Expr) -> bool {
        self.proves(&Cond::Compare(Compare::Ge, expr.clone(), Expr::int(1)))
    }

    fn is_natural(&self, expr: &Expr) -> bool {
        self.proves(&Cond::Compare(Compare::Ge, expr.clone(), Expr::int(0)))
    }

    fn proves(&self, cond: &Cond) -> bool {
        Region::of(cond).is_some_and(|it| Facts::of_position(self.heaps, &self.known).implies(&it))
    }
}

fn remainder(op: Compare, number: &Expr, divisor: &Expr) -> Cond {
    let rest = Expr::binary(Binary::Mod, number.clone(), divisor.clone());
    Cond::Compare(op, rest, Expr::int(0))
}
