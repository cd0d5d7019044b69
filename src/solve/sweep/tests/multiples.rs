//! Multiples of other heaps that are taken within the row: as distances for outcomes, and as a ray for values.

use super::rows::TABLES;
use super::{layout, plan};
use crate::solve::testing::assert_agrees;
use crate::table::Values;

/// Moves that keep the heaps in this order, so that `z` is the column.
const OTHERS: &str = "heaps x, y, z\nmove x -= 1, z += 1 if z < 4\nmove y -= 1, z -= 2";

#[test]
fn random_rules_and_near_misses_agree() {
    let (mut rng, mut taken) = (fastrand::Rng::with_seed(11), 0);
    let misses = [
        "only z % 7 != 3",
        "only z >= x + y",
        "stop z == 5 * y",
        "move z -= 1",
        "move z -= k * (x + y + 1) for k in 1.. if z > 40",
        "move z -= k * (x + y + 1) for k in 1.. if z < 70",
        "move z -= k * (x + y + 2) for k in 1.. if 2 * k * (x + y + 2) <= z",
        "move z = k * (x + y + 1) for k in 0..z if k * (x + y + 1) < z",
    ];
    for round in 0..32 {
        let mut text = OTHERS.to_owned();
        for unit in [["x", "y"].as_slice(), &["x + 2 * y"]][round % 2] {
            let (shift, more) = (rng.choice([1, 2, 5, 30, 70]).unwrap(), rng.u8(..3));
            let (first, last) = (rng.u8(1..3), rng.choice(["", "", "3", "z"]).unwrap());
            text +=
                &format!("\nmove z -= k * ({unit} + {shift}) + {more} for k in {first}..{last}");
        }
        if round % 4 > 1 {
            text += &format!("\n{}", misses[round / 4]);
        }
        let bounds = [2, 3, rng.choice([63, 64, 100, 127, 140]).unwrap()];
        taken += u32::from(layout(&text, &bounds, Values::Outcome).is_sparse);
        for (play, values) in [TABLES[0], TABLES[1], TABLES[2 + round % 3]] {
            assert_agrees(&format!("{text}{play}"), &bounds, values, plan);
        }
    }
    assert!(taken > 24, "{taken}");
}

/// Only the end of a row is solved, and its options lie among the mirror images before that.
#[test]
fn rows_may_begin_with_copies() {
    let euclid = "heaps x, y\nonly min(x, y) > 0\nmove x -= k * y for k in 1..\nmove y -= k * x for k in 1..";
    let triple = "heaps h[3]\nonly min(h) > 0\nmove h[i] -= k * h[j] for i in 1..3, j in 1..3, k in 1.. if i != j";
    for values in [Values::Outcome, Values::Grundy] {
        assert_agrees(euclid, &[200], values, plan);
        assert_agrees(triple, &[20], values, plan);
    }
}

/// Where `x` is 0 the row is Nim, and the rays of the others take its large values over.
#[test]
fn a_ray_may_meet_values_past_a_word() {
    let text = "heaps x, y\nmove y -= k * (x + 1) for k in 1..\nmove x -= 1, y -= k for k in 1.. if y % 50 == 7";
    assert_agrees(text, &[4, 400], Values::Grundy, plan);
}
