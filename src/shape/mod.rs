//! The shape of the rules: their moves in one normal form, and the views of it that kernels plan from.
//!
//! A misread shape is a wrong table, so a rule is read only by steps that provably keep its
//! options and its errors. A rule that cannot be read so is left to the general solver.

mod affine;
mod bites;
mod declined;
mod elimination;
mod facts;
mod family;
mod fractions;
mod hull;
mod moves;
mod normal;
pub(crate) mod one_heap;
mod parts;
pub(crate) mod patches;
mod quota;
mod rays;
mod region;
mod respell;
mod staircase;
mod subsets;
#[cfg(test)]
mod tests;

use std::borrow::Cow;
use std::sync::{Arc, Mutex, OnceLock};

pub(crate) use affine::{Affine, Term};
pub(crate) use declined::{Cause, Declined, Read, blame};
pub(crate) use facts::{Facts, conjuncts};
pub(crate) use hull::Hull;
pub(crate) use moves::Move;
pub(crate) use parts::Part;
pub(crate) use quota::Quota;
pub(crate) use rays::{Jump, Lines, Ray, Rays};
pub(crate) use region::Region;
pub(crate) use staircase::Staircase;

use self::normal::{Normal, Risk};
use self::patches::{First, Patches};
use crate::formula::simplify::Simplifier;
use crate::formula::{Compare, Cond, Expr};
use crate::game::{Board, Rules};

const RESTRICTED: &str = "the engine for these moves takes no such restriction";

/// Some rules, read once. Each view is found when it is first asked for.
pub(crate) struct Shape<'a> {
    rules: Cow<'a, Rules>,
    normal: OnceLock<Normal>,
    is_stop_idle: OnceLock<bool>,
    rays: OnceLock<Read<Rays>>,
    patches: Mutex<Vec<(Board, Read<Arc<Patches>>)>>,
    ordered: OnceLock<Box<Shape<'static>>>,
}

impl<'a> Shape<'a> {
    pub(crate) fn of(rules: &'a Rules) -> Self {
        Self::new(Cow::Borrowed(rules))
    }

    /// The same, to keep from one plan to the next.
    pub(crate) fn owning(rules: Rules) -> Self {
        Self::new(Cow::Owned(rules))
    }

    fn new(rules: Cow<'a, Rules>) -> Self {
        Self {
            rules,
            normal: OnceLock::new(),
            is_stop_idle: OnceLock::new(),
            rays: OnceLock::new(),
            patches: Mutex::default(),
            ordered: OnceLock::new(),
        }
    }

    pub(crate) fn rules(&self) -> &Rules {
        &self.rules
    }

    fn normal(&self) -> &Normal {
        self.normal.get_or_init(|| Normal::of(&self.rules))
    }

    /// The moves in normal form, each with the place of a rule that it comes from, unless a rule
    /// splits or lets the position pick the heaps. A move that can fail stays as it is written.
    pub(crate) fn moves(&self) -> Option<Vec<(usize, Move)>> {
        self.moves_of(self.normal())
    }

    fn moves_of(&self, normal: &Normal) -> Option<Vec<(usize, Move)>> {
        (normal.unread.is_empty() && !self.rules.splits()).then_some(())?;
        let (mut moves, mut as_written) = (Vec::new(), normal.risky(Risk::Size));
        for case in normal
            .cases
            .iter()
            .filter(|it| normal.risk(it) == Risk::None)
        {
            match normal.to_move(case, 0).filter(|_| case.check == Cond::TRUE) {
                Some(read) => moves.push((normal.rules(case).next()?, read)),
                None => as_written.extend(&case.sources),
            }
        }
        let written = as_written.into_iter().map(|it| &normal.written[it]);
        moves.extend(written.map(|it| (it.rule, it.moves.clone())));
        Some(moves)
    }

    pub(crate) fn rays(&self) -> Read<&Rays> {
        let rays = self.rays.get_or_init(|| Rays::read(self));
        rays.as_ref().map_err(Declined::clone)
    }

    pub(crate) fn patches(&self, board: &Board) -> Read<Arc<Patches>> {
        let mut known = self.patches.lock().expect("no reading panics");
        let place = known.iter().position(|it| it.0 == *board);
        let place = place.unwrap_or_else(|| {
            known.push((board.clone(), Patches::read(self, board).map(Arc::new)));
            known.len() - 1
        });
        known[place].1.clone()
    }

