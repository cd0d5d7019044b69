//! Games whose every move is one affine map of the position, on a polyhedron.

use super::{First, Patch, Patches, heap};
use crate::game::Board;
use crate::shape::Affine;

/// Where all `limits` are at least 0, the position has the option at `targets`. Both read only heaps.
/// It is no move where that is the position itself.
pub(crate) struct AffineMove {
    pub limits: Vec<Affine>,
    pub targets: Vec<Affine>,
    /// The most that it takes from the first heap.
    pub reach: i64,
}

impl Patches {
    /// All its moves, if they are such, and lead to earlier positions of the `board`.
    /// The positions that exist are then those of the domain, and play stops at none.
    pub(crate) fn affine_moves(&self, board: &Board) -> Option<Vec<AffineMove>> {
        let sides = board.max().iter().map(|&max| max as i64 + 1);
        let is_in_order = self.frame.first == First::Heap(0)
            && sides.eq(self.frame.sides.iter().copied())
            && !self.twice;
        (is_in_order && !self.splits && self.holes.is_empty() && self.stops.is_empty())
            .then_some(())?;
        let written_out = |patch: &Patch| match patch.calls.is_empty() && patch.loops().is_empty() {
            true => Some(vec![patch.clone()]),
            false => patch.unrolled(&self.domain),
        };
        let all = self.uncut.iter().map(written_out);
        let all = all.collect::<Option<Vec<_>>>()?.into_iter().flatten();
        all.map(|patch| {
            let take = heap(0).plus(-1, &patch.targets[0])?;
            Some(AffineMove {
                reach: patch.facts(&self.domain).bounds(&take).1?,
                limits: patch.limits,
                targets: patch.targets,
            })
        })
        .collect()
    }
}
