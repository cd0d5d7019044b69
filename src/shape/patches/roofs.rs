//! Limits that cut a box down to the part that needs solving.

use super::{Patch, heap};
use crate::shape::{Affine, Facts, Term};

/// Upper bounds on the heaps, well below their `max`, that hold in all `cases`.
pub(super) fn over(cases: &[Patch], domain: &Facts, max: &[i64]) -> Vec<Affine> {
    let roof = |axis: usize| {
        let most = |case: &Patch| case.facts(domain).bounds(&heap(axis)).1;
        let most = (cases.iter()).try_fold(0, |all, it| Some(most(it)?.max(all)))?;
        (most < max[axis] / 2).then(|| Affine::new([(Term::Heap(axis), -1)], most))
    };
    (0..max.len()).filter_map(roof).collect()
}

/// The bounds of the `board` that no move passes: on each heap, and `with_sums` on its first few together or its last few.
pub(super) fn kept<'a>(
    moves: impl Iterator<Item = &'a Patch> + Clone,
    domain: &Facts,
    board: &[i64],
    with_sums: bool,
) -> Vec<Affine> {
    let heaps = board.len();
    let sums = (1..heaps)
        .flat_map(|cut| [0..cut, cut..heaps])
        .filter(|it| with_sums && it.len() > 1);
    let roofs = (0..heaps).map(|it| it..it + 1).chain(sums).map(|some| {
        let most = board[some.clone()].iter().sum();
        Affine::new(some.map(|it| (Term::Heap(it), -1)), most)
    });
    let keeps = |patch: &Patch, roof: &[Affine]| {
        let (facts, after) = (
            patch.facts(domain).with(roof),
            patch.at_targets(roof, heaps),
        );
        after.is_some_and(|after| after.iter().all(|it| facts.ensures(it)))
    };
    let is_kept = |roof: &Affine| {
        moves
            .clone()
            .all(|it| keeps(it, std::slice::from_ref(roof)))
    };
    roofs.filter(is_kept).collect()
}
