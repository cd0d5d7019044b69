//! Cuts a move into patches, by running it on unknown numbers.
//!
//! Formulas are met in the order in which the rule evaluates them, and each must be proved to have a
//! value from what is known by then. So a rule that could raise an error is never read.

use std::cmp::Ordering;

use super::choices::{branches, choice, divided_choice};
use super::{Call, Function, Patch, opposite, slopes};
use crate::formula::simplify::Simplifier;
use crate::formula::{
    Analysis, Binary, Compare, Cond, Expr, Factoring, Items, Known, Leaf, Loop, Unary,
};
use crate::shape::fractions::quotient;
use crate::shape::respell::is_factor;
use crate::shape::{Affine, Facts, Move, Region, Term};

/// Variables from here on stand for quotients and the values of calls.
const FIRST_VAR: usize = 1 << 21;
/// The most cases that are looked at for one set of rules, which takes some milliseconds.
const MOST_CASES: usize = 1 << 12;
/// The most patches of a move that are looked for within the others.
const MOST_COMPARED: usize = 8;
/// Each test that is not linear doubles the cases of a sum. With more than these, its terms are calls.
const MOST_CURVED: usize = 3;
/// No open range is followed beyond this, since no board is so long.
const LAST_TURN: i64 = 1 << 36;

pub(super) struct Reader<'a> {
    /// The positions that the patches must be right for.
    pub domain: &'a Facts,
    next_var: usize,
    cases_left: usize,
}

impl<'a> Reader<'a> {
    pub fn new(domain: &'a Facts) -> Self {
        Self {
            domain,
            next_var: FIRST_VAR,
            cases_left: MOST_CASES,
        }
    }

    /// The patches of a move from where `cond` holds, with no thought yet for whether their targets exist.
    pub fn patches(&mut self, written: &Move, cond: &Cond) -> Option<Vec<Patch>> {
        let patches = self.given(Patch::default(), cond, true)?;
        let mut patches = self.passing(patches, &written.loops, &written.guard)?;
        for target in &written.targets {
            let aimed = |(mut patch, form): (Patch, _)| {
                patch.targets.push(form);
                patch
            };
            patches = self.each(patches, |at, patch| {
                let cases = at.value(patch.clone(), target);
                let cases = cases.or_else(|| Some(vec![at.capped(patch, target)?]))?;
                Some(cases.into_iter().map(aimed).collect())
            })?;
        }
        for patch in &mut patches {
            patch.multiply_out(self.domain);
            self.invert_ends(patch);
        }
        // The cases of an `or` overlap, and a later guard may leave one within another.
        for place in (0..patches.len()).rev().take(MOST_COMPARED) {
            let patch = patches.remove(place);
            if !patches.iter().any(|it| patch.lies_in(it, self.domain)) {
                patches.insert(place, patch);
            }
        }
        Some(patches)
    }

    /// Each of `patches` with the turns of `loops` that pass a `guard`.
    fn passing(
        &mut self,
        mut patches: Vec<Patch>,
        loops: &[Loop],
        guard: &Cond,
    ) -> Option<Vec<Patch>> {
        for each in loops {
            patches = self.each(patches, |at, patch| at.turns(patch, each))?;
        }
        self.each(patches, |at, patch| at.given(patch, guard, true))
    }

    /// The parts of `patch` on each of which `expr` is affine, with `var` equal to it.
    fn equal(&mut self, patch: Patch, var: usize, expr: &Expr) -> Option<Vec<Patch>> {
        let cases = self.value(patch, expr)?.into_iter().map(|(patch, form)| {
            let gap = form.plus(-1, &Affine::term(Term::Var(var)))?;
            Some(patch.with([gap.times(-1)?, gap]))
        });
        cases.collect()
    }

    /// The parts of `patches` on which each order of the targets of a `group` of heaps holds, with those falling.
    pub fn sorted(&mut self, mut patches: Vec<Patch>, group: &[usize]) -> Option<Vec<Patch>> {
        for end in 2..=group.len() {
            patches = self.each(patches, |at, patch| at.insert(patch, &group[..end]))?;
        }
        Some(patches)
    }

