//! Tables that follow from constant sets, and near misses, whose every layer must be solved.

use super::{DELETE, LARGER, layout, plan, task};
use crate::shape::Shape;
use crate::solve::testing::{assert_agrees, assert_gives};
use crate::solve::{Task, sweep};
use crate::table::Values;

const KINDS: [Values; 4] = [
    Values::Grundy,
    Values::Outcome,
    Values::Remoteness,
    Values::PList,
];

#[test]
fn random_deletions_agree_whether_or_not_their_sets_are_constant() {
    let (mut rng, mut taken) = (fastrand::Rng::with_seed(5), [0; 2]);
    for round in 0..40 {
        let mut text = String::from("heaps x, y");
        for heap in [["x", "y"], ["y", "x"], ["y", "y"]][round % 3] {
            let (take, least, parts) = (rng.u8(1..4), rng.u8(..2), rng.u8(1..3));
            text += &format!(
                "\nmove x = k, y = {heap} - {take} - k for k in {least}..({heap} - {take}) // {parts}"
            );
        }
        let fitting = ["", "misere", "only x >= 1 and y >= 2", "only x <= y"];
        let misses = [
            "stop x == 3",
            "only (x + y) % 5 != 2",
            "move y -= 2",
            "lower 1 of [x]",
        ];
        let is_miss = round % 4 == 3;
        text += &format!(
            "\n{}",
            rng.choice(if is_miss { misses } else { fitting }).unwrap()
        );
        let (bounds, values) = ([0; 2].map(|_| rng.u64(3..24)), rng.choice(KINDS).unwrap());
        let has_constants = layout(&text, &bounds, values).has_constants;
        assert!(!(is_miss && has_constants), "{text}");
        taken[usize::from(has_constants)] += 1;
        assert_agrees(&text, &bounds, values, plan);
    }
    assert!(taken.iter().all(|&it| it >= 10), "{taken:?}");
}

#[test]
fn they_may_be_of_three_heaps_or_hold_large_values() {
    let three =
        "heaps x[3]\nmove x = [i, j, h - 1 - i - j] for h in x, i in 0..h - 1, j in 0..h - 1 - i";
    let large = "heaps x, y\nmove x = k, y = h - j - k for h in [x, y], j in 1..66, k in 0..h - j";
    for (text, bounds, kinds) in [(three, &[4, 7, 5][..], 4), (large, &[72, 3], 1)] {
        for &values in &KINDS[..kinds] {
            assert!(layout(text, bounds, values).has_constants, "{text}");
            assert_agrees(text, bounds, values, plan);
        }
    }
    assert!(!layout(LARGER, &[30], Values::Grundy).has_constants);
}

#[test]
fn threads_share_the_layers_that_find_them() {
    let three = "heaps x[3]\nonly min(x) >= 1
        move x[i] = k, x[j] -= k for i in 1..3, j in 1..3, k in 1..x[j] - 1 if i != j";
    let sloped = format!("{DELETE}\nonly x >= 1 and y >= 2\nmisere");
    for (text, bounds) in [
        (DELETE, &[60, 50][..]),
        (&sloped, &[51]),
        (three, &[4, 5, 17]),
    ] {
        for &values in &KINDS[..3] {
            assert!(layout(text, bounds, values).shares_constants, "{text}");
            assert_agrees(text, bounds, values, plan);
        }
    }
}

#[test]
fn they_need_far_less_memory_than_the_table() {
    task(DELETE, &[100_000], Values::Outcome, |task, _| {
        let sweep = sweep::plan(task, &Shape::of(task.rules)).unwrap();
        assert!(sweep.memory() < task.board.cells() / 8 / 10);
    });
}

#[test]
fn large_boards_are_right_on_two_threads() {
    // They are too large for the reference solver, but the values have a closed form.
    // A `stop` at the last position, which is P anyway, keeps the sets from being constant.
    // A spare thread then pushes rows early.
    let value = |place: u32| (((place / 1501) | (place % 1501)) + 1).trailing_zeros();
    let expected = Vec::from_iter((0..1501 * 1501).map(value));
    for (more, has_constants) in [("", true), ("stop x == 1500 and y == 1500", false)] {
        let text = format!("{DELETE}\n{more}");
        assert_eq!(
            layout(&text, &[1500], Values::Grundy).has_constants,
            has_constants
        );
        task(&text, &[1500], Values::Grundy, |task, _| {
            let context = &task.context.clone().with_threads(2);
            assert_gives(Task { context, ..task }, &plan, &expected, 0, &text);
        });
    }
}
