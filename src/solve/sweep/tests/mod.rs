mod chains;
mod common;
mod constants;
mod extremes;
mod fading;
mod guards;
mod jumps;
mod lockstep;
mod multiples;
mod random;
mod rows;
mod searches;
mod spellings;
mod transfers;
mod unmoves;
mod unordered;

use super::Sweep;
use super::layout::Layout;
use super::sources::Source;
use crate::context::Context;
use crate::game::{Board, Game};
use crate::shape::Shape;
use crate::shape::patches::First;
use crate::solve::testing::{Collector, assert_agrees, assert_gives, reference_values};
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
        (
            "heaps x, y, z\nonly x <= y <= z\nmove z -= k, y = min(y, z - k), x = min(x, z - k) for k in 1..(z + 1) // 2\nmove x -= k for k in 2..x // 2",
            &[9, 12, 40],
        ),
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
        "split a, b, n - a - b for a in 1..n // 3, b in a..n if a + b > n - a - b\nmove n -= 1",
        // Its values pass one word.
        "split i - 1, j - i - 1, n - j for i in 1..n, j in i + 1..n\nmove n -= k for k in 1..",
        "split a, b for a in 1..n, b in 1..n - 1 - a",
        "split d, n / d for d in 2..n - 1 if n % d == 0\nmove n -= 1",
    ] {
        ALL.into_iter()
            .for_each(|values| assert_agrees(&format!("heaps n\n{splits}"), &[140], values, plan));
    }
}