    /// The same, if all but the last fall already.
    fn insert(&mut self, patch: Patch, group: &[usize]) -> Option<Vec<Patch>> {
        let [.., before, last] = *group else {
            return Some(vec![patch]);
        };
        let gap = patch.targets[before].plus(-1, &patch.targets[last])?;
        let step = |at: &mut Self, mut patch: Patch, &falls: &bool| {
            if falls {
                return Some(vec![patch]);
            }
            patch.targets.swap(before, last);
            at.insert(patch, &group[..group.len() - 1])
        };
        // Either order serves a tie, so that needs no case of its own.
        match gap.as_constant().is_none() && patch.facts(self.domain).ensures(&gap.times(-1)?) {
            true => step(self, patch, &false),
            false => self.by_cases(&patch, (gap, [true, false]), step),
        }
    }

    pub fn each<T, U>(
        &mut self,
        cases: Vec<T>,
        mut step: impl FnMut(&mut Self, T) -> Option<Vec<U>>,
    ) -> Option<Vec<U>> {
        let mut all = Vec::new();
        for case in cases {
            all.extend(step(self, case)?);
        }
        Some(all)
    }

    /// Takes a `step` with `second` in the parts of `patch` where `wins` is negative, and with `first` in the rest.
    pub fn by_cases<T, U>(
        &mut self,
        patch: &Patch,
        (wins, [first, second]): (Affine, [T; 2]),
        mut step: impl FnMut(&mut Self, Patch, &T) -> Option<Vec<U>>,
    ) -> Option<Vec<U>> {
        let cases = vec![(opposite(&wins)?, second), (wins, first)];
        self.each(cases, |at, (limit, case)| {
            let patches = at.meet(patch.clone(), Region::Half(limit))?;
            at.each(patches, |at, patch| step(at, patch, &case))
        })
    }

    /// Takes a `step` with the first of two cases in the parts of `patch` that pass a `test`, and with the second in the rest.
    fn by_test<T, U>(
        &mut self,
        patch: &Patch,
        (test, [yes, no]): (&Cond, [T; 2]),
        mut step: impl FnMut(&mut Self, Patch, &T) -> Option<Vec<U>>,
    ) -> Option<Vec<U>> {
        self.each(vec![(true, yes), (false, no)], |at, (truth, case)| {
            let patches = at.given(patch.clone(), test, truth)?;
            at.each(patches, |at, patch| step(at, patch, &case))
        })
    }

    fn turns(&mut self, mut patch: Patch, each: &Loop) -> Option<Vec<Patch>> {
        if let Items::Range(first, last) = &each.items
            && let Some((test, ends)) = branches(last)
                .map(|(test, lasts)| (test, lasts.map(|it| [first.clone(), it])))
                .or_else(|| {
                    branches(first)
                        .map(|(test, firsts)| (test, firsts.map(|it| [it, last.clone()])))
                })
        {
            return self.by_test(&patch, (&test, ends), |at, patch, [first, last]| {
                let (var, items) = (each.var, Items::Range(first.clone(), last.clone()));
                at.turns(patch, &Loop { var, items })
            });
        }
        if let Items::Range(first, last) = &each.items
            && let Some(lasts) = divided_choice(last)
        {
            return self.by_cases(&patch, lasts, |at, patch, last| {
                let (var, items) = (each.var, Items::Range(first.clone(), last.clone()));
                at.turns(patch, &Loop { var, items })
            });
        }
        let var = Expr::Var(each.var);
        let mut end = |op, rounding, end: &Expr| {
            let linear = Region::of(&Cond::Compare(op, var.clone(), end.clone()));
            let sloped = || slopes::rational(end, &|| patch.facts(self.domain));
            let linear = linear.or_else(|| Region::of(&Cond::Compare(op, var.clone(), sloped()?)));
            linear.or_else(|| {
                let mut wider = patch.clone();
                let end = match self.divided(&mut wider, end) {
                    Some(end)
                        if Region::of(&Cond::Compare(op, var.clone(), end.clone())).is_some() =>
                    {
                        patch = wider;
                        end
                    }
                    _ => self.linear(&mut patch, &Expr::unary(rounding, end.clone()))?,
                };
                Region::of(&Cond::Compare(op, var.clone(), end))
            })
        };
        match &each.items {
            Items::Range(first, last) => {
                let ends = vec![
                    end(Compare::Ge, Unary::Ceil, first)?,
                    end(Compare::Le, Unary::Floor, last)?,
                ];
                self.meet(patch, Region::All(ends))
            }
            Items::Open { start, until } => {
                let start = end(Compare::Ge, Unary::Ceil, start)?;
                let patches = self.meet(patch, start)?;
                self.each(patches, |at, patch| at.open(patch, each.var, until))
            }
            Items::Factoring(kind, heap @ Expr::Heap(_)) => {
                let least = Expr::int(1 + i64::from(*kind == Factoring::Primes));
                let (var, items) = (each.var, Items::Range(least, heap.clone()));
                self.passing(
                    vec![patch],
                    &[Loop { var, items }],
                    &is_factor(*kind, heap, &Expr::Var(var)),
                )
            }
            Items::Each { loops, guard, item } => {
                let patches = self.passing(vec![patch], loops, guard)?;
                self.each(patches, |at, patch| at.equal(patch, each.var, item))
            }
            Items::List(list) => self.each(list.iter().collect(), |at, item| {
                at.equal(patch.clone(), each.var, item)
            }),
            _ => None,
        }
    }

