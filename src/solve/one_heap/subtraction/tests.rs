use super::plan;
use crate::context::Context;
use crate::game::{Board, Game};
use crate::solve::testing::assert_agrees;
use crate::solve::{Engine, Task};
use crate::table::Values;

fn agrees(moves: &str, max: u64) {
    for convention in ["", "misere"] {
        for values in [Values::Grundy, Values::Outcome] {
            assert_agrees(
                &format!("heaps n\n{moves}\n{convention}"),
                &[max],
                values,
                plan,
            );
        }
    }
}

#[test]
fn random_finite_sets() {
    let mut rng = fastrand::Rng::with_seed(1);
    for _ in 0..40 {
        let largest = rng.choice([6, 70, 300, 900]).unwrap();
        let set: Vec<_> = (0..rng.usize(1..12))
            .map(|_| rng.u64(1..=largest))
            .collect();
        let max = rng.choice([0, 63, 64, 255, 256, 700, 2500]).unwrap();
        agrees(&format!("move n -= s for s in {set:?}"), max);
    }
}

#[test]
fn random_octal_codes_without_a_split() {
    let mut rng = fastrand::Rng::with_seed(2);
    for _ in 0..30 {
        let digits: String = (0..rng.usize(1..80)).map(|_| rng.char('0'..='3')).collect();
        agrees(&format!("octal 0.{digits}"), rng.u64(..400));
    }
}

#[test]
fn infinite_sets() {
    agrees("move n -= k * k for k in 1..", 5000);
    agrees("move n -= k for k in 1.. if is_prime(k)", 600);
    agrees("move n -= fib(k) for k in 1..", 3000);
    agrees("move n -= 3 * k + 2 for k in 0..", 600);
    agrees("move n -= 2 ** k for k in 0..bits(n)\nstop n < 5", 3000);
}

#[test]
fn long_runs_and_values_past_the_banks() {
    agrees("move n -= k for k in 40..", 400);
    agrees(
        "move n -= k for k in 3..90\nmove n -= k for k in [1, 150, 400]",
        1000,
    );
    agrees("move n -= k for k in 1..530\nmove n -= 540", 1200);
}

#[test]
fn small_amounts_whose_values_outgrow_their_planes() {
    agrees(
        "move n -= k for k in 1..90 if k % 29 != 0\nmove n -= 300",
        1100,
    );
    agrees(
        "move n -= k for k in 1..60 if k % 20 != 0\nmove n -= s for s in [20, 255, 256]",
        1100,
    );
}

#[test]
fn long_amounts_are_gathered_a_stretch_ahead() {
    // The values need further banks late, and old heaps are forgotten.
    let late = "move n -= s for s in [2, 300, 16383, 16384, 16385, 20011]\nmove n -= 17000 + k * k for k in 1..24";
    for play in ["", "\nmisere"] {
        assert_agrees(
            &format!("heaps n\n{late}{play}"),
            &[90_000],
            Values::Grundy,
            plan,
        );
    }
}

#[test]
fn old_heaps_are_forgotten() {
    let moves = "heaps n\nmove n -= s for s in [3, 70, 401]";
    assert_agrees(moves, &[150_000], Values::Grundy, plan);
    assert_agrees(moves, &[300_000], Values::Outcome, plan);
    assert_agrees(moves, &[1000], Values::PList, plan);
}

#[test]
fn many_evenly_spaced_amounts_are_left_to_line_sets() {
    let engine = |amount: &str, max: u64| {
        let game = Game::parse(&format!("heaps n\nmove n -= {amount} for k in 1..")).unwrap();
        let (board, context) = (&Board::new(&[max], 1).unwrap(), &Context::default());
        let task = Task::new(game.rules(), board, Values::Grundy, context);
        crate::solve::plan(task, Engine::Auto).unwrap().name()
    };
    assert_eq!(engine("3 * k + 1", 200_000), "line sets");
    assert_eq!(engine("3 * k + 1", 2000), "subtraction");
    assert_eq!(engine("k + 4", 200_000), "subtraction");
    assert_eq!(engine("k * k", 200_000), "subtraction");
}
