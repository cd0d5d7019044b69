//! The patches of a whole game, in coordinates in which every move leads back and stays in a box.

use std::collections::BTreeSet;

use super::{Patch, heap, opposite, symmetry, tidied, ties};
use crate::shape::{Affine, Cause, Facts, Read, Term};

/// The longest side of a box, so that no sum of coordinates overflows.
pub(crate) const LONGEST_SIDE: i64 = 1 << 31;

/// The coordinates of a sweep. They have a row, so a lone heap gets a second that is always 0.
#[derive(Clone, Debug)]
pub(crate) struct Frame {
    pub first: First,
    /// The number of values of each coordinate.
    pub sides: Vec<i64>,
}

/// What the first coordinate is.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum First {
    /// This heap. The later ones follow, and then the earlier, so with 0 the order is the table's.
    Heap(usize),
    /// The last heap, and then the others backwards.
    Last,
    /// The sum of the heaps, in place of the first.
    Total,
}

impl First {
    /// The axis of one of so many `heaps`.
    pub(crate) fn axis(self, heap: usize, heaps: usize) -> usize {
        match self {
            Self::Heap(first) => (heap + heaps - first) % heaps,
            Self::Last => heaps - 1 - heap,
            Self::Total => heap,
        }
    }
}

/// A game that can be solved in the order of its frame.
pub(crate) struct Patches {
    pub frame: Frame,
    /// A convex set that holds the board's positions and all their options.
    pub domain: Facts,
    /// The same in the table's coordinates.
    pub unturned: Facts,
    /// The moves to earlier rows, and within a row.
    pub(super) across: Vec<Patch>,
    pub(super) along: Vec<Patch>,
    /// The same before they were cut apart by their order, if that is the table's. They may lead to the position itself, which is no move.
    pub(super) uncut: Vec<Patch>,
    /// The points of the domain that fail `only`, and those that meet `stop`.
    pub(super) holes: Vec<Patch>,
    pub(super) stops: Vec<Patch>,
    /// For each heap, whether exchanging it with the next leaves the game as it is.
    pub swaps: Vec<bool>,
    pub splits: bool,
    /// Whether some moves across lead forward within their layer, to positions that have no move within it.
    /// Solving the layer once then gives their values, and solving it again gives all.
    pub twice: bool,
}

impl Patches {
    /// Whether a call of a move, or the quotient of one within a row, would be the same all along a row, were the total the first coordinate.
    pub(crate) fn reads_total(&self) -> bool {
        let last = Term::Heap(self.frame.sides.len() - 1);
        let are_of_total = |forms: &[Affine]| {
            forms.iter().any(|it| it.coefficient(last) != 0)
                && (forms.iter()).all(|it| it.coefficient(Term::Heap(0)) == it.coefficient(last))
        };
        let mut calls = (self.across.iter().chain(&self.along)).flat_map(|it| &it.calls);
        let mut margins =
            (self.along.iter().filter(|it| it.is_quotient())).flat_map(Patch::margins);
        calls.any(|call| are_of_total(&call.inputs)) || margins.any(|it| are_of_total(&[it.form]))
    }

    /// The same game with something else `first`, if its moves lead back in that order too.
    pub(crate) fn reordered(&self, first: First) -> Option<Self> {
        let moves = self.across.iter().chain(&self.along);
        (self.frame.first == First::Heap(0)).then_some(())?;
        match first {
            First::Total => self.by_total(moves, self.frame.sides.iter().map(|it| it - 1).sum()),
            _ => self.turned(first, moves),
        }
    }

