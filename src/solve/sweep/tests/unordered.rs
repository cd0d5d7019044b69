//! Unordered heaps, whose options are sorted by cases or read from copies.

use std::sync::Arc;

use super::rows::TABLES;
use super::{ALL, layout, plan, task};
use crate::shape::Shape;
use crate::solve::sweep::Sweep;
use crate::solve::testing::{assert_agrees, assert_fills, reference_table};
use crate::solve::{Task, drive};
use crate::table::{Index, Packer, Sink, Values};

/// Whether a sweep takes the game with no sorting, once it has given the reference solver's values.
fn is_mirrored(text: &str, bounds: &[u64], values: Values) -> bool {
    task(text, bounds, values, |task, game| {
        let Some(patches) = Shape::of(task.rules).mirrored(task.board) else {
            return false;
        };
        let kind = if values.has_numbers() { values } else { ALL[0] };
        let mut expected = reference_table(game, task.board, kind).unwrap();
        expected.retain(|&it| it != u32::MAX);
        let index = &Arc::new(Index::new(task.rules, task.board, task.context).unwrap());
        let solve = |task: Task<'_>, sink: &mut dyn Sink| {
            let sweep = Sweep::laid_out(task, &patches, &patches.swaps, 1).unwrap();
            drive(&sweep, task, &mut Packer::new(index, sink))
        };
        assert_fills((task, index.flat()), &solve, &expected, 0, text);
        true
    })
}

#[test]
fn copies_serve_rules_that_depend_on_the_order() {
    let moves = [
        "lower 1 of [a, c]",
        "move a -= k * b for k in 1..a // b if b > 0",
        "move a -= i xor j, b -= i, c -= j for i in 0..b, j in 0..c",
        "move a -= k, c -= 2 * k for k in 1..",
        "move a = c, b = b // 2",
        "move b -= d for d in divisors(a)",
        "move c -= 1, a += 1",
        "move a -= 2\nmove b -= 1, c -= 3 if a > 2 * c",
    ];
    let others = [
        "",
        "only c > 0",
        "only a != b",
        "only a + c < 11",
        "stop b == 3",
        "only gcd(a, b) < 3",
    ];
    let mut rng = fastrand::Rng::with_seed(8);
    for round in 0..30 {
        let parts = [&moves[..], &moves, &others].map(|it| it[rng.usize(..it.len())]);
        let (play, values) = TABLES[round % TABLES.len()];
        let group = ["a, b, c", "a, b, c", "b, c", "a, b"][round % 4];
        let text = format!(
            "heaps a, b, c\nunordered {group}\n{}{play}",
            parts.join("\n")
        );
        let is_taken = is_mirrored(&text, &[rng.u64(6..11)], values);
        assert!(
            is_taken || text.contains("+=") || text.contains("a = c"),
            "{text}"
        );
    }
    for (play, values) in TABLES {
        let text =
            format!("heaps a, b\nunordered a, b\nmove a -= 3 * k for k in 1..\nmove b -= 2{play}");
        assert!(is_mirrored(&text, &[70], values));
    }
}

#[test]
fn copies_do_not_serve_a_move_that_may_only_exchange_heaps_nor_unequal_bounds() {
    for (rules, bounds) in [
        ("unordered a, b\nmove a = b, b = a", [5, 5, 5]),
        ("unordered a, b\nmove a -= 1, b += 1", [5, 5, 5]),
        ("unordered a, c\nmove a -= 1", [5, 5, 5]),
        ("unordered a, b\nmove a -= 1", [5, 4, 5]),
        ("unordered a, b\nmove a -= 1\nblock 1", [5, 5, 5]),
    ] {
        assert!(
            !is_mirrored(&format!("heaps a, b, c\n{rules}"), &bounds, ALL[1]),
            "{rules}"
        );
    }
}

#[test]
fn a_tie_does_not_repeat_the_turns_of_a_product() {
    for (rule, most) in [
        ("k * b for k in 1..a // b", 4),
        ("i * b + j * c for i in 0..a // b, j in 0..a // c", 4),
    ] {
        let text = format!("heaps a, b, c\nunordered a, b, c\nonly c > 0\nmove a -= {rule}");
        let layout = layout(&text, &[300], ALL[0]);
        assert!(layout.across.len() + layout.along.len() <= most, "{text}");
        for (play, values) in TABLES {
            assert_agrees(&format!("{text}{play}"), &[14], values, plan);
        }
    }
}

#[test]
fn a_tie_makes_no_case_of_its_own() {
    let text = "heaps x[4]\nunordered x\nmove x1 = 0";
    let layout = layout(text, &[9], Values::Grundy);
    // One for each heap that is the first to fall.
    assert_eq!(layout.across.len() + layout.along.len(), 4);
    assert_agrees(text, &[9], Values::Grundy, plan);
}
