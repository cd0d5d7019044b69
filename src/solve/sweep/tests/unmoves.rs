//! Un-moves give what listing would.

use super::{layout, plan, task};
use crate::shape::Shape;
use crate::solve::Task;
use crate::solve::sweep::layout::Layout;
use crate::solve::sweep::unmoves::Unmoves;
use crate::solve::testing::{assert_agrees, assert_gives};
use crate::table::Values;

#[test]
fn they_agree_whether_or_not_their_budget_lasts() {
    for (text, bounds) in [
        (
            "heaps x, y\nmove x -= k for k in 1..x if k & y == 0\nlower 1 of [y]",
            [40, 70],
        ),
        (
            "heaps x, y\nonly x != 2 * y\nstop x == y + 5\nmove x -= k, y -= k for k in 1.. if (x xor y) % k == 0\nlower 1 of [x, y]",
            [50, 50],
        ),
        (
            "heaps x, y\nonly x != 2 * y\nstop x == y + 5\nmove x -= k, y -= k for k in 1.. if (60 * (x xor y)) % k == 0\nlower 1 of [x, y]",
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
            // So few divisors are listed sooner than they are undone.
            let are_few = text.contains("if (x xor y) % k");
            assert_eq!(Unmoves::new(&layout).are_over(), are_few, "{text}");
        });
        for play in ["", "\nmisere"] {
            assert_agrees(&format!("{text}{play}"), &bounds, Values::Outcome, plan);
        }
    }
}

#[test]
fn marks_win_a_lone_heap_even_after_their_budget_is_spent() {
    let rule = "heaps n\nmove n = m for m in 1..n - 1 if";
    for guard in [
        "n % m != 0",
        "(n + 1) % (m + 130) != 0 and n - m > 40",
        "m & n == 0",
        "gcd(m - 1, n) > 1",
        "gcd(m - 1, n - m) > 1",
    ] {
        for more in [
            "",
            "misere",
            "stop n % 50 == 7",
            "only n % 9 != 4",
            "move n -= 3 * k for k in 1..",
        ] {
            assert_agrees(
                &format!("{rule} {guard}\n{more}"),
                &[600],
                Values::Outcome,
                plan,
            );
        }
    }
    // The P-positions are 0 and the powers of two, and the last few have no un-moves.
    let expected = Vec::from_iter((0..1_500_000_u32).map(|it| u32::from(it.count_ones() > 1)));
    let text = format!("{rule} n % m != 0");
    for threads in [1, 2] {
        task(&text, &[1_499_999], Values::Outcome, |task, _| {
            let context = &task.context.clone().with_threads(threads);
            assert_gives(Task { context, ..task }, &plan, &expected, 0, &text);
        });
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
fn threads_make_them_together_on_any_number_of_heaps() {
    let odd = |heap: &str, other: &str| {
        format!("move {heap} -= k for k in 1..{heap} if k & {other} != 2")
    };
    let [xy, yx, xz, yz, zx, zy] = [
        ("x", "y"),
        ("y", "x"),
        ("x", "z"),
        ("y", "z"),
        ("z", "x"),
        ("z", "y"),
    ]
    .map(|it| odd(it.0, it.1));
    let games: [(String, &[u64]); _] = [
        (format!("heaps x, y\n{xy}\n{yx}"), &[60]),
        (
            format!("heaps x, y\n{xy}\nmove y -= 1\nstop x == y + 5"),
            &[45, 200],
        ),
        (
            format!("heaps x, y, z\n{xy}\n{yz}\n{zx}\nonly x != y + z"),
            &[24, 20, 13],
        ),
        (
            format!("heaps x, y, z\n{xz}\n{yz}\nlower 1 of [z]"),
            &[22, 22, 9],
        ),
        (
            format!("heaps x, y, z\n{xy}\n{yx}\n{xz}\n{yz}\n{zx}\n{zy}"),
            &[17],
        ),
        (
            format!("heaps x, w, y, z\n{xz}\nlower 1 of [w, y, z]\nonly z <= y"),
            &[30, 4, 5, 5],
        ),
    ];
    for (text, bounds) in games {
        let layout = layout(&text, bounds, Values::Outcome);
        assert!(
            layout.threads == 2 && !Unmoves::new(&layout).are_over(),
            "{text}"
        );
        for play in ["", "\nmisere"] {
            assert_agrees(&format!("{text}{play}"), bounds, Values::Outcome, plan);
        }
    }
}
