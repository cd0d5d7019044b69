//! The ways in which options are listed for a row, on boards that are wide enough for each.

use super::{ALL, is_swept, layout, plan, task};
use crate::formula::Binary;
use crate::shape::Shape;
use crate::shape::patches::{First, Wanted};
use crate::solve::sweep::layout::Layout;
use crate::solve::sweep::scan::{Code, Scan};
use crate::solve::sweep::sources::Source;
use crate::solve::testing::assert_agrees;
use crate::table::Values;

pub(super) const TABLES: [(&str, Values); 5] = [
    ("", Values::Grundy),
    ("", Values::Outcome),
    ("\nmisere", Values::Grundy),
    ("\nmisere", Values::Outcome),
    ("", Values::Remoteness),
];

#[test]
fn progressions_agree_across_rows_along_them_and_on_a_lone_heap() {
    let mut rng = fastrand::Rng::with_seed(5);
    for round in 0..50 {
        let [a, b, c] = [0; 3].map(|_| rng.u8(1..5));
        let rule = match round % 10 {
            0 => format!("n = (n - {a}) // {}", b + 1),
            1 => format!("n = ({a} * n - X - {c}) // {}", a + b),
            2 => format!("n -= n % {} + {a} if n < {}", b + 1, 40 * c),
            3 => format!("n -= d for d in {a}..n if (n + X + {b}) % d == 0"),
            4 => {
                format!("n = m for m in {b}..n - 1 if n <= 90 + X and (90 + X - n) % (n - m) == 0")
            }
            5 => format!("n = d - {a} for d in 1..n // {b} if n % d == 0"),
            6 => format!("n -= bits(n + {a}) * {} + X", 4 * b),
            8 => format!("n = n // {} if (n + X) % {} == 1", 2 + a % 2, b + 1),
            9 => format!("n -= (n + X) % {}", b + 2),
            _ => format!("n -= ({a} * k + 1) * (X + {b}) for k in {c}.."),
        };
        let extra = ["", "only n % 17 != 3", "stop n == 77", "move n -= 70"][rng.usize(..4)];
        let jumps = format!("move n -= {c}\nmove n -= {}\n{extra}", rng.u8(1..64));
        let own = |heap| rule.replace('X', heap);
        let games = [
            (
                format!("heaps n\nmove {}", own("2")),
                vec![rng.u64(500..900)],
            ),
            (
                format!("heaps x, n\nmove {}", own("x")),
                vec![3, rng.u64(130..170)],
            ),
            (
                format!("heaps x, n\nmove x -= 1, {}", own("x")),
                vec![3, rng.u64(130..170)],
            ),
        ];
        for (rules, bounds) in games {
            let (play, values) = TABLES[rng.usize(..TABLES.len())];
            let text = format!("{rules}\n{jumps}{play}");
            let layout = layout(&text, &bounds, values);
            let is_linear = round % 10 == 7 && bounds.len() == 1;
            let has_some = layout.scans().iter().any(|it| it.progressions.is_some());
            assert!(has_some || is_linear, "{text}");
            assert_agrees(&text, &bounds, values, plan);
        }
    }
}

#[test]
fn a_division_by_the_row_has_progressions_whether_they_are_wide_or_narrow() {
    let rules = [
        "y = y % x",
        "y -= (y + 3) % (x + 1) + 1",
        "y = y // (x + 1)",
        "x -= 1, y = (y + x) % (2 * x) + 4",
        "x = y % x, y = x - 1",
        "x -= 1, y -= y // x",
    ];
    for (number, rule) in rules.into_iter().enumerate() {
        let text = format!("heaps x, y\nonly x > 0 and y > 0\nmove {rule}\nmove y -= 2");
        let across = layout(&text, &[17, 110], ALL[0]);
        assert!(
            across.scans().iter().any(|it| it.progressions.is_some()),
            "{text}"
        );
        for (play, values) in [TABLES[number % 5], TABLES[(number + 1) % 5]] {
            assert_agrees(&format!("{text}{play}"), &[17, 110], values, plan);
        }
    }
}

