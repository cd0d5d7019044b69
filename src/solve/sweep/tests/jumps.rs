//! Rules that are mostly jumps.

use super::super::form::Form;
use super::rows::TABLES;
use super::{layout, plan};
use crate::shape::Shape;
use crate::shape::patches::First;
use crate::solve::sweep::Sweep;
use crate::solve::sweep::kind::Outcomes;
use crate::solve::sweep::scan::Scan;
use crate::solve::sweep::short::Short;
use crate::solve::testing::assert_agrees;
use crate::solve::{Candidate, Task};
use crate::table::Values;

#[test]
fn short_rows_agree_with_any_jumps() {
    let mut rng = fastrand::Rng::with_seed(1);
    for round in 0..60 {
        let heaps = 2 + round % 3;
        let mut text = format!("heaps x[{heaps}]\n");
        for _ in 0..rng.usize(1..7) {
            let mut takes = Vec::from_iter((0..heaps).map(|_| rng.i64(0..4) / 2));
            takes[heaps - 1] = rng.choice([0, 1, 2, 5, 63, 64, 70]).unwrap();
            takes[heaps - 1] += i64::from(takes.iter().all(|&it| it == 0));
            let parts = (1..)
                .zip(takes)
                .map(|(heap, take)| format!("x[{heap}] -= {take}"));
            let guard = [
                "",
                "",
                " if x[1] > 1",
                " if x[H] > 9",
                " if x[H] < 9 * x[1] + 40",
            ];
            text += &format!(
                "move {}{}\n",
                Vec::from_iter(parts).join(", "),
                rng.choice(guard).unwrap()
            );
        }
        text += rng
            .choice([
                "",
                "",
                "only x[H] >= x[1]",
                "stop x[H] == 30 and x[1] == 2",
                "only x[H] != 7 * x[1]",
            ])
            .unwrap();
        let (play, values) = TABLES[round % 4];
        let text = text.replace('H', &heaps.to_string()) + play;
        let mut bounds = vec![rng.u64(2..5); heaps - 1];
        bounds.push(rng.choice([20, 63, 64, 150]).unwrap());
        assert!(
            Short::new::<Outcomes>(&layout(&text, &bounds, values)).is_some(),
            "{text}"
        );
        assert_agrees(&text, &bounds, values, plan);
    }
}

#[test]
fn short_rows_agree_with_mirror_images_and_values_past_their_banks() {
    let written = |takes: std::ops::Range<u8>, heap| {
        String::from_iter(takes.map(|it| format!("move {heap} -= {it}\n")))
    };
    let many = format!("heaps x, y\n{}{}", written(1..4, "x"), written(1..18, "y"));
    let ring = "heaps x[3]\nlower 1 of x by 1\nlower 2 of x by 3";
    for (play, values) in &TABLES[..4] {
        assert_agrees(&format!("{many}{play}"), &[9, 80], *values, plan);
        assert_agrees(&format!("{ring}{play}"), &[17], *values, plan);
    }
}

#[test]
fn many_long_jumps_agree_whether_or_not_they_serve_the_whole_row() {
    for more in [
        "",
        " and y < 250",
        "\nonly y >= 9 * x",
        "\nonly y % 31 != x\nstop y == 99",
    ] {
        for play in ["", "\nmisere"] {
            let text = format!(
                "heaps x, y\nmove x -= 1\nmove y -= k for k in 5..200 if gcd(k, x + 6) == 1{more}{play}"
            );
            assert_agrees(&text, &[3, 330], Values::Outcome, plan);
        }
    }
    let lone = "heaps n\nmove n = n // 9 if n > 300\nmove n -= s for s in [3, 64, 67, 71, 80, 97, 99, 110, 128, 131]";
    assert_agrees(lone, &[3000], Values::Outcome, plan);
}

