//! Turns `k <= x // y` into `k * y <= x`, so that both spellings of Euclid's game give the same patch.

use super::{Call, Function, Patch};
use crate::formula::{Binary, Expr};
use crate::shape::{Affine, Facts, Term};

impl Patch {
    /// Drops each quotient that only bounds a loop whose product with the divisor is there anyway.
    pub(super) fn multiply_out(&mut self, domain: &Facts) {
        for place in (0..self.calls.len()).rev() {
            if let Some(patch) = self.without_quotient(place, domain) {
                *self = patch;
            }
        }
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
            let least = Affine::term(quotient).plus(-1, limit)?;
            *limit = patch.calls.iter().find_map(|call| {
                let (product, a, b) = operands(call, Binary::Mul, &facts)?;
                let (times, _) = [(&a, &b), (&b, &a)].into_iter().find(|it| *it.1 == y)?;
                let more = least.plus(-1, times)?.as_constant()?;
                x.plus(-1, &Affine::term(product))?.plus(-more, &y)
            })?;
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
    let Expr::Binary(op @ (Binary::Min | Binary::Max), x, y) = formula else {
        return Affine::of(formula)?.substituted(&|term| match term {
            Term::Heap(place) => call.inputs.get(place).cloned(),
            Term::Var(_) => None,
        });
    };
    let (x, y) = (affine(x, call, facts)?, affine(y, call, facts)?);
    let is_falling = |[a, b]: &[&Affine; 2]| a.plus(-1, b).is_some_and(|gap| facts.ensures(&gap));
    let falling = [[&x, &y], [&y, &x]].into_iter().find(is_falling)?;
    Some(falling[usize::from(*op == Binary::Min)].clone())
}
