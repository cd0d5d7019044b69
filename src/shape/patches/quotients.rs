//! Turns `k <= x // y` into `k * y <= x`, so that both spellings of Euclid's game give the same patch.

use super::{Call, Function, Patch};
use crate::formula::{Binary, Expr};
use crate::shape::{Affine, Facts, Term};

impl Patch {
    /// Drops each quotient that only bounds a loop whose product with the divisor is there anyway.
    pub(super) fn multiply_out(&mut self) {
        for place in (0..self.calls.len()).rev() {
            if let Some(patch) = self.without_quotient(place) {
                *self = patch;
            }
        }
    }

    fn without_quotient(&self, place: usize) -> Option<Self> {
        let (quotient, x, y) = operands(&self.calls[place], Binary::FloorDiv)?;
        let mut patch = self.clone();
        let needs = Facts(patch.calls.remove(place).needs);
        let has_it = |form: &Affine| form.coefficient(quotient) != 0;
        let is_read =
            patch.calls.iter().any(|it| it.reads(quotient)) || patch.targets.iter().any(has_it);
        (!is_read && needs.ensures(&y.shifted(-1)?)).then_some(())?;
        for limit in patch.limits.iter_mut().filter(|it| has_it(it)) {
            let least = Affine::term(quotient).plus(-1, limit)?;
            *limit = patch.calls.iter().find_map(|call| {
                let (product, a, b) = operands(call, Binary::Mul)?;
                let (times, _) = [(&a, &b), (&b, &a)].into_iter().find(|it| *it.1 == y)?;
                let more = least.plus(-1, times)?.as_constant()?;
                x.plus(-1, &Affine::term(product))?.plus(-more, &y)
            })?;
        }
        Some(patch.with(needs.0))
    }
}

/// The value of `call` and its operands, if it joins two affine forms by `op`.
fn operands(call: &Call, op: Binary) -> Option<(Term, Affine, Affine)> {
    let Function::Value(var, Expr::Binary(own, x, y)) = &call.function else {
        return None;
    };
    let input = |term| match term {
        Term::Heap(place) => call.inputs.get(place).cloned(),
        Term::Var(_) => None,
    };
    let [x, y] = [x, y].map(|it| Affine::of(it)?.substituted(&input));
    (*own == op).then_some((*var, x?, y?))
}
