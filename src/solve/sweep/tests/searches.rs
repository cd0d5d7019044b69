//! Guards and amounts that have loops of their own.

use super::rows::TABLES;
use super::{ALL, plan, task};
use crate::context::Context;
use crate::shape::Shape;
use crate::solve::Task;
use crate::solve::sweep::Sweep;
use crate::solve::testing::{assert_agrees, assert_gives, reference_values};

/// Whether a call of the sweep searches, if it takes the game.
fn searches(text: &str, bounds: &[u64]) -> Option<bool> {
    task(text, bounds, ALL[0], |task, _| {
        let sweep = Sweep::best(task, &Shape::of(task.rules), 1).ok()?;
        Some(sweep.layout.search_bytes() > 0)
    })
}

#[test]
fn a_search_is_spared_if_it_asks_for_a_known_test() {
    for (guard, is_known) in [
        ("not any(k % d == 0 and n % d == 0 for d in 2..k)", true),
        ("all(d == 1 or k % d != 0 for d in divisors(n + 1))", true),
        ("all(n % p > 0 for p in factors(k))", true),
        ("all(n % d == 0 implies k % d >= 1 for d in 2..n + k)", true),
        (
            "any(is_prime(d) and (n - 9) % d < 1 and k % d == 0 for d in 1..k)",
            true,
        ),
        ("all(k % d != 0 for d in 2..k - 1)", true),
        ("any(k % d == 0 for d in 2..isqrt(k))", true),
        ("any(p < k for p in factors(k))", true),
        ("k in factors(n + 2)", true),
        ("3 in divisors(n - k)", true),
        (
            "any(k == 2 * j + 1 for j in 0..k) and any(n == 3 * j for j in 1..k)",
            true,
        ),
        (
            "all(any(m == 2 * j for j in 0..n) for m in [k, n - 1]) or k == 1",
            true,
        ),
        ("count(n % p == 0 for p in factors(k)) == 0", true),
        ("1 <= count(k % d == 0 for d in 2..n if n % d == 0)", true),
        ("count(n % p == 0 for p in factors(k)) == 1", false),
        ("count(n % p == 0 for p in factors(k)) < 2", false),
        ("any(k % d == 0 and n % d == 0 for d in 1..k)", false),
        ("any(k % d == 0 and n % d == 0 for d in 3..k)", false),
        ("any(k % d == 0 and n % d == 0 for d in 2..k - 1)", false),
        ("any(k % d == 1 and n % d == 0 for d in 2..k)", false),
        ("any(k % d == 0 or n % d == 0 for d in 2..k)", false),
        ("any(k % d == 0 for d in 2..k)", false),
        ("any(k % d == 0 for d in 2..k // 3)", false),
        ("any(k % d == 0 for d in min(k, 2)..isqrt(k))", false),
    ] {
        let text = format!("heaps n\nmove n -= k for k in 1..n if {guard}");
        assert_eq!(searches(&text, &[60]), Some(!is_known), "{text}");
        assert_agrees(&text, &[60], ALL[0], plan);
    }
}

#[test]
fn any_short_search_is_a_call() {
    let rules = [
        "n -= d for d in 2..n if n % d == 0 and all(d % (p * p) != 0 for p in factors(d))",
        "n -= k for k in 1..n if any(j * (j + 1) == 2 * (n - k + X) for j in 0..isqrt(2 * n))",
        "n -= k for k in 1..9 if not any(i * i + j * j == n - k for i in 0..isqrt(n), j in 0..i)",
        "n -= min(factors(n + X)) if n > 1",
        "n -= max(factors(n)) - 1 if n > 1",
        "n -= 1 + sum(divisors(n)) % 70",
        "n -= count(d % 2 == 1 for d in divisors(n + X))",
        // The range is empty on the whole board.
        "n -= 3 + sum(k for k in 1..n - 1000 + X)",
        "n -= 3 + sum(sum(j * k for j in k..n - 100) for k in 1..n) if n < 50",
        "n -= count(all(q != p for q in divisors(n)) for p in 1..14)",
        // No table keeps a negative value.
        "n -= max(1, 9 + sum(-p for p in factors(n) if p < 8))",
        "n -= 2 if n - 4 in divisors(n + 360 + X)",
    ];
    for (number, rule) in rules.into_iter().enumerate() {
        let own = |heap| rule.replace('X', heap);
        let games = [
            (format!("heaps n\nmove {}", own("2")), &[150][..]),
            (format!("heaps x, n\nmove {}", own("x")), &[2, 70]),
            (format!("heaps x, n\nmove x -= 1, {}", own("x")), &[2, 70]),
        ];
        for (place, (rules, bounds)) in games.into_iter().enumerate() {
            let (play, values) = TABLES[(number + place) % TABLES.len()];
            let text = format!("{rules}\nmove n -= 3{play}");
            assert_eq!(searches(&text, bounds), Some(true), "{text}");
            assert_agrees(&text, bounds, values, plan);
        }
    }
}

#[test]
fn a_search_that_may_fail_or_be_long_is_declined() {
    for rule in [
        "n -= min(factors(n))",
        "n -= max(d for d in divisors(n + 2) if d < 1)",
        "n -= 1 if any(n % d == 1 for d in 0..n)",
        "n -= 1 if any(n % (p - 2) == 1 for p in factors(n))",
        "n -= k for k in 1..n if n // sum(j for j in k..n - 1000) > 1",
        "n -= 1 if sum(1 / (k + 1000000000) ** 100 for k in 1..n) > 1",
        "n -= sum(d / 2 for d in divisors(n))",
        "n -= 1 if any(popcount(d) == n for d in 0..n * 10000)",
        "n -= 1 if any(any(popcount(d + e) == n for e in 0..20 * n) for d in 0..20 * n)",
    ] {
        assert_eq!(
            searches(&format!("heaps n\nmove {rule}"), &[60]),
            None,
            "{rule}"
        );
    }
}

#[test]
fn results_are_kept_only_as_far_as_there_is_room() {
    let text = "heaps x, n\nmove x -= 1, n -= k for k in 1..n if sum(divisors(k)) > n + x";
    task(text, &[3, 60], ALL[0], |task, game| {
        let expected = reference_values(game, task.board).unwrap();
        for memory in [1, 1 << 12] {
            let context = &Context::default().with_memory(memory);
            assert_gives(Task { context, ..task }, &plan, &expected, 0, text);
        }
    });
}