#[test]
fn long_rows_agree_with_jumps_and_one_odd_move() {
    let odd = [
        "y = y // 2 if (x - y) % 7 == 0",
        "y -= y % 10",
        "y = y // 3 + isqrt(y) if y > 9",
        "y = (y - 2) // 2 if y % 5 > 1",
    ];
    let others = [
        "move y -= 5\nmove y -= 70 if x > 0",
        "move y -= 1 if y < 300\nonly y >= 40 * x",
        "move y -= 2\nonly y % 41 != 7\nstop y == 200",
    ];
    let pairs = odd.iter().flat_map(|odd| others.map(|other| (odd, other)));
    for (number, (odd, others)) in pairs.enumerate() {
        for (play, values) in [TABLES[number % 5], TABLES[(number + 1) % 5]] {
            let text = format!("heaps x, y\nmove x -= 1, y -= 2\nmove {odd}\n{others}{play}");
            assert_agrees(&text, &[2, 700], values, plan);
        }
    }
}

#[test]
fn cells_may_share_an_option_within_their_row() {
    let shared = [
        "y = 0",
        "y = 0 if y > 9 * x",
        "y = 20 * x + 3 if y > 20 * x + 9",
    ];
    let others = [
        "move y -= 3",
        "move y -= 1\nonly y % 23 != x\nstop y == 50",
        // The shared option may have a value past the sets of its row.
        "move y -= k for k in 1..y if y < 70",
    ];
    for (shared, others) in shared.iter().flat_map(|it| others.map(|other| (it, other))) {
        for (play, values) in TABLES {
            let text = format!("heaps x, y\nmove x -= 1, y -= 2\nmove {shared}\n{others}{play}");
            assert_agrees(&text, &[3, 140], values, plan);
        }
    }
}

#[test]
fn some_rows_may_have_a_ray_among_their_jumps() {
    for ray in [
        "k in 1..y if x % 3 == 0",
        "k in 2..y if x % 3 == 0",
        "k in 1..y if x > 1 and y < 60",
    ] {
        for (other, (play, values)) in [
            "",
            "\nonly y > x",
            "\nonly y % 9 != 4",
            "\nstop y == 30",
            "",
        ]
        .iter()
        .zip(TABLES)
        {
            let text = format!(
                "heaps x, y\nmove x -= 1, y -= 2\nmove y -= 2\nmove y = y // 3\nmove y -= k for {ray}{other}{play}"
            );
            assert_agrees(&text, &[7, 90], values, plan);
        }
    }
}

#[test]
fn a_remainder_is_taken_along_the_row_in_progressions() {
    for take in [
        "(x + y) % 10 if (x + y) % 10 > 0",
        "y % 3 + 1",
        "(2 * y + x) % 7 + 1 if y > 9",
    ] {
        let text = format!("heaps x, y\nmove x -= 1, y -= 2\nmove y -= {take}");
        let along = layout(&text, &[2, 2000], Values::Grundy).along;
        assert!(
            along
                .iter()
                .all(|it| it.scan.progressions.is_some() || it.scan.is_plain),
            "{text}"
        );
        for (play, values) in TABLES {
            assert_agrees(&format!("{text}{play}"), &[2, 400], values, plan);
        }
    }
}

#[test]
fn a_remainder_of_the_total_is_a_jump_in_order_of_the_total() {
    fn by_total<'a>(task: Task<'a>, shape: &Shape<'_>) -> Candidate<'a> {
        let game = shape.patches(task.board)?.reordered(First::Total).unwrap();
        Ok(Box::new(Sweep::of(task, &game, 2).unwrap()))
    }
    let rules = |number| {
        format!("heaps x, y\nmove x -= 1, y -= 2\nlower 1 of [x, y] by ({number}) % 7 + 1")
    };
    for (number, is_total) in [
        ("x + y", true),
        ("2 * (y + x) + 3", true),
        ("x + 2 * y", false),
    ] {
        let first = layout(&rules(number), &[3000], Values::Outcome).first;
        assert_eq!(first == First::Total, is_total, "{number}");
        for (play, values) in TABLES {
            assert_agrees(&(rules(number) + play), &[20, 75], values, by_total);
        }
    }
}

