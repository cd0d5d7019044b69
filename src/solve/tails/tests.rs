use std::sync::Arc;

use super::{Moves, Tails, plan, plan_affine};
use crate::context::Context;
use crate::game::{Board, Game};
use crate::shape::Shape;
use crate::simd::Level;
use crate::solve::testing::{assert_fills, reference_table};
use crate::solve::{Engine, Plan, Task, plan_packed};
use crate::table::{Index, Sink, Values};

const SLOW: &str = "heaps x[6]\nunordered x\nlower 1..2 of x by 1";
const CRIM: &str = "heaps x[5]\nunordered x\nmove x[i] = 0 for i in 1..5
move x = [(x[i] - 1 if x[i] >= c else x[i]) for i in 1..5] for c in 1..x[1]";

/// Makes a kernel whose heads have at least some length.
type Make = for<'a> fn(Task<'a>, &Shape<'_>, usize) -> Option<Tails<'a>>;

fn jumps<'a>(task: Task<'a>, shape: &Shape<'_>, head: usize) -> Option<Tails<'a>> {
    let mut kernel = Tails::jumps(task, shape)?;
    if let Moves::Jumps(cuts) = &mut kernel.moves {
        cuts.retain(|it| it.head >= head);
    }
    Some(kernel)
}

fn affine<'a>(task: Task<'a>, shape: &Shape<'_>, head: usize) -> Option<Tails<'a>> {
    (head..=task.rules.heaps).find_map(|it| Tails::affine(task, shape, it..=it))
}

fn largest(text: &str, bounds: &[u64], values: Values, rng: &mut fastrand::Rng) -> Option<u32> {
    largest_by(jumps, text, (bounds, values), rng)
}

/// Holds the kernel to the reference solver, with any length of head. Gives the largest value, unless it declines.
fn largest_by(
    make: Make,
    text: &str,
    (bounds, values): (&[u64], Values),
    rng: &mut fastrand::Rng,
) -> Option<u32> {
    let game = Game::parse(text).unwrap_or_else(|error| panic!("{error}"));
    let (rules, level) = (
        game.rules(),
        rng.choice(Vec::from_iter(Level::available()))?,
    );
    let (board, shape) = (&Board::new(bounds, rules.heaps).unwrap(), &Shape::of(rules));
    let context = &Context::default()
        .with_level(level)
        .with_threads(rng.usize(1..4));
    let task = Task::new(rules, board, values, context);
    make(task, shape, 2)?;

    let index = &Index::new(rules, board, context).unwrap();
    let kind = if values.is_length() {
        values
    } else {
        Values::Grundy
    };
    let mut expected = reference_table(&game, board, kind).unwrap();
    expected.retain(|&it| values == Values::PList || it != u32::MAX);
    let grid = if values == Values::PList {
        board
    } else {
        index.flat()
    };
    for head in [2, rng.usize(3..=rules.heaps)] {
        let solve = |task: Task<'_>, sink: &mut dyn Sink| {
            let kernel = make(task, shape, head).unwrap().shared(0);
            Plan::packed(task, Box::new(kernel), index).run(sink)
        };
        let about = format!("{values} on {board}, heads of {head}:\n{text}");
        assert_fills((task, grid), &solve, &expected, 0, &about);
    }
    expected.into_iter().max()
}

#[test]
fn random_jumps_agree_and_near_misses_are_declined() {
    const FALLING: &str = "only all(x[i] >= x[i + 1] for i in 1..n - 1)";
    let boards = [
        "unordered x",
        "unordered x\nmisere",
        "unordered x\nonly x[n] >= 1 and x2 <= 5",
        "unordered x\nonly all(x[i] != x[i + 1] for i in 1..n - 1)",
        "unordered x\nonly x2 >= x3 + 2\nmisere",
        FALLING,
        &format!("{FALLING} and x1 > x2 and x[n - 1] > 1"),
    ];
    let misses = [
        "only sum(x) <= 9",
        "only x1 != 3",
        "only x1 <= x3 + 2",
        "stop x3 == 2",
        "move x1 -= 17",
        "move x1 -= 2, x4 += 1",
        "move x2 -= 1 if x1 > 5",
        "move x1 -= 1 if x1 % 2 == 0",
        "move x4 = x4 // 2",
        "lower 1 of [x4]",
    ];
    let rng = &mut fastrand::Rng::with_seed(7);
    for round in 0..70 {
        let heaps = rng.usize(4..=6);
        let mut text = format!(
            "param n = {heaps}\nheaps x[n]\n{}",
            boards[round % boards.len()]
        );
        for _ in 0..rng.u8(1..5) {
            let take =
                Vec::from_iter((0..heaps).map(|_| rng.u8(..6).saturating_sub(3).to_string()));
            text += &match rng.u8(..4) {
                0 => format!("\nlower {} of x by {}", rng.usize(1..=heaps), rng.u8(1..3)),
                _ => format!("\nmove x -= [{}]", take.join(", ")),
            };
        }
        text += "\nmove x[n] -= 3";
        let (max, values) = ([9, 7, 6][heaps - 4], rng.choice(Values::ACYCLIC).unwrap());
        assert!(largest(&text, &[max], *values, rng).is_some(), "{text}");
        let miss = format!("{text}\n{}", misses[round % misses.len()]);
        let is_plain = round % boards.len() < 2;
        assert!(
            !is_plain || largest(&miss, &[max], Values::Outcome, rng).is_none(),
            "{miss}"
        );
    }
}