    /// The turns before `until`, which must stay true once it is.
    fn open(&mut self, mut patch: Patch, var: usize, until: &Cond) -> Option<Vec<Patch>> {
        let facts = patch.facts(self.domain);
        let analysis = patch
            .loops()
            .into_iter()
            .fold(Analysis::default(), |analysis, term| {
                let (least, most) = facts.bounds(&Affine::term(term));
                analysis.with(term.into(), Known::integers(least, most))
            });
        analysis
            .trend_of_truth(until, Leaf::Var(var))
            .never_falls
            .then_some(())?;
        if Region::of(until).is_none() {
            // A call needs bounds on its inputs.
            let has_ended = |turn: i64| {
                let until = Simplifier::default().with(var, Expr::int(turn)).cond(until);
                Region::of(&until).is_some_and(|region| facts.implies(&region))
            };
            // It is known to stay true only from the first turn on.
            let first = facts.bounds(&Affine::term(Term::Var(var))).0?;
            let end = (0..=LAST_TURN.ilog2())
                .map(|power| first + (1 << power) - 1)
                .find(|&turn| has_ended(turn))?;
            patch
                .limits
                .push(Affine::term(Term::Var(var)).times(-1)?.shifted(end)?);
        }
        self.given(patch, until, false)
    }

    /// The parts of `patch` where `cond` has the value `truth`. They may overlap.
    pub fn given(&mut self, mut patch: Patch, cond: &Cond, truth: bool) -> Option<Vec<Patch>> {
        let region = |cond: Cond| Region::of(&if truth { cond } else { cond.negated() });
        if let Some(region) = region(cond.clone()) {
            return self.meet(patch, region);
        }
        match cond {
            Cond::Not(a) => return self.given(patch, a, !truth),
            Cond::And(a, b) | Cond::Or(a, b) => {
                let goes_on = matches!(cond, Cond::And(..));
                // If the second can decide alone, the order of the two does not show in the patches.
                if truth != goes_on
                    && Region::of(a).is_none()
                    && let Some(alone) = self.given(patch.clone(), b, truth)
                {
                    return Some([alone, self.given(patch, a, truth)?].concat());
                }
                let undecided = self.given(patch.clone(), a, goes_on)?;
                let mut patches = self.each(undecided, |at, patch| at.given(patch, b, truth))?;
                if truth != goes_on {
                    patches.extend(self.given(patch, a, truth)?);
                }
                return Some(patches);
            }
            // In `any(k == 2 * j + 1 for j in 0..k)`, a linear equation leaves the search one turn.
            Cond::Any(loops, a)
                if truth
                    && let ([each], Cond::Compare(Compare::Eq, ..)) = (&loops[..], &**a)
                    && let Items::Range(..) | Items::List(_) | Items::Factoring(..) =
                        each.items
                    && Region::of(a).is_some() =>
            {
                // Other loops may have the same variable, so it gets a new one, and must bring no more.
                let (var, items) = (self.new_number(), each.items.clone());
                let equation = Simplifier::default().with(each.var, Expr::Var(var)).cond(a);
                return self.passing(vec![patch], &[Loop { var, items }], &equation);
            }
            _ => {}
        }
        let test = Call::test(cond, truth, &patch.facts(self.domain));
        let Cond::Compare(op, x, y) = cond else {
            patch.calls.push(test?);
            return Some(vec![patch]);
        };
        if let Some(patches) = (self.about_parts(&patch, (*op, x, y), truth))
            .or_else(|| self.about_factors(&patch, (*op, x, y), truth))
            .or_else(|| self.about_sizes(&patch, (*op, x, y), truth))
        {
            return Some(patches);
        }
        let gap = Expr::binary(Binary::Sub, x.clone(), y.clone());
        let in_case = |at: &mut Self, patch, gap: &Expr| {
            at.given(patch, &Cond::Compare(*op, gap.clone(), Expr::int(0)), truth)
        };
        // A target is cut in these ways too, and may then be compared with the guard.
        if let Some(patches) = (branches(&gap)
            .and_then(|(test, gaps)| self.by_test(&patch, (&test, gaps), in_case)))
        .or_else(|| self.by_cases(&patch, divided_choice(&gap)?, in_case))
        {
            return Some(patches);
        }
        let sloped = slopes::rational(&gap, &|| patch.facts(self.domain));
        if let Some(region) = sloped.and_then(|it| region(Cond::Compare(*op, it, Expr::int(0)))) {
            return self.meet(patch, region);
        }
        let mut wider = patch.clone();
        let sides = self.linear(&mut wider, x).zip(self.linear(&mut wider, y));
        // A value that jumps about as the loops turn bounds none of them, and a test takes many turns at once.
        let is_worse = test.is_some()
            && !wider.calls[patch.calls.len()..]
                .iter()
                .all(Call::is_orderly);
        if let Some(region) = sides
            .and_then(|(x, y)| region(Cond::Compare(*op, x, y)))
            .filter(|_| !is_worse)
        {
            return self.meet(wider, region);
        }
        let Some(test) = test else {
            // Within each case of a `min` or a `max`, more is known.
            return self.by_cases(&patch, choice(&gap)?, in_case);
        };
        // The normal form may have made `r != 0` into `r < 0 or r > 0`, and `r == 0` into `r <= 0`.
        let facts = patch.facts(self.domain);
        let known = facts.analysis(&gap).of(&gap);
        let orders = [
            (Ordering::Less, !known.at_least(0)),
            (
                Ordering::Equal,
                !(known.exceeds(0) || known.is_integer() && known.at_most(-1)),
            ),
            (Ordering::Greater, !known.at_most(0)),
        ];
        let passing = orders
            .into_iter()
            .filter(|&(order, may)| may && op.holds(order) == truth);
        patch
            .calls
            .push(match Vec::from_iter(passing.map(|it| it.0))[..] {
                [] => return Some(Vec::new()),
                [Ordering::Equal] => Call::test(
                    &Cond::Compare(Compare::Eq, x.clone(), y.clone()),
                    true,
                    &facts,
                )?,
                _ => test,
            });
        Some(vec![patch])
    }