#[test]
fn a_slow_function_of_the_column_may_bound_a_line_a_hole_or_a_stop() {
    let bar = "only y <= bits(z)\nmove y -= 1\nmove z -= k, y = min(y, bits(z - k)) for k in 1..";
    let text = format!("heaps z, y\n{bar}");
    assert_eq!(
        layout(&text, &[1_000_000, 20], ALL[1]).first,
        First::Heap(1)
    );
    let jumps = "move y -= 1\nmove z -= 2\nmove z -= 1 if bits(z) > y + 8";
    for (rules, max) in [
        (bar, 300),
        (&format!("{jumps}\nstop isqrt(z // 300) == y + 1"), 1700),
        (
            &format!("{jumps}\nonly bits(z) != y + 10 and z % 3 != y"),
            1700,
        ),
    ] {
        for (play, values) in &TABLES[..3] {
            assert_agrees(
                &format!("heaps y, z\n{rules}{play}"),
                &[2, max],
                *values,
                plan,
            );
        }
    }
}

#[test]
fn several_tests_of_factors_share_one_sieve() {
    for guard in [
        "gcd(k, n) == 1 and gcd(k + 2, n) == 1",
        "n % k != 0 and gcd(n - k, n + 1) == 1 and k % (1 + n // 9) != 0",
        "gcd(k, n) > 1 and gcd(k + 1, n + 3) == 1",
        "gcd(k, n) == 1 and gcd(k + 1, n + 3) > 1 and (n + 2) % k != 0",
    ] {
        let text = format!("heaps n\nmove n -= k for k in 1..n if {guard}");
        assert_agrees(&text, &[260], ALL[0], plan);
    }
}

#[test]
fn a_gap_as_divisor_and_a_gcd_as_multiple_take_no_call_of_their_own() {
    for rule in [
        "x = t for t in 0..x - 1 if x != y and (x - t) % abs(x - y) == 0",
        "x -= k * abs(y - x + 3) for k in 1..x",
        "x -= d, y -= d for d in divisors(gcd(x, y))",
        "x -= d for d in 1..x if not gcd(x + 2, y) % d > 0",
    ] {
        let text = format!("heaps x, y\nmove {rule}\nmove y -= 1");
        let layout = layout(&text, &[300], ALL[0]);
        let mut calls = layout.scans().into_iter().flat_map(Scan::calls);
        assert!(
            !calls.any(|it| matches!(it.code, Code::Value(..) | Code::Operator(Binary::Gcd))),
            "{text}"
        );
        for (play, values) in &TABLES[..3] {
            assert_agrees(&format!("{text}{play}"), &[30], *values, plan);
        }
    }
}

#[test]
fn a_quotient_may_lie_in_its_own_row_for_only_some_cells() {
    for (number, rule) in [
        "y // (x + 1) if y // (x + 1) > 90",
        "y // 3 if y // 3 < 9 * x",
        "isqrt(y) if isqrt(y) > 12 + x",
    ]
    .into_iter()
    .enumerate()
    {
        let (play, values) = TABLES[number];
        let text =
            format!("heaps x, y\nmove y -= k * (x + 40) for k in 1..\nmove y = {rule}{play}");
        assert_agrees(&text, &[4, 400], values, plan);
    }
}

#[test]
fn a_lone_heap_that_picks_by_factors_ends_its_loop_at_a_root() {
    for turns in [
        "k in 2..n if k * k <= n and gcd(k, n) == 1",
        "k in 1..isqrt(n) if n % k != 0",
        "k in divisors(n) if k * k < 2 * n - 30",
    ] {
        let text = format!("heaps n\nmove n -= k for {turns}");
        let across = layout(&text, &[9000], ALL[0]).across;
        let is_last = |it: &Source| it.scan.scopes.last().unwrap().value.is_none();
        assert!(across.iter().all(is_last), "{text}");
        assert_agrees(&text, &[300], ALL[0], plan);
    }
}

