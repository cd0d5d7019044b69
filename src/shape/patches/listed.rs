//! Recasts a patch whose options must be listed, so that rows can share the work of finding them.

use super::nest::MOST_JUMPS;
use super::{Nest, Patch, heap, tidied};
use crate::shape::{Affine, Facts, Term};

impl Patch {
    /// Whether what it takes from each heap does not depend on the position.
    fn takes_fixed_amounts(&self) -> bool {
        let is_fixed = |(axis, it)| heap(axis).plus(-1, it).is_some_and(|it| !it.has_heaps());
        self.calls.is_empty() && self.targets.iter().enumerate().all(is_fixed)
    }

    pub(super) fn is_jump(&self) -> bool {
        self.loops().is_empty() && self.takes_fixed_amounts()
    }

    /// The same moves with no loop, if they are few and each value of one margin settles every variable.
    pub(super) fn unrolled(&self, domain: &Facts) -> Option<Vec<Self>> {
        let turns = self.most_turns().filter(|_| self.calls.is_empty())?;
        (self.is_short() || turns <= MOST_JUMPS && self.takes_fixed_amounts()).then_some(())?;
        let margins = self.margins().into_iter();
        margins
            .filter(|it| it.width < turns.into() && it.form.has_vars())
            .find_map(|margin| {
                let piece = |value: i64| {
                    let form = margin.form.shifted(-value)?;
                    Some(self.with([form.times(-1)?, form]))
                };
                let pieces = (0..=margin.width).map(piece).collect::<Option<_>>()?;
                tidied(pieces, domain).filter(|all| all.iter().all(|it| it.loops().is_empty()))
            })
    }

    /// The same moves with no variable, if a flag settles each. On a heap of two sizes, any function is affine.
    pub(super) fn settled_by_flag(&self, domain: &Facts, sides: &[i64]) -> Option<Self> {
        (self.calls.is_empty() && self.is_quotient()).then_some(())?;
        let mut flags = (0..sides.len()).filter(|&it| sides[it] == 2).map(heap);
        flags.find_map(|flag| {
            let ends =
                [flag.times(-1)?, flag.shifted(-1)?].map(|it| self.facts(domain).with(&[it]));
            let mut patch = self.clone();
            for var in self.loops() {
                let [off, on] = ends.each_ref().map(|facts| {
                    let (least, most) = facts.bounds(&Affine::term(var));
                    least.filter(|_| least == most)
                });
                let value = flag.times(on?.checked_sub(off?)?)?.shifted(off?)?;
                patch = patch.replaced(var, &value)?;
            }
            patch.tidied(domain)?
        })
    }

    /// The same jump, but it may also land outside the `domain`, within a box of these `sides`.
    ///
    /// A cell there is absent and adds no option. The jump then serves the same columns in all rows, however the domain slopes.
    pub(super) fn widened(&self, domain: &Facts, sides: &[i64]) -> Option<Self> {
        (self.targets.len() == sides.len() && self.is_jump()).then_some(())?;
        let column = Term::Heap(sides.len() - 1);
        let slopes = |it: &Affine| it.coefficient(column) != 0 && it.terms().count() > 1;
        self.limits.iter().any(slopes).then_some(())?;
        let landed = domain.with(&self.at_targets(&domain.0, sides.len())?);
        let mut patch = self.clone();
        patch.limits.retain(|it| !slopes(it) || !landed.ensures(it));
        Some(patch.with(self.at_targets(&Facts::of_box(sides).0, sides.len())?))
    }

    /// On two axes, the moves of row 0 as if there were rows before it, if those of any row are the same but for the ones that pass row 0.
    pub(super) fn in_any_row(&self, domain: &Facts, sides: &[i64], along: bool) -> Option<Nest> {
        let ([row, column], &[rows, _]) = (&self.targets[..], sides) else {
            return None;
        };
        let (take, reads_row) = (heap(0).plus(-1, row)?, |it: &Affine| {
            it.coefficient(Term::Heap(0)) != 0
        });
        let inputs = self.calls.iter().flat_map(|it| &it.inputs);
        (!inputs.chain([&take, column]).any(reads_row)).then_some(())?;
        let (own, shared): (Vec<_>, _) = self.limits.iter().cloned().partition(reads_row);
        let patch = Self {
            limits: shared,
            calls: self.calls.clone(),
            targets: vec![take.times(-1)?, column.clone()],
            edges: Vec::new(),
        };
        let mut patch = patch.with([take.times(-1)?.shifted(rows - 1)?, take]);
        (patch.limits).extend([column.times(-1)?.shifted(sides[1] - 1)?, column.clone()]);
        let inside = patch.with([row.clone()]);
        inside.ensures(&own, domain).then_some(())?;
        Nest::new(&patch, &Facts::of_box(sides), sides, along)
    }
}
