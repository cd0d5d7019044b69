use super::{LineSets, plan};
use crate::context::Context;
use crate::game::{Board, Game};
use crate::shape::Shape;
use crate::solve::testing::assert_agrees;
use crate::solve::{Candidate, Planner, Task};
use crate::table::Values;

const QUEEN: &str =
    "move x -= k for k in 1..\nmove y -= k for k in 1..\nmove x -= k, y -= k for k in 1..";

/// Cuts a small board into strips, and into many chunks, between any two of which the state may be kept.
fn fine<'a>(task: Task<'a>, shape: &Shape<'_>) -> Candidate<'a> {
    let mut kernel = LineSets::new(task, shape)?;
    kernel.share_out(1);
    kernel.chunk_len = kernel.chunk_len.min(kernel.frame.volume / 8 + 1);
    Ok(Box::new(kernel))
}

fn agrees(text: &str, bounds: &[u64]) {
    for (convention, planner) in [("", plan as Planner), ("", fine), ("\nmisere", fine)] {
        for values in [Values::Grundy, Values::Outcome] {
            assert_agrees(&format!("{text}{convention}"), bounds, values, planner);
        }
    }
}

#[test]
fn solves_rays_with_only_stop_and_guards() {
    for extra in [
        "only x != y + 3 and (x + y) % 7 != 2",
        "move x -= k, y -= l for k in 0.., l in 0.. if abs(k - l) < 3",
        "stop x + y <= 4 or x xor y == 9",
        "move x -= 2 * k, y -= k for k in 1.. if x > y\nmove y -= 3 if x > 0 and y % x == 0",
        "move x -= k, y -= l for k in 1.., l in k - 1..k + 1 if l > 0",
    ] {
        agrees(&format!("heaps x, y\n{QUEEN}\n{extra}"), &[13, 70]);
    }
}

#[test]
fn solves_rays_within_a_row() {
    agrees(
        "heaps x, y\nmove y -= 3 * k + 1 for k in 1..\nmove y -= 40 * k for k in 1..\nmove x -= k, y -= 2 for k in 0..",
        &[4, 140],
    );
    agrees("heaps n\nmove n -= k for k in 2..\nmove n = n // 2", &[600]);
}

#[test]
fn solves_computed_moves() {
    for rules in [
        "move y -= y % 10\nmove y -= y // 10 % 10\nmove y = y / 2 if y % 2 == 0\nmove x = x // 2, y -= 1",
        "only x > 0 and y > 0\nmove x -= k * y for k in 1..3\nmove y -= k * x for k in 1..2",
        "move y -= y // x if x > 0\nmove y -= 2 ** y // 2 ** (y - 1) if y > 0\nlower 1 of [x]\nstop y == 70",
    ] {
        agrees(&format!("heaps x, y\n{rules}"), &[9, 150]);
    }
}

#[test]
fn leaves_a_search_for_divisors_to_the_general_solver() {
    for (rest, is_taken) in [(0, false), (1, true)] {
        let text = format!("heaps n\nmove n -= sum(1 for d in 1..n if n % d == {rest})");
        let (game, board) = (Game::parse(&text).unwrap(), Board::new(&[99], 1).unwrap());
        let context = Context::default();
        let task = Task::new(game.rules(), &board, Values::Grundy, &context);
        assert_eq!(plan(task, &Shape::of(task.rules)).is_ok(), is_taken);
    }
}

#[test]
fn solves_rays_that_may_not_land_everywhere() {
    agrees(
        "heaps x, y\nmove x = s for s in 1..x - 1\nmove y -= k for k in 1.. if y - k != x + 30\nmove x -= k, y -= k for k in 1..min(x, y) - 1",
        &[9, 70],
    );
    agrees(
        "heaps x, y\nmove x -= k for k in 1..\nmove y = s for s in 2 * x + 1..y - 1",
        &[9, 70],
    );
}

#[test]
fn repeats_a_segment_only_while_nothing_changes() {
    let moves =
        "move y -= 70 if y > 200 + 64 * x\nmove y -= 3\nmove x -= k, y -= 130 * k for k in 1..";
    agrees(
        &format!("heaps x, y\n{moves}\nstop 500 < y + x <= 700\nonly y != 64 * x + 1000"),
        &[6, 1500],
    );
    // A halo then has repeats of its own.
    let text =
        "heaps x, y\nblock 1\nmove y -= 200\nmove y -= 3\nmove x -= k, y -= 210 * k for k in 1..";
    assert_agrees(text, &[6, 2000], Values::Outcome, fine);
}

#[test]
fn solves_a_pass_however_it_is_written() {
    for pass in [
        "only p <= 1\nmove p -= 1 if x + y > 0",
        "move p = 0 if p > 0 and x + y > 0",
        "move p = 1 if p == 0 and x + y > 0",
    ] {
        agrees(&format!("heaps x, y, p\n{QUEEN}\n{pass}"), &[7, 20, 2]);
        agrees(&format!("heaps p, x, y\n{QUEEN}\n{pass}"), &[0, 9, 9]);
    }
}

#[test]
fn solves_what_lies_beyond_the_board() {
    for moves in [
        "move x -= 2, y += s for s in [-1, 1]\nmove y -= 2, x += s for s in [-1, 1]",
        "move x -= k, y += k for k in 1..\nmove y -= k for k in 1..",
        "move x -= k, y += 1 for k in 2..\nmove y -= k, x += 1 for k in 2..",
        "move x -= 3 * k, y += 2 * k for k in 1..\nmove x += 4, y -= 3",
        "only y <= 25\nmove y += k for k in 1..25\nmove x -= k, y -= k for k in 1..",
    ] {
        agrees(&format!("heaps x, y\n{moves}"), &[17, 12]);
    }
    agrees(
        "heaps x[3]\nmove x1 -= k for k in 1..\nmove x[i] -= k, x[i - 1] += k for i in 2..3, k in 1..",
        &[4],
    );
}

#[test]
fn counts_each_option_once_under_block() {
    let overlapping = "move x -= 2 * k, y -= 2 * k for k in 1.. if x > 3\nmove x -= k, y -= 2 for k in 0..\nmove y -= 3 if x == 5";
    for most in [0, 1, 2, 9] {
        for extra in ["", overlapping] {
            assert_agrees(
                &format!("heaps x, y\nblock {most}\n{QUEEN}\n{extra}"),
                &[20, 66],
                Values::Outcome,
                fine,
            );
        }
    }
}

#[test]
fn strips_need_moves_that_lead_to_no_later_column() {
    let context = &Context::default().with_threads(2);
    for (extra, count) in [
        ("", 4),
        ("move x -= 1, y -= 1500", 3),
        ("move x -= 1, y -= 2500", 1),
        ("only y < 4000\nmove x -= 1, y += 3990", 1),
        ("move x = x // 2, y = y // 3", 1),
    ] {
        let game = Game::parse(&format!("heaps x, y\n{QUEEN}\n{extra}")).unwrap();
        let board = &Board::new(&[3999], 2).unwrap();
        let task = Task::new(game.rules(), board, Values::Grundy, context);
        let kernel = LineSets::new(task, &Shape::of(task.rules)).unwrap();
        assert_eq!(kernel.strips.count, count, "{extra}");
    }
}

#[test]
fn spans_several_chunks() {
    let jumps = "move x -= i, y -= 2 * i + 1 for i in 1..2\nmove z -= 2";
    agrees(
        &format!("heaps x, y, z\n{jumps}\nmove x -= k, z -= k for k in 1..\nstop x == y"),
        &[40, 60, 3],
    );
}
