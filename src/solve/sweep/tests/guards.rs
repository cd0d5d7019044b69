//! Guards as papers write them, each beside near misses that mean something else.

use super::rows::TABLES;
use super::{ALL, is_swept, layout, plan};
use crate::solve::testing::assert_agrees;

#[test]
fn a_ratio_that_a_multiple_lowers_needs_no_test() {
    for (round, (guard, is_limit)) in [
        ("p / q - k >= 1 / 3", true),
        ("k - p / q < -0.25", true),
        ("2 + p / q > k + 5 / 2", true),
        ("p / q + 1 / 2 <= 2 + k", true),
        ("(p - k * q) / q >= 2 / 3", true),
        ("p >= (k + 1 / 3) * q", true),
        ("p - q * k > q / 3", true),
        ("(k * q - p) / -2 >= 0.3 * q", true),
        ("p / q - k == 1 / 2", false),
        ("p / q - k * k >= 1 / 3", false),
        ("p // q - k >= 1 / 3", false),
        ("p / q - k >= phi - 1", false),
    ]
    .into_iter()
    .enumerate()
    {
        let (play, values) = TABLES[round % TABLES.len()];
        let text = format!(
            "heaps q, p\nonly p > 0 and q > 0\nmove q -= 1
            move p -= k * q for k in 1..floor(p / q) if {guard}{play}"
        );
        assert_agrees(&text, &[9, 70], values, plan);
        let layout = layout(&text, &[9, 70], values);
        let are_multiples = layout.along.iter().all(|it| it.scan.multiples().is_some());
        assert!(are_multiples || !is_limit, "{text}");
    }
    let may_fail = "heaps q, p\nmove p -= k * q + 1 for k in 1..p if p / q - k >= 1 / 3";
    assert!(!is_swept(may_fail, &[9], ALL[0]));
}

#[test]
fn a_search_of_a_short_list_is_written_out() {
    for (round, guard) in [
        "any(e % k == 0 for e in [n ** 2 + 1, n + 2])",
        "all(p >= 2 for p in [k, n - k]) and any(p % 7 in [2, 3] for p in [k, n - k])",
        "any(a == b + 1 for a in [k, n - k], b in [2 * a - n, 5])",
        "not any(a > 9 for a in [k, n - 2 * k])",
    ]
    .into_iter()
    .enumerate()
    {
        let (play, values) = TABLES[round % TABLES.len()];
        let text = format!("heaps n\nmove n -= k for k in 1..n if {guard}{play}");
        assert_eq!(layout(&text, &[90], values).search_bytes(), 0, "{text}");
        assert_agrees(&text, &[90], values, plan);
    }
    // The item fails at 5, though the search would not look at its value.
    let may_fail = "heaps n\nmove n -= 1 if any(n > 7 for a in [1 // (n - 5), n])";
    assert!(!is_swept(may_fail, &[9], ALL[0]));
}

#[test]
fn a_guard_may_keep_a_move_from_changing_one_heap_twice() {
    let text = |guard: &str| {
        format!("heaps x[3]\nmove x[i] -= 1, x[j] -= 2 for i in 1..3, j in 1..3 if {guard}")
    };
    for guard in [
        "x[i] > x[j] > 0",
        "x[i] != x[j]",
        "x[j] < x[i] - 1 and is_prime(x[j])",
    ] {
        assert_agrees(&text(guard), &[7], ALL[0], plan);
    }
    let from = |first: u8| {
        let turns = format!("i in 1..3, j in 1..3, k in {first}..");
        format!("heaps x[3]\nmove x[i] -= k, x[j] -= 1 for {turns} if x[i] - k >= x[j] + k")
    };
    assert_agrees(&from(1), &[7], ALL[0], plan);
    assert!(!is_swept(&from(0), &[7], ALL[0]));
    for guard in [
        "x[i] >= x[j]",
        "x[i] > x[j] or x[i] == 6",
        "1 // x[i] < 2 and x[i] > x[j]",
    ] {
        assert!(!is_swept(&text(guard), &[7], ALL[0]), "{guard}");
    }
}

#[test]
fn each_union_within_only_bounds_the_rows() {
    let text = "heaps x[4]\nlower 1 of x
        only all(x[i + 1] > 0 implies x[i] - x[i + 1] >= 2 for i in 1..3)";
    assert_eq!(layout(text, &[20], ALL[0]).span(3, &[7; _]).last, 7);
    assert_agrees(text, &[9], ALL[0], plan);
}

#[test]
fn a_loop_that_no_target_reads_is_dropped_if_its_ends_are_whole() {
    for (round, (turns, is_dropped)) in [
        ("k in y..x", true),
        ("k in 3..x if k < y + 2 and k + x >= 12", true),
        ("k in 0..x, l in k..y if k + l > 9", true),
        ("k in 0..x if y <= 3 * k <= y + 1", false),
        ("k in 0..x if k * k == y", false),
    ]
    .into_iter()
    .enumerate()
    {
        let (play, values) = TABLES[round % TABLES.len()];
        let text = format!("heaps x, y\nmove y -= 1\nmove x -= 1, y = 0 for {turns}{play}");
        let layout = layout(&text, &[300], values);
        assert_eq!(
            layout.scans().iter().all(|it| it.is_plain),
            is_dropped,
            "{text}"
        );
        assert_agrees(&text, &[14, 20], values, plan);
    }
}

