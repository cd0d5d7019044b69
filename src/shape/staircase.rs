//! Boards on which the heaps fall from first to last, and rules that only jump down such a board.

use super::hull::linear_part;
use super::{Affine, Facts, Jump, Region, Shape, Term};
use crate::formula::Cond;
use crate::game::{Board, Rules};

/// The positions that exist: each heap lies between two bounds, and some gap or more below the one before.
pub(crate) struct Staircase {
    pub least: Vec<u64>,
    pub most: Vec<u64>,
    /// The first heap's is 0.
    pub gaps: Vec<u64>,
}

impl Staircase {
    /// With the same as facts, which leave out the board's own bounds. There is a position.
    pub(super) fn of(rules: &Rules, board: &Board) -> Option<(Self, Facts)> {
        let natural = Facts::of_position(rules.heaps, &Cond::TRUE);
        let (only, is_exact) = linear_part(rules, &natural);
        let (domain, mut facts) = (natural.with(&only), Facts::default());
        (is_exact && !domain.is_empty()).then_some(())?;
        let [mut least, mut most, mut gaps] = [const { Vec::<u64>::new() }; 3];
        for (heap, &max) in board.max().iter().enumerate() {
            let own = Affine::term(Term::Heap(heap));
            let (low, high) = domain.bounds(&own);
            facts.0.push(own.shifted(-low?)?);
            facts
                .0
                .extend(high.and_then(|it| own.times(-1)?.shifted(it)));
            let mut gap = 0;
            if let Some(before) = heap.checked_sub(1) {
                let fall = Affine::term(Term::Heap(before)).plus(-1, &own)?;
                let lowest = domain.bounds(&fall).0.filter(|&it| it >= 0)?;
                // The bounds alone may keep two heaps apart.
                if !facts.ensures(&fall.shifted(-lowest)?) {
                    gap = lowest;
                }
                facts.0.push(fall.shifted(-gap)?);
            }
            let (low, gap) = (u64::try_from(low?).ok()?, gap as u64);
            let below = most.last().map_or(Some(max), |it| it.checked_sub(gap))?;
            let high = max.min(below).min(high.map_or(max, i64::unsigned_abs));
            (low <= high && least.last().is_none_or(|&it| it >= low + gap)).then_some(())?;
            least.push(low);
            most.push(high);
            gaps.push(gap);
        }
        let is_whole = only.iter().all(|it| facts.ensures(it));
        is_whole.then_some((Self { least, most, gaps }, facts))
    }
}

impl Shape<'_> {
    pub(crate) fn staircase(&self, board: &Board) -> Option<Staircase> {
        Staircase::of(self.rules(), board).map(|it| it.0)
    }

    /// What each move takes, if all are jumps that raise no heap and can be made wherever they land on a staircase.
    /// Each takes something. Either all the heaps are sorted after a move, or none are.
    pub(crate) fn falling_jumps(&self, board: &Board) -> Option<(Staircase, Vec<Vec<u64>>)> {
        let rules = self.rules();
        let is_sorted = rules
            .unordered
            .first()
            .is_some_and(|it| it.len() == rules.heaps);
        (is_sorted || rules.unordered.is_empty()).then_some(())?;
        let (staircase, facts) = Staircase::of(rules, board)?;
        let free = self.free();
        let moves = free.rays().ok()?;
        (moves.rays.is_empty() && moves.computed.is_empty()).then_some(())?;
        free.unrestricted().ok()?;

        let natural = Facts::of_position(rules.heaps, &Cond::TRUE);
        let landing = if is_sorted { &natural } else { &facts };
        let is_idle = |Jump { take, guard }: &Jump| {
            let landed = |form: &Affine| {
                form.substituted(&|term| match term {
                    Term::Heap(heap) => Affine::term(term).shifted(-take[heap]),
                    Term::Var(_) => None,
                })
            };
            let landed: Vec<_> = landing.0.iter().map(landed).collect::<Option<_>>()?;
            facts
                .with(&landed)
                .implies(&Region::of(guard)?)
                .then_some(())
        };
        let take = |jump: &Jump| {
            (jump.guard == Cond::TRUE || is_idle(jump).is_some()).then_some(())?;
            jump.take.iter().map(|&it| it.try_into().ok()).collect()
        };
        let takes = moves.jumps.iter().map(take).collect::<Option<_>>()?;
        Some((staircase, takes))
    }
}
