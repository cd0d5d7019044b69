//! Turns `k <= isqrt(x)` into `k * k <= x`, and `j <= bits(x)` into `2 ** j <= 2 * x + 1`.
//!
//! Then one turn of the loop serves many positions. That pays if each turn makes a call anyway.

use super::read::Reader;
use super::{Function, Patch};
use crate::formula::{Binary, Expr, Unary};
use crate::shape::Affine;

impl Reader<'_> {
    /// Drops each root or logarithm that only ends a loop of `patch`.
    pub(super) fn invert_ends(&mut self, patch: &mut Patch) {
        for place in (0..patch.calls.len()).rev() {
            if let Some(inverted) = self.inverted(patch, place) {
                *patch = inverted;
            }
        }
    }

    fn inverted(&mut self, written: &Patch, place: usize) -> Option<Patch> {
        let call = &written.calls[place];
        let (Function::Value(end, Expr::Unary(op, operand)), [input]) =
            (&call.function, &call.inputs[..])
        else {
            return None;
        };
        let (facts, mut patch) = (written.facts(self.domain), written.clone());
        patch.calls.remove(place);
        let has_it = |form: &Affine| form.coefficient(*end) != 0;
        let is_read =
            patch.calls.iter().any(|it| it.reads(*end)) || patch.targets.iter().any(has_it);
        (**operand == Expr::Heap(0) && !is_read && !call.turns()).then_some(())?;
        let (own, others): (Vec<_>, _) = patch.limits.into_iter().partition(has_it);
        patch.limits = others;
        let [limit] = &own[..] else { return None };

        // The limit says that this is no more than the end.
        let turn = Affine::term(*end).plus(-1, limit)?;
        let [(var, 1)] = Vec::from_iter(turn.terms())[..] else {
            return None;
        };
        let is_called = patch.is_loop(var) && patch.calls.iter().any(|it| it.reads(var));
        let (least, most) = facts.bounds(&turn);
        let natural = match least.filter(|_| is_called)? {
            0.. => turn.to_expr(),
            _ => Expr::binary(Binary::Max, turn.to_expr(), Expr::int(0)),
        };
        let (grown, room) = match op {
            Unary::Isqrt => (
                Expr::binary(Binary::Mul, natural.clone(), natural),
                input.clone(),
            ),
            Unary::Bits => (
                Expr::binary(Binary::Pow, Expr::int(2), natural),
                input.times(2)?.shifted(1)?,
            ),
            _ => return None,
        };
        patch
            .limits
            .extend([turn.times(-1)?.shifted(most?)?, turn.shifted(-least?)?]);
        patch.limits.extend_from_slice(&call.needs);
        let grown = Affine::of(&self.call(&mut patch, &grown)?)?;
        Some(patch.with([room.plus(-1, &grown)?]))
    }
}