#[test]
fn a_remainder_of_the_smaller_heap_leaves_a_constant_set_its_lines() {
    let rest = "max(x, y) - 1 - min(x, y) % 3";
    let text = format!("heaps x, y\nmove x = k, y = {rest} - k for k in 0..{rest}");
    assert!(
        layout(&text, &[300], ALL[0])
            .across
            .iter()
            .any(|it| it.line.is_some())
    );
    for (play, values) in TABLES {
        assert_agrees(&format!("{text}{play}"), &[24], values, plan);
    }
}

#[test]
fn one_multiplier_within_another_has_progressions() {
    let mut rng = fastrand::Rng::with_seed(6);
    let (boards, mut found) = (["", "unordered x, y, z", "only x <= y <= z"], 0);
    for round in 0..24 {
        let [a, b, c] = [0; 3].map(|_| rng.u8(0..3));
        let (heap, [u, v]) = [("x", ["y", "z"]), ("z", ["x", "y"]), ("y", ["z", "x"])][round % 3];
        let (take, loops) = (
            format!("i * ({u} + {a}) + j * {v}"),
            format!("i in {}..{heap}, j in 0..{heap} // {v}", b % 2),
        );
        let guard = ["i + j > 0", "j > i", "i + j > 0 and i < 4", "2 * i + j > 2"][rng.usize(..4)];
        let text = format!(
            "heaps x, y, z\nonly min(x, y, z) > 0\n{}\nmove {heap} -= {take} + {c} for {loops} if {guard}\n{}",
            boards[round / 3 % 3],
            ["", "move z -= 1", "move y -= 2"][rng.usize(..3)]
        );
        let (play, values) = TABLES[rng.usize(..TABLES.len())];
        let layout = layout(&text, &[200], ALL[0]);
        // With sorted heaps a rule may have no move, or only the first turn of one loop.
        let mut scans = layout.scans().into_iter();
        found += usize::from(scans.any(|it| it.scopes.len() == 5 && it.multiples().is_some()));
        assert_agrees(&format!("{text}{play}"), &[rng.u64(13..20)], values, plan);
    }
    assert!(found >= 12, "{found}");
    // Many turns come to the same jump, and a row has more multipliers than it takes one cell at a time.
    let text = "heaps x, y\nonly x > 0\nmove y -= i * x + j * (x + 2) for i in 0..y, j in 0..y if i + j > 0";
    for text in [
        text,
        &text.replace("move y", "move x -= 1, y"),
        &text.replace("heaps x, y", "heaps y, x"),
    ] {
        let bounds = if text.starts_with("heaps x") {
            [4, 70]
        } else {
            [45, 25]
        };
        for (play, values) in &TABLES[..2] {
            assert_agrees(&format!("{text}{play}"), &bounds, *values, plan);
        }
    }
}

#[test]
fn an_operator_of_the_turns_may_come_before_the_run() {
    for (round, (rule, is_computed)) in [
        (
            "x -= i, y -= j, z -= i xor j for i in 0..x, j in 0..y",
            true,
        ),
        (
            "x -= i, y -= j, z -= gcd(i, j) for i in 1..x, j in 1..y if gcd(i, j) < 4",
            true,
        ),
        ("x -= i, y = i & y, z -= j for i in 1..x, j in 0..2", true),
        ("x -= i, y -= j, z -= i % j for i in 1..x, j in 1..y", true),
        (
            "x -= i, y -= j, z -= i xor j for i in 0..x, j in 0..y if is_prime((i xor j) + z)",
            false,
        ),
        ("x -= i, z -= i xor z for i in 1..x", false),
    ]
    .into_iter()
    .enumerate()
    {
        let text = format!("heaps x, y, z\nlower 1 of [y, z]\nmove {rule}");
        let layout = layout(&text, &[9, 8, 40], ALL[0]);
        let has_operator = |it: &&Scan| {
            it.loop_over_runs
                .is_some_and(|place| place + 3 == it.scopes.len())
        };
        assert_eq!(
            layout.scans().iter().any(has_operator),
            is_computed,
            "{text}"
        );
        for (play, values) in [TABLES[round % 5], TABLES[(round + 1) % 5]] {
            assert_agrees(&format!("{text}{play}"), &[9, 8, 40], values, plan);
        }
    }
}