fn is_swept(text: &str, bounds: &[u64], values: Values) -> bool {
    task(text, bounds, values, |task, _| {
        plan(task, &Shape::of(task.rules)).is_ok()
    })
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
fn two_heaps_change_axes_if_only_that_order_leads_back() {
    let text = "heaps x, y\nonly x > 0 and y > 0
        move x = max(x, y) - k * min(x, y), y = min(x, y) for k in 1..max(x, y) // min(x, y)";
    let Layout { first, along, .. } = layout(text, &[900], ALL[0]);
    assert!(first == First::Last && along.iter().all(|it| it.scan.is_wide));
    ALL.into_iter()
        .for_each(|values| assert_agrees(text, &[30, 45], values, plan));
}

#[test]
fn three_heaps_go_backwards_if_the_last_is_multiplied() {
    let text =
        "heaps x, y, z\nonly z > 0\nlower 1..2 of [x, y] by k * z for k in 1..x + y\nmove z -= 1";
    assert_eq!(layout(text, &[300], ALL[0]).first, First::Last);
    for values in ALL {
        assert_agrees(text, &[14, 14, 9], values, plan);
    }
}

#[test]
fn moves_that_leave_the_board_keep_to_the_sums_that_they_never_raise() {
    let text = "heaps p, q, r\nmove p -= k, q += k for k in 1..p\nmove q -= k, r += k for k in 1..q\nmove r -= 2";
    assert_eq!(layout(text, &[10, 20, 30], ALL[0]).sides, [11, 31, 61]);
    let back = format!("{text}\nmove p -= 1, r -= 3, q += 2");
    assert_eq!(layout(&back, &[10, 20, 30], ALL[0]).sides, [11, 61, 61]);
    for values in ALL {
        assert_agrees(text, &[4, 6, 5], values, plan);
    }
}

#[test]
fn a_heap_that_no_move_raises_keeps_its_bound() {
    for (rule, bounds, sides) in [
        ("move x -= 2, z += 1", [20, 3, 20], [21, 4, 44]),
        (
            "move y = min(y, z), z = abs(y - z) // 2",
            [3, 40, 5],
            [4, 41, 41],
        ),
    ] {
        let text = format!("heaps x, y, z\nlower 1 of [x, y, z]\n{rule}");
        let found = task(&text, &bounds, ALL[0], |task, _| {
            let game = Shape::of(task.rules).patches(task.board).unwrap();
            game.frame.sides.clone()
        });
        assert_eq!(found, sides, "{text}");
        assert_agrees(&text, &bounds, ALL[0], plan);
    }
}

#[test]
fn values_may_pass_the_sum_of_the_bounds_if_a_move_raises_a_heap() {
    for most in [2, 5, 10] {
        let text = format!(
            "heaps x, y\nmove x -= a, y = b for a in 1..{most}, b in 0..{most}\nmove y -= k for k in 1..{most}"
        );
        assert_agrees(&text, &[most], ALL[0], plan);
    }
}

#[test]
fn flags_at_the_end_come_first() {
    let pass = "heaps x, y, p, q\nonly y <= x\nstop x + y == 0\nlower 1 of [y]
        move x = k, y = min(y, k) for k in 0..x - 1\nmove p -= 1\nmove q -= 1, x -= 1";
    assert_eq!(
        layout(pass, &[900, 900, 1, 2], ALL[0]).first,
        First::Heap(2)
    );
    for values in ALL {
        assert_agrees(pass, &[40, 37, 1, 2], values, plan);
    }
    // A flag that a move sets would lead forward.
    let set = format!("{pass}\nmove x -= 2, p = 1");
    assert_eq!(
        layout(&set, &[900, 900, 1, 2], ALL[0]).first,
        First::Heap(0)
    );
}

#[test]
fn any_number_of_unordered_heaps_is_sorted_by_cases() {
    for (rules, bound) in [
        (
            "x[4]\nunordered x\nmove x = [k, x[i] - k, x4 // 2, 0] for i in 1..2, k in 1..x[i] // 2",
            7,
        ),
        ("x[4]\nunordered x\nlower 1..2 of x", 6),
        ("x[5]\nunordered x\nlower 1 of x\nonly x1 != x2\nmisere", 4),
        (
            "x[4]\nunordered x\nmove x1 -= k, x4 += k for k in 1..(x1 - x4) // 2\nmove x2 = x2 // 3",
            7,
        ),
        (
            "a, b, c, d\nunordered a, b\nunordered c, d\nlower 1 of [a, c]\nmove b -= 1, d -= 2",
            6,
        ),
    ] {
        for values in [ALL[0], ALL[1]] {
            task(&format!("heaps {rules}"), &[bound], values, |task, game| {
                let expected = reference_values(game, task.board).unwrap();
                assert_gives(task, &plan, &expected, 0, rules);
            });
        }
    }
}

#[test]
fn a_test_of_the_turn_and_the_column_is_a_mask() {
    for (rule, is_masked) in [
        ("x -= k for k in 1.. if gcd(k, y) == 1", true),
        ("x -= k, y -= 2 for k in 1..y if k & y != 1", true),
        (
            "x -= k * k for k in 1.. if (y + 3) % k != 0 and is_prime(k + y)",
            true,
        ),
        (
            "x -= k, y -= k for k in 1.. if gcd(k, y) > 1\nonly y <= 3 * x",
            true,
        ),
        ("x -= k for k in 1..x if k & y > x % 5", false),
        ("x -= k for k in 1..x if y % k == 0", false),
    ] {
        let text = format!("heaps x, y\nlower 1 of [y]\nmove {rule}");
        let across = layout(&text, &[90, 900], ALL[0]).across;
        assert_eq!(
            across.iter().any(|it| it.scan.is_masked),
            is_masked,
            "{text}"
        );
        for (play, values) in [("", ALL[0]), ("\nmisere", ALL[1]), ("", Values::Remoteness)] {
            assert_agrees(&format!("{text}{play}"), &[23, 80], values, plan);
        }
    }
    let layers = "heaps x, y, z\nmove y -= k for k in 1..y if k & z == 0\nmove x -= k, z -= 1 for k in 1..x if gcd(k + y, z) == 1";
    assert_agrees(layers, &[5, 9, 300], ALL[0], plan);
    assert_agrees(layers, &[5, 9, 300], ALL[1], plan);
}

#[test]
fn masks_make_do_with_the_memory_that_there_is() {
    let text = "heaps x, y\nmove x -= k for k in 1.. if gcd(k, y) == 1\nmove y -= 1";
    task(text, &[2500], ALL[1], |task, _| {
        let context = &task.context.clone().with_memory(10 << 20);
        let sweep = super::plan(Task { context, ..task }, &Shape::of(task.rules));
        assert!(sweep.unwrap().memory() <= context.memory());
    });
    task(text, &[30, 90], ALL[0], |task, game| {
        let context = &task.context.clone().with_memory(1 << 15);
        let expected = reference_values(game, task.board).unwrap();
        assert_gives(Task { context, ..task }, &plan, &expected, 0, text);
    });
}

#[test]
fn short_jumps_agree_whether_or_not_their_patterns_recur() {
    let mut rng = fastrand::Rng::with_seed(3);
    for count in 1..10 {
        let mut text = format!("heaps x, y\nmove y -= {}", rng.u8(1..64));
        for _ in 0..count {
            text += &format!("\nmove x -= {}, y -= {}", rng.u8(..2), rng.u8(1..7));
        }
        let extras = [
            "",
            "misere",
            "only y != 99 + x",
            "stop y == 300",
            "move y -= 2 if y > 5 * x",
        ];
        text += &format!("\n{}", extras[count % extras.len()]);
        assert_agrees(&text, &[9, 500], ALL[0], plan);
        assert_agrees(&text, &[9, 500], ALL[1], plan);
    }
}

#[test]
fn a_curved_bar_has_rays_and_stays_under_its_roof() {
    let bar = |only: &str, more: &str| {
        format!(
            "heaps x, y, z\nonly {only}\nlower 1 of [y]\n{more}
            move x = k, y = min(y, isqrt(k * z)) for k in 0..x - 1
            move z = k, y = min(y, isqrt(x * k)) for k in 0..z - 1"
        )
    };
    let curve = "y <= isqrt(x * z)";
    assert_eq!(
        layout(&bar(curve, ""), &[9, 900, 100], ALL[0])
            .span(1, &[9; _])
            .last,
        30
    );
    for text in [
        bar(curve, ""),
        bar(curve, "misere"),
        bar(curve, "stop z == 9"),
        bar("y <= isqrt(x * z) + 1 or y == 7", ""),
        bar("y <= isqrt(x * z) and z % 5 != 1", ""),
    ] {
        for values in [ALL[0], ALL[1], Values::Remoteness] {
            assert_agrees(&text, &[3, 25, 34], values, plan);
        }
    }
}

#[test]
fn rows_end_where_no_case_of_only_holds() {
    let text = "heaps x, y\nonly x > y or y == 0\nmove x = k, y = min(y, max(k - 1, 0)) for k in 0..x - 1\nlower 1 of [y]";
    assert_eq!(layout(text, &[90], ALL[0]).span(1, &[7; _]).last, 7);
    assert_agrees(text, &[30], ALL[0], plan);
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
fn finds_which_heaps_can_change_places() {
    let swaps = |text: &str, bounds: &[u64]| {
        task(text, bounds, ALL[0], |task, _| {
            Shape::of(task.rules)
                .patches(task.board)
                .unwrap()
                .swaps
                .clone()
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
    let both = "heaps x, y, z\nmove z -= i * x + j * y + 1 for i in 0..z, j in 0..z";
    assert_eq!(swaps(both, &[9]), [true, false]);
    assert_eq!(swaps(&both.replace("j in 0", "j in 1"), &[9]), [false; 2]);
    for (test, image, is_alike) in [
        ("gcd(k, y) == 1", "gcd(x, k) == 1", true),
        ("k & y == 0", "x & k == 0", true),
        ("k % (y + 1) == 0", "(x + 1) % k == 0", false),
        ("k >> y == 0", "x >> k == 0", false),
    ] {
        let moves =
            format!("move x -= k for k in 1..x if {test}\nmove y -= k for k in 1..y if {image}");
        assert_eq!(
            swaps(&format!("heaps x, y\n{moves}"), &[9]),
            [is_alike],
            "{test}"
        );
    }
}

#[test]
fn a_symmetric_game_that_only_keeps_small_agrees_on_a_board_that_is_not() {
    let moves =
        "lower 1 of x by k * k for k in 1..9\nlower 2 of x by k for k in 1..30 if is_prime(k)";
    for (heaps, only, bounds) in [
        (2, "max(x) <= 30", &[100, 30][..]),
        (2, "max(x) <= 30", &[300, 40]),
        (2, "x1 <= bits(x2) + 9 and x2 <= bits(x1) + 9", &[130, 70]),
        (2, "min(x) > 3 and isqrt(x1 * x2) < 2", &[20, 20]),
        (3, "sum(x) <= 9", &[70, 12, 9]),
    ] {
        let text = format!("heaps x[{heaps}]\nonly {only}\n{moves}");
        task(&text, bounds, ALL[0], |task, game| {
            let expected = reference_values(game, task.board).unwrap();
            assert_gives(task, &super::plan, &expected, 0, &text);
        });
    }
}

#[test]
fn declines_rules_that_may_fail_or_go_on_for_ever() {
    for rules in [
        "move x -= x // y",
        "move x -= x // y\nstop y == 1",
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
        let text = format!("heaps x, y\n{rules}");
        assert!(!is_swept(&text, &[9], ALL[1]), "{rules}");
    }
}
