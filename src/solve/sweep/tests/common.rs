//! Divisors that several heaps have in common.

use super::rows::TABLES;
use super::{layout, plan};
use crate::solve::testing::assert_agrees;
use crate::table::Values;

#[test]
fn each_spelling_has_a_few_progressions_and_no_near_miss_does() {
    for (takes, has_some) in [
        ("divisors(gcd(x))", true),
        ("1..x[i] if gcd(x) % d == 0", true),
        ("1..x[i] if all(h % d == 0 for h in x)", true),
        ("1..x[i] if x3 % d == 0 and x1 % (d + 1) == 0", false),
        ("1..x[i] if x3 % d == 0 and x1 % d != 0", false),
        (
            "1..x[i] if x1 % d == 0 and (x1 + x2 + x3) % (2 * d) == 0",
            false,
        ),
        ("1..x[i] if (2 * x3) % d == 0 and x1 % d == 0", false),
    ] {
        let text = format!("heaps x[3]\nmove x[i] -= d for i in 1..3, d in {takes}");
        let layout = layout(&text, &[900], Values::Grundy);
        let found = layout.scans().iter().any(|it| it.has_common_divisors());
        assert_eq!(found, has_some, "{text}");
        assert_agrees(&text, &[10, 9, 40], Values::Grundy, plan);
    }
}

#[test]
fn random_rules_agree() {
    let mut rng = fastrand::Rng::with_seed(3);
    for round in 0..30 {
        let mut pick = |all: &[&'static str]| all[rng.usize(..all.len())];
        let mut text = format!(
            "heaps x, y\n{}",
            pick(&["", "", "only x <= y + 3", "move y -= 2", "stop y == 5"])
        );
        for _ in 0..2 {
            let action = pick(&[
                "x -= k",
                "y -= k",
                "x -= k, y -= k",
                "x -= 1, y += 1 - k",
                "y -= 2 * k",
            ]);
            let moving = pick(&["y", "(y + 3)", "(x + y)", "(200 - y)", "(y - x)"]);
            let (fixed, by) = (
                pick(&["x", "(x + 1)", "(6 * x)", "60"]),
                pick(&["k", "k", "(k + 1)", "(41 - k)"]),
            );
            text += &format!(
                "\nmove {action} for k in 1..40 if {moving} % {by} == 0 and {fixed} % {by} == 0"
            );
        }
        let (play, values) = TABLES[round % TABLES.len()];
        assert_agrees(
            &format!("{text}{play}"),
            &[[12, 150], [30, 30]][round % 2],
            values,
            plan,
        );
    }
}