    /// The parts of `patch` within `region`, but for those that are proved empty.
    fn meet(&mut self, mut patch: Patch, region: Region) -> Option<Vec<Patch>> {
        self.cases_left = self.cases_left.checked_sub(1)?;
        let mut unions = Vec::new();
        region.split(&mut patch.limits, &mut unions);
        let facts = patch.facts(self.domain);
        if facts.is_empty() {
            return Some(Vec::new());
        }
        unions.retain(|union| !facts.implies(union));
        let Some(Region::Any(cases)) = unions.pop() else {
            return Some(vec![patch]);
        };
        self.each(cases, |at, case| {
            at.meet(patch.clone(), Region::All([&unions[..], &[case]].concat()))
        })
    }

    /// The parts of `patch` on each of which `expr` is affine, with that form.
    pub fn value(&mut self, mut patch: Patch, expr: &Expr) -> Option<Vec<(Patch, Affine)>> {
        match expr {
            _ if let Some(form) = Affine::of(expr) => Some(vec![(patch, form)]),
            _ if curved_tests(expr) > MOST_CURVED
                && let mut wider = patch.clone()
                && let Some(form) = self.linear(&mut wider, expr).as_ref().and_then(Affine::of) =>
            {
                Some(vec![(wider, form)])
            }
            Expr::If(test, yes, no) => self.by_test(&patch, (test, [yes, no]), |at, patch, it| {
                at.value(patch, it)
            }),
            Expr::Unary(op @ (Unary::Neg | Unary::Abs), x) => {
                let negated = Expr::binary(Binary::Sub, Expr::int(0), (**x).clone());
                match op {
                    Unary::Neg => self.value(patch, &negated),
                    _ => self.value(patch, &Expr::binary(Binary::Max, (**x).clone(), negated)),
                }
            }
            Expr::Binary(op, x, y) if is_piecewise(*op, x, y) => {
                let lefts = self.value(patch, x)?;
                self.each(lefts, |at, (patch, x)| {
                    let rights = at.value(patch, y)?;
                    at.each(rights, |at, (patch, y)| at.join(patch, *op, x.clone(), y))
                })
            }
            // In each case of `k * min(x, y)` the options are plain multiples.
            Expr::Binary(Binary::Mul, ..) if let Some(products) = choice(expr) => {
                self.by_cases(&patch, products, Self::value)
            }
            Expr::Fold(fold, items) if let Some(end) = self.extreme(&patch, *fold, items) => {
                self.value(patch, &end)
            }
            _ if let Some(cases) = divided_choice(expr) => {
                self.by_cases(&patch, cases, Self::value)
            }
            _ => {
                let form = Affine::of(&self.linear(&mut patch, expr)?)?;
                Some(vec![(patch, form)])
            }
        }
    }

