use fastrand::Rng;

use super::plan;
use crate::context::Context;
use crate::game::Game;
use crate::shape::Shape;
use crate::solve::Engine;
use crate::solve::testing::assert_agrees;
use crate::table::Values;
use crate::tabulate::{SolveOptions, solve};

const SQUARES: &str = "heaps x, y\nmove x -= k * k for k in 1..\nmove y -= k * k for k in 1..";

fn parts(text: &str) -> Vec<Vec<usize>> {
    let game = Game::parse(text).unwrap_or_else(|error| panic!("{error}"));
    let parts = Shape::of(game.rules()).parts();
    parts.into_iter().flatten().map(|it| it.heaps).collect()
}

/// Rules for the heaps `A` and `B`, or for `A` alone.
fn random_part(rng: &mut Rng, heaps: usize) -> &'static str {
    let one = [
        "move A -= k * k for k in 1..",
        "move A = A // 2\nmove A -= 3",
        "lower 1 of [A]\nonly A != 2",
        "move A -= k for k in 1..A if A % k == 0",
        "move A += 1 if A % 3 == 1\nmove A -= 4\nmove A -= 2 if A % 3 == 2",
        "",
    ];
    let two = [
        "lower 1..2 of [B, A]",
        "move A -= k * B for k in 1..A\nmove B -= k * A for k in 1..B\nonly A > 0 and B > 0",
        "move A -= 1, B += 2\nmove B -= k * k for k in 1..",
        "move B -= 1, A = A // B\nmove A -= 2",
        "lower 1 of [A, B] by k * k for k in 1..\nonly A >= B",
        "move A -= k for k in 1..3 if any(B == j * k for j in 0..A)\nmove B -= 1",
    ];
    rng.choice(if heaps == 1 { one } else { two }).unwrap()
}

#[test]
fn random_sums_agree_with_the_reference() {
    let mut rng = Rng::with_seed(1);
    for _ in 0..40 {
        let mut names = ["a", "b", "c", "d"][..rng.usize(3..=4)].to_vec();
        let mut text = format!("heaps {}", names.join(", "));
        let max = Vec::from_iter(names.iter().map(|_| rng.u64(1..6)));
        rng.shuffle(&mut names);
        while let Some(first) = names.pop() {
            let second = names.pop_if(|_| rng.bool());
            let rules = random_part(&mut rng, 1 + usize::from(second.is_some()));
            text += &format!(
                "\n{}",
                rules.replace('A', first).replace('B', second.unwrap_or(""))
            );
        }
        if text.contains("move") || text.contains("lower") {
            let values = [Values::Grundy, Values::Outcome, Values::PList];
            assert_agrees(&text, &max, rng.choice(values).unwrap(), plan);
        }
    }
    // A slab ends within a row.
    assert_agrees(
        "heaps x, y\nmove x = x // 2\nmove y -= 3",
        &[2, 5999],
        Values::Grundy,
        plan,
    );
}

#[test]
fn parts_are_found_in_any_spelling() {
    for moves in [
        "move x[i] -= k * k for i in 1..3, k in 1..",
        "move x[i] -= k * k for k in 1.., i in 1..3",
        "lower 1 of x by k * k for k in 1..",
        "move x[i] = m for i in 1..3, m in 0..x[i] if is_square(x[i] - m)",
        "move x[1] -= a, x[2] -= b for a in 0..x[1], b in 0..x[2] if a == 0 or b == 0\nmove x[3] -= 2",
        "move x[i] -= 2 for i in 1..3 if x[1] >= 0",
        "lower 1 of x\nonly all(x[i] != 2 for i in 1..3)",
        "lower 1 of x\nonly min(x) > 0",
        "lower 1 of x\nstop sum(x) == 0",
    ] {
        let text = format!("heaps x[3]\n{moves}");
        assert_eq!(parts(&text), [[0], [1], [2]], "{moves}");
        assert_agrees(&text, &[5, 4, 6], Values::Grundy, plan);
    }
    let arrays = "heaps n, x[2]\nmove n -= 1\nmove x[i] -= x[1 + x[i] % 2] for i in 1..2";
    assert_eq!(parts(arrays), [&[0][..], &[1, 2]]);
    assert_agrees(arrays, &[5], Values::Grundy, plan);
}

#[test]
fn whatever_joins_the_heaps_makes_no_sum() {
    assert_eq!(parts(SQUARES).len(), 2);
    for more in [
        "misere",
        "block 1",
        "stop x == 0",
        "stop x == 2 and y == 2",
        "stop x < 2 and y < 2",
        "only x >= y",
        "only x != 2 or y != 2",
        "only max(x, y) > 0",
        "only min(x, y) < 3",
        "move x -= 2 if y > 0",
        "move x -= k for k in 1..y",
        "move x -= k * k for k in y..",
        "move x = min(x, y)",
        "move x -= 1, y = 0",
        "move x -= a, y -= b for a in 2..x, b in 0..y if b == 1",
        "move x -= a, y -= b for a in 2..x, b in 0..y - 1 if b == 0",
        "move x -= 2 if any(y == k * k for k in 0..x)",
        "move x -= k for k in 1.. if k < max(x, y)",
        "lower 1..2 of [x, y] by 3",
    ] {
        assert_eq!(parts(&format!("{SQUARES}\n{more}")).len(), 0, "{more}");
    }
}

#[test]
fn a_fault_is_shown_at_a_whole_position() {
    for more in [
        "move y -= 6 // (y - 4)",
        "move y += 1 if y == 3",
        "move y -= 6 // (y - 4)\nonly x > 2",
    ] {
        let game = Game::parse(&format!("{SQUARES}\n{more}")).unwrap();
        let [sum, general] = [Engine::Auto, Engine::General].map(|engine| {
            let options = SolveOptions::new(&[9]).engine(engine);
            solve(&game, &options, &Context::default().with_threads(1))
                .err()
                .unwrap()
                .to_string()
        });
        assert_eq!(sum, general);
    }
}

#[test]
fn a_board_with_no_position_has_no_fault() {
    let text = "heaps x, y, z\nmove z -= k for k in 1..z if k % y == 0\nonly x > 9";
    assert_agrees(text, &[3], Values::Grundy, plan);
}

#[test]
fn a_range_fails_unless_the_guard_as_written_protects_it() {
    let rules = [
        ("x -= k * y for k in 1..x // y if y > 0", true),
        (
            "x -= k * y + i for k in 1..x // y, i in [r for r in 0..1 if x > k + r] if y > 0",
            true,
        ),
        (
            "x -= k + i for k in 1..x // y, i in 1..count(h > k for h in [x, y]) if y > 0",
            true,
        ),
        (
            "x -= k for k in 1..6 // x, i in [r for r in 1..2 if x > r]",
            false,
        ),
        ("x -= k for k in 1..x // y if k > 1 and y > 0", false),
    ];
    for (rule, is_valid) in rules {
        let game = Game::parse(&format!("heaps x, y, z\nmove {rule}\nmove z -= 1")).unwrap();
        let digests = [Engine::Auto, Engine::General, Engine::Reference].map(|engine| {
            let options = SolveOptions::new(&[6]).engine(engine);
            let solved = solve(&game, &options, &Context::default());
            solved.ok().map(|it| it.digest().to_owned())
        });
        assert_eq!(digests[0].is_some(), is_valid, "{rule}");
        assert!(digests.iter().all(|it| *it == digests[0]), "{rule}");
    }
}