#[test]
fn a_jump_may_land_outside_a_domain_that_slopes() {
    let jumps = "heaps x, y, z\nlower 1 of [x, y, z] by k for k in 1..x + y + z if k <= 10";
    let are_steady = |text: &str| {
        let layout = layout(text, &[60, 50, 200], Values::Outcome);
        let is_steady = |(_, rest): &(_, Form)| rest.factor(1) == 0;
        (layout.scans().iter()).all(|it| it.is_plain && it.column_limits().iter().all(is_steady))
    };
    assert!(are_steady(&format!("{jumps}\nonly 2 * x <= y + z")));
    // This limit is not the domain's, so the cells past it are positions.
    assert!(!are_steady(&format!("{jumps} and z + k > 2 * y")));

    let mut rng = fastrand::Rng::with_seed(2);
    for round in 0..40 {
        let rules = [
            jumps,
            "heaps x, y, z\nmove z -= k for k in 2..12\nmove y -= 1, z -= 3\nmove x -= 2, y -= 1",
            "heaps x, y, z\nmove z -= 5\nmove y -= 2, z += 1\nmove x -= 1 if z > y + 1",
            "heaps x, y, z\nlower 1 of [x, y, z] by 2\nlower 2 of [x, y, z] by 1",
        ][round % 4];
        let only = [
            "9 * x <= z + y",
            "z >= 3 * y + x and z <= 40 + 9 * x",
            "y + z >= 2 * x + 3 and z % 11 != x",
            "x + y + z >= 4 and x + y + z <= 70",
        ];
        let (only, (play, values)) = (rng.choice(only).unwrap(), TABLES[round % 5]);
        let bounds = rng.choice([[7, 5, 30], [3, 4, 150], [4, 17, 17]]).unwrap();
        assert_agrees(
            &format!("{rules}\nonly {only}{play}"),
            &bounds,
            values,
            plan,
        );
    }
}

#[test]
fn a_bounded_cut_of_a_bar_keeps_its_loop_for_a_line_to_serve() {
    for roof in ["floor(1/2 * (U + W))", "(U + 2 * W + 1) // 3"] {
        let roof = |u, w| roof.replace('U', u).replace('W', w);
        let text = format!(
            "heaps y, x, z\nonly y <= {}\nmove y -= k for k in 1..12
            move x -= k, y = min(y, {}) for k in 1..12\nmove z -= k, y = min(y, {}) for k in 1..12",
            roof("x", "z"),
            roof("x - k", "z"),
            roof("x", "(z - k)"),
        );
        let layout = layout(&text, &[200], Values::Outcome);
        let quotients = layout
            .scans()
            .into_iter()
            .filter(|it| !it.is_plain && it.is_single());
        assert!(quotients.count() <= 8, "{text}");
        for (play, values) in &TABLES[..4] {
            assert_agrees(&format!("{text}{play}"), &[14, 16, 20], *values, plan);
        }
    }
}

#[test]
fn a_flag_settles_the_parity_of_a_take() {
    let muller = |most: u8| {
        format!(
            "heaps x, y, p\nmove x -= k, p = q for k in 1..x, q in 0..{most} if k % {} == p\nmove y -= 1, p = {most}",
            most + 1
        )
    };
    for (most, is_settled) in [(1, true), (2, false)] {
        let (text, bounds) = (muller(most), [20, 20, most.into()]);
        let layout = layout(&text, &bounds, Values::Grundy);
        let has_quotient = |it: &&Scan| it.scopes.iter().any(|it| it.pinned_by.is_some());
        assert_eq!(
            !layout.scans().iter().any(has_quotient),
            is_settled,
            "{text}"
        );
        for (play, values) in TABLES {
            assert_agrees(&format!("{text}{play}"), &bounds, values, plan);
        }
    }
}

#[test]
fn short_rows_of_jumps_are_solved_whole() {
    for (rule, is_copied) in [("lower 2 of x by 1", false), ("lower 2 of x", true)] {
        let text = format!("heaps x[4]\n{rule}");
        let mirrors = layout(&text, &[8], Values::Outcome).mirrors;
        assert_eq!(mirrors, [false, true, true, is_copied], "{text}");
        assert_agrees(&text, &[8], Values::Outcome, plan);
    }
}
