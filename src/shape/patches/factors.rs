//! Reads the guards that ask whether one number divides another, or is coprime to it.

use super::choices::choice;
use super::read::Reader;
use super::{Call, Function, Patch};
use crate::formula::{Binary, Compare, Cond, Expr, Leaf, Unary};
use crate::shape::Affine;
use crate::shape::respell::of_gcd;

impl Reader<'_> {
    /// The parts of `patch` where a comparison has the value `truth`, if it is such a guard.
    pub fn about_factors(
        &mut self,
        patch: &Patch,
        (op, x, y): (Compare, &Expr, &Expr),
        truth: bool,
    ) -> Option<Vec<Patch>> {
        if let (Expr::Binary(Binary::Mod, a, divisor), Expr::Binary(Binary::Mod, b, same)) = (x, y)
            && divisor == same
            && matches!(op, Compare::Eq | Compare::Ne)
        {
            // Two remainders are equal if the divisor divides the gap.
            let (gap, facts) = (
                Affine::of(a)?.plus(-1, &Affine::of(b)?)?,
                patch.facts(self.domain),
            );
            let gap = [gap.times(-1)?, gap]
                .into_iter()
                .find(|it| facts.ensures(it))?;
            let rest = Expr::binary(Binary::Mod, gap.to_expr(), (**divisor).clone());
            return self.about_factors(patch, (op, &rest, &Expr::int(0)), truth);
        }
        let (known, mut patch) = (patch.calls.len(), patch.clone());
        let mut plain = |side: &Expr| match side {
            Expr::Binary(op @ (Binary::Mod | Binary::Gcd), x, y) => {
                let number = self.linear(&mut patch, &without_multiples(x, y))?;
                // As a quotient it would be one more loop.
                let is_fixed = Affine::of(y).is_none() && !y.mentions(&Leaf::is_var);
                let divisor = match is_fixed {
                    true => self.call(&mut patch, y),
                    false => self.linear(&mut patch, y),
                };
                Some(Expr::binary(*op, number, divisor?))
            }
            _ => side.as_i64().map(Expr::int),
        };
        let cond = Cond::Compare(op, plain(x)?, plain(y)?);
        // A value for each turn, as in `n % (d * d)`, costs more than a test of many turns at once.
        (!patch.calls[known..].iter().any(Call::turns)).then_some(())?;
        let test = Call::test(&cond, truth, &patch.facts(self.domain))
            .filter(|it| !matches!(it.function, Function::Test(_)))?;
        if let (Function::Divides(true), [number, divisor]) = (&test.function, &test.inputs[..])
            && divisor.terms().all(|(term, _)| patch.is_fixed(term))
            && patch.unit(number, &[]).is_some()
        {
            // The loop then runs over multiples.
            let times = Affine::term(self.new_var());
            patch
                .limits
                .extend([number.plus(-1, &times)?, times.clone()]);
            let product = Expr::binary(Binary::Mul, times.to_expr(), divisor.to_expr());
            let gap = number.plus(-1, &Affine::of(&self.linear(&mut patch, &product)?)?)?;
            patch.limits.extend([gap.times(-1)?, gap]);
        } else {
            patch.calls.push(test);
        }
        Some(vec![patch])
    }

    /// The same in each case of a divisor such as `abs(x - y)`, or for all the numbers of a gcd that it must divide.
    pub fn about_parts(
        &mut self,
        patch: &Patch,
        (op, x, y): (Compare, &Expr, &Expr),
        truth: bool,
    ) -> Option<Vec<Patch>> {
        let (op, Expr::Binary(Binary::Mod, number, divisor)) = (match (x.as_i64(), y.as_i64()) {
            (_, Some(0)) => (op, x),
            (Some(0), _) => (op.mirrored(), y),
            _ => return None,
        }) else {
            return None;
        };
        let test = |number: &Expr, divisor: &Expr| {
            let rest = Expr::binary(Binary::Mod, number.clone(), divisor.clone());
            let test = Cond::Compare(op, rest, Expr::int(0));
            if truth { test } else { test.negated() }
        };
        if let Expr::Binary(Binary::Gcd, a, b) = &**number
            && of_gcd(number).iter().all(|it| Affine::of(it).is_some())
            && matches!(
                (op, truth),
                (Compare::Eq | Compare::Le, true) | (Compare::Ne | Compare::Gt, false)
            )
        {
            return self.given(patch.clone(), &test(a, divisor).and(test(b, divisor)), true);
        }
        (!divisor.mentions(&Leaf::is_var)).then_some(())?;
        self.by_cases(patch, choice(divisor)?, |at, patch, divisor| {
            at.given(patch, &test(number, divisor), true)
        })
    }

    /// The same in each case of an operand's sign, since a call's inputs are natural and signs do not matter to factors.
    pub fn about_sizes(
        &mut self,
        patch: &Patch,
        (op, x, y): (Compare, &Expr, &Expr),
        truth: bool,
    ) -> Option<Vec<Patch>> {
        let cond = Cond::Compare(op, x.clone(), y.clone());
        let (op, Expr::Binary(function @ (Binary::Mod | Binary::Gcd), a, b), constant) = (match x {
            Expr::Const(_) => (op.mirrored(), y, x),
            _ => (op, x, y),
        }) else {
            return None;
        };
        constant.as_i64()?;
        let mut cases = self.sizes(patch.clone(), a)?;
        cases = self.each(cases, |at, (patch, a)| {
            let others = match function {
                Binary::Gcd => at.sizes(patch, b)?,
                _ => vec![(patch, (**b).clone())],
            };
            let joined = |(patch, b)| (patch, Expr::binary(*function, a.clone(), b));
            Some(others.into_iter().map(joined).collect())
        })?;
        // Where an operand is constant, the comparison is tested as it stands.
        let mut has_factors = false;
        let patches = self.each(cases, |at, (mut patch, side)| {
            let found = at.about_factors(&patch, (op, &side, constant), truth);
            has_factors |= found.is_some();
            found.or_else(|| {
                let test = Call::test(&cond, truth, &patch.facts(at.domain))?;
                patch.calls.push(test);
                Some(vec![patch])
            })
        });
        patches.filter(|_| has_factors)
    }

    /// The parts of `patch` on each of which the absolute value of `expr` is affine, with that form.
    fn sizes(&mut self, patch: Patch, expr: &Expr) -> Option<Vec<(Patch, Expr)>> {
        let cases = self.value(patch, expr)?;
        self.each(cases, |at, (patch, form)| {
            let sizes = match patch.facts(at.domain).ensures(&form) {
                true => vec![(patch, form)],
                false => at.value(patch, &Expr::unary(Unary::Abs, form.to_expr()))?,
            };
            Some(sizes.into_iter().map(|it| (it.0, it.1.to_expr())).collect())
        })
    }
}

/// `x` less those of its terms that are multiples of `y`, as in `(x - k * y) % y`.
fn without_multiples(x: &Expr, y: &Expr) -> Expr {
    match x {
        Expr::Binary(op @ (Binary::Add | Binary::Sub), a, b) => {
            Expr::binary(*op, without_multiples(a, y), without_multiples(b, y))
        }
        Expr::Binary(Binary::Mul, a, b)
            if (**a == *y || **b == *y) && Affine::of(a).and(Affine::of(b)).is_some() =>
        {
            Expr::int(0)
        }
        _ => x.clone(),
    }
}
