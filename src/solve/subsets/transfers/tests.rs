use fastrand::Rng;

use super::plan;
use crate::context::Context;
use crate::game::{Board, Game};
use crate::solve::Task;
use crate::solve::testing::{Collector, assert_agrees, reference_values};
use crate::table::Values;

#[test]
fn random_forests_agree_with_the_reference() {
    let mut rng = Rng::with_seed(2);
    for _ in 0..60 {
        let mut heaps: Vec<_> = (1..=rng.usize(3..=5)).collect();
        rng.shuffle(&mut heaps);
        let mut text = format!(
            "heaps x[{}]\n{}",
            heaps.len(),
            if rng.bool() { "misere\n" } else { "" }
        );
        for (place, heap) in heaps.iter().enumerate() {
            if place == 1 || (place > 0 && rng.u8(..4) > 0) {
                text += &format!(
                    "move x{heap} -= k, x{} += k for k in 1..\n",
                    heaps[rng.usize(..place)]
                );
            } else if rng.u8(..4) > 0 {
                text += &format!("move x{heap} -= k for k in 1..\n");
            }
        }
        let bounds: Vec<_> = heaps
            .iter()
            .map(|_| rng.u64(0..=[7, 4, 2][heaps.len() - 3]))
            .collect();
        for values in [Values::Grundy, Values::Outcome] {
            assert_agrees(&text, &bounds, values, plan);
        }
    }
}

#[test]
fn long_rows_and_shared_layers_agree() {
    let game = Game::builtin("staircase").unwrap();
    for bounds in [[60, 1, 1, 1], [61, 1, 1, 1], [200, 2, 0, 1], [130, 4, 3, 3]] {
        for values in [Values::Grundy, Values::Outcome] {
            assert_agrees(&game.definition().text, &bounds, values, plan);
        }
    }
}

#[test]
fn little_memory_takes_several_sweeps() {
    let game = Game::builtin("staircase").unwrap();
    let board = Board::new(&[5, 3, 4, 2], 4).unwrap();
    let context = Context::default().with_memory(1);
    for values in [Values::Grundy, Values::Outcome] {
        let mut sink = Collector::new(&board, values, &[]);
        let task = Task::new(game.rules(), &board, values, &context);
        crate::solve::drive(
            &*plan(task, &super::Shape::of(task.rules)).unwrap(),
            task,
            &mut sink,
        )
        .unwrap();
        assert_eq!(
            sink.difference(&reference_values(&game, &board).unwrap()),
            None
        );
    }
}

#[test]
fn a_long_last_step_is_swept_first() {
    let mut rng = Rng::with_seed(5);
    let trees = [
        "2>1 3>2",
        "2>1 3>1",
        "2>1 3>2 4>3",
        "2>1 3>1 4>2",
        "2>1 4>3",
        "2>1 3>1 4>1",
        "3>2 4>3",
        "2>1 3>1 4>3 5>4",
    ];
    for round in 0..32 {
        let tree = trees[round % trees.len()];
        let heaps = tree.chars().filter_map(|it| it.to_digit(10)).max().unwrap() as usize;
        // The table's order of the heaps is any rotation.
        let turn = rng.usize(..heaps);
        let name = |heap: &str| (heap.parse::<usize>().unwrap() - 1 + turn) % heaps + 1;
        let mut text = format!("heaps x[{heaps}]\n{}\n", ["", "misere"][rng.usize(..2)]);
        for (from, to) in tree.split(' ').filter_map(|it| it.split_once('>')) {
            text += &format!(
                "move x{} -= k, x{} += k for k in 1..\n",
                name(from),
                name(to)
            );
        }
        if rng.u8(..5) > 0 {
            text += &format!("lower 1 of [x{}]\n", name("1"));
        }
        let mut bounds =
            Vec::from_iter((0..heaps).map(|_| rng.u64(0..=if heaps > 3 { 1 } else { 2 })));
        bounds[turn] = rng.u64(150..260);
        assert_agrees(&text, &bounds, Values::Grundy, plan);
    }
}