#[test]
fn a_guard_on_two_loops_does_not_keep_a_value_from_ending_the_first() {
    let text = "heaps x, y\nmove x -= 1, y -= i * i + j * j for i in 0..y, j in 0..y if i + j > 0";
    let layout = layout(text, &[3, 900], ALL[0]);
    let values = layout.scans().into_iter().flat_map(|it| &it.scopes);
    assert!(
        values
            .filter(|it| it.value.is_some())
            .all(|it| it.ends_loop)
    );
    assert_agrees(text, &[3, 60], ALL[0], plan);
}

#[test]
fn jumps_with_a_test_agree_whether_it_picks_runs_or_stray_cells() {
    for guard in [
        "gcd(y - k, x + 1) == 1",
        "not is_square(y + k + x)",
        "y & 96 != k * 32",
    ] {
        let text = format!(
            "heaps x, y\nmove y -= k for k in 1..3 if {guard}\nmove y = 0 if is_prime(y + x)\nmove x -= 1"
        );
        for (play, values) in TABLES {
            assert_agrees(&format!("{text}{play}"), &[6, 200], values, plan);
        }
    }
}

#[test]
fn remainders_of_the_column_agree_as_limits_within_the_row() {
    for rule in [
        "y -= k * (x + 2) for k in 1..4 if k <= y % 5",
        "y -= k + l for k in 1..y % 9, l in 0..2 if l & k == 0",
        "y -= k + l for k in 1..isqrt(y), l in k..isqrt(y)",
    ] {
        for (play, values) in &TABLES[..3] {
            let text = format!("heaps x, y\nmove x -= 1\nmove {rule}{play}");
            assert_agrees(&text, &[2, 400], *values, plan);
        }
    }
}

#[test]
fn a_long_tested_loop_is_taken_from_both_ends() {
    let text = "heaps n\nmove n = k for k in 0..n - 1 if k & n == 0\nonly n < 40 or n % 97 == 0";
    for (play, values) in &TABLES[..2] {
        assert_agrees(&format!("{text}{play}"), &[3500], *values, plan);
    }
}

#[test]
fn a_further_test_or_loop_leaves_no_progressions() {
    for rule in [
        "n -= d for d in 1..n if n % d == 0 and is_prime(d)",
        "n -= d for d in 1..n if (2 * n) % d == 0",
        "n = n // 2 - n // 5 + n // 7",
        "n -= k * k for k in 1..",
    ] {
        let layout = layout(&format!("heaps n\nmove {rule}"), &[900], ALL[0]);
        assert!(
            layout.scans().iter().all(|it| it.progressions.is_none()),
            "{rule}"
        );
    }
}

#[test]
fn signs_and_multiplying_out_do_not_hide_progressions() {
    for rule in [
        "x -= d for d in divisors(x - y)",
        "y -= d for d in 1..y if x != y and abs(x - y) % d == 0",
        "y -= d for d in 1..y if x != y and (min(x, y) - max(x, y)) % d < 1",
        "x -= k * y + k * z for k in 1..x if y > 0",
        "y -= k * (2 * x + z) for k in 1..y if x > 0",
    ] {
        let text = format!("heaps z, x, y\nmove {rule}");
        let layout = layout(&text, &[90], ALL[0]);
        assert!(
            layout.scans().iter().all(|it| it.progressions.is_some()),
            "{rule}"
        );
        for (play, values) in &TABLES[..3] {
            assert_agrees(&format!("{text}{play}"), &[1, 31, 45], *values, plan);
        }
    }
    // The sign does matter to other remainders, and these products do not only come together.
    for rule in [
        "x -= d for d in 1..x if (x - y) % d == 1",
        "x -= d for d in 1..x if (y - x) % d < 2 and gcd(x - y, d - 9) != 2",
        "x -= k * y + k * z + 1 for k in 1..x if k * y > 9",
        "x -= k * y - k * z for k in 1..x if y > z",
    ] {
        assert_agrees(
            &format!("heaps z, x, y\nmove {rule}"),
            &[3, 25, 30],
            ALL[0],
            plan,
        );
    }
}