    /// That of the same rules with no heaps unordered, if some are, and sorting them is proved to change no value on `board`.
    pub(crate) fn ordered(&self, board: &Board) -> Option<&Shape<'static>> {
        let groups = &self.rules.unordered;
        let pairs = || groups.iter().flat_map(|it| it.windows(2));
        let are_adjacent = pairs().all(|it| it[0] + 1 == it[1]);
        (!groups.is_empty() && are_adjacent && !self.rules.loopy).then_some(())?;
        let ordered = self.ordered.get_or_init(|| {
            let others = conjuncts(&self.rules.only).into_iter();
            let others = others.filter(|&clause| pairs().all(|it| Rules::falling(it) != *clause));
            Box::new(Shape::owning(Rules {
                only: Cond::all(others.cloned().collect()),
                unordered: Vec::new(),
                ..(*self.rules).clone()
            }))
        });
        // Patches also show that no move only exchanges heaps, which sorting would drop.
        let game = ordered.patches(board).ok()?;
        let is_symmetric =
            game.frame.first == First::Heap(0) && pairs().all(|it| game.swaps[it[0]]);
        is_symmetric.then_some(ordered)
    }

    /// The patches of rules with unordered heaps, for a sweep that holds every order of them.
    pub(crate) fn mirrored(&self, board: &Board) -> Option<Patches> {
        let rules = &*self.rules;
        (!rules.unordered.is_empty() && !rules.loopy && rules.block.is_none()).then_some(())?;
        Patches::mirrored(rules, &self.free().moves()?, board)
    }

    /// That of moves which neither sort their targets nor ask whether those exist.
    fn free(&self) -> Shape<'static> {
        Shape::owning(Rules {
            only: Cond::TRUE,
            unordered: Vec::new(),
            ..(*self.rules).clone()
        })
    }

    /// Declines an `only` or a `stop` that makes a difference, and any `block` or `loopy`.
    pub(crate) fn unrestricted(&self) -> Read<()> {
        self.has_every_option()?;
        Cause::Statement("stop").unless(self.is_stop_idle(), RESTRICTED)
    }

    /// Whether it is proved that the rules would have the same options and errors without their `stop`.
    fn is_stop_idle(&self) -> bool {
        *self.is_stop_idle.get_or_init(|| {
            let cannot_fail = || self.normal().rules_from(Risk::Size).is_empty();
            self.always(&self.rules.stop.clone().negated())
                || cannot_fail() && self.moves().is_some_and(|it| self.stops_no_move(&it))
        })
    }

    /// Whether it is proved that `stop` holds only where there is none of these `moves` anyway.
    fn stops_no_move(&self, moves: &[(usize, Move)]) -> bool {
        let stop = Region::of(&Simplifier::default().cond(&self.rules.stop));
        stop.and_then(|it| it.cases()).is_some_and(|cases| {
            let misses = |facts: Facts| cases.iter().all(|it| facts.with(it).is_empty());
            cases.is_empty() || moves.iter().all(|(_, it)| misses(it.facts(&self.rules)))
        })
    }

    /// The same, but for `stop`.
    fn has_every_option(&self) -> Read<()> {
        Cause::Statement("only").unless(self.always(&self.rules.only), RESTRICTED)?;
        Cause::Statement("loopy").unless(!self.rules.loopy, "the engine needs play to end")?;
        Cause::Statement("block").unless(self.rules.block.is_none(), RESTRICTED)
    }

    /// A number that every heap is less than wherever `cond` holds, if a small one is proved.
    pub(crate) fn corner(&self, cond: &Cond) -> Option<u64> {
        let within = |side: &i64| {
            let less = |heap| Cond::Compare(Compare::Lt, Expr::Heap(heap), Expr::int(*side));
            let inside = Cond::all((0..self.rules.heaps).map(less).collect());
            self.always(&Cond::any(vec![cond.clone().negated(), inside]))
        };
        let sides = [0, 4, 16, 64, 256, 1024, 4096];
        sides.into_iter().find(within).map(|side| side as u64)
    }

    fn always(&self, cond: &Cond) -> bool {
        let anywhere = || Facts::of_position(self.rules.heaps, &Cond::TRUE);
        *cond == Cond::TRUE || Region::of(cond).is_some_and(|it| anywhere().implies(&it))
    }
}
