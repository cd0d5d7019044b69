use fastrand::Rng;

use super::{Shape, plan};
use crate::context::Context;
use crate::game::{Board, Game};
use crate::solve::testing::{assert_agrees, assert_gives};
use crate::solve::{Planner, Task};
use crate::table::Values;

fn agrees(text: &str, bounds: &[u64]) {
    for values in [Values::Grundy, Values::Outcome] {
        assert_agrees(text, bounds, values, plan);
    }
}

#[test]
fn random_families_agree_with_the_reference() {
    let mut rng = Rng::with_seed(1);
    for _ in 0..60 {
        let heaps = rng.usize(2..=5);
        let mut text = format!(
            "heaps x[{heaps}]\n{}",
            if rng.bool() { "misere\n" } else { "" }
        );
        for _ in 0..rng.usize(1..4) {
            let some: Vec<_> = (0..rng.usize(1..=heaps + 1))
                .map(|_| format!("x{}", rng.usize(1..=heaps)))
                .collect();
            let least = rng.usize(0..3);
            text += &format!(
                "lower {least}..{} of [{}]\n",
                least + rng.usize(0..3),
                some.join(", ")
            );
        }
        let bounds: Vec<_> = (0..heaps)
            .map(|_| rng.u64(0..=[12, 6, 4, 3][heaps - 2]))
            .collect();
        agrees(&text, &bounds);
    }
}

#[test]
fn rows_and_sets_cross_word_edges() {
    for last in [62, 63, 64, 127, 128, 200] {
        agrees("heaps x[3]\nlower 1..2 of x", &[2, 1, last]);
        agrees("heaps x[3]\nlower 2 of x\nmisere", &[1, last / 8, last]);
    }
}

#[test]
fn layers_are_shared_among_threads() {
    assert_agrees(
        "heaps x[4]\nlower 1 of x\nlower 2 of [x1, x2]",
        &[2, 6, 6, 130],
        Values::Grundy,
        plan,
    );
    assert_agrees(
        "heaps x[4]\nlower 1 of [x1, x4]\nlower 2 of [x1, x3]",
        &[1, 600, 13, 1],
        Values::Outcome,
        plan,
    );
}

#[test]
fn moves_are_read_however_they_are_spelled() {
    let sets = |moves: &str| {
        let game = Game::parse(&format!("heaps x, y\n{moves}")).unwrap();
        Shape::of(game.rules()).subsets().ok()
    };
    assert_eq!(
        sets("move x -= a, y -= b for a in 0.., b in 0..y"),
        Some(vec![1, 2, 3])
    );
    assert_eq!(
        sets("move x = a, y -= b for a in 0..x - 1, b in 1.."),
        Some(vec![3])
    );
    for other in [
        "move x -= a, y -= a for a in 1..",
        "move x -= a for a in 2..",
        "move x -= a for a in 1..y",
        "lower 1 of [x] if y > 0",
    ] {
        assert_eq!(sets(other), None, "{other}");
    }
}

#[test]
fn a_long_heap_may_stand_anywhere() {
    let mut rng = Rng::with_seed(6);
    for round in 0..30 {
        let heaps = 2 + round % 3;
        let moves = [
            "lower 1..2 of x",
            "lower 1 of x",
            "lower 2 of x",
            "lower 1 of x\nlower 2 of [x1, x2]",
            "lower 1 of [x2]\nlower 2 of x",
        ][round % 5];
        let text = format!(
            "heaps x[{heaps}]\n{moves}\n{}",
            ["", "misere"][rng.usize(..2)]
        );
        let mut bounds = Vec::from_iter((0..heaps).map(|_| rng.u64(0..=[4, 2, 1][heaps - 2])));
        bounds[rng.usize(..heaps)] = rng.u64(130..230);
        assert_agrees(&text, &bounds, Values::Grundy, plan);
    }
}

#[test]
fn values_past_16_bits_take_little_memory_in_any_order() {
    let nim = "heaps x[3]\nlower 1 of x";
    let stairs = "heaps a, b, c\nlower 1 of [a]\nmove b -= k, a += k for k in 1..\nmove c -= k, b += k for k in 1..";
    for (text, bounds, planner) in [
        (nim, [66_000, 1, 2], plan as Planner),
        (nim, [2, 1, 66_000], plan),
        (stairs, [66_000, 1, 2], super::transfers::plan),
    ] {
        let (game, board) = (Game::parse(text).unwrap(), &Board::new(&bounds, 3).unwrap());
        // The middle step of the staircase does not count.
        let value = |it: Vec<u64>| (it[0] ^ (it[1] * u64::from(text == nim)) ^ it[2]) as u32;
        let expected = Vec::from_iter(board.positions().map(value));
        let context = &Context::default().with_threads(1).with_memory(1 << 20);
        let task = Task::new(game.rules(), board, Values::Grundy, context);
        assert!(planner(task, &Shape::of(task.rules)).unwrap().memory() <= 1 << 20);
        assert_gives(task, &planner, &expected, expected.len() * 3 / 4, text);
    }
}
