//! Amounts that may be huge, and searches for the end of a range.

use super::rows::TABLES;
use super::{ALL, is_swept, layout, plan};
use crate::solve::testing::assert_agrees;

/// Checks whether the sweep takes a game, and then its values.
#[track_caller]
fn assert_read(text: &str, bounds: &[u64], is_read: bool) {
    assert_eq!(is_swept(text, bounds, ALL[0]), is_read, "{text}");
    for (play, values) in TABLES.into_iter().filter(|_| is_read) {
        assert_agrees(&format!("{text}{play}"), bounds, values, plan);
    }
}

#[test]
fn an_amount_may_pass_the_machine_integers() {
    for (rule, is_read) in [
        (
            "n -= p ** e for p in factors(n), e in 1..valuation(n, p)",
            true,
        ),
        ("n -= 3 ** j for j in 0..n", true),
        ("n -= j * 2 ** j for j in 1..n if j != 2", true),
        ("n -= fib(j + 1) for j in 1..n", true),
        ("n -= j ** j + 1 for j in 1..n", true),
        // A large factor may then raise the heap.
        ("n -= (5 - j) * 2 ** j for j in 0..n", false),
        ("n -= (-2) ** j for j in 0..n", false),
        // Each of these fails somewhere.
        ("n -= 2 ** j / 4 for j in 0..n", false),
        ("n -= 2 ** j * 2 ** j for j in [0, 1, 400 * n]", false),
        (
            "n -= d ** e for d in divisors(n), e in 1..valuation(n, d)",
            false,
        ),
    ] {
        assert_read(&format!("heaps n\nmove {rule}"), &[90], is_read);
    }
    let powers = "heaps x, y\nonly x > 0 and y > 0
        move x -= 2 ** j * y for j in 0..x\nmove y -= x * 2 ** j for j in 0..y";
    assert_read(powers, &[70], true);
    assert_read(powers, &[9, 80], true);
}

#[test]
fn the_end_of_a_filtered_range_is_a_formula() {
    for (end, is_plain) in [
        ("max(v for v in 0..y if 4 * v <= u + z)", true),
        (
            "max(v for v in -3..y if v < u + 1 and 3 * v <= 2 * u + z + 1)",
            true,
        ),
        ("y - min(v for v in 0..y if 4 * (y - v) <= u + z)", true),
        ("max(v for v in 0..y if 4 * v <= u + z and v != 2)", false),
        ("max(v // 2 for v in 0..2 * y if 2 * v <= u + z)", false),
        // These may have no item.
        ("max(v for v in 1..y if 4 * v <= u + z)", false),
        ("max(v for v in 0..y if 4 * v < u + z)", false),
        ("max(v for v in 0..y if 4 * v <= u + z and u > 0)", false),
    ] {
        let text = format!(
            "heaps x, z, y\nonly 4 * y <= x + z\nlower 1 of [y]\nmove x = u, y = {end} for u in 0..x - 1"
        );
        assert_read(&text, &[13, 9, 5], is_plain);
        if is_plain {
            let layout = layout(&text, &[200], ALL[0]);
            assert!(layout.scans().iter().all(|it| it.calls().count() == 0));
        }
    }
}

#[test]
fn a_list_of_multiples_is_not_searched() {
    for (list, is_searched) in [
        ("k * y for k in 1..x", false),
        ("y * k for k in 2..4 + x // 9", true),
        ("k * y for k in 3..x - 9", false),
        ("k * y for k in 1..x if k != 2", true),
        ("k * y + 1 for k in 1..x", true),
    ] {
        let text = format!(
            "heaps x, y\nonly y > 0\nmove y -= 1\nmove x -= d for d in 1..x if d in [{list}]"
        );
        assert_read(&text, &[33], true);
        let layout = layout(&text, &[200], ALL[0]);
        let mut calls = layout.scans().into_iter().flat_map(|it| it.calls());
        assert_eq!(calls.any(|it| it.searched.is_some()), is_searched, "{text}");
    }
    assert_read(
        "heaps n\nmove n -= d for d in sorted(divisors(n))",
        &[90],
        true,
    );
}
