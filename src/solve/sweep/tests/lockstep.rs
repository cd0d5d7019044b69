//! Lockstep gives what listing one cell at a time would.

use super::rows::TABLES;
use super::{ALL, layout, plan, task};
use crate::shape::Shape;
use crate::solve::sweep::{self, Sweep};
use crate::solve::testing::assert_agrees;
use crate::solve::{Candidate, Task};
use crate::table::Values;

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
            sweep::plan(task, &Shape::of(task.rules)).unwrap().memory()
        });
        assert!(memory < 600_000_000, "{rule}: {memory}");
    }
}

#[test]
fn only_cells_that_are_won_drop_out() {
    for rules in [
        "move x -= d, y -= e for d in divisors(y), e in divisors(x)",
        "move x -= d, y -= e for d in divisors(y + 3), e in divisors(x + 48)\nmove x -= 1\nonly y % 7 != x",
        "move x -= 1, y -= d for d in divisors(2 * y)\nmove y -= d for d in divisors(y + x) if d != 3",
        "move x -= 1, y -= j * j + y % 3 for j in 0..9 + y % 4\nmove x -= 1 if y % 9 > 0",
    ] {
        for play in ["", "\nmisere"] {
            assert_agrees(
                &format!("heaps x, y\n{rules}{play}"),
                &[12, 130],
                ALL[1],
                plan,
            );
        }
    }
}

#[test]
fn the_divisors_of_the_row_only_shift_the_options_of_a_last_loop() {
    for rules in [
        "move x -= d, y -= e for d in divisors(y), e in divisors(x + 24)",
        "move x -= e, y -= d for d in divisors(y), e in factors(x + 30) if 2 * e <= x",
        "move x -= 1, y -= popcount(y) + e for e in 2..x if (x + 60) % e == 0\nonly y > 70",
        "move y -= d + e for d in factors(y), e in divisors(x + 12)\nonly y > 2 * x + 12",
        "move x -= e, y = y xor 1 for e in 1..x if (x + 60) % (2 * e + 1) == 0 and y < 130",
    ] {
        for (play, values) in TABLES {
            assert_agrees(
                &format!("heaps x, y\n{rules}{play}"),
                &[12, 130],
                values,
                plan,
            );
        }
    }
}

#[test]
fn a_long_loop_that_computes_has_its_turns_side_by_side() {
    for rule in [
        "n -= gcd(n, k) for k in 1..n - 1 if gcd(n, k) > 1",
        "n = n % k for k in 9..n",
        "n -= k * k + n % 2 for k in 1..n",
        "n -= 1 + (n xor k) // 2 for k in 1..n if popcount(k) != 2",
    ] {
        let text = format!("heaps x, n\nmove x -= 1, {rule}\nmove n -= 1");
        let across = layout(&text, &[2, 2000], ALL[0]).across;
        assert!(
            across.iter().any(|it| it.scan.computing_loop.is_some()),
            "{text}"
        );
        let lone = format!("heaps n\nmove {rule}");
        for (play, values) in [("", ALL[0]), ("\nmisere", ALL[1]), ("", Values::Remoteness)] {
            assert_agrees(&format!("{text}{play}"), &[2, 160], values, plan);
            assert_agrees(&format!("{lone}{play}"), &[420], values, plan);
        }
    }
}

#[test]
fn a_loop_over_prime_factors_tries_no_other_divisor() {
    for (turns, wants_primes) in [
        ("p in factors(y)", true),
        ("p in factors(2 * y + x)", true),
        ("p in 1..y if (y + 65500) % p == 0 and is_prime(p)", true),
        ("p in divisors(y) if is_prime(p + 2)", false),
        ("p in divisors(y) if not is_prime(p)", false),
    ] {
        let text = format!("heaps x, y\nmove x -= 1, y -= p for {turns}\nmove y -= p for {turns}");
        let layout = layout(&text, &[3, 9000], ALL[0]);
        let mut scopes = layout.scans().into_iter().flat_map(|it| &it.scopes);
        let found = scopes.any(|it| it.turn_of_divisor.is_some() && it.wants_primes());
        assert_eq!(found, wants_primes, "{text}");
        for values in [ALL[0], ALL[1]] {
            assert_agrees(&text, &[3, 130], values, plan);
        }
    }
}

#[test]
fn options_that_follow_from_the_column_are_replayed_in_each_row() {
    let rules = [
        ("x -= p for p in factors(y)", true),
        ("y -= p for p in factors(y + 1)", true),
        ("x -= popcount(y) + j, y -= j * j for j in 1..3", true),
        ("x -= 1, y = 140 - y xor 3 if y < 130", true),
        // It has too many options to keep.
        ("x -= 1, y -= k xor (y & 1) for k in 2..40", true),
        ("x -= p for p in factors(y) if 2 * p <= x", false),
        ("x -= p for p in factors(y) if p + 3 > x", false),
        ("y -= p for p in factors(y) if p > x", false),
        ("x = p for p in factors(y) if p < x", false),
        ("x -= p for p in factors(x + y)", false),
    ];
    for (number, (rule, is_replayed)) in rules.into_iter().enumerate() {
        let text = format!("heaps x, y\nmove y -= 1\nmove {rule}");
        let layout = layout(&text, &[9, 3000], ALL[0]);
        assert_eq!(layout.record_bytes() > 0, is_replayed, "{text}");
        for (place, only) in ["", "\nonly y > 4 * x and y % 13 != x"].iter().enumerate() {
            for (play, values) in [TABLES[number % 5], TABLES[(number + place + 1) % 5]] {
                assert_agrees(&format!("{text}{only}{play}"), &[9, 150], values, plan);
            }
        }
    }
    let mirrored = "heaps x, y\nlower 1 of [x, y] by p for h in [x, y], p in factors(h)";
    for (play, values) in TABLES {
        assert_agrees(&format!("{mirrored}{play}"), &[70], values, plan);
    }
}
