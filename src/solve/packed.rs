//! Plans for a packed board: a kernel that knows only the positions that exist, or one that solves
//! the whole box and has the rest left out.

use std::sync::Arc;

use super::plan::{Plan, check_convention, plan_with};
use super::reference::Reference;
use super::{Engine, Kernel, Needs, Task, fronts, general, plan_existing, tails};
use crate::error::Result;
use crate::shape::Shape;
use crate::table::Index;

/// No kernel takes less than so many nanoseconds for a cell of the box, whether it exists or not.
const LEAST_CELL_WORK: f64 = 0.01;
/// Planning for the box is not worth it for less work than this, for each heap.
const WORTH_PLANNING: f64 = 2e7;

/// A plan whose values come packed by `index`. A P-list comes as it always does.
pub(crate) fn plan_packed<'a>(
    task: Task<'a>,
    shape: &'a Shape<'_>,
    index: &'a Arc<Index>,
    engine: Engine,
    shortcuts: bool,
) -> Result<Plan<'a>> {
    check_convention(task)?;
    if task.rules.loopy {
        return Ok(plan_with(task, shape, engine, shortcuts)?.sifted(index));
    }
    let packed = |kernel| Plan::packed(task, kernel, index);
    let general = general::on_packed(task, index);
    match engine {
        Engine::Reference => return Ok(packed(Box::new(Reference(task, Some(index))))),
        Engine::General => return Ok(packed(general)),
        Engine::Auto | Engine::Besides(_) => {}
    }
    let fits = |memory| memory <= task.context.memory();
    let is_allowed = |it: &dyn Kernel| engine != Engine::Besides(it.name());
    let fronts = fronts::plan_on(task, shape, Some(index)).ok();
    if let Some(fronts) = fronts.filter(|it| is_allowed(&**it)) {
        return Ok(packed(fronts));
    }
    let weighed = |plan: Plan<'a>| (plan.needs(), plan);
    let own = |kernel: Box<dyn Kernel + 'a>| is_allowed(&*kernel).then(|| weighed(packed(kernel)));
    // Of two that fit, the quicker is better, and otherwise the smaller.
    let better = |best: (Needs, Plan<'a>), other: Option<(Needs, Plan<'a>)>| {
        let beats = |(it, _): &(Needs, _)| match fits(it.memory.max(best.0.memory)) {
            true => it.work < best.0.work,
            false => it.memory < best.0.memory,
        };
        other.filter(beats).unwrap_or(best)
    };
    // Whether it is worth making another plan, which has at least so much `work`.
    let may_lose = |best: &Needs, work: f64| {
        !fits(best.memory) || best.work as f64 > work.max(WORTH_PLANNING * task.rules.heaps as f64)
    };
    let reference = || weighed(packed(Box::new(Reference(task, Some(index)))));
    let (jumps, cells) = (tails::plan(task, shape), task.board.cells());
    let has_jumps = jumps.is_some();
    let mut best = better(own(general).unwrap_or_else(reference), jumps.and_then(own));
    if cells <= u64::MAX >> 8 && may_lose(&best.0, cells as f64 * LEAST_CELL_WORK) {
        let whole = plan_existing(task, shape, engine, shortcuts)?;
        best = better(best, Some(weighed(whole.sifted(index))));
    }
    if !has_jumps && may_lose(&best.0, 0.0) {
        best = better(best, tails::plan_affine(task, shape).and_then(own));
    }
    Ok(best.1)
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::context::Context;
    use crate::game::{Board, Game};
    use crate::solve::testing::{assert_fills, reference_values};
    use crate::table::{Sink, Values};

    const MOVES: [&str; 9] = [
        "lower 1 of [a, b, c]",
        "lower 2 of [a, b, c] by 1",
        "move a -= 3, c += 1",
        "move b -= 2 * k, a += k for k in 1..",
        "move a -= k, b -= k for k in 1..",
        "move c = c // 2, b = max(b - 1, 0)",
        "move a = k, b = min(b, k), c = min(c, k) for k in 0..a - 1",
        "move [a, b, c] = [c, a // 2, b // 2] if a + b > 1",
        "move b -= k for k in 1..b if is_square(k)",
    ];
    const BOARDS: [&str; 8] = [
        "unordered a, b, c",
        "unordered a, b, c\nonly a != b and b != c",
        "unordered a, c",
        "unordered b, c\nonly (a + b * c) % 3 != 1",
        "only a >= b and b >= c",
        "only a + 2 * b + c <= 11",
        "only a != c",
        "",
    ];

    #[test]
    fn every_route_gives_the_values_that_exist_and_resumes() {
        let mut rng = fastrand::Rng::with_seed(14);
        for _ in 0..32 {
            let play = rng
                .choice(["", "", "misere", "block 1", "stop a == 2"])
                .unwrap();
            let parts = [&BOARDS[..], &MOVES, &MOVES].map(|it| it[rng.usize(..it.len())]);
            let text = format!("heaps a, b, c\n{play}\n{}", parts.join("\n"));
            let game = Game::parse(&text).unwrap();
            let (rules, board) = (
                game.rules(),
                &Board::new(&[0; 3].map(|_| rng.u64(3..8)), 3).unwrap(),
            );
            let context = &Context::default().with_threads(rng.usize(1..3));
            let index = &Arc::new(Index::new(rules, board, context).unwrap());
            let shape = &Shape::of(rules);
            let whole = reference_values(&game, board).unwrap();
            let packed = Vec::from_iter(whole.iter().copied().filter(|&it| it != u32::MAX));
            let kinds = [Values::Outcome, Values::PList, Values::Grundy];
            for &values in &kinds[..if rules.block.is_some() { 2 } else { 3 }] {
                let task = Task::new(rules, board, values, context);
                let (grid, expected) = match values {
                    Values::PList => (board, &whole),
                    _ => (index.flat(), &packed),
                };
                let (stored, about) = (
                    rng.usize(..=expected.len()),
                    &format!("{values} on {board}\n{text}"),
                );
                for engine in [Engine::General, Engine::Reference] {
                    let own = |task: Task<'_>, sink: &mut dyn Sink| {
                        plan_packed(task, shape, index, engine, false)?.run(sink)
                    };
                    assert_fills((task, grid), &own, expected, stored, about);
                }
                // Planning a sweep of sorted heaps is slow in a test.
                let engine = if rules.unordered.is_empty() || rng.u8(..8) == 0 {
                    Engine::Auto
                } else {
                    Engine::General
                };
                let sifted = |task: Task<'_>, sink: &mut dyn Sink| {
                    plan_with(task, shape, engine, false)?
                        .sifted(index)
                        .run(sink)
                };
                assert_fills((task, grid), &sifted, expected, stored, about);
            }
        }
    }
}
