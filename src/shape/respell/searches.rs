//! Loops that only search a short list, or for a cofactor or a divisor.

use super::exact::is_polynomial;
use super::{Speller, remainder};
use crate::formula::simplify::Simplifier;
use crate::formula::{Binary, Compare, Cond, Expr, Factoring, Items, Leaf, Loop, Predicate, Unary};
use crate::shape::Affine;
use crate::shape::parts::clauses;

/// A search that would be written out as more comparisons stays one.
const MOST_COMPARISONS: usize = 16;

/// Whether a turn of `loops` meets `cond`, with a case for each item of the first, if that is a short list whose items cannot fail.
pub(super) fn written_out(loops: &[Loop], cond: &Cond) -> Option<Cond> {
    let (first, inner) = loops.split_first()?;
    let Items::List(list) = &first.items else {
        return None;
    };
    let whole = Cond::Any(loops.into(), cond.clone().into());
    (comparisons(&whole) <= MOST_COMPARISONS && list.iter().all(is_polynomial)).then_some(())?;
    let rest = match inner {
        [] => cond.clone(),
        _ => Cond::Any(inner.into(), cond.clone().into()),
    };
    let case = |item: &Expr| {
        Simplifier::default()
            .with(first.var, item.clone())
            .cond(&rest)
    };
    Some(Cond::any(list.iter().map(case).collect()))
}

/// How many `cond` has once all its searches of lists are written out.
fn comparisons(cond: &Cond) -> usize {
    match cond {
        Cond::Not(a) => comparisons(a),
        Cond::And(a, b) | Cond::Or(a, b) => comparisons(a).saturating_add(comparisons(b)),
        Cond::Any(loops, a) => (loops.iter()).fold(comparisons(a), |all, each| match &each.items {
            Items::List(list) => all.saturating_mul(list.len()),
            _ => all,
        }),
        _ => 1,
    }
}

impl Speller {
    /// If `cond` says that the variable of `each` times a divisor is a number: whether a turn meets it, and that turn.
    pub fn cofactor(&self, each: &Loop, cond: &Cond) -> Option<(Cond, Expr)> {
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
        let is_within = |it: &Expr| Cond::Compare(Compare::Le, it.clone(), last.clone());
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
        let has_turn = remainder(Compare::Eq, number, divisor).and(has_turn);
        Some(
            match self.is_natural(number) && self.proves(&is_within(number)) {
                true => (has_turn, turn),
                false => (has_turn.and(is_within(reached)), turn),
            },
        )
    }

    /// If `each` looks for a divisor of two numbers, or a proper one of one: that they are not coprime, or that it is composite.
    pub fn divisor(&self, each: &Loop, cond: &Cond) -> Option<Cond> {
        let (var, one) = (Expr::Var(each.var), Expr::int(1));
        let is = |op, end: &Expr| Cond::Compare(op, var.clone(), end.clone());
        let (mut numbers, mut limits, mut is_prime) = (Vec::new(), Vec::new(), false);
        match &each.items {
            Items::Range(first, last) if self.is_positive(first) => {
                limits.extend([is(Compare::Ge, first), is(Compare::Le, last)])
            }
            Items::Factoring(kind, number) if self.is_positive(number) => {
                is_prime = *kind == Factoring::Primes;
                numbers.push(number.clone());
            }
            _ => return None,
        }
        for clause in clauses(cond.clone()) {
            match divided(&clause, &var) {
                Some(number) => numbers.push(number.clone()),
                None if clause == Cond::Test(Predicate::Prime, var.clone()) => is_prime = true,
                None => limits.push(clause),
            }
        }
        let positive = Vec::from_iter(numbers.iter().filter(|it| self.is_positive(it)));
        (!positive.is_empty() && numbers.iter().all(|it| is_plain(it, each))).then_some(())?;
        // The limits must keep the least prime that would do, and leave out each divisor that proves nothing.
        let (kept, useless, found) = match &numbers[..] {
            [x, y] => {
                let gcd = Expr::binary(Binary::Gcd, x.clone(), y.clone());
                let kept = Cond::all(positive.iter().map(|it| is(Compare::Le, it)).collect());
                (kept, None, Cond::Compare(Compare::Gt, gcd, one.clone()))
            }
            [x] => {
                let half = Expr::binary(Binary::FloorDiv, x.clone(), Expr::int(2));
                // A limit at the root keeps the least prime of a composite, and leaves out any number but 1.
                let root = is(Compare::Le, &Expr::unary(Unary::Isqrt, x.clone()));
                let has_root = limits.extract_if(.., |it| *it == root).count() > 0;
                let is_large = Cond::Compare(Compare::Gt, x.clone(), one.clone());
                let is_composite = is_large.and(Cond::Test(Predicate::Prime, x.clone()).negated());
                (
                    is(Compare::Le, &half),
                    (!has_root).then_some(x),
                    is_composite,
                )
            }
            _ => return None,
        };
        let limits = Cond::all(limits);
        let lacks = |it| (self.given(is(Compare::Eq, it))).proves(&limits.clone().negated());
        (self.given(is(Compare::Gt, &one).and(kept)).proves(&limits)
            && useless
                .into_iter()
                .chain((!is_prime).then_some(&one))
                .all(lacks))
        .then_some(found)
    }
}

/// The number that a positive `divisor` divides, if that is what `clause` says.
fn divided<'a>(clause: &'a Cond, divisor: &Expr) -> Option<&'a Expr> {
    let (comparison, truth) = match clause {
        Cond::Not(a) => (&**a, false),
        _ => (clause, true),
    };
    let Cond::Compare(op, Expr::Binary(Binary::Mod, number, by), bound) = comparison else {
        return None;
    };
    let bound = bound.as_i64().filter(|it| (0..=1).contains(it))?;
    let passes = |rest: i64| op.holds(rest.cmp(&bound)) == truth;
    (**by == *divisor && passes(0) && !passes(1) && !passes(2)).then_some(number)
}

/// Whether `expr` is affine, and the same at every turn of `each`.
fn is_plain(expr: &Expr, each: &Loop) -> bool {
    Affine::of(expr).is_some() && !expr.mentions(&|it| it == Leaf::Var(each.var))
}
