//! A loop and a multiple of its variable, as in `k * y`.
//!
//! While one factor stays fixed all is linear in the other, so the limits of both are met once for all turns.

use super::form::{Form, SLOTS, Slots, Span};
use super::scan::Scope;

/// The turns of such a loop that meet those limits.
#[derive(Clone, Copy)]
pub(super) struct Multiples {
    pub count: usize,
    /// The slot of the variable and that of the product, each with its first value and what a turn adds.
    slots: [(usize, i64, i64); 2],
}

impl Multiples {
    /// Those within `span` of the first of some `scopes`, which is a multiplier.
    #[inline(always)]
    pub fn of(scopes: &[Scope], span: Span, slots: &mut Slots) -> Option<Self> {
        let [multiplier, product, ..] = scopes else {
            unreachable!("a multiplier has a product")
        };
        let (var, call) = (multiplier.slot % SLOTS, product.value.as_ref()?);
        (!span.is_empty()).then_some(())?;
        slots[var] = span.first;
        let (x, y) = (&call.inputs[0], &call.inputs[1]);
        let (first, second) = (x.at(slots), y.at(slots));
        let (value, gain) = (
            first * second,
            x.factor(var) * second + y.factor(var) * first,
        );
        let mut turns = Span::new(0, span.last - span.first);
        for (factor, rest) in &product.bounds.0 {
            turns = turns.narrowed(
                factor * gain + rest.factor(var),
                factor * value + rest.at(slots),
            );
        }
        (!turns.is_empty()).then(|| Self {
            count: turns.len(),
            slots: [
                (var, span.first + turns.first, 1),
                (product.slot, value + gain * turns.first, gain),
            ],
        })
    }

    /// Moves the `slots` to one `turn`, counted from 0.
    #[inline(always)]
    pub fn enter(self, turn: usize, slots: &mut Slots) {
        for (slot, first, gain) in self.slots {
            slots[slot % SLOTS] = first + gain * turn as i64;
        }
    }

    /// What a turn adds to an `address`.
    #[inline(always)]
    pub fn step(self, address: &Form) -> i64 {
        let own = |(slot, _, gain): (usize, i64, i64)| address.factor(slot).wrapping_mul(gain);
        own(self.slots[0]).wrapping_add(own(self.slots[1]))
    }
}
