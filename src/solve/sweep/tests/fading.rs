//! Lines whose options last only so many steps, and near misses, which are listed.

use super::{layout, plan};
use crate::solve::sweep::sources::Source;
use crate::solve::testing::assert_agrees;
use crate::table::Values;

/// The lives of the options on its lines that fade.
fn lives(text: &str, bounds: &[u64], values: Values) -> Vec<u8> {
    let (layout, mut lives) = (layout(text, bounds, values), Vec::new());
    Source::each(&layout.across, &mut |it| {
        lives.extend(it.line.as_ref().and_then(|line| line.life))
    });
    lives
}

#[test]
fn each_spelling_has_one_and_no_near_miss_does() {
    for (rule, expected) in [
        ("x -= k for k in 1..12", &[12][..]),
        ("x = m for m in 0..x - 1 if x - m <= 63", &[63]),
        ("x -= k, y -= 1 for k in 3..30", &[28]),
        ("x -= 2 * k, z -= k for k in 1..14", &[14]),
        ("x -= k for k in 1..12 if y > z", &[12]),
        ("x -= k for k in 1..64", &[]),
        ("x -= k for k in 1..9 + y", &[]),
        ("x -= k for k in 1..x // 2", &[]),
        ("x -= k for k in 1..12 if x > 20", &[]),
        ("x -= k for k in 1..40 if k & y == 0", &[]),
    ] {
        let text = format!("heaps x, y, z\nmove y -= 1, z += 1 if z < 3\nmove z -= 2\nmove {rule}");
        let bounds = [140, 3, 30];
        assert_eq!(lives(&text, &bounds, Values::Outcome), expected, "{text}");
        assert_agrees(&text, &bounds, Values::Outcome, plan);
        // A count cannot tell which values there are, nor whether there is any option.
        assert_eq!(lives(&text, &bounds, Values::Grundy), [0; 0], "{text}");
        let misere = format!("{text}\nmisere");
        assert_eq!(lives(&misere, &bounds, Values::Outcome), [0; 0], "{text}");
    }
}

#[test]
fn random_rules_agree() {
    let (mut rng, mut taken) = (fastrand::Rng::with_seed(11), 0);
    let more = [
        "",
        "only x >= y >= z",
        "only x <= y + z",
        "only (x + z) % 7 != y",
        "stop x + y == 9",
        "move y -= k, z = min(z, y - k) for k in 1..13",
    ];
    for _ in 0..24 {
        let mut text = format!("heaps x, y, z\nmove z -= {}", rng.u8(1..4));
        for _ in 0..2 {
            let [x, y, z] = rng
                .choice([[1, 0, 0], [0, 1, 0], [1, 1, 0], [2, 0, 1], [0, 1, 1]])
                .unwrap();
            let (first, last) = (rng.u8(1..3), rng.u8(11..17));
            text += &format!(
                "\nmove x -= {x} * k, y -= {y} * k, z -= {z} * k for k in {first}..{last}"
            );
        }
        text += &format!("\n{}", rng.choice(more).unwrap());
        let bounds = [rng.u64(24..40), rng.u64(18..26), rng.u64(16..20)];
        taken += u32::from(!lives(&text, &bounds, Values::Outcome).is_empty());
        assert_agrees(&text, &bounds, Values::Outcome, plan);
    }
    assert!(taken >= 8, "{taken}");
    let wide = "heaps x, y, z\nmove x -= k, z -= k for k in 1..12\nmove y -= 1\nmove z -= 3";
    assert_eq!(lives(wide, &[25, 1, 150], Values::Outcome), [12]);
    assert_agrees(wide, &[25, 1, 150], Values::PList, plan);
}
