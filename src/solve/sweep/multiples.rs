//! The options of a scan that ends with a loop and a multiple of its variable, as in `k * y`.
//!
//! While one factor stays fixed all is linear in the other, so the options are evenly spaced.

use super::form::{Form, SLOTS, Slots, Span};
use super::scan::{Scan, Scope};
use super::scanner::Turns;

#[derive(Clone, Copy)]
pub(super) struct Multiples<'a> {
    scan: &'a Scan,
    multiplier: &'a Scope,
    product: &'a Scope,
    factors: [&'a Form; 2],
}

impl<'a> Multiples<'a> {
    #[inline(always)]
    pub fn of(scan: &'a Scan) -> Self {
        let [
            ..,
            multiplier,
            product @ Scope {
                value: Some(call), ..
            },
        ] = &scan.scopes[..]
        else {
            unreachable!("the scan ends in a multiple")
        };
        Self {
            scan,
            multiplier,
            product,
            factors: [&call.inputs[0], &call.inputs[1]],
        }
    }

    /// The product at `slots`, and what it gains when the slot `var` gains 1.
    #[inline(always)]
    fn product(self, var: usize, slots: &Slots) -> (i64, i64) {
        let [x, y] = self.factors;
        let (first, second) = (x.at(slots), y.at(slots));
        (
            first * second,
            x.factor(var) * second + y.factor(var) * first,
        )
    }

    /// Each limit of both scopes in the same way.
    #[inline(always)]
    fn limits(self, var: usize, slots: &Slots) -> impl Iterator<Item = (i64, i64)> {
        let own = self.multiplier.slot % SLOTS;
        let scopes = [
            (self.multiplier, (slots[own], i64::from(own == var))),
            (self.product, self.product(var, slots)),
        ];
        scopes.into_iter().flat_map(move |(scope, (value, gain))| {
            (scope.bounds.0.iter()).map(move |(factor, rest)| {
                (
                    factor * value + rest.at(slots),
                    factor * gain + rest.factor(var),
                )
            })
        })
    }

    /// The turns of `var` within `span` that have an option, if any do. It moves the slots to the first.
    #[inline(always)]
    pub fn run(self, var: usize, span: Span, slots: &mut Slots) -> Option<Turns<'static>> {
        if span.is_empty() {
            return None;
        }
        let var = var % SLOTS;
        slots[var] = span.first;
        let (product, gain) = self.product(var, slots);
        let all = Span::new(0, span.last - span.first);
        let turns = self
            .limits(var, slots)
            .fold(all, |turns, (value, gain)| turns.limited(gain, value));
        slots[var] = span.first + turns.first;
        slots[self.product.slot % SLOTS] = product.wrapping_add(gain.wrapping_mul(turns.first));
        let (cell, by_product) = &self.scan.cells[0];
        let step = cell.factor(var).wrapping_add(by_product.wrapping_mul(gain));
        (!turns.is_empty()).then_some(Turns::first(turns.len(), step))
    }
}