#[test]
fn multiples_of_a_formula_of_the_position_are_not_searched_for() {
    for unit in ["(y + 1) // 2", "isqrt(y)", "gcd(x, y)", "min(y, 7)"] {
        let text = format!(
            "heaps x, y\nonly y > 0\nmove x = r for r in 1..x - 1 if (x - r) % ({unit}) == 0\nmove y -= 1"
        );
        let layout = layout(&text, &[900], ALL[0]);
        assert!(
            layout
                .scans()
                .iter()
                .all(|it| it.scopes.iter().all(|it| it.tests.is_empty())),
            "{unit}"
        );
        for (play, values) in &TABLES[..2] {
            assert_agrees(&format!("{text}{play}"), &[60, 40], *values, plan);
        }
    }
}

#[test]
fn a_root_or_a_logarithm_that_only_ends_a_loop_leaves_it_a_whole_row_for_each_turn() {
    for (rule, is_wide) in [
        ("y -= 2 ** j * (x + 1) for j in 0..bits(y)", true),
        ("y -= 3 ** j + x for j in 1..bits(y) - 2", true),
        (
            "x -= 1, y -= j * (j + 1) // 2 for j in 0..isqrt(y + 3) + 1",
            true,
        ),
        ("y -= j * j for j in 1..isqrt(y)", true),
        ("y -= j for j in 1..isqrt(y)", false),
        ("y -= j * j + bits(y) for j in 1..bits(y)", false),
    ] {
        let text = format!("heaps x, y\nmove {rule}");
        let layout = layout(&text, &[4, 140], ALL[0]);
        assert_eq!(
            layout.scans().iter().all(|it| it.is_wide),
            is_wide,
            "{rule}"
        );
        for (play, values) in &TABLES[..3] {
            assert_agrees(
                &format!("{text}\nmove x -= 1{play}"),
                &[4, 140],
                *values,
                plan,
            );
        }
    }
}

#[test]
fn a_remainder_is_not_tested_for_being_negative() {
    let text = "heaps n\nmove n = m for m in 1..n - 1 if n % m != 0";
    let across = task(text, &[900], ALL[0], |task, _| {
        let patches = Shape::of(task.rules).patches(task.board).unwrap();
        patches
            .recipe(&[], Wanted::Values, None)
            .unwrap()
            .across
            .len()
    });
    assert_eq!(across, 1);
}

#[test]
fn rows_that_recur_agree_with_any_moves_within_them() {
    let along = [
        "z -= k for k in 1..12",
        "z -= k for k in 1..(z + 1) // 2",
        "z -= 2 * k + 1 for k in 0..",
        "z -= 3 * k for k in 1..\nmove z -= 1 if y > 2",
        "z = y if y < z\nmove z -= k for k in 1..3",
        "z = z // 2\nmove z -= y + 1",
        "z -= k for k in 1..z if gcd(k, y) == 1",
        "z -= 2\nmove z -= 65 if x > 3",
    ];
    let others = [
        "only y <= z",
        "only (x + y + z) % 7 != 0",
        "stop z == 2 * x + y",
        "move y -= 1, z -= 1",
    ];
    for (number, (along, others)) in
        (0..).zip(along.iter().flat_map(|it| others.map(|other| (it, other))))
    {
        let (play, values) = TABLES[number % TABLES.len()];
        let text =
            format!("heaps x, y, z\nlower 1 of [x]\nmove y -= 2\nmove {along}\n{others}{play}");
        assert_agrees(&text, &[5, 4, 70], values, plan);
    }
    let symmetric = "heaps x[3]\nlower 1 of x by k for k in 1..11\nstop sum(x) == 9";
    for (play, values) in TABLES {
        assert_agrees(&format!("{symmetric}{play}"), &[3, 19, 19], values, plan);
    }
}

