//! Unordered heaps as ordered ones. If the rules treat them alike, sorting changes no value, so the
//! kernels for ordered heaps can solve the whole box, of which only the falling positions are kept.
//! Otherwise a sweep can still copy each value to every order of its heaps, and so need sort no option.

use std::cell::OnceCell;

use super::plan::{Plan, plan_with};
use super::{Engine, Needs, Task, sweep};
use crate::error::Result;
use crate::game::Rules;
use crate::shape::Shape;
use crate::table::{Flow, Sink, Slab, State, Way};

/// A second plan is not worth making for less work than this, for each heap.
const WORTH_SORTING: u64 = 10_000_000;
/// How many times less work a sweep must be, since it then holds every order, and a kernel that
/// saves no state, since it then starts again if it is interrupted.
const GAIN: f64 = 2.0;

/// A plan for the whole box, whose slabs are right wherever a position exists.
/// They must be sifted, unless they are for a P-list.
pub(crate) fn plan_existing<'a>(
    task: Task<'a>,
    shape: &'a Shape<'_>,
    engine: Engine,
    shortcuts: bool,
) -> Result<Plan<'a>> {
    let sorted = || plan_with(task, shape, engine, shortcuts);
    if task.rules.unordered.is_empty() || !matches!(engine, Engine::Auto | Engine::Besides(_)) {
        return sorted();
    }
    let fits = |plan: &Plan<'_>| plan.memory() <= task.context.memory();
    let is_small =
        |plan: &Plan<'_>, work: u64| fits(plan) && work < WORTH_SORTING * task.rules.heaps as u64;
    let mut whole = None;
    if let Some(ordered) = shape.ordered(task.board) {
        let rules = ordered.rules();
        let plan = plan_with(Task { rules, ..task }, ordered, engine, shortcuts)?;
        let needs = plan.needs();
        if is_small(&plan, needs.work) {
            return Ok(plan.falling(task.rules));
        }
        whole = Some((needs, plan));
    }
    let sorted = sorted()?;
    let known = OnceCell::new();
    let sorted_work = || *known.get_or_init(|| sorted.needs().work);
    let mirrored = || {
        // Sorting two heaps only doubles the cases, and copies would double the cells.
        let is_open = task.rules.heaps > 2 && engine != Engine::Besides(sweep::NAME);
        (is_open && !is_small(&sorted, sorted_work())).then_some(())?;
        let plan = Plan::of(task, sweep::plan_mirrored(task, shape)?);
        Some((plan.needs(), plan))
    };
    let Some((Needs { state, work, .. }, plan)) = whole.or_else(mirrored).filter(|it| fits(&it.1))
    else {
        return Ok(sorted);
    };
    let is_costly = plan.name() == sweep::NAME || state == 0;
    let work = work as f64 * if is_costly { GAIN } else { 1.0 };
    let is_better = !fits(&sorted) || work < sorted_work() as f64;
    Ok(if is_better {
        plan.falling(task.rules)
    } else {
        sorted
    })
}

/// A sink for the slabs of the ordered game, which drops the P-positions that do not fall under `rules`.
///
/// It gives back no stored values, since a kernel would need those of the other orders too.
pub(super) struct Falling<'a> {
    pub rules: &'a Rules,
    pub sink: &'a mut dyn Sink,
}

impl Sink for Falling<'_> {
    fn push(&mut self, slab: Slab<'_>) -> Result<Flow> {
        let Slab::Positions(all) = slab else {
            return self.sink.push(slab);
        };
        let kept = (all.chunks(self.rules.heaps)).filter(|it| self.rules.is_sorted(it));
        (self.sink).push(Slab::Positions(&Vec::from_iter(kept.flatten().copied())))
    }

    fn extent(&self) -> (u64, u64) {
        self.sink.extent()
    }

    fn wants_state(&mut self) -> bool {
        self.sink.wants_state()
    }

    fn exchange(&mut self, way: Way, form: &str, state: &mut State<'_>) -> Result<bool> {
        self.sink.exchange(way, &format!("ordered {form}"), state)
    }
}

#[cfg(test)]
mod tests {
    use std::sync::Arc;

    use super::*;
    use crate::context::Context;
    use crate::game::{Board, Game};
    use crate::solve::testing::{assert_fills, reference_values};
    use crate::table::{Index, Values};

