//! Moves that carry tokens to a later heap, whose lines fall in that heap as they rise in an earlier one.

use super::rows::TABLES;
use super::{layout, plan};
use crate::solve::sweep::sources::Source;
use crate::solve::testing::assert_agrees;
use crate::table::Values;

#[test]
fn they_have_lines_and_share_threads_unless_those_come_from_ahead() {
    // Each board gets two threads.
    for (rule, has_line, threads) in [
        ("y -= k, z += k for k in 1..y", true, 2),
        ("x -= k, z += k for k in 1..(x - z) // 2", true, 2),
        (
            "x -= 3 * k, z += 2 * k for k in 1..x if z + 2 * k <= 40",
            true,
            2,
        ),
        ("x -= k, y += k for k in 1..(x - y) // 2", true, 1),
        ("x -= k, y = 0, z = min(y + k, 30) for k in 1..x", true, 1),
        ("y -= k, z += k for k in 1..y if is_prime(k)", false, 2),
    ] {
        let text = format!("heaps x, y, z\nmove z -= 1\nmove {rule}");
        let (layout, mut found) = (layout(&text, &[90, 90, 90], Values::Grundy), false);
        Source::each(&layout.across, &mut |it| found |= it.line.is_some());
        assert_eq!((found, layout.threads), (has_line, threads), "{text}");
        assert_agrees(&text, &[12, 9, 27], Values::Grundy, plan);
    }
}

#[test]
fn on_a_thin_board_they_are_listed_in_little_memory() {
    for sign in ['+', '-'] {
        let text = format!(
            "heaps a, b, c\nonly b <= 20 and c <= 20\nmove a -= k, b {sign}= k, c {sign}= k for k in 1..a"
        );
        let layout = layout(&text, &[30_000, 20, 20], Values::Outcome);
        assert!(layout.memory(1) < 1 << 26, "{text}");
    }
}

#[test]
fn random_ones_agree() {
    let mut rng = fastrand::Rng::with_seed(4);
    for round in 0..40 {
        let heaps = rng.usize(2..=4);
        let more = [
            "",
            "",
            "unordered x",
            "only x1 != x2",
            "stop x2 == 3",
            "only x1 + x2 <= 12",
        ][round % 6];
        let mut text = format!("heaps x[{heaps}]\nmove x[{heaps}] -= 1");
        for _ in 0..rng.u8(1..3) {
            let from = rng.usize(1..heaps);
            let (to, take) = (rng.usize(from + 1..=heaps), rng.u8(1..4));
            let ends = [
                format!("x{from}"),
                format!("(x{from} - x{to}) // 2"),
                format!("x{from} if x{to} > 1"),
                format!("x{from} if x{to} + k <= 7"),
            ];
            // Once heaps are sorted, a move that keeps the total could lead back.
            let given = rng.u8(1..=take) - u8::from(more == "unordered x");
            let end = rng.choice(ends).unwrap();
            let first = rng.u8(1..3);
            text += &format!(
                "\nmove x{from} -= {take} * k, x{to} += {given} * k for k in {first}..{end}"
            );
        }
        text += &format!("\n{more}");
        let (play, values) = TABLES[round % TABLES.len()];
        assert_agrees(
            &format!("{text}{play}"),
            &[[22, 9, 5][heaps - 2]],
            values,
            plan,
        );
    }
}
