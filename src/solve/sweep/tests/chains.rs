//! Multiples of the column that are kept from row to row, and near misses, which are listed.

use super::rows::TABLES;
use super::{layout, plan};
use crate::solve::sweep::chains;
use crate::solve::testing::assert_agrees;
use crate::table::Values;

/// Moves that keep the heaps in this order, so that `z` is the column.
const OTHERS: &str = "heaps x, y, z\nonly z > 0\nmove x -= 1, z += 1 if z < 4\nmove z -= k * x for k in 1.. if x > 0";

fn has_chain(text: &str, bounds: &[u64]) -> bool {
    chains::bytes(&layout(text, bounds, Values::Grundy)) > 0
}

#[test]
fn each_spelling_has_one_and_no_near_miss_does() {
    let rules = [
        ("y -= k * z for k in 1..", true),
        ("y -= z * k for k in 1..y", true),
        ("y -= k * z for k in 1..y // z", true),
        ("y -= 2 * k * (z + x) + 1, z -= 1 for k in 2..", true),
        ("y -= k * (13 - z), x -= 1 for k in 1..y if z < 13", true),
        ("y -= k * z for k in 1.. if y > 3 * z + x and y < 30", true),
        ("y -= k * z for k in 1..3 + x", false),
        ("y -= k * z for k in 1..y // 8", false),
        ("y -= k * z for k in 1.. if 2 * k * z <= y", false),
        ("y -= k * z for k in 1.. if y - k * z < 9", false),
        ("y -= k * z + k * k for k in 1..", false),
        ("y -= k * z, z -= k for k in 1..", false),
        ("y -= k * z for k in 1.. if k % 3 != 1", false),
    ];
    for (number, (rule, is_chain)) in rules.into_iter().enumerate() {
        let text = format!("{OTHERS}\nmove {rule}");
        assert_eq!(has_chain(&text, &[3, 40, 12]), is_chain, "{text}");
        for (play, values) in [TABLES[0], TABLES[1 + number % 4]] {
            assert_agrees(&format!("{text}{play}"), &[3, 40, 12], values, plan);
        }
    }
}

#[test]
fn random_rules_agree() {
    let (mut rng, mut taken) = (fastrand::Rng::with_seed(7), 0);
    let last = ["", "y", "y // z", "y // 2", "9"];
    let more = [
        "",
        "only y % 5 != z",
        "only z <= y + 2",
        "stop y == 2 * z",
        "move y -= 1",
    ];
    for _ in 0..32 {
        let (times, shift, first) = (rng.u8(1..3), rng.u8(..3), rng.u8(1..3));
        let text = format!(
            "{OTHERS}\nmove y -= {times} * k * (z + {shift}) + {}, x -= {} for k in {first}..{}\n{}",
            rng.u8(..3),
            rng.u8(..2),
            rng.choice(last).unwrap(),
            rng.choice(more).unwrap(),
        );
        let (bounds, (play, values)) = ([2, rng.u64(20..45), 10], rng.choice(TABLES).unwrap());
        taken += u32::from(has_chain(&text, &bounds));
        assert_agrees(&format!("{text}{play}"), &bounds, values, plan);
    }
    assert!((6..28).contains(&taken), "{taken}");
}

/// Where `x` is 1 the row is a heap of Nim, so a chain may have no large value, one, or several.
#[test]
fn values_may_pass_a_word() {
    let text = format!("{OTHERS}\nmove y -= k * (75 - z) for k in 1..y if z < 75");
    assert!(has_chain(&text, &[2, 24, 74]));
    assert_agrees(&text, &[2, 24, 74], Values::Grundy, plan);
    let ring = "heaps h[3]\nonly min(h) > 0\nmove h[i] -= k * h[i % 3 + 1] for i in 1..3, k in 1..";
    assert_agrees(ring, &[70, 14, 9], Values::Grundy, plan);
}