    fn join(
        &mut self,
        patch: Patch,
        op: Binary,
        x: Affine,
        y: Affine,
    ) -> Option<Vec<(Patch, Affine)>> {
        let form = match op {
            Binary::Add => x.plus(1, &y)?,
            Binary::Sub => x.plus(-1, &y)?,
            Binary::Mul => x
                .as_constant()
                .map_or_else(|| x.times(y.constant), |it| y.times(it))?,
            _ => {
                // A tie goes to the side that stays put as the loops turn, whichever is written first.
                let (x, y) = if x.has_vars() { (y, x) } else { (x, y) };
                let wins = y
                    .plus(-1, &x)?
                    .times(if op == Binary::Min { 1 } else { -1 })?;
                return self.by_cases(&patch, (wins, [x, y]), |_, patch, form| {
                    Some(vec![(patch, form.clone())])
                });
            }
        };
        Some(vec![(patch, form)])
    }

    /// The same as [`Self::linear`], but it keeps a division by a number, which a limit can multiply out.
    fn divided(&mut self, patch: &mut Patch, expr: &Expr) -> Option<Expr> {
        Some(match expr {
            Expr::Binary(op @ (Binary::Add | Binary::Sub | Binary::Min | Binary::Max), x, y) => {
                Expr::binary(*op, self.divided(patch, x)?, self.divided(patch, y)?)
            }
            _ if let Some((dividend, by)) = quotient(expr) => {
                let dividend = self.linear(patch, &dividend)?;
                Expr::binary(Binary::FloorDiv, dividend, Expr::int(by))
            }
            _ => self.linear(patch, expr)?,
        })
    }

    /// `expr`, with a new variable of `patch` for each part that a [`Region`] could not hold.
    pub fn linear(&mut self, patch: &mut Patch, expr: &Expr) -> Option<Expr> {
        let turns = |it: &Expr| Affine::of(it).is_some_and(|form| form.has_vars());
        match expr {
            _ if Affine::of(expr).is_some() => return Some(expr.clone()),
            Expr::Unary(op @ (Unary::Neg | Unary::Abs), x) => {
                return Some(Expr::unary(*op, self.linear(patch, x)?));
            }
            Expr::Binary(op, x, y) if is_piecewise(*op, x, y) => {
                return Some(Expr::binary(
                    *op,
                    self.linear(patch, x)?,
                    self.linear(patch, y)?,
                ));
            }
            Expr::Binary(op @ (Binary::Mul | Binary::FloorDiv), ..)
                if let Some((other, unit)) = with_curved_unit(expr)
                    && let mut wider = patch.clone()
                    && let Some(unit) = self.call(&mut wider, &unit)
                    && let Some(whole) = self.call(&mut wider, &Expr::binary(*op, other, unit)) =>
            {
                *patch = wider;
                return Some(whole);
            }
            // So that `y * k` and `k * y` are one call.
            Expr::Binary(Binary::Mul, x, y) if turns(y) && !turns(x) => {
                return self.linear(patch, &Expr::Binary(Binary::Mul, y.clone(), x.clone()));
            }
            Expr::Unary(Unary::Floor, x) if let Expr::Binary(Binary::Div, x, y) = &**x => {
                return self.linear(patch, &Expr::Binary(Binary::FloorDiv, x.clone(), y.clone()));
            }
            Expr::Unary(Unary::Ceil, x)
                if let Expr::Binary(Binary::Div, x, y) = &**x
                    && let Some(less) = Affine::of(y).and_then(|it| it.shifted(-1))
                    && let Some(raised) = Affine::of(x).and_then(|it| it.plus(1, &less))
                    && patch.facts(self.domain).ensures(&less) =>
            {
                let quotient = Expr::binary(Binary::FloorDiv, raised.to_expr(), (**y).clone());
                return self.linear(patch, &quotient);
            }
            Expr::Unary(Unary::Floor | Unary::Ceil, x) => {
                let mut wider = patch.clone();
                if let Some(whole) = self.linear(&mut wider, x) {
                    *patch = wider;
                    return Some(whole);
                }
            }
            _ => {}
        }
        let (division, is_remainder) = match expr {
            Expr::Binary(Binary::Mod, x, y) => {
                (&Expr::Binary(Binary::FloorDiv, x.clone(), y.clone()), true)
            }
            _ => (expr, false),
        };
        if let Some((dividend, divisor)) = quotient(division)
            && let Some(dividend) = Affine::of(&dividend)
        {
            let limits = |var| {
                let rest = dividend.plus(-divisor, &Affine::term(var))?;
                Some([rest.times(-1)?.shifted(divisor - 1)?, rest])
            };
            // So that `y % 2` and `y // 2` have one quotient.
            let is_it = |&var: &Term| {
                limits(var).is_some_and(|all| all.iter().all(|it| patch.limits.contains(it)))
            };
            let var = (patch.loops().into_iter().find(is_it)).unwrap_or_else(|| self.new_var());
            let [room, rest] = limits(var)?;
            let result = if is_remainder {
                rest.to_expr()
            } else {
                var.into()
            };
            patch.limits.extend([room, rest]);
            return Some(result);
        }
        self.call(patch, expr)
    }

