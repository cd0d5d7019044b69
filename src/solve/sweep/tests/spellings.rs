//! Each way to write a rule gets the method of its kind.

use super::rows::TABLES;
use super::{ALL, EUCLID, is_swept, layout, plan};
use crate::formula::Binary;
use crate::shape::patches::First;
use crate::solve::sweep::form::Span;
use crate::solve::sweep::layout::Layout;
use crate::solve::sweep::scan::Code;
use crate::solve::sweep::sources::Source;
use crate::solve::testing::assert_agrees;
use crate::table::Values;

/// Checks whether the sweep takes a game of one heap, and then its values.
#[track_caller]
fn assert_read(text: &str, is_read: bool) {
    assert_eq!(is_swept(text, &[60], ALL[0]), is_read, "{text}");
    if is_read {
        assert_agrees(text, &[60], ALL[0], plan);
    }
}

#[test]
fn each_spelling_of_euclid_has_its_multiples_along_the_row() {
    let sorted = "heaps x, y\nonly x >= y
        move x = max(x - k * y, y), y = min(x - k * y, y) for k in 1..x if y > 0 and k * y <= x";
    let unordered = "heaps x, y\nunordered x, y\nmove x -= k * y for k in 1..x if y > 0";
    let quotients = "heaps x, y\nonly min(x, y) >= 1
        move x -= k * y for k in 1..(x - 1) // y\nmove y -= x * k for k in 1..y if k + 1 <= y // x + 1";
    let stopping = format!("{EUCLID}\nstop x % y == 0 or y % x == 0");
    let remainders = "heaps x, y\nonly x > 0 and y > 0
        move x = r for r in 1..x - 1 if r % y == x % y\nmove y = r for r in 1..y - 1 if y % x == r % x";
    let cases = "heaps x, y\nonly x > 0 and y > 0
        move x = (x - k * y if x > y else x), y = (y if x > y else y - k * x) for k in 1..max(x, y) // min(x, y)";
    let ratios = "heaps x, y\nonly x > 0 and y > 0
        move x -= k * y for k in 1..x if k < x / y\nmove y -= k * x for k in 1..y if y / x > k";
    let ceilings = "heaps x, y\nonly x > 0 and y > 0
        move x -= k * y for k in 1..ceil(x / y) - 1\nmove y -= k * x for k in 1..ceil(y / x) - 1";
    let stopped = "heaps x, y\nunordered x, y\nstop y == 0\nmove x -= k * y for k in 1..x // y";
    let counted = "heaps x, y\nonly x > 0 and y > 0
        move x = x % y + q * y for q in 0..x // y - 1\nmove y = x * q + y % x for q in 0..y // x - 1";
    let branching = "heaps x, y\nonly x >= y
        move x = max(x - q * y, y), y = min(x - q * y, y) for q in 1..(x // y if y > 0 else 0)";
    let guarded = "heaps x, y
        move x -= k * y for k in 1..x // y if y > 0\nmove y -= k * x for k in 1..y // x if x != 0";
    for text in [
        guarded, branching, sorted, unordered, quotients, &stopping, remainders, cases, ratios,
        ceilings, stopped, counted,
    ] {
        let Layout {
            first,
            mirrors,
            along,
            ..
        } = layout(text, &[2000], ALL[0]);
        assert!(first == First::Last || mirrors == [false, true], "{text}");
        assert!(along.iter().all(|it| it.scan.is_wide), "{text}");
        for (play, values) in [("", ALL[0]), ("\nmisere", ALL[1]), ("", Values::Remoteness)] {
            assert_agrees(&format!("{text}{play}"), &[131], values, plan);
        }
    }
    for near_miss in [
        "k in 1..x // (y + 1)",
        "k in 1..x // y - y",
        "k in 1..max(x, y) // min(x, y) - 1",
        "k in 1..x if k % y == x % y",
        "k in 1..x if (k + 9) % y != x % y",
        "k in 1..x if 2 * k <= x // y",
        "k in 1..x if k > x // y - 2",
        "k in (1 if x < 9 else 2)..1 + (x // y if y > 3 else 2)",
    ] {
        let text = EUCLID.replacen("k in 1..", near_miss, 1);
        assert_agrees(&text, &[40], ALL[0], plan);
    }
    for near_miss in [
        "q in 1..x // y - 2 if q % 3 > 0",
        "q in 0..x // y",
        "q in 0..x // y - 1 if q != y",
    ] {
        let text = counted.replacen("q in 0..x // y - 1", near_miss, 1);
        assert_agrees(&text, &[40], ALL[0], plan);
    }
}

#[test]
fn a_product_is_at_least_its_plain_factor() {
    let text = "heaps x, y\nonly x > 0 and y > 0
        move x -= 2 ** j * y for j in 0..bits(x)\nmove y -= 2 ** j * x for j in 0..bits(y)";
    // So in the half that is solved, no move lowers the first heap.
    assert!(layout(text, &[2000], ALL[0]).across.is_empty());
    for times in ["2 ** j", "(j * j - 1)", "((j * j + 1) // 2)"] {
        let text = text.replace("2 ** j", times).replace("in 0..", "in 2..");
        assert_agrees(&text, &[40], ALL[0], plan);
    }
}

#[test]
fn each_spelling_of_a_divisor_names_its_solutions() {
    let names_divisors = |text: &str| {
        let layout = layout(text, &[9000], ALL[0]);
        let mut scopes = layout.scans().into_iter().flat_map(|it| &it.scopes);
        scopes.any(|it| it.turn_of_divisor.is_some())
    };
    let take = |guard: &str| format!("move n -= d for d in 1..n if {guard}");
    for (rule, is_named) in [
        (take("d * (n // d) == n"), true),
        (take("not n != ceil(n / d) * d"), true),
        (take("floor(n / d) == n / d"), true),
        (take("floor(n / d) == ceil(n / d)"), true),
        (take("ceil(n / d) == ceil(n / d) and n > 3"), false),
        (take("n // (d + 1) == ceil(n / d)"), false),
        (take("gcd(n + 1, d) == d"), true),
        (take("d in divisors(n)"), true),
        (take("n % d == 0 and d % 2 == 1"), true),
        (take("n % d == 0 and d % 30 != 0"), true),
        (take("n % d == 2"), true),
        (take("gcd(n + 6, 2 * n) % d == 0"), true),
        (
            "move n = m for m in 0..n // 3 - 1 if n % (n - 3 * m - 1) == 0".into(),
            true,
        ),
        (
            "split a, b for a in 2..n, b in 2..n if a * b == n".into(),
            true,
        ),
        (take("any(n == e * d for e in 3..n - 9)"), true),
        (
            "move n -= b for a in 1..n, b in 2..a + 5 if a < b + 9 and a * b == n and a != 3"
                .into(),
            true,
        ),
        ("move n = n / p for p in factors(n)".into(), true),
        (
            "split a, b for a in 2..n, b in a..n if n == b * a".into(),
            true,
        ),
        (
            "split d, n / d for d in divisors(n) if 1 < d < n".into(),
            true,
        ),
        (take("d * (n // d) == n - 1"), false),
        (take("gcd(n, d) == n"), false),
        (take("gcd(n, d) != 1"), false),
        (
            "move n -= a + b for a in 0..n, b in 1..n if a * b == n".into(),
            false,
        ),
        (
            "move n -= b for a in 1..n, b in 1..n if a * b == n + b".into(),
            false,
        ),
        (
            "move n -= 1 + k for k in 0..n if gcd(k, n) != 1".into(),
            false,
        ),
    ] {
        let text = format!("heaps n\n{rule}");
        assert_eq!(names_divisors(&text), is_named, "{text}");
        assert_agrees(&text, &[40], ALL[0], plan);
    }
}

#[test]
fn each_spelling_of_a_cone_has_lines() {
    for (guard, is_cone) in [
        ("1/2 <= k / l <= 2", true),
        ("max(k, l) / min(k, l) < 1.5", true),
        ("max(k, l) // min(k, l) < 2", true),
        ("2 != floor(k / l)", true),
        ("l > 2 and k // (l - 2) == 1", true),
        ("k <= l <= phi * k", true),
        ("l > sqrt(2) * k - 3/2", true),
        ("2 / 3 < k / l < phi", true),
        ("abs(l / k - 2) <= 1/3", true),
        ("abs(k / l - 3/2) > 1", true),
        ("1 / phi < k / l < phi", true),
        ("1.37 * k <= l <= 1.91 * k", true),
        ("k <= l <= ceil(k * sqrt(7) / 2) + 1", true),
        ("(k - l) ** 2 <= min(k, l)", true),
        ("abs(k - l) < isqrt(k + l) + bits(k)", true),
        ("k & l != 1", false),
    ] {
        let text = format!("heaps x, y\nmove x -= k, y -= l for k in 1..x, l in 1..y if {guard}");
        let across = layout(&text, &[80], ALL[0]).across;
        assert_eq!(across.iter().all(|it| it.line.is_some()), is_cone, "{text}");
        assert_agrees(&text, &[14], ALL[0], plan);
    }
    for (guard, is_cone) in [
        ("k * l >= 12", true),
        ("2 * k * k > l * l and l * l > k", true),
        ("k * k + l * l <= 200", false),
        ("k & l != 1", false),
        ("(k - l) ** 2 <= x", false),
        ("k / (l - 90) < 2 - k", true),
    ] {
        let text = format!("heaps x, y\nmove x -= k, y -= l for k in 1..x, l in 1..y if {guard}");
        let across = layout(&text, &[80], ALL[0]).across;
        // A short ray is listed, with one loop beside the column's.
        let is_kept = |it: &Source| it.line.is_some() || it.scan.scopes.len() <= 2;
        assert_eq!(across.iter().all(is_kept), is_cone, "{text}");
        assert_agrees(&text, &[14], ALL[0], plan);
    }
    let coins = "heaps x[3]\nmove x[i] = t for i in 1..3, t in 0..x[i] - 1 if t not in x";
    assert!(
        layout(coins, &[80], ALL[0])
            .across
            .iter()
            .any(|it| it.line.is_some())
    );
    assert_agrees(coins, &[7], ALL[0], plan);
}

#[test]
fn a_guard_of_every_move_is_a_stop() {
    let game = |first: &str, second: &str| {
        format!(
            "heaps x, y\nonly x > 0 and y > 0\nmove x -= k * y for k in 1..x if {first}\nmove y -= k * x for k in 1..y if {second}"
        )
    };
    for (text, stops) in [
        (game("x % y != 0", "y % x != 0"), 1),
        (game("(x - k * y) % y > 0", "(y - k * x) % x > 0"), 1),
        (game("gcd(x, y) == 1", "gcd(x, y) == 1"), 1),
        (game("x % y != 0", "y % (x + 1) != 0"), 0),
        (game("(x - k * x) % y != 0", "(y - k * y) % x != 0"), 0),
    ] {
        assert_eq!(layout(&text, &[900], ALL[0]).stops.len(), stops, "{text}");
        for (play, values) in [("", ALL[0]), ("\nmisere", ALL[1]), ("", Values::Remoteness)] {
            assert_agrees(&format!("{text}{play}"), &[50], values, plan);
        }
    }
}

#[test]
fn euclids_game_has_one_source_and_its_mirror_images_however_it_ends() {
    let open = "move x -= k * y for k in 1..\nmove y -= k * x for k in 1..";
    let closed = "move x -= k * y for k in 1..x // y\nmove y -= k * x for k in 1..y // x";
    for (moves, end) in [
        (open, "only x * y != 0"),
        (open, "only min(x, y) >= 5"),
        (closed, "stop x * y == 0"),
        (closed, "only y * x > 0"),
    ] {
        let text = format!("heaps x, y\n{moves}\n{end}");
        let layout = layout(&text, &[3000], ALL[0]);
        assert_eq!((layout.along.len(), layout.mirrors[1]), (1, true), "{text}");
        assert_agrees(&text, &[40], ALL[0], plan);
    }
}

#[test]
fn the_sign_of_a_product_is_read_from_its_factors() {
    for op in ["<", "<=", "==", "!=", ">=", ">"] {
        for (factor, bound) in [(1, 0), (1, 1), (-1, 0), (3, 2), (-2, -3), (2, 5), (0, 0)] {
            let text = format!(
                "heaps x, y\nlower 1 of [x, y]\nstop {factor} * ((x - 4) * (7 - y)) {op} {bound}"
            );
            assert_agrees(&text, &[9, 11], ALL[0], plan);
        }
    }
}

#[test]
fn the_end_of_a_range_shows_that_a_ratio_has_a_value() {
    for (last, or_else, has_value) in [
        ("x - 1", "u == x", true),
        ("x - 1", "v == 3", true),
        ("x - 2", "u == x", true),
        ("x", "u == x", true),
        ("x", "v == 3", false),
    ] {
        let text = format!(
            "heaps x, y\nmove x = u, y = v for u in 0..{last}, v in 0..y - 1 if {or_else} or 3/4 <= (y - v) / (x - u) <= 5/2"
        );
        assert_eq!(is_swept(&text, &[80], ALL[0]), has_value, "{text}");
        if has_value {
            let across = layout(&text, &[80], ALL[0]).across;
            assert!(across.iter().all(|it| it.line.is_some()), "{text}");
            assert_agrees(&text, &[14], ALL[0], plan);
        }
    }
}

#[test]
fn a_multiple_of_any_formula_of_the_position_is_a_plain_product() {
    for (take, last, are_even) in [
        ("k * gcd(x, y)", "x // gcd(x, y)", true),
        ("isqrt(y) * (k + 1)", "x", true),
        ("y * k * y", "x // (y * y)", true),
        ("k * (y // 3)", "x", true),
        ("k * gcd(k, y)", "x", false),
    ] {
        let text = format!(
            "heaps x, y\nonly x > 0 and y > 0\nmove x -= {take} for k in 1..{last}\nmove y -= 1"
        );
        let layout = layout(&text, &[900], ALL[0]);
        let scopes = layout.scans().into_iter().flat_map(|it| &it.scopes);
        let mut values = scopes.flat_map(|it| &it.value);
        let has_multiples = values.any(|it| matches!(it.code, Code::Operator(Binary::Mul)));
        assert_eq!(has_multiples, are_even, "{text}");
        for (play, values) in TABLES {
            assert_agrees(&format!("{text}{play}"), &[70, 13], values, plan);
        }
    }
}

#[test]
fn a_remainder_and_its_quotient_share_a_variable() {
    for (guard, has_progressions) in [("y % 2 == 0", true), ("y % 3 == 0", false)] {
        let text = format!(
            "heaps x, y\nmove x -= 1, y -= 3\nmove x = x // 2, y = y // 2 if x % 2 == 0 and {guard} and x > 0"
        );
        let across = layout(&text, &[900], ALL[0]).across;
        let is_even = |it: &Source| it.scan.is_plain || it.scan.progressions.is_some();
        assert_eq!(across.iter().all(is_even), has_progressions, "{text}");
        assert_agrees(&text, &[8, 150], ALL[0], plan);
    }
}

#[test]
fn a_guard_that_leaves_a_few_lines_is_their_extent() {
    for (guard, most) in [("x == y", 1), ("0 < y - x < 4", 3), ("x <= y", 51)] {
        let text = format!(
            "heaps x, y\nlower 1 of [x, y] by 1\nmove x -= k, y -= k for k in 2..x if {guard}"
        );
        let layout = layout(&text, &[90, 100], ALL[0]);
        let line = layout.across.iter().find(|it| it.line.is_some()).unwrap();
        let columns = line.scan.columns(Span::new(50, 100), &[50; _]);
        assert_eq!(columns.len(), most, "{text}");
        for (play, values) in TABLES {
            assert_agrees(&format!("{text}{play}"), &[40, 45], values, plan);
        }
    }
}

#[test]
fn a_bar_may_have_a_roof_in_pieces() {
    for roof in [
        "0 if u + w == 0 else u * w // (u + w)",
        "u * w // (u + w) if u > 0 and u + w >= 2 else 1",
        "(u if u <= 2 else 2 + (u - 2) // 3) + (w if w <= 2 else 2 + (w - 2) // 3)",
    ] {
        let text = format!(
            "heaps x, y, z\nlet f(u, w) = {roof}\nonly y <= f(x, z)\nlower 1 of [y]
            move x = u, y = min(y, f(u, z)) for u in 0..x - 1
            move z = w, y = (y if y <= f(x, w) else f(x, w)) for w in 0..z - 1"
        );
        assert_agrees(&text, &[12, 8, 13], ALL[0], plan);
    }
    let fails = "heaps x, y\nlower 1 of [x, y]\nonly y <= (0 if x == 1 else 9 // x)";
    assert!(!is_swept(fails, &[9], ALL[0]));
}

#[test]
fn a_part_of_the_quotient_bounds_the_multiples() {
    for (turns, are_plain) in [
        ("ceil((x // y) / 2)..x // y", true),
        ("1..x // y // 3 + 1", true),
        ("floor((x // y) / 2) + 1..x // y - 1", true),
        ("x // y - 2..x // y if k > 0", true),
        ("1..x // (y + 1) // 2", false),
    ] {
        let text = format!("heaps x, y\nonly y > 0\nmove x -= k * y for k in {turns}\nmove y -= 1");
        let layout = layout(&text, &[900], ALL[0]);
        let has_multiples = layout.scans().iter().any(|it| it.multiples().is_some());
        assert!(has_multiples == are_plain, "{text}");
        for (play, values) in TABLES {
            assert_agrees(&format!("{text}{play}"), &[70, 9], values, plan);
        }
    }
}

#[test]
fn a_guard_that_two_erratic_numbers_differ_is_one_source() {
    for guard in ["gcd(k, y) != gcd(x, y)", "not k xor y == x & 5"] {
        let text = format!("heaps x, y\nmove x -= k for k in 1..x if {guard}\nmove y -= 1");
        assert_eq!(layout(&text, &[90, 80], ALL[0]).across.len(), 1, "{text}");
        assert_agrees(&text, &[30, 20], ALL[0], plan);
    }
}

#[test]
fn lists_are_read_in_loops_and_in_guards() {
    for rule in [
        "n -= d + e for d in [d for d in divisors(n) if d * d <= n], e in 0..1",
        "n -= d + 1 for d in [n // e for e in divisors(n) if e > 2]",
        "n -= d for k in [gcd(n, 12), isqrt(n)], d in 1..k if n % d == 0",
        "n -= k for k in 1..n if all(gcd(k, m) == 1 for m in [n, n + 1])",
        "n = r for r in [n - 3 * q for q in 1..n // 3] if r >= 2/3 * n - 1/2",
        "n = m for m in 0..n - 1 if any(m % p == 0 for p in factors(n + 1))",
        "n = m for m in 0..n - 1 if all((m - 9) % p != 0 for p in factors(n))",
        "n = m for m in 0..n - 1 if any(n - m == q * (m + 1) for q in 2..(n - 9) // (m + 1))",
        "n -= 2 ** valuation(n + 1, 2)",
        "n -= k for k in 1..n if any(m % k == 0 for m in [n - 3, 2 * n])",
    ] {
        for values in [ALL[0], ALL[1]] {
            assert_agrees(&format!("heaps n\nmove {rule}"), &[150], values, plan);
        }
    }
}

#[test]
fn the_larger_and_the_smaller_heap_may_have_names() {
    let text =
        "heaps a, b\nonly a >= 1 and b >= 1\nlet big = max(a, b)\nlet small = a if a < b else b
        move a = small, b = big - q * small for q in 1..(big - 1) // small";
    let layout = layout(text, &[900], ALL[0]);
    assert!((layout.along.iter().chain(&layout.across)).all(|it| it.scan.multiples().is_some()));
    assert_agrees(text, &[60], ALL[0], plan);
}

#[test]
fn no_line_is_kept_for_a_tie_of_unordered_heaps() {
    let text = "heaps a, b\nunordered a, b\nlower 1 of [b] by 1\nmove a = a // d for d in divisors(a) if d > 1";
    assert!(
        layout(text, &[900], ALL[0])
            .along
            .iter()
            .all(|it| it.line.is_none())
    );
    assert_agrees(text, &[60], ALL[0], plan);
}

#[test]
fn a_cofactor_has_no_turn_where_its_range_is_empty() {
    for rule in [
        "x -= 1 for b in 1..y - 3 if b * (y - 3) == x",
        "x -= b for b in 1..y if y * b == x",
        "x -= b for a in 0..x, b in 1..a if a * b == x",
    ] {
        assert_agrees(&format!("heaps x, y\nmove {rule}"), &[19, 7], ALL[0], plan);
    }
}

#[test]
fn a_cone_may_begin_at_the_origin() {
    let text = "heaps p, q\nmove p -= k, q -= l for k in 0..p, l in 0..q if 3 * k >= l - 1 and 3 * l >= 2 * k - 2";
    let across = layout(text, &[80], ALL[0]).across;
    assert!(across.iter().any(|it| it.line.is_some()));
    assert_agrees(text, &[14], ALL[0], plan);
}

#[test]
fn any_spelling_of_a_linear_roof_leaves_no_holes() {
    for (only, is_linear) in [
        ("y <= 1/3 * (x + z)", true),
        ("y / 2 <= x / 6 + 0.25 * z - 1/2", true),
        ("y <= floor(0.3 * x + z / 4)", true),
        ("y < ceil((x - 2 * z) / 3)", true),
        ("y <= (x + z) >> 1", true),
        ("y / (2/3) <= max(x / 2, z) / -1 + x", true),
        ("x > 0 and y / x <= 1/2", true),
        ("y <= (x / 2) // 2", false),
        ("y <= x / phi", false),
    ] {
        let text = format!("heaps x, y, z\nonly {only}\nlower 1 of [x, y, z]");
        let holes = layout(&text, &[30], ALL[0]).holes;
        assert_eq!(holes.is_empty(), is_linear, "{text}");
        assert_agrees(&text, &[13, 7, 9], ALL[0], plan);
    }
}

#[test]
fn a_few_cells_under_a_roof_have_their_quotients_in_progressions() {
    for slope in ["1/2", "2/5", "3/1"] {
        let text = format!(
            "heaps y, x, z\nlet f(v) = floor({slope} * v)\nonly y <= f(x + z)\nmove y -= k for k in 1..5
            move x -= k, y = min(y, f(x - k + z)) for k in 1..9
            move z -= k, y = min(y, f(x + z - k)) for k in 1..7"
        );
        for (play, values) in TABLES {
            assert_agrees(&format!("{text}{play}"), &[9, 10, 17], values, plan);
        }
    }
}

#[test]
fn an_exact_division_cancels() {
    for (rule, is_read) in [
        ("n = n * (d - 1) / d for d in divisors(n)", true),
        ("n = (n * d - n) // d for d in 1..n if n % d == 0", true),
        (
            "n = d * (q - 1) for d in 1..n, q in 1..n if d * q == n",
            true,
        ),
        (
            "n = (n // d - 2) * d + 1 for d in 2..n if not n % d != 0",
            true,
        ),
        (
            "n = (n + d) / 2 for d in 0..n - 1 if (n - d) % 2 == 0",
            true,
        ),
        ("n = (n + 1) // d for d in divisors(n) if d > 1", true),
        ("n = n * (d - 1) // (d + 1) for d in divisors(n)", false),
        (
            "n = (n + d) / 4 for d in 0..n - 1 if (n - d) % 4 == 0",
            false,
        ),
        ("n = n / d for d in 2..n if n % d == 0 or d == 5", false),
    ] {
        let text = format!("heaps n\nmove {rule}");
        assert_read(&text, is_read);
    }
}

#[test]
fn a_count_may_only_ask_whether_heaps_differ() {
    let pairs = "count(x[i] == x[j] for i in 1..4, j in i + 1..4)";
    for (only, is_welter) in [
        (format!("{pairs} == 0"), true),
        (format!("1 > {pairs}"), true),
        ("all(count(g == h for g in x) == 1 for h in x)".into(), true),
        (
            "all(count(g == h for g in x) == 2 for h in x)".into(),
            false,
        ),
        (format!("{pairs} <= 1"), false),
        (format!("{pairs} != 0"), false),
    ] {
        let text = format!("heaps x[4]\nonly {only}\nlower 1 of x");
        if is_welter {
            let layout = layout(&text, &[30], ALL[0]);
            assert_eq!(layout.mirrors, [false, true, true, true], "{text}");
            assert!(layout.holes.len() <= 12, "{text}");
        }
        assert_agrees(&text, &[5], ALL[0], plan);
    }
}

#[test]
fn a_loop_over_the_heaps_that_pass_a_test_is_written_out() {
    let bite = "only x[1] >= x[2] >= x[3]
        move x = [(min(x[j], k) if j >= i else x[j]) for j in 1..3]";
    for rules in [
        "let live = [i for i in 1..3 if x[i] > 1]\nmove x[i] -= 1, x[j] -= 1 for i in live, j in live if i < j",
        "move x[i] -= k for i in [4 - r for r in 1..3 if x[r] > 0], k in 1..6 // x[4 - i]",
        "move x[i] -= k for k in 1..3, i in [r for r in 1..3 if x[r] != k + 1]",
        &format!("{bite} for i in [r for r in 1..3 if x[r] > 0], k in 0..x[i] - 1"),
        &format!("{bite} for i in 1..count(h > 2 for h in x), k in 0..x[i] - 1"),
    ] {
        for (play, values) in [TABLES[0], TABLES[3]] {
            assert_agrees(&format!("heaps x[3]\n{rules}{play}"), &[7], values, plan);
        }
    }
    let four = "heaps x[4]\nmove x[i] -= 1 for i in 1..count(h > 1 for h in x)";
    assert_agrees(four, &[4], ALL[0], plan);
}

#[test]
fn a_product_is_zero_where_a_factor_is() {
    let text = "heaps x[4]\nonly prod(x[i] - x[j] for i in 1..4, j in i + 1..4) != 0\nlower 1 of x";
    assert_eq!(
        layout(text, &[30], ALL[0]).mirrors,
        [false, true, true, true]
    );
    assert_agrees(text, &[7], ALL[0], plan);
}

#[test]
fn a_stop_where_there_is_no_move_is_dropped() {
    for (rules, is_dropped) in [
        ("lower 2 of x by 1\nstop count(v > 0 for v in x) < 2", true),
        ("lower 2 of x by 1\nstop count(v > 0 for v in x) < 3", false),
        (
            "move x1 -= 2, x2 -= 1\nmove x3 -= k for k in 3..\nstop x1 + x3 < 2",
            true,
        ),
        ("move x1 -= 1, x2 -= x2 // x1\nstop x1 == 0", false),
    ] {
        let text = format!("heaps x[4]\n{rules}");
        assert_eq!(
            layout(&text, &[9], ALL[0]).stops.is_empty(),
            is_dropped,
            "{text}"
        );
        for (play, values) in TABLES {
            assert_agrees(&format!("{text}{play}"), &[4], values, plan);
        }
    }
}

#[test]
fn a_remainder_stays_on_a_thin_board() {
    let text = "heaps x, y\nmove x -= 1, y -= 1\nmove x = x % 4";
    assert_eq!(layout(text, &[1, 60000], ALL[0]).sides, [2, 60001]);
    assert_agrees(text, &[1, 70], ALL[0], plan);
}

#[test]
fn searches_side_by_side_share_no_variable() {
    let is_times = |times| format!("any(v == j for j in [{times} * i for i in 0..v])");
    let (even, triple) = (is_times(2), is_times(3));
    for rules in [
        "move n -= k for k in 1..n if even(k) and triple(n)",
        "move n -= k for k in 1..n if all(even(m) for m in [k, n])",
        "move n -= k * k for k in 1..n\nstop not even(n)",
        "move n -= k for k in 1..n if any(k == j for j in 0..sum(i for i in 0..n // 4))",
    ] {
        let text = format!("heaps n\nlet even(v) = {even}\nlet triple(v) = {triple}\n{rules}");
        assert_agrees(&text, &[40], ALL[0], |task, shape| {
            plan(task, shape).or_else(|_| crate::solve::general::plan(task, shape))
        });
    }
}
