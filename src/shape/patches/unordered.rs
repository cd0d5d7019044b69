//! Unordered heaps with no sorting. Only rising positions are solved, and every other order of them is
//! a copy, so an option may be read where the move leaves it.

use super::game::{Cuts, Targets};
use super::order::Patches;
use super::{Patch, heap, opposite, symmetry, tidied};
use crate::game::{Board, Rules};
use crate::shape::{Facts, Move};

impl Patches {
    /// The game of `rules` on the whole box of `board`, given `moves` that do not sort. It must be solved with all its swaps.
    pub(in crate::shape) fn mirrored(
        rules: &Rules,
        moves: &[(usize, Move)],
        board: &Board,
    ) -> Option<Self> {
        let (heaps, max) = (rules.heaps, Self::bounds(moves, board).ok()?);
        let mut swaps = vec![false; heaps - 1];
        for pair in rules.unordered.iter().flat_map(|it| it.windows(2)) {
            (pair[0] + 1 == pair[1] && max[pair[0]] == max[pair[1]]).then_some(())?;
            swaps[pair[0]] = true;
        }
        let cuts = Cuts::of(rules, (moves, Targets::InAnyOrder), &max, false).ok()?;
        let sides = Vec::from_iter(max.iter().map(|max| max + 1));
        let domain = Facts::of_box(&sides);
        let falling = (0..heaps - 1).filter(|&it| swaps[it]);
        let falling = falling.map(|it| heap(it).plus(-1, &heap(it + 1)));
        let falling = falling.collect::<Option<Vec<_>>>()?;

        // The rules speak of falling heaps, and a sweep solves rising ones.
        let axis = |heap| {
            let group = rules.unordered.iter().find(|it| it.contains(&heap));
            group.map_or(heap, |it| it[0] + it[it.len() - 1] - heap)
        };
        let turned = |patches: Vec<Patch>| {
            let images = patches.iter().map(|it| symmetry::image(it, axis));
            tidied(images.collect::<Option<_>>()?, &domain)
        };
        let within = |patch: &Patch| patch.with(cuts.domain.0.clone());
        let mut holes = Vec::from_iter(cuts.holes.iter().map(within));
        for form in &cuts.domain.0 {
            holes.push(
                Patch::default()
                    .with(falling.clone())
                    .with([opposite(form)?]),
            );
        }
        let mut all = Vec::new();
        for (rule, patch) in &cuts.moves {
            all.extend(
                turned(vec![within(patch)])?
                    .into_iter()
                    .map(|it| (*rule, it)),
            );
        }
        let points = [
            turned(holes)?,
            turned(cuts.stops.iter().map(within).collect())?,
        ];
        let mut game = Self::unplaced(rules, (sides, domain, swaps), points);
        game.put_in_order(&all, heaps).ok().map(|()| game)
    }
}
