use super::plan_in_pieces;
use crate::context::Context;
use crate::game::{Board, Game};
use crate::shape::Shape;
use crate::solve::testing::{Collector, assert_agrees};
use crate::solve::{Candidate, Task, drive, sweep};
use crate::table::Values;

const THREE: &str = "heaps a, b, c
only a >= b and b >= c and a >= 1
move a = k, b = min(b, k), c = min(c, k) for k in 1..a - 1
move b = k, c = min(c, k) for k in 0..b - 1
move c = k for k in 0..c - 1";

/// Cuts a small front as the planner cuts a large one.
fn plan<'a>(task: Task<'a>, shape: &Shape<'_>) -> Candidate<'a> {
    plan_in_pieces(task, shape, None, 1 + task.board.cells() as usize % 2)
}

/// Bites of `n` heaps that also meet `only`.
fn bites(n: usize, only: &str) -> String {
    format!(
        "heaps x[{n}]\nonly all(x[i] >= x[i + 1] for i in 1..{n} - 1) and {only}
        move x = [(min(x[i], k) if i >= r else x[i]) for i in 1..{n}] for r in 1..{n}, k in 0..x[r] - 1"
    )
}

#[test]
fn takes_bites_in_any_spelling() {
    for text in [
        THREE,
        "heaps a, b, c\nunordered a, b, c\nonly a > 0
        move a -= t, b = min(b, a - t), c = min(c, a - t) for t in 1..
        move b -= t, c = (c if c < b - t else b - t) for t in 1..\nlower 1 of [c]",
        "heaps x[3]\nonly x1 >= x2 >= x3\nmisere
        move x = [(x[i] if i < r else min(x[i], j - 1)) for i in 1..3] for r in 1..3, j in 1..x[r]",
        "heaps x[3]\nonly x1 >= x2 >= x3 and x1 != 0\nstop x1 + x2 == 1
        move x = [(x[i] if i < r else min(x[i], j - 1)) for i in 1..3] for r in 1..3, j in 1..x[1] if r + j > 2",
    ] {
        assert_agrees(text, &[7], Values::PList, plan);
    }
}

#[test]
fn agrees_on_random_staircases() {
    let mut rng = fastrand::Rng::with_seed(14);
    for _ in 0..12 {
        let n = rng.usize(3..=5);
        let floors = [0, 1].map(|_| format!("x{} >= {}", rng.usize(1..=n), rng.u8(..3)));
        let wall = format!("x{} <= {}", rng.usize(1..=n), rng.u8(3..9));
        let play = if rng.bool() { "\nmisere" } else { "" };
        let text = bites(n, &[&floors[..], &[wall]].concat().join(" and ")) + play;
        let bounds = Vec::from_iter((0..n).map(|_| rng.u64(2..=[9, 5, 3][n - 3])));
        let values = if rng.bool() {
            Values::PList
        } else {
            Values::Outcome
        };
        assert_agrees(&text, &bounds, values, plan);
    }
}

#[test]
fn agrees_with_the_sweep_on_rows_of_several_lines() {
    struct List(Vec<u64>);
    impl crate::table::Sink for List {
        fn push(&mut self, slab: crate::table::Slab<'_>) -> crate::Result<crate::table::Flow> {
            if let crate::table::Slab::Positions(positions) = slab {
                self.0.extend(positions);
            }
            Ok(crate::table::Flow::Continue)
        }
    }
    // Only the positions near the diagonal exist, and they are three-row Chomp under misère play.
    let shifted = Game::parse(&(bites(3, "x3 >= 470") + "\nmisere")).unwrap();
    let plain = Game::parse(&(bites(3, "x3 >= 0") + "\nmisere")).unwrap();
    let context = &Context::default().with_threads(2);
    let task = |game: &'_ Game, board| (game.rules().clone(), Board::new(&[board], 3).unwrap());
    let (rules, board) = &task(&plain, 100);
    let values = Values::Outcome;
    let small = Task::new(rules, board, values, context);
    let mut expected = Collector::new(board, values, &[]);
    drive(
        &*sweep::plan(small, &Shape::of(rules)).unwrap(),
        small,
        &mut expected,
    )
    .unwrap();
    let places = (0..).zip(&expected.cells).filter(|(_, value)| **value == 0);
    let expected = Vec::from_iter(
        places
            .flat_map(|(it, _)| board.position(it))
            .map(|it| it + 470),
    );

    let (rules, board) = &task(&shifted, 570);
    let large = Task::new(rules, board, Values::PList, context);
    let mut found = List(Vec::new());
    drive(&*plan(large, &Shape::of(rules)).unwrap(), large, &mut found).unwrap();
    assert!(expected.len() > 3000);
    assert_eq!(found.0, expected);
}

#[test]
fn declines_what_is_nearly_chomp() {
    for (old, new) in [
        ("k in 0..b - 1", "k in 1..b - 1"),
        ("k in 0..c - 1", "k in 0..c - 2"),
        ("k in 0..c - 1", "k in 0..c + 1"),
        ("k in 0..c - 1", "k in 0..c - 1 if k != 70000"),
        ("k in 0..c - 1", "k in 0..c - 1 if k % 2 == 0"),
        ("move c = k", "move c = k / 2"),
        ("b = k, c = min(c, k)", "b = k"),
        ("b = k, c = min(c, k)", "b = k, c = min(c, k - 1)"),
        ("b >= c", "b > c"),
        ("a >= 1", "a >= 1 and a + c <= 70000"),
        ("a >= 1", "a >= 1 and c != 70000"),
        ("a >= 1", "a >= 1\nstop b == 70000"),
        ("a >= 1", "a >= 1\nblock 1"),
        ("a >= 1", "a >= 1\nmove a -= 1, c -= 1"),
        ("\nmove c = k for k in 0..c - 1", ""),
    ] {
        let game = Game::parse(&THREE.replace(old, new)).unwrap();
        let board = Board::new(&[9], 3).unwrap();
        assert!(Shape::of(game.rules()).bites(&board).is_err(), "{new}");
    }
}