    pub fn new_var(&mut self) -> Term {
        Term::Var(self.new_number())
    }

    fn new_number(&mut self) -> usize {
        self.next_var += 1;
        self.next_var
    }

    /// A variable of `patch` that is the value of `expr`.
    pub fn call(&mut self, patch: &mut Patch, expr: &Expr) -> Option<Expr> {
        let var = self.new_var();
        let call = Call::value(var, expr, &patch.facts(self.domain))?;
        let formula = |call: &Call| match &call.function {
            Function::Value(_, formula) => Some((formula.clone(), call.inputs.clone())),
            _ => None,
        };
        if let Some(earlier) = patch.calls.iter().find(|it| formula(it) == formula(&call)) {
            return earlier.result().map(Expr::from);
        }
        patch.calls.push(call);
        Some(var.into())
    }
}

/// Whether `x op y` is piecewise linear if `x` and `y` are.
fn is_piecewise(op: Binary, x: &Expr, y: &Expr) -> bool {
    let is_fraction = |it: &Expr| matches!(it, Expr::Const(number) if !number.is_integer());
    match op {
        Binary::Add | Binary::Sub | Binary::Min | Binary::Max => !is_fraction(x) && !is_fraction(y),
        Binary::Mul => x.as_i64().or(y.as_i64()).is_some(),
        _ => false,
    }
}

/// The operands of `k * gcd(x, y)` or `x // gcd(x, y)`: the second is of the position alone, and not linear in any case.
///
/// With a call of its own for that, the options are plain multiples.
fn with_curved_unit(expr: &Expr) -> Option<(Expr, Expr)> {
    let turns = |it: &Expr| it.mentions(&Leaf::is_var);
    let (other, unit) = match expr {
        Expr::Binary(Binary::FloorDiv, x, y) => ((**x).clone(), (**y).clone()),
        _ => {
            let (times, unit) = factors(expr).into_iter().partition(turns);
            let product = |it: Vec<_>| Expr::joined(Binary::Mul, it);
            (product(times)?, product(unit)?)
        }
    };
    let is_curved = Affine::of(&unit).is_none() && choice(&unit).is_none();
    (is_curved && unit.mentions(&Leaf::is_heap) && !turns(&unit)).then_some((other, unit))
}

/// How many terms of `expr` are an `if` whose test is not linear, as those of a `count` may be.
fn curved_tests(expr: &Expr) -> usize {
    match expr {
        Expr::Binary(Binary::Add | Binary::Sub, x, y) => curved_tests(x) + curved_tests(y),
        Expr::If(test, ..) => Region::of(test).is_none().into(),
        _ => 0,
    }
}

/// The operands of a product, or else the formula itself.
pub(super) fn factors(expr: &Expr) -> Vec<Expr> {
    match expr {
        Expr::Binary(Binary::Mul, x, y) => [factors(x), factors(y)].concat(),
        _ => vec![expr.clone()],
    }
}
