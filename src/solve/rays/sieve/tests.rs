use super::super::tiles::tests::{Sample, assert_matches};
use super::*;
use crate::context::Context;
use crate::game::{Board, Game};
use crate::solve::Engine;
use crate::solve::testing::{Collector, assert_agrees, assert_gives};

/// Lists a small board in several slabs, between any two of which the state may be kept.
fn fine<'a>(task: Task<'a>, shape: &Shape<'_>) -> Candidate<'a> {
    in_slabs(task, shape, 37)
}

fn sample(rng: &mut fastrand::Rng) -> Sample {
    let mut sample = Sample::random(rng, 2);
    sample.rays.extend([vec![0, 1], vec![1, 0]]);
    sample
}

#[test]
fn agrees_with_the_reference_solver() {
    let mut rng = fastrand::Rng::with_seed(1);
    for values in [Values::PList, Values::Outcome].repeat(30) {
        let bounds = [(); 2].map(|()| [0, 1, 2, 9, 17, 30][rng.usize(..6)]);
        assert_agrees(&sample(&mut rng).text(), &bounds, values, plan);
    }
}

#[test]
fn one_slant_and_its_beams() {
    let mut rng = fastrand::Rng::with_seed(3);
    for round in 0..24 {
        let mut sample = sample(&mut rng);
        let slant = [[1, 1], [1, 1], [1, 2], [1, 3], [2, 1], [2, 2]][round % 6];
        sample.rays = vec![vec![0, 1], vec![1, 0], slant.to_vec()];
        sample.jumps.clear();
        let bounds = [rng.u64(40..400), rng.u64(40..400)];
        assert_matches(&sample, &bounds, Values::PList, &mut rng, fine);
    }
}

#[test]
fn a_bitmap_of_several_slabs() {
    let game = Game::parse("heaps x, y\nlower 1 of [x, y]").unwrap();
    let board = Board::new(&[3000], 2).unwrap();
    let context = &Context::default();
    let task = Task::new(game.rules(), &board, Values::Outcome, context);
    let mut sink = Collector::new(&board, Values::Outcome, &[]);
    crate::solve::drive(
        &*plan(task, &Shape::of(task.rules)).unwrap(),
        task,
        &mut sink,
    )
    .unwrap();
    let xors = (0..board.cells()).map(|cell| ((cell / 3001) ^ (cell % 3001)) as u32);
    assert_eq!(sink.difference(&xors.collect::<Vec<_>>()), None);
}

#[test]
fn boards_of_many_words() {
    let mut rng = fastrand::Rng::with_seed(2);
    for values in [Values::PList, Values::Outcome].repeat(30) {
        let bounds = [(); 2].map(|()| [3, 62, 63, 64, 200, 511][rng.usize(..6)]);
        assert_matches(&sample(&mut rng), &bounds, values, &mut rng, fine);
    }
}

const NIM: &str = "heaps x, y\nlower 1 of [x, y]\n";

/// Rules with both axis rays, and slanted moves of any of the kinds that the sieve takes.
fn relative(rng: &mut fastrand::Rng) -> String {
    let mut pick = |choices: &'static str| rng.choice(Vec::from_iter(choices.split('|'))).unwrap();
    let guards = "|||if x > 3|if x != y|if x % 2 == 0|if y % 3 != 1|if (x + y) % 2 == 1|if y < 2 * x - 5\
        |if x % 3 == 0 or y > x|if not (y % 4 == 1 and x > 6)|if x * x % 7 < 2|if gcd(x, y) == 1\
        |if y % 64 < 9|if y % 7 + y % 11 > 4|if abs(x - y) > 2|if 3 * y >= x + 7";
    let moves = "x -= k, y -= k for k in 1..|x -= k, y -= k for k in 1..|x -= k, y -= k for k in 3..\
        |x -= k, y -= k + d for d in -2..2, k in 3..|x -= k, y -= 2 * k + 1 for k in 0..\
        |x -= 2 * k + 1, y -= k for k in 1..|x -= 2 * k, y -= 2 * k for k in 1..\
        |x -= k, y -= 1 for k in 1..|x -= 1, y -= 2|x -= 5, y -= 3|x -= k, y -= k for k in 1..x - 2";
    let mut text = NIM.to_string();
    for _ in 0..pick("1|1|2|3").parse().unwrap() {
        text += &format!("move {} {}\n", pick(moves), pick(guards));
    }
    text += pick("||stop x + y <= 2\n|stop x == 3 and y in 2..5\n|stop max(x, y) < 9 and x != y\n");
    text + pick(
        "|||misere|only x + y >= 3|only x + y >= 3\nmisere|only x != 1 or y > 4\nmisere|only x <= y + 2\
        |only (x + 2 * y) % 5 != 1",
    )
}

#[test]
fn relatives_agree_with_the_reference_solver() {
    let mut rng = fastrand::Rng::with_seed(4);
    for values in [Values::PList, Values::Outcome].repeat(60) {
        let bounds = [(); 2].map(|()| [0, 1, 2, 9, 14, 21][rng.usize(..6)]);
        assert_agrees(&relative(&mut rng), &bounds, values, plan);
    }
}

#[test]
fn relatives_on_boards_of_many_words() {
    let mut rng = fastrand::Rng::with_seed(5);
    let band = |a| format!("{NIM}move x -= k, y -= l for k in 1.., l in 1.. if abs(k - l) < {a}");
    let texts = Vec::from_iter(
        (0..80)
            .map(|_| relative(&mut rng))
            .chain([2, 3, 70].map(band)),
    );
    for (text, values) in texts
        .iter()
        .zip([Values::PList, Values::Outcome].repeat(50))
    {
        let game = Game::parse(text).unwrap();
        let bounds = [(); 2].map(|()| [63, 64, 200, 400][rng.usize(..4)]);
        let board = &Board::new(&bounds, 2).unwrap();
        let context = &Context::default().with_threads(1);
        let task = Task::new(game.rules(), board, Values::Outcome, context);
        let mut sink = Collector::new(board, Values::Outcome, &[]);
        let other = crate::solve::plan(task, Engine::Besides("sieve")).unwrap();
        other.run(&mut sink).unwrap();
        for stored in [0, rng.usize(..sink.cells.len())] {
            let about = format!("{values} on {board}, {stored} stored:\n{text}");
            assert_gives(Task { values, ..task }, &plan, &sink.cells, stored, &about);
        }
    }
}

#[test]
fn near_misses_are_declined() {
    for rest in [
        "lower 1 of [x] if x > 3\nlower 1 of [y]",
        "move x -= k for k in 2..\nlower 1 of [y]",
        "move x -= k for k in 1..x - 1\nlower 1 of [y]",
        "lower 1 of [x, y]\nmove x -= 1, y -= k for k in 1..",
        "lower 1 of [x, y]\nmove x -= k, y += k for k in 1..",
        "lower 1 of [x, y]\nmove x = x // 2, y = y // 2",
        "lower 1 of [x, y]\nmove x -= k, y -= k for k in 1.. if x % (y - 7) == 0",
        "lower 1 of [x, y]\nstop x == y",
        "lower 1 of [x, y]\nonly x <= y\nmisere",
        "lower 1 of [x, y]\nblock 1",
    ] {
        let game = Game::parse(&format!("heaps x, y\n{rest}")).unwrap();
        let board = &Board::new(&[20], 2).unwrap();
        let context = &Context::default();
        let task = Task::new(game.rules(), board, Values::PList, context);
        assert!(plan(task, &Shape::of(task.rules)).is_err(), "{rest}");
    }
}
