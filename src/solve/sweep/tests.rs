use std::cell::Cell;

use proptest::test_runner::TestCaseError;

use super::Sweep;
use super::layout::Layout;
use super::sources::Source;
use crate::context::Context;
use crate::game::{Board, Game};
use crate::lang::random::{Author, Grammar, for_all};
use crate::shape::Shape;
use crate::shape::patches::First;
use crate::solve::testing::{
    Collector, assert_agrees, assert_gives, reference_table, reference_values,
};
use crate::solve::{Candidate, Task, drive, general};
use crate::table::Values;

const ALL: [Values; 3] = [Values::Grundy, Values::Outcome, Values::PList];

const CHOMP: &str = "heaps a, b, c\nonly a >= b and b >= c and a >= 1
move a = k, b = min(b, k), c = min(c, k) for k in 1..a - 1
move b = k, c = min(c, k) for k in 0..b - 1\nmove c = k for k in 0..c - 1";
const CHOCOLATE: &str = "heaps x, z, y\nonly y <= (x + z) // 4
move x -= k, y = min(y, (x - k + z) // 4) for k in 1..
move z = k, y = min((x + k) // 4, y) for k in 0..z - 1\nlower 1 of [y]";
const CURVED: &str = "heaps x, y\nonly y <= isqrt(x)
move x -= k, y = min(y, isqrt(x - k)) for k in 1..x\nlower 1 of [y]";
const CONES: &str = "heaps x, y\nlower 1 of [x, y]
move x -= k, y -= l for k in 1..x, l in 1..y if l < 2 * k + 2 and k < 2 * l + 2";
const DELETE: &str = "heaps x, y
move x = k, y = x - 1 - k for k in 0..x - 1\nmove x = k, y = y - 1 - k for k in 0..y - 1";
const LARGER: &str = "heaps m, n\nonly m >= 1 and n >= 1
move m = k, n = max(m, n) - k for k in 1..max(m, n) - 1";
const WELTER: &str =
    "heaps x[4]\nonly all(x[i] != x[j] for i in 1..4, j in i + 1..4)\nlower 1 of x";
const EUCLID: &str = "heaps x, y\nonly x >= 1 and y >= 1
move x -= k * y for k in 1..\nmove y -= k * x for k in 1..";

/// Cuts a small board into bands and strips, and mostly lists it in lockstep, as the planner does a large one.
fn plan<'a>(task: Task<'a>, shape: &Shape<'_>) -> Candidate<'a> {
    let band = 1 + task.board.max()[0] as i64 % 3;
    let mut sweep = Sweep::best(task, shape, band)?;
    if task.board.cells() % 5 > 1 {
        sweep.layout.fewest_in_lockstep = 1;
    }
    Ok(Box::new(sweep))
}

fn task<T>(
    text: &str,
    bounds: &[u64],
    values: Values,
    work: impl FnOnce(Task<'_>, &Game) -> T,
) -> T {
    let game = Game::parse(text).unwrap_or_else(|error| panic!("{error}"));
    let board = &Board::new(bounds, game.rules().heaps).unwrap();
    let context = &Context::default().with_threads(1 + board.cells() as usize % 3);
    work(Task::new(game.rules(), board, values, context), &game)
}

#[test]
fn agrees_on_each_kind_of_rule() {
    let games: [(&str, &[u64]); _] = [
        (CHOMP, &[14, 33, 33]),
        (CHOCOLATE, &[7, 60, 17]),
        (CURVED, &[90, 12]),
        (CONES, &[5, 70]),
        (DELETE, &[30]),
        (DELETE, &[5, 40]),
        (LARGER, &[30, 21]),
        (WELTER, &[7]),
        (EUCLID, &[70]),
        (EUCLID, &[20, 150]),
        (EUCLID, &[150, 20]),
        (EUCLID, &[60, 50]),
        (
            "heaps x, y\nmove x -= (k - 10) * (k - 10) for k in 11..\nmove y -= 1",
            &[50, 3],
        ),
        (
            "heaps x, y\nmove y -= a * b for a in 1..20, b in 1..20\nmove y -= 1 + a * b % 7 for a in 1..20, b in 1..20",
            &[1, 12],
        ),
        (
            "heaps x, y\nmove y -= k for k in 1..min(y, 200 * 60 ** x)\nmove x -= 1",
            &[35, 300],
        ),
        ("heaps n\nmove n -= k for k in 1..(n - 1) // 2", &[330]),
        (
            "heaps x, y\nmove y -= k for k in 3..y // 2\nmove x -= 1, y -= k for k in y // 4..y // 2\nonly y % 7 != 3",
            &[2, 330],
        ),
        (
            "heaps x, y\nmove y = m for m in 0..y - 1 if y % (y - m) != 0\nmove x -= 1",
            &[1, 200],
        ),
        (EUCLID, &[900, 3]),
        (
            "heaps x, y\nmove x -= (2 * k - 5) * (y + 2), y -= k for k in 3..y\nmove y -= 2 * k * x for k in 1.. if x > 0",
            &[150, 70],
        ),
        (
            "heaps x, y\nonly y <= 60\nmove x -= k * (61 - y) + 1 for k in y // 9..x if is_prime(x) or x > y\nmove y -= 1",
            &[150, 60],
        ),
        (
            "heaps x, y\nmove x -= k * y for k in 1..x\nmove y -= k * (x + 1) for k in 1..y",
            &[2, 900],
        ),
        (
            "heaps x, y\nmove x = m for m in 0..x - 1 if (x - m) % (y + 1) == 0\nmove y -= d for d in 1..y if gcd(x, y) % d == 0",
            &[30],
        ),
        (
            "heaps x, y\nmove x -= k, y -= k for k in 1..min(x, y) - 1 if max(x, y) // min(x, y) == (max(x, y) - k) // (min(x, y) - k)\nlower 1 of [x, y]",
            &[45],
        ),
        ("heaps n\nmove n -= k for k in 1..n if k & n == k", &[300]),
        (
            "heaps n\nmove n = m for m in 0..n - 1 if (n - m) xor n < n or popcount(m) == 2",
            &[300],
        ),
        (
            "heaps x, y\nmove y -= k * (x + 1) for k in 1..\nlower 1 of [x]",
            &[3, 280],
        ),
        ("heaps x[5]\nlower 3 of x by 1", &[5]),
        (
            "heaps x, y\nmove y = m for m in max(0, y - 12)..y - 1\nmove x -= d for d in 1..x if (y + 2) % d == 0\nonly y % 9 != x",
            &[8, 90],
        ),
        (
            "heaps n\nmove n -= d * d for d in 1..isqrt(n) if n % (d * d) == 0",
            &[1200],
        ),
        (
            "heaps x, y\nmove y -= 1\nmove y -= 3 if x > 2 and y < 90\nmove y -= 70\nmove x -= 1, y -= 2\nonly y % 11 != x\nstop y == 50 + x",
            &[6, 220],
        ),
        (
            "heaps x, y\nonly x > 0\nmove y -= (2 * k + 3) * x for k in 1..\nmove y -= 1\nmove x -= k * y for k in 1..3",
            &[45, 260],
        ),
        (
            "heaps x, y\nmove x -= d for d in 1..x if x % d == 0 and y % d == 0\nmove y -= d for d in 1..y if x % d == 0 and y % d == 0",
            &[36],
        ),
        (
            "heaps x, y, z\nlower 1 of [x, y, z]\nstop x + y + z <= 2",
            &[3, 32, 32],
        ),
        (
            "heaps x, y\nmove x -= k, y += k for k in 1..\nmove y -= k * k for k in 1..",
            &[14],
        ),
        (
            "heaps x, y\nmove x -= 1, y -= k for k in 0..\nmove y -= 3 * k for k in 1..",
            &[3, 200],
        ),
        ("heaps n\nmove n -= d for d in 1..n if n % d == 0", &[300]),
        ("heaps n\nmove n -= d for d in 1..n if n % d != 0", &[300]),
        (
            "heaps n\nmove n = m for m in 0..n - 1 if gcd(n - m, n) == 1",
            &[300],
        ),
        (
            "heaps n\nmove n -= k for k in 1..n if gcd(n, k) > 1",
            &[300],
        ),
    ];
    let lengths = [("", Values::Remoteness), ("\nmisere", Values::Suspense)];
    for ((text, bounds), length) in games.into_iter().zip(lengths.into_iter().cycle()) {
        for (play, values) in [
            ("", ALL[0]),
            ("", ALL[2]),
            ("\nmisere", ALL[0]),
            ("\nmisere", ALL[1]),
            length,
        ] {
            assert_agrees(&format!("{text}{play}"), bounds, values, plan);
        }
    }
    for splits in [
        "split a, b, n - a - b - 1 for a in 0..n, b in a..n",
        "split a, b, n - a - b for a in 1..n, b in a + 1..n if b < n - a - b",
        "split a, b, n - a - b for a in 1..3, b in a..n - a - 1\nsplit k, n - 2 * k for k in 1..n\nmove n -= 2",
        "split a, b for a in 1..n, b in 1..n - 1 - a",
        "split d, n / d for d in 2..n - 1 if n % d == 0\nmove n -= 1",
    ] {
        ALL.into_iter()
            .for_each(|values| assert_agrees(&format!("heaps n\n{splits}"), &[140], values, plan));
    }
}

/// The layout of a game on two threads, in bands of one row.
fn layout(text: &str, bounds: &[u64], values: Values) -> Layout {
    task(text, bounds, values, |task, _| {
        let context = &task.context.clone().with_threads(2);
        let shape = Shape::of(task.rules);
        Sweep::best(Task { context, ..task }, &shape, 1)
            .unwrap()
            .layout
    })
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
    for text in [
        sorted, unordered, quotients, &stopping, remainders, cases, ratios, ceilings,
    ] {
        let Layout {
            first,
            mirrors,
            along,
            ..
        } = layout(text, &[2000], ALL[0]);
        assert!(
            first == First::OtherHeap || mirrors == [false, true],
            "{text}"
        );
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
    ] {
        let text = EUCLID.replacen("k in 1..", near_miss, 1);
        assert_agrees(&text, &[40], ALL[0], plan);
    }
}

#[test]
fn threads_share_two_heaps_unless_an_option_may_lie_in_a_later_strip() {
    let along = "heaps x, y\nmove x -= 1\nmove y -= 3 * k for k in 1..";
    for (text, threads) in [
        (CONES, 2),
        (EUCLID, 2),
        (CURVED, 2),
        (DELETE, 1),
        (along, 1),
    ] {
        assert_eq!(layout(text, &[900], ALL[0]).threads, threads, "{text}");
    }
}

#[test]
fn threads_share_a_lone_heap_if_its_turns_are_costly() {
    for (rule, threads) in [
        ("n -= k for k in 1..n if gcd(k, n) == 1", 2),
        (
            "n -= k * k for k in 1.. if k & n != 2\nmove n -= k for k in 9..\nonly n > 6",
            2,
        ),
        (
            "n = m for m in 0..n - 1 if is_prime(m + n)\nstop n % 50 == 3\nmisere",
            2,
        ),
        ("n -= d for d in 1..n if n % d == 0", 2),
        ("n -= k for k in 1..isqrt(n)", 1),
        ("n -= k for k in 1..n // 2", 1),
    ] {
        let text = format!("heaps n\nmove {rule}");
        assert_eq!(layout(&text, &[900], ALL[0]).threads, threads, "{text}");
        assert_agrees(&text, &[400], ALL[0], plan);
        assert_agrees(&text, &[400], ALL[1], plan);
    }
    let splits = "heaps n\nsplit a, b, n - a - b for a in 1..n, b in a..n - a - 1";
    assert_eq!(layout(splits, &[900], ALL[1]).threads, 2);
}

#[test]
fn few_options_are_listed_in_lockstep() {
    fn in_lockstep<'a>(task: Task<'a>, shape: &Shape<'_>) -> Candidate<'a> {
        let mut sweep = Sweep::best(task, shape, 1 + task.board.cells() as i64 % 4)?;
        let is_row = task.board.heaps() > 1;
        assert!(is_row || sweep.layout.in_lockstep, "{:?}", task.board.max());
        sweep.layout.fewest_in_lockstep = 1;
        Ok(Box::new(sweep))
    }
    let rules = [
        "move n -= 1\nmove n = n // 2",
        "move n -= n % 10\nmove n -= n // 10 % 10\nmove n = (2 * n - 70) // 3\nonly n % 13 != 5",
        "move n -= d for d in 1..n if n % d == 0\nstop is_prime(n) and n > 200",
        "move n = m for m in 0..n - 1 if (n + 7) % (n - m + 1) == 0 and popcount(m) != 2",
        "move n = n / d for d in 2..n if n % d == 0 and is_prime(d)\nonly n > 0",
        "move n -= d for d in 1..n if (n & 90) % d == 0 and (d < 4 or n % d == 0)",
        "move n -= d for d in 1..n if (n * n + 1) % d == 0",
        "move n -= 2 ** j + i for j in 0..bits(n), i in 0..popcount(n) % 3",
        "move n -= k * k for k in 1.. if gcd(k + 1, n) < 3 or k & n == 1",
        "move n -= gcd(n, 360)\nmove n -= 65\nmove n -= 64 if is_prime(n)",
        "move n -= k * k + j for k in 1..(n if n % 50 == 7 else 2), j in 0..k % 2 if gcd(k, n) != 3",
        "move n -= d for d in 1..n if n % d == 0 and d % 3 != 1\nmove n -= d for d in 1..n // 5 if (n + 4) % (n + 1 - 5 * d) == 0",
        // In machine integers this would wrap round to taking 1.
        "move n -= 1 + 256 * ((n & 1) << 56)\nmove n -= 3",
        // Values pass a word, and then too many options wait for each cell.
        "move n -= k xor (n & 1) for k in 2..70",
        "move n -= 65 + (k * k & 15) for k in 1..135",
    ];
    let tables = [
        ("", ALL[0]),
        ("", ALL[1]),
        ("\nmisere", ALL[0]),
        ("", Values::Remoteness),
    ];
    for (number, rules) in (0..).zip(rules) {
        for (play, values) in [tables[0], tables[1 + number as usize % 3]] {
            let text = format!("heaps n\n{rules}{play}");
            assert_agrees(&text, &[203 + number], values, in_lockstep);
        }
        let (play, values) = tables[(number as usize + 2) % 4];
        let text = format!("heaps x, n\nmove x -= 1, n = n * x % 7 if n > 6\n{rules}{play}");
        assert_agrees(&text, &[2, 150 + number], values, in_lockstep);
    }
}

#[test]
fn a_lone_heap_in_lockstep_needs_little_more_memory_than_its_cells() {
    for rule in ["n -= d for d in 1..n if n % d == 0", "n = n // 2"] {
        let text = format!("heaps n\nmove {rule}");
        let memory = task(&text, &[100_000_000], ALL[0], |task, _| {
            super::plan(task, &Shape::of(task.rules)).unwrap().memory()
        });
        assert!(memory < 600_000_000, "{rule}: {memory}");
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
        (take("gcd(n + 1, d) == d"), true),
        (take("d in divisors(n)"), true),
        (take("n % d == 0 and d % 2 == 1"), true),
        (take("n % d == 0 and d % 30 != 0"), true),
        (take("n % d == 2"), true),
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
        ("k / (l - 90) < 2 - k", false),
    ] {
        let text = format!("heaps x, y\nmove x -= k, y -= l for k in 1..x, l in 1..y if {guard}");
        let across = layout(&text, &[80], ALL[0]).across;
        assert_eq!(across.iter().all(|it| it.line.is_some()), is_cone, "{text}");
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
fn two_heaps_change_axes_if_only_that_order_leads_back() {
    let text = "heaps x, y\nonly x > 0 and y > 0
        move x = max(x, y) - k * min(x, y), y = min(x, y) for k in 1..max(x, y) // min(x, y)";
    let Layout { first, along, .. } = layout(text, &[900], ALL[0]);
    assert!(first == First::OtherHeap && along.iter().all(|it| it.scan.is_wide));
    ALL.into_iter()
        .for_each(|values| assert_agrees(text, &[30, 45], values, plan));
}

#[test]
fn rows_end_where_no_case_of_only_holds() {
    let text = "heaps x, y\nonly x > y or y == 0\nmove x = k, y = min(y, max(k - 1, 0)) for k in 0..x - 1\nlower 1 of [y]";
    assert_eq!(layout(text, &[90], ALL[0]).span(1, &[7; _]).last, 7);
    assert_agrees(text, &[30], ALL[0], plan);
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
fn the_work_does_not_depend_on_the_threads() {
    for text in [
        CONES,
        EUCLID,
        "heaps n\nmove n -= k for k in 1..n if gcd(k, n) == 1",
    ] {
        let work = [1, 64].map(|threads| {
            task(text, &[2000], ALL[0], |task, _| {
                let context = &task.context.clone().with_threads(threads);
                let sweep = super::plan(Task { context, ..task }, &Shape::of(task.rules));
                sweep.unwrap().work()
            })
        });
        assert_eq!(work[0], work[1], "{text}");
    }
}

/// The reference solver would take too long here, and the general one shares no method with a sweep.
#[test]
fn agrees_with_the_general_solver_on_wide_rows_and_large_values() {
    let uneven = "heaps x, y\nmove x -= k * y for k in 1.. if y > 0\nmove y -= 2 * k * x for k in 1.. if x > 0";
    let games: [(&str, &[u64]); _] = [
        (
            &format!("{uneven}\nmove x -= 1, y -= 2\nmove y -= 1"),
            &[150, 2100],
        ),
        (&format!("{uneven}\nmisere\nonly y % 97 != 5"), &[900, 200]),
        (&format!("{EUCLID}\nmove x -= 1, y -= 1"), &[1030]),
        (
            "heaps x, y\nmove x -= k, y -= l for k in 1..x, l in k..2 * k\nmove y -= 5",
            &[70, 1100],
        ),
    ];
    for (text, bounds) in games {
        task(text, bounds, ALL[0], |task, _| {
            let (shape, mut expected) = (
                Shape::of(task.rules),
                Collector::new(task.board, ALL[0], &[]),
            );
            drive(&*general::plan(task, &shape).unwrap(), task, &mut expected).unwrap();
            let context = &task.context.clone().with_threads(2);
            assert_gives(
                Task { context, ..task },
                &super::plan,
                &expected.cells,
                0,
                text,
            );
        });
    }
}

#[test]
fn chains_cones_and_constant_sets_read_only_the_last_layers() {
    for text in [CHOMP, CONES] {
        task(text, &[200], Values::Grundy, |task, _| {
            let patches = Shape::of(task.rules).patches(task.board).unwrap();
            let context = &task.context.clone().with_threads(2);
            let layout = Layout::new(Task { context, ..task }, &patches, &[], 1).unwrap();
            assert!(layout.held - layout.batch < 8 && layout.is_ray, "{text}");
        });
    }
    for (text, least) in [(CHOCOLATE, 2), (CURVED, 1), (DELETE, 2), (LARGER, 2)] {
        task(text, &[200], Values::Grundy, |task, _| {
            let patches = Shape::of(task.rules).patches(task.board).unwrap();
            let mut lines = 0;
            Source::each(
                &Layout::new(task, &patches, &[], 1).unwrap().across,
                &mut |it| lines += u32::from(it.line.is_some()),
            );
            assert!(lines >= least, "{text}");
        });
    }
}

#[test]
fn unmoves_agree_whether_or_not_their_budget_lasts() {
    for (text, bounds) in [
        (
            "heaps x, y\nmove x -= k for k in 1..x if k & y == 0\nlower 1 of [y]",
            [40, 70],
        ),
        (
            "heaps x, y\nonly x != 2 * y\nstop x == y + 5\nmove x -= k, y -= k for k in 1.. if (x xor y) % k == 0\nlower 1 of [x, y]",
            [50, 50],
        ),
        // Half of its positions are P.
        (
            "heaps x, y\nmove x -= k for k in 1..x if k % 2 == 1 and k & y != 2",
            [400, 3],
        ),
    ] {
        task(text, &bounds, Values::Outcome, |task, _| {
            let patches = Shape::of(task.rules).patches(task.board).unwrap();
            let layout = Layout::new(task, &patches, &patches.swaps, 1).unwrap();
            assert!(layout.across.iter().any(|it| it.undone.is_some()), "{text}");
        });
        for play in ["", "\nmisere"] {
            assert_agrees(&format!("{text}{play}"), &bounds, Values::Outcome, plan);
        }
    }
}

#[test]
fn multiples_of_the_column_need_no_unmoves() {
    let text = "heaps x, y\nmove x -= k * y for k in 1.. if y > 0\nmove y -= 2 * k * x for k in 1.. if x > 0";
    let across = layout(text, &[90, 60], Values::Outcome).across;
    assert!(!across.is_empty() && across.iter().all(|it| it.undone.is_none()));
    for play in ["", "\nmisere"] {
        assert_agrees(&format!("{text}{play}"), &[90, 60], Values::Outcome, plan);
    }
}

#[test]
fn finds_which_heaps_can_change_places() {
    let swaps = |text: &str, bounds: &[u64]| {
        task(text, bounds, ALL[0], |task, _| {
            Shape::of(task.rules).patches(task.board).unwrap().swaps
        })
    };
    assert_eq!(swaps(WELTER, &[9]), [true; 3]);
    assert_eq!(swaps(WELTER, &[9, 9, 8, 8]), [true, false, true]);
    assert_eq!(
        swaps(&format!("{WELTER}\nstop x1 == 2"), &[9]),
        [false, true, true]
    );
    assert_eq!(swaps(EUCLID, &[9]), [true]);
    assert_eq!(swaps(&EUCLID.replace("k * x", "k * x + 1"), &[9]), [false]);
    assert_eq!(swaps(CHOMP, &[9]), [false; 2]);
}

#[test]
fn declines_rules_that_may_fail_or_go_on_for_ever() {
    for rules in [
        "move x -= x // y",
        "move x -= k / 2 for k in 1..x",
        "move x -= 1 if x % (y - 3) == 0",
        "move x -= k for k in 0..x if x % k == 0",
        "move x = isqrt(x - y) - 1",
        "move x = y, y = x",
        "move x += 1 if x < y\nmove x -= 1",
        "move y += 1",
        "move x -= 1 for k in 1..1e12 if popcount(k) == 39 + y",
        "move x = 2 ** 55 * (1000 * x + 1)\nonly x <= 9",
        "move x -= 1\nonly 9 // y > 0",
        "move x -= 1\nblock 1",
    ] {
        task(&format!("heaps x, y\n{rules}"), &[9], ALL[1], |task, _| {
            assert!(plan(task, &Shape::of(task.rules)).is_err(), "{rules}")
        });
    }
}

/// Rules of the kinds that a sweep is for, and near misses. `X` and `Y` are different heaps.
#[rustfmt::skip]
const RULES: Grammar = &[
    ("rule", "lower 1 of [X] | move X -= @(1..3), Y -= @(0..2) @maybe | move X -= @(1..2) * k, Y -= @(0..2) * k for k in @(0..3).. @+maybe
        | 3:move X = k, Y = @(4:min | max)(Y, @-+curve) for k in @(0..1)..@top @(6: | @+guard)
        | 2:move X -= k, Y = min(Y, @(X - k | (X - k) // 2 | isqrt(X - k) | k)) for k in @(1..2)..@(X | X // 2 | 3)
        | 3:move X -= k, Y -= l for k in @(0..1)..X, l in @(0 | 1 | k)..@(Y | min(Y, 2 * k + 1) | k) @(| if @cone | if @cone or @cone | if @cone and @cone)
        | move X = k, Y = @(X | Y) - @(0..2) - k for k in 0..@(X | Y)
        | move X = max(X - k, Y), Y = min(X - k, Y) for k in 1..X
        | move X -= @(k * Y | k * k | 2 ** k | k * (Y + 1) | k * (k + 1) // 2) @(2: | , Y -= k) for k in @(4:1 | 2 | 5).. @(5: | @+guard)
        | move X -= k * (Y + 1) for k in @(1..2)..@(X // (Y + 1) | (X - 1) // (Y + 1) - 1 | X // (Y + 2) | 3)
        | 2:move X -= k for k in 1..@(X | Y | isqrt(X) | X - Y | floor(X / phi)) @(| if @factors | if @factors @(and | or) @+test)
        | move X = @(X // 2 | X % (Y + 1) | X & Y | abs(X - Y) | gcd(X, Y) | X - Y) @maybe
        | move X -= k, Y += k - @(0..1) for k in 1..@(X | 2)"),
    ("curve", "3:@name | @name // @(2..3) | @name + @(1..2) | 2 * @name | isqrt(@name) | floor(@name / phi) | (@name + Y) // 2"),
    ("top", "4:X - 1 | X - 2 | X // 2 | X | min(X - 1, Y) | X - Y"),
    ("cone", "abs(k - l) < @(1..3) | @(min | max)(k, l) @(< | >=) @(1..3) | @(1..3) * k @(< | >= | != | ==) @(1..3) * l + @(0..2) | (k + l) % @(2..3) == 0
        | @(k | max(k, l)) @(/ | //) @((l + 1) | (min(k, l) + 1)) @(< | <= | > | >= | == | !=) @(1 | 2 | 3/2)"),
    ("factors", "@(X | Y | (X + Y) | (X - k)) % @(3:k | (k + 1)) @(== | != | >) 0 | gcd(k, @(X | Y | X - k)) @(== | != | > | >=) @(1 | 2 | k)
        | k * (@(X | Y) // k) @(== | !=) @(X | Y) | any(k * l == @(X | Y | X - Y) for l in @(0..2)..@(X | Y)) | (X - k * (Y + 1)) % (Y + 1) != 0"),
    ("test", "@name @(< | >= | != | ==) @curve | @name % @(2..3) @(== | !=) @(0..1) | is_prime(@name) | @name + @name <= @(2..9)
        | @name @(& | xor | *) @name @(== | < | >=) @name | @name % (Y + 1) @(== | !=) @name % (Y + 1) | (@name + @name) % (@name + 1) == 0"),
    ("guard", "if @test | if @test @(and | or) @test"),
    ("maybe", "3: | @guard"),
    ("extra", "4: | misere | only X >= @(Y | Y + 1 | 2 * Y | 1 | isqrt(Y)) | only X != Y | only @test | stop @test | stop @test or @test | misere\nstop @test"),
];

fn random(author: &mut Author) -> (String, Vec<u64>) {
    let heaps = author.pick(&[2, 2, 3, 3, 4]);
    author.names = Vec::from_iter(
        ["a", "b", "c", "d"][..heaps]
            .iter()
            .map(|it| it.to_string()),
    );
    let is_symmetric = author.one_in(4);
    let line = |author: &mut Author, form: &str| {
        let (text, names) = (author.write(form), author.shuffled(author.names.clone()));
        let text = text.replace('X', &names[0]).replace('Y', &names[1]);
        let swapped = |word: &str| match word
            .strip_suffix(|it: char| !it.is_alphabetic())
            .unwrap_or(word)
        {
            "a" | "b" => word.replace('a', "#").replace('b', "a").replace('#', "b"),
            _ => word.into(),
        };
        let image: String = text
            .split_inclusive(|it: char| !it.is_alphabetic())
            .map(swapped)
            .collect();
        if is_symmetric && !text.contains("misere") {
            format!("{text}\n{image}")
        } else {
            text
        }
    };
    let rules = author.some(4, |author| line(author, "@rule")).join("\n");
    let text = format!(
        "heaps {}\n{rules}\n{}",
        author.names.join(", "),
        line(author, "@extra")
    );
    let most = [0, 0, 19, 9, 5][heaps];
    let mut bounds = Vec::from_iter((0..heaps).map(|_| author.within(most / 2..=most) as u64));
    if is_symmetric {
        bounds[1] = bounds[0];
    } else if author.one_in(4) {
        // Long rows have sets of several words, and large layers are shared out.
        bounds.iter_mut().for_each(|it| *it = 2);
        bounds[heaps - 1] = 90;
        bounds[heaps - 2] = if heaps == 3 { 12 } else { 4 };
    }
    (text, bounds)
}

#[test]
fn agrees_on_random_rules_or_declines_them() {
    let (cases, taken) = (Cell::new(0), Cell::new(0));
    for_all(250, RULES, random, |(text, bounds)| {
        Game::parse(&text).map_err(|error| TestCaseError::reject(error.to_string()))?;
        cases.set(cases.get() + 1);
        task(&text, &bounds, ALL[0], |task, game| {
            if plan(task, &Shape::of(task.rules)).is_ok_and(|it| it.memory() < 1 << 26) {
                let expected =
                    reference_values(game, task.board).unwrap_or_else(|error| panic!("{error}"));
                (ALL[..2].iter()).for_each(|&values| {
                    assert_gives(Task { values, ..task }, &plan, &expected, 0, &text)
                });
                if taken.get() % 2 == 0 {
                    let values = [Values::Remoteness, Values::Suspense][taken.get() / 2 % 2];
                    let expected = reference_table(game, task.board, values).unwrap();
                    assert_gives(Task { values, ..task }, &plan, &expected, 0, &text);
                }
                taken.set(taken.get() + 1);
            }
        });
        Ok(())
    });
    assert!(
        taken.get() * 2 > cases.get(),
        "it took {} of {}",
        taken.get(),
        cases.get()
    );
}
