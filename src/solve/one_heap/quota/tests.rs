use fastrand::Rng;

use super::{Shape, in_batches, plan};
use crate::context::Context;
use crate::game::{Board, Game};
use crate::solve::testing::assert_agrees;
use crate::solve::{Planner, Task};
use crate::table::Values;

#[test]
fn random_quota_games_agree_with_the_reference() {
    let mut rng = Rng::with_seed(3);
    let nexts = [
        "2 * k",
        "k",
        "k + 1",
        "3 * k - 1",
        "3 * k // 2",
        "ceil(phi * k)",
        "k * k",
        "min(2 * k, 7)",
        "3",
        "k + 40",
    ];
    let takes = [
        "1..q",
        "1..min(n, q)",
        "1.. if k <= q",
        "1..n if q >= k",
        "1..2 * q",
        "1..q + 1",
        "1..3 * q / 2",
        "1..phi * q",
        "1..isqrt(q)",
    ];
    for round in 0..72 {
        let next = nexts[round % nexts.len()];
        let next = if rng.bool() && round % takes.len() < 7 {
            format!("min({next}, n - k)")
        } else {
            next.into()
        };
        let (heaps, misere) = (
            ["n, q", "q, n"][rng.usize(..2)],
            ["", "misere"][rng.usize(..2)],
        );
        let text = format!(
            "heaps {heaps}\nmove n -= k, q = {next} for k in {}\n{misere}",
            takes[round % takes.len()]
        );
        let bounds = [0, 1].map(|_| [0, 1, 5, 20, 30, 63, 64][rng.usize(..7)]);
        for values in [
            Values::Grundy,
            [Values::Outcome, Values::PList][rng.usize(..2)],
        ] {
            let planners: [Planner; 3] = [
                plan,
                |it, shape| in_batches(it, shape, 7),
                |it, shape| in_batches(it, shape, 100),
            ];
            assert_agrees(&text, &bounds, values, planners[rng.usize(..3)]);
        }
    }
}

#[test]
fn values_pass_a_byte() {
    assert_agrees(
        "heaps n, q\nmove n -= k, q = 300 for k in 1..q",
        &[257, 257],
        Values::Grundy,
        plan,
    );
}

#[test]
fn other_games_are_left_alone() {
    for rest in [
        "q = 9 - k for k in 1..q",
        "q = q + 1 for k in 1..q",
        "q = k - 1 for k in 1..q",
        "q = k for k in 2..q",
        "q = k for k in 1..9 - q",
        "q = k for k in 1..q // 2",
        "q = k for k in 1..q if k != 3",
        "q = (9 if k < 3 else 8) for k in 1..q",
        "q = k / 2 for k in 1..q",
        "q = min(k, n - k - 1) for k in 1..q",
    ] {
        let game = Game::parse(&format!("heaps n, q\nmove n -= k, {rest}")).unwrap();
        assert!(Shape::of(game.rules()).quota().is_err(), "{rest}");
    }
}

#[test]
fn a_board_whose_positions_cannot_be_counted_is_left_alone() {
    let game = Game::builtin("fibonacci").unwrap();
    for (bits, taken) in [(15, true), (16, false), (22, false)] {
        let board = &Board::new(&[(1 << bits) - 1, (1 << 48) - 1], 2).unwrap();
        let context = &Context::default();
        let task = Task::new(game.rules(), board, Values::PList, context);
        assert_eq!(plan(task, &Shape::of(task.rules)).is_ok(), taken);
    }
}

#[test]
fn heaps_that_share_a_quota_agree_with_the_reference() {
    let mut rng = Rng::with_seed(4);
    let nexts = [
        "2 * k",
        "2 * k",
        "k",
        "k + 1",
        "3 * k // 2",
        "k * k",
        "min(2 * k, 5)",
        "2",
    ];
    for round in 0..60 {
        let mut names = ["x", "y", "z"][..2 + usize::from(round % 4 == 0)].to_vec();
        let takes = ["1..q", "1.. if k <= q", "1..2 * q", "1..q + 1"][rng.usize(..4)];
        let mut text = ["", "misere\n"][rng.usize(..2)].to_string();
        for heap in &names {
            let mut next = nexts[rng.usize(..nexts.len())].to_string();
            if rng.u8(..3) == 0 {
                next = format!("min({next}, {} - k)", names.join(" + "));
            }
            text += &format!("move {heap} -= k, q = {next} for k in {takes}\n");
        }
        names.insert(rng.usize(..=names.len()), "q");
        let text = format!("heaps {}\n{text}", names.join(", "));
        let mut bounds = Vec::from_iter(names.iter().map(|_| rng.u64(..=[7, 3][names.len() - 3])));
        bounds[rng.usize(..names.len())] = [0, 9, 20, 66][rng.usize(..4)];
        for values in [
            Values::Grundy,
            [Values::Outcome, Values::PList][round % 3 % 2],
        ] {
            let planners: [Planner; 2] = [plan, |it, shape| in_batches(it, shape, 100)];
            assert_agrees(&text, &bounds, values, planners[rng.usize(..2)]);
        }
    }
}

#[test]
fn heaps_that_do_not_share_a_quota_are_left_alone() {
    let read = |rest: &str| {
        let text = format!("heaps x, y, q\nmove x -= k, q = 2 * k for k in 1..q\n{rest}");
        Shape::of(Game::parse(&text).unwrap().rules())
            .quota()
            .is_ok()
    };
    assert!(read(
        "move y -= k, q = min(2 * k, max(x, y - k)) for k in 1..q"
    ));
    assert!(read("move y = s, q = 2 * (y - s) for s in y - q..y - 1"));
    for rest in [
        "",
        "move y -= k for k in 1..q",
        "move y -= k, q = 2 * k for k in 1..",
        "move y -= k, q = 2 * k for k in 1..q + 1",
        "move y -= k, q = 2 * k for k in 1..q if x > 0",
        "move y -= k, q = min(2 * k, y - k) for k in 1..q",
        "move y -= k, q = k + x for k in 1..q",
        "move y -= k, x += 1, q = 2 * k for k in 1..q",
        "move y -= k, q = 2 * k for k in 1..q\nmove x -= k, y -= k, q = 2 * k for k in 1..q",
        "move y -= k, q = 2 * k for k in 1..q\nmove q -= 1",
        "move y -= k, q = 2 * k for k in 1..q\nstop x == y",
    ] {
        assert!(!read(rest), "{rest}");
    }
}