#[test]
fn a_large_value_that_many_cells_share_need_not_deepen_their_sets() {
    for play in ["", "\nmisere"] {
        let text = format!(
            "heaps a, b\nonly a >= 1 and b >= 1\nmove b -= k * a for k in 1..
            move a = 1, b = 300 - a if a > 1 and b < 200\nmove a = 1, b = 70 if a > 1 and b > 150{play}"
        );
        assert_agrees(&text, &[5, 300], ALL[0], plan);
    }
}

#[test]
fn a_last_loop_over_a_comprehension_is_its_own_loops() {
    for (round, rule) in [
        "x = a, y = b for (a, b) in [(k, x - 1 - k) for k in 0..x - 1]",
        "[x, y] = v for v in [(k, y - k) for k in 0..x - 1 if k % 3 < 2]",
        "x -= u, y -= v for (u, v) in [(a, b) for (a, b) in [(1, 2), (3, 0)] if a <= x - 2] if u < y",
        "x -= j, y = k for j in 1..2, k in [s for s in 0..y if s not in [x, j]] if k != 3",
        "x -= u, y -= v for (u, v) in [(k, l) for k in 1..x, l in k..2 * k] if v != 4",
    ]
    .into_iter()
    .enumerate()
    {
        let (play, values) = TABLES[round % TABLES.len()];
        let text = format!("heaps x, y\nmove y -= 1\nmove {rule}{play}");
        assert_agrees(&text, &[12, 15], values, plan);
    }
    for may_fail in [
        "x = a for (a, b) in [(k, 1 // k) for k in 0..x - 1] if b > 0 or a > 0",
        "x -= 1 for k in [1 // s for s in 0..y]",
        "x -= j for j in 1..x // y, k in [s for s in 0..y if y > 0]",
    ] {
        assert!(
            !is_swept(&format!("heaps x, y\nmove {may_fail}"), &[9], ALL[0]),
            "{may_fail}"
        );
    }
}

#[test]
fn the_greater_of_two_ratios_bounds_a_cone() {
    for guard in [
        "max(k / l, l / k) <= 3 / 2",
        "min(k / l, l / k) > 0.6",
        "2 < max(k / l, l / k)",
    ] {
        let text = format!("heaps x, y\nmove x -= k, y -= l for k in 1..x, l in 1..y if {guard}");
        let layout = layout(&text, &[60, 50], ALL[0]);
        assert_eq!(layout.scans().iter().flat_map(|it| it.calls()).count(), 0);
        assert_agrees(&text, &[14, 20], ALL[0], plan);
    }
}

#[test]
fn a_division_is_exact_only_after_the_clause_that_says_so() {
    let text = |turns: &str| format!("heaps n\nmove n -= d for d in {turns}");
    for turns in [
        "divisors(n) if gcd(d, n / d) == 1",
        "1..n if n % d == 0 and gcd(d, n / d) == 1",
    ] {
        assert_agrees(&text(turns), &[90], ALL[0], plan);
    }
    assert!(!is_swept(
        &text("1..n if gcd(d, n / d) == 1 and n % d == 0"),
        &[9],
        ALL[0]
    ));
    assert_agrees(
        &text("1..n if n / d > 2.2 and n % d == 0"),
        &[90],
        ALL[0],
        plan,
    );
}

#[test]
fn a_whole_ratio_and_a_gcd_of_three_name_divisors() {
    for (guard, is_named) in [
        ("(x / d) % 1 == 0", true),
        ("gcd(x, y, d) == d", true),
        ("(x / d) % 2 == 0", false),
        ("gcd(x, y, d) == 2 * d - 3", false),
    ] {
        let text = format!("heaps y, x\nmove y -= 1\nmove x -= d for d in 1..x if {guard}");
        let layout = layout(&text, &[900], ALL[0]);
        let mut scopes = layout.scans().into_iter().flat_map(|it| &it.scopes);
        assert_eq!(
            scopes.any(|it| it.turn_of_divisor.is_some()),
            is_named,
            "{text}"
        );
        assert_agrees(&text, &[14, 40], ALL[0], plan);
    }
}

#[test]
fn respelling_keeps_roots_that_meet_and_powers_that_are_too_large() {
    let tower = (0..11).fold("(x + 2)".to_string(), |it, _| format!("({it} ** 3)"));
    for guard in [
        "max(x / (y + 1) + sqrt(2), y / (x + 1) + sqrt(3)) > 2",
        "x / (y + 1) + sqrt(2) + sqrt(3) > sqrt(3)",
        &format!("any(x > 1 for e in [{tower}, x])"),
    ] {
        let text = format!("heaps x, y\nmove y -= 1\nmove x -= 1 if {guard}");
        assert!(!is_swept(&text, &[7], ALL[0]), "{guard}");
    }
}

#[test]
fn searches_within_searches_are_not_all_written_out() {
    let text = "heaps x, y\nlet L(k) = [x - i * k for i in 1..8]\nmove y -= 1
        move x -= k for k in 1..x if any(any(a + b + c == y for c in L(k)) for a in L(k), b in L(k))";
    assert!(layout(text, &[4], ALL[0]).search_bytes() > 0);
}
