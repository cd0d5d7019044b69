//! Guards in the one spelling that is read best: `n % d == 0` for each way to say that `d` divides
//! `n`, and `k <= 2 * l` for `k / l <= 2`.
//!
//! Only piecewise linear formulas of integers are touched, and only where the divisor is proved
//! positive. So nothing that is dropped or added can fail.

use super::{Affine, Facts, Move, Region, conjuncts};
use crate::formula::simplify::Simplifier;
use crate::formula::{
    Analysis, Binary, Compare, Cond, Expr, Factoring, Items, Leaf, Loop, Predicate, Unary, ops,
};
use crate::game::Rules;

impl Move {
    /// The same moves from the positions that exist under `rules`.
    pub(super) fn respelled(mut self, rules: &Rules) -> Self {
        self = self.by_takes().unwrap_or(self);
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
        let size = match Analysis::default().inside(&self.loops[..place]).of(x) {
            known if known.at_least(0) => x.clone(),
            _ => Expr::unary(Unary::Abs, x.clone()),
        };
        trial.guard = is_factor(kind, &size, self.loops[place].var).and(trial.guard);
        trial.loops[place].items = Items::Range(Expr::int(1), size);
        trial
    }
}

/// That a positive variable is a factor of this `kind` of a `number`.
pub(super) fn is_factor(kind: Factoring, number: &Expr, var: usize) -> Cond {
    let divides = remainder(Compare::Eq, number, &Expr::Var(var));
    match kind {
        Factoring::Primes => divides.and(Cond::Test(Predicate::Prime, Expr::Var(var))),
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
            Cond::Not(a) => Some(self.cond(a).negated()),
            Cond::And(a, b) => Some(self.cond(a).and(self.given((**a).clone()).cond(b))),
            Cond::Or(a, b) => Some(self.cond(a).or(self.cond(b))),
            Cond::Compare(op, x, y) => (self.equation(*op, x, y))
                .or_else(|| self.equation(*op, y, x))
                .or_else(|| self.multiplied_out(*op, x, y))
                .or_else(|| self.multiplied_out(op.mirrored(), y, x)),
            Cond::In(x, Items::Heaps(heaps)) => {
                let list = heaps.clone().map(Expr::Heap).collect();
                Some(Cond::In(x.clone(), Items::List(list)))
            }
            Cond::In(divisor, Items::Factoring(Factoring::Divisors, heap @ Expr::Heap(_))) => {
                let has_some = Cond::Compare(Compare::Gt, heap.clone(), Expr::int(0));
                (Affine::of(divisor).is_some() && self.is_positive(divisor))
                    .then(|| has_some.and(remainder(Compare::Eq, heap, divisor)))
            }
            Cond::Any(loops, a) if let [each] = &loops[..] => {
                (self.cofactor(each, a).map(|it| it.0)).or_else(|| self.common_factor(each, a))
            }
            _ => None,
        };
        respelled.unwrap_or_else(|| cond.clone())
    }

    fn equation(&self, op: Compare, x: &Expr, y: &Expr) -> Option<Cond> {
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
                let raised = Expr::binary(Binary::Add, (**a).clone(), Expr::int(1));
                (is_plain && self.is_positive(&raised) && self.is_positive(b)).then_some(())?;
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
    fn multiplied_out(&self, op: Compare, ratio: &Expr, other: &Expr) -> Option<Cond> {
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

    /// If `cond` says that the variable of `each` times a divisor is a number: whether a turn meets it, and that turn.
    fn cofactor(&self, each: &Loop, cond: &Cond) -> Option<(Cond, Expr)> {
        let (Cond::Compare(Compare::Eq, x, y), Items::Range(first, last)) = (cond, &each.items)
        else {
            return None;
        };
        let (Expr::Binary(Binary::Mul, a, b), number) =
            ([(x, y), (y, x)].into_iter()).find(|it| Affine::of(it.0).is_none())?
        else {
            return None;
        };
        let mut orders = [(&**a, &**b), (&**b, &**a)].into_iter();
        let divisor = orders.find(|it| *it.0 == Expr::Var(each.var))?.1;
        let turn = Expr::binary(Binary::FloorDiv, number.clone(), divisor.clone());
        let (reached, last) = match last {
            Expr::Binary(Binary::FloorDiv, most, by) if **by == *divisor => (number, &**most),
            _ => (&turn, last),
        };
        let is_within = Cond::Compare(Compare::Le, reached.clone(), last.clone());
        ([number, divisor, first, last]
            .iter()
            .all(|it| is_plain(it, each))
            && self.is_positive(divisor))
        .then_some(())?;
        // Multiplied out, a constant start bounds the divisor too, which shows that a split descends.
        let least = Expr::binary(Binary::Mul, first.clone(), divisor.clone());
        let has_turn = match first.as_i64() {
            Some(_) => Cond::Compare(Compare::Ge, number.clone(), least),
            None => Cond::Compare(Compare::Ge, turn.clone(), first.clone()),
        };
        let has_turn = remainder(Compare::Eq, number, divisor)
            .and(has_turn)
            .and(is_within);
        Some((has_turn, turn))
    }

    /// If `cond` says that a prime factor, the variable of `each`, divides another number too: that the two are not coprime.
    fn common_factor(&self, each: &Loop, cond: &Cond) -> Option<Cond> {
        let (Items::Factoring(Factoring::Primes, number), var) = (&each.items, Expr::Var(each.var))
        else {
            return None;
        };
        let (op, comparison) = match cond {
            Cond::Not(a) => (Compare::Ne, &**a),
            _ => (Compare::Eq, cond),
        };
        let Cond::Compare(_, Expr::Binary(_, other, _), _) = comparison else {
            return None;
        };
        let gcd = Expr::binary(Binary::Gcd, (**other).clone(), number.clone());
        (*comparison == remainder(op, other, &var)
            && is_plain(other, each)
            && is_plain(number, each)
            && self.is_positive(number))
        .then(|| Cond::Compare(Compare::Gt, gcd, Expr::int(1)))
    }

    fn is_positive(&self, expr: &Expr) -> bool {
        Region::of(&Cond::Compare(Compare::Ge, expr.clone(), Expr::int(1)))
            .is_some_and(|it| Facts::of_position(self.heaps, &self.known).implies(&it))
    }
}

/// Whether `expr` is affine, and the same at every turn of `each`.
fn is_plain(expr: &Expr, each: &Loop) -> bool {
    Affine::of(expr).is_some() && !expr.mentions(&|it| it == Leaf::Var(each.var))
}

fn remainder(op: Compare, number: &Expr, divisor: &Expr) -> Cond {
    let rest = Expr::binary(Binary::Mod, number.clone(), divisor.clone());
    Cond::Compare(op, rest, Expr::int(0))
}

/// Whether `expr` is the `number` over the `divisor`, rounded either way.
fn is_quotient(expr: &Expr, number: &Expr, divisor: &Expr) -> bool {
    let over = |op| Expr::binary(op, number.clone(), divisor.clone());
    *expr == over(Binary::FloorDiv)
        || [Unary::Floor, Unary::Ceil]
            .into_iter()
            .any(|rounding| *expr == Expr::unary(rounding, over(Binary::Div)))
}
