//! Turns `k <= x // y` into `k * y <= x`, and `k * y + k * z` into `k * (y + z)`, so that all spellings of
//! Euclid's game give the same patch.

use super::{Call, Function, Patch, opposite};
use crate::formula::{Binary, Expr};
use crate::shape::{Affine, Facts, Term};

impl Patch {
    /// Joins products, and drops each quotient that only bounds a loop whose product with the divisor is there anyway.
    pub(super) fn multiply_out(&mut self, domain: &Facts) {
        let pairs = |len| (0..len).flat_map(move |a| (0..len).map(move |b| [a, b]));
        while let Some(patch) = pairs(self.calls.len()).find_map(|it| self.joined(it, domain)) {
            *self = patch;
        }
        for place in (0..self.calls.len()).rev() {
            if let Some(patch) = self.without_quotient(place, domain) {
                *self = patch;
            }
        }
    }

    /// The patch with one product for the two at `places`, if they share a factor and only come together.
    fn joined(&self, places: [usize; 2], domain: &Facts) -> Option<Self> {
        let is_product = |&it: &usize| {
            matches!(
                self.calls[it].function,
                Function::Value(_, Expr::Binary(Binary::Mul, ..))
            )
        };
        (places[0] != places[1] && places.iter().all(is_product)).then_some(())?;
        let (facts, [first, second]) = (self.facts(domain), places.map(|it| &self.calls[it]));
        let (kept, times, x) = operands(first, Binary::Mul, &facts)?;
        let (gone, _, y) = operands(second, Binary::Mul, &facts).filter(|it| it.1 == times)?;
        let mut forms = self.targets.iter().chain(&self.limits);
        let form = forms.find(|it| it.coefficient(kept) != 0)?;
        let ratio = form.coefficient(gone) / form.coefficient(kept);

        let mut patch = self.with(first.needs.iter().chain(&second.needs).cloned());
        patch
            .calls
            .retain(|it| ![Some(kept), Some(gone)].contains(&it.result()));
        patch = patch.replaced(kept, &Affine::new([(kept, 1), (gone, -ratio)], 0))?;
        let (facts, sum) = (patch.facts(domain), x.plus(ratio, &y)?);
        let is_gone = facts
            .0
            .iter()
            .chain(&patch.targets)
            .all(|it| it.coefficient(gone) == 0);
        let is_known = [&times, &sum].iter().all(|it| it.coefficient(kept) == 0);
        (is_gone && is_known && facts.ensures(&sum)).then_some(())?;
        let product = Expr::binary(Binary::Mul, times.to_expr(), sum.to_expr());
        patch.calls.push(Call::value(kept, &product, &facts)?);
        Some(patch)
    }

    fn without_quotient(&self, place: usize, domain: &Facts) -> Option<Self> {
        let Function::Value(quotient, Expr::Binary(Binary::FloorDiv, ..)) =
            self.calls[place].function
        else {
            return None;
        };
        let mut patch = self.clone();
        let call = patch.calls.remove(place);
        let has_it = |form: &Affine| form.coefficient(quotient) != 0;
        let mut facts = patch.facts(domain).with(&call.needs);
        facts.0.retain(|it| !has_it(it));
        let (_, x, y) = operands(&call, Binary::FloorDiv, &facts)?;
        let is_read =
            patch.calls.iter().any(|it| it.reads(quotient)) || patch.targets.iter().any(has_it);
        (!is_read && facts.ensures(&y.shifted(-1)?)).then_some(())?;
        for limit in patch.limits.iter_mut().filter(|it| has_it(it)) {
            // It says that the quotient is at least `least`, or else that it is not.
            let is_lower = limit.coefficient(quotient) > 0;
            let lower = if is_lower {
                limit.clone()
            } else {
                opposite(limit)?
            };
            let least = Affine::term(quotient).plus(-1, &lower)?;
            let lower = patch.calls.iter().find_map(|call| {
                let (product, a, b) = operands(call, Binary::Mul, &facts)?;
                let (times, _) = [(&a, &b), (&b, &a)].into_iter().find(|it| *it.1 == y)?;
                let (term, factor) = times.terms().next()?;
                let ratio = least.coefficient(term) / factor;
                let more = least.plus(-ratio, times)?.as_constant()?;
                x.plus(-ratio, &Affine::term(product))?.plus(-more, &y)
            })?;
            *limit = if is_lower { lower } else { opposite(&lower)? };
        }
        Some(patch.with(call.needs))
    }
}

/// The value of `call` and its operands, if it joins by `op` two that `facts` make affine.
fn operands(call: &Call, op: Binary, facts: &Facts) -> Option<(Term, Affine, Affine)> {
    match &call.function {
        Function::Value(var, Expr::Binary(own, x, y)) if *own == op => {
            Some((*var, affine(x, call, facts)?, affine(y, call, facts)?))
        }
        _ => None,
    }
}

fn affine(formula: &Expr, call: &Call, facts: &Facts) -> Option<Affine> {
    use Binary::{Add, Max, Min, Sub};
    let Expr::Binary(op @ (Add | Sub | Min | Max), x, y) = formula else {
        return Affine::of(formula)?.substituted(&|term| match term {
            Term::Heap(place) => call.inputs.get(place).cloned(),
            Term::Var(_) => None,
        });
    };
    let (x, y) = (affine(x, call, facts)?, affine(y, call, facts)?);
    if matches!(op, Add | Sub) {
        return x.plus(if *op == Add { 1 } else { -1 }, &y);
    }
    let is_falling = |[a, b]: &[&Affine; 2]| a.plus(-1, b).is_some_and(|gap| facts.ensures(&gap));
    let falling = [[&x, &y], [&y, &x]].into_iter().find(is_falling)?;
    Some(falling[usize::from(*op == Min)].clone())
}