    /// The engine that takes the heaps of `text` as ordered, if any does, once it has given the reference solver's values.
    fn engine(text: &str, bounds: &[u64], values: Values) -> Option<&'static str> {
        let game = Game::parse(text).unwrap();
        let (rules, context) = (game.rules(), &Context::default().with_threads(2));
        let (board, shape) = (&Board::new(bounds, rules.heaps).unwrap(), &Shape::of(rules));
        shape.ordered(board)?;
        let index = &Arc::new(Index::new(rules, board, context).unwrap());
        let mut expected = reference_values(&game, board).unwrap();
        let is_list = values == Values::PList;
        expected.retain(|&it| is_list || it != u32::MAX);
        let task = Task::new(rules, board, values, context);
        let solve = |task: Task<'_>, sink: &mut dyn Sink| {
            let plan = plan_existing(task, shape, Engine::Auto, false)?;
            plan.sifted(index).run(sink)
        };
        let grid = if is_list { board } else { index.flat() };
        assert_fills((task, grid), &solve, &expected, expected.len() / 2, text);
        Some(plan_existing(task, shape, Engine::Auto, false).ok()?.name())
    }

    #[test]
    fn symmetric_rules_go_to_the_kernels_for_ordered_heaps() {
        let wythoff = "heaps x[2]\nunordered x\nlower 1..2 of x by k for k in 1..";
        let moore = "heaps x[4]\nunordered x\nlower 1..2 of x";
        assert_eq!(engine(wythoff, &[130], Values::Grundy), Some("tiles"));
        assert_eq!(engine(wythoff, &[130], Values::Outcome), Some("sieve"));
        assert_eq!(engine(wythoff, &[130], Values::PList), Some("sieve"));
        for values in [Values::Grundy, Values::Outcome, Values::PList] {
            assert_eq!(engine(moore, &[5], values), Some("subsets"));
        }
    }

    #[test]
    fn copies_take_the_place_of_sorting_that_would_repeat_long_loops() {
        let text = "heaps x[4]\nunordered x
            move x = [x[i] - k * bit(S, i - 1) for i in 1..4] for S in 1..15, k in 1..x[1]";
        let game = Game::parse(text).unwrap();
        let (rules, context) = (game.rules(), &Context::default().with_threads(2));
        let (board, shape) = (&Board::new(&[13], 4).unwrap(), &Shape::of(rules));
        let expected = reference_values(&game, board).unwrap();
        let solve = |task: Task<'_>, sink: &mut dyn Sink| {
            let plan = plan_existing(task, shape, Engine::Auto, false)?;
            assert_eq!(plan.name(), sweep::NAME);
            plan.run(sink)
        };
        let task = Task::new(rules, board, Values::PList, context);
        assert_fills((task, board), &solve, &expected, 0, text);
    }

    #[test]
    fn random_symmetric_rules_agree() {
        let moves = [
            "lower 1 of x",
            "lower 2 of x by 1",
            "lower 1 of x by k * k for k in 1..",
            "lower 3 of x by k for k in 1..",
            "move x[i] -= 2 * k, x[j] += k for i in 1..3, j in 1..3, k in 1.. if i != j",
            "move x[i] = x[i] // 2 for i in 1..3",
            "lower 1 of x by 2\nmove n -= 1 if sum(x) > 2",
        ];
        let others = [
            "",
            "misere",
            "stop sum(x) == 3",
            "only min(x) > 0",
            "only sum(x) != 4",
        ];
        let mut rng = fastrand::Rng::with_seed(3);
        for round in 0..18 {
            let parts = [&moves[..], &moves, &others].map(|it| it[rng.usize(..it.len())]);
            let text = format!("heaps n, x[3]\nunordered x\n{}", parts.join("\n"));
            let (values, max) = (
                [Values::Grundy, Values::Outcome, Values::PList],
                rng.u64(3..7),
            );
            let engine = engine(&text, &[1, max, max, max], values[round % 3]);
            assert!(engine.is_some() || text.contains("+="), "{text}");
        }
    }

    #[test]
    fn rules_that_depend_on_the_order_are_left_to_sorting() {
        for rules in [
            "move x -= 2, y -= 1",
            "stop y == 3",
            "only x != 5",
            "block 1",
            // Sorted, this is no move. In order, it is a cycle.
            "move x = y, y = x",
            // In order, this never lands, and the rest is symmetric on the board.
            "only y <= 9\nmove x -= 1, y += 10 if x + y < 4",
        ] {
            let text = format!("heaps x, y\nunordered x, y\nlower 1 of [x, y]\n{rules}");
            assert_eq!(engine(&text, &[9], Values::Outcome), None, "{text}");
        }
    }
}