#[test]
fn random_affine_moves_agree_and_near_misses_are_declined() {
    let boards = [
        "unordered x",
        "unordered x\nmisere",
        "unordered x\nonly x4 >= 1 and x2 <= 5",
        "only x1 >= x2 >= x3 >= x4",
        "only x1 > x2 >= x3 >= x4 + 2\nmisere",
    ];
    let moves = [
        "x1 = 0",
        "x3 = 1 if x3 > 1",
        "x4 = 0",
        "x = [x2, x3, x4, 0]",
        "x = [x1 - 1, x2 - 1, x3 - 1, x4 - 1]",
        "x1 -= 2, x2 += 1 if x1 > x2 + 2",
        "x1 -= x4 if x4 > 0",
        "x2 = x3 if x2 > x3",
        "x2 -= 1 if 2 * x3 > x2",
        "x3 -= x4 if x4 > 0 and 3 * x3 < x1 + 9",
        "x4 -= k for k in 1..2 if x3 > x4",
        "x1 -= 1 if x1 == x2 + x4",
    ];
    let misses = [
        "only x1 != 3",
        "stop x3 == 2",
        "move x4 = x4 // 2",
        "move x1 -= 1 if is_square(x2)",
        "lower 1 of [x4]",
        "move x1 += 1, x2 -= 2",
    ];
    let rng = &mut fastrand::Rng::with_seed(3);
    for round in 0..40 {
        let mut text = format!("heaps x[4]\n{}\nmove x1 -= 1", boards[round % boards.len()]);
        for _ in 0..rng.u8(1..4) {
            text += &format!("\nmove {}", rng.choice(moves).unwrap());
        }
        let table = (&[rng.u64(7..11)][..], *rng.choice(Values::ACYCLIC).unwrap());
        assert!(largest_by(affine, &text, table, rng).is_some(), "{text}");
        let miss = format!("{text}\n{}", misses[round / 5 % misses.len()]);
        let is_plain = round % boards.len() == 0;
        assert!(
            !is_plain || largest_by(affine, &miss, table, rng).is_none(),
            "{miss}"
        );
    }
    assert!(largest_by(affine, CRIM, (&[8], Values::Grundy), rng) > Some(3));
}

#[test]
fn a_guard_may_ask_for_what_landing_does() {
    let rng = &mut fastrand::Rng::with_seed(1);
    let corner =
        "move a -= 1 if a > b\nmove b -= 1 if b > c\nmove c -= 2 if c > d\nmove d -= 1 if d > 0";
    let text = format!("heaps a, b, c, d\nonly a >= b >= c >= d\n{corner}");
    assert!(largest(&text, &[12, 9, 10, 4], Values::Grundy, rng).is_some());
    // If heaps are sorted, those moves could land without their guards.
    let text = format!("heaps a, b, c, d\nunordered a, b, c, d\n{corner}");
    assert_eq!(largest(&text, &[6], Values::Grundy, rng), None);
    let text =
        "heaps a, b, c, d\nonly a >= b >= c >= d\nunordered b, c\nlower 1 of [a, b, c, d] by 2";
    assert_eq!(largest(text, &[6], Values::Grundy, rng), None);
}

#[test]
fn large_values_take_further_passes() {
    let rng = &mut fastrand::Rng::with_seed(2);
    let text = "heaps x[4]\nunordered x\nmove x -= [i, j, k, l] for i in 0..3, j in 0..3, k in 0..3, l in 0..2";
    for play in ["", "\nmisere"] {
        assert!(largest(&format!("{text}{play}"), &[15], Values::Grundy, rng) > Some(31));
    }
    // A value might then outgrow a byte.
    let more = text.replace("l in 0..2", "l in 0..4");
    assert_eq!(largest(&more, &[5], Values::Grundy, rng), None);
    assert!(largest(&more, &[5], Values::Outcome, rng).is_some());
}

#[test]
fn it_is_planned_where_it_pays_and_holds_a_few_layers() {
    let thin = "heaps x[4]\nunordered x\nonly x3 == 0\nlower 1 of x by 16";
    for (text, max, is_planned) in [(SLOW, 200, true), (CRIM, 73, true), (thin, 1500, false)] {
        let (game, context) = (Game::parse(text).unwrap(), Context::default());
        let rules = game.rules();
        let (board, shape) = (&Board::new(&[max], rules.heaps).unwrap(), &Shape::of(rules));
        let index = &Arc::new(Index::new(rules, board, &context).unwrap());
        let context = &context.with_memory((index.len() / 10).max(1 << 26));
        let [alone, shared] = [1, 2].map(|it| context.clone().with_threads(it));
        let task = Task::new(rules, board, Values::Grundy, &shared);
        let chosen = plan_packed(task, shape, index, Engine::Auto, false).unwrap();
        assert_eq!(chosen.name() == "tails", is_planned, "{text}");
        assert!(chosen.memory() <= context.memory(), "{text}");
        let work = |context| {
            let task = Task { context, ..task };
            plan(task, shape)
                .or_else(|| plan_affine(task, shape))
                .map(|it| it.work())
        };
        assert_eq!(work(&shared), work(&alone));
    }
}

#[test]
fn affine_moves_are_planned_only_if_they_leave_a_tail() {
    for (take, is_planned) in [("x3", true), ("x4", false)] {
        let text =
            format!("heaps x[4]\nunordered x\nmove x4 = 0\nmove x1 -= {take} if x1 > x2 + x3");
        let (game, context) = (Game::parse(&text).unwrap(), Context::default());
        let board = &Board::new(&[121], 4).unwrap();
        let task = Task::new(game.rules(), board, Values::Grundy, &context);
        let kernel = plan_affine(task, &Shape::of(task.rules));
        assert_eq!(kernel.is_some(), is_planned, "{text}");
    }
}
