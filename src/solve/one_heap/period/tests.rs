use super::shortened;
use crate::context::Context;
use crate::game::{Board, Game};
use crate::shape::Shape;
use crate::solve::one_heap::{splitting, subtraction};
use crate::solve::testing::{assert_agrees, assert_gives};
use crate::solve::{Candidate, Engine, Planner, Task, plan_with};
use crate::table::{Flow, Sink, Slab, Values};

const KINDS: [Values; 3] = [Values::Grundy, Values::Outcome, Values::PList];

fn short<'a>(task: Task<'a>, shape: &Shape<'_>) -> Candidate<'a> {
    let planner: Planner = if task.rules.splits() {
        splitting::plan
    } else {
        subtraction::plan
    };
    Ok(shortened(planner(task, shape)?, planner, task, shape))
}

/// The values that were pushed, and whether a period gave some: no kernel pushes them as bytes.
struct Pushed(Vec<u32>, usize, bool);

impl Sink for Pushed {
    fn push(&mut self, slab: Slab<'_>) -> crate::Result<Flow> {
        slab.append_to(&mut self.0, self.1);
        self.2 |= matches!(slab, Slab::Grundy8(_));
        Ok(Flow::Continue)
    }
}

fn solved(task: Task<'_>, shortcuts: bool) -> Pushed {
    let mut sink = Pushed(Vec::new(), task.board.cells() as usize, false);
    plan_with(task, &Shape::of(task.rules), Engine::Auto, shortcuts)
        .unwrap()
        .run(&mut sink)
        .unwrap();
    sink
}

/// Holds every kind of table to a full solve, from the start and resumed. True if a period was used.
fn agrees(moves: &str, max: u64) -> bool {
    let game = Game::parse(&format!("heaps n\n{moves}")).unwrap();
    let (board, context) = (
        &Board::new(&[max], 1).unwrap(),
        &Context::default().with_threads(1),
    );
    let task = Task::new(game.rules(), board, Values::Grundy, context);
    let Pushed(expected, _, is_short) = solved(task, false);
    assert!(!is_short, "{moves}");
    let mut rng = fastrand::Rng::with_seed(max);
    for values in KINDS {
        for stored in [rng.usize(..100), rng.usize(..=expected.len())] {
            let about = format!("{values} to {max}, {stored} stored: {moves}");
            assert_gives(Task { values, ..task }, &short, &expected, stored, &about);
        }
    }
    solved(task, true).2
}

#[test]
fn shortened_tables_agree_with_the_reference() {
    for moves in ["octal 0.07", "move n -= s for s in [2, 5, 7]\nmisere"] {
        for values in KINDS {
            assert_agrees(&format!("heaps n\n{moves}"), &[520], values, short);
        }
    }
}

#[test]
fn random_octal_games_agree_with_a_full_solve() {
    let mut rng = fastrand::Rng::with_seed(1);
    let mut game = |_: &u32| {
        let digits: String = (0..rng.usize(1..4)).map(|_| rng.char('0'..='7')).collect();
        agrees(&format!("octal 0.{digits}7"), rng.u64(512..900))
    };
    let shortened = (0..24).filter(&mut game).count();
    assert!((3..24).contains(&shortened), "{shortened}");
    assert!(agrees(
        "split a, n - k - a for k in 1..2, a in 0..n - k",
        700
    ));
}

#[test]
fn random_games_without_a_split_agree_with_a_full_solve() {
    let mut rng = fastrand::Rng::with_seed(2);
    let mut game = |round: &u32| {
        let set = Vec::from_iter((0..rng.usize(1..5)).map(|_| rng.u8(1..40)));
        let digits: String = (0..rng.usize(1..9)).map(|_| rng.char('0'..='3')).collect();
        let moves = match rng.bool() {
            true => format!("move n -= s for s in {set:?}"),
            false => format!("octal 0.{digits}2"),
        };
        // On the larger boards the planner finds the proof, and on the others the run does.
        let max = rng.u64(..999)
            + if round.is_multiple_of(6) {
                100_000
            } else {
                600
            };
        let play = if rng.bool() { "misere" } else { "" };
        agrees(&format!("{moves}\n{play}"), max)
    };
    let shortened = (0..24).filter(&mut game).count();
    assert!(shortened >= 3, "{shortened}");
}

#[test]
fn a_run_that_finds_the_proof_goes_on_by_it() {
    // The planner's few heaps are too few for these, and the kernels' first slabs end before the board.
    assert!(agrees("move n -= s for s in [3, 70, 401]", 270_000));
    // These values do not fit a byte.
    agrees("move n -= k for k in 1..300", 70_000);
}

#[test]
fn values_that_only_seem_to_repeat_are_solved_in_full() {
    for moves in [
        "move n -= s for s in [1, 2, 1500]",
        "move n -= 1\nmove n -= 2 if n > 1500",
        "move n -= 1\nmove n -= 2\nstop n == 1500",
        "move n -= 1\nmove n -= 1500 * k for k in 1..",
        "move n -= 1\nsplit a, n - a for a in 1..n - 1 if n > 1800",
    ] {
        assert!(!agrees(moves, 1900), "{moves}");
    }
}

#[test]
fn an_early_proof_spares_the_memory_and_a_late_one_keeps_within_it() {
    let needs = |code: &str, memory: u64, shortcuts| {
        let game = Game::parse(&format!("heaps n\noctal {code}")).unwrap();
        let (board, context) = (
            &Board::new(&[200_000], 1).unwrap(),
            &Context::default().with_memory(memory),
        );
        let task = Task::new(game.rules(), board, Values::Grundy, context);
        let plan = plan_with(task, &Shape::of(task.rules), Engine::Auto, shortcuts).unwrap();
        (plan.name(), plan.memory())
    };
    let (engine, memory) = needs("0.07", 1 << 20, true);
    assert!(engine == "splitting" && memory < 1 << 20);
    let (_, full) = needs("0.16", 1 << 30, false);
    for limit in [full, full + 500_000] {
        let (engine, memory) = needs("0.16", limit, true);
        assert!(engine == "splitting" && memory <= limit && (memory > full) == (limit > full));
    }
}
