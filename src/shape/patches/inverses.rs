//! Turns `k <= isqrt(x)` into `k * k <= x`, and `j <= bits(x)` into `2 ** j <= 2 * x + 1`.
//!
//! Then one turn of the loop serves many positions. That pays if each turn makes a call anyway.
//! But a lone heap that picks its turns by their factors is better off with the root.

use super::read::Reader;
use super::{Call, Function, Patch};
use crate::formula::{Binary, Expr, Unary};
use crate::shape::Affine;

impl Reader<'_> {
    /// Drops each root or logarithm that only ends a loop of `patch`, or else each square.
    pub(super) fn invert_ends(&mut self, patch: &mut Patch) {
        let picks = |it: &Call| {
            matches!(it.function, Function::Coprime(_) | Function::Divides(_)) && it.turns()
        };
        let invert = match patch.targets.len() == 1 && patch.calls.iter().any(picks) {
            true => Self::rooted,
            false => Self::inverted,
        };
        for place in (0..patch.calls.len()).rev() {
            if let Some(inverted) = invert(self, patch, place) {
                *patch = inverted;
            }
        }
    }

    fn rooted(&mut self, written: &Patch, place: usize) -> Option<Patch> {
        let call = &written.calls[place];
        let square = Expr::binary(Binary::Mul, Expr::Heap(0), Expr::Heap(0));
        matches!(&call.function, Function::Value(_, it) if *it == square).then_some(())?;
        let (mut patch, limit) = written.without_end(place)?;
        let room = limit.plus(1, &Affine::term(call.result()?))?;
        (call.turns() && !room.has_vars()).then_some(())?;
        patch.limits.push(room.clone());
        let root = self.call(&mut patch, &Expr::unary(Unary::Isqrt, room.to_expr()))?;
        Some(patch.with([Affine::of(&root)?.plus(-1, &call.inputs[0])?]))
    }

    fn inverted(&mut self, written: &Patch, place: usize) -> Option<Patch> {
        let call = &written.calls[place];
        let (Function::Value(end, Expr::Unary(op, operand)), [input]) =
            (&call.function, &call.inputs[..])
        else {
            return None;
        };
        (**operand == Expr::Heap(0) && !call.turns()).then_some(())?;
        let (mut patch, limit) = written.without_end(place)?;

        // The limit says that this is no more than the end.
        let turn = Affine::term(*end).plus(-1, &limit)?;
        let [(var, 1)] = Vec::from_iter(turn.terms())[..] else {
            return None;
        };
        let is_called = patch.is_loop(var) && patch.calls.iter().any(|it| it.reads(var));
        let (least, most) = written.facts(self.domain).bounds(&turn);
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
        let grown = Affine::of(&self.call(&mut patch, &grown)?)?;
        Some(patch.with([room.plus(-1, &grown)?]))
    }
}

impl Patch {
    /// The patch without the call at `place`, and the limit that has its value, if nothing else does.
    fn without_end(&self, place: usize) -> Option<(Self, Affine)> {
        let mut patch = self.clone();
        let call = patch.calls.remove(place);
        let end = call.result()?;
        let has_it = |form: &Affine| form.coefficient(end) != 0;
        let is_read =
            patch.calls.iter().any(|it| it.reads(end)) || patch.targets.iter().any(has_it);
        let own = Vec::from_iter(patch.limits.extract_if(.., |it| has_it(it)));
        let [limit] = own.try_into().ok().filter(|_| !is_read)?;
        Some((patch.with(call.needs), limit))
    }
}