    /// The same with these `moves`, which need not be in order yet.
    pub(super) fn turned<'a>(
        &self,
        first: First,
        moves: impl Iterator<Item = &'a Patch>,
    ) -> Option<Self> {
        self.swaps.contains(&false).then_some(())?;
        let heaps = self.frame.sides.len();
        let axis = |heap| first.axis(heap, heaps);
        let (mut sides, mut swaps) = (vec![0; heaps], vec![false; heaps - 1]);
        for heap in 0..heaps {
            sides[axis(heap)] = self.frame.sides[heap];
            if heap > 0 && axis(heap).abs_diff(axis(heap - 1)) == 1 {
                swaps[axis(heap).min(axis(heap - 1))] = self.swaps[heap - 1];
            }
        }
        let domain = (self.domain.0.iter()).map(|it| it.substituted(&symmetry::moved(axis)));
        let (frame, domain) = (Frame { first, sides }, domain.collect::<Option<_>>()?);
        self.in_frame((frame, Facts(domain), swaps), moves, |it| {
            symmetry::image(it, axis)
        })
    }

    /// The same in order of the total, up to the `most` that is wanted.
    pub(super) fn by_total<'a>(
        &self,
        moves: impl Iterator<Item = &'a Patch>,
        most: i64,
    ) -> Option<Self> {
        let (first, mut sides) = (First::Total, self.frame.sides.clone());
        let heaps = sides.len();
        let value = |term| match term {
            Term::Heap(0) => Some(less_the_rest(heaps)),
            _ => Some(Affine::term(term)),
        };
        let image = |patch: &Patch| {
            let mut patch = patch.substituted(&value)?;
            if let Some((first, rest)) = patch.targets.split_first_mut() {
                *first = (rest.iter()).try_fold(first.clone(), |sum, it| sum.plus(1, it))?;
            }
            Some(patch)
        };
        let domain = self.domain.0.iter().map(|it| it.substituted(&value));
        let mut domain = Facts(domain.collect::<Option<_>>()?);
        // No move raises the total, so the rest of the box is never reached.
        domain.0.push(Affine::new([(Term::Heap(0), -1)], most));
        sides[0] = most + 1;
        let swaps = vec![false; heaps - 1];
        self.in_frame((Frame { first, sides }, domain, swaps), moves, image)
    }

    /// The game in a frame where each patch has an `image`, if `moves` lead back there.
    fn in_frame<'a>(
        &self,
        (frame, domain, swaps): (Frame, Facts, Vec<bool>),
        moves: impl Iterator<Item = &'a Patch>,
        image: impl Fn(&Patch) -> Option<Patch>,
    ) -> Option<Self> {
        (frame.sides[0] <= LONGEST_SIDE).then_some(())?;
        let images = |patches: &[Patch]| patches.iter().map(&image).collect::<Option<Vec<_>>>();
        let mut game = Self {
            frame,
            domain,
            unturned: self.unturned.clone(),
            across: Vec::new(),
            along: Vec::new(),
            uncut: Vec::new(),
            holes: images(&self.holes)?,
            stops: images(&self.stops)?,
            swaps,
            splits: false,
            twice: false,
        };
        let moves: Vec<_> = moves.map(image).collect::<Option<_>>()?;
        if moves.iter().all(|it| game.place(it.clone()).is_some()) {
            game.join_ties();
            return Some(game);
        }
        (game.twice, game.along) = (true, Vec::new());
        game.across = tidied(moves, &game.domain)?;
        (game.frame.first == First::Total).then_some(())?;
        game.prove_layers_are_left().map(|()| game)
    }

    /// Proves that no move leads to a later layer, and that no two in a row stay within one.
    fn prove_layers_are_left(&self) -> Option<()> {
        let mut staying = Vec::new();
        for patch in &self.across {
            let fall = heap(0).plus(-1, &patch.targets[0])?;
            patch.facts(&self.domain).ensures(&fall).then_some(())?;
            staying.extend(patch.with([fall.times(-1)?]).tidied(&self.domain)?);
        }
        for second in &staying {
            let facts = second.facts(&self.domain);
            let terms = facts.0.iter().flat_map(Affine::terms).map(|it| it.0);
            let vars = BTreeSet::from_iter(terms.filter(|it| matches!(it, Term::Var(_))));
            let starts = vars
                .into_iter()
                .fold(facts, |facts, var| facts.without(var));
            for first in &staying {
                let both = first.with(first.at_targets(&starts.0, self.frame.sides.len())?);
                both.facts(&self.domain).is_empty().then_some(())?;
            }
        }
        Some(())
    }

    /// Cuts each patch by the first coordinate that it changes, which must fall.
    pub(super) fn put_in_order(&mut self, all: &[(usize, Patch)], heaps: usize) -> Read<()> {
        for (rule, patch) in all {
            let placed = if heaps == 1 {
                self.place_parts(patch)
            } else {
                self.place(patch.clone())
            };
            placed
                .ok_or(Cause::Rules(vec![*rule]).because("proved to lead to earlier positions"))?;
        }
        if heaps > 1 {
            self.join_ties();
        }
        Ok(())
    }

    fn join_ties(&mut self) {
        for patches in [&mut self.across, &mut self.along] {
            *patches = ties::joined(std::mem::take(patches), &self.domain);
        }
    }

    fn place(&mut self, mut patch: Patch) -> Option<()> {
        for axis in 0..patch.targets.len() {
            let fall = heap(axis).plus(-1, &patch.targets[axis])?;
            if fall == Affine::default() {
                continue;
            }
            patch.facts(&self.domain).ensures(&fall).then_some(())?;
            let place = if axis + 1 == patch.targets.len() {
                &mut self.along
            } else {
                &mut self.across
            };
            place.extend(patch.with([fall.shifted(-1)?]).tidied(&self.domain)?);
            match patch.with([fall.times(-1)?, fall]).tidied(&self.domain)? {
                Some(stays) => patch = stays,
                None => break,
            }
            patch.targets[axis] = heap(axis);
        }
        Some(())
    }

    /// Each part must be smaller than the heap, unless it is the heap and the others are empty.
    fn place_parts(&mut self, patch: &Patch) -> Option<()> {
        let total = patch
            .targets
            .iter()
            .try_fold(Affine::default(), |sum, it| sum.plus(1, it))?;
        let (mut smaller, excess) = (Vec::new(), heap(0).plus(-1, &total)?);
        for part in &patch.targets {
            let fall = heap(0).plus(-1, part)?.shifted(-1)?;
            patch
                .with([opposite(&fall)?])
                .facts(&self.domain)
                .ensures(&excess)
                .then_some(())?;
            smaller.push(fall);
        }
        let mut patch = patch.with(smaller);
        patch.targets = patch
            .targets
            .into_iter()
            .flat_map(|part| [part, Affine::default()])
            .collect();
        self.across.extend(patch.tidied(&self.domain)?);
        Some(())
    }

    /// Whether no move raises this coordinate. With `leaving`, no move that lowers the first one.
    pub(crate) fn never_raises(&self, axis: usize, leaving: bool) -> bool {
        let stays = |patch: &&Patch| leaving && patch.targets[0] == heap(0);
        self.across.iter().filter(|it| !stays(it)).all(|patch| {
            let fall = heap(axis).plus(-1, &patch.targets[axis]);
            fall.is_some_and(|fall| {
                fall == Affine::default() || patch.facts(&self.domain).ensures(&fall)
            })
        })
    }

    /// The most moves in a row that stay within a layer, if that is 0 or 1.
    pub(crate) fn most_in_a_layer(&self) -> Option<i64> {
        let leaves = |patch: &Patch| {
            let fall = heap(0)
                .plus(-1, &patch.targets[0])
                .and_then(|it| it.shifted(-1));
            fall.is_some_and(|fall| patch.facts(&self.domain).ensures(&fall))
        };
        let all_leave = || self.along.is_empty() && self.across.iter().all(leaves);
        (self.twice || all_leave()).then_some(self.twice.into())
    }

    /// The most options of a position, if that is small.
    pub(crate) fn most_options(&self) -> Option<i64> {
        let patches = self.across.iter().chain(&self.along);
        patches.map(|patch| patch.most_turns().map(i64::from)).sum()
    }
}

/// The first heap, in the frame whose first coordinate is the total.
fn less_the_rest(heaps: usize) -> Affine {
    Affine::new(
        (0..heaps).map(|it| (Term::Heap(it), if it == 0 { 1 } else { -1 })),
        0,
    )
}