#[test]
fn the_total_goes_first_if_moves_ask_for_its_divisors() {
    let rules = |number| {
        format!("heaps x, y\nlower 1 of [x, y] by d for d in 1..x + y if ({number}) % d == 0")
    };
    assert_eq!(layout(&rules("x + y"), &[900], ALL[0]).first, First::Total);
    assert_eq!(
        layout(&rules("x + 2 * y"), &[900], ALL[0]).first,
        First::Heap(0)
    );
    for (play, values) in TABLES {
        assert_agrees(
            &format!("{}{play}", rules("x + y")),
            &[45, 70],
            values,
            plan,
        );
        let text = format!(
            "{}\nonly y <= 2 * x and x <= y + 9{play}",
            rules("x + y + 1")
        );
        assert_agrees(&text, &[50, 70], values, plan);
    }
}

#[test]
fn a_layer_is_solved_twice_if_no_two_moves_in_a_row_stay_in_it() {
    let splits = "move x = a, y = h - a for h in [x, y], a in 1..";
    for (rules, bound) in [
        (format!("x, y\n{splits}h - 1"), 40),
        (format!("x, y\n{splits}h // 2 if a % 3 != 0"), 40),
        (
            format!("x, y\n{splits}h - 1 if gcd(a, h) == 1\nonly x != 7"),
            30,
        ),
        (format!("x, y, z\n{splits}h - 1\nmove z -= 1"), 9),
        (format!("z, x, y\n{splits}h - 1\nlower 1 of [z]"), 9),
    ] {
        let text = format!("heaps {rules}");
        let Layout { twice, threads, .. } = layout(&text, &[bound], ALL[0]);
        assert!(twice && threads == 1, "{text}");
        for (play, values) in TABLES {
            assert_agrees(&format!("{text}{play}"), &[bound], values, plan);
        }
    }
    // Here a part may be empty, or tokens move on.
    for more in ["h", "h - 1\nmove x -= 1, y += 1"] {
        let text = format!("heaps x, y\n{splits}{more}");
        assert!(!is_swept(&text, &[9], ALL[0]), "{more}");
    }
}

#[test]
fn many_jumps_agree_in_sets_of_any_size() {
    let cone = |most: u64| format!("move x -= k, y -= l for k in 1..{most}, l in k..3 * k");
    for (rules, bounds) in [
        // Sets of 32 bits, with values past a byte of them.
        (format!("{}\nmove y -= s for s in [1, 2, 3, 5, 6, 8]", cone(3)), [14, 150]),
        (format!("{}\nmove y -= 1\nonly y % 13 != x\nstop y == 70", cone(2)), [14, 150]),
        // Deep sets, whose runs begin and end at different columns.
        (format!("{}\nlower 1 of [x, y]", cone(4)), [5, 480]),
        (
            "move x -= 1, y += l for l in 0..11 if y + l <= 450\nmove x -= 1, y = y // 2\nlower 1 of [y]".into(),
            [3, 450],
        ),
    ] {
        for play in ["", "\nmisere"] {
            assert_agrees(&format!("heaps x, y\n{rules}{play}"), &bounds, ALL[0], plan);
        }
    }
}

#[test]
fn a_margin_that_settles_a_quotient_is_written_out() {
    let text = "heaps x, z, y\nonly 3 * y <= x + z\nlower 1 of [y]
        move x = k, y = min(y, (k + z) // 3) for k in x // 2..x - 1";
    let across = layout(text, &[40], ALL[0]).across;
    let margins = Vec::from_iter(
        across
            .iter()
            .flat_map(|it| &it.line)
            .flat_map(|it| &it.sources),
    );
    assert!(!margins.is_empty() && margins.iter().all(|it| it.scan.is_plain));
    assert_agrees(text, &[17], ALL[0], plan);
    assert_agrees(
        &text.replace("(k + z) // 3", "(2 * k + z) // 5"),
        &[17],
        ALL[0],
        plan,
    );
}
