use super::plan;
use crate::context::Context;
use crate::error::{Error, ErrorKind};
use crate::game::{Board, Game};
use crate::solve::testing::{Collector, assert_agrees};
use crate::solve::{Task, drive};
use crate::table::Values;

fn agrees(text: &str, bounds: &[u64]) {
    assert_agrees(text, bounds, Values::Grundy, plan);
    assert_agrees(text, bounds, Values::Outcome, plan);
}

fn refusal(text: &str, max: u64, values: Values) -> Error {
    let game = Game::parse(text).unwrap();
    let board = Board::new(&[max], game.rules().heaps).unwrap();
    let context = Context::default().with_threads(2).with_memory(1 << 20);
    let task = Task::new(game.rules(), &board, values, &context);
    let mut sink = Collector::new(&board, values, &[]);
    drive(
        &*plan(task, &super::Shape::of(task.rules)).unwrap(),
        task,
        &mut sink,
    )
    .unwrap_err()
}

#[test]
fn solves_computed_targets() {
    let chomp = "heaps a, b, c\nonly a >= b >= c and a >= 1
move a = k, b = min(b, k), c = min(c, k) for k in 1..a - 1
move b = k, c = min(c, k) for k in 0..b - 1
move c = k for k in 0..c - 1";
    agrees(chomp, &[12]);
    agrees(
        "heaps y, z\nmove y -= 1\nmove z = w, y = min(y, w // 5) for w in 0..z - 1 if (z - w) % 6 != 2",
        &[8, 63],
    );
    agrees(
        "heaps x, y\nmisere\nmove y -= k * x for k in 1..y\nmove x = y, y = k for k in 0..x - 1 if y < x",
        &[9, 70],
    );
    agrees(
        "heaps n\nmove n -= floor(k * phi) for k in 1..n if is_prime(k + n)\nmove n = n / 3 if n % 3 == 0",
        &[150],
    );
}

#[test]
fn widens_its_cells() {
    agrees("heaps x\nmove x -= k for k in 1..", &[600]);
    agrees("heaps x, y\nlower 1 of [x, y]", &[2, 270]);
}

#[test]
fn follows_moves_far_off_the_board() {
    agrees(
        "heaps n\nstop n <= 1\nmove n = n // 2 if n % 2 == 0\nmove n = 3 * n + 1 if n % 2 == 1",
        &[300],
    );
    agrees(
        "heaps x, y\nmove x -= 1, y += 10 ** 12\nmove y = y // 1000",
        &[4, 20],
    );
    agrees(
        "heaps x, y\nmove x -= i, y += j for i in 2.., j in 1..i - 1\nmove y -= 2",
        &[10],
    );
}

#[test]
fn needs_no_recursion_for_a_long_chain() {
    assert_agrees(
        "heaps x, y\nmove x += 1 if x < 40000",
        &[1],
        Values::Outcome,
        plan,
    );
}

#[test]
fn falls_back_when_a_number_overflows() {
    agrees(
        "heaps n\nmove n -= k for k in 1..3 if (n + k) ** 30 % 7 != 1",
        &[60],
    );
    agrees(
        "heaps x[3]\nlower 1..x1 % 3 of x\nmove x[i] -= 1 for i in 1..min(3, x2)",
        &[4],
    );
}

#[test]
fn adds_the_parts_of_a_split() {
    agrees(
        "heaps n\nonly n != 5\nsplit a, b, n - a - b - 1 for a in 0..n, b in a..n",
        &[40],
    );
    // Several parts, between which a table of outcomes has the Grundy values saved.
    agrees(
        "heaps n\nsplit a, n - a - 2 for a in 1..min(9, n - 3)",
        &[40_000],
    );
}

#[test]
fn counts_distinct_options_under_block() {
    let text =
        "heaps x, y\nblock 2\nlower 1 of [x, y]\nmove x -= k * k for k in 1..\nmove x = y if y < x";
    assert_agrees(text, &[25], Values::Outcome, plan);
}

#[test]
fn prints_a_cycle() {
    for values in [Values::Grundy, Values::Outcome] {
        let error = refusal(
            "heaps x, y\nmove x -= 1\nmove x += 2 if x == 3 and y == 2",
            6,
            values,
        );
        assert!(
            error
                .to_string()
                .ends_with("(3, 2) -> (5, 2) -> (4, 2) -> (3, 2)"),
            "{error}"
        );
    }
}

#[test]
fn refuses_an_endless_ascent() {
    for rule in [
        "move x += 1",
        "move x += 1 + x % 2",
        "move x += k for k in 1..10 ** 7",
    ] {
        let error = refusal(&format!("heaps x, y\n{rule}"), 3, Values::Grundy);
        assert_eq!(error.kind(), ErrorKind::Limit, "{rule}: {error}");
    }
}

#[test]
fn names_the_position_where_a_rule_is_undefined() {
    let error = refusal(
        "heaps x, y\nmove x -= 1 if 6 % (y - 4) == 0",
        9,
        Values::Grundy,
    );
    assert!(
        error.to_string().contains("division by zero, at (0, 4)"),
        "{error}"
    );
}
